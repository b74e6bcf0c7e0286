"""The solvers of Le Conquérant, and the kernel that replays one of its tricks."""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import State
from coupsur.games.families.cards.battles import PLAYERS, SHUFFLES, Battle
from coupsur.games.families.cards.conquerant import DUEL_CARDS, is_decided, strongest, with_card
from coupsur.solvers.contract import Engine
from coupsur.solvers.families.battles.engine import engine_with
from coupsur.solvers.families.battles.odds import solver_for
from coupsur.solvers.families.battles.queues import (
    COUNTERS,
    GOING_ON,
    LAID,
    TABLE,
    TRICKS,
    TURNS,
    collect,
    held,
    lay,
    random_below,
)
from coupsur.solvers.families.battles.replay import Replayer
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run

_DUEL, _TURNED, _TAKER = range(COUNTERS, COUNTERS + 3)  # nonzero only in a game just loaded
_USUAL_GAMES = 100_000


@step
def _holding(data: Array, game: Array, least: int) -> int:
    seats = 0
    for seat in range(data[PLAYERS]):
        seats |= (held(game, seat) >= least) << seat
    return seats


@step
def _lay_each(game: Array, seats: int) -> None:
    while seats:
        lay(game, lowest(seats))
        seats &= seats - 1


@step
def _still_in(data: Array, game: Array, seats: int) -> int:
    """Compare the cards that `seats` have just laid.

    Return the seat that wins, or those that go on to a duel, as a mask.
    """
    shown = 0
    while seats:
        shown = with_card(shown, lowest(seats), game[TABLE + game[LAID] - popcount(seats)])
        seats &= seats - 1
    best = strongest(shown)
    if popcount(best) == 1:
        return best
    able = _holding(data, game, DUEL_CARDS)
    _lay_each(game, best & ~able & _holding(data, game, 1))
    return best & able


@step
def _round(data: Array, game: Array, seats: int) -> int:
    _lay_each(game, seats)
    game[TURNS] += 1
    return _still_in(data, game, seats)


@step
def _shuffle_table(game: Array) -> None:
    for last in range(TABLE + game[LAID] - 1, TABLE, -1):
        other = TABLE + random_below(game, last + 1 - TABLE)
        game[last], game[other] = game[other], game[last]


@step
def _ending(data: Array, game: Array) -> int:
    """The seat with the most cards, or the number of seats for a tie."""
    most = 0
    for seat in range(data[PLAYERS]):
        most = max(most, held(game, seat))
    leaders = _holding(data, game, most)
    return lowest(leaders) if popcount(leaders) == 1 else data[PLAYERS]


@kernel
def trick(data: Array, game: Array) -> int:
    seats = _still_in(data, game, game[_TURNED]) if game[_TURNED] else game[_DUEL] | game[_TAKER]
    game[_DUEL] = game[_TURNED] = game[_TAKER] = 0
    while popcount(seats) != 1:
        if seats:
            _lay_each(game, seats)
        else:
            seats = _holding(data, game, 1)
            if is_decided(data, seats):
                game[TRICKS] += game[LAID] > 0 and game[TURNS] > 0
                return _ending(data, game)
        seats = _round(data, game, seats)
    if data[SHUFFLES]:
        _shuffle_table(game)
    collect(game, lowest(seats))
    return GOING_ON


def engine(rules: Battle, state: State, run: Run, method: str) -> Engine:
    return engine_with(Replayer(rules, trick), run, method)


def odds_solver(rules: Battle, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    replayer = Replayer(rules, trick)
    return solver_for(replayer, replayer.sampled, _USUAL_GAMES, state, run, method, sampling)
