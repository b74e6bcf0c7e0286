"""What the two bitboard searches have in common: each is one share of the work, and goes on in slices."""

from abc import ABC, abstractmethod

from coupsur.games.compiling.jit import Array

SLICE = 2_000_000  # pieces placed or tried between two looks at the clock


class SlicedSearch(ABC):
    total = 0  # packings counted so far
    done = 0.0  # the part of the work, as a guess
    finished = False

    @abstractmethod
    def advance(self) -> Array:
        """Work for a moment. A search that lists returns the packings that it found."""
