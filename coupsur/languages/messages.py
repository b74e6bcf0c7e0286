"""Translate what a game's rules say, such as why a move is illegal.

Rules, ours and users' alike, write plain English and know nothing of translation. Their sentences are matched
against patterns, in which each name in braces stands for one kind of text. A sentence that fits no pattern is
left as it is.
"""

import re
from collections.abc import Callable, Mapping
from string import Formatter

_FIELDS = {
    "reason": r".+?",  # a sentence that is translated in its turn
    "moves": r".+?",  # names of moves, with commas between them
    "tallies": r".+?",  # sides, each with a number
    "sides": r".+?",  # with spaces between them
    "text": r".+?",
    "typed": r"""'(?:[^'\\]|\\.)*'|"[^"]*\"""",  # as `excerpt` quotes it
    "word": r"\S+?",
    "other": r"\S+?",
    "count": r"\d+",
    "cursor": r"[> ] ",
    "gap": r" +",
}
_AFTER_AN_ARTICLE = ("player", "rival")  # fields for a side that is never capitalised; `side` keeps its case


class Messages:
    def __init__(
        self, patterns: Mapping[str, str], sides: Mapping[str, str], move: Callable[[str], str]
    ) -> None:
        """`sides` and `move` give the reader's names of the game's sides and moves."""
        self._sides, self._move = {name.lower(): own for name, own in sides.items()}, move
        any_side = f"(?i:{'|'.join(map(re.escape, sides))})"
        fields = _FIELDS | dict.fromkeys(("side", *_AFTER_AN_ARTICLE), any_side)
        self._patterns = [(_compiled(english, fields), own) for english, own in patterns.items()]

    def translate(self, text: str) -> str:
        for pattern, own in self._patterns:
            if found := pattern.fullmatch(text):
                return own.format(**{name: self._field(name, its) for name, its in found.groupdict().items()})
        return text

    def _field(self, name: str, text: str) -> str:
        if name == "side" or name in _AFTER_AN_ARTICLE:
            own = self._sides.get(text.lower(), text)
            return capitalised(own) if name == "side" and text[0].isupper() else own
        if name == "sides":
            return ", ".join(self._sides.get(side, side) for side in text.split())
        if name == "moves":
            return ", ".join(map(self._move, text.split(", ")))
        if name == "tallies":
            return re.sub(r"[^\s,]+", lambda word: self._sides.get(word[0], word[0]), text)
        return self.translate(text) if name == "reason" else text


def capitalised(text: str) -> str:
    """The text with its first letter capitalised, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def _compiled(english: str, fields: Mapping[str, str]) -> re.Pattern[str]:
    parts = (
        re.escape(literal) + (f"(?P<{name}>{fields[name]})" if name else "")
        for literal, name, _, _ in Formatter().parse(english)
    )
    return re.compile("".join(parts))
