"""Summarise an answer's confidence intervals. The commands import this module, so it must load quickly."""

from collections.abc import Mapping
from typing import Any


def margin_of_error(interval: Mapping[str, Any] | None) -> float | None:
    """Half the width of the widest confidence interval on a seat's chance of winning."""
    return max(high - low for low, high in interval["win"]) / 2 if interval else None
