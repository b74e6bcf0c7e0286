"""A strategy to learn, written for people."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

import coupsur
from coupsur.commands.shared import heading, print_json
from coupsur.games.contract.errors import InputError
from coupsur.languages.language import language

if TYPE_CHECKING:
    from coupsur.model.game import Position

_WIDTH, _GAP = 88, 5
_FOR_TABLES = ("images", "smallest", "depth")  # options of `strategy` that a rule has no use for


def show_lesson(root: "Position", out: str | None, lang: str, as_json: bool, **options: Any) -> None:
    for name in _FOR_TABLES:
        if (given := options.pop(name)) is not None and given is not False:
            raise InputError(f"--{name} shapes a table, so it has no meaning with --learn")
    lesson = coupsur.learn(root, out=out, lang=lang, **options)
    if as_json:
        print_json(lesson.to_dict() | ({} if out is None else {"out": out}))
        return
    if out is not None:
        count = f"{lesson.diagrams:,} diagram{'s' * (lesson.diagrams != 1)}"
        click.echo(f"Wrote a rule and {count} of {heading(root.game, root)} for {lesson.side} to {out}.")
    else:
        board = language(lang).message(root.game.definition, root.show())
        click.echo(f"{lesson.title}\n\n{board}\n\n{_wrapped(lesson.claim)}\n\n{_wrapped(lesson.rule)}\n")
        for band in _bands(lesson.diagram_list):
            click.echo(f"{band}\n")
    click.echo(_wrapped(lesson.replayed))


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, _WIDTH, break_on_hyphens=False) for line in text.splitlines())


def _bands(diagrams: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """The diagrams side by side, as many as fit in a line."""
    blocks = [
        [
            f"({its['number']})",
            *(" ".join(row.replace(".", " ")) if "shapes" in its else row for row in its["drawing"]),
        ]
        for its in diagrams
    ]
    pitch = max((len(line) for block in blocks for line in block), default=0) + _GAP
    across = max(1, (_WIDTH + _GAP) // pitch)
    for start in range(0, len(blocks), across):
        lines = zip_longest(*blocks[start : start + across], fillvalue="")
        yield "\n".join("".join(cell.ljust(pitch) for cell in line).rstrip() for line in lines)
