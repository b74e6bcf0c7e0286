"""Read and write the small parts of positions and moves: rows of cards, ranks, seats and numbers."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coupsur.games.contract.errors import UnreadablePosition, excerpt
from coupsur.games.contract.sides import ORDINALS, side_called
from coupsur.games.equipment.cards import CARD, GAP, NAMES, RANKS, UNKNOWN, card_of
from coupsur.games.equipment.piles import NUMBER
from coupsur.games.families.cards.notation import read_row, write_row
from coupsur.games.families.dice.seats import number
from coupsur.games.families.hands.kernels.layout import ONE_RANK
from coupsur.games.families.hands.spread import cards_in, set_of

SEATS = ORDINALS[:10]
EMPTY = "-"

_OTHER_RANKS = {"1": "A", "10": "T", "V": "J", "D": "Q", "R": "K"}
_UNKNOWN_RUN = re.compile(r"\?\?(?: \?\?){3,}")
_ITEM = re.compile(r"""[^\s,;|/"'\-]+""")
_JOINTS = re.compile(r"[x×*+&/>→–—-]*")
_SAME_WORDS = {
    "oui": "yes",
    "non": "no",
    "passe": "pass",
    "rien": "none",
    "menteur": "challenge",
    "liar": "challenge",
}


def rank_cards(rank: int) -> int:
    return ONE_RANK << 4 * rank


def set_of_ranks(cards: int) -> int:
    """Every card that has the rank of one of these."""
    return sum({rank_cards(card // 4) for card in cards_in(cards)})


def rank_named(text: str) -> int | None:
    letter = _OTHER_RANKS.get(text.upper(), text.upper())
    return RANKS.index(letter) if len(letter) == 1 and letter in RANKS else None


def items(text: str) -> list[str]:
    return _ITEM.findall(text)


def read_rank(text: str) -> int:
    if len(found := items(text)) != 1 or (rank := rank_named(found[0])) is None:
        raise UnreadablePosition(f"{excerpt(text.strip(), 20)} is not a rank, such as A, 7 or K")
    return rank


def read_seat(sides: Sequence[str], text: str) -> int:
    """Read a seat, given by its name or by its number from 1."""
    word, numbers = " ".join(items(text)), [str(seat + 1) for seat in range(len(sides))]
    if (seat := numbers.index(word) if word in numbers else side_called(sides, word)) is None:
        raise UnreadablePosition(f"{excerpt(text.strip(), 20)} is none of {', '.join(sides)}")
    return seat


def read_numbers(text: str, count: int, most: int, label: str) -> list[int]:
    if len(found := re.findall(r"[^\s,;|/]+", re.sub(r"(?<=[0-9]) ?[-–] ?", " ", text))) != count:
        raise UnreadablePosition(
            f"'{label}' takes {'one number' if count == 1 else 'a number for each player'}"
        )
    return [number(item, 0, most, f"a number after '{label}'") for item in found]


def write_numbers(numbers: Iterable[int]) -> str:
    """The numbers with spaces between them, or an empty string if all are 0."""
    listed = list(numbers)
    return " ".join(map(str, listed)) if any(listed) else ""


def read_words(text: str) -> list[int]:
    """As `read_row`, for a game whose rows have no gaps."""
    if GAP in (found := read_row(text)):
        raise UnreadablePosition(f"'{NAMES[GAP]}' is not a card, in {excerpt(text.strip())}")
    return found


def read_cards(text: str) -> list[int]:
    return [word & NUMBER for word in read_words(text)]


def write_cards(words: Iterable[int]) -> str:
    """Write a row of cards. A run of four unknown cards or more is abbreviated, as in `??*12`."""
    return _UNKNOWN_RUN.sub(lambda run: f"??*{run[0].count(' ') + 1}", write_row(words))


def read_kinds(text: str) -> int:
    """A set of cards, in which a bare rank stands for its four cards."""
    cards = 0
    for item in items(re.sub("[ \xa0](?=[♠-♧])", "", text)):
        if (rank := rank_named(item)) is not None:
            cards |= rank_cards(rank)
        elif UNKNOWN in (found := read_cards(item)):
            raise UnreadablePosition(f"?? has no meaning in {excerpt(text.strip())}")
        else:
            cards |= set_of(found)
    return cards


def write_kinds(cards: int, among: int) -> str:
    """Write the cards that are in `among`.

    A bare rank stands for all its cards in `among`, if there are several.
    """
    names = []
    for rank, letter in enumerate(RANKS):
        own = cards & among & rank_cards(rank)
        is_whole = own == among & rank_cards(rank) and own.bit_count() > 1
        names += [letter] if is_whole else [NAMES[card] for card in cards_in(own)]
    return " ".join(names)


class Said(NamedTuple):
    """A typed move, parsed so that its different spellings compare equal."""

    seat: int | None  # the seat named before a colon
    cards: tuple[int, ...]  # the first card typed, and then the others, sorted
    word: str  # where there is no card: a rank's letter, or any other word in lower case


def said(sides: Sequence[str], text: str) -> Said:
    text = "".join(text.split())
    before, _, after = text.partition(":")
    if (seat := side_called(sides, before) if after else None) is not None:
        text = after
    cards = [card_of(found) for found in CARD.finditer(text)]
    if cards and CARD.match(text) and _JOINTS.fullmatch(CARD.sub("", text).lower()):
        return Said(seat, (cards[0], *sorted(cards[1:])), "")
    rank = rank_named(text)
    return Said(seat, (), _SAME_WORDS.get(text.lower(), text.lower()) if rank is None else RANKS[rank])
