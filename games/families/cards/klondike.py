"""The moves of Klondike, one card or one run at a time.

A column lists its cards from the covered end, and the stock from its top. With a waste pile, the playable
card is the last of DRAWN. In the rule book's variant, the ring, unplayed cards go back under the stock: DRAWN
is then the hand, and the playable card is its first.
"""

from coupsur.games.compiling.jit import Array, routine, scalar_kernel, step
from coupsur.games.contract.rules import ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import RED
from coupsur.games.equipment.piles import (
    COUNTERS,
    FACE_DOWN,
    NUMBER,
    TURN,
    card_at,
    copy_to,
    namings,
    pass_to,
    put,
    put_last,
    put_sorted,
    size,
    take,
    turn_up,
    word_at,
)

STOCK, DRAWN, FOUNDATIONS, FIRST_COLUMN = range(4)  # the piles
MOST_COLUMNS, MOST_IN_STOCK = 7, 24
# Counters for a limit on passes: the current pass, from 1, and in the ring, how many cards have gone under
# the stock during it.
PASS, UNDER = COUNTERS, COUNTERS + 1
RANKS, COLUMNS, DRAW, PASSES, IS_RING, MAY_WORRY_BACK = range(1, 7)  # in `data`; PASSES is 0 for any number


@step
def fits_on(card: int, parent: int) -> bool:
    return card // 4 + 1 == parent // 4 and (card ^ parent) & RED != 0


@step
def _is_founded(position: Array, card: int) -> bool:
    for index in range(size(position, FOUNDATIONS)):  # noqa: SIM110
        if word_at(position, FOUNDATIONS, index) == card:
            return True
    return False


@step
def accepts(data: Array, position: Array, pile: int, card: int) -> bool:
    if pile == FOUNDATIONS:
        return card < 4 or _is_founded(position, card - 4)
    if size(position, pile) == 0:
        return card // 4 == data[RANKS] - 1
    return fits_on(card, card_at(position, pile, size(position, pile) - 1))


@step
def _end_lap(data: Array, position: Array) -> None:
    """In the ring, a pass ends when the first card that went under comes round."""
    cards = size(position, STOCK) + size(position, DRAWN)
    if position[UNDER] >= cards and position[PASS] < data[PASSES]:
        position[PASS] += 1
        position[UNDER] -= cards


@routine
def move_cards(data: Array, position: Array, source: int, index: int, target: int) -> None:
    """Move a card, in place. From a column, those that cover it go too."""
    for _ in range(size(position, source) - index if source >= FIRST_COLUMN else 1):
        card = take(position, source, index)
        if target == FOUNDATIONS:
            put_sorted(position, target, card)
        else:
            put_last(position, target, card)
    if source >= FIRST_COLUMN and index:
        turn_up(position, source, index - 1)
    if source == DRAWN and data[IS_RING]:
        _end_lap(data, position)
    pass_to(position, 0)


@step
def _may_draw(data: Array, position: Array) -> bool:
    """Whether drawing is legal. It is not if it would change nothing."""
    stock, drawn = size(position, STOCK), size(position, DRAWN)
    if data[PASSES] == 0:
        return stock > 0 or drawn > data[DRAW]
    return stock + drawn > 0 and (position[PASS] < data[PASSES] or stock > position[UNDER])


@routine
def draw_cards(data: Array, position: Array) -> None:
    """Draw from the stock, in place. A waste pile is first turned over if the stock is empty."""
    if data[IS_RING] or size(position, STOCK) == 0:
        if data[PASSES] and data[IS_RING]:
            position[UNDER] += size(position, DRAWN)
            _end_lap(data, position)
        elif data[PASSES]:
            position[PASS] += 1
        while size(position, DRAWN):
            put_last(position, STOCK, take(position, DRAWN, 0))
    spent = position[UNDER] if position[PASS] == data[PASSES] else 0
    for index in range(
        size(position, DRAWN), size(position, DRAWN) + min(data[DRAW], size(position, STOCK) - spent)
    ):
        put(position, DRAWN, index, take(position, STOCK, 0) & NUMBER)
    pass_to(position, 0)


@step
def _is_free(data: Array, position: Array, pile: int, index: int) -> bool:
    """Whether a card may leave its pile."""
    if pile == DRAWN:
        return index == (0 if data[IS_RING] else size(position, DRAWN) - 1)
    if pile == FOUNDATIONS:
        return data[MAY_WORRY_BACK] != 0 and not _is_founded(position, card_at(position, pile, index) + 4)
    return not word_at(position, pile, index) & FACE_DOWN


@scalar_kernel
def moves(data: Array, position: Array, out: Array) -> int:
    if position[TURN] == CHANCE:
        return namings(data, position, out)
    count, end = 0, FIRST_COLUMN + data[COLUMNS]
    for target in range(FOUNDATIONS, end):
        for source in range(DRAWN, end):
            for index in range(size(position, source) if source != target else 0):
                is_covered = source >= FIRST_COLUMN and index < size(position, source) - 1
                if (
                    accepts(data, position, target, card_at(position, source, index))
                    and not (is_covered and target == FOUNDATIONS)
                    and _is_free(data, position, source, index)
                ):
                    copy_to(position, out[count])
                    move_cards(data, out[count], source, index, target)
                    count += 1
    if _may_draw(data, position):
        copy_to(position, out[count])
        draw_cards(data, out[count])
        count += 1
    return count


@scalar_kernel
def outcome(data: Array, position: Array) -> int:
    return WIN if size(position, FOUNDATIONS) == 4 * data[RANKS] else ONGOING
