from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.options import Option
from coupsur.games.contract.skill import Handicap
from coupsur.games.families.dexterity import aiming
from coupsur.games.families.dexterity.furniture import table_option
from coupsur.games.families.dexterity.targets import DARTBOARD, Zone, board_option, dartboard, read_zones

RINGS = (Zone(20, 25), Zone(45, 15), Zone(70, 10), Zone(100, 5))


class PuceACible(aiming.AimingRules):
    """Each player has eight counters, and takes one at each turn. It hops until it lands on the board, where it
    scores the points of its ring. The higher total wins.

    A position gives the counters left and the scores: `left: 3 4; score: 70 55; turn: second`. A counter that is
    on its way counts as left, and its place is given under its player's name, in mm from the centre of the board:
    `second: 10,-130`.
    """

    name, family = "puce-a-cible", "scoring"
    has_lying = True
    example = "left: 3 4; score: 70 55; turn: second"
    options = (
        aiming.SKILL,
        aiming.counters_option(8),
        aiming.distance_option(300, "From the base to the centre of the board."),
        board_option("rings", "The scoring zones.", ("rings", DARTBOARD)),
        Option(
            "upright",
            None,
            "Whether the board hangs on a wall: each counter is thrown once, with the same error for every aim. "
            "Without it, only the dartboard does.",
            ("yes", "no"),
        ),
        table_option("400x700"),
        aiming.REACH,
        aiming.GRID,
    )
    assumptions = (
        aiming.HOP_MODEL,
        "The board has rings of radius 20, 45, 70 and 100 mm, worth 25, 15, 10 and 5. "
        "A counter is where its centre is.",
        "A counter that leaves the table scores nothing, and counters do not knock one another.",
        "The book allows any number of hops. A player takes a further one only to gain a five-hundredth of what is "
        "at stake, since it would otherwise pay to shuffle at the rim for ever.",
    )

    def setup(self) -> None:
        super().setup()
        board = self.settings["board"]
        self.zones = (
            RINGS if board == "rings" else list(dartboard()) if board == DARTBOARD else read_zones(board)
        )
        self.is_upright = self.settings.get("upright", "yes" if board == DARTBOARD else "no") == "yes"
        self.hops_on = not self.is_upright
        if self.hops_on:
            self.check_table()

    def check(self, state: aiming.Throwing) -> None:
        if sum(map(len, state.lying)) > (self.hops_on and bool(state.lying[state.turn])):
            raise ImpossiblePosition("only the player to move can have a counter on its way, and only one")
        super().check(state)

    def handicaps(self) -> list[Handicap]:
        most = max(self.start.left)
        return [Handicap("counters", range(most, 0, -1), most)]
