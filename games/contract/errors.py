"""Every error that a user can meet, with the exit status that the command line gives it."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

_MOST_OFFERED, _MOST_LISTED = 3, 6  # names
_MOST_COMPARED = 100  # characters


class CoupsurError(Exception):
    """The base of all our errors. The message is for the user."""

    exit_status = 1


class InputError(CoupsurError, ValueError):
    """Something that the user typed or supplied is wrong."""

    exit_status = 2


class UnknownGame(InputError):
    """No game has this name."""


class BadOption(InputError):
    """A rule option does not exist, or cannot take this value."""


class UnreadablePosition(InputError):
    """The text is not a position in this game's notation."""


class ImpossiblePosition(InputError):
    """The text is well formed, but the rules exclude the position."""


class IllegalMove(InputError):
    """The move cannot be played in this position."""


class BrokenPromise(InputError):
    """A game does not keep the contract, so its values could be wrong."""


class LimitError(CoupsurError):
    """The work passed, or would pass, a limit on time, memory, disk or size."""

    exit_status = 3


class TimeUp(LimitError):
    """The time limit stopped the work."""


class DamagedTable(CoupsurError):
    """A stored table is incomplete, altered, or not the one that these rules need."""


class BadProof(CoupsurError):
    """A proof does not prove what it claims."""


class WriteError(CoupsurError):
    """A file could not be written."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for a near miss, or an empty string."""
    near, are_close = nearest(word, known)
    return offer(near[:1], True) if are_close else ""


def few_nearest(word: str, known: Collection[str], listing: str) -> str:
    """The hint to add to an error about an unknown name: the nearest known names.

    If none is close and there are only a few, the hint lists them all, after the words in `listing`.
    """
    near, are_close = nearest(word, known)
    return (
        offer(near, are_close)
        if are_close or len(known) > _MOST_LISTED
        else f" {listing} {', '.join(known)}."
    )


def nearest(word: str, known: Iterable[str]) -> tuple[list[str], bool]:
    """The few names most like the word, and whether they are close.

    A name that contains the word is close.
    """
    word, names = word[:_MOST_COMPARED], list(known)
    holding = sorted((name for name in names if len(word) > 2 and word in name), key=len)
    close = list(dict.fromkeys([*get_close_matches(word, names, _MOST_OFFERED), *holding]))
    return close[:_MOST_OFFERED] or get_close_matches(word, names, _MOST_OFFERED, 0), bool(close)


def offer(names: Sequence[str], are_close: bool) -> str:
    """The sentences that suggest these names to the user. Each begins with a space."""
    if not are_close:
        return f" The nearest names are {', '.join(names)}."
    others = " or ".join(f"'{name}'" for name in names[1:])
    return f" Did you mean '{names[0]}'?" + f" Or {others}?" * bool(others)


def excerpt(text: str, most: int = 80) -> str:
    """Quote a user's text in a message, on one line and cut short."""
    return repr(text if len(text) <= most else text[:most] + "...")
