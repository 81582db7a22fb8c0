"""What a tab offers to save."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from gaapp.errors import InputError
from gaapp.gui.widgets.message import sentence
from gaapp.gui.widgets.painting import Painting
from gaapp.gui.widgets.plot import Plot
from gaapp.storage.sheets import write_csv


@dataclass(frozen=True)
class Export:
    """A line of the Export menu. `write(path)` may replace the file; without it, the line is greyed out."""

    title: str
    file_name: str
    write: Callable[[Path], object] | None
    reason: str = "Press Start first."  # why there is no `write`
    draws: bool = False  # it uses widgets, so it cannot be written on a thread


def result_export(title: str, file_name: str, result: Any, check: Callable[[Any], object]) -> Export:
    """The export of a network or formula, if there is one. `check(result)` raises if the format cannot hold it."""
    if result is None:
        return Export(title, file_name, None)
    try:
        check(result)
    except InputError as error:
        return Export(title, file_name, None, sentence(error))
    return Export(title, file_name, partial(result.save, overwrite=True))


def picture_export(picture: Plot | Painting, suffix: str) -> Export:
    """The export of a picture. One that is out of sight has no size yet, and may not have been drawn."""
    if not picture.isVisible():
        return Export(picture.title, "", None, "Bring this plot into view first.")
    return Export(picture.title, f"{picture.title.lower().replace(' ', '-')}.{suffix}", picture.save, draws=True)


def history_export(run: Any) -> Export:
    def write(path: Path) -> None:
        header, rows = run.history_table()
        write_csv(path, header, rows, overwrite=True)

    has_begun = run is not None and run.progress.generation > 0
    return Export("History as CSV", "history.csv", write if has_begun else None)
