"""The interface of the two bitboard searches. Each object does one share of the work, a slice at a time."""

from abc import ABC, abstractmethod

from coupsur.games.compiling.jit import Array

SLICE = 2_000_000  # pieces placed or tried between two looks at the clock


class SlicedSearch(ABC):
    total = 0  # packings counted so far
    done = 0.0  # an estimate of the fraction of the work that is done
    finished = False

    @abstractmethod
    def advance(self) -> Array:
        """Do one slice of work. A search that lists returns the packings that it found."""
