"""How large a game the general solvers take on, in positions."""

from coupsur.games.contract.rules import Rules, State

PRACTICAL = 50_000_000  # for the exhaustive solver
HOPELESS = 10**10  # for alpha-beta
DEFAULT_SECONDS = 10
ADVICE = "Try a later position or a smaller board. `solve` and `analyse` can also search, with --method alpha-beta."


def is_too_large(rules: Rules, state: State) -> bool:
    """Whether a proof is out of reach, short of a quick win. To prove a draw by endless play takes a table."""
    return (rules.reach(state) or 0) > (PRACTICAL if rules.can_cycle else HOPELESS)
