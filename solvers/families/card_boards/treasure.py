"""The policies of Le Trésor du roi Tenten.

`best` is an alpha-beta search of the board. It cannot know which cards its captures will draw, so it values a
line by the chance of winning that the draws give. Each draw may complete a side's ranks, with a chance (its
*hazard*) that follows from the ranks that the side lacks and the cards that are left. Past the end of a line,
each further capture is assumed to be equally likely for either side. The draws of the two sides are treated
as independent, which is an approximation.

Once the armies meet, most moves are forced captures, so the search follows captures much further than steps.
The side that offers the first capture tends to lose by it, so the policy is cautious. Two cautious players
could wait for ever, so on a few moves, picked at random, it is bold instead.

The *chooser* is the side to move at the root. The desk holds a frame for each ply of the search, followed by
the tables that are computed once for each choice.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import State
from coupsur.games.equipment.luck import below
from coupsur.games.equipment.piles import SEAT, size, unnamed_cards
from coupsur.games.families.cards.boards import CardBoard
from coupsur.games.families.cards.treasure import (
    DIRECTIONS,
    EVERY_RANK,
    HANDS,
    MEN,
    MUST_JUMP,
    STOCK,
    WAYS,
    can_jump,
    moved,
    movers,
    open_ways,
    ranks_held,
)
from coupsur.solvers.families.card_boards.odds import BoardOdds
from coupsur.solvers.families.card_boards.playouts import LUCK, Policy
from coupsur.solvers.odds_contract import RANDOM, OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run

_EFFORT = 16  # the budget of a line after its first move; the costs of the moves follow
_FOR_A_STEP, _FOR_A_CAPTURE, _FOR_AN_ONLY_MOVE = 6, 2, 1
_PLIES = _EFFORT // _FOR_AN_ONLY_MOVE + 1  # the plies of the longest line

# The value at the end of a line, in eighths of a card, of a capture open to the side to move, and of one open
# to the other side.
_OWN_CAPTURE, _THREAT, _EIGHTHS = 8, 6, 3
# In the same unit: the penalty, or the bonus when bold, for a line with a capture.
_CAUTION, _BOLDNESS = 2, 32
_BOLD_ONE_IN = 8  # the policy is bold on one move in this many
# An early capture is surer than a late one, so it earns a bonus: the worth of a win, times the effort left,
# divided by this.
_HASTE = 64

_SCALE = 24
_SURE = 1 << _SCALE  # a chance of 1, and the worth of a win
_A_CARD = _SURE >> 10  # added for each card of a lead, so that a decided game is still played out
_UNBOUNDED = 8 * _SURE
_SUITS = 0b1111
_TIE_BITS = 8

# The rows of the desk after the frames. HAZARDS is two rows, for the chooser and for the other side, with the
# chance that each further draw completes that side's ranks. Row PROSPECTS + m has the chooser's worth after m
# draws of its own, indexed by the other side's draws. With 40 cards, the last of these rows must come before
# LUCK's.
_HAZARDS, _SETS, _PROSPECTS = _PLIES + 1, _PLIES + 3, _PLIES + 4

# The words of a frame. PENDING has the men that are still to be tried in this WAY. COST is the effort of a capture,
# and LEFT is what the line has left. BANKED is the chooser's worth from the games that have ended earlier in the
# line, and ALIVE is the chance of all the others. DRAWN and the word after it count the chooser's captures and the
# other's.
_OWN, _OTHER, _WAY, _LAST_WAY, _PENDING, _COST, _ALPHA, _BETA, _LEFT, _BANKED, _ALIVE, _DRAWN = range(12)


@step
def _fill_hazards(unseen: int, lacking: int, hazards: Array, hands: Array) -> None:
    """Fill `hazards` with the chance that each draw is the first to complete the `lacking` ranks.

    `hands[n]` counts the sets of n unseen cards that contain every lacking rank. It is built up one rank at a
    time.
    """
    cards = 0
    hands[0] = 1
    while unseen or lacking:
        copies, is_lacking = popcount(unseen & _SUITS), lacking & 1
        for held in range(cards + copies, -1, -1):
            ways, total = 1, 0
            for taken in range(min(copies, held) + 1):
                if held - taken <= cards and taken >= is_lacking:
                    total += ways * hands[held - taken]
                ways = ways * (copies - taken) // (taken + 1)
            hands[held] = total
        cards, unseen, lacking = cards + copies, unseen >> 4, lacking >> 1
    sets, done = 1.0, 0.0
    for drawn in range(cards):
        sets *= (cards - drawn) / (drawn + 1)
        now = hands[drawn + 1] / sets
        hazards[drawn], done = int(_SURE * min((now - done) / max(1 - done, 1 / _SURE), 1.0)), now


@kernel
def _fill_tables(data: Array, seen: Array, desk: Array) -> None:
    side, stock, unseen = seen[SEAT], size(seen, STOCK), unnamed_cards(data, seen)
    for who in range(2):
        _fill_hazards(
            unseen, data[EVERY_RANK] & ~ranks_held(seen, side ^ who), desk[_HAZARDS + who], desk[_SETS]
        )
    lead = size(seen, HANDS + side) - size(seen, HANDS + 1 - side)
    for mine in range(stock, -1, -1):
        margin = lead + mine - (stock - mine)
        desk[_PROSPECTS + mine, stock - mine] = _SURE if margin > 0 else -_SURE if margin < 0 else 0
        for theirs in range(stock - mine - 1, -1, -1):
            win, loss = desk[_HAZARDS, mine], desk[_HAZARDS + 1, theirs]
            after_mine = win + ((_SURE - win) * desk[_PROSPECTS + mine + 1, theirs] >> _SCALE)
            after_theirs = ((_SURE - loss) * desk[_PROSPECTS + mine, theirs + 1] >> _SCALE) - loss
            desk[_PROSPECTS + mine, theirs] = (after_mine + after_theirs) >> 1


@step
def _descend(data: Array, desk: Array, ply: int, side: int, square: int, way: int) -> None:
    """Fill the next frame, for a move of the side that has this ply."""
    frame, child, who = desk[ply], desk[ply + 1], ply % 2
    child[_OTHER], child[_OWN] = moved(data, frame[_OWN], frame[_OTHER], side ^ who, square, way)
    child[_ALPHA], child[_BETA] = -frame[_BETA], -frame[_ALPHA]
    for word in range(_LEFT, _DRAWN + 2):
        child[word] = frame[word]
    if way < DIRECTIONS:
        ended = frame[_ALIVE] * desk[_HAZARDS + who, frame[_DRAWN + who]] >> _SCALE
        gain = ended + frame[_ALIVE] * frame[_LEFT] // _HASTE
        child[_BANKED] += -gain if who else gain
        child[_ALIVE] -= ended
        child[_DRAWN + who] += 1
    if ply:
        child[_LEFT] -= frame[_COST] if way < DIRECTIONS else _FOR_A_STEP


@step
def _worth(desk: Array, ply: int, prospect: int) -> int:
    """The line's worth for the side to move at `ply`.

    `prospect` is the chooser's worth in the games not yet ended.
    """
    frame = desk[ply]
    worth = (
        frame[_BANKED] + (frame[_ALIVE] * prospect >> _SCALE) + _A_CARD * (frame[_DRAWN] - frame[_DRAWN + 1])
    )
    return -worth if ply % 2 else worth


@step
def _jumps(data: Array, own: int, other: int) -> int:
    count = 0
    for way in range(DIRECTIONS):
        count += popcount(movers(data, own, other, way))
    return count


@step
def _prospect(data: Array, desk: Array, ply: int, stock: int, can_capture: bool) -> int:
    """The chooser's worth at the end of a line. A capture that is about to be made counts as a part of a card."""
    frame = desk[ply]
    mine, theirs = frame[_DRAWN], frame[_DRAWN + 1]
    if mine + theirs == stock:
        return desk[_PROSPECTS + mine, theirs]
    a_card = (desk[_PROSPECTS + mine + 1, theirs] - desk[_PROSPECTS + mine, theirs + 1]) >> 1
    edge = _OWN_CAPTURE * can_capture - _THREAT * can_jump(data, frame[_OTHER], frame[_OWN])
    edge = -edge if ply % 2 else edge
    if can_capture or mine + theirs:
        edge += _BOLDNESS if desk[LUCK] % _BOLD_ONE_IN == 0 else -_CAUTION
    return desk[_PROSPECTS + mine, theirs] + (a_card * edge >> _EIGHTHS)


