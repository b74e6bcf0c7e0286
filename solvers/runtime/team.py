"""Processes that run the same code on different shares of one job, and pass messages between its steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

from coupsur.games.contract.errors import CoupsurError

Message = TypeVar("Message")


class MemberLost(CoupsurError):
    """A member has died, and its data in memory is lost. A new team must resume from what is stored."""


class Team:
    """A team of one, which is how a job runs without a cluster. `mail.py` has the team of Dask workers.

    Every member must make the same calls in the same order, since each call waits for all the others.
    """

    rank = 0  # this member's number. Member 0 is the leader.
    threads: Sequence[int] = (1,)  # the number of threads of each member

    def __len__(self) -> int:
        return len(self.threads)

    def exchange(self, messages: Sequence[Message]) -> list[Message]:
        """Send each member its message, and return what each has sent to this one."""
        return list(messages)

    def gather(self, message: Message) -> list[Message]:
        """Send the same message to every member, and return all the members' messages in order of rank."""
        return self.exchange([message] * len(self))

    @contextmanager
    def led(self, make: Callable[[], AbstractContextManager[Message]]) -> Iterator[Message]:
        """Only the leader enters the context, and the others get a copy of its value.

        All members leave it together.
        """
        with make() if self.rank == 0 else nullcontext() as value:
            shared = self.gather(value)[0]
            assert shared is not None
            yield shared
            self.gather(None)
        self.gather(None)
