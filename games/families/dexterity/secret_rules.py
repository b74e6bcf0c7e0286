"""The secret rules of Éleusis. Each accepts a set of cards, which is kept as a bit for each card."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RED

ALL_CARDS = (1 << CARDS_IN_A_PACK) - 1
_RANKS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"
_SUITS = "spades clubs hearts diamonds"
_JACK = 11


class Trait(NamedTuple):
    name: str
    cards: int


class SecretRule(NamedTuple):
    cards: int
    form: str  # with a {} for each trait
    traits: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.form.format(*self.traits)


def _where(name: str, holds: Callable[[int, int], object]) -> Trait:
    """The trait of the cards for which `holds(number, suit)` is true. Numbers run from 1 to 13."""
    return Trait(name, sum(1 << card for card in range(CARDS_IN_A_PACK) if holds(card // 4 + 1, card % 4)))


def _of_numbers(counts_figures: bool) -> Iterator[Trait]:
    highest = 13 if counts_figures else _JACK - 1
    yield _where("figures", lambda number, _: number >= _JACK)
    yield _where("number cards", lambda number, _: number < _JACK)
    yield _where("even cards", lambda number, _: number % 2 == 0 and number <= highest)
    yield _where("odd cards", lambda number, _: number % 2 == 1 and number <= highest)
    for rank, name in enumerate(_RANKS.split()):
        yield Trait(name, 0b1111 << 4 * rank)


def _of_suits() -> Iterator[Trait]:
    yield _where("red cards", lambda _, suit: suit & RED)
    yield _where("black cards", lambda _, suit: not suit & RED)
    for suit, name in enumerate(_SUITS.split()):
        yield Trait(name, sum(1 << card for card in range(suit, CARDS_IN_A_PACK, 4)))


@cache
def secret_rules(is_wide: bool, counts_figures: bool) -> tuple[SecretRule, ...]:
    """The possible secret rules, simplest first.

    If several accept the same cards, only the simplest is kept.
    """
    numbers, suits = list(_of_numbers(counts_figures)), list(_of_suits())
    rules = [SecretRule(trait.cards, "{}", (trait.name,)) for trait in numbers + suits]
    pairs = list(product(numbers, suits))
    rules += [
        SecretRule(one.cards & other.cards, "{} among {}", (one.name, other.name)) for one, other in pairs
    ]
    if is_wide:
        ranks = _RANKS.split()
        rules += [SecretRule(ALL_CARDS ^ its.cards, "all but {}", (its.name,)) for its in numbers + suits]
        for rank, name in enumerate(ranks):
            rules.append(SecretRule((1 << 4 * rank + 4) - 1, "{} and below", (name,)))
            rules.append(SecretRule(ALL_CARDS >> 4 * rank << 4 * rank, "{} and above", (name,)))
        rules += [
            SecretRule(one.cards | other.cards, "{} or {}", (one.name, other.name)) for one, other in pairs
        ]
    simplest = {rule.cards: rule for rule in reversed(rules)}
    return tuple(rule for rule in rules if simplest[rule.cards] is rule and rule.cards != ALL_CARDS)
