from coupsur.games.contract.options import Option
from coupsur.games.families.dexterity.induction import InductionRules
from coupsur.games.families.dice.seats import players

POLICIES = {"best": "Try the card that tells most, and guess when that is worth more than waiting."}


class Eleusis(InductionRules):
    """The leader writes down a secret rule, which each card obeys or not. The others take turns to try a card, and
    are told whether it does. The first to name the rule scores 4, and a wrong guess loses 1. The answers are for one
    round, in which the last seat leads.

    A position gives the answers so far: `yes: 7H 9D; no: 2S`. It may add the `hand:` of the player who asks, and the
    rules that were guessed `wrong:`, with commas between them.
    """

    name, family = "eleusis", "induction"
    policies = POLICIES
    options = (
        players(3, 6),
        Option(
            "set",
            "simple",
            "The possible rules. `simple` has a rank, a parity, the figures or the number cards; a colour or a suit; "
            "and one of each together. `wide` adds `all but`, `or`, `and below` and `and above`.",
            ("simple", "wide"),
        ),
        Option(
            "parity",
            "all",
            "Which cards are even or odd: all, with the jack as 11, the queen as 12 and the king as 13, or only those "
            "with pips.",
            ("all", "pips"),
        ),
    )
    assumptions = (
        "The rule is one of a stated set, which holds all the book's examples, and each is as likely.",
        "A player may make one guess a turn, after the answer to their own card.",
        "The odds let a player try any card. In `play` the pack is dealt, and a player with no card left may name any.",
    )
