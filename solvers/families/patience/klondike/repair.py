"""Find the *repairs* that make room for a move: the minimal sets of other cards that must move first.

A move needs a place for one more child, or needs a card uncovered. If a class would then be overfull, one of
its cards must come down from a foundation or out of the stock, or one of its children must go up. Each of
those remedies may overfill another class. Every remedy is tried, so for any legal table that allows the move,
some repair changes only a subset of the cards that it changes.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.solvers.families.patience.klondike.masks import (
    and_higher,
    and_lower,
    children,
    either,
    first,
    of_lowest_rank,
    overfull,
)
from coupsur.solvers.families.patience.klondike.nodes import COLUMNS, KINGS

MOST_REPAIRS = 64
_TABLE_WORDS, _MOST_WAITING = 4, 4 * 52  # each remedy moves a card for good, and a class has at most four


class Means(NamedTuple):
    """What a repair may use."""

    may_come_down: int
    may_go_up: int
    stock: int  # the cards that may come out of the stock
    counted: int  # the cards that count as a cost if they move


def new_repairs() -> Array:
    """A buffer for the results, followed by a stack of the tables still to be tried."""
    return np.zeros(MOST_REPAIRS + _TABLE_WORDS * _MOST_WAITING, np.int64)


@step
def _push(space: Array, end: int, founded: int, loose: int, may_come_down: int, may_go_up: int) -> int:
    space[end], space[end + 1], space[end + 2], space[end + 3] = founded, loose, may_come_down, may_go_up
    return end + _TABLE_WORDS


@step
def _is_needless(space: Array, count: int, cost: int) -> bool:
    for index in range(count):  # noqa: SIM110
        if not space[index] & ~cost:
            return True
    return False


@step
def _keep(space: Array, count: int, cost: int) -> int:
    """Add a result, and drop any earlier result that is a superset of it."""
    kept = 0
    for index in range(count):
        if cost & ~space[index]:
            space[kept], kept = space[index], kept + 1
    space[kept] = cost
    return kept + 1


@step
def repairs(
    deal: Array,
    space: Array,
    was_founded: int,
    was_loose: int,
    bases: int,
    card: int,
    goes_up: bool,
    means: Means,
) -> int:
    """List in `space` each minimal set of counted cards that must move before `card` can. Count them.

    If there are too many to hold, the only result is the empty set. That can happen only when the stock may
    be used, which is only in the outline, where an optimistic answer is safe.
    """
    raised = and_lower(card) if goes_up else 0
    child = card & was_loose if goes_up else card  # a loose card that is to go up needs its place until then
    holders, columns = bases & ~raised, deal[COLUMNS] - popcount(bases)
    end = _push(
        space,
        MOST_REPAIRS,
        was_founded | raised,
        was_loose & ~raised,
        means.may_come_down & ~raised,
        means.may_go_up,
    )
    count = 0
    while end > MOST_REPAIRS:
        end -= _TABLE_WORDS
        founded, loose, may_come_down, may_go_up = space[end], space[end + 1], space[end + 2], space[end + 3]
        cost = (founded ^ was_founded | loose & ~was_loose) & means.counted & ~card
        if _is_needless(space, count, cost):
            continue
        lacking = overfull(loose | holders, (loose | child) & ~deal[KINGS])
        lacking = either(first(of_lowest_rank(lacking)))
        if not lacking and popcount((loose | child) & deal[KINGS]) <= columns:
            count = _keep(space, count, cost)
            if count == MOST_REPAIRS:
                space[0] = 0
                return 1
            continue
        remedies = lacking & means.stock & ~(founded | loose) | lacking & founded & may_come_down
        while remedies:
            parent, remedies = first(remedies), remedies & (remedies - 1)
            barred = and_higher(parent)
            lowered = founded & barred
            end = _push(
                space, end, founded ^ lowered, loose | lowered | parent, may_come_down, may_go_up & ~barred
            )
        remedies = (children(lacking) if lacking else deal[KINGS]) & loose & may_go_up
        while remedies:
            lifted, remedies = and_lower(first(remedies)), remedies & (remedies - 1)
            end = _push(space, end, founded | lifted, loose & ~lifted, may_come_down & ~lifted, may_go_up)
    return count
