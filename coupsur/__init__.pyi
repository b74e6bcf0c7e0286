# The whole public surface. `__init__.py` loads each of these names on first use.

from .analysis.batch import analyse_file
from .analysis.checking import check
from .analysis.conversions import convert
from .analysis.fits import fit
from .analysis.galleries import Gallery, gallery
from .analysis.graphs import graph, save_graph
from .analysis.handicaps import handicap
from .analysis.insights import first_moves, longest_wins, remoteness_spread, zugzwangs
from .analysis.learning import Lesson, learn
from .analysis.long_games import longest
from .analysis.perft import perft
from .analysis.proofs import verify_proof
from .analysis.puzzles import export_puzzles, hardest_puzzles, puzzles
from .analysis.replays import verify_strategy
from .analysis.results import result
from .analysis.reviews import review
from .analysis.shape_values import shapes
from .analysis.stored_tables import remove_tables, tables
from .analysis.strategies import estimate_strategy, export_strategy, strategy
from .analysis.sweeps import sweep
from .analysis.tables import export_table, table, table_batches
from .analysis.training import array_batches, arrays
from .analysis.verifying import verify
from .answers.asking import odds, solve
from .answers.match import Match
from .answers.odds import Odds
from .answers.proving import ProofTooLarge
from .answers.skill_odds import SkillOdds
from .answers.solution import Solution
from .explorer import explore
from .explorer.page import export_page
from .frames.counts import stats
from .frames.lookup import values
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
from .games.contract.rules import DRAW, LOSS, ONGOING, OVER, WIN, Rules, State
from .games.contract.traits import CHANCE, Traits
from .games.families.grid.rules import GridRules
from .model.game import Game, Position
from .model.loading import game, list_games
from .packing import Packing, Puzzle, pack
from .render.plots import plot

__version__: str
__all__ = [
    "CHANCE",
    "CHOOSE",
    "DRAW",
    "LOSS",
    "NEW_TURN",
    "NEXT",
    "ONGOING",
    "OVER",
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
    "Lesson",
    "LimitError",
    "Match",
    "Odds",
    "Option",
    "Packing",
    "Position",
    "ProofTooLarge",
    "Puzzle",
    "Race",
    "Rules",
    "SkillOdds",
    "Solution",
    "State",
    "TimeUp",
    "Traits",
    "UnknownGame",
    "UnreadablePosition",
    "WriteError",
    "analyse_file",
    "array_batches",
    "arrays",
    "check",
    "convert",
    "dice",
    "estimate_strategy",
    "explore",
    "export_page",
    "export_puzzles",
    "export_strategy",
    "export_table",
    "first_moves",
    "fit",
    "gallery",
    "game",
    "graph",
    "handicap",
    "hardest_puzzles",
    "learn",
    "list_games",
    "longest",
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
    "shapes",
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
    "verify_strategy",
    "zugzwangs",
]
