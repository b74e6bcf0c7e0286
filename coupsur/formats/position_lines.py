"""Read positions that are written one per line, or drawn over several lines."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from coupsur.games.contract.errors import InputError, UnreadablePosition
from coupsur.games.contract.rules import Rules, State
from coupsur.games.equipment.drawing import SHEET_ERROR
from coupsur.games.equipment.drawing.lines import LINKS
from coupsur.games.families.grid.rules import GridRules

PADDING = ' \t,;"\xa0'
FENCE = re.compile(r"\s*```")

_MOST_ROWS_HELD = 5_000
_MOST_REMARKS_HELD = 5
_REMARK = re.compile(r'(?<![^\s,;"])(#|//).*|#\s*[^\W\d_]{3}[^/]*$')
_BESIDE_HASH_MARKS = re.compile(r'(?<![^\s,;"])(#\s+\w\w|//).*')
_ON_ONE_LINE = re.compile(r"/|:\S")

NumberedLine = tuple[int, str]
Reading = tuple[int, State | InputError]


class _Block(NamedTuple):
    """A run of adjacent lines, none of which is a position on its own."""

    rows: list[NumberedLine]
    remarks: list[str]  # the remarks just above it, which may explain the marks
    is_apart: bool  # whether a blank line stands above it


def read_line(rules: Rules, text: str) -> State | InputError:
    """Parse a line, or return the error.

    It is tried whole first, as `#` may be notation, then without its remark.
    """
    found = read_whole(rules, text)
    if isinstance(found, UnreadablePosition) and (bare := without_remark(rules, text)) not in (text, ""):
        return read_whole(rules, bare.strip(PADDING))
    return found


def from_lines(rules: Rules, lines: Iterator[NumberedLine]) -> Iterator[Reading]:
    ranks, held, is_first = rules.write(rules.start).count("/") + 1, list[_Block](), True
    for found in chain(_sorted_out(rules, lines, ranks), [None]):
        if isinstance(found, _Block):
            held.append(found)
        while held and (not isinstance(found, _Block) or len(held) > 2 * ranks + 3):
            readings = _from_blocks(rules, held, ranks, is_first)
            is_first &= not readings
            yield from readings
        if found and not isinstance(found, _Block):
            number, line, position = found
            if not (is_first and isinstance(position, UnreadablePosition) and is_title(line)):
                is_first = False
                yield number, position


def _sorted_out(
    rules: Rules, lines: Iterator[NumberedLine], ranks: int
) -> Iterator[_Block | tuple[int, str, State | InputError]]:
    block = _Block([], [], False)
    for number, whole in lines:
        is_blank = not whole.strip(PADDING) or bool(FENCE.match(whole))
        line = "" if is_blank else without_remark(rules, whole)
        found = read_line(rules, whole.strip(PADDING)) if line.strip(PADDING) else None
        is_row = isinstance(found, UnreadablePosition) and ranks > 1
        is_row = is_row and bool(LINKS.fullmatch(line) or not _ON_ONE_LINE.search(line))
        if block.rows and (not is_row or len(block.rows) == _MOST_ROWS_HELD // ranks * ranks):
            yield block
            block = _Block([], [], False)
        if is_row:
            block.rows.append((number, line))
        elif found is not None:
            yield number, line, found
        elif is_blank:
            block = block._replace(is_apart=True)
        else:
            block.remarks[:] = [*block.remarks, whole][-_MOST_REMARKS_HELD:]
    if block.rows:
        yield block


def _from_blocks(rules: Rules, blocks: list[_Block], ranks: int, is_first: bool) -> list[Reading]:
    """Pop the first block, and any blocks that complete its drawing, and parse them.

    If the rows do not make whole drawings, they are refused together.
    """
    first = blocks.pop(0)
    rows = first.rows
    while is_first and rows and is_title(rows[0][1]):
        rows = rows[1:]
    if not rows:
        return []
    if (readings := _drawings(rules, rows, first.remarks, ranks)) is not None:
        return readings
    joined, run, runs = list(rows), len(rows), int(len(rows) > 1)
    for count, block in enumerate(blocks, start=1):
        # Blank lines may space one drawing out, but two runs of rows are two drawings.
        before = 0 if block.is_apart else run
        run = before + len(block.rows)
        runs += before < 2 <= run
        joined += block.rows
        if runs > 1 or len(joined) > 2 * ranks + 3:
            break
        if len(joined) >= ranks and _fits(found := _drawn(rules, joined, first.remarks)):
            del blocks[:count]
            return [(rows[0][0], found)]
    if len(rows) == 1:
        return [(rows[0][0], read_whole(rules, rows[0][1].strip(PADDING)))]
    return [(rows[0][0], _drawn(rules, rows, first.remarks))]


def _drawings(rules: Rules, rows: list[NumberedLine], remarks: list[str], ranks: int) -> list[Reading] | None:
    """Parse these rows as drawings stacked one under another. None if they do not make whole drawings.

    A title, a ruler, lines of travel or the side to move may lengthen a drawing.
    """
    readings: list[Reading] = []
    start, length = 0, ranks
    while start < len(rows):
        longest = min(len(rows) - start, 2 * ranks + 3)
        tried = ((n, _drawn(rules, rows[start : start + n], remarks)) for n in range(longest, ranks - 1, -1))
        if fitting := next((its for its in tried if _fits(its[1])), None):
            length, found = fitting
        elif (len(rows) - start) % length or len(rows) == length:
            return None
        else:  # the rows divide evenly into drawings, so this drawing itself is faulty
            found = _drawn(rules, rows[start : start + length], remarks)
        readings.append((rows[start][0], found))
        start += length
    return readings


def _drawn(rules: Rules, rows: list[NumberedLine], remarks: list[str]) -> State | InputError:
    key = [f"// {remark}" for remark in remarks] if isinstance(rules, GridRules) else []
    text = "\n".join(chain(key, (line for _, line in rows)))
    found = read_whole(rules, text)
    if not isinstance(found, UnreadablePosition):
        return found
    numbers = [rows[0][0]] * (len(key) + 1) + [number for number, _ in rows]
    cause = re.sub(r"^cannot read the position (['\"]).*?(?<!\\)\1: ", "", str(found))
    cause = re.sub(
        r"^line (\d+)", lambda line: f"line {next(islice(numbers, int(line[1]), None), line[1])}", cause
    )
    return UnreadablePosition(f"cannot read the drawing on lines {rows[0][0]} to {rows[-1][0]}: {cause}")


def _fits(found: State | InputError) -> bool:
    return not isinstance(found, UnreadablePosition)


def without_remark(rules: Rules, line: str) -> str:
    if (
        ("#" not in line and "//" not in line)
        or SHEET_ERROR.search(line)
        or "\n" in line
        or line.startswith('{"')
    ):
        return line
    return (_BESIDE_HASH_MARKS if "#" in getattr(rules, "pieces", "") else _REMARK).sub("", line)


def is_title(line: str) -> bool:
    has_word = any(len(set(word)) > 3 for word in re.findall(r"[^\W\d_]+", SHEET_ERROR.sub("", line)))
    return (has_word and line.count("/") < 3) or line.strip(PADDING).lower() == "sep="


def read_whole(rules: Rules, text: str) -> State | InputError:
    try:
        return rules.read(text.removeprefix("'"))  # a leading ' stops a spreadsheet from converting text
    except InputError as error:
        return error.with_traceback(None)
