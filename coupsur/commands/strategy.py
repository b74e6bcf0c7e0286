"""`coupsur strategy` and `coupsur graph`."""

from typing import TYPE_CHECKING, Any

import click

import coupsur
from coupsur.commands.reports.lessons import show_lesson
from coupsur.commands.shared import (
    game_argument,
    given_position,
    heading,
    json_option,
    lang_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)
from coupsur.commands.solve import exploitability_option
from coupsur.games.contract.errors import InputError

if TYPE_CHECKING:
    from coupsur.model.game import Game, Position

_ONLY_DRAWS = "This side holds a draw by following the table. To stay small, the table may let a win go."
_STOPS_EARLY = (
    "To stay small, the table stops at won positions that a short search finishes. `ends_here` marks them."
)
_MOST_TO_READ = 100  # rows
_depth_option = click.option("--depth", type=int, metavar="PLIES", help="Stop after this many plies.")


@click.command("strategy")
@game_argument()
@click.argument("position", nargs=-1)
@click.option("--side", metavar="SIDE", help="Whose strategy [the side to move].")
@click.option("--out", metavar="FILE", help="A .html booklet, or a .parquet, .csv, .xlsx or .jsonl table.")
@rule_option
@click.option("--images", is_flag=True, help="List every turn and reflection of each position.")
@click.option("--smallest", is_flag=True, help="Pick the moves that keep the table short.")
@click.option("--estimate", is_flag=True, help="Count the rows and size the file, but write nothing.")
@click.option("--learn", is_flag=True, help="A rule and a few diagrams, short enough to learn.")
@_depth_option
@exploitability_option
@lang_option
@json_option
@limit_options
def strategy_command(
    name: str,
    position: tuple[str, ...],
    rules: dict[str, str],
    out: str | None,
    lang: str,
    as_json: bool,
    estimate: bool,
    learn: bool,
    **options: Any,
) -> None:
    """What to play in each position that can arise when one side follows the table."""
    from coupsur.analysis.strategies import listed_strategy
    from coupsur.formats.exports import checked_suffix

    with opened(name, rules) as game:
        root = given_position(game, position)
        if learn:
            if estimate:
                raise InputError("--estimate sizes a whole strategy, so it does not go with --learn")
            if options.pop("exploitability") is not None:
                raise InputError("--exploitability is for a mixed strategy, so it does not go with --learn")
            show_lesson(root, out, lang, as_json, **options)
            return
        if estimate:
            ending = ".parquet" if out is None else checked_suffix(out)
            facts = coupsur.estimate_strategy(game, position=root, ending=ending, **options)
        elif out is not None:
            facts = coupsur.export_strategy(game, out, position=root, lang=lang, **options)
        else:
            facts = listed_strategy(root, **options)
    print_json(facts) if as_json else _print_strategy(game, root, facts)


def _print_strategy(game: "Game", root: "Position", facts: dict[str, Any]) -> None:
    from coupsur.render.booklet import outlook
    from coupsur.solvers.runtime.progress import size_text

    title = heading(game, root)
    whose = f" for {facts['side']}" if facts.get("side") else ""
    plural = "" if facts.get("rows") == 1 else "s"
    if "strategy" in facts:
        click.echo(f"{title}: strategy{whose}\n")
        print_rows(facts["strategy"])
        click.echo()
    elif "out" in facts:
        unit = "move" if "information_sets" in facts else "position"
        click.echo(f"Wrote {facts['rows']:,} {unit}{plural} of {title}{whose} to {facts['out']}.")
    else:
        click.echo(f"The strategy of {title}{whose} has {facts['rows']:,} row{plural}.")
        click.echo(f"As {facts['format']}, it would take about {size_text(facts['estimated_bytes'])}.")
    if facts.get("only_draws") and facts["value"] == "draw":
        click.echo(_ONLY_DRAWS)
    elif facts.get("stops_early"):
        click.echo(_STOPS_EARLY)
    elif sentence := outlook(game.definition, facts.get("value")):
        click.echo(sentence)
    if "note" in facts:
        click.echo(facts["note"])
    if len(facts.get("strategy", ())) > _MOST_TO_READ and _may_be_learnt(game):
        click.echo("--learn looks for a rule that is short enough to learn, for a side that does not lose.")


def _may_be_learnt(game: "Game") -> bool:
    from coupsur.games.contract.traits import traits_of

    return len(game.sides) == 2 and not traits_of(game.definition).reads_turn


@click.command("graph")
@game_argument()
@click.argument("position", nargs=-1)
@click.option(
    "--out", required=True, metavar="FILE", help="A .graphml file, or a .png, .svg or .pdf drawing."
)
@rule_option
@_depth_option
@click.option("--side", metavar="SIDE", help="This side plays only its strategy.")
@click.option("--merge", is_flag=True, help="One node for a position's turns and reflections.")
@json_option
@limit_options
def graph_command(
    name: str, position: tuple[str, ...], rules: dict[str, str], out: str, as_json: bool, **options: Any
) -> None:
    """Save the graph of the positions that can follow one, with their values."""
    from coupsur.render.plots import check_picture

    if not out.lower().endswith(".graphml"):
        check_picture(out, also=".graphml")
    with opened(name, rules) as game:
        root = given_position(game, position)
        found = coupsur.graph(game, root, **options)
    coupsur.save_graph(found, out)
    nodes, edges = found.number_of_nodes(), found.number_of_edges()
    if as_json:
        about = {"game": game.name, "rules": game.rules, "basis": found.graph["basis"]}
        print_json(about | {"out": out, "nodes": nodes, "edges": edges})
    else:
        click.echo(f"Wrote {nodes:,} positions and {edges:,} moves of {heading(game, root)} to {out}.")
