"""Draw a game of three in a line, whose men are dropped one by one."""

from coupsur.games.contract.rules import State
from coupsur.games.families.alignment import Alignment
from coupsur.languages.language import Language
from coupsur.render.drawers.contract import left_to_drop
from coupsur.render.drawers.grid import GridDrawer


class AlignmentDrawer(GridDrawer):
    rules: Alignment

    def reserves(self, state: State, words: Language) -> list[str]:
        in_hand = [self.rules.men - men.bit_count() for men in state[:2]]
        return [line for side in (0, 1) for line in left_to_drop(self.rules, side, in_hand[side], words)]
