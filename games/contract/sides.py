"""Recognise a side by any name that players use.

French names are always accepted, as the rule books are French.
"""

import re
import unicodedata
from collections.abc import Sequence

ORDINALS = tuple(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth".split()  # noqa: SIM905
)

# In the singular, without accents.
_OTHER_NAMES = {
    "first": ("premier", "premiere", "1er"),
    "second": ("deuxieme", "seconde", "2e"),
    "third": ("troisieme", "3e"),
    "fourth": ("quatrieme", "4e"),
    "fifth": ("cinquieme", "5e"),
    "sixth": ("sixieme", "6e"),
    "seventh": ("septieme", "7e"),
    "eighth": ("huitieme", "8e"),
    "ninth": ("neuvieme", "9e"),
    "tenth": ("dixieme", "10e"),
    "eleventh": ("onzieme", "11e"),
    "twelfth": ("douzieme", "12e"),
    "thirteenth": ("treizieme", "13e"),
    "leader": ("meneur",),
    "player": ("joueur",),
    "white": ("blanc", "blanche"),
    "black": ("noir", "noire"),
    "blue": ("bleu", "bleue"),
    "red": ("rouge",),
    "yellow": ("jaune",),
    "green": ("vert", "verte"),
    "red-yellow": ("rouge jaune",),
    "blue-green": ("bleu vert",),
    "goats": ("chevre",),
    "bears": ("ours", "tiger", "tigre"),
    "cars": ("voiture",),
    "sheep": ("brebis", "mouton"),
    "wolves": ("loup", "wolf"),
    "hounds": ("chien",),
    "fox": ("renard",),
}
_FILLERS = {"le", "la", "les", "et"}
_MOST_WORDS = 4  # in the name of a side, as in "les rouges et jaunes"


def side_called(sides: Sequence[str], text: str) -> int | None:
    """The index of the side with this name. Case, accents, articles and the plural do not matter."""
    own = [side.lower() for side in sides]
    if (word := text.strip().lower()) in own:
        return own.index(word)
    if not (key := _key(text)):
        return None
    if len(sides) == 1 and key == ["joueur"]:
        return 0
    found = [at for at, side in enumerate(own) if key in map(_key, (side, *_OTHER_NAMES.get(side, ())))]
    return found[0] if len(found) == 1 else None


def split_off_side(sides: Sequence[str], text: str) -> tuple[str, int] | None:
    """If the text ends with the name of a side, return the text before the name, and the side's index."""
    for count in range(_MOST_WORDS, 0, -1):
        before, *words = text.rstrip().rstrip(",;").rsplit(maxsplit=count) or [""]
        if len(words) == count and (side := side_called(sides, " ".join(words).lstrip(",;"))) is not None:
            return before, side
    return None


def _key(name: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.lower()))
    words = [word for word in re.split(r"\s+|(?<=\w)-(?=\w)", plain.strip()) if word not in _FILLERS]
    if len(words) > 1 and words[-1] == "joueur":
        words.pop()
    return [word.removesuffix("s") if len(word) > 2 else word for word in words]
