"""Many packings of a puzzle in one picture."""

import os
from collections.abc import Iterator
from itertools import islice

from coupsur.formats.pictures import save_picture
from coupsur.games.contract.errors import LimitError
from coupsur.games.equipment.figures import Figure
from coupsur.packing.solution import Packing, picture_of
from coupsur.render.packings import packing_sheet

MOST_PACKINGS, MOST_CELLS = 2500, 150_000  # in one picture


def save_sheet(figure: Figure, packings: Iterator[Packing], out: str | os.PathLike[str]) -> int:
    """Return how many packings are drawn. With none, no file is written.

    The search stops at the first packing past the limit, since a large figure may have too many to count.
    """
    most = min(MOST_PACKINGS, MOST_CELLS // figure.area)
    found = list(islice(packings, most + 1))
    if len(found) > most:
        raise LimitError(
            f"a picture takes at most {most:,} packings of this figure, and there are more. "
            "Draw the first few with --most, fix a piece with --place, or list them all in a .csv file."
        )
    if found:
        save_picture(packing_sheet(list(map(picture_of, found))).svg(), out)
    return len(found)
