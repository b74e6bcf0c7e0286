"""Sum up the intervals of an answer. The commands import this, so it loads nothing."""

from collections.abc import Mapping
from typing import Any


def margin_of_error(interval: Mapping[str, Any] | None) -> float | None:
    """Half the widest of the seats' intervals."""
    return max(high - low for low, high in interval["win"]) / 2 if interval else None
