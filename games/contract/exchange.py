"""The notations in which other programs keep a game's positions and records, such as FEN and PDN.

A game's own `read` and `read_move` accept these notations. An `Exchange` does the rest: it reads the tags of
a record, and does all the writing.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import singledispatch

from coupsur.games.contract.errors import BadOption, InputError, excerpt
from coupsur.games.contract.rules import Rules, State

# A tag, such as [Event "A match"]. The pattern accepts unescaped and curly quotes, which real files have.
TAG = re.compile(r'\[[ \t]*(?P<name>[A-Za-z]\w{0,40})[ \t]*["“](?P<value>[^\n]{0,2000}?)["”][ \t]*\]')
Tags = Mapping[str, str]  # the value of each tag, by its name in lower case


class Exchange(ABC):
    record: str  # the name of the notation of a whole game: `pdn` or `pgn`
    listings: tuple[str, ...] = ()  # the names of the notations that write a game as one line per position
    is_annotated = True  # whether the programs that read this notation accept comments

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @abstractmethod
    def fen(self, history: Sequence[State]) -> str:
        """The FEN of the last position of `history`, the positions of a game in order."""

    @abstractmethod
    def move(self, state: State, child: State) -> str:
        """The move from `state` to `child`, as a record writes it."""

    @abstractmethod
    def result(self, winner: int | None) -> str:
        """The result of a finished game, as a record writes it. `winner` is None for a draw."""

    @abstractmethod
    def heading(self, start: State, result: str) -> dict[str, str]:
        """The tags of a record."""

    def ending(self, result: str) -> str:
        """What follows the last move."""
        return f" {result}"

    def listing(self, history: Sequence[State]) -> list[str]:
        """The game as one line per position. Required only if `listings` is not empty."""
        raise NotImplementedError

    def is_listed(self, line: str) -> bool:
        """Whether this line is a position in the form that `listing` writes."""
        return False

    def opened(self, tags: Tags, moves: Sequence[str]) -> tuple[State | None, Sequence[str]]:
        """Return a record's start (None if its tags give none), and its moves as `read_move` takes them."""
        check_tags(self.rules, tags)
        return self.rules.read(tags["fen"]) if tags.get("fen") else None, moves

    def colours(self) -> str:
        """A note on how this notation's names for the sides differ from ours. Empty if they do not."""
        return ""

    def doubt(self, tags: Tags) -> str:
        """A sentence to add to an illegal-move error, if the tags suggest that the game had other rules."""
        return ""


@singledispatch
def exchange_of(rules: Rules) -> Exchange | None:
    """The game's `Exchange`, or None if the game has only our own notation."""
    return None


def rules_tag(rules: Rules) -> str:
    """The value of our own Rules tag, for variants with no standard name: the game and its `-r` options."""
    settings = {key: value for key, value in rules.settings.items() if key != "squares"}  # it changes no rule
    return " ".join([rules.name, *(f"-r {key}={value}" for key, value in settings.items())])


def check_tags(rules: Rules, tags: Tags) -> None:
    """Refuse a record whose Rules tag names other rules, or whose SetUp tag calls for a missing FEN tag."""
    if " -r " in (written := tags.get("rules", "")) and written != rules_tag(rules):
        raise BadOption(f"the game was played under other rules: give {excerpt(written, 300)}")
    if tags.get("setup") == "1" and not tags.get("fen"):
        raise InputError("the SetUp tag says that the game begins elsewhere, and no FEN tag says where")


def tags_in(text: str) -> list[tuple[str, str]]:
    return [(tag["name"].lower(), tag["value"].strip()) for tag in TAG.finditer(text)]
