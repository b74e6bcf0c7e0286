"""The outcome table and the strategy of a game of chance, as DataFrames. Both are exact, or refused."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from coupsur.answers.odds import Odds, of_chance, summary
from coupsur.frames.conditions import Condition
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import CHOOSE
from coupsur.games.contract.errors import CoupsurError, InputError, LimitError
from coupsur.games.contract.rules import as_states, words
from coupsur.model.game import Game, Position
from coupsur.model.loading import side_named
from coupsur.solvers.general.chance.outlook import EXACT
from coupsur.solvers.runtime.run import Run

if TYPE_CHECKING:
    import pandas as pd

    from coupsur.solvers.general.chance.chain import Chain

_BATCH = 1 << 14
_STAGES = np.array(["throw", "choose", "won", "tied"])
_TEXTS = {"position", "best_move"}


def table_batches(
    chosen: Game, where: str | None, run: Run, sample: int | None = None, seed: int = 0
) -> Iterator["pd.DataFrame"]:
    """A row for each position that the start can reach. There is at least one frame, perhaps empty."""
    rules = of_chance(chosen)
    names = [
        "position",
        "to_move",
        "stage",
        *_odds_names(chosen),
        "best_move",
        *rules.columns(words([rules.start])),
    ]
    condition = None if where is None else Condition(where, names)
    chain = _solved(chosen.start, run)
    nodes = np.arange(chain.graph.size)
    if condition:
        kept = [
            part[_meets(condition, chain, chosen, part)] for part in _batches(nodes, run, "Filtering rows")
        ]
        nodes = np.concatenate(kept)
    if sample is not None and sample < len(nodes):
        nodes = np.sort(np.random.default_rng(seed).choice(nodes, sample, replace=False))
    for part in _batches(nodes, run, "Reading rows"):
        yield _frame(_figures(chain, chosen, part) | _texts(chain, part), names)


def strategy_frame(
    chosen: Game, side: str | None, run: Run, position: Position | None = None
) -> "pd.DataFrame":
    """The best choice in each position that can arise when `side` follows the table, whatever the others do."""
    import pandas as pd

    root = chosen.position(position)
    seat = side_named(chosen, side or root.to_move)
    no_choice = f"nobody has a choice in {chosen.name} here, so there is no strategy. See `coupsur odds`."
    if not of_chance(chosen).choices:
        raise InputError(no_choice)
    chain = _solved(root, run)
    if not chain.policy:
        raise InputError(no_choice)
    graph = chain.graph
    is_mine = chain.is_choice & (graph.seats == seat)
    met = graph.following(np.arange(graph.size) == 0, (graph.chances > 0) | ~graph.by_edge(is_mine))
    names = ["position", "best_move", "chance"]
    frame = pd.concat(
        [
            _frame(_texts(chain, part) | {"chance": chain.ends[part, seat]}, names)
            for part in _batches(np.flatnonzero(met & is_mine), run, "Reading rows")
        ],
        ignore_index=True,
    )
    facts = {"side": chosen.sides[seat], "from": str(root), "chance": float(chain.ends[0, seat])}
    frame.attrs = {"game": chosen.name, "rules": chosen.rules} | facts | {"error_bound": chain.error}
    return frame


def file_frame(answers: Iterable[tuple[int, Odds | CoupsurError]]) -> "pd.DataFrame":
    """A row for each position of a file. One that cannot be answered has its `error`."""
    import pandas as pd

    rows = [
        {
            "line": line,
            "position": str(found.position),
            **summary(found),
            "best_move": found.best_move,
            "error": None,
        }
        if isinstance(found, Odds)
        else {"line": line, "error": str(found)}
        for line, found in answers
    ]
    return pd.DataFrame(rows, columns=list(max(rows, key=len)))


def _solved(root: Position, run: Run) -> "Chain":
    from coupsur.solvers.general.chance.chain import Chain

    chain = Chain(of_chance(root.game), [root.state], run)
    if chain.error > EXACT:
        raise LimitError(f"the best choices are not proven: a player might gain {chain.error:.2g} by others")
    return chain


def _batches(nodes: Array, run: Run, label: str) -> Iterator[Array]:
    with run.progress.task(label, len(nodes)) as task:
        for part in task.tallying(np.array_split(nodes, len(nodes) // _BATCH + 1)):
            run.check_time()
            yield part


def _odds_names(chosen: Game) -> list[str]:
    return [*(f"win_{side}" for side in chosen.sides), "draw", "endless", "expected_turns"]


def _figures(chain: "Chain", chosen: Game, nodes: Array) -> dict[str, Array]:
    graph, ends = chain.graph, chain.ends[nodes]
    turns = np.where(ends[:, -1] > 0, np.nan, chain.turns[nodes])
    return {
        "to_move": np.array(chosen.sides)[graph.seats[nodes]],
        "stage": _STAGES[graph.stages[nodes]],
        **dict(zip(_odds_names(chosen), [*ends.T, turns], strict=True)),
        **chain.rules.columns(graph.positions[nodes]),
    }


def _texts(chain: "Chain", nodes: Array) -> dict[str, Any]:
    rules, states = chain.rules, as_states(chain.graph.positions[nodes])
    best: list[str | None] = [None] * len(nodes)
    for row in np.flatnonzero(chain.graph.stages[nodes] == CHOOSE):
        best[row] = rules.name_choice(states[row], rules.legal_choices(states[row])[chain.branch[nodes[row]]])
    return {"position": [rules.write(state) for state in states], "best_move": best}


def _meets(condition: Condition, chain: "Chain", chosen: Game, nodes: Array) -> Array:
    columns = _figures(chain, chosen, nodes)
    if condition.columns & _TEXTS:
        columns |= {
            name: np.array([text or "" for text in its]) for name, its in _texts(chain, nodes).items()
        }
    return condition.may_hold(columns, len(nodes))


def _frame(columns: dict[str, Any], names: list[str]) -> "pd.DataFrame":
    import pandas as pd

    texts = {*_TEXTS, "to_move", "stage"}
    return pd.DataFrame({n: pd.array(columns[n], "string") if n in texts else columns[n] for n in names})
