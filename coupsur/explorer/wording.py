"""The words and labels that the explorer and the page share."""

from collections.abc import Mapping
from typing import Any

from coupsur.games.contract.payoffs import final_margin
from coupsur.games.contract.traits import traits_of
from coupsur.games.families.heaps import Heaps
from coupsur.languages.language import Language
from coupsur.model.game import Game, Position


def panel_words(game: Game, words: Language) -> dict[str, str]:
    """The translated texts for explorer.js, under the keys that it uses."""
    return {
        "back": words.say("Back"),
        "restart": words.say("Restart"),
        "play": words.say("Play"),
        "played": words.say("Played:"),
        "position": words.say("Position"),
        "board": words.say("The board. The arrow keys go from cell to cell, and Enter clicks."),
        "byButton": words.say("To move, click one of the buttons."),
        "byCell": words.say("To move, click a counter. You take it and all those to its right.")
        if isinstance(game.definition, Heaps)
        else words.say("To move, click a cell."),
        "byPath": words.say("To move a piece, click it and then each cell that it goes to."),
        "bySet": words.say("To lay a piece, click each of its corners.")
        if game.definition.family == "tangram"
        else words.say("To move, click each cell of the move."),
        "byEnds": words.say("To move, click the two ends of a run, or each of its cells in turn."),
        "toEnd": words.say("If the move could go on, end it with a second click on its last cell."),
        "key": _key(game, words),
    }


def _key(game: Game, words: Language) -> str:
    traits = traits_of(game.definition)
    if traits.is_uncertain:
        return words.say("A move's figure is the chance of winning that it gives the side to move.")
    if len(game.sides) == 1 and not traits.points:
        return words.say(
            "A label gives the best move that a click there leads to: W5 reaches the goal in 5 moves, "
            "L cannot reach it, and ? is not proven."
        )
    labels = words.say(
        "A label gives the best move that a click there leads to: W wins, D draws, L loses, and ? is not proven."
    )
    if traits.points:
        return f"{labels} {words.say('Its number is the margin in points.')}"
    return (
        f"{labels} {words.say('Its number counts the plies to the end, a ply being one move by one side.')}"
    )


def label(row: Mapping[str, Any], words: Language) -> str:
    """The label of a move on a cell: `W5`, `L2`, `D` or `?`, or else the mover's chance."""
    if "chance" in row:
        return f"{row['chance']:.0%}"
    letters = {"win": words.say("W"), "draw": words.say("D"), "loss": words.say("L")}
    return letters.get(row["value"], "?") + str(abs(row.get("margin") or 0) or row["remoteness"] or "")


def turn_sentence(game: Game, side: str, worth: str, words: Language) -> str:
    """Who is to move, and what the position is worth to that side if `worth` is given."""
    if len(game.sides) == 1:
        return f"{worth.capitalize()}." if worth else ""
    name = words.side(game.definition, side).capitalize()
    if worth:
        return words.say("{side} to move: {worth}.", side=name, worth=worth)
    return words.say("{side} to move.", side=name)


def winner_sentence(game: Game, winner: str | None, words: Language) -> str:
    if winner is None:
        return words.say("Game over: a draw.")
    return words.say("Game over. Winner: {side}.", side=words.side(game.definition, winner))


def ending_sentence(position: Position, words: Language) -> str:
    """How a finished game has ended."""
    if len(position.game.sides) > 1:
        return winner_sentence(position.game, position.winner, words)
    if (points := final_margin(position.game.definition, position.state)) is not None:
        return words.say("Game over. Points: {points}.", points=points)
    return words.say("The goal is reached.") if position.winner else words.say("No move is left.")
