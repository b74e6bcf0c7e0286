"""Races along one track of numbered squares, with links, traps and second throws.

A seat's words are its square and the turns that it has still to miss.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.dice import CHOOSE, NEXT, OWN, SEAT, THROW, WON, Race, dice
from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.families.dice.race_boards import MOST_WAIT, START, read_layout
from coupsur.games.families.dice.seats import MOST_RACERS, PLAYERS, Own, Seats, number, players, unsigned

_OCCUPIED = ("share", "next", "swap", "start")
_SHARE, _GO_ON, _SWAP, _SEND_BACK = range(4)
_STAY = -1  # where a throw leads if the piece may not move
_LONGEST_THROW, _MOST_THROWS = 12, 16

# The layout of `data`: five numbers, a row for each throw, and then rows for _STAY, for each square and for
# the squares just past the last.
_LAST, _START, _MEETING, _SECOND_THROW = 1, 2, 3, 4
_THROW_ROWS, _STEPS, _IS_DOUBLE = 5, 0, 1
_SQUARE_ROWS, _LEADS_TO, _WAIT, _THROWS_AGAIN, _IS_PRISON = _THROW_ROWS + 2 * _MOST_THROWS + 4, 0, 1, 2, 3


def track_options(board: str, last: int, **defaults: str) -> tuple[Option, ...]:
    """The options of a track game. `board` names the game's own layout, whose last square is `last`."""

    def option(name: str, text: str, *choices: str) -> Option:
        return Option(name, defaults[name], text, choices)

    return (
        players(1, MOST_RACERS),
        Option(
            "board",
            board,
            "The special squares, or a file of them: '4 14' is a link, and there are also '9 again', "
            "'31 miss 1', '52 prison 2' and 'last 63'.",
            (board,),
            lambda text: str(read_layout(text, last)),
            file=True,
        ),
        option("dice", "The number of dice.", "1", "2"),
        option("start", "The square on which pieces start; 0 is off the board.", "0", "1"),
        option("doubles", "Whether a double earns another throw.", "yes", "no"),
        option(
            "again", "Whether a second throw is always taken, or is the player's choice.", "always", "choice"
        ),
        option(
            "overshoot",
            "A throw past the last square is lost, bounces back, or wins.",
            "stay",
            "bounce",
            "win",
        ),
        option(
            "occupied",
            "On meeting another piece: share the square, go on to the next, or capture it, which sends it to "
            "where you came from (swap) or to the start.",
            *_OCCUPIED,
        ),
    )


@step
def about(data: Array, square: int, column: int) -> int:
    return data[unsigned(_SQUARE_ROWS + 4 * square + column)]


@step
def rival_on(data: Array, position: Array, square: int) -> int:
    """The other seat that stands on the square, or -1. The start has room for all."""
    rival = -1
    for seat in range(MOST_RACERS):
        if seat < data[PLAYERS] and (position[OWN + seat] == square) & (seat != position[SEAT]):
            rival = seat
    return -1 if square == data[_START] else rival


@step
def is_taken(data: Array, position: Array, square: int) -> bool:
    """Whether any piece, even the mover's own, is on the square.

    It is quick, as no branch depends on the position.
    """
    taken = False
    for seat in range(MOST_RACERS):
        if seat < data[PLAYERS]:
            taken |= position[OWN + seat] == square
    return taken


@step
def meet(data: Array, position: Array, square: int) -> int:
    """Settle an arrival on a square that may be taken. Return where the piece stops."""
    for _ in range(data[PLAYERS]):
        rival = rival_on(data, position, square)
        if rival < 0:
            return square
        if data[_MEETING] != _GO_ON:
            position[OWN + rival] = (
                position[OWN + position[SEAT]] if data[_MEETING] == _SWAP else data[_START]
            )
            position[OWN + data[PLAYERS] + rival] = 0
            return square
        square = about(data, square + 1, _LEADS_TO)
    return _STAY  # a link keeps leading back to the same pieces


@kernel
def after_throw(data: Array, position: Array, throw: int) -> int:
    piece, wait = unsigned(OWN + position[SEAT]), unsigned(OWN + data[PLAYERS] + position[SEAT])
    if position[wait]:
        position[wait] -= 1
        return NEXT
    again = data[unsigned(_THROW_ROWS + 2 * throw + _IS_DOUBLE)]
    square = about(data, position[piece] + data[unsigned(_THROW_ROWS + 2 * throw + _STEPS)], _LEADS_TO)
    if data[_MEETING] != _SHARE and is_taken(data, position, square):
        square = meet(data, position, square)
    position[piece] += (square - position[piece]) * (square != _STAY)  # a branch would be mispredicted
    if square == data[_LAST]:
        return WON
    if about(data, square, _IS_PRISON):
        for other in range(MOST_RACERS):
            if other < data[PLAYERS] and position[OWN + other] == square:
                position[OWN + data[PLAYERS] + other] = 0
    position[wait] = about(data, square, _WAIT)
    again = (again | about(data, square, _THROWS_AGAIN)) & (position[wait] == 0)
    return data[_SECOND_THROW] if again else NEXT


