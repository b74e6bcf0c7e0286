from collections.abc import Sequence

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import NEXT, OWN, SEAT, THROW, TIED, WON, Contest, dice
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import State
from coupsur.games.families.dice.seats import PLAYERS, Own, Seats, number, players

ROUNDS = 11


@kernel
def after_throw(data: Array, position: Array, throw: int) -> int:
    seat, total, thrown = position[SEAT], throw + 2, OWN + data[PLAYERS] + position[SEAT]
    position[thrown] += 1
    needed = position[thrown] + 1
    position[OWN + seat] += total if position[thrown] == 1 else needed * (total >= needed)
    if position[thrown] < ROUNDS or seat < data[PLAYERS] - 1:
        return NEXT
    best, leaders = -1, 0
    for player in range(data[PLAYERS]):
        if position[OWN + player] > best:
            best, leaders, position[SEAT] = position[OWN + player], 0, player
        leaders += position[OWN + player] == best
    return WON if leaders == 1 else TIED


class GrandButin(Seats):
    """Each player throws two dice eleven times, once a round. The first throw scores its sum. The second scores
    3 if it makes at least 3, the third scores 4 if it makes at least 4, and so on up to 12. The highest total
    wins.

    A position gives each player's points and throws made, then the side to move: `14:3 9:2 second`.
    """

    name = "grand-butin"
    options = (players(1, 6),)
    assumptions = ("If the highest total is shared, the game is a tie.",)
    throws = dice(2)
    after_throw = staticmethod(after_throw)

    def setup(self) -> None:
        self.arrange((0, 0))

    def write_seat(self, own: Own) -> str:
        return f"{own[0]}:{own[1]}"

    def read_seat(self, text: str) -> Own:
        points, _, made = text.partition(":")
        thrown = number(made, 0, ROUNDS, "a number of throws")
        least, most = (2, 12 + sum(range(3, thrown + 2))) if thrown else (0, 0)
        return number(points, least, most, f"a score after {thrown} throws"), thrown

    def show_seat(self, own: Own) -> str:
        return f"points: {own[0]}, throws: {own[1]} of {ROUNDS}"

    def victors(self, owns: Sequence[Own]) -> list[int] | None:
        if any(thrown < ROUNDS for _, thrown in owns):
            return None
        return [seat for seat, own in enumerate(owns) if own == max(owns)]

    def check(self, owns: Sequence[Own], seat: int, stage: int) -> None:
        if any(thrown != owns[seat][1] + (other < seat) for other, (_, thrown) in enumerate(owns)):
            raise ImpossiblePosition("those before the side to move have thrown once more than the others")

    def reach(self, state: State) -> int:
        rounds = range(self.owns(state)[-1][1] + 1, ROUNDS + 1)
        return self.players * sum((11 + sum(range(3, played + 2))) ** self.players for played in rounds)

    def apart(self, state: State) -> Contest:
        alone = self.alone()
        return Contest(
            alone, [alone.joined([own], 0, WON if own[1] == ROUNDS else THROW) for own in self.owns(state)]
        )

    def score(self, state: State) -> int:
        return state[OWN]
