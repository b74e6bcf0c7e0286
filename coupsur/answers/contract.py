"""What every kind of game offers to the play loop, the review, the batch, the sweep and the explorer.

Each of those is written once, against the `Analyst` interface. An analyst wraps one solver, and turns that
solver's figures into an `Answer`, rows and sentences.
"""

import os
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from coupsur.answers.merging import merged_frame
from coupsur.formats.pictures import save_picture
from coupsur.games.contract.rules import Move
from coupsur.languages.language import Language
from coupsur.model.game import Game, Position
from coupsur.model.record import Record
from coupsur.solvers.contract import Basis
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from coupsur.frames.rows import Rows
    from coupsur.frames.strategy_rows import StrategyRows
    from coupsur.solvers.strategies.contract import Room

Row: TypeAlias = dict[str, Any]


class Analyst(ABC):
    """Answers questions about `root` and the positions that can follow it. It solves nothing until asked."""

    file_columns: ClassVar[tuple[str, ...]] = ()  # a batch has these even if no position is answered

    def __init__(self, root: Position, run: Run, method: str, sampling: Sampling) -> None:
        self.root, self.game, self.rules = root, root.game, root.game.definition
        self.run, self.method, self.sampling = run, method, sampling

    # One position

    @abstractmethod
    def answer(self, position: Position, extras: Mapping[str, Any] = {}) -> "Answer":
        """Solve one position. `extras` are further questions that only some solvers take, such as `count`."""

    @abstractmethod
    def move_rows(self, position: Position) -> list[Row]:
        """A row for each move, best first, as `analyse --json` prints it."""

    @abstractmethod
    def move_frame(self, position: Position) -> "pd.DataFrame": ...

    @abstractmethod
    def worth(self, row: Row) -> str:
        """A few words on what the move in one of the `move_rows` is worth."""

    @abstractmethod
    def status(self, position: Position, rows: Sequence[Row]) -> str:
        """A sentence on an unfinished position that has these `move_rows`."""

    # Many positions

    def prepare(self, positions: Iterable[Position]) -> None:  # noqa: B027
        """Receive a batch of positions in advance, so that the solver can share work among them."""

    @abstractmethod
    def suited(self, position: Position) -> "Analyst":
        """An analyst that can answer this position, reusing what has been solved where possible."""

    @abstractmethod
    def sweep_row(self, position: Position) -> Row: ...

    @abstractmethod
    def file_row(self, position: Position) -> Row: ...

    @abstractmethod
    def rows(self, where: str | None, sample: int | None, seed: int) -> "Rows":
        """Some rows of the game's table."""

    @abstractmethod
    def strategy(self, side: str | None, images: bool, smallest: bool, depth: int | None) -> "pd.DataFrame":
        """What a side should play from the root on."""

    def strategy_rows(
        self, side: str | None, images: bool, smallest: bool, depth: int | None, room: "Room"
    ) -> "StrategyRows":
        """Like `strategy`, but in parts, for a strategy that may be too large for memory."""
        from coupsur.frames.strategy_rows import StrategyRows

        room.require(len(frame := self.strategy(side, images, smallest, depth)))
        return StrategyRows(frame.attrs, len(frame), [lambda: frame])

    @abstractmethod
    def graph(self, depth: int | None, side: str | None, merge: bool) -> "nx.DiGraph":
        """The graph of the positions that can follow the root."""

    # A game in progress

    @abstractmethod
    def choose(self, record: Record, depth: int | None, luck: random.Random) -> Move:
        """The computer's move.

        It looks `depth` plies ahead: 0 plays at random, and None searches to the end.
        """

    @abstractmethod
    def advice(self, record: Record, luck: random.Random, spoken: Language) -> str:
        """A hint for the side to move, which tells it nothing that it cannot see."""

    def manner(self, spoken: Language) -> str | None:
        """A sentence on how the computer chooses its moves, if the players need to be told."""
        return None

    def is_endless(self, position: Position) -> bool:
        """Whether it is known that no play can end the game."""
        return False

    @abstractmethod
    def judge(self, record: Record, ply: int) -> Row:
        """The review's columns for the move at this ply, counted from 1."""

    @abstractmethod
    def review_facts(self, rows: Sequence[Row]) -> Row:
        """The review's summary of all its rows, including their `basis`."""

    def flat(self, row: Row) -> Row:
        """Flatten a row of JSON into a row of a table."""
        return row


class Answer(ABC):
    """What `Solution` and `Odds` have in common."""

    position: Position
    best_move: str | None
    method: str
    seconds: float
    facts: dict[str, Any]
    _analyst: Analyst

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("facts", ()):
            return self.facts[name]
        raise AttributeError(f"this answer has no {name!r}")

    @property
    def game(self) -> Game:
        """The game that the position belongs to."""
        return self.position.game

    @property
    @abstractmethod
    def basis(self) -> Basis:
        """How the answer is known.

        It is `proof`; `exact`, within an error bound; `estimate`, from a sample; or `search`, which is a
        guess.
        """

    @abstractmethod
    def to_dict(self, moves: bool = False) -> Row:
        """The object that the command prints with `--json`."""

    @abstractmethod
    def svg(self) -> str:
        """A picture of the position, with the answer beneath."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a `.svg`, `.png` or `.pdf` file."""
        save_picture(self.svg(), path)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _afresh(self) -> Analyst:
        """A new analyst rooted at this position, with the time limit restarted."""
        self._analyst.run.begin()
        return type(self._analyst)(self.position, self._analyst.run, "auto", Sampling())

    def analyse(self, position: str | Position | None = None, *, merge: bool = False) -> "pd.DataFrame":
        """Every move of a position, best first, with what it is worth to the side that plays it.

        With `merge`, one row stands for all the moves that lead to turns or reflections of one position.
        """
        self._analyst.run.begin()
        asked = self.position if position is None else self.game.position(position)
        frame = self._analyst.move_frame(asked)
        return merged_frame(asked, frame) if merge else frame

    analyze = analyse

    def table(self, where: str | None = None, *, sample: int | None = None, seed: int = 0) -> "pd.DataFrame":
        """The game's outcome table, as `coupsur.table` gives it."""
        return self._afresh().rows(where, sample, seed).frame()

    def strategy(
        self,
        side: str | None = None,
        *,
        images: bool = False,
        smallest: bool = False,
        depth: int | None = None,
    ) -> "pd.DataFrame":
        """What a side should play from here on, as `coupsur.strategy` gives it."""
        return self._afresh().strategy(side, images, smallest, depth)

    def graph(
        self, *, depth: int | None = None, side: str | None = None, merge: bool = False
    ) -> "nx.DiGraph":
        """The positions that can follow this one, as `coupsur.graph` gives them."""
        return self._afresh().graph(depth, side, merge)
