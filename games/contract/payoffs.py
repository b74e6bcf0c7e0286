"""Find the winner of a finished game, and the margin."""

from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules, State, margins_of, words
from coupsur.games.contract.traits import traits_of


def winner_of(rules: Rules, state: State, mover: int) -> int | None:
    """The seat that has won. None while the game goes on, in a draw, and when first place is shared."""
    result, seats = rules.result(state), len(rules.sides)
    if result != ONGOING and traits_of(rules).points and seats > 1:
        return next((seat for seat, margin in enumerate(margins_of(rules, state)) if margin > 0), None)
    if result == LOSS and seats > 2:
        winners = int(rules.winners(rules.data, words(state)))
        return winners.bit_length() - 1 if winners.bit_count() == 1 else None
    return {WIN: mover, DRAW: rules.endless_winner, LOSS: 1 - mover if seats == 2 else None}.get(result)


def final_margin(rules: Rules, state: State) -> int | None:
    """The leader's margin, or a lone player's points. None unless this is the end of a game with points."""
    return (
        max(margins_of(rules, state)) if traits_of(rules).points and rules.result(state) != ONGOING else None
    )
