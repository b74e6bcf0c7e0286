"""Numbered puzzles as one HTML file. The answers begin a page of their own."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from coupsur.games.contract.rules import Rules
from coupsur.languages.language import Language, language
from coupsur.languages.messages import capitalised
from coupsur.render import sheet
from coupsur.render.booklet import worth
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.sheet import Html

MOST_ON_A_SHEET = 1000
_LARGER = 1.7  # a puzzle's card is this many times as wide as a booklet's


def puzzle_sheet(rules: Rules, frame: pd.DataFrame, lang: str = "en") -> str:
    """A page for the rows of `hardest_puzzles`."""
    spoken, rows = language(lang), frame.to_dict("records")
    states = [rules.read(row["position"]) for row in rows]
    pictures = [sheet.board(rules, state, spoken) for state in states]
    questions = [
        sheet.figure(picture, [_question(rules, row, spoken), sheet.literal("code", picture.title)])
        for row, picture in zip(rows, pictures, strict=True)
    ]
    answers = [
        sheet.figure(sheet.board(rules, state, spoken, row["best_move"]), _answer(row, spoken))
        for row, state in zip(rows, states, strict=True)
    ]
    body = [
        *sheet.paragraphs([" ".join(_task(rules, frame, spoken))]),
        sheet.rules_section(rules, spoken),
        sheet.element("h2", spoken.say("Puzzles")),
        sheet.group("main", questions, "cards"),
        sheet.group("section", [sheet.element("h2", spoken.say("Answers")), *answers], "answers"),
    ]
    style = sheet.card_style(pictures, _LARGER * drawer_for(rules).card_scale)
    return sheet.document(spoken.say("{game}: puzzles", game=spoken.title(rules)), body, spoken, style)


def _task(rules: Rules, frame: pd.DataFrame, spoken: Language) -> Iterator[str]:
    yield spoken.say(
        "In each position, one move alone wins. The hardest come first, and the answers are at the end."
    )
    if frame["unique"].all():
        yield spoken.say("One move alone wins at each later turn too, in the line that the answer gives.")
    if frame["remoteness"].notna().any() and len(rules.sides) == 1:
        yield spoken.say("“Win in 5” means that 5 moves reach the goal.")
    elif frame["remoteness"].notna().any():
        yield spoken.say(
            "“Win in 5” means that the game ends after 5 plies, counting the moves of both sides."
        )


def _question(rules: Rules, row: Mapping[str, Any], spoken: Language) -> Html:
    task, seat = worth(row, spoken.code), rules.side_to_move(rules.read(row["position"]))
    if seat is not None and len(rules.sides) > 1:
        task = spoken.say(
            "{side} to move: {worth}", side=capitalised(spoken.side(rules, rules.sides[seat])), worth=task
        )
    else:
        task = spoken.say("Play and {worth}", worth=task)
    return sheet.element("b", f"{row['number']}. {task}")


def _answer(row: Mapping[str, Any], spoken: Language) -> Iterator[Html]:
    yield sheet.literal("b", f"{row['number']}. {row['best_move']}")
    if rest := row["line"].removeprefix(row["best_move"]).strip():
        yield sheet.group("p", [sheet.element("span", spoken.say("Then: ")), sheet.literal("code", rest)])
    if not row["unique"]:
        note = spoken.say("At the winner's turn {turn}, other moves win too.", turn=row["only_moves"] + 1)
        yield sheet.element("p", note)
