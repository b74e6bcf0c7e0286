"""Draw any game, by setting the text of its `show` in a font of fixed width."""

from coupsur.games.contract.rules import Rules, State
from coupsur.render.colours import INK
from coupsur.render.drawers.contract import Diagram, Drawer
from coupsur.render.shapes import text_line

_STYLE = {"xml__space": "preserve", "font_family": "monospace", "text_anchor": "start", "fill": INK}


class TextDrawer(Drawer[Rules]):
    def draw(self, state: State) -> Diagram:
        lines = self.rules.show(state).splitlines()
        shapes = [text_line((10, 24 + 20 * row), line, 16, **_STYLE) for row, line in enumerate(lines)]
        return Diagram(shapes, {}, 20 + 10 * max(map(len, lines), default=0), 16 + 20 * len(lines))
