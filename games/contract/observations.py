"""What the players may see of a game with hidden information. All that `play` prints comes through here."""

from collections.abc import Sequence

from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import Move, Rules, State, observation
from coupsur.games.contract.traits import traits_of

UNSEEN = "??"


def common_view(rules: Rules, state: State, seats: Sequence[int]) -> State:
    """The position, less whatever any of these seats cannot see."""
    for seat in seats:
        state = observation(rules, state, seat)
    return state


def seen_move(rules: Rules, state: State, move: Move, seats: Sequence[int]) -> Move:
    """The move as these seats all see it.

    Another seat's choice is named from observations alone, and only if it looks unlike the other choices.
    A move of chance is never named, since its name may give away more than the position that follows.
    """
    if not traits_of(rules).hidden:
        return move
    child = common_view(rules, move.child, seats)
    if move.chance is not None:
        return Move(UNSEEN, child, move.chance)
    if list(seats) == [rules.side_to_move(state)]:
        return Move(move.name, child, None)
    views = [common_view(rules, its.child, seats) for its in branches(rules, state)]
    if views.count(child) > 1:
        return Move(UNSEEN, child, None)
    return Move(rules.name_children(common_view(rules, state, seats), views)[views.index(child)], child, None)
