"""Find the positions of a card game in lines of text, where one position may take many lines.

A deal ends when it has the whole pack. A list of named piles ends when a name is repeated, or when every card
is there. In a game with hands, almost any part of a position parses as a complete one, so only a repeated
name ends it. A JSON object ends at its closing brace.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from coupsur.formats.position_lines import (
    FENCE,
    PADDING,
    NumberedLine,
    Reading,
    is_title,
    read_whole,
    without_remark,
)
from coupsur.games.contract.errors import ImpossiblePosition, InputError, UnreadablePosition
from coupsur.games.contract.rules import State
from coupsur.games.families.cards.notation import bare_position, count_cards, labels_in
from coupsur.games.families.cards.rules import WrittenCards
from coupsur.games.families.hands.notation import WrittenHands

_MOST_LINES = 1_000  # the most lines of one position
_NEARLY_ALL = 0.9  # this share of the pack is taken for a faulty deal, not the start of a deal
_OUTSIDE_OBJECTS = "[], \t"
# A heading such as `Deal 2`, a ruler, and the moves that `play` prints below its deal.
_NO_POSITION = re.compile(
    r"(?:deal|game|seed|donne|partie|position)\b(?: *n[o°])?[\W\d]*|[-=_*]{3,}|(?:moves|coups) *:.*",
    re.IGNORECASE,
)


@dataclass
class _Passage:
    """Lines that belong to one position."""

    number: int  # the number of its first line
    lines: list[str]
    found: State | InputError
    labels: set[str] = field(default_factory=set)
    cards: int = 0
    is_close: bool = False  # whether two of its lines are adjacent, which makes a blank line significant
    gap: tuple[int, int] | None = None  # the index and number of the last line after such a blank

    @property
    def is_whole(self) -> bool:
        if "talon" in self.labels:  # without the columns below it, it is refused as PySol's text
            return not isinstance(self.found, InputError)
        return not isinstance(self.found, UnreadablePosition | ImpossiblePosition)


def from_card_lines(rules: WrittenCards, lines: Iterator[NumberedLine]) -> Iterator[Reading]:
    held, blanks, is_first = None, 0, True
    for number, whole in _with_objects_joined(lines):
        is_object = whole.startswith("{")
        line = whole if is_object else without_remark(rules, whole).strip(PADDING)
        if not line or FENCE.match(line):
            blanks += not whole.strip(PADDING)
            continue
        new = _passage(rules, number, line)
        if not new.is_whole and (_NO_POSITION.fullmatch(line) or (is_first and _is_title(rules, new))):
            continue
        if held and not blanks and (parts := _parted(rules, held, new)):
            yield parts[0].number, parts[0].found
            held = parts[1]
        if held and not is_object and _goes_on(rules, held, new, blanks > 0):
            held.gap = (len(held.lines), number) if blanks and held.is_close else held.gap
            held.lines += [""] * min(blanks, len(rules.piles)) + new.lines
            held.labels, held.cards = held.labels | new.labels, held.cards + new.cards
            held.found, held.is_close = read_whole(rules, "\n".join(held.lines)), held.is_close or not blanks
        else:
            if held:
                yield held.number, held.found
            held = new
        blanks, is_first = 0, False
    if held:
        yield held.number, held.found


def _passage(rules: WrittenCards, number: int, line: str) -> _Passage:
    found = read_whole(rules, line)
    cards = count_cards(line) if isinstance(found, InputError) else len(rules.pack)
    return _Passage(number, [line], found, set(labels_in(line)), cards)


def _parted(rules: WrittenCards, held: _Passage, new: _Passage) -> tuple[_Passage, _Passage] | None:
    """If `new` repeats a label of `held`, split `held` at its last blank line into two positions."""
    if not isinstance(rules, WrittenHands) or not held.gap or not held.labels & new.labels:
        return None
    at, number = held.gap
    below = _passage(rules, number, "\n".join(held.lines[at:]).strip())
    if below.labels & new.labels:
        return None
    return _passage(rules, held.number, "\n".join(held.lines[:at])), below


def _is_title(rules: WrittenCards, passage: _Passage) -> bool:
    """Whether a line is a title.

    It goes by the share of cards, since a title's word such as `as` looks like one.
    """
    line = passage.lines[0]
    is_ours = line.startswith("{") or passage.labels & {
        *rules.piles,
        *rules.counters,
        "talon",
        "pyramide",
        "turn",
    }
    return not is_ours and is_title(line) and 2 * passage.cards < len(re.findall(r"\w+", line))


def _goes_on(rules: WrittenCards, held: _Passage, new: _Passage, is_after_blank: bool) -> bool:
    """Whether a line belongs to the position above it."""
    pack, is_apart = len(rules.pack), is_after_blank and held.is_close
    if held.labels & new.labels or len(held.lines) > _MOST_LINES or held.lines[0].startswith("{"):
        return False
    if isinstance(rules, WrittenHands) and labels_in(bare_position("\n".join(held.lines))):
        if new.labels:
            return bare_position(new.lines[0]) == new.lines[0]
        return new.cards < _NEARLY_ALL * pack or held.lines[-1].endswith(":")
    # Some games fill in the piles that are left out, so a part of a position may look whole.
    may_be_parts = held.labels and new.labels and not is_apart and (held.is_whole or new.is_whole)
    if may_be_parts and not isinstance(read_whole(rules, "\n".join(held.lines + new.lines)), InputError):
        return True
    if new.is_whole:
        return False
    last_labelled = next(filter(labels_in, reversed(held.lines)), "")
    if last_labelled.endswith(":") and not new.labels and not is_apart and new.cards < _NEARLY_ALL * pack:
        return True  # a pile that is drawn in rows below its name
    if held.is_whole:  # it may still take a counter, the side to move or an empty pile
        is_empty_pile = not re.search(r"\w", new.lines[0])
        return bool(held.labels) and not new.cards and bool(new.labels or is_empty_pile) and not is_apart
    if held.labels:
        return bool(new.labels) or new.cards < _NEARLY_ALL * pack
    if new.labels or not held.cards or (is_apart and held.cards >= _NEARLY_ALL * pack):
        return False
    return held.cards < pack and held.cards + new.cards - pack <= pack - held.cards


def _with_objects_joined(lines: Iterator[NumberedLine]) -> Iterator[NumberedLine]:
    """Join each JSON object into one line, and drop any list around the objects. Objects are never nested."""
    start, pieces = 0, list[str]()
    for number, line in lines:
        bare = line.strip(_OUTSIDE_OBJECTS)
        if not pieces and not bare.startswith("{"):
            yield number, line if bare else ""
            continue
        for piece in re.split(r"(?=\{)|(?<=\})", line):
            if pieces and (piece.startswith("{") or len(pieces) > _MOST_LINES):  # it was never closed
                yield start, "\n".join(pieces)
                pieces = []
            if pieces or piece.startswith("{"):
                start, pieces = start if pieces else number, [*pieces, piece]
            elif piece.strip(_OUTSIDE_OBJECTS):
                yield number, piece
            if pieces and piece.endswith("}"):
                yield start, "\n".join(pieces)
                pieces = []
    if pieces:
        yield start, "\n".join(pieces)
