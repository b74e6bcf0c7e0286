"""Ask for the odds of a position, and turn a solver's figures into the answer that users hold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import CHOOSE, SEAT, STAGE, ChanceRules
from coupsur.games.contract.errors import CoupsurError, InputError, LimitError
from coupsur.model.game import Game, Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.general.chance.outlook import EXACT, Outlook, Solver, worth
from coupsur.solvers.general.chance.simulation import CONFIDENCE, Simulation
from coupsur.solvers.general.chance.solver import solver_for
from coupsur.solvers.runtime.run import Run

if TYPE_CHECKING:
    import pandas as pd


def of_chance(chosen: Game) -> ChanceRules:
    if not isinstance(rules := chosen.definition, ChanceRules):
        raise InputError(f"{chosen.name} has no dice, so it has a value and no odds. See `coupsur solve`.")
    return rules


@dataclass
class Odds:
    """The answer for one position. Unless `exact` is true, the figures are estimates."""

    position: Position
    win: list[float]  # by seat
    draw: float
    endless: float  # the chance that play never ends
    expected_turns: float | None  # None where play may never end
    expected_turns_if_finished: float | None
    exact: bool
    method: str
    error_bound: float | None  # on each chance, and on what a player could gain by other choices
    interval: dict[str, Any] | None  # for simulated figures
    games: int | None
    policy: list[str] | None  # by seat, where there are choices
    best_move: str | None  # where the side to move has a choice, and the answer is exact
    seconds: float
    _solver: Solver = field(repr=False)
    _reason: str | None = field(repr=False)

    @property
    def game(self) -> Game:
        return self.position.game

    def _run(self, spent: float = 0) -> Run:
        self._solver.run.begin(spent)
        return self._solver.run

    @cached_property
    def _lengths(self) -> Array:
        return self._solver.lengths(self.position.state)

    def lengths(self) -> "pd.DataFrame":
        """The `chance` that the game ends after each number of `turns`, and the running total, `cumulative`."""
        import pandas as pd

        self._run()
        chances = self._lengths
        frame = pd.DataFrame(
            {"turns": np.arange(len(chances)), "chance": chances, "cumulative": chances.cumsum()}
        )
        frame.attrs = {"game": self.game.name, "rules": self.game.rules, "exact": self.exact}
        return frame

    def analyse(self, position: str | Position | None = None) -> "pd.DataFrame":
        """Each choice, best first, or each throw, with the odds that follow. `chance` is the mover's."""
        import pandas as pd

        root, solver, run = (
            self.position if position is None else self.game.position(position),
            self._solver,
            self._run(),
        )
        if not solver.covers(root.state):
            solver = solver_for(solver.rules, root.state, run)[0]
        rows = [flat(row, self.game.sides) for row in move_rows(solver, root)]
        frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=["move", "chance"])
        frame.attrs = {"game": self.game.name, "rules": self.game.rules, "exact": answer(root, solver).exact}
        return frame

    analyze = analyse

    def table(self, where: str | None = None, *, sample: int | None = None, seed: int = 0) -> "pd.DataFrame":
        """The odds of every position, as `coupsur.table` gives them."""
        from coupsur.frames.value_tables import Selection

        return Selection(self.game, where, self._run(), sample, seed).frame()

    def strategy(self, side: str | None = None) -> "pd.DataFrame":
        """What a side should choose from here on, as `coupsur.strategy` gives it."""
        from coupsur.frames.odds_tables import strategy_frame

        return strategy_frame(self.game, side, self._run(), self.position)

    def to_dict(self, moves: bool = False, lengths: bool = True) -> dict[str, Any]:
        """The object that `coupsur odds --json` prints, or with `moves`, `coupsur analyse --json`."""
        run, solver = self._run(self.seconds), self._solver
        fields = "win draw endless expected_turns expected_turns_if_finished exact method error_bound policy best_move"
        answer: dict[str, Any] = {
            "game": self.game.name,
            "rules": self.game.rules,
            "position": str(self.position),
            "to_move": self.position.to_move,
            "sides": list(self.game.sides),
            **{name: getattr(self, name) for name in fields.split()},
        }
        if isinstance(solver, Simulation):
            answer |= {"interval": self.interval, "confidence": CONFIDENCE, "games": self.games}
            answer |= {"seed": solver.seed, "reason": self._reason}
        if lengths:
            answer["lengths"] = self._lengths.tolist()
            answer["longer"] = max(1 - self.endless - float(self._lengths.sum()), 0.0)
        if moves:
            answer["moves"] = move_rows(solver, self.position)
        return answer | {"seconds": round(run.elapsed(), 6)}

    def svg(self) -> str:
        """The position, with each seat's chance beneath."""
        from coupsur.render.positions import picture

        chances = ", ".join(f"{side} {win:.1%}" for side, win in zip(self.game.sides, self.win, strict=True))
        caption = chances + ("" if self.exact else " (estimated)")
        return picture(self.game.definition, self.position.state, caption=caption)

    _repr_svg_ = svg


