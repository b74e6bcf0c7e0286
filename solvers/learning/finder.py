"""Find a learnable rule for one side, trying the simplest kinds first.

Check it by replay before returning it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from coupsur.games.contract.errors import CoupsurError, InputError, LimitError
from coupsur.games.contract.rules import ONGOING, Rules, State, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.games.equipment.board import mask_of
from coupsur.games.families.grid.rules import GridRules, grid_images
from coupsur.games.families.heaps import Heaps
from coupsur.solvers.admission import admit
from coupsur.solvers.general.calls import IDENTITY
from coupsur.solvers.general.move_graph import move_graph
from coupsur.solvers.general.solver import Exhaustive
from coupsur.solvers.learning.listing import Lister
from coupsur.solvers.learning.replay import Assignment, Replay, ReplayTooLong, replay
from coupsur.solvers.learning.steps import (
    MIRRORS,
    Copycat,
    Diagrams,
    Guard,
    NimSumRule,
    Step,
    WinAtOnce,
    mirrors,
    pairings,
)
from coupsur.solvers.registry import require_kind
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import family_function

MOST_MOVES = 12_000_000  # the most moves in a game that needs diagrams, or in the replay of a candidate rule
_MOVES_A_POSITION = 3  # a low guess, used to reject at once a game whose reported size is too large
_MOST_HEAP_WORDS, _MOST_HEAP_PLIES = 100_000_000, 2000  # the largest game of heaps that is replayed
_SMALL_ROWS = (4, 5, 6, 7)


class Finding(NamedTuple):
    side: int
    must_win: bool
    steps: Sequence[Step | Copycat]
    positions: int  # how many positions with the player to move the replay visited
    # The root, unless the game is too large to replay and the rule is proven by argument.
    replayed_from: State | None
    group: int = IDENTITY  # the symmetries under which a diagram may be read


def find_rule(rules: Rules, root: State, turn: int, side: int | None, run: Run) -> Finding:
    """Find a rule for `side`, with `turn` to move at the root.

    If `side` is None, the rule is for the winner, or in a drawn game for the side to move.
    """
    _require_duel(rules)
    admit(rules, run, lambda: True)
    rules = rules.fitted(root)
    if rules.result(root) != ONGOING:
        raise InputError("the game is over in this position, so there is nothing to learn")
    found = (
        (_nim_sum(rules, root, turn, run) if isinstance(rules, Heaps) else None)
        or _winning_mirror(rules, root, turn, run)
        or _solved(rules, root, turn, side, run)
        or _copycat(rules, root, turn, run)
    )
    if found is None:
        raise LimitError(
            f"{rules.name} is too large to learn from this position: diagrams are chosen from a game of at most "
            f"{MOST_MOVES:,} moves, and no mirror rule could be shown to win. "
            "Take a smaller board or a later position, or drop --learn for a table."
        )
    _require_side(rules, side, found.side)
    return found


def _require_duel(rules: Rules) -> None:
    traits = traits_of(require_kind(rules, "value"))
    if len(rules.sides) == 1:
        raise InputError(
            f"{rules.name} is a puzzle, with no defence to meet. `coupsur solve` gives its solution"
        )
    if len(rules.sides) > 2 or traits.reads_turn:
        trait = "points" if traits.points else "extra turns"
        has = f"{len(rules.sides)} sides" if len(rules.sides) > 2 else trait
        raise InputError(
            f"a strategy to learn is for two sides that move in turn to win or lose, and {rules.name} has {has}. "
            "Drop --learn for a table of the whole strategy."
        )


def _require_side(rules: Rules, asked: int | None, winner: int) -> None:
    if asked not in (None, winner):
        raise InputError(
            f"the side '{rules.sides[1 - winner]}' loses against best play here, so no rule can save it. "
            f"Learn the side '{rules.sides[winner]}', or drop --learn for the longest resistance."
        )


def _nim_sum(rules: Heaps, root: State, turn: int, run: Run) -> Finding:
    step = NimSumRule(rules)
    size = rules.reach(root) * rules.max_moves * len(root)
    start = root if size <= _MOST_HEAP_WORDS and sum(root) <= _MOST_HEAP_PLIES else _SMALL_ROWS
    task = Assignment(rules.fitted(start), start, not step.offers(words([start]))[0], True)
    side = 1 - turn if step.offers(words([root]))[0] else turn
    return Finding(side, True, [step], _checked(replay(task, [step], run)).positions, start)


def _winning_mirror(rules: Rules, root: State, turn: int, run: Run) -> Finding | None:
    """A mirror rule that wins, if there is one.

    The replay alone proves it, so this works for games too large to solve. Games that can cycle are skipped,
    since their replay could take long.
    """
    with suppress(ReplayTooLong):
        for mirror in () if rules.can_cycle else mirrors(rules):
            for side in (1 - turn, turn):
                if found := _tried(Assignment(rules, root, side == turn, True), side, [mirror], run):
                    return found
    return None


def _tried(task: Assignment, side: int, steps: Sequence[Step], run: Run) -> Finding | None:
    played = replay(task, steps, run, most_moves=MOST_MOVES)
    return (
        None
        if played.fault
        else Finding(side, task.must_win, _used(steps, played), played.positions, task.root)
    )


def _plain_rules(rules: Rules, side: int) -> Iterator[list[Step]]:
    """The candidate rules that need no diagram, simplest first."""
    patterns, win, guard = [*mirrors(rules), *pairings(rules, side)], WinAtOnce(rules), Guard(rules)
    yield from ([pattern] for pattern in patterns)
    yield [win, guard]
    yield from ([win, pattern] for pattern in patterns)
    yield from ([win, pattern, guard] for pattern in patterns)


def _copycat(rules: Rules, root: State, turn: int, run: Run) -> Finding | None:
    """A rule that answers every move with its mirror image, if the game's family can prove one.

    The family's solver may define `copycat(rules, run)`. That returns a function which gives, for a position,
    the mirror under which every move can be answered with its image, or None.
    """
    if not isinstance(rules, GridRules) or not (own := family_function(rules, "copycat")):
        return None
    mirror_of, named = own(rules, run), rules.board.named_symmetries
    for left in (root, *rules.children(root)):
        run.check_time()
        mirror = mirror_of(left)
        if name := next((name for name in MIRRORS if mirror and named.get(name) == mirror), None):
            opening = None if left == root else rules.name_move(root, left)
            return Finding(turn if opening else 1 - turn, True, [Copycat(name, opening)], 0, None)
    return None


def _solved(rules: Rules, root: State, turn: int, side: int | None, run: Run) -> Finding | None:
    """Solve the game and derive a rule from its values. Return None if the game is too large."""
    group = _plain_symmetries(rules)
    is_small = (rules.reach(root) or 0) * _MOVES_A_POSITION <= MOST_MOVES
    if not is_small or not (graph := move_graph(rules, words([root]), group, MOST_MOVES, run)):
        return None
    engine = Exhaustive(rules, run)
    at_root = engine.solve(root).score
    winner = rules.endless_winner if at_root == 0 else turn if at_root > 0 else 1 - turn
    if winner is not None:
        _require_side(rules, side, winner)
    side = next(its for its in (winner, side, turn) if its is not None)
    task = Assignment(rules, root, side == turn, at_root != 0)
    guess = task._replace(is_unsafe=lambda left: engine.scores(as_states(left)) > -task.must_win)
    for steps in _plain_rules(rules, side):
        with suppress(ReplayTooLong):
            if found := _tried(guess, side, steps, run):
                return found
    listed = Lister(task, graph, engine.scores(as_states(graph.keys)), group, run).steps()
    steps = _used(listed, _checked(replay(task, listed, run, group)))
    positions = _checked(replay(task, steps, run, group)).positions
    return Finding(side, task.must_win, steps, positions, root, group)


def _used(steps: Sequence[Step], played: Replay) -> list[Step]:
    """Keep only the steps and diagrams that the replay played. Dropping the others changes no move."""
    used = []
    for step, left in zip(steps, played.left, strict=True):
        if left and isinstance(step, Diagrams):
            met = set(step.keys_of(words(left)))
            step = Diagrams([key for key in step.keys if key in met], step.keys_of, step.are_ranked)
        used += [step] if left else []
    return used or list(steps[:1])


def _checked(played: Replay) -> Replay:
    if played.fault:
        raise CoupsurError(f"the rule that was found fails its replay, so it is not shown: {played.fault}")
    return played


def _plain_symmetries(rules: Rules) -> int:
    """A mask of symmetries that are simple to explain: all the board's, its left-right mirror, or none."""
    if not isinstance(rules, GridRules) or rules.images is not grid_images:
        return IDENTITY
    board = rules.board
    for plain in (board.symmetries, [board.symmetries[0], board.named_symmetries.get("left-right")]):
        if set(plain) <= set(rules.symmetries):
            return mask_of(index for index, its in enumerate(rules.symmetries) if its in plain)
    return IDENTITY
