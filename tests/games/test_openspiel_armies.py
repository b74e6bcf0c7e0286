"""Legal moves against OpenSpiel's along seeded random games."""

import random
import re

import pyspiel
import pytest

import coupsur


def test_bataille_rangee_with_diagonals_moves_as_lines_of_action():
    """That game ends when an army is connected, so only the moves are compared."""
    game, chance, compared = (
        coupsur.game("bataille-rangee", diagonals="yes", captures=12),
        random.Random(1),
        0,
    )
    for _ in range(5):
        ours, theirs = game.start, pyspiel.load_game("lines_of_action").new_initial_state()
        while not theirs.is_terminal():
            actions = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            assert set(ours.moves) == set(actions) - {"pass"}
            ours = ours.play(move := chance.choice(sorted(actions)))
            theirs.apply_action(actions[move])
            compared += 1
    assert compared > 500


def whole_moves(state, side, named=()):
    """OpenSpiel makes three actions of a move, and gives a cell as its row from the top and its column."""
    if len(named) == 3:
        yield "{}-{}/{}".format(*named), state
        return
    for action in state.legal_actions():
        row, column = map(int, re.findall(r"\d+", state.action_to_string(action)))
        yield from whole_moves(
            state.child(action), side, (*named, f"{'abcdefgh'[column - 1]}{side + 1 - row}")
        )


@pytest.mark.parametrize("side", [6, 8])
def test_quatre_cavaliers_with_arrows_to_spare_is_amazons(side):
    theirs, chance = (
        pyspiel.load_game("amazons", {"board_size": side}).new_initial_state(),
        random.Random(side),
    )
    ours = coupsur.game(
        "quatre-cavaliers", board=str(theirs).translate(str.maketrans("XO", "RY")), arrows=32
    ).start
    while not theirs.is_terminal():
        moves = dict(whole_moves(theirs, side))
        assert set(ours.moves) == set(moves)
        ours, theirs = ours.play(move := chance.choice(sorted(moves))), moves[move]
    assert ours.is_over
    assert theirs.returns()[ours.game.sides.index(ours.to_move)] == -1
