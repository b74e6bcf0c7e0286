"""Search for long games of Chemise.

Long games are exponentially rare, but a fairly long game has many relatives: deals that lead to the same last
trick. So each batch of random deals is played forwards, and its longest games are then played backwards from
their end.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import is_fixed
from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.rules import State
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.solvers.families.battles.ancestors import ASKS, ATTACKS, LEADER, NODE, OTHER, SIZE, longest_deal
from coupsur.solvers.families.battles.lanes import ASK_BITS
from coupsur.solvers.families.battles.packed_deals import PackedDeals, packed, unpacked
from coupsur.solvers.families.battles.queues import SEAT, TRICKS, loaded, pack_in
from coupsur.solvers.families.battles.replay import END, Course, Replayer
from coupsur.solvers.runtime.run import Run

_FOLLOWED_BACK = 8  # how many games of each batch are played backwards
_MOST_ENDLESS = 10  # the most endless games that a batch reports
_STACK = 1 << 14  # nodes


class Found(NamedTuple):
    deal: str  # with a mark for each card
    course: Course


class LongGames:
    batch = 50_000  # deals

    def __init__(self, replayer: Replayer, run: Run, seed: int) -> None:
        self._replayer, self._run, self._seed = replayer, run, seed
        self._rules = rules = replayer.rules
        self._deals = replayer.deals(rules.dealt([UNKNOWN] * len(rules.pack)))

    def judged(self, state: State) -> Found:
        """Check and replay a deal that an earlier search found."""
        if not is_fixed(self._rules, state) or self._rules.deal_of(state) is None:
            raise InputError(
                f"a search keeps only whole deals, and {excerpt(self._rules.write(state))} is not one"
            )
        return self._found(loaded(self._rules, state))

    def search(self, number: int) -> list[Found]:
        """The long games and the endless ones of batch `number`. The result does not depend on the thread."""
        seed = int(np.random.SeedSequence([self._seed, number]).generate_state(1, np.uint64)[0]) >> 2
        attacks, asks, records = PackedDeals(self._replayer).played(
            self._deals, seed, self.batch, self._run.stop
        )

        def game(deal: int) -> Array:
            return unpacked(self._deals.game, int(attacks[deal]), int(asks[deal]))

        is_endless = records[END] > len(self._rules.sides)
        tricks = np.where(is_endless, 0, records[TRICKS])
        least = max(np.partition(tricks, -_FOLLOWED_BACK)[-_FOLLOWED_BACK], 1)
        longest = np.flatnonzero(tricks >= least)
        longest = longest[np.argsort(-tricks[longest], kind="stable")][:_FOLLOWED_BACK]
        games = [self.longest_relative(game(deal), int(tricks[deal])) for deal in longest.tolist()]
        return list(map(self._found, [*games, *map(game, np.flatnonzero(is_endless)[:_MOST_ENDLESS])]))

    def longest_relative(self, game: Array, tricks: int) -> Array:
        """The longest deal that has the same last trick as `game`, which lasts `tricks` tricks."""
        last = self._replayer.after(game, tricks - 1)
        stack, work, best = (
            np.empty((_STACK, NODE), np.int64),
            np.zeros((4, NODE), np.int64),
            np.zeros(NODE, np.int64),
        )
        leader, other = (pack_in(last, seat) for seat in (last[SEAT], 1 - last[SEAT]))
        stack[0] = *packed(leader), len(leader), *packed(other), len(other), 0
        longest_deal(stack, work, best, self._run.stop)
        node = best.tolist()
        attacks = node[LEADER + ATTACKS] | node[OTHER + ATTACKS] << node[LEADER + SIZE]
        asks = node[LEADER + ASKS] | node[OTHER + ASKS] << ASK_BITS * node[LEADER + ATTACKS].bit_count()
        return unpacked(game, attacks, asks) if node[LEADER + SIZE] else game

    def _found(self, game: Array) -> Found:
        """Every figure that is reported comes from playing the deal forwards."""
        return Found(
            self._rules.marked([pack_in(game, seat) for seat in range(2)]), self._replayer.course(game)
        )
