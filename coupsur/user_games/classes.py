"""Make the class of a user's game that holds its compiled kernels."""

from typing import Any

from coupsur.games.compiling.snapshot import Snapshot
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules
from coupsur.user_games.sources import Source

# Keys in the `vars` of that class and of each game. The space keeps them from clashing with a user's names.
SOURCE, SNAPSHOT = "coupsur source", "coupsur snapshot"


def subclass(source: Source, snapshot: Snapshot) -> type[Rules]:
    """A subclass with the compiled kernels, whose `identity` covers the values compiled into them."""
    definition = source.definition

    def identity(self: Rules) -> dict[str, Any]:
        known, usual = provenance_of(self), definition.identity(self)
        if known is None or known.follows_from_source or not source.digest:
            return usual
        return usual | {"frozen": known.frozen, "sides": len(self.sides)}

    parts: dict[str, Any] = {name: staticmethod(kernel) for name, kernel in snapshot.compiled().items()}
    parts |= {"__module__": __name__, "__doc__": definition.__doc__, SOURCE: source, "identity": identity}
    parts |= {
        "name": getattr(definition, "name", definition.__name__.lower()),
        "source_digest": source.digest,
    }
    return type(definition.__name__, (definition,), parts)
