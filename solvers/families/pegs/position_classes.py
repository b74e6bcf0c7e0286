"""Position classes (de Bruijn, Conway): parities that no jump changes."""

from coupsur.games.equipment.board import cells_of
from coupsur.games.families.pegs import Pegs


def _odd_one(pegs: int, colours: list[int]) -> int | None:
    """The colour whose count differs in parity from the other two, if any.

    A jump flips all three, so this is invariant.
    """
    odd = [(pegs & colour).bit_count() % 2 for colour in colours]
    return next((colour for colour in range(3) if odd.count(odd[colour]) == 1), None)


def last_holes(rules: Pegs, pegs: int) -> int:
    """The holes on which the position classes allow the last peg to stand."""
    holes = rules.board.full
    for _, colours in rules.colourings:
        odd = _odd_one(pegs, colours)
        holes &= 0 if odd is None else colours[odd]
    return holes


def refutation(rules: Pegs, pegs: int) -> str | None:
    """An explanation of why the goal is out of reach, if the position classes prove that."""
    if (holes := last_holes(rules, pegs)) & rules.finish:
        return None
    for slope, colours in rules.colourings:
        odd = _odd_one(pegs, colours)
        if odd is None or not colours[odd] & rules.finish:
            counts = "{}, {} and {}".format(*((pegs & colour).bit_count() for colour in colours))
            opening = (
                f"Colour the diagonals that {slope} to the right with three colours in turn. A jump touches one "
                f"hole of each colour, so it changes all three counts of pegs by one. Here the counts are {counts}"
            )
            if odd is None:
                return (
                    f"{opening}: all even or all odd, and so they stay. A single peg would count 1, 0 and 0."
                )
            allowed = " ".join(sorted(rules.board.names[cell] for cell in cells_of(holes))) or "none"
            return (
                f"{opening}: one differs in parity from the others, and always will, so a last peg has its "
                f"colour. The finish has another. Holes that the colourings allow: {allowed}."
            )
    return (
        "The two three-colourings of the diagonals each fix the colour of a last peg, and no hole has both."
    )
