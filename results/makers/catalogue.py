"""docs/catalogue.md, which says what is known of every game. It solves nothing, and reads each figure from results/."""

from pathlib import Path

import coupsur
from coupsur.games.catalogue import GAMES
from coupsur.games.catalogue.kinds import Kind
from coupsur.languages.language import language
from results.answers import Unfounded
from results.findings import odds, values
from results.findings.claims import MEANINGS, Claim

FOLDER = Path(__file__).parents[2] / "docs"
PAGE = "catalogue.md"

_OPENING = """# What is known of each game

This page has a row for each of the {games} games. `python -m results catalogue` writes it from the files of
[results/](../results/README.md), so do not edit it by hand.

A result is for best play under the default rules and number of players, unless its row says otherwise.
`coupsur rules GAME` gives those rules, and what is assumed where a book is silent or has lost its diagram. A *ply* is
one move by one side. Where a row has two findings, its bases and commands come in the same order. Some commands take
minutes or more: see [performance](performance.md).
"""


def claims_of(game: coupsur.Game) -> list[Claim]:
    found = list(odds.claims(game) if game.definition.traits.is_uncertain else values.claims(game))
    if not found:
        raise Unfounded(f"results/ has nothing on {game.name} under its default rules")
    return found


def row(name: str) -> str:
    game = coupsur.game(name)
    sentences, bases, commands = zip(*claims_of(game), strict=True)
    cells = [
        f"{language('fr').title(game.definition)}<br>`{name}`",
        "<br>".join(sentences),
        "<br>".join(bases),
        "<br>".join(f"`{command}`" for command in commands),
    ]
    return f"| {' | '.join(cells)} |"


def page() -> str:
    lines = [_OPENING.format(games=len(GAMES)), "| Basis | Meaning |", "|---|---|"]
    lines += [f"| {basis} | {meaning} |" for basis, meaning in MEANINGS.items()]
    for kind in Kind:
        lines += [
            "",
            f"## {kind.value}",
            "",
            "| Game | What is known | Basis | Command |",
            "|---|---|---|---|",
        ]
        lines += [row(entry.name) for entry in GAMES if entry.kind is kind]
    return "\n".join(lines) + "\n"


def make(folder: Path) -> None:
    (folder / PAGE).write_text(page(), encoding="utf-8", newline="\n")