@step
def _open_frame(data: Array, desk: Array, ply: int, stock: int) -> None:
    """Prepare a frame for trying its moves.

    At the end of a line, it gets no move, and its worth goes in ALPHA.
    """
    frame = desk[ply]
    jumps = _jumps(data, frame[_OWN], frame[_OTHER])
    is_forced = jumps > 0 and data[MUST_JUMP] != 0
    frame[_COST] = _FOR_AN_ONLY_MOVE if is_forced and jumps == 1 else _FOR_A_CAPTURE
    frame[_WAY], frame[_PENDING], frame[_LAST_WAY] = -1, 0, (DIRECTIONS if is_forced else WAYS) - 1
    if frame[_LEFT] <= 0 or frame[_DRAWN] + frame[_DRAWN + 1] == stock:
        frame[_LAST_WAY], floor = -1, _worth(desk, ply, _prospect(data, desk, ply, stock, jumps > 0))
    else:
        floor = _worth(desk, ply, _SURE if ply % 2 else -_SURE) - _A_CARD * _PLIES  # for having no move
    frame[_ALPHA] = max(frame[_ALPHA], floor)


@kernel
def _search(data: Array, desk: Array, side: int, stock: int) -> int:
    """The worth of frame 1 to the chooser, or a bound where it is outside the frame's window."""
    ply, is_new = 1, True
    while True:
        frame = desk[ply]
        if is_new:
            _open_frame(data, desk, ply, stock)
        while not frame[_PENDING] and frame[_WAY] < frame[_LAST_WAY]:
            frame[_WAY] += 1
            frame[_PENDING] = movers(data, frame[_OWN], frame[_OTHER], frame[_WAY])
        is_new = frame[_PENDING] != 0 and frame[_ALPHA] < frame[_BETA]
        if is_new:
            _descend(data, desk, ply, side, lowest(frame[_PENDING]), frame[_WAY])
            frame[_PENDING] &= frame[_PENDING] - 1
            ply += 1
        elif ply == 1:
            return -frame[_ALPHA]
        else:
            ply -= 1
            desk[ply, _ALPHA] = max(desk[ply, _ALPHA], -frame[_ALPHA])


