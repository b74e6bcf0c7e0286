"""The shell of a page that is read on a screen or printed: one HTML file that needs no other.

Functions here take plain text and escape it. What they return is `Html`, which is safe to join into a page.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING, Any, NewType

from coupsur.games.equipment.board import EMPTY
from coupsur.games.families.grid.rules import GridRules
from coupsur.languages.language import Language
from coupsur.render.positions import compose
from coupsur.render.shapes import Picture

if TYPE_CHECKING:
    from coupsur.games.contract.rules import Rules, State

Html = NewType("Html", str)

_UNBROKEN = 20  # characters; a longer position may break after each rank
_MOST_NAMED = 4  # kinds of piece
_LETTER_ON_PAPER = 5.5  # pixels, in a caption
_ON_PAPER, _ON_SCREEN = (76, 330), (150, 340)  # the narrowest and the widest card, in pixels
_SCREEN_SCALE = 1.7  # against paper


def document(title: str, body: Iterable[Html], spoken: Language, style: str = "") -> str:
    """A whole page, with the title as its heading. `style` is CSS to add to that of sheet.css."""
    return (
        f'<!doctype html>\n<html lang="{spoken.code}"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{_own_file('sheet.css')}{style}</style></head>\n"
        f"<body>{element('h1', title)}\n" + "\n".join(body) + "\n</body></html>\n"
    )


def element(tag: str, text: str, kind: str = "") -> Html:
    """An HTML element of class `kind` that holds the text. Text between backticks is set as code."""
    spaced = re.sub(r" (?=[:;?»%])|(?<=«) ", "\N{NO-BREAK SPACE}", text)  # French allows no line break there
    return group(tag, [Html(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(spaced, quote=False)))], kind)


def literal(tag: str, text: str) -> Html:
    """A position or a move, exactly as it is written."""
    written = escape(text)
    return group(tag, [Html(written.replace("/", "/<wbr>") if len(text) > _UNBROKEN else written)])


def group(tag: str, parts: Iterable[Html], kind: str = "") -> Html:
    opening = f'<{tag} class="{escape(kind)}">' if kind else f"<{tag}>"
    return Html(f"{opening}{''.join(parts)}</{tag}>")


def paragraphs(texts: Iterable[str]) -> list[Html]:
    """A paragraph for each text that is not empty."""
    return [element("p", text) for text in texts if text]


def board(rules: "Rules", state: "State", spoken: Language, move: str | None = None) -> Picture:
    """A position, with the lines under it in the reader's language."""
    return compose(spoken.worded(rules), state, move=move)


def figure(picture: Picture, caption: Iterable[Html]) -> Html:
    """A card, for a group of the class `cards`."""
    return Html(group("figure", [Html(picture.svg()), group("figcaption", caption)]) + "\n")


def card_style(pictures: Sequence[Picture], scale: float) -> str:
    """CSS that sizes the cards.

    On paper, a card is `scale` times its picture's width, or fits its caption.
    """
    wanted = scale * max((picture.width for picture in pictures), default=0)
    letters = min(max((len(picture.title) for picture in pictures), default=0), _UNBROKEN)
    paper = min(max(wanted, _LETTER_ON_PAPER * letters, _ON_PAPER[0]), _ON_PAPER[1])
    screen = min(max(wanted * _SCREEN_SCALE, _ON_SCREEN[0]), _ON_SCREEN[1])
    return f":root {{ --card: {screen:.0f}px }}\n@media print {{ :root {{ --card: {paper:.0f}px }} }}\n"


def script(name: str, data: Any) -> Html:
    """One of this folder's scripts, which finds `data` as JSON in the element before it."""
    content = json.dumps(data, separators=(",", ":"))
    content = content.replace("<", "\\u003c")  # so that no text can end the element
    return Html(f'<script type="application/json">{content}</script>\n<script>\n{_own_file(name)}</script>')


def rules_section(rules: "Rules", spoken: Language) -> Html:
    """The game's rules, and how its positions and moves are written."""
    texts = spoken.about(rules) + (
        [" ".join(_grid_notation(rules, spoken))] if isinstance(rules, GridRules) else []
    )
    heading = element("h2", spoken.say("Rules and notation"))
    return group("section", [heading, *paragraphs(texts)], "notes") if texts else Html("")


def _grid_notation(rules: GridRules, spoken: Language) -> Iterator[str]:
    marks = spoken.say(" or ").join(f"`{piece}`" for piece in rules.pieces)
    yield spoken.say(
        "A position is written row by row from the top, with `/` between rows. A piece is {pieces}, and "
        "`{empty}` is an empty cell.",
        pieces=marks if len(rules.pieces) <= _MOST_NAMED else spoken.say("its letter"),
        empty=EMPTY,
    )
    if "_" in rules.write(rules.start):
        yield spoken.say("`_` stands where the board has no cell.")
    yield spoken.say("Cells are named as in chess, with `a1` at the lower left.")


def _own_file(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")
