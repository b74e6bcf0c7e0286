from tests.naive.board.draughts import moves, result

__all__ = ["moves", "result"]

VARIANTS = [
    {"size": "4x4"},
    {},
    {"preset": "english"},
    {"size": "7x6", "promotion": "passes"},
    {"preset": "international"},
]
