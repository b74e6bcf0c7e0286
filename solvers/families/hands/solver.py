"""Choose among the solvers of the games with hands. Each is imported when it is needed."""

from contextlib import suppress
from typing import Any

from coupsur.games.contract.deals import completed, is_fixed
from coupsur.games.contract.errors import InputError, LimitError, TimeUp
from coupsur.games.contract.rules import Rules, State
from coupsur.games.families.hands.rules import HandRules
from coupsur.solvers.contract import Engine
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.registry import load
from coupsur.solvers.runtime.run import Run

_MOST_CARDS_UNASKED, _MOST_NODES_UNASKED = 16, 3_000_000  # a larger game gets an equilibrium only on request
_MOST_NODES_LISTED = 30_000_000
_FACE_UP = {
    "trumps": "fast_engine:FastTrumps",
    None: "engine:FaceUp",
    "khol": "double_dummy.khol_engine:KholFaceUp",
}
_LONGEST_QUICK_STOCK = 24  # a Khol deal with a longer stock is slow to review


def _own(name: str) -> Any:
    return load(f"families.hands.{name}")


def engine(rules: HandRules, state: State, run: Run, method: str) -> Engine | None:
    if method != "auto":
        return None
    return _own(_FACE_UP.get(rules.double_dummy, "fast_engine:FastFaceUp"))(rules, run)


def is_vast(rules: HandRules, state: State) -> bool:
    """Whether a review of this deal needs a time limit."""
    if rules.double_dummy == "khol":
        return len(rules.spread(state).stock) > _LONGEST_QUICK_STOCK
    return bool(_own("engine:is_limited")(rules))


def odds_solver(rules: HandRules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if sampling.is_open:
        return _open_deals(rules, state, run, sampling)
    if rules.children(state) and (method == "exact" or sampling.exploitability is not None):
        solver = _own("equilibria:HandEquilibrium")(rules, state, run, sampling)
        if not solver.covers(state):
            raise InputError(
                "an equilibrium answers for the start, or for a player to move whose hand is named"
            )
        return solver
    is_played = method == "simulate" or sampling.simulates or sampling.policy or sampling.is_cap
    if not is_played and state == rules.undealt and len(rules.pack) <= _MOST_CARDS_UNASKED:
        with suppress(InputError):
            try:
                return _own("equilibria:HandEquilibrium")(rules, state, run, sampling, _MOST_NODES_UNASKED)
            except LimitError as error:
                if isinstance(error, TimeUp):
                    raise
    return _own("hidden:HiddenHands")(rules, state, run, sampling)


def _open_deals(rules: HandRules, state: State, run: Run, sampling: Sampling) -> OddsSolver:
    if is_fixed(rules, state):
        raise InputError(
            "--open shuffles the unknown cards, and here every card is named. `coupsur solve` proves this deal, and "
            "--seed chooses another sample"
        )
    if not is_fixed(rules, completed(rules, state, 0)):
        cause = "a blind draw is luck even then" if rules.has_luck else "a match has further deals"
        raise InputError(f"--open solves deals with every card known, but in {rules.name} {cause}")
    return _own("open_deals:OpenHands")(rules, run, sampling)


def strategy_columns(
    rules: HandRules, state: State, seat: int, run: Run
) -> tuple[dict[str, Any], dict[str, Any]]:
    solver = _own("equilibria:HandEquilibrium")(rules, state, run, Sampling(), _MOST_NODES_LISTED)
    return solver.strategy_columns(seat)


def tree_game(rules: HandRules, state: State) -> tuple[Rules, State, bool]:
    tree = _own("equilibria:TreeRules")(rules, state)
    return tree, tree.start, rules.can_cycle
