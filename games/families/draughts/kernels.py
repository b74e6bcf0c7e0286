"""The moves of a draughts game."""

from typing import NamedTuple

from coupsur.games.compiling.bits import highest, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.equipment.board import Board, cells_of, mask_of
from coupsur.games.families.draughts.movement import KINGS, MOST_CELLS, Ways
from coupsur.games.families.grid.rules import KINDS, OWN

# Offsets in the family's part of `data`. These words come first, then the two sides' crowning cells, then a
# row for each kind and cell.
_BOARD, _COMPULSORY, _MEN_TAKE_KINGS, _CROWNING_STOPS, _BARE_WINS, _BLOCKED_WINS, _MOST_MOVES = range(7)
_MATERIAL, _A_CAPTURE, _A_STEP, _CLOSING, _CROWNS = range(7, 12)
_ROWS = _CROWNS + 2
# Offsets in a row. NEAR has the cells that can be jumped, and AROUND those within two steps. Each jump is two
# masks, the cell jumped and the landing, and a zero ends the list.
_STEPS, _NEAR, _AROUND, _WORTH, _JUMPS = range(5)
_ROW = _JUMPS + 2 * 8 + 1
# Where kings fly, each cell then has the masks of its four diagonals. The first two lead to lower cells.
_FLIGHTS = _ROWS + 2 * KINGS * MOST_CELLS * _ROW

_GOES_ON = -1  # marks an unfinished chain of captures, in place of the side to move
_MAN = 100


class Taste(NamedTuple):
    """The weights of the evaluation. A man is worth _MAN."""

    material: int  # the factor on the worth of the pieces
    king: int
    progress: int  # for each step of a man towards his crowning
    capture: int  # if the side to move can capture
    step: int  # for each step that is available
    closing: int  # for each piece near the enemy, for the side that leads


_TO_WIN = Taste(material=1, king=150, progress=3, capture=75, step=1, closing=4)
_TO_LOSE = Taste(material=-1, king=150, progress=0, capture=75, step=50, closing=0)
_FLYING_KING = 300


def most_moves(board: Board) -> int:
    """The rows that a list of moves may need, including one for each unfinished chain of captures."""
    return 256 if board.size <= 32 else 4096


def own_words(board: Board, ways: Ways) -> list[int]:
    own = [board.full, ways.compulsory, ways.men_take_kings, ways.crowning_stops, ways.bare_wins]
    taste = _TO_LOSE if ways.bare_wins else _TO_WIN
    taste = taste._replace(king=_FLYING_KING) if ways.flights else taste
    own += [ways.blocked_wins, most_moves(board)]
    own += [taste.material, taste.capture, taste.step, taste.closing, *ways.crowns]
    for kind, gait in enumerate(ways.gaits):
        worth = [taste.king] * board.size if kind >= KINGS else _worth(gait.steps, ways.crowns[kind], taste)
        for cell, jumps in enumerate(gait.jumps):
            around = mask_of(far for near in cells_of(gait.steps[cell]) for far in cells_of(gait.steps[near]))
            row = [gait.steps[cell], mask_of(over for over, _ in jumps), around, worth[cell]]
            row += [1 << c for jump in jumps for c in jump]
            own += row + [0] * (_ROW - len(row))
        own += [0] * _ROW * (MOST_CELLS - board.size)
    own += [mask_of(flight) for flights in ways.flights for flight in flights]
    return [word % (1 << 64) for word in own]


def _worth(steps: list[int], crown: int, taste: Taste) -> list[int]:
    """The worth of a man on each cell."""
    worth, within = [_MAN] * len(steps), crown
    for _ in range(8):
        within |= mask_of(cell for cell, targets in enumerate(steps) if targets & within)
        for cell in cells_of(within):
            worth[cell] += taste.progress
    return worth


@step
def _row(kind: int, piece: int) -> int:
    """The offset in `own` of the row for this kind of piece, on the lowest cell of the mask."""
    return _ROWS + (kind * MOST_CELLS + lowest(piece)) * _ROW


@step
def _army(position: Array, kinds: int, side: int) -> int:
    return position[side] | (position[KINGS + side] if kinds > KINGS else 0)


@step
def _victims(own: Array, position: Array, kinds: int, kind: int) -> int:
    other = 1 - (kind & 1)
    return _army(position, kinds, other) if kind >= KINGS or own[_MEN_TAKE_KINGS] else position[other]


@step
def _empty(own: Array, position: Array, kinds: int) -> int:
    return own[_BOARD] & ~(_army(position, kinds, 0) | _army(position, kinds, 1))


@step
def _put(out: Array, row: int, position: Array, kinds: int, kind: int, moved: int, taken: int) -> None:
    for word in range(kinds):
        out[row, word] = position[word] & ~taken
    out[row, kind] ^= moved
    out[row, kinds] = 1 - (kind & 1)


