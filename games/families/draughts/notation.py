"""Read and write the positions and moves of a draughts game."""

from collections.abc import Iterator

from coupsur.games.contract.errors import IllegalMove, ImpossiblePosition, excerpt
from coupsur.games.contract.rules import ONGOING, State
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.draughts.movement import KINGS, Ways
from coupsur.games.families.grid.rules import GridRules


def army(state: State, side: int) -> int:
    return sum(state[side:-1:2])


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
        """`c3-d4`, or each landing of a capture: `c3xe5xc7`."""
        side, names = state[-1], self.board.names
        before, after = army(state, side), army(child, side)
        if army(state, 1 - side) == army(child, 1 - side):
            return f"{names[cells_of(before & ~after)[0]]}-{names[cells_of(after & ~before)[0]]}"
        origins = cells_of(before & ~after or before)
        path = next(path for cell in origins for path, end in self._captures(state, [cell]) if end == child)
        return "x".join(names[cell] for cell in path)

    def _captures(self, state: State, path: list[int]) -> Iterator[tuple[list[int], State]]:
        """Every chain, finished or not, that goes on from this path, and the position that it would leave."""
        side, here = state[-1], path[-1]
        kind = next(kind for kind in range(side, len(state) - 1, 2) if state[kind] >> here & 1)
        victims = army(state, 1 - side) if kind >= KINGS or self.ways.men_take_kings else state[1 - side]
        for over, landing in self.ways.gaits[kind].jumps[here]:
            if not victims >> over & 1 or sum(state[:-1]) >> landing & 1:
                continue
            masks = [mask & ~(1 << over) for mask in state[:-1]]
            masks[kind] ^= 1 << here | 1 << landing
            going_on = (*masks, side)
            if crowned := (masks[kind] & self.ways.crowns[side] if kind < KINGS else 0):
                masks[kind] ^= crowned
                masks[KINGS + side] |= crowned
            yield [*path, landing], (*masks, 1 - side)
            if not (crowned and self.ways.crowning_stops):
                yield from self._captures(going_on, [*path, landing])

    def read_move(self, state: State, text: str) -> State:
        """A chain may reach its end by several paths. Its two ends suffice where they leave no doubt."""
        cells = self.named_cells("".join(text.split()).lower())
        if cells and army(state, state[-1]) >> cells[0] & 1 and self.result(state) == ONGOING:
            legal = self.children(state)
            chains = [(path, end) for path, end in self._captures(state, cells[:1]) if end in legal]
            ends = {end for path, end in chains if path == cells}
            if not ends and "x" in text.lower():
                ends = {end for path, end in chains if [path[0], path[-1]] == cells}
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
        if sum(state[:-1]) >> target & 1:
            return f"{names[target]} is not empty. "
        kind = side if state[side] >> origin & 1 else KINGS + side
        gait, paths = self.ways.gaits[kind], [path for path, _ in self._captures(state, [origin])]
        if cells in paths:
            return "a chain of captures must be finished. "
        if cells[:2] in paths:
            return "the chain cannot go on that way. "
        if gait.steps[origin] >> target & 1:
            is_step = len(cells) == 2 and "x" not in move
            return "a capture is compulsory. " if is_step else "a step captures nothing, and ends the move. "
        if gait.steps[target] >> origin & 1:
            return "a man never steps backwards. "
        if any(
            army(state, 1 - side) >> over & 1 for over, landing in gait.jumps[origin] if landing == target
        ):
            return "a man never captures a king. "
        return f"no step or capture leads from {names[origin]} to {names[target]}. "
