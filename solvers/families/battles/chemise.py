"""The solvers of Chemise, and the kernel that replays one of its tricks."""

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import State
from coupsur.games.families.cards.battles import Battle
from coupsur.solvers.contract import Engine
from coupsur.solvers.families.battles.engine import engine_with
from coupsur.solvers.families.battles.odds import solver_for
from coupsur.solvers.families.battles.packed_deals import PackedDeals
from coupsur.solvers.families.battles.queues import (
    CARDS,
    GOING_ON,
    IS_NAMING,
    LAID,
    SEAT,
    TABLE,
    TRICKS,
    TURNS,
    collect,
    held,
    lay,
    take_back,
)
from coupsur.solvers.families.battles.replay import Replayer
from coupsur.solvers.families.battles.search import LongGames
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run

_USUAL_GAMES = 1_000_000


@step
def _owed(game: Array) -> int:
    """The cards that the last attack on the table still asks for."""
    owed = 0
    for index in range(game[LAID]):
        owed = game[TABLE + index] or max(owed - 1, 0)
    return owed


@kernel
def trick(data: Array, game: Array) -> int:
    seat = game[SEAT]
    if game[IS_NAMING]:  # the last card has not been answered yet, so it is laid again
        take_back(game, seat)
        game[IS_NAMING] = 0
    elif not game[LAID] and not held(game, 1 - seat):
        return seat
    owed = _owed(game)
    while held(game, seat):
        asked = lay(game, seat)
        game[TURNS] = game[CARDS]
        if asked or not owed:
            seat, owed = 1 - seat, asked
        elif owed > 1:
            owed -= 1
        else:
            game[SEAT] = 1 - seat
            collect(game, 1 - seat)
            return GOING_ON
    game[TRICKS] += game[LAID] > 0 and game[TURNS] > 0
    return 1 - seat


def engine(rules: Battle, state: State, run: Run, method: str) -> Engine:
    return engine_with(Replayer(rules, trick), run, method)


def odds_solver(rules: Battle, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    replayer = Replayer(rules, trick)
    return solver_for(replayer, PackedDeals(replayer).sampled, _USUAL_GAMES, state, run, method, sampling)


def long_games(rules: Battle, run: Run, seed: int) -> LongGames:
    return LongGames(Replayer(rules, trick), run, seed)
