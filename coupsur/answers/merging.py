"""Merge the moves that lead to turns or reflections of one position, and so are worth the same."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import Rules, State
from coupsur.model.game import Position

if TYPE_CHECKING:
    import pandas as pd


def merged_rows(position: Position, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Keep one row for each group of symmetric moves.

    The row gains `stands_for`, the number of moves in the group, and `images`, the names of the others.
    """
    return [{**rows[kept], **cells} for kept, cells in _kept(position, rows).items()]


def merged_frame(position: Position, frame: "pd.DataFrame") -> "pd.DataFrame":
    """As `merged_rows`, with the columns' types and the `attrs` kept."""
    import pandas as pd

    kept = _kept(position, frame.to_dict("records"))
    added = pd.DataFrame(list(kept.values()), columns=["stands_for", "images", *{"probability"} & set(frame)])
    merged = frame.iloc[list(kept)].reset_index(drop=True).assign(**added.astype({"stands_for": int}))
    if "proven" in merged and merged["proven"].all() and "margin" not in merged:
        merged.attrs["basis"] = "proof"
    return merged


def _kept(position: Position, rows: Sequence[Mapping[str, Any]]) -> dict[int, dict[str, Any]]:
    """The index of each row to keep, with its new cells. In each group, a proven move is preferred."""
    rules, members = position.game.definition, dict[State, list[int]]()
    children = _children(position, [row["move"] for row in rows])
    for index, row in enumerate(rows):
        members.setdefault(_class_of(rules, children[row["move"]]), []).append(index)
    kept: dict[int, dict[str, Any]] = {}
    for alike in members.values():
        first, *others = sorted(alike, key=lambda index: not rows[index].get("proven", True))
        kept[first] = {"stands_for": len(alike), "images": [rows[index]["move"] for index in others]}
        if "probability" in rows[first]:
            kept[first]["probability"] = sum(rows[index]["probability"] for index in alike)
    return dict(sorted(kept.items()))


def _class_of(rules: Rules, state: State) -> State:
    """The canonical form.

    A take-away game without a table declares no symmetries, so its board's are used.
    """
    from coupsur.games.equipment.board import permuted
    from coupsur.games.families.takeaway import TakeAway, mask_in

    if isinstance(rules, TakeAway) and not rules.has_table:
        return rules.state_with(min(permuted(mask_in(state), its) for its in rules.board.symmetries))
    return rules.class_of(state)


def _children(position: Position, moves: Sequence[str]) -> dict[str, State]:
    try:
        return {move.name: move.child for move in branches(position.game.definition, position.state)}
    except LimitError:  # too many to list, as in a large Nim, whose analysis has only the moves that win
        return {move: position.play(move).state for move in moves}
