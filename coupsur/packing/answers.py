"""The answers about a packing puzzle, which `Puzzle` and `coupsur pack` both give."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from coupsur.games.contract.errors import TimeUp
from coupsur.games.equipment.figures import Figure, Placed
from coupsur.games.equipment.polyominoes import GAP
from coupsur.packing.solution import Packing
from coupsur.packing.spec import PuzzleSpec
from coupsur.solvers.families.packing.packer import Packer


class PackingAnswer(NamedTuple):
    fields: dict[str, Any]  # the object that `--json` prints
    packing: Packing | None


def first_packing(spec: PuzzleSpec) -> Packing | None:
    added = _completion(spec.packer())
    return None if added is None else _packing(spec.figure, added)


def next_placement(spec: PuzzleSpec) -> str | None:
    return _hint(spec.figure, _completion(spec.packer()))


def each_packing(figure: Figure, packer: Packer, oriented: bool) -> Iterator[Packing]:
    # A packer that finds the puzzle impossible at once may have no `problem`, so read it only after a
    # packing.
    as_placed = cache(lambda placement: packer.problem.as_placed(placement))
    for batch in packer.packings(oriented):
        for placements in batch.tolist():
            yield _packing(figure, map(as_placed, placements))


def one_answer(spec: PuzzleSpec, count: bool, hint: bool) -> PackingAnswer:
    """One packing, with the counts and a hint if they are wanted. Running out of time raises nothing."""
    packer, added, stopped = spec.packer(), None, None
    # Report the engine that counts, even if another one then finds the packing.
    asked: dict[str, Any] = {"solutions": None, "oriented": None, "engine": packer.engine} if count else {}
    try:
        if count:
            asked["solutions"], asked["oriented"] = packer.count()
        if not count or asked["oriented"]:
            added = _completion(packer)
    except TimeUp as error:
        stopped = error
    if hint:
        asked["hint"] = _hint(spec.figure, added)
    packing = None if added is None else _packing(spec.figure, added)
    return PackingAnswer(_fields(spec.figure, packer, packing, stopped) | asked, packing)


def each_answer(spec: PuzzleSpec, oriented: bool) -> Iterator[PackingAnswer]:
    """Yield an answer for each packing.

    If there is none, or time runs out, a last answer without one says so.
    """
    figure, packer, packing = spec.figure, spec.packer(), None
    try:
        for packing in each_packing(figure, packer, oriented):
            yield PackingAnswer(_fields(figure, packer, packing), packing)
        if packing is None:
            yield PackingAnswer(_fields(figure, packer, None), None)
    except TimeUp as error:
        yield PackingAnswer(_fields(figure, packer, None, error), None)


def _completion(packer: Packer) -> list[Placed] | None:
    """Pieces that finish the figure, or None if it is proven that none do."""
    found = packer.first()
    return None if found is None else [packer.problem.as_placed(placement) for placement in found]


def _packing(figure: Figure, added: Iterable[Placed]) -> Packing:
    return Packing(figure, tuple(sorted([*figure.placed, *added])))


def _hint(figure: Figure, added: list[Placed] | None) -> str | None:
    added = [piece for piece in added or () if piece.name != GAP]
    return figure.name_placed(min(added, key=lambda piece: piece.points)) if added else None


def _fields(
    figure: Figure, packer: Packer, packing: Packing | None, stopped: TimeUp | None = None
) -> dict[str, Any]:
    fields = {
        "figure": figure.name,
        "engine": packer.engine,
        "proven": stopped is None,
        "seconds": round(packer.run.elapsed(), 6),
        "solution": packing and str(packing),
        "placements": packing and packing.placements,
        "basis": "proof" if stopped is None else "search",
    }
    if stopped:
        fields["stopped"] = str(stopped)
    elif packing is None:
        fields["reason"] = packer.obstacle or "the search has ruled out every arrangement"
    return fields
