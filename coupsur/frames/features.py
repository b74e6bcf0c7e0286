"""Positions as the inputs of a network: planes of the board, the side to move, and the game's counts."""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.games.families.grid.rules import GridRules
from coupsur.games.families.placement import Placement


def features_of(rules: Rules, positions: Array) -> dict[str, Array]:
    """The arrays that have a row for each position."""
    found = {"words": positions}
    if isinstance(rules, GridRules):
        found["planes"] = _planes(rules, positions)
    if rules.side_to_move(rules.start) is not None:
        found["to_move"] = _sides(rules, positions).astype(np.int8)
    no_count = np.zeros((len(positions), 0), np.int64)
    return found | {
        "counts": np.column_stack([no_count, *_counts(rules, positions).values()]).astype(np.int64)
    }


def feature_names(rules: Rules) -> dict[str, Array]:
    """The arrays that say what the axes and the numbers of `features_of` stand for."""
    names = {
        "sides": np.array(rules.sides, str),
        "count_names": np.array(list(_counts(rules, words([rules.start]))), str),
    }
    if isinstance(rules, GridRules):
        board = rules.board
        cells = np.full((board.height, board.width), "", object)
        cells[tuple(np.transpose(board.points))] = board.names
        names |= {"pieces": np.array(list(rules.pieces), str), "cells": cells.astype(str)}
    return names


def _planes(rules: GridRules, positions: Array) -> Array:
    board, kinds = rules.board, len(rules.pieces)
    masks = np.ascontiguousarray(positions[:, :kinds], "<i8")[..., None].view(np.uint8)
    bits = np.unpackbits(masks, axis=2, count=board.size + 1, bitorder="little")  # the last is always 0
    places = [[board.at.get((r, c), board.size) for c in range(board.width)] for r in range(board.height)]
    return bits.take(places, axis=2)


def _sides(rules: Rules, positions: Array) -> Array:
    if isinstance(rules, Placement):
        return np.count_nonzero(positions, axis=1) % 2
    if type(rules).side_to_move is GridRules.side_to_move or traits_of(rules).reads_turn:
        return positions[:, rules.turn_word]
    return np.array([rules.side_to_move(state) for state in as_states(positions)], np.int64)


def _counts(rules: Rules, positions: Array) -> dict[str, Array]:
    """The game's own columns that hold whole numbers."""
    columns = {name: np.asarray(column) for name, column in rules.columns(positions).items()}
    return {name: column for name, column in columns.items() if column.dtype.kind in "biu"}
