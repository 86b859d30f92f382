"""Results go to standard output; progress and messages to standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vnutri.common.clock import format_time
from vnutri.common.errors import printable
from vnutri.common.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    from vnutri.research.paper.study import Study

_LOG_EVERY_S = 15


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def tell(message: str) -> None:
    # Joiners are part of the spelling in several scripts.
    kept = (c if c.isprintable() or c in "\u200c\u200d" else " " for c in printable(message))
    if sys.stderr is not None:  # Or it would go to standard output, into the result.
        print("".join(kept), file=sys.stderr)


def complain(message: str) -> None:
    tell(f"vnutri: {message}")


class _Live:
    def __init__(self, bars: Bars) -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}

    def update(self, stage: str, done: float, total: float | None) -> None:
        self._bars.start()
        if stage not in self._tasks:
            self._tasks[stage] = self._bars.add_task(stage)
        self._bars.update(self._tasks[stage], completed=done, total=total)

    def say(self, message: str) -> None:
        self._bars.stop()  # A download draws its own bar.
        tell(message)


class _Logged:
    """For a log file: a line now and then."""

    def __init__(self) -> None:
        self._stages: dict[str, tuple[float, float]] = {}
        self._last = time.monotonic()

    def update(self, stage: str, done: float, total: float | None) -> None:
        now = time.monotonic()
        started, done_before = self._stages.get(stage, (now, 0.0))
        started = now if done < done_before else started  # The stage has begun again.
        self._stages[stage], spent_s = (started, done), now - started
        if now - self._last > _LOG_EVERY_S and total and done and spent_s:
            self._last = now
            left = format_time(max(0.0, spent_s * (total - done) / done))
            tell(f"{stage}: {done / total:.0%}, about {left} left")

    def say(self, message: str) -> None:
        tell(message)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield _Logged()
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    bars = Bars(console=Console(stderr=True), transient=True, redirect_stdout=False)
    try:
        yield _Live(bars)
    finally:
        bars.stop()


@contextmanager
def opened_study(work: Path, config: str | None) -> Iterator[Study]:
    from vnutri.research.paper.config import load_config
    from vnutri.research.paper.study import Study

    with showing_progress() as progress:
        yield Study(work, load_config(config), progress)
