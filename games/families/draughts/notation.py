"""Read and write the positions and moves of a draughts game."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from coupsur.games.contract.errors import IllegalMove, ImpossiblePosition, excerpt
from coupsur.games.contract.rules import ONGOING, State
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.draughts.movement import KINGS, Ways
from coupsur.games.families.grid.rules import GridRules


def army(state: State, side: int) -> int:
    return sum(state[side:-1:2])


def is_capture(state: State, child: State) -> bool:
    return army(state, 1 - state[-1]) != army(child, 1 - state[-1])


def _is_short_for(cells: list[int], path: list[int]) -> bool:
    """Whether `cells` abbreviates `path`: it has the same end, and any landings it names are in order."""
    between = iter(path[1:-1])
    return len(cells) > 1 and cells[-1] == path[-1] and all(cell in between for cell in cells[1:-1])


class DraughtsNotation(GridRules):
    ways: Ways

    def check(self, state: State) -> None:
        if not any(state[:-1]):
            raise ImpossiblePosition("impossible position: the board is empty")
        for side, name in enumerate(self.sides):
            if (count := army(state, side).bit_count()) > (most := army(self.start, side).bit_count()):
                raise ImpossiblePosition(
                    f"impossible position: {name} has {count} pieces, and starts with {most}"
                )
            if crowned := cells_of(state[side] & self.ways.crowns[side]):
                raise ImpossiblePosition(
                    f"impossible position: the {name} man on {self.board.names[crowned[0]]} would be a king, "
                    f"which is drawn {self.pieces[KINGS + side]}"
                )

    def name_move(self, state: State, child: State) -> str:
        """A move's name: `c3-d4`, or for a capture every landing, as in `c3xe5xc7`."""
        mark = "x" if is_capture(state, child) else "-"
        return mark.join(self.board.names[cell] for cell in self.path_of(state, child))

    def path_of(self, state: State, child: State) -> list[int]:
        """The cell that a move leaves, and each that it lands on. A king lands as early as he can."""
        side = state[-1]
        before, after = army(state, side), army(child, side)
        if not (taken := army(state, 1 - side) & ~army(child, 1 - side)):
            return cells_of(before & ~after) + cells_of(after & ~before)
        chains = (self._captures(state, [cell], taken) for cell in cells_of(before & ~after or before))
        return next(path for found in chains for path, end in found if end == child)

    def _captures(
        self, state: State, path: list[int], prey: int = -1, standing: int = 0
    ) -> Iterator[tuple[list[int], State]]:
        """Every chain, finished or not, that goes on from this path, and the position that it would leave.

        Only pieces in the mask `prey` may be taken. Those in `standing` are already taken, but still block
        the way.
        """
        side, here = state[-1], path[-1]
        kind = next(kind for kind in range(side, len(state) - 1, 2) if state[kind] >> here & 1)
        victims = army(state, 1 - side) if kind >= KINGS or self.ways.men_take_kings else state[1 - side]
        for over, landing in self._jumps(kind, here, sum(state[:-1]) | standing):
            if not (victims & prey) >> over & 1:
                continue
            masks = [mask & ~(1 << over) for mask in state[:-1]]
            masks[kind] ^= 1 << here | 1 << landing
            going_on = (*masks, side)
            if crowned := (masks[kind] & self.ways.crowns[side] if kind < KINGS else 0):
                masks[kind] ^= crowned
                masks[KINGS + side] |= crowned
            yield [*path, landing], (*masks, 1 - side)
            if not (crowned and self.ways.crowning_stops):
                left = standing | 1 << over if self.ways.flights else 0
                yield from self._captures(going_on, [*path, landing], prey, left)

    def _jumps(self, kind: int, here: int, held: int) -> Iterator[tuple[int, int]]:
        """Each cell that a piece could jump if it held a victim, with an empty landing."""

        def is_empty(cell: int) -> bool:
            return not held >> cell & 1

        if kind < KINGS or not self.ways.flights:
            yield from (jump for jump in self.ways.gaits[kind].jumps[here] if is_empty(jump[1]))
            return
        for flight in self.ways.flights[here]:
            if rest := list(dropwhile(is_empty, flight)):
                yield from ((rest[0], landing) for landing in takewhile(is_empty, rest[1:]))

    def read_move(self, state: State, text: str) -> State:
        """Read a move.

        Any path of a capture is accepted, and so are its two ends alone if they are unambiguous.
        """
        cells = self.named_cells("".join(text.split()).lower())
        if cells and army(state, state[-1]) >> cells[0] & 1 and self.result(state) == ONGOING:
            legal = self.children(state)
            chains = [(path, end) for path, end in self._captures(state, cells[:1]) if end in legal]
            ends = {end for path, end in chains if path == cells}
            ends = ends or {end for path, end in chains if _is_short_for(cells, path)}
            if len(ends) > 1:
                meant = " or ".join(sorted(self.name_move(state, end) for end in ends))
                raise IllegalMove(f"the move {excerpt(text)} may be {meant}: name every landing")
            if ends:
                return ends.pop()
        return super().read_move(state, text)

    def standard_move(self, text: str) -> str:
        cells = self.named_cells(text)
        return "-".join(self.board.names[cell] for cell in cells) if cells and "x" not in text else text

    def why_illegal(self, state: State, move: str) -> str:
        cells, side, names = self.named_cells(move), state[-1], self.board.names
        if not cells or len(cells) < 2:
            return "a move names the cell that a piece leaves, and each that it lands on. "
        origin, target = cells[:2]
        if not army(state, side) >> origin & 1:
            return f"{names[origin]} holds no {self.sides[side]} piece. "
        if target != origin and sum(state[:-1]) >> target & 1:
            return f"{names[target]} is not empty. "
        kind = side if state[side] >> origin & 1 else KINGS + side
        gait, paths = self.ways.gaits[kind], [path for path, _ in self._captures(state, [origin])]
        if cells in paths and (not self.ways.flights or any(path[:-1] == cells for path in paths)):
            return "a chain of captures must be finished. "
        if self.ways.flights and any(_is_short_for(cells, path) for path in paths):
            return "a capture must take as many pieces as it can. "
        if cells[:2] in paths:
            return "the chain cannot go on that way. "
        flights = self.ways.flights[origin] if self.ways.flights and kind >= KINGS else ()
        if gait.steps[origin] >> target & 1 or any(
            target in takewhile(lambda cell: not sum(state[:-1]) >> cell & 1, flight) for flight in flights
        ):
            is_step = len(cells) == 2 and "x" not in move
            return "a capture is compulsory. " if is_step else "a step captures nothing, and ends the move. "
        if gait.steps[target] >> origin & 1:
            return "a man never steps backwards. "
        if any(
            army(state, 1 - side) >> over & 1 for over, landing in gait.jumps[origin] if landing == target
        ):
            return "a man never captures a king. "
        return f"no step or capture leads from {names[origin]} to {names[target]}. "
