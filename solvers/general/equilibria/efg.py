"""A game tree in the `.efg` format of Gambit, which OpenSpiel reads too."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from coupsur.games.contract.rules import Rules, State, observation
from coupsur.solvers.general.equilibria.layout import BY_CHANCE, ENDLESS, LEAF
from coupsur.solvers.general.equilibria.tree import Tree, grow_tree
from coupsur.solvers.runtime.run import Run

MOST_NODES = 2_000_000
_LOOKALIKES = str.maketrans('"\\', "'/")  # Gambit and OpenSpiel do not agree on escapes


def efg_text(rules: Rules, root: State, run: Run, repeats_draw: bool = False) -> str:
    tree, _ = grow_tree(rules, root, run, MOST_NODES, repeats_draw)
    head = f'EFG 2 R {_quoted(rules.name)} {{ {" ".join(map(_quoted, rules.sides))} }}\n""\n'
    with run.progress.task("Writing the game tree", tree.size) as task:
        lines = [head]
        for line in _lines(rules, root, tree):
            run.check_time()
            task.done = len(lines)
            lines.append(line)
    return "\n".join(lines)


def _lines(rules: Rules, root: State, tree: Tree) -> Iterator[str]:
    """Yield a line for each node, in preorder.

    Each seat numbers its information sets from 1, and so does chance.
    """
    seats, counts = tree.views.seats, tree.views.counts
    numbers = np.where(seats == 0, np.cumsum(seats == 0), np.cumsum(seats == 1))
    waiting, chance_nodes = [root], 0
    outcomes: dict[int, int] = {}
    sets: dict[int, str] = {}  # the line of each information set, which is the same at all its nodes
    for node, label in enumerate(tree.nodes.labels.tolist()):
        state = waiting.pop()
        if label < 0:
            payoff = 0 if label == ENDLESS else label - LEAF
            yield f't "" {outcomes.setdefault(payoff, len(outcomes) + 1)} "" {{ {payoff}, {-payoff} }}'
            continue
        children = rules.children(state)
        if (seat := int(seats[label])) == BY_CHANCE:
            named = dict(zip(children, rules.name_children(state, children), strict=True))
            children, chance_nodes = list(named), chance_nodes + 1
            chances = (
                Fraction(int(tree.nodes.edges[its]), int(counts[label])) for its in tree.children(node)
            )
            moves = " ".join(map("{} {}".format, _labels(list(named.values())), chances))
            yield f'c "" {chance_nodes} "" {{ {moves} }} 0'
        else:
            if label not in sets:
                seen = _quoted(rules.write(observation(rules, state, seat)))
                moves = " ".join(_labels(rules.name_children(state, children)))
                sets[label] = f'p "" {seat + 1} {numbers[label]} {seen} {{ {moves} }} 0'
            yield sets[label]
        waiting += reversed(children)


def _labels(names: Sequence[str]) -> list[str]:
    """Quote the move names.

    OpenSpiel identifies a move by its label, so if two are equal, all are numbered.
    """
    labels = list(map(_quoted, names))
    if len(set(labels)) == len(labels):
        return labels
    return [_quoted(f"{number}. {name}") for number, name in enumerate(names, 1)]


def _quoted(text: str) -> str:
    """Quote the text on one line, replacing any character that could end the string early."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return f'"{" ".join(printable.translate(_LOOKALIKES).split())}"'
