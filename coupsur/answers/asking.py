"""`solve` and `odds`: the two questions that can be asked about one position."""

import os
from collections.abc import Sequence
from typing import Any, Unpack, cast

from coupsur.answers.odds import Odds
from coupsur.answers.registry import ANALYSTS, analyst_for
from coupsur.answers.skill_analyst import SkillAnalyst
from coupsur.answers.solution import Solution
from coupsur.formats.output import replacing
from coupsur.games.contract.errors import TimeUp
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, root_of
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.registry import odds_kind, require_kind
from coupsur.solvers.selection import check_exploitability


def solve(
    game_or_position: "GameLike | Position",
    position: str | Position | None = None,
    *,
    method: str = "auto",
    count: bool = False,
    shortest: bool = False,
    fewest_pegs: bool = False,
    grundy: bool = False,
    proof: str | os.PathLike[str] | None = None,
    exploitability: float | None = None,
    **limits: Unpack[Limits],
) -> Solution:
    """Find the value of a position, a best move and a best line. The position is the start by default.

    With no `time`, the search of a game that is too large to prove stops after 10 s, with an `estimate`. With
    more than two sides, the value is what the side to move can force against all the others.

    A game with chance or hidden information gets `Odds` instead; `odds` returns the same with the right type
    hint. A game of hand, speed or words gets `SkillOdds`, with where to aim or what to play. A deal in which
    every card is named is solved face up. A two-sided game with hidden information gets an equilibrium if its
    tree is small enough, and `exploitability` sets how close to an exact equilibrium is close enough.

    For solitaire, `count` adds the number of solutions, `shortest` gives a line of the fewest moves, and
    `fewest_pegs` settles how few pegs can be left, however long that takes. An impartial game that the last
    mover wins has a `grundy` value, which is None where it would take long, unless `grundy` asks for it.

    `proof` names a file to write, which `coupsur.verify_proof` checks. Where the proof would be too large,
    the error is `ProofTooLarge`, and its `solution` is the answer.
    """
    root = root_of(game_or_position, position)
    check_exploitability(root.game.definition, method, exploitability)
    analyst = analyst_for(root, start_run(limits), method, Sampling(exploitability=exploitability))
    asked = {"count": count, "shortest": shortest, "fewest_pegs": fewest_pegs, "grundy": grundy}
    extras: dict[str, Any] = {name: wanted for name, wanted in asked.items() if wanted}
    if proof is None:
        return cast(Solution, analyst.answer(root, extras))
    with replacing(proof) as draft:
        solution = cast(Solution, analyst.answer(root, extras | {"proof": draft}))
        if "stopped" in solution.facts or not solution.proven:
            raise TimeUp(f"the time limit came before the proof was whole, so {proof} is not written")
    solution.facts["proof"] = str(proof)
    return solution


def odds(
    game_or_position: "GameLike | Position",
    position: str | Position | None = None,
    *,
    method: str = "auto",
    games: int | None = None,
    seed: int = 0,
    policy: str | Sequence[str] | None = None,
    open: bool = False,
    **limits: Unpack[Limits],
) -> Odds:
    """Each seat's chance, the chance of a tie and the length of a game with chance or hidden information.

    The position is the start by default. `method` is `auto`, `exact` or `simulate`. A simulation plays `games` games
    from `seed`. Naming a `policy`, for all seats or for each, asks for a simulation under it. Hidden information is
    simulated unless the method is `exact`, which gives two sides their equilibrium.

    With `open`, each of `games` deals is solved with every card known. Those that a limit leaves open are `undecided`.
    """
    root = root_of(game_or_position, position)
    require_kind(root.game.definition, "odds")
    given = [policy] if isinstance(policy, str) else policy or []
    names = [name for text in given for name in text.replace(",", " ").split()]
    sampling = Sampling(games, seed, names, open, simulates=method not in ("exact", "exhaustive"))
    analyst = ANALYSTS[odds_kind(root.game.definition)](root, start_run(limits), method, sampling)
    return analyst.odds(root) if isinstance(analyst, SkillAnalyst) else cast(Odds, analyst.answer(root))
