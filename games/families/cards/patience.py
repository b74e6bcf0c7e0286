"""A card game for one player, who wins or is blocked."""

from collections.abc import Mapping

from coupsur.games.families.cards.rules import PileRules

DRAW_CARDS = "draw"  # the name of the move that takes from the stock


class Patience(PileRules):
    """The base of one-player card games. The family's solver plays the policies, so it has no `pick`."""

    sides = ("player",)
    policies: Mapping[str, str] = {
        "best": "the strongest play that we have",
        "greedy": "the move that looks best at once",
    }
