"""Read and write rows of cards, and piles that are each given by name, as in `stock: (4C 9H) waste: 7S`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import UnreadablePosition, excerpt, few_nearest
from coupsur.games.equipment.cards import (
    CARD,
    CARDS_IN_A_PACK,
    GAP,
    NAMES,
    UNKNOWN,
    card_of,
    unknown_card,
)
from coupsur.games.equipment.piles import FACE_DOWN

DRAW_WORDS = ("draw", "d", "pioche")  # as people type the move that takes from the stock
ONTO = "-+>|[-–—−>→]|onto|to|on|sur|vers"  # what people put between a card and where it goes

_OPENING, _CLOSING = "([<", ")]>"
_BETWEEN = re.compile(r"""(?:[\s,;|/"'“”\u2018\u2019\u200b\-–—]|\[\s*\])*""")
_WORD = re.compile(r"""[^\s,;|/"'()\[\]<>]+""")
_WHOLE_CARDS = re.compile(rf"(?<!\w)(?:{CARD.pattern})+(?!\w)", CARD.flags)
_SEVERAL_UNKNOWN = re.compile(r"\?\? ?[*x×] ?([0-9]{1,2})(?!\w| ?[♠-♧])")
_DEAL_LABEL = re.compile(r"^\s*(?:deal|donne)\s*[0-9]*\s*:", re.IGNORECASE)  # as `play` prints it
_REMARK = re.compile(r"(?<!\S)#\s.*")
_LABEL = re.compile(r"(?<!\w)([^\W\d_]\w*(?: [0-9]+)?)[^\S\n]*:")
_COLUMN = re.compile(r"^(?:column|colonne|col)(?=[0-9])")
_OTHER_LABELS = {
    "talon": "stock",
    "pioche": "stock",
    "main": "hand",
    "défausse": "waste",
    "foundation": "foundations",
    "fondations": "foundations",
    "passage": "pass",
    "dessous": "under",
    "pyramide": "pyramid",
    "écartées": "out",
}
_SPACE, _PER_CARD = ord(" "), 3

_WRITTEN = NAMES | {
    card | FACE_DOWN: name if card == UNKNOWN else f"({name})" for card, name in NAMES.items()
}
_BY_NAME = {NAMES[card]: card for card in range(CARDS_IN_A_PACK)}

# The card that two letters name, or -1.
_BY_LETTERS = np.full((256, 256), -1, np.int64)
for _card in range(CARDS_IN_A_PACK):
    _BY_LETTERS[tuple(NAMES[_card].encode())] = _card


def read_row(text: str) -> list[int]:
    """Parse a row of cards into words.

    Cards in brackets are face down, as is `??`. `??*3` is three unknown cards.
    """
    with suppress(KeyError):  # nearly every row of a file is written just as we write it
        return [_BY_NAME[name] for name in text.split()]
    text, words, facing, at = _spelt_out(text), [], 0, 0
    while (at := _past_spacing(text, at)) < len(text):
        if found := CARD.match(text, at):
            card, at = card_of(found), found.end()
            words.append(card | (FACE_DOWN if card == UNKNOWN else facing))
            continue
        if text[at] == NAMES[GAP]:
            words.append(GAP)
        elif text[at] in (_CLOSING if facing else _OPENING):
            facing ^= FACE_DOWN
        else:
            raise unknown_card(_word_over(text, at))
        at += 1
    if facing:
        raise UnreadablePosition(f"a bracket is not closed in {excerpt(text.strip())}")
    return words


def count_cards(text: str) -> int:
    """Count the cards in a text that may hold other words too."""
    return sum(len(CARD.findall(run[0])) for run in _WHOLE_CARDS.finditer(_spelt_out(text)))


def without_remarks(text: str) -> str:
    """The text without its remarks. A remark runs from a `#` that stands alone to the end of its line."""
    return _REMARK.sub("", text) if "#" in text else text


def bare_position(text: str) -> str:
    """The text without its remarks, and without the `Deal:` label that `play` prints."""
    return _DEAL_LABEL.sub("", without_remarks(text))


def _spelt_out(text: str) -> str:
    return _SEVERAL_UNKNOWN.sub(lambda found: "?? " * int(found[1]), text) if "??" in text else text


def _past_spacing(text: str, at: int) -> int:
    found = _BETWEEN.match(text, at)
    return found.end() if found else at


def _word_over(text: str, at: int) -> str:
    return next((word[0] for word in _WORD.finditer(text) if word.start() <= at < word.end()), text[at])


def write_row(words: Iterable[int]) -> str:
    """Write a row of cards. Known cards that are face down go in brackets."""
    return " ".join(map(_WRITTEN.__getitem__, words)).replace(") (", " ")


def has_labels(text: str) -> bool:
    return ":" in text and _LABEL.search(text) is not None


def labels_in(text: str) -> list[str]:
    return list(map(_plain, _LABEL.findall(text))) if ":" in text else []


def _plain(label: str) -> str:
    return label.lower().replace(" ", "")


def labelled_parts(text: str, labels: Sequence[str], aliases: Sequence[str] = ()) -> dict[str, str]:
    """The text after each label.

    A label may be omitted, but not repeated. Errors do not list the `aliases`.
    """
    before, *parts = _LABEL.split(text)
    if _past_spacing(before, 0) < len(before):
        raise UnreadablePosition(f"{excerpt(before.strip())} stands before the name of the first pile")
    found: dict[str, str] = {}
    for typed, part in zip(map(_plain, parts[::2]), parts[1::2], strict=True):
        label = typed if typed in labels else _OTHER_LABELS.get(typed) or _COLUMN.sub("c", typed)
        if label not in labels and label not in aliases:
            hint = few_nearest(typed, labels, "The names are")
            raise UnreadablePosition(f"no pile of this game is called {excerpt(typed)}.{hint}")
        if label in found:
            raise UnreadablePosition(f"'{label}' is given twice")
        found[label] = part
    return found


def read_clean_deals(content: Array, starts: Array, ends: Array, pack: Sequence[int]) -> tuple[Array, Array]:
    """The cards of each text, and whether it is the whole pack, written just as we write it."""
    cards, is_read = np.zeros((len(ends), len(pack)), np.uint8), np.zeros(len(ends), bool)
    _read_deals(content, starts, ends, _BY_LETTERS, sum(1 << card for card in pack), cards, is_read)
    return cards, is_read


@kernel
def _read_deals(
    content: Array, starts: Array, ends: Array, by_letters: Array, pack: int, cards: Array, is_read: Array
) -> None:
    count = cards.shape[1]
    for row in range(len(ends)):
        if ends[row] - starts[row] != _PER_CARD * count - 1:
            continue
        met = 0
        for index in range(count):
            at = starts[row] + _PER_CARD * index
            card = by_letters[content[at], content[at + 1]]
            if card < 0 or (index and content[at - 1] != _SPACE):
                break
            cards[row, index], met = card, met | 1 << card
        is_read[row] = met == pack
