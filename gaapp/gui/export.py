"""What a tab offers to save."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gaapp.storage.sheets import write_csv

NO_RUN = "Press Start first."


@dataclass(frozen=True)
class Export:
    """A line of the Export menu. `write(path)` may replace the file; without it, the line is greyed out."""

    title: str
    file_name: str
    write: Callable[[Path], object] | None
    reason: str = ""  # why it is greyed out
    draws: bool = False  # it uses widgets, so it cannot be written on a thread


def history_export(run: Any) -> Export:
    def write(path: Path) -> None:
        header, rows = run.history_table()
        write_csv(path, header, rows, overwrite=True)

    has_begun = run is not None and run.progress.generation > 0
    return Export("History as CSV", "history.csv", write if has_begun else None, "" if has_begun else NO_RUN)
