"""Klondike as other programs write it: Solvitaire's JSON, PySol's text, and the numbered deals of PySol FC.

docs/patience-files.md describes each. A reader checks only the form. The game then checks the cards.
"""

import json
import re
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from coupsur.games.contract.errors import InputError, UnreadablePosition, excerpt
from coupsur.games.equipment.cards import RANKS, UNKNOWN, read_card
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER
from coupsur.games.families.cards.notation import labelled_parts, labels_in, read_row

_JSON = re.compile(r"[\s\[]*\{")
_COLUMNS_KEY = "tableau piles"
_KEYS = (_COLUMNS_KEY, "stock", "waste", "foundations")
_HIDDEN = "##"  # how Solvitaire prints a card that lies face down

_PYSOL_LABELS = ("talon", "waste", "foundations", "founds", "freecells", "fc")
_SUIT_AND_RANK = re.compile(r"\b([SCHD])-(\w+)", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*pysol(?:fc)?\s*:\s*(?P<microsoft>ms)?(?P<number>.*)", re.IGNORECASE | re.DOTALL)
_LAST_DEAL, _LAST_MICROSOFT_DEAL = 10**20, 2**33 - 1


class Layout(NamedTuple):
    """The words of each pile, in our own order: the stock from its top, and the others from the covered end."""

    stock: list[int]
    waste: list[int]
    foundations: list[int]
    columns: list[list[int]]


class Format(NamedTuple):
    name: str
    options: str  # the options that match that program's rules
    read: Callable[[str, int], Layout]  # from the text, and the number of columns that the game has


def format_of(text: str) -> Format | None:
    """The other program's format that the text is in, or None for ours, which may also use `talon:`."""
    if _JSON.match(text):
        return Format("Solvitaire's JSON", "-r preset=standard", _solvitaire)
    options = "-r preset=standard, with -r draw=1 unless it is Klondike by Threes"
    if _NUMBERED.match(text):
        return Format("a deal of PySol", options, _numbered_deal)
    labels = labels_in(text)
    if "talon" in labels and not any(label[-1].isdigit() for label in labels):
        return Format("PySol's text", options, _pysol)
    return None


def _layout(stock: list[int], waste: list[int], foundations: list[int], columns: list[list[int]]) -> Layout:
    """Build a layout. The stock is all face down, since neither program records which cards were seen.

    Some files mark no card of a fresh deal as face down, so the covered cards are turned down here.
    """
    is_dealt = not waste and not foundations and list(map(len, columns)) == list(range(1, len(columns) + 1))
    if is_dealt and not any(word & FACE_DOWN for column in columns for word in column):
        columns = list(map(_as_dealt, columns))
    return Layout([word | FACE_DOWN for word in stock], waste, foundations, columns)


def _as_dealt(column: list[int]) -> list[int]:
    return [word | FACE_DOWN for word in column[:-1]] + [word & NUMBER for word in column[-1:]]


# Solvitaire


def _solvitaire(text: str, _: int) -> Layout:
    """Read Solvitaire's JSON, which lists every pile from the bottom, including the stock."""
    piles = _json_object(text)
    if "foundation" in piles:  # as lonelybot spells it
        piles["foundations"] = [*_listed(piles.get("foundations")), *_listed(piles.pop("foundation"))]
    if strays := [key for key in piles if key not in _KEYS]:
        raise UnreadablePosition(
            f"Solvitaire's Klondike has no {excerpt(strays[0])}. Its keys are {', '.join(map(repr, _KEYS))}"
        )
    if _COLUMNS_KEY not in piles:
        raise UnreadablePosition(f"the JSON has no '{_COLUMNS_KEY}'")
    founded = [
        its if isinstance(its, list) or not its else [its] for its in _listed(piles.get("foundations"))
    ]
    return _layout(
        _pile(piles.get("stock"))[::-1],
        _pile(piles.get("waste")),
        [word for pile in founded for word in _pile(pile)],
        list(map(_pile, _listed(piles[_COLUMNS_KEY]))),
    )


def _json_object(text: str) -> dict[str, Any]:
    try:
        found = json.loads(text.replace("/", " "))  # a workbook's cell has `/` for a line break
    except json.JSONDecodeError as error:
        near = excerpt(" ".join(text[max(error.pos - 20, 0) : error.pos + 20].split()))
        raise UnreadablePosition(f"the JSON is broken near {near}: {error.msg.lower()}") from None
    except (RecursionError, ValueError):
        raise UnreadablePosition("the JSON is too deep, or has too long a number") from None
    found, *others = found if isinstance(found, list) else [found]
    if others or not isinstance(found, dict):
        raise InputError("the JSON lists several positions: save it, and use `coupsur analyse --file`")
    return found


def _listed(value: Any) -> list[Any]:
    """A JSON value as a list. Solvitaire prints an empty pile as an empty string."""
    if value in (None, "") or isinstance(value, list):
        return value or []
    raise UnreadablePosition(f"the JSON has {excerpt(str(value), 30)} where a list should be")


def _pile(value: Any) -> list[int]:
    return [_solvitaire_card(str(name).strip()) for name in _listed(value)]


def _solvitaire_card(name: str) -> int:
    """Read a card.

    A suit in lower case means face down, and the jack, queen and king may be 11, 12 and 13.
    """
    spelt = re.sub(r"^1[123](?=[SCHDschd]$)", lambda rank: RANKS[int(rank[0]) - 1], name)
    card = UNKNOWN if name == _HIDDEN else read_card(spelt)
    return card | FACE_DOWN * (card == UNKNOWN or name[-1].islower())


# PySol


def _pysol(text: str, count: int) -> Layout:
    """Read PySol's text. The talon is listed from its top, and each line with no label is a column."""
    lines = re.split(r"[\n/|]", text.strip())
    parts = labelled_parts("\n".join(filter(labels_in, lines)), _PYSOL_LABELS)
    if read_row(parts.get("freecells", "") + parts.get("fc", "")):
        raise UnreadablePosition("Klondike has no free cells")
    tops = _SUIT_AND_RANK.sub(
        lambda top: "" if top[2] == "0" else top[2] + top[1],
        parts.get("foundations", "") + parts.get("founds", ""),
    )
    stock = read_row(parts.get("talon", ""))
    rows = [read_row(line.replace(":", " ")) for line in lines if not labels_in(line)]
    columns = list(filter(None, rows))
    if not columns:
        stock, columns = _unjoined(stock, count)
    if len(columns) < count:  # blank lines are then empty columns, and the last of them may have been trimmed
        columns = rows + [[] for _ in range(count - len(rows))]
    return _layout(stock, read_row(parts.get("waste", "")), read_row(tops), columns)


def _unjoined(words: list[int], count: int) -> tuple[list[int], list[list[int]]]:
    """Split a deal whose lines have run together, if its face-down cards show where the columns end."""
    bounds = list(accumulate(range(1, count + 1), initial=len(words) - count * (count + 1) // 2))
    columns = [words[start:end] for start, end in pairwise(bounds)]
    if bounds[0] >= 0 and columns == list(map(_as_dealt, columns)):
        return words[: bounds[0]], columns
    return words, []


def _numbered_deal(text: str, count: int) -> Layout:
    found = _NUMBERED.match(text)
    assert found
    number, last = found["number"].strip(), _LAST_MICROSOFT_DEAL if found["microsoft"] else _LAST_DEAL
    if not re.fullmatch("[0-9]{1,21}", number) or not 1 <= int(number) <= last:
        raise InputError(f"PySol has no deal {excerpt(number, 30)}: the numbers go from 1 to {last:,}")
    try:
        from pysol_cards.cards import CardRenderer
        from pysol_cards.deal_game import Game
        from pysol_cards.random_base import RandomBase
    except ImportError:
        raise InputError(
            'a numbered deal needs pysol-cards. In the coupsur folder, install it with: pip install ".[pysol]"'
        ) from None
    generator = RandomBase.DEALS_MS if found["microsoft"] else RandomBase.DEALS_PYSOLFC
    return _pysol(Game("klondike", int(number), generator).calc_layout_string(CardRenderer(True)), count)
