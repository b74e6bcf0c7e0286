"""Find which kernels a game defines, and check that its declarations are consistent. No kernel is called."""

import inspect
from typing import Any

from coupsur.games.compiling.jit import is_ours
from coupsur.games.compiling.signatures import CHANCE_SIGNATURES, SIGNATURES, TRAIT_SIGNATURES
from coupsur.games.contract.dice import (
    CHOOSE,
    MOST_CHOICES,
    MOST_WEIGHT,
    OWN,
    SEAT,
    STAGE,
    THROW,
    ChanceRules,
)
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules
from coupsur.games.contract.traits import CHANCE, MOST_SEATS, traits_of


def kernel_signatures(definition: type[Rules]) -> dict[str, Any]:
    """The signatures of the kernels that a game of this class may define, the required kernel first.

    The kernel of a trait is included only if the game declares that trait.
    """
    if issubclass(definition, ChanceRules):
        return CHANCE_SIGNATURES
    traits = traits_of(definition)
    wanted = {"points": traits.points, "observe": traits.hidden, "pick": traits.is_uncertain}
    return SIGNATURES | {name: its for name, its in TRAIT_SIGNATURES.items() if wanted[name]}


def unread_kernels(definition: type[Rules]) -> list[str]:
    """A warning for each kernel that the game seems to define without declaring the trait that uses it."""
    read = kernel_signatures(definition)
    return [
        f"`{name}` is never called, since the game does not declare `traits = coupsur.Traits({trait}=True)`."
        for name, trait in (("points", "points"), ("observe", "hidden"))
        if name not in read
        and inspect.isfunction(function := getattr(definition, name))
        and list(inspect.signature(function).parameters)[::2] == ["data", "seat"]
    ]


def check_declarations(rules: Rules) -> None:
    if len(rules.start) != rules.width:
        raise InputError(f"{rules.name}: `start` has {len(rules.start)} words, and `width` is {rules.width}")
    faults = _faults_of_dice(rules) if isinstance(rules, ChanceRules) else _faults(rules)
    if traits_of(rules).is_uncertain:
        faults = {
            f"a game has from 1 to {MOST_SEATS} sides": not 1 <= len(rules.sides) <= MOST_SEATS
        } | faults
        # A built-in game needs no `pick`, because its family's solver may play the policies.
        faults["`policies` need `pick`"] = (
            bool(rules.policies) and rules.pick is None and not is_ours(type(rules))
        )
    for rule, is_broken in faults.items():
        if is_broken:
            raise InputError(f"{rules.name}: {rule}")


def _faults(rules: Rules) -> dict[str, bool]:
    traits, seats, kind = traits_of(rules), len(rules.sides), type(rules)
    actors = [*range(seats), *[CHANCE] * traits.chance]
    has_actor = 0 <= rules.turn_word < rules.width and rules.start[rules.turn_word] in actors
    has_names = kind.name_move is not Rules.name_move or kind.name_children is not Rules.name_children
    return {
        "a game names its moves with `name_move` or `name_children`": not has_names,
        "`traits` are declared in the class, and not in `setup`": traits != traits_of(kind),
        "a game has one side or two, unless it has chance or hidden information": not traits.is_uncertain
        and seats not in (1, 2)
        and not is_ours(kind),  # a built-in game may have a family solver for more sides
        "a game with points has two sides, unless it has chance or hidden information": traits.points
        and not traits.is_uncertain
        and seats != 2,
        "`start[turn_word]` is the seat to move, or CHANCE in a game with that trait": traits.reads_turn
        and not has_actor,
        "the trait `points` needs the kernels `points` and `outcome`": traits.points
        and (rules.points is None or rules.outcome is Rules.outcome),
        "a game with points has no `endless_winner`": traits.points and rules.endless_winner is not None,
        "the trait `hidden` needs the kernel `observe`": traits.hidden and rules.observe is None,
        "more than two sides need `winners`, or points": seats > 2
        and not traits.points
        and rules.winners is None,
    }


def _faults_of_dice(rules: ChanceRules) -> dict[str, bool]:
    weights, start = list(rules.throws.values()), rules.start
    return {
        "a game with points or hidden information subclasses coupsur.Rules": traits_of(rules).points
        or traits_of(rules).hidden,
        "`start` begins with the seat to move, then THROW or CHOOSE": len(start) < OWN
        or not 0 <= start[SEAT] < len(rules.sides)
        or not {start[STAGE], rules.opening} <= {THROW, CHOOSE},
        f"the weights of `throws` are whole numbers above 0, and add up to at most {MOST_WEIGHT:,}": not (
            all(isinstance(weight, int) and weight > 0 for weight in weights)
            and 0 < sum(weights) <= MOST_WEIGHT
        ),
        "`throws` and `choices` are named by text": not all(
            isinstance(name, str) for name in (*rules.throws, *rules.choices)
        ),
        f"there are at most {MOST_CHOICES} `choices`": len(rules.choices) > MOST_CHOICES,
        "`choices` need `after_choice`": bool(rules.choices) and rules.after_choice is None,
    }