@step
def _crown(own: Array, position: Array, kind: int) -> None:
    if kind < KINGS and own[_CROWNS + kind]:  # a game with no crowning has no word for kings
        crowned = position[kind] & own[_CROWNS + kind]
        position[kind] ^= crowned
        position[KINGS + kind] |= crowned


@step
def _is_listed(out: Array, first: int, row: int, kinds: int) -> bool:
    for earlier in range(first, row):
        differences = 0
        for word in range(kinds):
            differences |= out[earlier, word] ^ out[row, word]
        if not differences:
            return True
    return False


@step
def _jump(
    own: Array, position: Array, kinds: int, kind: int, piece: int, out: Array, first: int, count: int
) -> tuple[int, bool]:
    """Add a piece's single jumps, skipping duplicates of rows from `first` on.

    Return the new count, and whether the piece has any jump.
    """
    victims, empty, can_jump = _victims(own, position, kinds, kind), _empty(own, position, kinds), False
    jump = _row(kind, piece) + _JUMPS
    while own[jump]:
        over, landing = own[jump], own[jump + 1]
        if victims & over and empty & landing:
            if count == own[_MOST_MOVES]:
                raise LimitError("a position has more chains of captures than can be listed")
            _put(out, count, position, kinds, kind, piece | landing, over)
            count, can_jump = count + (not _is_listed(out, first, count, kinds)), True
        jump += 2
    return count, can_jump


@step
def _chains(own: Array, position: Array, kinds: int, kind: int, piece: int, out: Array, first: int) -> int:
    """Add the captures of one piece. Chains that take the same pieces and end alike are one move."""
    others, stops = (
        position[kind] ^ piece,
        own[_CROWNS + kind] if kind < KINGS and own[_CROWNING_STOPS] else 0,
    )
    count, chain = _jump(own, position, kinds, kind, piece, out, first, first)[0], first
    while chain < count:
        landed = out[chain, kind] ^ others
        if not landed & stops:
            count, can_jump = _jump(own, out[chain], kinds, kind, landed, out, first, count)
            if can_jump and own[_COMPULSORY]:
                out[chain, kinds] = _GOES_ON
        chain += 1
    kept = first
    for chain in range(first, count):
        if out[chain, kinds] != _GOES_ON:
            _put(out, kept, out[chain], kinds, kind, 0, 0)
            _crown(own, out[kept], kind)
            kept += 1
    return kept


@step
def _add_steps(
    own: Array, position: Array, kinds: int, kind: int, piece: int, targets: int, out: Array, count: int
) -> int:
    while targets:
        if count == own[_MOST_MOVES]:
            raise LimitError("a position has more moves than can be listed")
        _put(out, count, position, kinds, kind, piece | targets & -targets, 0)
        _crown(own, out[count], kind)
        targets, count = targets & (targets - 1), count + 1
    return count


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    own, kinds, count = data[data[OWN] :], data[KINDS], 0
    side, empty = position[kinds], _empty(own, position, kinds)
    for kind in range(side, kinds, 2):
        pieces, victims = position[kind], _victims(own, position, kinds, kind)
        while pieces:
            if own[_row(kind, pieces) + _NEAR] & victims:
                count = _chains(own, position, kinds, kind, pieces & -pieces, out, count)
            pieces &= pieces - 1
    if count and own[_COMPULSORY]:
        return count
    for kind in range(side, kinds, 2):
        pieces = position[kind]
        while pieces:
            targets = own[_row(kind, pieces) + _STEPS] & empty
            count = _add_steps(own, position, kinds, kind, pieces & -pieces, targets, out, count)
            pieces &= pieces - 1
    return count


@step
def _flight(own: Array, piece: int, way: int, empty: int) -> tuple[int, int]:
    """The run of empty cells along a diagonal from a piece, and the piece that ends the run, or 0."""
    cells = own[_FLIGHTS + 4 * lowest(piece) + way]
    held = cells & ~empty
    if not held:
        return cells, 0
    cell = highest(held) if way < 2 else lowest(held)
    return cells & ~own[_FLIGHTS + 4 * cell + way] & empty, 1 << cell


@step
def _wait(out: Array, count: int, waiting: int, landings: int, taken: int) -> int:
    """Push unfinished chains on a stack that grows down from the last row of `out`. Return its new top."""
    while landings:
        waiting -= 1
        if waiting <= count:
            raise LimitError("a position has more chains of captures than can be listed")
        out[waiting, 0], out[waiting, 1] = landings & -landings, taken
        landings &= landings - 1
    return waiting


