"""Which drawer draws which family of games."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from coupsur.games.contract.rules import Rules
from coupsur.games.families.grid.rules import GridRules
from coupsur.render.drawers.contract import Drawer

# The keys are values of `Rules.family`. A drawer is imported at its first use, since it imports its family.
DRAWERS = {
    "farthest": "tabletop:CountersDrawer",
    "flicking": "tabletop:DiscsDrawer",
    "heaps": "heaps:HeapsDrawer",
    "horses": "horses:HorsesDrawer",
    "hunt": "hunt:HuntDrawer",
    "lights": "lights:LightsDrawer",
    "memory": "cards:CardsDrawer",
    "packing": "tiles:PiecesDrawer",
    "placement": "tiles:PiecesDrawer",
    "plate": "tabletop:CountersDrawer",
    "race": "lanes:LanesDrawer",
    "scoring": "tabletop:CountersDrawer",
    "spiral": "spiral:SpiralDrawer",
    "take-away": "takeaway:TakeAwayDrawer",
    "tangram": "tangram:TangramDrawer",
    "towers": "towers:TowersDrawer",
    "track": "track:TrackDrawer",
    "treasure": "treasure:TreasureDrawer",
}
# A family with no solver of its own has no `Rules.family`, so it is known by the module of its class.
_BY_MODULE = {
    "coupsur.games.families.alignment": "alignment:AlignmentDrawer",
    "coupsur.games.families.armies.halma": "halma:HalmaDrawer",
    "coupsur.games.families.cards.rules": "cards:CardsDrawer",
    "coupsur.games.families.cards.suitless": "suitless:SuitlessDrawer",
    "coupsur.games.families.marbles.rules": "marbles:MarblesDrawer",
}


def drawer_for(rules: Rules) -> Drawer[Any]:
    """The family's drawer. A game without one is drawn from its board if it has one, and else from `show`."""
    fallback = "grid:GridDrawer" if isinstance(rules, GridRules) else "text:TextDrawer"
    modules = (kind.__module__ for kind in type(rules).__mro__)
    fallback = next((_BY_MODULE[module] for module in modules if module in _BY_MODULE), fallback)
    return _load(DRAWERS.get(rules.family or "", fallback))(rules)


@cache
def _load(name: str) -> type[Drawer[Any]]:
    return resolve_name(f"{__package__}.{name}")
