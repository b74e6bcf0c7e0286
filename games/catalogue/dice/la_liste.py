import re

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import OWN
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.dice.lanes import Lanes
from coupsur.games.families.dice.seats import Own, number, players

ALL = 0b111111  # a place has a bit for each number crossed out, and above them the turn count for `relax`


class LaListe(Lanes):
    """Each player lists the numbers 1 to 6. Throw one die and cross its number out; if it is crossed out
    already, write it again. The first with an empty list wins.

    A position gives the numbers still on each list, then the side to move: `1356 24 second`. An empty list is
    `-`. With `relax`, a list is followed by the turns that its player has had, as in `1356:4`.
    """

    name = "la-liste"
    options = (
        players(1, 6),
        Option(
            "relax",
            None,
            "After this many turns each, numbers are no longer written again.",
            read=whole_number(0, 100),
        ),
    )

    def setup(self) -> None:
        self.relax = int(self.settings.get("relax", 0))
        self.lay_out(ALL, places=(ALL + 1) * (self.relax + 1))

    def advance(self, place: int, throw: str) -> int:
        turns, crossed = divmod(place, ALL + 1)
        bit = 1 << int(throw) - 1
        crossed = crossed | bit if "relax" in self.settings and turns == self.relax else crossed ^ bit
        return self._place(crossed, turns + 1)

    def _place(self, crossed: int, turns: int) -> int:
        return ALL if crossed == ALL else crossed + (ALL + 1) * min(turns, self.relax)

    def write_place(self, place: int) -> str:
        listed = "".join(str(bit + 1) for bit in range(6) if not place >> bit & 1)
        return f"{listed}:{place // (ALL + 1)}" if listed and self.relax else listed or "-"

    def read_place(self, text: str) -> int:
        listed, _, turns = text.partition(":")
        if not re.fullmatch(r"[1-6]+|-", listed) or len(set(listed)) < len(listed):
            raise InputError("a list has numbers from 1 to 6, each once, or is - when empty")
        crossed = ALL - sum(1 << int(digit) - 1 for digit in listed.strip("-"))
        return self._place(crossed, number(turns or "0", 0, 10**6, "a number of turns"))

    def show_seat(self, own: Own) -> str:
        return f"list: {self.write_place(own[0])}"

    def columns(self, positions: Array) -> dict[str, Array]:
        left = np.bitwise_count(~positions[:, OWN:] & ALL).astype(np.int64)
        return {f"left_{side}": left[:, seat] for seat, side in enumerate(self.sides)}
