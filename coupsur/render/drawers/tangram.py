"""Draw a tangram: the figure as a silhouette, and the pieces laid on it, each with its letter."""

from collections.abc import Iterable
from statistics import fmean

from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import letters
from coupsur.games.families.tangram.geometry import SCALE, Point
from coupsur.games.families.tangram.rules import Dissection

_SQUARE, _MARGIN = 56, 30  # pixels
_INK, _SILHOUETTE, _DOT = "#222222", "#57534e", "#a89f88"
_FILLS = ("#f87171", "#7db7f5", "#f2c14e", "#86cf86", "#c4a5f5", "#ffffff", "#fdba8c")

Spot = tuple[float, float]


def draw(rules: Dissection, state: State) -> tuple[list[str], dict[str, Spot], Spot]:
    """SVG shapes, where each point of the grid is, and the picture's size."""
    across, up = rules.columns_across, rules.rows_up

    def spot(x: float, y: float) -> Spot:
        return round(_MARGIN + x * _SQUARE, 1), round(_MARGIN + (up - y) * _SQUARE - 12, 1)

    def outline(polygon: Iterable[Spot]) -> str:
        return "M" + "L".join("{:g} {:g}".format(*spot(*point)) for point in polygon) + "z"

    def label(x: float, y: float, text: object, size: int) -> str:
        left, top = spot(x, y)
        return f'<text x="{left:g}" y="{top + size * 0.35:g}" font-size="{size}" fill="{_INK}">{text}</text>'

    points = {f"{letters(x)}{y + 1}": spot(x, y) for x in range(across + 1) for y in range(up + 1)}
    silhouette = "".join(outline(_triangle(quarter)) for quarter in rules.quarters)
    shapes = [f'<path d="{silhouette}" fill="{_SILHOUETTE}" stroke="{_SILHOUETTE}" stroke-linejoin="round"/>']
    shapes += [f'<circle cx="{x:g}" cy="{y:g}" r="2" fill="{_DOT}"/>' for x, y in points.values()]
    laid = rules.laid(state)
    for number, piece in enumerate(laid):
        copy = sum(other.letter == piece.letter for other in laid[:number])
        fill = _FILLS[(rules.letters.index(piece.letter) + copy) % len(_FILLS)]
        style = f'fill="{fill}" stroke="{_INK}" stroke-width="2" stroke-linejoin="round"'
        x, y = map(fmean, zip(*piece.polygon, strict=True))
        shapes += [f'<path d="{outline(piece.polygon)}" {style}/>', label(x, y, piece.letter, 16)]
    shapes += [label(x, -0.3, letters(x), 11) for x in range(across + 1)]
    shapes += [label(-0.3, y, y + 1, 11) for y in range(up + 1)]
    return shapes, points, (across * _SQUARE + 2 * _MARGIN - 12, up * _SQUARE + 2 * _MARGIN - 12)


def _triangle(quarter: Point) -> list[Spot]:
    """The centre of the quarter's square, and the ends of the side that it lies along."""
    x, y = (value // SCALE + 0.5 for value in quarter)
    right, up = ((value % SCALE - 2) / 2 for value in quarter)
    return [(x, y), (x + right + up, y + up - right), (x + right - up, y + up + right)]
