"""Turn an engine's scores into values, margins, winners and named moves."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from coupsur.answers.contract import Analyst, Row
from coupsur.answers.proving import prove
from coupsur.answers.solution import Solution, is_settled, value_text
from coupsur.frames.endless import under_rules
from coupsur.games.contract.errors import InputError, LimitError, TimeUp
from coupsur.games.contract.rules import Move, State
from coupsur.games.contract.traits import traits_of
from coupsur.languages.language import Language
from coupsur.model.game import Position
from coupsur.model.record import Record, allowed_children, history_of
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.general.sizes import is_too_large
from coupsur.solvers.grundy_contract import Grundy
from coupsur.solvers.impartial import cheap_grundy, grundy_for, require_grundy
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, VALUES, backed_up, margin_of, remoteness_of, value_of
from coupsur.solvers.selection import engine_for, search_for

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from coupsur.frames.rows import Rows
    from coupsur.frames.strategy_rows import StrategyRows
    from coupsur.solvers.strategies.contract import Room

_HURRIED_DEPTH = 4  # plies, for a move whose table cannot be made in time
_HURRIED_SECONDS = 0.25
_LEAST_SHARE = 0.25  # one search may use at least this share of a review's remaining time


class ValueAnalyst(Analyst):
    file_columns = ("position", "value", "remoteness", "best_move", "error")

    def __init__(self, root: Position, run: Run, method: str, sampling: Sampling) -> None:
        super().__init__(root, run, method, sampling)
        self._has_points = traits_of(self.rules).points
        self._searches: dict[int, Engine] = {}  # by the depth that each looks ahead
        self._by_engine: dict[type[Engine], ValueAnalyst] = {}
        self._prepared: dict[Position, ValueAnalyst] = {}
        # Whether a review has come back to a position that is too large to prove, and is still open.
        self._is_past_proof = False

    @cached_property
    def engine(self) -> Engine:
        return engine_for(self.rules, self.root.state, self.run, self.method)

    @cached_property
    def _grundy(self) -> Grundy | None:
        return grundy_for(self.rules, self.run)

    def _cells(self, score: int) -> Row:
        """The value, margin and remoteness that a score encodes, for the side that it belongs to."""
        remoteness = None if self.run.values_only else remoteness_of(score)
        margin = {"margin": margin_of(score)} if self._has_points else {}
        return {"value": value_of(score), **margin, "remoteness": remoteness}

    # One position

    def answer(self, position: Position, extras: Mapping[str, Any] = {}) -> Solution:
        engine, rules, state = self.engine, self.rules, position.state
        extras = dict(extras)
        wants_grundy = extras.pop("grundy", None)  # None means: only if it is cheap
        asked = {"grundy": require_grundy(rules, self._grundy).of(state, True)} if wants_grundy else {}
        proof = None if "proof" in engine.extras else extras.pop("proof", None)
        for name in extras:
            if name not in engine.extras:
                raise InputError(
                    f"--{name.replace('_', '-')} has no meaning for {rules.name} by {engine.method}"
                )
        verdict, facts = Verdict(), {}
        line: list[State] = []
        try:
            verdict = engine.advise(state)
            facts = engine.facts(state, verdict, dict(extras))
            line = facts.pop("line", None) or engine.line(state, verdict)
        except TimeUp as error:
            if verdict.score == UNKNOWN or extras:
                facts["stopped"] = str(error)
        proven = verdict.score != UNKNOWN
        facts |= asked
        if wants_grundy is None and "grundy" not in facts:
            facts |= cheap_grundy(self._grundy, state, value_of(verdict.score) == "loss")
        if proven and not line and verdict.best is not None:
            line = [verdict.best]
        moves = [rules.name_move(*move) for move in zip([state, *line], line, strict=False)]
        estimate = verdict.estimate
        if not proven and verdict.best is not None:
            estimate = {"best_move": rules.name_move(state, verdict.best), **(estimate or {})}
        side = rules.sides.index(position.to_move)
        score = under_rules(rules, side, verdict.score)
        value = value_of(score)
        # With several opponents, a loss does not determine the winner, since that is up to them.
        winner = {
            "win": rules.sides[side],
            "loss": rules.sides[1 - side] if len(rules.sides) == 2 else position.winner,
        }
        solution = Solution(
            position=position,
            value=value,
            remoteness=None if self.run.values_only and verdict.best is not None else remoteness_of(score),
            winner=facts.pop("winner", winner.get(value or "")),
            proven=proven,
            best_move=moves[0] if moves else None,
            line=moves,
            method=engine.method,
            seconds=round(self.run.elapsed(), 6),
            estimate=estimate,
            facts=facts,
            margin=self._cells(score).get("margin"),
            _analyst=self,
        )
        if proof is not None and proven and "stopped" not in facts:
            prove(solution, engine, proof)
        return solution

    def move_rows(self, position: Position) -> list[Row]:
        """A row for each move, best first.

        A move left unsolved by a limit has no value, and `proven` false.
        """
        engine, rules, state = self.engine, self.rules, position.state
        try:
            children, scores = engine.move_scores(state)
            traps = engine.traps(children, scores)
        except TimeUp:
            children, traps = rules.children(state), {}
            scores = np.full(len(children), UNKNOWN)
        moves = zip(rules.name_children(state, children), children, scores.tolist(), strict=True)
        side, rows = rules.sides.index(position.to_move), []
        for name, child, score in sorted(
            moves, key=lambda move: (0.5 if move[2] == UNKNOWN else -move[2], -traps.get(move[1], 0))
        ):
            row = {"move": name} | self._cells(under_rules(rules, side, score))
            if traps:
                row["losing_replies"] = traps.get(child)
            rows.append(row | {"proven": False} if score == UNKNOWN else row)
        return rows

    def move_frame(self, position: Position) -> "pd.DataFrame":
        from coupsur.frames.columns import about, typed_frame

        rows = self.move_rows(position)
        frame = typed_frame(rows, ["move", *self._cells(UNKNOWN)]).astype({"move": "str"})
        if "proven" in frame:
            frame["proven"] = frame["value"].notna()
        frame.attrs = about(self.game, "proof" if all(map(is_settled, rows)) else "search")
        return frame

    def worth(self, row: Row) -> str:
        return value_text(row)

    def status(self, position: Position, rows: Sequence[Row]) -> str:
        is_won = rows and rows[0]["value"] == "win" and not self._has_points
        is_known = rows and (is_won or all(map(is_settled, rows)))
        worth = value_text(rows[0]) if is_known else "not proven" if rows else "loss"
        if len(self.game.sides) == 1:
            return f"{worth.capitalize()}."
        return f"{position.to_move.capitalize()} to move: {worth}."

    # Many positions

    def prepare(self, positions: Iterable[Position]) -> None:
        """Prepare each engine for its positions.

        Limit errors are ignored here: each position is asked again.
        """
        self._prepared = {}
        for position in positions:
            with suppress(LimitError):
                self._prepared[position] = self.suited(position)
        for analyst in self._by_engine.values():
            self.run.begin()
            with suppress(LimitError):
                analyst.engine.prepare([its.state for its, one in self._prepared.items() if one is analyst])

    def suited(self, position: Position) -> "ValueAnalyst":
        if position in self._prepared:
            return self._prepared[position]
        fresh = ValueAnalyst(position, self.run, self.method, self.sampling)
        return self._by_engine.setdefault(type(fresh.engine), fresh)

    def _fields(self, position: Position, names: str) -> Row:
        found = self.answer(position, {"grundy": False}).to_dict()
        return {name: found[name] for name in names.split() if name in found}

    def sweep_row(self, position: Position) -> Row:
        return self._fields(position, "value margin winner remoteness proven best_move method seconds basis")

    def file_row(self, position: Position) -> Row:
        return self._fields(position, "position value remoteness best_move margin basis")

    def rows(self, where: str | None, sample: int | None, seed: int) -> "Rows":
        from coupsur.frames.value_tables import ValueRows

        return ValueRows(self.game, where, self.run, sample, seed)

    def strategy(self, side: str | None, images: bool, smallest: bool, depth: int | None) -> "pd.DataFrame":
        from coupsur.frames.value_strategies import value_strategy

        return value_strategy(self.root, side, self.run, images, smallest, depth)

    def strategy_rows(
        self, side: str | None, images: bool, smallest: bool, depth: int | None, room: "Room"
    ) -> "StrategyRows":
        from coupsur.frames.value_strategies import value_strategy_rows

        return value_strategy_rows(self.root, side, self.run, images, smallest, depth, room)

    def graph(self, depth: int | None, side: str | None, merge: bool) -> "nx.DiGraph":
        from coupsur.frames.value_graphs import value_graph

        return value_graph(self.root, depth, side, merge, self.run)

    # A game in progress

    def choose(self, record: Record, depth: int | None, luck: random.Random) -> Move:
        """Choose a move.

        Solvers ignore rules on history, so a move that one forbids or punishes is replaced.
        """
        history, allowed = history_of(record), allowed_children(record)
        safe = [child for child in allowed if not self._loses_by_repeating(record, child)] or allowed
        child = luck.choice(safe) if depth == 0 else self._searched(history, depth)
        if child not in safe:
            child = self._best_of(history[-1], safe) if depth is None else luck.choice(safe)
        return Move(self.rules.name_move(history[-1], child), child, None)

    def _searched(self, history: list[State], depth: int | None) -> State:
        if depth is None:
            with suppress(TimeUp):
                return self.engine.choose(history[-1], history)
            with self.run.allowing(min(self.run.seconds or math.inf, _HURRIED_SECONDS)):
                return self._searched(history, _HURRIED_DEPTH)
        if depth not in self._searches:
            self._searches[depth] = search_for(self.rules, history[-1], self.run)
        return self._searches[depth].choose(history[-1], history, depth=depth)

    def _loses_by_repeating(self, record: Record, child: State) -> bool:
        repeated = self.rules.repetition([*history_of(record), child])
        mover = self.game.sides.index(record.position.to_move)
        return repeated is not None and repeated[0] not in (None, mover)

    def _best_of(self, state: State, children: list[State]) -> State:
        self.run.begin()
        with suppress(TimeUp):
            scores = dict(zip(*self.engine.move_scores(state), strict=True))
            return max(children, key=lambda child: scores.get(child, -math.inf))
        return children[0]

    def advice(self, record: Record, luck: random.Random, spoken: Language) -> str:
        self.run.begin()
        with self._turn_of(2):
            found = self.answer(record.position)
        move = self.choose(record, None, luck)
        name = spoken.move(self.rules, move.name)
        if not found.proven:
            return spoken.say("Try {move}. It is not proven best.", move=name)
        worth = spoken.worth(vars(found))
        return spoken.say("Try {move}. The position is a {worth} for you.", move=name, worth=worth)

    def judge(self, record: Record, ply: int) -> Row:
        rules, (before, after) = self.rules, record.positions[ply - 1 : ply + 1]
        side, had, kept = rules.sides.index(before.to_move), Verdict(), UNKNOWN
        guess: int | None = None
        with suppress(TimeUp):
            if not self.run.is_overdue():
                with self._turn_of(2 * ply):
                    kept, guess = self._score_of_move(side, after.state)
                self.run.begin()
                with self._turn_of(2 * ply - 1):
                    had = self.engine.advise(before.state)
        old, new = (self._cells(under_rules(rules, side, score)) for score in (had.score, kept))
        if (
            ply == len(record.moves) and record.is_over and not after.is_over
        ):  # a rule on history has ended it
            has_won = record.winner == before.to_move
            new = self._cells(0) | {"value": "draw" if record.winner is None else VALUES[2 * has_won]}
        is_mistake = _is_worse(new, old)
        better = rules.name_move(before.state, had.best) if is_mistake and had.best else None
        if better == record.moves[ply - 1]:  # only a rule on history made it a mistake
            earlier = Record(record.positions[0]).play(*record.moves[: ply - 1])
            better = self.choose(earlier, None, random.Random(0)).name
        margin = {"margin_before": old["margin"]} if self._has_points else {}
        row = {"before": old["value"], **margin, **new, "mistake": is_mistake, "better": better}
        if had.estimate is None or had.best is None:
            return row
        self._is_past_proof = is_too_large(rules, before.state)
        preferred = rules.name_move(before.state, had.best)
        return row | {"estimate_before": had.estimate.get("score"), "estimate": guess, "preferred": preferred}

    def _turn_of(self, questions: int) -> AbstractContextManager[None]:
        """Limit the time for the next of `questions` remaining questions.

        A search gets only a share. A table may take all the time, since it then answers the other questions
        too.
        """
        is_search = self.engine.method == "alpha-beta"
        least = 0 if self._is_past_proof else _LEAST_SHARE  # estimates of a long game need even shares
        return self.run.sharing(max(1 / questions, least) if is_search else 1)

    def _score_of_move(self, side: int, child: State) -> tuple[int, int | None]:
        """The score, and where it is open, any estimate of the search. Both are for the side that moved."""
        engine = self.engine
        if len(self.game.sides) > 2 or traits_of(self.rules).reads_turn:
            return int(backed_up(-engine.scores_for(side, [child]), True)[0]), None
        verdict = engine.solve(child)
        guess = (verdict.estimate or {}).get("score") if engine.alternating else None
        return int(backed_up(np.array([verdict.score]), engine.alternating)[0]), guess and -guess

    def review_facts(self, rows: Sequence[Row]) -> Row:
        proven = all(
            row["before"] and is_settled(row) and row.get("margin_before", 0) is not None for row in rows
        )
        return {"proven": proven, "basis": "proof" if proven else "search"}


def _is_worse(new: Row, old: Row) -> bool:
    if new["value"] is None or old["value"] is None:
        return False
    if new["value"] != old["value"]:
        return VALUES.index(new["value"]) < VALUES.index(old["value"])
    return None not in (new.get("margin"), old.get("margin")) and new["margin"] < old["margin"]
