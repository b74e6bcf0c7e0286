"""A proof of each start that is proven by search, and an index that says which are checked and which do not fit.

A proof that is there already is checked again and kept. Remove its file to have it written anew. The index
records the SHA-256 of each file that passed, so that other results can quote the check without repeating it.
"""

from pathlib import Path

import pandas as pd

import coupsur
from results.checks import CHECKED_PROOF, check_start

SOURCES = ("games/games.csv", "variants/starts.csv", "armies/small_boards.csv")
MOST_BYTES = 2 << 20  # of one file
MOST_SECONDS = 1800  # to solve one start and write its proof
ELSEWHERE = {("golomb", "default"): "../golomb/proof_8x8.json"}
COLUMNS = ("game", "rules", "value", "winner", "status", "file", "bytes", "answers", "searched", "sha256")
SEARCHES = ("alpha-beta", CHECKED_PROOF)


def starts() -> list[dict[str, str]]:
    rows = pd.concat(map(coupsur.result, SOURCES)).fillna({"rules": "default", "winner": ""})
    rows = rows[rows.method.isin(SEARCHES)].drop_duplicates(["game", "rules"])
    return rows.sort_values(["game", "rules"])[list(COLUMNS[:4])].to_dict("records")


def game_of(start: dict[str, str]) -> coupsur.Game:
    pairs = [] if start["rules"] == "default" else start["rules"].split()
    return coupsur.game(start["game"], **dict(pair.split("=", 1) for pair in pairs))


def check(start: dict[str, str], path: Path) -> dict[str, object]:
    """The file must hold, and be a proof of this start, of its value and of its winner."""
    found = check_start(game_of(start), path)
    if (found["value"], found["winner"] or "") != (start["value"], start["winner"]):
        raise coupsur.BadProof(f"{path} proves a {found['value']}, which is not what results/ says: {start}")
    return {"bytes": path.stat().st_size} | {key: found[key] for key in ("answers", "searched", "sha256")}


def row(start: dict[str, str], folder: Path) -> dict[str, object]:
    options = [] if start["rules"] == "default" else [start["rules"]]
    stem = "_".join([start["game"], *options]).translate(str.maketrans("-= ", "___"))
    name = ELSEWHERE.get((start["game"], start["rules"]), f"{stem}.json")
    if not (path := folder / name).exists():
        try:
            coupsur.solve(game_of(start), method="alpha-beta", proof=path, time=MOST_SECONDS)
        except coupsur.ProofTooLarge:
            return {**start, "status": "too large"}
        except coupsur.TimeUp:
            return {**start, "status": "too slow"}
        if (size := path.stat().st_size) > MOST_BYTES:
            path.unlink()
            return {**start, "status": "too large", "bytes": size}
    return {**start, "status": "checked", "file": name, **check(start, path)}


def make(folder: Path) -> None:
    rows = pd.DataFrame([row(start, folder) for start in starts()]).reindex(columns=COLUMNS)
    rows.convert_dtypes().to_csv(folder / "index.csv", index=False)
