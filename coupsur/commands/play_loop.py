"""The loop that plays any game in the terminal. It prints no position and no move but as the players may see them."""

import sys

import click

from coupsur.answers.match import Match
from coupsur.commands.shared import ending, heading
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.moves import announce, branches, find_move, is_chance
from coupsur.games.contract.observations import common_view, seen_move
from coupsur.games.contract.rules import Move, State
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position
from coupsur.solvers.odds_contract import LONGEST_GAME

_HELP = "Type a move, or: hint, moves, undo, help, quit."
_MOST_PROMPTED = 6  # choices, in a game with odds


class PlayLoop:
    def __init__(self, match: Match, people: list[int], level: str) -> None:
        """`people` are the seats that people play."""
        self._match, self._rules, self._level = match, match.game.definition, level
        self._people = [match.game.sides[seat] for seat in people]
        # All share one screen. It shows what all the people know, or with none, what every seat does.
        self._viewers = people or list(range(len(match.game.sides)))
        self._traits = traits_of(self._rules)

    def run(self) -> None:
        match, shown = self._match, None
        click.echo(heading(match.game))
        if self._people:
            click.echo(f"You play {' and '.join(self._people)}. {_HELP}")
        if (
            len(self._people) < len(match.game.sides)
            and self._level != "random"
            and (manner := match.analyst.manner())
        ):
            click.echo(manner)
        while not (farewell := self._farewell()):
            if not self._is_asked(match.position):
                match.reply(self._level)
                self._announce()
                continue
            if shown != match.moves:
                mover = match.game.sides.index(match.position.to_move)
                self._show(common_view(self._rules, match.position.state, [mover]))
                shown = list(match.moves)
            if not self._ask():
                break
        else:
            self._show(common_view(self._rules, match.position.state, self._viewers))
            click.echo(farewell)
        if match.moves:
            names = (
                [self._seen(ply).name for ply in range(len(match.moves))]
                if self._traits.hidden
                else match.moves
            )
            click.echo(f"Moves: {' '.join(names)}")

    def _farewell(self) -> str | None:
        match = self._match
        if match.is_over:
            return ending(match)
        if match.analyst.is_endless(match.position):
            return "Nobody can finish, so the game stops here."
        return (
            f"The game is stopped after {LONGEST_GAME:,} moves." if len(match.moves) >= LONGEST_GAME else None
        )

    def _is_asked(self, position: Position) -> bool:
        """A person makes their own choices and throws, but is not asked to miss a turn."""
        if position.to_move not in self._people:
            return False
        return not is_chance(self._rules, position.state) or len(branches(self._rules, position.state)) > 1

    def _show(self, view: State) -> None:
        click.echo(f"\n{self._rules.show(view)}\n")

    def _seen(self, ply: int) -> Move:
        """The move of this ply, counted from 0."""
        (before, after), name = self._match.positions[ply : ply + 2], self._match.moves[ply]
        if not self._traits.is_uncertain:
            return Move(name, after.state, None)
        return seen_move(self._rules, before.state, find_move(self._rules, before.state, name), self._viewers)

    def _announce(self) -> None:
        line = announce(
            self._rules, self._match.positions[-2].to_move, self._seen(len(self._match.moves) - 1)
        )
        click.echo(line if self._traits.is_uncertain else f"\n{line}")

    def _prompt(self) -> str:
        position = self._match.position
        if is_chance(self._rules, position.state):
            return f"{position.to_move} (Enter to throw, or type your throw)> "
        names = self._match.legal_moves if self._traits.is_uncertain else []
        return position.to_move + (f" ({' or '.join(names)})> " if 0 < len(names) <= _MOST_PROMPTED else "> ")

    def _ask(self) -> bool:
        """Read and obey one line. False if the player leaves."""
        click.echo(self._prompt(), nl=False)
        line = sys.stdin.readline()
        if not sys.stdin.isatty() or not line:
            click.echo(line.rstrip("\n"))
        if not line or line.strip().lower() in ("quit", "q", "exit", "resign"):
            return False
        try:
            self._obey(line.strip())
        except InputError as error:
            click.echo(f"{str(error)[0].upper()}{str(error)[1:]}")
        return True

    def _obey(self, line: str) -> None:
        match, word = self._match, line.lower()
        is_throw = is_chance(self._rules, match.position.state)
        if word in ("hint", "h"):
            click.echo(match.advice())
        elif word in ("moves", "m"):
            click.echo(" ".join(match.legal_moves))
        elif word in ("undo", "u"):
            own = [ply for ply, position in enumerate(match.positions[:-1]) if self._is_asked(position)]
            if not own:
                raise InputError("you have no move to take back.")
            match.undo(len(match.moves) - own[-1])
        elif word in ("help", "?") or not (word or is_throw):
            click.echo(_HELP)
        else:
            match.reply() if is_throw and word in ("", "throw") else match.play(line)
            if self._traits.chance:
                self._announce()
