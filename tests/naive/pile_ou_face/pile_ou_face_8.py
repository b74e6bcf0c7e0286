from tests.naive.main import solitaire

VARIANTS = [{}, {"seed": 1}]
SMALL = [".....____/......___/.......__/...oo..._/...ooo.../_....o.../__......./___....../____....."]
_AS_SOLITAIRE = {"board": "hexagon61", "finish": "any"}


def moves(position, _rules):
    return solitaire.moves(position, _AS_SOLITAIRE)


def result(position, _rules):
    return solitaire.result(position, _AS_SOLITAIRE)
