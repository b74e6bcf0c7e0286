"""Games in which a player asks another for a card, and sets of one rank are laid down as soon as they are
held.

A request packs a card in its low bits and a seat above them. A request for a rank uses that rank's spade. The
answer is a move too: the card that is handed over, or NO_CARD. A hand with unknown cards declares whether it
has a set, in a move of its own.

A seat's `tally` is a set of ranks. In games that ask for ranks, it has those that the seat has asked for and
probably still holds. In games that ask for cards, it has those of which the seat cannot hold all the unknown
cards.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.families.hands.kernels.handling import (
    admit,
    deny,
    draw,
    has_stock,
    is_empty,
    is_waiting,
    lay,
    may_hold,
)
from coupsur.games.families.hands.kernels.knowledge import SHARED, bound_of
from coupsur.games.families.hands.kernels.layout import (
    CARD_BITS,
    CARD_OF,
    CHOOSING,
    CONTRADICTED,
    DEPTH,
    FACE_UP,
    GO_ON,
    HAND_OVER,
    KNOWN,
    MERIT,
    MODE,
    NO_CARD,
    OBVIOUS,
    ONE_RANK,
    ONE_SUIT,
    OWN,
    OWN_STAGE,
    PACK,
    PLAYOUT,
    RECORDED,
    REGISTERS,
    SEAT,
    SEATS,
    SET_SIZE,
    STAGE,
    STOCK_SIZE,
    UNSURE,
    hand,
    least,
    most,
    named,
    offer,
    pile,
    rank_counts,
    rank_of,
    seat_after,
    size,
    tally,
    whole_ranks,
)

ANSWERING, DECLARING = OWN_STAGE, OWN_STAGE + 1

ASKER = REGISTERS  # the asker's seat plus 1, while another seat answers or declares
ASKED = REGISTERS + 1  # if seats are asked in order: the one last asked in this turn, plus 1
REQUEST = REGISTERS + 2  # the request that is being answered
FRESH = (
    REGISTERS + 3
)  # the ranks in which an UNSURE hand may have one set. After a deal it is 0, and sets may be many

# The words of `data`
WANTS = OWN
ONLY_HELD = OWN + 1  # whether a player may ask only for a rank that is in its own hand
CARD, RANK, RANK_AND_GUESS = range(3)  # what a request names

_SURE = 1 << 10  # a probability of 1, in fixed point


@step
def in_play(data: Array, position: Array) -> int:
    cards = data[PACK]
    for seat in range(data[SEATS]):
        cards &= ~position[named(pile(seat))]
    return cards


@step
def _next_holder(data: Array, position: Array, seat: int, but: int) -> int:
    """The next seat after `seat` that has a card, skipping `but`. Return `but` if there is none."""
    for _ in range(data[SEATS]):
        seat = seat_after(data, seat)
        if seat != but and not is_empty(position, hand(seat)):
            return seat
    return but


@step
def _shown(position: Array, seat: int) -> int:
    return position[named(hand(seat))] & position[KNOWN]


@step
def _openings(data: Array, position: Array, seat: int, card: int) -> int:
    """How many of a seat's unknown cards may be this card."""
    unknown = size(position, hand(seat)) - popcount(_shown(position, seat))
    bound = bound_of(data, SHARED, hand(seat))
    for level in range(min(unknown, data[DEPTH])):
        if position[bound + level] >> card & 1:
            return level
    return unknown


