"""Odds, and a review of a game with odds, written for people."""

import textwrap
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import click

from coupsur.commands.shared import heading, print_json, print_rows

if TYPE_CHECKING:
    from coupsur.answers.odds import Odds
    from coupsur.model.game import Position

_WIDTH, _WIDEST_POSITION = 88, 80
_MOST_SHARES = 6  # equal chances of a mix that are spelt out
_BARS, _BAR_WIDTH, _SHARE_DRAWN = 12, 40, 0.99
_METHODS = {
    "markov-chain": "a Markov chain",
    "one-player-chains": "one-player Markov chains, combined",
    "value-iteration": "value iteration, with every player choosing best",
}


def show_answer(found: "Odds", moves: bool, boards: bool, as_json: bool, merge: bool = False) -> int:
    answer = found.to_dict(moves, lengths=not moves, merge=merge)
    if as_json:
        print_json(answer)
        return 0
    click.echo(f"{heading(found.game, found.position)}\n\n{found.position.show()}\n")
    if found.position.is_over:
        click.echo("The game is over.\n")
    if not _is_scored_alone(answer):
        print_chances(answer)
    print_sentences(*_margin(answer), *([] if found.position.is_over else _length(answer)), *_choice(answer))
    print_sentences(*filter(None, [answer.get("note")]), *_of_cards(found.position, answer))
    if answer.get("moves"):
        click.echo()
        _print_moves(answer)
    elif not found.position.is_over:
        _print_bars(answer.get("lengths", []))
    click.echo()
    print_sentences(f"{_method(answer)} {answer['seconds']:.3f} s.")
    return 0


def _of_cards(position: "Position", answer: dict[str, Any]) -> list[str]:
    """What the figures mean for a game in progress at a real table."""
    from coupsur.games.equipment.cards import NAMES
    from coupsur.games.families.cards.patience import Patience
    from coupsur.games.families.hands.rules import HandRules

    rules = position.game.definition
    if position == position.game.start or position.is_over or answer["method"] != "simulation":
        return []
    if isinstance(rules, Patience) and "??" in str(position) and "undecided" not in answer:
        return [
            "It can still be won, if the hidden cards lie well."
            if answer["win"][0]
            else "No simulated game was won, which does not prove that it is lost.",
            "`odds --open` gives how often it could be won with every card known.",
        ]
    is_chance = isinstance(rules, HandRules) and answer["to_move"] not in answer["sides"]
    if is_chance and all(move in NAMES.values() for move in position.moves):
        return ["A card comes next by chance. For advice, name it as the next move of --play."]
    return []


def _is_scored_alone(answer: dict[str, Any]) -> bool:
    """Whether a lone player has only points to play for, and no game to win."""
    return len(answer["sides"]) == 1 and "margin" in answer and not answer["win"][0] and not answer["endless"]


def print_sentences(*sentences: str) -> None:
    for sentence in sentences:
        click.echo(textwrap.fill(sentence, _WIDTH, break_on_hyphens=False))


def _percent(chance: float, exact: bool) -> str:
    text = f"{chance:.6%}" if exact else f"{chance:.2%}"
    return (f"{100 * chance:.1e}%" if exact and 1e-12 < chance < 1e-8 else text).rjust(11 if exact else 7)


def print_chances(answer: dict[str, Any]) -> None:
    names = [f"{side} wins" for side in answer["sides"]] + [
        "tie" if len(answer["sides"]) > 1 else "loses",
        "never ends",
    ]
    chances, interval = [*answer["win"], answer["draw"], answer["endless"]], answer.get("interval")
    ranges = [*interval["win"], interval["draw"], interval["endless"]] if interval else [None] * len(names)
    for name, chance, within in zip(names, chances, ranges, strict=True):
        if chance or name != "never ends":
            spread = "  (from {:.2%} to {:.2%})".format(*within) if within else ""
            click.echo(f"{name:<{max(12, *map(len, names))}} {_percent(chance, answer['exact'])}{spread}")
    click.echo()


def _choice(answer: dict[str, Any]) -> list[str]:
    sentences = []
    if answer["best_move"] and answer["exact"]:
        sentences.append(f"Best choice: {answer['best_move']}")
    elif answer["best_move"] and (line := answer.get("line", [answer["best_move"]])):
        by = f" of the policy {answer['adviser']}" if "adviser" in answer else ""
        sentences.append(f"Advice{by}, not proven best: {' '.join(line)}")
    elif mix := answer.get("mix"):
        played = {move: share for move, share in mix.items() if share}
        is_even = len(played) > _MOST_SHARES and len(set(played.values())) == 1
        shares = played if is_even else [f"{move} {share:.2%}" for move, share in mix.items()]
        sentences.append(f"Choose at random{', evenly' * is_even}: {', '.join(shares)}")
    if "exploitability" in answer:
        sentences.append(f"Exploitability: {answer['exploitability']:.1g}")
    return sentences


def _margin(answer: dict[str, Any]) -> list[str]:
    if "margin" not in answer:
        return []
    what = "points" if len(answer["sides"]) == 1 else f"margin of {_viewer(answer)}"
    if within := answer.get("interval"):
        return [
            f"Expected {what}: {answer['margin']:+.3f}"
            + " (from {:+.3f} to {:+.3f})".format(*within["margin"])
        ]
    return [f"Expected {what}: {answer['margin']:+.6f}"]


