"""Fishing games: a card from the hand takes cards from the table, or else stays there.

An action packs the card played in its low bits, and above them the set of cards that it takes. With STEALS,
the upper bits may instead be the seat whose pile it takes.
"""

from coupsur.games.compiling.bits import highest, lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.families.hands.kernels.handling import deny, draw, has_stock, is_empty, lay, may_hold
from coupsur.games.families.hands.kernels.layout import (
    CARD_BITS,
    CARD_OF,
    GO_ON,
    HAND_OVER,
    HAND_SIZE,
    ON_TABLE,
    ONE_RANK,
    OWN,
    PACK,
    REGISTERS,
    SEAT,
    SEATS,
    STAGE,
    STOCK_SIZE,
    hand,
    least,
    most,
    named,
    offer,
    pile,
    rank_of,
    seat_after,
    size,
    tally,
    whole_ranks,
)

LAST = REGISTERS  # the last seat to take from the table, plus 1, where that matters
# A seat's `tally` is its sweeps, or with STEALS, the four cards of the rank that lies on top of its pile.
STEAL = 1 << 60  # the flag of an action that steals a pile

# The words of `data`
MOST_PRIZES = 4
FEATURES = OWN
# Pairs of words: a set of cards, and the points for having most of them. If there are no prizes, each card
# scores.
PRIZES = OWN + 1
WORTHS = PRIZES + 2 * MOST_PRIZES  # the worth of each card, for the policy `greedy`

SUMS = 1  # a numeral also takes cards that add up to it
RANK_FIRST = 2  # but only if no card of its own rank is there
ACE_SWEEPS = 4
STEALS = 8  # a card takes a pile whose top card has its rank
MUST_TAKE = 16  # a player who holds a card that can take must play such a card
THIRD = 32  # a card may be left beside one of its rank, and a third then takes both
DRAWS = 64  # a card is drawn after each play. Otherwise empty hands are dealt anew
ENDS_WITH_STOCK = 128
LEFTOVERS = 256  # the last to take gets the cards that are left
SWEEPS_SCORE = 512

_NUMERALS = 10
_SWEEP_WORTH, _SWEEP_RISK = 100, 40


@step
def _value(card: int) -> int:
    return (card >> 2) + 1


@step
def _worth(data: Array, cards: int) -> int:
    worth = 0
    while cards:
        worth, cards = worth + data[WORTHS + lowest(cards)], cards & (cards - 1)
    return worth


@step
def _is_sweepable(table: int) -> bool:
    total = 0
    while table and total <= _NUMERALS:
        total, table = total + _value(lowest(table)), table & (table - 1)
    return 0 < total <= _NUMERALS


@step
def _offer_play(data: Array, position: Array, out: Array, count: int, card: int, taken: int) -> int:
    """List a move. A capture's merit is the worth of its cards.

    If nothing is taken, a cheap card is preferred, or one whose rank is also in the hand.
    """
    left = position[ON_TABLE] ^ taken if taken else position[ON_TABLE] | 1 << card
    merit = _worth(data, taken | 1 << card) if taken else -data[WORTHS + card] // 2
    if not taken:
        merit += popcount(position[named(hand(position[SEAT]))] & rank_of(card))
    if data[FEATURES] & ACE_SWEEPS and card < 4:
        merit -= 3 * data[WORTHS + card]
    if data[FEATURES] & SWEEPS_SCORE:
        merit += _SWEEP_WORTH * (left == 0) - _SWEEP_RISK * _is_sweepable(left)
    return offer(out, count, card | taken << CARD_BITS, merit)


