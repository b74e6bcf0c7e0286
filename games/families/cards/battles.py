"""Card games in which nobody chooses: each player turns the top card of a pack, and tricks go under the
packs.

The piles are each seat's pack from its top, and then the table in the order played. The rules look only at a
card's kind, which is `data[KINDS + card]`.
"""

from abc import abstractmethod
from collections.abc import Mapping

from coupsur.games.compiling.jit import Array, step
from coupsur.games.contract.dice import SEATS
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.moves import has_choices
from coupsur.games.contract.narration import narration
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, GAP, NAMES, UNKNOWN
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER, card_at, put_last, size, take
from coupsur.games.families.cards.picture import Place
from coupsur.games.families.cards.rules import PileRules, Piles

PLAYERS, SHUFFLES, STOPS_AT_ONE_OUT, KINDS = 1, 2, 3, 4  # words of `data`
TURN_CARD = "turn"  # the name of the only move
TABLE = "table"

_IN_A_ROW, _ACROSS = 18, 0.6  # in the picture: cards per row, and their spacing


@step
def kind_at(data: Array, position: Array, pile: int, index: int) -> int:
    return data[KINDS + card_at(position, pile, index)]


@step
def lay_card(data: Array, position: Array, seat: int, is_face_up: bool) -> None:
    word = take(position, seat, 0)
    put_last(position, data[PLAYERS], word & NUMBER if is_face_up else word)


@step
def take_table(data: Array, position: Array, seat: int) -> None:
    while size(position, data[PLAYERS]):
        put_last(position, seat, take(position, data[PLAYERS], 0))


class Battle(PileRules):
    """The base of games in which players turn up cards to win tricks.

    A subclass's `setup` must call `seat`.
    """

    kinds: Mapping[int, int]  # of each card of the pack
    marks: str = ""  # a letter for each kind, in a game that has such a notation
    shuffles: bool  # whether a trick is shuffled before it goes under a pack

    def seat(
        self, players: int, kinds: Mapping[int, int], shuffles: bool = False, stops_at_one_out: bool = False
    ) -> None:
        self.sides, self.kinds, self.shuffles = SEATS[:players], kinds, shuffles
        self.piles = (*self.sides, TABLE)
        by_card = (kinds.get(card, 0) for card in range(CARDS_IN_A_PACK))
        self.arrange(sorted(kinds), (players, shuffles, stops_at_one_out, *by_card))

    @abstractmethod
    def tell(self, state: State, child: State) -> str:
        """Describe a move as the players see it. Every card of the deal must be known."""

    def with_taker(self, told: str, taker: int, held: int) -> str:
        return f"{told}; {self.sides[taker]} takes the trick, and has {held} cards"

    def cards_of(self, state: State) -> list[int]:
        return [word & NUMBER for pile in self.piles_of(state).values() for word in pile]

    def marked(self, parts: list[list[int]]) -> str:
        """Write piles of kinds, with one letter of `marks` for each card."""
        return "/".join("".join(self.marks[kind] for kind in part) for part in parts)

    def lay_out(self, cards: list[int]) -> Piles:
        each, down = len(cards) // len(self.sides), [card | FACE_DOWN for card in cards]
        return {side: down[seat * each : (seat + 1) * each] for seat, side in enumerate(self.sides)}

    def meant_piles(self, typed: Piles) -> Piles:
        if any(GAP in pile for pile in typed.values()):
            raise ImpossiblePosition("this game has no empty places among its cards")
        return typed

    def are_fixed(self, positions: Array) -> Array:
        return super().are_fixed(positions) & (not self.shuffles)

    def name_move(self, state: State, child: State) -> str:
        """Name a chance move by the card that has become known.

        It may have ended the trick and moved already.
        """
        if state[self.turn_word] != CHANCE:
            return self.name_choice(state, child)
        return NAMES[min(set(self.cards_of(child)).difference(self.cards_of(state)), default=UNKNOWN)]

    def name_choice(self, state: State, child: State) -> str:
        return TURN_CARD

    def places(self, state: State) -> list[Place]:
        """Each pile is a fan, read from the left. A click on the name of the seat to move turns a card."""
        found, y = [], 0.0
        for name, pile in self.piles_of(state).items():
            is_mover = name == self.sides[state[self.turn_word] % len(self.sides)]
            found.append(Place(0.2, y, label=f"{name}: {len(pile)}", cell=TURN_CARD * is_mover))
            for at, word in enumerate(pile or [GAP]):
                found.append(Place(1.5 + _ACROSS * (at % _IN_A_ROW), y + at // _IN_A_ROW / 2, word))
            y = found[-1].y + 1.1
        return found

    def move_cells(self, move: str) -> list[str]:
        return [move] * (move == TURN_CARD)


@has_choices.register
def _(rules: Battle) -> bool:
    return False


@narration.register
def _(rules: Battle, state: State, child: State) -> str:
    return rules.tell(state, child)
