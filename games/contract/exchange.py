"""The notations in which other programs keep a game's positions and records, such as FEN and PDN.

A game's own `read` and `read_move` take them. What more a record needs, and all the writing, is an `Exchange`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import singledispatch

from coupsur.games.contract.errors import BadOption, InputError, excerpt
from coupsur.games.contract.rules import Rules, State

# As in [Event "A match"]. Programs forget to escape a quote, and word processors curl it.
TAG = re.compile(r'\[[ \t]*(?P<name>[A-Za-z]\w{0,40})[ \t]*["“](?P<value>[^\n]{0,2000}?)["”][ \t]*\]')
Tags = Mapping[str, str]  # by their names, in lower case


class Exchange(ABC):
    record: str  # the name of the notation of a whole game: `pdn` or `pgn`
    listings: tuple[str, ...] = ()  # of those that give a game as a line for each position
    is_annotated = True  # whether the programs that read a record take comments in it

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @abstractmethod
    def fen(self, history: Sequence[State]) -> str:
        """Of the last of these positions, each of which follows the one before."""

    @abstractmethod
    def move(self, state: State, child: State) -> str:
        """As a record writes it."""

    @abstractmethod
    def result(self, winner: int | None) -> str:
        """Of a game that has ended. None is a draw."""

    @abstractmethod
    def heading(self, start: State, result: str) -> dict[str, str]:
        """The tags of a record."""

    def ending(self, result: str) -> str:
        """What follows the last move."""
        return f" {result}"

    def listing(self, history: Sequence[State]) -> list[str]:
        """A line for each position, where `listings` names any."""
        raise NotImplementedError

    def is_listed(self, line: str) -> bool:
        """Whether this is such a line."""
        return False

    def opened(self, tags: Tags, moves: Sequence[str]) -> tuple[State | None, Sequence[str]]:
        """Where a record's tags say that it begins, and its moves as `read_move` takes them."""
        check_tags(self.rules, tags)
        return self.rules.read(tags["fen"]) if tags.get("fen") else None, moves

    def colours(self) -> str:
        """How the field's names for the sides differ from ours, if they do."""
        return ""

    def doubt(self, tags: Tags) -> str:
        """A sentence to follow the refusal of a move, where the record may be of other rules."""
        return ""


@singledispatch
def exchange_of(rules: Rules) -> Exchange | None:
    """None for a game that has only our own notation."""
    return None


def rules_tag(rules: Rules) -> str:
    """Our own tag, for rules that the field has no name for. It is what a command takes."""
    settings = {key: value for key, value in rules.settings.items() if key != "squares"}  # it changes no rule
    return " ".join([rules.name, *(f"-r {key}={value}" for key, value in settings.items())])


def check_tags(rules: Rules, tags: Tags) -> None:
    """Refuse a record that we wrote under other rules, or whose SetUp tag belies its FEN tag."""
    if " -r " in (written := tags.get("rules", "")) and written != rules_tag(rules):
        raise BadOption(f"the game was played under other rules: give {excerpt(written, 300)}")
    if tags.get("setup") == "1" and not tags.get("fen"):
        raise InputError("the SetUp tag says that the game begins elsewhere, and no FEN tag says where")


def tags_in(text: str) -> list[tuple[str, str]]:
    return [(tag["name"].lower(), tag["value"].strip()) for tag in TAG.finditer(text)]
