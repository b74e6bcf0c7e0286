"""Deals of Atout and of Place nette with every card known, against the C yardsticks."""

from collections.abc import Callable, Iterator

from benchmarks.harness import Bench, Row
from benchmarks.patience import race
from tests.reference import rows


def _reference_deals(bench: Bench, name: str) -> Row:
    deals = [row["position"] for row in rows(f"{name.replace('-', '_')}_deals")]
    return race(bench, name, deals, 10, "margin")[0]


def atout_deals(bench: Bench) -> Iterator[Row]:
    yield _reference_deals(bench, "atout")


def place_nette_deals(bench: Bench) -> Iterator[Row]:
    yield _reference_deals(bench, "place-nette")


QUICK = [atout_deals, place_nette_deals]
LONG: list[Callable[[Bench], Iterator[Row]]] = []
