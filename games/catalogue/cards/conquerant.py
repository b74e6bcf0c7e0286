from collections.abc import Mapping

from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import NAMES, RANKS, SEED, UNKNOWN, pack_of, ranks_option
from coupsur.games.equipment.piles import NUMBER, TURN
from coupsur.games.families.cards import conquerant
from coupsur.games.families.cards.battles import TABLE, Battle
from coupsur.games.families.cards.conquerant import DUEL, DUEL_CARDS, MOST_PLAYERS, STRENGTHS, TAKER
from coupsur.games.families.cards.rules import Piles
from coupsur.games.families.dice.seats import players

_SETS_OF_SEATS = range(1235)  # sets of seats, written as digits: 13 is the first seat and the third


class Conquerant(Battle):
    """Two to four players share 36 cards, from the 6 up to the ace, face down. All turn their top card at once, and the
    highest takes the table, which goes under that player's pack. A 6 that meets an ace beats every card. Players who
    tie for the best card fight a duel: each lays a card face down and another face up, until one of them wins. A player
    with no card is out, and the last one left wins. Nobody chooses, and the only move is `turn`.

    A position is a deal, which is the pack from its top, or else the piles by name: `first: 9C ?? second: (9H) AS
    table: 7D 7C duel: 12`. A named card in brackets lies face down. `duel` gives the numbers of the seats that fight.
    While chance moves, `turned` gives those whose cards it names, or `taker` the one whose trick it shuffles.
    """

    name = "conquerant"
    family = "conquerant"
    options = (
        players(2, MOST_PLAYERS),
        Option(
            "pickup",
            "shuffled",
            "How a trick goes under the pack. In the order played, a game can be endless.",
            ("shuffled", "ordered"),
        ),
        Option(
            "until",
            "one-left",
            "Play until one player is left, or until one is out, when the most cards win.",
            ("one-left", "one-out"),
        ),
        ranks_option(1, len(STRENGTHS)),
        SEED,
    )
    assumptions = (
        "A player who cannot finish a duel has lost, and leaves any last card on the table.",
        "If no duellist can finish, the table goes with the next trick. If nobody else has a card, it is a draw.",
        "With three or four players, the others play on when one is out.",
        "A 6 meets only the cards that are turned up with it, so an ace of an earlier round does not count in a duel.",
        "Cards are laid in the order of the seats, and in a duel the face-down ones come first.",
    )
    counters = dict.fromkeys(("duel", "turned", "taker"), _SETS_OF_SEATS)
    max_moves = 36
    moves = staticmethod(conquerant.moves)
    outcome = staticmethod(conquerant.outcome)
    winners = staticmethod(conquerant.winners)

    def setup(self) -> None:
        settings = self.settings
        pack, count = pack_of(STRENGTHS[: int(settings["ranks"])]), int(settings["players"])
        if len(pack) % count:
            raise BadOption(f"{count} players cannot share {len(pack)} cards equally: take 3, 6 or 9 ranks")
        kinds = {card: STRENGTHS.index(RANKS[card // 4]) for card in pack}
        self.seat(count, kinds, settings["pickup"] == "shuffled", settings["until"] == "one-out")

    # Notation

    def counters_of(self, state: State) -> dict[str, int]:
        numbers = range(1, len(self.sides) + 1)
        return {
            name: int("".join(str(number) for number in numbers if seats >> number - 1 & 1) or 0)
            for name, seats in super().counters_of(state).items()
        }

    def checked_state(self, typed: Piles, counters: Mapping[str, int] = {}, seat: int = 0) -> State:
        given = {name: self._seats(number) for name, number in counters.items() if number}
        if len(given) > 1:
            raise ImpossiblePosition(f"give only one of {' and '.join(given)}")
        holders = [at for at, side in enumerate(self.sides) if typed.get(side)]
        mover = min(next(iter(given.values()), holders), default=0)
        if seat not in (0, mover):
            raise ImpossiblePosition(f"a round belongs to the first seat in it, which is {self.sides[mover]}")
        table = typed.get(TABLE, [])
        down = max(len(table) - len(given.get("turned", ())), 0)
        self._check_stage(typed, given, down)
        piles = typed | {TABLE: table[:down] + [word & NUMBER for word in table[down:]]}
        sets = {name: sum(1 << at for at in seats) for name, seats in given.items()}
        state = list(super().checked_state(piles, sets, mover))
        state[TURN] = CHANCE if state[TAKER] else state[TURN]
        return tuple(state)

    def _seats(self, number: int) -> list[int]:
        seats = [int(digit) - 1 for digit in str(number)]
        if len(set(seats)) < len(seats) or not set(seats) <= set(range(len(self.sides))):
            raise ImpossiblePosition(f"{number} does not list different seats from 1 to {len(self.sides)}")
        return seats

    def _check_stage(self, piles: Piles, given: Mapping[str, list[int]], down: int) -> None:
        """Check that the counters fit the piles.

        The table's cards from index `down` on have just been turned.
        """
        table, sizes = piles.get(TABLE, []), [len(piles.get(side, [])) for side in self.sides]
        if "duel" in given:
            duel = given["duel"]
            if not 2 <= len(duel) <= len(table) or min(sizes[at] for at in duel) < DUEL_CARDS:
                raise ImpossiblePosition(
                    "a duel is between seats that each have a card on the table, and two in their pack"
                )
        elif "turned" in given:
            is_unknown = any(word & NUMBER == UNKNOWN for word in table[down:])
            if not 2 <= len(given["turned"]) <= len(table) or not is_unknown:
                raise ImpossiblePosition(
                    f"`turned` lists the seats of the table's last cards, while one of them is {NAMES[UNKNOWN]}"
                )
        elif "taker" in given:
            if not self.shuffles or len(given["taker"]) > 1 or len(table) < 2:
                raise ImpossiblePosition(
                    "`taker` is one seat that shuffles two cards or more, under pickup=shuffled"
                )
        elif table and sizes.count(0) < 2:
            raise ImpossiblePosition(
                "there are cards on the table, so say which seats fight, as in `duel: 12`"
            )

    def name_move(self, state: State, child: State) -> str:
        """Name a move. A card that is shuffled under a pack is named by its place on the table, from 1."""
        return str(self.children(state).index(child) + 1) if state[TAKER] else super().name_move(state, child)

    def why_illegal(self, state: State, move: str) -> str:
        if not state[TAKER]:
            return super().why_illegal(state, move)
        return (
            "the trick is being shuffled under its taker's pack, and each move is the place of the next card. "
            "With pickup=ordered, no trick is shuffled. "
        )

    def tell(self, state: State, child: State) -> str:
        if state[TAKER]:
            return ""
        before, after = self.piles_of(state), self.piles_of(child)
        turned = [
            f"{side} {NAMES[before[side][bool(state[DUEL])] & NUMBER]}"
            for seat, side in enumerate(self.sides)
            if before[side] and (not state[DUEL] or state[DUEL] >> seat & 1)
        ]
        told = f"The cards turned are {', '.join(turned)}"
        for seat, side in enumerate(self.sides):
            if child[TAKER] == 1 << seat or len(after[side]) > len(before[side]):
                return self.with_taker(told, seat, len(after[side]) + len(after[TABLE]))
        return f"{told}; a duel follows" if child[DUEL] else f"{told}; nobody can finish the duel"
