"""Find every position in which the first seat can force a win, a trick at a time, 35 positions to a word.

`bits[block, leader, word]` marks the wins found so far. A leader *succeeds* if it has a lead after which
every answer gives a position that it wants. The first seat wants a marked position and the second an unmarked
one, so one routine serves both leaders, with the bits flipped for the second. The second seat's wins are the
first's with the seats exchanged.

A sweep that reads one array and writes another finds the wins that take one more trick, which gives
remoteness. A sweep in place gives only values, but follows play all the way to the next turning of a row, so
it needs few sweeps.
"""

from typing import NamedTuple

from coupsur.games.compiling.bits import deposit, extract, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.families.two_rows.index import (
    ABSENT,
    ACES,
    OUTER,
    SHARES,
    TIE,
    TWOS,
    Layout,
    cards_with_twos,
    open_bits,
    read_block,
)

# The rows of a thread's work array, each of SHARES words. The last two kinds have a row for each leader.
_DIGITS, _OPEN, _ANSWERED, _BY_OUTER_LEAD, _BY_OUTER_ANSWERS, WORK_ROWS = 0, 1, 2, 3, 5, 7
_ALL = -1


class Sweep(NamedTuple):
    number: int  # from 1
    old: Array
    new: Array  # the same array as `old`, for values only
    changed: Array  # [block]: the number of the last sweep that changed it
    # By position's number: the tricks in which the leader wins, negative for a loss. Empty for values only.
    tricks: Array


@step
def _shift(layout: Layout, digits: Array, rank: int, kind: int) -> int:
    """The offset from a block to the block after a move of an outer rank."""
    return (layout.played[rank, digits[rank], kind] - digits[rank]) * layout.strides[rank]


@step
def _trick_shift(layout: Layout, digits: Array, seat: int, rank: int, other_rank: int) -> int:
    if rank == other_rank:
        return _shift(layout, digits, rank, TIE)
    taker = seat if rank > other_rank else 1 - seat
    return _shift(layout, digits, rank, 2 * seat + taker) + _shift(
        layout, digits, other_rank, 2 * (1 - seat) + taker
    )


@step
def _taking(seat: int) -> int:
    """The kind of move in which a seat's card takes the trick."""
    return 2 * seat + seat


@step
def _giving(seat: int) -> int:
    """The kind of move in which a seat's card is taken."""
    return 2 * seat + 1 - seat


@step
def _before_ace(layout: Layout, kind: int, word: int) -> int:
    """The bits from which this move of an ace leads to a bit of the word."""
    return deposit(extract(word, layout.ace_children[kind]), layout.ace_parents[kind])


@step
def _despite_ace(layout: Layout, kind: int, word: int) -> int:
    """Like `_before_ace`, but also including the bits in which the move cannot be made."""
    return ~_before_ace(layout, kind, ~word)


@step
def _require(kept: Array, child: Array, flip: int) -> None:
    """Keep only the positions in which the leader also succeeds after this answer, whose bits are `child`."""
    for word in range(SHARES):
        kept[word] &= child[word] ^ flip


@step
def _is_stale(layout: Layout, sweep: Sweep, block: int, digits: Array) -> bool:
    """Whether a block that a trick can lead to has changed since this one was last solved."""
    latest = sweep.changed[block]
    for rank in range(OUTER, layout.ranks):
        if layout.counts[rank, digits[rank], 1]:
            latest = max(latest, sweep.changed[block + _shift(layout, digits, rank, _taking(1))])
        if layout.counts[rank, digits[rank], 0]:
            latest = max(latest, sweep.changed[block + _shift(layout, digits, rank, _taking(0))])
            for other in range(OUTER, layout.ranks):
                if layout.counts[other, digits[other], 1]:
                    latest = max(latest, sweep.changed[block + _trick_shift(layout, digits, 0, rank, other)])
        if latest >= sweep.number - 1:
            return True
    return False


@step
def _play_outer_ranks(layout: Layout, old: Array, block: int, leader: int, work: Array) -> None:
    """Work out the outer ranks' leads completely, and their answers to a lead of an ace or a two."""
    digits, answered, other, flip = work[_DIGITS], work[_ANSWERED], 1 - leader, -leader
    by_lead, by_answers = work[_BY_OUTER_LEAD + leader], work[_BY_OUTER_ANSWERS + leader]
    for word in range(SHARES):
        by_lead[word], by_answers[word] = 0, _ALL
    for rank in range(OUTER, layout.ranks):
        if layout.counts[rank, digits[rank], other]:
            _require(by_answers, old[block + _shift(layout, digits, rank, _taking(other)), other], flip)
        if not layout.counts[rank, digits[rank], leader]:
            continue
        child = old[block + _shift(layout, digits, rank, _taking(leader)), other]
        for word in range(SHARES):
            after_two = layout.played[TWOS, word, _giving(other)]
            despite_two = _ALL if after_two == ABSENT else child[after_two] ^ flip
            answered[word] = despite_two & _despite_ace(layout, _giving(other), child[word] ^ flip)
        for answer in range(OUTER, layout.ranks):
            if layout.counts[answer, digits[answer], other]:
                _require(
                    answered, old[block + _trick_shift(layout, digits, leader, rank, answer), other], flip
                )
        for word in range(SHARES):
            by_lead[word] |= answered[word]


