"""The catalogue's games, by whether their moves can be listed."""

from coupsur.games.catalogue import GAMES

MODELLED = [entry.name for entry in GAMES if entry.home.startswith("dexterity.")]
WITH_MOVES = [entry.name for entry in GAMES if entry.name not in MODELLED]
