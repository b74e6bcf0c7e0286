from coupsur.games.contract.skill import CHANCE_UNIT, Measure, SkillRules, by_seat
from coupsur.games.families.dice.seats import players

MODEL = "The player who holds the counter gives it away with the chance `skill`, and otherwise the master has no clue."


class CacheCachePuce(SkillRules):
    """The players pass a counter under the table, and then lay their hands flat. The master has one guess at who
    holds it, and wins if that is right. Otherwise the others win together.
    """

    name, family = "cache-cache-puce", "hiding"
    records = "chances"
    options = (
        players(3, 13),
        by_seat(
            "skill",
            "0.2",
            "How often a player who holds the counter gives it away. Less is better, and the master's is not used.",
            Measure(CHANCE_UNIT, 0, 1),
        ),
    )
    assumptions = (
        MODEL,
        "The first seat is the master. The others choose together who keeps the counter, "
        "and all know each other's skill.",
    )

    @property
    def model(self) -> str:
        return MODEL
