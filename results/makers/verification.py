"""A record of `verify` over the whole of both hunt tables: every checksum, and every value and remoteness."""

import hashlib
import json
from pathlib import Path

import pandas as pd

import coupsur

GAMES = ("bagh-chal", "au-coin")


def digest(table: Path) -> str:
    """Of the checksums of all the table's files. It tells whether another copy is the one that was checked."""
    records = sorted(table.glob("scores-*/part.json"))
    checksums = {path.parent.name: json.loads(path.read_text())["checksums"] for path in records}
    return hashlib.sha256(json.dumps(checksums, sort_keys=True).encode()).hexdigest()


def row(name: str) -> dict[str, object]:
    """`verify` raises at any fault, so a row is written only for a table that passed."""
    coupsur.stats(name)
    found = coupsur.verify(name)
    if found["checked"] != found["stored"] or found["checksums_only"] or "note" in found:
        raise SystemExit(f"the table of {name} has parts with no remoteness, or parts that were not checked")
    table = Path(found["table"])
    counts = {key: found[key] for key in ("parts", "files", "bytes", "stored", "checked")}
    outcome = {"faults": len(found["faults"]), "seconds": round(found["seconds"])}
    return {"game": name, "table": table.name, **counts, **outcome, "sha256": digest(table)}


def make(folder: Path) -> None:
    pd.DataFrame(map(row, GAMES)).to_csv(folder / "hunts.csv", index=False)
