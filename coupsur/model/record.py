"""A game in progress. Each move is checked against every rule, including those that depend on history."""

from typing import Self

from coupsur.formats.move_files import typed_moves
from coupsur.games.contract.errors import IllegalMove, InputError, excerpt
from coupsur.games.contract.moves import branches, find_move
from coupsur.games.contract.payoffs import final_margin
from coupsur.games.contract.rules import Move, State
from coupsur.games.contract.traits import traits_of
from coupsur.languages.language import Language
from coupsur.languages.messages import capitalised
from coupsur.model.game import Position, position_after


class Record:
    """A game in progress. `positions` holds the start, then the position after each of `moves`."""

    def __init__(self, start: Position) -> None:
        self.game = start.game
        self.positions = [start]
        self.moves: list[str] = []

    @property
    def position(self) -> Position:
        """The position now. In a game with hidden information, it holds what the players cannot see."""
        return self.positions[-1]

    def _ending(self) -> tuple[str | None, str] | None:
        rules, position, sides = self.game.definition, self.position, self.game.sides
        if position.is_over:
            if len(sides) == 1 and not traits_of(rules).points:
                return position.winner, "the goal is reached" if position.winner else "no move is left"
            return position.winner, "the game is over"
        if repeated := rules.repetition(history_of(self)):
            return None if repeated[0] is None else sides[repeated[0]], repeated[1]
        if not allowed_children(self):
            rule = rules.forbids(history_of(self), rules.children(position.state)[0])
            other = sides[1 - sides.index(position.to_move)] if len(sides) == 2 else None
            return other, f"{position.to_move} has no move left, by {rule}"
        return None

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by its position or by a rule on history."""
        return self._ending() is not None

    @property
    def winner(self) -> str | None:
        """The side that has won. None in a draw, and while the game goes on."""
        return (self._ending() or (None,))[0]

    @property
    def reason(self) -> str | None:
        """Why the game has ended."""
        return (self._ending() or (None, None))[1]

    @property
    def legal_moves(self) -> list[str]:
        """The choices that the rules allow, or the results of chance."""
        allowed = set(() if self.is_over else allowed_children(self))
        moves = branches(self.game.definition, self.position.state) if allowed else []
        return [move.name for move in moves if move.child in allowed]

    def play(self, *moves: str) -> Self:
        """Play these moves. If one is refused, none is played."""
        rules, played = self.game.definition, len(self.moves)
        try:
            for text in (
                part for typed in moves for part in typed_moves(rules, lambda: self.position.state, typed)
            ):
                if not self.position.is_over and (reason := self.reason):
                    raise IllegalMove(f"illegal move {excerpt(text)}: the game is over, since {reason}")
                move = find_move(rules, self.position.state, text)
                if rule := rules.forbids(history_of(self), move.child):
                    place = "" if traits_of(rules).hidden else f" in {self.position}"
                    raise IllegalMove(f"illegal move {excerpt(text)}{place}: it breaks {rule}")
                advance(self, move)
        except IllegalMove:
            self.undo(len(self.moves) - played)
            raise
        return self

    def undo(self, plies: int = 1) -> Self:
        """Take back the last moves."""
        if not 0 <= plies <= len(self.moves):
            raise InputError(f"cannot take back {plies} of {len(self.moves)} moves")
        del self.moves[len(self.moves) - plies :], self.positions[len(self.positions) - plies :]
        return self


def ending(record: Record, spoken: Language) -> str:
    """Why a game has ended, and who has won."""
    rules = record.game.definition
    reason = f"{capitalised(spoken.message(rules, str(record.reason)))}."
    margin = final_margin(rules, record.position.state)
    if len(rules.sides) == 1:
        return reason if margin is None else f"{reason} {spoken.say('Points: {points}.', points=margin)}"
    if record.winner is None:
        return f"{reason} {spoken.say('It is a draw.')}"
    side = spoken.side(rules, record.winner)
    if margin:
        return f"{reason} {spoken.say('Winner: {side}, by {points}.', side=side, points=margin)}"
    return f"{reason} {spoken.say('Winner: {side}.', side=side)}"


def advance(record: Record, move: Move) -> None:
    """Add a move that is known to be legal."""
    record.moves.append(move.name)
    record.positions.append(position_after(record.position, move.child))


def history_of(record: Record) -> list[State]:
    return [position.state for position in record.positions]


def allowed_children(record: Record) -> list[State]:
    """The positions that a move can lead to without breaking a rule on history."""
    rules, history = record.game.definition, history_of(record)
    return [child for child in rules.children(history[-1]) if not rules.forbids(history, child)]
