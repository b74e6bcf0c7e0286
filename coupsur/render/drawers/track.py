"""Draw a track that winds up from the lower left. Square 0, which is off the board, lies below it."""

from coupsur.games.contract.rules import State
from coupsur.games.families.dice.track import Track
from coupsur.render.colours import FAINT, WHITE
from coupsur.render.drawers.contract import Diagram, Drawer, spot_at
from coupsur.render.drawers.links import link
from coupsur.render.drawers.tokens import seat_tokens
from coupsur.render.shapes import lettering, square

_SQUARE, _MARGIN = 44, 10  # pixels
_EFFECTS = {"again": ("again", "#dcfce7"), "miss": ("miss {}", "#fef3c7"), "prison": ("prison", "#fecaca")}


class TrackDrawer(Drawer[Track]):
    def draw(self, state: State) -> Diagram:
        rules, across = self.rules, _squares_across(self.rules.goal)
        rows, centres = -(-rules.goal // across), {}
        for number in range(rules.first, rules.goal + 1):
            row, column = divmod(number - 1, across)
            column = across - 1 - column if row % 2 else column
            centres[number] = _MARGIN * (1 + 1j) + _SQUARE * complex(column + 0.5, rows - row - 0.5)
        shapes = []
        for number, centre in centres.items():
            kind, turns = rules.layout.effects.get(number, ("", 0))
            label, fill = _EFFECTS.get(kind, ("", WHITE))
            shapes.append(square(spot_at(centre), _SQUARE, fill=fill, stroke=FAINT))
            shapes.append(lettering(spot_at(centre - 9 - 14j), str(number), 10))
            if label:
                shapes.append(lettering(spot_at(centre + 15j), label.format(turns), 10))
        for start, end in rules.layout.links.items():
            if start != (end := max(end, rules.first)):
                shapes += link(centres[start], centres[end], leads_forwards=end > start)
        shapes += seat_tokens((centres[own[0]], seat) for seat, own in enumerate(rules.owns(state)))
        width, height = across * _SQUARE, (rows + 1 - rules.first) * _SQUARE
        return Diagram(shapes, {}, width + 2 * _MARGIN, height + 2 * _MARGIN)


def _squares_across(goal: int) -> int:
    """The squares in a row.

    It is ten, unless nine divides the track evenly or a long track needs more to stay square.
    """
    return 9 if goal % 9 == 0 and goal < 90 else max(min(goal, 10), round(goal**0.5))
