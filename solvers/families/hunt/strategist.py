"""A whole strategy of a large hunt, with one bit for each position that it could meet.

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
from coupsur.solvers.strategies.contract import PLAIN_POSITIONS, Brief, Choices, Playbook
from coupsur.solvers.strategies.whole import Outgrown, as_wanted, first_best, follow, held_playbook

_ROWS_A_BATCH = 1 << 18
_BITS = 4  # for each key: each side's marks, those that wait, and whether the opponent wins


def playbook(engine: Engine, brief: Brief) -> Playbook | None:
    if not isinstance(engine, Tiers) or engine.rules.chase.has_goals:
        return None
    try:
        # This only tells a large strategy from a small one, if the smallest is wanted.
        trial = brief._replace(room=brief.room._replace(rows=1 << 62)) if brief.smallest else brief
        plain = held_playbook(engine, trial, PLAIN_POSITIONS)
    except Outgrown:
        return _marked_playbook(engine, brief)
    return None if brief.smallest else plain


def _marked_playbook(engine: Tiers, brief: Brief) -> Playbook:
    (rules, root, _, run, *_), side = brief.walk, brief.side
    keys = Keys(table := TierTable(engine.rules, run), root)
    run.require("this strategy", memory=(memory := _BITS * keys.size // 8), advice=brief.walk.advice)
    run.progress.say(f"This strategy is large. Counting its rows takes up to {size_text(memory)} of memory.")
    is_drawn = engine.scores([root])[0] == 0
    choose = Holder(keys, side, run) if is_drawn else partial(first_best, rules, table.probe)
    own = TierMarks(keys, side, run, True)
    rows = follow(brief, choose, own, TierMarks(keys, 1 - side, run, False), lambda _: None)
    only_draws = is_drawn and rules.endless_winner != side

    def read(positions: Callable[[], Array]) -> Choices:
        chosen = choose(positions())
        if only_draws:  # a row still gives its position's own value, though not how soon
            chosen = chosen._replace(scores=untimed(table.probe(chosen.positions)))
        return as_wanted(brief, chosen)

    batches = [partial(read, batch) for batch in own.batches(_ROWS_A_BATCH)]
    return Playbook(rows, batches, only_draws=only_draws)
