"""How the cards of a booklet are ordered, so that a reader can find a position. A card shows one position.

A card also stands for the positions that are equivalent to its own. A `Filing` chooses which of them the card
shows, sorts the cards under headings, explains that order to the reader, and gives the look-up box its data.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.traits import traits_of
from coupsur.games.equipment.board import EMPTY, letters
from coupsur.games.families.grid.rules import GridRules
from coupsur.languages.language import Language

_CARDS_A_HEADING = 29  # with the heading, that is 30 cells: whole rows of 2, 3, 5 or 6


class StrategyCard(NamedTuple):
    state: State
    move: str
    worth: str


class Division(NamedTuple):
    """Cards under one heading, which may be empty."""

    heading: str
    cards: Sequence[StrategyCard]


class Filing:
    """The default filing, for any game: cards are sorted by their written positions, as in a dictionary."""

    def __init__(self, rules: Rules, spoken: Language, merged: bool) -> None:
        """`merged` says whether a card stands for its images too."""
        self.rules, self.spoken = rules, spoken
        self.merged = merged and (rules.max_images > 1 or rules.family == "heaps")

    def images(self, card: StrategyCard) -> Iterator[StrategyCard]:
        """Each position that the card stands for, with the same move in it. The card's own is first."""
        yield card
        if self.merged:
            rules, seen = self.rules, {card.state}
            children = rules.images_of(rules.read_move(card.state, card.move))
            for state, child in zip(rules.images_of(card.state), children, strict=True):
                if state not in seen:
                    seen.add(state)
                    yield StrategyCard(state, rules.name_move(state, child), card.worth)

    def shown(self, card: StrategyCard) -> StrategyCard:
        """The image of the card that is printed: the first in the filing's order."""
        return min(self.images(card), key=self.key)

    def key(self, card: StrategyCard) -> list[Any]:
        parts = re.split(r"([0-9]+)", self.rules.write(card.state).lower())
        return [int(part) if number % 2 else part for number, part in enumerate(parts)]

    def sections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        cards = sorted(cards, key=self.key)
        runs = _runs(cards)
        ends = [[self.rules.write(run[end].state) for end in (0, -1)] for run in runs]
        headings = [
            self.spoken.say("From `{first}` to `{last}`", first=first, last=last) for first, last in ends
        ]
        return list(map(Division, headings, runs))

    def subsections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        return [Division("", cards)]

    def directions(self) -> list[str]:
        """How to find a card, step by step."""
        steps = [
            self.spoken.say("The cards are in the dictionary order of their positions, with numbers by size.")
        ]
        if self.merged:
            steps.append(
                self.spoken.say(
                    "A card also stands for the mirror images of its position, and shows the first in that order."
                )
            )
        return steps

    def lookup_data(self, cards: Sequence[StrategyCard]) -> dict[str, Any]:
        """For lookup_box.js. An entry is a position, the move in it, and the number of its card."""
        entries = [
            [self.rules.write(image.state), image.move, number]
            for number, card in enumerate(cards)
            for image in self.images(card)
        ]
        return {"kind": "text", "entries": entries}


class HeapFiling(Filing):
    def images(self, card: StrategyCard) -> Iterator[StrategyCard]:
        """Only the card itself.

        Heaps have too many orderings to list, so the look-up box sorts what is typed.
        """
        yield card

    def shown(self, card: StrategyCard) -> StrategyCard:
        if not self.merged:
            return card
        heaps = sorted(zip(card.state, self.rules.read_move(card.state, card.move), strict=True))
        before, after = zip(*heaps, strict=True)
        return StrategyCard(before, self.rules.name_move(before, after), card.worth)

    def sections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        return [Division("", sorted(cards, key=lambda card: (-sum(card.state), card.state)))]

    def subsections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        return [
            Division(self.spoken.say("Counters: `{count}`", count=count), list(its))
            for count, its in groupby(cards, lambda card: sum(card.state))
        ]

    def directions(self) -> list[str]:
        sorting = self.spoken.say(
            "Sort the rows by length first. The shortest is then row a, even if it is empty."
        )
        order = self.spoken.say(
            "Count the counters to find the heading. Under it, the cards are in the order of row a, then of row b, "
            "and so on."
        )
        return [f"{sorting} {order}" if self.merged else order]

    def lookup_data(self, cards: Sequence[StrategyCard]) -> dict[str, Any]:
        """Each entry also has the size of the heap played and the number taken.

        Numbers are sent as strings.
        """
        entries = []
        for number, card in enumerate(cards):
            heaps = zip(card.state, self.rules.read_move(card.state, card.move), strict=True)
            size, left = next(heap for heap in heaps if heap[0] != heap[1])
            entries.append([self.rules.write(card.state), card.move, number, str(size), str(size - left)])
        most = max([len(card.state) for card in cards] + [len(self.rules.start), 26])
        return {"kind": "heaps", "entries": entries, "rows": list(map(letters, range(most)))}


