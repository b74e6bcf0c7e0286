"""What the explorer shows, and what each of its controls does.

`act` never solves, so it answers at once. `think` values the moves, and may run on another thread meanwhile.
"""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from coupsur.answers.contract import Analyst
from coupsur.answers.registry import analyst_for
from coupsur.explorer.draft import PositionDraft
from coupsur.explorer.thinking import Appraisal, appraisals, cut_short, is_unlimited, rounds
from coupsur.explorer.wording import ending_sentence, label, panel_words, turn_sentence
from coupsur.games.contract.errors import CoupsurError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import State
from coupsur.games.families.heaps import Heaps
from coupsur.languages.language import language
from coupsur.model.game import Position, with_cards_named
from coupsur.render.drawers.contract import MoveClicks
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.positions import picture
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run

_GAMES_A_POSITION = 2000  # games per position, if the odds are simulated
_FIRST_DEAL = 1  # the seed of the deal that the explorer starts with
_MOST_LISTED = 20_000  # moves
_LONGER = 4  # the factor by which "Think longer" extends the search
_SCALE = 1.2
_ENGLISH = language("en")


@dataclass
class _Step:
    position: Position
    analyst: Analyst
    moves: dict[str, dict[str, Any]]  # how each is clicked, by name
    appraisal: Appraisal | None = None
    rounds: list[float | None] | None = None  # the time limits of the rounds still to run, once known
    seconds: float | None = None  # the time limit of the last round
    error: str = ""

    @property
    def needs_thought(self) -> bool:
        return self.rounds != []


