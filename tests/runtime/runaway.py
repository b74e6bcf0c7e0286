"""A program that runs commands whose solver looks at no limit, each in a process of its own, and says how they end.

Its argument is a JSON list of [habit, limit, words]. The processes are forked, so that the imports are made only once.
No load on the machine changes the outcome: the clock starts with the work, and memory grows at the watchdog's pace.
"""

import json
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress

import coupsur.analysis.batch
import coupsur.analysis.sweeps
import coupsur.frames.columns
from coupsur import cli
from coupsur.answers.value_analyst import ValueAnalyst
from coupsur.formats.output import replacing, scratch_folder
from coupsur.solvers.runtime import clock, memory, watchdog
from coupsur.solvers.runtime.run import Run

ROOM = 64 << 20


def spin():
    while True:
        pass


def swell(limit):
    """By a hundredth of the limit for each reading of the gauge."""
    was_read, share, held = threading.Event(), memory.Gauge.share, []
    memory.Gauge.share = lambda gauge: (share(gauge), was_read.set())[0]
    while (size := memory.resident()) < 1.5 * limit:
        for _ in range(2):
            was_read.clear()
            while not was_read.is_set():
                time.sleep(0.001)
        held.append(b"x" * max(limit // 100, limit * 95 // 100 - size))
    os._exit(99)


def run_away(habit, limit, words, size):
    """The habits are to `unwind`, to `resist` as a library that never comes back, or to raise another error."""
    start, answer = ExitStack(), ValueAnalyst.answer

    def work(*given, **named):
        if words[0] == "sweep" and given[0].game.rules["last"] == "wins":
            return answer(*given, **named)
        with replacing("kept.txt") as draft, scratch_folder():
            draft.write_text("half")
            print(time.process_time(), file=sys.stderr, flush=True)
            start.close()
            while True:
                with suppress(*[BaseException] * (habit != "unwind")):
                    spin() if limit == "time" else swell(size)
                if habit == "disguise":
                    raise ValueError("an error of a library's own")

    if words[0] in ("play", "sweep") or "--file" in words:  # their time is for each answer
        ValueAnalyst.answer = ValueAnalyst.choose = work
        ValueAnalyst.prepare = lambda *_: None
    else:
        Run.begin = work
    if habit != "resist":  # which waits for the real graces
        watchdog._INTERRUPTING_AFTER = 0.02
    signal.alarm(300)
    sys.argv = ["coupsur", *words, f"--{limit}", "0.02" if limit == "time" else str(size)]
    start.enter_context(clock.stopped())
    cli.main()


def report(habit, limit, words):
    size = memory.resident() + ROOM
    with tempfile.TemporaryFile("w+") as output:
        if not (child := os.fork()):
            os.dup2(output.fileno(), 1), os.dup2(output.fileno(), 2)
            try:
                run_away(habit, limit, words, size)
            except SystemExit as end:
                sys.stdout.flush()
                os._exit(end.code)
            except BaseException:
                sys.excepthook(*sys.exc_info())
                os._exit(1)
        _, status, usage = os.wait4(child, 0)
        output.seek(0)
        said = output.read()
    return {
        "status": os.waitstatus_to_exitcode(status),
        "said": said,
        "seconds": usage.ru_utime + usage.ru_stime,
        "share": usage.ru_maxrss * 1024 / size,
    }


if __name__ == "__main__":
    coupsur.solve("nim", progress=False)
    print(json.dumps([report(*case) for case in json.loads(sys.argv[1])]))
