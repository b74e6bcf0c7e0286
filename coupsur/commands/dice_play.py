"""Play a game of chance in the terminal. The computer throws the dice, unless a player types a throw."""

import random
import sys

import click

from coupsur.answers.odds import move_rows, of_chance
from coupsur.commands.shared import heading
from coupsur.games.contract.dice import CHOOSE, PASS, SEAT, STAGE, WON, Move
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import State
from coupsur.model.game import Game, Position
from coupsur.solvers.general.chance.simulation import LONGEST_GAME, Simulation
from coupsur.solvers.general.chance.solver import solver_for
from coupsur.solvers.runtime.run import Run

_HELP = "Press Enter to throw, or type your own throw or your choice. Also: hint, moves, undo, help, quit."
_GAMES_A_HINT = 20_000


def play(chosen: Game, position: Position, sides: list[str], seed: int | None, run: Run) -> None:
    """`sides` are those that people play."""
    table = _Table(position, sides, seed, run)
    click.echo(heading(chosen) + (f"\nYou play {' and '.join(sides)}. {_HELP}" if sides else ""))
    if table.solver.policy and len(sides) < len(chosen.sides):
        click.echo(f"The computer's policy: {table.solver.policy[0]}.")
    table.play()
    if table.moves:
        click.echo(f"Moves: {' '.join(move.name for move in table.moves)}")


class _Table:
    def __init__(self, root: Position, people: list[str], seed: int | None, run: Run) -> None:
        self.root, self.rules, self.people = root, of_chance(root.game), people
        self.solver = solver_for(self.rules, root.state, run, games=_GAMES_A_HINT)[0]
        self.dice = random.Random(seed)
        self.moves: list[Move] = []
        self.asked: list[int] = []  # how many moves had been made when a person made each of theirs

    @property
    def state(self) -> State:
        return self.moves[-1].child if self.moves else self.root.state

    @property
    def side(self) -> str:
        return self.rules.sides[self.state[SEAT]]

    def play(self) -> None:
        shown = None
        while self.state[STAGE] < WON:
            if self.is_stuck():
                click.echo(f"\n{self.rules.show(self.state)}\n\nNobody can finish, so the game stops here.")
                return
            if len(self.moves) >= LONGEST_GAME:
                click.echo(f"\nThe game is stopped after {LONGEST_GAME:,} moves.")
                return
            if self.side not in self.people or self.rules.misses_turn(self.state):
                self.make(self.computer_move())
                continue
            if shown != len(self.moves):
                click.echo(f"\n{self.rules.show(self.state)}\n")
                shown = len(self.moves)
            if not self.ask():
                return
        ending = f"Winner: {self.side}." if self.state[STAGE] == WON else "It is a tie."
        click.echo(f"\n{self.rules.show(self.state)}\n\nThe game is over. {ending}")

    def is_stuck(self) -> bool:
        if isinstance(self.solver, Simulation) or self.solver.policy:
            return False
        self.solver.run.begin()
        return self.solver.outlook(self.state).turns is None

    def computer_move(self) -> Move:
        moves = self.rules.branches(self.state)
        if self.state[STAGE] == CHOOSE:
            return moves[self.solver.choose(self.state)]
        return self.dice.choices(moves, [move.chance or 0 for move in moves])[0]

    def make(self, move: Move) -> None:
        verb = "chooses" if move.chance is None else "throws"
        did = "misses a turn" if move.name == PASS else f"{verb} {move.name}"
        click.echo(f"{self.side.capitalize()} {did}: {' '.join(self.rules.write_own(move.child))}")
        self.moves.append(move)

    def ask(self) -> bool:
        """Read and obey one line. False if the player leaves."""
        names = " or ".join(move.name for move in self.rules.branches(self.state))
        click.echo(f"{self.side} ({names if self.state[STAGE] == CHOOSE else 'to throw'})> ", nl=False)
        line = sys.stdin.readline()
        if not sys.stdin.isatty() or not line:
            click.echo(line.rstrip("\n"))
        if not line or line.strip().lower() in ("quit", "q", "exit", "resign"):
            return False
        try:
            self.obey(line.strip().lower())
        except InputError as error:
            click.echo(f"{str(error)[0].upper()}{str(error)[1:]}")
        return True

    def obey(self, word: str) -> None:
        is_choice = self.state[STAGE] == CHOOSE
        if word in ("hint", "h"):
            click.echo(self.hint())
        elif word in ("moves", "m"):
            click.echo(" ".join(move.name for move in self.rules.branches(self.state)))
        elif word in ("undo", "u"):
            if not self.asked:
                raise InputError("you have no move to take back.")
            del self.moves[self.asked.pop() :]
        elif word in ("help", "?") or (is_choice and not word):
            click.echo(_HELP)
        else:
            is_thrown = word in ("", "throw") and not is_choice
            move = self.computer_move() if is_thrown else self.rules.find_move(self.state, word)
            self.asked.append(len(self.moves))
            self.make(move)

    def hint(self) -> str:
        self.solver.run.begin()
        note = f", by {_GAMES_A_HINT:,} simulated games" if isinstance(self.solver, Simulation) else ""
        if self.state[STAGE] != CHOOSE:
            return f"Your chance is {self.solver.outlook(self.state).ends[self.state[SEAT]]:.1%}{note}."
        rows = move_rows(self.solver, Position(self.root.game, self.state))
        chances = ", ".join(f"{row['chance']:.1%} after {row['move']}" for row in rows)
        return f"Try {rows[0]['move']}. Your chance is {chances}{note}."
