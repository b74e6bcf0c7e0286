"""The packings of a puzzle as a DataFrame."""

import numpy as np
import pandas as pd

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.polyominoes import GAP
from coupsur.packing.spec import PuzzleSpec
from coupsur.solvers.families.packing.problem import Problem

_BYTES_A_ROW = 100  # while the table is built


def packings_table(spec: PuzzleSpec, oriented: bool, most: int | None) -> pd.DataFrame:
    if most is not None and most < 0:
        raise InputError(f"most cannot be negative, and it is {most}")
    packer = spec.packer()
    batches, found, pieces = [], 0, sum(piece.copies for piece in spec.pieces)
    for batch in packer.packings(oriented):
        batches.append(batch[: None if most is None else most - found])
        found += len(batches[-1])
        advice = "Pass `most`, or go through `packings()`."
        packer.run.require("the table", memory=found * (pieces + packer.gaps) * _BYTES_A_ROW, advice=advice)
        if found == most:
            break
    rows = _named(packer.problem, np.concatenate(batches)) if found else np.zeros((0, 2), str)
    numbers = np.repeat(np.arange(1, found + 1), pieces)
    frame = pd.DataFrame({"packing": numbers, "piece": rows[:, 0], "cells": rows[:, 1]})
    frame.attrs = {"basis": "proof"}  # a limit raises an error, so a table is never silently cut short
    return frame


def _named(problem: Problem, packings: Array) -> Array:
    """The letter and the cells of each piece, packing after packing."""
    figure, used = problem.figure, np.unique(packings)
    every = sorted([*figure.placed, *map(problem.as_placed, used)])
    ranks = {piece: rank for rank, piece in enumerate(every)}
    added = np.array([ranks[problem.as_placed(n)] for n in used], int)[used.searchsorted(packings)]
    fixed = np.tile(np.array([ranks[piece] for piece in figure.placed], int), (len(packings), 1))
    names = np.array([figure.name_placed(piece).split(":") for piece in every], object)
    rows = names[np.sort(np.hstack([fixed, added])).ravel()]
    return rows[rows[:, 0] != GAP]
