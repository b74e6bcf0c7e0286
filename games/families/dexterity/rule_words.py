"""Recognise a secret rule of Éleusis however it is worded, in English or in French."""

import re

from coupsur.games.equipment.letters import plain

# Groups of synonyms, in the singular and without accents. The first of each group is the standard one.
_SYNONYMS = """
    ace as 1 a | two deux 2 | three trois 3 | four quatre 4 | five cinq 5 | six 6 | seven sept 7 | eight huit 8
    nine neuf 9 | ten dix 10 | jack valet j | queen dame reine q | king roi k
    figure face court picture | number numerale pip | even pair paire | odd impair impaire
    red rouge | black noir noire | spade pique | club trefle | heart coeur | diamond carreau
    but except not sauf | or ou | below under dessous | above over dessus
"""
_WORDS = {word: group.split()[0] for group in re.split(r"[|\n]", _SYNONYMS) for word in group.split()}
_FILLERS = "all among and any card every of only that are the au carte de et la le les parmi tous tout toute"


def rule_key(text: str) -> frozenset[str]:
    """A canonical form, equal for two wordings of one rule.

    For example, `odd red cards` and `les cartes rouges impaires` have the same key.
    """
    words = map(_standard, re.findall(r"[^\W_]+", plain(text).replace("œ", "oe")))
    return frozenset(words) - set(_FILLERS.split())


def _standard(word: str) -> str:
    forms = word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("x")
    return next(
        (_WORDS.get(form, form) for form in forms if form in _WORDS or form in _FILLERS.split()), word
    )
