"""Kernels of the game where every marble jumped is taken, and the fewest marbles win.

A player's counter is 1 if that player's last turn was a pass by choice.
"""

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.rows import is_listed
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN
from coupsur.games.families.grid.rules import OWN
from coupsur.games.families.marbles.bitboards import (
    CORNERS,
    COUNTER_BITS,
    IS_STRICT,
    MOST_MOVES,
    PLAYERS,
    RIM,
    SIDES,
    all_marbles,
    around,
    landings,
    shift,
    side_of,
    team_marbles,
    write_pass,
)

MOST_CHAINS = 16_384
_TOO_MANY = f"a position here has more than {MOST_CHAINS:,} chains of jumps, which is more than are listed"


@step
def _chains(own: Array, position: Array, out: Array) -> int:
    """List where each chain of jumps leads, breadth first. The turn's word holds the jumper, as a mask."""
    players, player = own[PLAYERS], position[own[PLAYERS]]
    count, movers = 0, position[player]
    while movers:
        source, jumper, first, row = position, movers & -movers, count, count
        movers ^= jumper
        while jumper:
            marbles = all_marbles(own, source)
            for way in range(6):
                over = shift(own, jumper, way) & marbles
                landing = shift(own, over, way) & ~marbles
                if landing:
                    if count + 1 >= own[MOST_MOVES]:
                        raise LimitError(_TOO_MANY)
                    for word in range(len(position)):
                        out[count, word] = source[word] & ~over if word < players else source[word]
                    out[count, player] ^= jumper | landing
                    out[count, players] = landing
                    count += not is_listed(out, first, count)
            source, jumper, row = out[row], out[row, players] if row < count else 0, row + 1
    return count


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    own = data[data[OWN] :]
    players, player = own[PLAYERS], position[own[PLAYERS]]
    count, has_passed = 0, 1 << COUNTER_BITS * player
    for row in range(_chains(own, position, out)):
        if not own[IS_STRICT] or not landings(own, out[row, players], all_marbles(own, out[row])):
            for word in range(players):
                out[count, word] = out[row, word]
            out[count, players] = player + 1 if player + 1 < players else 0
            out[count, players + 1] = position[players + 1] & ~has_passed
            count += not is_listed(out, 0, count)
    if count and position[players + 1] & has_passed:
        return count
    write_pass(own, position, out[count])
    out[count, players + 1] = position[players + 1] & ~has_passed | (has_passed if count else 0)
    return count + 1


@kernel
def winners(data: Array, position: Array) -> int:
    own, fewest, sides = data[data[OWN] :], 64, 0
    for side in range(own[SIDES]):
        left = popcount(team_marbles(own, position, side))
        if left <= fewest:
            fewest, sides = left, 1 << side | (sides if left == fewest else 0)
    return sides


@kernel
def outcome(data: Array, position: Array) -> int:
    own = data[data[OWN] :]
    marbles = all_marbles(own, position)
    if landings(own, marbles, marbles):
        return ONGOING
    first, mover = winners(data, position), 1 << side_of(own, position[own[PLAYERS]])
    return WIN if first == mover else DRAW if first & mover else LOSS


@kernel
def evaluate(data: Array, position: Array) -> int:
    """Count marbles as a burden: more if isolated or on the rim, and less if their own side can jump them."""
    own = data[data[OWN] :]
    marbles = all_marbles(own, position)
    beside, mover = around(own, marbles), side_of(own, position[own[PLAYERS]])
    ours, least, total = 0, 1 << 30, 0
    for side in range(own[SIDES]):
        team = team_marbles(own, position, side)
        burden = 10 * popcount(team) + 3 * popcount(team & ~beside) - 2 * popcount(team & around(own, team))
        burden += 2 * popcount(team & own[RIM]) + 2 * popcount(team & own[CORNERS])
        burden -= 3 * popcount(landings(own, team, team) & ~marbles)
        if side == mover:
            ours = burden
        else:
            least, total = min(least, burden), total + burden
    return 2 * least + total - (own[SIDES] + 1) * ours
