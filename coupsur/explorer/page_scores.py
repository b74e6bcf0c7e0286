"""Choose how much of a game a page holds, and score its positions and moves."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from coupsur.explorer.page_graph import GraphSize, PageGraph, page_graph
from coupsur.explorer.thinking import searches
from coupsur.frames.endless import under_rules
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.games.contract.rules import Rules, State, as_states
from coupsur.games.contract.traits import traits_of
from coupsur.games.families.pegs import Pegs
from coupsur.render.layers import is_drawn_whole
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.sizes import DEFAULT_SECONDS
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, are_settled, backed_up
from coupsur.solvers.selection import engine_for

LARGEST_PAGE = GraphSize(1_000_000, 6_000_000)
LARGEST_PAGE_OF_PICTURES = GraphSize(100_000, 1_000_000)  # where each position needs a picture of its own
USUAL_BOOK = GraphSize(150_000, 1_000_000)  # unless a depth is asked
USUAL_SEARCHED_BOOK = GraphSize(3000, 30_000)  # where each position needs a search of its own
_BYTES = GraphSize(600, 120)  # memory per position and per move, while the page is written
# The search gets this share of the remaining time, since the page must still be written.
_SHARE_SEARCHED, _LEAST_SECONDS = 0.85, 0.01
_REACH_SLACK = 10  # `reach` may overestimate a game's size by this factor
_CENSUS_HOLES = 33  # up to here, solving a whole peg board is as fast as searching one lost position


class ScoredGraph(NamedTuple):
    """A graph with its scores. Each array has a column per position, and a row per seat or one for all."""

    graph: PageGraph
    own: Array  # the score of the position, if the seat is to move in it
    arrivals: Array  # the score of a move to the position, if the seat plays it


def scored_graph(rules: Rules, root: State, depth: int | None, run: Run) -> ScoredGraph:
    largest = LARGEST_PAGE_OF_PICTURES if is_drawn_whole(rules) else LARGEST_PAGE
    may_fit = (rules.reach(root) or 0) <= _REACH_SLACK * largest.positions
    graph = page_graph(rules, root, depth, largest if depth or may_fit else min(largest, USUAL_BOOK), run)
    if graph.depth is not None and graph.depth < (depth or 1):
        fitting = f"Use --depth {graph.depth}, or none." if graph.depth else "Start from a smaller position."
        raise LimitError(
            f"a page of {rules.name} holds at most {largest.positions:,} positions and {largest.moves:,} moves, "
            f"and ply {graph.depth + 1} takes more. {fitting}"
        )
    needed = _BYTES.positions * len(graph.positions) + _BYTES.moves * len(graph.children)
    run.require("this page", memory=needed, advice="A smaller --depth needs less.")
    engine, is_book = engine_for(rules, root, run, "auto"), graph.depth is not None
    if is_book and not depth:
        graph = graph.cut(graph.plies_within(USUAL_BOOK))
    has_census = isinstance(rules, Pegs) and rules.board.size <= _CENSUS_HOLES
    if searches(engine) and is_book and not has_census:
        return _for_each_seat(
            rules, *_searched(engine, graph, depth or graph.plies_within(USUAL_SEARCHED_BOOK))
        )
    if searches(engine):
        engine = engine_for(rules, root, run, "exhaustive")
    engine.scores([root])  # builds the table that holds all the other positions
    states = as_states(graph.positions)
    return _for_each_seat(
        rules, graph, np.array([_scores(engine, seat, states) for seat in _seats_asked(rules)])
    )


def _seats_asked(rules: Rules) -> list[int | None]:
    """The seats that need their own scores.

    If two sides alternate, None alone stands for the side to move.
    """
    return list(range(len(rules.sides))) if len(rules.sides) > 2 or traits_of(rules).reads_turn else [None]


def _scores(engine: Engine, seat: int | None, states: list[State]) -> Array:
    return engine.scores(states) if seat is None else engine.scores_for(seat, states)


def _searched(engine: Engine, graph: PageGraph, depth: int) -> tuple[PageGraph, Array]:
    """Search the first `depth` plies within the time limit, then add plies while the time left can prove
    them.

    The root needs no search, since it is worth its best move.
    """
    rules, run, seats = engine.rules, engine.run, _seats_asked(engine.rules)
    scores = np.full((len(seats), len(graph.positions)), UNKNOWN, np.int32)
    if seats == [None]:
        ended = np.flatnonzero(graph.is_over)
        scores[0, ended] = [rules.result(state) * END for state in as_states(graph.positions[ended])]
    before, spent = run.elapsed(), 0.0
    limit = DEFAULT_SECONDS if run.seconds is None else max(run.time_left() * _SHARE_SEARCHED, _LEAST_SECONDS)

    def search(ply: int, seconds: float) -> float:
        held, run.seconds = np.flatnonzero(graph.plies == ply), seconds / len(seats)
        taken = 0.0
        for row, seat in enumerate(seats):
            run.begin()
            with suppress(TimeUp):
                for start in range(0, len(held), USUAL_SEARCHED_BOOK.positions):
                    some = held[start : start + USUAL_SEARCHED_BOOK.positions]
                    scores[row, some] = _scores(engine, seat, as_states(graph.positions[some]))
                    run.check_time()
            taken += run.elapsed()
        return taken

    def is_proven(plies: int) -> bool:
        return are_settled(scores[:, 1:][:, graph.plies[1:] <= plies], traits_of(rules).points)

    for ply in range(1, depth + 1):
        spent += search(ply, limit / depth)
    while depth < graph.plies[-1] and spent < limit and is_proven(depth):
        spent += search(depth + 1, limit - spent)
        if not is_proven(depth + 1):
            break
        depth += 1
    run.seconds = None
    run.begin(spent=before + spent)
    return graph.cut(depth), scores[:, graph.plies <= depth]


def _for_each_seat(rules: Rules, graph: PageGraph, scores: Array) -> ScoredGraph:
    is_shared = _seats_asked(rules) == [None]
    arrivals = backed_up(scores, len(rules.sides) > 1) if is_shared else backed_up(-scores, True)
    if rules.endless_winner is None:
        return ScoredGraph(graph, scores, arrivals)
    endless = np.array([[under_rules(rules, seat, 0)] for seat in range(len(rules.sides))])
    return ScoredGraph(
        graph, np.where(scores == 0, endless, scores), np.where(arrivals == 0, endless, arrivals)
    )
