"""A team whose members are Dask workers. Messages go from worker to worker, bypassing the scheduler."""

import asyncio
import pickle
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from typing import Any

from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.team import MemberLost, Message, Team

SENT = "coupsur-sent-bytes"  # the name of a worker's metric, which counts its messages to the others
_POLL_SECONDS = 0.05

# The mailboxes, keyed by team and member, each with one queue for every sender. The key includes the member
# because one process may hold several workers.
_boxes: dict[tuple[str, int], list[queue.SimpleQueue[bytes]]] = {}


def _receive(team: str, member: int, sender: int, content: bytes) -> None:
    """Called on the worker's event loop. A message for a member that has stopped is dropped."""
    if box := _boxes.get((team, member)):
        box[sender].put(content)


def open_box(team: str, size: int, _run: Run, member: int) -> None:
    """Create a member's mailbox.

    All mailboxes are opened before any member starts, so no message is early.
    """
    from distributed import get_worker

    get_worker().handlers["coupsur_post"] = _receive
    _boxes[team, member] = [queue.SimpleQueue() for _ in range(size)]


def take_part(
    work: Callable[[Run, Team], Any], team: str, workers: dict[str, int], run: Run, member: int
) -> Any:
    """Do one member's share. `workers` has the threads of each member, by its address."""
    from distributed import get_worker, secede

    if (team, member) not in _boxes:
        raise MemberLost("a worker was started again at the same address")
    secede()  # frees the task's thread slot, or two teams could each hold some workers and deadlock
    try:
        return work(run, _Workers(get_worker(), team, workers, member, run))
    finally:
        del _boxes[team, member]


class _Workers(Team):
    def __init__(self, worker: Any, name: str, workers: dict[str, int], rank: int, run: Run) -> None:
        self._worker, self._name, self._addresses, self._run = worker, name, list(workers), run
        self.rank, self.threads = rank, list(workers.values())

    def exchange(self, messages: Sequence[Message]) -> list[Message]:
        loop, others = self._worker.loop.asyncio_loop, set(range(len(self))) - {self.rank}
        posts = [
            asyncio.run_coroutine_threadsafe(self._post(to, pickle.dumps(messages[to])), loop)
            for to in others
        ]
        while wait(posts, _POLL_SECONDS).not_done:  # waiting keeps one sender's messages in order
            self._run.check_time()
        for post in posts:
            if failure := post.exception():
                raise MemberLost(f"the worker {self._worker.address} cannot reach another: {failure}")
        return [self._take(sender) if sender in others else messages[sender] for sender in range(len(self))]

    async def _post(self, to: int, content: bytes) -> None:
        self._worker.digest_metric(SENT, len(content))
        peer = self._worker.rpc(self._addresses[to])
        await peer.coupsur_post(team=self._name, member=to, sender=self.rank, content=content)

    def _take(self, sender: int) -> Any:
        while True:
            self._run.check_time()
            try:
                return pickle.loads(_boxes[self._name, self.rank][sender].get(timeout=_POLL_SECONDS))
            except queue.Empty:
                continue
