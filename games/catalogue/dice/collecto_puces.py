from collections.abc import Sequence
from math import comb

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import NEW_TURN, OWN, SEAT, WON
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.families.dice.seats import PLAYERS, Own, Seats, players

_OTHER = 3  # the index of the throw `other`. Any other throw gives away as many counters as its index


@kernel
def after_throw(data: Array, position: Array, throw: int) -> int:
    seat, count = position[SEAT], data[PLAYERS]
    if throw != _OTHER:
        if position[OWN + seat] > 1:
            position[OWN + (seat + 1) % count] += throw
        position[OWN + seat] = max(position[OWN + seat] - 2, 0)
    holders = 0
    for distance in range(count, 0, -1):
        if position[OWN + (seat + distance) % count]:
            holders += 1
            position[SEAT] = (seat + distance) % count
    return WON if holders == 1 else NEW_TURN


class CollectoPuces(Seats):
    """Each player starts with two counters, and throws two dice. A double one puts two counters in the centre.
    A one and a six put one there and give one to the next player. A double six gives two to the next player.
    With a single counter, any of these throws puts it in the centre. A player with none does not throw, but may
    be given more. The last to hold a counter wins.

    A position gives each player's counters, then the side to move: `1 0 3 third`. A move is `1+1`, `1+6`, `6+6`
    or `other`.
    """

    name = "collecto-puces"
    unit = "counters"
    options = (
        players(2, 6),
        Option("counters", "2", "The counters of each player.", read=whole_number(1, 10)),
    )
    assumptions = (
        "A player with more than two counters parts with only two.",
        "A player with no counter is passed over, which is not counted as a turn.",
    )
    after_throw = staticmethod(after_throw)

    def setup(self) -> None:
        self.throws = {"1+1": 1, "1+6": 2, "6+6": 1, "other": 32}
        self.arrange((int(self.settings["counters"]),))
        self.goal = sum(self.start[OWN:])

    def show_seat(self, own: Own) -> str:
        return f"counters: {own[0]}"

    def victors(self, owns: Sequence[Own]) -> list[int] | None:
        if not 0 < sum(held for (held,) in owns) <= self.goal:
            raise ImpossiblePosition(f"the players hold from 1 to {self.goal} counters in all")
        holders = [seat for seat, (held,) in enumerate(owns) if held]
        return holders if len(holders) == 1 else None

    def check(self, owns: Sequence[Own], seat: int, stage: int) -> None:
        if not owns[seat][0]:
            raise ImpossiblePosition("a player with no counter does not throw")

    def reach(self, state: State) -> int:
        return self.players * comb(sum(state[OWN:]) + self.players, self.players)
