"""Names that the registry does not list: variants, the books' titles, and titles that are no one game."""

_ENGLISH = {"preset": "english"}
_INTERNATIONAL = {"preset": "international"}
_SNAKES = {"preset": "classic", "players": "2"}

# Common names for variants of the book's games, each with its game and the options that select the variant.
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

# Further titles and spellings, which are accepted but would clutter `coupsur list`.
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

# Titles in the books that are not one of our games, each with an explanation for the user.
ABSENT = {"pile-ou-face": "a box of eight games: name one, from pile-ou-face-1 to pile-ou-face-8"}
