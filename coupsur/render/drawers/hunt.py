"""Draw a hunt, in which the prey may be dropped one by one and the captures counted."""

from coupsur.games.contract.rules import State
from coupsur.games.families.hunt.chase import CAPTURED, PREY
from coupsur.games.families.hunt.notation import HuntNotation
from coupsur.languages.language import Language
from coupsur.render.drawers.contract import Dial, counts_to, left_to_drop
from coupsur.render.drawers.grid import GridDrawer


class HuntDrawer(GridDrawer):
    rules: HuntNotation

    def reserves(self, state: State, words: Language) -> list[str]:
        in_hand = self.rules.chase.drops - state[PREY].bit_count() - state[CAPTURED]
        return left_to_drop(self.rules, PREY, in_hand, words)

    def dials(self) -> list[Dial]:
        chase = self.rules.chase
        captures = Dial("Captured", counts_to(chase.captures), CAPTURED)
        return super().dials() + [captures] * bool(chase.drops)
