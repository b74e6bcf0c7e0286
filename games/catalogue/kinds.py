"""The kinds of game, by which `coupsur list` and the manual's catalogue group the games."""

from enum import Enum


class Kind(Enum):
    """A kind's value is its heading. The kinds stand in the order in which they are shown."""

    PIECES = "Games of taking, placing and turning pieces"
    PUZZLES = "Puzzles for one player"
    HUNTS = "Hunts and sieges"
    MORRIS = "Games of three in a line"
    ARMIES = "Draughts and other games of two armies"
    MARBLES = "The marble games of Pile ou Face"
    DICE = "Races and other games of dice"
    PATIENCE = "Games of patience"
    CARDS = "Card games of memory, duels, battles and boards"
    HANDS = "Card games with hands"
    SKILL = "Games of hand, speed and words"

    @property
    def word(self) -> str:
        """The name that a user types."""
        return self.name.lower()
