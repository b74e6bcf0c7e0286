"""Play Klondike from the visible cards until no card is unknown. The prover then takes over."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import address_of, caller, generate
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, routine, scalar_kernel, step
from coupsur.games.compiling.signatures import LISTS, over_words
from coupsur.games.equipment.luck import below
from coupsur.games.equipment.piles import (
    BOUNDS,
    FACE_DOWN,
    MOST_PILES,
    copy_to,
    hide_face_down,
    size,
)
from coupsur.games.families.cards import klondike as game
from coupsur.games.families.cards.klondike import DRAWN, FIRST_COLUMN, FOUNDATIONS, STOCK, moves
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.klondike.features import MOST_ROWS, list_rows
from coupsur.solvers.families.patience.klondike.loading import load
from coupsur.solvers.families.patience.klondike.lookahead import Lookahead, best_way, new_lookahead
from coupsur.solvers.families.patience.klondike.moves import INDEX
from coupsur.solvers.families.patience.klondike.network import Network
from coupsur.solvers.families.patience.klondike.nodes import DEPTH, NODE_WORDS, new_deal, read_node
from coupsur.solvers.families.patience.klondike.replay import new_line, replay
from coupsur.solvers.families.patience.klondike.reveals import CODE, Walk, best_ways, write_trail
from coupsur.solvers.families.patience.klondike.search import LONGEST_TRAIL

MOST_CHOICES = 42  # the most choices in one game, since each turns up a card
_MOST_RANDOM_MOVES = 1000
_LOADS, _REPLAYS = over_words(1, 1, 1, 1), over_words(1, 1, 1, 2, 2)
_load_at, _replay_at = caller(_LOADS), caller(_REPLAYS)


class Desk(NamedTuple):
    """A player's working space."""

    seen: Array
    children: Array
    deal: Array
    root: Array
    trail: Array
    line: Array
    ahead: Lookahead
    examples: Array  # for training: how many rows each chosen way had, and then those rows
    chances: Array  # for training: the network's chance for each chosen way
    chosen: Array  # how many ways have been chosen
    moves: int  # the addresses of kernels that Python calls too, and that would otherwise be compiled twice
    load: int
    replay: int


def new_desk(rules: Patience, width: int) -> Desk:
    return Desk(
        np.zeros(rules.width, np.int64),
        rules.move_buffer(),
        new_deal(),
        np.zeros(NODE_WORDS, np.int64),
        np.zeros((LONGEST_TRAIL + 1, 2), np.int64),
        new_line(rules.width),
        new_lookahead(width),
        np.zeros((MOST_CHOICES, 1 + MOST_ROWS), np.int16),
        np.zeros(MOST_CHOICES),
        np.zeros(1, np.int64),
        address_of(moves, LISTS),
        address_of(load, _LOADS),
        address_of(replay, _REPLAYS),
    )


@routine
def face_down(position: Array, first_pile: int, end_pile: int) -> int:
    count = 0
    for place in range(position[BOUNDS + first_pile], position[BOUNDS + end_pile]):
        count += position[place] & FACE_DOWN != 0
    return count


@step
def _progress(position: Array) -> int:
    """A score of progress.

    Turning up a card of a column counts most, then playing from the stock, then founding a card.
    """
    in_stock = size(position, STOCK) + size(position, DRAWN)
    return size(position, FOUNDATIONS) - 2 * in_stock - 4 * face_down(position, FIRST_COLUMN, MOST_PILES)


@step
def _look_at_stock(data: Array, desk: Desk) -> int:
    """One move while the stock is still unseen.

    With unlimited passes, just draw, since looking is free. Otherwise, play any move that makes progress
    before drawing.
    """
    count = generate(desk.moves, data, desk.line[0], desk.children)
    best, most = count - 1, _progress(desk.line[0])
    for child in range(count if data[game.PASSES] else 0):
        if _progress(desk.children[child]) > most:
            best, most = child, _progress(desk.children[child])
    copy_to(desk.children[best], desk.line[1])
    return min(count, 1)


@step
def _note(desk: Desk, walk: Walk, way: Array, chance: float) -> None:
    example = desk.examples[desk.chosen[0]]
    example[0] = list_rows(desk.deal, read_node(way), desk.deal[DEPTH + (way[CODE] & INDEX)] - 1, walk.rows)
    for index in range(example[0]):
        example[1 + index] = walk.rows[index]
    desk.chances[desk.chosen[0]] = chance
    desk.chosen[0] += 1


@step
def _plan(data: Array, network: Network, desk: Desk, walk: Walk) -> int:
    copy_to(desk.line[0], desk.seen)
    hide_face_down(data, desk.seen, np.int64(0))
    _load_at(desk.load, (data, desk.seen, desk.deal, desk.root))
    ways, chances = desk.ahead.ways, desk.ahead.chances
    count = best_ways(desk.deal, network, walk, read_node(desk.root), ways, chances)
    if count <= 0:
        return count
    best = best_way(desk.deal, network, desk.ahead, count)
    _note(desk, walk, ways[best], chances[best])
    write_trail(walk, ways[best], desk.trail)
    return _replay_at(desk.replay, (data, desk.deal, desk.root, desk.trail, desk.line))


@scalar_kernel
def play_on(
    data: Array, network: Network, desk: Desk, walk: Walk, is_one_plan: bool, stop: Array
) -> tuple[int, int]:
    """Make and play plans from `desk.line[0]`. Each plan is a line that ends by turning up a card.

    Return the number of moves played, and the last row of the last plan, which is 0 if no card can be turned
    up, or UNFINISHED. With `is_one_plan`, the plan is only left in `desk.line`. Otherwise each plan is
    played, and row 0 ends up as the position where play stopped.
    """
    played, last = 0, 1
    while last > 0 and face_down(desk.line[0], STOCK, MOST_PILES) > 1 and not atomic_load(stop, 0):
        is_stock_seen = not face_down(desk.line[0], STOCK, DRAWN)
        last = _plan(data, network, desk, walk) if is_stock_seen else _look_at_stock(data, desk)
        if is_one_plan or last <= 0:
            break
        copy_to(desk.line[last], desk.line[0])
        played += last
    return played, last


@scalar_kernel
def play_at_random(data: Array, position: Array, children: Array, seed: int) -> int:
    """Play in place, and give up after a thousand moves. Return how many were played."""
    for played in range(_MOST_RANDOM_MOVES):
        count = moves(data, position, children) if size(position, FOUNDATIONS) < 4 * data[game.RANKS] else 0
        if count == 0:
            return played
        copy_to(children[below(seed * _MOST_RANDOM_MOVES + played, count)], position)
    return _MOST_RANDOM_MOVES
