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
_MOST_TIED = 0.5  # of the games. A game that nobody wins is no fair one
_CLOSE = 0.04  # a gap at which the other players' figures are left alone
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
    """The handicap that makes a game of hand, speed or words as even as it can be, as `coupsur handicap --json` has it.

    `by` names the option to vary. Without it, the game's own are tried in turn until one is even. `handicap` is what
    to give that option, `gap` is what is left between the best and the worst share of the wins, and `tried` has every
    trial. Among more than two, players of one skill share a figure, and their chance is their mean.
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
    """The strongest players are held back first, and if that is not enough, the weakest are helped.

    Among more than two, players of one skill get one figure. Each figure is found by bisection.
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
        """Steps are coarse, so two other figures in about the same ratio may be more even. Each trial must be quick."""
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
        """The trial in which the group's chance is nearest to the mean of all."""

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
    """The trials on the way to the first step that is enough."""
    low, high, trials = 0, len(steps), []
    while low < high:
        trial = tried(steps[middle := (low + high) // 2])
        trials += [trial] if trial else []
        low, high = (low, middle) if trial is None or is_enough(trial) else (middle + 1, high)
    return trials


def _shared(weights: Sequence[int], total: int) -> Figures:
    """Whole shares of the total, in about these proportions. The earlier ones get what is left over."""
    shares = [weight * total // sum(weights) for weight in weights]
    return tuple(share + (place < total - sum(shares)) for place, share in enumerate(shares))