@step
def _offer_sums(data: Array, position: Array, out: Array, count: int, card: int) -> int:
    """List a capture for each set of two cards or more that adds up to the card, by backtracking."""
    lower = position[ON_TABLE] & (1 << (card & ~3)) - 1
    chosen, wanted, rest = 0, _value(card), lower
    while rest or chosen:
        rest &= (1 << 4 * wanted) - 1
        if rest:
            added, rest = lowest(rest), rest & (rest - 1)
            if _value(added) == wanted:
                count = _offer_play(data, position, out, count, card, chosen | 1 << added)
            else:
                chosen, wanted = chosen | 1 << added, wanted - _value(added)
        elif chosen:
            last = highest(chosen)
            chosen, wanted, rest = chosen ^ 1 << last, wanted + _value(last), lower & -(2 << last)
    return count


@step
def _offer_captures(data: Array, position: Array, out: Array, count: int, card: int) -> int:
    features, table = data[FEATURES], position[ON_TABLE]
    alike = table & rank_of(card)
    if features & ACE_SWEEPS and card < 4:
        return _offer_play(data, position, out, count, card, table) if table else count
    if features & THIRD:
        return _offer_play(data, position, out, count, card, alike) if alike else count
    if features & SUMS and _value(card) <= _NUMERALS and not (alike and features & RANK_FIRST):
        count = _offer_sums(data, position, out, count, card)
    while alike:
        count, alike = _offer_play(data, position, out, count, card, alike & -alike), alike & (alike - 1)
    for seat in range(data[SEATS] if features & STEALS else 0):
        if seat != position[SEAT] and position[tally(seat)] >> card & 1:
            merit = 2 * data[WORTHS + card] * size(position, pile(seat))
            count = offer(out, count, card | seat << CARD_BITS | STEAL, merit)
    return count


@step
def takers(data: Array, position: Array) -> int:
    """The cards with which the seat to move could take."""
    features, table = data[FEATURES], position[ON_TABLE]
    cards = whole_ranks(table) | (ONE_RANK if table and features & ACE_SWEEPS else 0)
    for seat in range(data[SEATS] if features & STEALS else 0):
        cards |= position[tally(seat)] if seat != position[SEAT] else 0
    sums = 1  # a bit for each total that some cards of the table make
    while table and features & SUMS:
        sums, table = (sums | sums << _value(lowest(table))) & (2 << _NUMERALS) - 1, table & (table - 1)
    for value in range(1, _NUMERALS + 1):
        cards |= (sums >> value & 1) * ONE_RANK << 4 * (value - 1)
    return cards


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    seat, features, count = position[SEAT], data[FEATURES], 0
    cards = may_hold(data, position, seat)
    may_lay = not (features & MUST_TAKE and position[named(hand(seat))] & takers(data, position))
    while cards:
        card, cards, before = lowest(cards), cards & (cards - 1), count
        count = _offer_captures(data, position, out, count, card)
        may_leave = features & THIRD and popcount(position[ON_TABLE] & rank_of(card)) == 1
        if may_leave or (may_lay and count == before):
            count = _offer_play(data, position, out, count, card, 0)
    return count


@step
def _is_played_out(data: Array, position: Array) -> bool:
    cards = 0
    for seat in range(data[SEATS]):
        cards += size(position, hand(seat))
    return cards == 0


@step
def _fish(data: Array, position: Array, action: int) -> None:
    seat, features, card, taken = position[SEAT], data[FEATURES], action & CARD_OF, action >> CARD_BITS
    lay(data, position, seat, card)
    if action & STEAL:
        victim = (action ^ STEAL) >> CARD_BITS
        position[named(pile(seat))] |= position[named(pile(victim))] | 1 << card
        position[named(pile(victim))] = position[tally(victim)] = 0
    elif taken:
        position[ON_TABLE] ^= taken
        position[named(pile(seat))] |= taken | 1 << card
        position[LAST] = seat + 1 if features & LEFTOVERS else 0
    else:
        if features & MUST_TAKE:
            deny(data, position, seat, takers(data, position) & data[PACK])
        position[ON_TABLE] |= 1 << card
    if taken and features & STEALS:
        position[tally(seat)] = rank_of(card)
    if features & SWEEPS_SCORE and not position[ON_TABLE]:
        position[tally(seat)] += has_stock(position) or not _is_played_out(data, position)
    if features & DRAWS and has_stock(position):
        draw(data, position, seat)
    position[SEAT] = seat_after(data, seat)


