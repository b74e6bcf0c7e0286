from tests.naive.board.alignments import moves, result

__all__ = ["moves", "result"]

VARIANTS = [{}, {"diagonals": "yes"}, {"lines": "sides"}]
