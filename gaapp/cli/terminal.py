"""What the commands share of the terminal: a progress bar, Ctrl-C, tables and JSON."""

import json
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from gaapp.evolution import clock
from gaapp.evolution.run import Progress, Run
from gaapp.phrases import aligned

Snapshot = TypeVar("Snapshot")

_COMPILING = "(still compiling, this once)  "


def watch(run: Run[Any, Snapshot], describe: Callable[[Snapshot], str], keep_going: bool = False) -> Iterator[Snapshot]:
    """The run's snapshots, under a progress bar. Ctrl-C ends the run and keeps the best so far."""

    def state() -> tuple[float | None, str]:
        now = run.progress
        latest = f"{now.work_done}  {describe(now.history.snapshots[-1])}" if now.generation else ""
        return now.share_done, latest or "getting ready"

    with _stopping_on_interrupt(run.stop), progress_bar(state):
        yield from run
        while keep_going and run.progress.ended_by_itself and run.progress.generation != run.progress.generation_limit:
            run.resume()
            yield from run


@contextmanager
def progress_reports(words: str) -> Iterator[Callable[[float], None]]:
    """A progress bar, and the function that tells it the share done."""
    latest: list[float | None] = [None]
    with progress_bar(lambda: (latest[0], words)):
        yield partial(latest.__setitem__, 0)


@contextmanager
def progress_bar(state: Callable[[], tuple[float | None, str]]) -> Iterator[None]:
    """Shows `state()`, a share done and a few words, ten times a second. A pipe or a log gets no bar."""
    if not sys.stderr.isatty():
        yield
        return

    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    def line() -> Table:
        share, words = state()
        row = Table.grid(padding=(0, 1))
        row.add_column(min_width=20)
        row.add_column(no_wrap=True, overflow="ellipsis")
        row.add_row(
            ProgressBar(None if share is None else 1, share or 0, width=20),
            Text(printable(_COMPILING * clock.compiling.goes_on + words)),
        )
        return row

    console = Console(stderr=True)
    with Live(
        console=console, get_renderable=line, refresh_per_second=10, transient=True, redirect_stdout=sys.stdout.isatty()
    ):
        yield


def ending(progress: Progress[Any, Any]) -> str:
    reason = f": {progress.explanation}" if progress.stop else ""
    if progress.shortcuts:
        return f"Stopped after {progress.work_done} and {progress.seconds:.2f} s{reason}."
    return f"Stopped at generation {progress.generation:,} after {progress.seconds:.2f} s{reason}."


def progress_fields(progress: Progress[Any, Any]) -> dict[str, Any]:
    return {"generations": progress.generation, "seconds": progress.seconds, "stop": progress.stop}


def tell(remark: str) -> None:
    """Beside the result, not in it."""
    print(printable(remark), file=sys.stderr)


def print_table(rows: Sequence[Sequence[object]], text_columns: int = 1) -> None:
    print(*aligned([[printable(str(cell)) for cell in row] for row in rows], text_columns), sep="\n")


def print_json(value: Any) -> None:
    """Print a value as JSON, with null for NaN and infinity."""
    print(json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None), ensure_ascii=False))


def printable(text: str) -> str:
    """The text with control characters escaped, so that it cannot break a line or steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


@contextmanager
def _stopping_on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    def interrupted(*_: object) -> None:
        signal.signal(signal.SIGINT, before)  # a second Ctrl-C ends the program
        stop()

    before = signal.signal(signal.SIGINT, interrupted)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
