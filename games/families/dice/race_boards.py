"""Read the special squares of a race board, as an owner of the box types them or a spreadsheet saves them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.equipment.letters import plain

MOST_SQUARES, MOST_WAIT = 10_000, 9
START = 0  # as a link's destination: the start, wherever that is

_UP = {"ladder", "web", "echelle", "toile"}
_DOWN = {"snake", "chute", "chain", "chaine", "serpent"}
_FILLERS = {"from", "to", "de", "a", "vers", "square", "case", "turn", "tour", "and", "et"}
_WORDS = {
    **dict.fromkeys(["last", "finish", "end", "length", "arrivee"], "last"),
    **dict.fromkeys(["again", "rejoue"], "again"),
    **dict.fromkeys(["miss", "passe"], "miss"),
    **dict.fromkeys(["start", "depart"], str(START)),
    **dict.fromkeys(_UP, "up"),
    **dict.fromkeys(_DOWN, "down"),
    "prison": "prison",
}
_FROM = {"from", "start", "square", "source", "de", "depart", "case"}
_TO = {"to", "end", "target", "destination", "effect", "a", "vers", "arrivee"}
_ENTRY = re.compile(r"(up|down) |last (\d+) |(\d+) (?:(\d+|again|last)|(miss|prison) (\d+)) ")
_COMMENT = re.compile(r"//|#(?![a-z/0]+[!?][,;\t]|n/a)")  # but not a spreadsheet's error, such as #REF!
_FORMS = "write a link as '4 14', or else '9 again', '31 miss 1', '52 prison 2' or 'last 63'"


@dataclass
class RaceBoard:
    last: int
    links: dict[int, int] = field(default_factory=dict)
    effects: dict[int, tuple[str, int]] = field(default_factory=dict)  # again, miss or prison, with its turns

    def __str__(self) -> str:
        entries = {square: f"{square}-{end}" for square, end in self.links.items()}
        entries |= {s: f"{s} {kind} {turns or ''}".strip() for s, (kind, turns) in self.effects.items()}
        return ", ".join([f"last {self.last}", *(entries[square] for square in sorted(entries))])

    def destination(self, square: int) -> int:
        """Where a piece that lands on this square ends up, after following any chain of links."""
        seen = [square]
        while square in self.links:
            if (square := self.links[square]) in seen:
                raise InputError(f"the links go round in a circle: {' to '.join(map(str, [*seen, square]))}")
            seen.append(square)
        return square


def read_layout(text: str, last: int) -> RaceBoard:
    """Read a board's special squares. `last` is the final square, unless the text gives another."""
    layout, lines, lasts = RaceBoard(last), dict[int, int](), set()
    for line, square, kind, amount in _entries(text):
        if kind == "last":
            lasts.add(square)
            continue
        if kind in ("miss", "prison") and not 1 <= amount <= MOST_WAIT:
            raise InputError(f"line {line}: a player waits from 1 to {MOST_WAIT} turns, not {amount}")
        is_repeated = (
            layout.links.get(square) == amount
            if kind == "link"
            else layout.effects.get(square) == (kind, amount)
        )
        if square in lines and not is_repeated:
            raise InputError(
                f"line {line}: square {square} already has another rule, on line {lines[square]}"
            )
        lines[square] = line
        if kind == "link":
            layout.links[square] = amount
        else:
            layout.effects[square] = kind, amount
    if not lines and not lasts:
        raise InputError(f"no special square is given: {_FORMS}")
    layout.last = max(lasts, default=last)
    if len(lasts) > 1 or not 2 <= layout.last <= MOST_SQUARES:
        raise InputError(f"a board has one last square, from 2 to {MOST_SQUARES:,}")
    for square, line in lines.items():
        if not 1 <= square < layout.last or layout.links.get(square, 0) > layout.last:
            raise InputError(
                f"line {line}: a special square lies from 1 to {layout.last - 1}, and a link ends by "
                f"{layout.last}. For a longer board, add a line such as 'last 120'"
            )
        layout.destination(square)
    return layout


def _entries(text: str) -> Iterator[tuple[int, int, str, int]]:
    """Each entry's line, square, kind and amount."""
    lines, has_begun = _lines(text)
    for number, line in lines:
        tokens = _tokens(line)
        is_known = all(token.isdigit() or token in _WORDS.values() for token in tokens)
        is_title = not is_known and not tokens[0].isdigit() and sum(map(str.isdigit, tokens)) < 2
        if is_title and not has_begun and tokens[0] != "last" and not re.search(r"[,;\t]\s*\d{1,3}\b", line):
            continue
        spelled, at, way = "".join(f"{token} " for token in tokens), 0, None
        if spelled.endswith(("up ", "down ")):  # the kind, in a column after the squares
            spelled = "".join(f"{token} " for token in [tokens[-1], *tokens[:-1]])
        while at < len(spelled):
            entry = _ENTRY.match(spelled, at)
            if not entry or re.search(r"(?:^|[,;\t(])\s*-\d|\d[.]\d*[1-9]", line):
                raise InputError(f"line {number}: cannot read {excerpt(line.strip())}: {_FORMS}")
            at, has_begun = entry.end(), has_begun or not entry[1]
            if entry[1]:
                way = entry[1]
            elif entry[2]:
                yield number, int(entry[2]), "last", 0
            elif entry[4] and entry[4].isdigit():
                square, end = int(entry[3]), int(entry[4])
                if way and (way == "up") != (end > square):
                    raise InputError(
                        f"line {number}: {square} to {end} does not go {way}; "
                        "write first the square that a piece lands on"
                    )
                yield number, square, "link", end
            else:
                yield number, int(entry[3]), entry[4] or entry[5], int(entry[6] or 0)


def _tokens(line: str) -> list[str]:
    found = re.findall(r"\d{1,9}|[^\W\d_]+", re.sub(r"(?<=\d)\.0+\b", "", line))
    words = [word if word in _WORDS else word.removesuffix("s") or word for word in found]
    return [_WORDS.get(word, word) for word in words if word not in _FILLERS]


def _lines(text: str) -> tuple[list[tuple[int, str]], bool]:
    """The numbered lines, without accents or comments, and whether there was a header.

    Under a header, only the two columns for the start and the end of a link are kept.
    """
    lines = [(n, line.lstrip("\ufeff")) for n, line in enumerate(plain(text).splitlines(), start=1)]
    for at, (_, header) in enumerate(lines):
        delimiter = max(",;\t|", key=header.count)
        names = [name.strip(" \"'#") for name in header.split(delimiter)]
        wanted = [next((n for n, name in enumerate(names) if name in kind), None) for kind in (_FROM, _TO)]
        if None not in wanted and not re.search(r"\b\d", header):
            above = [(n, line) for n, line in lines[:at] if re.match(r"\W*(last\W*)?\d+\b", line)]
            rows = [
                (n, _row(n, line, delimiter, wanted, len(names)))
                for n, line in lines[at + 1 :]
                if line != header
            ]
            return [(n, _COMMENT.split(line)[0]) for n, line in above + rows], True
    return [(n, _COMMENT.split(line)[0]) for n, line in lines], False


def _row(number: int, line: str, delimiter: str, columns: list[int | None], width: int) -> str:
    if delimiter not in line or _COMMENT.match(line.lstrip()):
        return line
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None
    if any(cell.strip() for cell in cells[width:]):
        raise InputError(f"line {number} has more cells than the header")
    return ",".join(cells[column] for column in columns if column is not None and column < len(cells))
