"""Several positions side by side, as one picture."""

import mimetypes
import os
from dataclasses import dataclass

import pandas as pd

from coupsur.formats.output import replacing
from coupsur.formats.pictures import save_picture
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.model.loading import GameLike, game
from coupsur.render.booklet import worth
from coupsur.render.positions import compose
from coupsur.render.shapes import Picture

MOST_PICTURES = 200
_PAGE_WIDTH, _GAP, _SCALE = 760, 10, 0.75


@dataclass(frozen=True, repr=False)
class Gallery:
    """Several positions as one picture, which draws itself in Jupyter. Get one from `coupsur.gallery`."""

    svg: str
    """The picture, as an SVG document."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a `.svg`, `.png` or `.pdf` file. A name with no image extension gets SVG."""
        if (mimetypes.guess_type(path)[0] or "").startswith(("image/", "application/pdf")):
            save_picture(self.svg, path)
            return
        with replacing(path) as draft:
            draft.write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<gallery of positions>"


def gallery(name: GameLike, rows: pd.DataFrame, *, answers: bool = True) -> Gallery:
    """Draw the `position` of each row. With `answers`, mark its `best_move` and give its value."""
    if "position" not in rows:
        raise InputError("a gallery needs a DataFrame with a `position` column")
    if len(rows) > MOST_PICTURES:
        raise LimitError(
            f"a gallery takes at most {MOST_PICTURES} positions, not {len(rows):,}: take its `head()`"
        )
    chosen, placed, x, y, bottom, right = game(name), [], 0.0, 0.0, 0.0, 0.0
    for row in rows.to_dict("records"):
        position = chosen.position(row["position"])
        move = row["best_move"] if answers and pd.notna(row.get("best_move")) else None
        has_turns = chosen.definition.side_to_move(position.state) is not None
        parts = [
            position.to_move if has_turns else "",
            f"{move}," if move else "",
            worth(row) if answers else "",
        ]
        caption = " ".join(filter(None, parts)) + ("" if answers or not has_turns else " to move")
        picture = compose(chosen.definition, position.state, move=move, caption=caption)
        width, height = picture.width * _SCALE, picture.height * _SCALE
        if x and x + width > _PAGE_WIDTH:
            x, y = 0, bottom + _GAP
        placed.append(picture.inset((x, y), width, height))
        x, bottom, right = x + width + _GAP, max(bottom, y + height), max(right, x + width)
    return Gallery(Picture(placed, right, bottom).svg())
