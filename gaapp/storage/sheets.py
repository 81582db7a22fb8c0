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
_FORMULA = re.compile(r"[\t\r]|\s*([=@]|[+-](?!\s*\Z|(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?\Z))")


def csv_pieces(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """The text, a block of lines at a time. Numbers are written in full, and None is an empty cell."""
    lines = chain([header], rows)
    while block := [[_as_text(cell) for cell in row] for row in islice(lines, _ROWS_AT_ONCE)]:
        written: list[str] = []
        csv.writer(SimpleNamespace(write=written.append)).writerows(block)  # ending lines in \r\n makes it quote both
        yield "".join(f"{line[:-2]}\n" for line in written)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    return "".join(csv_pieces(header, rows))


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[Any]], overwrite: bool = False) -> None:
    text = csv_text(header, rows)
    write_file(path, text.encode("ascii" if text.isascii() else "utf-8-sig"), overwrite)  # Excel needs the mark


def _as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula. A signed number, or a lone sign, is safe."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
