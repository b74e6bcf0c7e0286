"""The explorer as an anywidget."""

import threading
from typing import Any

import anywidget
import traitlets

from coupsur.explorer.front_end import SHARED_SCRIPTS, joined
from coupsur.explorer.session import Session
from coupsur.model.game import Position

_GRACE_SECONDS = 0.1  # values that come this soon are shown with the move, so that the labels do not flicker


class Explorer(anywidget.AnyWidget):
    """A board to click on, with the value of every move. Get one from `coupsur.explore`."""

    _esm = joined(*SHARED_SCRIPTS, "widget.js")
    _css = joined("explorer.css")
    view = traitlets.Dict(help="All that the browser draws: the board, the status and the moves.").tag(
        sync=True
    )

    def __init__(self, session: Session) -> None:
        self._session = session
        super().__init__(view=session.view())
        self._solver_lock = threading.Lock()  # a solver serves one thread at a time
        self.on_msg(self._receive)
        self._start_thinking()

    @property
    def position(self) -> Position:
        """The position that is displayed."""
        return self._session.position

    @property
    def moves(self) -> list[str]:
        """The moves played so far."""
        return list(self._session.moves)

    def close(self) -> None:
        """Close the widget, and stop its search."""
        self._session.close()
        super().close()

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        try:
            texts = {name: str(message[name]) for name in ("text", "typed", "dial") if name in message}
            self._session.act(str(message.get("action")), **texts)
            self._start_thinking().join(_GRACE_SECONDS)
        finally:  # the browser holds its next click until this one is answered
            self._publish()

    def _start_thinking(self) -> threading.Thread:
        def think() -> None:
            with self._solver_lock:
                self._session.think(self._publish)

        thread = threading.Thread(target=think, daemon=True)
        thread.start()
        return thread

    def _publish(self) -> None:
        with self._session.lock:
            self.view = self._session.view()

    def _repr_mimebundle_(self, **arguments: Any) -> Any:
        """Add a static picture, so that a notebook viewed without a kernel still shows the board."""
        content, metadata = super()._repr_mimebundle_(**arguments) or ({}, {})
        return content | {
            "text/plain": f"<explorer of {self.position!r}>",
            "image/svg+xml": self._session.still(),
        }, metadata
