"""Card games for two in which suits and order play no part, so that a pile is a count of each rank."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.rules import Rules, State
from coupsur.games.equipment.cards import CARD, RANKS, UNKNOWN, card_of

EMPTY = "-"


class ShownPile(NamedTuple):
    side: str  # empty for a pile that is nobody's
    name: str
    cards: str  # a letter for each, or `?` for one that is unseen
    is_playable: bool = False

    @property
    def label(self) -> str:
        return f"{self.side}, {self.name}" if self.side else self.name


class SuitlessRules(Rules):
    """A move is named by the letter of the rank that is played."""

    letters: str  # of the ranks, in the order of a pile's counts
    spellings: ClassVar[Mapping[str, str]] = {}  # other names of ranks, in capitals

    @abstractmethod
    def shown_piles(self, state: State) -> list[ShownPile]:
        """The lines of `show`, and the rows of the picture."""

    def show(self, state: State) -> str:
        return "\n".join(
            f"{pile.label}: {' '.join(pile.cards).replace('?', '??') or EMPTY}"
            for pile in self.shown_piles(state)
        )

    def read_pile(self, text: str) -> list[int]:
        letters = "" if text == EMPTY else self._respelt(text)
        for letter in letters:
            if letter not in self.letters:
                raise UnreadablePosition(
                    f"{excerpt(letter)} is not a card of this game. Write each as one of {' '.join(self.letters)}, "
                    f"with no suit, and an empty pile as {EMPTY}"
                )
        return [letters.count(letter) for letter in self.letters]

    def read_rank(self, text: str) -> int:
        if sum(counts := self.read_pile(text)) != 1:
            raise UnreadablePosition(f"{excerpt(text)} is not one card")
        return counts.index(1)

    def write_pile(self, counts: Sequence[int]) -> str:
        return "".join(letter * count for letter, count in zip(self.letters, counts, strict=True))

    def check_counts(self, piles: Sequence[Sequence[int]], copies: int) -> None:
        """Refuse piles that do not hold exactly `copies` cards of each rank between them."""
        totals = zip(self.letters, map(sum, zip(*piles, strict=True)), strict=True)
        faults = [
            f"{letter} is there {'once' if total == 1 else f'{total} times'}"
            for letter, total in totals
            if total != copies
        ]
        if faults:
            raise ImpossiblePosition(f"the pack has {copies} cards of each rank, but {'; '.join(faults)}")

    def standard_move(self, text: str) -> str:
        """Normalise a move to a rank. A card may be typed with its suit."""
        if (found := CARD.fullmatch(text)) and (card := card_of(found)) != UNKNOWN:
            return RANKS[card // 4]
        return self._respelt(text)

    def _respelt(self, text: str) -> str:
        text = text.upper()
        for other, letter in self.spellings.items():
            text = text.replace(other, letter)
        return text
