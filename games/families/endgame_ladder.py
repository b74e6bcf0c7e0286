"""The endgame tiers that a search may solve as tables, for games whose `tiers` start from the end."""

from functools import cached_property
from itertools import takewhile

from coupsur.games.contract.rules import State, Tier
from coupsur.games.families.grid.rules import GridRules

_LARGEST_TIER = 50_000_000


class EndgameLadder(GridRules):
    def endgame(self, state: State) -> list[Tier]:
        return self._ladder

    @cached_property
    def _ladder(self) -> list[Tier]:
        return list(takewhile(lambda tier: (self.tier_size(tier) or 0) <= _LARGEST_TIER, self.tiers()))
