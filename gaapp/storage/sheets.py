"""CSV for spreadsheets, in which a user's text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from gaapp.storage.writing import write_file

_ROWS_AT_ONCE = 1000  # few enough that other threads get their turn
_QUOTED = "\r\n;\t"  # the csv module quotes any sign of its line ending, and a spreadsheet may split at these
_FORMULA = re.compile(r"[\t\r]|\s*([=@]|[+-](?!\s*\Z|(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?\Z))")


def csv_pieces(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """The text, a block of lines at a time. Numbers are written in full, and None is an empty cell."""
    lines = chain([header], rows)
    while block := [[_as_text(cell) for cell in row] for row in islice(lines, _ROWS_AT_ONCE)]:
        written: list[str] = []
        csv.writer(SimpleNamespace(write=written.append), lineterminator=_QUOTED).writerows(block)
        yield "".join(f"{line.removesuffix(_QUOTED)}\n" for line in written)


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[Any]], overwrite: bool = False) -> None:
    text = "".join(csv_pieces(header, rows))
    write_file(path, text.encode("ascii" if text.isascii() else "utf-8-sig"), overwrite)  # Excel needs the mark


def _as_text(cell: Any) -> Any:
    """A cell made safe.

    An apostrophe keeps a spreadsheet from running text as a formula. A signed number, or a lone sign, is safe.
    Where lists are written with semicolons, Excel starts a cell at each one, even between this file's quotes.
    """
    if not isinstance(cell, str):
        return cell
    if ";" in cell:
        return ";".join(map(_as_text, cell.split(";")))
    return f"'{cell}" if _FORMULA.match(cell) else cell
