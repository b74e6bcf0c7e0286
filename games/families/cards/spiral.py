"""A race along a spiral of cards to the well at its centre, and back.

Place 0 is the start, beside the spiral. The cards lie on the places from 1 to `data[WELL]`. A position has these words:

    TURN, SEAT     the seat to move or CHANCE, and the seat whose turn it is
    STAGE          what comes next in that turn
    HIGH, LOW      the dice, until the card has acted. LOW is 0 with one die, and both are 0 before the throw
    OWED, CHOSEN   how many cards are still to be taken, and the place of one that is being shown
    TRACK          a bit for the start, and for each place that has a card
    PLACES, LEGS   for each seat, where its piece stands, and its bits ONE_DIE and HOMEWARD
    HANDS          for each seat, a bit for each card that it holds
    SPIRAL + place the card's word, as in `piles.py`, or GAP

Distances count cards and pass over gaps, so the kernels reckon in indexes: the start is 0, and the first card is 1.
"""

from coupsur.games.compiling.bits import deposit, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import ACE, GAP, UNKNOWN
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER, PACK, SEAT, TURN, copy_to

MOST_PLAYERS = 4
STAGE, HIGH, LOW, OWED, CHOSEN, TRACK, PLACES = range(SEAT + 1, SEAT + 8)
LEGS, HANDS = PLACES + MOST_PLAYERS, PLACES + 2 * MOST_PLAYERS
SPIRAL = HANDS + MOST_PLAYERS - 1  # the start has no word
ONE_DIE, HOMEWARD = 1, 2

# Offsets in `data`, after PACK.
PLAYERS, WELL, ACE_IS_ALSO_ONE, KEEPS_ONE_DIE, IS_HOME_EXACT, IS_RETURN_SAFE = range(PACK + 1, PACK + 7)

# The player chooses in the first three stages, and chance moves in the next four.
TAKE, PUT, CHOOSE, THROW, DOUBLED, SHOW, TURN_OVER, WON = range(8)

FACES = 6
FOR_A_DIE, FOR_THE_SUM, FOR_AN_ACE = 3, 5, 10  # cards by which a piece goes back
PRIZE = 3  # cards for the first at the well


@step
def nth_bit(mask: int, number: int) -> int:
    return lowest(deposit(1 << number, mask))


@step
def bits_below(mask: int, bit: int) -> int:
    return popcount(mask & (1 << bit) - 1)


@step
def cards_to_go(position: Array, seat: int) -> int:
    """The distance, in cards, to the well, or to the start for a piece on its way back."""
    index = bits_below(position[TRACK], position[PLACES + seat])
    return index if position[LEGS + seat] & HOMEWARD else popcount(position[TRACK]) - 1 - index


@step
def needs_exact_throw(data: Array, position: Array, seat: int) -> bool:
    return data[IS_HOME_EXACT] != 0 or position[LEGS + seat] & HOMEWARD == 0


@step
def is_near(data: Array, position: Array, seat: int) -> bool:
    return needs_exact_throw(data, position, seat) and cards_to_go(position, seat) <= FACES


@step
def _is_well_reached(position: Array) -> bool:
    legs = 0
    for seat in range(MOST_PLAYERS):
        legs |= position[LEGS + seat]
    return legs & HOMEWARD != 0


@step
def takeable(data: Array, position: Array) -> int:
    """A bit for each place whose card may be taken."""
    places = position[TRACK] & ~(1 | 1 << data[WELL])
    for seat in range(MOST_PLAYERS):
        places &= ~(1 << position[PLACES + seat])
    return places


@step
def gaps(data: Array, position: Array) -> int:
    return ~position[TRACK] & (1 << data[WELL]) - 1


@step
def _unnamed(data: Array, position: Array) -> int:
    cards = data[PACK]
    for seat in range(MOST_PLAYERS):
        cards &= ~position[HANDS + seat]
    for word in range(SPIRAL + 1, len(position)):
        cards &= ~(1 << (position[word] & NUMBER))
    return cards


@step
def _place_shown(position: Array) -> int:
    return position[CHOSEN] if position[STAGE] == SHOW else position[PLACES + position[SEAT]]


@step
def _enter(position: Array, stage: int) -> None:
    position[STAGE] = stage
    position[TURN] = CHANCE if THROW <= stage < WON else position[SEAT]


@kernel
def _end_turn(data: Array, position: Array) -> None:
    seat = position[SEAT] + 1 if position[SEAT] + 1 < data[PLAYERS] else 0
    position[SEAT], position[HIGH], position[LOW] = seat, 0, 0
    if not data[KEEPS_ONE_DIE]:
        position[LEGS + seat] &= ~ONE_DIE
    if is_near(data, position, seat):
        position[LEGS + seat] |= ONE_DIE
    _enter(position, CHOOSE if position[HANDS + seat] and _is_well_reached(position) else THROW)


@step
def setback(card: int, high: int, low: int) -> int:
    """How far the card's number sends a piece back, after these dice."""
    number = card // 4 + 1
    return FOR_A_DIE if number in (high, low) else FOR_THE_SUM if number == high + low else 0


