"""A figure and a set of pieces, and the questions that can be asked of them."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, InputError, TimeUp, excerpt
from coupsur.games.contract.options import Option
from coupsur.games.equipment.figures import Figure, Placed
from coupsur.games.equipment.polyominoes import PENTOMINOES, Piece, write_pieces
from coupsur.model.limits import Limits, start_run
from coupsur.packing.reading import Source, Texts, conditions_from, figure_from, pieces_from, several
from coupsur.packing.solution import Packing
from coupsur.solvers.families.packing.packer import AUTO, ENGINES, Packer
from coupsur.solvers.families.packing.problem import Conditions, check_size

if TYPE_CHECKING:
    import pandas as pd

_FLIPS = Option("flips", "yes", "", ("yes", "no"))
_BYTES_A_ROW = 100  # of a table, while it is built


def pack(
    figure: Source = "6x10",
    *,
    pieces: Source = PENTOMINOES,
    flips: bool | str = True,
    place: Texts = (),
    edge: Texts = (),
    inside: Texts = (),
    touch: Texts = (),
    apart: Texts = (),
    engine: str = AUTO,
    **limits: Unpack[Limits],
) -> "Puzzle":
    """A packing puzzle. Nothing is searched until it is asked a question.

    `figure` is a rectangle (`"6x10"`), a box (`"3x4x5"`), a name, a drawing or its file. `place` fixes pieces
    (`"I:a1a2a3a4a5"`). `edge` and `inside` name pieces that must lie on the figure's edge, or off it. `touch`
    and `apart` name pairs (`"IX"`) that must share an edge, or must not.
    """
    if engine not in ENGINES:
        raise InputError(f"unknown engine {excerpt(engine)}: it is one of {', '.join(ENGINES)}")
    start_run(limits)  # refuse a bad limit now
    may_flip = _FLIPS.standard(flips) == "yes" if isinstance(flips, str) else bool(flips)
    piece_set = pieces_from(pieces, may_flip)
    shape = figure_from(figure, piece_set, may_flip)
    if len(shape.sides) == 3 and not may_flip:
        raise BadOption("flips=no has no meaning in a box, where turning a piece can flip it")
    for move in several(place):
        check_size(shape)
        shape = shape.with_placed(move, piece_set, may_flip)
    conditions = conditions_from(piece_set, edge, inside, touch, apart)
    return Puzzle(shape, piece_set, may_flip, conditions, engine, limits)


class Puzzle:
    """Get one from `coupsur.pack`. Each question has the whole time limit, and raises TimeUp past it."""

    def __init__(
        self,
        figure: Figure,
        pieces: list[Piece],
        flips: bool,
        conditions: Conditions,
        engine: str,
        limits: Limits,
    ) -> None:
        self._figure, self._pieces, self._flips, self._conditions = figure, pieces, flips, conditions
        self._engine, self._limits = engine, limits

    def _packer(self) -> Packer:
        run = start_run(self._limits)
        return Packer(self._figure, self._pieces, self._flips, self._conditions, run, self._engine)

    def _packing(self, added: list[Placed]) -> Packing:
        return Packing(self._figure, tuple(sorted([*self._figure.placed, *added])))

    def _first(self, packer: Packer) -> Packing | None:
        found = packer.first()
        return None if found is None else self._packing([packer.problem.as_placed(n) for n in found])

    def _each(self, packer: Packer, oriented: bool) -> Iterator[Packing]:
        as_placed = cache(lambda placement: packer.problem.as_placed(placement))
        for batch in packer.packings(oriented):
            for packing in batch.tolist():
                yield self._packing(list(map(as_placed, packing)))

    def _hint(self, packing: Packing | None) -> str | None:
        added = set(packing._pieces if packing else ()) - set(self._figure.placed)
        return self._figure.name_placed(min(added, key=lambda piece: piece.points)) if added else None

    def solve(self) -> Packing | None:
        """One packing, or None when it is proven that there is none."""
        return self._first(self._packer())

    def hint(self) -> str | None:
        """A piece to place next, such as `I:a5a4a3a2a1`. None if the figure cannot be finished, or is."""
        return self._hint(self.solve())

    def count(self, *, oriented: bool = False) -> int:
        """The number of packings up to symmetry, or with `oriented`, with turns and mirror images apart."""
        return self._packer().count_oriented() if oriented else self._packer().count()[0]

    def packings(self, *, oriented: bool = False) -> Iterator[Packing]:
        """Yield the packings that `count` counts, as they are found."""
        return self._each(self._packer(), oriented)

    def table(self, *, oriented: bool = False, most: int | None = None) -> "pd.DataFrame":
        """A row for each piece of each packing, or of the first `most`: `packing`, `piece` and `cells`."""
        import pandas as pd

        if most is not None and most < 0:
            raise InputError(f"most cannot be negative, and it is {most}")
        packer = self._packer()
        batches, found, pieces = [], 0, sum(piece.copies for piece in self._pieces)
        for batch in packer.packings(oriented):
            batches.append(batch[: None if most is None else most - found])
            found += len(batches[-1])
            advice = "Pass `most`, or go through `packings()`."
            packer.run.require("the table", memory=found * pieces * _BYTES_A_ROW, advice=advice)
            if found == most:
                break
        rows = self._named(packer, np.concatenate(batches)) if found else np.zeros((0, 2), str)
        numbers = np.repeat(np.arange(1, found + 1), pieces)
        return pd.DataFrame({"packing": numbers, "piece": rows[:, 0], "cells": rows[:, 1]})

    def _named(self, packer: Packer, packings: Array) -> Array:
        """The letter and the cells of each piece, packing after packing."""
        used = np.unique(packings)
        every = sorted([*self._figure.placed, *map(packer.problem.as_placed, used)])
        ranks = {piece: rank for rank, piece in enumerate(every)}
        added = np.array([ranks[packer.problem.as_placed(n)] for n in used], int)[used.searchsorted(packings)]
        fixed = np.tile(np.array([ranks[piece] for piece in self._figure.placed], int), (len(packings), 1))
        names = np.array([self._figure.name_placed(piece).split(":") for piece in every], object)
        return names[np.sort(np.hstack([fixed, added])).ravel()]

    def to_dict(self, *, count: bool = False, hint: bool = False) -> dict[str, Any]:
        """The object that `coupsur pack --json` prints. Past the time limit, `proven` is false."""
        return self._answer(count, hint)[0]

    def _answer(self, count: bool, hint: bool) -> tuple[dict[str, Any], Packing | None]:
        packer, packing, stopped = self._packer(), None, None
        facts: dict[str, Any] = {"solutions": None, "oriented": None} if count else {}
        counter = packer.engine
        try:
            if count:
                facts["solutions"], facts["oriented"] = packer.count()
            if not count or facts["oriented"]:
                packing = self._first(packer)
        except TimeUp as error:
            stopped = error
        facts |= {"engine": counter} if count else {}
        facts |= {"hint": self._hint(packing)} if hint else {}
        return self._report(packer, packing, stopped) | facts, packing

    def _answers(self, oriented: bool) -> Iterator[tuple[dict[str, Any], Packing | None]]:
        """An answer for each packing. One more, without a packing, says if there is none or time ran out."""
        packer, packing = self._packer(), None
        try:
            for packing in self._each(packer, oriented):
                yield self._report(packer, packing), packing
            if packing is None:
                yield self._report(packer, None), None
        except TimeUp as error:
            yield self._report(packer, None, error), None

    def _report(
        self, packer: Packer, packing: Packing | None, stopped: TimeUp | None = None
    ) -> dict[str, Any]:
        report = {
            "figure": self._figure.name,
            "engine": packer.engine,
            "proven": stopped is None,
            "seconds": round(packer.run.elapsed(), 6),
            "solution": packing and str(packing),
            "placements": packing and packing.placements,
        }
        if stopped:
            report["stopped"] = str(stopped)
        elif packing is None:
            report["reason"] = packer.obstacle or "the search has ruled out every arrangement"
        return report

    def __repr__(self) -> str:
        return f"<puzzle: pack {self._figure.name} with {write_pieces(self._pieces)}>"
