"""Where the cards of a game with hands are drawn: a row for the table, and one for each seat."""

from collections.abc import Sequence

from coupsur.games.equipment.cards import GAP, NAMES, UNKNOWN
from coupsur.games.equipment.piles import FACE_DOWN
from coupsur.games.families.cards.picture import Place
from coupsur.games.families.hands.notation import WrittenHands
from coupsur.games.families.hands.spread import Spread

_LEFT, _FAN = 1.3, 0.62  # in a card's width
_LONGEST_ROW = 14  # cards of the table; a fuller one has a row for each suit


def _row(cards: Sequence[int], y: int) -> list[Place]:
    return [
        Place(_LEFT + _FAN * x, y, card, cell="" if card in (UNKNOWN, GAP) else NAMES[card])
        for x, card in enumerate(cards or [GAP])
    ]


def _heap(x: float, y: int, top: int, label: str) -> list[Place]:
    return [Place(x, y, top), Place(x + 1.2, y, label=label)]


def places_of(rules: WrittenHands, spread: Spread) -> list[Place]:
    table = spread.table.cards
    by_suit = [[card for card in table if card % 4 == suit] for suit in range(4)]
    rows = by_suit if len(table) > _LONGEST_ROW else [table]
    right = _LEFT + _FAN * max(4, *map(len, rows), *map(len, spread.hands)) + 1
    found = [Place(0.1, 0, label="table"), *(place for y, row in enumerate(rows) for place in _row(row, y))]
    if stock := spread.stock:
        found += _heap(right, 0, stock[0] | FACE_DOWN, f"{rules.stock_label} {len(stock)}")
    for seat, side in enumerate(rules.sides):
        y = len(rows) + seat
        found += [Place(0.1, y, label=side, cell=side), *_row(spread.hands[seat].cards, y)]
        if pile := rules.pile_order(spread, seat):
            found += _heap(right, y, pile[-1], f"{rules.pile_label} {len(pile)}")
    return found
