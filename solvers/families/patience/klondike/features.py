"""The network's input features, for a position in which a card is about to be turned up.

Each card that is not on a foundation selects one row of weights from each of a few tables. The rows depend on
its rank, where it lies, whether it could move, and where its twin, its parents and its neighbours in the suit
lie. No row depends on a suit, so the network treats the suits alike. The 64 bits of a set of cards are the
lanes of a vector, so the rows of all the cards are computed at once.
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.bits import deposit, extract, lowest, popcount
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.compiling.vectors import LANES, filled, load, numbered, store, where
from coupsur.solvers.families.patience.klondike.blocking import prospects
from coupsur.solvers.families.patience.klondike.masks import (
    ACES,
    LANE,
    both,
    children,
    either,
    first,
    from_aces,
    next_up,
    parents,
    twins,
    uncovered,
)
from coupsur.solvers.families.patience.klondike.moves import places
from coupsur.solvers.families.patience.klondike.nodes import (
    BOTTOMS,
    COLUMNS,
    DEPTH,
    KINGS,
    PACK,
    Node,
    stock_bits,
    stock_cards,
)
from coupsur.solvers.families.patience.klondike.talon import CARD_OFFERS, every

# Where each table starts. A row's number has mixed-radix digits, and each table's size is the product of
# their bases.
_OWN, _FAMILY, _SUIT, _STOCK, _TURNING, _SPACES, _SIZE, ROWS = accumulate(
    [
        16 * 13 * 12,
        7 * 7 * 27 * 2,
        7 * 7 * 7 * 4 * 2,
        3 * 2 * 3 * 3 * 3 * 2 * 3 * 2,
        43 * 7,
        43 * 5 * 3,
        25 * 5,
    ],
    initial=0,
)
MOST_ROWS = 4 * 52 + 3
_TABLES = 4
_LOW_RANKS, _HIGH_RANKS = ACES * 0b111, ACES * 0b1_1100_0000_0000


class _Whereabouts(NamedTuple):
    """Where each card is, as a three-bit digit spread over three masks.

    The digit is 0 on a foundation, 1 hidden, 2 loose and 3 a base. In the stock, it is 4 out of reach, 5
    within reach after other moves, and 6 on offer.
    """

    ones: int
    twos: int
    fours: int


def new_rows() -> Array:
    """A buffer for the rows of one position, followed by working space."""
    return np.zeros(MOST_ROWS + _TABLES * LANES, np.int16)


@step
def _plus(numbers: Any, cards: int, amount: int) -> Any:
    return where(cards, numbers + amount, numbers)


@step
def _plus_digit(numbers: Any, ones: int, twos: int, fours: int, unit: int) -> Any:
    return _plus(_plus(_plus(numbers, ones, unit), twos, 2 * unit), fours, 4 * unit)


@step
def _plus_parents(numbers: Any, cards: int, kings: int, unit: int) -> Any:
    """Add `unit` for each of a card's parents that is in `cards`.

    A king has no parents, and always counts two.
    """
    return _plus(_plus(numbers, children(either(cards)) | kings, unit), children(both(cards)) | kings, unit)


@step
def _stock_numbers(deal: Array, node: Node, zeros: Any, now: int, later: int, wanted: int) -> Any:
    """Each card's row in the stock's table.

    It encodes the card's place in a draw of three, and whether the card, the next one and the earlier ones
    can be played.
    """
    stock, cards = node.stock, stock_cards(deal, node.stock)
    now_bits, later_bits = stock_bits(deal, now & cards), stock_bits(deal, later & cards)
    second_playable = first(later_bits & (later_bits - 1))
    numbers = _plus(zeros + _STOCK, stock_cards(deal, deposit(every(3), stock)), 1)
    numbers = _plus(numbers, stock_cards(deal, deposit(every(3) << 1, stock)), 2)
    numbers = _plus(numbers, stock_cards(deal, node.talon.offer & CARD_OFFERS | node.talon.held), 3)
    numbers = _plus(_plus(numbers, now, 6), later, 6)
    for playable in (now_bits, later_bits):
        numbers = _plus(numbers, stock_cards(deal, deposit(extract(playable, stock) >> 1, stock)), 18)
    for playable in (first(later_bits), second_playable):
        numbers = _plus(numbers, stock_cards(deal, stock & -(2 * playable)), 54)
    numbers = _plus(_plus(_plus(numbers, wanted, 162), _LOW_RANKS, 324), _HIGH_RANKS, 648)
    return _plus(numbers, stock_cards(deal, deposit(0b111_111, stock)), 972)


@step
def _lane_numbers(deal: Array, node: Node, rows: Array, hidden: int) -> int:
    """Leave each card's row of each table in the working space. Return how many bases could turn up a card."""
    hope, stock = prospects(deal, node, False), stock_cards(deal, node.stock)
    founded, loose, bases, ready = node.founded, node.loose, node.bases & deal[PACK], next_up(node.founded)
    offered, fitting = stock_cards(deal, node.talon.offer & CARD_OFFERS | node.talon.held), places(deal, node)
    at = _Whereabouts(hidden | bases | hope.reached & ~offered, loose | bases | offered, stock)
    could_rise, zeros = hope.founded | next_up(hope.founded), filled(load(rows, 0), 0)
    whereabouts = _plus_digit(zeros, at.ones, at.twos, at.fours, 1)

    own = ((numbered(zeros) & LANE - 1) << 4) + whereabouts + _OWN
    own = _plus(_plus(own, fitting & ~ready, 208), ready, 2 * 208)
    store(rows, MOST_ROWS, _plus(_plus(own, hope.fitting, 3 * 208), could_rise, 6 * 208))

    family = _plus_digit(whereabouts + _FAMILY, twins(at.ones), twins(at.twos), twins(at.fours), 7)
    family = _plus_parents(_plus_parents(family, hidden, deal[KINGS], 49), loose | bases, deal[KINGS], 3 * 49)
    store(
        rows,
        MOST_ROWS + LANES,
        _plus(_plus_parents(family, hope.reached, deal[KINGS], 9 * 49), fitting, 27 * 49),
    )

    suit = _plus_digit(whereabouts + _SUIT, at.ones << 1, at.twos << 1, at.fours << 1, 7)
    suit = _plus_digit(suit, at.ones >> 1, at.twos >> 1, at.fours >> 1, 49)
    suit = _plus_digit(suit, ready << 2 | ready, ready << 1 | ready << 2, 0, 343)
    store(rows, MOST_ROWS + 2 * LANES, _plus(suit, from_aces(deal[PACK] & ~hidden) << 1, 4 * 343))

    wanted = either(parents(bases)) & ~uncovered(loose | bases, loose)
    later = hope.fitting | could_rise
    store(
        rows,
        MOST_ROWS + 3 * LANES,
        _stock_numbers(deal, node, zeros, (fitting | ready) & later, later, wanted),
    )
    return popcount(bases & ~deal[BOTTOMS] & later & ~founded)


