from coupsur.games.contract.skill import Handicap
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.families.dexterity import reflexes
from coupsur.games.families.dice.seats import players


class SalutAuxCartes(reflexes.ReflexRules):
    """The players have equal packs, and turn cards onto one pile. A jack, a queen, a king and an ace each call for
    their own greeting. Those who get it wrong share the pile, and if none does, the slowest takes it. The first to
    have no card wins.
    """

    name, family = "salut-aux-cartes", "greetings"
    options = (
        players(6, 12),
        reflexes.SKILL,
        reflexes.SPREAD,
        reflexes.slip_option("0.05", "How often a player makes the wrong greeting, or none."),
        reflexes.cards_option(),
    )
    assumptions = (
        reflexes.REACTION_MODEL,
        "A last card that calls for a greeting wins only once the pile has gone to someone else.",
        "Play goes on round the table, whoever takes the pile.",
    )

    def setup(self) -> None:
        super().setup()
        self.cards = self.dealt(is_whole_pack=False)

    def handicaps(self) -> list[Handicap]:
        each = CARDS_IN_A_PACK // len(self.sides)
        return [Handicap("cards", range(1, each + 1), each)]
