"""Finding words against the clock."""

from coupsur.games.contract.skill import SkillRules

NUMBERS, COPIES = range(1, 11), 4
PACK = tuple(number for number in NUMBERS for _ in range(COPIES))
WORD_MODEL = "Words of every kind come as a Poisson stream, `skill` a minute, up to the card's number."


def minutes_for(number: float) -> float:
    return 0.5 if number <= 5 else 1.0


class WordRules(SkillRules):
    records = "words"

    @property
    def model(self) -> str:
        return WORD_MODEL