@step
def _first_seat_wins(layout: Layout, old: Array, block: int, leader: int, word: int, work: Array) -> int:
    """Add the leads of an ace and of a two to what `_play_outer_ranks` has found."""
    other, flip = 1 - leader, -leader
    own, played, by_answers = old[block, other], layout.played[TWOS, word], work[_BY_OUTER_ANSWERS + leader]
    ace_taken = by_answers[word]
    if played[_taking(other)] != ABSENT:
        ace_taken &= own[played[_taking(other)]] ^ flip
    by_ace = _before_ace(layout, _giving(leader), ace_taken) & _despite_ace(layout, TIE, own[word] ^ flip)
    by_two = 0
    if played[_giving(leader)] != ABSENT:
        by_two = by_answers[played[_giving(leader)]]
        by_two &= _despite_ace(layout, _giving(other), own[played[_taking(leader)]] ^ flip)
        if played[TIE] != ABSENT:
            by_two &= own[played[TIE]] ^ flip
    return (work[_BY_OUTER_LEAD + leader, word] | by_ace | by_two) ^ flip


@step
def _record(layout: Layout, sweep: Sweep, digits: Array, leader: int, word: int, fresh: int) -> None:
    """Record the remoteness of the `fresh` wins.

    `tricks` is indexed with the leader as the first seat, so a win against the leader is recorded with the
    seats exchanged.
    """
    digits[TWOS], start = word, 0
    for rank in range(layout.ranks - 1, ACES, -1):
        start = (start + (layout.swapped[rank, digits[rank]] if leader else digits[rank])) * SHARES
    while fresh:
        ace, fresh = lowest(fresh), fresh & fresh - 1
        if leader:
            sweep.tricks[start + layout.swapped[ACES, ace]] = -sweep.number
        else:
            sweep.tricks[start + ace] = sweep.number


@kernel
def mark_finished(layout: Layout, bits: Array, start: int, stop: int, work: Array) -> None:
    for block in range(start, stop):
        outer = read_block(layout, block, work[_DIGITS])
        for word in range(SHARES):
            bits[block, 0, word] = bits[block, 1, word] = layout.won[cards_with_twos(layout, outer, word)]


@step
def _is_all_won(sweep: Sweep, block: int, work: Array) -> bool:
    missing = 0
    for word in range(SHARES):
        missing |= work[_OPEN, word] & ~(sweep.old[block, 0, word] & sweep.old[block, 1, word])
    return missing == 0


@step
def _update(layout: Layout, sweep: Sweep, block: int, leader: int, word: int, work: Array) -> int:
    """Return how many positions of the word are newly won."""
    before = sweep.old[block, leader, word]
    fresh = work[_OPEN, word] & ~before
    if fresh:
        fresh &= _first_seat_wins(layout, sweep.old, block, leader, word, work)
    sweep.new[block, leader, word] = before | fresh
    if fresh and len(sweep.tricks):
        _record(layout, sweep, work[_DIGITS], leader, word, fresh)
    return popcount(fresh)


@kernel
def sweep_blocks(layout: Layout, sweep: Sweep, start: int, stop: int, work: Array) -> tuple[int, int]:
    """Return how many positions are newly known to be won by their leader, and how many lost."""
    wins, losses, is_timed = 0, 0, len(sweep.tricks) > 0
    for block in range(start, stop):
        outer = read_block(layout, block, work[_DIGITS])
        if not _is_stale(layout, sweep, block, work[_DIGITS]):
            continue
        for word in range(SHARES):
            work[_OPEN, word] = open_bits(layout, outer, word)
        if not _is_all_won(sweep, block, work):
            _play_outer_ranks(layout, sweep.old, block, 0, work)
            _play_outer_ranks(layout, sweep.old, block, 1, work)
        while True:  # a tie of aces leads to the same word, so a sweep in place repeats until stable
            known = wins + losses
            for word in range(SHARES):
                wins += _update(layout, sweep, block, 0, word, work)
                losses += _update(layout, sweep, block, 1, word, work)
            if wins + losses == known:
                break
            sweep.changed[block] = sweep.number
            if is_timed:
                break
    return wins, losses


@kernel
def turn_rows(layout: Layout, sweep: Sweep, seat: int, turnings: Array) -> None:
    """Where the seat's first row is empty, copy the value from after it has turned its second row."""
    for block, turned_block in turnings:
        if sweep.changed[turned_block] != sweep.number:
            continue
        for word in range(SHARES):
            turned_word = layout.turned[TWOS, word, seat]
            if turned_word == ABSENT:
                continue
            for leader in range(2):
                turned, bits = sweep.new[turned_block, leader, turned_word], 0
                for ace in range(SHARES):
                    turned_ace = layout.turned[ACES, ace, seat]
                    if turned_ace != ABSENT:
                        bits |= (turned >> turned_ace & 1) << ace
                if bits & ~sweep.new[block, leader, word]:
                    sweep.new[block, leader, word] |= bits
                    sweep.changed[block] = sweep.number
