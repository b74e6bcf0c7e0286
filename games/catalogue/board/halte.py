from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.hunt.chase import HUNTERS, MOST_CELLS, PREY, Chase
from coupsur.games.families.hunt.siege import Siege, board_option

STARTS = {
    "cross": "__...__/__...__/CC...CC/CCCCCCC/CCCCCCC/__CCC__/__CCC__",
    "medium": "_..._/_..._/CCCCC/CCCCC/_CCC_",
    "small": "_..._/C...C/CCCCC",
}
AGENTS = 2


class Halte(Siege):
    """Twenty-four cars try to hem in two agents. The agents first choose two points of their zone, the upper
    nine, and then the cars move. A car steps up or sideways, never down and never diagonally. An agent steps
    along any line, or jumps one adjacent car into the empty point beyond and removes it. Rows and columns are
    lines, and diagonals run through every second point, starting from the top left of the drawing. On the
    cross, those are c7, d4 and the like.

    The cars win when neither agent can move. The agents win when no car is left, or none can move.

    A position ends in `c` or `a`, for the side to move. The agents' choice is `c5e5`, and other moves are
    `d4-d5` and `c5xa3`.
    """

    name = shared_name = "halte"
    sides = ("cars", "agents")
    pieces = "CA"
    prey_column = "cars"
    options = (
        board_option(
            STARTS, pieces, "C for a car, A for an agent (or none, for two who choose their points)"
        ),
        Option(
            "captures",
            None,
            "The captures with which the agents win, if fewer than all the cars.",
            read=whole_number(1, MOST_CELLS),
        ),
    )
    assumptions = (
        "The board is the 33-point cross, with diagonals through every second point.",
        "The agents' zone is the upper nine points, and the cars start on all the others.",
        "An agent jumps once in a move, and need not capture.",
    )

    def setup(self) -> None:
        (cars, agents), ways = self.set_out(STARTS)
        zone = 0 if agents else self.board.full & ~cars
        if not cars or not (agents or zone.bit_count() >= AGENTS):
            raise BadOption(
                "option 'board': draw the start, with some C, and either some A or two empty points"
            )
        survivors = cars.bit_count() - int(self.settings.get("captures", cars.bit_count()))
        if survivors < 0:
            raise BadOption(f"there are only {cars.bit_count()} cars: lower the option 'captures'")
        count = agents.bit_count() or AGENTS
        chase = Chase(
            hunters=count, chains=False, drops=0, captures=0, survivors=survivors, posts=zone, **ways
        )
        self.arrange(self.board, chase, (cars, agents, PREY if agents else HUNTERS, 0))
