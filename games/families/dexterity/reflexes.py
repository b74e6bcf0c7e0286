"""What the games of reflexes share: the model of a reaction."""

from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.skill import CHANCE_UNIT, Measure, SeatOption, SkillRules, by_seat
from coupsur.games.equipment.cards import CARDS_IN_A_PACK

REACTION_MODEL = (
    "A player's reaction time is log-normal, with a median of `skill` ms and a standard deviation of `spread` in its "
    "logarithm, and the player makes a slip with the chance `slip`."
)
SKILL = by_seat("skill", "400", "The median reaction time. Less is better.", Measure("ms", 20, 20_000))
SPREAD = by_seat(
    "spread", "0.25", "The standard deviation of the logarithm of a reaction time.", Measure("", 0.02, 2)
)


def slip_option(default: str, meaning: str) -> SeatOption:
    return by_seat("slip", default, meaning, Measure(CHANCE_UNIT, 0, 0.5))


def cards_option() -> SeatOption:
    meaning = "The cards dealt to a player. Without it, the pack is shared out."
    return by_seat("cards", None, meaning, Measure("cards", 1, CARDS_IN_A_PACK - 1, True))


class ReflexRules(SkillRules):
    records = "times"

    @property
    def model(self) -> str:
        return REACTION_MODEL

    def dealt(self, is_whole_pack: bool) -> tuple[int, ...]:
        """How many cards each seat gets.

        Unless the whole pack is dealt, the remainder of an even share is left out.
        """
        each, over = divmod(CARDS_IN_A_PACK, len(self.sides))
        if "cards" not in self.figures:
            return tuple(each + (is_whole_pack and seat < over) for seat in range(len(self.sides)))
        total = sum(cards := self.counts("cards"))
        if total > CARDS_IN_A_PACK or (is_whole_pack and total < CARDS_IN_A_PACK):
            raise BadOption(f"option 'cards' deals {total} cards, and the pack has {CARDS_IN_A_PACK}")
        return cards