@step
def _longest(
    own: Array, position: Array, kinds: int, kind: int, piece: int, out: Array, count: int, most: int
) -> tuple[int, int]:
    """Add a piece's captures that take `most` pieces. A longer one replaces all those listed so far."""
    victims, empty = _victims(own, position, kinds, kind), _empty(own, position, kinds) | piece
    stops = own[_CROWNS + kind] if kind < KINGS and own[_CROWNING_STOPS] else 0
    waiting = _wait(out, count, own[_MOST_MOVES], piece, 0)
    while waiting < own[_MOST_MOVES]:
        here, taken = out[waiting, 0], out[waiting, 1]
        waiting += 1
        if popcount(taken) > most:
            count, most = 0, popcount(taken)
        if popcount(taken) == most:
            _put(out, count, position, kinds, kind, piece ^ here, taken)
            _crown(own, out[count], kind)
            count += not _is_listed(out, 0, count, kinds)
        if kind >= KINGS:
            for way in range(4):
                _, over = _flight(own, here, way, empty)
                if over & victims & ~taken:
                    waiting = _wait(out, count, waiting, _flight(own, over, way, empty)[0], taken | over)
        elif not here & stops:
            jump = _row(kind, here) + _JUMPS
            while own[jump]:
                if own[jump] & victims & ~taken:
                    waiting = _wait(out, count, waiting, own[jump + 1] & empty, taken | own[jump])
                jump += 2
    return count, most


@kernel
def flying_moves(data: Array, position: Array, out: Array) -> int:
    """`moves` for games with flying kings. `outcome` needs no variant: a king that cannot step cannot fly."""
    own, kinds, count, most = data[data[OWN] :], data[KINDS], 0, 1
    side, empty = position[kinds], _empty(own, position, kinds)
    for kind in range(side, kinds, 2):
        pieces, victims = position[kind], _victims(own, position, kinds, kind)
        while pieces:
            if kind >= KINGS or _can_jump(own, _row(kind, pieces), victims, empty):
                count, most = _longest(own, position, kinds, kind, pieces & -pieces, out, count, most)
            pieces &= pieces - 1
    if count:
        return count
    for kind in range(side, kinds, 2):
        pieces = position[kind]
        while pieces:
            targets = own[_row(kind, pieces) + _STEPS] & empty
            for way in range(4 if kind >= KINGS else 0):
                targets |= _flight(own, pieces, way, empty)[0]
            count = _add_steps(own, position, kinds, kind, pieces & -pieces, targets, out, count)
            pieces &= pieces - 1
    return count


@step
def _can_jump(own: Array, row: int, victims: int, empty: int) -> bool:
    jump = row + _JUMPS
    while own[row + _NEAR] & victims and own[jump]:
        if victims & own[jump] and empty & own[jump + 1]:
            return True
        jump += 2
    return False


@step
def _can_move(own: Array, position: Array, kinds: int) -> bool:
    empty = _empty(own, position, kinds)
    for kind in range(position[kinds], kinds, 2):
        pieces, victims = position[kind], _victims(own, position, kinds, kind)
        while pieces:
            if own[_row(kind, pieces) + _STEPS] & empty or _can_jump(own, _row(kind, pieces), victims, empty):
                return True
            pieces &= pieces - 1
    return False


@kernel
def outcome(data: Array, position: Array) -> int:
    own, kinds = data[data[OWN] :], data[KINDS]
    if not _army(position, kinds, position[kinds]):
        return WIN if own[_BARE_WINS] else LOSS
    if not _army(position, kinds, 1 - position[kinds]):
        return LOSS if own[_BARE_WINS] else WIN
    return WIN if own[_BLOCKED_WINS] and not _can_move(own, position, kinds) else ONGOING


@step
def _survey(own: Array, position: Array, kinds: int, side: int) -> tuple[int, int, int, bool]:
    """A side's worth, its steps, how closely it presses the enemy, and whether it could capture."""
    empty, enemy = _empty(own, position, kinds), _army(position, kinds, 1 - side)
    worth, steps, pressure, can_capture = 0, 0, 0, False
    for kind in range(side, kinds, 2):
        pieces, victims = position[kind], _victims(own, position, kinds, kind)
        while pieces:
            row = _row(kind, pieces)
            worth += own[row + _WORTH]
            steps += popcount(own[row + _STEPS] & empty)
            pressure += (own[row + _AROUND] | own[row + _NEAR]) & enemy != 0
            can_capture |= _can_jump(own, row, victims, empty)
            pieces &= pieces - 1
    return worth, steps, pressure, can_capture


@kernel
def evaluate(data: Array, position: Array) -> int:
    """Weigh material and mobility. A lead counts for more as the board empties, and the leader closes in."""
    own, kinds = data[data[OWN] :], data[KINDS]
    worth, steps, pressure, can_capture = _survey(own, position, kinds, position[kinds])
    their_worth, their_steps, their_pressure, _ = _survey(own, position, kinds, 1 - position[kinds])
    lead = worth - their_worth + own[_A_CAPTURE] * can_capture
    closing = pressure if lead > _MAN else -their_pressure if lead < -_MAN else 0
    lead += 2 * _MAN * lead // (worth + their_worth + 1)
    return own[_MATERIAL] * lead + own[_A_STEP] * (steps - their_steps) + own[_CLOSING] * closing
