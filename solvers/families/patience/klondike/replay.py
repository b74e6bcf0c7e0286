"""Turn the moves of the search into those of the game: draws, shifts of a run to a twin, and one card at a time."""

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, routine, scalar_kernel, step
from coupsur.games.equipment.piles import card_at, copy_to, size
from coupsur.games.families.cards import klondike as game
from coupsur.games.families.cards.klondike import (
    DRAWN,
    FIRST_COLUMN,
    FOUNDATIONS,
    accepts,
    draw_cards,
    move_cards,
)
from coupsur.solvers.families.patience.klondike.masks import ACES, LANE, first, number_of, overfull
from coupsur.solvers.families.patience.klondike.moves import (
    FROM_HAND,
    GOES_UP,
    INDEX,
    NEW_PASS,
    forced_card,
    played,
)
from coupsur.solvers.families.patience.klondike.nodes import (
    COLUMNS,
    IS_RING,
    KINGS,
    KNOWN_UNDER,
    PASSES,
    STOCK_BIT,
    Node,
    read_node,
)
from coupsur.solvers.families.patience.klondike.talon import hand_of

_LONGEST_LINE = 1 << 13


def new_line(width: int) -> Array:
    return np.empty((_LONGEST_LINE, width), np.int64)


@step
def _next_row(line: Array, last: int) -> int:
    if last + 1 == len(line):
        raise ValueError("a line of Klondike does not end")
    copy_to(line[last], line[last + 1])
    return last + 1


@step
def _place_of(data: Array, position: Array, card: int) -> tuple[int, int]:
    for pile in range(DRAWN, FIRST_COLUMN + data[game.COLUMNS]):
        for index in range(size(position, pile)):
            if card_at(position, pile, index) == card:
                return pile, index
    raise ValueError("a card of a line of Klondike is out of reach")


@routine
def _move(data: Array, line: Array, last: int, card: int, goes_up: bool) -> int:
    """Play a card, given by its number.

    If it is to go up and is covered, the run on it first moves to its twin.
    """
    source, index = _place_of(data, line[last], card)
    is_covered = goes_up and source >= FIRST_COLUMN and index + 1 < size(line[last], source)
    if is_covered or not goes_up:
        target, moved = FIRST_COLUMN, index + is_covered
        while not accepts(data, line[last], target, card_at(line[last], source, moved)):
            target += 1
            if target == FIRST_COLUMN + data[game.COLUMNS]:
                raise ValueError("a card of a line of Klondike has no place")
        last = _next_row(line, last)
        move_cards(data, line[last], source, moved, target)
    if goes_up:
        last = _next_row(line, last)
        move_cards(data, line[last], source, index, FOUNDATIONS)
    return last


@routine
def _refound(data: Array, line: Array, last: int, founded: int, wanted: int) -> int:
    """Move cards until the foundations are `wanted`.

    They go up lowest rank first, or come down highest rank first.
    """
    goes_up = wanted & ~founded != 0
    for turn in range(LANE if wanted != founded else 0):
        cards = (founded ^ wanted) & ACES << (turn if goes_up else LANE - 1 - turn)
        while cards:
            last, cards = _move(data, line, last, number_of(first(cards)), goes_up), cards & (cards - 1)
    return last


@step
def _is_legal(deal: Array, node: Node, founded: int) -> bool:
    loose = node.loose ^ node.founded ^ founded
    columns = popcount(node.bases | loose & deal[KINGS])
    return not overfull(loose | node.bases, loose & ~deal[KINGS]) and columns <= deal[COLUMNS]


@step
def _is_drawn(deal: Array, position: Array, node: Node, code: int) -> bool:
    """Whether this card of the stock can be played now, and leaves the talon that the search expects."""
    drawn, card = size(position, DRAWN), number_of(1 << (code & INDEX))
    if drawn == 0 or (deal[PASSES] > 0 and position[game.PASS] != node.talon.lap):
        return False
    if not deal[IS_RING]:
        return card_at(position, DRAWN, drawn - 1) == card
    full = hand_of(deal, node.stock, deal[STOCK_BIT + (code & INDEX)], node.talon.lap)
    return card_at(position, DRAWN, 0) == card and (code & FROM_HAND != 0 or drawn == full)


@step
def _is_same(one: Array, other: Array) -> bool:
    for word in range(len(one)):  # noqa: SIM110
        if one[word] != other[word]:
            return False
    return True


@routine
def _without_detours(line: Array, last: int) -> int:
    """Remove the moves between two visits to the same position. Return the new last row."""
    kept = row = 0
    while True:
        again = last
        while not _is_same(line[again], line[row]):
            again -= 1
        copy_to(line[again], line[kept])
        if again == last:
            return kept
        kept, row = kept + 1, again + 1


@scalar_kernel
def replay(data: Array, deal: Array, root: Array, trail: Array, line: Array) -> int:
    """Write in `line` the position after each move of the game, starting from `line[0]`. Return the last row.

    A loose card goes up only when a later move needs the foundations as the search had them, which avoids
    needless trips up and down. If no card is unknown, the line continues through the forced moves to the end.
    """
    node, last, done = read_node(root), 0, 0
    founded = node.founded
    while done < trail[0, 0] or (deal[KNOWN_UNDER] and forced_card(deal, node)):
        card = forced_card(deal, node)
        done += not card
        code, shifted = (lowest(card) | GOES_UP, 0) if card else (trail[done, 0], trail[done, 1])
        if not code & NEW_PASS and not card & node.loose:
            wanted = node.founded ^ shifted
            highest = founded | wanted if _is_legal(deal, node, founded | wanted) else node.founded
            last = _refound(data, line, _refound(data, line, last, founded, highest), highest, wanted)
            while deal[STOCK_BIT + (code & INDEX)] & node.stock and not _is_drawn(
                deal, line[last], node, code
            ):
                last = _next_row(line, last)
                draw_cards(data, line[last])
            last = _move(data, line, last, number_of(1 << (code & INDEX)), code & GOES_UP != 0)
            founded = wanted | (1 << (code & INDEX) if code & GOES_UP else 0)
        node = played(deal, node, code, shifted)
    return _without_detours(line, _refound(data, line, last, founded, node.founded))
