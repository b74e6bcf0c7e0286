"""The notation of the race along a spiral of cards. `spiral.py` has its moves, and the layout of its words."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import completed
from coupsur.games.contract.dice import SEATS
from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.moves import announce
from coupsur.games.contract.observations import common_view, seen_move
from coupsur.games.contract.rules import Move, State, words
from coupsur.games.contract.sides import side_called
from coupsur.games.contract.traits import CHANCE, Traits
from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.games.equipment.cards import GAP, NAMES, UNKNOWN, card_names, check_pack, with_standard_cards
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER, SEAT, TURN, fill_in
from coupsur.games.families.cards import spiral
from coupsur.games.families.cards.boards import CardBoard
from coupsur.games.families.cards.notation import has_labels, labelled_parts, read_row, write_row
from coupsur.games.families.cards.spiral import (
    CHOOSE,
    CHOSEN,
    DOUBLED,
    FACES,
    HANDS,
    HIGH,
    HOMEWARD,
    LEGS,
    LOW,
    ONE_DIE,
    OWED,
    PLACES,
    PRIZE,
    PUT,
    SHOW,
    SPIRAL,
    STAGE,
    TAKE,
    THROW,
    TRACK,
    TURN_OVER,
    WON,
)
from coupsur.games.families.dice.seats import number

PLAIN_THROW = "throw"
_STEPS = ("take", "put", "choose", "throw", "doubled", "show", "reveal", "won")  # the name of each stage
_LEG_MARKS = ("", "s", "r", "rs")  # by the bits ONE_DIE and HOMEWARD
_DETAILS = {TAKE: ("dice", "owed"), SHOW: ("dice", "owed", "place"), TURN_OVER: ("dice",)}
_PROMPTS = {
    TAKE: "take a card, as in t1",
    PUT: "an ace: put a card back, as in 7H-12",
    CHOOSE: "throw, or double the throw by putting a card back, as in 7H-12",
}
_THROW = re.compile(r"d?([1-6])|([1-6])[+-]([1-6])")
_SHOWN_IN_A_ROW = 10


def _throw_name(one: int, other: int) -> str:
    return f"{max(one, other)}+{min(one, other)}" if other else f"d{one}"


def _dice_in(text: str) -> tuple[int, int] | None:
    if not (found := _THROW.fullmatch(text)):
        return None
    faces = sorted(int(face) for face in found.groups() if face)
    return faces[-1], faces[0] * (len(faces) > 1)


class Spiral(CardBoard):
    """The base of games played on a spiral of cards. A subclass's `setup` must call `arrange`."""

    traits = Traits(chance=True, hidden=True)
    turn_word = TURN
    moves = staticmethod(spiral.moves)
    count_moves = staticmethod(spiral.count_moves)
    play_move = staticmethod(spiral.play_move)
    outcome = staticmethod(spiral.outcome)
    winners = staticmethod(spiral.winners)
    observe = staticmethod(spiral.observe)

    def arrange(self, pack: Sequence[int], players: int, rulings: Sequence[bool]) -> None:
        """Set the game up. `rulings` are the words of `data` from ACE_IS_ALSO_ONE on."""
        self.pack, self.well, self.sides = tuple(pack), len(pack), SEATS[:players]
        self.width, self.max_moves = SPIRAL + 1 + self.well, max(FACES**2, (self.well - 1) ** 2 + 1)
        self.data = np.array([mask_of(pack), players, self.well, *rulings], np.int64)
        self.start = self._dealt([UNKNOWN] * self.well)
        if "seed" in self.settings:
            self.start = completed(self, self.start, int(self.settings["seed"]))

    # Positions

    def _dealt(self, cards: Iterable[int]) -> State:
        head = [0] * (SPIRAL + 1)
        head[STAGE], head[OWED], head[TRACK] = TAKE, 1, mask_of(range(self.well + 1))
        return (*head, *(card | FACE_DOWN for card in cards))

    def hands(self, state: Sequence[int]) -> list[list[int]]:
        return [cells_of(hand) for hand in state[HANDS : HANDS + len(self.sides)]]

    def _takeable(self, state: Sequence[int]) -> list[int]:
        return [place for place in cells_of(state[TRACK])[1:-1] if place not in state[PLACES:LEGS]]

    def are_fixed(self, positions: Array) -> Array:
        """Always false, since the dice are still to be thrown."""
        return np.zeros(len(positions), bool)

    def completions(self, state: State, seeds: Array) -> Array:
        places = [word for word in range(SPIRAL + 1, self.width) if state[word] & NUMBER == UNKNOWN]
        named = {word & NUMBER for word in state[SPIRAL + 1 :]}.union(*self.hands(state))
        cards = np.array([card for card in self.pack if card not in named], np.int64)
        out = np.empty((len(seeds), self.width), np.int64)
        fill_in(words(state), np.array(places, np.int64), cards, seeds, cards.copy(), out)
        out[:, TURN] = state[TURN]
        return out

    def reach(self, state: State) -> int:
        """A rough count: the orders of the cards, the places and legs of the pieces, and the stages."""
        return math.factorial(self.well) * (2 * self.well) ** len(self.sides) * len(_STEPS)

    # Reading

    def read(self, text: str) -> State:
        if not has_labels(text):
            if not (cards := [word & NUMBER for word in read_row(text)]) or GAP in cards:
                raise UnreadablePosition(f"{excerpt(text)} is neither a deal nor a spiral with its pieces")
            check_pack(cards, self.pack)
            return self._dealt(cards)
        labels = ["spiral", *self.sides, "pieces", "turn", "step", *_DETAILS[SHOW]]
        parts = {label: part.strip(" \t\r\n,;|/") for label, part in labelled_parts(text, labels).items()}
        state = [0] * self.width
        self._read_cards(parts, state)
        self._read_pieces(
            parts.get("pieces", " 0" * len(self.sides)).lower().replace(",", " ").split(), state
        )
        self._read_turn(parts, state)
        if fault := self._fault_of_stage(state):
            raise ImpossiblePosition(f"the step cannot be '{_STEPS[state[STAGE]]}', since {fault}")
        return tuple(state)

    def _read_cards(self, parts: Mapping[str, str], state: list[int]) -> None:
        row = read_row(parts.get("spiral", ""))
        hands = [[word & NUMBER for word in read_row(parts.get(side, ""))] for side in self.sides]
        held = [card for hand in hands for card in hand]
        if GAP in held or UNKNOWN in held:
            raise ImpossiblePosition("a card that is taken is shown, so a hand has no ?? and no gap")
        check_pack([word & NUMBER for word in row if word != GAP] + held, self.pack)
        if len(row) != self.well or row[-1] == GAP:
            raise ImpossiblePosition(
                f"the spiral has {self.well} places, with '{NAMES[GAP]}' for each gap, and its last is never empty"
            )
        state[SPIRAL + 1 :], state[HANDS : HANDS + len(hands)] = row, map(mask_of, hands)
        state[TRACK] = mask_of(place for place, word in enumerate([0, *row]) if word != GAP)

    def _read_pieces(self, entries: Sequence[str], state: list[int]) -> None:
        if len(entries) != len(self.sides):
            raise UnreadablePosition(f"'pieces' needs a place for each player (players={len(self.sides)})")
        for seat, entry in enumerate(entries):
            digits = entry.rstrip("rs")
            place = number(digits, 0, self.well, "the place of a piece")
            leg = HOMEWARD * ("r" in entry or place == self.well) | ONE_DIE * ("s" in entry)
            if not state[TRACK] >> place & 1:
                raise ImpossiblePosition(f"a piece stands on place {place}, which has no card")
            state[PLACES + seat], state[LEGS + seat] = place, leg

    def _read_turn(self, parts: Mapping[str, str], state: list[int]) -> None:
        seats = range(len(self.sides))
        home = [seat for seat in seats if state[LEGS + seat] & HOMEWARD and not state[PLACES + seat]]
        seat = side_called(self.sides, parts.get("turn", self.sides[home[0] if home else 0]))
        if seat is None:
            raise UnreadablePosition(f"{excerpt(parts['turn'])} is none of {', '.join(self.sides)}")
        usual = WON if home else CHOOSE if self._may_double(state, seat) else THROW
        if (step := parts.get("step", _STEPS[usual]).lower()) not in _STEPS:
            raise UnreadablePosition(f"the step {excerpt(step)} is none of {', '.join(_STEPS)}")
        stage = _STEPS.index(step)
        if home != [seat] * (stage == WON):
            raise ImpossiblePosition(
                "the game is won just when a piece is back at the start, on its own turn"
            )
        if stray := sorted(parts.keys() & set(_DETAILS[SHOW]).difference(_DETAILS.get(stage, ()))):
            raise ImpossiblePosition(f"the step '{step}' has no '{stray[0]}'")
        state[TURN], state[SEAT], state[STAGE] = CHANCE if THROW <= stage < WON else seat, seat, stage
        if "dice" in parts:
            if not (dice := _dice_in(parts["dice"].lower())):
                raise UnreadablePosition(f"{excerpt(parts['dice'])} is no throw, such as 5+2 or d4")
            state[HIGH], state[LOW] = dice
        if stage in (TAKE, SHOW):
            state[OWED] = number(parts.get("owed", "1"), 1, 1 + PRIZE, "the number of cards that are owed")
        if stage == SHOW:
            state[CHOSEN] = number(
                parts.get("place", ""), 1, self.well, "the place of the card that is shown"
            )
        if stage in (CHOOSE, THROW, DOUBLED) and self._is_near(state, seat):
            state[LEGS + seat] |= ONE_DIE

    def _cards_to_go(self, state: Sequence[int], seat: int) -> int:
        track = cells_of(state[TRACK])
        return (track if state[LEGS + seat] & HOMEWARD else track[::-1]).index(state[PLACES + seat])

    def _is_near(self, state: Sequence[int], seat: int) -> bool:
        is_exact = bool(self.data[spiral.IS_HOME_EXACT]) or not state[LEGS + seat] & HOMEWARD
        return is_exact and self._cards_to_go(state, seat) <= FACES

    def _may_double(self, state: Sequence[int], seat: int) -> bool:
        return bool(state[HANDS + seat]) and max(state[LEGS:HANDS]) >= HOMEWARD

    def _fault_of_stage(self, state: Sequence[int]) -> str | None:
        stage, seat = state[STAGE], state[SEAT]
        place = state[PLACES + seat]
        if stage in (PUT, CHOOSE) and not state[HANDS + seat]:
            return "the player holds no card"
        if stage in (CHOOSE, DOUBLED) and max(state[LEGS:HANDS]) < HOMEWARD:
            return "nobody has reached the well"
        if stage in _DETAILS and (not place if state[HIGH] else any(state[PLACES:HANDS])):
            return "'dice' is given just when the piece has moved, and else every piece is at the start"
        if stage == TAKE and not self._takeable(state):
            return "no card can be taken"
        if stage == SHOW and state[CHOSEN] not in self._takeable(state):
            return f"no card can be taken from place {state[CHOSEN]}"
        shown = state[CHOSEN] or place
        if stage in (SHOW, TURN_OVER) and not (0 < shown < self.well and state[SPIRAL + shown] & FACE_DOWN):
            return f"place {shown} has no card to turn over"
        return None

    # Writing

    def write_pieces(self, state: State) -> str:
        seats = range(len(self.sides))
        return " ".join(f"{state[PLACES + seat]}{_LEG_MARKS[state[LEGS + seat]]}" for seat in seats)

    def write(self, state: State) -> str:
        if state == self._dealt(cards := [word & NUMBER for word in state[SPIRAL + 1 :]]):
            return card_names(cards)
        parts = {
            "spiral": write_row(state[SPIRAL + 1 :]),
            **dict(zip(self.sides, map(card_names, self.hands(state)), strict=True)),
            "pieces": self.write_pieces(state),
            "turn": self.sides[state[SEAT]],
            "step": _STEPS[state[STAGE]],
            "dice": state[HIGH] and _throw_name(state[HIGH], state[LOW]),
            "owed": state[OWED] > 1 and state[OWED],
            "place": state[CHOSEN],
        }
        return " ".join(f"{label}: {part}" for label, part in parts.items() if part)

    def show(self, state: State) -> str:
        lines = []
        for first in range(1, self.well + 1, _SHOWN_IN_A_ROW):
            places = range(first, min(first + _SHOWN_IN_A_ROW, self.well + 1))
            cells = (f"{place:>2} {write_row([state[SPIRAL + place]]):<4}" for place in places)
            lines.append(" ".join(cells).rstrip())
        for seat, hand in enumerate(self.hands(state)):
            leg, left = state[LEGS + seat], self._cards_to_go(state, seat)
            way = f"{left} from the start" if leg & HOMEWARD else f"{left} from the well"
            about = f"place {state[PLACES + seat]}, {way}{', one die' * (leg & ONE_DIE)}"
            cursor = ">" if seat == state[SEAT] and state[STAGE] != WON else " "
            lines.append(f"{cursor} {self.sides[seat]:<7} {about}; cards: {card_names(hand) or '-'}")
        return "\n".join(lines + self.legend(state))

    def legend(self, state: State) -> list[str]:
        lines = [f"dice: {_throw_name(state[HIGH], state[LOW])}"] * bool(state[HIGH])
        return lines + ([_PROMPTS[state[STAGE]]] if state[STAGE] in _PROMPTS else [])

    # Moves

    def name_children(self, state: State, children: Sequence[State]) -> Sequence[str]:
        stage, seat, faces = state[STAGE], state[SEAT], range(1, FACES + 1)
        if stage == WON:
            return []
        if stage == TAKE:
            return [f"t{place}" for place in self._takeable(state)]
        if stage == SHOW:
            return [NAMES[(child[HANDS + seat] ^ state[HANDS + seat]).bit_length() - 1] for child in children]
        if stage == TURN_OVER:
            return [NAMES[child[SPIRAL + state[PLACES + seat]]] for child in children]
        if stage >= THROW:
            others = [0] if state[LEGS + seat] & ONE_DIE else faces
            return [_throw_name(one, other) for other in others for one in faces]
        gaps = [place for place in range(1, self.well) if state[SPIRAL + place] == GAP]
        puts = [f"{NAMES[card]}-{place}" for card, place in product(self.hands(state)[seat], gaps)]
        return [PLAIN_THROW] * (stage == CHOOSE) + puts

    def standard_move(self, text: str) -> str:
        return _throw_name(*dice) if (dice := _dice_in(text)) else with_standard_cards(text)


@seen_move.register
def _(rules: Spiral, state: State, move: Move, seats: Sequence[int]) -> Move:
    """Every player sees every throw, and every card that is turned."""
    return move._replace(child=common_view(rules, move.child, seats))


@announce.register
def _(rules: Spiral, mover: str, move: Move) -> str:
    if move.chance is None:
        return f"{mover.capitalize()}: {move.name}"
    what = "Dice" if _dice_in(move.name) else "Card"
    return f"{what}: {move.name}, pieces: {rules.write_pieces(move.child)}"
