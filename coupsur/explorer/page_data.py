"""What a page's script reads in place of the rules: the graph of a game, with its pictures and its words.

Positions are numbered in the order of their words. A move of one name then tends to lead the same distance
ahead, so a move is stored as the change in that distance, which is mostly 0 and compresses to little.

    root, seat        the first position, and the seat to move in it
    positions         the text of each position
    seats             the seat to move in each, or null where the sides simply take turns
    counts            how many moves each has; none at the end of the game, or at the edge of a book
    names, steps      for each move, its number in `clicks` and the change in its distance
    clicks            each name of a move, with the cells that play it
    worths            all that a move can be worth, best first; `unproven` is the number of the open one
    arrivals          by seat and position: the number of the worth of a move that leads there
    edgeWorths        by seat and position: the number of its own worth, for those at the edge of a book
    ends, endings     for a finished position, 1 + the number of its sentences, of which each seat has one
    repetition        how many times a position comes before play ends, and the sentence for it
    frame, layers     a picture is the frame around one choice from each layer
"""

from typing import Any

import numpy as np

from coupsur.explorer.page_scores import ScoredGraph
from coupsur.explorer.wording import ending_sentence, label, panel_words, turn_sentence, winner_sentence
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, as_states
from coupsur.games.contract.traits import traits_of
from coupsur.games.grouping import distinct_rows
from coupsur.languages.language import Language
from coupsur.model.game import Game, Position
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.layers import layered
from coupsur.solvers.scores import UNKNOWN, margin_of, remoteness_of, value_of

_WIDTH, _LARGEST_SCALE = 440, 2  # a small board is drawn larger, up to so many pixels across
_MOST_REPEATS = 5


def page_data(root: Position, rules: Rules, scored: ScoredGraph, words: Language) -> dict[str, Any]:
    """`rules` are the game's, fitted to the root."""
    graph, game = scored.graph, root.game
    order, numbers = distinct_rows(graph.positions)
    positions, moves = graph.positions[order], np.argsort(numbers[graph.parents], kind="stable")
    parents, children = numbers[graph.parents[moves]], numbers[graph.children[moves]]
    states = as_states(positions)
    says_turn = rules.side_to_move(root.state) is not None
    return {
        "root": int(numbers[0]),
        "seat": game.sides.index(root.to_move),
        "positions": list(map(str, rules.write_many(positions))),
        "seats": list(map(rules.side_to_move, states)) if says_turn else None,
        **_moves(rules, positions, states, parents, children),
        **_worths(game, scored.arrivals[:, order], scored.own[:, order], graph.is_edge[order], words),
        **_endings(game, states, graph.is_over[order], words),
        "repetition": _repetition(root, words),
        **_pictures(rules, positions, words),
        "words": panel_words(game, words) | _page_words(words),
    }


def _moves(
    rules: Rules, positions: Array, states: list[State], parents: Array, children: Array
) -> dict[str, Any]:
    counts = np.bincount(parents, minlength=len(states))
    if getattr(rules, "local_moves", False):
        named = list(rules.name_moves(positions[parents], positions[children]))
    else:
        after, ends = [states[child] for child in children.tolist()], np.cumsum(counts).tolist()
        listed = zip(states, [0, *ends], ends, strict=False)
        named = [name for state, a, b in listed if a < b for name in rules.name_children(state, after[a:b])]
    examples = dict(zip(named, range(len(named)), strict=True))  # for each name, one move that has it
    numbers = {name: number for number, name in enumerate(examples)}
    names = np.array([numbers[name] for name in named], np.int64)

    by_name = np.argsort(names, kind="stable")
    distances, is_first = (children - parents)[by_name], np.diff(names[by_name], prepend=-1) != 0
    steps = np.empty_like(distances)
    steps[by_name] = np.where(is_first, distances, np.diff(distances, prepend=0))

    drawer = drawer_for(rules)
    clicks = [
        {"move": name} | drawer.clicks(states[parents[move]], states[children[move]], name)._asdict()
        for name, move in examples.items()
    ]
    return {"counts": counts.tolist(), "names": names.tolist(), "steps": steps.tolist(), "clicks": clicks}


def _worths(game: Game, arrivals: Array, own: Array, is_edge: Array, words: Language) -> dict[str, Any]:
    """An unproven move ranks below a draw and above a loss."""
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
    endings: dict[tuple[str, ...], int] = {}
    ends, seats = [0] * len(states), range(len(game.sides))
    for node in np.flatnonzero(is_over).tolist():
        sentences = tuple(ending_sentence(Position(game, states[node], seat), words) for seat in seats)
        ends[node] = 1 + endings.setdefault(sentences, len(endings))
    return {"ends": ends, "endings": list(endings)}


def _repetition(root: Position, words: Language) -> dict[str, Any] | None:
    """The rules are asked how they judge a game that keeps coming back to the root."""
    game, rules = root.game, root.game.definition
    for times in range(2, _MOST_REPEATS + 1) if rules.can_cycle and not root.is_over else ():
        history = [root.state, rules.children(root.state)[0]] * (times - 1) + [root.state]
        if verdict := rules.repetition(history):
            winner = None if verdict[0] is None else game.sides[verdict[0]]
            cause = words.say("The position has come {times} times.", times=times)
            result = winner_sentence(game, winner, words) if len(game.sides) > 1 else ""
            return {"times": times, "ending": f"{cause} {result}".strip()}
    return None


def _pictures(rules: Rules, positions: Array, words: Language) -> dict[str, Any]:
    ground, layers = layered(rules, positions, words)
    opening, closing, _ = ground.svg(min(max(_WIDTH / ground.width, 1), _LARGEST_SCALE)).rpartition("</svg>")
    return {
        "frame": [opening, closing],
        "layers": [
            {"choices": choices, "chosen": chosen.tolist() if len(choices) > 1 else []}
            for choices, chosen in layers
        ],
    }


def _page_words(words: Language) -> dict[str, str]:
    return {
        "explore": words.say("Explore"),
        "yourMove": words.say("Your move."),
        "computersMove": words.say("The computer moves…"),
        "edge": words.say("The opening book ends here. The game goes on, but this page has no further move."),
    }
