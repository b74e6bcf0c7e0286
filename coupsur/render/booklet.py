"""A strategy as one HTML file of board pictures, laid out for print."""

import re
from functools import partial
from html import escape
from typing import Any

import pandas as pd

from coupsur.games.contract.errors import LimitError
from coupsur.model.game import Game
from coupsur.render.positions import picture

MOST_ROWS = 5000
_CARD_PIXELS_A_BOARD_PIXEL = 0.25
_WIDEST_CARD = 330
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


def outlook(chosen: Game, value: str | None) -> str:
    """What following a strategy of this value comes to, in a sentence."""
    return (_PUZZLE_OUTLOOKS if len(chosen.sides) == 1 else _OUTLOOKS).get(value or "", "")


def booklet(chosen: Game, frame: pd.DataFrame) -> str:
    if len(frame) > MOST_ROWS:
        raise LimitError(
            f"the strategy has {len(frame):,} rows, and a booklet takes at most {MOST_ROWS:,}. "
            "Use --smallest or --depth, or another format."
        )
    facts, rules = frame.attrs, chosen.definition
    is_heaps, rows = rules.family == "heaps", frame.to_dict("records")
    if is_heaps and not facts["images"]:
        rows = sorted(map(partial(_in_order, chosen), rows), key=lambda row: row["heaps"], reverse=True)
    cards = [_card(chosen, row) for row in rows]
    widths = [float(width) for card in cards for width in re.findall(r'<svg [^>]*?width="([\d.]+)"', card)]
    width = min(max(widths, default=0) * (_CARD_PIXELS_A_BOARD_PIXEL if is_heaps else 0.45), _WIDEST_CARD)
    title = f"{chosen.name}: strategy" + (f" for {facts['side']}" if facts.get("side") else "")
    notes = [
        ", ".join(f"{key}={value}" for key, value in chosen.rules.items()),
        outlook(chosen, facts.get("value")),
        "Find the position, and make the choice in bold. The number is your chance of winning."
        if rules.has_chance
        else "Find the position, and play the marked move. A number counts the plies left under best play.",
    ]
    if facts.get("images") is False and (is_heaps or rules.max_images > 1):
        notes[-1] += (
            " Sort the rows by length first." if is_heaps else " The board may be turned or reflected."
        )
    if facts.get("depth"):
        notes.append(f"This book covers the first {facts['depth']} plies.")
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>\n'
        f"<style>{_STYLE}main {{ grid-template-columns: repeat(auto-fill, minmax({max(width, 80):.0f}px, 1fr)) }}"
        f"</style></head>\n<body><h1>{escape(title)}</h1>\n"
        + "".join(f"<p>{escape(note)}</p>\n" for note in notes if note)
        + "<main>\n"
        + "\n".join(cards)
        + "\n</main></body></html>\n"
    )


def _in_order(chosen: Game, row: dict[str, Any]) -> dict[str, Any]:
    """The same row with its heaps from the shortest to the longest, which is how a reader looks one up."""
    rules, before = chosen.definition, chosen.position(row["position"])
    heaps, after = zip(
        *sorted(zip(before.state, before.play(row["best_move"]).state, strict=True)), strict=True
    )
    return row | {"heaps": heaps, "position": rules.write(heaps), "best_move": rules.name_move(heaps, after)}


def _card(chosen: Game, row: dict[str, Any]) -> str:
    position, move = chosen.position(str(row["position"])), str(row["best_move"])
    text = f"{escape(str(position))}: " if len(str(position)) < 16 else ""
    drawing = picture(chosen.definition, position.state, move=move)
    return f"<figure>{drawing}<figcaption>{text}<b>{escape(move)}</b><br>{escape(worth(row))}</figcaption></figure>"


def worth(row: dict[str, Any]) -> str:
    """`win in 5`, or else whatever follows the move in the row."""
    if "value" not in row:
        return ", ".join(f"{k} {v:.3f}" for k, v in row.items() if isinstance(v, float))
    return f"{row['value']}" + ("" if pd.isna(row.get("remoteness")) else f" in {row['remoteness']}")
