"""A quick test for deadlock, by a relaxation: which cards could ever move, if no move had any drawback?

Each set of cards only grows, and contains every card that real play could put in it. So if some base never
moves, or some card of the stock is never reached, the game is lost.
"""

from typing import NamedTuple

from coupsur.games.compiling.bits import deposit, extract, lowest, popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.solvers.families.patience.klondike.masks import (
    both,
    children,
    either,
    first,
    from_aces,
    twins,
    uncovered,
)
from coupsur.solvers.families.patience.klondike.nodes import (
    BOTTOMS,
    COLUMNS,
    DRAW,
    EVERY_DRAW,
    IS_RING,
    KINGS,
    MAY_WORRY_BACK,
    UNDER,
    Node,
    stock_bits,
    stock_cards,
)
from coupsur.solvers.families.patience.klondike.talon import CARD_OFFERS, NEXT_PASS, NO_CARD


class Prospects(NamedTuple):
    is_blocked: bool
    founded: int  # the cards that could reach a foundation
    fitting: int  # those for which there could be a place in a column
    reached: int  # those of the stock that could be played, if they had somewhere to go


@step
def _within_reach(deal: Array, node: Node, playable: int) -> int:
    """The bits of the stock that can come to the top of the waste, once some playable cards have gone."""
    if deal[IS_RING]:
        return node.stock
    gone, multiples = extract(playable, node.stock), deal[EVERY_DRAW]
    tops = multiples << deal[DRAW] - 1 | 1 << popcount(node.stock) - 1 | gone >> 1
    in_this_pass = extract(node.talon.offer & playable, node.stock)
    while in_this_pass:
        tops, in_this_pass = tops | multiples << lowest(in_this_pass), in_this_pass & (in_this_pass - 1)
    for shift in range(deal[DRAW] - 1):  # each card that goes brings all the later ones a place forward
        tops, gone = tops | multiples << shift & -first(gone), gone & (gone - 1)
    return deposit(tops, node.stock)


@step
def prospects(deal: Array, node: Node, stops_early: bool) -> Prospects:
    """Run the relaxation to its fixed point. With `stops_early`, only `is_blocked` in the result is valid."""
    kings, loose, bases, founded = deal[KINGS], node.loose, node.bases, node.founded
    tableau, staying = bases | loose, founded if deal[MAY_WORRY_BACK] else 0
    has_space = popcount(bases | loose & kings) < deal[COLUMNS]
    has_new_pass = (node.talon.offer & ~NO_CARD) >> NEXT_PASS
    in_reach = node.stock if has_new_pass else node.talon.offer & CARD_OFFERS | node.talon.held
    playable = playable_bits = 0
    while True:
        reached = stock_cards(deal, in_reach)
        raised = from_aces(founded | reached | tableau & uncovered(tableau, loose & ~founded))
        fitting = children(both(tableau)) | children(either(tableau)) & ~twins(loose & ~raised)
        fitting |= kings if has_space or loose & kings & raised else 0
        lowered, gone = staying & ~(staying >> 1) & fitting, bases & (fitting | raised)
        new = reached & (fitting | raised) & ~playable
        grown = tableau | reached & fitting | lowered
        is_still = grown == tableau and raised == founded and not gone and not new
        staying, bases, has_space = staying ^ lowered, bases ^ gone, has_space or gone & deal[BOTTOMS] != 0
        while gone:
            under, gone = deal[UNDER + lowest(gone)], gone & (gone - 1)
            bases, grown = bases | under, grown | under
        playable, tableau, founded = playable | new, grown, raised
        if new and in_reach != node.stock:
            playable_bits |= stock_bits(deal, new)
            in_reach |= _within_reach(deal, node, playable_bits)
        is_clear = not bases & ~(kings & deal[BOTTOMS]) and in_reach == node.stock
        if is_still or (is_clear and stops_early):
            return Prospects(not is_clear, founded, fitting, reached)
