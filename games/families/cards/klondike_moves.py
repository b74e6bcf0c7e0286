"""Klondike's moves as people type them, and why one is illegal."""

import re

from coupsur.games.compiling.jit import Array
from coupsur.games.equipment.cards import CARD, KING, NAMES, UNKNOWN, card_of, with_standard_cards
from coupsur.games.equipment.piles import NUMBER
from coupsur.games.families.cards import klondike
from coupsur.games.families.cards.klondike import DRAWN, FIRST_COLUMN, FOUNDATIONS, STOCK
from coupsur.games.families.cards.notation import DRAW_WORDS, ONTO
from coupsur.games.families.cards.patience import DRAW_CARDS

FOUNDATION = "f"

_MOVE = re.compile(rf"(?:{CARD.pattern})(?:{ONTO}|:)?(?P<target>.+)", CARD.flags)
_COLUMN = re.compile(r"(?:c|col|column|colonne)?([0-9]{1,2})")
_FOUNDATION = re.compile(r"f|fou?ndations?")


def standard_move(text: str) -> str:
    """Normalise a move, given in lower case without spaces. A target that is a card is left as a card."""
    if text in DRAW_WORDS:
        return DRAW_CARDS
    if not (found := _MOVE.fullmatch(text)) or CARD.fullmatch(text):
        return with_standard_cards(text)
    card, target = NAMES[card_of(found)], found["target"]
    if column := _COLUMN.fullmatch(target):
        return f"{card}-c{column[1]}"
    return f"{card}-{FOUNDATION if _FOUNDATION.fullmatch(target) else with_standard_cards(target)}"


def with_pile_named(piles: list[list[int]], move: str) -> str:
    """If a move's target is the last card of a pile, replace it by the name of that pile."""
    card, _, target = move.partition("-")
    names = {NAMES[top]: FOUNDATION for top in piles[FOUNDATIONS] if top + 4 == _number(card)}
    names |= {NAMES[pile[-1] & NUMBER]: name for name, pile in _columns(piles).items() if pile}
    return f"{card}-{names[target]}" if target in names else move


def why_not_turned_up(data: Array, move: str) -> str:
    """Why a move is illegal when a card has just been turned up and must be named."""
    if (card := _number(move)) == UNKNOWN:
        return "a card has been turned up, and must first be named, as in 7H"
    return _why_no_card(data, card) or f"{move} is elsewhere"


def why_illegal(data: Array, piles: list[list[int]], move: str) -> str:
    """Why a move is illegal. `piles` holds only what the player sees, so the reason reveals no card."""
    if move == DRAW_CARDS:
        if not piles[STOCK] and not piles[DRAWN]:
            return "no card is left to draw"
        return "the last pass is over" if data[klondike.PASSES] else "a draw would bring the same cards again"
    name, _, target = move.partition("-")
    card, columns = _number(name), _columns(piles)
    if _COLUMN.fullmatch(target) and target not in columns:
        return f"the columns go from c1 to c{len(columns)}"
    if card == UNKNOWN or (target not in (FOUNDATION, *columns) and _number(target) == UNKNOWN):
        return "a move is draw, or a card and where it goes, as in 7H-c2, 7H-8S or AS-f"
    if reason := _why_no_card(data, card) or _why_held(data, piles, card):
        return reason
    if target == FOUNDATION:
        return _why_not_founded(piles, card)
    if target not in columns:
        return f"{target} is not the last card of a column"
    if card in columns[target]:
        return f"{name} is already in {target}"
    if columns[target]:
        return f"{name} cannot go on {NAMES[columns[target][-1]]}, which takes the next lower card of the other colour"
    if data[klondike.RANKS] > KING:
        return "only a king fills an empty column"
    return "only the highest rank fills an empty column"


def _why_no_card(data: Array, card: int) -> str:
    return f"{NAMES[card]} is not in this game's pack" if card >= 4 * data[klondike.RANKS] else ""


def _why_held(data: Array, piles: list[list[int]], card: int) -> str:
    """Why a card cannot leave its place, or an empty string if it can."""
    name, drawn = NAMES[card], piles[DRAWN]
    if card in piles[STOCK]:
        return f"{name} is in the stock"
    if card in drawn and card != (first := drawn[0 if data[klondike.IS_RING] else -1]):
        return f"{NAMES[first]} must be played before {name}"
    if card in piles[FOUNDATIONS] and not data[klondike.MAY_WORRY_BACK]:
        return "a card may not come back from a foundation"
    if card in piles[FOUNDATIONS] and card + 4 in piles[FOUNDATIONS]:
        return f"{name} is covered by {NAMES[card + 4]}"
    return "" if any(card in pile for pile in piles) else f"{name} is not face up"


def _why_not_founded(piles: list[list[int]], card: int) -> str:
    if card in piles[FOUNDATIONS]:
        return f"{NAMES[card]} is already on its foundation"
    needed = next(its for its in range(card % 4, card + 1, 4) if its not in piles[FOUNDATIONS])
    if needed != card:
        return f"its foundation needs {NAMES[needed]} next"
    column = next(pile for pile in piles[FIRST_COLUMN:] if card in pile)
    return f"{NAMES[card]} is covered by {NAMES[column[column.index(card) + 1]]}"


def _columns(piles: list[list[int]]) -> dict[str, list[int]]:
    return {f"c{number}": pile for number, pile in enumerate(piles[FIRST_COLUMN:], start=1)}


def _number(name: str) -> int:
    """The number of the card with this name, or UNKNOWN if it is not a card."""
    return card_of(found) if (found := CARD.fullmatch(name)) else UNKNOWN