@step
def _tie_breaker(desk: Array, row: int) -> int:
    return below(desk[LUCK] << _TIE_BITS | row, 1 << _TIE_BITS)


@kernel
def best(data: Array, seen: Array, desk: Array) -> int:
    _fill_tables(data, seen, desk)
    side, root = seen[SEAT], desk[0]
    own, other = seen[MEN + side], seen[MEN + 1 - side]
    root[_OWN], root[_OTHER], root[_LEFT], root[_BETA] = own, other, _EFFORT, _UNBOUNDED
    root[_BANKED], root[_ALIVE], root[_DRAWN], root[_DRAWN + 1] = 0, _SURE, 0, 0
    row, chosen, most, top = 0, 0, -_UNBOUNDED, 0
    for way in range(open_ways(data, own, other)):
        men = movers(data, own, other, way)
        while men:
            tie = _tie_breaker(desk, row)
            root[_ALPHA] = most - (tie > top)
            _descend(data, desk, 0, side, lowest(men), way)
            worth = _search(data, desk, side, size(seen, STOCK))
            if worth > root[_ALPHA]:
                chosen, most, top = row, worth, tie
            row, men = row + 1, men & men - 1
    return chosen


@kernel
def greedy(data: Array, seen: Array, desk: Array) -> int:
    side = seen[SEAT]
    own, other, row, chosen, most = seen[MEN + side], seen[MEN + 1 - side], 0, 0, -1
    for way in range(open_ways(data, own, other)):
        men = movers(data, own, other, way)
        while men:
            mine, theirs = moved(data, own, other, side, lowest(men), way)
            merit = 2 * (way < DIRECTIONS) + (not can_jump(data, theirs, mine))
            merit = merit << _TIE_BITS | _tie_breaker(desk, row)
            if merit > most:
                chosen, most = row, merit
            row, men = row + 1, men & men - 1
    return chosen


POLICIES = {"best": Policy(best, 500), "greedy": Policy(greedy, 10_000), RANDOM: Policy(None, 100_000)}


def odds_solver(rules: CardBoard, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if method == "exact":
        raise InputError(
            f"the odds of {rules.name} are always sampled, since the exact solver cannot value a game that the "
            "players may keep from ending. `coupsur solve` proves a small deal face up"
        )
    return BoardOdds(POLICIES, rules, run, sampling)
