"""A patience in which a move discards a pair of cards, or a card that goes alone."""

from abc import abstractmethod
from collections import Counter

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import CARD, GAP, NAMES, UNKNOWN, card_names, card_of
from coupsur.games.equipment.piles import BOUNDS, NUMBER, TURN
from coupsur.games.families.cards.notation import DRAW_WORDS, labelled_parts, labels_in
from coupsur.games.families.cards.patience import DRAW_CARDS, Patience
from coupsur.games.families.cards.picture import Place
from coupsur.games.families.cards.rules import Piles

OUT = "out"  # the pile of discarded cards, which is sorted
_JOINT = "-"


class Pairing(Patience):
    """Its piles end with `stock` and `out`. Its `evaluate` guides the policy `greedy`."""

    @abstractmethod
    def is_balanced(self, counts: Counter[int], rank: int) -> bool:
        """Whether the cards of a rank can all have been discarded, given how many of each rank are out."""

    @abstractmethod
    def why_no_discard(self, piles: Piles, cards: list[int]) -> str:
        """Explain why this card, or this pair, cannot be discarded."""

    def read(self, text: str) -> State:
        """Read a position. It must give the first pile or `out`, or else any game would be read as won."""
        if (labels := labels_in(text)) and self.piles[0] not in labels and OUT not in labels:
            parts = labelled_parts(text, [*self.piles, *self.counters])  # which knows the French labels
            if self.piles[0] not in parts and OUT not in parts:
                raise UnreadablePosition(f"'{self.piles[0]}:' is not given")
        return super().read(text)

    def meant_piles(self, typed: Piles) -> Piles:
        """Complete the typed piles.

        Only the stock is face down, and if no card is unknown, missing cards are out.
        """
        piles = {
            name: pile if name == "stock" else [word & NUMBER for word in pile]
            for name, pile in typed.items()
        }
        given = {word & NUMBER for pile in piles.values() for word in pile}
        if UNKNOWN in piles[OUT]:
            raise ImpossiblePosition(f"the cards that are {OUT} have been seen, so none of them is ??")
        missing = len(self.pack) - sum(word != GAP for pile in piles.values() for word in pile)
        if not piles[OUT] and UNKNOWN in given and missing > 0:
            raise ImpossiblePosition(
                f"{missing} of the {len(self.pack)} cards are not given. With a card unknown, "
                f"name all those that have been discarded, as in '{OUT}: 6S 6H'"
            )
        if not piles[OUT] and UNKNOWN not in given:
            piles[OUT] = [card for card in self.pack if card not in given]
        return piles | {OUT: sorted(piles[OUT])}

    def check_discards(self, piles: Piles, with_gaps: str = "") -> None:
        """Refuse cards that cannot have gone out, and an empty place in any pile but the one `with_gaps`."""
        for name, pile in piles.items():
            if GAP in pile and name != with_gaps:
                raise ImpossiblePosition(f"'{name}' can have no empty place")
        counts = Counter(card // 4 for card in piles[OUT])
        if odd := [card for card in piles[OUT] if not self.is_balanced(counts, card // 4)]:
            raise ImpossiblePosition(
                f"a card is missing: {card_names(odd)} cannot have gone {OUT}, since cards go in pairs"
                + (
                    ". Give a stock that you cannot see as in 'stock: ??*20'"
                    if len(odd) > 4 and not piles["stock"]
                    else ""
                )
            )

    def name_choice(self, state: State, child: State) -> str:
        start = BOUNDS + len(self.piles) - 1
        gone = set(child[child[start] : child[start + 1]]).difference(state[state[start] : state[start + 1]])
        return _JOINT.join(NAMES[card] for card in sorted(gone)) or DRAW_CARDS

    def standard_move(self, text: str) -> str:
        """Normalise a move. The cards of a pair may be typed in either order."""
        if text.lower() in DRAW_WORDS:
            return DRAW_CARDS
        cards = sorted(map(card_of, CARD.finditer(text)))
        is_pair = len(cards) == 2 and CARD.sub("", text) in ("", _JOINT, "+", ",")
        return _JOINT.join(NAMES[card] for card in cards) if is_pair else super().standard_move(text)

    def why_illegal(self, state: State, move: str) -> str:
        cards = list(map(card_of, CARD.finditer(move)))
        if state[TURN] == CHANCE or UNKNOWN in cards or not 0 < len(set(cards)) == len(cards) <= 2:
            return super().why_illegal(state, move)
        return f"{self.why_no_discard(self.piles_of(state), cards)}. "

    def move_cells(self, move: str) -> list[str]:
        return move.split(_JOINT)


def card_place(x: float, y: float, word: int) -> Place:
    return Place(x, y, word, cell=NAMES[word] if word < GAP else "")


def stock_places(x: float, y: float, stock: list[int], cell: str = "") -> list[Place]:
    """The back of the stock, and under it the number of its cards."""
    return [Place(x, y, UNKNOWN if stock else GAP, cell=cell), Place(x, y + 0.65, label=str(len(stock)))]
