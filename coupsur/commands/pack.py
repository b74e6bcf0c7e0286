"""`coupsur pack`."""

import csv
import os
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from coupsur.commands.shared import json_option, limit_options, print_json, rule_option
from coupsur.formats.output import replacing
from coupsur.games.contract.errors import BadOption, InputError, TimeUp, excerpt, suggest

if TYPE_CHECKING:
    from coupsur.games.equipment.figures import Figure
    from coupsur.packing import Packing
    from coupsur.packing.answers import PackingAnswer

_RULES = ("size", "board", "pieces", "flips", "gaps")


@click.command("pack")
@click.argument("figure", required=False)
@rule_option
@click.option("--count", is_flag=True, help="Count the packings, up to symmetry and with images apart.")
@click.option("--all", "every", is_flag=True, help="Draw every packing, up to symmetry.")
@click.option("--oriented", is_flag=True, help="With --all, draw turns and mirror images too.")
@click.option(
    "--most", type=click.IntRange(1, 10**18), metavar="N", help="With --all, stop after N packings."
)
@click.option("--hint", is_flag=True, help="Show one piece to place next, and no more.")
@click.option("--place", multiple=True, metavar="PIECE:CELLS", help="Fix a piece, as in I:a1a2a3a4a5.")
@click.option("--edge", multiple=True, metavar="PIECES", help="These pieces lie on the figure's edge.")
@click.option("--inside", multiple=True, metavar="PIECES", help="These pieces lie off the edge.")
@click.option("--touch", multiple=True, metavar="PAIR", help="These two pieces touch, as in IX.")
@click.option("--apart", multiple=True, metavar="PAIR", help="These two pieces do not touch.")
@click.option("--engine", type=click.Choice(["auto", "cp-sat", "bitboard"], False), default="auto")
@click.option(
    "--out", metavar="FILE", help="Save a .svg, .png or .pdf picture, or with --all, also a .csv table."
)
@json_option
@limit_options
def pack_command(
    figure: str | None,
    rules: dict[str, Any],
    count: bool,
    every: bool,
    oriented: bool,
    most: int | None,
    hint: bool,
    out: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fill a figure with the pentominoes, or count the ways.

    FIGURE is a rectangle (6x10, the default), a box (3x4x5), a file drawn in # and . with any placed pieces
    in their letters, or one of 8x8-centre, 8x8-ring, 8x8-diagonals and 8x8-corners. The rules are `pieces`
    (such as LNPUY, Y*10 or a file), `flips` (yes or no), and `gaps` (yes to leave cells free).
    """
    from coupsur.formats.pictures import check_saving
    from coupsur.packing.answers import each_answer, one_answer
    from coupsur.packing.reading import read_spec

    if every and (count or hint):
        raise InputError(f"give either --all or --{'count' if count else 'hint'}, not both")
    if oriented and not (every or count):
        raise InputError("--oriented goes with --all")
    if most and not every:
        raise InputError("--most goes with --all")
    if out is not None and not (every and _is_table(out)):
        check_saving(out, also=".csv" * every)
    spec = read_spec(_figure(figure, rules), **rules, **options)
    if every:
        answers = islice(each_answer(spec, oriented), most)
        _print_all(answers, as_json, most) if out is None else _write_all(spec.figure, answers, out, as_json)
        return
    answer, packing = one_answer(spec, count, hint)
    print_json(answer) if as_json else _print_answer(answer, packing)
    _check_proven(answer)
    if out is not None and packing:
        packing.save(out)
    elif out is not None:
        _report_unwritten(out)


def _figure(figure: str | None, rules: dict[str, str]) -> str:
    """The figure, from the argument or from the option `size` or `board`. This removes both from `rules`."""
    for name in rules:
        if name not in _RULES:
            known = f"Its options are {', '.join(_RULES)}."
            raise BadOption(f"unknown option {excerpt(name)} for pack.{suggest(name, _RULES)} {known}")
    given = [text for text in (figure, rules.pop("size", None), rules.pop("board", None)) if text is not None]
    if len(given) > 1:
        raise BadOption("give the figure once: as FIGURE, or as the option 'size', or as 'board'")
    return given[0] if given else "6x10"


def _is_table(out: str) -> bool:
    return out.lower().endswith(".csv")


def _check_proven(answer: dict[str, Any]) -> None:
    if not answer["proven"]:
        raise TimeUp(answer["stopped"])


def _print_packing(packing: "Packing") -> None:
    click.echo(packing.show(colour=not os.environ.get("NO_COLOR")))
    placements = packing.placements
    if len({placement[0] for placement in placements}) < len(placements):  # copies share a letter
        click.echo(" ".join(placements))


def _print_answer(answer: dict[str, Any], packing: "Packing | None") -> None:
    if "reason" in answer:
        click.echo(f"Impossible: {answer['reason']}.")
    elif packing and "hint" in answer:
        click.echo(f"It can be finished. Try {answer['hint']}" if answer["hint"] else "It is finished.")
    elif packing:
        _print_packing(packing)
    if answer.get("solutions") is not None:
        click.echo(
            f"{_packings(answer['solutions'])} up to symmetry, {answer['oriented']:,} with images apart."
        )
    elif not answer["proven"]:
        click.echo("Not settled: there may or may not be a packing.")


def _packings(number: int) -> str:
    return f"{number:,} packing{'' if number == 1 else 's'}"


def _print_all(answers: Iterator["PackingAnswer"], as_json: bool, most: int | None) -> None:
    found = 0
    for answer, packing in answers:
        if as_json:
            print_json(answer)
        elif packing:
            _print_packing(packing)
            click.echo()
        elif answer["proven"]:
            _print_answer(answer, None)
        _check_proven(answer)
        found += packing is not None
    if found and not as_json:
        click.echo(f"{_packings(found)}{', where --most stopped the search' * (found == most)}.")


def _write_all(figure: "Figure", answers: Iterator["PackingAnswer"], out: str, as_json: bool) -> None:
    from coupsur.packing.sheets import save_sheet

    last: dict[str, Any] = {}

    def packings() -> Iterator["Packing"]:
        nonlocal last
        for last, packing in answers:
            if not last["proven"]:
                raise TimeUp(f"{last['stopped']}, so {out} is not written")
            if packing:
                yield packing

    found = _write_table(packings(), out) if _is_table(out) else save_sheet(figure, packings(), out)
    if as_json:
        print_json(last | {"written": found})
    else:
        click.echo(f"Wrote {_packings(found)} to {out}.") if found else _print_answer(last, None)
    if not found and not _is_table(out):
        _report_unwritten(out)


def _write_table(packings: Iterator["Packing"], out: str) -> int:
    found = 0
    with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["packing", "piece", "cells"])
        for found, packing in enumerate(packings, start=1):
            writer.writerows([found, *placement.split(":")] for placement in packing.placements)
    return found


def _report_unwritten(out: str) -> None:
    click.echo(f"There is nothing to draw, so {out} is not written.", err=True)
