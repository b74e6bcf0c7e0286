"""Many packings of a puzzle in one file: a picture, or the pages of a PDF."""

import os
from collections.abc import Iterator
from itertools import islice
from math import prod

from coupsur.formats.pictures import MOST_PNG_PIXELS, check_saving, save_pages, save_picture
from coupsur.games.contract.errors import LimitError
from coupsur.games.equipment.figures import Figure
from coupsur.packing.solution import Packing, picture_of
from coupsur.render.grids import numbered_grid, numbered_pages, tile_size

MOST_PACKINGS, MOST_CELLS = 10_000, 600_000  # in one file


def save_sheet(figure: Figure, packings: Iterator[Packing], out: str | os.PathLike[str]) -> int:
    """Draw the packings in one file, and return how many there are. With none, no file is written.

    The search stops at the first packing past the limit, since a large figure may have too many to count.
    """
    suffix, first = check_saving(out), next(packings, None)
    if first is None:
        return 0
    most = most_in_pdf = min(MOST_PACKINGS, MOST_CELLS // figure.area)
    if suffix == ".png":  # with more, the letters would be too small to read
        most = min(most, max(1, int(MOST_PNG_PIXELS / prod(tile_size(picture_of(first))))))
    found = [first, *islice(packings, most)]
    if len(found) > most:
        raise LimitError(
            f"a {suffix} file takes at most {most:,} packings of this figure, and there are more. "
            + f"A .pdf file takes {most_in_pdf:,}. " * (most < most_in_pdf)
            + "Draw the first few with --most, fix a piece with --place, or list them all in a .csv file."
        )
    pictures = list(map(picture_of, found))
    if suffix == ".pdf":
        save_pages((page.svg() for page in numbered_pages(pictures)), out)
    else:
        save_picture(numbered_grid(pictures).svg(), out)
    return len(found)
