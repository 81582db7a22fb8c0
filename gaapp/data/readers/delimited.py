"""CSV, TSV and space-separated text."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from io import BytesIO

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.readers.assembly import Assembly
from gaapp.data.readers.dialect import EXCEL_HINT, Dialect, find_dialect
from gaapp.data.readers.layout import Record
from gaapp.data.readers.text import Block, Text
from gaapp.data.table import Source, Table
from gaapp.settings.reading import TableSettings

_USUAL_GAPS = ["", "?", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL"]
_THREADS = min(4, os.cpu_count() or 1)


def read_delimited(text: Text, settings: TableSettings) -> Table:
    text.check_length()
    dialect = find_dialect(text.head, settings.separator)
    source = Source(text.name, "text table", text.encoding, dialect.separator)

    def records(block: Block) -> list[Record]:
        found = list(dialect.records(block.text, block.first_line, source))
        return found[1:] if block.first_line == 1 and EXCEL_HINT.match(block.text) else found

    blocks = text.blocks()
    first = next(blocks)
    assembly = Assembly(source, records(first), first.last, settings)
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
    with ThreadPoolExecutor(_THREADS) as pool:
        waiting: deque = deque()
        for block in blocks:
            waiting.append((block, pool.submit(parse, block)))
            while waiting and (block.last or len(waiting) > _THREADS):
                done, columns = waiting.popleft()
                yield done, columns.result()


def _regular_columns(dialect: Dialect, assembly: Assembly, block: Block) -> list[Cells] | None:
    """A block of full rows, one a line, through pandas. Any other is left to the reader that can say what is amiss."""
    if block.last or dialect.separator == "aligned" or not dialect.separator.isascii() or "\0" in block.text:
        return None
    import pandas as pd

    typed = assembly.as_typed
    try:
        frame = pd.read_csv(
            BytesIO(block.text.encode()),
            sep=dialect.character or r"\s+",
            quotechar=dialect.quote,
            decimal=assembly.decimal,
            header=None,
            skipinitialspace=True,
            dtype={index: object if as_typed else np.float64 for index, as_typed in enumerate(typed)},
            keep_default_na=False,
            na_values={index: _USUAL_GAPS for index, as_typed in enumerate(typed) if not as_typed},
            low_memory=False,
        )
    except ValueError:
        return None
    if len(frame) != block.line_count or frame.shape[1] < len(typed):
        return None
    arrays = [column.to_numpy() for _, column in frame.items()]
    if not all((pd.isna(extra) | (extra == "")).all() for extra in arrays[len(typed) :]):
        return None

    # pandas fills a short row with gaps, so a gap at the end of a row calls for counting the separators.
    last = arrays[len(typed) - 1]
    if (open_ended := pd.isna(last) | (last == "")).any():
        separators = block.text.count(dialect.character) if dialect.character and dialect.quote not in block.text else 0
        blank = (frame[open_ended].isna() | (frame[open_ended] == "")).all(axis=1)
        if separators != len(frame) * (frame.shape[1] - 1) or blank.any():
            return None
    return [
        Cells.of_distinct(*pd.factorize(cells, use_na_sentinel=False)[::-1], assembly.decimal)
        if as_typed
        else Cells(cells, decimal=assembly.decimal)
        for cells, as_typed in zip(arrays, typed, strict=False)
    ]
