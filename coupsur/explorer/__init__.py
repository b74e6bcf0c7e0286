"""A board to click on in Jupyter."""

from typing import TYPE_CHECKING, Unpack

from coupsur.formats.extras import extra
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game

if TYPE_CHECKING:
    from coupsur.explorer.widget import Explorer


def explore(
    game_or_position: "GameLike | Position", position: str | Position | None = None, **limits: Unpack[Limits]
) -> "Explorer":
    """A widget: click to move, see every move's value and remoteness, step back, set up a position."""
    extra("anywidget", "jupyter")
    from coupsur.explorer.session import Session
    from coupsur.explorer.widget import Explorer

    if isinstance(game_or_position, Position):
        root = game_or_position.game.position(position or game_or_position)
    else:
        root = game(game_or_position).position(position)
    return Explorer(Session(root, start_run(limits)))
