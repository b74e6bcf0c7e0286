"""One HTML file on which to play a game against perfect play, or to explore it, with no Python and no network."""

import gzip
import json
import os
import re
from base64 import b64encode
from contextlib import nullcontext
from html import escape
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from coupsur.explorer.front_end import SHARED_SCRIPTS, joined
from coupsur.explorer.page_data import page_data
from coupsur.explorer.page_scores import ScoredGraph, scored_graph
from coupsur.formats.output import replacing
from coupsur.games.contract.deals import DealtRules
from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.rules import Rules
from coupsur.games.contract.skill import require_moves
from coupsur.games.contract.traits import traits_of
from coupsur.languages.language import Language, language
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, root_of
from coupsur.solvers.runtime.clock import stopped
from coupsur.solvers.scores import UNKNOWN, UNTIMED

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"  # so it can fetch nothing
)


def export_page(
    game_or_position: "GameLike | Position",
    out: str | os.PathLike[str],
    position: str | Position | None = None,
    *,
    depth: int | None = None,
    lang: str = "en",
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Write one `.html` file on which to play against perfect play, or to explore with every move's value.

    It holds the whole game if that has at most 1,000,000 positions and 6,000,000 moves, and else an opening book.
    A game that is drawn as text may have 100,000 positions and 1,000,000 moves.
    `depth` sets the plies of the book, and `lang` is `en` or `fr`. Return what was written.
    """
    root, words, run = root_of(game_or_position, position), language(lang), start_run(limits)
    rules = require_moves(root.game.definition).fitted(root.state)
    _check(root, out, depth, run.values_only)
    with replacing(out) as draft:
        scored = scored_graph(rules, root.state, depth, run)
        facts = _facts(rules, scored)
        with stopped() if facts["unproven_moves"] else nullcontext():  # the searches used up the time limit
            html = _html(root, _scope(root, facts, words), page_data(root, rules, scored, words), words)
            size = draft.write_bytes(html.encode("utf-8", "replace"))
    about = {"game": root.game.name, "rules": root.game.rules, "position": str(root), "lang": words.code}
    return about | facts | {"out": str(out), "bytes": size, "seconds": round(run.elapsed(), 6)}


def _check(root: Position, out: str | os.PathLike[str], depth: int | None, values_only: bool) -> None:
    rules, traits = root.game.definition, traits_of(root.game.definition)
    if traits.is_uncertain:
        why = "is a game of chance" if traits.chance else "has hidden information"
        why = "is a game of shuffled cards" if isinstance(rules, DealtRules) else why
        raise InputError(
            f"{rules.name} {why}, and a page takes only games with neither chance nor anything hidden. "
            "`coupsur play` and `coupsur.explore` take this one."
        )
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a page is a .html file, and {excerpt(str(out))} is not one")
    if depth is not None and (not isinstance(depth, int) or depth < 1):
        raise InputError(f"the depth is a whole number of plies, at least 1, not {depth!r}")
    if values_only and rules.can_cycle:
        raise InputError(
            f"a page of {rules.name} needs remoteness, or the computer could go round in circles in a won game. "
            "Leave out --values-only."
        )
    if root.is_over:
        raise InputError(f"the game is over in {root}, so a page would have no move to play")


def _facts(rules: Rules, scored: ScoredGraph) -> dict[str, Any]:
    graph = scored.graph
    scores = scored.arrivals[:, graph.children]
    is_open = (scores == UNKNOWN) | (
        traits_of(rules).points & (np.abs(scores) == UNTIMED)
    )  # an unproven margin also leaves a move open
    return {
        "whole": graph.depth is None,
        "depth": graph.depth,
        "positions": len(graph.positions),
        "moves": len(graph.children),
        "unproven_moves": int(is_open.any(axis=0).sum()),
        "basis": "search" if is_open.any() else "proof",
    }


def _scope(root: Position, facts: dict[str, Any], words: Language) -> list[str]:
    """The sentences that say how much of the game the page holds, and how far it can be trusted."""
    if facts["whole"] and root == root.game.start:
        said = [words.say("This page holds the whole game.")]
    elif facts["whole"]:
        said = [words.say("This page holds all that can follow its first position.")]
    else:
        said = [
            words.say(
                "This page is an opening book. It ends at ply {depth}, a ply being one move by one side.",
                depth=facts["depth"],
            )
        ]
    if facts["basis"] != "proof":
        said.append(words.say("Not every value is proven, so the computer's play is not perfect."))
    elif len(root.game.sides) > 1:
        said.append(words.say("Every value is proven, and the computer plays perfectly."))
    if len(root.game.sides) > 2:
        said.append(words.say("A value is what the side to move can force against all the others."))
    if type(root.game.definition).forbids is not Rules.forbids:
        said.append(words.say("The page does not apply a rule that bars a move because of earlier ones."))
    return said


def _with_code(text: str) -> str:
    """Escape the text of the rules, and set what is between backquotes as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def _html(root: Position, scope: list[str], data: dict[str, Any], words: Language) -> str:
    rules = root.game.definition
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), compresslevel=6, mtime=0)
    title = escape(words.title(rules))
    about = "".join(f"<p>{_with_code(paragraph)}</p>\n" for paragraph in words.about(rules))
    waiting = words.say("If no board appears, open this file in a recent web browser, with JavaScript on.")
    return f"""<!doctype html>
<html lang="{words.code}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title>
<style>
{joined("explorer.css", "page.css")}</style>
</head>
<body>
<header><h1>{title}</h1><p>{escape(" ".join(scope))}</p></header>
<main>{escape(waiting)}</main>
<details open><summary>{escape(words.say("The rules"))}</summary>
{about}</details>
<script id="game" type="text/plain">{b64encode(packed).decode()}</script>
<script type="module">
{joined(*SHARED_SCRIPTS, "page_graph.js", "page.js")}</script>
</body>
</html>
"""
