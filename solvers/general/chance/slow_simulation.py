"""A simulation for slow policies, where a run has only hundreds or thousands of games."""

from collections.abc import Sequence
from typing import Any

from coupsur.games.contract.moves import is_chance
from coupsur.games.contract.rules import Rules, State, observation
from coupsur.solvers.general.chance.playouts import Playouts
from coupsur.solvers.general.chance.simulation import Simulation
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run

_SHARE_UNASKED = 20  # a hint or a review runs many simulations, so each gets the usual games divided by this
_FEWEST = 5
_NAMED = (
    "These odds are for the face-down cards as you have named them, though no policy sees them. "
    "For the odds as a player knows them, give ?? for each."
)


class SlowSimulation(Simulation):
    games: int

    def __init__(self, rules: Rules, run: Run, sampling: Sampling, playouts: Playouts, usual: int) -> None:
        """`usual` is the default number of games, which should take a few seconds."""
        games, few = sampling.games or usual, max(usual // _SHARE_UNASKED, _FEWEST)
        super().__init__(
            rules, run, sampling._replace(games=min(games, few) if sampling.is_cap else games), playouts
        )
        self._is_count_asked, self._few = sampling.games is not None and not sampling.is_cap, few
        self._may_stop_early = not sampling.is_cap

    def facts(self, state: State) -> dict[str, Any]:
        is_all_seen = all(
            observation(self.rules, state, seat) == state for seat in range(len(self.rules.sides))
        )
        return {} if is_all_seen else {"note": _NAMED}

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        """Divide one simulation's games among the moves, unless the user asked for a number of games.

        A chance node may have dozens of moves, and nobody chooses among them, so their minimum is lower.
        """
        least = _FEWEST if is_chance(self.rules, state) else self._few
        games = max(self.games // max(len(children), 1), least)
        if self._is_count_asked or games >= self.games:
            return super().outlooks_after(state, children)
        whole, self.games = self.games, games
        try:
            return super().outlooks_after(state, children)
        finally:
            self.games = whole
