"""One null-window search: does the root score at least `need`? With no depth limit, it is a proof.

The search runs on an explicit stack, so that it can pause for the clock to be read. Scores on the stack count
their plies from the root. Before any move of a position is searched, every move is tested for ending the game
and looked up in the tables. A move that this does not decide is *open*.

All threads search the same root. In the *heavy* plies, those near the root, a thread postpones a move that
another thread is searching, unless it is the first move tried. Symmetric positions share a table entry only
in those plies.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_load, atomic_store, highest
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.views import row_at, rows_at, viewing
from coupsur.games.contract.rules import ONGOING, Rules
from coupsur.solvers.general.alphabeta.endgame import EndgameTable, look_up
from coupsur.solvers.general.alphabeta.proving import bounds, ordering
from coupsur.solvers.general.alphabeta.proving.bounds import TOP, further
from coupsur.solvers.general.alphabeta.proving.ordering import MOST_CONTEXTS, Judgement
from coupsur.solvers.general.calls import Kernels, allied, canonical, copy
from coupsur.solvers.scores import END, UNKNOWN

MOST_PLIES = 1024
PLY, NODES, STORED = range(3)  # the words of `Stack.progress`
FINISHED, OVERFLOWED = -1, -2  # in place of a ply
_MOST_LISTED = 1 << 17  # moves on the stack, besides those of two positions
_NODES_BETWEEN_GLANCES = 256  # how often a thread checks whether others have decided a position on its path
_LAST = np.float32(-1e30)

Record: TypeAlias = Any  # an item of an array of records

_FRAME = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("need", "best", "best_move"),
            "move",  # the row in `Stack.moves` of the move that led here; the root has a dummy move
            "side",  # which of the two parties is to move
            *("first", "listed"),  # the frame's moves, in `Stack.moves`
            *("count", "tried"),  # how many of them are open, and how many of those have been tried
            "nodes",  # the node count when the frame was entered
            "is_worth_storing",
        )
    ]
)
_MOVE = np.dtype(
    [
        ("key", np.int64),  # the row of `Stack.words` that is the table key of the position after the move
        ("hash", np.int64),
        ("nodes", np.int64),  # the nodes that searching the move took
        ("name", np.int32),
        ("rank", np.float32),
    ]
)


class Stack(NamedTuple):
    frames: Array
    moves: Array  # the frames' moves, end to end
    order: Array  # for each frame, its open moves. Those tried come first
    # The position after each move, then the canonical form of each, then room for the images of one position.
    words: Array
    contexts: Array
    costs: Array  # for each ply: how many positions have been searched there, and the nodes that they took
    progress: Array


class Team(NamedTuple):
    thread: int
    heavy: int  # the number of heavy plies
    symmetric: bool
    paths: Array  # for each thread and ply, the hash of the position that it is searching
    done: Array  # one word, set once any thread has finished


def _capacity(rules: Rules) -> int:
    return 2 * rules.max_moves + min(rules.max_moves * MOST_PLIES, _MOST_LISTED)


def new_stack(rules: Rules) -> Stack:
    moves = _capacity(rules)
    return Stack(
        np.zeros(MOST_PLIES, _FRAME),
        np.zeros(moves, _MOVE),
        np.empty(moves, np.int64),
        np.empty((2 * moves + rules.max_images) * rules.width, np.int64),
        np.empty(MOST_PLIES * MOST_CONTEXTS, np.int64),
        np.zeros((MOST_PLIES, 2), np.int64),
        np.zeros(3, np.int64),
    )


def begin(stack: Stack, position: Array, side: int, need: int) -> None:
    root = stack.frames[0]
    root["need"], root["side"], root["first"] = need, side, 1
    stack.words[: len(position)], stack.progress[:] = position, 0


@viewing
def _at(game: Kernels, stack: Stack, row: int) -> Array:
    return row_at(stack.words, row * game.width, game.width)


@viewing
def _images(game: Kernels, stack: Stack) -> Array:
    return rows_at(stack.words, 2 * len(stack.moves) * game.width, game.max_images, game.width)


@step
def _open_move(stack: Stack, frame: Record, place: int) -> Record:
    return stack.moves[np.uint64(stack.order[np.uint64(frame.first + place)])]


@step
def _note(frame: Record, score: int, row: int) -> None:
    if score > frame.best:
        frame.best, frame.best_move = score, row


@step
def _is_known(game: Kernels, table: Array, stack: Stack, ply: int) -> bool:
    """Whether the frame's test is already decided, by the table or because no win is quick enough."""
    frame = stack.frames[np.uint64(ply)]
    move = stack.moves[np.uint64(frame.move)]
    lower, upper = bounds.probe(table, move.hash, _at(game, stack, move.key))
    lower, upper = further(lower, ply), min(further(upper, ply), TOP - ply - 1)
    if lower < frame.need <= upper:
        return False
    frame.best, frame.count, frame.is_worth_storing = lower if lower >= frame.need else upper, 0, 0
    return True


