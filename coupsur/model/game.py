"""The game and position objects that users hold."""

import inspect
from dataclasses import dataclass, field
from typing import Any

from coupsur.games.contract.errors import InputError, UnreadablePosition
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules, State, words


class Game:
    """A game under one choice of rules. Get one from `coupsur.game`."""

    def __init__(self, definition: Rules) -> None:
        self.definition = definition  # the rules, as the game's class gives them

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def rules(self) -> dict[str, str]:
        """Every option that has a value. `coupsur.game(name, **rules)` gives this game again."""
        return dict(self.definition.settings)

    @property
    def sides(self) -> tuple[str, ...]:
        return self.definition.sides

    @property
    def start(self) -> "Position":
        return Position(self, self.definition.start)

    def position(self, position: "str | Position | None" = None) -> "Position":
        """Read a position. None is the start."""
        if position is None:
            return self.start
        if isinstance(position, str):
            return Position(self, self.definition.read(position))
        if not isinstance(position, Position):
            raise UnreadablePosition(f"a position is text, not {position!r}")
        if position.game != self:
            raise InputError(f"the position belongs to {position.game!r}, not to {self!r}")
        return position

    def describe(self) -> dict[str, Any]:
        """The rules in words, the start, the options and the assumptions."""
        definition = self.definition
        return {
            "game": self.name,
            "rules": self.rules,
            "text": inspect.cleandoc(type(definition).__doc__ or ""),
            "sides": list(self.sides),
            "start": str(self.start),
            "options": [
                {"name": o.name, "default": o.default, "choices": list(o.choices), "help": o.help}
                for o in definition.options
            ],
            "assumptions": list(definition.assumptions),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self is other or self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Any, ...]:
        known = self.definition._provenance
        return self.name, self.definition.source_digest, known and known.frozen, *sorted(self.rules.items())

    def __repr__(self) -> str:
        return f"coupsur.game({', '.join([repr(self.name), *(f'{k}={v!r}' for k, v in self.rules.items())])})"


@dataclass(frozen=True, repr=False)
class Position:
    """An immutable position. `str` writes it on one line."""

    game: Game
    state: State  # the words that the game's kernels take
    _turn: int = field(default=0, compare=False)  # for games whose positions do not say who is to move

    @property
    def to_move(self) -> str:
        side = self.game.definition.side_to_move(self.state)
        return self.game.sides[self._turn if side is None else side]

    @property
    def is_over(self) -> bool:
        return self.game.definition.result(self.state) != ONGOING

    @property
    def winner(self) -> str | None:
        """The side that has won. None while the game goes on, in a draw, and when first place is shared."""
        rules, sides = self.game.definition, self.game.sides
        result, mover = rules.result(self.state), sides.index(self.to_move)
        if result == LOSS and len(sides) > 2:
            winners = int(rules.winners(rules.data, words(self.state)))
            return sides[winners.bit_length() - 1] if winners.bit_count() == 1 else None
        winner = {WIN: mover, DRAW: rules.endless_winner, LOSS: 1 - mover if len(sides) == 2 else None}.get(
            result
        )
        return None if winner is None else sides[winner]

    @property
    def moves(self) -> list[str]:
        """The legal moves."""
        definition = self.game.definition
        return [definition.name_move(self.state, child) for child in definition.children(self.state)]

    def play(self, *moves: str) -> "Position":
        """The position after these moves."""
        position = self
        for move in (part for text in moves for part in self.game.definition.split_move(text)):
            position = position._then(self.game.definition.read_move(position.state, move))
        return position

    def show(self) -> str:
        """The board, with its coordinates."""
        return self.game.definition.show(self.state)

    def svg(self) -> str:
        """A picture of the position, which is how it shows itself in Jupyter."""
        from coupsur.render.positions import picture

        return picture(self.game.definition, self.state, caption=self._caption())

    _repr_svg_ = svg

    def _caption(self) -> str:
        return "game over" if self.is_over else f"{self.to_move} to move" if len(self.game.sides) > 1 else ""

    def _then(self, child: State) -> "Position":
        return Position(self.game, child, (self._turn + 1) % len(self.game.sides))

    def __str__(self) -> str:
        return self.game.definition.write(self.state)

    def __repr__(self) -> str:
        return f"<{self.game.name} position {self}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self.show())
