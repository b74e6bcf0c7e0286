"""The only two ways to quote a proof: check its file, or read the record of a check of the same bytes."""

import hashlib
from functools import cache
from pathlib import Path

import coupsur
from results.answers import Row, Unfounded

INDEX = "proofs/index.csv"
INDEX_FOLDER = Path(__file__).parent / "proofs"
CHECKED_PROOF = "checked proof"  # the method of a start whose value is taken from the checker


def digest(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise Unfounded(f"cannot read the proof {path}: {error.strerror}") from None


def check_start(game: coupsur.Game, path: Path) -> Row:
    """What the checker finds in a file that must prove this game's start, with the file's `sha256`."""
    found = _checked(path.resolve(), digest(path))
    claim = [found[key] for key in ("game", "rules", "position", "to_move")]
    if claim != [game.name, game.rules, str(game.start), game.start.to_move]:
        raise coupsur.BadProof(f"{path} does not prove the start of {game.name}. It is about {claim}")
    return found


@cache
def _checked(path: Path, sha256: str) -> Row:
    """Several makers quote Golomb's proof, whose check takes a minute, so a run checks the same bytes once."""
    found = coupsur.verify_proof(path)
    if digest(path) != sha256:
        raise Unfounded(f"{path} changed while it was being checked")
    return found | {"sha256": sha256}


def recorded_check(name: str, rules: str) -> Row | None:
    """The index's row for a start whose proof was checked, or None if it has none. The file must be unchanged."""
    for row in coupsur.result(INDEX).to_dict("records"):
        if (row["game"], row["rules"], row["status"]) == (name, rules, "checked"):
            if digest(INDEX_FOLDER / row["file"]) != row.get("sha256"):
                raise Unfounded(
                    f"{row['file']} is not the file that was checked: run `python -m results proofs`"
                )
            return row
    return None
