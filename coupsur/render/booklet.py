"""A strategy as one HTML file of board pictures, laid out for print."""

from html import escape
from typing import Any, NamedTuple

import pandas as pd

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.positions import compose
from coupsur.render.shapes import Picture

MOST_ROWS = 5000
_NARROWEST_CARD, _WIDEST_CARD = 80, 330  # pixels
_LONGEST_WRITTEN_POSITION = 15  # characters; a longer one is left to its picture
_STYLE = """
@page { margin: 10mm }
body { font: 12px/1.3 sans-serif; color: #111; background: #fff; max-width: 1100px; margin: 0 auto }
h1 { font-size: 18px; margin: 6px 0 2px }
p { margin: 2px 0 }
main { display: grid; gap: 5px; margin-top: 6px }
figure { margin: 0; break-inside: avoid; font-size: 10px; text-align: center; overflow-wrap: anywhere }
figure svg { display: block; width: 100%; height: auto; max-height: 200px }
"""
_OUTLOOKS = {
    "win": "This side wins by following the table, whatever the opponent does.",
    "draw": "This side holds a draw by following the table, and wins if the opponent slips.",
    "loss": "This side loses against best play. The table gives its longest resistance, and seizes any slip.",
}
_PUZZLE_OUTLOOKS = {"win": "These moves reach the goal.", "loss": "The goal cannot be reached from here."}


class _Advice(NamedTuple):
    """What one card says."""

    state: State
    move: str
    worth: str


def outlook(rules: Rules, value: str | None) -> str:
    """What following a strategy of this value comes to, in a sentence."""
    return (_PUZZLE_OUTLOOKS if len(rules.sides) == 1 else _OUTLOOKS).get(value or "", "")


def booklet(rules: Rules, frame: pd.DataFrame) -> str:
    """A page with a card for each row of a strategy."""
    if len(frame) > MOST_ROWS:
        raise LimitError(
            f"the strategy has {len(frame):,} rows, and a booklet takes at most {MOST_ROWS:,}. "
            "Use --smallest or --depth, or another format."
        )
    facts, drawer = frame.attrs, drawer_for(rules)
    advice = [
        _Advice(rules.read(str(row["position"])), str(row["best_move"]), worth(row))
        for row in frame.to_dict("records")
    ]
    if not facts.get("images"):
        advice = [_Advice(*drawer.lookup_form(one.state, one.move), one.worth) for one in advice]
        advice.sort(key=lambda one: drawer.lookup_key(one.state), reverse=True)
    pictures = [compose(rules, one.state, move=one.move) for one in advice]
    widest = max((picture.width for picture in pictures), default=0)
    width = min(max(widest * drawer.card_scale, _NARROWEST_CARD), _WIDEST_CARD)
    title = f"{rules.name}: strategy" + (f" for {facts['side']}" if facts.get("side") else "")
    hint = drawer.lookup_hint() if facts.get("images") is False else ""
    notes = [
        ", ".join(f"{key}={value}" for key, value in rules.settings.items()),
        outlook(rules, facts.get("value")),
        f"{_instructions(frame)} {hint}".rstrip(),
        f"This book covers the first {facts['depth']} plies." if facts.get("depth") else "",
    ]
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>\n'
        f"<style>{_STYLE}main {{ grid-template-columns: repeat(auto-fill, minmax({width:.0f}px, 1fr)) }}"
        f"</style></head>\n<body><h1>{escape(title)}</h1>\n"
        + "".join(f"<p>{escape(note)}</p>\n" for note in notes if note)
        + "<main>\n"
        + "\n".join(map(_card, advice, pictures))
        + "\n</main></body></html>\n"
    )


def _instructions(frame: pd.DataFrame) -> str:
    if "chance" in frame:
        return "Find the position, and make the choice in bold. The number is your chance of winning."
    number = "gives the margin in points" if "margin" in frame else "counts the plies left"
    return f"Find the position, and play the marked move. A number {number} under best play."


def _card(advice: _Advice, picture: Picture) -> str:
    position = f"{escape(picture.title)}: " if len(picture.title) <= _LONGEST_WRITTEN_POSITION else ""
    caption = f"{position}<b>{escape(advice.move)}</b><br>{escape(advice.worth)}"
    return f"<figure>{picture.svg()}<figcaption>{caption}</figcaption></figure>"


def worth(row: dict[str, Any]) -> str:
    """What a row is worth, such as `win in 5` or `win by 2`. A row without a value gives its chances."""
    if "value" not in row:
        return ", ".join(f"{name} {number:.3f}" for name, number in row.items() if isinstance(number, float))
    if pd.notna(margin := row.get("margin")) and margin:
        return f"{row['value']} by {abs(margin):.12g}"
    return f"{row['value']}" + ("" if pd.isna(row.get("remoteness")) else f" in {row['remoteness']}")
