"""Two players each lay one of three court cards, unseen. As in rock-paper-scissors, each beats the next.

A position has three words: the seat to move, the card that the other seat has laid, and the piles. A pile is
three counts of four bits, one for each figure. A card that has been laid is counted in its hand until the
round is settled, so hiding it changes no pile.
"""

from collections.abc import Sequence
from itertools import chain, product

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN

TURN, LAID, PILES = range(3)
FIGURES = "KQJ"
KINDS = len(FIGURES)
NO_CARD, UNSEEN_CARD = KINDS, KINDS + 1  # values of the word LAID, besides the figures
HAND, WON, POT = 0, 1, 4  # the number of a pile; the second seat's two come after the first's
PILES_A_SEAT = 2
COUNT_BITS = 4
PILE_BITS = KINDS * COUNT_BITS
COUNT_MASK, PILE_MASK = (1 << COUNT_BITS) - 1, (1 << PILE_BITS) - 1


def counts_in(piles: int, number: int) -> list[int]:
    """How many cards of each figure a pile has."""
    return [piles >> number * PILE_BITS + figure * COUNT_BITS & COUNT_MASK for figure in range(KINDS)]


def packed(piles: Sequence[Sequence[int]]) -> int:
    return sum(count << place * COUNT_BITS for place, count in enumerate(chain(*piles)))


def figures_held(piles: int, seat: int) -> list[int]:
    return [figure for figure, count in enumerate(counts_in(piles, PILES_A_SEAT * seat + HAND)) if count]


def cards_shown(before: int, after: int) -> tuple[int, int]:
    """The figures that the two seats played in a round, deduced from the piles. Only one pair can fit."""
    pairs = product(figures_held(before, 0), figures_held(before, 1))
    return next(pair for pair in pairs if after_round(before, *pair) == after)


@step
def _pile(piles: int, number: int) -> int:
    return piles >> number * PILE_BITS & PILE_MASK


@step
def _card(figure: int) -> int:
    return 1 << figure * COUNT_BITS


@step
def _moved(piles: int, cards: int, source: int, target: int) -> int:
    return piles - (cards << source * PILE_BITS) + (cards << target * PILE_BITS)


@step
def holds(piles: int, seat: int, figure: int) -> bool:
    return _pile(piles, PILES_A_SEAT * seat + HAND) >> figure * COUNT_BITS & COUNT_MASK != 0


@kernel
def after_round(piles: int, first: int, second: int) -> int:
    """The piles once the two seats have shown these figures."""
    piles = _moved(_moved(piles, _card(first), HAND, POT), _card(second), PILES_A_SEAT + HAND, POT)
    if first != second:
        taker = 0 if second == (first + 1) % KINDS else 1
        piles = _moved(piles, _pile(piles, POT), POT, PILES_A_SEAT * taker + WON)
    for own in (0, PILES_A_SEAT):
        if not _pile(piles, own + HAND):
            piles = _moved(piles, _pile(piles, own + WON), own + WON, own + HAND)
    return piles


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    """Lay a card, or settle the round if the other seat's card is known.

    In an observation, where that card is unseen, the mover's card is laid and the other seat is left to move.
    """
    seat, laid, piles, count = position[TURN], position[LAID], position[PILES], 0
    for figure in range(KINDS):
        if holds(piles, seat, figure):
            if laid < KINDS:
                first, second = (laid, figure) if seat else (figure, laid)
                out[count, TURN], out[count, LAID] = 0, NO_CARD
                out[count, PILES] = after_round(piles, first, second)
            else:
                out[count, TURN], out[count, LAID], out[count, PILES] = 1 - seat, figure, piles
            count += 1
    return count


@step
def result_of(piles: int) -> int:
    """The result for the first seat."""
    if _pile(piles, HAND):
        return ONGOING if _pile(piles, PILES_A_SEAT + HAND) else WIN
    return LOSS if _pile(piles, PILES_A_SEAT + HAND) else DRAW


@kernel
def outcome(data: Array, position: Array) -> int:
    """The first seat's result, since a game can only end after a round, when that seat is to move."""
    return result_of(position[PILES])


@kernel
def observe(data: Array, position: Array, seat: int) -> None:
    if position[LAID] != NO_CARD and position[TURN] == seat:
        position[LAID] = UNSEEN_CARD
