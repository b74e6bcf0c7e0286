"""Draw a position as SVG.

Each picture has its own light ground, so it reads the same in a light or a dark theme. Pieces differ by
letter and by lightness, and a move is an arrow or a ring, so nothing rests on colour alone. Every cell
carries its name as `data-cell`, for the explorer to make it clickable.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib import import_module
from itertools import pairwise
from typing import Any

from coupsur.games.contract.rules import Rules, State
from coupsur.games.equipment.board import EMPTY, letters
from coupsur.games.families.grid.rules import GridRules
from coupsur.games.families.heaps import Heaps

STEP = 40  # pixels from cell to cell
INK, _GROUND, FAINT, _MOVE = "#222222", "#f7f1e1", "#a89f88", "#c2410c"
TOKENS = [
    ("#ffffff", INK),
    ("#1d3f8f", "#ffffff"),
    ("#f2c14e", INK),
    ("#14532d", "#ffffff"),
]  # fill, letter
_COLOUR_TOKENS = {
    "R": ("#b91c1c", "#ffffff"),
    "Y": ("#f2c14e", INK),
    "X": ("#3b3b3b", "#ffffff"),
}  # by initial
_LONE_TOKEN = "#3b3b3b"
_BADGES = {"W": "#166534", "D": "#57534e", "L": "#b91c1c"}
_LONGEST_DRAWN_HEAP = 30
_TILE_FAMILIES = ("placement", "packing", "towers")
# A family's `draw(rules, state)` gives SVG shapes, the centre of each cell by name, and the picture's size.
_OWN_DRAWINGS: dict[str | None, str] = {
    "race": "coupsur.render.drawers.races",
    "tangram": "coupsur.render.drawers.tangram",
}

Spot = tuple[float, float]


def move_cells(rules: Rules, name: str) -> list[str]:
    """The cells that a move is clicked on. In a heap, that is the last counter that it takes."""
    if not isinstance(rules, GridRules):
        return [name] if isinstance(rules, Heaps) else []
    return [cell for cell in re.findall(r"[a-z]\d+", name) if cell in rules.board.names]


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
    """`badges` gives cells a short label that starts with W, D or L."""
    draw: Any = _grid if isinstance(rules, GridRules) else _heaps if isinstance(rules, Heaps) else _plain
    if rules.family in _OWN_DRAWINGS:
        draw = import_module(_OWN_DRAWINGS[rules.family]).draw
    shapes, spots, (width, height) = draw(rules, state)
    has_arrows = bool(move) and is_path(rules, move or "")
    marked = (move_cells(rules, move) if has_arrows else _changed_cells(rules, state, move)) if move else []
    shapes += _arrows([spots[cell] for cell in marked]) if has_arrows else []
    shapes += [_ring(spots[cell]) for cell in [*(() if has_arrows else marked), *selected] if cell in spots]
    shapes += [_badge(spots[cell], label) for cell, label in (badges or {}).items() if cell in spots]
    shapes += [
        f'<rect data-cell="{cell}" x="{x - STEP / 2:g}" y="{y - STEP / 2:g}" width="{STEP}" height="{STEP}" '
        'fill="none" pointer-events="all"/>'
        for cell, (x, y) in (spots.items() if badges is not None else ())
    ]
    for line in filter(None, [*(rules.legend(state) if isinstance(rules, GridRules) else ()), caption]):
        size = min(14, max(9, int(1.9 * (width - 8) / len(line))))
        width = max(width, size * len(line) / 1.9 + 8)
        shapes.append(lettering((width / 2, height + 6), line, size))
        height += 22
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width * scale:g}" height="{height * scale:g}" '
        f'viewBox="0 0 {width:g} {height:g}" font-family="sans-serif" text-anchor="middle">'
        f'<title>{escape(rules.write(state))}</title><rect width="100%" height="100%" rx="8" fill="{_GROUND}"/>'
        f"{''.join(shapes)}</svg>"
    )


def is_path(rules: Rules, move: str) -> bool:
    """Whether the move carries a piece from cell to cell."""
    is_carried = isinstance(rules, GridRules) and rules.family not in (*_TILE_FAMILIES, "take-away")
    return is_carried and len(move_cells(rules, move)) > 1


def _changed_cells(rules: Rules, state: State, move: str) -> list[str]:
    if isinstance(rules, Heaps) and (taken := re.fullmatch(r"([a-z]+)(\d+)", move)):
        return [f"{taken[1]}{n}" for n in range(1, min(int(taken[2]), _LONGEST_DRAWN_HEAP) + 1)]
    if isinstance(rules, GridRules) and rules.family in (*_TILE_FAMILIES, "take-away"):
        marks = zip(rules.marks(state), rules.marks(rules.read_move(state, move)), strict=True)
        return [name for name, (old, new) in zip(rules.board.names, marks, strict=True) if old != new]
    return move_cells(rules, move)


def touched_cells(rules: Rules, state: State, move: str) -> list[str]:
    """Where a move is played: the cells that it fills or empties, or the one that its piece lands on."""
    if isinstance(rules, Heaps) or is_path(rules, move):
        return move_cells(rules, move)[-1:]
    return _changed_cells(rules, state, move)


def _grid(rules: GridRules, state: State) -> tuple[list[str], dict[str, Spot], Spot]:
    board, marks = rules.board, rules.marks(state)
    is_sheared = len(board.directions) == 6  # drawn straight again, with names in place of the two rulers
    raw = [
        ((c - r / 2) * STEP, r * STEP * 0.87) if is_sheared else (c * STEP, r * STEP) for r, c in board.points
    ]
    left, margin = min(x for x, _ in raw), 0.7 * STEP
    spots = [(round(x - left + margin + 12, 1), round(y + margin, 1)) for x, y in raw]
    width, height = max(x for x, _ in spots) + margin, max(y for _, y in spots) + margin + 12
    shapes = []
    if not is_sheared:
        shapes += [
            lettering((margin + 12 + c * STEP, height - 10), letters(c), 11) for c in range(board.width)
        ]
        shapes += [lettering((10, margin + r * STEP), str(board.height - r), 11) for r in range(board.height)]
    if rules.family in _TILE_FAMILIES:
        shapes += _tiles(spots, marks)
    else:
        lines = "".join("M{:g} {:g}L{:g} {:g}".format(*spots[a], *spots[b]) for a, b in rules.links())
        shapes.append(f'<path stroke="{FAINT}" stroke-width="1.5" d="{lines}"/>')
        for spot, mark, name in zip(spots, marks, board.names, strict=True):
            shapes += [] if is_sheared and mark == EMPTY else [_token(spot, mark, rules.pieces)]
            if is_sheared and (mark == EMPTY or len(rules.pieces) == 1):  # other pieces carry their letter
                shapes.append(lettering(spot, name, 10, INK if mark == EMPTY else "#ffffff"))
    return shapes, dict(zip(board.names, spots, strict=True)), (width, height)


def _tiles(spots: Sequence[Spot], marks: Sequence[str]) -> Iterator[str]:
    from coupsur.render.packings import fill_of

    at, half, walls = dict(zip(spots, marks, strict=True)), STEP / 2, []
    for (x, y), mark in at.items():
        fill = "#ffffff" if mark == EMPTY else fill_of(mark)
        square = f'x="{x - half:g}" y="{y - half:g}" width="{STEP}" height="{STEP}"'
        yield f'<rect {square} fill="{fill}" stroke="{FAINT}"/>'
        if mark != EMPTY:
            yield lettering((x, y), mark, 16)
            walls += [
                f"M{x + d:g} {y - half:g}v{STEP}" for d in (-half, half) if at.get((x + 2 * d, y)) != mark
            ]
            walls += [
                f"M{x - half:g} {y + d:g}h{STEP}" for d in (-half, half) if at.get((x, y + 2 * d)) != mark
            ]
    yield f'<path stroke="{INK}" stroke-width="2.5" stroke-linecap="square" d="{"".join(walls)}"/>'


def _heaps(rules: Heaps, state: State) -> tuple[list[str], dict[str, Spot], Spot]:
    shapes, spots = [], {}
    for row, heap in enumerate(state):
        y = (row + 0.6) * STEP
        shapes.append(lettering((16, y), letters(row), 18))
        if heap > _LONGEST_DRAWN_HEAP:
            shapes.append(lettering((3.5 * STEP, y), f"{heap:,}", 16))
        for counter in range(heap if heap <= _LONGEST_DRAWN_HEAP else 0):
            spots[f"{letters(row)}{heap - counter}"] = spot = (counter + 1.3) * STEP, y
            shapes.append(_token(spot, "o", "o"))
    across = max(heap if heap <= _LONGEST_DRAWN_HEAP else 6 for heap in (*state, *rules.start))
    return shapes, spots, ((across + 1) * STEP, (len(state) + 0.2) * STEP)


def _plain(rules: Rules, state: State) -> tuple[list[str], dict[str, Spot], Spot]:
    lines = rules.show(state).splitlines()
    style = f'xml:space="preserve" font-family="monospace" font-size="16" text-anchor="start" fill="{INK}"'
    shapes = [f'<text x="10" y="{24 + 20 * n}" {style}>{escape(line)}</text>' for n, line in enumerate(lines)]
    return shapes, {}, (20 + 10 * max(map(len, lines), default=0), 16 + 20 * len(lines))


def _token(spot: Spot, mark: str, pieces: str) -> str:
    where = f'cx="{spot[0]:g}" cy="{spot[1]:g}"'
    if mark == EMPTY:
        return f'<circle {where} r="4" fill="{_GROUND}" stroke="{FAINT}" stroke-width="2"/>'
    fill, ink = TOKENS[pieces.index(mark) % len(TOKENS)] if len(pieces) > 1 else (_LONE_TOKEN, "")
    fill, ink = _COLOUR_TOKENS.get(mark, (fill, ink)) if "R" in pieces or "Y" in pieces else (fill, ink)
    letter = lettering(spot, mark, 15, ink) if ink else ""
    return f'<circle {where} r="14" fill="{fill}" stroke="{INK}" stroke-width="1.5"/>{letter}'


def lettering(spot: Spot, text: str, size: int, ink: str = INK) -> str:
    return f'<text x="{spot[0]:g}" y="{spot[1] + size * 0.35:g}" font-size="{size}" fill="{ink}">{escape(text)}</text>'


def _ring(spot: Spot) -> str:
    return f'<circle cx="{spot[0]:g}" cy="{spot[1]:g}" r="18" fill="none" stroke="{_MOVE}" stroke-width="4"/>'


def _arrows(path: Sequence[Spot]) -> list[str]:
    shapes = []
    for start, end in pairwise(complex(*spot) for spot in path):
        way = (end - start) / abs(end - start) if end != start else 1
        ends = [start + 9 * way, end - 10 * way, end - way * (12 + 7j), end, end - way * (12 - 7j)]
        numbers = [round(part, 1) for point in ends for part in (point.real, point.imag)]
        outline = "M{:g} {:g}L{:g} {:g}M{:g} {:g}L{:g} {:g}L{:g} {:g}z".format(*numbers)
        shapes += [
            f'<path d="{outline}" fill="{colour}" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>'
            for colour, width in (("#ffffff", 7), (_MOVE, 4))
        ]
    return shapes


def _badge(spot: Spot, label: str) -> str:
    width, x, y = 6 + 7 * len(label), spot[0], spot[1] + 12
    box = f'<rect x="{x - width / 2:g}" y="{y - 7:g}" width="{width}" height="14" rx="4" stroke="#ffffff"'
    return f'{box} fill="{_BADGES.get(label[0], FAINT)}"/>{lettering((x, y), label, 10, "#ffffff")}'
