"""The tables, strategies, graphs and picture that a solution offers. Each loads its libraries on first use."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from coupsur.model.game import Position
from coupsur.solvers.contract import Engine
from coupsur.solvers.runtime.run import Run

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Views:
    position: Position
    value: str | None
    remoteness: int | None
    best_move: str | None
    _engine: Engine

    def _run(self) -> Run:
        self._engine.run.begin()
        return self._engine.run

    def table(self, where: str | None = None, *, sample: int | None = None, seed: int = 0) -> "pd.DataFrame":
        """The game's outcome table, as `coupsur.table` gives it."""
        from coupsur.frames.value_tables import Selection

        return Selection(self.position.game, where, self._run(), sample, seed).frame()

    def values(self, positions: Iterable[str | Position], *, errors: str = "raise") -> "pd.DataFrame":
        """The value and remoteness of many positions, as `coupsur.values` gives them."""
        from coupsur.frames.lookup import value_frame

        return value_frame(self.position.game, positions, errors, self._run())

    def strategy(
        self,
        side: str | None = None,
        *,
        images: bool = False,
        smallest: bool = False,
        depth: int | None = None,
    ) -> "pd.DataFrame":
        """What a side should play from here on, as `coupsur.strategy` gives it."""
        from coupsur.frames.strategies import strategy_frame

        return strategy_frame(self.position, side, self._run(), images, smallest, depth)

    def graph(
        self, *, depth: int | None = None, side: str | None = None, merge: bool = False
    ) -> "nx.DiGraph":
        """The positions that can follow this one, as `coupsur.graph` gives them."""
        from coupsur.frames.graphs import graph_from

        return graph_from(self.position, depth, side, merge, self._run())

    def svg(self) -> str:
        """The position, with its best move marked and its value beneath."""
        from coupsur.render.positions import picture

        position = self.position
        worth = (
            f"{self.value}{f' in {self.remoteness}' if self.remoteness else ''}"
            if self.value
            else "not proven"
        )
        side = f"{position.to_move}: " if len(position.game.sides) > 1 else ""
        caption = side + worth + (f", {self.best_move}" if self.best_move else "")
        return picture(position.game.definition, position.state, move=self.best_move, caption=caption)

    _repr_svg_ = svg
