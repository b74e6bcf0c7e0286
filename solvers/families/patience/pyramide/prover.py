"""Pyramide with every card known: a depth-first search in which every move takes from the pyramid.

A node is one word: the set of cards that are left (see `deal.py`), and above it the *time*. The time is the passes
that are over, and then the *pointer*: the index of the first card of the talon that is not on the waste.

The search leaves out these lines, and none of them is needed for a win.

Kings        A king pairs with nothing, so it goes as soon as it can, and the talon is searched without its kings.
Draws        A draw helps only by the card that it brings. So a move draws up to a card, and pairs it with the pyramid.
Talon pairs  Discarding the hand with the top of the waste helps only by uncovering the waste. So it is decided late:
             a move may *dig* to a card of the waste if all the cards over it, and perhaps the next few of the stock,
             cancel in such pairs. That could have been played, since a card of the waste still lies on the card that
             was the top while it was in hand. The exception is the waste of the given position, whose cards were in
             hand before the search began. A dig draws as few cards as it can, for the rest can cancel later.
Later times  From an earlier time, the player can draw up to a later one. So if a set of cards is lost at some time, it
             is lost at every later time.
Partners     `has_partners` drops a node in which some cards of the pyramid can no longer all be paired.
Dead cards   In the last pass, a node is worth the same without its `dead_cards`. So they count as no partners, and
             nodes that differ only in them share an entry.
Any passes   With no limit, every card of the talon is always within reach. So the time does not count, no dig is
             needed, and cards of one rank are alike. What is lost even then is lost with fewer passes.
"""

import numpy as np

from coupsur.games.compiling.bits import highest, lowest
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.equipment.piles import size
from coupsur.games.families.cards.patience import Patience
from coupsur.games.families.cards.pyramide import HAND, PASS, PASSES, PYRAMID, first_index, uncovered
from coupsur.solvers.families.patience.contract import Searched
from coupsur.solvers.families.patience.pairing.prover import PairingProver
from coupsur.solvers.families.patience.pairing.table import enter, must_end, new_stamp
from coupsur.solvers.families.patience.pyramide.deal import (
    Deal,
    count_needs,
    dead_cards,
    has_partners,
    kings_of,
    new_deal,
    sort_cards,
    without_free_kings,
)
from coupsur.solvers.families.patience.pyramide.line import LONGEST_LINE, LONGEST_TRAIL, follow

_TIME = CARDS_IN_A_PACK  # the first bit of the time in a node
_LEFT = (1 << _TIME) - 1
_PASS_LENGTH = 64  # the time that one pass takes
_END, _NOWHERE = CARDS_IN_A_PACK, CARDS_IN_A_PACK + 1  # special indexes: past the last card, and no card
# Seven free cards, each with four partners in this pass and in the next, and with one another.
_MOST_CHILDREN = 128


class PyramideProver(PairingProver):
    batch = 16
    usual_deals = 5000
    longest_trail = LONGEST_TRAIL

    def __init__(self, rules: Patience, room: int, stop: Array) -> None:
        super().__init__(rules, room, stop)
        self._deal = new_deal()
        self._stack, self._skips = (
            np.empty(LONGEST_TRAIL * _MOST_CHILDREN, np.int64),
            np.empty(_END, np.int64),
        )

    def settle(self, positions: Array, found: Searched, table: Array, effort: int) -> None:
        space = self._deal, self._stack, self._skips
        _settle(self.rules.data, positions, *found, *space, table, effort, self.stop)

    def line(self, position: Array, trail: Array) -> Array:
        line = np.empty((LONGEST_LINE, len(position)), np.int64)
        return line[: follow(self.rules.data, position, trail, self._deal, self.rules.move_buffer(), line)]


@step
def _first_from(cards: int, index: int) -> int:
    return min(lowest(cards >> index << index), _END)


@step
def _push_with_pyramid(cards: int, node: int, stack: Array, top: int) -> int:
    """Push one child for each of `cards`: the node with that card removed."""
    while cards:
        stack[top], top, cards = node ^ cards & -cards, top + 1, cards & cards - 1
    return top


@step
def _find_skips(deal: Deal, talon: int, drawn_here: int, skips: Array) -> None:
    """For each card, find the shortest run from it that cancels in pairs, and store the index after that run.

    Only a card in `drawn_here` can close a pair.
    """
    rest = talon
    while rest:
        index = highest(rest)
        closers, later = deal.partners[index] & drawn_here, _first_from(talon, index + 1)
        while later < _END and not closers >> later & 1:
            later = skips[later]
        skips[index], rest = _first_from(talon, later + 1) if later < _END else _NOWHERE, rest ^ 1 << index


