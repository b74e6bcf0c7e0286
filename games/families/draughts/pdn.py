"""Draughts as other programs write it: numbered squares, FEN, and the tags of PDN.

In English draughts Black moves first, from squares 1 to 12. So it is our white, and the board is turned round.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from coupsur.games.contract.errors import (
    BadOption,
    ImpossiblePosition,
    InputError,
    UnreadablePosition,
    excerpt,
)
from coupsur.games.contract.exchange import TAG, Exchange, Tags, check_tags, exchange_of, rules_tag, tags_in
from coupsur.games.contract.rules import State
from coupsur.games.families.draughts.fen import FEN, NAME, Numbering, has_names
from coupsur.games.families.draughts.notation import is_capture
from coupsur.games.families.draughts.rules import Draughts

INTERNATIONAL, ENGLISH, BRAZILIAN = 20, 21, 26
_OPTIONS = {
    INTERNATIONAL: "-r preset=international",
    ENGLISH: "-r preset=english",
    BRAZILIAN: "-r preset=international -r size=8x8",
}
_GAME_TYPES = {
    INTERNATIONAL: "international",
    ENGLISH: "English",
    22: "Italian",
    23: "American pool",
    24: "Spanish",
    25: "Russian",
    BRAZILIAN: "Brazilian",
    27: "Canadian",
    28: "Portuguese",
    29: "Czech",
    30: "Turkish",
    31: "Thai",
    40: "Frisian",
    41: "Spantsiretti",
}
_COLOURS = {"W": "white", "B": "black"}
_GAME_TYPE = re.compile(r"([0-9]{1,3})(?:,([WB]),([0-9]{1,3}),([0-9]{1,3}),([ANS][0-3])(?:,([01]))?)?")
_BY_NUMBERS = re.compile(r"[0-9]{1,3}(?:[-x×:–][0-9]{1,3})+")
_NO_MOVES = re.compile(r"\{[^{}]*\}|[%#].*|\b(?:1/2-1/2|[012]-0|0-[12]|1-1)\b")  # comments and results
_A_MOVE = re.compile(r"[0-9] ?[-x:] ?[0-9]|[0-9][-x:]?[a-h][0-9]")


class NumberedDraughts(Draughts):
    """A game on the dark squares of a chequerboard, which have numbers as well as names."""

    def number(self, game_type: int | None, is_english: bool) -> None:
        self.game_type = game_type
        is_turned = is_english or game_type == ENGLISH
        self.numbering = Numbering(self.board, "BW" if is_turned else "WB", is_turned)
        self._writes_numbers = self.settings.get("squares") == "numbers"

    def identity(self) -> dict[str, Any]:
        """Leave out the option `squares`, which only changes the notation."""
        settings = {key: value for key, value in self.settings.items() if key != "squares"}
        return super().identity() | {"rules": settings}

    def name_move(self, state: State, child: State) -> str:
        name = super().name_move(state, child)
        return self.numbering.numbered(name) if self._writes_numbers else name

    def standard_move(self, text: str) -> str:
        name = super().standard_move(text)
        return self.numbering.numbered(name) if self._writes_numbers and "x" not in text else name

    def read(self, text: str) -> State:
        if TAG.search(text):
            return Pdn(self).set_up(text)
        if found := FEN.fullmatch(text):
            return Pdn(self).position({}, found["fen"])
        return super().read(text)

    def named_cells(self, move: str) -> list[int] | None:
        if not _BY_NUMBERS.fullmatch(move):
            return super().named_cells(move)
        cells = [self.numbering.cell(int(number)) for number in re.findall("[0-9]+", move)]
        return None if None in cells else [cell for cell in cells if cell is not None]

    def read_move(self, state: State, text: str) -> State:
        is_by_numbers = bool(_BY_NUMBERS.fullmatch("".join(text.split()).lower()))
        with _in_numbers(self.numbering, is_by_numbers or self._writes_numbers):
            return super().read_move(state, text)

    def why_illegal(self, state: State, move: str) -> str:
        numbers = map(int, re.findall("[0-9]+", move)) if _BY_NUMBERS.fullmatch(move) else ()
        missing = [number for number in numbers if self.numbering.cell(number) is None]
        return f"{self.numbering.lacks(missing[0])}. " if missing else super().why_illegal(state, move)


@contextmanager
def _in_numbers(numbering: Numbering, is_wanted: bool) -> Iterator[None]:
    """If the user typed square numbers, rewrite any error message to use numbers too."""
    try:
        yield
    except InputError as error:
        if not is_wanted:
            raise
        raise type(error)(numbering.numbered(str(error))) from None


class Pdn(Exchange):
    record = "pdn"
    rules: NumberedDraughts

    @property
    def _by_names(self) -> bool:
        usual = "names" if self.rules.game_type == BRAZILIAN else "numbers"
        return self.rules.settings.get("squares", usual) == "names"

    def fen(self, history: Sequence[State]) -> str:
        return self._numbering(self._by_names, {}).write(history[-1], self._by_names)

    def colours(self) -> str:
        if not self.rules.numbering.is_turned:
            return ""
        return "in English draughts Black moves first, so the Black of PDN and FEN is our white"

    def move(self, state: State, child: State) -> str:
        """A move in PDN. A capture gives only its two ends, unless another move has the same two."""
        rules, path = self.rules, self.rules.path_of(state, child)
        others = (rules.path_of(state, other) for other in rules.children(state) if other != child)
        if len(path) > 2 and not any((other[0], other[-1]) == (path[0], path[-1]) for other in others):
            path = [path[0], path[-1]]
        move = ("x" if is_capture(state, child) else "-").join(rules.board.names[cell] for cell in path)
        return move if self._by_names else rules.numbering.numbered(move)

    def result(self, winner: int | None) -> str:
        """The result in PDN. The first score is that of the side that moves first."""
        won, drawn = ("2-0", "1-1") if self.rules.game_type == INTERNATIONAL else ("1-0", "1/2-1/2")
        return drawn if winner is None else won[::-1] if winner else won

    def heading(self, start: State, result: str) -> dict[str, str]:
        rules, game_type = self.rules, str(self.rules.game_type or "")
        if game_type and self._by_names != (rules.game_type == BRAZILIAN):
            size, notation = f"{rules.board.width},{rules.board.height}", "A0" if self._by_names else "N2"
            game_type += f",{rules.numbering.colours[0]},{size},{notation},0"
        tags = {"Result": result} | ({"GameType": game_type} if game_type else {"Rules": rules_tag(rules)})
        fen = self._numbering(self._by_names, {"gametype": game_type}).write(start, self._by_names)
        return tags if start == rules.start else tags | {"SetUp": "1", "FEN": fen}

    def opened(self, tags: Tags, moves: Sequence[str]) -> tuple[State | None, Sequence[str]]:
        rules, board = self.rules, self.rules.board
        first, notation = self._layout(tags)
        if tags.get("fen"):
            return self.position(tags, tags["fen"]), moves
        if notation != "A0" and first != rules.numbering.colours[0]:
            return (*rules.start[:-1], 1), moves
        if rules.game_type == ENGLISH and moves and re.match("[a-h]6", moves[0].lower()):
            turned = dict(zip(board.names, reversed(board.names), strict=True))  # Black opens from the top
            return None, [NAME.sub(lambda name: turned.get(name[0], name[0]), move.lower()) for move in moves]
        return None, moves

    def doubt(self, tags: Tags) -> str:
        if "gametype" in tags or "rules" in tags or self.rules.given.keys() - {"squares"}:
            return ""
        return (
            "No GameType tag names the rules, so they are the book's: English draughts is "
            f"{_OPTIONS[ENGLISH]}, and the 10x10 game {_OPTIONS[INTERNATIONAL]}"
        )

    def position(self, tags: Tags, fen: str) -> State:
        numbering = self._numbering(by_names := has_names(fen), tags)
        state = numbering.read(fen)
        try:
            self.rules.check(state)
        except ImpossiblePosition as error:  # reword the error with the FEN's colours and numbers
            colours = dict(zip(self.rules.sides, numbering.colours, strict=True))
            message = re.sub("white|black", lambda side: _COLOURS[colours[side[0]]], str(error))
            message = re.sub("is drawn .$", "a FEN marks with K", message)
            raise ImpossiblePosition(message if by_names else numbering.numbered(message)) from None
        return state

    def _numbering(self, by_names: bool, tags: Tags) -> Numbering:
        """The record's numbering.

        With named squares, W is at the bottom, unless the GameType puts a1 on B's side.
        """
        colours = "BW" if self._layout(tags) == ("B", "A0") else "WB"
        return replace(self.rules.numbering, colours=colours) if by_names else self.rules.numbering

    def set_up(self, text: str) -> State:
        """Read the position of a FEN tag, in a text that has tags and no moves."""
        tags = tags_in(text)
        fens = [value for name, value in tags if name == "fen"]
        if not fens and self._layout({name: its for name, its in tags if name != "setup"}) == ("B", "A0"):
            raise InputError(
                "this GameType tag turns the board round, so it cannot be read apart from its FEN"
            )
        if len(fens) != 1 or _A_MOVE.search(_NO_MOVES.sub(" ", TAG.sub(" ", text))):
            raise UnreadablePosition(
                f"cannot read the position {excerpt(text)}: it is PDN, and not one FEN. `coupsur review` reads "
                "a game, and `coupsur convert GAME --file FILE --game all --ply 0 --to fen` lists the starts of many"
            )
        return self.position(dict(tags), fens[0])

    def _layout(self, tags: Tags) -> tuple[str, str]:
        """The colour that moves first, and the notation. Tags that describe other rules are refused.

        N1 and N2 are read alike, since programs confuse them and all start Black on the lowest numbers.
        """
        rules, written, usual = self.rules, tags.get("gametype", ""), (self.rules.numbering.colours[0], "")
        check_tags(rules, tags)
        if not written:
            return usual
        if not (found := _GAME_TYPE.fullmatch("".join(written.split()).upper())):
            raise InputError(f"cannot read the GameType {excerpt(written)}: it is as in 20, or 21,B,8,8,N1,0")
        number, first, width, height, notation, is_inverted = found.groups()
        self._check_game_type(int(number))
        if not first:
            return usual
        if (int(width), int(height)) != (rules.board.width, rules.board.height):
            raise BadOption(f"GameType {excerpt(written)} has another board than that game is played on")
        if is_inverted == "1" or notation not in ("N1", "N2", "A0"):
            raise InputError(
                f"GameType {excerpt(written)} lays the squares out in a way that is not read: the notation must "
                "be N1, N2 or A0, with a dark square at the bottom left"
            )
        return first, notation

    def _check_game_type(self, number: int) -> None:
        if number == self.rules.game_type:
            return
        kind = f"{_GAME_TYPES[number]} draughts" if number in _GAME_TYPES else "a game"
        if number not in _OPTIONS:
            known = ", ".join(f"{its} ({_GAME_TYPES[its]})" for its in _OPTIONS)
            raise BadOption(f"GameType {number} is {kind}, which coupsur does not play. It plays {known}")
        game = "" if self.rules.name == "dames" else "the game dames with "
        alone = ", and no other rule" if self.rules.given.keys() - {"preset", "squares"} else ""
        raise BadOption(
            f"GameType {number} is {kind}, and these rules are not: give {game}{_OPTIONS[number]}{alone}"
        )


@exchange_of.register
def _(rules: NumberedDraughts) -> Exchange:
    return Pdn(rules)
