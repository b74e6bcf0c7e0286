"""The positions of the search, and the tables of the deal that they share.

A *base* is the first face-up card of a column, unless it is a king with nothing under it. Every other face-up
card of the tableau is *loose*, and a card on a foundation is *founded*. Moving a base cannot be undone, since
it turns up a card or empties a column.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, step
from coupsur.games.families.cards.klondike import MOST_IN_STOCK

TURNING = 1 << 15  # stands for an unknown card that is about to be turned up. It is in no pack

# The words of a `deal`. The first four tables are indexed by a card's bit.
UNDER = 0  # the card that lies under it, or TURNING if that is unknown, or 0
DEPTH = 64  # how many cards lie under it
WEIGHT = 128  # what is subtracted from `Node.covered` when it leaves its column
STOCK_BIT = 192  # its bit in `Node.stock`
STOCK_CARDS = 256  # for each byte of `Node.stock` and each value of that byte, the cards it stands for
_STOCK_BYTES = MOST_IN_STOCK // 8
(
    PACK,
    KINGS,
    COLUMNS,
    DRAW,
    PASSES,  # 0 for any number
    IS_RING,
    MAY_WORRY_BACK,
    BOTTOMS,  # the cards with nothing under them, of those that have not moved
    KNOWN_UNDER,  # every card if the face-down cards are known, and else none
    EVERY_DRAW,  # a bit for each multiple of DRAW
    DEAL_WORDS,
) = range(STOCK_CARDS + 256 * _STOCK_BYTES, STOCK_CARDS + 256 * _STOCK_BYTES + 11)


class Talon(NamedTuple):
    """Which cards can leave the stock next. Drawing is not a move of the search: see talon.py."""

    offer: int  # the bits in `Node.stock` of the cards that drawing can bring, with NO_CARD and NEXT_PASS
    held: int  # in the ring, the bit of the card that can be played without drawing
    hand: int  # in the ring, how many cards are in hand
    lap: int  # the pass, if passes are limited


class Node(NamedTuple):
    founded: int
    loose: int
    bases: int
    covered: int  # how far each column has been turned up, as one mixed-radix number
    stock: int  # a bit for each card of the stock and the waste, in the order of a pass
    talon: Talon


NODE_WORDS = 9


def new_deal() -> Array:
    return np.zeros(DEAL_WORDS, np.int64)


@step
def read_node(row: Array) -> Node:
    return Node(row[0], row[1], row[2], row[3], row[4], Talon(row[5], row[6], row[7], row[8]))


@step
def write_node(row: Array, node: Node) -> None:
    row[0], row[1], row[2], row[3], row[4] = node.founded, node.loose, node.bases, node.covered, node.stock
    row[5], row[6], row[7], row[8] = node.talon


@step
def with_talon(node: Node, talon: Talon) -> Node:
    return Node(node.founded, node.loose, node.bases, node.covered, node.stock, talon)


@step
def stock_cards(deal: Array, stock: int) -> int:
    cards = 0
    for byte in range(_STOCK_BYTES):
        cards |= deal[STOCK_CARDS + 256 * byte + (stock >> 8 * byte & 255)]
    return cards


@step
def stock_bits(deal: Array, cards: int) -> int:
    bits = 0
    while cards:
        bits, cards = bits | deal[STOCK_BIT + lowest(cards)], cards & (cards - 1)
    return bits


@step
def with_base(deal: Array, node: Node, card: int) -> Node:
    """The node once `card` has been turned up. It is 0 if the column has become empty."""
    king = card & deal[KINGS] & deal[BOTTOMS]
    covered = node.covered - (deal[WEIGHT + lowest(king)] if king else 0)
    return Node(node.founded, node.loose | king, node.bases | card ^ king, covered, node.stock, node.talon)


@step
def without_base(deal: Array, node: Node, base: int) -> Node:
    """The node once this base has left its column. The caller adds the card to its new place."""
    covered = node.covered - deal[WEIGHT + lowest(base)]
    left = Node(node.founded, node.loose, node.bases ^ base, covered, node.stock, node.talon)
    return with_base(deal, left, deal[UNDER + lowest(base)])


@step
def fill_stock_cards(deal: Array, index: int, card: int) -> None:
    """Record `card` as bit `index` of the stock. Cards must be recorded in order of their bits."""
    table, bit = STOCK_CARDS + 256 * (index // 8), 1 << index % 8
    for others in range(bit):
        deal[table + bit + others] = deal[table + others] | card
    deal[STOCK_BIT + lowest(card)] = 1 << index
