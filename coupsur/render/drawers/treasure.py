"""Draw a chequerboard with its men, and below it the stock and each side's cards."""

from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, letters
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.piles import NUMBER
from coupsur.games.families.cards.treasure_rules import MARKS, Treasure
from coupsur.render.colours import FAINT, TOKENS
from coupsur.render.drawers.contract import STEP, Diagram, Drawer
from coupsur.render.drawers.hands import hands_below
from coupsur.render.drawers.tokens import token
from coupsur.render.shapes import lettering, rectangle, square

_LEFT, _TOP, _RULER = 56, 14, 26  # pixels
_DARK = "#d8ccae"
_STOCK_SHOWN = 10  # cards from the top of the stock, if they are known


class TreasureDrawer(Drawer[Treasure]):
    def draw(self, state: State) -> Diagram:
        board, piles = self.rules.board, self.rules.piles_of(state)
        width, height = board.width * STEP, board.height * STEP
        centres = [(_LEFT + (column + 0.5) * STEP, _TOP + (row + 0.5) * STEP) for row, column in board.points]
        shapes = [square(centre, STEP, fill=_DARK) for centre in centres]
        shapes.append(rectangle((_LEFT, _TOP), width, height, fill="none", stroke=FAINT))
        for column in range(board.width):
            shapes.append(lettering((_LEFT + (column + 0.5) * STEP, _TOP + height + 10), letters(column), 11))
        for row in range(board.height):
            shapes.append(lettering((_LEFT - 12, _TOP + (row + 0.5) * STEP), str(board.height - row), 11))
        for centre, mark in zip(centres, self.rules.marks(state), strict=True):
            if mark != EMPTY:
                fill, ink = TOKENS[MARKS.index(mark)]
                shapes += [token(centre, fill), lettering(centre, mark, 15, ink)]
        stock = piles.pop("stock")
        shown = stock[: _STOCK_SHOWN if any(word & NUMBER != UNKNOWN for word in stock) else 1]
        spots = dict(zip(board.names, centres, strict=True))
        drawn = Diagram(shapes, spots, width + _LEFT + _RULER, height + _TOP + _RULER)
        return hands_below(drawn, {f"stock {len(stock)}": shown, **piles})._replace(spots=spots)

    def legend(self, state: State) -> list[str]:
        return self.rules.legend(state)

    def move_cells(self, move: str) -> list[str]:
        return self.rules.move_cells(move)

    def is_path(self, move: str) -> bool:
        return bool(self.move_cells(move))
