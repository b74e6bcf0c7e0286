"""What storage asks of a `Run`. A run holds a store, so storage does not import it."""

from collections.abc import Callable
from typing import Protocol


class Threads(Protocol):
    def map_ranges(self, work: Callable[[int, int], None], total: int, size: int) -> object:
        """Call `work(start, stop)` over `range(total)`, in slices of `size`, perhaps several at once."""
