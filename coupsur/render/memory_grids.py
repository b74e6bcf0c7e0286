"""The strategy of a memory game as one page of small grids, to keep beside the cards."""

from collections.abc import Iterable, Iterator

import pandas as pd

from coupsur.games.contract.rules import Rules
from coupsur.languages.language import Language
from coupsur.render import sheet
from coupsur.render.sheet import Html

_STYLE = """
.grids { display: flex; flex-wrap: wrap; gap: 0.6em 1.4em; align-items: flex-start }
.grids table { border-collapse: collapse; break-inside: avoid; font-size: 0.85em }
.grids caption { text-align: left; white-space: nowrap }
.grids th, .grids td { min-width: 1.5em; padding: 0; text-align: center; border: 1px solid #bbb }
.grids th { font-weight: normal; font-style: italic; border: none }
.grids .turn-0 { background: #fca5a5 } .grids .turn-2 { background: #bfdbfe }
.grids .turn-F, .grids .turn-T { background: #fde68a }
"""


def memory_grids(rules: Rules, frame: pd.DataFrame, spoken: Language) -> str:
    """The page. `frame` has a row for each combination of the numbers of fours, twos and known fours."""
    body = [sheet.group("section", _directions(spoken))]
    for fours, rows in frame.groupby("fours", sort=False):
        grids = (_grid(its, spoken) for _, its in rows.groupby("twos", sort=False))
        body += [
            sheet.element("h2", spoken.say("Fours: {count}", count=fours)),
            sheet.group("div", grids, "grids"),
        ]
    title = spoken.say("{game}: strategy", game=spoken.title(rules))
    return sheet.document(title, [*body, sheet.rules_section(rules, spoken)], spoken, _STYLE)


def _directions(spoken: Language) -> Iterator[Html]:
    say = spoken.say
    yield from sheet.paragraphs(
        [
            say(
                "Take any known pair first. A four is a rank with four cards on the table, and a two is one with two."
            ),
            say(
                "Find the grid by the fours and the twos. Its row is how many fours have a known card, and its column "
                "is how many twos have one."
            ),
        ]
    )
    cells = [
        say("`0` Pass: turn two known cards."),
        say("`1` Turn a new card. If it makes no pair, turn a known one."),
        say("`2` Turn a new card. If it makes no pair, turn another new one."),
        say("`F` As 2 if the first card is of a four, and else as 1."),
        say("`T` As 2 if the first card is of a two, and else as 1."),
    ]
    yield sheet.group("ul", (sheet.element("li", cell) for cell in cells))


def _grid(rows: pd.DataFrame, spoken: Language) -> Html:
    def line(heading: str, cells: Iterable[Html]) -> Html:
        return sheet.group("tr", [sheet.element("th", heading), *cells])

    twos = int(rows["twos"].iloc[0])
    columns = list(map(str, range(twos + 1)))
    lines = [line("", (sheet.element("th", column) for column in columns))]
    for row in rows.to_dict("records"):
        cells = (sheet.element("td", row[column], f"turn-{row[column]}") for column in columns)
        lines.append(line(str(row["known_fours"]), cells))
    return sheet.group("table", [sheet.element("caption", spoken.say("Twos: {count}", count=twos)), *lines])
