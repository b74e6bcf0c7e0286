"""What a page's script reads in place of the rules: the graph of a game, with its pictures and its words.

A position is a number, written in hexadecimal (see page_bits.py). The script finds it, or an image of it, in a
sorted list, and its place there is its node. A move flips some bits, and most moves flip the same in many
positions, so a node lists only the numbers of its moves.

    root, seat        the first position, and the seat to move in it
    gaps              between each position of the list and the one before
    symmetries        for each image of a node, where to take each bit to get the node back
    counts, played    how many moves each node has, and their numbers in `kinds`; none at an end or at a book's edge
    kinds             the number of a move in the node itself, and then in each image
    flips, names      the bits that each move flips, and its number in `clicks`
    clicks            each name of a move, with the cells that play it
    seats             by node, the seat to move; null where the sides simply take turns
    worths            all that a move can be worth, best first; `unproven` is the number of the open one
    arrivals          by seat and node, the number of the worth of a move that leads there; one row may serve all seats
    edgeWorths        likewise, the number of the node's own worth, for those at the edge of a book
    endings           by node, a sentence for each seat that may be to move, if the game is over
    repetition        how many times a position comes before play ends, and the sentence for it
    frame, layers     a picture is the frame around a choice from each layer, made by the bits under its `mask`,
    legends           and the node's legend
    ringsLast         whether the cells of the move just played can be marked
    writing, tails    a position's text is the empty board with a mark for each set bit, and the node's tail

`endings`, `legends` and `tails` hold their distinct `choices`, and for each node the number of the one `chosen`.
"""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from coupsur.explorer.page_bits import PositionBits
from coupsur.explorer.page_graph import merges_images, names_by_order
from coupsur.explorer.page_scores import ScoredGraph
from coupsur.explorer.wording import ending_sentence, label, panel_words, turn_sentence, winner_sentence
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, as_states
from coupsur.games.contract.rules import words as word_array
from coupsur.games.contract.traits import traits_of
from coupsur.games.grouping import distinct_rows
from coupsur.languages.language import Language
from coupsur.model.game import Game, Position
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.layers import layered
from coupsur.solvers.scores import UNKNOWN, margin_of, remoteness_of, value_of

_WIDTH, _LARGEST_SCALE = 440, 2  # a small board is enlarged, up to this width in pixels
_MOST_REPEATS = 5


def page_data(root: Position, rules: Rules, scored: ScoredGraph, words: Language) -> dict[str, Any]:
    """The data that the page's script reads. `rules` are the game's rules, fitted to the root."""
    graph, game = scored.graph, root.game
    bits = PositionBits(rules, graph.positions)
    order = np.lexsort(graph.positions.view(np.uint64).T[::-1])
    nodes, positions = np.argsort(order), graph.positions[order]
    moves, states = np.argsort(nodes[graph.parents], kind="stable"), as_states(positions)
    writing, tails = bits.writing(positions)
    says_turn = rules.side_to_move(root.state) is not None
    return {
        "root": bits.hexes(word_array([root.state]))[0],
        "seat": game.sides.index(root.to_move),
        "gaps": " ".join(f"{after - before:x}" for before, after in pairwise([0, *bits.numbers(positions)])),
        "symmetries": bits.symmetries(),
        **_moves(rules, bits, positions, nodes[graph.parents[moves]], graph.changes[moves], words),
        "seats": list(map(rules.side_to_move, states)) if says_turn else None,
        **_worths(game, scored.arrivals[:, order], scored.own[:, order], graph.is_edge[order], words),
        "endings": _endings(game, states, graph.is_over[order], words),
        "repetition": _repetition(root, words),
        **_pictures(rules, bits, positions, words),
        "writing": writing,
        "tails": _shared(tails),
        "words": panel_words(game, words) | _page_words(words),
    }


def _shared(values: Iterable[Hashable]) -> dict[str, list[Any]]:
    numbers: dict[Hashable, int] = {}
    chosen = [numbers.setdefault(value, len(numbers)) for value in values]
    return {"choices": list(numbers), "chosen": chosen}


def _moves(
    rules: Rules, bits: PositionBits, positions: Array, parents: Array, changes: Array, words: Language
) -> dict[str, Any]:
    """Encode the moves.

    Moves with the same name that flip the same bits share a kind, so one example gives the images of them
    all.
    """
    counts, before = np.bincount(parents, minlength=len(positions)), positions[parents]
    is_local = getattr(rules, "local_moves", False) and not names_by_order(rules)
    if is_local:  # the name follows from the bits
        examples, played = distinct_rows(np.hstack([changes, changes & before]))
    else:
        named = _shared(_names(rules, positions, counts, before ^ changes))
        examples, played = distinct_rows(np.column_stack([named["chosen"], changes]))
    before, after = bits.images(before[examples]), bits.images(before[examples] ^ changes[examples])
    if is_local or merges_images(rules):
        names = _shared(map(str, rules.name_moves(before, after)))
    else:
        names = {"choices": named["choices"], "chosen": np.array(named["chosen"])[examples].tolist()}
    distinct, images = distinct_rows(np.column_stack([names["chosen"], before ^ after]))
    drawer, shown = drawer_for(rules), np.unique(names["chosen"], return_index=True)[1]
    return {
        "counts": counts.tolist(),
        "played": played.tolist(),
        "kinds": images.reshape(len(examples), -1).tolist(),
        "flips": bits.hexes((before ^ after)[distinct]),
        "names": np.array(names["chosen"])[distinct].tolist(),
        "clicks": [
            {"move": words.move(rules, name)} | drawer.clicks(state, child, name)._asdict()
            for name, state, child in zip(
                names["choices"], as_states(before[shown]), as_states(after[shown]), strict=True
            )
        ],
    }