def _viewer(answer: dict[str, Any]) -> str:
    """The side for which a move's figures are given."""
    return answer["to_move"] if answer["to_move"] in answer["sides"] else answer["sides"][0]


def _length(answer: dict[str, Any]) -> list[str]:
    mean, interval = answer["expected_turns_if_finished"], answer.get("interval")
    if mean is None and not answer["endless"]:
        return []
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
    seat, rows = answer["sides"].index(_viewer(answer)), []
    for move in answer["moves"]:
        row = {"choice": move["move"]}
        if "probability" in move:
            row = {
                "throw" if answer["to_move"] in answer["sides"] else "move": move["move"],
                "probability": f"{move['probability']:7.2%}",
            }
        if not _is_scored_alone(answer):
            row[f"{_viewer(answer)} wins"] = _percent(move["chance"], answer["exact"])
            if "interval" in move:
                row["interval"] = "{:.2%} to {:.2%}".format(*move["interval"]["win"][seat])
        if "mix" in move:
            row["how often"] = f"{move['mix']:7.2%}"
        if "margin" in move:
            row["margin"] = f"{move['margin']:+.3f}"
        if "stands_for" in move:
            row["stands_for"] = move["stands_for"]
        rows.append(row | {"position": move["position"]})
    print_rows(_narrowed(rows))


def _narrowed(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without the positions, if they would not fit on a line. The JSON still has them."""
    if all(len(row["position"]) <= _WIDEST_POSITION for row in rows):
        return rows
    return [{name: cell for name, cell in row.items() if name != "position"} for row in rows]


def _equilibrium(answer: dict[str, Any]) -> str:
    found = f"an equilibrium over {answer['information_sets']:,} information sets"
    gain = f"{answer['error_bound']:.2g} by choosing otherwise"
    if answer["exact"]:
        return f"Exact, in {found}: no player can gain more than {gain}."
    return f"Not exact, but near {found}: a player might gain up to {gain}."


def _method(answer: dict[str, Any]) -> str:
    if "information_sets" in answer:
        return _equilibrium(answer)
    if answer["exact"]:
        method = _METHODS.get(answer["method"], answer["method"].replace("-", " "))
        return f"Exact, by {method}: each chance is within {answer['error_bound']:.1g}."
    if "undecided" in answer:
        left = f" A limit left {answer['undecided']:,} undecided, which widens them." * bool(
            answer["undecided"]
        )
        return (
            f"Solved with every card known: {answer['games']:,} deals from seed {answer['seed']}, with "
            f"{answer['confidence']:.0%} confidence intervals.{left}"
        )
    if answer["method"] != "simulation":
        return f"Not exact: a player might gain up to {answer['error_bound']:.2g} by choosing otherwise."
    policies = answer["policy"] or []
    policy = (
        f", under the policy {', '.join(policies if len(set(policies)) > 1 else policies[:1])}"
        if policies
        else ""
    )
    why = f" Not solved exactly, because {answer['reason']}." if answer["reason"] else ""
    is_cut = answer["endless"] and not answer.get("endless_proven")
    longest = f"{answer['longest_game']:,} turns" if "longest_game" in answer else "100,000 moves"
    cut = f" A game is counted as never ending after {longest}." if is_cut else ""
    return (
        f"Simulated: {answer['games']:,} games from seed {answer['seed']}{policy}, with "
        f"{answer['confidence']:.0%} confidence intervals.{cut}{why}"
    )


def print_review(found: dict[str, Any], last: "Position") -> None:
    is_dealt = any(row["side"] not in found["sides"] for row in found["moves"])
    otherwise = f", or for {found['sides'][0]} where chance did" if is_dealt else ""
    print_sentences(f"Each chance is for the side that played{otherwise}, before and after the move.")
    click.echo()
    rows = [
        {key: row[key] for key in ("ply", "side", "move")}
        | {
            "before": f"{row['before']:7.2%}",
            "after": f"{row['chance']:7.2%}",
            "position": row["position"],
        }
        | ({"margin": f"{row['margin']:+.3f}"} if "margin" in row else {})
        | {"": f"<- {row['better']} was better" if row["mistake"] else None}
        for row in found["moves"]
    ]
    print_rows(_narrowed(rows))
    click.echo()
    plies = [str(row["ply"]) for row in found["moves"] if row["mistake"]]
    if found["games"] and "adviser" in found:
        print_sentences(
            f"Each chance is an estimate from simulated games under the policy {found['policy'][0]}. Where a player's "
            "cards are named, a choice is judged on what that player had seen, and `before` is the chance after "
            f"the advice of the policy {found['adviser']}.",
            f"The advice was clearly better at ply {', '.join(plies)}."
            if plies
            else "No choice was clearly worse.",
        )
        return
    if found["games"]:
        policy = f" under the policy {found['policy'][0]}, so no choice is judged" if found["policy"] else ""
        print_sentences(f"Each chance is an estimate from {found['games']:,} simulated games{policy}.")
        return
    if len(found["sides"]) == 2 and any(
        sum(row["win"]) < 1 - 1e-9 and "margin" not in row for row in found["moves"]
    ):
        print_sentences(
            "A draw counts as half a win, so a choice can lower the chance of winning and still be best."
        )
    if plies:
        print_sentences(f"A better choice was missed at ply {', '.join(plies)}.")
    elif found["policy"] and found["exact"]:
        print_sentences("Every choice was best.")
