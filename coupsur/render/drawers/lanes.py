"""Draw a race in which each seat has a straight lane of its own.

The rules give the squares as their columns `square_SIDE`, and any races won so far as `races_SIDE`.
"""

from coupsur.games.contract.rules import State, words
from coupsur.games.families.dice.seats import Seats
from coupsur.render.colours import FAINT, SEAT_TINTS, WHITE
from coupsur.render.drawers.contract import Diagram, Drawer
from coupsur.render.drawers.tokens import seat_tokens
from coupsur.render.shapes import lettering, square

_SQUARE, _LEFT, _TOP = 28, 70, 40  # pixels: a square's side, and the centre of the first lane's first square


class LanesDrawer(Drawer[Seats]):
    def draw(self, state: State) -> Diagram:
        rules, shapes = self.rules, []
        columns, numbers = rules.columns(words([state])), range(rules.goal + 1)
        has_races, right = f"races_{rules.sides[0]}" in columns, _LEFT + _SQUARE * len(numbers)
        for seat, side in enumerate(rules.sides):
            y = _TOP + _SQUARE * seat
            shapes.append(lettering((28, y), side, 12))
            for number in numbers:
                fill = SEAT_TINTS[seat] if number in (0, rules.goal) else WHITE
                shapes.append(square((_LEFT + _SQUARE * number, y), _SQUARE, fill=fill, stroke=FAINT))
            shapes += seat_tokens([(complex(_LEFT + _SQUARE * columns[f"square_{side}"][0], y), seat)])
            if has_races:
                shapes.append(lettering((right + 15, y), f"{columns[f'races_{side}'][0]} won", 12))
        shapes += [lettering((_LEFT + _SQUARE * number, 15), str(number), 10) for number in numbers]
        return Diagram(shapes, {}, right + 45 * has_races, 36 + _SQUARE * rules.players)
