from collections.abc import Mapping
from itertools import dropwhile, pairwise

from coupsur.games.contract.errors import BadOption, ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import GAP, NAMES, RANKS, SEED, UNKNOWN, pack_of, ranks_option
from coupsur.games.equipment.piles import BOUNDS, FACE_DOWN, NUMBER, TURN
from coupsur.games.families.cards import klondike, klondike_moves, klondike_table
from coupsur.games.families.cards.klondike import DRAWN, FOUNDATIONS, MOST_COLUMNS, MOST_IN_STOCK
from coupsur.games.families.cards.klondike_files import Format, format_of
from coupsur.games.families.cards.notation import count_cards, labels_in
from coupsur.games.families.cards.patience import DRAW_CARDS, Patience
from coupsur.games.families.cards.picture import Place
from coupsur.games.families.cards.rules import Piles

_MOST_PASSES = 15


class Klondike(Patience):
    """You play alone. Seven columns hold from one to seven cards, with the last of each face up. Build each suit on
    its foundation, from the ace to the king. In a column, a card goes on the next higher one of the other colour,
    with all that cover it. Only a king fills an empty column. A card is turned up once it is uncovered.

    The stock is a ring. Draw three cards, and play them in the order drawn. At the next draw, those that are left go
    under the stock.

    A position is a deal, which is the pack from its top, or else the piles by name: `stock: 4C ?? hand: 9H
    foundations: 2S c1: KH c2: ?? (5D) 8S`. A named card in brackets lies face down. A move is `draw`, or a card and
    where it goes: `7H-c2`, or `AS-f` for its foundation. Solvitaire's JSON, PySol's text and `pysol:24` are
    positions too, under `preset=standard`.
    """

    name = "klondike"
    family = "klondike"
    options = (
        Option(
            "preset", "book", "The book's ring, or the standard game with a waste pile.", ("book", "standard")
        ),
        Option("draw", "3", "The cards that are drawn at a time.", read=whole_number(1, 7)),
        Option(
            "passes", "any", "How many times each card may be drawn.", ("any",), whole_number(1, _MOST_PASSES)
        ),
        Option("worry-back", "yes", "Whether a card may come back from a foundation.", ("yes", "no")),
        ranks_option(1, len(RANKS)),
        Option(
            "columns",
            None,
            "The columns: by default, one more than half the ranks.",
            read=whole_number(1, MOST_COLUMNS),
        ),
        SEED,
    )
    assumptions = (
        "A card may come back from a foundation, and part of a run may move.",
        "The cards that go under the stock keep their order, and a card that could be played need not be.",
        "The player sees every card that is drawn, and forgets none.",
    )
    max_moves = 64
    moves = staticmethod(klondike.moves)
    outcome = staticmethod(klondike.outcome)

    def setup(self) -> None:
        settings = self.settings
        ranks, self.is_ring = int(settings["ranks"]), settings["preset"] == "book"
        count = int(settings.get("columns", ranks // 2 + 1))
        if not 0 <= 4 * ranks - count * (count + 1) // 2 <= MOST_IN_STOCK:
            raise BadOption(
                f"{count} columns must leave from 0 to {MOST_IN_STOCK} of the {4 * ranks} cards in the stock"
            )
        self.drawn = "hand" if self.is_ring else "waste"
        self.column_names = tuple(f"c{number + 1}" for number in range(count))
        self.piles = ("stock", self.drawn, "foundations", *self.column_names)
        passes = 0 if settings["passes"] == "any" else int(settings["passes"])
        if passes:
            self.counters = {"pass": range(1, passes + 1)} | (
                {"under": range(MOST_IN_STOCK + 1)} if self.is_ring else {}
            )
        rules = ranks, count, int(settings["draw"]), passes, self.is_ring, settings["worry-back"] == "yes"
        self.arrange(pack_of(RANKS[:ranks]), rules)

    def lay_out(self, cards: list[int]) -> Piles:
        pack, piles = iter(cards), Piles({name: [] for name in self.column_names})
        for row in range(len(self.column_names)):
            for name in self.column_names[row:]:
                piles[name].append(next(pack) | FACE_DOWN * (name != self.column_names[row]))
        return piles | {"stock": [card | FACE_DOWN for card in pack]}

    # Notation

    def read(self, text: str) -> State:
        if foreign := format_of(text):
            return self._read_foreign(foreign, text)
        labels = labels_in(text)
        pile, preset = ("waste", "standard") if self.is_ring else ("hand", "book")
        if pile in labels:
            raise BadOption(f"this position has a {pile}, so it needs -r preset={preset}")
        if not labels and "\n" in text.strip():
            self._refuse_unnamed_piles([count for line in text.split("\n") if (count := count_cards(line))])
        try:
            return super().read(text)
        except ImpossiblePosition as error:
            if labels and "stock" not in labels and str(error).endswith("too few"):
                raise ImpossiblePosition(
                    f"{error}. No stock is given: write its unseen cards as in `stock: ??*12`"
                ) from None
            raise

    def _read_foreign(self, foreign: Format, text: str) -> State:
        """Read another program's format.

        The ring is not the game that they play, so it needs an explicit preset.
        """
        layout, count = foreign.read(text, len(self.column_names)), len(self.column_names)
        if self.is_ring and (layout.waste or "preset" not in self.given):
            raise BadOption(
                f"this is {foreign.name}, whose Klondike has a waste pile: give {foreign.options}"
                + ". To play these cards with the book's ring, give -r preset=book" * (not layout.waste)
            )
        if len(layout.columns) != count:
            raise ImpossiblePosition(f"there are {len(layout.columns)} columns, and this game has {count}")
        piles = layout.stock, layout.waste, layout.foundations, *layout.columns
        return self.checked_state(dict(zip(self.piles, piles, strict=True)))

    def _refuse_unnamed_piles(self, lengths: list[int]) -> None:
        """Refuse lines that look like unlabelled piles: read as a deal, they would give the wrong game."""
        rising = list(range(1, len(self.column_names) + 1))
        runs = [lengths[at : at + len(rising)] for at in range(len(lengths))]
        if len(rising) > 3 and (rising in runs or rising[::-1] in runs[1:]):
            raise UnreadablePosition(
                "these lines look like piles, but a deal is the pack from its top. "
                "Start each line with its pile's name, such as `c1:` or `stock:`"
            )

    def meant_piles(self, typed: Piles) -> Piles:
        """Complete the typed piles. A foundation may be given by its top card alone, or in full."""
        tops = [word & NUMBER for word in typed["foundations"]]
        if UNKNOWN in tops or any(GAP in pile for pile in typed.values()):
            raise ImpossiblePosition("Klondike has no empty places, and no unknown card on a foundation")
        below = {card for top in tops for card in range(top % 4, top, 4)}.difference(tops)
        columns = {name: pile[:-1] + [word & NUMBER for word in pile[-1:]] for name, pile in typed.items()}
        return typed | {
            self.drawn: [word & NUMBER for word in typed[self.drawn]],
            "foundations": sorted([*tops, *below]),
            **{name: columns[name] for name in self.column_names},
        }

    def written_piles(self, piles: Piles) -> Piles:
        founded = piles["foundations"]
        return piles | {
            "foundations": sorted((c for c in founded if c + 4 not in founded), key=lambda c: c % 4)
        }

    def check(self, piles: Piles, counters: Mapping[str, int]) -> None:
        stock, drawn = len(piles["stock"]), len(piles[self.drawn])
        if stock + drawn > MOST_IN_STOCK:
            raise ImpossiblePosition(
                f"the stock and the {self.drawn} hold at most {MOST_IN_STOCK} cards between them"
            )
        if self.is_ring and drawn > self.data[klondike.DRAW]:
            raise ImpossiblePosition(f"the hand holds at most {self.settings['draw']} cards")
        under, is_last = counters.get("under", 0), counters.get("pass") == self.data[klondike.PASSES]
        if under > (stock if is_last else max(stock + drawn - 1, 0)):
            raise ImpossiblePosition(f"{under} cards cannot have gone under a stock of {stock}")
        for name in self.column_names:
            run = list(dropwhile(lambda word: word & FACE_DOWN, piles[name]))
            if len(piles[name]) - len(run) >= MOST_COLUMNS:
                raise ImpossiblePosition(f"{name} has more than {MOST_COLUMNS - 1} cards face down")
            for parent, card in pairwise(run):
                if card & FACE_DOWN or card == UNKNOWN or not klondike.fits_on.py_func(card, parent):
                    raise ImpossiblePosition(
                        f"in {name}, {NAMES[card & NUMBER]} cannot lie on {NAMES[parent & NUMBER]}, which is face up. "
                        "A column starts with its face-down cards, each as ?? or in brackets"
                    )

    def name_choice(self, state: State, child: State) -> str:
        """Name a move from the pile boundaries that shifted: those between its source and its target."""
        moved = [pile for pile in range(len(self.piles)) if state[BOUNDS + pile] != child[BOUNDS + pile]]
        if not moved or moved[0] == DRAWN:
            return DRAW_CARDS
        target = moved[0] - 1 if child[BOUNDS + moved[0]] > state[BOUNDS + moved[0]] else moved[-1]
        before, after = (its[its[BOUNDS + target] : its[BOUNDS + target + 1]] for its in (state, child))
        if target == FOUNDATIONS:
            return f"{NAMES[sum(after) - sum(before)]}-{klondike_moves.FOUNDATION}"
        return f"{NAMES[after[len(before)]]}-{self.piles[target]}"

    def standard_move(self, text: str) -> str:
        return klondike_moves.standard_move(text)

    def read_move(self, state: State, text: str) -> State:
        """Read a move. Its target may also be the card that it covers, as in `7H-8S`."""
        move = self.standard_move("".join(text.split()).lower())
        named = klondike_moves.with_pile_named(list(self.piles_of(state).values()), move)
        return super().read_move(state, text if named == move else named)

    def why_illegal(self, state: State, move: str) -> str:
        if state[TURN] == CHANCE:
            return f"{klondike_moves.why_not_turned_up(self.data, move)}. "
        return f"{klondike_moves.why_illegal(self.data, list(self.piles_of(state).values()), move)}. "

    # The table

    def show(self, state: State) -> str:
        return klondike_table.lines(self.written_piles(self.piles_of(state)), self.counters_of(state))

    def places(self, state: State) -> list[Place]:
        return list(klondike_table.places(self.piles_of(state), self.counters_of(state)))

    def move_cells(self, move: str) -> list[str]:
        return klondike_table.move_cells(move)

    def carries(self, move: str) -> bool:
        return "-" in move

    def clicked_cells(self, state: State, move: str) -> list[str]:
        return klondike_table.clicked_cells(self.piles_of(state), move)
