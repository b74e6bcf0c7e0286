from coupsur.games.contract.options import Option, read_size, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import DRAWN_BOARD, cells_of, chosen_board, mask_of
from coupsur.games.families.takeaway import DOWN, LAST, RIGHT, TakeAway, mask_in

MOST_CELLS = 1024


class Nimbi(TakeAway):
    """Counters fill a grid. On your turn, take one counter, or a run of adjacent counters from one row or
    one column. A run cannot cross a gap. Whoever takes the last counter loses.

    A move names its counter, `b2`, or the two ends of its run, `a1-a3`.
    """

    name = "nimbi"
    options = (
        Option("size", "4x4", f"Rows by columns, up to {MOST_CELLS:,} cells.", read=read_size),
        LAST,
        Option("most", None, "The most counters that one move may take.", read=whole_number(1, MOST_CELLS)),
        DRAWN_BOARD,
    )

    def setup(self) -> None:
        board = chosen_board(self.settings).limit(MOST_CELLS, self.name)
        self.arrange(board, int(self.settings.get("most", MOST_CELLS)))

    def name_move(self, state: State, child: State) -> str:
        run = cells_of(mask_in(state) ^ mask_in(child))
        return self._name_run(run[0], run[-1])

    def standard_move(self, text: str) -> str:
        ends = self.named_cells(text)
        return self._name_run(ends[0], ends[-1]) if ends and len(ends) <= 2 else text

    def _name_run(self, *ends: int) -> str:
        points = self.board.points
        return "-".join(self.board.names[end] for end in sorted(set(ends), key=lambda c: (points[c][1], -c)))

    def why_illegal(self, state: State, move: str) -> str:
        ends = self.named_cells(move)
        if not ends or len(ends) > 2:
            return "a move is a cell of the board, or the two ends of a run. "
        rays = (list(self.board.ray(min(ends), way)) for way in (RIGHT, DOWN))
        run = next((ray[: ray.index(max(ends)) + 1] for ray in rays if max(ends) in ray), None)
        if run is None:
            return "a run lies in one row or one column, and crosses no gap. "
        if gaps := cells_of(mask_of(run) & ~mask_in(state)):
            return f"{self.board.names[gaps[0]]} is empty. "
        return f"a move takes at most {self.most}. "
