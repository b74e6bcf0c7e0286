"""Evaluate the moves of one position, in rounds that each improve on the last and can be cut short."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from coupsur.answers.contract import Analyst, Row
from coupsur.answers.solution import is_settled, value_text
from coupsur.answers.value_analyst import ValueAnalyst
from coupsur.explorer.wording import turn_sentence
from coupsur.languages.language import language
from coupsur.model.game import Position
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.sizes import DEFAULT_SECONDS, is_too_large
from coupsur.solvers.runtime.progress import Progress

_EARLY_ROUNDS = (0.3, 2.0)  # seconds
_LONGEST_ROUND = 1e6  # seconds; stands in for no limit, since `cut_short` needs a limit to work


class Appraisal(NamedTuple):
    rows: list[Row]
    status: str
    estimate: str = ""
    is_settled: bool = True  # whether more time would change nothing


def searches(engine: Engine) -> bool:
    """Whether the engine searches each position separately, rather than reading a table or a formula."""
    return engine.method not in ("exhaustive", "theory")


def rounds(analyst: Analyst, position: Position) -> list[float | None]:
    """The time limit of each round.

    An analyst that does not search has one round, None: the user's own limit.
    """
    if not isinstance(analyst, ValueAnalyst) or not searches(analyst.engine):
        return [None]
    is_hopeless = is_too_large(analyst.rules.fitted(position.state), position.state)
    last = analyst.run.seconds or (DEFAULT_SECONDS if is_hopeless else _LONGEST_ROUND)
    return [*(seconds for seconds in _EARLY_ROUNDS if 2 * seconds < last), last]


def is_unlimited(seconds: float | None) -> bool:
    """Whether a round goes on until every move is proven."""
    return seconds in (None, _LONGEST_ROUND)


def appraisals(
    analyst: Analyst, position: Position, seconds: float | None
) -> Generator[Appraisal | None, None, None]:
    """Run one round. Before each piece of work it starts the clock and yields None; last, it yields the
    result.

    A caller that stops at a None never starts that work. A call to `cut_short` after a None interrupts it.
    """
    if seconds is None:
        analyst.run.begin()
        yield None
        rows = analyst.move_rows(position)
        yield Appraisal(rows, analyst.status(position, rows))
        return
    with _quiet_limit(analyst, seconds if is_unlimited(seconds) else seconds / 2):
        analyst.run.begin()
        yield None
        rows = analyst.move_rows(position)
        found = Appraisal(rows, analyst.status(position, rows), is_settled=all(map(is_settled, rows)))
        if not found.is_settled and rows[0]["value"] != "win":
            analyst.run.begin()
            yield None
            found = _with_estimate(found, analyst.answer(position).to_dict(), position)
    yield found


def cut_short(analyst: Analyst) -> None:
    """Stop a search from another thread, by using up its time. It keeps what it has proven."""
    analyst.run.begin(spent=2 * _LONGEST_ROUND)


@contextmanager
def _quiet_limit(analyst: Analyst, seconds: float) -> Iterator[None]:
    """Set a temporary time limit, and turn off the progress display, since the explorer has its own."""
    run = analyst.run
    kept, (run.seconds, run.progress) = (run.seconds, run.progress), (seconds, Progress(None))
    try:
        yield
    finally:
        run.seconds, run.progress = kept


def _with_estimate(found: Appraisal, answer: Row, position: Position) -> Appraisal:
    if answer["proven"]:
        status = turn_sentence(position.game, position.to_move, value_text(answer), language("en"))
        return found._replace(status=status)
    guess = answer["estimate"] or {}
    if "best_move" not in guess:
        return found
    figures = ""
    if "score" in guess and "depth" in guess:
        figures = f", with a score of {guess['score']:+} at a depth of {guess['depth']}"
    return found._replace(estimate=f"Estimate, not a proof: {guess['best_move']} looks best{figures}.")
