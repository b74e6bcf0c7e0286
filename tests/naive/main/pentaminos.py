"""Pentaminos: lay any unused piece on empty cells; covering the board with all of them wins."""

import re
from functools import cache

VARIANTS = [
    {"size": "3x5", "pieces": "PUV"},
    {"size": "4x5", "pieces": "LPTY", "flips": "no"},
    {"size": "2x7", "pieces": "L*2O"},
    {"board": "_###_/#####/##_##/###__", "pieces": "LPU"},
    {"size": "3x3", "pieces": "A=##/#_*2 B=###"},
    {},
]

DRAWINGS = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "#./#./#./##",
    "N": ".#/.#/##/#.",
    "O": "##/##",
    "P": "##/##/#.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": ".#/##/.#/.#",
    "Z": "##./.#./.##",
}


def cells(drawing, marks):
    return {(r, c) for r, row in enumerate(drawing.split("/")) for c, mark in enumerate(row) if mark in marks}


def at_origin(points):
    top, left = min(points)
    return frozenset((r - top, c - left) for r, c in points)


@cache
def piece_set(pieces, flips):
    """{letter: (copies, orientations)}"""
    found = {}
    for letter, drawing, copies in re.findall(r"([A-Z])(?:=([#_./]+))?(?:\*(\d+))?", pieces):
        shape, turns = cells(drawing or DRAWINGS[letter], "#"), set()
        for _ in range(4):
            shape = {(c, -r) for r, c in shape}
            turns.add(at_origin(shape))
            if flips == "yes":
                turns.add(at_origin({(r, -c) for r, c in shape}))
        found[letter] = int(copies or 1), turns
    return found


def unused(position, rules):
    return {
        letter: turns
        for letter, (copies, turns) in piece_set(rules["pieces"], rules["flips"]).items()
        if position.count(letter) < copies * len(next(iter(turns)))
    }


def moves(position, rules):
    rows, empty, found = position.split("/"), cells(position, "."), {}
    for letter, turns in unused(position, rules).items():
        for turn in turns:
            for top, left in empty:
                covered = {(top + r, left + c) for r, c in turn}
                if covered <= empty:
                    name = "".join(f"{chr(ord('a') + c)}{len(rows) - r}" for r, c in sorted(covered))
                    found[f"{letter}:{name}"] = "/".join(
                        "".join(letter if (r, c) in covered else mark for c, mark in enumerate(row))
                        for r, row in enumerate(rows)
                    )
    return found


def result(position, rules):
    return "loss" if "." in position or unused(position, rules) else "win"
