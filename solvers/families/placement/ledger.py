"""The values of positions that were costly to search, kept in the store so that a later run can resume.

A part named `placed-N-...` holds some positions with N pieces on the board: `won` and `lost` list their keys.
"""

import threading
import uuid
from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.placement.nodes import Key
from coupsur.solvers.runtime.clock import now
from coupsur.solvers.storage.store import Shelf

_SAVE_SECONDS = 30
_FILTER_SLOTS = 4_194_301  # a prime, so that every cell of a mask bears on its slot


def _slots(covered: Any) -> Any:
    return covered % _FILTER_SLOTS


def _placed(key: Key) -> int:
    return key[1].bit_count()


class Ledger:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._tiers: dict[int, dict[Key, bool]] = {}
        self._may_be_lost = np.zeros(_FILTER_SLOTS, bool)  # by a hash of the cells, to skip most look-ups
        self._unsaved: list[tuple[Key, bool]] = []
        self._saved_at = now()
        self._lock = threading.RLock()

    def _tier(self, placed: int) -> dict[Key, bool]:
        with self._lock:
            if placed not in self._tiers:
                self._tiers[placed] = self._load(placed)
            return self._tiers[placed]

    def _load(self, placed: int) -> dict[Key, bool]:
        tier: dict[Key, bool] = {}
        for name in self._shelf.names():
            if name.startswith(f"placed-{placed}-") and (part := self._shelf.open(name)):
                tier.update(dict.fromkeys(map(tuple, part.facts["won"]), True))
                tier.update(dict.fromkeys(map(tuple, part.facts["lost"]), False))
                self._may_be_lost[[_slots(covered) for covered, _ in part.facts["lost"]]] = True
        return tier

    def get(self, key: Key) -> bool | None:
        """Whether the side to move wins, if that is known."""
        return self._tier(_placed(key)).get(key)

    def first_lost(self, covered: Array, played: Array) -> int | None:
        """The index of the first of these keys that is known to be lost.

        All must have the same piece count.
        """
        tier = self._tier(int(played[0]).bit_count()) if len(played) else {}
        for index in np.flatnonzero(self._may_be_lost[_slots(covered)]).tolist():
            if tier.get((int(covered[index]), int(played[index]))) is False:
                return index
        return None

    def some_lost(self, placed: int, most: int) -> list[Key]:
        return list(islice((key for key, won in reversed(self._tier(placed).items()) if not won), most))

    def add(self, key: Key, won: bool, *, store: bool) -> None:
        with self._lock:
            self._may_be_lost[_slots(key[0])] |= not won
            self._tier(_placed(key))[key] = won
            if store:
                self._unsaved.append((key, won))
            self.save_after(_SAVE_SECONDS)

    def save_after(self, seconds: float) -> None:
        """Save, if more than `seconds` have passed since the last save."""
        if now() - self._saved_at > seconds:
            self.save()

    def save(self) -> None:
        with self._lock:
            self._saved_at = now()
            parts: dict[int, dict[str, list[Key]]] = defaultdict(lambda: {"won": [], "lost": []})
            for key, won in self._unsaved:
                parts[_placed(key)]["won" if won else "lost"].append(key)
            for placed, facts in parts.items():
                with self._shelf.write(f"placed-{placed}-{uuid.uuid4().hex}") as part:
                    part.facts.update(facts)
            self._unsaved = []  # only now, so that a save that is interrupted can be made again