class GridFiling(Filing):
    """Files boards by number of occupied cells, then by marks in reading order, pieces before empty cells."""

    rules: GridRules

    def key(self, card: StrategyCard) -> list[Any]:
        return [[(mark == EMPTY, mark.lower()) for mark in self.rules.marks(card.state)], super().key(card)]

    def _occupied(self, card: StrategyCard) -> int:
        return sum(mark != EMPTY for mark in self.rules.marks(card.state))

    def sections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        """A section for each number of pieces, in the order of play: rising or falling."""
        way = 1 if cards and self._occupied(cards[0]) < self._occupied(cards[-1]) else -1
        ordered = sorted(cards, key=lambda card: (way * self._occupied(card), self.key(card)))
        return [Division(self._heading(count), list(its)) for count, its in groupby(ordered, self._occupied)]

    def _heading(self, count: int) -> str:
        if self.rules.family == "take-away":
            return self.spoken.say("Counters: {count}", count=count)
        return self.spoken.say("Occupied cells: {count}", count=count)

    def subsections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        """Divide a section by top row.

        Headings repeat the section's, and recur often enough to be on every page.
        """
        by_row = groupby(cards, lambda card: self.rules.write(card.state).split("/")[0])
        rows = [(row, run) for row, its in by_row for run in _runs(list(its))]
        if len(cards) <= _CARDS_A_HEADING or len(cards) < 2 * len(rows):
            return [Division("", cards)]
        above, say = self._heading(self._occupied(cards[0])), self.spoken.say
        return [Division(say("{heading}, top row `{row}`", heading=above, row=row), run) for row, run in rows]

    def directions(self) -> list[str]:
        say = self.spoken.say
        order = say(
            "Count the occupied cells to find the heading. Under it, the cards are in the dictionary order of their "
            "positions, row by row from the top."
        )
        if len(self.rules.pieces) == 1:
            piece = self.rules.pieces
            first, second = f"{piece}{piece}{EMPTY}", f"{piece}{EMPTY}{piece}"
            marks = say(
                "A piece comes before an empty cell, so `{first}` is before `{second}`.",
                first=first,
                second=second,
            )
        else:
            marks = say("Letters are in alphabetical order, and an empty cell comes after them all.")
        if not self.merged:
            return [f"{order} {marks}"]
        return [
            f"{order} {marks}",
            *self._turning(),
            say("Play the marked move on the board as you are then reading it."),
        ]

    def _turning(self) -> list[str]:
        say, board, kept = self.spoken.say, self.rules.board, set(self.rules.symmetries)
        named = {name for name, symmetry in board.named_symmetries.items() if symmetry in kept}
        if "quarter-turn" in named and "left-right" in named:
            ways = say("Read each of the four edges of the board from both ends.")
        elif named == {"left-right", "top-bottom", "half-turn"}:
            ways = say("Read the top row and the bottom row from both ends.")
        elif named == {"left-right"} and len(kept) == 2:
            ways = say("Read the top row from both ends.")
        else:
            ways = say("Read the top row in each turn or reflection of the board that keeps the rules.")
        steps = [
            say(
                "One card stands for a board and its mirror images. {ways} The reading that comes first in that "
                "order is the card's top row. If readings tie, compare the rows next to them. Turn the board to put "
                "that row on top, and if you read it from the right, read every row from the right.",
                ways=ways,
            )
        ]
        if not kept <= set(board.symmetries):
            steps.append(
                say(
                    "Some symmetries of this game are neither turns nor reflections. If you find no card, use the "
                    "look-up box on screen, or print the booklet with `--images`."
                )
            )
        return steps

    def lookup_data(self, cards: Sequence[StrategyCard]) -> dict[str, Any]:
        """Add the board's layout. `turned` renames the cells of a rectangle that was typed on its side.

        It is given only if every symmetry of the board preserves the rules.
        """
        rules, board = self.rules, self.rules.board
        data = super().lookup_data(cards) | {"kind": "grid"}
        data["widths"] = [sum(row == r for row, _ in board.points) for r in range(board.height)]
        data["sides"] = {
            side.lower(): mark.lower() for side, mark in zip(rules.sides, rules.side_marks(), strict=True)
        }
        data["counter"] = rules.pieces.lower() if len(rules.pieces) == 1 else ""
        is_oblong = board.height != board.width and board.size == board.height * board.width
        if is_oblong and set(board.symmetries) <= set(rules.symmetries):
            names = (f"{letters(row)}{board.width - column}" for row, column in board.points)
            data["turned"] = dict(zip(board.names, names, strict=True))
        return data


class LineFiling(Filing):
    """A lone player's strategy is one line of play, so the cards keep its order and its orientation."""

    def shown(self, card: StrategyCard) -> StrategyCard:
        return card

    def sections(self, cards: Sequence[StrategyCard]) -> list[Division]:
        return [Division(self.spoken.say("The moves, from first to last"), cards)]

    def directions(self) -> list[str]:
        return [self.spoken.say("The cards are in the order of play, and the board is never turned.")]

    def lookup_data(self, cards: Sequence[StrategyCard]) -> dict[str, Any]:
        return _by_position(self.rules)(self.rules, self.spoken, self.merged).lookup_data(cards)


def _runs(cards: Sequence[StrategyCard]) -> list[Sequence[StrategyCard]]:
    return [cards[first : first + _CARDS_A_HEADING] for first in range(0, len(cards), _CARDS_A_HEADING)]


def filing_for(rules: Rules, spoken: Language, merged: bool) -> Filing:
    """The filing that suits a game's strategy. `merged` says whether a card stands for its images too."""
    is_line = merged and len(rules.sides) == 1 and not traits_of(rules).is_uncertain
    return (LineFiling if is_line else _by_position(rules))(rules, spoken, merged)


def _by_position(rules: Rules) -> type[Filing]:
    """The filing that sorts by position. A board game with its own notation is sorted by that notation."""
    if isinstance(rules, GridRules):
        is_plain = rules.write(rules.start).startswith(rules.board.write(rules.marks(rules.start)))
        return GridFiling if is_plain else Filing
    return HeapFiling if rules.family == "heaps" else Filing
