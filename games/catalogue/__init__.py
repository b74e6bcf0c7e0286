"""The games, each a short file over a family, and the registry that finds them without importing them."""

import re
import unicodedata

from coupsur.games.catalogue.registry import GAMES, Entry
from coupsur.games.contract.errors import UnknownGame, excerpt, suggest


def find(name: str) -> Entry:
    """Case, accents, spaces and hyphens do not matter."""
    known = {spelling: entry for entry in GAMES for spelling in (entry.name, *entry.aliases)}
    for spelling, entry in known.items():
        if _bare(spelling) == _bare(name):
            return entry
    games = ", ".join(entry.name for entry in GAMES)
    raise UnknownGame(f"unknown game {excerpt(name)}.{suggest(_bare(name), known)} The games are {games}.")


def _bare(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())
