"""The moves of armies that capture. A position is the mask of each army, then the side to move."""

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.families.armies.bitboards import BACK, CELLS, RULES, ahead, between, ray, shifted, slides
from coupsur.games.families.grid.rules import OWN

SIDE = 2

# How pieces move and capture.
FLANK = 0  # slide; capture an enemy by enclosing it, or two by landing between them
LEAP = 1  # slide, and jump enemies one at a time along the way
MARCH = 2  # move as many cells as the line has pieces, over friends; capture by landing

# `_BEATEN_AT` holds, for each army, the number of pieces at which it has lost.
_STYLE, _FIRST_WAY, _END_WAY, _BEATEN_AT = range(RULES, RULES + 4)

_PIECE, _LEAD, _OWN_THREAT, _THREAT, _FORK, _ROOM = 1000, 2000, 700, 60, 250, 48  # the terms of `evaluate`


def rule_words(style: int, ways: range, beaten_at: list[int]) -> list[int]:
    return [style, ways.start, ways.stop, *beaten_at]


@step
def _march(own: Array, mover: int, way: int, friends: int, enemies: int) -> int:
    line = ray(own, mover, way) | ray(own, mover, way ^ BACK)
    target = ahead(own, mover, way, 1 + popcount(line & (friends | enemies))) & ~friends
    return target if target and not between(own, mover, target, way) & enemies else 0


@step
def _targets(own: Array, mover: int, way: int, friends: int, enemies: int) -> int:
    if own[_STYLE] == MARCH:
        return _march(own, mover, way, friends, enemies)
    empty = own[CELLS] & ~(friends | enemies)
    targets, landing = slides(own, mover, empty, way), mover
    while own[_STYLE] == LEAP and landing:
        run_up = landing | slides(own, landing, empty, way)
        landing = shifted(own, shifted(own, run_up, way) & enemies, way) & empty
        targets |= landing
    return targets


@step
def _flanked(own: Array, arrivals: int, friends: int, enemies: int) -> int:
    """The enemies that an arrival on any of these cells would take."""
    taken = 0
    for way in range(4):
        closed_on = shifted(own, arrivals, way) & shifted(own, friends, way ^ BACK)
        parted = shifted(own, arrivals & shifted(own, enemies, way), way)
        taken |= closed_on | parted
    return taken & enemies


@step
def _taken(own: Array, mover: int, target: int, way: int, friends: int, enemies: int) -> int:
    if own[_STYLE] == FLANK:
        return _flanked(own, target, friends ^ mover, enemies)
    return enemies & (between(own, mover, target, way) if own[_STYLE] == LEAP else target)


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    own, side, count = data[data[OWN] :], position[SIDE], 0
    friends, enemies, movers = position[side], position[1 - side], position[side]
    while movers:
        mover = movers & -movers
        movers ^= mover
        for way in range(own[_FIRST_WAY], own[_END_WAY]):
            targets = _targets(own, mover, way, friends, enemies)
            while targets:
                target = targets & -targets
                targets ^= target
                out[count, side] = friends ^ mover ^ target
                out[count, 1 - side] = enemies ^ _taken(own, mover, target, way, friends, enemies)
                out[count, SIDE] = 1 - side
                count += 1
    return count


@step
def _lives(own: Array, position: Array, side: int) -> int:
    """How many more pieces this side must lose to be beaten."""
    return popcount(position[side]) - own[_BEATEN_AT + side]


@kernel
def outcome(data: Array, position: Array) -> int:
    own, side = data[data[OWN] :], position[SIDE]
    if _lives(own, position, side) <= 0:
        return LOSS
    return WIN if _lives(own, position, 1 - side) <= 0 else ONGOING


@step
def _prospects(own: Array, friends: int, enemies: int) -> tuple[int, int]:
    """The cells that an army can move to, and the enemies that it can take at once."""
    empty, reached, prey = own[CELLS] & ~(friends | enemies), 0, 0
    for way in range(own[_FIRST_WAY], own[_END_WAY]):
        movers = friends if own[_STYLE] == MARCH else 0
        targets = 0 if movers else slides(own, friends, empty, way)
        while movers:
            targets |= _march(own, movers & -movers, way, friends, enemies)
            movers &= movers - 1
        reached |= targets
        if own[_STYLE] == LEAP:
            prey |= shifted(own, friends | targets, way) & shifted(own, empty, way ^ BACK)
    if own[_STYLE] == FLANK:
        prey = _flanked(own, reached, friends, enemies)
    return reached, enemies & (reached if own[_STYLE] == MARCH else prey)


@kernel
def evaluate(data: Array, position: Array) -> int:
    """Weigh material, then threats of capture, then mobility, which counts for more as an army dwindles."""
    own, side = data[data[OWN] :], position[SIDE]
    lives, enemy_lives = max(_lives(own, position, side), 1), max(_lives(own, position, 1 - side), 1)
    room, prey = _prospects(own, position[side], position[1 - side])
    enemy_room, in_danger = _prospects(own, position[1 - side], position[side])
    score = _PIECE * (lives - enemy_lives) + _LEAD * (lives - enemy_lives) // (lives + enemy_lives)
    score += _ROOM * popcount(room) // (lives + 3) - _ROOM * popcount(enemy_room) // (enemy_lives + 3)
    if prey:
        return score + _OWN_THREAT - _OWN_THREAT // 2 * (in_danger != 0) + _THREAT * popcount(prey)
    return score - _THREAT * popcount(in_danger) - _FORK * (popcount(in_danger) > 1)
