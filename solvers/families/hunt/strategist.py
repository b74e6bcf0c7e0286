"""Build a complete strategy for a large hunt, using one bit for each position that it could meet.

The positions are walked once, to mark and count them. Their moves are chosen again as the rows are read.
"""

from collections.abc import Callable
from functools import partial

from coupsur.games.compiling.jit import Array
from coupsur.solvers.contract import Engine, untimed
from coupsur.solvers.families.hunt.holding import Holder
from coupsur.solvers.families.hunt.marks import Keys, TierMarks
from coupsur.solvers.families.hunt.solver import Tiers
from coupsur.solvers.families.hunt.table import TierTable
from coupsur.solvers.runtime.progress import size_text
from coupsur.solvers.strategies.contract import ANY_ROOM, PLAIN_POSITIONS, Brief, Choices, Playbook
from coupsur.solvers.strategies.whole import Outgrown, as_wanted, first_best, follow, held_playbook

_ROWS_A_BATCH = 1 << 18
_SLOW_TO_PROBE = 1 << 28  # with more keys than this, the table outgrows the cache of chunks
_BITS = 4  # for each key: a mark for each side, a waiting bit, and whether the opponent wins


def playbook(engine: Engine, brief: Brief) -> Playbook | None:
    """A small strategy plays the best moves, as in any other game. A large one is built on bit sets."""
    if not isinstance(engine, Tiers) or engine.rules.chase.has_goals:
        return None
    (_, root, _, run, *_), marked = brief.walk, None
    is_drawn, keys = engine.scores([root])[0] == 0, Keys(TierTable(engine.rules, run), root)
    if is_drawn and keys.size > _SLOW_TO_PROBE and keys.size * _BITS // 8 <= run.memory:
        marked = _marked_playbook(keys, brief, is_drawn)
        if marked.rows > PLAIN_POSITIONS * (engine.rules.max_images if brief.images else 1):
            return marked
    try:
        # If the smallest strategy is wanted, this trial only tells a large strategy from a small one.
        trial = brief._replace(room=ANY_ROOM) if brief.smallest else brief
        plain = held_playbook(engine, trial, PLAIN_POSITIONS)
    except Outgrown:
        return marked or _marked_playbook(keys, brief, is_drawn)
    return None if brief.smallest else plain


def _marked_playbook(keys: Keys, brief: Brief, is_drawn: bool) -> Playbook:
    rules, run, side, table = brief.walk.rules, brief.walk.run, brief.side, keys.table
    run.require("this strategy", memory=(memory := _BITS * keys.size // 8), advice=brief.walk.advice)
    if keys.size > _SLOW_TO_PROBE:
        run.progress.say(f"Counting the strategy's rows, in up to {size_text(memory)} of memory.")
    choose = Holder(keys, side, run) if is_drawn else partial(first_best, rules, table.probe)
    own = TierMarks(keys, side, run, True)
    rows = follow(brief, choose, own, TierMarks(keys, 1 - side, run, False), lambda _: None)
    only_draws = is_drawn and rules.endless_winner != side

    def read(positions: Callable[[], Array]) -> Choices:
        chosen = choose(positions())
        if only_draws:  # a row still gives its position's true value, but no remoteness
            chosen = chosen._replace(scores=untimed(table.probe(chosen.positions)))
        return as_wanted(brief, chosen)

    batches = [partial(read, batch) for batch in own.batches(_ROWS_A_BATCH)]
    return Playbook(rows, batches, only_draws=only_draws)
