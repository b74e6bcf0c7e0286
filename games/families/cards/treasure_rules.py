"""The notation of a chequerboard whose captures draw cards. `treasure.py` has its moves and its layout."""

import math
import re
from collections.abc import Mapping, Sequence

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.board import EMPTY, cells_of, mask_of
from coupsur.games.equipment.cards import GAP, NAMES, UNKNOWN, card_names
from coupsur.games.equipment.chequerboard import Chequerboard
from coupsur.games.equipment.piles import BOUNDS, FACE_DOWN, NUMBER, SEAT, TURN
from coupsur.games.families.cards import treasure
from coupsur.games.families.cards.boards import LONGEST, CardBoard
from coupsur.games.families.cards.notation import write_row
from coupsur.games.families.cards.rules import PileRules, Piles
from coupsur.games.families.cards.treasure import HANDS, MEN

MARKS = "WB"
_MOST_SQUARES, _MOST_BITS = 50, 63
_BOARD = re.compile(r"(?<!\w)board\s*:(.*?)(?=\b[^\W\d_]\w*\s*:|\Z)", re.IGNORECASE | re.DOTALL)
_MOVE = re.compile(r"([a-z]\d+)[-x×:–]?([a-z]\d+)")


class Treasure(PileRules, CardBoard):
    """The base of games with men on a chequerboard and piles of cards.

    A subclass's `setup` must call `set_out`.
    """

    sides = ("white", "black")
    piles = ("stock", *sides)
    moves = staticmethod(treasure.moves)
    count_moves = staticmethod(treasure.count_moves)
    play_move = staticmethod(treasure.play_move)
    outcome = staticmethod(treasure.outcome)
    evaluate = staticmethod(treasure.evaluate)

    def set_out(self, size: str, pack: Sequence[int], must_jump: bool, is_sent_farthest: bool) -> None:
        """Set the game up.

        The men fill every rank but the middle two, or three if the number of ranks is odd.
        """
        self.board = board = Chequerboard(size, _MOST_SQUARES, self.name)
        pitch, deep = board.width + 1 | 1, board.height // 2 - 1
        self.bits = [((board.height - 1 - row) * pitch + column) // 2 for row, column in board.points]
        homes = range(1, deep + 1), range(board.height, board.height - deep, -1)
        self._men = [mask_of(self.bits[cell] for rank in home for cell in board.rank(rank)) for home in homes]
        self.men = self._men[0].bit_count()
        if not self.men or self.men != self._men[1].bit_count() or max(self.bits) >= _MOST_BITS:
            raise BadOption(
                f"{self.name} takes a board from 4x4 to 10x10 on which the sides have as many men, and not {size}"
            )
        files = [mask_of(b for b in self.bits if (b - bit) % pitch == 0) for bit in range(_MOST_BITS)]
        every_rank = mask_of(card // 4 for card in pack)
        self.max_moves = max(treasure.DIRECTIONS * self.men, len(pack))
        self.arrange(pack, [every_rank, mask_of(self.bits), pitch, must_jump, is_sent_farthest, *files])

    def lay_out(self, cards: list[int]) -> Piles:
        return {"stock": [card | FACE_DOWN for card in cards]}

    # Positions

    def state_of(self, piles: Piles, counters: Mapping[str, int] = {}, seat: int = 0) -> State:
        return _with_men(super().state_of(piles, counters, seat), self._men)

    def marks(self, state: State) -> list[str]:
        """The mark on each cell of `board`."""
        by_bit = {bit: mark for mark, men in zip(MARKS, state[MEN:], strict=False) for bit in cells_of(men)}
        return [by_bit.get(bit, EMPTY) for bit in self.bits]

    def completions(self, state: State, seeds: Array) -> Array:
        """Fill in the unknown cards, and sort the card just drawn into its hand."""
        out, hand = super().completions(state, seeds), BOUNDS + HANDS + 1 - state[SEAT]
        out[:, state[hand] : state[hand + 1]].sort()
        return out

    def reach(self, state: State) -> int:
        """A rough count: the boards, and the ways to share the cards that are left."""
        boards = 2 * math.comb(self.board.size, self.men) * math.comb(self.board.size - self.men, self.men)
        stock = self.piles_of(state)["stock"]
        unknown = stock.count(UNKNOWN | FACE_DOWN)
        return boards * 3**unknown * 2 ** (len(stock) - unknown)

    def repetition(self, history: Sequence[State]) -> tuple[int | None, str] | None:
        """End play after LONGEST turns, as simulations do.

        The book has no rule on repetition, and waiting can pay.
        """
        if len(history) <= LONGEST or sum(state[TURN] != CHANCE for state in history) <= LONGEST:
            return None
        return None, "a thousand turns have been played, which counts as endless play"

    # Notation

    def read(self, text: str) -> State:
        men = self._men
        if boards := _BOARD.findall(text):
            if len(boards) > 1:
                raise UnreadablePosition("'board' is given twice")
            marks = self.board.read(boards[0].strip(" \t\r\n,;|"), MARKS + EMPTY)
            men = [
                mask_of(b for b, m in zip(self.bits, marks, strict=True) if m == own) for own in MARKS.lower()
            ]
            text = _BOARD.sub(" ", text) + " stock:" * (re.search(r"(?i)stock\s*:", text) is None)
        for mark, mask in zip(MARKS, men, strict=True):
            if mask.bit_count() != self.men:
                raise ImpossiblePosition(
                    f"the board has {mask.bit_count()} {mark}, and each side keeps its {self.men}"
                )
        state = _with_men(super().read(text), men)
        if fault := self._fault_of_turn(state):
            raise ImpossiblePosition(fault)
        return state

    def meant_piles(self, typed: Piles) -> Piles:
        """Complete the typed piles. If the stock is left out, it is all the other cards, unknown."""
        if any(GAP in pile for pile in typed.values()):
            raise ImpossiblePosition("no pile of this game has an empty place")
        hands = {side: sorted(word & NUMBER for word in typed[side]) for side in self.sides}
        stock = typed["stock"] or [UNKNOWN] * (len(self.pack) - sum(map(len, hands.values())))
        return {"stock": [word | FACE_DOWN for word in stock], **hands}

    def _fault_of_turn(self, state: State) -> str | None:
        piles, mover, other = self.piles_of(state), self.sides[state[SEAT]], self.sides[1 - state[SEAT]]
        if UNKNOWN in piles[mover] or piles[other].count(UNKNOWN) > 1:
            return (
                f"the cards that are drawn are shown, so only the one that {other} has just drawn may be ??"
            )
        if mask_of(card // 4 for card in piles[mover]) == self.data[treasure.EVERY_RANK]:
            return f"{mover} holds every rank, so the game ended on its own move, and the turn is {other}'s"
        return None

    def write(self, state: State) -> str:
        text = super().write(state)
        return text if self.deal_of(state) else f"board: {self.board.write(self.marks(state))} {text}"

    def legend(self, state: State) -> list[str]:
        """The ranks that each side still needs."""
        piles, ranks = self.piles_of(state), self.pack[::4]
        held = {side: {card // 4 for card in piles[side]} for side in self.sides}
        needs = {
            side: " ".join(NAMES[card][0] for card in ranks if card // 4 not in held[side]) for side in held
        }
        return [f"{side} needs {names}" for side, names in needs.items() if names]

    def show(self, state: State) -> str:
        piles = self.piles_of(state)
        is_unknown = all(word & NUMBER == UNKNOWN for word in piles["stock"])
        stock = len(piles["stock"]) if is_unknown else write_row(piles["stock"])
        hands = [f"{side}: {card_names(piles[side]) or '-'}" for side in self.sides]
        return "\n".join([self.board.show(self.marks(state)), f"stock: {stock}", *hands, *self.legend(state)])

    # Moves

    def name_move(self, state: State, child: State) -> str:
        if state[TURN] != CHANCE:
            return self.name_choice(state, child)
        before, after = (set(self.piles_of(its)[self.sides[1 - state[SEAT]]]) for its in (state, child))
        return card_names(after - before)

    def name_choice(self, state: State, child: State) -> str:
        old, new = state[MEN + state[SEAT]], child[MEN + state[SEAT]]
        start, end = (
            self.board.names[self.bits.index(men.bit_length() - 1)] for men in (old & ~new, new & ~old)
        )
        return start + ("-" if state[BOUNDS + HANDS] == child[BOUNDS + HANDS] else "x") + end

    def standard_move(self, text: str) -> str:
        """Normalise a move. The distance between its two squares says whether it is a jump or a step."""
        if not (found := _MOVE.fullmatch(text)):
            return super().standard_move(text)
        return found[1] + ("x" if abs(ord(found[1][0]) - ord(found[2][0])) > 1 else "-") + found[2]

    def why_illegal(self, state: State, move: str) -> str:
        is_forced = all("x" in name for name in self.name_children(state, self.children(state)))
        return "a capture is compulsory. " if is_forced and "-" in move else super().why_illegal(state, move)

    def move_cells(self, move: str) -> list[str]:
        return list(found.groups()) if (found := _MOVE.fullmatch(move)) else []


def _with_men(state: State, men: Sequence[int]) -> State:
    return (*state[:MEN], *men, *state[MEN + len(men) :])
