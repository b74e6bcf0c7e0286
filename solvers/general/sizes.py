"""The limits, in positions, on the games that the general solvers take on."""

from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.general.survey import always_ends

SMALL = 100_000  # up to this size, the whole game is solved and stored, whichever position is asked about
PRACTICAL = 50_000_000  # the limit of the exhaustive solver
HOPELESS = 10**10  # above this, alpha-beta is not expected to prove a value
VAST = 10**20  # the limit of a direct proof, which visits at least about the square root
DEFAULT_SECONDS = 10
ADVICE = "Try a later position or a smaller board. `solve` and `analyse` can also search, with --method alpha-beta."

_FOUND = "coupsur reaches"  # the key under which `reaches_found` caches in the rules' `vars`


def reaches_found(rules: Rules) -> dict[State, int]:
    """A cache for games that do not report their size.

    It maps a position to a rough lower bound, found by `auto`, on the number of positions reachable from it.
    """
    return vars(rules).setdefault(_FOUND, {})


def reach_of(rules: Rules, state: State) -> int:
    """The reported or estimated number of positions reachable from `state`, or 0 if nothing is known."""
    return rules.reach(state) or reaches_found(rules).get(state, 0)


def is_too_large(rules: Rules, state: State) -> bool:
    """Whether the game is too large to prove, unless there is a quick win.

    The limit is lower if play can cycle, since proving a draw by endless play takes a table.
    """
    return reach_of(rules, state) > (PRACTICAL if rules.can_cycle else HOPELESS)


def suits_direct_proof(rules: Rules, state: State) -> bool:
    """Whether the prover can hope to search to the end of the game: it must always end, and not be vast."""
    return reach_of(rules, state) <= VAST and always_ends(rules)
