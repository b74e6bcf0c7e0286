"""A solution, and a review of a game with values, written for people."""

import textwrap
from typing import TYPE_CHECKING, Any

import click

from coupsur.commands.shared import heading, print_json, print_rows
from coupsur.games.contract.errors import LimitError

if TYPE_CHECKING:
    from coupsur.answers.solution import Solution
    from coupsur.model.game import Position

_WIDTH = 88
_MOST_DOUBTS = 5  # moves of a review
_LEAST_FALL = 50  # half a man in draughts. Two searches of one position can differ by less


def show_answer(found: "Solution", moves: bool, boards: bool, as_json: bool, merge: bool = False) -> int:
    answer = found.to_dict(moves, merge=merge)
    if as_json:
        print_json(answer)
    else:
        _print_answer(found.position, answer, boards)
    is_whole = answer["proven"] and "stopped" not in answer and not answer.get("partial")
    return 0 if is_whole else LimitError.exit_status


def print_review(found: dict[str, Any], last: "Position") -> None:
    click.echo("Each value is for the side that played the move.\n")
    doubts = _doubts(found["moves"])
    is_estimated = any(row.get("estimate") is not None for row in found["moves"])
    print_rows(
        [
            {key: row[key] for key in ("ply", "side", "move")}
            | _value_cells(row)
            | ({"estimate": row.get("estimate")} if is_estimated else {})
            | {"": _remark(row) or doubts.get(row["ply"])}
            for row in found["moves"]
        ]
    )
    click.echo(f"\n{last.show()}\n")
    if plies := [str(row["ply"]) for row in found["moves"] if row["mistake"]]:
        click.echo(
            f"The {'margin' if 'margin' in found['moves'][0] else 'value'} changed at ply {', '.join(plies)}."
        )
    elif found["proven"]:
        click.echo("No move gave up any value.")
    if not found["proven"]:
        click.echo("A time limit left some values open.")
    if is_estimated:
        click.echo("An estimate is the search's score for the side that played, and no proof.")
    if doubts:
        click.echo(f"By the estimates, most was lost at ply {', '.join(map(str, sorted(doubts)))}.")


def _doubts(rows: list[dict[str, Any]]) -> dict[int, str]:
    """By ply, a remark on the few moves that fell furthest below the one that the search preferred."""
    others = [
        row for row in rows if row.get("estimate_before") is not None and row["preferred"] != row["move"]
    ]
    falls = [(row["estimate_before"] - row["estimate"], row) for row in others if row["estimate"] is not None]
    worst = sorted((its for its in falls if its[0] >= _LEAST_FALL), key=lambda its: -its[0])[:_MOST_DOUBTS]
    return {row["ply"]: f"<- the search prefers {row['preferred']}, by {fall:,}" for fall, row in worst} | {
        row["ply"]: f"<- the search prefers {row['preferred']}" for row in others if row["value"] == "loss"
    }


def _value_cells(row: dict[str, Any]) -> dict[str, Any]:
    """A game with points has margins, and no remoteness."""
    measure = "margin" if "margin" in row else "remoteness"
    return {"value": row["value"] or "open", measure: row[measure]}


def _remark(row: dict[str, Any]) -> str | None:
    by = f" by {abs(row['margin_before'])}" if row.get("margin_before") else ""
    return f"<- was a {row['before']}{by}: {row['better']} keeps it" if row["mistake"] else None


def _print_answer(position: "Position", answer: dict[str, Any], boards: bool) -> None:
    from coupsur.solvers.registry import family_of, load  # it loads Numba, which `--help` does without

    is_puzzle, name = len(position.game.sides) == 1, family_of(position.game.definition).wording
    wording = load(name) if name else None
    click.echo(f"{heading(position.game, position)}\n\n{position.show()}\n")
    sentences = [_verdict(position, answer, is_puzzle), *_facts(answer, wording.SENTENCES if wording else {})]
    if answer["line"]:
        label = ("Solution" if answer["value"] == "win" else "Best try") if is_puzzle else "Best line"
        sentences += [] if is_puzzle else [f"Best move: {answer['best_move']}"]
        line = wording.written_line(answer["line"], answer) if wording else answer["line"]
        sentences.append(f"{label}: {' '.join(line)}")
    click.echo(
        "\n".join(textwrap.fill(s, _WIDTH, break_on_hyphens=False, break_long_words=False) for s in sentences)
    )
    if answer.get("drawing") and not boards:
        click.echo(f"\n{answer['drawing']}")
    for number, move in enumerate(answer["line"] if boards else [], start=1):
        position = position.play(move)
        click.echo(f"\n{number}. {move}\n{position.show()}")
    if moves := answer.get("moves"):
        click.echo()
        print_rows(
            [
                {"move": row["move"]}
                | _value_cells(row)
                | {k: v for k, v in row.items() if k in ("losing_replies", "stands_for")}
                for row in moves
            ]
        )
        if answer.get("partial"):
            proven = sum(row["value"] is not None for row in moves)
            click.echo(
                f"\nPartial: {proven} of {len(moves)} moves are proven. The time limit left the others open."
            )
    click.echo(f"\nMethod: {answer['method']}, {answer['seconds']:.3f} s.")


def _verdict(position: "Position", answer: dict[str, Any], is_puzzle: bool) -> str:
    if not answer["proven"]:
        guess = ", ".join(
            f"{key.replace('_', ' ')} {value}" for key, value in (answer["estimate"] or {}).items()
        )
        return "Not proven: the time limit stopped the work." + (
            f" An estimate only: {guess}." if guess else ""
        )
    plies = answer["remoteness"]
    if is_puzzle and answer["value"] != "win":
        return "The goal cannot be reached."
    if is_puzzle:
        return (
            "The goal is reached."
            if plies == 0
            else f"The goal can be reached{_within(plies, 'step', 'steps')}."
        )
    result = "it is a draw"
    if answer["winner"]:
        by = f" by {abs(answer['margin'])}" if answer.get("margin") else ""
        result = f"{_wins(answer['winner'])}{by}{_within(plies, 'ply', 'plies')}"
    elif answer["value"] == "loss":
        result = f"{answer['to_move']} loses{_within(plies, 'ply', 'plies')}"
    if position.is_over:
        return f"The game is over: {result}."
    return f"{answer['to_move'].capitalize()} to move. With best play, {result}."


def _named(side: str) -> str:
    return (
        f"the {side} player" if side in ("first", "second") else f"the {side}" if side.endswith("s") else side
    )


def _wins(side: str) -> str:
    return f"{_named(side)} {'win' if side.endswith('s') else 'wins'}"


def _within(count: int | None, one: str, many: str) -> str:
    return f" in {count} {one if count == 1 else many}" if count else ""


def _facts(answer: dict[str, Any], own: dict[str, str]) -> list[str]:
    sentences = {
        "default_time": "The game is too large to prove, so the search stopped after {} s. --time sets another limit.",
        "endgame_positions": "The search used an endgame table of {:,} positions.",
        "reason": "{}",
        "note": "{}",
        "islands": "Islands: {:,}",
        "grundy": "Grundy value: {:,}",
        "solutions": "Solutions: {:,}",
        **own,
        "proof": "The proof is in {}.",
        "stopped": "Unfinished: {}." if answer["proven"] else "",
    }
    return [
        text.format(answer[key]) for key, text in sentences.items() if text and answer.get(key) is not None
    ]
