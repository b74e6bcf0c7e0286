"""Draw a tangram: the figure as a silhouette, and the pieces laid on it, each with its letter."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from statistics import fmean

from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import letters
from coupsur.games.families.tangram.geometry import SCALE, PlanePoint
from coupsur.games.families.tangram.rules import Dissection
from coupsur.languages.language import Language
from coupsur.render.colours import FAINT, INK, WHITE
from coupsur.render.drawers.contract import WHOLE_WORD, Diagram, DiagramLayer, Drawer, MoveClicks, pieces_left
from coupsur.render.shapes import Spot, circle, lettering, path

_SQUARE, _MARGIN, _TRIM = 56, 30, 12  # pixels; the top and the right have no ruler, so they are trimmed
_SILHOUETTE = "#57534e"
_FILLS = ("#f87171", "#7db7f5", "#f2c14e", "#86cf86", "#c4a5f5", WHITE, "#fdba8c")


class TangramDrawer(Drawer[Dissection]):
    def draw(self, state: State) -> Diagram:
        pieces = [self._pieces(letter, state) for letter in sorted(set(self.rules.letters))]
        return self._bare._replace(shapes=[shape for part in (self._bare, *pieces) for shape in part.shapes])

    def layers(self, width: int) -> Iterator[DiagramLayer]:
        yield DiagramLayer((0,) * width, lambda _: self._bare)
        for letter in sorted(set(self.rules.letters)):
            mask = tuple(WHOLE_WORD * (its == letter) for its in self.rules.letters)
            yield DiagramLayer(mask, partial(self._pieces, letter))

    @cached_property
    def _bare(self) -> Diagram:
        """The figure, its grid and its rulers."""
        rules, across, up = self.rules, self.rules.columns_across, self.rules.rows_up
        spots = {f"{letters(x)}{y + 1}": self._spot(x, y) for x in range(across + 1) for y in range(up + 1)}
        figure = [self._outline(_triangle(quarter)) for quarter in rules.quarters]
        shapes = [path(polygons=figure, fill=_SILHOUETTE, stroke=_SILHOUETTE, stroke_linejoin="round")]
        shapes += [circle(spot, 2, fill=FAINT) for spot in spots.values()]
        shapes += [lettering(self._spot(x, -0.3), letters(x), 11) for x in range(across + 1)]
        shapes += [lettering(self._spot(-0.3, y), str(y + 1), 11) for y in range(up + 1)]
        margins = 2 * _MARGIN - _TRIM
        return Diagram(shapes, spots, across * _SQUARE + margins, up * _SQUARE + margins)

    def _pieces(self, letter: str, state: State) -> Diagram:
        """Draw the copies of one piece that have been laid."""
        shapes = []
        for copy, piece in enumerate(piece for piece in self.rules.laid(state) if piece.letter == letter):
            fill = _FILLS[(self.rules.letters.index(letter) + copy) % len(_FILLS)]
            outline, middle = self._outline(piece.polygon), map(fmean, zip(*piece.polygon, strict=True))
            shapes.append(
                path(polygons=[outline], fill=fill, stroke=INK, stroke_width=2, stroke_linejoin="round")
            )
            shapes.append(lettering(self._spot(*middle), letter, 16))
        return self._bare._replace(shapes=shapes, spots={})

    def reserves(self, state: State, words: Language) -> list[str]:
        pieces = zip(self.rules.letters, state, strict=True)
        return pieces_left("".join(letter for letter, mask in pieces if not mask), words)

    def clicks(self, state: State, child: State, move: str) -> MoveClicks:
        """The cells to click, which are the corners of the piece."""
        return MoveClicks(re.findall(r"[a-z]+\d+", move.partition(":")[2]))

    def _spot(self, x: float, y: float) -> Spot:
        return round(_MARGIN + x * _SQUARE, 1), round(_MARGIN - _TRIM + (self.rules.rows_up - y) * _SQUARE, 1)

    def _outline(self, corners: Iterable[tuple[float, float]]) -> list[Spot]:
        return [self._spot(x, y) for x, y in corners]


def _triangle(quarter: PlanePoint) -> list[tuple[float, float]]:
    """The centre of the quarter's square, and the ends of the side that it lies along."""
    x, y = (value // SCALE + 0.5 for value in quarter)
    right, up = ((value % SCALE - 2) / 2 for value in quarter)
    return [(x, y), (x + right + up, y + up - right), (x + right - up, y + up + right)]
