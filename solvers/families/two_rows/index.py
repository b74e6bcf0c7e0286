"""Number the positions between two tricks.

A *share* is one of the 35 ways to spread the four cards of a rank over the four rows. The highest rank is
never taken, so it has only 9. A position's number has a digit for each rank, which is its share. The aces'
share picks a bit of a word, the twos' share picks a word of a block, and the shares of the other, *outer*
ranks pick the block.

Shares are sorted by the counts of the two first rows. Playing a card therefore lowers a digit and keeps the
order of the shares, so a move of an ace is one extraction and one deposit of bits.
"""

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import deposit, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.families.cards.two_rows import (
    CARDS,
    COPIES,
    COUNT_BITS,
    LED,
    NOT_LED,
    ROW_BITS,
    TURN,
    in_first_row,
    in_second_row,
)

ACES, TWOS, OUTER = range(3)  # ranks; OUTER is the lowest of those that pick the block
SHARES = 35
TIE = 4  # a kind of move. The others are `2 * seat + taker`: that seat's card goes to the taker's second row
ABSENT = -1

Share = tuple[int, int, int, int]  # the first rows of the two seats, and then their second rows


class Layout(NamedTuple):
    ranks: int
    blocks: int
    radixes: Array  # [rank]: how many shares it has
    strides: Array  # [outer rank]: in blocks
    counts: Array  # [rank, share, row], as in `Share`
    shares: Array  # [rank, both first rows' counts, the first seat's second row's]: the share
    played: Array  # [rank, share, kind of move]: the share after it, or ABSENT
    turned: Array  # [rank, share, seat]: the share once that seat has turned its second row, or ABSENT
    swapped: Array  # [rank, share]: the share with the seats exchanged
    ace_parents: Array  # [kind of move]: the bits of the shares that allow it
    ace_children: Array  # [kind of move]: the bits of the shares that it leads to
    won: Array  # [the first seat's cards, aces apart]: the bits where it has reached the goal
    unfinished: Array  # indexed like `won`: the bits where neither seat has reached it


def block_count(ranks: int) -> int:
    return prod(len(_shares(rank == ranks - 1)) for rank in range(OUTER, ranks))


def layout_of(ranks: int, goal: int) -> Layout:
    every = [_shares(rank == ranks - 1) for rank in range(ranks)]
    counts, shares = np.zeros((ranks, SHARES, 4), np.int64), np.zeros((ranks, *[COPIES + 1] * 3), np.int64)
    changed = np.full((ranks, SHARES, TIE + 4), ABSENT, np.int64)
    for rank, own in enumerate(every):
        for number, share in enumerate(own):
            counts[rank, number], shares[rank][share[:3]] = share, number
            changed[rank, number] = [own.index(its) if its in own else ABSENT for its in _changes(share)]
    played, turned, swapped = changed[..., : TIE + 1], changed[..., TIE + 1 : -1], changed[..., -1]
    radixes = np.array(list(map(len, every)))
    strides = np.array([0] * OUTER + [SHARES ** (rank - OUTER) for rank in range(OUTER, ranks)])
    bits, aces = 1 << np.arange(SHARES), played[ACES].T
    cards = np.arange(COPIES * ranks)[:, None] + counts[ACES, :, 0] + counts[ACES, :, 2]
    return Layout(
        ranks,
        block_count(ranks),
        radixes,
        strides,
        counts,
        shares,
        played.copy(),
        turned.copy(),
        swapped.copy(),
        (aces != ABSENT) @ bits,
        np.array([bits[children[children != ABSENT]].sum() for children in aces]),
        (cards >= goal) @ bits,
        ((cards < goal) & (COPIES * ranks - cards < goal)) @ bits,
    )


