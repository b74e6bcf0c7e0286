"""Where a user's game came from, and what has been checked about it. Built-in games have no provenance."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from coupsur.games.contract.rules import Rules

# The key in `vars(rules)`. Copies of the game keep it, and its space keeps it from clashing with an
# attribute.
PROVENANCE = "coupsur provenance"


@dataclass
class Provenance:
    frozen: str  # a digest of the outside values that were compiled into its kernels
    follows_from_source: bool  # whether `Rules.source_digest` alone determines those values
    trusts_unstamped: bool  # whether a stored part that does not record `frozen` can be read unverified
    reduce: Callable[[Rules], tuple[Any, ...]]  # pickles the game for a worker, as `__reduce__` would
    is_checked: bool = False  # whether its promises have passed the quick check
    checked_stores: set[str] = field(default_factory=set)  # the folders whose table of this game may be read


def provenance_of(rules: Rules) -> Provenance | None:
    return vars(rules).get(PROVENANCE)
