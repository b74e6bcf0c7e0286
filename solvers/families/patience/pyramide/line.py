"""Turn the search's trail into single moves of the game.

A *trail* lists the set of cards that are left at each node of a win. Each step removes a pair that includes a
card of the pyramid, along with any kings and any cards that were dug through.
"""

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import WIN
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.equipment.piles import CARDS, NUMBER, card_at, copy_to, size
from coupsur.games.families.cards.pyramide import MOST_ROWS, OUT, PASSES, PYRAMID, moves, outcome
from coupsur.solvers.families.patience.pyramide.deal import Deal, kings_of, sort_cards

LONGEST_TRAIL = MOST_ROWS * (MOST_ROWS + 1) // 2 + 1
LONGEST_LINE = LONGEST_TRAIL * CARDS_IN_A_PACK  # less than one pass of draws for each node


@step
def _gone(start: Array, left: int, position: Array) -> int:
    """Which of the cards that were `left` at the start are now out."""
    out, gone = 0, 0
    for index in range(size(position, OUT)):
        out |= 1 << card_at(position, OUT, index)
    for index in range(CARDS_IN_A_PACK):
        if left >> index & 1:
            gone |= (out >> (start[CARDS + index] & NUMBER) & 1) << index
    return gone


@step
def _is_dug(trail: Array, node: int, pyramid: int, pair: int) -> bool:
    """Whether a later move digs through both of these cards."""
    while trail[node] & pyramid:
        talon = (trail[node] ^ trail[node + 1]) & ~pyramid
        if talon & talon - 1 & pair == pair:
            return True
        node += 1
    return False


@kernel
def follow(data: Array, start: Array, trail: Array, deal: Deal, children: Array, line: Array) -> int:
    """Write the trail's moves in `line`, and return their number.

    Each move discards a king, a pair that a later move digs through, or the trail's next pair. If there is no
    such move, it draws.
    """
    left, pyramid = sort_cards(data, start, deal), (1 << size(start, PYRAMID)) - 1
    kings, position, count, node = kings_of(data, deal), start, 0, 0
    while outcome(data, position) != WIN:
        step_cards = (trail[node] ^ trail[node + 1]) & ~kings if trail[node] & pyramid else 0
        talon = step_cards & ~pyramid
        pair, before = step_cards & pyramid | talon & -talon, _gone(start, left, position)
        # With unlimited passes, any partner in the talon will do.
        telling = -1 if data[PASSES] else pyramid
        last = moves(data, position, children) - 1
        if last < 0 or count == len(line):
            raise ValueError("the trail of a win cannot be played")
        for move in range(last + 1):
            taken = _gone(start, left, children[move]) ^ before
            is_next = taken != 0 and taken & telling == pair & telling != 0
            if move == last or is_next or taken & kings or _is_dug(trail, node, pyramid, taken):
                copy_to(children[move], line[count])
                position, count, node = line[count], count + 1, node + is_next
                break
    return count
