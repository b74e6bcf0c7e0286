"""The moves of a game with hands, by name, and what the players are told of them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from coupsur.games.contract.errors import IllegalMove, excerpt
from coupsur.games.contract.moves import UNSEEN, branches, implied_moves, is_formality
from coupsur.games.contract.narration import narration
from coupsur.games.contract.observations import common_view, is_written_whole, seen_move
from coupsur.games.contract.rules import Move, State, observation, words
from coupsur.games.contract.traits import CHANCE, traits_of
from coupsur.games.equipment.cards import NAMES, RANKS, UNKNOWN, pack_of
from coupsur.games.families.cards.picture import Place
from coupsur.games.families.hands.kernels.handling import NOWHERE, place_to_name
from coupsur.games.families.hands.kernels.layout import (
    FINISHED,
    NAMED,
    NO_CARD,
    PLACE_WORDS,
    PLACES,
    PLAYED,
    SEAT,
    STAGE,
    TURN,
)
from coupsur.games.families.hands.notation import WrittenHands
from coupsur.games.families.hands.picture import places_of
from coupsur.games.families.hands.spelling import Said, said
from coupsur.games.families.hands.spread import Spread

_MOST_LISTED = 12  # the most legal moves that an error message lists
_DEALS_A_CHANCE = 1000


class HandRules(WrittenHands):
    """The base of card games played from hands.

    The family's solver plays the policies, so it has no `pick`.
    """

    policies: Mapping[str, str] = {
        "greedy": "the move that looks best at once",
        "best": "a search over deals that agree with all that the player has seen",
    }

    def lowest_ranks(self, ranks: str = RANKS) -> tuple[int, ...]:
        """The pack, under the option `ranks`."""
        return pack_of(ranks[: int(self.settings["ranks"])])

    # What each family defines

    def name_action(self, state: State, action: int) -> str:
        return "pass" if action == NO_CARD else NAMES[action]

    def also_means(self, spread: Spread, typed: Said, move: Said) -> bool:
        """Whether the typed text is an abbreviation of this move.

        It is asked only if no move matches exactly.
        """
        return False

    def why_not(self, spread: Spread, typed: Said) -> str | None:
        """Why a move is illegal, from what its player can see.

        By default, check that its first card is held.
        """
        return self.why_not_held(spread, spread.seat, typed.cards[0]) if typed.cards else None

    def witnesses(self, state: State) -> Sequence[int]:
        """The seats that see which move is played."""
        return range(len(self.sides))

    def narrate(self, before: Spread, after: Spread, name: str) -> list[str]:
        """What every seat sees of a move."""
        return [f"{self.sides[before.seat].capitalize()}: {name}"]

    def is_formality(self, state: State) -> bool:
        """Whether the seat's cards dictate what it must announce, so that it has no real choice."""
        return False

    def implied_moves(self, state: State, text: str) -> list[str]:
        """The moves that a typed one stands for."""
        return [text]

    def drawn_from(self, state: State) -> int:
        """The place from which a chance move takes a card, when the move is not one that names a card."""
        return NOWHERE

    # Moves

    def is_naming(self, state: State) -> bool:
        return state[TURN] == CHANCE and place_to_name(self.data, words(state)) != NOWHERE

    def name_children(self, state: State, children: Sequence[State]) -> Sequence[str]:
        return self._name_actions(state, map(self.listed(state).__getitem__, children))

    def _name_actions(self, state: State, actions: Iterable[int]) -> list[str]:
        if self.is_naming(state):
            return [NAMES[card] for card in actions]
        return [self.name_action(state, action) for action in actions]

    def name_move(self, state: State, child: State) -> str:
        return self.name_children(state, [child])[0]

    def read_move(self, state: State, text: str) -> State:
        children, typed, spread = self.leads_to(state), said(self.sides, text), self.spread(state)
        moves = dict(zip(self._name_actions(state, children), children.values(), strict=True))
        spelt = {name: said(self.sides, name) for name in moves}
        meant = [name for name, move in spelt.items() if move == typed]
        meant = meant or [name for name, move in spelt.items() if self.also_means(spread, typed, move)]
        if len({moves[name] for name in meant}) == 1:
            return moves[meant[0]]
        if not moves:
            raise IllegalMove(f"illegal move {excerpt(text)}: the game is over")
        names = meant or list(moves)
        legal = ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
        if meant:
            raise IllegalMove(f"illegal move {excerpt(text)}: it may mean any of {legal}")
        reason = self._why_refused(state, typed) or "the rules do not allow it"
        raise IllegalMove(f"illegal move {excerpt(text)}: {reason}. The legal moves are {legal}")

    def _why_refused(self, state: State, typed: Said) -> str | None:
        if stray := [card for card in typed.cards if card not in (*self.pack, UNKNOWN)]:
            return f"{NAMES[stray[0]]} is not in this game's pack"
        if self.is_naming(state):
            if len(typed.cards) != 1 or UNKNOWN in typed.cards:
                return "a card has been dealt or drawn, and it needs its name first"
            return (
                self._whereabouts(self.spread(state), typed.cards[0]) or "no deal agrees with that card there"
            )
        names = self.name_children(state, self.children(state))
        if typed.seat is not None and not any(":" in name for name in names) and not self.is_formality(state):
            return "no move names a player here"
        seen = observation(self, state, state[SEAT]) if self.is_choice(state) else state
        return self.why_not(self.spread(seen), typed)

    def _whereabouts(self, spread: Spread, card: int) -> str | None:
        for seat, hand in enumerate(spread.hands):
            if card in hand.cards:
                return f"{NAMES[card]} is in the hand of {self.sides[seat]}"
        if any(card in place.cards for place in (spread.table, *spread.piles)):
            return f"{NAMES[card]} has been seen already"
        return f"{NAMES[card]} is among the cards that are not dealt" if card in spread.stock else None

    def why_not_held(self, spread: Spread, seat: int, card: int) -> str | None:
        """Why the seat cannot hold the card, or None if it may."""
        hand, side = spread.hands[seat], self.sides[seat]
        if card == UNKNOWN:
            return "that card is seen, so it needs its name"
        if card in hand.cards:
            return None
        if whereabouts := self._whereabouts(spread, card):
            return whereabouts
        if not hand.unnamed:
            return f"{side} does not hold {NAMES[card]}"
        trial = self.spread(spread.words.copy())
        trial.hands[seat].fill([card, *hand.cards[:-1]])
        is_lacked = not self.shape.is_private and self.shape.depth and spread.hand_bounds[seat, 0] >> card & 1
        if is_lacked or not self.is_possible(trial.state()):
            return f"the earlier moves show that {side} cannot hold {NAMES[card]}"
        return None

    # The picture

    def places(self, state: State) -> list[Place]:
        return places_of(self, self.spread(state))

    def move_cells(self, move: str) -> list[str]:
        seat, cards, _ = said(self.sides, move)
        return [NAMES[card] for card in cards if card != UNKNOWN] + (
            [] if seat is None else [self.sides[seat]]
        )

    def clicked_cells(self, state: State, move: str) -> list[str]:
        """The cells to click. A move that names a card not on show has none, and is played from the list."""
        cells = self.move_cells(move)
        return cells if set(cells) <= {place.cell for place in self.places(state)} else []

    def chances(self, state: State) -> list[float]:
        """The probability of each chance move. If what has been seen makes them unequal, they are sampled."""
        actions, naming = list(self.listed(state).values()), place_to_name(self.data, words(state))
        place = self.drawn_from(state) if naming == NOWHERE else naming
        is_even = self.spread(state).follows_all or place == NOWHERE or UNKNOWN in actions
        worlds = None if is_even or not self.shape.depth else self.sampled(state, np.arange(_DEALS_A_CHANCE))
        if worlds is None:
            return [1 / len(actions)] * len(actions)
        held = worlds[:, PLACES + PLACE_WORDS * place + NAMED]
        counts = np.array([(held >> card & 1).sum() + 1 for card in actions])
        return (counts / counts.sum()).tolist()


