from tests.naive.board.draughts import moves, result

__all__ = ["moves", "result"]

VARIANTS = [{"size": "4x4"}, {}, {"size": "5x5", "blocked": "loses"}]
