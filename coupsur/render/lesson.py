"""A strategy to learn as one sheet, for a phone or for print."""

from collections.abc import Mapping, Sequence
from typing import Any

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules
from coupsur.games.equipment.board import EMPTY
from coupsur.languages.language import language
from coupsur.render.booklet import MOST_ROWS
from coupsur.render.colours import GROUND, INK
from coupsur.render.positions import compose
from coupsur.render.shapes import Markup, Picture, circle, path, rectangle
from coupsur.render.sheet import (
    Html,
    card_style,
    document,
    element,
    figure,
    group,
    literal,
    paragraphs,
    rules_section,
)

_PITCH = 30  # pixels from counter to counter, in a drawing of shapes
_NARROWEST = 130  # pixels
_ON_PAPER = 0.55  # a card's printed width, as a fraction of its picture's
_STYLE = """.steps { font-weight: bold; max-width: 50em }
li { margin: .3em 0 }
@media print { body { font-size: 13px } figure { font-size: 11px } .notes { font-size: 10px } }
"""


def lesson_page(rules: Rules, lesson: Mapping[str, Any]) -> str:
    """The page of a lesson. `lesson` is the object that `strategy --learn --json` prints."""
    spoken, diagrams = language(lesson["lang"]), lesson["diagram_list"]
    if len(diagrams) > MOST_ROWS:
        raise LimitError(
            f"a page takes at most {MOST_ROWS:,} diagrams, and this rule has {len(diagrams):,}. "
            "Drop --out for them as text, or as JSON."
        )
    drawn, steps = spoken.worded(rules), [step["text"] for step in lesson["steps"]]
    start = [] if lesson["from"] == rules.write(rules.start) else [compose(drawn, rules.read(lesson["from"]))]
    pictures = _pictures(drawn, diagrams)
    body = [
        element("p", lesson["claim"]),
        *(
            group("div", [figure(its, [element("span", spoken.say("Play begins here."))])], "cards")
            for its in start
        ),
        element("h2", spoken.say("The rule to follow")),
        *paragraphs(lesson["terms"]),
        group("ol", [element("li", text) for text in steps], "steps")
        if len(steps) > 1
        else element("p", steps[0], "steps"),
    ]
    if diagrams:
        cards = map(figure, pictures, map(_caption, diagrams))
        body += [element("h2", spoken.say("Diagrams")), group("div", cards, "cards")]
    body += [element("p", lesson["replayed"], "notes"), rules_section(rules, spoken)]
    return document(lesson["title"], body, spoken, _STYLE + card_style(pictures or start, _ON_PAPER))


def _caption(diagram: Mapping[str, Any]) -> list[Html]:
    written = [literal("code", diagram["position"])] if "position" in diagram else []
    return [element("b", str(diagram["number"])), *written]


def _pictures(rules: Rules, diagrams: Sequence[Mapping[str, Any]]) -> list[Picture]:
    """The diagrams' pictures, all in frames of one size, so that they are shown at the same scale."""
    pictures = [
        _shapes(its["drawing"]) if "shapes" in its else compose(rules, rules.read(its["position"]))
        for its in diagrams
    ]
    width = max([_NARROWEST, *(its.width for its in pictures)])
    height = max((its.height for its in pictures), default=0)
    return [_framed(its, width, height) for its in pictures]


def _framed(picture: Picture, width: float, height: float) -> Picture:
    if (picture.width, picture.height) == (width, height):
        return picture
    corner = ((width - picture.width) / 2, (height - picture.height) / 2)
    inset = picture._replace(title="").inset(corner, picture.width, picture.height)
    return Picture([_ground(), inset], width, height, picture.title)


def _ground() -> Markup:
    return rectangle((0, 0), "100%", "100%", rx=8, fill=GROUND)


def _shapes(drawing: Sequence[str]) -> Picture:
    """Draw shapes of counters. Adjacent counters are joined by a line, so that each shape is distinct."""
    spots = {
        (r, c): ((c + 1) * _PITCH, (r + 1) * _PITCH)
        for r, row in enumerate(drawing)
        for c, mark in enumerate(row)
        if mark != EMPTY
    }
    joins = [
        (spots[r, c], spots[near]) for r, c in spots for near in ((r + 1, c), (r, c + 1)) if near in spots
    ]
    shapes = [
        _ground(),
        path(joins, stroke=INK, stroke_width=5),
        *(circle(its, 11, fill=INK) for its in spots.values()),
    ]
    return Picture(shapes, (len(drawing[0]) + 1) * _PITCH, (len(drawing) + 1) * _PITCH, "/".join(drawing))
