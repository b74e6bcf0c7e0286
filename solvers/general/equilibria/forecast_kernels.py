"""From both seats' behaviour strategies, compute the chances of nodes and of the outcomes below them."""

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.general.equilibria.layout import BY_CHANCE, ENDLESS, LEAF, Nodes, Views

FIRST_WINS, SECOND_WINS, TIE, NO_END, PAYOFF = range(5)  # the totals of `play_out`
_LEAST_REACH = 1e-250  # a floor, so that a product of many trembles does not underflow to zero


@step
def _chance(nodes: Nodes, views: Views, profile: tuple[Array, Array], parent: int, child: int) -> float:
    view, edge = nodes.labels[parent], nodes.edges[child]
    if views.seats[view] == BY_CHANCE:
        return edge / views.counts[view]
    return profile[views.seats[view]][views.firsts[view] + edge] if views.counts[view] > 1 else 1.0


@kernel
def reach(
    nodes: Nodes, views: Views, profile: tuple[Array, Array], tremble: float, targets: Array, reaches: Array
) -> bool:
    """Fill `reaches` with the chance of reaching each target, if every move has at least `tremble`.

    Return whether any target is reached without a tremble.
    """
    is_reached = False
    for index in range(len(targets)):
        node, total, is_played = 0, 1.0, True
        while node != targets[index]:
            child = node + 1
            while nodes.ends[child] <= targets[index]:
                child = nodes.ends[child]
            chance = _chance(nodes, views, profile, node, child)
            total, is_played = max(total * max(chance, tremble), _LEAST_REACH), is_played and chance > 0
            node = child
        reaches[index] = total
        is_reached |= is_played
    return is_reached


@kernel
def play_out(
    nodes: Nodes,
    views: Views,
    profile: tuple[Array, Array],
    roots: Array,
    weights: Array,
    path: Array,
    reaches: Array,
    totals: Array,
    lengths: Array,
) -> None:
    """Add up the leaves below each root. `path` and `reaches` are working space, with a place for each depth."""
    for index in range(len(roots)):
        node, depth = roots[index], 0
        while node < nodes.ends[roots[index]]:
            while depth and nodes.ends[path[depth - 1]] <= node:
                depth -= 1
            label, chance = nodes.labels[node], weights[index]
            if depth:
                chance = reaches[depth - 1] * _chance(nodes, views, profile, path[depth - 1], node)
            if label >= 0 and chance > 0:
                path[depth], reaches[depth] = node, chance
                node, depth = node + 1, depth + 1
                continue
            if label == ENDLESS:
                totals[NO_END] += chance
            elif label < 0:
                totals[FIRST_WINS if label > LEAF else SECOND_WINS if label < LEAF else TIE] += chance
                totals[PAYOFF] += chance * (label - LEAF)
                lengths[depth] += chance
            node = nodes.ends[node]
