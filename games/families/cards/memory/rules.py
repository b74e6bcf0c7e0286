"""What the memory games share: their options, their layout, and what the players are told of a move."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import ClassVar

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import completed
from coupsur.games.contract.dice import SEATS
from coupsur.games.contract.errors import BadOption, InputError, excerpt
from coupsur.games.contract.moves import announce
from coupsur.games.contract.observations import common_view, seen_move
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import Move, State, words
from coupsur.games.contract.traits import Traits
from coupsur.games.equipment.cards import (
    CARDS_IN_A_PACK,
    GAP,
    NAMES,
    RANKS,
    SEED,
    UNKNOWN,
    pack_of,
    ranks_option,
    with_standard_cards,
)
from coupsur.games.equipment.piles import FACE_DOWN, fill_in
from coupsur.games.families.cards.memory import layout
from coupsur.games.families.cards.memory.knowledge import (
    MOST_PLAYERS,
    PASSES,
    SEAT,
    SUIT_COUNT,
    TURN,
    TURNING,
    UP,
    WON,
)
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.games.families.cards.memory.notation import MemoryNotation, listed_cards, members
from coupsur.games.families.cards.picture import LaidCards, Place
from coupsur.games.families.dice.seats import players

ALL = "all"
BEST, BOLD, CAREFUL = "best", "bold", "careful"
_MARGIN = 0.6  # of a card, for the names of the rows and the columns


def _read_memories(text: str) -> str:
    sizes = re.split(r"\s*[,/]\s*|\s+", text.strip().lower())
    for size in sizes:
        if size != ALL and not (re.fullmatch(r"[0-9]{1,2}", size) and int(size) <= CARDS_IN_A_PACK):
            raise InputError(f"{excerpt(size)} is neither '{ALL}' nor a number from 0 to {CARDS_IN_A_PACK}")
    return ",".join(size if size == ALL else str(int(size)) for size in sizes)


class MemoryRules(LaidCards):
    """A move turns one card. `knowledge.py` and `layout.py` have the words of a position."""

    family = "memory"
    traits = Traits(extra_turns=True, points=True, chance=True, hidden=True)
    turn_word = TURN
    options = (
        players(2, MOST_PLAYERS),
        ranks_option(1, len(RANKS)),
        Option(
            "copies", "4", "The cards of each rank. With 2, they are the spade and the heart.", ("4", "2")
        ),
        Option(
            "memory",
            ALL,
            "How many of the last cards seen a player remembers: one figure, or one for each seat, as in all,4.",
            (ALL,),
            _read_memories,
        ),
        SEED,
    )
    assumptions: ClassVar[tuple[str, ...]] = (
        "A known pair is taken at once.",
        "A turn that shows only known cards and takes none is a pass. Two passes running end the game, whatever "
        "the number of players, and the cards that are left go to nobody.",
        "A player plays for the widest mean margin in pairs, which is not always the best chance of winning.",
        "A memory of N cards keeps the last N that were turned down again. It forgets only between turns, and "
        "knows which cards have been taken. Its player picks at random among the places that it does not hold.",
    )
    policies = {  # noqa: RUF012
        BEST: "The solved strategy for two players with equal memories, and otherwise the nearest to it.",
        BOLD: "Turn a new card whenever no pair is known.",
        CAREFUL: "As bold, but end the turn on the oldest known card, so as to give no pair away.",
    }
    max_moves = CARDS_IN_A_PACK
    moves = staticmethod(layout.moves)
    outcome = staticmethod(layout.outcome)
    points = staticmethod(layout.points)
    observe = staticmethod(layout.observe)

    cards_a_turn: int

    def setup(self) -> None:
        self.ranks, self.copies = int(self.settings["ranks"]), int(self.settings["copies"])
        self.sides = SEATS[: int(self.settings["players"])]
        self.pack = pack_of(RANKS[: self.ranks])[:: SUIT_COUNT // self.copies]
        columns = ascii_lowercase[: self.ranks]
        self.place_names = [f"{column}{row + 1}" for row in range(self.copies) for column in columns]
        sizes = [CARDS_IN_A_PACK if size == ALL else int(size) for size in self.settings["memory"].split(",")]
        if len(sizes) not in (1, len(self.sides)):
            raise BadOption(
                f"option 'memory' takes one figure, or one for each of the {len(self.sides)} players"
            )
        # Pairs are taken at once, so a player never has more to remember than one card of each rank, plus
        # one.
        self.forgets = min(sizes) <= self.ranks
        sizes = sizes if self.forgets else [CARDS_IN_A_PACK]
        self.capacities = sizes * (len(self.sides) // len(sizes))
        self.data = np.array(
            [len(self.pack), self.cards_a_turn, len(self.sides), self.forgets, *self.capacities], np.int64
        )
        self.notation = MemoryNotation(
            self.pack,
            self.place_names,
            dict(zip(self.sides, self.capacities, strict=True)),
            self.forgets,
            self.cards_a_turn,
        )
        self.width, self.start = PLACES + len(self.pack), self.notation.dealt([UNKNOWN] * len(self.pack))
        if "seed" in self.settings:
            self.start = completed(self, self.start, int(self.settings["seed"]))

    # Deals

    def are_fixed(self, positions: Array) -> Array:
        """Always false: face up there would be no game, so a card counts as luck until it is turned."""
        return np.zeros(len(positions), bool)

    def completions(self, state: State, seeds: Array) -> Array:
        places = [word for word in range(PLACES, self.width) if state[word] == UNKNOWN]
        cards = np.array(members(layout.unnamed_cards(self.data, words(state))), np.int64)
        out = np.empty((len(seeds), self.width), np.int64)
        fill_in(words(state), np.array(places, np.int64), cards, seeds, cards.copy(), out)
        if state[TURNING]:  # the card that was being turned is now known
            out[:, TURNING] = 0
            for row in out:
                before = tuple(row.tolist())
                row[:] = self.children(before)[self.open_places(before).index(state[TURNING] - 1)]
        return out

    # Notation

    def read(self, text: str) -> State:
        state = self.notation.read(text)
        if state[TURNING] and state[TURNING] - 1 not in self.open_places(state):
            raise InputError("a known pair is taken at once, so no unknown card can be 'turning'")
        return state

    def write(self, state: State) -> str:
        return self.notation.write(state)

    def open_places(self, state: State) -> list[int]:
        """The place of each of the player's moves."""
        return members(layout.open_places(self.data, words(state)))

    def name_children(self, state: State, children: Sequence[State]) -> Sequence[str]:
        """Name a choice by its place, and a move of chance by the card that it turns up."""
        if state[TURNING]:
            return [NAMES[card] for card in members(layout.unnamed_cards(self.data, words(state)))]
        return [self.place_names[place] for place in self.open_places(state)] if children else []

    def standard_move(self, text: str) -> str:
        return text if text in self.place_names else with_standard_cards(text)

    def why_illegal(self, state: State, move: str) -> str:
        if state[TURNING]:
            return "the next move names the card that has been turned. "
        if move not in self.place_names:
            return f"a move is a place, from a1 to {self.place_names[-1]}. "
        if (card := state[PLACES + self.place_names.index(move)]) == GAP:
            return f"{move} is empty. "
        if card in listed_cards(state)[1]:
            return f"{move} is face up already. "
        return "a known pair is taken at once. "

    # Pictures

    def _faces(self, state: State) -> list[int]:
        """What each place shows: a card that is face up, one that is FACE_DOWN and known, UNKNOWN or GAP."""
        down, up = listed_cards(state)
        faces = {GAP: GAP} | {card: card | FACE_DOWN for card in down} | {card: card for card in up}
        return [faces.get(card, UNKNOWN) for card in state[PLACES:]]

    def show(self, state: State) -> str:
        """Draw the table as text. A card that lies face up is between stars."""
        cells = [
            f"*{NAMES[face]}*" if face < GAP else f" {NAMES[face & ~FACE_DOWN]:<3}"
            for face in self._faces(state)
        ]
        if state[TURNING]:
            cells[state[TURNING] - 1] = f"*{NAMES[UNKNOWN]}*"
        lines = ["   " + "   ".join(ascii_lowercase[: self.ranks])]
        for row in range(self.copies):
            lines.append(f"{row + 1} {''.join(cells[row * self.ranks :][: self.ranks])}".rstrip())
        for seat, side in enumerate(self.sides):
            lines.append(f"{'>' if seat == state[SEAT] else ' '} {side:<7} pairs: {pairs_of(state, seat)}")
        if state[PASSES]:
            lines.append(f"{self.sides[state[SEAT] - 1]} has just passed")
        return "\n".join(lines)

    def places(self, state: State) -> list[Place]:
        """The picture: the layout, and beneath it each player's pairs."""
        found = [Place(_MARGIN + x, -0.2, label=ascii_lowercase[x]) for x in range(self.ranks)]
        found += [Place(-0.2, _MARGIN + y, label=str(y + 1)) for y in range(self.copies)]
        for place, (name, face) in enumerate(zip(self.place_names, self._faces(state), strict=True)):
            found.append(Place(_MARGIN + place % self.ranks, _MARGIN + place // self.ranks, face, cell=name))
        for seat, side in enumerate(self.sides):
            found.append(
                Place(_MARGIN + 1.5 * seat, self.copies + 0.4, label=f"{side}: {pairs_of(state, seat)}")
            )
        return found

    def move_cells(self, move: str) -> list[str]:
        return [move] if move in self.place_names else []


def pairs_of(state: State, seat: int) -> int:
    return state[WON + seat].bit_count() // 2


@seen_move.register
def _(rules: MemoryRules, state: State, move: Move, seats: Sequence[int]) -> Move:
    """Everyone sees the turned card, so the view keeps it even if it is at once taken or forgotten."""
    view = list(common_view(rules, move.child, seats))
    if move.name in rules.place_names:
        word = PLACES + rules.place_names.index(move.name)
        view[word] = state[word]
    return move._replace(child=tuple(view))


@announce.register
def _(rules: MemoryRules, mover: str, move: Move) -> str:
    card = move.child[PLACES + rules.place_names.index(move.name)] if move.name in rules.place_names else GAP
    if card in (GAP, UNKNOWN):
        return f"{mover.capitalize()}: {move.name}"
    line = f"{mover.capitalize()} turns {move.name}: {NAMES[card]}"
    if move.child[UP]:
        return line
    if move.child[PASSES]:
        return f"{line}, which is a pass"
    return f"{line}, pairs taken: {pairs_of(move.child, rules.sides.index(mover))}"
