"""Play many games of Chemise at once, one in each lane of a vector, without branching.

Plain cards are all alike, so one step goes from one attack to the next, whatever lies between. A pile is four
words:

    attacks   a bit for each card from the top, set for an attack. A hand ends with a sentinel bit
    asks      two bits for each attack from the top: the cards that it asks for, less one
    size      the number of cards
    used      the bits of `asks` that are in use

The sentinel is found and laid like an attack, and whoever lays it has lost. A game that has ended stays in
its lane until the end of the round, and no longer adds to its tally.
"""

from typing import Any, NamedTuple

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.registers import REGISTER_WORDS
from coupsur.games.compiling.vectors import (
    LANES,
    equal,
    filled,
    load,
    loader,
    lowests,
    shifted_down,
    shifted_up,
    store,
    zeros_of,
)
from coupsur.solvers.families.battles.queues import CARDS, TRICKS, TURNS
from coupsur.solvers.families.battles.replay import END

ASK_BITS = 2
ASK = (1 << ASK_BITS) - 1
MOST_CARDS = 1 << 14  # a game is given up after this many cards, since it may be endless
UNFINISHED = -1  # recorded as the end of such a game

# Each of these is a row of LANES words, and a pile has four rows.
_ATTACKER, _PAYER, _TABLE = 0, 4, 8
_OWED, _TALLY, _GOING, _NUMBER = range(12, 16)
_ROWS = _NUMBER + 1
WORDS = _ROWS * LANES

# A tally counts the cards, the tricks, and how often the attacker and the payer have changed places.
_COUNT_BITS = 24
_COUNT = (1 << _COUNT_BITS) - 1
_A_TRICK, _A_REVERSAL = 1 << _COUNT_BITS, 1 << 2 * _COUNT_BITS


_STEPS = 8  # the steps in a round
_ALL = -1
_load = loader(REGISTER_WORDS)


class _Pile(NamedTuple):
    attacks: Any
    asks: Any
    size: Any
    used: Any


@step
def _pile_at(lanes: Array, at: int) -> _Pile:
    return _Pile(
        _load(lanes, at), _load(lanes, at + LANES), _load(lanes, at + 2 * LANES), _load(lanes, at + 3 * LANES)
    )


@step
def _store_pile(lanes: Array, at: int, pile: _Pile) -> None:
    store(lanes, at, pile.attacks)
    store(lanes, at + LANES, pile.asks)
    store(lanes, at + 2 * LANES, pile.size)
    store(lanes, at + 3 * LANES, pile.used)


@step
def _only(chosen: Any, pile: _Pile) -> _Pile:
    """Keep the pile in the lanes where `chosen` is all ones, and empty it in the others."""
    return _Pile(pile.attacks & chosen, pile.asks & chosen, pile.size & chosen, pile.used & chosen)


@step
def _differences(one: _Pile, other: _Pile) -> _Pile:
    return _Pile(
        one.attacks ^ other.attacks, one.asks ^ other.asks, one.size ^ other.size, one.used ^ other.used
    )


@step
def _swapped(chosen: Any, one: _Pile, other: _Pile) -> tuple[_Pile, _Pile]:
    change = _only(chosen, _differences(one, other))
    return _differences(one, change), _differences(other, change)


@step
def _bit(index: Any) -> Any:
    return shifted_up(filled(index, 1), index)


@step
def _less_top(hand: _Pile, count: Any) -> _Pile:
    return _Pile(shifted_down(hand.attacks, count), hand.asks, hand.size - count, hand.used)


@step
def _with_trick(hand: _Pile, trick: _Pile) -> _Pile:
    """Put the trick under the hand. The addition also moves the sentinel bit to the hand's new end."""
    return _Pile(
        hand.attacks + shifted_up(trick.attacks + _bit(trick.size) - 1, hand.size),
        hand.asks | shifted_up(trick.asks, hand.used),
        hand.size + trick.size,
        hand.used + trick.used,
    )