@step
def _list_moves(game: Kernels, endgame: EndgameTable, stack: Stack, ply: int) -> None:
    """Score the moves that end the game or reach an endgame table, and leave the others open."""
    frame = stack.frames[np.uint64(ply)]
    position = _at(game, stack, frame.move)
    out = rows_at(stack.words, frame.first * game.width, game.max_moves, game.width)
    frame.listed = generate(game.moves, game.data, position, out)
    frame.best, count = ply - TOP, 0
    for row in range(frame.first, frame.first + frame.listed):
        child = _at(game, stack, row)
        outcome = judge(game.outcome, game.data, child)
        score = outcome * TOP
        if outcome == ONGOING:
            known = look_up(game, endgame, child, _images(game, stack)) if len(endgame.scores) else UNKNOWN
            if known == UNKNOWN or 0 < abs(known) < END - TOP // 2:
                stack.order[np.uint64(frame.first + count)], count = row, count + 1
                continue
            score = further(known, END - TOP)
        _note(frame, further(score if allied(game, position, child) else -score, ply + 1), row)
        if frame.best >= frame.need:
            return
    frame.count = count


@step
def _look_up_moves(game: Kernels, table: Array, team: Team, stack: Stack, ply: int) -> None:
    """Probe the table for each open move, and close those that it decides.

    All the slots are prefetched first.
    """
    frame = stack.frames[np.uint64(ply)]
    position = _at(game, stack, frame.move)
    for place in range(frame.count):
        row = stack.order[np.uint64(frame.first + place)]
        move = stack.moves[np.uint64(row)]
        move.key = row
        if game.max_images > 1 and team.symmetric and ply < team.heavy:
            images = _images(game, stack)
            least = canonical(game, -1, _at(game, stack, row), images)[0]
            move.key += len(stack.moves)
            copy(images[least], _at(game, stack, move.key))
        move.hash = bounds.hashed(_at(game, stack, move.key))
        bounds.fetch(table, move.hash, game.width)
    count = 0
    for place in range(frame.count):
        row = stack.order[np.uint64(frame.first + place)]
        move = stack.moves[np.uint64(row)]
        lower, upper = bounds.probe(table, move.hash, _at(game, stack, move.key))
        upper = min(upper, TOP - 1)  # the game goes on, so a win takes a move
        if not allied(game, position, _at(game, stack, row)):
            lower, upper = -upper, -lower
        lower, upper = further(lower, ply + 1), further(upper, ply + 1)
        if lower >= frame.need:
            _note(frame, lower, row)
            break
        if upper < frame.need:
            _note(frame, upper, row)
        else:
            stack.order[np.uint64(frame.first + count)], count = row, count + 1
    frame.count = count if frame.best < frame.need else 0


@viewing
def _contexts(stack: Stack, ply: int) -> Array:
    return row_at(stack.contexts, ply * MOST_CONTEXTS, MOST_CONTEXTS)


@step
def _rank_moves(game: Kernels, mind: Judgement, stack: Stack, ply: int) -> None:
    frame, contexts = stack.frames[np.uint64(ply)], _contexts(stack, ply)
    position = _at(game, stack, frame.move)
    before = ordering.sketch(mind, position)
    if frame.count > 1:
        ordering.list_contexts(mind, before, np.int64(stack.moves[np.uint64(frame.move)].name), contexts)
    for row in stack.order[frame.first : frame.first + frame.count]:
        move, child = stack.moves[np.uint64(row)], _at(game, stack, row)
        move.name = name = ordering.name_of(mind, before, ordering.sketch(mind, child), frame.side)
        if frame.count > 1:
            guess = mind.trust * np.float32(judge(game.evaluate, game.data, child))
            move.rank = ordering.merit(mind, contexts, name) + (
                guess if allied(game, position, child) else -guess
            )


