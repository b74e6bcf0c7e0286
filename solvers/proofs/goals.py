"""What must be shown to prove a value.

The hero is the side to move in the position that is proven. A finished game has a worth to the hero: its margin in a
game with points, and else 1, 0 or -1. Endless play is worth 0. A strategy for the hero bounds the worth from below,
and one for all the other sides together bounds it from above.
"""

from typing import NamedTuple

from coupsur.games.contract.errors import BadProof
from coupsur.games.contract.rules import Rules
from coupsur.games.contract.traits import MOST_MARGIN, traits_of


class Goal(NamedTuple):
    """A claim that the *prover* can make the game worth at least `least` to itself.

    The prover is the hero if `is_heros`, and otherwise all the other sides together.
    """

    hero: int
    is_heros: bool
    least: int

    @property
    def allows_endless_play(self) -> bool:
        return self.least <= 0


def goals_of(rules: Rules, hero: int, value: str, margin: int | None) -> list[Goal]:
    """The goals that together prove the value, and the margin if one is given. The hero's comes first."""
    if len(rules.sides) == 1:
        if value == "draw" or margin is not None:
            raise BadProof("a puzzle is either won or lost, and has no margin")
        return [Goal(hero, True, 1) if value == "win" else Goal(hero, False, 0)]
    # Under some rules, a game that would be drawn counts as a win for one side.
    level = "draw" if rules.endless_winner is None else "win" if rules.endless_winner == hero else "loss"
    if margin is not None:
        if not traits_of(rules).points:
            raise BadProof(f"it gives a margin, and {rules.name} has no points")
        if abs(margin) > MOST_MARGIN or value != ("win" if margin > 0 else "loss" if margin < 0 else level):
            raise BadProof(f"no {value} has its margin")
        return [Goal(hero, True, margin), Goal(hero, False, -margin)]
    if value != "draw":
        return [Goal(hero, value == "win", 0 if value == level else 1)]
    if level != "draw":
        raise BadProof("these rules have no draw")
    return [Goal(hero, True, 0), Goal(hero, False, 0)]
