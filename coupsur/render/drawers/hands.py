"""Rows of cards under a board."""

from collections.abc import Mapping, Sequence

from coupsur.games.equipment.cards import GAP, NAMES
from coupsur.render.drawers.cards import card_shapes
from coupsur.render.drawers.contract import Diagram
from coupsur.render.shapes import lettering

_LABEL, _CARD, _ROW, _EDGE = 56, 38, 58, 10  # pixels
_CLOSEST, _WIDEST = 26, 42  # the spacing of cards; any closer would hide a card's name


def hands_below(board: Diagram, hands: Mapping[str, Sequence[int]]) -> Diagram:
    """Add a labelled row of cards for each hand. A face-up card is clickable, with its name as the cell."""
    shapes, spots, top = list(board.shapes), dict(board.spots), board.height
    room = max(board.width - _LABEL - _CARD - _EDGE, _CLOSEST)
    in_a_row = int(room // _CLOSEST) + 1
    for label, hand in hands.items():
        shapes.append(lettering((_LABEL / 2, top + _ROW / 2 - 3), label, 11))
        apart = min(max(room / max(len(hand) - 1, 1), _CLOSEST), _WIDEST)
        for index, word in enumerate(hand or [GAP]):
            x, y = round(_LABEL + index % in_a_row * apart, 1), top + index // in_a_row * _ROW
            shapes += card_shapes((x, y), word)
            if word < GAP:
                spots[NAMES[word]] = (x + _CARD / 2, y + _ROW / 2)
        top += _ROW * -(-max(len(hand), 1) // in_a_row)
    return Diagram(shapes, spots, _LABEL + room + _CARD + _EDGE, top + _EDGE)
