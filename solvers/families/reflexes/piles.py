"""Shuffled packs in which only some cards matter. A pack is then two counts: its cards, and its marked ones."""

from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.equipment.noise import one_of

CARDS, MARKED = range(2)  # the rows of `packs`, which has a column for each seat, and then one for the pile


@step
def move_card(packs: Array, source: int, target: int, luck: Array) -> bool:
    """Move a card at random, and return whether it is marked."""
    is_marked = one_of(luck, packs[CARDS, source]) < packs[MARKED, source]
    for row, count in ((CARDS, 1), (MARKED, int(is_marked))):
        packs[row, source] -= count
        packs[row, target] += count
    return bool(is_marked)


@step
def take_pile(packs: Array, seat: int) -> None:
    for row in (CARDS, MARKED):
        packs[row, seat] += packs[row, -1]
        packs[row, -1] = 0


@step
def deal(packs: Array, counts: Array, marked: int, luck: Array) -> None:
    """Deal `counts` cards to the seats from a pack with `marked` marked cards.

    The rest are out of the game.
    """
    packs[CARDS, -1], packs[MARKED, -1] = CARDS_IN_A_PACK, marked
    for seat in range(len(counts)):
        packs[CARDS, seat] = packs[MARKED, seat] = 0
        for _ in range(counts[seat]):
            move_card(packs, len(counts), seat, luck)
    packs[CARDS, -1] = packs[MARKED, -1] = 0
