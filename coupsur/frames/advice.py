"""What to try when a whole table is too large to solve."""

from coupsur.games.contract.rules import Rules, Tier
from coupsur.solvers.general.exhaustive.retrograde import bytes_needed
from coupsur.solvers.runtime.run import Run

_MOST_POSITIONS = 5_000_000  # the size of a suggested table, which should take seconds
_SMALLER = ("size", "board", "side", "rows", "pieces", "men", "marbles")  # options that can shrink a game
_WHOLE_TABLES = ("take-away",)  # families that solve every tier, whichever are asked for


def table_advice(rules: Rules, run: Run) -> str:
    ways = []
    if rules.family not in _WHOLE_TABLES and (condition := _late_tiers(rules, run)):
        ways.append(f"ask for the last tiers of play, as with --where '{condition}'")
    if names := [option.name for option in rules.options if option.name in _SMALLER]:
        ways.append(f"make the game smaller with the option {' or '.join(names)}")
    single = "`coupsur solve` values one position without the whole table."
    return f"You can {', or '.join(ways)}. {single}" if ways else single


def _late_tiers(rules: Rules, run: Run) -> str | None:
    """A `--where` condition for as many tiers as can be solved quickly. `tiers` lists the endgames first."""
    tiers, found = rules.tiers(), None
    counts = [at for at, value in enumerate(tiers[0]) if isinstance(value, int)] if tiers else []
    for last in range(len(tiers)):
        spans = {at: _span(tiers[: last + 1], at) for at in counts}
        within = [
            tier for tier in tiers if all(low <= int(tier[at]) <= high for at, (low, high) in spans.items())
        ]
        sizes = [rules.tier_size(tier) for tier in within]
        total = sum(size or 0 for size in sizes)
        if None in sizes or total > _MOST_POSITIONS or 2 * bytes_needed(rules, total) > run.memory:
            break
        if len(within) == len(tiers):
            break
        tests = []
        for at, (low, high) in spans.items():
            least, most = _span(tiers, at)
            tests += [f"{rules.tier_columns[at]} >= {low}"] * (low > least)
            tests += [f"{rules.tier_columns[at]} <= {high}"] * (high < most)
        found = " and ".join(tests)
    return found


def _span(tiers: list[Tier], column: int) -> tuple[int, int]:
    values = [int(tier[column]) for tier in tiers]
    return min(values), max(values)
