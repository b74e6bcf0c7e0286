"""Draw our DataFrames and graphs with matplotlib. Values differ by hatching or shape as well as by colour."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coupsur.formats.extras import extra
from coupsur.formats.output import replacing
from coupsur.formats.pictures import picture_suffix
from coupsur.games.contract.errors import InputError, LimitError

if TYPE_CHECKING:
    import networkx as nx

MOST_DRAWN_NODES = 2000
_LABELLED_NODES = 60
_OUTLINE = {"edgecolors": "#222222", "linewidths": 0.5, "zorder": 2}
_STYLES = {"win": ("#2f7d4f", "", "^"), "draw": ("#b9b4a7", "..", "o"), "loss": ("#d9772b", "///", "v")}


def plot(found: "pd.DataFrame | nx.DiGraph", out: str | os.PathLike[str] | None = None) -> Any:
    """Draw what `stats`, `remoteness_spread`, `first_moves`, `review`, `longest_wins` or `graph` returned.

    Return the matplotlib axes. `out` names a `.png`, `.svg` or `.pdf` file to write instead of showing it.
    """
    if out is not None:
        check_picture(out)
    draw = _graph if not isinstance(found, pd.DataFrame) else _drawer(found)
    pyplot = extra("matplotlib.pyplot", "plot")
    figure, axes = pyplot.subplots(figsize=(7.5, 3.8), layout="constrained")
    try:
        with pyplot.rc_context({"text.parse_math": False}):  # a user's text stays text
            draw(found, axes)
            if out is not None:
                with replacing(out) as draft:
                    figure.savefig(draft, dpi=120)
    except BaseException:
        pyplot.close(figure)
        raise
    if out is not None:
        pyplot.close(figure)
    return axes


def check_picture(out: str | os.PathLike[str], also: str = "") -> None:
    picture_suffix(out, also)
    extra("matplotlib", "plot")


def _drawer(frame: pd.DataFrame) -> Any:
    kinds = [
        ({"cell", "row", "column"}, _heat_map),
        ({"turns", "chance", "cumulative"}, _turns),
        ({"ply", "kind", "chance"}, _chances),
        ({"ply", "move", "before"}, _history),
        ({"remoteness", "win", "loss"}, _spread),
        ({"win", "draw", "loss"}, _tiers),
        ({"position", "remoteness"}, _lengths),
    ]
    for columns, draw in kinds:
        if columns <= set(frame.columns):
            return draw
    raise InputError("cannot plot this DataFrame: it lacks the columns that one of our calls gives")


def _title(frame: pd.DataFrame, text: str) -> str:
    return f"{frame.attrs['game']}: {text}" if "game" in frame.attrs else text.capitalize()


def _bars(axes: Any, places: Any, heights: pd.DataFrame) -> None:
    bottom = np.zeros(len(heights))
    for value in heights.columns:
        colour, hatch, _ = _STYLES[value]
        sizes = heights[value].to_numpy(float)
        axes.bar(
            places, sizes, bottom=bottom, label=value, color=colour, hatch=hatch, edgecolor="white", lw=0
        )
        bottom += sizes
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _tiers(frame: pd.DataFrame, axes: Any) -> None:
    keys = list(frame.columns[: list(frame.columns).index("win")])
    fixed = [key for key in keys if len(frame) > 1 and frame[key].nunique() == 1]
    keys, about = [key for key in keys if key not in fixed], [f"{key}={frame[key].iloc[0]}" for key in fixed]
    counts = frame[[value for value in _STYLES if frame[value].any()]]
    _bars(axes, range(len(frame)), 100 * counts.div(counts.sum(axis=1), axis=0))
    labels = (
        [" ".join(map(str, row)) for row in frame[keys].to_numpy()] if keys else list(map(str, frame.index))
    )
    every = len(frame) // (40 if len(keys) > 1 else 22) + 1
    axes.set_xticks(range(0, len(frame), every), labels[::every], rotation=90 if len(keys) > 1 else 0)
    xlabel = ", ".join(keys) + (f" ({', '.join(about)})" if about else "")
    axes.set(xlabel=xlabel, ylabel="% of positions", title=_title(frame, "values for the side to move"))


def _spread(frame: pd.DataFrame, axes: Any) -> None:
    _bars(axes, frame["remoteness"], frame[["win", "loss"]])
    totals = frame["win"] + frame["loss"]
    if len(frame) and totals.max() > 1000 * totals.min():
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(xlabel="plies to the end", ylabel="positions", title=_title(frame, "the spread of remoteness"))


def _lengths(frame: pd.DataFrame, axes: Any) -> None:
    shown = frame.dropna(subset="remoteness").head(30)
    axes.barh(range(len(shown)), shown["remoteness"].to_numpy(int), color=_STYLES["win"][0])
    axes.set_yticks(range(len(shown)), shown["position"], family="monospace", fontsize=7)
    axes.invert_yaxis()
    axes.set(xlabel="plies to the end", title=_title(frame, "remoteness"))


def _heat_map(frame: pd.DataFrame, axes: Any) -> None:
    """Draw `first_moves`. A cell's shade is the mean of its moves' values, and its text gives the counts."""
    shades = np.full((frame["row"].max() + 1, frame["column"].max() + 1), np.nan)
    for cell in frame.to_dict("records"):
        if moves := cell["win"] + cell["draw"] + cell["loss"]:
            shades[cell["row"], cell["column"]] = (cell["win"] - cell["loss"]) / moves
        counts = " ".join(
            f"{cell[value]}{value[0].upper()}" for value in (*_STYLES, "open") if cell.get(value)
        )
        axes.text(
            cell["column"], cell["row"], f"{cell['cell']}\n{counts}", ha="center", va="center", fontsize=8
        )
    colours = extra("matplotlib.colors", "plot").LinearSegmentedColormap.from_list(
        "values", ["#f0a868", "#f3f0e8", "#5fb483"]
    )
    low, high = (np.nanmin(shades), np.nanmax(shades)) if np.isfinite(shades).any() else (0, 0)
    image = axes.imshow(shades, cmap=colours, **({"vmin": -1, "vmax": 1} if low == high else {}))
    axes.figure.colorbar(image, label="mean value: -1 loses, 1 wins")
    axes.figure.set_size_inches(2.2 + 0.7 * shades.shape[1], 0.8 + 0.7 * shades.shape[0])
    axes.set(xticks=[], yticks=[], title=_title(frame, "moves by cell"))


def _history(frame: pd.DataFrame, axes: Any) -> None:
    """The value for the side that moved first, before the game and after each move."""
    first = frame["side"].iloc[0] if len(frame) else ""
    signs = np.where(frame["side"] == first, 1, -1)
    worth = {"win": 1.0, "draw": 0.0, "loss": -1.0}
    levels = np.array([worth.get(value, np.nan) for value in [*frame["before"].head(1), *frame["value"]]])
    levels[1:] *= signs
    axes.plot(range(len(levels)), levels, drawstyle="steps-post", marker=".", color="#1d3f8f")
    for row in frame[frame["mistake"]].to_dict("records"):
        spot = row["ply"], levels[frame["ply"].tolist().index(row["ply"]) + 1]
        axes.plot(*spot, "X", color=_STYLES["loss"][0], markersize=11)
        text = f"{row['move']}?\n{row['better']} was better"
        axes.annotate(
            text,
            spot,
            xytext=(0, -26 if spot[1] < 1 else 10),
            textcoords="offset points",
            ha="center",
            fontsize=8,
        )
    axes.set_yticks([-1, 0, 1], ["loss", "draw", "win"])
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(ylim=(-1.6, 1.6), xlabel="ply", title=_title(frame, f"the value for {first}, move by move"))


def _turns(frame: pd.DataFrame, axes: Any) -> None:
    shown = frame[frame["cumulative"] - frame["chance"] <= 0.999 * frame["cumulative"].max()]
    axes.bar(shown["turns"], shown["chance"], width=1, color="#1d3f8f")
    axes.set(xlabel="turns", ylabel="chance", title=_title(frame, "the length of a game"))


def _chances(frame: pd.DataFrame, axes: Any) -> None:
    """Each seat's chance after each move of a game with dice."""
    sides = [column for column in frame.columns if column.startswith("win_")]
    for column, marker in zip(sides, "osv^D*", strict=False):
        axes.plot(frame["ply"], frame[column], marker=marker, markersize=3, label=column.removeprefix("win_"))
    for ply in frame.loc[frame["mistake"], "ply"]:
        axes.axvline(ply, color=_STYLES["loss"][0], linestyle=":")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(ylim=(0, 1), xlabel="ply", title=_title(frame, "the chance of winning, move by move"))
    axes.legend()


