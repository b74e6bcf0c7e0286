"""Normalise typed words, so that they can be compared."""

import unicodedata


def plain(text: str) -> str:
    """The text in lower case, without accents, and with characters such as a no-break space made ordinary."""
    marks = unicodedata.normalize("NFKD", text.lower())
    return "".join(mark for mark in marks if not unicodedata.combining(mark))
