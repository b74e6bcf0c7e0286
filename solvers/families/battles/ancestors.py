"""Play Chemise backwards, to find the longest deal that leads to a position.

The last trick lies at the bottom of the leader's hand, and it could have begun at several places. So a
position has several parents or none, and the positions that lead to the end of a game form a tree. A node is
a row of words: the attacks, the asks and the size of the leader's hand, the same for the other hand, and the
number of cards played from there to the root. Hands are packed as in `lanes.py`, but with no sentinel bit.
"""

from coupsur.games.compiling.bits import atomic_load, highest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.families.battles.lanes import ASK, ASK_BITS

ATTACKS, ASKS, SIZE = range(3)
LEADER, OTHER, PLAYED = 0, 3, 6
NODE = PLAYED + 1  # words

_MOST_PARENTS = 64


@step
def _last_ask(node: Array) -> int:
    """What the last attack of the leader's hand asks for."""
    return (node[LEADER + ASKS] >> ASK_BITS * (popcount(node[LEADER + ATTACKS]) - 1) & ASK) + 1


@step
def _plain_at_bottom(node: Array) -> int:
    return node[LEADER + SIZE] - 1 - highest(node[LEADER + ATTACKS])


@step
def _give_back(node: Array, undone: Array, hand: int) -> None:
    """Take the card from the bottom of the leader's hand, and put it on top of those that `hand` has played."""
    node[LEADER + SIZE] -= 1
    is_attack = node[LEADER + ATTACKS] >> node[LEADER + SIZE]
    if is_attack:
        undone[hand + ASKS] = undone[hand + ASKS] << ASK_BITS | _last_ask(node) - 1
        node[LEADER + ATTACKS] ^= 1 << node[LEADER + SIZE]
        node[LEADER + ASKS] &= (1 << ASK_BITS * popcount(node[LEADER + ATTACKS])) - 1
    undone[hand + ATTACKS] = undone[hand + ATTACKS] << 1 | is_attack
    undone[hand + SIZE] += 1


@step
def _write_parent(node: Array, undone: Array, leader: int, parent: Array) -> None:
    """Write the position from before the cards in `undone` were played.

    The hand `leader` played the first of them.
    """
    for hand in (LEADER, OTHER):
        to = LEADER if hand == leader else OTHER
        attacks, size = undone[hand + ATTACKS], undone[hand + SIZE]
        parent[to + ATTACKS] = attacks | node[hand + ATTACKS] << size
        parent[to + ASKS] = undone[hand + ASKS] | node[hand + ASKS] << ASK_BITS * popcount(attacks)
        parent[to + SIZE] = size + node[hand + SIZE]
    parent[PLAYED] = node[PLAYED] + undone[LEADER + SIZE] + undone[OTHER + SIZE]


@step
def _push_parents(node: Array, undone: Array, spare: Array, stack: Array, top: int) -> int:
    """Push the node's parents on the stack, and return the new top. This overwrites `node`."""
    if not node[LEADER + ATTACKS] or _plain_at_bottom(node) != _last_ask(node):
        return top
    undone[:] = 0
    for _ in range(_last_ask(node)):
        _give_back(node, undone, OTHER)
    attacker = LEADER
    while True:
        # Either this attack was the trick's first, after any number of plain cards that were laid
        # alternately.
        _give_back(node, undone, attacker)
        plain, hand = _plain_at_bottom(node), attacker
        for word in range(NODE):
            spare[0, word], spare[1, word] = node[word], undone[word]
        for count in range(plain + 1):
            if count:
                hand = OTHER - hand
                _give_back(spare[0], spare[1], hand)
            _write_parent(spare[0], spare[1], hand, stack[top])
            top += 1
        # Or it answered an earlier attack, before that was paid.
        if not node[LEADER + ATTACKS] or plain >= _last_ask(node):
            return top
        for _ in range(plain):
            _give_back(node, undone, attacker)
        attacker = OTHER - attacker


@kernel
def longest_deal(stack: Array, work: Array, best: Array, stop: Array) -> int:
    """Visit the tree whose root is `stack[0]`, and return its size. `work` has four rows.

    `best` becomes the node with hands of equal size that is farthest from the root. If the stack is full, a branch is
    left out.
    """
    top, nodes, node = 1, 0, work[0]
    while top and not atomic_load(stop, 0):
        top, nodes = top - 1, nodes + 1
        for word in range(NODE):
            node[word] = stack[top, word]
        if node[LEADER + SIZE] == node[OTHER + SIZE] and node[PLAYED] >= best[PLAYED]:
            for word in range(NODE):
                best[word] = node[word]
        if top + _MOST_PARENTS <= len(stack):
            top = _push_parents(node, work[1], work[2:], stack, top)
    return nodes
