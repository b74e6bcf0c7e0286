"""The solvers of Atout and Place nette with every card known, against the C solvers and a plain minimax."""

from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import pytest

from coupsur.games.equipment.cards import RANKS, SUITS, pack_of, read_card
from coupsur.solvers.families.hands.double_dummy.captures import CaptureSolver
from coupsur.solvers.families.hands.double_dummy.trumps import TrumpSolver
from tests.reference import rows

ATOUT_RANKS, PLACE_NETTE_RANKS = "A234567JQK", "A23456789T"
POINTS = {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}
WEAKEST_FIRST = "24567JQK3A"
DIAMONDS, SEVEN = SUITS.index("D"), RANKS.index("7")


def cards(text):
    return tuple(map(read_card, text.split()))


def masks(piles):
    return np.array([sum(1 << card for card in pile) for pile in piles], np.int64)


def stocks(piles):
    padded = np.zeros((len(piles), 52), np.int64)
    for row, pile in zip(padded, piles, strict=True):
        row[: len(pile)] = pile
    return padded, np.array([len(pile) for pile in piles])


def cut(pack, *sizes):
    """Piles of these sizes from the top of the pack, and the rest."""
    return [tuple(pile.tolist()) for pile in np.split(np.array(pack), np.cumsum(sizes))]


def trump_margins(positions, solver=None):
    hand, other, led, trumps, stock = zip(*positions, strict=True)
    solver = solver or TrumpSolver(np.zeros(1, np.int64))
    return solver.margins(masks(hand), masks(other), np.array(led), np.array(trumps), *stocks(stock)).tolist()


def capture_margins(positions, deal=3, solver=None):
    *piles, last, stock = zip(*positions, strict=True)
    solver = solver or CaptureSolver(np.zeros(1, np.int64))
    return solver.margins(*map(masks, piles), np.array(last), deal, *stocks(stock)).tolist()


def without(pile, *gone):
    return tuple(card for card in pile if card not in gone)