class Session:
    def __init__(self, root: Position, run: Run) -> None:
        """Evaluate the start at once. If a proof is out of reach, only the first round of search is run."""
        self._game, self._rules, self._run = root.game, root.game.definition, run
        self._drawer = drawer_for(self._rules)
        self.lock = threading.RLock()  # guards the fields below, and is never held while a solver works
        self._draft: PositionDraft | None = None
        self._searching: _Step | None = None
        self._was_cut = False  # whether the current round has been cut short
        self._is_closed = False
        self._error = ""
        self._serial = 0  # counts the actions, so that the browser can match a view to its action
        if root == root.game.start:  # the start of a card game is any deal, and the explorer needs one
            root = with_cards_named(root, _FIRST_DEAL)
        self._start_from(root)
        first = self._trail[0]
        if first.needs_thought:
            self._think_round(first)
        while first.rounds and is_unlimited(first.rounds[-1]):
            self._think_round(first)

    @property
    def position(self) -> Position:
        return self._trail[-1].position

    def _start_from(self, root: Position) -> None:
        analyst = analyst_for(root, self._run, sampling=Sampling(_GAMES_A_POSITION, is_cap=True))
        self._trail = [self._step(root, analyst)]
        self.moves: list[str] = []

    def _step(self, position: Position, analyst: Analyst) -> _Step:
        if position.is_over:
            return _Step(position, analyst, {}, rounds=[])
        return _Step(position, analyst, self._clicks(position.state, self._legal(position.state)))

    def _legal(self, state: State) -> dict[str, State]:
        """The legal moves by name.

        Empty for heaps with too many moves, whose analyst lists only those that win.
        """
        if (
            isinstance(self._rules, Heaps)
            and sum(min(heap, self._rules.most) for heap in state) > _MOST_LISTED
        ):
            return {}
        return {move.name: move.child for move in branches(self._rules, state)}

    def _clicks(self, state: State, moves: dict[str, State]) -> dict[str, dict[str, Any]]:
        return {
            name: {"move": name, "value": "open", "text": "", "label": ""}
            | self._drawer.clicks(state, child, name)._asdict()
            for name, child in moves.items()
        }

    # The controls

    def act(self, action: str, text: str = "", typed: str | None = None, dial: str = "") -> None:
        """Handle a control.

        `typed` is the text box's content. A refused action only sets the error message.
        """
        with self.lock:
            self._serial, self._error = self._serial + 1, ""
            try:
                if self._draft is None:
                    self._explore(action, text, typed)
                else:
                    self._set_up(self._draft, action, text, typed, dial)
            except CoupsurError as error:
                self._error = str(error)
            if self._searching is not self._trail[-1]:
                self._cut_search()

    def close(self) -> None:
        """Stop any search, and start no other."""
        with self.lock:
            self._is_closed = True
            self._cut_search()

    def _cut_search(self) -> None:
        if self._searching is not None:
            self._was_cut = True
            cut_short(self._searching.analyst)

    def _explore(self, action: str, text: str, typed: str | None) -> None:
        step = self._trail[-1]
        if action == "play":
            self._trail.append(self._step(step.position.play(text), step.analyst))
            self.moves.append(text)
        elif action in ("back", "restart"):
            kept = max(len(self.moves) - 1, 0) if action == "back" else 0
            del self._trail[kept + 1 :], self.moves[kept:]
        elif action == "set" and (root := self._game.position(text)).state != step.position.state:
            self._start_from(root)
        elif action == "edit":
            draft = PositionDraft(step.position)
            if typed is not None:
                draft.type(typed)
            self._draft = draft
        elif action == "think" and step.seconds and not step.needs_thought:
            step.rounds = [_LONGER * step.seconds]

    def _set_up(self, draft: PositionDraft, action: str, text: str, typed: str | None, dial: str) -> None:
        typed = text if action == "set" else typed
        if typed is not None and action not in ("back", "cancel", "clear"):
            draft.type(typed)
        if action == "click":
            draft.click(text)
        elif action == "play":
            draft.add(text)
        elif action == "dial":
            draft.choose(dial, text)
        elif action == "clear":
            draft.clear()
        elif action == "back":
            draft.undo()
        elif action in ("edit", "set", "cancel"):
            if action != "cancel" and draft.is_changed:
                self._start_from(draft.finished())
            self._draft = None

    # Thinking

    def think(self, publish: Callable[[], None] = lambda: None) -> None:
        """Evaluate the displayed position, following the user's moves meanwhile.

        Call it from one thread at a time.
        """
        while (step := self._trail[-1]).needs_thought and not self._is_closed:
            try:
                self._think_round(step)
            except Exception as error:  # a thread has no caller to raise to, so show it in the panel
                step.rounds, step.error = [], str(error) if isinstance(error, CoupsurError) else repr(error)
            publish()

    def _think_round(self, step: _Step) -> None:
        """Run one round of search.

        If the user moves first, it is discarded, and runs again if they come back.
        """
        if step.rounds is None:
            step.rounds = rounds(step.analyst, step.position)
        seconds = step.rounds[0]
        try:
            with closing(appraisals(step.analyst, step.position, seconds)) as stages:
                for found in stages:
                    with self.lock:
                        if step is not self._trail[-1] or self._was_cut or self._is_closed:
                            return
                        self._searching = step if seconds else None
                        if found:
                            step.appraisal, step.seconds = found, seconds
                            step.rounds = [] if found.is_settled else step.rounds[1:]
        finally:
            with self.lock:
                self._searching, self._was_cut = None, False

    # What the browser draws

    def view(self) -> dict[str, Any]:
        with self.lock:
            step, draft = self._trail[-1], self._draft
            state = draft.state if draft else step.position.state
            return {
                "svg": picture(self._rules, state, badges={}, scale=_SCALE),
                "position": self._rules.write(state),
                **(self._draft_view(draft) if draft else self._step_view(step)),
                "played": " ".join(self.moves),
                "editing": draft is not None,
                "editable": (draft or PositionDraft(step.position)).has_controls,
                "serial": self._serial,
                "refused": bool(self._error),
                "words": panel_words(self._game, _ENGLISH),
            }

    def still(self) -> str:
        """A static picture of the board with its labels, for viewers that run no script."""
        with self.lock:
            step, badges = self._trail[-1], dict[str, str]()
            for move in self._step_view(step)["moves"]:
                for cell in move["cells"][: 1 if move["ordered"] else None] if move["label"] else ():
                    badges.setdefault(cell, move["label"])
            return picture(self._rules, step.position.state, badges=badges, scale=_SCALE)

    def _step_view(self, step: _Step) -> dict[str, Any]:
        position, found = step.position, step.appraisal
        moves = list(step.moves.values())
        if found:
            status, worth = found.status, step.analyst.worth
            moves = [
                step.moves.get(row["move"], {"move": row["move"]} | MoveClicks([])._asdict())
                | {
                    "value": row.get("value", "chance") or "open",
                    "text": worth(row),
                    "label": label(row, _ENGLISH),
                }
                for row in found.rows
            ]
        elif not position.is_over:
            status = turn_sentence(self._game, position.to_move, "", _ENGLISH)
        else:
            status = ending_sentence(position, _ENGLISH)
        return {
            "status": status,
            "note": f"{found.estimate if found else ''} {'Thinking…' * step.needs_thought}".strip(),
            "moves": moves,
            "thinking": step.needs_thought,
            "unsettled": bool(found and not found.is_settled and not step.needs_thought),
            "undoable": bool(self.moves),
            "error": self._error or step.error,
        }

    def _draft_view(self, draft: PositionDraft) -> dict[str, Any]:
        additions = draft.additions()
        if additions:
            how = "Click the cells of a piece to put it down, or a piece to take it off"
        else:
            how = "Click a cell to change it" if self._drawer.is_editable else "Type the position"
        return {
            "status": f"{how}, then press Done.",
            "moves": list(self._clicks(draft.state, additions).values()),
            "dials": draft.dials(),
            "clickable": self._drawer.is_editable,
            "undoable": draft.can_undo,
            "error": self._error,
        }
