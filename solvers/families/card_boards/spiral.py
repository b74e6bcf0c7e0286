"""The policies of Le Puits des désirs.

`best` measures everything in cards of travel. A card on the spiral is a *burden* to each player who has still
to pass it: it adds one card to the way, and it may send the piece back. A card just ahead of a piece also
shifts the cards beyond it, which changes the risk of the next throw. The policy takes the choice that most
increases the others' burden minus its own.
"""

from itertools import product

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import State
from coupsur.games.equipment.cards import ACE, GAP
from coupsur.games.equipment.piles import FACE_DOWN, SEAT
from coupsur.games.families.cards.spiral import (
    CHOOSE,
    FACES,
    FOR_AN_ACE,
    HANDS,
    HOMEWARD,
    IS_RETURN_SAFE,
    LEGS,
    ONE_DIE,
    PLACES,
    PLAYERS,
    SPIRAL,
    STAGE,
    TAKE,
    TRACK,
    WELL,
    bits_below,
    cards_to_go,
    gaps,
    needs_exact_throw,
    nth_bit,
    setback,
    takeable,
)
from coupsur.games.families.cards.spiral_rules import Spiral
from coupsur.solvers.families.card_boards.odds import BoardOdds
from coupsur.solvers.families.card_boards.playouts import Policy
from coupsur.solvers.odds_contract import RANDOM, OddsSolver, Sampling
from coupsur.solvers.registry import load
from coupsur.solvers.runtime.run import Run

_MEAN_THROW = FACES + 1
_REACH = 2 * FACES  # the longest throw
_RANKS = 10
_UNSEEN = _RANKS  # in place of a rank
_EMPTY_HANDED = 2  # with ONE_DIE, the bits that choose a table of risks
_WAIT = FACES * _MEAN_THROW  # the travel that is lost in waiting for an exact throw
_FAR = 20  # from this many cards away, doubling pays even when an exact throw is needed
_CARD_IN_HAND = 3  # the cost of having to put a card back after landing on an ace
_RETURN = 0.5  # a card's burden on a return trip not yet begun, where most throws will be doubled
_ACE_IN_HAND = 1.0  # what an ace is worth beyond another card, since it can be put in another's way


def _risks() -> Array:
    """The mean setback of a throw, by the kind of player, the distance to a card, and its rank."""
    risks, faces = np.zeros((2 * _EMPTY_HANDED, _REACH + 1, _RANKS + 1)), range(1, FACES + 1)
    for table, by_distance in enumerate(risks):
        throws = list(product(faces, [0] if table & ONE_DIE else faces))
        for one, other in throws:
            backs = [setback.py_func(4 * rank, one, other) for rank in range(_RANKS)]
            backs[ACE] = FOR_AN_ACE if table & _EMPTY_HANDED else _CARD_IN_HAND
            by_distance[one + other] += np.array([*backs, sum(backs) / _RANKS]) / len(throws)
    return risks


_RISKS = _risks()
# The chance of stopping on a distant card is one over the mean throw.
_PASSING_RISKS = _RISKS.sum(axis=1) / np.array([[_MEAN_THROW], [_MEAN_THROW / 2]] * 2)


@step
def _table(seen: Array, seat: int) -> int:
    return seen[LEGS + seat] & ONE_DIE | (0 if seen[HANDS + seat] else _EMPTY_HANDED)


@step
def _kind(word: int) -> int:
    return _UNSEEN if word & FACE_DOWN else word // 4


@step
def _next_risk(data: Array, seen: Array, seat: int) -> float:
    """The mean setback of the seat's next throw, if it is not doubled."""
    leg, place, risk, distance = seen[LEGS + seat], seen[PLACES + seat], 0.0, 0
    onwards, table = -1 if leg & HOMEWARD else 1, _table(seen, seat)
    place += onwards
    while distance < _REACH and 0 < place < data[WELL]:
        if seen[SPIRAL + place] != GAP:
            distance += 1
            risk += _RISKS[table, distance, _kind(seen[SPIRAL + place])]
        place += onwards
    return risk


