"""The Numba signature of each kernel that a game can give."""

from typing import Any

from numba import int64, types, void

JUDGES = int64(int64[::1], int64[::1])  # (data, position)
LISTS = int64(int64[::1], int64[::1], int64[:, ::1])  # (data, position, out)
ACTS = int64(int64[::1], int64[::1], int64)  # (data, position, number)
ALTERS = void(int64[::1], int64[::1], int64)  # the same, with no result

SIGNATURES = dict.fromkeys(("moves", "unmoves", "images"), LISTS) | dict.fromkeys(
    ("outcome", "evaluate", "winners"), JUDGES
)
TRAIT_SIGNATURES = {"points": ACTS, "observe": ALTERS, "pick": ACTS}
CHANCE_SIGNATURES = dict.fromkeys(("after_throw", "after_choice", "pick"), ACTS) | {"allowed": JUDGES}
EVERY_SIGNATURE = SIGNATURES | TRAIT_SIGNATURES | CHANCE_SIGNATURES


def over_words(*dimensions: int) -> Any:
    """The signature of a kernel that takes arrays of words with these many dimensions, and returns a word."""
    return int64(*(types.Array(int64, count, "C") for count in dimensions))