@step
def _obey_card(data: Array, position: Array) -> None:
    seat, track = position[SEAT], position[TRACK]
    place, is_homeward = position[PLACES + seat], position[LEGS + seat] & HOMEWARD != 0
    card, back, puts_back = position[SPIRAL + place], 0, False
    if not (is_homeward and data[IS_RETURN_SAFE]):
        is_ace = card // 4 == ACE
        puts_back = is_ace and position[HANDS + seat] != 0
        if not is_ace or data[ACE_IS_ALSO_ONE]:
            back = setback(card, position[HIGH], position[LOW])
        if is_ace and not puts_back:
            back += FOR_AN_ACE
    index = bits_below(track, place)
    index = min(index + back, popcount(track) - 1) if is_homeward else max(index - back, 1)
    position[PLACES + seat] = nth_bit(track, index)
    if puts_back:
        position[HIGH], position[LOW] = 0, 0
        _enter(position, PUT)
    else:
        _end_turn(data, position)


@kernel
def _go_on(data: Array, position: Array) -> None:
    """Continue a turn: take any cards that are owed, then turn the card under the piece."""
    place = position[PLACES + position[SEAT]]
    if not takeable(data, position):
        position[OWED] = 0
    elif not position[OWED] and not position[HIGH] and position[SEAT] + 1 < data[PLAYERS]:
        position[SEAT], position[OWED] = position[SEAT] + 1, 1  # each takes a card before the race
    if position[OWED]:
        _enter(position, TAKE)
    elif not position[HIGH]:
        position[SEAT] = data[PLAYERS] - 1
        _end_turn(data, position)
    elif place == data[WELL]:
        _end_turn(data, position)
    elif position[SPIRAL + place] & FACE_DOWN:
        _enter(position, TURN_OVER)
    else:
        _obey_card(data, position)


@step
def _take(position: Array, place: int) -> None:
    position[HANDS + position[SEAT]] |= 1 << position[SPIRAL + place]
    position[SPIRAL + place], position[CHOSEN] = GAP, 0
    position[TRACK] ^= 1 << place
    position[OWED] -= 1


@step
def _put_back(data: Array, position: Array, choice: int) -> None:
    """Put a card from the hand into a gap. Choices are numbered by card, lowest first, and then by gap."""
    free, hand = gaps(data, position), HANDS + position[SEAT]
    card, place = nth_bit(position[hand], choice // popcount(free)), nth_bit(free, choice % popcount(free))
    position[hand] ^= 1 << card
    position[SPIRAL + place] = card
    position[TRACK] |= 1 << place


@step
def _throw(data: Array, position: Array, row: int) -> None:
    seat = position[SEAT]
    leg, left = position[LEGS + seat], cards_to_go(position, seat)
    one, other = row % FACES + 1, 0 if leg & ONE_DIE else row // FACES + 1
    length = (one + other) * (2 if position[STAGE] == DOUBLED else 1)
    if length > left and needs_exact_throw(data, position, seat):
        _end_turn(data, position)
        return
    if length >= left and leg & HOMEWARD:
        position[PLACES + seat], position[LEGS + seat] = 0, HOMEWARD
        _enter(position, WON)
        return
    index = bits_below(position[TRACK], position[PLACES + seat]) + (-length if leg & HOMEWARD else length)
    position[PLACES + seat] = nth_bit(position[TRACK], index)
    position[HIGH], position[LOW], position[OWED] = max(one, other), min(one, other), one == other
    if length == left:
        position[OWED] += 0 if _is_well_reached(position) else PRIZE
        position[LEGS + seat] = HOMEWARD
    elif data[KEEPS_ONE_DIE] and is_near(data, position, seat):
        position[LEGS + seat] |= ONE_DIE
    _go_on(data, position)


@kernel
def count_moves(data: Array, position: Array) -> int:
    stage, seat = position[STAGE], position[SEAT]
    if stage == WON:
        return 0
    if stage >= SHOW:
        is_unknown = position[SPIRAL + _place_shown(position)] & NUMBER == UNKNOWN
        return popcount(_unnamed(data, position)) if is_unknown else 1
    if stage >= THROW:
        return FACES if position[LEGS + seat] & ONE_DIE else FACES * FACES
    if stage == TAKE:
        return popcount(takeable(data, position))
    return popcount(position[HANDS + seat]) * popcount(gaps(data, position)) + (stage == CHOOSE)


@kernel
def play_move(data: Array, position: Array, row: int) -> int:
    """Play move number `row` in place. In the stage CHOOSE, row 0 throws without doubling."""
    stage = position[STAGE]
    if stage >= SHOW:
        place = _place_shown(position)
        card = position[SPIRAL + place] & NUMBER
        position[SPIRAL + place] = nth_bit(_unnamed(data, position), row) if card == UNKNOWN else card
        if stage == SHOW:
            _take(position, place)
        _go_on(data, position)
    elif stage >= THROW:
        _throw(data, position, row)
        return 1
    elif stage == TAKE:
        place = nth_bit(takeable(data, position), row)
        if position[SPIRAL + place] & FACE_DOWN:
            position[CHOSEN] = place
            _enter(position, SHOW)
        else:
            _take(position, place)
            _go_on(data, position)
    elif stage == PUT:
        _put_back(data, position, row)
        _end_turn(data, position)
    else:
        if row:
            _put_back(data, position, row - 1)
        _enter(position, DOUBLED if row else THROW)
    return 0


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    count = count_moves(data, position)
    for row in range(count):
        copy_to(position, out[row])
        play_move(data, out[row], row)
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    return WIN if position[STAGE] == WON else ONGOING


@kernel
def winners(data: Array, position: Array) -> int:
    return 1 << position[SEAT]


@kernel
def observe(data: Array, position: Array, seat: int) -> None:
    for word in range(SPIRAL + 1, len(position)):
        if position[word] & FACE_DOWN:
            position[word] = UNKNOWN | FACE_DOWN
