from tests.naive.board.alignments import moves, result

__all__ = ["moves", "result"]

VARIANTS = [{"board": "3x3", "diagonals": "yes"}, {}, {"board": "two-squares"}]
