"""One depth-limited alpha-beta search, on an explicit stack so that it can pause for the clock.

The search does not look for repetitions: a cycle runs into the horizon like any other long line. So no score
depends on the path to its position, and every score may be stored. Draws by endless play are proven
separately, in `closure.py`.

Scores strictly between -UNTIMED and UNTIMED are estimates or draws. Wins and losses count their plies from
the root while on the stack, and from the position itself in the table. A score is *final* when it does not
depend on the depth limit.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import DRAW, LOSS, MOST_MOVES, ONGOING, WIN, Rules, State, words
from coupsur.solvers.general.alphabeta.endgame import EndgameTable, look_up
from coupsur.solvers.general.alphabeta.transpositions import (
    EXACT,
    FINAL,
    LOWER,
    UPPER,
    bucket_of,
    pack,
    probe,
    store,
    unpack,
)
from coupsur.solvers.general.calls import Kernels, allied, canonical, copy
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED

MOST_DEPTH = FINAL - 1
PLY, NODES = range(2)  # the words of `Stack.progress`; the ply is FINISHED at the end
FINISHED = -1
_INFINITE = END + 1
_MOST_SORTED = 48  # only this many moves are picked by rank; the rest are tried as they come

_FRAME = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("alpha", "beta", "best", "best_move", "final", "bucket"),
            "flips",  # whether the turn passed to the other party on the way here
            *("first", "count", "move"),  # the frame's children: first row, count, and the one being searched
            *("favoured", "tried"),  # how many are tried before any is evaluated; how many have been tried
            "killer",  # `_change` of the last move that caused a cutoff at this ply
        )
    ]
)


class SearchPlan(NamedTuple):
    depth: int
    hint: int  # the root's move to try first
    repeats: Array  # for each move of the root, whether it counts as a draw; or empty
    alternating: bool
    symmetric: bool  # whether mirror images share their entry in the table
    thread: int
    done: Array  # one word, set once any thread has finished


class Stack(NamedTuple):
    frames: Array
    positions: Array  # one for each frame
    moves: Array  # the frames' children, end to end
    order: Array  # each frame's move numbers in the order to try them, with their sort keys in the high bits
    images: Array
    progress: Array


def new_stack(rules: Rules, depth: int) -> Stack:
    moves = len(rules.move_buffer()) * (depth + 1)
    positions, children, images = (
        np.empty((n, rules.width), np.int64) for n in (depth + 1, moves, rules.max_images)
    )
    frames, order = np.zeros(depth + 1, _FRAME), np.empty(moves, np.int64)
    return Stack(frames, positions, children, order, images, np.zeros(2, np.int64))


def begin(stack: Stack, state: State) -> None:
    root = stack.frames[0]
    root["alpha"], root["beta"], root["best_move"] = -_INFINITE, _INFINITE, -1
    stack.positions[0], stack.progress[:] = words(state), 0


@step
def _ended(outcome: int, ply: int, alternating: bool) -> int:
    return outcome * (END - ply) if alternating or outcome == WIN else -UNTIMED


@step
def _guess(game: Kernels, position: Array) -> int:
    return max(1 - UNTIMED, min(UNTIMED - 1, judge(game.evaluate, game.data, position)))


@step
def _further(score: int, plies: int) -> int:
    """The score of the same result as seen from `plies` plies earlier."""
    return score - plies if score > UNTIMED else score + plies if score < -UNTIMED else score


@step
def _change(position: Array, child: Array) -> int:
    """A hash of the bits that a move changes, which identifies the same move in another position."""
    change = 0
    for word in range(len(position)):
        change = 37 * change + (position[word] ^ child[word])
    return change


@step
def _favour(plan: SearchPlan, stack: Stack, ply: int, hint: int) -> None:
    """Put the hinted move first and the killer move next.

    With symmetries there is no killer, since canonical forms turn the board from one position to the next.
    """
    frame = stack.frames[ply]
    order = stack.order[frame.first :]
    for move in range(frame.count):
        order[move] = move
    frame.favoured = 0 <= hint < frame.count
    if frame.favoured:
        order[0], order[hint] = hint, 0
    for place in range(frame.favoured, 0 if plan.symmetric else frame.count):
        if _change(stack.positions[ply], stack.moves[frame.first + order[place]]) == frame.killer:
            order[place], order[frame.favoured] = order[frame.favoured], order[place]
            frame.favoured += 1
            break


@step
def _rank(game: Kernels, plan: SearchPlan, stack: Stack, ply: int) -> None:
    """Give each untried move a sort key from its evaluation.

    Each thread breaks ties differently, so the threads search different subtrees and fill the table for each
    other.
    """
    frame = stack.frames[ply]
    for place in range(frame.first + frame.tried, frame.first + frame.count):
        move = stack.order[place]
        child = stack.moves[frame.first + move]
        outcome = judge(game.outcome, game.data, child)
        guess = _guess(game, child) if outcome == ONGOING else outcome * UNTIMED
        flips = plan.alternating and not allied(game, stack.positions[ply], child)
        tie = (move + 1) * (2 * plan.thread + ply) * 40503 & 0xFFFF if plan.thread else 0
        stack.order[place] = (((guess if flips else -guess) << 16) + tie) * MOST_MOVES + move


@step
def _next_move(game: Kernels, plan: SearchPlan, stack: Stack, ply: int) -> int:
    """The most promising untried move.

    Moves are not ranked at the last ply, where ranking one costs as much as searching it.
    """
    frame = stack.frames[ply]
    order, best = stack.order[frame.first :], frame.tried
    if ply + 1 < plan.depth and frame.favoured <= frame.tried < _MOST_SORTED:
        if frame.tried == frame.favoured:
            _rank(game, plan, stack, ply)
        for place in range(frame.tried + 1, frame.count):
            best = place if order[place] < order[best] else best
    move, order[best] = order[best] & (MOST_MOVES - 1), order[frame.tried]
    frame.tried += 1
    return move


@step
def _enter(
    game: Kernels, endgame: EndgameTable, table: Array, plan: SearchPlan, stack: Stack, ply: int
) -> None:
    """Score the frame's position at once, leaving no moves to try, or list its moves."""
    frame, position, hint = stack.frames[ply], stack.positions[ply], plan.hint
    frame.count, frame.tried, frame.final, frame.best_move = 0, 0, True, -1
    outcome = judge(game.outcome, game.data, position)
    if ply == 1 and len(plan.repeats) and plan.repeats[stack.frames[0].move]:
        outcome = DRAW
    if outcome != ONGOING:
        frame.best = _ended(outcome, ply, plan.alternating)
        return
    known = look_up(game, endgame, position, stack.images) if ply > 0 else UNKNOWN
    if known != UNKNOWN:
        frame.best = _further(known, ply) if plan.alternating or known > 0 else -UNTIMED
        return
    if frame.alpha >= END - ply - 1:  # no win from here can be quick enough
        frame.best = END - ply - 1
        return
    if ply == plan.depth:
        frame.best, frame.final = _guess(game, position), False
        return
    if ply > 0:
        if plan.symmetric:
            copy(stack.images[canonical(game, -1, position, stack.images)[0]], position)
        frame.bucket = bucket_of(len(table) // (1 + len(position)), position)
        score, move, searched, bound = unpack(probe(table, frame.bucket, position))
        score, hint = _further(score, ply), move if bound else -1
        cuts = (bound & LOWER and score >= frame.beta) or (bound & UPPER and score <= frame.alpha)
        if searched >= plan.depth - ply and (cuts or bound == EXACT):
            frame.best, frame.final = score, searched == FINAL
            return
    frame.count = generate(game.moves, game.data, position, stack.moves[frame.first :])
    frame.best = -_INFINITE if frame.count else _ended(LOSS, ply, plan.alternating)
    _favour(plan, stack, ply, hint)


@step
def _leave(table: Array, stack: Stack, ply: int, depth: int) -> None:
    """Store the frame's result, and update its killer move.

    A win or a loss is always proven. Only its remoteness can be inexact, and only if it reaches the horizon.
    """
    frame = stack.frames[ply]
    bound = LOWER if frame.best >= frame.beta else UPPER if frame.best <= frame.alpha else EXACT
    score = _further(frame.best, -ply)
    is_certain = (bound == LOWER and score > UNTIMED) or (bound == UPPER and score < -UNTIMED)
    if is_certain or END - abs(score) < depth:
        frame.final = True
    if bound == LOWER:
        frame.killer = _change(stack.positions[ply], stack.moves[frame.first + frame.best_move])
    if ply > 0:
        entry = pack(score, frame.best_move, FINAL if frame.final else depth, bound)
        store(table, frame.bucket, stack.positions[ply], entry)


@kernel
def search(
    game: Kernels, endgame: EndgameTable, table: Array, plan: SearchPlan, stack: Stack, work: int
) -> None:
    """Resume the search from the stack, and pause after listing about `work` positions.

    Frame 0 gets the result.
    """
    ply, nodes, is_new = stack.progress[PLY], stack.progress[NODES], True
    while ply != FINISHED:
        frame = stack.frames[ply]
        if is_new:
            if work <= 0 or atomic_load(plan.done, 0):
                break
            _enter(game, endgame, table, plan, stack, ply)
            nodes, work = nodes + 1, work - 1 - frame.count
        is_new = frame.tried < frame.count and frame.best < frame.beta
        if is_new:
            frame.move = _next_move(game, plan, stack, ply)
            ply += 1
            child, floor = stack.frames[ply], max(frame.alpha, frame.best)
            copy(stack.moves[frame.first + frame.move], stack.positions[ply])
            child.flips = plan.alternating and not allied(
                game, stack.positions[ply - 1], stack.positions[ply]
            )
            child.alpha, child.beta = (-frame.beta, -floor) if child.flips else (floor, frame.beta)
            child.first = frame.first + frame.count
            continue
        if frame.count:
            _leave(table, stack, ply, plan.depth - ply)
        ply -= 1
        if ply != FINISHED:
            parent, score = stack.frames[ply], -frame.best if frame.flips else frame.best
            parent.final = frame.final if score >= parent.beta else parent.final & frame.final
            if score > parent.best:
                parent.best, parent.best_move = score, parent.move
    stack.progress[PLY], stack.progress[NODES] = ply, nodes
