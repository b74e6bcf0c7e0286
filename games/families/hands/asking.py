"""Games of asking for cards. A request is `second:7H` or `second:7`, and its answer is the next move."""

from collections import Counter
from collections.abc import Mapping
from typing import ClassVar

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.equipment.cards import NAMES, RANKS, UNKNOWN, card_names
from coupsur.games.families.hands.kernels import asking
from coupsur.games.families.hands.kernels.asking import (
    ANSWERING,
    ASKED,
    ASKER,
    CARD,
    DECLARING,
    FRESH,
    RANK,
    RANK_AND_GUESS,
    REQUEST,
    WANTS,
)
from coupsur.games.families.hands.kernels.layout import CARD_BITS, CARD_OF, NO_CARD, PACK, STAGE, UNSURE
from coupsur.games.families.hands.notation import Parts
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import (
    EMPTY,
    Said,
    items,
    rank_cards,
    rank_named,
    read_cards,
    read_kinds,
    read_rank,
    read_seat,
    said,
    set_of_ranks,
    write_kinds,
)
from coupsur.games.families.hands.spread import Spread, cards_in, set_of
from coupsur.games.families.hands.table import Shape

ASK = Option(
    "ask", "any", "Whether a player may ask for any rank, or only for one that is in hand.", ("any", "held")
)
IN_PLAY = "Nobody asks for a card or a rank that has all been laid down."

_NONE, _ANY = "none", "any"


