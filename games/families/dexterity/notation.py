"""Positions that are written in named parts, such as `first: 0,-120 40,80; turn: second`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.sides import side_called

Spot: TypeAlias = tuple[float, float]  # mm to the right of the table's centre, and away from the first player

_NAME = re.compile(r"(?<![^\s;,|\"])([^\W\d]\w*)[ \xa0]?[:=]")
_REMARK = re.compile(r"(?:#|//).*|^\s*```.*", re.MULTILINE)
_FIGURE = r"[+-]?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)"
_SPOT = re.compile(rf"\(?({_FIGURE})(?:, *({_FIGURE}))?\)?(\*?)(?:[,;]?\s+|[,;]?$|;|(?<=\)),)")
_PADDING = ' \t\n;,|"\xa0'
_FRENCH = {"tour": "turn", "reste": "left", "balle": "ball", "ballon": "ball", "main": "hand"}


def part_names(text: str) -> list[str]:
    return _NAME.findall(_REMARK.sub("", text))


def parts_of(
    text: str, names: Sequence[str], sides: Sequence[str], example: str, also: Mapping[str, str] = {}
) -> dict[str, str]:
    """Split a position into the text of each named part.

    `also` maps other spellings to the names. A line of words above the parts is skipped as a title.
    """
    before, *pieces = _NAME.split(_REMARK.sub("", text.replace("\N{MINUS SIGN}", "-")))
    title, _, stray = before.rpartition("\n")
    if not pieces or stray.strip(_PADDING) or re.search(r"[0-9],", title):
        raise UnreadablePosition(f"cannot read the position {excerpt(text.strip())}: write it as `{example}`")
    parts: dict[str, str] = {}
    for typed, content in zip(pieces[::2], pieces[1::2], strict=True):
        seat = side_called(sides, typed)
        name = {**_FRENCH, **also}.get(typed.lower(), typed.lower()) if seat is None else sides[seat]
        if name not in names:
            raise UnreadablePosition(
                f"a position has no part {excerpt(typed)}. Its parts are {', '.join(names)}"
            )
        if name in parts:
            raise UnreadablePosition(f"the position gives `{name}:` twice. For several, use `analyse --file`")
        parts[name] = content.strip(_PADDING)
    return parts


def written_parts(parts: Mapping[str, Iterable[object]]) -> str:
    """Write the named parts on one line, leaving out those that are empty."""
    texts = {name: " ".join(map(str, items)) for name, items in parts.items()}
    return "; ".join(f"{name}: {text}" for name, text in texts.items() if text)


def seat_named(text: str, sides: Sequence[str]) -> int:
    if (seat := side_called(sides, text)) is None:
        raise UnreadablePosition(f"{excerpt(text)} is not a seat. The seats are {', '.join(sides)}")
    return seat


def counts_of(
    parts: Mapping[str, str], name: str, usual: Sequence[int], most: Sequence[int]
) -> tuple[int, ...]:
    """Read a part that has a whole number for each seat, or return `usual` if it is missing."""
    if name not in parts:
        return tuple(usual)
    words = re.split(r"[\s,]+|(?<=[0-9])-", parts[name])
    if len(words) != len(usual) or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        wanted = "a whole number" if len(usual) == 1 else f"a whole number for each of the {len(usual)} seats"
        raise UnreadablePosition(f"`{name}:` takes {wanted}, and not {excerpt(parts[name])}")
    for count, limit in zip(map(int, words), most, strict=True):
        if count > limit:
            raise ImpossiblePosition(f"`{name}:` is at most {limit:,} under these rules, and not {count:,}")
    return tuple(map(int, words))


def spots_of(text: str, *, takes_stars: bool = False, takes_one: bool = False) -> list[tuple[Spot, bool]]:
    """Read each `x,y`, and whether a star follows it. With `takes_one`, a single number is read as `y`."""
    spots, at = [], 0
    while at < len(text):
        found = _SPOT.match(text, at)
        if not found or (found[3] and not takes_stars) or (found[2] is None and not takes_one):
            raise UnreadablePosition(
                f"cannot read {excerpt(text[at:], 30)}: a place is `x,y` in mm, as in 40,-120.5, and a space parts two"
            )
        x, y = ("0", found[1]) if found[2] is None else found.group(1, 2)
        spots.append(((round(float(x), 1), round(float(y), 1)), bool(found[3])))
        at = found.end()
    return spots


def written_spot(spot: Sequence[float]) -> str:
    return ",".join(f"{round(figure, 1) + 0:g}" for figure in spot[:2])
