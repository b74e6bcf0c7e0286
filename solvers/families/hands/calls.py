"""The kernels of a game with hands, bundled by address so that each solver is compiled once for all games."""

from typing import NamedTuple

from coupsur.games.compiling.addresses import address_of, alter, generate, judge
from coupsur.games.compiling.jit import Array, step
from coupsur.games.compiling.signatures import ALTERS, JUDGES, LISTS
from coupsur.games.families.hands.kernels.layout import CARD_OF, PLAIN, SET_IS_SUIT
from coupsur.games.families.hands.table import CardTable


class Table(NamedTuple):
    data: Array
    options: int
    play: int
    appraise: int
    can_cycle: bool


def bind(rules: CardTable) -> Table:
    family = rules.kernels
    addresses = address_of(family.options, LISTS), address_of(family.play, ALTERS)
    return Table(rules.data, *addresses, address_of(family.appraise, JUDGES), rules.can_cycle)


@step
def options(game: Table, position: Array, out: Array) -> int:
    return generate(game.options, game.data, position, out)


@step
def play(game: Table, position: Array, action: int) -> None:
    alter(game.play, game.data, position, action)


@step
def appraise(game: Table, position: Array) -> int:
    return judge(game.appraise, game.data, position)


@step
def are_alike(data: Array, one: int, other: int) -> bool:
    """Whether two actions are interchangeable.

    They are if they do the same with plain cards of one rank, or with cards of one suit where only suits
    count.
    """
    if data[SET_IS_SUIT]:
        return one & 3 == other & 3
    are_plain = data[PLAIN] >> (one & CARD_OF) & data[PLAIN] >> (other & CARD_OF) & 1
    return one >> 2 == other >> 2 and are_plain != 0