@step
def _is_taken(team: Team, ply: int, number: int) -> bool:
    is_taken = False
    for thread in range(len(team.paths) // MOST_PLIES):
        is_taken |= thread != team.thread and atomic_load(team.paths, thread * MOST_PLIES + ply) == number
    return is_taken


@step
def _next_move(team: Team, stack: Stack, ply: int) -> int:
    """Move the best untried move to the end of those tried, and return its row."""
    frame = stack.frames[np.uint64(ply)]
    best, most, is_shared = frame.tried, _LAST, frame.tried > 0 and ply < team.heavy
    for place in range(frame.tried, frame.count):
        move = _open_move(stack, frame, place)
        rank = _LAST if is_shared and _is_taken(team, ply, move.hash) else move.rank
        best, most = place if rank > most else best, max(rank, most)
    here, there = np.uint64(frame.first + frame.tried), np.uint64(frame.first + best)
    stack.order[here], stack.order[there] = stack.order[there], stack.order[here]
    frame.tried += 1
    return stack.order[here]


@step
def _learn_from_cut(mind: Judgement, stack: Stack, ply: int, nodes: int) -> None:
    """Update the move ordering after a cutoff.

    A tried move that took one node cost nothing, so it is not penalised. Nor are the untried moves, if the
    cutoff move took one node.
    """
    frame, contexts = stack.frames[np.uint64(ply)], _contexts(stack, ply)
    good, total = _open_move(stack, frame, frame.tried - 1), np.float32(0)
    for place in range(frame.count):
        other, was_tried = _open_move(stack, frame, place), place < frame.tried
        if place != frame.tried - 1 and (other.nodes if was_tried else good.nodes) > 1:
            amount = ordering.lesson(good.rank - other.rank, nodes, was_tried)
            ordering.reward(mind, contexts, other.name, -amount)
            total += amount
    if total:
        ordering.reward(mind, contexts, good.name, total)


@step
def _enter(
    game: Kernels, endgame: EndgameTable, table: Array, mind: Judgement, team: Team, stack: Stack, ply: int
) -> None:
    """Decide the frame's test at once, leaving no open move, or else rank its open moves."""
    frame = stack.frames[np.uint64(ply)]
    frame.count = frame.tried = frame.is_worth_storing = 0
    if ply == 0:
        stack.moves[0].hash = bounds.hashed(_at(game, stack, 0))
    elif _is_known(game, table, stack, ply):
        return
    _list_moves(game, endgame, stack, ply)
    frame.is_worth_storing = frame.count > 0
    if frame.count:
        _look_up_moves(game, table, team, stack, ply)
    if frame.count:
        _rank_moves(game, mind, stack, ply)


@step
def _leave(game: Kernels, table: Array, mind: Judgement, stack: Stack, ply: int, nodes: int) -> None:
    frame = stack.frames[np.uint64(ply)]
    move, score = stack.moves[np.uint64(frame.move)], further(frame.best, -ply)
    lower, upper = (score, TOP) if frame.best >= frame.need else (-TOP, score)
    bounds.store(table, move.hash, _at(game, stack, move.key), lower, upper, highest(nodes) + 1)
    stack.progress[STORED] += 1
    stack.costs[np.uint64(ply), 0] += 1
    stack.costs[np.uint64(ply), 1] += nodes
    if frame.best >= frame.need and frame.count > 1:
        _learn_from_cut(mind, stack, ply, nodes)


@kernel
def prove(
    game: Kernels, endgame: EndgameTable, table: Array, mind: Judgement, team: Team, stack: Stack, work: int
) -> None:
    """Resume the search from the stack, and pause after listing about `work` moves.

    The result ends up in frame 0.
    """
    ply, nodes, is_new = stack.progress[PLY], stack.progress[NODES], True
    while ply >= 0:
        frame = stack.frames[np.uint64(ply)]
        if is_new:
            if work <= 0 or atomic_load(team.done, 0):
                break
            if ply + 1 == MOST_PLIES or frame.first + game.max_moves > len(stack.moves):
                ply = OVERFLOWED
                break
            frame.nodes, frame.listed, nodes = nodes, 0, nodes + 1
            _enter(game, endgame, table, mind, team, stack, ply)
            work -= 1 + frame.listed
            if nodes % _NODES_BETWEEN_GLANCES == 0 and len(team.paths) > MOST_PLIES:
                for earlier in range(1, ply):
                    if _is_known(game, table, stack, earlier):
                        ply, frame = earlier, stack.frames[earlier]
                        break
        is_new = frame.tried < frame.count and frame.best < frame.need
        if is_new:
            row, child = _next_move(team, stack, ply), stack.frames[np.uint64(ply + 1)]
            if ply < team.heavy:
                atomic_store(team.paths, team.thread * MOST_PLIES + ply, stack.moves[np.uint64(row)].hash)
            stays = allied(game, _at(game, stack, frame.move), _at(game, stack, row))
            child.move, child.first = row, frame.first + frame.listed
            child.need, child.side = frame.need if stays else 1 - frame.need, frame.side ^ (not stays)
            ply += 1
            continue
        if frame.is_worth_storing:
            _leave(game, table, mind, stack, ply, nodes - frame.nodes)
        ply -= 1
        if ply >= 0:
            parent = stack.frames[np.uint64(ply)]
            stack.moves[np.uint64(frame.move)].nodes = nodes - frame.nodes
            _note(parent, frame.best if frame.side == parent.side else -frame.best, frame.move)
    stack.progress[PLY], stack.progress[NODES] = ply, nodes
