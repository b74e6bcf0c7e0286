from tests.naive.main import ours_et_chevres

VARIANTS = [{"board": "B../.../..B", "goats": 5, "captures": 2}, {"size": "4x4", "goats": 10}]

moves, result = ours_et_chevres.moves, ours_et_chevres.result