@step
def hidden_cards(deal: Array, node: Node) -> int:
    return deal[PACK] & ~(node.founded | node.loose | node.bases | stock_cards(deal, node.stock))


@step
def _gather(rows: Array, count: int, table: int, cards: int) -> int:
    while cards:
        rows[count] = rows[MOST_ROWS + table * LANES + lowest(cards)]
        count, cards = count + 1, cards & (cards - 1)
    return count


@routine
def list_rows(deal: Array, node: Node, depth: int, rows: Array) -> int:
    """List the rows of a node whose next card to be turned up lies on `depth` others.

    Return how many there are.
    """
    hidden, bases = hidden_cards(deal, node), node.bases & deal[PACK]
    movable, count = min(_lane_numbers(deal, node, rows, hidden), 4), 0
    while bases:  # a base's digit is replaced by one for its depth, beyond those of `_Whereabouts`
        rows[MOST_ROWS + lowest(bases)] += 4 + deal[DEPTH + lowest(bases)]
        bases &= bases - 1
    for table in range(_TABLES - 1):
        count = _gather(rows, count, table, deal[PACK] & ~node.founded)
    count = _gather(rows, count, _TABLES - 1, stock_cards(deal, node.stock))
    spaces = min(deal[COLUMNS] - popcount(node.bases | node.loose & deal[KINGS]), 2)
    rows[count] = _TURNING + 7 * popcount(hidden) + depth
    rows[count + 1] = _SPACES + 15 * popcount(hidden) + 3 * movable + spaces
    rows[count + 2] = _SIZE + 5 * popcount(node.stock) + movable
    return count + 3
