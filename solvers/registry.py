"""Which solvers a game gets, by its traits and then by its family. Solvers are imported only when needed."""

from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeAlias

from coupsur.games.compiling.compiler import finish_imports
from coupsur.games.contract.deals import completed, is_fixed
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.skill import SkillRules, require_moves
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.runtime.clock import paused

Kind: TypeAlias = Literal["value", "odds", "skill"]


class Family(NamedTuple):
    """The solvers of a family of games, by name. All the names are under `coupsur.solvers`.

    `solver` is a module that may define `engine(rules, state, run, method)` and `table(rules, tiers, run)`.
    For a game with odds, it may define `odds_solver(rules, state, run, method, sampling)`, and
    `strategy_columns(rules, state, seat, run)`, which returns the columns of a strategy and its facts. Its
    `is_vast(rules, state)` says whether the engine may fail to finish a deal.

    Each of those functions may return None to leave the work to the general solvers.
    """

    solver: str | None = None
    verifier: str = "verification.parts:Parts"  # the class that reads its stored parts for `verify`
    proof_checker: str | None = None  # the class that checks the proofs that it writes
    # A module with `SENTENCES` for the family's own facts, and `written_line(moves, facts)`.
    wording: str | None = None
    enumerates_when_small: bool = False  # its solver switches to the exhaustive one where that is faster
    strategist: str | None = None  # a module with `playbook(engine, brief)`, which may return None
    marks: str | None = None  # a module with `marks(rules, root, side, run)`: a compact set, or None
    leaf_checker: str | None = None  # the function that searches on from where its strategies stop
    has_odds_too: bool = False  # its games have values, and its `odds_solver` simulates imperfect players


FAMILIES = {
    "heaps": Family("families.heaps.solver", enumerates_when_small=True),
    "take-away": Family("families.takeaway.solver", "families.takeaway.verifier:TakeAwayParts"),
    "pegs": Family(
        "families.pegs.solver", "families.pegs.verifier:PegParts", wording="families.pegs.wording"
    ),
    "hunt": Family(
        "families.hunt.solver",
        "families.hunt.verifier:HuntParts",
        strategist="families.hunt.strategist",
        marks="families.hunt.marks",
    ),
    "placement": Family(
        "families.placement.solver",
        proof_checker="families.placement.proof_checker:Checker",
        strategist="families.placement.strategist",
        leaf_checker="families.placement.proof_checker:movers_win",
    ),
    "packing": Family("families.packing.solver"),
    "memory": Family("families.memory.solver"),
    "lights": Family("families.lights.solver"),
    "towers": Family("families.towers.solver"),
    "tangram": Family("families.tangram.solver"),
    "klondike": Family("families.patience.klondike.solver"),
    "showdown": Family("families.showdown.solver"),
    "two-rows": Family("families.two_rows.solver", "families.two_rows.verifier:RowsParts", has_odds_too=True),
    "chemise": Family("families.battles.chemise", wording="families.battles.wording"),
    "conquerant": Family("families.battles.conquerant", wording="families.battles.wording"),
    "spiral": Family("families.card_boards.spiral"),
    "treasure": Family("families.card_boards.treasure"),
    "hands": Family("families.hands.solver"),
    "pyramide": Family("families.patience.pyramide.solver"),
    "monte-carlo": Family("families.patience.monte_carlo.solver"),
    "scoring": Family("families.aiming.scoring"),
    "plate": Family("families.aiming.plate"),
    "farthest": Family("families.aiming.farthest"),
    "flicking": Family("families.flicking.solver"),
    "slapping": Family("families.reflexes.slapping"),
    "cries": Family("families.reflexes.cries"),
    "greetings": Family("families.reflexes.greetings"),
    "corks": Family("families.reflexes.corks"),
    "words": Family("families.reflexes.words"),
    "winks": Family("families.guessing.winks"),
    "hiding": Family("families.guessing.hiding"),
    "induction": Family("families.guessing.induction"),
}


def family_of(rules: Rules | type[Rules]) -> Family:
    return FAMILIES.get(rules.family or "", Family())


def kind_of(rules: Rules, state: State | None = None) -> Kind:
    """The kind of answer that the game has, or that this position has.

    A deal with no luck left has a value.
    """
    is_certain = not traits_of(rules).is_uncertain or (state is not None and is_fixed(rules, state))
    return "value" if is_certain else odds_kind(rules)


def odds_kind(rules: Rules) -> Kind:
    """The kind of a game with odds: "skill" if they depend on a model of the players' abilities."""
    return "skill" if isinstance(rules, SkillRules) else "odds"


def require_kind(rules: Rules, kind: Kind, state: State | None = None) -> Rules:
    """Refuse a question that only the other kind of game can answer."""
    found = kind_of(rules, state)
    if found == kind or (kind == "odds" and (found == "skill" or family_of(rules).has_odds_too)):
        return rules
    require_moves(rules)
    if kind == "odds":
        raise InputError(
            f"{rules.name} has no dice and hides nothing, so it has a value and no odds. See `coupsur solve`."
        )
    if is_fixed(rules, completed(rules, rules.start, 0)):
        raise InputError(
            f"{rules.name} has no table of values, since it is solved one deal at a time. `coupsur solve` and "
            "`coupsur analyse` take a deal with every card named and no luck left, and `coupsur odds` takes any"
        )
    why = "is a game of chance" if traits_of(rules).chance else "has hidden information"
    raise InputError(f"{rules.name} {why}, so it has no values. `coupsur odds` gives its odds")


def load(name: str) -> Any:
    """Import `module` or `module:member` from under `coupsur.solvers`, with the clock stopped."""
    module, _, member = name.partition(":")
    with paused():
        finish_imports()
        found = import_module(f"coupsur.solvers.{module}")
    return getattr(found, member) if member else found
