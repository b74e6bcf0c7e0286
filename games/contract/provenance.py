"""What is known of a user's game beyond its rules. A game of the catalogue has none of this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from coupsur.games.contract.rules import Rules

# The key in the game's own `vars`, where copies keep it and no name of the user's can meet it.
PROVENANCE = "coupsur provenance"


@dataclass
class Provenance:
    frozen: str  # a digest of the values that its kernels froze
    follows_from_source: bool  # whether `Rules.source_digest` alone settles those values
    trusts_unstamped: bool  # whether a stored part that does not record `frozen` can be read unverified
    reduce: Callable[[Rules], tuple[Any, ...]]  # pickles the game for a worker, as `__reduce__` would
    is_checked: bool = False  # whether its promises have passed the quick check
    checked_stores: set[str] = field(default_factory=set)  # the folders whose table of it may be read


def provenance_of(rules: Rules) -> Provenance | None:
    return vars(rules).get(PROVENANCE)
