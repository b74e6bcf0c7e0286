"""Starts that are proven without a table: gratte-ciel by pairing, and the tangram's square by exact cover."""

from functools import partial

import coupsur
from results.answers import Row, proven_start


def _start(name: str, note: str) -> Row:
    return proven_start(coupsur.solve(name)) | {"note": note}


STARTS = {
    "gratte-ciel": partial(_start, "gratte-ciel", "The winner answers each tile with its mirror image."),
    "tangram": partial(_start, "tangram", "The figure is the square."),
}
