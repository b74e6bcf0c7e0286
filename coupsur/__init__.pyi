# The whole public surface. `__init__.py` loads each of these names on first use.

from .analysis.batch import analyse_file
from .analysis.checking import check
from .analysis.galleries import Gallery, gallery
from .analysis.insights import first_moves, longest_wins, puzzles, remoteness_spread, zugzwangs
from .analysis.perft import perft
from .analysis.proofs import verify_proof
from .analysis.results import result
from .analysis.reviews import review
from .analysis.stored_tables import remove_tables, tables
from .analysis.sweeps import sweep
from .analysis.verifying import verify
from .answers.match import Match
from .answers.odds import Odds, odds
from .answers.solution import Solution, solve
from .explorer import explore
from .formats.exports import export_table
from .frames.counts import stats
from .frames.graphs import graph, save_graph
from .frames.lookup import values
from .frames.strategies import export_strategy, strategy
from .frames.value_tables import table, table_batches
from .games.contract.dice import (
    CHOOSE,
    NEW_TURN,
    NEXT,
    OWN,
    SEAT,
    THROW,
    TIED,
    WON,
    ChanceRules,
    Contest,
    Race,
    dice,
)
from .games.contract.errors import (
    BadOption,
    BadProof,
    BrokenPromise,
    CoupsurError,
    DamagedTable,
    IllegalMove,
    ImpossiblePosition,
    InputError,
    LimitError,
    TimeUp,
    UnknownGame,
    UnreadablePosition,
    WriteError,
)
from .games.contract.options import Option
from .games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules
from .games.families.grid.rules import GridRules
from .model.game import Game, Position
from .model.loading import game, list_games
from .packing import Packing, Puzzle, pack
from .render.plots import plot

__version__: str
__all__ = [
    "CHOOSE",
    "DRAW",
    "LOSS",
    "NEW_TURN",
    "NEXT",
    "ONGOING",
    "OWN",
    "SEAT",
    "THROW",
    "TIED",
    "WIN",
    "WON",
    "BadOption",
    "BadProof",
    "BrokenPromise",
    "ChanceRules",
    "Contest",
    "CoupsurError",
    "DamagedTable",
    "Gallery",
    "Game",
    "GridRules",
    "IllegalMove",
    "ImpossiblePosition",
    "InputError",
    "LimitError",
    "Match",
    "Odds",
    "Option",
    "Packing",
    "Position",
    "Puzzle",
    "Race",
    "Rules",
    "Solution",
    "TimeUp",
    "UnknownGame",
    "UnreadablePosition",
    "WriteError",
    "analyse_file",
    "check",
    "dice",
    "explore",
    "export_strategy",
    "export_table",
    "first_moves",
    "gallery",
    "game",
    "graph",
    "list_games",
    "longest_wins",
    "odds",
    "pack",
    "perft",
    "plot",
    "puzzles",
    "remoteness_spread",
    "remove_tables",
    "result",
    "review",
    "save_graph",
    "solve",
    "stats",
    "strategy",
    "sweep",
    "table",
    "table_batches",
    "tables",
    "values",
    "verify",
    "verify_proof",
    "zugzwangs",
]
