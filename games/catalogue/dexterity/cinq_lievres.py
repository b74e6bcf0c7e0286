from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.skill import Handicap, Measure, by_seat
from coupsur.games.families.dexterity.words import PACK, WORD_MODEL, WordRules
from coupsur.games.families.dice.seats import players


class CinqLievres(WordRules):
    """Each player draws eight cards, one at a turn, from a pack of the aces to the tens. The card's suit names a kind
    of word, and its number says how many to find: in 30 seconds up to five, and in a minute from six. Each word
    scores a point, and the highest total wins.
    """

    name, family = "cinq-lievres", "words"
    options = (
        players(2, 5),
        by_seat(
            "skill", "8", "How fast a player finds words. More is better.", Measure("words a minute", 0, 200)
        ),
        by_seat("cards", "8", "The cards that a player draws.", Measure("cards", 1, 20, True)),
    )
    assumptions = (WORD_MODEL, "A card that is drawn is not put back.")

    def setup(self) -> None:
        super().setup()
        if (drawn := sum(self.counts("cards"))) > len(PACK):
            raise BadOption(f"option 'cards' draws {drawn} cards, and the pack has {len(PACK)}")

    def handicaps(self) -> list[Handicap]:
        most = min(max(self.counts("cards")), len(PACK) // len(self.sides))
        return [Handicap("cards", range(most, 0, -1), most)]
