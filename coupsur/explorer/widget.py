"""The explorer as an anywidget."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from coupsur.explorer.session import Session
from coupsur.model.game import Position

_HERE = Path(__file__).parent


class Explorer(anywidget.AnyWidget):
    """A board to click on, with the value of every move. Get one from `coupsur.explore`."""

    _esm = (_HERE / "explorer.js").read_text(encoding="utf-8")
    _css = (_HERE / "explorer.css").read_text(encoding="utf-8")
    view = traitlets.Dict(help="All that the browser draws: the board, the status and the moves.").tag(
        sync=True
    )

    def __init__(self, session: Session) -> None:
        super().__init__(view=session.view())
        self._session = session
        self.on_msg(self._receive)

    @property
    def position(self) -> Position:
        """The position on show."""
        return self._session.position

    @property
    def moves(self) -> list[str]:
        """The moves played so far."""
        return list(self._session.moves)

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        self._session.act(str(message.get("action")), str(message.get("text", "")))
        self.view = self._session.view()

    def _repr_mimebundle_(self, **arguments: Any) -> Any:
        """A notebook that is read without a kernel shows the board."""
        content, metadata = super()._repr_mimebundle_(**arguments) or ({}, {})
        return content | {
            "text/plain": f"<explorer of {self.position!r}>",
            "image/svg+xml": self.view["svg"],
        }, metadata
