"""An interactive board: a widget in Jupyter, or a single-file web page."""

from typing import TYPE_CHECKING, Unpack

from coupsur.formats.extras import extra
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, root_of

if TYPE_CHECKING:
    from coupsur.explorer.widget import Explorer


def explore(
    game_or_position: "GameLike | Position", position: str | Position | None = None, **limits: Unpack[Limits]
) -> "Explorer":
    """A widget: click to move, see what every move is worth, step back, set up a position."""
    extra("anywidget", "jupyter")
    from coupsur.explorer.session import Session
    from coupsur.explorer.widget import Explorer

    return Explorer(Session(root_of(game_or_position, position), start_run(limits)))
