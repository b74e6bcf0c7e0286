"""A position that is being set up. It may be illegal until it is finished."""

from typing import Any

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.rules import State
from coupsur.model.game import Position
from coupsur.render.drawers.registry import drawer_for


class PositionDraft:
    def __init__(self, position: Position) -> None:
        self._game, self._rules = position.game, position.game.definition
        self._drawer = drawer_for(self._rules)
        self._dials = self._drawer.dials()
        # Where a position does not say who is to move, the draft keeps the turn beside it.
        self._keeps_turn = len(self._game.sides) > 1 and self._rules.side_to_move(position.state) is None
        self._versions = [
            (position.state, self._game.sides.index(position.to_move) if self._keeps_turn else 0)
        ]

    @property
    def state(self) -> State:
        return self._versions[-1][0]

    @property
    def turn(self) -> int:
        return self._versions[-1][1]

    @property
    def can_undo(self) -> bool:
        return len(self._versions) > 1

    @property
    def is_changed(self) -> bool:
        return self._versions[-1] != self._versions[0]

    @property
    def has_controls(self) -> bool:
        """Whether the position can be edited by any means other than the text box."""
        return self._drawer.is_editable or self._keeps_turn

    def _become(self, state: State, turn: int | None = None) -> None:
        if (version := (state, self.turn if turn is None else turn)) != self._versions[-1]:
            self._versions.append(version)

    def undo(self) -> None:
        if self.can_undo:
            self._versions.pop()

    def type(self, text: str) -> None:
        if text != self._rules.write(self.state):
            self._become(self._rules.read(text))

    def click(self, cell: str) -> None:
        self._become(self._drawer.edited(self.state, cell))

    def clear(self) -> None:
        self._become(self._drawer.cleared(self.state))

    def additions(self) -> dict[str, State]:
        """The whole pieces that can be put down, by name."""
        children = self._drawer.additions(self.state)
        return (
            dict(zip(self._rules.name_children(self.state, children), children, strict=True))
            if children
            else {}
        )

    def add(self, name: str) -> None:
        self._become(self._rules.read_move(self.state, name))

    def dials(self) -> list[dict[str, Any]]:
        """A drop-down list for each part of the position that no cell shows, such as the side to move."""
        if self._keeps_turn:
            return [{"label": "To move", "choices": list(self._game.sides), "chosen": self.turn}]
        return [
            {"label": dial.label, "choices": list(dial.choices), "chosen": dial.read(self.state)}
            for dial in self._dials
        ]

    def choose(self, label: str, choice: str) -> None:
        choices: list[str] = next((dial["choices"] for dial in self.dials() if dial["label"] == label), [])
        if choice not in choices:
            raise InputError(f"{excerpt(label)} cannot be {excerpt(choice)}")
        if self._keeps_turn:
            self._become(self.state, choices.index(choice))
        for dial in self._dials:
            if dial.label == label:
                self._become(dial.turned(self.state, choices.index(choice)))

    def finished(self) -> Position:
        """The edited position. Raise ImpossiblePosition if the rules exclude it."""
        return Position(self._game, self._rules.read(self._rules.write(self.state)), self.turn)
