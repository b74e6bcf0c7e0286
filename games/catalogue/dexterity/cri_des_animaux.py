from coupsur.games.families.dexterity import reflexes
from coupsur.games.families.dice.seats import players


class CriDesAnimaux(reflexes.ReflexRules):
    """The players have equal packs, and each turns cards onto a pile of their own. When two piles show the same rank,
    the first of the two players to make the other's animal cry takes the other's pile. Once every card is turned,
    the largest pile wins.
    """

    name, family = "cri-des-animaux", "cries"
    options = (
        players(2, 8),
        reflexes.SKILL,
        reflexes.SPREAD,
        reflexes.slip_option("0.05", "How often a player makes the wrong cry."),
    )
    assumptions = (
        reflexes.REACTION_MODEL,
        "A wrong cry loses the duel. If both cries are wrong, the two cry again.",
        "A pile that is won goes under the winner's own. Cards that cannot be dealt evenly are left out.",
    )

    def setup(self) -> None:
        super().setup()
        self.cards = self.dealt(is_whole_pack=False)
