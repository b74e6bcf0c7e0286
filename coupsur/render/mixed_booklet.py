"""A mixed strategy as one HTML file, with an entry for each information set."""

from itertools import groupby

import pandas as pd

from coupsur.games.contract.rules import Rules
from coupsur.languages.language import language
from coupsur.render import sheet
from coupsur.render.sheet import Html

_STYLE = "main p { break-inside: avoid; } main small { display: block; opacity: 0.7; }"


def mixed_booklet(rules: Rules, frame: pd.DataFrame, lang: str = "en") -> str:
    """The page. Positions are shown as text, since a game may not be able to parse a partly hidden one."""
    spoken, entries = language(lang), []
    rows = sorted(frame.to_dict("records"), key=lambda row: (row["position"], row["history"]))
    for (position, history), moves in groupby(rows, lambda row: (row["position"], row["history"])):
        parts = [sheet.literal("code", position)]
        for row in moves:
            if row["probability"]:
                share = sheet.element("span", spoken.decimal(row["probability"], ".1%"))
                parts += [Html(" "), sheet.literal("b", row["move"]), Html(" "), share]
        entries.append(sheet.group("p", [*parts, sheet.literal("small", history)]))
    directions = spoken.say(
        "Find what you see, and choose at random with the chances given. "
        "Beneath is what you saw before, with your own moves in brackets."
    )
    title = spoken.say(
        "{game}: strategy for {side}", game=spoken.title(rules), side=spoken.side(rules, frame.attrs["side"])
    )
    body = [*sheet.paragraphs([directions]), sheet.rules_section(rules, spoken), sheet.group("main", entries)]
    return sheet.document(title, body, spoken, _STYLE)
