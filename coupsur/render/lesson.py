"""A strategy to learn as one HTML sheet, for a phone or for print."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from coupsur.games.contract.rules import Rules
from coupsur.games.equipment.board import EMPTY
from coupsur.render.colours import FAINT, GROUND, INK
from coupsur.render.positions import compose
from coupsur.render.shapes import Picture, circle, path, rectangle

_PITCH = 18  # pixels from counter to counter, in a drawing of shapes
_BOARD_SCALE, _WIDEST_BOARD = 0.75, 340
_STYLE = """
@page { margin: 12mm }
body { font: 16px/1.45 sans-serif; color: #111; background: #fff; max-width: 760px; margin: 0 auto; padding: 12px;
       overflow-wrap: anywhere }
h1 { font-size: 1.4em; margin: 0 0 .3em }
p, li { margin: .4em 0 }
ol { font-weight: bold; padding-left: 1.6em }
small { font-size: .85em; color: #444 }
main { display: flex; flex-wrap: wrap; gap: 10px 14px; margin: 1em 0 }
figure { margin: 0; max-width: 100%; break-inside: avoid; font-size: .85em; text-align: center }
figure svg { display: block; max-width: 100%; height: auto }
@media print { body { font-size: 11pt; max-width: none; padding: 0 } }
"""


def lesson_page(rules: Rules, lesson: Mapping[str, Any]) -> str:
    """`lesson` is the object that `strategy --learn --json` prints."""
    steps = [escape(step["text"]) for step in lesson["steps"]]
    settings = ", ".join(f"{key}={value}" for key, value in lesson["rules"].items())
    is_start = lesson["from"] == rules.write(rules.start)
    parts = [
        f"<h1>{escape(lesson['title'])}</h1>",
        "" if is_start else f"<figure>{_board(rules, lesson['from'])}</figure>",
        *(f"<p>{escape(text)}</p>" for text in (lesson["claim"], *lesson["terms"])),
        f"<ol><li>{'</li><li>'.join(steps)}</li></ol>" if len(steps) > 1 else f"<p><b>{steps[0]}</b></p>",
        f"<main>{''.join(_card(rules, diagram) for diagram in lesson['diagram_list'])}</main>",
        f"<p><small>{escape(lesson['replayed'])}<br>{escape(settings)}</small></p>",
    ]
    return _shell(lesson["title"], lesson["lang"], "\n".join(filter(None, parts)))


def _shell(title: str, lang: str, body: str) -> str:
    return (
        f'<!doctype html>\n<html lang="{lang}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>\n'
        f"<style>{_STYLE}</style></head>\n<body>{body}\n</body></html>\n"
    )


def _card(rules: Rules, diagram: Mapping[str, Any]) -> str:
    picture = _shapes(diagram["drawing"]) if "shapes" in diagram else _board(rules, diagram["position"])
    return f"<figure>{picture}<figcaption>{diagram['number']}</figcaption></figure>"


def _board(rules: Rules, position: str) -> str:
    picture = compose(rules, rules.read(position))
    return picture.svg(min(_BOARD_SCALE, _WIDEST_BOARD / picture.width))


def _shapes(rows: Sequence[str]) -> str:
    """Counters that hold together are joined, so that the shapes stand apart."""
    spots = {
        (r, c): ((c + 1) * _PITCH, (r + 1) * _PITCH)
        for r, row in enumerate(rows)
        for c, mark in enumerate(row)
        if mark != EMPTY
    }
    joins = [
        (spots[r, c], spots[near]) for r, c in spots for near in ((r + 1, c), (r, c + 1)) if near in spots
    ]
    shapes = [
        rectangle((0, 0), "100%", "100%", rx=6, fill=GROUND, stroke=FAINT),
        path(joins, stroke=INK, stroke_width=3),
        *(circle(spot, 6.5, fill=INK) for spot in spots.values()),
    ]
    return Picture(shapes, (len(rows[0]) + 1) * _PITCH, (len(rows) + 1) * _PITCH, "/".join(rows)).svg()
