"""The pentomino packings of each rectangle, and of every 8×8 square with four symmetric holes."""

import csv
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import coupsur
from results.answers import Row, Unfounded
from results.makers.chance import write

Cell = tuple[int, int]

RECTANGLES = ("6x10", "5x12", "4x15", "3x20")
LAST = 7
CELLS = list(product(range(LAST + 1), repeat=2))


def images(cell: Cell) -> list[Cell]:
    """The cell under each of the square's eight symmetries."""
    return [(r, c) for a, b in (cell, cell[::-1]) for r in (a, LAST - a) for c in (b, LAST - b)]


def symmetric_holes() -> Iterator[tuple[tuple[Cell, ...], int]]:
    """Each set of four holes that some turn or reflection keeps, once, and how many symmetries keep it."""
    sent = {cell: images(cell) for cell in CELLS}
    for holes in combinations(CELLS, 4):
        turned = [tuple(sorted(image)) for image in zip(*map(sent.__getitem__, holes), strict=True)]
        if turned.count(holes) > 1 and holes == min(turned):
            yield holes, turned.count(holes)


def counted(figure: str) -> Row:
    answer = coupsur.pack(figure, progress=False).to_dict(count=True)
    if answer["basis"] != "proof":
        raise Unfounded(f"the count of the packings of {figure} is not complete")
    return {key: answer[key] for key in ("solutions", "oriented", "engine")}


def make_rectangles(folder: Path) -> None:
    write(folder / "rectangles.csv", [{"size": size} | counted(size) for size in RECTANGLES])


def make(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    make_rectangles(folder)
    with (folder / "squares_with_holes.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["holes", "symmetries", "solutions", "oriented", "figure"])
        for holes, symmetries in symmetric_holes():
            ranks = ("".join("#."[(r, c) in holes] for c in range(LAST + 1)) for r in range(LAST + 1))
            figure = "/".join(ranks)
            answer = counted(figure)
            names = " ".join(sorted(f"{'abcdefgh'[c]}{LAST + 1 - r}" for r, c in holes))
            writer.writerow([names, symmetries, answer["solutions"], answer["oriented"], figure])
