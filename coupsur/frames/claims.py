"""Turn the rows of a strategy's file back into positions, moves and scores."""

import re
from collections.abc import Mapping
from typing import NoReturn

import numpy as np
import pandas as pd

from coupsur.frames.texts import lines_of
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadProof, IllegalMove, InputError, excerpt
from coupsur.games.contract.rules import Rules, as_states, words
from coupsur.games.contract.traits import MOST_MARGIN, traits_of
from coupsur.solvers.scores import END, UNTIMED
from coupsur.solvers.strategies.named_moves import after_moves
from coupsur.solvers.strategies.replay import NOTHING, Claims

_SIGNS = {"loss": -1, "draw": 0, "win": 1}
_TRUTHS = {"true": 1, "vrai": 1, "1": 1, "false": 0, "faux": 0, "0": 0, "": 0}
_BLANKS = ("", "na", "nan", "<na>")  # as R and pandas write them
_NUMBER = re.compile(
    r"[+-]?[0-9]{1,9}([.,]0{1,2}|([.,][0-9]+)?e\+?[0-9]{1,2})?", re.IGNORECASE
)  # 1.000 is ambiguous


class ClaimReader:
    """Parses the rows of a strategy.

    `drawn` is the score of a draw for the strategy's side, and `unit` is what the frames' index counts.
    """

    def __init__(self, rules: Rules, drawn: int, unit: str) -> None:
        self._rules, self._drawn, self._unit = rules, drawn, unit

    def claims(self, frame: pd.DataFrame, with_moves: bool) -> Claims:
        positions = self._positions(frame["position"].astype("string"))
        if not with_moves:
            return Claims(positions, self._scores(frame))
        codes, texts = _labels(frame["best_move"])
        try:
            children = after_moves(self._rules, positions, texts, codes)
        except IllegalMove as error:
            raise BadProof(f"it gives an {error}") from None
        ends_here = self._looked_up(frame["ends_here"], _TRUTHS) == 1 if "ends_here" in frame else None
        return Claims(positions, self._scores(frame), children, ends_here)

    def _refuse(self, column: pd.Series, row: int, why: str) -> NoReturn:
        raise InputError(f"{self._unit} {column.index[row]}: {why}")

    def _positions(self, texts: pd.Series) -> Array:
        rules = self._rules
        positions, is_read = rules.read_many(lines_of(texts))
        unread = np.flatnonzero(~is_read)
        for row, text in zip(unread.tolist(), texts.iloc[unread].fillna("").tolist(), strict=True):
            try:
                state = rules.read(text.removeprefix("'"))
            except InputError as error:
                self._refuse(texts, row, str(error))
            if len(state) != rules.width:
                self._refuse(texts, row, f"{excerpt(text)} cannot follow the start")
            positions[row] = words(state)
        for row, state in enumerate(as_states(positions) if type(rules).fitted is not Rules.fitted else ()):
            if rules.fitted(state).max_moves > rules.max_moves:
                self._refuse(texts, row, f"{excerpt(rules.write(state))} cannot follow the start")
        return positions

    def _scores(self, frame: pd.DataFrame) -> Array:
        """The score that each row claims.

        If there is a `secured` column, it is the claim, and `value` is ignored.
        """
        signs = self._looked_up(frame["secured" if "secured" in frame else "value"], _SIGNS)
        if traits_of(self._rules).points:
            margins = self._numbers(frame, "margin", -MOST_MARGIN, MOST_MARGIN)
            if (differs := np.abs(np.sign(margins) - signs) > 0).any():
                self._refuse(frame["value"], int(differs.argmax()), "its value and its margin disagree")
            return np.where(np.isnan(margins), np.where(signs < 0, NOTHING, signs), margins).astype(np.int32)
        scores = np.array([NOTHING, self._drawn, UNTIMED], np.int32)[signs + 1]
        plies = self._numbers(frame, "remoteness", 0, UNTIMED)
        is_timed = (signs > 0) & ~np.isnan(plies)
        scores[is_timed] = END - plies[is_timed]
        return scores

    def _looked_up(self, column: pd.Series, meanings: Mapping[str, int]) -> Array:
        codes, texts = _labels(column)
        for code, text in enumerate(texts):
            if text.lower() not in meanings and code in codes:
                known = ", ".join(name for name in meanings if name.isalpha())
                why = f"its {column.name} is {excerpt(text)}, and not one of {known}"
                self._refuse(column, int((codes == code).argmax()), why)
        return np.array([meanings.get(text.lower(), 0) for text in texts], np.int8)[codes]

    def _numbers(self, frame: pd.DataFrame, name: str, least: int, most: int) -> Array:
        """The whole numbers of a column, with NaN for blank cells."""
        if name not in frame or (column := frame[name]).isna().all():
            return np.full(len(frame), np.nan)
        codes, texts = _labels(column)
        numbers = np.array([_whole_number(text) for text in texts])
        is_blank = np.array([text.lower() in _BLANKS for text in texts])
        if (is_bad := ~(is_blank | ((least <= numbers) & (numbers <= most)))[codes]).any():
            row = int(is_bad.argmax())
            why = f"its {name} is {excerpt(texts[codes[row]])}, and not a whole number from {least:,} to {most:,}"
            self._refuse(column, row, why)
        return numbers[codes]


def _whole_number(text: str) -> float:
    """The whole number that the text spells, or NaN."""
    number = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else np.nan
    return number if number.is_integer() else np.nan


def _labels(column: pd.Series) -> tuple[Array, list[str]]:
    """Factorise a column into codes and texts. Missing cells get the last text, which is empty."""
    is_coded = isinstance(column.dtype, pd.CategoricalDtype)
    codes, labels = (column.cat.codes.to_numpy(), column.cat.categories) if is_coded else pd.factorize(column)
    texts = [str(label).strip().removeprefix("'") for label in labels.tolist()]
    return np.where(codes < 0, len(texts), codes.astype(np.int64)), [*texts, ""]
