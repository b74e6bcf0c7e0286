"""Lay out a game of Klondike, for a picture or for the terminal."""

import re
from collections.abc import Iterator, Mapping

from coupsur.games.equipment.cards import GAP, NAMES, SUITS, SYMBOLS, UNKNOWN
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER
from coupsur.games.families.cards.klondike import FIRST_COLUMN, MOST_COLUMNS
from coupsur.games.families.cards.klondike_moves import FOUNDATION
from coupsur.games.families.cards.notation import write_row
from coupsur.games.families.cards.patience import DRAW_CARDS
from coupsur.games.families.cards.picture import Place
from coupsur.games.families.cards.rules import Piles

# The offset from one card of a fan to the next.
_UNDER_A_BACK, _UNDER_FACE_DOWN, _UNDER_FACE_UP, _ACROSS = 0.14, 0.33, 0.4, 0.56
_FIRST_FOUNDATION, _COUNTS, _NAMES, _COLUMNS = 3.3, 0.62, 1.0, 1.62  # one x, and three y
_ASIDE = 0.08  # a pile's cell is offset from its last card's, so that the arrow keys reach both
_MOST_FANNED = 3  # of the cards that are drawn
_SPREAD = 1.05  # from column to column

_MANY_UNKNOWN = re.compile(rf"\?\?(?: \?\?){{{MOST_COLUMNS - 1},}}")  # more than a column can hide


def lines(piles: Piles, counters: Mapping[str, int]) -> str:
    """The position with one pile per line, in a form that `read` accepts."""
    rows = {name: write_row(pile) or "-" for name, pile in piles.items()}
    rows["stock"] = _MANY_UNKNOWN.sub(lambda run: f"??*{run[0].count('??')}", rows["stock"])
    if len(drawn := _drawn(piles)) > 1:
        rows["hand" if "hand" in piles else "waste"] += f"  # {NAMES[drawn[-1]]} is on top"
    rows |= {name: str(value) for name, value in counters.items()}
    width = max(map(len, rows))
    return "\n".join(f"{name:>{width}}: {row}" for name, row in rows.items())


def places(piles: Piles, counters: Mapping[str, int]) -> Iterator[Place]:
    stock, drawn = piles["stock"], _drawn(piles)
    yield Place(0, 0, UNKNOWN if stock else GAP, cell=DRAW_CARDS)
    yield Place(0, _COUNTS, label=str(len(stock)))
    yield Place(_SPREAD, 0, GAP)
    yield from (_card(_SPREAD + _ACROSS * x, 0, word) for x, word in enumerate(drawn[-_MOST_FANNED:]))
    if len(drawn) > _MOST_FANNED:
        yield Place(_SPREAD, _COUNTS, label=f"+{len(drawn) - _MOST_FANNED}")
    for suit, letter in enumerate(SUITS):
        x = _FIRST_FOUNDATION + suit
        yield Place(x, 0, GAP, f"{SYMBOLS[suit]}\N{VARIATION SELECTOR-15}")
        top = _top(piles, letter)
        yield Place(x, 0 if top is None else _ASIDE, cell=FOUNDATION + letter)
        if top is not None:
            yield _card(x, 0, top)
    if "pass" in counters:
        yield Place(_FIRST_FOUNDATION + 3, _COUNTS, label=f"pass: {counters['pass']}")
    for number, name in enumerate(list(piles)[FIRST_COLUMN:]):
        yield from _column(_SPREAD * number, name, piles[name])


def _column(x: float, name: str, pile: list[int]) -> list[Place]:
    cards, y = [], _COLUMNS
    for word in pile:
        cards.append(_card(x, y, word))
        y += (
            _UNDER_A_BACK
            if word & NUMBER == UNKNOWN
            else _UNDER_FACE_DOWN
            if word & FACE_DOWN
            else _UNDER_FACE_UP
        )
    end = Place(x, cards[-1].y + _ASIDE, cell=name) if cards else Place(x, y, GAP, cell=name)
    return [Place(x, _NAMES, label=name), end, *cards]


def _card(x: float, y: float, word: int) -> Place:
    return Place(x, y, word, cell=NAMES[word] if word < GAP else "")


def _drawn(piles: Piles) -> list[int]:
    """The drawn cards, ordered so that the playable one is last."""
    return piles["hand"][::-1] if "hand" in piles else piles["waste"]


def _top(piles: Piles, suit: str) -> int | None:
    return max((card for card in piles["foundations"] if SUITS[card % 4] == suit), default=None)


def move_cells(move: str) -> list[str]:
    """The card, and the pile that it goes to. A card that chance names has no cell."""
    card, _, target = move.partition("-")
    if not target:
        return [DRAW_CARDS] * (move == DRAW_CARDS)
    return [card, target + card[1] * (target == FOUNDATION)]


def clicked_cells(piles: Piles, move: str) -> list[str]:
    """The cells to click. A target pile that holds cards is clicked on its last card."""
    card, _, target = move.partition("-")
    last = _top(piles, card[1]) if target == FOUNDATION else next(reversed(piles.get(target, [])), None)
    return move_cells(move) if last is None else [card, NAMES[last]]
