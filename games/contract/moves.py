"""The moves of any game, each with its name, the position that it leads to, and its chance.

A game gives its moves in one of two forms: `Rules.moves` lists them, and `ChanceRules` plays numbered throws
and choices in place. Code that serves every game calls these functions, so it need not know which form a game
uses.
"""

from collections import Counter
from functools import singledispatch

from coupsur.games.contract.dice import PASS, STAGE, THROW, ChanceRules
from coupsur.games.contract.rules import ONGOING, Move, Rules, State
from coupsur.games.contract.traits import CHANCE, traits_of

UNSEEN = "??"  # the name of a move that a player could not see


@singledispatch
def is_chance(rules: Rules, state: State) -> bool:
    """Whether chance makes the next move."""
    return traits_of(rules).chance and rules.side_to_move(state) == CHANCE and rules.result(state) == ONGOING


@is_chance.register
def _(rules: ChanceRules, state: State) -> bool:
    return state[STAGE] == THROW


@singledispatch
def branches(rules: Rules, state: State) -> list[Move]:
    """Every legal choice, in the game's order, or every result of chance. Several may lead to one position."""
    children = rules.children(state)
    named = list(zip(rules.name_children(state, children), children, strict=True))
    if not is_chance(rules, state):
        return [Move(name, child, None) for name, child in named]
    return [Move(name, child, times / len(named)) for (name, child), times in Counter(named).items()]


@branches.register
def _(rules: ChanceRules, state: State) -> list[Move]:
    return rules.branches(state)


@singledispatch
def choice_names(rules: Rules, state: State) -> list[str]:
    """The names of the legal choices, as in `branches`. Some games list them without playing the moves."""
    return list(rules.name_children(state, rules.children(state)))


@choice_names.register
def _(rules: ChanceRules, state: State) -> list[str]:
    return [rules.name_choice(state, choice) for choice in rules.legal_choices(state)]


@singledispatch
def has_choices(rules: Rules) -> bool:
    """Whether a player may ever have a choice. False if chance is known to make every move."""
    return True


@has_choices.register
def _(rules: ChanceRules) -> bool:
    return bool(rules.choices)


@singledispatch
def is_formality(rules: Rules, state: State) -> bool:
    """Whether the seat's cards dictate what it must announce, so that `play` need not ask the player."""
    return False


@singledispatch
def implied_moves(rules: Rules, state: State, text: str) -> list[str]:
    """The moves that a typed word stands for here, including earlier moves that players leave unsaid."""
    return rules.split_move(text)


@singledispatch
def find_move(rules: Rules, state: State, text: str) -> Move:
    """The move that was typed, under its standard name. Raise IllegalMove if there is none."""
    child = rules.read_move(state, text)
    if not traits_of(rules).reads_turn:  # naming every move of a large game would take long
        return Move(rules.name_move(state, child), child, None)
    alike = [move for move in branches(rules, state) if move.child == child]
    return next((move for move in alike if move.name.lower() == text.strip().lower()), alike[0])


@find_move.register
def _(rules: ChanceRules, state: State, text: str) -> Move:
    return rules.find_move(state, text)


@singledispatch
def announce(rules: Rules, mover: str, move: Move) -> str:
    """The line that announces a move to the players. `move` must hold only what they may see."""
    if move.name == UNSEEN:
        return f"{mover.capitalize()} moves unseen: {rules.write(move.child)}"
    return f"{mover.capitalize()}: {move.name}"


@announce.register
def _(rules: ChanceRules, mover: str, move: Move) -> str:
    verb = "chooses" if move.chance is None else "throws"
    did = "misses a turn" if move.name == PASS else f"{verb} {move.name}"
    return f"{mover.capitalize()} {did}: {' '.join(rules.write_own(move.child))}"


def acting_seat(rules: Rules, state: State) -> int:
    """The seat for which a position's odds are given: the one to move, or the first at a chance move."""
    seat = rules.side_to_move(state)
    return 0 if seat is None or seat == CHANCE else seat
