"""The odds of a game of flicks, by simulation, and the best flick of a position."""

import math
from typing import Any

import numpy as np
from scipy.special import ndtri

from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity import discs as physics
from coupsur.games.families.dexterity import referee
from coupsur.games.families.dexterity.flicking import FlickRules, Table
from coupsur.games.families.dexterity.notation import written_spot
from coupsur.solvers.families.flicking import player
from coupsur.solvers.families.flicking.candidates import MOST_FLICKS, list_flicks
from coupsur.solvers.general.skill_simulation import SkillSimulation
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import Advice, wants_exact

_ERRORS_IN_A_GAME = 8  # how many errors a simulated player tries for each flick
_HEATS = ((21, 400), (144, 40), (987, 8))  # the advice's elimination rounds: errors tried, and flicks kept
_ERRORS_REPORTED = 10_000  # drawn afresh, so that the reported figures are free of selection bias
_TRIALS_A_TASK = 20_000
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


def even_noise(count: int) -> Array:
    """Pairs of normal errors that cover their range more evenly than random ones: a Fibonacci lattice."""
    places = np.arange(count)
    return ndtri((np.column_stack([places, (places * _GOLDEN_RATIO % 1).argsort().argsort()]) + 0.5) / count)


class Flicking(SkillSimulation):
    rules: FlickRules

    def __init__(self, rules: FlickRules, run: Run, sampling: Sampling) -> None:
        super().__init__(rules, run, sampling, self._play, *((500, 2) if rules.has_ball else (2000, 10)))

    def _table(self, state: Table) -> tuple[Array, Array, Array]:
        """The world, the line-up and the errors.

        The line-up after a goal has only as many men as the position has.
        """
        counts = [sum(disc.kind == side for disc in state.discs) for side in (0, 1)]
        return self.rules.world, self.rules.rows(self.rules.lined_up(counts)), self.rules.errors

    def _trial(self, state: Table) -> tuple[Array, Array, Array]:
        return self.rules.rows(state), self.rules.tally(state), physics.NO_TRACE

    def _play(self, state: Table, luck: Array, how: Array, turns: Array) -> None:
        discs, tally, _ = trial = self._trial(state)
        discs, tally, noise = discs.copy(), tally.copy(), even_noise(_ERRORS_IN_A_GAME)
        table, room = (
            self._table(state),
            (np.zeros((MOST_FLICKS, referee.FLICK_SIZE)), np.zeros(player.VERDICT_SIZE)),
        )
        for game in range(len(how)):
            if not self.run.stop[0]:
                how[game], turns[game] = player.play_game(
                    table, discs.copy(), tally.copy(), self.plays_best, noise, trial, room, luck
                )

    def _judged(self, state: Table, flicks: Array, noise: Array) -> Array:
        discs, tally, _ = self._trial(state)
        verdicts = np.zeros((len(flicks), player.VERDICT_SIZE))
        table = self._table(state)

        def work(first: int, end: int) -> None:
            player.judge_each(
                table, discs, tally, flicks[first:end], noise, self._trial(state), verdicts[first:end]
            )

        self.run.map_ranges(work, len(flicks), _TRIALS_A_TASK // len(noise))
        return verdicts

    def advice(self, state: Any) -> Advice:
        rules, flicks = self.rules, np.zeros((MOST_FLICKS, referee.FLICK_SIZE))
        flicks = flicks[: list_flicks(rules.world, rules.rows(state), rules.tally(state), True, flicks)]
        # Round each flick as it will be printed, so that the one judged is the one advised.
        flicks[:, referee.ANGLE] = np.radians(
            (np.degrees(flicks[:, referee.ANGLE]).round(1) + 180) % 360 - 180
        )
        flicks[:, referee.LENGTH] = np.ceil(flicks[:, referee.LENGTH])
        flicks = flicks[np.sort(np.unique(flicks, axis=0, return_index=True)[1])]
        for errors, kept in _HEATS:
            flicks = flicks[
                np.argsort(-self._judged(state, flicks, even_noise(errors))[:, player.WORTH], stable=True)[
                    :kept
                ]
            ]
        verdicts = self._judged(
            state, flicks, np.random.default_rng(self.seed).normal(size=(_ERRORS_REPORTED, 2))
        )
        order = np.argsort(-verdicts[:, player.WORTH], stable=True)
        rows = [self._row(state, flicks[at], verdicts[at]) for at in order]
        best, flick = rows[0], flicks[order[0]]
        angle, length = round(math.degrees(flick[referee.ANGLE]), 1) + 0, int(flick[referee.LENGTH])
        disc = state.discs[int(flick[referee.DISC])]
        gain = (
            f"scores {best['scores']:.0%} of the time"
            if rules.has_ball
            else f"knocks off {best['knocks_off']:.2f} discs on average, loses {best['loses']:.2f} of the player's own"
        )
        sentences = [
            f"{'Announce a shot, and flick' if flick[referee.IS_SHOT] else 'Flick'} the disc at "
            f"{written_spot(disc[1:])} "
            f"at {angle:g}°, clockwise from the far side, hard enough to slide {length:,} mm alone. With this "
            f"player's error it {gain}, and keeps the turn {best['plays_on']:.0%} of the time.",
            f"Each flick was played {_ERRORS_REPORTED:,} times. Its `worth` is a rule of thumb that looks one flick "
            "ahead, so the first is not proven best.",
        ]
        facts = {
            "disc": [disc.x, disc.y],
            "angle": angle,
            "length": length,
            "shot": bool(flick[referee.IS_SHOT]),
        }
        return Advice(best["move"], sentences, rows, {"flick": facts | {"paths": self._paths(state, flick)}})

    def _row(self, state: Table, flick: Array, verdict: Array) -> dict[str, Any]:
        disc, angle = state.discs[int(flick[referee.DISC])], round(math.degrees(flick[referee.ANGLE]), 1) + 0
        shot = ", a shot" * bool(flick[referee.IS_SHOT])
        move = f"{written_spot(disc[1:])} at {angle:g}° for {flick[referee.LENGTH]:g} mm{shot}"
        names = ("worth", "scores", "concedes") if self.rules.has_ball else ("worth", "knocks_off", "loses")
        return {"move": move} | dict(zip((*names, "plays_on"), verdict.tolist(), strict=True))

    def _paths(self, state: Table, flick: Array) -> list[list[list[float]]]:
        """The corners of the path of each disc that moves when the flick has no error, the flicked one first."""
        discs, tally, _ = self._trial(state)
        trace, (world, line_up, _) = np.full((physics.MOST_EVENTS, len(discs), 2), np.nan), self._table(state)
        trace[0] = discs[:, [physics.X, physics.Y]]  # so that the keeper's move before a shot is a path too
        referee.play_flick(world, line_up, discs, tally, flick, 0.0, 1.0, trace[1:])
        trace, flicked = trace[~np.isnan(trace[:, 0, 0])].round(1), int(flick[referee.DISC])
        paths = (trace[:, disc] for disc in sorted(range(len(discs)), key=lambda disc: disc != flicked))
        moved = (path[np.append(True, np.diff(path, axis=0).any(axis=1))].tolist() for path in paths)
        return [path for path in moved if len(path) > 1]


def odds_solver(rules: FlickRules, state: Table, run: Run, method: str, sampling: Sampling) -> Flicking:
    wants_exact(rules, method, sampling, "at all, since its discs slide freely")
    return Flicking(rules, run, sampling)
