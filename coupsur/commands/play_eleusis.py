"""A round of Éleusis in the terminal. The computer keeps the secret rule, or looks for yours, or both."""

import random
from collections.abc import Sequence

import click

from coupsur.commands.prompts import commands_in, typed_line
from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.cards import CARD, CARDS_IN_A_PACK, NAMES, UNKNOWN, card_of
from coupsur.games.families.dexterity.induction import RIGHT, WRONG, Answers, InductionRules
from coupsur.languages.language import Language, unaccented
from coupsur.languages.messages import capitalised
from coupsur.solvers.registry import load

_YES, _NO = ("yes", "y", "true", "oui", "o", "vrai"), ("no", "n", "false", "non", "faux")


class _Left(Exception):
    """The player has gone."""


class _Undo(Exception):
    """The player takes back their last card, guess or answer."""


class EleusisLoop:
    def __init__(
        self,
        rules: InductionRules,
        start: Answers,
        people: Sequence[int],
        level: str,
        spoken: Language,
        seed: int | None,
    ) -> None:
        self._rules, self._people, self._spoken, self._is_random = rules, people, spoken, level == "random"
        self._guessers, self._luck = len(rules.sides) - 1, random.Random(seed)
        self._guesser = load("families.guessing.induction:Guesser")(rules)
        self._names = [spoken.secret_rule(rule.form, rule.traits) for rule in rules.secrets]
        self._secret = None if self._guessers in people else self._luck.choice(rules.remaining(start))
        pack = [card for card in range(CARDS_IN_A_PACK) if card not in start.yes + start.no + start.hand]
        self._luck.shuffle(pack)
        dealt = [seat for seat in range(self._guessers) if seat != start.turn or not start.hand]
        self._hands = {start.turn: start.hand} | {
            seat: pack[at :: len(dealt)] for at, seat in enumerate(dealt)
        }
        self._state, self._points = start._replace(hand=()), (0,) * self._guessers
        # The state and the points before each turn in which a person was asked, for `undo`.
        self._history: list[tuple[Answers, tuple[int, ...]]] = []
        self._commands = commands_in(spoken)

    def run(self) -> None:
        spoken = self._spoken
        click.echo(f"{spoken.title(self._rules)}\n{self._help()}")
        is_over = False
        while not is_over:
            before = self._state, self._points
            try:
                is_over = self._turn()
                self._history += [before] * (self._secret is None or before[0].turn in self._people)
            except _Undo:
                self._state, self._points = (
                    before if self._state != before[0] or not self._history else self._history.pop()
                )
            except _Left:
                break
        if self._secret is not None:
            click.echo(spoken.say("The rule was: {rule}.", rule=self._names[self._secret]))
        points = ", ".join(f"{self._side(seat)} {count}" for seat, count in enumerate(self._points))
        click.echo(spoken.say("Points: {points}.", points=points))

    def _help(self) -> str:
        if self._secret is None:
            return self._spoken.say(
                "Think of a rule, and answer yes or no for each card. Or type: moves, "
                "for the rules that remain; undo; quit."
            )
        return self._spoken.say(
            "Type a card to try it. After its answer, name the rule, or press Enter to wait. Or type: "
            "hint; moves, for the "
            "rules that remain; undo; quit."
        )

    def _side(self, seat: int) -> str:
        return self._spoken.side(self._rules, self._rules.sides[seat])

    def _playable(self) -> list[int]:
        untried = [card for card in range(CARDS_IN_A_PACK) if card not in self._state.yes + self._state.no]
        return [card for card in untried if card in self._hands[self._state.turn]] or untried

    def _turn(self) -> bool:
        """Return whether the round is over."""
        spoken, seat = self._spoken, self._state.turn
        if self._playable():
            self._try(self._persons_card() if seat in self._people else self._own_card())
        if self._rules.remaining(self._state) and (guess := self._guess()) is not None:
            click.echo(
                spoken.say(
                    "{side} guesses: {rule}.", side=capitalised(self._side(seat)), rule=self._names[guess]
                )
            )
            is_right = (
                self._agrees(spoken.say("Is that your rule?"))
                if self._secret is None
                else guess == self._secret
            )
            self._points = tuple(
                its + (at == seat) * (RIGHT if is_right else WRONG) for at, its in enumerate(self._points)
            )
            click.echo(spoken.say("That is right.") if is_right else spoken.say("That is wrong."))
            if is_right:
                return True
            self._state = self._state._replace(wrong=(*self._state.wrong, guess))
        if not self._rules.remaining(self._state):
            click.echo(
                spoken.say(
                    "No rule of the set fits these answers. The options `set` and `parity` change the set."
                )
            )
            return True
        self._state = self._state._replace(turn=(seat + 1) % self._guessers)
        return False

    def _try(self, card: int) -> None:
        spoken, state = self._spoken, self._state
        tried = spoken.say("{side} tries {card}.", side=capitalised(self._side(state.turn)), card=NAMES[card])
        if self._secret is None:
            obeys = self._agrees(f"{tried} {spoken.say('Does it obey your rule?')}")
        else:
            obeys = bool(self._rules.secrets[self._secret].cards >> card & 1)
            click.echo(f"{tried} {capitalised(spoken.move(self._rules, 'yes' if obeys else 'no'))}.")
        self._state = (
            state._replace(yes=(*state.yes, card)) if obeys else state._replace(no=(*state.no, card))
        )

    def _best_card(self) -> int:
        return self._guesser.ranked(self._guesser.remaining(self._state), self._playable())[0]

    def _own_card(self) -> int:
        return self._luck.choice(self._playable()) if self._is_random else self._best_card()

    def _persons_card(self) -> int:
        spoken, cards = self._spoken, self._playable()
        for word, tried in (("yes", self._state.yes), ("no", self._state.no)):
            click.echo(
                f"{spoken.move(self._rules, word)}: {' '.join(map(NAMES.__getitem__, tried))}".rstrip()
            )
        click.echo(spoken.say("Your cards: {cards}", cards=" ".join(map(NAMES.__getitem__, cards))))
        hint = spoken.say("Try {move}. It tells the most.", move=NAMES[self._best_card()])
        while True:
            found = CARD.fullmatch(self._ask(self._side(self._state.turn), hint))
            if (card := card_of(found) if found else UNKNOWN) in cards:
                return card
            click.echo(spoken.say("Type one of your cards, such as {card}.", card=NAMES[cards[0]]))

    def _guess(self) -> int | None:
        spoken, remaining = self._spoken, self._guesser.remaining(self._state)
        best = self._guesser.guess(remaining)
        if self._state.turn not in self._people:
            return None if self._is_random and remaining.bit_count() > 1 else best
        hint = (
            spoken.say("It is too soon to guess.")
            if best is None
            else spoken.say("Guess: {rule}.", rule=self._names[best])
        )
        while typed := self._ask(spoken.say("the rule, or Enter to wait"), hint):
            try:
                return self._rules.rule_named(typed)
            except InputError:
                click.echo(spoken.say("That is no rule of the set. Type `moves` for those that remain."))
        return None

    def _agrees(self, question: str) -> bool:
        while (typed := unaccented(self._ask(question, self._help()))) not in _YES + _NO:
            click.echo(self._help())
        return typed in _YES

    def _ask(self, prompt: str, hint: str) -> str:
        """The next line that is not a command."""
        while True:
            line = typed_line(f"{prompt}> ")
            word = "quit" if line is None else self._commands.get(unaccented(line), line.lower())
            if word in ("quit", "undo"):
                raise _Left if word == "quit" else _Undo
            if word not in ("hint", "help", "moves"):
                return line or ""
            remaining = "; ".join(self._names[at] for at in self._rules.remaining(self._state))
            click.echo({"hint": hint, "help": self._help(), "moves": remaining}[word])
