"""A program that runs commands whose solver looks at no limit, each in a process of its own, and says how they end.

Its argument is a JSON list of [habit, words]. The processes are forked, so that the imports are made only once.
"""

import json
import os
import signal
import sys
import tempfile
import time
from contextlib import suppress

import coupsur.analysis.batch
import coupsur.analysis.sweeps
import coupsur.frames.columns  # noqa: F401
from coupsur import cli
from coupsur.answers.value_analyst import ValueAnalyst
from coupsur.formats.output import replacing
from coupsur.solvers.runtime import memory, watchdog
from coupsur.solvers.runtime.run import Run

ROOM = 40 << 20


def spin():
    while True:
        pass


def swell():
    held = []
    while len(held) < 20_000:
        held.append(b"x" * 30_000)
        sum(range(4000))
    os._exit(99)


def resist():
    """Like a library that does not come back to Python."""
    while True:
        with suppress(BaseException):
            spin()


def run_away(habit, words):
    def work(*_, **__):
        with replacing("kept.txt") as draft:
            draft.write_text("half")
            print(time.process_time(), file=sys.stderr, flush=True)
            {"spin": spin, "swell": swell, "resist": resist}[habit]()

    if words[0] in ("play", "sweep") or "--file" in words:  # their time is for each answer
        ValueAnalyst.answer = ValueAnalyst.choose = work
        ValueAnalyst.prepare = lambda *_: None
    else:
        Run.begin = work
    if habit != "resist":  # which waits for the real graces
        watchdog._INTERRUPTING_AFTER = 0.02
    signal.alarm(300)
    sys.argv = ["coupsur", *words]
    cli.main()


def report(habit, words):
    limit = memory.resident() + ROOM
    words = [*words, *(["--memory", str(limit)] if habit == "swell" else ["--time", "0.02"])]
    with tempfile.TemporaryFile("w+") as output:
        if not (child := os.fork()):
            os.dup2(output.fileno(), 1), os.dup2(output.fileno(), 2)
            try:
                run_away(habit, words)
            except SystemExit as end:
                sys.stdout.flush()
                os._exit(end.code)
        _, status, usage = os.wait4(child, 0)
        output.seek(0)
        said = output.read()
    return {
        "status": os.waitstatus_to_exitcode(status),
        "said": said,
        "seconds": usage.ru_utime + usage.ru_stime,
        "share": usage.ru_maxrss * 1024 / limit,
    }


if __name__ == "__main__":
    coupsur.solve("nim", progress=False)
    print(json.dumps([report(habit, words) for habit, words in json.loads(sys.argv[1])]))
