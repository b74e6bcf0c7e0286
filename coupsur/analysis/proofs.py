"""Check the proof that `coupsur.solve(..., proof=FILE)` wrote."""

import json
import os
from typing import Any, Unpack

from coupsur.formats.text import MOST_BYTES, read_content
from coupsur.games.catalogue import find
from coupsur.games.contract.errors import BadProof, InputError
from coupsur.games.contract.moves import acting_seat
from coupsur.model.limits import Limits, start_run
from coupsur.solvers.contract import PROOF_FORMAT
from coupsur.solvers.registry import family_of, load

_FIELDS = {"game": str, "rules": dict, "position": str, "value": str, "moves": list, "tree": object}


def verify_proof(path: str | os.PathLike[str], **limits: Unpack[Limits]) -> dict[str, Any]:
    """Return what the file proves, as `coupsur verify --proof FILE --json` prints it, or raise BadProof."""
    run, content = start_run(limits), read_content(path, MOST_BYTES)
    try:
        proof = _parse(content)
        # Only the catalogue is asked, and no option names a file: a proof cannot have anything read or run.
        definition = find(proof["game"]).load()
        if not (checker_class := family_of(definition).proof_checker):
            raise BadProof(f"{definition.name} has no proofs")
        rules = definition(proof["rules"])
        state, won = rules.read(proof["position"]), proof["value"] == "win"
        checker = load(checker_class)(rules, state, proof["moves"], run)
        checker.check(won, proof["tree"])
    except (BadProof, InputError) as error:
        raise BadProof(f"{path} is not a valid proof: {error}") from None
    side = acting_seat(rules, state)
    return {
        "game": rules.name,
        "rules": rules.settings,
        "position": rules.write(state),
        "to_move": rules.sides[side],
        "value": proof["value"],
        "winner": rules.sides[side if won else 1 - side],
        "proven": True,
        "basis": "proof",
        "answers": checker.answers,
        "searched": len(checker.leaves),
        "seconds": round(run.elapsed(), 6),
    }


def _parse(content: bytes) -> dict[str, Any]:
    try:
        proof = json.loads(content)
    except (ValueError, RecursionError):
        raise BadProof("it is not JSON, or it is cut short") from None
    if not isinstance(proof, dict) or type(proof.get("format")) is not int or proof["format"] < 1:
        raise BadProof("it has no format version")
    if proof["format"] > PROOF_FORMAT:
        raise BadProof(
            f"it has format {proof['format']}, and this release reads up to {PROOF_FORMAT}. Upgrade coupsur"
        )
    for name, kind in _FIELDS.items():
        if name not in proof or not isinstance(proof[name], kind):
            raise BadProof(f"its field '{name}' is missing or of the wrong kind")
    if proof["value"] not in ("win", "loss"):
        raise BadProof("its value is neither win nor loss")
    if not all(isinstance(value, str) for value in proof["rules"].values()):
        raise BadProof("the values of its rules are not all text")
    return proof
