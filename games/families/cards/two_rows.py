"""Tricks of two cards, played from each side's first row and won into the taker's second row.

A position has four words: the seat to move, the rank that has been led, and each seat's cards. A seat's word has its
first row in the low bits and its second row above. A row is a count of three bits for each rank. A card that has been
led is counted in its row until the trick is settled.
"""

from collections.abc import Sequence

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN

TURN, LED, CARDS = range(3)  # the second seat's cards follow the first's
WIDTH = CARDS + 2
RANK_COUNT, GOAL = range(2)  # in `data`
MOST_RANKS, COPIES = 10, 4
NOT_LED = MOST_RANKS
COUNT_BITS = 3
ROW_BITS = MOST_RANKS * COUNT_BITS
COUNT_MASK, ROW_MASK = (1 << COUNT_BITS) - 1, (1 << ROW_BITS) - 1
_UNITS = sum(1 << place for place in range(0, 2 * ROW_BITS, COUNT_BITS))  # the lowest bit of every count


def rows_of(cards: int, ranks: int) -> list[list[int]]:
    """The counts of a seat's first row, and of its second."""
    return [[cards >> row + rank * COUNT_BITS & COUNT_MASK for rank in range(ranks)] for row in (0, ROW_BITS)]


def packed(first: Sequence[int], second: Sequence[int]) -> int:
    rows = zip((0, ROW_BITS), (first, second), strict=True)
    return sum(count << row + rank * COUNT_BITS for row, counts in rows for rank, count in enumerate(counts))


@step
def in_first_row(cards: int, rank: int) -> int:
    return cards >> rank * COUNT_BITS & COUNT_MASK


@step
def in_second_row(cards: int, rank: int) -> int:
    return in_first_row(cards >> ROW_BITS, rank)


@step
def card_count(cards: int) -> int:
    return popcount(cards & _UNITS) + 2 * popcount(cards >> 1 & _UNITS) + 4 * popcount(cards >> 2 & _UNITS)


@step
def _turned_if_spent(cards: int) -> int:
    return cards if cards & ROW_MASK else cards >> ROW_BITS


@step
def after_trick(mine: int, yours: int, my_rank: int, your_rank: int) -> tuple[int, int]:
    """The cards of two seats, once each has played one of these ranks."""
    my_card, your_card = 1 << my_rank * COUNT_BITS, 1 << your_rank * COUNT_BITS
    my_gain = my_card + your_card if my_rank > your_rank else my_card if my_rank == your_rank else 0
    your_gain = my_card + your_card - my_gain
    return (
        _turned_if_spent(mine - my_card + (my_gain << ROW_BITS)),
        _turned_if_spent(yours - your_card + (your_gain << ROW_BITS)),
    )


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    """Lead or answer. The seat that answers keeps the turn, since it leads to the next trick."""
    seat, led, count = position[TURN], position[LED], 0
    mine, yours = position[CARDS + seat], position[CARDS + 1 - seat]
    for rank in range(data[RANK_COUNT]):
        if in_first_row(mine, rank):
            if led == NOT_LED:
                out[count, TURN], out[count, LED] = 1 - seat, rank
                out[count, CARDS + seat], out[count, CARDS + 1 - seat] = mine, yours
            else:
                out[count, TURN], out[count, LED] = seat, NOT_LED
                out[count, CARDS + seat], out[count, CARDS + 1 - seat] = after_trick(mine, yours, rank, led)
            count += 1
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    mine = card_count(position[CARDS + position[TURN]])
    return WIN if mine >= data[GOAL] else LOSS if COPIES * data[RANK_COUNT] - mine >= data[GOAL] else ONGOING


@kernel
def outcomes(data: Array, positions: Array, out: Array) -> None:
    for row in range(len(positions)):
        out[row] = outcome(data, positions[row])


@step
def _worth(ranks: int, rank: int) -> int:
    """A card's weight in `evaluate`. Every card counts towards the goal, and a high one also wins others."""
    return ranks + 2 * rank


@step
def _trick_worth(ranks: int, mine: int, led: int) -> int:
    """The best answer's gain: the led card if it can be beaten, 0 for a tie, or minus the lowest card."""
    if (mine & ROW_MASK) >> (led + 1) * COUNT_BITS:
        return _worth(ranks, led)
    if in_first_row(mine, led):
        return 0
    rank = 0
    while not in_first_row(mine, rank):
        rank += 1
    return -_worth(ranks, rank)


@kernel
def evaluate(data: Array, position: Array) -> int:
    """The worth of the mover's cards, minus that of half the pack."""
    ranks, mine, lead = data[RANK_COUNT], position[CARDS + position[TURN]], 0
    for rank in range(ranks):
        lead += _worth(ranks, rank) * (in_first_row(mine, rank) + in_second_row(mine, rank) - COPIES // 2)
    return lead if position[LED] == NOT_LED else lead + _trick_worth(ranks, mine, position[LED])
