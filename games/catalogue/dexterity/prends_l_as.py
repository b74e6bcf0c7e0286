from coupsur.games.contract.skill import Handicap, Measure, one_figure
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.families.dexterity import reflexes
from coupsur.games.families.dice.seats import players


class PrendsLAs(reflexes.ReflexRules):
    """The whole pack is dealt, and the players turn cards onto one pile. The first to slap an ace takes the pile, and
    shuffles it into their pack. Whoever slaps another card shares the pile among the others, and leads. A player
    with no card has one more ace at which to get back in. The winner is whoever holds all the cards.
    """

    name, family = "prends-l-as", "slapping"
    options = (
        players(2, 5),
        reflexes.SKILL,
        reflexes.SPREAD,
        reflexes.slip_option("0.005", "How often a player slaps a card that is no ace."),
        reflexes.cards_option(),
        one_figure(
            "limit",
            None,
            "The book's time limit: once so many cards are played, the largest pack wins.",
            Measure("cards", 1, 50_000, True),
        ),
    )
    assumptions = (
        reflexes.REACTION_MODEL,
        "Whoever takes the pile leads. Cards that a slip hands over are shuffled in too.",
        "Of several who slap a wrong card, one at random pays. A player with no card may slip, and may be given cards.",
    )

    def setup(self) -> None:
        super().setup()
        self.cards = self.dealt(is_whole_pack=True)

    def handicaps(self) -> list[Handicap]:
        seats = len(self.sides)
        return [
            Handicap(
                "cards", range(CARDS_IN_A_PACK + 1 - seats, 0, -1), CARDS_IN_A_PACK // seats, CARDS_IN_A_PACK
            )
        ]
