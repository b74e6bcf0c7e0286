"""The game and position objects that users hold."""

import inspect
import os
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from coupsur.formats.move_files import typed_moves
from coupsur.formats.pictures import save_picture
from coupsur.games.contract.deals import completed
from coupsur.games.contract.errors import InputError, UnreadablePosition, excerpt, few_nearest
from coupsur.games.contract.moves import branches
from coupsur.games.contract.payoffs import winner_of
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import ONGOING, Rules, State, observation
from coupsur.games.contract.sides import side_called
from coupsur.games.contract.skill import SkillRules
from coupsur.games.contract.traits import CHANCE, traits_of


class Game:
    """A game under one choice of rules. Get one from `coupsur.game`."""

    def __init__(self, definition: Rules) -> None:
        self.definition = definition  # the instance of `Rules` that defines the game

    @property
    def name(self) -> str:
        """The name that `coupsur.game` takes."""
        return self.definition.name

    @property
    def rules(self) -> dict[str, str]:
        """Every option that has a value. `coupsur.game(name, **rules)` gives this game again."""
        return dict(self.definition.settings)

    @property
    def sides(self) -> tuple[str, ...]:
        """The name of each side, in the order of the seats."""
        return self.definition.sides

    @property
    def start(self) -> "Position":
        """The position in which play begins."""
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
            "traits": asdict(traits_of(definition)),
            "start": str(self.start),
            "options": [
                {"name": o.name, "default": o.default, "choices": list(o.choices), "help": o.help}
                for o in definition.options
            ],
            "assumptions": list(definition.assumptions),
        } | ({"model": definition.model} if isinstance(definition, SkillRules) else {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self is other or self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Any, ...]:
        known = provenance_of(self.definition)
        return self.name, self.definition.source_digest, known and known.frozen, *sorted(self.rules.items())

    def __repr__(self) -> str:
        return f"coupsur.game({', '.join([repr(self.name), *(f'{k}={v!r}' for k, v in self.rules.items())])})"


@dataclass(frozen=True, repr=False)
class Position:
    """An immutable position. `str` writes it on one line."""

    game: Game
    """The game that it belongs to."""
    state: State
    """The position as 64-bit words, the form that the game's kernels take."""
    _turn: int = field(default=0, compare=False)  # for games whose positions do not say who is to move

    def _seat(self) -> int:
        side = self.game.definition.side_to_move(self.state)
        return self._turn if side is None else side

    @property
    def to_move(self) -> str:
        """The side to move, or `chance` before a move that belongs to no side, such as a deal."""
        return "chance" if (seat := self._seat()) == CHANCE else self.game.sides[seat]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.game.definition.result(self.state) != ONGOING

    @property
    def winner(self) -> str | None:
        """The side that has won. None while the game goes on, in a draw, and when first place is shared."""
        winner = winner_of(self.game.definition, self.state, self._seat())
        return None if winner is None else self.game.sides[winner]

    @property
    def moves(self) -> list[str]:
        """The legal moves, or the results of chance."""
        return [move.name for move in branches(self.game.definition, self.state)]

    def play(self, *moves: str) -> "Position":
        """The position after these moves."""
        line, rules = [self], self.game.definition
        for text in moves:
            for move in typed_moves(rules, lambda: line[-1].state, text):
                line.append(position_after(line[-1], rules.read_move(line[-1].state, move)))
        return line[-1]

    def show(self) -> str:
        """The board, with its coordinates."""
        return self.game.definition.show(self.state)

    def seen_by(self, side: str) -> str:
        """The position as `str` writes it, without what this side cannot see."""
        rules = self.game.definition
        return rules.write(observation(rules, self.state, side_named(self.game, side)))

    def svg(self) -> str:
        """An SVG picture of the position. Jupyter displays the position with it."""
        from coupsur.render.positions import picture

        return picture(self.game.definition, self.state, caption=caption_of(self))

    _repr_svg_ = svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a `.svg`, `.png` or `.pdf` file."""
        save_picture(self.svg(), path)

    def __str__(self) -> str:
        return self.game.definition.write(self.state)

    def __repr__(self) -> str:
        return f"<{self.game.name} position {self}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self.show())


def caption_of(position: Position) -> str:
    if position.is_over:
        return "game over"
    return f"{position.to_move} to move" if len(position.game.sides) > 1 else ""


def position_after(position: Position, child: State) -> Position:
    """The position after a move.

    If the state does not record who is to move, the turn goes to the next side.
    """
    sides = position.game.sides
    turn = sides.index(position.to_move) + 1 if position.to_move in sides else 0
    return Position(position.game, child, turn % len(sides))


def with_cards_named(position: Position, seed: int) -> Position:
    """The position with its unknown cards filled in by a shuffle.

    In a game without a deal, it is unchanged.
    """
    return replace(position, state=completed(position.game.definition, position.state, seed))


def side_named(chosen: Game, text: str) -> int:
    """The index of a side, from the start of its name, or from its whole name in English or in French."""
    word, sides = str(text).strip().lower(), [side.lower() for side in chosen.sides]
    found = [word] if word in sides else [side for side in sides if word and side.startswith(word)]
    side = sides.index(found[0]) if len(found) == 1 else side_called(sides, word)
    if side is None:
        raise InputError(
            f"{chosen.name} has no side {excerpt(word)}.{few_nearest(word, sides, 'Its sides are')}"
        )
    return side
