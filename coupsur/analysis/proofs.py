"""Check the proof that `coupsur.solve(..., proof=FILE)` wrote."""

import json
import os
import shlex
from typing import Any, Unpack

from coupsur.formats.text import MOST_BYTES, read_content
from coupsur.games.catalogue import find
from coupsur.games.contract.errors import BadProof, InputError, excerpt
from coupsur.games.contract.moves import acting_seat
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.traits import traits_of
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.contract import GENERAL_PROOF_FORMAT
from coupsur.solvers.proofs.checker import Checker
from coupsur.solvers.proofs.goals import goals_of
from coupsur.solvers.registry import family_of, load, require_kind
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import VALUES

_CLAIM = {"game": (str,), "rules": (dict,), "position": (str,), "value": (str,)}
_FIELDS = {  # by format, with the types that each may have
    1: _CLAIM | {"moves": (list,), "tree": (list, int, type(None))},
    2: _CLAIM
    | {"in_catalogue": (bool,), "to_move": (str,), "margin": (int, type(None)), "strategies": (list,)},
}


def verify_proof(
    path: str | os.PathLike[str], name: "GameLike | None" = None, **limits: Unpack[Limits]
) -> dict[str, Any]:
    """Return what the file proves, as `coupsur verify --proof FILE --json` prints it, or raise BadProof.

    A proof names its game. If that is a game of your own, pass it as `name`, with the proof's options.
    """
    run, content = start_run(limits), read_content(path, MOST_BYTES)
    try:
        proof = _parse(content)
    except BadProof as error:
        raise _invalid(path, error) from None
    with paused():
        given = _given_rules(path, proof, name)
    try:
        # Look the game up only in the catalogue, and read no option as a file name, so that a proof cannot
        # cause a file to be read or run.
        rules = given or _catalogue_rules(proof)
        require_kind(rules, "value", state := rules.read(proof["position"]))
        side, counts = (_check_tree if proof["format"] == 1 else _check_strategies)(rules, state, proof, run)
    except (BadProof, InputError) as error:
        raise _invalid(path, error) from None
    winner = {"win": side, "loss": 1 - side if len(rules.sides) == 2 else None}.get(proof["value"])
    return {
        "game": rules.name,
        "rules": rules.settings,
        "position": rules.write(state),
        "to_move": rules.sides[side],
        "value": proof["value"],
        **({"margin": proof["margin"]} if traits_of(rules).points else {}),
        "winner": None if winner is None else rules.sides[winner],
        "proven": True,
        "basis": "proof",
        **counts,
        "seconds": round(run.elapsed(), 6),
    }


def _invalid(path: str | os.PathLike[str], error: Exception) -> BadProof:
    return BadProof(f"{path} is not a valid proof: {error}")


def _given_rules(
    path: str | os.PathLike[str], proof: dict[str, Any], name: "GameLike | None"
) -> Rules | None:
    """The rules that the user passed, or None to use the catalogue's.

    The proof's options are only compared with those of a user's game, never passed to it.
    """
    options = "".join(f" -r {shlex.quote(f'{key}={value}')}" for key, value in proof["rules"].items())
    named = excerpt(proof["game"] + options, 400)
    if name is None:
        if proof["format"] > 1 and not proof["in_catalogue"]:
            raise InputError(f"{path} is for a game of your own, {named}, so give the file of that GAME too")
        return None
    rules = game(name).definition
    is_users = provenance_of(rules) is not None
    if rules.name == proof["game"] and not is_users and not rules.given:
        return None
    if (rules.name, rules.settings) != (proof["game"], proof["rules"]):
        raise InputError(f"{path} is for another game or other rules: {named}")
    if is_users:
        load("admission").check_promises(require_kind(rules, "value"), needs_unmoves=lambda: False)
    return rules


def _catalogue_rules(proof: dict[str, Any]) -> Rules:
    definition = find(proof["game"]).load()
    if proof["format"] == 1:
        _tree_checker(definition)
    return definition(proof["rules"])


def _tree_checker(rules: Rules | type[Rules]) -> Any:
    if not (checker := family_of(rules).proof_checker):
        raise BadProof(f"{rules.name} has no proofs of format 1")
    return load(checker)


def _check_tree(rules: Rules, state: State, proof: dict[str, Any], run: Run) -> tuple[int, dict[str, Any]]:
    """Return the side to move, and what was checked."""
    if proof["value"] == "draw":
        raise BadProof("its value is neither win nor loss")
    checker = _tree_checker(rules)(rules, state, proof["moves"], run)
    checker.check(proof["value"] == "win", proof["tree"])
    return acting_seat(rules, state), {"answers": checker.answers, "searched": len(checker.leaves)}


def _check_strategies(
    rules: Rules, state: State, proof: dict[str, Any], run: Run
) -> tuple[int, dict[str, Any]]:
    """Like `_check_tree`. If the position does not record the side to move, the proof's claim is used."""
    side = rules.sides.index(proof["to_move"]) if proof["to_move"] in rules.sides else None
    if side is None or rules.side_to_move(state) not in (side, None):
        raise BadProof(f"{excerpt(proof['to_move'])} is not the side to move in its position")
    checker = Checker(rules, state, run)
    checker.check(goals_of(rules, side, proof["value"], proof["margin"]), proof["strategies"])
    counts = {"positions": checker.positions, "answers": checker.answers, "searched": checker.searched}
    if type(rules).forbids is Rules.forbids:
        return side, counts
    note = "A proof knows no earlier moves, so the rule that bars a move because of them is left out."
    return side, counts | {"note": note}


def _parse(content: bytes) -> dict[str, Any]:
    try:
        proof = json.loads(content)
    except (ValueError, RecursionError):
        raise BadProof("it is not JSON, or it is cut short") from None
    if not isinstance(proof, dict) or type(proof.get("format")) is not int or proof["format"] < 1:
        raise BadProof("it has no format version")
    if proof["format"] > GENERAL_PROOF_FORMAT:
        raise BadProof(
            f"it has format {proof['format']}, and this release reads up to {GENERAL_PROOF_FORMAT}. Upgrade coupsur"
        )
    for name, kinds in _FIELDS[proof["format"]].items():
        if name not in proof or type(proof[name]) not in kinds:
            raise BadProof(f"its field '{name}' is missing or of the wrong kind")
    if proof["value"] not in VALUES:
        raise BadProof("its value is none of win, draw and loss")
    if not all(isinstance(value, str) for value in proof["rules"].values()):
        raise BadProof("the values of its rules are not all text")
    return proof