@step
def _push_talon_moves(
    deal: Deal,
    node: int,
    talon: int,
    free: int,
    wanted: int,
    drawn_here: int,
    is_last_pass: bool,
    skips: Array,
    stack: Array,
    top: int,
) -> int:
    """`wanted` are the talon's partners of the `free` cards. The earliest move is pushed last, and so tried first."""
    pointer = (node >> _TIME) % _PASS_LENGTH
    start = node - (pointer << _TIME)  # the same cards, at the start of this pass
    waste = talon & (1 << pointer) - 1
    buried = wanted & waste & ~(1 << max(highest(waste), 0))
    rest = 0 if is_last_pass else buried
    while rest:
        index = highest(rest)
        time, rest = _PASS_LENGTH + _first_from(talon, index + 1), rest ^ 1 << index
        top = _push_with_pyramid(
            free & deal.partners[index], start + (time << _TIME) ^ 1 << index, stack, top
        )
    if buried:
        _find_skips(deal, talon & -(buried & -buried), drawn_here, skips)
    while wanted:
        index = highest(wanted)
        end, wanted = _first_from(talon, index + 1), wanted ^ 1 << index
        while end < pointer:
            end = skips[end]
        if end != _NOWHERE:
            gone = talon & (1 << end) - (1 << index)
            top = _push_with_pyramid(free & deal.partners[index], start + (end << _TIME) ^ gone, stack, top)
    return top


@kernel
def _search(
    deal: Deal,
    root: int,
    pyramid: int,
    kings: int,
    passes: int,
    trail: Array,
    stack: Array,
    skips: Array,
    table: Array,
    effort: int,
    stop: Array,
) -> int:
    """Search one position.

    `passes` includes the current pass, and is 0 for no limit. A node on the current path stays on the stack,
    complemented, below its children.
    """
    stack[0], top, nodes, stamp = root, 1, 0, new_stamp(table)
    while top:
        top -= 1
        if stack[top] < 0:
            continue
        node = without_free_kings(stack[top], pyramid, kings)
        left, time = node & _LEFT, node >> _TIME
        if not left & pyramid:
            _write_trail(stack, top, left, trail)
            return WIN
        is_last = time // _PASS_LENGTH == passes - 1
        if not enter(table, left, stamp - time):
            continue
        waste = left & ~pyramid & (1 << time % _PASS_LENGTH) - 1
        live = left ^ dead_cards(deal, pyramid, left, waste) if is_last else left
        if not has_partners(deal, pyramid, live) or (live != left and not enter(table, live, stamp - time)):
            continue
        if must_end(nodes, effort, stop):
            return ONGOING
        stack[top], top, nodes = ~node, top + 1, nodes + 1
        free, talon, wanted = uncovered(left & pyramid), live & ~pyramid, 0
        rest = free
        while rest:
            partners, rest = deal.partners[lowest(rest)] & talon, rest & rest - 1
            wanted |= partners if passes else partners & -partners
        if passes:
            drawn_here = -1 << (root >> _TIME if time < _PASS_LENGTH else 0)
            top = _push_talon_moves(deal, node, talon, free, wanted, drawn_here, is_last, skips, stack, top)
        while wanted and not passes:
            top = _push_with_pyramid(
                free & deal.partners[lowest(wanted)], node ^ wanted & -wanted, stack, top
            )
            wanted &= wanted - 1
        while free:
            place, free = lowest(free), free & free - 1
            top = _push_with_pyramid(free & deal.partners[place], node ^ 1 << place, stack, top)
    return LOSS


@step
def _write_trail(stack: Array, top: int, last: int, trail: Array) -> None:
    count = 0
    for height in range(top):
        if stack[height] < 0:
            trail[count], count = ~stack[height] & _LEFT, count + 1
    trail[count] = last


@kernel
def _settle(
    data: Array,
    positions: Array,
    results: Array,
    trails: Array,
    deal: Deal,
    stack: Array,
    skips: Array,
    table: Array,
    effort: int,
    stop: Array,
) -> None:
    for row in range(len(positions)):
        if results[row] != ONGOING:
            continue
        position = positions[row]
        left, pyramid = sort_cards(data, position, deal), (1 << size(position, PYRAMID)) - 1
        kings = kings_of(data, deal)
        left &= pyramid | ~kings
        count_needs(deal, pyramid)
        pointer = _first_from(left, first_index(position, HAND))
        for passes in (0, data[PASSES] and data[PASSES] + 1 - position[PASS]):
            root = left | (pointer << _TIME if passes else 0)
            results[row] = _search(
                deal, root, pyramid, kings, passes, trails[row], stack, skips, table, effort, stop
            )
            if results[row] != WIN or not data[PASSES]:
                break
