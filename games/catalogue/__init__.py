"""The games, each a short file over a family, and the registry that finds them without importing them."""

import re
import unicodedata
from functools import cache

from coupsur.games.catalogue.names import ABSENT, TITLES, VARIANTS
from coupsur.games.catalogue.registry import GAMES, Entry
from coupsur.games.contract.errors import UnknownGame, excerpt, nearest, offer

_ARTICLE = "(?:(?:le|la|les|l|the) )?"
_AROUND = re.compile(f"^{_ARTICLE}(?:(?:jeu|game) (?:de|du|des|d|of) {_ARTICLE})?| game$")


def find(name: str) -> Entry:
    """Case, accents, spaces and hyphens do not matter, nor does a leading article or `jeu de`.

    The name may be that of a variant, so whoever builds the game also needs `implied_rules`.
    """
    game = _games()[_known(name)]
    return next(entry for entry in GAMES if entry.name == game)


def implied_rules(name: str) -> dict[str, str]:
    """The options that a name stands for, as `checkers` does for `preset=english`."""
    return dict(VARIANTS[known][1]) if (known := _known(name)) in VARIANTS else {}


@cache
def _games() -> dict[str, str]:
    """The game of every name."""
    listed = {spelling: entry.name for entry in GAMES for spelling in (entry.name, *entry.aliases)}
    return listed | {spelling: game for spelling, (game, _) in VARIANTS.items()} | TITLES


@cache
def _spellings() -> dict[str, str]:
    return {bare: name for name in (*ABSENT, *_games()) for bare in _bare(name)}


def _known(name: str) -> str:
    spellings, games = _spellings(), _games()
    whole, core = _bare(name)
    known = spellings.get(whole) or spellings.get(core)
    if known in ABSENT:
        raise UnknownGame(f"unknown game {excerpt(name)}: it is {ABSENT[known]}.")
    if known:
        return known
    cores = {_bare(spelling)[1]: spelling if spelling in VARIANTS else games[spelling] for spelling in games}
    near, are_close = nearest(core, cores)
    hint = offer(list(dict.fromkeys(map(cores.__getitem__, near))), are_close)
    raise UnknownGame(f"unknown game {excerpt(name)}.{hint} `coupsur list` has every game.")


def _bare(name: str) -> tuple[str, str]:
    """The letters and digits of the whole name, and of the name less the words around it."""
    plain = unicodedata.normalize("NFKD", name).lower().replace("œ", "oe").replace("&", " and ")
    words = " ".join(re.findall("[a-z0-9]+", re.sub("[\u0300-\u036f]", "", plain)))
    return words.replace(" ", ""), _AROUND.sub("", words).replace(" ", "")