@branches.register
def _(rules: HandRules, state: State) -> list[Move]:
    children = rules.children(state)
    chances = rules.chances(state) if children and state[TURN] == CHANCE else [None] * len(children)
    return list(map(Move, rules.name_children(state, children), children, chances))


@seen_move.register
def _(rules: HandRules, state: State, move: Move, seats: Sequence[int]) -> Move:
    is_seen = not rules.is_naming(state) and set(seats) <= set(rules.witnesses(state))
    is_seen = is_seen or not traits_of(rules).hidden
    return Move(move.name if is_seen else UNSEEN, common_view(rules, move.child, seats), move.chance)


@narration.register
def _(rules: HandRules, state: State, child: State) -> str:
    before, after = rules.spread(state), rules.spread(child)
    lines = [] if rules.is_naming(state) else rules.narrate(before, after, rules.name_move(state, child))
    if child[PLAYED] > state[PLAYED] or (child[STAGE] == FINISHED and traits_of(rules).points):
        is_finished = child[STAGE] == FINISHED
        scores = (
            [rules.points(rules.data, after.words, s) for s in range(after.seats)]
            if is_finished
            else after.totals
        )
        lines.append(
            "Score: " + ", ".join(f"{side} {score}" for side, score in zip(rules.sides, scores, strict=True))
        )
    return "\n".join(lines)


@is_formality.register
def _(rules: HandRules, state: State) -> bool:
    return rules.is_formality(state)


@implied_moves.register
def _(rules: HandRules, state: State, text: str) -> list[str]:
    return rules.implied_moves(state, text)


@is_written_whole.register
def _(rules: HandRules) -> bool:
    return not rules.shape.is_private
