"""Draw a race at Lights Out, in which each side first chooses two pieces."""

from coupsur.games.contract.rules import State
from coupsur.games.families.lights import CHOOSING, STAGES, Lights
from coupsur.languages.language import Language
from coupsur.render.drawers.contract import Dial
from coupsur.render.drawers.grid import GridDrawer


class LightsDrawer(GridDrawer):
    rules: Lights

    def reserves(self, state: State, words: Language) -> list[str]:
        return [words.say("two pieces to choose")] * state[CHOOSING]

    def dials(self) -> list[Dial]:
        return [*super().dials(), Dial("Stage", STAGES, CHOOSING)]
