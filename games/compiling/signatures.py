"""The Numba signature of each kernel that a game can give."""

from numba import int64, void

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
