"""Traits: how a game departs from two sides that alternate, with no luck and nothing hidden."""

from dataclasses import dataclass
from typing import Any

CHANCE = 255
"""The value of the seat to move at a chance move: no player is to move, and one move is picked at random."""
MOST_SEATS = 100
MOST_MARGIN = 100_000  # points


@dataclass(frozen=True, kw_only=True)
class Traits:
    """A game declares these as `traits`. With any of them, `position[turn_word]` holds the seat to move.

    - `extra_turns`: a side may move several times running.
    - `points`: the kernel `points` scores a finished game, and each side plays for the widest margin.
    - `chance`: where the seat to move is CHANCE, every row that `moves` writes is equally likely.
    - `hidden`: the kernel `observe` gives what a seat sees. Simultaneous moves are hidden turns.
    """

    extra_turns: bool = False
    points: bool = False
    chance: bool = False
    hidden: bool = False

    @property
    def reads_turn(self) -> bool:
        """Whether the position says who moves next, so that the sides need not alternate."""
        return self.extra_turns or self.points or self.is_uncertain

    @property
    def is_uncertain(self) -> bool:
        """Whether there is chance or hidden information, so that a position has odds and no value."""
        return self.chance or self.hidden


def traits_of(rules: Any) -> Traits:
    """The traits of a game or of its class.

    A game written for release 0.1.0 may use the name `traits` for something else, so the type is checked.
    """
    return rules.traits if isinstance(rules.traits, Traits) else Traits(chance=rules.has_chance)
