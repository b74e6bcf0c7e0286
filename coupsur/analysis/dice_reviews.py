"""Go over a played game of chance: what each throw brought, and what each choice cost."""

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from coupsur.answers.odds import of_chance
from coupsur.formats.move_files import given_moves
from coupsur.games.contract.dice import CHOOSE, SEAT, STAGE, WON, Move
from coupsur.games.contract.errors import IllegalMove
from coupsur.games.contract.rules import State
from coupsur.model.game import Position
from coupsur.solvers.general.chance.outlook import EXACT, Solver, worth
from coupsur.solvers.general.chance.simulation import Simulation
from coupsur.solvers.general.chance.solver import solver_for
from coupsur.solvers.runtime.run import Run

if TYPE_CHECKING:
    import pandas as pd

GAMES_A_POSITION = 2000


def split_moves(text: str) -> list[str]:
    """A bare number is a throw. One with a full stop or a bracket numbers the moves, and is passed over."""
    words = (re.sub(r"^\d+[.)]+(?!0$)|\.0$", "", word.strip("\"'")) for word in re.split(r"[\s,;|]+", text))
    return [word for word in words if word and word != "sep="]


def reviewed(
    root: Position, moves: str | Iterable[str], file: str | os.PathLike[str] | None, run: Run
) -> dict[str, Any]:
    """The object that `coupsur review --json` prints."""
    rules = of_chance(root.game)
    played = _replayed(root, split_moves(moves if isinstance(moves, str) else " ".join(moves)), file)
    solver, _ = solver_for(rules, root.state, run, games=GAMES_A_POSITION)
    states = [root.state, *(move.child for move in played)]
    with run.progress.task("Reviewing moves", len(states)) as task:
        outlooks = [solver.outlook(state) for (state,) in task.tallying([state] for state in states)]
    exact = all(outlook.error is not None and outlook.error <= EXACT for outlook in outlooks)
    rows = []
    for ply, (state, move) in enumerate(zip(states, played, strict=False), start=1):
        before, after, seat = outlooks[ply - 1].ends, outlooks[ply].ends, state[SEAT]
        is_mistake = exact and state[STAGE] == CHOOSE and worth(before)[seat] - worth(after)[seat] > EXACT
        rows.append(
            {
                "ply": ply,
                "side": rules.sides[seat],
                "move": move.name,
                "kind": "choice" if state[STAGE] == CHOOSE else "throw",
                "before": float(before[seat]),
                "chance": float(after[seat]),
                "win": after[:-2].tolist(),
                "mistake": bool(is_mistake),
                "better": _best(solver, state) if is_mistake else None,
                "position": rules.write(move.child),
            }
        )
    last = states[-1]
    return {
        "game": root.game.name,
        "rules": root.game.rules,
        "position": str(root),
        "sides": list(rules.sides),
        "moves": rows,
        "over": last[STAGE] >= WON,
        "winner": rules.sides[last[SEAT]] if last[STAGE] == WON else None,
        "exact": exact,
        "policy": solver.policy,
        "games": GAMES_A_POSITION if isinstance(solver, Simulation) else None,
        "seconds": round(run.elapsed(), 6),
    }


def review_frame(found: dict[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    from coupsur.answers.odds import flat

    frame = pd.DataFrame([flat(row, found["sides"]) for row in found["moves"]]).astype({"better": "string"})
    frame.attrs = {key: value for key, value in found.items() if key != "moves"}
    return frame


def _best(solver: Solver, state: State) -> str:
    return solver.rules.branches(state)[solver.choose(state)].name


def _replayed(root: Position, typed: list[str], file: str | os.PathLike[str] | None) -> list[Move]:
    rules, played = of_chance(root.game), list[Move]()
    names = {name.lower() for name in (*rules.throws, *rules.choices)}
    for place, text in given_moves(typed, file, split_moves, names):
        try:
            played.append(rules.find_move(played[-1].child if played else root.state, text))
        except IllegalMove as error:
            raise IllegalMove(f"{place}: {error}") from None
    return played
