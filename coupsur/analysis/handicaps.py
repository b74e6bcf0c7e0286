"""Find the handicap that gives players of unequal skill equal chances."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from coupsur.answers.skill_analyst import SkillAnalyst
from coupsur.answers.skill_odds import SkillOdds
from coupsur.games.contract.errors import BadOption, InputError, excerpt
from coupsur.games.contract.skill import Handicap, SkillRules, require_skill
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run

EVEN = 0.1  # the widest gap between two players' shares of the wins that counts as even: 55 % against 45 %
_MOST_TIED = 0.5  # the largest share of drawn games in a fair handicap
_CLOSE = 0.04  # once the gap is this small, the other players' values are left alone
_MOST_PASSES, _NEIGHBOURS = 3, 4

Figures = tuple[int, ...]


def handicap(
    name: GameLike,
    *,
    by: str | None = None,
    games: int | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Find the handicap that makes a game of skill most even. Return what `coupsur handicap --json` prints.

    `by` names the option to vary. By default the game's own handicaps are tried in turn, until one is even.
    In the result, `handicap` is the value to give that option, `gap` is the remaining difference between the
    best and the worst share of the wins, and `tried` lists every trial. With more than two players, those of
    equal skill get the same value, and count by their mean chance.
    """
    chosen, run = game(name), start_run(limits)
    rules = require_skill(chosen.definition, "a handicap")
    searches = []
    for way in _ways(rules, by):
        searches.append(_Search(chosen, way, run, Sampling(games, seed)))
        searches[-1].settle()
        if searches[-1].best.gap <= EVEN:
            break
    search = min(searches, key=lambda its: its.best.gap)
    figures, odds, gap = search.best
    return {
        "game": chosen.name,
        "rules": odds.game.rules,
        "sides": list(chosen.sides),
        "by": search.way.option,
        "handicap": list(figures),
        "even": gap <= EVEN,
        "gap": gap,
        **{key: getattr(odds, key) for key in ("win", "draw", "interval", "games", "basis", "model")},
        "tried": [
            {
                "by": its.way.option,
                "handicap": list(trial.figures),
                "win": trial.odds.win,
                "draw": trial.odds.draw,
            }
            for its in searches
            for trial in its.trials.values()
        ],
        "seconds": round(run.elapsed(), 6),
    }


def _ways(rules: SkillRules, by: str | None) -> list[Handicap]:
    if not (ways := rules.handicaps()):
        raise InputError(
            f"{rules.name} has no counters, distance or cards that would serve as a handicap. "
            f"`coupsur odds {rules.name} -r skill=...` shows how uneven it is"
        )
    if not (asked := [way for way in ways if by is None or way.option == by.strip().lower()]):
        raise InputError(
            f"a handicap in {rules.name} is by {' or '.join(way.option for way in ways)}, not by {excerpt(by or '')}"
        )
    return asked


class _Trial(NamedTuple):
    figures: Figures
    odds: SkillOdds
    gap: float


