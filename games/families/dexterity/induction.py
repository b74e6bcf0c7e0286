"""The state of knowledge of the guessers in Éleusis, and its notation."""

import re
from typing import Any, NamedTuple

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt, few_nearest
from coupsur.games.contract.skill import SkillRules
from coupsur.games.equipment.cards import CARD, NAMES, UNKNOWN, card_of, unknown_card
from coupsur.games.families.dexterity.notation import parts_of, seat_named, written_parts
from coupsur.games.families.dexterity.rule_words import rule_key
from coupsur.games.families.dexterity.secret_rules import secret_rules

RIGHT, WRONG = 4, -1  # points for a guess
LEADER = "leader"
_SPELLINGS = dict.fromkeys(("true", "vrai", "oui"), "yes") | dict.fromkeys(("false", "faux", "non"), "no")


class Answers(NamedTuple):
    turn: int
    yes: tuple[int, ...] = ()
    no: tuple[int, ...] = ()
    wrong: tuple[int, ...] = ()  # the numbers of the rules that were guessed wrongly
    hand: tuple[int, ...] = ()  # the mover's cards. If it is empty, any card may be tried


class InductionRules(SkillRules):
    start = Answers(0)

    def setup(self) -> None:
        super().setup()
        self.sides = (*self.sides[:-1], LEADER)
        self.secrets = secret_rules(self.settings["set"] == "wide", self.settings["parity"] == "all")

    @property
    def model(self) -> str:
        return f"The secret rule is one of the {len(self.secrets)} of the set `{self.settings['set']}`, each as likely."

    def remaining(self, state: Answers) -> list[int]:
        """The numbers of the rules that fit every answer."""
        yes, no = (sum(1 << card for card in cards) for cards in (state.yes, state.no))
        fitting = (at for at, rule in enumerate(self.secrets) if rule.cards & (yes | no) == yes)
        return [at for at in fitting if at not in state.wrong]

    def rule_named(self, text: str) -> int:
        names = [rule.name for rule in self.secrets]
        if rule_key(text) not in (keys := list(map(rule_key, names))):
            raise UnreadablePosition(
                f"{excerpt(text)} is not a rule of the set.{few_nearest(text.lower(), names, '')}"
            )
        return keys.index(rule_key(text))

    def read_written(self, text: str) -> Any:
        names = ("yes", "no", "wrong", "hand", "turn")
        parts = parts_of(text, names, self.sides, "yes: 7H 9D; no: 2S", _SPELLINGS)
        yes, no, hand = (_cards(parts.get(name, "")) for name in ("yes", "no", "hand"))
        wrong = {
            self.rule_named(name) for name in re.split(r"[,;\n]", parts.get("wrong", "")) if name.strip()
        }
        state = Answers(
            seat_named(parts.get("turn", "first"), self.sides[:-1]), yes, no, tuple(sorted(wrong)), hand
        )
        if twice := [card for card in yes + no + hand if (yes + no + hand).count(card) > 1]:
            raise ImpossiblePosition(f"{NAMES[twice[0]]} is there twice")
        if not self.remaining(state):
            raise ImpossiblePosition(f"no rule of the set fits these answers. {self.other_sets()}")
        return state

    def other_sets(self) -> str:
        parity = "pips" if self.settings["parity"] == "all" else "all"
        return f"Check them, or try {'-r set=wide or ' * (self.settings['set'] != 'wide')}-r parity={parity}"

    def write(self, state: Any) -> str:
        cards = {name: map(NAMES.get, getattr(state, name)) for name in ("yes", "no", "hand")}
        wrong = ", ".join(self.secrets[at].name for at in state.wrong)
        return written_parts(cards | {"wrong": [wrong], "turn": [self.sides[state.turn]]})


def _cards(text: str) -> tuple[int, ...]:
    cards = tuple(map(card_of, CARD.finditer(text)))
    if (rest := CARD.sub(" ", text).replace(",", " ").replace(";", " ").split()) or UNKNOWN in cards:
        typed = next((word for word in re.split(r"[\s,;]+", text) if rest and rest[0] in word), "??")
        raise unknown_card(typed) if rest else UnreadablePosition("every card here is known, so none is ??")
    return cards
