"""CSV, TSV and space-separated text."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.readers.assembly import Assembly
from gaapp.data.readers.dialect import EXCEL_HINT, Dialect, find_dialect
from gaapp.data.readers.layout import Record
from gaapp.data.readers.text import Block, Text
from gaapp.data.table import Source, Table
from gaapp.settings.reading import TableSettings

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_USUAL_GAPS = ("", "?", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL")
# Once glibc has freed this much at one go it keeps such memory at hand, so pandas need not get it anew for each block.
_ROOM_FOR_PARSING = 31 << 20
_THREADS = min(4, os.cpu_count() or 1)


def read_delimited(text: Text, settings: TableSettings) -> Table:
    text.check_length()
    dialect = find_dialect(text.head, settings.separator)
    source = Source(text.name, "text table", text.encoding, dialect.separator)

    def records(block: Block) -> list[Record]:
        found = list(dialect.records(text.decoded(block.utf8), block.first_line, source))
        return found[1:] if block.first_line == 1 and EXCEL_HINT.match(text.head) else found

    blocks = text.blocks()
    first = next(blocks)
    assembly = Assembly(
        source, records(first), first.last, settings, expected_rows=0 if first.last else text.expected_lines
    )
    for block, columns in _ahead(partial(_regular_columns, dialect, assembly), blocks):
        if columns is None:
            assembly.add_records(records(block), block.last)
        else:
            assembly.add_columns(columns, np.arange(block.line_count, dtype=np.int32) + block.first_line)
    assembly.source = replace(source, header_row=assembly.layout.header_row)
    return assembly.table()


def _ahead(
    parse: Callable[[Block], list[Cells] | None], blocks: Iterator[Block]
) -> Iterator[tuple[Block, list[Cells] | None]]:
    """Blocks in order, with the next few being parsed meanwhile."""
    np.empty(_ROOM_FOR_PARSING, np.uint8)  # freed at once
    with ThreadPoolExecutor(_THREADS) as pool:
        waiting: deque = deque()
        for block in blocks:
            waiting.append((block, pool.submit(parse, block)))
            while waiting and (block.last or len(waiting) > _THREADS):
                done, columns = waiting.popleft()
                yield done, columns.result()


def _regular_columns(dialect: Dialect, assembly: Assembly, block: Block) -> list[Cells] | None:
    """A block of full rows, one a line, through pandas. Any other is left to the reader that can say what is amiss."""
    if block.last or dialect.separator == "aligned" or not dialect.separator.isascii() or b"\0" in block.utf8:
        return None
    frame = _parsed(block, dialect, assembly)
    if frame is None or len(frame) != block.line_count or frame.shape[1] < assembly.width:
        return None
    if any(dtype.categories.inferred_type != "string" for dtype in frame.dtypes if dtype == "category"):
        return None  # pandas has made numbers of them, and lost their spelling
    columns = [_cells(column, assembly.decimal) for _, column in frame.items()]
    if not all(_gaps(extra).all() for extra in columns[assembly.width :]):
        return None
    # pandas fills a short row with gaps, so a gap at the end of a row calls for counting the separators.
    if (open_ended := np.flatnonzero(_gaps(columns[assembly.width - 1]))).size:
        blank = np.all([_gaps(cells.taken(open_ended)) for cells in columns], axis=0).any()
        if blank or not dialect.character or block.count(dialect.character) != frame.size - len(frame):
            return None
    return columns[: assembly.width]


def _parsed(block: Block, dialect: Dialect, assembly: Assembly) -> "DataFrame | None":
    import pandas as pd

    dtypes: dict = {index: object for index, typed in enumerate(assembly.as_typed) if typed}
    dtypes |= {index: "category" for index, wordy in enumerate(assembly.wordy) if wordy}  # spares a string a cell
    quote = dialect.quote.encode()
    gaps: dict = {index: [*_USUAL_GAPS, *assembly.gaps] for index, typed in enumerate(assembly.as_typed) if not typed}
    # Skipping blanks and looking for gaps both slow pandas down, so they are asked for only where needed.
    for with_gaps in (True,) if assembly.gaps else (False, True):
        with suppress(ValueError):
            frame = pd.read_csv(
                BytesIO(block.utf8),
                sep=dialect.character or r"\s+",
                quotechar=dialect.quote,
                decimal=assembly.decimal,
                header=None,
                skipinitialspace=dialect.padded or (quote in block.utf8 and b" " + quote in block.utf8),
                low_memory=False,
                dtype=dtypes,
                na_filter=with_gaps,
                keep_default_na=False,
                na_values=gaps if with_gaps else None,
            )
            # pandas finds numbers faster than it reads a column that is declared to hold them.
            if all(dtype.kind in "iuf" for index, dtype in enumerate(frame.dtypes) if index in gaps):
                return frame
    return None


def _cells(column: "Series", decimal: str) -> Cells:
    if column.dtype.kind in "iuf":
        return Cells(column.to_numpy(np.float64))
    codes, distinct = column.factorize()
    return Cells.of_distinct([*distinct.tolist(), ""], codes, decimal)


def _gaps(cells: Cells) -> np.ndarray:
    return np.isnan(cells.numbers) if cells.codes is None else cells.holding({""})
