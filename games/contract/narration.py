"""Let a game describe a move in its own words for `play`, when the move's name would say too little."""

from functools import singledispatch

from coupsur.games.contract.rules import Rules, State


@singledispatch
def narration(rules: Rules, state: State, child: State) -> str | None:
    """Describe the move, revealing only what every seat sees.

    Return None to leave the move to `announce`, or an empty string to say nothing about it.
    """
    return None
