"""The card games with hidden hands, with a module for each family and a class for each game.

A class plays one deal with every card known: `GAMES[name](rules, cards, leader)` has `moves()`, `play(move)`,
`turn`, `is_chance`, `is_over`, `points()` and `winner()`. The tests in tests/hands/ hold the product to them.
"""

from tests.naive.hands import asking, fishing, passing, sequences, tricks

GAMES = {
    "atout": tricks.Atout,
    "coeurs": tricks.Coeurs,
    "domino": sequences.Domino,
    "tout-le-monde-passe": sequences.ToutLeMondePasse,
    "place-nette": fishing.PlaceNette,
    "as-qui-prend-tout": fishing.AsQuiPrendTout,
    "prends-le-paquet": fishing.PrendsLePaquet,
    "khol": fishing.Khol,
    "grand-bal-des-jumeaux": fishing.GrandBalDesJumeaux,
    "sept-familles": asking.SeptFamilles,
    "pioche": asking.Pioche,
    "moucheron": asking.Moucheron,
    "menteur": passing.Menteur,
    "devoile-la-couleur": passing.DevoileLaCouleur,
    "en-cherchant-la-paix": passing.EnCherchantLaPaix,
}


def shuffled(name, rules, luck):
    pack = GAMES[name].pack(rules)
    return luck.sample(pack, len(pack))
