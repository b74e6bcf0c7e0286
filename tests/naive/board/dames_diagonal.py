from tests.naive.board.draughts import moves, result

__all__ = ["moves", "result"]

VARIANTS = [{"size": "4x4"}, {}, {"size": "6x6", "facing": "rank", "kings": "exposed"}]
