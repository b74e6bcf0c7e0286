"""Compare words as people type them."""

import unicodedata


def plain(text: str) -> str:
    """In lower case and without accents, and with such marks as a no-break space in their ordinary form."""
    marks = unicodedata.normalize("NFKD", text.lower())
    return "".join(mark for mark in marks if not unicodedata.combining(mark))