@step
def _next_attack(lanes: Array, first: int) -> None:
    """One step of the games in one vector."""
    attacker, payer = _pile_at(lanes, _ATTACKER * LANES + first), _pile_at(lanes, _PAYER * LANES + first)
    table, owed = _pile_at(lanes, _TABLE * LANES + first), _load(lanes, _OWED * LANES + first)
    tally, going = _load(lanes, _TALLY * LANES + first), _load(lanes, _GOING * LANES + first)

    # Where the cards that are owed are all plain, the attacker takes the trick, and the payer may be left with none.
    is_paid = zeros_of(payer.attacks & (_bit(owed) - 1))
    paid = owed & is_paid
    trick = _only(is_paid, _Pile(table.attacks, table.asks, table.size + paid, table.used))
    attacker, payer, table = (
        _with_trick(attacker, trick),
        _less_top(payer, paid),
        _only(is_paid ^ _ALL, table),
    )
    tally = tally + (paid & going)
    going = going & (is_paid & zeros_of(payer.size) ^ _ALL)

    # Lay cards up to the next attack. After a trick both players lay in turn, the taker first. Otherwise only
    # the payer lays.
    leading = attacker.attacks & is_paid
    plain = lowests(leading | payer.attacks)
    is_reversed = zeros_of(leading & _bit(plain))
    by_attacker, by_payer = (plain + 1) & is_paid, plain - is_reversed
    attacker, payer = _less_top(attacker, by_attacker), _less_top(payer, by_payer)
    attacker, payer = _swapped(is_reversed, attacker, payer)
    laid = by_attacker + by_payer

    # That attack goes on the table. If it was the sentinel, the other player has won.
    ask, size = attacker.asks & ASK, table.size + laid
    asks = shifted_down(attacker.asks, filled(ask, ASK_BITS))
    attacker, owed = _Pile(attacker.attacks, asks, attacker.size, attacker.used - ASK_BITS), ask + 1
    table = _Pile(
        table.attacks | _bit(size - 1), table.asks | shifted_up(ask, table.used), size, table.used + ASK_BITS
    )
    is_out = zeros_of(attacker.attacks)
    gained = laid + (is_paid & _A_TRICK) + (is_reversed & _A_REVERSAL) + (is_out & _A_REVERSAL - 1)
    tally = tally + (gained & going)
    going = going & (is_out ^ _ALL)

    _store_pile(lanes, _ATTACKER * LANES + first, attacker)
    _store_pile(lanes, _PAYER * LANES + first, payer)
    _store_pile(lanes, _TABLE * LANES + first, table)
    store(lanes, _OWED * LANES + first, owed)
    store(lanes, _TALLY * LANES + first, tally)
    store(lanes, _GOING * LANES + first, going)


@step
def _round(lanes: Array) -> int:
    """Play one round, and return a mask of the lanes whose game is over.

    The vectors are interleaved to hide latency.
    """
    for _ in range(_STEPS):
        # The bound is computed at run time because LLVM would unroll a constant one, and spill registers.
        for vector in range(len(lanes) // (_ROWS * REGISTER_WORDS)):
            _next_attack(lanes, vector * REGISTER_WORDS)
    is_short = zeros_of(load(lanes, _TALLY * LANES) & (_COUNT & -MOST_CARDS))
    return equal(load(lanes, _GOING * LANES) & is_short, 0)


@step
def _put_pile(lanes: Array, at: int, attacks: int, asks: int, size: int, used: int) -> None:
    lanes[at], lanes[at + LANES], lanes[at + 2 * LANES], lanes[at + 3 * LANES] = attacks, asks, size, used


@step
def _begin(lanes: Array, lane: int, attacks: int, asks: int, leading: int, cards: int) -> None:
    """Start a game in this lane. The leader starts as an attacker who is owed nothing."""
    own = attacks & (1 << leading) - 1
    used, other = ASK_BITS * popcount(own), cards - leading
    _put_pile(lanes, _ATTACKER * LANES + lane, own | 1 << leading, asks & (1 << used) - 1, leading, used)
    rest = attacks >> leading
    _put_pile(lanes, _PAYER * LANES + lane, rest | 1 << other, asks >> used, other, ASK_BITS * popcount(rest))
    _put_pile(lanes, _TABLE * LANES + lane, 0, 0, 0, 0)
    lanes[_OWED * LANES + lane], lanes[_TALLY * LANES + lane], lanes[_GOING * LANES + lane] = 0, 0, _ALL


@step
def _record(lanes: Array, lane: int, leader: int, records: Array) -> None:
    number, tally = lanes[_NUMBER * LANES + lane], lanes[_TALLY * LANES + lane]
    records[TURNS, number] = records[CARDS, number] = tally & _COUNT
    records[TRICKS, number] = tally // _A_TRICK & _COUNT
    records[END, number] = UNFINISHED if lanes[_GOING * LANES + lane] else leader ^ tally // _A_REVERSAL & 1


@kernel
def play_all(
    attacks: Array, asks: Array, leader: int, leading: int, cards: int, lanes: Array, records: Array
) -> None:
    """Play each deal and fill in its record.

    A deal is one pile of `cards` cards, of which the first `leading` are the hand of the seat `leader`.
    """
    begun, busy, over = 0, 0, _ALL
    while True:
        while over:
            lane, over = lowest(over) & LANES - 1, over & (over - 1)
            if busy >> lane & 1:
                _record(lanes, lane, leader, records)
            busy &= ~(1 << lane)
            if begun < len(attacks):
                _begin(lanes, lane, attacks[begun], asks[begun], leading, cards)
                lanes[_NUMBER * LANES + lane], begun, busy = begun, begun + 1, busy | 1 << lane
        if not busy:
            return
        over = _round(lanes) & busy