def _graph(found: "nx.DiGraph", axes: Any) -> None:
    import networkx as nx

    if not isinstance(found, nx.DiGraph):
        raise InputError(f"`plot` draws a DataFrame or a graph, not a {type(found).__name__}")
    if len(found) > MOST_DRAWN_NODES:
        raise LimitError(
            f"the graph has {len(found):,} nodes, and a drawing takes at most {MOST_DRAWN_NODES:,}. "
            "Give a depth, or save it as .graphml."
        )
    spots = nx.multipartite_layout(found, "ply")
    is_small = len(found) <= _LABELLED_NODES
    size = 130 if is_small else 25
    nx.draw_networkx_edges(
        found, spots, ax=axes, edge_color="#999999", width=0.6, arrows=is_small, node_size=size
    )
    has_odds = any(to_move for _, to_move in found.nodes(data="to_move"))
    (_shade_by_odds if has_odds else _mark_by_value)(found, spots, size, axes)
    if is_small:
        for node, spot in spots.items():
            axes.annotate(node, spot, xytext=(0, 8), textcoords="offset points", ha="center", fontsize=6.5)
        tallest = max(np.unique([x for x, _ in spots.values()], return_counts=True)[1])
        axes.figure.set_size_inches(9, max(3.8, 0.42 * tallest))
    axes.set_title(f"{found.graph.get('game', '')}: a column for each ply")
    axes.axis("off")


def _mark_by_value(found: "nx.DiGraph", spots: dict[str, Any], size: int, axes: Any) -> None:
    for value, (colour, _, shape) in [*_STYLES.items(), (None, ("#ffffff", "", "s"))]:
        if places := [spots[node] for node, its in found.nodes(data="value") if its == value]:
            axes.scatter(*np.transpose(places), size, colour, marker=shape, label=value or "open", **_OUTLINE)
    axes.legend(title="for the side to move", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _shade_by_odds(found: "nx.DiGraph", spots: dict[str, Any], size: int, axes: Any) -> None:
    """Shade the nodes by the first seat's chance, from dark to light.

    They are white if the odds are not exact.
    """
    places, facts = np.transpose([spots[node] for node in found]), [its for _, its in found.nodes(data=True)]
    if key := next((name for name in facts[0] if name.startswith("win_")), None):
        shades = axes.scatter(
            *places, size, [its[key] for its in facts], cmap="cividis", vmin=0, vmax=1, **_OUTLINE
        )
        axes.figure.colorbar(shades, label=f"the chance of {key.removeprefix('win_')}")
    else:
        axes.scatter(*places, size, "#ffffff", **_OUTLINE)
