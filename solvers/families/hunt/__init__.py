"""The solver for hunt games: retrograde analysis, one tier at a time."""
