import re
from collections.abc import Mapping
from itertools import chain, pairwise

from coupsur.games.contract.errors import BadOption, ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.contract.sides import split_off_side
from coupsur.games.equipment.cards import NAMES, RANKS, SEED, UNKNOWN, pack_of
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER, SEAT
from coupsur.games.families.cards import chemise
from coupsur.games.families.cards.battles import TABLE, Battle
from coupsur.games.families.cards.rules import Piles

# For each preset: its ranks from the lowest, those that ask for 1, 2... cards, and how it marks each kind of card.
_PRESETS = {"book": ("A23456789T", "A23", "0123"), "english": (RANKS[1:] + "A", "JQKA", "-JQKA")}
_MARKED_PILES = re.compile(r"[-0-9AJQK]*(?:(?:\s*/\s*|\s+)[-0-9AJQK]*){1,2}", re.IGNORECASE | re.ASCII)


class Chemise(Battle):
    """Two players each have half of 40 cards, from ace to ten, face down. In turn, they lay their top card on the
    table. An ace, a 2 or a 3 is an attack: the other player must lay that many cards. If one of them is an attack, it
    takes the place of the first. If none is, the attacker puts the table under their pack, and leads. A player loses
    on having to play with no card, or on having none after a trick. Nobody chooses, and the only move is `turn`.

    With `preset=english` there are 52 cards, and a jack, a queen, a king and an ace ask for 1, 2, 3 and 4.

    A position is a deal, which is the pack from its top, or else the piles by name: `first: 4C ?? second: (9H) 2S
    table: 7D 3C turn: second`. A named card in brackets lies face down. A position may also have one mark for each
    card, as in `00302020303100000310/00100200002000000010`. A plain card is `0` or `-`, and an attack is its rank or
    the number that it asks for. A third part is the table, and the side to move may follow. Marks do not say which
    cards these are, so they are filled in from the pack, in order.
    """

    name = "chemise"
    family = "chemise"
    options = (
        Option("preset", "book", "The book's 40 cards, or the English game's 52.", tuple(_PRESETS)),
        Option(
            "ranks",
            None,
            "Play with only so many ranks: the attacks, and then the lowest plain ranks.",
            read=whole_number(1, len(RANKS)),
        ),
        Option("players", "2", "The number of players, always 2.", read=whole_number(2, 2)),
        SEED,
    )
    assumptions = (
        "The attacker takes the whole table, in the order played, and leads to the next trick.",
        "A player with no card plays on until they must lay one, so a last attack can still win the trick.",
    )
    max_moves = 52
    moves = staticmethod(chemise.moves)
    outcome = staticmethod(chemise.outcome)

    def setup(self) -> None:
        ranks, self._attacks, self.marks = _PRESETS[self.settings["preset"]]
        count = int(self.settings.get("ranks", len(ranks)))
        if count > len(ranks):
            raise BadOption(f"option 'ranks': the book's pack has {len(ranks)} ranks, not {count}")
        kept = [*self._attacks, *(rank for rank in ranks if rank not in self._attacks)][:count]
        self.seat(2, {card: self._attacks.find(RANKS[card // 4]) + 1 for card in pack_of(kept)})

    def meant_piles(self, typed: Piles) -> Piles:
        return super().meant_piles(typed) | {TABLE: [word & NUMBER for word in typed[TABLE]]}

    def check(self, piles: Piles, counters: Mapping[str, int]) -> None:
        if UNKNOWN in piles[TABLE][:-1]:
            raise ImpossiblePosition("the table lies face up, so only its last card may still be unknown")
        table = [card for card in piles[TABLE] if card != UNKNOWN]
        attacks = [at for at, card in enumerate(table) if self.kinds[card]]
        for at, following in pairwise([*attacks, len(table)]):
            if following - at > self.kinds[table[at]]:
                raise ImpossiblePosition(
                    f"{NAMES[table[at]]} is paid in full, so its trick has left the table"
                )

    def tell(self, state: State, child: State) -> str:
        mover, after = self.sides[state[SEAT]], self.piles_of(child)
        told = f"{mover.capitalize()} turns {NAMES[self.piles_of(state)[mover][0] & NUMBER]}"
        return (
            told if after[TABLE] else self.with_taker(told, child[SEAT], len(after[self.sides[child[SEAT]]]))
        )

    # The notation with one mark for each card

    def read(self, text: str) -> State:
        marks, seat = split_off_side(self.sides, text) or (text, 0)
        if ":" in text or not marks.strip() or not _MARKED_PILES.fullmatch(" ".join(marks.split())):
            return super().read(text)
        parts = [list(map(self._kind_of, part)) for part in re.split(r"\s*/\s*|\s+", marks.strip().upper())]
        self._check_kinds(list(chain(*parts)))
        return self.checked_state(self._filled(parts), seat=seat)

    def write(self, state: State) -> str:
        return self._as_marks(state) or super().write(state)

    def show(self, state: State) -> str:
        return self._as_marks(state) or super().show(state)

    def _as_marks(self, state: State) -> str | None:
        """The position in marks, if reading them back gives this very position. Otherwise None."""
        piles = self.piles_of(state)
        parts = [[self.kinds.get(word & NUMBER, -1) for word in piles[side]] for side in self.sides]
        is_whole = all(parts) and -1 not in chain(*parts) and not piles[TABLE]
        return self.marked(parts) if is_whole and self.state_of(self._filled(parts)) == state else None

    def _kind_of(self, mark: str) -> int:
        if mark in self._attacks or mark == "-":
            return self._attacks.find(mark) + 1
        if not mark.isdigit() or int(mark) > len(self._attacks):
            hint = ". The game of 52 cards is -r preset=english" * (len(self._attacks) < 4 and mark in "JQK4")
            raise UnreadablePosition(
                f"{excerpt(mark)} marks no card here. A plain card is 0 or -, and the attacks are "
                f"{', '.join(self._attacks)}{hint}"
            )
        return int(mark)

    def _check_kinds(self, kinds: list[int]) -> None:
        wanted = list(self.kinds.values())
        faults = [
            f"{name} is there {kinds.count(kind)} times, not {wanted.count(kind)}"
            for kind, name in enumerate(["a plain card", *map("the attack {}".format, self._attacks)])
            if kinds.count(kind) != wanted.count(kind)
        ]
        if faults:
            raise ImpossiblePosition(f"these are not the pack's {len(wanted)} cards: {'; '.join(faults)}")

    def _filled(self, parts: list[list[int]]) -> Piles:
        """Choose real cards for the marks, taking each kind in the pack's order.

        The choice affects no result.
        """
        kinds = range(len(self.marks))
        spare = [iter([card for card in self.pack if self.kinds[card] == kind]) for kind in kinds]
        return {
            name: [next(spare[kind]) | FACE_DOWN for kind in part]
            for name, part in zip(self.piles, parts, strict=False)
        }
