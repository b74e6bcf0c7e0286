import re
from collections import Counter
from typing import Any, NamedTuple

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.equipment.cards import CARD, RANKS, card_of
from coupsur.games.families.dexterity import reflexes
from coupsur.games.families.dexterity.notation import parts_of, seat_named, written_parts
from coupsur.games.families.dice.seats import players

_RANK_NAMES = {"1": "A", "10": "T", "V": "J", "D": "Q", "R": "K"}

POLICIES = {
    "best": "Pass a card of the rank that you hold least of, and have gone longest without receiving."
}


class Passing(NamedTuple):
    turn: int
    hand: tuple[int, ...] = ()  # the five ranks that the seat to move holds, if they are known


class Bouchon(reflexes.ReflexRules):
    """The pack has one rank for each player, and a joker that stands for any card. Everyone holds four cards, and a
    fifth goes round: each player takes it in, and passes on a card of their choice. Whoever makes four of a kind
    takes a counter, and the others rush for the rest. There is one too few, and the player left without has lost.

    A position gives the five cards of the player who is to pass: `hand: A A 2 3 joker; turn: second`.
    """

    name, family = "bouchon", "corks"
    start: Any = Passing(0)
    policies = POLICIES
    options = (
        players(3, 13),
        reflexes.SKILL,
        reflexes.SPREAD,
        reflexes.slip_option(
            "0.05", "How often a player misses the call, and is slower than all who do not."
        ),
    )
    assumptions = (
        reflexes.REACTION_MODEL,
        "Whoever makes the four always gets a counter. If several are dealt one, the earliest seat calls.",
        "The first seat has the fifth card. A position says nothing of the other hands, so they are dealt at random.",
    )

    def setup(self) -> None:
        super().setup()
        self.card_names = (*RANKS[: len(self.sides)], "joker")

    def read_written(self, text: str) -> Any:
        parts = parts_of(
            text if ":" in text else f"hand: {text}", ("hand", "turn"), self.sides, "hand: A A 2 3 joker"
        )
        turn = seat_named(parts.get("turn", "first"), self.sides)
        if "hand" not in parts:
            return Passing(turn)
        hand = sorted(map(self._card, re.split(r"[\s,]+", parts["hand"])))
        held, joker = Counter(hand), len(self.sides)
        if len(hand) != 5 or held[joker] > 1:
            raise ImpossiblePosition(
                "the player who is to pass holds five cards, of which at most one is the joker"
            )
        if max(held.values()) + held[joker] >= 4:
            raise ImpossiblePosition("this hand makes four of a kind, so take a counter")
        return Passing(turn, tuple(hand))

    def _card(self, typed: str) -> int:
        whole = CARD.fullmatch(typed) if typed != "??" else None
        name = RANKS[card_of(whole) // 4] if whole else _RANK_NAMES.get(typed.upper(), typed.upper())
        if (name := "joker" if name in ("JOKER", "*") else name) not in self.card_names:
            raise UnreadablePosition(
                f"{excerpt(typed, 20)} is not a card here. With {len(self.sides)} players they are "
                f"{' '.join(self.card_names)}"
            )
        return self.card_names.index(name)

    def write(self, state: Any) -> str:
        return written_parts(
            {"hand": [self.card_names[card] for card in state.hand], "turn": [self.sides[state.turn]]}
        )
