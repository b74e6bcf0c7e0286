"""The names of games beyond those of the registry: variants, the books' own titles, and games that are not here."""

_ENGLISH = {"preset": "english"}
_INTERNATIONAL = {"preset": "international"}
_SNAKES = {"preset": "classic", "players": "2"}

# A name that people give to other rules than the book's: the game, and the options that make it so.
VARIANTS: dict[str, tuple[str, dict[str, str]]] = {
    "checkers": ("dames", _ENGLISH),
    "american-checkers": ("dames", _ENGLISH),
    "english-draughts": ("dames", _ENGLISH),
    "dames-anglaises": ("dames", _ENGLISH),
    "international-draughts": ("dames", _INTERNATIONAL),
    "dames-internationales": ("dames", _INTERNATIONAL),
    "giveaway-checkers": ("dames-a-perdre", _ENGLISH),
    "suicide-checkers": ("dames-a-perdre", _ENGLISH),
    "chutes-and-ladders": ("toiles-et-chaines", _SNAKES),
    "serpents-et-echelles": ("toiles-et-chaines", _SNAKES),
    "fox-and-hounds": ("essaie-de-m-attraper", {"capture": "no"}),
    "tapatan": ("queue-leu-leu", {"diagonals": "yes"}),
}

_ORDINALS = ("premier", "deuxieme", "troisieme", "quatrieme", "cinquieme", "sixieme", "septieme", "huitieme")

# Titles and spellings that are too many or too slight for `coupsur list`.
TITLES = {
    "7-familles": "sept-familles",
    "as-tu-peur-du-numero-3": "peur-du-3",
    "beggar-my-neighbor": "chemise",
    "bal-des-jumeaux": "grand-bal-des-jumeaux",
    "coeur": "coeurs",
    "happy-families": "sept-familles",
    "i-doubt-it": "menteur",
    "prend-le-paquet": "prends-le-paquet",
    "stealing-bundles": "prends-le-paquet",
    "golomb-s-game": "golomb",
    "losing-draughts": "dames-a-perdre",
    "diagonal-draughts": "dames-diagonal",
    "moucheron-mouche-grosse-mouche": "moucheron",
    "pentamino": "pentaminos",
    "pentomino": "pentaminos",
    "pentominos": "pentaminos",
    "puits-des-desires": "puits-des-desirs",
    "tangrams": "tangram",
    "tigres-et-chevres": "bagh-chal",
    **{
        f"{book}{ordinal}-jeu": f"pile-ou-face-{number}"
        for number, ordinal in enumerate(_ORDINALS, start=1)
        for book in ("", "pile-ou-face-")
    },
}

# Titles of the books that name none of our games, and what each is.
ABSENT = {"pile-ou-face": "a box of eight games: name one, from pile-ou-face-1 to pile-ou-face-8"}
