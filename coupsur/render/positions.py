"""Draw a position as SVG: the board that its drawer gives, then the move, the badges and the caption.

Each picture has its own light ground, so it reads the same in a light or a dark theme. Pieces differ by
letter and by lightness, and a move is an arrow or a ring, so nothing rests on colour alone. In a picture
with badges, every cell carries its name as `data-cell`, for the explorer to make it clickable, and the pieces
in hand are counted under the board.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from coupsur.games.contract.rules import Rules, State
from coupsur.languages.language import language
from coupsur.render.colours import FAINT, GROUND, WHITE
from coupsur.render.drawers.contract import STEP, spot_at
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.shapes import Markup, Picture, Spot, circle, lettering, path, rectangle, square

_MOVE = "#c2410c"
_BADGES = {"W": "#166534", "D": "#57534e", "L": "#b91c1c"}
_LETTERS_AN_EM = 1.9  # about how many letters fit in a width equal to the size of their font


def picture(
    rules: Rules,
    state: State,
    *,
    move: str | None = None,
    caption: str = "",
    selected: Sequence[str] = (),
    badges: Mapping[str, str] | None = None,
    scale: float = 1,
) -> str:
    """A position as an SVG document. `badges` gives cells a short label that starts with W, D or L."""
    return compose(rules, state, move=move, caption=caption, selected=selected, badges=badges).svg(scale)


def compose(
    rules: Rules,
    state: State,
    *,
    move: str | None = None,
    caption: str = "",
    selected: Sequence[str] = (),
    badges: Mapping[str, str] | None = None,
) -> Picture:
    """What `picture` draws, with its size, for a caller that lays several out."""
    drawer = drawer_for(rules)
    board, spots, width, height = drawer.draw(state)
    shapes, lines = [ground(), *board], drawer.legend(state)
    if move and drawer.is_path(move):
        shapes += _arrows([spots[cell] for cell in drawer.move_cells(move)])
    elif move:
        selected = [*drawer.ringed_cells(state, move), *selected]
    shapes += [
        circle(spots[cell], 18, fill="none", stroke=_MOVE, stroke_width=4)
        for cell in selected
        if cell in spots
    ]
    if badges is not None:
        shapes += [shape for cell in badges if cell in spots for shape in _badge(spots[cell], badges[cell])]
        shapes += click_targets(spots)
        lines = [*lines, *drawer.reserves(state, language("en"))]
    below = footer([*lines, caption], width, height)
    return Picture([*shapes, *below.shapes], below.width, below.height, rules.write(state))


def ground() -> Markup:
    return rectangle((0, 0), "100%", "100%", rx=8, fill=GROUND)


def click_targets(spots: Mapping[str, Spot]) -> list[Markup]:
    """An invisible square on each cell, with its name as `data-cell`, for the explorer to detect clicks."""
    return [
        square(spot, STEP, data_cell=cell, fill="none", pointer_events="all") for cell, spot in spots.items()
    ]


def footer(lines: Iterable[str], width: float, height: float) -> Picture:
    """Lines of text under a diagram of this size, and the size of the two together."""
    shapes = []
    for line in filter(None, lines):
        size = min(14, max(9, int(_LETTERS_AN_EM * (width - 8) / len(line))))
        width = max(width, size * len(line) / _LETTERS_AN_EM + 8)
        shapes.append(lettering((width / 2, height + 6), line, size))
        height += 22
    return Picture(shapes, width, height)


def _arrows(spots: Sequence[Spot]) -> Iterator[Markup]:
    """An arrow from each spot to the next, with a white rim that sets it off from the pieces."""
    for start, end in pairwise(complex(*spot) for spot in spots):
        way = (end - start) / abs(end - start) if end != start else 1
        shaft = [spot_at(start + 9 * way), spot_at(end - 10 * way)]
        head = [spot_at(end - way * back) for back in (12 + 7j, 0, 12 - 7j)]
        for colour, width in ((WHITE, 7), (_MOVE, 4)):
            yield path(
                [shaft], [head], fill=colour, stroke=colour, stroke_width=width, stroke_linejoin="round"
            )


def _badge(spot: Spot, label: str) -> Iterator[Markup]:
    width, x, y = 6 + 7 * len(label), spot[0], spot[1] + 12
    yield rectangle((x - width / 2, y - 7), width, 14, rx=4, stroke=WHITE, fill=_BADGES.get(label[0], FAINT))
    yield lettering((x, y), label, 10, WHITE)
