"""Group equal labels, or equal rows. Small labels, the usual case, are grouped in linear time."""

import numpy as np

from coupsur.games.compiling.jit import Array

_SMALL = 1 << 16


def groups(labels: Array) -> list[tuple[int, Array]]:
    """Each distinct label, with the indexes that hold it."""
    is_small = len(labels) and labels.min() >= -1 and labels.max() < _SMALL - 1
    order = np.argsort((labels.astype(np.int64) + 1).astype(np.uint16) if is_small else labels, kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    return [(int(labels[members[0]]), members) for members in runs if len(members)]


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Return the index of one example of each distinct row, and for each row the number of its example."""
    numbers, count = np.zeros(len(rows), np.int64), min(len(rows), 1)
    for column in rows.T if len(rows) else ():
        codes, distinct = _numbered(column)
        numbers, count = _numbered(numbers * distinct + codes)
    examples = np.empty(count, np.int64)
    examples[numbers] = np.arange(len(rows))
    return examples, numbers


def _numbered(labels: Array) -> tuple[Array, int]:
    """Renumber labels from 0, in their order, and count them."""
    if labels.min() >= 0 and labels.max() < _SMALL:
        numbers = np.cumsum(np.bincount(labels) > 0)
        return numbers[labels] - 1, int(numbers[-1])
    distinct = np.sort(np.unique(labels))
    return np.searchsorted(distinct, labels), len(distinct)
