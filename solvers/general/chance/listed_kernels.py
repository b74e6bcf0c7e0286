"""Call, by their addresses, the kernels of a game with chance or hidden information that lists its moves."""

from typing import NamedTuple

from coupsur.games.compiling.addresses import address_of, call, generate, judge
from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.games.compiling.signatures import SIGNATURES, TRAIT_SIGNATURES
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Rules
from coupsur.games.contract.traits import CHANCE, traits_of


class ListedKernels(NamedTuple):
    """An address is 0 where the game has no such kernel."""

    data: Array
    seats: int
    turn_word: int
    has_chance: bool
    moves: int
    outcome: int
    winners: int = 0
    points: int = 0
    observe: int = 0
    pick: int = 0


def bind_listed(rules: Rules, with_policies: bool = False) -> ListedKernels:
    traits, seats = traits_of(rules), len(rules.sides)
    wanted = {"moves": True, "outcome": True, "winners": seats > 2 and not traits.points}
    wanted |= {"points": traits.points, "observe": with_policies and traits.hidden, "pick": with_policies}
    signatures = SIGNATURES | TRAIT_SIGNATURES
    addresses = {name: address_of(getattr(rules, name), signatures[name]) for name in wanted if wanted[name]}
    return ListedKernels(rules.data, seats, rules.turn_word, traits.chance, **addresses)


@step
def list_moves(game: ListedKernels, position: Array, children: Array) -> int:
    """Fill `children`, and return how many there are: 0 if the game is over."""
    if judge(game.outcome, game.data, position) != ONGOING:
        return 0
    actor = position[game.turn_word]
    if not (0 <= actor < game.seats or (actor == CHANCE and game.has_chance)):
        raise ValueError("the word `turn_word` of a position holds no seat")
    count = generate(game.moves, game.data, position, children)
    if count == 0 and (actor == CHANCE or game.points != 0 or game.seats > 2):
        raise ValueError("no move is left, and `outcome` says that the game goes on")
    return count


@step
def settle(game: ListedKernels, position: Array, margins: Array) -> int:
    """The seat that has won a finished game, or `game.seats` for a tie. With points, fill `margins` too."""
    if game.points:
        leader = _fill_margins(game, position, margins)
        if game.seats > 1:
            return leader if margins[leader] > 0 else game.seats
    outcome, mover = judge(game.outcome, game.data, position), position[game.turn_word]
    is_lost = outcome in (LOSS, ONGOING)
    if not is_lost and outcome != WIN:
        return game.seats
    if not 0 <= mover < game.seats:
        raise ValueError("a game is won or lost, and no seat is to move")
    if is_lost and game.seats > 2:
        winners = judge(game.winners, game.data, position) & (1 << game.seats) - 1
        return lowest(winners) if popcount(winners) == 1 else game.seats
    # In a one-player game, a loss thus gives `game.seats`: nobody wins.
    return 1 - mover if is_lost else mover


@step
def _fill_margins(game: ListedKernels, position: Array, margins: Array) -> int:
    """Fill in each seat's margin over its best rival, and return a seat that has the most points."""
    leader = 0
    for seat in range(game.seats):
        margins[seat] = call(game.points, game.data, position, seat)
        if margins[seat] > margins[leader]:
            leader = seat
    if game.seats > 1:
        most, runner_up = margins[leader], margins[1 if leader == 0 else 0]
        for seat in range(game.seats):
            if seat != leader:
                runner_up = max(runner_up, margins[seat])
        for seat in range(game.seats):
            margins[seat] -= runner_up if seat == leader else most
    return leader
