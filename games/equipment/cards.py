"""Playing cards: their numbers, their names, and packs.

A card is `4 * rank + suit`. The ace has rank 0 and the king rank 12, and the two black suits come first.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.equipment.luck import SEEDS

RANKS, SUITS, SYMBOLS = "A23456789TJQK", "SCHD", "♠♣♥♦"
ACE, KING = 0, 12
RED = 2  # the bit of a card that gives its colour
CARDS_IN_A_PACK = 52
GAP = 62  # a place whose card has gone
UNKNOWN = 63  # a card that is not known, written ??

NAMES = {4 * r + s: rank + suit for r, rank in enumerate(RANKS) for s, suit in enumerate(SUITS)}
NAMES |= {GAP: ".", UNKNOWN: "??"}

SEED = Option(
    "seed", None, "Shuffle one deal. Without it, the start is any deal.", read=whole_number(0, SEEDS - 1)
)

_ALL_SYMBOLS = SYMBOLS + "♤♧♡♢"
_SYMBOL = f"[ \xa0]?[{_ALL_SYMBOLS}]"
_OTHER_RANKS = {"10": "T", "1": "A", "V": "J", "D": "Q", "R": "K"}
# A French letter needs a suit symbol, since `D` is also the suit of diamonds.
CARD = re.compile(
    rf"\?\?|(?P<rank>10|[1-9ATJQK]|[VDR](?={_SYMBOL}))(?P<suit>[{SUITS}]|{_SYMBOL})[\ufe0e\ufe0f]?",
    re.IGNORECASE | re.ASCII,
)


def pack_of(ranks: Iterable[str] = RANKS) -> tuple[int, ...]:
    """The four cards of each of these ranks."""
    return tuple(sorted(4 * RANKS.index(rank) + suit for rank in ranks for suit in range(4)))


def ranks_option(least: int, most: int) -> Option:
    meaning = f"Play with only the lowest ranks, from {least} to {most} of them."
    return Option("ranks", str(most), meaning, read=whole_number(least, most))


def card_of(found: re.Match[str]) -> int:
    """The card that `CARD` has matched."""
    if found["rank"] is None:
        return UNKNOWN
    rank, suit = found["rank"].upper(), found["suit"].strip().upper()
    return 4 * RANKS.index(_OTHER_RANKS.get(rank, rank)) + (SUITS + _ALL_SYMBOLS).index(suit) % 4


def read_card(text: str) -> int:
    if not (found := CARD.fullmatch(text.strip())):
        raise unknown_card(text)
    return card_of(found)


def unknown_card(text: str) -> UnreadablePosition:
    is_french = re.fullmatch("[VDR][A-Z]", text.strip(), re.IGNORECASE)
    return UnreadablePosition(
        f"{excerpt(text, 20)} is not a card. A card is a rank and a suit, such as AS, TD or 7H, or ?? if it is unknown"
        + ". The French V, D and R take a suit symbol, as in R♠" * bool(is_french)
    )


def with_standard_cards(text: str) -> str:
    """Respell each card in a move in our notation.

    The `1c` in a name such as `r1c2` is not read as an ace.
    """

    def standard(found: re.Match[str]) -> str:
        is_in_a_name = found["rank"] == "1" and text[: found.start()][-1:].isalnum()
        return found[0] if is_in_a_name else NAMES[card_of(found)]

    return CARD.sub(standard, text)


def card_names(cards: Iterable[int]) -> str:
    return " ".join(map(NAMES.__getitem__, cards))


def check_pack(cards: Sequence[int], pack: Sequence[int]) -> None:
    """Refuse cards that are not the whole pack, each once. An unknown card stands for any that is not named."""
    times = Counter(cards)
    unknown = times.pop(UNKNOWN, 0)
    missing = [card for card in pack if card not in times]
    faults = [f"{NAMES[card]} is not in this game's pack" for card in times if card not in pack]
    faults += [
        f"{NAMES[card]} is there {'twice' if count == 2 else f'{count} times'}"
        for card, count in times.items()
        if count > 1
    ]
    if missing and not unknown:
        faults.append(f"{card_names(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    elif not faults and len(missing) != unknown:
        unnamed = f"those that are not named are {card_names(missing)}" if missing else "every card is named"
        faults.append(f"{len(cards)} are given, {unknown} of them as ??, and {unnamed}")
        faults.append(
            f"that is {abs(len(pack) - len(cards))} too {'few' if len(cards) < len(pack) else 'many'}"
        )
    if faults:
        raise ImpossiblePosition(f"these are not the pack's {len(pack)} cards: {'; '.join(faults)}")
