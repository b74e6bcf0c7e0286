"""Turn a solver's figures for a game of skill into answers and rows, each with its model of the players."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, cast

from coupsur.answers.contract import Row
from coupsur.answers.odds import Odds
from coupsur.answers.odds_analyst import OddsAnalyst
from coupsur.answers.skill_odds import SkillOdds
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.skill import SkillRules, no_moves
from coupsur.model.game import Position
from coupsur.solvers.selection import odds_solver_for
from coupsur.solvers.skill_contract import Advice, SkillSolver

if TYPE_CHECKING:
    import pandas as pd


class SkillAnalyst(OddsAnalyst):
    rules: SkillRules

    @cached_property
    def solver(self) -> SkillSolver:
        if self.sampling.is_open:
            raise InputError(
                f"--open is for games that a deal decides, and {self.rules.name} is one of hand, speed or words"
            )
        if self.sampling.policy and not self.rules.policies:
            raise InputError(
                f"{self.rules.name} has one way of playing, so it takes no policy. `-r skill=` sets the players"
            )
        return cast(
            SkillSolver, odds_solver_for(self.rules, self.root.state, self.run, self.method, self.sampling)
        )

    @cached_property
    def _advice(self) -> dict[Position, Advice]:
        return {}

    def _advice_at(self, position: Position) -> Advice:
        if position not in self._advice:
            self._advice[position] = self.solver.advice(position.state)
        return self._advice[position]

    def odds(self, position: Position) -> SkillOdds:
        """The odds alone, without advice on what to play."""
        solver, state = self.solver, position.state
        outlook = solver.outlook(state)
        figures, error = self._figures(outlook, 0), solver.grid_error(state)
        if error:  # the grid's error widens a sample's intervals, or is the interval if there is no sample

            def widened(low: float, high: float) -> list[float]:
                return [max(low - error, 0.0), min(high + error, 1.0)]

            ends = outlook.sample.ends if outlook.sample else [(end, end) for end in outlook.ends.tolist()]
            *wins, draws, _ = (widened(*within) for within in ends)
            figures["interval"] = {"win": wins, "draw": draws, "endless": [0.0, 0.0], "expected_turns": None}
        return SkillOdds(
            position=position,
            **{name: figures[name] for name in ("win", "draw", "endless", "expected_turns")},
            expected_turns_if_finished=outlook.turns,
            exact=outlook.basis == "exact",
            method=solver.method,
            error_bound=outlook.error,
            interval=figures.get("interval"),
            games=outlook.sample.games if outlook.sample else None,
            policy=solver.policy,
            best_move=None,
            facts={"model": self.rules.model} | solver.facts(state),
            seconds=round(self.run.elapsed(), 6),
            margin=None,
            margins=None,
            _analyst=self,
            _solver=solver,
        )

    def answer(self, position: Position, extras: Mapping[str, Any] = {}) -> SkillOdds:
        if extras:
            raise InputError(
                f"{self.game.name} has odds under a model, and no solutions, proof or Grundy value"
            )
        advice = self._advice_at(position)  # first, since a simulation takes whatever time is left
        odds = self.odds(position)
        return replace(odds, best_move=advice.best_move, advice=advice, facts=odds.facts | dict(advice.facts))

    def move_rows(self, position: Position) -> list[Row]:
        return list(self._advice_at(position).rows)

    def move_frame(self, position: Position) -> "pd.DataFrame":
        from coupsur.frames.columns import about, typed_frame

        frame = typed_frame(self.move_rows(position), ["move"])
        is_exact = not self.solver.is_sampled and self.solver.outlook(position.state).basis == "exact"
        frame.attrs = about(self.game, "exact" if is_exact else "estimate") | {"model": self.rules.model}
        return frame

    def suited(self, position: Position) -> "SkillAnalyst":
        return self

    def _summary(self, odds: Odds) -> Row:
        row = {name: cell for name, cell in super()._summary(odds).items() if name != "margin"}
        losses = zip(self.game.sides, odds.facts.get("lose", ()), strict=False)
        return row | {f"lose_{side}": chance for side, chance in losses} | {"model": self.rules.model}

    def sweep_row(self, position: Position) -> Row:
        return self._summary(self.odds(position))

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise no_moves(self.rules)

    rows = strategy = graph = choose = advice = judge = _refuse