@step
def _chance_of(data: Array, position: Array, seat: int, cards: int) -> int:
    """Roughly, the chance that a seat holds one of some cards of one rank, none of which has been seen."""
    if not cards:
        return 0
    own, everywhere = 0, position[STOCK_SIZE]
    for other in range(data[SEATS]):
        openings = _openings(data, position, other, lowest(cards)) if other != position[SEAT] else 0
        own, everywhere = openings if other == seat else own, everywhere + openings
    if own and position[bound_of(data, SHARED, hand(seat)) + data[DEPTH]] & cards and data[WANTS] != CARD:
        return _SURE - 1
    return min(_SURE * own * popcount(cards) // max(everywhere, 1), _SURE - 1)


@step
def _merit(data: Array, position: Array, seat: int, card: int, unseen: int) -> int:
    """The merit of a request: the chance of getting the card, weighted by how near it brings a set."""
    mine, shown, rank = position[named(hand(position[SEAT]))], _shown(position, seat), rank_of(card)
    if data[WANTS] == CARD:
        missing = popcount(unseen & rank)
        if shown >> card & 1:  # a known card can wait until the whole set can be taken
            return 1 if missing else OBVIOUS
        return _chance_of(data, position, seat, unseen & 1 << card) * (5 - missing) ** 2
    chance = _SURE if shown & rank else _chance_of(data, position, seat, unseen & rank)
    if data[WANTS] == RANK:
        # `best` assumes that a player holds any rank that it has asked for. `greedy` uses only what is
        # certain.
        if position[MODE] == RECORDED and chance and mine & position[tally(seat)] & rank:
            return OBVIOUS + chance // _SURE
        return OBVIOUS + 1 if mine & rank and chance == _SURE else chance * (8 if mine & rank else 1)
    suits = shown & rank if shown & rank else unseen & rank
    return chance + (chance // popcount(suits) if suits >> card & 1 else 0)


@step
def _offer_requests(data: Array, position: Array, out: Array) -> int:
    """List the possible requests. In a playout, only those of the highest merit are kept."""
    asker, wants, live, count = position[SEAT], data[WANTS], in_play(data, position), 0
    unseen = live & ~position[KNOWN] & ~position[named(hand(asker))]
    wanted = whole_ranks(live & may_hold(data, position, asker) if data[ONLY_HELD] else live)
    wanted &= ONE_SUIT if wants == RANK else wanted
    neighbour = _next_holder(data, position, position[ASKED] - 1 if position[ASKED] else asker, asker)
    for seat in range(data[SEATS]):
        is_askable = seat == neighbour if wants == RANK_AND_GUESS else not is_empty(position, hand(seat))
        cards = wanted if is_askable and seat != asker else 0
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            merit = _merit(data, position, seat, card, unseen)
            if position[MODE] == PLAYOUT and count:
                if merit < out[0, MERIT]:
                    continue
                count = 0 if merit > out[0, MERIT] else count
            count = offer(out, count, card | seat << CARD_BITS, merit)
    return count


@step
def _offer_sets(data: Array, position: Array, out: Array) -> int:
    cards, count = may_hold(data, position, position[SEAT]) & (position[FRESH] or data[PACK]), 0
    if data[WANTS] == CARD:
        cards &= ~position[tally(position[SEAT])] | position[KNOWN]
    while cards:
        rank = rank_of(lowest(cards))
        for suits in range(1, ONE_RANK + 1):
            chosen = suits << lowest(rank)
            if popcount(suits) == data[SET_SIZE] and not chosen & ~cards:
                count = offer(out, count, chosen << CARD_BITS, 0)
        cards &= ~rank
    return offer(out, count, NO_CARD, 0)


@step
def _requested(data: Array, position: Array) -> int:
    return 1 << position[REQUEST] if data[WANTS] == CARD else rank_of(position[REQUEST])


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    if position[STAGE] == CHOOSING:
        return _offer_requests(data, position, out)
    if position[STAGE] == DECLARING:
        return _offer_sets(data, position, out)
    held, count = position[named(hand(position[SEAT]))] & _requested(data, position), 0
    cards = held or may_hold(data, position, position[SEAT]) & _requested(data, position)
    while cards:
        count, cards = offer(out, count, lowest(cards), 0), cards & (cards - 1)
    return count if held else offer(out, count, NO_CARD, 0)


@step
def _suspect(position: Array, seat: int, ranks: int) -> None:
    position[UNSURE], position[FRESH] = position[UNSURE] | 1 << seat, ranks


@step
def _draw(data: Array, position: Array, seat: int) -> None:
    draw(data, position, seat)
    _suspect(position, seat, data[PACK])


@step
def _note_no_family(data: Array, position: Array, giver: int, card: int) -> None:
    """Update the tallies after a card is given.

    If the giver held every known card of the rank, it cannot hold all the unknown ones, or it would have laid
    the set down.
    """
    rank = rank_of(card)
    for seat in range(0 if position[KNOWN] >> card & 1 else data[SEATS]):
        position[tally(seat)] &= ~rank if seat != giver else -1
    if not rank & position[KNOWN] & ~position[named(hand(giver))]:
        position[tally(giver)] |= rank


@step
def _answer(data: Array, position: Array, card: int) -> None:
    asker, asked, wants = position[ASKER] - 1, position[SEAT], data[WANTS]
    if wants == RANK:
        position[tally(asked)] &= ~rank_of(position[REQUEST])
    if card != NO_CARD:
        if wants == CARD and position[MODE] != FACE_UP:
            _note_no_family(data, position, asked, card)
        lay(data, position, asked, card)
    deny(data, position, asked, _requested(data, position))
    if wants == RANK_AND_GUESS:
        is_right = card == position[REQUEST]
        position[named(pile(asker))] |= 0 if card == NO_CARD else 1 << card
        if is_right:
            _draw(data, position, asker)
        position[ASKED], position[SEAT] = (asked + 1, asker) if is_right else (0, seat_after(data, asker))
    elif card != NO_CARD:
        position[named(hand(asker))] |= 1 << card
        position[SEAT] = asker
        _suspect(position, asker, rank_of(card))
    elif has_stock(position):
        _draw(data, position, asker)
    position[STAGE], position[ASKER], position[REQUEST] = CHOOSING, 0, 0


@step
def _lay_down(data: Array, position: Array, seat: int, cards: int) -> None:
    rank, unseen = rank_of(lowest(cards)), cards & ~position[KNOWN]
    # A hand that has just drawn had no set before, so one of these is its newest card.
    if position[FRESH] == data[PACK]:
        for level in range(1, data[DEPTH]):
            position[bound_of(data, SHARED, hand(seat)) + level] |= unseen & -unseen
    while cards:
        lay(data, position, seat, lowest(cards))
        position[named(pile(seat))] |= cards & -cards
        cards &= cards - 1
    for other in range(data[SEATS]):
        position[tally(other)] &= ~rank if other == seat or data[WANTS] == CARD else -1
    if position[FRESH]:  # the hand had no other card of this rank
        deny(data, position, seat, rank)


@step
def _named_set(data: Array, cards: int) -> int:
    """The lowest set among some cards, or 0."""
    full = (rank_counts(cards) + (8 - data[SET_SIZE]) * ONE_SUIT) & 8 * ONE_SUIT
    chosen, cards = 0, cards & rank_of(lowest(full)) if full else 0
    for _ in range(data[SET_SIZE]):
        chosen, cards = chosen | cards & -cards, cards & (cards - 1)
    return chosen


@step
def _settle_sets(data: Array, position: Array) -> None:
    """Lay down the sets of known cards.

    Stop at a hand that must declare whether its unknown cards make one.
    """
    while position[UNSURE]:
        seat = lowest(position[UNSURE])
        cards = _named_set(data, position[named(hand(seat))])
        if cards:
            _lay_down(data, position, seat, cards)
        if cards and not position[FRESH]:
            continue
        possible = may_hold(data, position, seat) & (position[FRESH] or data[PACK])
        if not cards and size(position, hand(seat)) >= data[SET_SIZE] and _named_set(data, possible):
            position[STAGE], position[ASKER], position[SEAT] = DECLARING, position[SEAT] + 1, seat
            return
        position[UNSURE] ^= 1 << seat
    position[FRESH] = 0


@step
def _is_over(data: Array, position: Array) -> bool:
    if data[WANTS] == RANK_AND_GUESS:
        return not has_stock(position)
    empty = 0
    for seat in range(data[SEATS]):
        empty += is_empty(position, hand(seat))
    return empty > 0 if data[WANTS] == RANK else empty == data[SEATS]


@step
def _go_on(data: Array, position: Array) -> None:
    while position[STAGE] == CHOOSING and not is_waiting(data, position):
        _settle_sets(data, position)
        seat = position[SEAT]
        if position[STAGE] == DECLARING:
            return
        if _is_over(data, position):
            position[STAGE], position[ASKED] = HAND_OVER, 0
            return
        has_cards = not is_empty(position, hand(seat))
        if has_cards and _next_holder(data, position, seat, seat) != seat:
            return
        if has_cards and data[WANTS] == CARD:  # the only hand that is left has nothing but whole sets
            position[MODE] = CONTRADICTED
            return
        if not has_cards and data[WANTS] == RANK_AND_GUESS:
            draw(data, position, seat)
        position[ASKED], position[SEAT] = 0, seat_after(data, seat)


@scalar_kernel
def play(data: Array, position: Array, action: int) -> None:
    seat = position[SEAT]
    if position[STAGE] == DECLARING:
        if action != GO_ON and action != NO_CARD:
            _lay_down(data, position, seat, action >> CARD_BITS)
        if action == NO_CARD or (action != GO_ON and position[FRESH]):
            position[UNSURE] ^= 1 << seat
        position[STAGE], position[SEAT], position[ASKER] = CHOOSING, position[ASKER] - 1, 0
    elif action != GO_ON and position[STAGE] == ANSWERING:
        _answer(data, position, action)
    elif action != GO_ON:
        if data[ONLY_HELD]:
            admit(data, position, seat, rank_of(action & CARD_OF))
        elif data[WANTS] == RANK and position[MODE] != FACE_UP and (has_stock(position) or data[SEATS] > 2):
            position[tally(seat)] |= rank_of(action & CARD_OF)
        position[STAGE], position[ASKER], position[ASKED] = ANSWERING, seat + 1, 0
        position[SEAT], position[REQUEST] = action >> CARD_BITS, action & CARD_OF
    _go_on(data, position)


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    """Bound each seat's score.

    A set scores 1; if suits are guessed, each card does, even in hand at the end.
    """
    is_over, by_card, digest = position[STAGE] == HAND_OVER, data[WANTS] == RANK_AND_GUESS, 0
    unit, left = 1 if by_card else data[SET_SIZE], popcount(in_play(data, position))
    for seat in range(data[SEATS]):
        cards = size(position, pile(seat)) + (size(position, hand(seat)) if by_card and is_over else 0)
        position[least(seat)], position[most(seat)] = (
            cards // unit,
            (cards + (0 if is_over else left)) // unit,
        )
        digest = digest << CARD_BITS | cards
    return digest
