"""Games of dexterity, speed or words.

They have no moves to list. Their odds come from a model of the players.
"""

import math
import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from coupsur.games.contract.errors import BadOption, InputError, UnreadablePosition, excerpt
from coupsur.games.contract.moves import has_choices
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import ONGOING, Rules, State
from coupsur.games.contract.sides import ORDINALS
from coupsur.games.contract.traits import Traits, traits_of

CHANCE_UNIT = "a chance"
_FIGURE = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?)(.*)")
_SHORT_UNITS = {"degrees": ("°", "deg", "degree"), "per cent": ("%",)}


@dataclass(frozen=True)
class Measure:
    """The unit and the range of an option's numbers."""

    unit: str
    least: float
    most: float
    is_whole: bool = False

    def __str__(self) -> str:
        span = f"from {self.least:g} to {self.most:g}"
        if self.unit == CHANCE_UNIT:
            return f"a chance {span}"
        return f"a {'whole ' * self.is_whole}number{f' of {self.unit},' * bool(self.unit)} {span}"

    def one(self, text: str) -> str:
        """Check one number, which may be followed by its unit, and return it in its standard spelling."""
        figure = math.nan
        if found := _FIGURE.fullmatch(text.strip().lower()):
            unit = found[2].strip()
            if unit in ("", self.unit, *_SHORT_UNITS.get(self.unit, ())):
                figure = float(found[1])
            elif unit == "%" and self.unit == CHANCE_UNIT:
                figure = float(found[1]) / 100
        if not self.least <= figure <= self.most or (self.is_whole and not figure.is_integer()):
            raise InputError(f"{excerpt(text.strip())} is not {self}")
        return f"{figure + 0:.10g}"

    def several(self, text: str) -> str:
        figures = re.split(r"\s*[,;]\s*|\s+(?=[-+.0-9])", text.strip(" []()"))
        return ",".join(map(self.one, figures))


@dataclass(frozen=True)
class SeatOption(Option):
    """An option that takes one number for all the seats, or one for each."""

    measure: Measure = Measure("", 0, 0)


def by_seat(name: str, default: str | None, meaning: str, measure: Measure) -> SeatOption:
    said = f"{meaning} It is {measure}: one for all, or one for each seat."
    return SeatOption(name, default, said, read=measure.several, measure=measure)


def one_figure(name: str, default: str | None, meaning: str, measure: Measure) -> Option:
    return Option(name, default, f"{meaning} It is {measure}.", read=measure.one)


class Handicap(NamedTuple):
    option: str  # the name of a `SeatOption`
    steps: Sequence[int]  # the values that a seat may be given, from the easiest to the hardest
    even: int  # the value that every seat has in a game without a handicap
    total: int | None = None  # the required sum of all the seats' values, as when they share one pack


class SkillRules(Rules):
    """The base of games of skill.

    Each family defines its state as a named tuple whose first field is the seat to move. The state is never
    passed to a kernel.
    """

    traits = Traits(chance=True)
    moves: Any = None
    start: Any = (0,)
    records: ClassVar[str | None] = None  # what `fit` reads: throws, flicks, times, words or chances

    def setup(self) -> None:
        self.sides = ORDINALS[: int(self.settings.get("players", 2))]
        self.figures = {
            option.name: self._for_each_seat(option)
            for option in self.options
            if isinstance(option, SeatOption) and option.name in self.settings
        }

    def _for_each_seat(self, option: SeatOption) -> tuple[float, ...]:
        figures, seats = tuple(map(float, self.settings[option.name].split(","))), len(self.sides)
        if len(figures) not in (1, seats):
            raise BadOption(
                f"option '{option.name}' has {len(figures)} figures, for {seats} seats. Give one figure, or one for "
                f"each seat. Each is {option.measure}, and commas part them, so a decimal mark is a dot. "
                "A sweep takes --vary once for each row"
            )
        return figures * (seats // len(figures))

    def counts(self, option: str) -> tuple[int, ...]:
        return tuple(map(int, self.figures[option]))

    @property
    @abstractmethod
    def model(self) -> str:
        """What is assumed of the players, in a sentence."""

    def handicaps(self) -> list[Handicap]:
        """The ways to make the game even, the most natural first."""
        return []

    def read(self, text: str) -> Any:
        return self.start if text.strip().lower() == "start" else self.read_written(text)

    def read_written(self, text: str) -> Any:
        """Read a position in the game's own notation, if it has one."""
        raise UnreadablePosition(
            f"{self.name} is answered only from its start, so it takes no position. "
            "Its options describe the players"
        )

    def write(self, state: Any) -> str:
        return "start"

    def side_to_move(self, state: Any) -> int:
        return state[0]

    def result(self, state: State) -> int:
        """Always ONGOING, because `read` refuses a finished game."""
        return ONGOING

    def children(self, state: State) -> list[State]:
        raise no_moves(self)


@has_choices.register
def _(rules: SkillRules) -> bool:
    """Whether the players can be given a policy."""
    return bool(rules.policies)


def no_moves(rules: Rules, question: str = "this") -> InputError:
    has_positions = rules.write(rules.start) != "start"
    advice = f", `coupsur analyse {rules.name}` says what to play" * has_positions
    return InputError(
        f"{question} needs a game whose moves can be listed, and {rules.name} is a game of hand, speed or words, "
        f"answered under a model of its players. `coupsur odds {rules.name}` gives each seat's chance{advice}, "
        f"and `coupsur rules {rules.name}` describes the model."
    )


def require_skill(rules: Rules, question: str) -> SkillRules:
    if isinstance(rules, SkillRules):
        return rules
    command = "odds" if traits_of(rules).is_uncertain else "solve"
    raise InputError(
        f"{question} is for a game of hand, speed or words, and {rules.name} needs no model of its players. "
        f"See `coupsur {command} {rules.name}`."
    )


def require_moves(rules: Rules, question: str = "this") -> Rules:
    if isinstance(rules, SkillRules):
        raise no_moves(rules, question)
    return rules