def _names(rules: Rules, positions: Array, counts: Array, children: Array) -> Iterable[str]:
    ends = np.cumsum(counts).tolist()
    for state, start, end in zip(as_states(positions), [0, *ends], ends, strict=False):
        if start < end:
            yield from rules.name_children(state, as_states(children[start:end]))


def _worths(game: Game, arrivals: Array, own: Array, is_edge: Array, words: Language) -> dict[str, Any]:
    """Encode what each move is worth, as a rank. An unproven move ranks below a draw and above a loss."""
    scores = np.unique(np.concatenate([arrivals.ravel(), own[:, is_edge].ravel(), [UNKNOWN]]))
    ranked = np.argsort(np.where(scores == UNKNOWN, 0.5, -scores))
    ranks, has_points = np.argsort(ranked), traits_of(game.definition).points
    rows = [
        {
            "value": value_of(score),
            "remoteness": remoteness_of(score),
            "margin": has_points and margin_of(score),
        }
        for score in scores[ranked].tolist()
    ]
    texts = [words.worth(row) if row["value"] else words.say("not proven") for row in rows]
    edge_ranks = np.zeros_like(own)
    edge_ranks[:, is_edge] = ranks[np.searchsorted(scores, own[:, is_edge])]
    return {
        "worths": [
            {"value": row["value"] or "open", "text": text, "label": label(row, words)}
            for row, text in zip(rows, texts, strict=True)
        ],
        "unproven": int(ranks[0]),
        "arrivals": ranks[np.searchsorted(scores, arrivals)].tolist(),
        "edgeWorths": edge_ranks.tolist(),
        "sides": [_side(game, side, texts, words) for side in game.sides],
    }


def _side(game: Game, side: str, worths: list[str], words: Language) -> dict[str, Any]:
    name = words.side(game.definition, side)
    return {
        "play": words.say("Play as {side}", side=name) if len(game.sides) > 1 else words.say("Play"),
        "turn": turn_sentence(game, side, "", words),
        "statuses": [turn_sentence(game, side, worth, words) for worth in worths],
    }


def _endings(game: Game, states: list[State], is_over: Array, words: Language) -> dict[str, Any]:
    seats = range(len(game.sides))
    return _shared(
        tuple(ending_sentence(Position(game, state, seat), words) for seat in seats) if has_ended else None
        for state, has_ended in zip(states, is_over.tolist(), strict=True)
    )


def _repetition(root: Position, words: Language) -> dict[str, Any] | None:
    """Find the game's repetition rule, by asking it to judge a game that keeps returning to the root."""
    game, rules = root.game, root.game.definition
    for times in range(2, _MOST_REPEATS + 1) if rules.can_cycle and not root.is_over else ():
        history = [root.state, rules.children(root.state)[0]] * (times - 1) + [root.state]
        if verdict := rules.repetition(history):
            winner = None if verdict[0] is None else game.sides[verdict[0]]
            cause = words.say("The position has come {times} times.", times=times)
            result = winner_sentence(game, winner, words) if len(game.sides) > 1 else ""
            return {"times": times, "ending": f"{cause} {result}".strip()}
    return None


def _pictures(rules: Rules, bits: PositionBits, positions: Array, words: Language) -> dict[str, Any]:
    ground, layers, legends = layered(words.worded(rules), positions, bits.images, words)
    opening, closing, _ = ground.svg(min(max(_WIDTH / ground.width, 1), _LARGEST_SCALE)).rpartition("</svg>")
    return {
        "frame": [opening, closing],
        "layers": [
            {
                "mask": bits.hexes(word_array([mask]))[0],
                "choices": dict(zip(bits.hexes(keys), choices, strict=True)),
            }
            for mask, keys, choices in layers
        ],
        "legends": _shared(legends),
        "ringsLast": drawer_for(rules).keeps_cells,
    }


def _page_words(words: Language) -> dict[str, str]:
    return {
        "explore": words.say("Explore"),
        "yourMove": words.say("Your move."),
        "computersMove": words.say("The computer moves…"),
        "edge": words.say("The opening book ends here. The game goes on, but this page has no further move."),
    }
