"""Every error that a user can meet, with the exit status that the command line gives it."""

from collections.abc import Iterable
from difflib import get_close_matches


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
    """Return " Did you mean 'x'?" for a near miss, or nothing."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def excerpt(text: str, most: int = 80) -> str:
    """Quote a user's text in a message, on one line and cut short."""
    return repr(text if len(text) <= most else text[:most] + "...")
