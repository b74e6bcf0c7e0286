"""Write the proof of a solution, for an engine that cannot write its own."""

from pathlib import Path

from coupsur.answers.solution import Solution
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.solvers.contract import Engine
from coupsur.solvers.registry import load


class ProofTooLarge(LimitError):
    """The value is proven, but its proof passes the limit on positions or on memory, so no file is written."""

    solution: Solution
    """The answer, which is still valid."""


def prove(solution: Solution, engine: Engine, path: Path) -> None:
    """Write the proof to `path`, and add the time taken to the solution's."""
    position, write_proof = solution.position, load("proofs.writer:write_proof")
    rules, hero = position.game.definition, position.game.sides.index(position.to_move)
    try:
        write_proof(rules, engine, position.state, hero, solution.value, solution.margin, path)
    except TimeUp as error:
        solution.facts["stopped"] = str(error)
    except LimitError as error:
        refusal = ProofTooLarge(f"no proof is written: {error}")
        refusal.solution = solution
        raise refusal from None
    finally:
        solution.seconds = round(engine.run.elapsed(), 6)
