"""A figure and a set of pieces, and the questions that can be asked of them."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, Unpack

from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.polyominoes import PENTOMINOES, write_pieces
from coupsur.model.limits import Limits
from coupsur.packing.answers import each_packing, first_packing, next_placement, one_answer
from coupsur.packing.reading import TextOrPath, Texts, read_spec
from coupsur.packing.solution import Packing
from coupsur.packing.spec import PuzzleSpec
from coupsur.solvers.families.packing.packer import AUTO

if TYPE_CHECKING:
    import pandas as pd


def pack(
    figure: TextOrPath = "6x10",
    *,
    pieces: TextOrPath = PENTOMINOES,
    flips: bool | str = True,
    gaps: bool | str = False,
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
    and `apart` name pairs (`"IX"`) that must share an edge, or must not. With `gaps`, the pieces may
    leave cells free.
    """
    conditions = {"place": place, "edge": edge, "inside": inside, "touch": touch, "apart": apart}
    return Puzzle(
        read_spec(figure, pieces=pieces, flips=flips, gaps=gaps, engine=engine, **conditions, **limits)
    )


class Puzzle:
    """A figure to fill with a set of pieces. Get one from `coupsur.pack`.

    Each question has the whole time limit, and raises TimeUp past it.
    """

    def __init__(self, spec: PuzzleSpec) -> None:
        self._spec = spec

    def solve(self) -> Packing | None:
        """One packing, or None when it is proven that there is none."""
        return first_packing(self._spec)

    def hint(self) -> str | None:
        """A piece to place next, such as `I:a5a4a3a2a1`. None if the figure is finished or cannot be."""
        return next_placement(self._spec)

    def count(self, *, oriented: bool = False) -> int:
        """The number of packings up to symmetry.

        With `oriented`, turns and mirror images count separately.
        """
        packer = self._spec.packer()
        return packer.count_oriented() if oriented else packer.count()[0]

    def packings(self, *, oriented: bool = False) -> Iterator[Packing]:
        """Yield the packings that `count` counts, as they are found."""
        return each_packing(self._spec.figure, self._spec.packer(), oriented)

    def table(self, *, oriented: bool = False, most: int | None = None) -> "pd.DataFrame":
        """A row for each piece of each packing, or of the first `most`: `packing`, `piece` and `cells`."""
        from coupsur.packing.tables import packings_table  # pandas is slow to import

        return packings_table(self._spec, oriented, most)

    def save(self, path: str | os.PathLike[str], *, oriented: bool = False, most: int | None = None) -> int:
        """Draw every packing, or the first `most`, in one `.svg`, `.png` or `.pdf` file. Return how many it holds.

        A PDF has A4 pages. With no packing, no file is written. More than 10,000 packings, or 600,000 cells,
        raise LimitError, and a PNG takes fewer.
        """
        from coupsur.packing.sheets import save_sheet  # drawsvg is slow to import

        if most is not None and most < 1:
            raise InputError(f"most must be at least 1, and it is {most}")
        return save_sheet(self._spec.figure, islice(self.packings(oriented=oriented), most), path)

    def to_dict(self, *, count: bool = False, hint: bool = False) -> dict[str, Any]:
        """The object that `coupsur pack --json` prints. Past the time limit, `proven` is false."""
        return one_answer(self._spec, count, hint).fields

    def __repr__(self) -> str:
        return f"<puzzle: pack {self._spec.figure.name} with {write_pieces(self._spec.pieces)}>"
