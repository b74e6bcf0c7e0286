"""The moves of the search. Each moves a base or a card of the stock, after making room for it.

If two legal tables differ only in their foundations, each can reach the other: the higher by worrying back,
highest cards first, and the lower by playing up. So if worrying back is allowed, loose cards go up as soon as
they can, and come down only when a move needs them. If it is not allowed, they go up only when a move needs
that.

A move is two words: its code, and the loose cards that first go up or come down.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.solvers.families.patience.klondike.masks import (
    EVERY_CARD,
    children,
    either,
    first,
    from_aces,
    next_up,
    parents,
    safe,
    twins,
    uncovered,
)
from coupsur.solvers.families.patience.klondike.nodes import (
    BOTTOMS,
    COLUMNS,
    KINGS,
    KNOWN_UNDER,
    MAY_WORRY_BACK,
    STOCK_BIT,
    Node,
    stock_cards,
    with_talon,
    without_base,
)
from coupsur.solvers.families.patience.klondike.repair import Means, repairs
from coupsur.solvers.families.patience.klondike.talon import (
    CARD_OFFERS,
    NEXT_PASS,
    NO_CARD,
    after_playing,
    is_free,
    talon_at,
)

# A code is the index of a card's bit, with these flags. With NEW_PASS, the index is where the first hand
# starts.
INDEX, GOES_UP, FROM_HAND, NEW_PASS = 63, 64, 128, 256
# 36 cards, each to two places, by at most four repairs: one for each order of the twin suits.
MOST_MOVES = 320


@step
def places(deal: Array, node: Node) -> int:
    """The cards that could go to a column at once."""
    has_space = popcount(node.bases | node.loose & deal[KINGS]) < deal[COLUMNS]
    return children(uncovered(node.bases | node.loose, node.loose)) | (deal[KINGS] if has_space else 0)


@step
def forced_card(deal: Array, node: Node) -> int:
    """A card that can go up without any loss, or 0.

    A base that would turn up an unknown card is left to the player.
    """
    harmless, tableau = safe(node.founded), node.bases | node.loose
    cards = node.loose & (EVERY_CARD if deal[MAY_WORRY_BACK] else harmless)
    cards |= node.bases & harmless & (deal[KNOWN_UNDER] | deal[BOTTOMS])
    cards &= uncovered(tableau, node.loose)
    if is_free(deal):
        cards |= stock_cards(deal, node.stock) & harmless
    return first(cards & next_up(node.founded))


@step
def played(deal: Array, node: Node, code: int, shifted: int) -> Node:
    """The node after a move, and before the cards that then go up by themselves."""
    if code & NEW_PASS:
        return with_talon(node, talon_at(deal, node.stock, code & INDEX, 0, node.talon.lap + 1))
    card, stock, talon = 1 << (code & INDEX), node.stock, node.talon
    founded, loose = node.founded ^ shifted, node.loose ^ shifted
    founded, loose = (founded | card, loose & ~card) if code & GOES_UP else (founded, loose | card)
    bit = deal[STOCK_BIT + (code & INDEX)] & stock
    if bit:
        stock, talon = stock ^ bit, after_playing(deal, stock, bit, talon, code & FROM_HAND != 0)
    after = Node(founded, loose, node.bases, node.covered, stock, talon)
    return without_base(deal, after, card) if card & node.bases else after


@step
def child_of(deal: Array, node: Node, code: int, shifted: int) -> Node:
    """The node after a move and the forced moves that follow it.

    With a negative code, only the forced moves are made.
    """
    while True:
        if code >= 0:
            node = played(deal, node, code, shifted)
        card = forced_card(deal, node)
        if not card:
            return node
        code, shifted = lowest(card) | GOES_UP, 0


@step
def _add(moves: Array, end: int, cards: int, flags: int) -> int:
    while cards:
        moves[end, 0], moves[end, 1] = lowest(cards) | flags, 0
        end, cards = end + 1, cards & (cards - 1)
    return end


@routine
def _add_repaired(
    deal: Array, space: Array, node: Node, moves: Array, end: int, cards: int, flags: int
) -> int:
    if deal[MAY_WORRY_BACK]:
        means = Means(node.founded, 0, 0, EVERY_CARD)
    else:
        means = Means(0, from_aces(node.founded | node.loose), 0, EVERY_CARD)
    while cards:
        card, cards = first(cards), cards & (cards - 1)
        for index in range(
            repairs(deal, space, node.founded, node.loose, node.bases, card, flags & GOES_UP != 0, means)
        ):
            moves[end, 0], moves[end, 1] = lowest(card) | flags, space[index]
            end += 1
    return end


@step
def list_moves(deal: Array, space: Array, node: Node, moves: Array, end: int) -> int:
    """Write the moves from the row `end` on, the most promising first. Return the new end."""
    bases, tableau, fitting = node.bases, node.bases | node.loose, places(deal, node)
    ready, free = next_up(node.founded), uncovered(tableau, node.loose)
    rising = ready & (bases & free | ~tableau)
    if deal[MAY_WORRY_BACK]:  # a card that can go up can come down again later
        fitting &= ~rising
        hard_to_fit = children(either(node.founded)) & ~fitting & ~rising
        hard_to_raise = ready & tableau & ~free & twins(node.founded)
    else:  # without worrying back, a card that can go to a column can still go up later
        rising &= ~fitting
        hard_to_fit = (children(either(tableau)) | deal[KINGS]) & ~fitting
        hard_to_raise = next_up(from_aces(node.founded | node.loose)) & ~fitting & ~rising
    offered, held = stock_cards(deal, node.talon.offer & CARD_OFFERS), stock_cards(deal, node.talon.held)
    wanted = either(parents(bases)) & ~free

    end = _add(moves, end, bases & rising, GOES_UP)
    end = _add(moves, end, bases & fitting & ~deal[BOTTOMS], 0)
    end = _add(moves, end, offered & fitting & wanted, 0)
    end = _add(moves, end, offered & rising, GOES_UP)
    end = _add(moves, end, bases & fitting & deal[BOTTOMS], 0)
    end = _add(moves, end, offered & fitting & ~wanted, 0)
    end = _add(moves, end, held & rising, GOES_UP | FROM_HAND)
    end = _add(moves, end, held & fitting, FROM_HAND)
    for cards, flags in (
        (bases & hard_to_fit, 0),
        ((tableau | offered) & hard_to_raise, GOES_UP),
        (offered & hard_to_fit, 0),
        (held & hard_to_raise, GOES_UP | FROM_HAND),
        (held & hard_to_fit, FROM_HAND),
    ):
        if cards:
            end = _add_repaired(deal, space, node, moves, end, cards, flags)
    return _add(moves, end, (node.talon.offer & ~NO_CARD) >> NEXT_PASS, NEW_PASS)