@step
def _deal_again(data: Array, position: Array) -> None:
    """The seat to move is served first. The last deal shares out evenly what is left."""
    seat, each = position[SEAT], min(data[HAND_SIZE], position[STOCK_SIZE] // data[SEATS])
    for _ in range(data[SEATS]):
        for _ in range(each):
            draw(data, position, seat)
        seat = seat_after(data, seat)


@scalar_kernel
def play(data: Array, position: Array, action: int) -> None:
    if action != GO_ON:
        _fish(data, position, action)
    if is_empty(position, hand(position[SEAT])):
        _deal_again(data, position)
    is_cut_short = data[FEATURES] & ENDS_WITH_STOCK and not has_stock(position)
    if is_cut_short or is_empty(position, hand(position[SEAT])):
        position[STAGE] = HAND_OVER
        if position[LAST]:
            position[named(pile(position[LAST] - 1))] |= position[ON_TABLE]
            position[ON_TABLE] = 0
        for seat in range(data[SEATS] if data[FEATURES] & STEALS else 0):
            position[tally(seat)] = 0


@step
def _award(data: Array, position: Array, cards: int, points: int, loose: int) -> None:
    """Add a prize to the seats' score bounds. It goes to the one seat with the most of these cards."""
    left = popcount(loose & cards)
    for seat in range(data[SEATS]):
        lead = CARDS_IN_A_PACK
        for other in range(data[SEATS]):
            if other != seat:
                own, its = position[named(pile(seat))] & cards, position[named(pile(other))] & cards
                lead = min(lead, popcount(own) - popcount(its))
        position[least(seat)] += points * (lead > left)
        position[most(seat)] += points * (lead + left > 0)


@step
def _most_to_win(data: Array, position: Array, seat: int, loose: int) -> int:
    """The most cards that a seat can still win.

    If play ends with the stock, each turn wins at most one set.
    """
    if not loose or not data[FEATURES] & ENDS_WITH_STOCK:
        return popcount(loose)
    wait = seat - position[SEAT] + (data[SEATS] if seat < position[SEAT] else 0)
    turns = (position[STOCK_SIZE] - wait + data[SEATS] - 1) // data[SEATS]
    return min(
        turns * (3 if data[FEATURES] & THIRD else 2), position[STOCK_SIZE] + popcount(position[ON_TABLE])
    )


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    features, is_over, loose, digest = data[FEATURES], position[STAGE] == HAND_OVER, data[PACK], 0
    for seat in range(data[SEATS]):
        loose &= ~position[named(pile(seat))]
    loose = 0 if is_over else loose
    for seat in range(data[SEATS]):
        won = size(position, pile(seat))
        if data[PRIZES]:
            plays = size(position, hand(seat)) + position[STOCK_SIZE] // data[SEATS]
            position[least(seat)] = position[tally(seat)]
            position[most(seat)] = position[tally(seat)] + (plays if loose and features & SWEEPS_SCORE else 0)
        elif features & STEALS and not is_over:
            position[least(seat)], position[most(seat)] = 0, popcount(data[PACK])
        else:
            position[least(seat)], position[most(seat)] = won, won + _most_to_win(data, position, seat, loose)
        if data[PRIZES] or features & STEALS or data[SEATS] > 2:
            digest = digest << CARD_BITS | won
    for prize in range(PRIZES, WORTHS, 2):
        if data[prize]:
            _award(data, position, data[prize], data[prize + 1], loose)
            for seat in range(data[SEATS] if prize > PRIZES else 0):  # the first prize is for most cards
                digest = digest * (popcount(data[prize]) + 1) + popcount(
                    position[named(pile(seat))] & data[prize]
                )
    return digest
