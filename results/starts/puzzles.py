"""Puzzles that are quick to solve, though they have many positions."""

import coupsur
from results.answers import proven_start

STARTS = {
    # Without the count, the method would depend on whether the whole table happens to be stored.
    "solitaire": lambda: proven_start(coupsur.solve("solitaire", count=True)),
    "pentaminos": lambda: proven_start(coupsur.solve("pentaminos")),
}
