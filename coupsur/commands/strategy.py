"""`coupsur strategy` and `coupsur graph`."""

from typing import Any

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

_depth_option = click.option("--depth", type=int, metavar="PLIES", help="Stop after this many plies.")


@click.command("strategy")
@game_argument()
@click.argument("position", nargs=-1)
@click.option("--side", metavar="SIDE", help="Whose strategy [the side to move].")
@click.option("--out", metavar="FILE", help="A .html booklet, or a .parquet, .csv, .xlsx or .jsonl table.")
@rule_option
@click.option("--images", is_flag=True, help="List every turn and reflection of each position.")
@click.option("--smallest", is_flag=True, help="Pick the moves that keep the table short.")
@click.option("--learn", is_flag=True, help="A rule and a few diagrams, short enough to learn.")
@_depth_option
@lang_option
@json_option
@limit_options
def strategy_command(
    name: str,
    position: tuple[str, ...],
    rules: dict[str, str],
    out: str | None,
    as_json: bool,
    learn: bool,
    lang: str,
    **options: Any,
) -> None:
    """What to play in each position that can arise when one side follows the table."""
    from coupsur.render.booklet import outlook

    with opened(name, rules) as game:
        root = given_position(game, position)
        if learn:
            show_lesson(root, out, lang, as_json, **options)
            return
        if out is not None:
            facts = coupsur.export_strategy(game, out, position=root, **options)
        else:
            frame = coupsur.strategy(game, position=root, **options)
            facts = frame.attrs | {
                "strategy": frame.astype(object).where(frame.notna(), None).to_dict("records")
            }
    if as_json:
        print_json(facts)
        return
    whose = f" for {facts['side']}" if facts.get("side") else ""
    if out is None:
        click.echo(f"{heading(game)}: strategy{whose}\n")
        print_rows(facts["strategy"])
        click.echo()
    else:
        click.echo(f"Wrote {facts['rows']:,} positions of {heading(game)}{whose} to {out}.")
    if sentence := outlook(game.definition, facts.get("value")):
        click.echo(sentence)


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
        found = coupsur.graph(game, given_position(game, position), **options)
    coupsur.save_graph(found, out)
    nodes, edges = found.number_of_nodes(), found.number_of_edges()
    if as_json:
        about = {"game": game.name, "rules": game.rules, "basis": found.graph["basis"]}
        print_json(about | {"out": out, "nodes": nodes, "edges": edges})
    else:
        click.echo(f"Wrote {nodes:,} positions and {edges:,} moves of {heading(game)} to {out}.")