def odds(
    game_or_position: "GameLike | Position",
    position: str | Position | None = None,
    *,
    method: str = "auto",
    games: int | None = None,
    seed: int = 0,
    policy: str | Sequence[str] | None = None,
    **limits: Unpack[Limits],
) -> Odds:
    """Each seat's chance, the chance of a tie and the length of a game of chance, from the start by default.

    `method` is `auto`, `exact` or `simulate`. A simulation plays `games` games from `seed`. Naming a `policy`, for
    all seats or for each, asks for a simulation under it.
    """
    if isinstance(game_or_position, Position):
        position = position or game_or_position
        game_or_position = game_or_position.game
    root = game(game_or_position).position(position)
    given = [policy] if isinstance(policy, str) else policy or []
    names = [name for text in given for name in text.replace(",", " ").split()]
    return answer(
        root, *solver_for(of_chance(root.game), root.state, start_run(limits), method, games, seed, names)
    )


def answer(position: Position, solver: Solver, reason: str | None = None) -> Odds:
    state = position.state
    outlook = solver.outlook(state)
    exact = outlook.error is not None and outlook.error <= EXACT
    has_best = exact and state[STAGE] == CHOOSE
    figures = _figures(outlook)
    return Odds(
        position,
        figures["win"],
        figures["draw"],
        figures["endless"],
        figures["expected_turns"],
        outlook.turns,
        exact,
        solver.method,
        outlook.error,
        figures.get("interval"),
        outlook.sample.games if outlook.sample else None,
        solver.policy,
        solver.rules.branches(state)[solver.choose(state)].name if has_best else None,
        round(solver.run.elapsed(), 6),
        solver,
        reason,
    )


def _figures(outlook: Outlook) -> dict[str, Any]:
    *win, draw, endless = outlook.ends.tolist()
    figures = {
        "win": win,
        "draw": draw,
        "endless": endless,
        "expected_turns": None if endless else outlook.turns,
    }
    if sample := outlook.sample:
        *wins, draws, stalls = map(list, sample.ends)
        turns = sample.turns and list(sample.turns)
        figures["interval"] = {"win": wins, "draw": draws, "endless": stalls, "expected_turns": turns}
    return figures


def move_rows(solver: Solver, position: Position) -> list[dict[str, Any]]:
    """A row for each choice, best first, or for each throw. Its figures are those of the position that it gives."""
    state = position.state
    moves = solver.rules.branches(state)
    outlooks = {child: solver.outlook(child) for child in dict.fromkeys(move.child for move in moves)}
    if state[STAGE] == CHOOSE:
        best = None if isinstance(solver, Simulation) else moves[solver.choose(state)]
        moves.sort(key=lambda move: (move is not best, -worth(outlooks[move.child].ends)[state[SEAT]]))
    return [
        {"move": move.name}
        | ({} if move.chance is None else {"probability": move.chance})
        | {"chance": float(outlooks[move.child].ends[state[SEAT]])}
        | _figures(outlooks[move.child])
        | {"position": solver.rules.write(move.child)}
        for move in moves
    ]


def flat(row: dict[str, Any], sides: Sequence[str]) -> dict[str, Any]:
    """Give each seat's chance a column, and reduce intervals to the widest margin of those chances."""
    cells: dict[str, Any] = {}
    for key, value in row.items():
        if key == "win":
            cells |= {f"win_{side}": chance for side, chance in zip(sides, value, strict=True)}
        elif key == "interval":
            cells["margin"] = value and max(high - low for low, high in value["win"]) / 2
        else:
            cells[key] = value
    return cells


def summary(found: Odds) -> dict[str, Any]:
    """An answer as one row of a table."""
    names = ["win", "draw", "endless", "expected_turns", "exact", "interval", "method", "seconds"]
    policy = {"policy": ",".join(dict.fromkeys(found.policy))} if found.policy else {}
    return flat({name: getattr(found, name) for name in names}, found.game.sides) | policy


def sweep_row(chosen: Game, run: Run, position: Position | None = None) -> dict[str, Any]:
    root = chosen.position(position)
    return summary(answer(root, *solver_for(of_chance(chosen), root.state, run)))


def odds_of_many(
    positions: Iterable[tuple[int, Position | InputError]], method: str, run: Run
) -> Iterator[tuple[int, Odds | CoupsurError]]:
    """Answer the numbered positions of a file. One exact solution serves all the positions that it holds."""
    solver, reason = None, None
    for line, position in positions:
        run.begin()
        found: Odds | CoupsurError
        try:
            if isinstance(position, Position):
                if solver is None or isinstance(solver, Simulation) or not solver.covers(position.state):
                    solver, reason = solver_for(of_chance(position.game), position.state, run, method)
                found = answer(position, solver, reason)
            else:
                found = position
        except LimitError as error:
            found = error
        yield line, found