def _shares(is_highest: bool) -> list[Share]:
    every = [(a, b, c, COPIES - a - b - c) for a, b, c in product(range(COPIES + 1), repeat=3)]
    return [its for its in every if its[3] >= 0 and (not is_highest or its[0] + its[2] == COPIES // 2)]


def _changes(share: Share) -> list[Share | None]:
    """The share after each kind of move, after each seat turns its row, and with the seats exchanged.

    Some are invalid.
    """
    mine, yours, my_won, your_won = share
    return [
        (mine - 1, yours, my_won + 1, your_won),
        (mine - 1, yours, my_won, your_won + 1),
        (mine, yours - 1, my_won + 1, your_won),
        (mine, yours - 1, my_won, your_won + 1),
        (mine - 1, yours - 1, my_won + 1, your_won + 1),
        None if mine else (my_won, yours, 0, your_won),
        None if yours else (mine, your_won, my_won, 0),
        (yours, mine, your_won, my_won),
    ]


def turnings(layout: Layout, seat: int) -> Array:
    """The blocks in which the seat has no outer card to play, each with the block that turning its row leads to."""
    pairs = np.zeros((1, 2), np.int64)
    for rank in range(OUTER, layout.ranks):
        spent = np.flatnonzero(layout.turned[rank, :, seat] != ABSENT)
        steps = np.stack([spent, layout.turned[rank, spent, seat]], axis=1) * layout.strides[rank]
        pairs = (steps[:, None] + pairs).reshape(-1, 2)
    return pairs


@step
def read_block(layout: Layout, block: int, digits: Array) -> tuple[int, bool, bool]:
    """Write the outer ranks' shares. Return the first seat's outer cards, and whether each seat has one to play."""
    cards = mine = yours = 0
    for rank in range(OUTER, layout.ranks):
        block, share = block // SHARES, block % SHARES
        digits[rank] = share
        cards += layout.counts[rank, share, 0] + layout.counts[rank, share, 2]
        mine, yours = mine + layout.counts[rank, share, 0], yours + layout.counts[rank, share, 1]
    return cards, mine > 0, yours > 0


@step
def cards_with_twos(layout: Layout, outer: tuple[int, bool, bool], word: int) -> int:
    return outer[0] + layout.counts[TWOS, word, 0] + layout.counts[TWOS, word, 2]


@step
def open_bits(layout: Layout, outer: tuple[int, bool, bool], word: int) -> int:
    """The positions of a word that are unfinished, and in which both seats have a card to play."""
    bits = layout.unfinished[cards_with_twos(layout, outer, word)]
    for seat in range(2):
        if not (outer[2] if seat else outer[1]) and not layout.counts[TWOS, word, seat]:
            bits &= layout.ace_parents[2 * seat]
    return bits


@step
def number_of(layout: Layout, mine: int, yours: int) -> int:
    """The number of the position in which the first seat has the cards `mine`, and the second has `yours`."""
    number = 0
    for rank in range(layout.ranks - 1, -1, -1):
        share = layout.shares[
            rank, in_first_row(mine, rank), in_first_row(yours, rank), in_second_row(mine, rank)
        ]
        number = number * SHARES + share
    return number


@kernel
def number_positions(layout: Layout, positions: Array, out: Array) -> None:
    """Two numbers for each position: with the leader as the first seat, and as the second."""
    for row in range(len(positions)):
        seat = positions[row, TURN]
        mine, yours = positions[row, CARDS + seat], positions[row, CARDS + 1 - seat]
        out[row, 0], out[row, 1] = number_of(layout, mine, yours), number_of(layout, yours, mine)


@kernel
def count_open(layout: Layout, start: int, stop: int, digits: Array, out: Array) -> None:
    for block in range(start, stop):
        outer, out[block] = read_block(layout, block, digits), 0
        for word in range(SHARES):
            out[block] += popcount(open_bits(layout, outer, word))


@kernel
def select_open(layout: Layout, blocks: Array, places: Array, digits: Array, out: Array) -> None:
    """For each block and place, write the block's open position with that index.

    The first seat is to lead.
    """
    for row in range(len(blocks)):
        outer, place = read_block(layout, blocks[row], digits), places[row]
        for word in range(SHARES):
            bits = open_bits(layout, outer, word)
            if place < popcount(bits):
                digits[ACES], digits[TWOS] = lowest(deposit(1 << place, bits)), word
                break
            place -= popcount(bits)
        out[row, TURN], out[row, LED] = 0, NOT_LED
        for seat in range(2):
            out[row, CARDS + seat] = 0
            for rank in range(layout.ranks):
                counts = layout.counts[rank, digits[rank]]
                out[row, CARDS + seat] += (counts[seat] + (counts[2 + seat] << ROW_BITS)) << rank * COUNT_BITS
