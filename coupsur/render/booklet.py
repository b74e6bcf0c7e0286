"""A strategy as one HTML file of board pictures, to read on a screen or to print."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from coupsur.games.contract.dice import SEATS
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import Rules
from coupsur.languages.language import Language, language
from coupsur.render import sheet
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.filing import Division, Filing, StrategyCard, filing_for
from coupsur.render.memory_grids import memory_grids
from coupsur.render.shapes import Picture
from coupsur.render.sheet import Html

MOST_ROWS = 5000


def outlook(rules: Rules, value: str | None, lang: str = "en") -> str:
    """A sentence on what the player gets by following a strategy of this value."""
    say = language(lang).say
    if len(rules.sides) == 1:
        outlooks = {
            "win": say("These moves reach the goal."),
            "loss": say("The goal cannot be reached from here."),
        }
    else:
        outlooks = {
            "win": say("This side wins by following the table, whatever the opponent does."),
            "draw": say("This side holds a draw by following the table, and wins if the opponent slips."),
            "loss": say(
                "This side loses against best play. The table gives its longest resistance, and seizes any slip."
            ),
        }
    return outlooks.get(value or "", "")


def worth(row: Mapping[str, Any], lang: str = "en") -> str:
    """What a row is worth, such as `win in 5` or `win by 2`. A row without a value gives its chances."""
    spoken = language(lang)
    if "value" not in row:
        names = {"chance": spoken.say("chance"), "margin": spoken.say("margin")}
        figures = ((name, number) for name, number in row.items() if isinstance(number, float))
        return ", ".join(
            f"{names.get(name, name)} {spoken.decimal(number, '.3f')}" for name, number in figures
        )
    known = {
        name: row[name] if pd.notna(row.get(name)) else None for name in ("value", "remoteness", "margin")
    }
    if known["margin"] and known["margin"] == int(known["margin"]):
        known["margin"] = int(known["margin"])
    return spoken.worth(known)


def booklet(rules: Rules, frame: pd.DataFrame, lang: str = "en") -> str:
    """A page with a card for each row of a strategy."""
    if len(frame) > MOST_ROWS:
        raise LimitError(
            f"the strategy has {len(frame):,} rows, and a booklet takes at most {MOST_ROWS:,}. "
            "Use --smallest or --depth, or another format."
        )
    spoken, facts = language(lang), frame.attrs
    if rules.family == "memory":
        return memory_grids(rules, frame, spoken)
    if "best_move" not in frame:
        raise InputError("a booklet gives one move for each position, so write this strategy to a .csv file")
    filing = filing_for(rules, spoken, merged=facts.get("images") is False)
    rows = frame.to_dict("records")
    given = (
        StrategyCard(rules.read(str(row["position"])), str(row["best_move"]), worth(row, lang))
        for row in rows
    )
    sections = filing.sections([filing.shown(card) for card in given])
    cards = [card for section in sections for card in section.cards]
    pictures = {card: sheet.board(rules, card.state, spoken, card.move) for card in cards}
    finding = [*filing.directions(), " ".join(_reading(rules, frame, spoken))]
    body = [
        *sheet.paragraphs([" ".join(filter(None, _scope(rules, facts, spoken)))]),
        _lookup_box(rules, cards, spoken),
        sheet.rules_section(rules, spoken),
        sheet.group(
            "section", [sheet.element("h2", spoken.say("Finding your move")), *sheet.paragraphs(finding)]
        ),
        sheet.group("main", (part for section in sections for part in _section(section, filing, pictures))),
        sheet.script("lookup_box.js", filing.lookup_data(cards) | _lookup_words(rules, spoken)),
    ]
    return sheet.document(
        _title(rules, facts.get("side"), spoken),
        body,
        spoken,
        sheet.card_style(list(pictures.values()), drawer_for(rules).card_scale),
    )


def _title(rules: Rules, side: str | None, spoken: Language) -> str:
    game = spoken.title(rules)
    if not side or len(rules.sides) == 1:
        return spoken.say("{game}: strategy", game=game)
    if side in SEATS:
        return spoken.say("{game}: strategy for the {side} player", game=game, side=spoken.side(rules, side))
    return spoken.say("{game}: strategy for {side}", game=game, side=spoken.side(rules, side))


def _scope(rules: Rules, facts: Mapping[str, Any], spoken: Language) -> Iterator[str]:
    yield outlook(rules, facts.get("value"), spoken.code)
    if facts.get("from") not in (None, rules.write(rules.start)):
        yield spoken.say("Play starts from `{position}`.", position=facts["from"])
    if facts.get("depth"):
        yield spoken.say("This book covers the first {plies} plies.", plies=facts["depth"])


def _reading(rules: Rules, frame: pd.DataFrame, spoken: Language) -> Iterator[str]:
    """The sentences that explain how to read a card of the booklet."""
    if "chance" in frame:
        yield spoken.say("Make the choice in bold. The number is your chance of winning.")
        return
    yield spoken.say("Your move is in bold, and an arrow or rings mark it on a board.")
    if "margin" in frame:
        yield spoken.say("A number gives the margin in points under best play.")
    elif "remoteness" in frame and frame["remoteness"].notna().any():
        yield from _timing(rules, frame, spoken)
    if frame.attrs.get("basis") == "search":
        yield spoken.say("Some of these values are not proven.")


def _timing(rules: Rules, frame: pd.DataFrame, spoken: Language) -> Iterator[str]:
    """The sentences that explain a remoteness.

    An opening book lacks the later moves that would achieve it.
    """
    say, timed = spoken.say, set(frame["value"][frame["remoteness"].notna()])
    if len(rules.sides) == 1:
        yield say("“Win in 5” means that 5 moves reach the goal.")
        return
    yield say("A number counts the plies left, a ply being one move by one side.")
    if frame.attrs.get("depth"):
        yield say("It supposes best play after this book ends.")
    elif "win" in timed:
        yield say("With “win in 5”, the moves printed here win within 5 plies against any defence.")
    if "loss" in timed:
        yield say("With “loss in 5”, the opponent needs 5 plies at least.")
    if "win" in timed and frame.attrs.get("smallest"):
        yield say("The moves were picked to keep the booklet short, so a quicker win may exist.")
    if rules.endless_winner is not None and frame["remoteness"].isna().any():
        yield say("With no number, the result is that which the rules give to endless play.")


def _section(section: Division, filing: Filing, pictures: Mapping[StrategyCard, Picture]) -> Iterator[Html]:
    if section.heading:
        yield sheet.element("h2", section.heading)
    parts = []
    for heading, cards in filing.subsections(section.cards):
        parts += [sheet.element("h3", heading)] if heading else []
        parts += [_card(card, pictures[card]) for card in cards]
    yield sheet.group("div", parts, "cards")


def _card(card: StrategyCard, picture: Picture) -> Html:
    position, move = sheet.literal("code", picture.title), sheet.literal("b", card.move)
    return sheet.figure(picture, [position, Html(" "), move, Html(" "), sheet.element("span", card.worth)])


def _lookup_box(rules: Rules, cards: Sequence[StrategyCard], spoken: Language) -> Html:
    """The search box for positions. It stays hidden if scripts do not run."""
    example = escape(rules.write(cards[len(cards) // 2].state if cards else rules.start))
    return Html(
        f'<form hidden role="search"><label for="position">{escape(spoken.say("Look up a position"))}</label>'
        f'<textarea id="position" rows="2" placeholder="{example}" spellcheck="false" autocapitalize="none" '
        'autocomplete="off" autocorrect="off"></textarea><output for="position" aria-live="polite"></output></form>'
    )


def _lookup_words(rules: Rules, spoken: Language) -> dict[str, str]:
    return {
        "play": spoken.say("play"),
        "image": spoken.say(
            "That move is for the position as you typed it. Its card shows it another way round:"
        ),
        "missing": spoken.say(
            "No card has this position. The booklet holds only those that can arise on your turn while you follow it."
        ),
        "unreadable": spoken.say(
            "That is not a whole position. Write it like this: {start}", start=rules.write(rules.start)
        ),
    }