@cache
def naive_trumps(hand, other, led, trumps, stock):
    def after(card):
        kept = without(hand, card)
        if led < 0:
            return -naive_trumps(other, kept, card, trumps, stock)
        rank, led_rank = RANKS[card // 4], RANKS[led // 4]
        points = POINTS.get(rank, 0) + POINTS.get(led_rank, 0)
        is_stronger = WEAKEST_FIRST.index(rank) > WEAKEST_FIRST.index(led_rank)
        if is_stronger if card % 4 == led % 4 else card % 4 == trumps:
            return points + naive_trumps(kept + stock[:1], other + stock[1:2], -1, trumps, stock[2:])
        return -points - naive_trumps(other + stock[:1], kept + stock[1:2], -1, trumps, stock[2:])

    return max(map(after, hand), default=0)


def end_points(won, other_won):
    kinds = (
        lambda card: True,
        lambda card: card % 4 == DIAMONDS,
        lambda card: card // 4 == SEVEN,
        lambda card: card == 4 * SEVEN + DIAMONDS,
    )
    leads = [sum(map(kind, won)) - sum(map(kind, other_won)) for kind in kinds]
    return sum((lead > 0) - (lead < 0) for lead in leads)


@cache
def takes(rank, table):
    singles = [(card,) for card in table if card // 4 == rank]
    lower = [card for card in table if card // 4 < rank]
    sets = (chosen for size in range(2, rank + 2) for chosen in combinations(lower, size))
    return singles or [chosen for chosen in sets if sum(card // 4 + 1 for card in chosen) == rank + 1]


def naive_captures(hand, other, table, won, other_won, last, stock, deal):
    each = min(deal, len(stock) // 2)
    if not hand:
        hand, other, stock = stock[:each], stock[each : 2 * each], stock[2 * each :]
    if not hand:
        return end_points(won + table * (last == 0), other_won + table * (last == 1))
    is_last_card = len(hand + other) == 1 and min(deal, len(stock) // 2) == 0
    margins = []
    for card in hand:
        kept, choices = without(hand, card), takes(card // 4, table)
        for taken in choices:
            left, pile = without(table, *taken), (*won, card, *taken)
            sweep = not left and not is_last_card
            margins.append(sweep - naive_captures(other, kept, left, other_won, pile, 1, stock, deal))
        if not choices:
            taker = last if last < 0 else 1 - last
            margins.append(-naive_captures(other, kept, (*table, card), other_won, won, taker, stock, deal))
    return max(margins)


def shuffled(random, ranks, least):
    pack = pack_of(ranks[: random.randint(least, len(ranks))])
    return random.sample(pack, len(pack))


def atout_position(random, size, longest_stock):
    pack = shuffled(random, ATOUT_RANKS, 2 if size == 3 else 1)
    hand, other, rest = cut(pack, size, size)
    stock = rest[: 2 * random.randint(0, longest_stock // 2)] if size else ()
    other, led = (other[1:], other[0]) if size and random.random() < 0.5 else (other, -1)
    return hand, other, led, random.randrange(4), stock


def place_nette_position(random, deal, most_plays, widest_table):
    pack = shuffled(random, PLACE_NETTE_RANKS, 2)
    size = random.randint(0, min(max(deal, 1), 4))
    held = (size, max(size - random.randint(0, 1), 0))
    sizes = (*held, random.randint(0, widest_table), random.randint(0, most_plays - sum(held)))
    hand, other, table, stock, rest = cut(pack, *sizes)
    share = min(max(len(rest) // 2 + random.randint(-3, 3), 0), len(rest))
    return hand, other, table, rest[:share], rest[share:], random.randint(-1, 1), stock


def reference(name):
    return zip(*((cards(row["position"]), int(row["margin"])) for row in rows(name)), strict=True)


def atout_start(deal):
    return deal[:3], deal[3:6], -1, deal[6] % 4, deal[7:] + deal[6:7]


def place_nette_start(deal):
    return deal[:3], deal[3:6], deal[6:10], (), (), -1, deal[10:]


def test_atout_has_the_reference_margins():
    deals, margins = reference("atout_deals")
    assert trump_margins(map(atout_start, deals)) == list(margins)


def test_place_nette_has_the_reference_margins():
    deals, margins = reference("place_nette_deals")
    assert capture_margins(map(place_nette_start, deals)) == list(margins)


@pytest.mark.parametrize(("size", "longest_stock"), [(0, 0), (1, 38), (2, 12), (3, 8)])
def test_atout_agrees_with_minimax(size, longest_stock):
    random = Random(size)
    positions = [atout_position(random, size, longest_stock) for _ in range(60)]
    assert trump_margins(positions) == [naive_trumps(*position) for position in positions]


@pytest.mark.parametrize(
    ("deal", "most_plays", "widest_table"),
    [(0, 4, 4), (1, 30, 4), (2, 14, 4), (3, 12, 4), (3, 6, 14), (4, 9, 4)],
)
def test_place_nette_agrees_with_minimax(deal, most_plays, widest_table):
    random = Random(most_plays)
    positions = [place_nette_position(random, deal, most_plays, widest_table) for _ in range(80)]
    assert capture_margins(positions, deal) == [naive_captures(*position, deal) for position in positions]


def test_a_sweep_scores_unless_it_is_made_with_the_last_card():
    last_card = cards("5S"), (), cards("2C 3H"), (), (), -1, ()
    before_it = cards("5S"), cards("9C"), cards("2C 3H"), (), (), -1, ()
    assert capture_margins([last_card, before_it]) == [1, 2]  # most cards, and then the sweep too


def test_the_cards_left_go_to_the_last_taker_or_to_nobody():
    positions = [((), (), cards("7D"), (), (), last, ()) for last in (0, 1, -1)]
    assert capture_margins(positions) == [4, -4, 0]


@pytest.mark.parametrize(
    ("kind", "name", "start", "solve"),
    [
        (TrumpSolver, "atout_deals", atout_start, trump_margins),
        (CaptureSolver, "place_nette_deals", place_nette_start, capture_margins),
    ],
)
def test_a_stopped_solver_does_no_work_and_can_be_used_again(kind, name, start, solve):
    deals, margins = reference(name)
    positions, stop = [start(deal) for deal in deals[:2]], np.ones(1, np.int64)
    solver = kind(stop)
    assert solve(positions, solver=solver) == [0, 0]
    stop[0] = 0
    assert solve(positions, solver=solver) == list(margins[:2])
