"""The loop that plays any game in the terminal. It shows only what the players are allowed to see."""

import click

from coupsur.answers.match import Match
from coupsur.commands.prompts import COMMAND_LETTERS, commands_in, typed_line
from coupsur.commands.shared import heading
from coupsur.formats.move_files import is_numbered, unnumbered
from coupsur.games.contract.deals import DealtRules
from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.moves import (
    announce,
    branches,
    choice_names,
    find_move,
    has_choices,
    is_chance,
    is_formality,
)
from coupsur.games.contract.narration import narration
from coupsur.games.contract.observations import common_view, seen_move, turned_up
from coupsur.games.contract.rules import Move, State
from coupsur.games.contract.traits import traits_of
from coupsur.languages.language import Language, unaccented
from coupsur.languages.messages import capitalised
from coupsur.model.game import Position
from coupsur.model.record import ending
from coupsur.solvers.odds_contract import LONGEST_GAME

_MOST_PROMPTED = 6  # in a game with odds, the prompt lists the choices if there are at most this many


class PlayLoop:
    def __init__(self, match: Match, people: list[int], level: str, spoken: Language) -> None:
        """`people` are the seats that people play."""
        self._match, self._rules, self._level = match, match.game.definition, level
        self._people = [match.game.sides[seat] for seat in people]
        # Everyone shares one screen, so it shows only what all the people know. With no people, it shows what
        # all the seats know.
        self._viewers = people or list(range(len(match.game.sides)))
        self._traits, self._spoken = traits_of(self._rules), spoken
        self._help = spoken.say("Type a move, or: hint, moves, undo, help, quit.")
        self._commands = commands_in(spoken)

    def run(self) -> None:
        match, spoken, shown = self._match, self._spoken, None
        click.echo(self._heading())
        if match.is_shuffled:
            click.echo(spoken.say("The unknown cards of this position have been shuffled."))
        if len(match.game.sides) == 1 and self._people and self._traits.hidden:
            click.echo(self._help)
        elif self._people:
            sides = spoken.say(" and ").join(map(self._side, self._people))
            click.echo(f"{spoken.say('You play {sides}.', sides=sides)} {self._help}")
        if (
            len(self._people) < len(match.game.sides)
            and self._level != "random"
            and (manner := match.analyst.manner(spoken))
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
            is_dealt = isinstance(self._rules, DealtRules)  # the deal is printed in full, for a review
            names = (
                [self._turned_up(ply + 1) or self._seen(ply).name for ply in range(len(match.moves))]
                if self._traits.hidden and has_choices(self._rules) and not is_dealt
                else match.moves
            )
            if is_dealt:
                click.echo(spoken.say("Deal: {cards}", cards=match.positions[0]))
            click.echo(spoken.say("Moves: {moves}", moves=" ".join(names)))

    def _heading(self) -> str:
        """The game's title. In English, it is the name and the options as a command takes them."""
        if self._spoken.code == "en":
            return heading(self._match.game)
        variant = self._spoken.variant(self._rules).replace("`", "")
        return f"{self._spoken.title(self._rules)}\n{variant}".rstrip()

    def _side(self, name: str) -> str:
        return self._spoken.side(self._rules, name)

    def _named(self, moves: list[str]) -> list[str]:
        return [self._spoken.move(self._rules, move) for move in moves]

    def _translated(self, text: str) -> str:
        return self._spoken.message(self._rules, text)

    def _farewell(self) -> str | None:
        match = self._match
        if match.is_over:
            return ending(match, self._spoken)
        if match.analyst.is_endless(match.position):
            if len(match.game.sides) == 1 and traits_of(match.game.definition).hidden:
                return self._spoken.say("This game can no longer be won, so it stops here.")
            return self._spoken.say("Nobody can finish, so the game stops here.")
        if len(match.moves) < LONGEST_GAME:
            return None
        return self._spoken.say(
            "The game is stopped after {moves} moves.", moves=self._spoken.number(LONGEST_GAME)
        )

    def _is_asked(self, position: Position) -> bool:
        """Whether to prompt. A person makes their own choices and throws, but not the forced ones."""
        if position.to_move not in self._people or is_formality(self._rules, position.state):
            return False
        return not is_chance(self._rules, position.state) or len(branches(self._rules, position.state)) > 1

    def _show(self, view: State) -> None:
        click.echo(f"\n{self._translated(self._rules.show(view))}\n")

    def _seen(self, ply: int) -> Move:
        """The move of this ply, counted from 0."""
        (before, after), name = self._match.positions[ply : ply + 2], self._match.moves[ply]
        if not self._traits.is_uncertain:
            return Move(name, after.state, None)
        return seen_move(self._rules, before.state, find_move(self._rules, before.state, name), self._viewers)

    def _turned_up(self, ply: int) -> str | None:
        """The name of an earlier, hidden move that the move of this ply has revealed, if any."""
        states = [position.state for position in self._match.positions[ply : ply + 2]]
        return turned_up(self._rules, *states) if len(states) == 2 else None

    def _announce_turned_up(self) -> None:
        ply = len(self._match.moves) - 1
        if (name := self._turned_up(ply)) and (not ply or self._seen(ply - 1).name != name):
            before = self._match.positions[ply]
            (mover,) = set(self._rules.sides) - {before.to_move}
            click.echo(self._translated(announce(self._rules, mover, Move(name, before.state, None))))

    def _announce(self) -> None:
        self._announce_turned_up()
        before, after = self._match.positions[-2:]
        if (line := narration(self._rules, before.state, after.state)) is None:
            line = announce(self._rules, before.to_move, self._seen(len(self._match.moves) - 1))
        if line := self._translated(line):
            click.echo(line if self._traits.is_uncertain else f"\n{line}")

    def _prompt(self) -> str:
        position, side = self._match.position, self._side(self._match.position.to_move)
        if is_chance(self._rules, position.state):
            return f"{side} ({self._spoken.say('Enter to throw, or type your throw')})> "
        names = self._named(self._match.legal_moves) if self._traits.is_uncertain else []
        choices = self._spoken.say(" or ").join(names)
        return f"{side} ({choices})> " if 0 < len(names) <= _MOST_PROMPTED else f"{side}> "

    def _ask(self) -> bool:
        """Read and obey one line. False if the player leaves."""
        if (typed := typed_line(self._prompt())) is None:
            return False
        if is_numbered(self._rules, self._match.position.state, typed):
            typed = unnumbered(typed).strip() or "help"
        own, typed = typed, self._spoken.standard_move(self._rules, typed)
        word = (
            typed.lower() if self._is_a_card(typed) else self._commands.get(unaccented(typed), typed.lower())
        )
        if word == "quit":
            return False
        try:
            self._obey(typed, word)
        except InputError as error:
            click.echo(capitalised(self._translated(str(error).replace(excerpt(typed), excerpt(own), 1))))
        return True

    def _is_a_card(self, typed: str) -> bool:
        """Whether a command letter also names a card.

        `Q` must not quit, even when no queen can be played now.
        """
        if typed.lower() not in COMMAND_LETTERS or not self._traits.hidden:
            return False
        states = self._rules.start, self._match.position.state
        return any(
            name.split(":")[-1] == typed.upper() for its in states for name in choice_names(self._rules, its)
        )

    def _obey(self, line: str, word: str) -> None:
        """`word` is the line in lower case, or the English name of the command that it gives."""
        match = self._match
        is_throw = is_chance(self._rules, match.position.state) or not has_choices(self._rules)
        if word == "hint":
            click.echo(match.advice(self._spoken.code))
        elif word == "moves":
            click.echo(" ".join(self._named(match.legal_moves)))
        elif word == "undo":
            own = [ply for ply, position in enumerate(match.positions[:-1]) if self._is_asked(position)]
            if not own:
                raise InputError(self._spoken.say("you have no move to take back."))
            match.undo(len(match.moves) - own[-1])
        elif word == "help" or not (word or is_throw):
            click.echo(self._help)
        else:
            match.reply() if is_throw and word in ("", "throw") else match.play(line)
            self._announce() if self._traits.chance else self._announce_turned_up()
