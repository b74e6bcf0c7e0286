"""What the explorer shows, and what each click does. The browser only draws it and reports the clicks."""

from typing import Any, NamedTuple

from coupsur.answers.contract import Analyst, Row
from coupsur.answers.registry import analyst_for
from coupsur.games.contract.errors import CoupsurError
from coupsur.games.contract.payoffs import final_margin
from coupsur.games.contract.rules import State
from coupsur.model.game import Position
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.positions import picture
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run

_GAMES_A_POSITION = 2000  # where the odds are simulated


class _Step(NamedTuple):
    position: Position
    rows: list[Row]
    status: str


class Session:
    def __init__(self, root: Position, run: Run) -> None:
        self._game, self._rules, self._run = root.game, root.game.definition, run
        self._analyst = self._analyst_for(root)
        self._drawer = drawer_for(self._rules)
        self._selected: list[str] = []
        self._draft: State | None = None  # the board while it is being set up
        self._error = ""
        self.moves: list[str] = []
        self._trail = [_step(self._analyst, root)]

    @property
    def position(self) -> Position:
        return self._trail[-1].position

    def _analyst_for(self, root: Position) -> Analyst:
        return analyst_for(root, self._run, sampling=Sampling(_GAMES_A_POSITION))

    def act(self, action: str, text: str) -> None:
        """A refused action changes nothing but the message."""
        self._error = ""
        try:
            if action == "click" and self._draft is not None:
                self._draft = self._drawer.edited(self._draft, text)
            elif action == "click":
                self._click(text)
            elif action == "play":
                self._play(text)
            elif action in ("back", "restart"):
                kept = max(len(self.moves) - 1, 0) if action == "back" else 0
                del self._trail[kept + 1 :], self.moves[kept:]
                self._selected, self._draft = [], None
            elif action == "edit" and self._draft is None:
                self._selected, self._draft = [], self.position.state
            elif action in ("edit", "set"):
                self._set_up(
                    text if action == "set" or self._draft is None else self._rules.write(self._draft)
                )
        except CoupsurError as error:
            self._error = str(error)

    def _set_up(self, text: str) -> None:
        root = self._game.position(text)
        analyst = self._analyst_for(root)
        self._trail, self._analyst = [_step(analyst, root)], analyst
        self.moves, self._selected, self._draft = [], [], None

    def _play(self, move: str) -> None:
        after = self.position.play(move)
        self._trail.append(_step(self._analyst, after))
        self.moves.append(move)
        self._selected, self._draft = [], None

    def _next_cells(self, selected: list[str]) -> list[tuple[dict[str, Any], list[str]]]:
        """The moves that these clicks may begin, best first, each with the cells that may be clicked next."""
        found = []
        for row in self._trail[-1].rows:
            cells = self._drawer.move_cells(row["move"])
            if self._drawer.is_path(row["move"]):
                if cells[: len(selected)] == selected:
                    found.append((row, cells[len(selected) :][:1]))
            elif cells and set(selected) <= set(cells):
                found.append((row, [cell for cell in cells if cell not in selected]))
        return found

    def _click(self, cell: str) -> None:
        """A move is played once it is the only one left. A second click on a cell ends a move that could go on."""
        is_again = self._selected[-1:] == [cell]
        selected = self._selected if is_again else [*self._selected, cell]
        if not (begun := self._next_cells(selected)):
            begun = self._next_cells(selected := [cell])
        whole = [row["move"] for row, rest in begun if not rest]
        if whole and (is_again or len(whole) == len(begun)):
            self._play(whole[0])
        else:
            self._selected = selected if begun and not is_again else []

    def view(self) -> dict[str, Any]:
        position, rows, status = self._trail[-1]
        badges: dict[str, str] = {}
        for row, cells in self._next_cells(self._selected) if self._draft is None else ():
            for cell in cells or self._selected[-1:]:
                badges.setdefault(cell, _label(row))
        state = self._draft or position.state
        return {
            "svg": picture(self._rules, state, selected=self._selected, badges=badges, scale=1.2),
            "position": self._rules.write(state),
            "status": "Click a cell to change it, then press Done." if self._draft else status,
            "moves": [
                {"move": row["move"], "value": row.get("value") or "open", "text": self._analyst.worth(row)}
                for row in rows
            ],
            "played": " ".join(self.moves),
            "editing": self._draft is not None,
            "editable": self._drawer.is_editable,
            "error": self._error,
        }


def _step(analyst: Analyst, position: Position) -> _Step:
    analyst.run.begin()
    rows = analyst.move_rows(position)
    if not position.is_over:
        status = analyst.status(position, rows)
    elif len(position.game.sides) > 1:
        status = f"Game over. Winner: {position.winner}." if position.winner else "Game over: a draw."
    elif (points := final_margin(analyst.rules, position.state)) is not None:
        status = f"Game over. Points: {points}."
    else:
        status = "The goal is reached." if position.winner else "No move is left."
    return _Step(position, rows, status)


def _label(row: Row) -> str:
    """For a cell: `W5`, `L2` or `D`, or else the mover's chance."""
    if "chance" in row:
        return f"{row['chance']:.0%}"
    return (row["value"] or "?")[0].upper() + str(abs(row.get("margin") or 0) or row["remoteness"] or "")
