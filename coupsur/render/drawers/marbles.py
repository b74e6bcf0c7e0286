"""Draw a game of marbles, whose positions may count captures or passes."""

from coupsur.games.families.marbles.bitboards import COUNTER_BITS, FEWEST
from coupsur.games.families.marbles.rules import COLOURS, Marbles
from coupsur.render.drawers.contract import Dial, counts_to
from coupsur.render.drawers.grid import GridDrawer


class MarblesDrawer(GridDrawer):
    rules: Marbles

    def dials(self) -> list[Dial]:
        """The player to move, and the counters. In a team game, the turn still belongs to one player."""
        rules = self.rules
        colours = COLOURS[: rules.players]
        if rules.goal == FEWEST:
            labels, choices = [f"{colour.capitalize()} has just passed" for colour in colours], ["no", "yes"]
        else:
            labels = [f"Captured by {side}" for side in rules.sides]
            choices = counts_to((rules.players - 1) * rules.marbles)
        counters = [
            Dial(label, choices, rules.width - 1, COUNTER_BITS * number, COUNTER_BITS)
            for number, label in enumerate(labels[: rules.counters])
        ]
        return [Dial("To move", colours, rules.players), *counters]
