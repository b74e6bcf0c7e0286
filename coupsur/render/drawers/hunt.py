"""Draw a hunt, in which the prey may be dropped one by one and the captures counted."""

from coupsur.games.contract.rules import State
from coupsur.games.families.hunt.chase import CAPTURED
from coupsur.games.families.hunt.notation import HuntNotation
from coupsur.languages.language import Language
from coupsur.render.drawers.contract import Dial
from coupsur.render.drawers.grid import GridDrawer


class HuntDrawer(GridDrawer):
    rules: HuntNotation

    def legend(self, state: State, words: Language) -> list[str]:
        to_drop, captured = self.rules.tally(state)
        parts = [words.say("{count} left to drop", count=to_drop)] if to_drop else []
        parts += [words.say("{count} captured", count=captured)] if captured else []
        return [", ".join(parts)] if parts else []

    def dials(self) -> list[Dial]:
        chase = self.rules.chase
        captures = Dial("Captured", [str(count) for count in range(chase.captures + 1)], CAPTURED)
        return super().dials() + [captures] * bool(chase.drops)
