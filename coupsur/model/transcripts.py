"""Replay a game that was typed or saved, as a list or table of moves or in a notation such as PDN."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice

from coupsur.formats.game_files import Notes, WrittenGame, split_deals, split_games
from coupsur.formats.hand_moves import HandMoves
from coupsur.formats.move_files import move_column, read_moves, split_moves, split_numeric_moves
from coupsur.formats.text import MOST_DRAWING_BYTES, read_text
from coupsur.games.contract.errors import IllegalMove, InputError, LimitError, excerpt
from coupsur.games.contract.exchange import Exchange, exchange_of
from coupsur.games.contract.moves import branches
from coupsur.games.contract.traits import traits_of
from coupsur.games.families.cards.patience import Patience
from coupsur.games.families.cards.rules import WrittenCards
from coupsur.games.families.hands.rules import HandRules
from coupsur.model.game import Position
from coupsur.model.record import Record

MOST_MOVES = 10_000
MOST_COLLECTION_BYTES = 16 << 20  # the size limit of a file that may hold many games
_GAMES_SHOWN = 5

File = str | os.PathLike[str] | None
NumberedMove = tuple[int, str]  # the line number and the text of a move


@dataclass
class Transcript:
    record: Record
    tags: dict[str, str] = field(default_factory=dict)
    source: str = ""  # the file, and which of its games
    notes: Notes = field(default_factory=dict)
    is_by_numbers: bool = False  # whether its moves gave the numbers of the squares, as PDN does


def read_transcript(root: Position, typed: str | Iterable[str], file: File, number: int | None) -> Transcript:
    """Read the only game in the input, or game `number`.

    It starts at `root` unless it gives its own start.
    """
    if number is not None and (isinstance(number, bool) or not isinstance(number, int) or number < 1):
        raise InputError(f"the games of a file are counted from 1, so there is no game {number!r}")
    reader = _Reader(root, typed, file)
    games = list(islice(reader.games(), number))
    if number is None and len(games) > 1:
        listed = [f"\n  {n}: {_described(game)}" for n, game in enumerate(games[:_GAMES_SHOWN], start=1)]
        raise InputError(
            f"{file or 'the text'} holds {len(games):,} games: choose one with --game N, or in Python number=N"
            + "".join(listed)
            + "\n  ..." * (len(games) > _GAMES_SHOWN)
        )
    if number is not None and number > max(len(games), 1):
        raise InputError(f"there is no game {number}: {file or 'the text'} holds {len(games):,}")
    return reader.replay(games[-1] if games else WrittenGame(1), number)


def read_transcripts(
    root: Position, typed: str | Iterable[str], file: File
) -> Iterator[Transcript | InputError]:
    """Yield each game in the input, or the error that kept it from being read."""
    reader = _Reader(root, typed, file)
    for number, game in enumerate(reader.games(), start=1):
        try:
            yield reader.replay(game, number)
        except InputError as error:
            yield error


def _described(game: WrittenGame) -> str:
    players = " - ".join(value for name, value in game.tags.items() if name in ("White", "Black") and value)
    words = ", ".join(filter(None, [game.tag("Event"), players, game.tag("Date")]))
    return f"line {game.line}, {excerpt(words or game.tag('FEN') or ' '.join(game.main_line.split()), 70)}"


class _Reader:
    def __init__(self, root: Position, typed: str | Iterable[str], file: File) -> None:
        self._root, self._file, self._rules = root, file, root.game.definition
        self._exchange = exchange_of(self._rules)
        self._text = typed if isinstance(typed, str) else " ".join(typed)
        if self._text.strip() and file is not None:
            raise InputError("give the moves or a file of them, not both")
        if file is not None:
            self._text = read_text(file, MOST_COLLECTION_BYTES if self._exchange else MOST_DRAWING_BYTES)

    def games(self) -> Iterator[WrittenGame]:
        if isinstance(self._rules, WrittenCards):
            yield from split_deals(self._text)
            return
        if not self._exchange or move_column(self._text):
            yield WrittenGame(1, parts=[self._text])
            return
        for game in split_games(self._text):
            has_tags = game.tags.keys() - {"Result"}
            if has_tags or game.fault or any(self._moves(game, self._root)) or _listed(self._exchange, game):
                yield game

    def replay(self, game: WrittenGame, number: int | None) -> Transcript:
        source = [str(self._file)] * (self._file is not None) + [f"game {number}"] * (number is not None)
        root, tags, doubt = self._root, {name.lower(): value for name, value in game.tags.items()}, ""
        with _placed(source):
            if game.fault:
                raise InputError(game.fault)
        if self._exchange and (lines := _listed(self._exchange, game)):
            return Transcript(self._followed(lines, source), {}, ", ".join(source))
        if game.deal:
            with _placed([*source, *self._line(game.deal[0])]):
                root = self._dealt(game.deal[1])
        moves = list(islice(self._moves(game, root), MOST_MOVES + 1))
        if len(moves) > MOST_MOVES:
            raise LimitError(f"a review takes at most {MOST_MOVES:,} moves, and this game has more")
        texts: Sequence[str] = [text for _, text in moves]
        if self._exchange:
            with _placed(source):
                start, texts = self._exchange.opened(tags, texts)
                root = root if start is None else self._begun(Position(root.game, start))
            doubt = self._exchange.doubt(tags) if any(text[0].isdigit() for text in texts) else ""
        if moves and self._exchange and self._is_position(game, moves[0][0]):
            doubt = 'A position is given apart from the moves, or as a tag: [FEN "..."]'
        if isinstance(self._rules, HandRules):
            doubt = HandMoves(self._rules, ()).doubt(texts)
        record = Record(root)
        # In PDN and its like, a move number counts pairs of plies.
        unit = "ply" if self._exchange and len(self._rules.sides) == 2 else "move"
        for ply, ((line, _), text) in enumerate(zip(moves, texts, strict=True), start=1):
            with _placed([*source, *self._line(line), f"{unit} {ply}"], doubt):
                record.play(text)
        is_by_numbers = bool(self._exchange) and all(text[:1].isdigit() for text in texts)
        return Transcript(record, game.tags, ", ".join(source), game.notes_by_ply(len(moves)), is_by_numbers)

    def _is_position(self, game: WrittenGame, line: int) -> bool:
        with suppress(InputError):
            return bool(self._rules.read(game.main_line.split("\n")[line - game.line]))
        return False

    def _line(self, number: int) -> list[str]:
        return [f"line {number}"] * (self._file is not None)

    def _begun(self, start: Position) -> Position:
        if self._root not in (start, start.game.start):
            raise InputError(
                f"the game says that it begins at {start}, and not at the position that is given"
            )
        return start

    def _dealt(self, cards: str) -> Position:
        start = self._root.game.position(cards)
        if "seed" in self._rules.given and self._root == start.game.start:
            if str(start) != str(self._root):
                raise InputError(
                    f"this deal is not that of seed={self._rules.settings['seed']}: give only one"
                )
            return self._root
        return self._begun(start)

    def _moves(self, game: WrittenGame, root: Position) -> Iterator[NumberedMove]:
        split, names = split_moves, set[str]()
        if isinstance(self._rules, HandRules):
            hands = HandMoves(self._rules, root.moves)
            split = hands.split
            if self._file is not None:
                found = read_moves(game.main_line, split, is_title=hands.is_title)
                return ((game.line + line - 1, move) for line, move in found)
        elif not self._exchange:
            opening, has_chance = branches(self._rules, root.state), traits_of(self._rules).chance
            replies = (
                [reply for move in opening for reply in branches(self._rules, move.child)]
                if has_chance
                else []
            )
            names = {move.name.lower() for move in (*opening, *replies)}
            may_throw = has_chance and not isinstance(self._rules, Patience)
            split = split_numeric_moves if may_throw or any(map(str.isdigit, names)) else split_moves
        if self._file is not None and not game.tags.keys() - {"Result"}:  # it may open with a title
            return ((game.line + line - 1, move) for line, move in read_moves(game.main_line, split, names))
        lines = enumerate(game.main_line.split("\n"), start=game.line)
        return ((number, move) for number, line in lines for move in split(line))

    def _followed(self, lines: list[NumberedMove], source: list[str]) -> Record:
        """The game that passes through these positions. The start may be left out."""
        record = None
        for number, line in lines:
            with _placed([*source, f"line {number}"]):
                position = self._root.game.position(line)
                if record is None:
                    is_begun = position.state in self._rules.children(self._root.state)
                    record = Record(self._root if is_begun else self._begun(position))
                if position != (before := record.position):
                    if position.state not in self._rules.children(before.state):
                        raise IllegalMove(f"no move leads from {before} to {position}")
                    record.play(self._rules.name_move(before.state, position.state))
        return record or Record(self._root)


def _listed(exchange: Exchange, game: WrittenGame) -> list[NumberedMove]:
    """For a game written as one line per position, the numbered lines from the first position on."""
    lines = [(n, line.strip(' \t,;"')) for n, line in enumerate(game.main_line.split("\n"), start=game.line)]
    first = next((at for at, (_, line) in enumerate(lines) if exchange.is_listed(line)), len(lines))
    return [(number, line) for number, line in lines[first:] if line]


@contextmanager
def _placed(places: list[str], doubt: str = "") -> Iterator[None]:
    """Prefix any InputError with its place, such as the file and the line, and append `doubt`."""
    try:
        yield
    except InputError as error:
        message = ": ".join(filter(None, [", ".join(places), str(error)]))
        raise type(error)(f"{message.removesuffix('.')}. {doubt}" if doubt else message) from None