@kernel
def throw_or_stop(data: Array, position: Array, choice: int) -> int:
    return NEXT if choice else THROW


@kernel
def always_throw(data: Array, position: Array, policy: int) -> int:
    return 0


class Track(Seats):
    family = "track"
    unit = "square"
    boards: ClassVar[Mapping[str, str]]  # the game's own layout, by its name
    after_throw = staticmethod(after_throw)
    after_choice = staticmethod(throw_or_stop)
    pick = staticmethod(always_throw)

    def setup(self) -> None:
        settings = self.settings
        self.layout = read_layout(self.boards.get(settings["board"], settings["board"]), 0)
        self.goal, self.first = self.layout.last, int(settings["start"])
        self.throws = dice(int(settings["dice"]))
        if settings["dice"] == "2" and settings["doubles"] == "yes":
            plain = {total: ways - (int(total) + 1) % 2 for total, ways in self.throws.items()}
            self.throws = {t: ways for t, ways in plain.items() if ways} | {
                f"{n}+{n}": 1 for n in range(1, 7)
            }
        if settings["again"] == "choice":
            if settings["players"] == "1":
                raise BadOption("again=choice needs a rival to beat: give players=2 or more")
            self.choices, self.policies = ("throw", "stop"), {"always": "take every second throw"}
        throws = [n for name in self.throws for n in (sum(map(int, name.split("+"))), int("+" in name))]
        self.arrange(
            (self.first, 0),
            self.goal,
            self.first,
            _OCCUPIED.index(settings["occupied"]),
            CHOOSE if self.choices else THROW,
            *throws,
            *[0] * (2 * _MOST_THROWS - len(throws)),
            *(n for square in range(_STAY, self.goal + _LONGEST_THROW + 1) for n in self._row(square)),
        )

    def _row(self, square: int) -> tuple[int, int, int, int]:
        kind, turns = self.layout.effects.get(square, ("", 0))
        if square > self.goal:
            bounced = max(2 * self.goal - square, self.first)
            square = {"stay": _STAY, "bounce": bounced, "win": self.goal}[self.settings["overshoot"]]
        end = self.layout.destination(square)
        return self.first if end == START else end, turns, kind == "again", kind == "prison"

    def misses_turn(self, state: State) -> bool:
        return self.owns(state)[state[SEAT]][1] > 0

    def write_seat(self, own: Own) -> str:
        return f"{own[0]}+{own[1]}" if own[1] else str(own[0])

    def read_seat(self, text: str) -> Own:
        where, _, missed = text.partition("+")
        square = number(where, self.first, self.goal, "a square")
        wait = number(missed or "0", 0, MOST_WAIT, "a number of turns to miss")
        if square != self.first and square in self.layout.links:
            raise ImpossiblePosition(f"no piece stays on {square}, which leads to {self._row(square)[0]}")
        if wait > self._row(square)[1]:
            raise ImpossiblePosition(f"square {square} costs {self._row(square)[1]} turns, not {wait}")
        return square, wait

    def show_seat(self, own: Own) -> str:
        return super().show_seat(own) + (f", turns to miss: {own[1]}" if own[1] else "")

    def check(self, owns: Sequence[Own], seat: int, stage: int) -> None:
        squares = [square for square, _ in owns if square != self.first]
        if self.settings["occupied"] != "share" and len(set(squares)) < len(squares):
            raise ImpossiblePosition("two pieces cannot share a square")
        if stage == CHOOSE and owns[seat][1]:
            raise ImpossiblePosition("a player who must miss a turn has no second throw")

    def reach(self, state: State) -> int:
        places = self.goal - len(self.layout.links) + sum(turns for _, turns in self.layout.effects.values())
        return self.players * places**self.players * (2 if self.choices else 1)

    def apart(self, state: State) -> Race | None:
        has_prison = any(kind == "prison" for kind, _ in self.layout.effects.values())
        if has_prison or self.choices or self.settings["occupied"] != "share":
            return None
        alone = self.alone()
        return Race(alone, [alone.joined([own]) for own in self.owns(state)], [1] * self.players, ())
