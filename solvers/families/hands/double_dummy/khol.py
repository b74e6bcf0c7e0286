"""Khol for two with every card known, by null-window tests of the margin.

As in `captures.py`, a test gives a verdict with a slack, which keeps the won piles out of the table's key. A position
is searched only if no play settles the test at once or leads to a position that the table has already refuted.
Positions are numbered by the plays that are left, which tells the side to move and the cards still to be drawn.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load, lowest
from coupsur.games.compiling.jit import Array, kernel, routine, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RANKS
from coupsur.solvers.families.hands.double_dummy.capture_plays import MOST_PLAYS
from coupsur.solvers.families.hands.double_dummy.capture_scores import (
    GREATEST,
    LEVEL,
    POINT,
    lesser,
    opposed,
)
from coupsur.solvers.families.hands.double_dummy.capture_table import UNKNOWN
from coupsur.solvers.families.hands.double_dummy.khol_plays import (
    can_take,
    card_of,
    list_plays,
    outcome_of,
    ranks_of,
    threat_of,
)
from coupsur.solvers.families.hands.double_dummy.khol_scores import (
    WIDEST_MARGIN,
    as_hand,
    as_table,
    gain_of,
    is_settled,
    settled_verdict,
    worth_of,
    worths_at,
)
from coupsur.solvers.families.hands.double_dummy.khol_table import (
    BUCKET_BYTES,
    fetch_bucket,
    key_of,
    new_entries,
    probe,
    store,
)

_PLIES = CARDS_IN_A_PACK + 1
_FEWEST_TO_STORE = 3  # positions with fewer plays left are not stored
_FEWEST_BUCKET_BITS, _PLAYS_A_BUCKET_BIT = 7, 3  # this gives a whole deal a table of 512 MiB

_LOOK_AHEAD_FROM, _PLAYS_A_PLY_AHEAD = 20, 3
_OLDEST, _AGE_WORTH, _RANK_COST = 8, 6, 2  # for `_habits`; ages are counted in turns
_HISTORY_BITS, _HISTORY_WORTH, _HISTORY_DECAY_BITS = 10, 20, 4
_TRIED, _ANY_WORTH = -(1 << 30), 1 << 20

# The search's state is one record, so that the recursion passes one pointer. Its tables are indexed by the
# number of plays left.
_STATE = np.dtype(
    [
        ("visits", np.int64),
        ("most_visits", np.int64),
        ("must_take", np.int64),
        ("draws", np.int64, _PLIES),  # the card drawn after the play, as a hand
        ("habits", np.int64, (_PLIES, CARDS_IN_A_PACK)),  # a fixed bonus in the move order for each card
        # The history heuristic, for laying each card and for taking with it.
        ("history", np.int64, (_PLIES, CARDS_IN_A_PACK, 2)),
        ("plays", np.int64, 2 * MOST_PLAYS * 8),  # a stack for the look-ahead, above the position's own plays
    ]
)
# A play that must be searched, and the position that it leads to.
_BRANCH = np.dtype(
    [(name, np.int64) for name in ("card", "gain", "kept", "table", "key0", "key1", "bucket", "promise")]
)


class Deal(NamedTuple):
    """A position in the rules' card numbers, seen by the side to move.

    `hand` is as long as `other`, or one longer.
    """

    hand: Sequence[int]
    other: Sequence[int]
    table: Sequence[int]
    won: Sequence[int]
    other_won: Sequence[int]
    stock: Sequence[int]  # from its top
    last: int  # 1 if the side to move made the last capture, -1 if the other did, and 0 if nobody has

    @property
    def plays_left(self) -> int:
        return len(self.hand) + len(self.other) + len(self.stock)


class _Position(NamedTuple):
    hand: int
    other: int
    table: int
    last: int
    left: int  # the number of plays left
    loose: int  # the gain of all the cards that nobody has won


class KholSolver:
    """A solver for one thread.

    Its table, of at most `room` bytes, is kept while the questions are about one deal.
    """

    def __init__(self, stop: Array, room: int, must_take: bool) -> None:
        self._stop, self._most_bits = stop, max(room // BUCKET_BYTES, 1).bit_length() - 1
        self._state, self._branches = np.zeros(1, _STATE), np.zeros(_PLIES * MOST_PLAYS, _BRANCH)
        self._state["must_take"] = must_take
        self._entries = new_entries(1)
        self._draws: list[int] = []

    @property
    def visits(self) -> int:
        """The total number of positions searched so far."""
        return int(self._state["visits"][0])

    @property
    def table_bytes(self) -> int:
        return self._entries.nbytes

    def test(self, deal: Deal, target: int, visits: int) -> tuple[int, int]:
        """Test whether the side to move reaches `target`. Return two bounds on its final margin.

        One of the bounds decides the test, unless the search passes `visits` positions or `stop[0]` is set.
        """
        self._prepare(deal)
        self._state["most_visits"] = self.visits + visits
        loose = as_table([*deal.hand, *deal.other, *deal.table, *deal.stock])
        cards = as_hand(deal.hand), as_hand(deal.other), as_table(deal.table)
        position = _Position(*cards, deal.last, deal.plays_left, loose)
        piles = as_table(deal.won), as_table(deal.other_won)
        verdict = _test_root(self._state, self._branches, self._entries, self._stop, position, *piles, target)
        if verdict == UNKNOWN:
            return -WIDEST_MARGIN, WIDEST_MARGIN
        if verdict >= 0:
            return target + verdict // POINT, WIDEST_MARGIN
        return -WIDEST_MARGIN, target - 1 - ~verdict // POINT

    def _prepare(self, deal: Deal) -> None:
        """Set up for this deal.

        The table stays valid as long as the cards still to be drawn are the same, but a longer game gets a
        new, larger one.
        """
        draws = [0] * (deal.plays_left - len(deal.stock) + 1) + [as_hand([card]) for card in deal.stock[::-1]]
        is_same_deal = all(new == old for new, old in zip(draws, self._draws, strict=False))
        if is_same_deal and len(draws) <= len(self._draws):
            return
        buckets = 1 << min(_FEWEST_BUCKET_BITS + deal.plays_left // _PLAYS_A_BUCKET_BIT, self._most_bits)
        if not is_same_deal or buckets * BUCKET_BYTES > self.table_bytes:
            self._entries = new_entries(buckets)
        self._draws, state = draws, self._state[0]
        state["draws"][: len(draws)], state["habits"], state["history"] = draws, _habits(draws), 0


def _habits(draws: Sequence[int]) -> Array:
    """The fixed bonuses in the move order, which favour cards held for long and low cards.

    A side that always prefers the same cards reaches few distinct hands, so more positions transpose.
    """
    ages, cards = np.full((_PLIES + 2, CARDS_IN_A_PACK), _OLDEST), np.arange(CARDS_IN_A_PACK)
    for left in range(len(draws) - 3, -1, -1):
        ages[left] = np.where(1 << cards == draws[left + 2], 1, np.minimum(ages[left + 2] + 1, _OLDEST))
    return _AGE_WORTH * ages[:_PLIES] - _RANK_COST * (cards // 4)


@routine
def _look_ahead(
    state: Any,
    position: _Position,
    worths: tuple[int, int],
    plies: int,
    alpha: int,
    beta: int,
    first: int,
) -> int:
    """The net worth that the side to move gains in `plies` plies, by alpha-beta.

    It is used only to order plays.
    """
    hand, other, table, last, left, loose = position
    if not plies:
        return threat_of(hand, table, worths) // 2
    end = list_plays(state.plays, first, hand, table, state.must_take)
    for at in range(first, end):
        rest, gain = outcome_of(state.plays[at], table)
        kept, worth = hand - (1 << card_of(state.plays[at])) + state.draws[left], worth_of(gain, worths)
        child = _Position(other, kept, rest, last, left - 1, loose)
        worth -= _look_ahead(state, child, worths, plies - 1, worth - beta, worth - alpha, end)
        alpha = max(alpha, worth)
        if alpha >= beta:
            break
    return alpha


@step
def _after(position: _Position, branch: Any) -> _Position:
    last, loose = -1 if branch.gain else -position.last, position.loose - branch.gain
    return _Position(position.other, branch.kept, branch.table, last, position.left - 1, loose)


@step
def _key(position: _Position) -> tuple[int, int]:
    """The position's table key.

    If a card to be played matches another in rank, a further capture is certain, so the key leaves out who
    made the last one.
    """
    hand, other, table, last, left, _ = position
    own, others = ranks_of(hand), ranks_of(other)
    is_certain = (left > len(RANKS)) | (own & others | ranks_of(table) & (own | others) != 0)
    return key_of(hand, other, table, 0 if is_certain else last, left)


@step
def _verdict_at_sight(state: Any, position: _Position, score: int, free: int) -> int:
    """The verdict if it needs no search, and otherwise `UNKNOWN`.

    If the last card captures, it wins all the loose cards.
    """
    if position.left <= 1:
        takes = position.left == 1 and can_take(state.plays, free, lowest(position.hand), position.table)
        return settled_verdict(score + (1 if takes else position.last) * position.loose, 0)
    return settled_verdict(score, position.loose) if is_settled(score, position.loose) else UNKNOWN


@step
def _rate(state: Any, position: _Position, branch: Any, worths: tuple[int, int]) -> None:
    """Set a play's promise: its worth, minus that of the replies, plus its card's habit and history."""
    left, child = position.left, _after(position, branch)
    if left < _LOOK_AHEAD_FROM:
        replies = threat_of(child.hand, child.table, worths) // 2
    else:
        plies = 1 + (left - _LOOK_AHEAD_FROM) // _PLAYS_A_PLY_AHEAD
        replies = _look_ahead(state, child, worths, plies, -_ANY_WORTH, _ANY_WORTH, 0)
    history = state.history[left, branch.card, min(branch.gain, 1)] * _HISTORY_WORTH >> _HISTORY_BITS
    branch.promise = worth_of(branch.gain, worths) - replies + state.habits[left, branch.card] + history


@step
def _most_promising(branches: Array, first: int, end: int) -> int:
    best = first
    for at in range(first + 1, end):
        best = at if branches[at].promise > branches[best].promise else best
    return best


@step
def _learn(state: Any, left: int, branches: Array, first: int, end: int, winner: int) -> None:
    """Update the history heuristic: reward the play that won, and penalise those tried before it."""
    for at in range(first, end):
        if branches[at].promise == _TRIED:
            slot = left, branches[at].card, min(branches[at].gain, 1)
            aim = (1 if at == winner else -1) << _HISTORY_BITS
            state.history[slot] += aim - state.history[slot] >> _HISTORY_DECAY_BITS


@step
def _branch_out(
    state: Any, branches: Array, entries: Array, position: _Position, score: int, first: int
) -> tuple[int, int]:
    """Settle the plays that need no search, and list the others as branches.

    Return the verdict so far, and the end of the branches.
    """
    verdict, end = ~GREATEST, first
    count = list_plays(state.plays, 0, position.hand, position.table, state.must_take)
    for at in range(count):
        branch, play = branches[end], state.plays[at]
        branch.card, (branch.table, branch.gain) = card_of(play), outcome_of(play, position.table)
        branch.kept = position.hand - (1 << branch.card) + state.draws[position.left]
        child = _after(position, branch)
        reply = _verdict_at_sight(state, child, opposed(score + branch.gain), count)
        if reply < 0:
            return ~reply, first
        if reply != UNKNOWN:
            verdict = ~lesser(~verdict, reply)  # the other side's proof must hold against every play
            continue
        if child.left >= _FEWEST_TO_STORE:
            branch.key0, branch.key1 = key = _key(child)
            branch.bucket = fetch_bucket(entries, key)
        end += 1
    at = first if position.left > _FEWEST_TO_STORE else end
    while at < end:
        branch = branches[at]
        reply = probe(entries, branch.bucket, (branch.key0, branch.key1), opposed(score + branch.gain))
        if reply < 0:
            return ~reply, first
        if reply == UNKNOWN:
            at += 1
        else:
            verdict, end = ~lesser(~verdict, reply), end - 1
            branches[at] = branches[end]
    return verdict, end


@routine
def _test(
    state: Any, branches: Array, entries: Array, stop: Array, position: _Position, score: int, first: int
) -> int:
    """The verdict on a position with this score, or `UNKNOWN` once it must stop. Branches are free from `first` on."""
    if state.visits >= state.most_visits or atomic_load(stop, 0):
        return UNKNOWN
    state.visits += 1
    verdict, end = _branch_out(state, branches, entries, position, score, first)
    if end - first > 1:
        worths = worths_at(score, position.loose)
        for at in range(first, end):
            _rate(state, position, branches[at], worths)
    for tried in range(end - first):
        at, visits = _most_promising(branches, first, end), state.visits
        branch = branches[at]
        branch.promise, its_score = _TRIED, opposed(score + branch.gain)
        reply = _test(state, branches, entries, stop, _after(position, branch), its_score, end)
        if reply == UNKNOWN:
            return UNKNOWN
        if position.left > _FEWEST_TO_STORE:
            store(entries, branch.bucket, (branch.key0, branch.key1), its_score, reply, state.visits - visits)
        if reply < 0:
            if tried:
                _learn(state, position.left, branches, first, end, at)
            return ~reply
        verdict = ~lesser(~verdict, reply)
    return verdict


@kernel
def _test_root(
    state: Array,
    branches: Array,
    entries: Array,
    stop: Array,
    root: _Position,
    won: int,
    other_won: int,
    target: int,
) -> int:
    """Test the root.

    Here `root.loose` is still a set of cards, like `won` and `other_won`, and not yet a gain.
    """
    position = _Position(root.hand, root.other, root.table, root.last, root.left, gain_of(root.loose))
    score = LEVEL + gain_of(won) - gain_of(other_won) - target * POINT
    verdict = _verdict_at_sight(state[0], position, score, 0)
    return verdict if verdict != UNKNOWN else _test(state[0], branches, entries, stop, position, score, 0)
