"""What the players may see of a game with hidden information. All that `play` prints comes through here."""

from collections.abc import Sequence
from functools import singledispatch

from coupsur.games.contract.moves import UNSEEN, branches
from coupsur.games.contract.rules import Move, Rules, State, observation
from coupsur.games.contract.traits import traits_of


def common_view(rules: Rules, state: State, seats: Sequence[int]) -> State:
    """The position with everything hidden that any one of these seats cannot see."""
    for seat in seats:
        state = observation(rules, state, seat)
    return state


@singledispatch
def is_written_whole(rules: Rules) -> bool:
    """Whether the notation writes the whole position. False if it leaves out what each seat remembers."""
    return True


@singledispatch
def seen_move(rules: Rules, state: State, move: Move, seats: Sequence[int]) -> Move:
    """The move as these seats all see it.

    Another seat's choice is named from the two observations alone, so that its name reveals nothing more. A
    move of chance is never named, since its name may give away more than the position that follows.
    """
    if not traits_of(rules).hidden:
        return move
    before, after = (common_view(rules, its, seats) for its in (state, move.child))
    if move.chance is not None:
        return Move(UNSEEN, after, move.chance)
    if list(seats) == [rules.side_to_move(state)]:
        return Move(move.name, after, None)
    if type(rules).name_move is not Rules.name_move:
        return Move(rules.name_move(before, after), after, None)
    return Move(_fitting_name(rules, before, after, seats), after, None)


@singledispatch
def turned_up(rules: Rules, before: State, after: State) -> str | None:
    """In a game of simultaneous moves, the name of the other side's hidden move that this move reveals."""
    return None


def _fitting_name(rules: Rules, before: State, after: State, seats: Sequence[int]) -> str:
    """The name of the only apparent move that leads from `before` to `after`, or else UNSEEN.

    Words that no apparent move changes are not compared: if they differ, they have just been revealed.
    """
    views = [(move.name, common_view(rules, move.child, seats)) for move in apparent_moves(rules, before)]
    changed = [word for word, old in enumerate(before) if any(view[word] != old for _, view in views)]
    names = {name for name, view in views if all(view[word] == after[word] for word in changed)}
    return names.pop() if len(names) == 1 else UNSEEN


def apparent_moves(rules: Rules, seen: State) -> list[Move]:
    """The moves of an observation, treated as a position. Empty if the game's code fails on it."""
    try:
        return branches(rules, seen)
    except (LookupError, ValueError, ArithmeticError):
        return []
