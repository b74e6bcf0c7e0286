"""How a game tree is held in arrays.

The nodes are in preorder, so a node's first child follows it, and its subtree ends where its next sibling begins.

A *view* is a set of inner nodes that look alike. Where a seat moves, it is an information set: the nodes at which that
seat has made the same observations and the same moves. Nodes of chance are grouped by what the first seat has seen.

A *sequence* is the last real choice that a seat has made, which with perfect recall fixes all its earlier ones. Each
seat numbers its own, from the empty sequence 0. A forced move makes no new sequence.
"""

from typing import NamedTuple

from coupsur.games.compiling.jit import Array

BY_CHANCE = 2  # in place of the seat of a view
LEAF = -(1 << 30)  # a leaf's label is this plus the first seat's payoff
ENDLESS = -(1 << 31)  # the label of a leaf whose position has come before on its line
MOST_DEPTH = 2000  # moves on one line


class Nodes(NamedTuple):
    ends: Array  # for each node, the first node after its subtree
    labels: Array  # the view of an inner node, and negative for a leaf
    # The index of the parent's move that leads here; below a chance node, the number of equal rows that do.
    edges: Array


class Views(NamedTuple):
    """The views, in the order of their first nodes, so each comes after those that lead to it."""

    seats: Array
    counts: Array  # the number of moves, or of the rows that chance lists
    parents: Array  # the seat's sequence on arrival
    firsts: Array  # the sequence of the first move, where there is a choice
    sights: Array  # a hash of the last observation alone
    nodes: Array  # the view's first node