@kernel
def _burden(data: Array, seen: Array, seat: int, place: int) -> float:
    """What the card of this place, which is on the spiral, costs the seat. `seen` is changed, and then restored."""
    word, leg, own = seen[SPIRAL + place], seen[LEGS + seat], seen[PLACES + seat]
    risk, is_homeward = _PASSING_RISKS[_table(seen, seat), _kind(word)], leg & HOMEWARD != 0
    is_safe = is_homeward and data[IS_RETURN_SAFE] != 0
    burden = 0.0 if is_homeward else _RETURN
    if (place < own) != is_homeward:
        return burden
    is_waiting = needs_exact_throw(data, seen, seat) and cards_to_go(seen, seat) <= _MEAN_THROW
    if not is_waiting:  # an exact throw takes six turns on average, from any of these distances
        burden += (1.0 if is_safe else 1 + risk) * (2 if leg & ONE_DIE else 1)
    if not is_safe and abs(bits_below(seen[TRACK], place) - bits_below(seen[TRACK], own)) <= _REACH:
        burden += _next_risk(data, seen, seat)
        seen[SPIRAL + place] = GAP
        burden -= _next_risk(data, seen, seat)
        seen[SPIRAL + place] = word
    return burden


@step
def _threat(seen: Array, seat: int) -> float:
    """How dangerous the seat is as a rival. This grows quickly as its way to the end gets shorter."""
    way = cards_to_go(seen, seat) + _MEAN_THROW
    if not seen[LEGS + seat] & HOMEWARD:
        way += _WAIT + popcount(seen[TRACK])
    return 1 / (way * way)


@kernel
def _merit(data: Array, seen: Array, place: int) -> float:
    """What it is worth to the seat to move that the card of this place is on the spiral."""
    theirs, threats = 0.0, 0.0
    for seat in range(data[PLAYERS]):
        if seat != seen[SEAT]:
            threat = _threat(seen, seat)
            theirs, threats = theirs + threat * _burden(data, seen, seat, place), threats + threat
    kept = _ACE_IN_HAND if _kind(seen[SPIRAL + place]) == ACE else 0.0
    return theirs / threats - _burden(data, seen, seen[SEAT], place) - kept


@step
def _best_take(data: Array, seen: Array) -> int:
    places, chosen, least = takeable(data, seen), 0, np.inf
    for row in range(popcount(places)):
        merit = _merit(data, seen, nth_bit(places, row))
        if merit < least:
            chosen, least = row, merit
    return chosen


@step
def _best_put(data: Array, seen: Array) -> int:
    hand, free, chosen, most = seen[HANDS + seen[SEAT]], gaps(data, seen), 0, -np.inf
    for row in range(popcount(hand) * popcount(free)):
        place = nth_bit(free, row % popcount(free))
        seen[SPIRAL + place], seen[TRACK] = nth_bit(hand, row // popcount(free)), seen[TRACK] ^ 1 << place
        merit = _merit(data, seen, place)
        if merit > most:
            chosen, most = row, merit
        seen[SPIRAL + place], seen[TRACK] = GAP, seen[TRACK] ^ 1 << place
    return chosen


@step
def _should_double(data: Array, seen: Array) -> bool:
    seat = seen[SEAT]
    if not needs_exact_throw(data, seen, seat):
        return cards_to_go(seen, seat) > 2  # any throw goes at least two cards
    return cards_to_go(seen, seat) >= _FAR


@kernel
def best(data: Array, seen: Array, desk: Array) -> int:
    if seen[STAGE] == TAKE:
        return _best_take(data, seen)
    if seen[STAGE] == CHOOSE and not _should_double(data, seen):
        return 0
    return _best_put(data, seen) + (seen[STAGE] == CHOOSE)


@kernel
def greedy(data: Array, seen: Array, desk: Array) -> int:
    own, is_homeward = seen[PLACES + seen[SEAT]], seen[LEGS + seen[SEAT]] & HOMEWARD != 0
    if seen[STAGE] != TAKE:
        return (popcount(gaps(data, seen)) - 1 if is_homeward else 0) + (seen[STAGE] == CHOOSE)
    places = takeable(data, seen)
    return min(max(bits_below(places, own) - is_homeward, 0), popcount(places) - 1)


POLICIES = {"best": Policy(best, 100_000), "greedy": Policy(greedy, 200_000), RANDOM: Policy(None, 200_000)}


def odds_solver(rules: Spiral, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if method == "exact" and not sampling.is_open:
        return load("families.card_boards.exact:SpiralChain")(rules, state, run)
    return BoardOdds(POLICIES, rules, run, sampling)
