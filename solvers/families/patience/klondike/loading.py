"""Convert a position from the game's representation to the search's."""

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.piles import FACE_DOWN, card_at, size, word_at
from coupsur.games.families.cards import klondike as game
from coupsur.solvers.families.patience.klondike import nodes
from coupsur.solvers.families.patience.klondike.masks import ACES, EVERY_CARD, bit_of
from coupsur.solvers.families.patience.klondike.nodes import Node, Talon, fill_stock_cards, write_node
from coupsur.solvers.families.patience.klondike.talon import every, talon_at


@step
def _load_rules(data: Array, deal: Array) -> None:
    deal[nodes.PACK], deal[nodes.KINGS] = ACES * ((1 << data[game.RANKS]) - 1), ACES << data[game.RANKS] - 1
    deal[nodes.COLUMNS], deal[nodes.DRAW] = data[game.COLUMNS], data[game.DRAW]
    deal[nodes.PASSES], deal[nodes.IS_RING] = data[game.PASSES], data[game.IS_RING]
    deal[nodes.MAY_WORRY_BACK], deal[nodes.EVERY_DRAW] = data[game.MAY_WORRY_BACK], every(data[game.DRAW])
    deal[nodes.BOTTOMS], deal[nodes.KNOWN_UNDER] = 0, EVERY_CARD


@step
def _in_turn(position: Array, at: int) -> int:
    """The card at this index in the drawn cards followed by the stock."""
    drawn = size(position, game.DRAWN)
    return card_at(position, game.DRAWN, at) if at < drawn else card_at(position, game.STOCK, at - drawn)


@step
def _load_stock(deal: Array, position: Array) -> tuple[int, Talon]:
    """Load the stock.

    A ring with unlimited passes is numbered from its lowest card, so that drawing from it changes no choice,
    and the advice stays consistent.
    """
    drawn, under = size(position, game.DRAWN), position[game.UNDER]
    count, start = drawn + size(position, game.STOCK), 0
    for at in range(count if deal[nodes.IS_RING] and deal[nodes.PASSES] == 0 else 0):
        if _in_turn(position, at) < _in_turn(position, start):
            start, under = at, count - at
    for index in range(count):
        fill_stock_cards(deal, index, bit_of(_in_turn(position, (index - under + count) % count)))
    stock = (1 << count) - 1
    return stock, talon_at(deal, stock, under if deal[nodes.IS_RING] else drawn, drawn, position[game.PASS])


@scalar_kernel
def load(data: Array, position: Array, deal: Array, root: Array) -> int:
    """Fill in the deal and the root's words. Return how many values `Node.covered` can have.

    Face-down cards of the columns may be unknown. Those of the stock may not.
    """
    for word in range(nodes.STOCK_CARDS):
        deal[word] = 0
    _load_rules(data, deal)
    founded = loose = bases = covered = 0
    for index in range(size(position, game.FOUNDATIONS)):
        founded |= bit_of(card_at(position, game.FOUNDATIONS, index))
    weight = 1
    for column in range(game.FIRST_COLUMN, game.FIRST_COLUMN + data[game.COLUMNS]):
        under, unmoved = 0, 0
        for depth in range(size(position, column)):
            if card_at(position, column, depth) == UNKNOWN:
                deal[nodes.KNOWN_UNDER], under, unmoved = 0, nodes.TURNING, unmoved + 1
                continue
            card, is_up = (
                bit_of(card_at(position, column, depth)),
                not word_at(position, column, depth) & FACE_DOWN,
            )
            is_on_face_up = depth > 0 and not word_at(position, column, depth - 1) & FACE_DOWN
            if is_on_face_up or (is_up and depth == 0 and card & deal[nodes.KINGS]):
                loose |= card
                continue
            at = lowest(card)
            deal[nodes.UNDER + at], deal[nodes.DEPTH + at], deal[nodes.WEIGHT + at] = under, depth, weight
            deal[nodes.BOTTOMS] |= card if depth == 0 else 0
            bases, under, unmoved = bases | (card if is_up else 0), card, unmoved + 1
        covered, weight = covered + unmoved * weight, weight * (unmoved + 1)
    stock, talon = _load_stock(deal, position)
    write_node(root, Node(founded, loose, bases, covered, stock, talon))
    return weight
