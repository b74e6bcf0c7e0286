"""The moves of Le Conquérant. A card's kind is its strength, from 0 for a 6 to 8 for an ace.

One move is a round, in which the players lay their cards at once. It belongs to the first seat that takes part. Each
counter is a set of seats, with a bit for each, and at most one counter is in use:

    DUEL     those who have tied, and lay two more cards each in the next round
    TURNED   those whose cards lie last on the table, while chance names them
    TAKER    the one who has won the table, while chance shuffles it under that pack
"""

from coupsur.games.compiling.bits import highest, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.piles import (
    COUNTERS,
    FACE_DOWN,
    SEAT,
    TURN,
    copy_to,
    namings,
    pass_to,
    put_last,
    size,
    take,
)
from coupsur.games.families.cards.battles import (
    PLAYERS,
    SHUFFLES,
    STOPS_AT_ONE_OUT,
    kind_at,
    lay_card,
    take_table,
)

DUEL, TURNED, TAKER = range(COUNTERS, COUNTERS + 3)
STRENGTHS = "6789TJQKA"
MOST_PLAYERS = 4
DUEL_CARDS = 2  # the cards that each player lays in a duel

_ACE = STRENGTHS.index("A")
_EVERY_SEAT = (1 << MOST_PLAYERS) - 1


@step
def with_card(shown: int, seat: int, strength: int) -> int:
    """Add a card to `shown`, the face-up cards of a round: one word with a set of seats for each strength."""
    return shown | 1 << (MOST_PLAYERS * strength + seat)


@step
def strongest(shown: int) -> int:
    """The seats with the best card. A 6 is the best if it meets an ace."""
    sixes, aces = shown & _EVERY_SEAT, shown >> MOST_PLAYERS * _ACE
    return sixes if sixes and aces else shown >> highest(shown) // MOST_PLAYERS * MOST_PLAYERS


@step
def is_decided(data: Array, holders: int) -> bool:
    """Between two tricks, whether the game is over when these seats have cards."""
    return popcount(holders) < (data[PLAYERS] if data[STOPS_AT_ONE_OUT] else 2)


@step
def _holding(data: Array, position: Array, least: int) -> int:
    """The seats that have at least so many cards."""
    seats = 0
    for seat in range(data[PLAYERS]):
        seats |= (size(position, seat) >= least) << seat
    return seats


@step
def _next_round(data: Array, position: Array) -> None:
    seats = position[DUEL] or _holding(data, position, 1)
    pass_to(position, lowest(seats) if seats else 0)


@step
def _lay_each(data: Array, position: Array, seats: int, is_face_up: bool) -> None:
    while seats:
        lay_card(data, position, lowest(seats), is_face_up)
        seats &= seats - 1


@step
def _judge(data: Array, position: Array) -> None:
    """End a round whose cards are all known."""
    table, seats, shown = data[PLAYERS], position[TURNED], 0
    while seats:
        strength = kind_at(data, position, table, size(position, table) - popcount(seats))
        shown, seats = with_card(shown, lowest(seats), strength), seats & (seats - 1)
    position[TURNED], best = 0, strongest(shown)
    if popcount(best) > 1:
        able = _holding(data, position, DUEL_CARDS)
        _lay_each(data, position, best & ~able & _holding(data, position, 1), False)
        best &= able
    if popcount(best) != 1:
        position[DUEL] = best
    elif data[SHUFFLES]:
        position[TAKER], position[SEAT], position[TURN] = best, lowest(best), CHANCE
        return
    else:
        take_table(data, position, lowest(best))
    _next_round(data, position)


@step
def _pickups(data: Array, position: Array, out: Array) -> int:
    """The chance moves of a shuffle: any card of the table may go under the pack next.

    The last two go together.
    """
    table, taker = data[PLAYERS], lowest(position[TAKER])
    for index in range(size(position, table)):
        child = out[index]
        copy_to(position, child)
        put_last(child, taker, take(child, table, index) | FACE_DOWN)
        if size(child, table) == 1:
            put_last(child, taker, take(child, table, 0) | FACE_DOWN)
            child[TAKER] = 0
            _next_round(data, child)
    return size(position, table)


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    if position[TAKER]:
        return _pickups(data, position, out)
    count = 1
    if position[TURNED]:
        count = namings(data, position, out)
    else:
        child, seats = out[0], position[DUEL] or _holding(data, position, 1)
        copy_to(position, child)
        _lay_each(data, child, position[DUEL], False)
        _lay_each(data, child, seats, True)
        child[DUEL], child[TURNED] = 0, seats
        pass_to(child, position[SEAT])
    for row in range(count):
        if out[row, TURN] != CHANCE:
            _judge(data, out[row])
    return count


@kernel
def winners(data: Array, position: Array) -> int:
    """The seats with the most cards."""
    most = 0
    for seat in range(data[PLAYERS]):
        most = max(most, size(position, seat))
    return _holding(data, position, most)


@kernel
def outcome(data: Array, position: Array) -> int:
    if position[DUEL] | position[TURNED] | position[TAKER]:
        return ONGOING
    if not is_decided(data, _holding(data, position, 1)):
        return ONGOING
    leaders = winners(data, position)
    return DRAW if popcount(leaders) > 1 else WIN if leaders == 1 << position[SEAT] else LOSS