class Asking(HandRules):
    kernels = asking
    can_cycle = True
    own_labels: ClassVar[tuple[str, ...]] = ("asker", "request", "unsure", "fresh")

    def arrange_asking(self, shape: Shape, wants: int) -> None:
        """Set the game up. A hand that draws cards holds no pair, so it has at most one card of each rank."""
        depth = 1 if shape.deals_all else len(shape.pack) // 4
        shape = shape._replace(depth=depth, most_options=5 * len(shape.pack) + 1)
        self.arrange(shape, [wants, self.settings["ask"] == "held"])

    def _wants(self, kind: int) -> bool:
        return self.data[WANTS] == kind

    @property
    def _tallies_label(self) -> str:
        return "short" if self._wants(CARD) else "asked"

    def _request_name(self, card: int) -> str:
        return RANKS[card // 4] if self._wants(RANK) else NAMES[card]

    # Positions

    def own_parts(self, spread: Spread) -> Parts:
        asker, asked, request, fresh = spread.words[[ASKER, ASKED, REQUEST, FRESH]].tolist()
        ranks = (write_kinds(its, int(self.data[PACK])) or EMPTY for its in spread.tallies.tolist())
        return {
            "asker": self.sides[asker - 1] if asker else "",
            "request": self._request_name(request) if spread.words[STAGE] == ANSWERING else "",
            "after": self.sides[asked - 1] if asked else "",
            self._tallies_label: " | ".join(ranks) if spread.tallies.any() else "",
            "unsure": self.unsure_seats(spread),
            "fresh": _ANY if fresh == self.data[PACK] else RANKS[cards_in(fresh)[0] // 4] if fresh else "",
        }

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        words = spread.words
        if "request" in parts and "asker" not in parts:
            raise UnreadablePosition(
                "'asker:' is not given. It is the player whose request is to be answered"
            )
        if "asker" in parts:
            words[ASKER] = read_seat(self.sides, parts["asker"]) + 1
            words[STAGE] = ANSWERING if "request" in parts else DECLARING
        if "request" in parts:
            cards = [4 * read_rank(parts["request"])] if self._wants(RANK) else read_cards(parts["request"])
            if len(cards) != 1 or cards[0] not in self.pack:
                raise UnreadablePosition(
                    "'request:' takes the one card or rank of this pack that is asked for"
                )
            words[REQUEST] = cards[0]
        if "after" in parts:
            words[ASKED] = read_seat(self.sides, parts["after"]) + 1
        if (label := self._tallies_label) in parts:
            if len(texts := parts[label].strip(" \t\r\n,;|/").split("|")) != spread.seats:
                raise UnreadablePosition(
                    f"'{label}:' takes some ranks, or {EMPTY}, for each player, with | between"
                )
            spread.tallies[:] = [set_of_ranks(read_kinds(text) & int(self.data[PACK])) for text in texts]
        words[UNSURE] = set_of(read_seat(self.sides, item) for item in items(parts.get("unsure", "")))
        if words[UNSURE] and (fresh := "".join(items(parts.get("fresh", ""))).lower()):
            words[FRESH] = self.data[PACK] if fresh == _ANY else rank_cards(read_rank(fresh))
        for seat, hand in enumerate(spread.hands):  # a set that is typed in a hand is laid down
            if (
                max(Counter(card // 4 for card in cards_in(hand.named)).values(), default=0)
                >= self.shape.set_size
            ):
                words[UNSURE], words[FRESH] = words[UNSURE] | 1 << seat, 0
        return []

    def check(self, spread: Spread) -> None:
        for seat, pile in enumerate(spread.piles if not self._wants(RANK_AND_GUESS) else ()):
            if any(
                count % self.shape.set_size for count in Counter(card // 4 for card in pile.cards).values()
            ):
                raise ImpossiblePosition(
                    f"{self.sides[seat]} has won cards that do not make sets of {self.shape.set_size} of one rank"
                )
        asker = spread.words[ASKER] - 1
        if spread.words[STAGE] != ANSWERING:
            return
        if asker == spread.seat or not spread.hands[asker] or not spread.hands[spread.seat]:
            raise ImpossiblePosition("a request passes between two players who both have cards")
        if spread.words[UNSURE] or (self._wants(RANK_AND_GUESS) and not spread.stock):
            raise ImpossiblePosition(
                "no request is made while a set is still to be laid down, or once play has ended"
            )

    # Moves

    def name_action(self, state: State, action: int) -> str:
        if state[STAGE] == DECLARING:
            return (
                _NONE
                if action == NO_CARD
                else "+".join(NAMES[card] for card in cards_in(action >> CARD_BITS))
            )
        if state[STAGE] == ANSWERING:
            return "no" if action == NO_CARD else "yes" if self._wants(CARD) else NAMES[action]
        request = self._request_name(action & CARD_OF)
        return request if self._wants(RANK_AND_GUESS) else f"{self.sides[action >> CARD_BITS]}:{request}"

    def also_means(self, spread: Spread, typed: Said, move: Said) -> bool:
        if spread.words[STAGE] == DECLARING:
            ranks = {RANKS[card // 4] for card in move.cards}
            return bool(move.cards) and (sorted(typed.cards) == sorted(move.cards) or {typed.word} == ranks)
        if spread.words[STAGE] == ANSWERING:
            is_the_card = move.word == "yes" and typed.cards == (spread.words[REQUEST],)
            return is_the_card or (typed.word == "yes" and bool(move.cards))
        return typed.seat is None and typed[1:] == move[1:]

    def implied_moves(self, state: State, text: str) -> list[str]:
        """The moves that typed text implies.

        A set that is already laid down needs no move. A declaration of `none` may be left out, and is
        supplied here.
        """
        typed, spread = said(self.sides, text), self.spread(state)
        is_set = len(set(typed.cards)) == self.shape.set_size and UNKNOWN not in typed.cards
        if is_set and any(set(typed.cards) <= set(pile.cards) for pile in spread.piles):
            return []
        moves, goes_on = (
            list[str](),
            not is_set and typed.word != _NONE and (typed.seat, typed.cards) != (None, ()),
        )
        while goes_on and state[STAGE] == DECLARING and NO_CARD in self.listed(state).values():
            moves, state = [*moves, _NONE], self.children(state)[-1]
        return [*moves, text]

    def is_formality(self, state: State) -> bool:
        return state[STAGE] == ANSWERING

    def why_not(self, spread: Spread, typed: Said) -> str | None:
        side, stage = self.sides[spread.seat], spread.words[STAGE]
        unheld = next(
            filter(None, (self.why_not_held(spread, spread.seat, card) for card in typed.cards)), None
        )
        if stage == DECLARING:
            return unheld or (
                f"{side} must hold a set" if not typed.cards or typed.seat is not None else None
            )
        if stage != ANSWERING:
            return self._why_not_asked(spread, typed)
        request = int(spread.words[REQUEST])
        wanted = NAMES[request] if self._wants(CARD) else f"a card of rank {RANKS[request // 4]}"
        if typed.word == "no":
            return f"{side} must hold {wanted}"
        if typed.word == "yes":
            return (
                self._wants(CARD) and self.why_not_held(spread, spread.seat, request)
            ) or f"{side} cannot hold {wanted}"
        return unheld or f"{side} has to answer the request for {wanted}"

    def _why_not_asked(self, spread: Spread, typed: Said) -> str | None:
        if typed.seat is not None and (typed.seat == spread.seat or not spread.hands[typed.seat]):
            return "a request goes to another player who has cards"
        rank = typed.cards[0] // 4 if len(typed.cards) == 1 else rank_named(typed.word)
        if rank is None or bool(typed.cards) == self._wants(RANK) or UNKNOWN in typed.cards:
            return "a request names a rank" if self._wants(RANK) else "a request names a card"
        if not rank_cards(rank) & int(self.data[PACK]) & ~sum(pile.named for pile in spread.piles):
            return f"no card of rank {RANKS[rank]} is in play"
        return (
            f"{self.sides[spread.seat]} has no card of that rank" if self.settings["ask"] == "held" else None
        )

    def narrate(self, before: Spread, after: Spread, name: str) -> list[str]:
        lines = super().narrate(before, after, name)
        if after.words[STAGE] == ANSWERING:
            request = self._request_name(int(after.words[REQUEST]))
            lines = [f"{self.sides[before.seat].capitalize()} asks {self.sides[after.seat]} for {request}."]
        for side, old, new in zip(self.sides, before.piles, after.piles, strict=True):
            if laid := cards_in(new.named & ~old.named):
                lines.append(f"{side.capitalize()} lays down {card_names(laid)}.")
        return lines
