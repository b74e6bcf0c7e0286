import re
from typing import Any, NamedTuple

from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.skill import CHANCE_UNIT, Measure, SkillRules, by_seat
from coupsur.games.families.dexterity.notation import parts_of, seat_named, written_parts
from coupsur.games.families.dice.seats import players

MODEL = "Each living bystander sees a wink with the chance `skill`, apart from the others, and then accuses."


class Circle(NamedTuple):
    turn: int  # the innocent player who asks for advice
    dead: tuple[int, ...] = ()


class Assassin(SkillRules):
    """One player is secretly the assassin, and kills the others one by one with a wink. Anyone may accuse a player:
    the accuser wins if that is the assassin, and is out if not. The assassin wins when only one other is left.

    A position names those who were winked at, and the innocent player who asks when to accuse:
    `dead: third fifth; turn: second`.
    """

    name, family = "assassin", "winks"
    records, start = "chances", Circle(0)
    options = (
        players(4, 12),
        by_seat(
            "skill", "0.1", "How often a bystander sees a wink. More is better.", Measure(CHANCE_UNIT, 0, 1)
        ),
    )
    assumptions = (
        MODEL,
        "The assassin picks each victim at random, since any rule would give a clue. The last wink can be seen too.",
        "Of several who see a wink, one at random accuses first. The odds are for players who accuse only on sight, "
        "and the advice is the best reply to them.",
    )

    @property
    def model(self) -> str:
        return MODEL

    def read_written(self, text: str) -> Any:
        parts = parts_of(text, ("dead", "turn"), self.sides, "dead: third; turn: second", {"morts": "dead"})
        dead = sorted(
            {seat_named(word, self.sides) for word in re.findall(r"[^\s,]+", parts.get("dead", ""))}
        )
        alive = [seat for seat in range(len(self.sides)) if seat not in dead]
        if len(alive) < 3:
            raise ImpossiblePosition("fewer than three are alive, so the game is over")
        turn = seat_named(parts["turn"], self.sides) if "turn" in parts else alive[0]
        if turn in dead:
            raise ImpossiblePosition(f"{self.sides[turn]} is dead, and can accuse nobody")
        if dead and sum(self.figures["skill"][seat] == 1 for seat in alive) > 1:
            raise ImpossiblePosition(
                "players who see every wink are alive, so the first one would have ended the game"
            )
        if dead and self.figures["skill"][turn] == 1:
            raise ImpossiblePosition(
                f"{self.sides[turn]} sees every wink, so the first one would have ended the game"
            )
        return Circle(turn, tuple(dead))

    def write(self, state: Any) -> str:
        return written_parts(
            {"dead": [self.sides[seat] for seat in state.dead], "turn": [self.sides[state.turn]]}
        )
