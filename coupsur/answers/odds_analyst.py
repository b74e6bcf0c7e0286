"""Turn a solver's outlooks into odds by seat, ranked choices and the cost of each choice."""

import random
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from coupsur.answers.contract import Analyst, Row
from coupsur.answers.intervals import margin_of_error
from coupsur.answers.odds import Odds
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.moves import acting_seat, branches, choice_names, has_choices, is_chance
from coupsur.games.contract.rules import Move, State
from coupsur.games.contract.traits import traits_of
from coupsur.languages.language import Language, language
from coupsur.model.game import Position
from coupsur.model.record import Record
from coupsur.solvers.odds_contract import RANDOM, OddsSolver, Outlook
from coupsur.solvers.selection import has_equilibrium, odds_solver_for

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from coupsur.frames.rows import Rows

_MOST_SHARES = 6  # a hint lists the chances of a uniform mix only up to this many moves


class OddsAnalyst(Analyst):
    _latest: "OddsAnalyst | None" = None  # the last analyst that `suited` made, if it is exact

    @cached_property
    def solver(self) -> OddsSolver:
        return odds_solver_for(self.rules, self.root.state, self.run, self.method, self.sampling)

    @cached_property
    def _player(self) -> OddsSolver:
        """The solver that picks the computer's moves. It prefers a game's own policies to the equilibrium."""
        if not (has_equilibrium(self.rules) and self.rules.policies):
            return self.solver
        sampling = self.sampling._replace(simulates=True)
        return odds_solver_for(self.rules, self.root.state, self.run, self.method, sampling)

    def _policy_move(self, solver: OddsSolver, state: State) -> Move:
        return branches(self.rules, state)[solver.choose(state)]

    def _mix(self, solver: OddsSolver, state: State) -> dict[str, float]:
        """The probability of each move in a mixed strategy. Empty if the strategy is not mixed."""
        if (chances := solver.mix(state)) is None:
            return {}
        return dict(zip(choice_names(self.rules, state), chances.tolist(), strict=True))

    def _figures(self, outlook: Outlook, seat: int) -> Row:
        *win, draw, endless = outlook.ends.tolist()
        turns = None if endless else outlook.turns
        figures = {"win": win, "draw": draw, "endless": endless, "expected_turns": turns}
        if outlook.margins is not None:
            figures["margin"] = float(outlook.margins[seat])
        if sample := outlook.sample:
            *wins, draws, stalls = map(list, sample.ends)
            turns_within = sample.turns and list(sample.turns)
            interval = {"win": wins, "draw": draws, "endless": stalls, "expected_turns": turns_within}
            figures["interval"] = interval | (
                {"margin": list(sample.margins[seat])} if sample.margins else {}
            )
        return figures

    def flat(self, row: Row) -> Row:
        """Give each seat's chance a column, and replace the intervals by `margin_of_error`.

        That is half the widest interval. A game without points also has it as `margin`, its name in release
        0.1.0.
        """
        cells: Row = {}
        for key, value in row.items():
            if key == "win":
                cells |= {f"win_{side}": chance for side, chance in zip(self.game.sides, value, strict=True)}
            elif key == "interval":
                half = margin_of_error(value)
                cells |= {"margin_of_error": half} if traits_of(self.rules).points else {"margin": half}
            else:
                cells[key] = value
        if "interval" in row and "margin_of_error" not in cells:
            cells["margin_of_error"] = cells["margin"]
        return cells

    # One position

    def answer(self, position: Position, extras: Mapping[str, Any] = {}) -> Odds:
        if extras:
            raise InputError(f"{self.game.name} has odds, and no solutions, proof or Grundy value")
        solver, state = self.solver, position.state
        outlook = solver.outlook(state)
        figures, exact = self._figures(outlook, acting_seat(self.rules, state)), outlook.basis == "exact"
        is_choice = has_choices(self.rules) and not position.is_over and not is_chance(self.rules, state)
        mix = self._mix(solver, state) if is_choice else {}
        has_best = is_choice and (exact or solver.advises_at(state)) and sum(map(bool, mix.values())) < 2
        has_best = has_best and not solver.is_blocked(state)
        return Odds(
            position=position,
            win=figures["win"],
            draw=figures["draw"],
            endless=figures["endless"],
            expected_turns=figures["expected_turns"],
            expected_turns_if_finished=outlook.turns,
            exact=exact,
            method=solver.method,
            error_bound=outlook.error,
            interval=figures.get("interval"),
            games=outlook.sample.games if outlook.sample else None,
            policy=solver.policy,
            best_move=self._policy_move(solver, state).name if has_best else None,
            seconds=round(self.run.elapsed(), 6),
            margin=figures.get("margin"),
            margins=None if outlook.margins is None else outlook.margins.tolist(),
            _analyst=self,
            _solver=solver,
            facts=({"mix": mix} if mix else {}) | solver.facts(state),
        )

    def move_rows(self, position: Position) -> list[Row]:
        """A row for each move, with the odds after it.

        Choices come best first; chance keeps the game's order.
        """
        solver, state = self.solver, position.state
        moves, seat = branches(self.rules, state), acting_seat(self.rules, state)
        children, mix = list(dict.fromkeys(move.child for move in moves)), {}
        outlooks = dict(zip(children, solver.outlooks_after(state, children), strict=True))
        if moves and not is_chance(self.rules, state):
            best = None if solver.is_sampled and not solver.advises_at(state) else moves[solver.choose(state)]
            mix = self._mix(solver, state)
            moves.sort(key=lambda move: (move is not best, -outlooks[move.child].worths[seat]))
        return [
            {"move": move.name}
            | ({} if move.chance is None else {"probability": move.chance})
            | ({"mix": mix[move.name]} if mix else {})
            | {"chance": float(outlooks[move.child].ends[seat])}
            | self._figures(outlooks[move.child], seat)
            | {"position": self.rules.write(move.child)}
            for move in moves
        ]

    def move_frame(self, position: Position) -> "pd.DataFrame":
        from coupsur.frames.columns import about, typed_frame

        analyst = self if self.solver.covers(position.state) else self.suited(position)
        frame = typed_frame(
            list(map(self.flat, analyst.move_rows(position))),
            ["move"] if not position.is_over else ["move", "chance"],
        )
        basis = analyst.solver.outlook(position.state).basis
        frame.attrs = about(self.game, basis) | {"exact": basis == "exact"}
        return frame

    def worth(self, row: Row) -> str:
        return self._worth(row, language("en"))

    def _worth(self, row: Row, spoken: Language) -> str:
        figures = spoken.decimal(row["chance"], ".1%")
        if "margin" in row and len(self.game.sides) == 1:
            figures = spoken.say("{points} points", points=spoken.decimal(row["margin"], ".2f"))
        elif "margin" in row:
            margin = spoken.decimal(row["margin"], "+.2f")
            figures = spoken.say("{chance} with a margin of {margin}", chance=figures, margin=margin)
        if row.get("mix"):
            figures = spoken.say(
                "{figures}, to play {share} of the time",
                figures=figures,
                share=spoken.decimal(row["mix"], ".0%"),
            )
        return spoken.say("about {figures}", figures=figures) if "interval" in row else figures

    def status(self, position: Position, rows: Sequence[Row]) -> str:
        odds, seat = self.answer(position), acting_seat(self.rules, position.state)
        row: Row = {"chance": odds.win[seat]} | ({} if odds.margin is None else {"margin": odds.margin})
        verb = (
            "throw"
            if is_chance(self.rules, position.state) and position.to_move in self.game.sides
            else "move"
        )
        return (
            f"{position.to_move.capitalize()} to {verb}. The {self._measure()} of {self.game.sides[seat]} is "
            f"{self.worth(row)}{self._how_known(language('en'))}."
        )

    def _measure(self) -> str:
        """What the figures measure: the mean score of a lone player with points, or else the chance."""
        return "mean score" if traits_of(self.rules).points and len(self.game.sides) == 1 else "chance"

    def _how_known(self, spoken: Language) -> str:
        if not self.solver.is_sampled:
            return ""
        return spoken.say(", by {games} simulated games", games=spoken.number(self.solver.games or 0))

    # Many positions

    def suited(self, position: Position) -> "OddsAnalyst":
        """Reuse an exact solution for any position that it covers.

        A simulation serves only its own position.
        """
        if self._latest and self._latest.solver.covers(position.state):
            return self._latest
        fresh = OddsAnalyst(position, self.run, self.method, self.sampling)
        self._latest = None if fresh.solver.is_sampled else fresh
        return fresh

    def _summary(self, odds: Odds) -> Row:
        names = ["win", "draw", "endless", "expected_turns", "exact", "interval", "method", "seconds"]
        row = self.flat({name: getattr(odds, name) for name in names})
        row |= {"policy": ",".join(dict.fromkeys(odds.policy))} if odds.policy else {}
        return row | ({} if odds.margin is None else {"margin": odds.margin}) | {"basis": odds.basis}

    def sweep_row(self, position: Position) -> Row:
        return self._summary(self.answer(position))

    def file_row(self, position: Position) -> Row:
        odds = self.answer(position)
        return {"position": str(position), **self._summary(odds), "best_move": odds.best_move}

    def rows(self, where: str | None, sample: int | None, seed: int) -> "Rows":
        from coupsur.frames.odds_tables import OddsRows

        return OddsRows(self.game, where, self.run, sample, seed)

    def strategy(self, side: str | None, images: bool, smallest: bool, depth: int | None) -> "pd.DataFrame":
        from coupsur.frames.odds_tables import odds_strategy

        if smallest or depth is not None:
            raise InputError("--smallest and --depth have no meaning for a game of chance")
        return odds_strategy(self.root, side, self.run, self.sampling)

    def graph(self, depth: int | None, side: str | None, merge: bool) -> "nx.DiGraph":
        from coupsur.frames.odds_graphs import odds_graph

        return odds_graph(self.root, depth, side, merge, self.run)

    # A game in progress

    def choose(self, record: Record, depth: int | None, luck: random.Random) -> Move:
        """Every level but the random one plays the solver's policy."""
        state = record.position.state
        if depth == 0 or self._plays_at_random(state):
            return luck.choice(branches(self.rules, state))
        player = self._player.recalling([its.state for its in record.positions])
        if (chances := player.mix(state)) is not None:
            return luck.choices(branches(self.rules, state), chances.tolist())[0]
        return self._policy_move(player, state)

    def _plays_at_random(self, state: State) -> bool:
        policies = self._player.policy
        return policies is not None and policies[acting_seat(self.rules, state)] == RANDOM

    def advice(self, record: Record, luck: random.Random, spoken: Language) -> str:
        position, state, named = record.position, record.position.state, partial(spoken.move, self.rules)
        if traits_of(self.rules).hidden:  # the odds of the true position would give the hidden part away
            if not has_choices(self.rules):
                return spoken.say("There is nothing to choose: play {move}.", move=named(position.moves[0]))
            if self._plays_at_random(state):
                return spoken.say("There is no hint, since this game has no policy but random play.")
            player = self._player.recalling([its.state for its in record.positions])
            mix = {move: chance for move, chance in self._mix(player, state).items() if chance}
            if len(mix) > _MOST_SHARES and len(set(mix.values())) == 1:
                return spoken.say("Pick any of these at random: {moves}.", moves=", ".join(map(named, mix)))
            if mix:
                shares = (f"{named(move)} {spoken.decimal(chance, '.1%')}" for move, chance in mix.items())
                return spoken.say(
                    "Choose at random, with these chances: {figures}.", figures=", ".join(shares)
                )
            advised = named(self._policy_move(player, state).name)
            if not player.is_sampled and player.outlook(state).basis == "exact":
                return spoken.say("Try {move}. No choice is better.", move=advised)
            return spoken.say("Try {move}. It is not proven best.", move=advised)
        self.run.begin()
        if is_chance(self.rules, state):
            chance = spoken.decimal(self.solver.outlook(state).ends[acting_seat(self.rules, state)], ".1%")
            return spoken.say("Your chance is {figures}.", figures=chance + self._how_known(spoken))
        rows = self.move_rows(position)
        figures = ", ".join(
            spoken.say("{worth} after {move}", worth=self._worth(row, spoken), move=named(row["move"]))
            for row in rows
        ) + self._how_known(spoken)
        best = named(rows[0]["move"])
        if self._measure() == "chance":
            return spoken.say("Try {move}. Your chance is {figures}.", move=best, figures=figures)
        return spoken.say("Try {move}. Your mean score is {figures}.", move=best, figures=figures)

    def manner(self, spoken: Language) -> str | None:
        if not self._player.policy:
            return None
        if (policy := self._player.adviser or self._player.policy[0]) == RANDOM:
            return spoken.say("The computer's policy: random.")
        return spoken.say("The computer's policy: {policy}.", policy=policy)

    def is_endless(self, position: Position) -> bool:
        self.run.begin()
        if self._player.is_sampled or self._player.policy:
            return self._player.is_blocked(position.state)
        return self._player.outlook(position.state).turns is None

    def judge(self, record: Record, ply: int) -> Row:
        state, child = (position.state for position in record.positions[ply - 1 : ply + 1])
        solver = self.solver.recalling([its.state for its in record.positions[:ply]])
        seat, is_choice = acting_seat(self.rules, state), not is_chance(self.rules, state)
        if look := solver.second_look(state, child):
            before, after = look
        else:
            before, (after,) = solver.outlook(state), solver.outlooks_after(state, [child])
        is_judged = is_choice and (look is not None or not solver.is_sampled)
        is_mistake = is_judged and solver.is_mistake(before, after, seat)
        row = {"kind": "choice" if is_choice else "throw", "before": float(before.ends[seat])}
        row |= {"chance": float(after.ends[seat]), "win": after.ends[:-2].tolist()}
        if before.margins is not None and after.margins is not None:
            row |= {"margin_before": float(before.margins[seat]), "margin": float(after.margins[seat])}
        better = self._policy_move(solver, state).name if is_mistake else None
        return row | {"mistake": is_mistake, "better": better}

    def review_facts(self, rows: Sequence[Row]) -> Row:
        outlook = self.solver.outlook(self.root.state)
        games = outlook.sample.games if outlook.sample else None
        return {
            "exact": outlook.basis == "exact",
            "basis": outlook.basis,
            "policy": self.solver.policy,
            "games": games,
        } | ({"adviser": self.solver.adviser} if self.solver.adviser else {})
