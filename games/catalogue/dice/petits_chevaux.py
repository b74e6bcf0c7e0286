from collections.abc import Sequence
from math import comb, prod

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import CHOOSE, OWN, STAGE
from coupsur.games.contract.errors import ImpossiblePosition, InputError
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State, words
from coupsur.games.families.dice import horses
from coupsur.games.families.dice.horses import STABLE, STEPS
from coupsur.games.families.dice.seats import Own, Seats, number, players


class PetitsChevaux(Seats):
    """Each player has four horses in a stable. A six brings one out to the player's start, or moves one that
    is out, and earns another throw. Horses may pass each other. Landing on a rival's horse sends it back to
    its stable; you may not land on your own.

    A horse needs an exact throw, or several smaller ones, to reach the last square of its lap. It then climbs
    six steps, by throwing 1, then 2, and so on, and goes home. The first to bring every horse home wins.

    A position gives each player's horses, such as `s.12.t3.h`: `s` in the stable, a square counted from that
    player's own start, `t3` on the third step, `h` home. A throw that awaits a choice follows them. A choice
    is written `s-1` or `12-18`; a move that is forced is made with its throw.
    """

    name = "petits-chevaux"
    family = "horses"
    options = (
        players(2, 4),
        Option("horses", "4", "The horses of each player.", read=whole_number(1, 4)),
        Option("length", "56", "The squares of the ring.", tuple(map(str, range(8, 57, 4)))),
        Option(
            "centre", "six", "A horse on the top step needs a six to go home, or is home.", ("six", "free")
        ),
        Option("six", "played", "Which sixes earn another throw: those played, or any.", ("played", "any")),
        Option("seating", "opposite", "Where two players sit.", ("opposite", "adjacent")),
    )
    assumptions = (
        "The ring has the usual 56 squares, with a start every 14. Two players sit opposite each other.",
        "A horse on the sixth step needs another six to reach the centre.",
        "A player who can move must. One whose horse is blocked by their own may move another.",
        "A six that cannot be played ends the turn.",
    )
    choices = tuple(map(str, range(STABLE + 1)))
    policies = horses.POLICIES
    after_throw = staticmethod(horses.after_throw)
    after_choice = staticmethod(horses.after_choice)
    allowed = staticmethod(horses.allowed)
    pick = staticmethod(horses.pick)

    def setup(self) -> None:
        settings = self.settings
        self.length, self.horses = int(settings["length"]), int(settings["horses"])
        gap = self.length // (2 if (settings["players"], settings["seating"]) == ("2", "opposite") else 4)
        self.starts = [seat * gap for seat in range(int(settings["players"]))]
        self.places = [str(square + 1) for square in range(self.length)]
        self.places += [f"t{step + 1}" for step in range(STEPS - (settings["centre"] == "free"))]
        flags = settings["centre"] == "six", settings["six"] == "any"
        self.arrange((0, self.horses), self.length, *flags, *self.starts)
        self.start += (0,)

    def in_play(self, own: Own) -> list[int]:
        return [bit for bit in range(len(self.places)) if own[0] >> bit & 1]

    def name_choice(self, state: State, choice: int) -> str:
        if choice == STABLE:
            return "s-1"
        end = choice + (1 if choice >= self.length - 1 else state[-1])
        return f"{self.places[choice]}-{[*self.places, 'h'][end]}"

    def write_seat(self, own: Own) -> str:
        out = ["s"] * own[1] + [self.places[bit] for bit in self.in_play(own)]
        return ".".join(out + ["h"] * (self.horses - len(out)))

    def read_seat(self, text: str) -> Own:
        names = text.split(".")
        if len(names) != self.horses or not set(names) <= {"s", "h", *self.places}:
            raise InputError(
                f"a player's {self.horses} horses are joined by dots, and each is s, a square from 1 to "
                f"{self.length}, a step from t1 to {self.places[-1]}, or h"
            )
        bits = [self.places.index(name) for name in names if name not in ("s", "h")]
        if len(set(bits)) < len(bits):
            raise ImpossiblePosition("two horses cannot share a square")
        return sum(1 << bit for bit in bits), names.count("s")

    def show_seat(self, own: Own) -> str:
        out = [self.places[bit] for bit in self.in_play(own)]
        return f"stable: {own[1]}, home: {self.horses - own[1] - len(out)}, out: {' '.join(out) or 'none'}"

    def show(self, state: State) -> str:
        return super().show(state) + (f"\n  The die shows {state[-1]}." if state[STAGE] == CHOOSE else "")

    def write_own(self, state: State) -> list[str]:
        return super().write_own(state) + ([str(state[-1])] if state[STAGE] == CHOOSE else [])

    def read_own(self, texts: Sequence[str], seat: int, stage: int) -> State:
        if stage != CHOOSE:
            return (*super().read_own(texts, seat, stage), 0)
        state = (*super().read_own(texts[:-1], seat, stage), number(texts[-1], 1, 6, "a throw"))
        if int(self.allowed(self.data, words(state))).bit_count() < 2:
            raise ImpossiblePosition(f"a throw of {state[-1]} leaves no choice here")
        return state

    def victors(self, owns: Sequence[Own]) -> list[int] | None:
        if len(home := [seat for seat, own in enumerate(owns) if not any(own)]) > 1:
            raise ImpossiblePosition("the game ends when the first player has every horse home")
        return home or None

    def check(self, owns: Sequence[Own], seat: int, stage: int) -> None:
        squares = [
            (start + bit) % self.length
            for start, own in zip(self.starts, owns, strict=True)
            for bit in self.in_play(own)
            if bit < self.length
        ]
        if len(set(squares)) < len(squares):
            raise ImpossiblePosition("two players' horses stand on the same square of the ring")

    def columns(self, positions: Array) -> dict[str, Array]:
        columns = {}
        for seat, side in enumerate(self.sides):
            columns[f"stable_{side}"] = stable = positions[:, OWN + self.players + seat]
            columns[f"home_{side}"] = self.horses - stable - np.bitwise_count(positions[:, OWN + seat])
        return columns

    def reach(self, state: State) -> int:
        """Estimate the positions to come.

        A horse on the ring may end up anywhere, and one on the stair only climbs.
        """
        ways, most = [], 0
        for own in self.owns(state):
            stair = (own[0] >> self.length).bit_count()
            free = own[0].bit_count() + own[1] - stair
            ways.append(comb(len(self.places) + 1 + free, free) * comb(STEPS + stair, stair))
            most = max(most, free + stair)
        return self.players * prod(ways) * (1 if most == 1 else 4)
