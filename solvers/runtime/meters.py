"""Draw the state of a task with tqdm: as a bar on a terminal, or as a plain line for a log.

tqdm is told the elapsed time, since its own clock would count the time spent on compiling.
"""

import shutil
from typing import Any, NamedTuple

from tqdm import tqdm

_BAR = "{desc}: {percentage:3.0f}%|{bar:20}| {elapsed}"
_SHARE = "{desc}: {percentage:.0f}%, {elapsed}"
_LEFT = ", about {remaining} left"
_COUNT = "{desc}: {n:,.0f} so far, {elapsed}"
_TIME = "{desc}: {elapsed}"
_ROWS = 24  # a terminal may report no rows at all, and tqdm would then hide the bar


class Reading(NamedTuple):
    """A task at one moment."""

    label: str
    done: float
    total: float | None
    seconds: float


def line(reading: Reading) -> str:
    return tqdm.format_meter(**_fields(reading, _SHARE))


class Bar(tqdm):
    """It goes below any bars that the caller has open, and leaves nothing behind when it is closed."""

    monitor_interval = 0  # tqdm's monitoring thread is not needed, since `show` always draws

    def __init__(self, stream: Any, reading: Reading) -> None:
        self._reading = reading
        super().__init__(file=stream, leave=False, nrows=_ROWS)

    def show(self, reading: Reading) -> None:
        self._reading = reading
        self.refresh(nolock=True)  # Ctrl-C in the middle of a refresh would leave tqdm's lock held

    @property
    def format_dict(self) -> Any:
        width = shutil.get_terminal_size().columns - 1
        return {**super().format_dict, **_fields(self._reading, _BAR), "ncols": width}


def _fields(reading: Reading, share_format: str) -> dict[str, Any]:
    """The arguments of `tqdm.format_meter`. A total that has been exceeded was a guess, and is dropped."""
    label, done, total, seconds = reading
    if total and done <= total:
        layout = share_format + (_LEFT if done else "")
    else:
        layout, total = _COUNT if done else _TIME, None
    return {"prefix": label, "n": done, "total": total, "elapsed": seconds, "bar_format": layout}
