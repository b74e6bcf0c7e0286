"""The thin arrows that join two squares of a race's board."""

from coupsur.render.drawers.contract import spot_at
from coupsur.render.shapes import Attribute, Markup, path

_FORWARDS, _BACKWARDS = "#166534", "#b91c1c"


def link(start: complex, end: complex, *, leads_forwards: bool) -> list[Markup]:
    """An arrow that leads back is dashed as well as red, so nothing rests on colour alone."""
    way = (end - start) / abs(end - start)
    tip = end - 8 * way
    shaft = [spot_at(start + 5 * way), spot_at(tip)]
    head = [spot_at(tip - way * back) for back in (8 + 5j, 0, 8 - 5j)]
    colour = _FORWARDS if leads_forwards else _BACKWARDS
    style: dict[str, Attribute] = {"fill": "none", "stroke": colour, "stroke_width": 2.5, "opacity": 0.75}
    dashes = "none" if leads_forwards else "6 3"
    return [path([shaft], (), stroke_dasharray=dashes, **style), path([head], (), **style)]
