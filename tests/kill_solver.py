"""Solve a table in child processes that are killed at random moments, until it is whole. Print the kills.

Arguments: the game, its options as JSON, the seed, and the table folders. The first is solved undisturbed.
A child is forked from this warm process, so that the kills fall in the solving and not in the imports.
"""

import json
import os
import random
import signal
import sys
import time

import coupsur
from coupsur.frames.counts import census
from coupsur.model.limits import start_run


def solve(tables):
    census(game, None, start_run({"tables": tables, "threads": 2, "progress": False}))


game, chance = coupsur.game(sys.argv[1], **json.loads(sys.argv[2])), random.Random(sys.argv[3])
solve(sys.argv[4] + "-warm")
started = time.perf_counter()
solve(sys.argv[4])
whole, kills = time.perf_counter() - started, 0
for folder in sys.argv[5:]:
    status, longest = 1, whole / 8
    while status:
        if not (child := os.fork()):
            solve(folder)
            os._exit(0)
        time.sleep(chance.uniform(0, longest := longest * 1.15))
        os.kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        kills += bool(status)
print(kills)
