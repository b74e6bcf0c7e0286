"""Check stored scores against the rule that defines them: a position is worth its best move.

With remoteness, a table that passes is correct, by induction on the remoteness. With values only, that holds
only where play cannot cycle. The moves come from the game's own generator, and not from any solver.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import LOSS, ONGOING, Rules, State, as_states, words
from coupsur.solvers.general.calls import Kernels, bind
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, remoteness_of, value_of
from coupsur.solvers.verification.parts import MOST_FLAWS, Entries

_BATCH, _CHILDREN, _SPAN = 1 << 14, 1 << 17, 1 << 19

Picker = Callable[[int, int], Array]  # maps a range of the sample to the numbers of the positions in it


class Flaw(NamedTuple):
    tier: dict[str, Any]
    state: State | None
    problem: str


class _Tally(NamedTuple):
    win: int
    loss: int
    counted: int
    longest: int
    flaws: list[Flaw]


@kernel
def _expand(game: Kernels, positions: Array, most: int, children: Array, counts: Array, due: Array) -> int:
    """List the children of as many positions as fit, and return how many do. Score those that have none."""
    listed = 0
    for row in range(len(positions)):
        if listed + most > len(children):
            return row
        result, count = judge(game.outcome, game.data, positions[row]), 0
        if result == ONGOING:
            result, count = LOSS, generate(game.moves, game.data, positions[row], children[listed:])
        counts[row], due[row] = count, result * END
        listed += count
    return len(positions)


@kernel
def _follow(scores: Array, counts: Array, alternating: bool, due: Array) -> None:
    """Write to `due` the score that each position's children imply, or UNKNOWN if a child has no score."""
    first = 0
    for row in range(len(counts)):
        least, greatest = END, -END
        for score in scores[first : first + counts[row]]:
            least, greatest = min(least, score), max(greatest, score)
        first += counts[row]
        best = -least if alternating else greatest if greatest > 0 else -UNTIMED
        if counts[row]:
            due[row] = UNKNOWN if least == UNKNOWN else best - (best > UNTIMED) + (best < -UNTIMED)


def find_flaws(entries: Entries, wanted: int, pick: Picker, run: Run, task: Task) -> list[Flaw]:
    """Check `wanted` positions of a tier. If that is all of them, check the tier's counts too."""
    if wanted == entries.size and (found := entries.screen(task)):
        if not found.suspects and found.checked == wanted:
            return _miscounts(entries, _Tally(found.win, found.loss, found.counted, found.longest, []))
        task.advance(-found.checked)
        suspects = np.sort(np.array(found.suspects, np.int64))
        if flaws := _check_each(
            entries, len(suspects), lambda *ends: suspects[slice(*ends)], run, task
        ).flaws:
            return flaws
    total = _check_each(entries, wanted, pick, run, task)
    return total.flaws or (_miscounts(entries, total) if wanted == entries.size else [])


def _check_each(entries: Entries, wanted: int, pick: Picker, run: Run, task: Task) -> _Tally:
    rules = entries.table.rules
    entries.prepare(wanted)
    game, found = bind(rules, "moves", "outcome"), list[Flaw]()

    def check(start: int, stop: int) -> list[_Tally]:
        children = np.empty((_CHILDREN + len(rules.move_buffer()), rules.width), np.int64)
        tallies: list[_Tally] = []
        for first in range(start, stop, _BATCH):
            if run.stop[0] or len(found) >= MOST_FLAWS:
                break
            numbers = pick(first, min(first + _BATCH, stop))
            tallies.append(_check(entries, game, numbers, children))
            found.extend(tallies[-1].flaws)
            task.advance(len(numbers))
        return tallies

    size = int(np.clip(wanted // (4 * run.threads), 256, _SPAN))
    return _total(run.map_ranges(lambda *span: _total(check(*span)), wanted, size))


def _check(entries: Entries, game: Kernels, numbers: Array, children: Array) -> _Tally:
    rules, (positions, scores, weights) = entries.table.rules, entries.read(numbers)
    counts, due, done = np.empty(len(numbers), np.int64), np.empty(len(numbers), np.int32), 0
    while done < len(numbers):
        end = done + _expand(game, positions[done:], rules.max_moves, children, counts[done:], due[done:])
        listed = children[: counts[done:end].sum()]
        theirs = entries.look_up(listed) if len(listed) else due[:0]
        if rules.hero is not None:  # the hero's opponents are one party, and may move in a row
            turns = np.repeat(positions[done:end, rules.turn_word], counts[done:end])
            goes_on = (turns == rules.hero) == (listed[:, rules.turn_word] == rules.hero)
            theirs = np.where(goes_on & (theirs != UNKNOWN), -theirs, theirs)
        _follow(theirs, counts[done:end], len(rules.sides) > 1, due[done:end])
        done = end
    is_wrong = (scores != due if entries.is_timed else np.sign(scores) != np.sign(due)) | (due == UNKNOWN)
    wrong = np.flatnonzero(is_wrong)[:MOST_FLAWS]
    say = partial(_words, entries.is_timed)
    flaws = [
        Flaw(_tier(entries), state, f"it is stored as {say(scores[row])}, but its moves give {say(due[row])}")
        for row, state in zip(wrong, as_states(positions[wrong]), strict=True)
    ]
    sizes = np.abs(scores)
    longest = END - int(np.where(sizes > UNTIMED, sizes, END).min())
    return _Tally(
        int(weights @ (scores > 0)), int(weights @ (scores < 0)), int(weights.sum()), longest, flaws
    )


def _total(tallies: list[_Tally]) -> _Tally:
    return _Tally(
        sum(tally.win for tally in tallies),
        sum(tally.loss for tally in tallies),
        sum(tally.counted for tally in tallies),
        max((tally.longest for tally in tallies), default=0),
        [flaw for tally in tallies for flaw in tally.flaws],
    )


def _miscounts(entries: Entries, total: _Tally) -> list[Flaw]:
    count = entries.count
    figures = {
        "wins": (count.win, total.win),
        "draws": (count.draw, total.counted - total.win - total.loss),
        "losses": (count.loss, total.loss),
        # A family may record a goal that is already met as a win in one.
        "longest remoteness": (max(count.longest or 0, 1), max(total.longest * entries.is_timed, 1)),
    }
    if count.longest_at is not None:
        example = remoteness_of(int(entries.table.probe(words([count.longest_at]))[0]))
        plies = 0 if example is None else max(example, 1)  # a draw is an example of nothing
        figures["example of the longest remoteness"] = (count.longest or 1, plies)
    return [
        Flaw(
            _tier(entries), None, f"its record gives {recorded:,} for its {name}, and its positions {found:,}"
        )
        for name, (recorded, found) in figures.items()
        if recorded != found
    ]


def _tier(entries: Entries) -> dict[str, Any]:
    return dict(zip(entries.table.rules.tier_columns, entries.count.tier, strict=True))


def _words(is_timed: bool, score: int) -> str:
    if score == UNKNOWN:
        return "no value"
    plies = remoteness_of(int(score)) if is_timed else None
    return f"a {value_of(int(score))}" + ("" if plies is None else f" in {plies}")


def causes_first(rules: Rules, flaws: list[Flaw]) -> list[Flaw]:
    """Sort the flaws so that causes come first: one wrong value also makes its parents look wrong."""
    wrong = {rules.class_of(flaw.state) for flaw in flaws if flaw.state is not None}

    def is_upset(flaw: Flaw) -> bool:
        return flaw.state is None or any(
            rules.class_of(child) in wrong for child in rules.children(flaw.state)
        )

    return sorted(flaws, key=is_upset)
