"""`coupsur odds`, and how `solve`, `analyse` and `review` print a game of chance."""

import textwrap
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    given_position,
    heading,
    json_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)

if TYPE_CHECKING:
    from coupsur.answers.odds import Odds
    from coupsur.model.game import Game, Position
    from coupsur.solvers.runtime.run import Run

_WIDTH = 88
_BARS, _BAR_WIDTH, _SHARE_DRAWN = 12, 40, 0.99
_METHODS = {
    "markov-chain": "a Markov chain",
    "one-player-chains": "one-player Markov chains, combined",
    "value-iteration": "value iteration, with every player choosing best",
}


@click.command("odds")
@game_argument()
@click.argument("position", nargs=-1)
@rule_option
@click.option("--players", metavar="N", help="The same as -r players=N.")
@click.option("--play", metavar="MOVES", help="Play these throws and choices first, such as '6 4'.")
@click.option("--method", default="auto", metavar="NAME", help="auto, exact or simulate.")
@click.option("--games", type=int, metavar="N", help="Games to simulate [up to a million, by their length].")
@click.option("--seed", default=0, help="The seed of a simulation.")
@click.option(
    "--policy", multiple=True, metavar="NAME", help="Simulate this way of choosing; or one for each seat."
)
@json_option
@limit_options
def odds_command(
    name: str,
    position: tuple[str, ...],
    rules: dict[str, str],
    players: str | None,
    play: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Each seat's chance and the game's length, for games of chance.

    The figures are exact where the positions fit, and otherwise simulated, with a confidence interval.
    """

    if players is not None and rules.setdefault("players", players) != players:
        raise coupsur.BadOption("option 'players' is given twice, with different values")
    with opened(name, rules) as game:
        root = given_position(game, position)
        show_odds(coupsur.odds(root.play(*(play or "").replace(",", " ").split()), **options), False, as_json)


def show_odds(found: "Odds", moves: bool, as_json: bool) -> None:
    answer = found.to_dict(moves, lengths=not moves)
    if as_json:
        print_json(answer)
        return
    click.echo(f"{heading(found.game)}\n\n{found.position.show()}\n")
    _print_chances(answer)
    best = [f"Best choice: {answer['best_move']}"] if answer["best_move"] else []
    _say(*([] if found.position.is_over else _length(answer)), *best)
    if answer.get("moves"):
        click.echo()
        _print_moves(answer)
    elif not found.position.is_over:
        _print_bars(answer.get("lengths", []))
    click.echo()
    _say(f"{_method(answer)} {answer['seconds']:.3f} s.")


def _say(*sentences: str) -> None:
    for sentence in sentences:
        click.echo(textwrap.fill(sentence, _WIDTH, break_on_hyphens=False))


def _percent(chance: float, exact: bool) -> str:
    text = f"{chance:.6%}" if exact else f"{chance:.2%}"
    return (f"{100 * chance:.1e}%" if exact and 1e-12 < chance < 1e-8 else text).rjust(11 if exact else 7)


def _print_chances(answer: dict[str, Any]) -> None:
    names = [f"{side} wins" for side in answer["sides"]] + ["tie", "never ends"]
    chances, interval = [*answer["win"], answer["draw"], answer["endless"]], answer.get("interval")
    ranges = [*interval["win"], interval["draw"], interval["endless"]] if interval else [None] * len(names)
    for name, chance, within in zip(names, chances, ranges, strict=True):
        if chance or name != "never ends":
            spread = "  (from {:.2%} to {:.2%})".format(*within) if within else ""
            click.echo(f"{name:<12} {_percent(chance, answer['exact'])}{spread}")
    click.echo()


def _length(answer: dict[str, Any]) -> list[str]:
    mean, interval = answer["expected_turns_if_finished"], answer.get("interval")
    if mean is None:
        return ["No simulated game came to an end." if interval else "The game can never end from here."]
    within = interval and interval["expected_turns"]
    figure = f"{mean:.12g}" if answer["exact"] else f"{mean:.2f}"
    figure += " (from {:.2f} to {:.2f})".format(*within) if within else ""
    sentences = [f"Expected turns{', if the game ends' if answer['endless'] else ''}: {figure}"]
    if answer.get("longer", 0) > 1e-9:
        sentences.append(
            f"{answer['longer']:.3%} of games last more than {len(answer['lengths']) - 1:,} turns."
        )
    return sentences


def _print_bars(lengths: list[float]) -> None:
    if not (total := sum(lengths)):
        return
    first = next(turns for turns, chance in enumerate(lengths) if chance)
    last = next(turns for turns, below in enumerate(accumulate(lengths)) if below >= _SHARE_DRAWN * total)
    span = (last - first) // _BARS + 1
    bars = {
        f"{low}-{low + span - 1}" if span > 1 else str(low): sum(lengths[low : low + span])
        for low in range(first, last + 1, span)
    }
    if (more := total - sum(bars.values())) > 1e-9:
        bars["more"] = more
    click.echo()
    scale = _BAR_WIDTH / max(bars.values())
    print_rows(
        [{"turns": turns, "chance": f"{p:6.1%}", "": "#" * round(p * scale)} for turns, p in bars.items()]
    )


def _print_moves(answer: dict[str, Any]) -> None:
    seat, rows = answer["sides"].index(answer["to_move"]), []
    for move in answer["moves"]:
        row = {"choice": move["move"]}
        if "probability" in move:
            row = {"throw": move["move"], "probability": f"{move['probability']:7.2%}"}
        row[f"{answer['to_move']} wins"] = _percent(move["chance"], answer["exact"])
        if "interval" in move:
            row["interval"] = "{:.2%} to {:.2%}".format(*move["interval"]["win"][seat])
        rows.append(row | {"position": move["position"]})
    print_rows(rows)


def _method(answer: dict[str, Any]) -> str:
    if answer["exact"]:
        return f"Exact, by {_METHODS[answer['method']]}: each chance is within {answer['error_bound']:.1g}."
    if answer["method"] != "simulation":
        return f"Not exact: a player might gain up to {answer['error_bound']:.2g} by choosing otherwise."
    policies = answer["policy"] or []
    policy = (
        f", under the policy {', '.join(policies if len(set(policies)) > 1 else policies[:1])}"
        if policies
        else ""
    )
    why = f" Not solved exactly, because {answer['reason']}." if answer["reason"] else ""
    cut = " A game is counted as never ending after 100,000 moves." if answer["endless"] else ""
    return (
        f"Simulated: {answer['games']:,} games from seed {answer['seed']}{policy}, with "
        f"{answer['confidence']:.0%} confidence intervals.{cut}{why}"
    )


def show_review(
    root: "Position", moves: Sequence[str], file: str | None, picture: str | None, as_json: bool, run: "Run"
) -> None:
    from coupsur.analysis.dice_reviews import review_frame, reviewed

    found = reviewed(root, moves, file, run)
    if as_json:
        print_json(found)
    else:
        _print_review(root.game, found)
    if picture is not None:
        coupsur.plot(review_frame(found), picture)


def _print_review(game: "Game", found: dict[str, Any]) -> None:
    click.echo(f"{heading(game)}\n\nEach chance is for the side that played, before and after the move.\n")
    print_rows(
        [
            {key: row[key] for key in ("ply", "side", "move")}
            | {
                "before": f"{row['before']:7.2%}",
                "after": f"{row['chance']:7.2%}",
                "position": row["position"],
            }
            | {"": f"<- {row['better']} was better" if row["mistake"] else None}
            for row in found["moves"]
        ]
    )
    click.echo()
    if found["games"]:
        policy = f" under the policy {found['policy'][0]}, so no choice is judged" if found["policy"] else ""
        _say(f"Each chance is an estimate from {found['games']:,} simulated games{policy}.")
    elif plies := [str(row["ply"]) for row in found["moves"] if row["mistake"]]:
        _say(f"A better choice was missed at ply {', '.join(plies)}.")
    elif found["policy"] and found["exact"]:
        _say("Every choice was best.")
    if found["over"]:
        _say(
            f"The game is over. Winner: {found['winner']}." if found["winner"] else "The game is over: a tie."
        )
