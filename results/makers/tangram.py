"""The convex figures of the tangram's area: which can be made, in how many ways, and a picture of each."""

from pathlib import Path

import pandas as pd

import coupsur
from coupsur.render.colours import WHITE
from coupsur.render.positions import compose
from coupsur.render.shapes import Picture, rectangle, text_line
from results.answers import proven

QUICK = True
WIDTH, HEIGHT, ACROSS = 240, 200, 5  # of a place in the gallery, and the places in a row


def make(folder: Path) -> None:
    [option] = coupsur.game("tangram").describe()["options"]
    rows, shapes = [], [rectangle((0, 0), "100%", "100%", fill=WHITE)]
    for number, name in enumerate(option["choices"]):
        game = coupsur.game("tangram", board=name)
        solution = proven(coupsur.solve(game, count=True))
        line = solution.line if solution.solutions else []
        rows.append(
            {
                "board": name,
                "solutions": solution.solutions,
                "oriented": solution.oriented,
                "solution": " ".join(line),
                "method": solution.method,
            }
        )
        x, y = number % ACROSS * WIDTH, number // ACROSS * HEIGHT
        # A blank caption leaves a strip of ground under a finished figure.
        picture = compose(game.definition, game.start.play(*line).state, caption=" " if line else "")
        shapes.append(picture.inset((x + 5, y + 5), WIDTH - 10, HEIGHT - 35))
        shapes.append(text_line((x + WIDTH // 2, y + HEIGHT - 12), name, 16))
    pd.DataFrame(rows).to_csv(folder / "convex_figures.csv", index=False)
    gallery = Picture(shapes, ACROSS * WIDTH, -(-len(rows) // ACROSS) * HEIGHT)
    (folder / "convex_figures.svg").write_text(gallery.svg() + "\n", encoding="utf-8")
