"""The table that the general exhaustive solver makes, stores and reads."""

import hashlib
import re
import threading
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules, Tier, words
from coupsur.games.grouping import distinct_rows, groups
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.general.exhaustive.retrograde import (
    EVERY_SYMMETRY,
    Retrograde,
    all_images,
    bytes_needed,
    least_images,
)
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED
from coupsur.solvers.storage.sorted_rows import SortedRows, distinct

START = "start"
_WORTH_STORING = 10_000  # a table other than the start's is stored only if it has this many positions
_LISTING = threading.Lock()  # several threads may ask for rows at once, and only the first lists the members


class GraphTable(Table):
    counting = "every position that the start can reach, with mirror images counted apart"

    def __init__(self, rules: Rules, facts: dict[str, Any], rows: SortedRows) -> None:
        super().__init__(rules)
        self.facts, self._rows = facts, rows
        self._members: dict[Tier, Array] = {}

    @classmethod
    def stored(cls, rules: Rules, name: str, run: Run) -> Self | None:
        part = run.store.shelf(rules).open(_part_name(rules, name)) if rules.storable else None
        is_ours = part and part.facts.get("hero") == rules.hero
        return cls(rules, part.facts, SortedRows.open(part)) if part and is_ours else None

    @classmethod
    def largest_stored(cls, rules: Rules, run: Run, most: float = np.inf) -> Self | None:
        """The largest stored table of whole tiers that has at most this many positions."""
        name = next((name for size, name in _stored_tiers(rules, run) if size <= most), None)
        return cls.stored(rules, name, run) if name else None

    @classmethod
    def of_tiers(cls, rules: Rules, tiers: Sequence[Tier], run: Run) -> Self:
        """A table of these tiers of the dense index, and of every position reachable from them."""
        sizes = [rules.tier_size(tier) or 0 for tier in tiers]
        for size, name in reversed(_stored_tiers(rules, run)):
            table = cls.stored(rules, name, run) if size >= sum(sizes) else None
            if table and set(tiers) <= set(map(tuple, table.facts["tiers"])):
                return table
        run.require(f"a table of {sum(sizes):,} positions", memory=bytes_needed(rules, sum(sizes)))
        roots = np.concatenate([rules.unrank(t, np.arange(n)) for t, n in zip(tiers, sizes, strict=True)])
        name = f"tiers-{sum(sizes)}-{hashlib.sha256(repr(sorted(tiers)).encode()).hexdigest()[:16]}"
        return cls._solve(rules, name, roots, EVERY_SYMMETRY, None, run, tiers=list(tiers))

    @classmethod
    def of_start(cls, rules: Rules, run: Run) -> Self:
        """A table of the positions reachable from the start.

        It is reduced only by the symmetries that leave the start unchanged, so that every member of a class
        is reachable.
        """
        if table := cls.stored(rules, START, run):
            return table
        root = words([rules.start])
        kept = np.flatnonzero((all_images(rules, root)[0] == root).all(axis=1))
        group = int(np.bitwise_or.reduce(1 << kept))
        return cls._solve(rules, START, root, group, rules.reach(rules.start), run)

    @classmethod
    def of_roots(cls, rules: Rules, roots: Array, expected: int | None, run: Run) -> Self:
        name = "from-" + hashlib.sha256(roots.tobytes()).hexdigest()[:32]
        return cls.stored(rules, name, run) or cls._solve(rules, name, roots, EVERY_SYMMETRY, expected, run)

    @classmethod
    def _solve(
        cls, rules: Rules, name: str, roots: Array, group: int, expected: int | None, run: Run, **facts: Any
    ) -> Self:
        keys, scores, members = Retrograde(rules, group, run, expected).solve(roots)
        census = [[tier, *_counts(scores[held], members[held])] for tier, held in _by_tier(rules, keys)]
        facts |= {"group": group, "census": census} | ({} if rules.hero is None else {"hero": rules.hero})
        if known := provenance_of(rules):
            facts["frozen"] = known.frozen
        table = cls(rules, facts, SortedRows.hold(keys, scores))
        if rules.storable and (name == START or len(keys) >= _WORTH_STORING):
            with run.store.shelf(rules).write(_part_name(rules, name)) as part:
                part.facts.update(table.facts)
                table._rows.save(part, run)
        return table

    def contents(self) -> tuple[Array, Array]:
        """The least member of each class, and its score."""
        return self._rows.keys.read_all(), self._rows.values.read_all()

    def with_scores(self, scores: Array) -> "GraphTable":
        """The same positions, in memory, with other scores in the order of `contents`."""
        return GraphTable(self.rules, self.facts, SortedRows.hold(self._rows.keys.read_all(), scores))

    def held_bytes(self) -> int:
        return self._rows.values.rows * (8 * self.rules.width + 4)

    def probe(self, positions: Array) -> Array:
        return self._rows.look_up(least_images(self.rules, self.facts["group"], positions), UNKNOWN)

    def census(self) -> list[Count]:
        return [Count(tuple(tier), *numbers) for tier, *numbers in self.facts["census"]]

    def rows(self, tier: Tier, indexes: Array) -> Array:
        with _LISTING:
            self._members = self._members or self._listed()
        return self._members[tier][indexes]

    def _listed(self) -> dict[Tier, Array]:
        keys = self._rows.keys.read_all()
        used = [s for s in range(self.rules.max_images) if self.facts["group"] >> s & 1]
        return {
            tier: distinct(all_images(self.rules, keys[held])[:, used].reshape(-1, keys.shape[1]))
            for tier, held in _by_tier(self.rules, keys)
        }


def _part_name(rules: Rules, name: str) -> str:
    return name if rules.hero is None else f"side{rules.hero}-{name}"


def _stored_tiers(rules: Rules, run: Run) -> list[tuple[int, str]]:
    """The size and the name of each stored table of whole tiers, largest first."""
    names = run.store.shelf(rules).names() if rules.storable else []
    found = [re.fullmatch(_part_name(rules, r"(tiers-(\d+)-\w+)"), name) for name in names]
    return sorted([(int(match[2]), match[1]) for match in found if match], reverse=True)


def _counts(scores: Array, members: Array) -> list[int | None]:
    """The positions that are won, drawn and lost, and the largest remoteness."""
    return [*(int((members * its).sum()) for its in (scores > 0, scores == 0, scores < 0)), longest(scores)]


def longest(scores: Array) -> int | None:
    sizes = np.abs(scores)
    least = int(np.where(sizes > UNTIMED, sizes, END + 1).min(initial=END + 1))
    return END - least if least <= END else None


def _by_tier(rules: Rules, keys: Array) -> Sequence[tuple[Tier, Array | slice]]:
    if not rules.tier_columns:
        return [((), slice(None))]
    every = rules.columns(keys)
    columns = [np.asarray(every[name]) for name in rules.tier_columns]
    examples, numbers = distinct_rows(
        np.stack([np.unique(c, return_inverse=True)[1] for c in columns], axis=1)
    )
    return [(tuple(c[examples[n]].item() for c in columns), held) for n, held in groups(numbers)]