class _Search:
    """A search for the values of one handicap option, each found by bisection.

    It holds back the strongest players first, and helps the weakest if that is not enough. With more than two
    players, those of equal skill get the same value.
    """

    def __init__(self, chosen: Game, way: Handicap, run: Run, sampling: Sampling) -> None:
        self.way, self.trials = way, dict[Figures, _Trial]()
        self._game, self._run, self._sampling = chosen, run, sampling
        rules = require_skill(chosen.definition, "a handicap")
        kinds = list(zip(*(its for key, its in rules.figures.items() if key != way.option), strict=True))
        kinds = kinds if len(set(kinds)) > 1 else [(seat,) for seat in range(len(kinds))]
        self._groups = [
            [seat for seat, own in enumerate(kinds) if own == kind] for kind in dict.fromkeys(kinds)
        ]

    @property
    def best(self) -> _Trial:
        return min(self.trials.values(), key=lambda trial: trial.gap)

    def _trial(self, figures: Figures) -> _Trial:
        if figures not in self.trials:
            root = game(self._game, **{self.way.option: figures}).start
            odds = SkillAnalyst(root, self._run, "auto", self._sampling).odds(root)
            chances = [_chance(odds, group) for group in self._groups]
            gap = (max(chances) - min(chances)) / (sum(odds.win) or 1)
            self.trials[figures] = _Trial(figures, odds, max(gap, odds.draw * (odds.draw > _MOST_TIED)))
        return self.trials[figures]

    def settle(self) -> None:
        seats = len(self._game.sides)
        now = self._trial(
            _shared([1] * seats, self.way.total) if self.way.total else (self.way.even,) * seats
        )
        for _ in range(_MOST_PASSES):
            before = now
            for group in sorted(self._groups, key=lambda its: -_chance(before.odds, its)):
                if self.best.gap > _CLOSE:
                    now = self._levelled(now, group)
            if now is before:
                break
        if len(self._groups) == 2 and not (self.way.total or now.odds.games):
            self._look_around(now)

    def _look_around(self, now: _Trial) -> None:
        """Try neighbouring pairs of values. Steps are coarse, so a pair in a similar ratio may be more even.

        `settle` does this only when the odds need no simulation.
        """
        one, other = self._groups
        nearest = sorted(self.way.steps, key=lambda step: abs(step - now.figures[one[0]]))
        for step in nearest[1 : _NEIGHBOURS + 1]:
            if self.best.gap > EVEN and (moved := self._tried(now.figures, one, step)):
                self._levelled(moved, other)

    def _tried(self, figures: Figures, group: Sequence[int], figure: int) -> _Trial | None:
        try:
            return self._trial(self._with(figures, group, figure))
        except BadOption:  # such as more cards than the pack has
            return None

    def _levelled(self, now: _Trial, group: Sequence[int]) -> _Trial:
        """Vary the group's value, and return the trial in which its chance is nearest the mean."""

        def excess(trial: _Trial) -> float:
            return (_chance(trial.odds, group) - fmean(trial.odds.win)) / (sum(trial.odds.win) or 1)

        steps, own = list(self.way.steps), now.figures[group[0]]
        at = min(range(len(steps)), key=lambda place: abs(steps[place] - own))
        ahead = steps[at + 1 :] if excess(now) > 0 else steps[:at][::-1]
        found = _bisected(
            ahead,
            partial(self._tried, now.figures, group),
            lambda trial: excess(trial) * excess(now) <= 0 or trial.odds.draw > _MOST_TIED,
        )
        return min(
            [now, *found], key=lambda trial: (trial.odds.draw > _MOST_TIED, round(abs(excess(trial)), 6))
        )

    def _with(self, figures: Figures, group: Sequence[int], figure: int) -> Figures:
        others = [its for seat, its in enumerate(figures) if seat not in group]
        rest = iter(_shared(others, self.way.total - figure * len(group)) if self.way.total else others)
        return tuple(figure if seat in group else next(rest) for seat in range(len(figures)))


def _chance(odds: SkillOdds, group: Sequence[int]) -> float:
    return fmean(odds.win[seat] for seat in group)


def _bisected(
    steps: Sequence[int], tried: Callable[[int], _Trial | None], is_enough: Callable[[_Trial], bool]
) -> list[_Trial]:
    """Bisect for the first step that satisfies `is_enough`. Return the trials made on the way."""
    low, high, trials = 0, len(steps), []
    while low < high:
        trial = tried(steps[middle := (low + high) // 2])
        trials += [trial] if trial else []
        low, high = (low, middle) if trial is None or is_enough(trial) else (middle + 1, high)
    return trials


def _shared(weights: Sequence[int], total: int) -> Figures:
    """Split the total into whole numbers in about these proportions. The first shares get the remainder."""
    shares = [weight * total // sum(weights) for weight in weights]
    return tuple(share + (place < total - sum(shares)) for place, share in enumerate(shares))
