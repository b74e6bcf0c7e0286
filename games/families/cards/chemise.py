"""The moves of Chemise. A card's kind is how many cards it demands in payment: 0 for a plain card."""

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.piles import SEAT, TURN, copy_to, namings, pass_to, size
from coupsur.games.families.cards.battles import kind_at, lay_card, take_table

_TABLE = 2


@step
def _answer_last_card(data: Array, position: Array) -> None:
    """Once the card that SEAT has just laid is known, decide who plays next and whether the trick is won."""
    seat, last = position[SEAT], size(position, _TABLE) - 1
    attack = last
    while attack >= 0 and not kind_at(data, position, _TABLE, attack):
        attack -= 1
    if attack < 0 or attack == last:
        pass_to(position, 1 - seat)
    elif last - attack == kind_at(data, position, _TABLE, attack):
        take_table(data, position, 1 - seat)
        pass_to(position, 1 - seat)


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    count = 1
    if position[TURN] == CHANCE:
        count = namings(data, position, out)
    else:
        copy_to(position, out[0])
        lay_card(data, out[0], position[SEAT], True)
        pass_to(out[0], position[SEAT])
    for row in range(count):
        if out[row, TURN] != CHANCE:
            _answer_last_card(data, out[row])
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    if position[TURN] == CHANCE:
        return ONGOING
    if not size(position, position[SEAT]):
        return LOSS
    return ONGOING if size(position, _TABLE) or size(position, 1 - position[SEAT]) else WIN
