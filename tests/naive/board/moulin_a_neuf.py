from tests.naive.board.alignments import moves, result

__all__ = ["moves", "result"]

VARIANTS = [{"board": "3x3", "men": 4}, {}, {"diagonals": "yes", "lines": "sides"}]
