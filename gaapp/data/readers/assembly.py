"""From rows of cells to a table, a batch at a time, so that a large file is never held as text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from gaapp.data.cells import Cells, GrowingCells
from gaapp.data.limits import check_limit, check_size
from gaapp.data.numerals import NUMBER_GAPS, plain_number, to_text
from gaapp.data.readers.decimals import find_decimal
from gaapp.data.readers.layout import COMMENT_SIGNS, Layout, Record, find_end, find_layout
from gaapp.data.table import Role, Source, Table, Use, unique_names
from gaapp.errors import InputError
from gaapp.phrases import counted, listed, shortened
from gaapp.settings.reading import TableSettings

_BATCH_CELLS = 200_000


class Assembly:
    """Begun with the first batch of records, which settles the layout and the decimal mark."""

    def __init__(
        self,
        source: Source,
        first: list[Record],
        last: bool,
        settings: TableSettings,
        layout: Layout | None = None,
        expected_rows: int = 0,
    ) -> None:
        if not first:
            raise InputError("there are no rows", source.name, "Give a file that has rows in it")
        check_limit("columns", len(first[-1].cells) - 1, source.name)
        self.source = source
        self.layout = layout or find_layout(first, settings.header_row, source)
        self.width = self.layout.width
        self._skipped = [record for record in first[: self.layout.start] if record.line != self.layout.header_row]
        self._heading = next((record.cells for record in first if record.line == self.layout.header_row), None)
        self._columns = [GrowingCells(room) for room in np.empty((self.width, max(len(first), expected_rows)))]
        self._lines: list[np.ndarray] = []

        rows = self._rows(first[self.layout.start :], last)
        self.decimal = settings.decimal or find_decimal(rows, self.width, source)
        columns = [Cells.of([row.cells[index] for row in rows], self.decimal) for index in range(self.width)]
        self.as_typed = [last or not rows or _spelling_matters(cells) for cells in columns]
        self.wordy = [_has_few_words(cells) for cells in columns]
        plain = [cells for cells, typed in zip(columns, self.as_typed, strict=True) if not typed]
        self.gaps = {word for cells in plain for word in cells.words if word.lower() in NUMBER_GAPS}  # as first spelt
        kept = [cells if self.as_typed[index] else cells.without_numerals() for index, cells in enumerate(columns)]
        self.add_columns(kept, _lines(rows))

    def add_records(self, records: list[Record], last: bool) -> None:
        rows = self._rows(records, last)
        columns = [self._cells([row.cells[index] for row in rows], typed) for index, typed in enumerate(self.as_typed)]
        self.add_columns(columns, _lines(rows))

    def add_columns(self, columns: Sequence[Cells], lines: np.ndarray) -> None:
        for column, cells in zip(self._columns, columns, strict=True):
            column.add(cells)
        self._lines.append(lines)
        check_size(sum(map(len, self._lines)), self.width - 1, self.source.name)

    def table(self) -> Table:
        if not any(map(len, self._lines)):
            cause, remedy = "there is a header, but there are no rows", "Add rows, or set the header row to 0"
            raise InputError(cause, self.source.name, remedy, field="header_row")
        header = self.layout.header or [""] * self.width
        columns = [column.cells(self.decimal).with_unit_read() for column in self._columns]

        # Under a header, a column with neither name nor cells is only a margin.
        kept = [i for i, cells in enumerate(columns) if not self.layout.header or header[i] or not _is_blank(cells)]
        names = unique_names(header[index] for index in kept)
        aside = names[_own_columns(kept, columns) :]
        table = Table(names, tuple(columns[index] for index in kept), (), np.concatenate(self._lines))
        unnamed_first = self.layout.header and not header[kept[0]]
        return replace(
            table,
            sources=(replace(self.source, decimal=self.decimal).noting(*self._notes(table)),),
            named=self.layout.header is not None,
            declared={names[0]: "index"} if unnamed_first else {},
            settled=dict.fromkeys(aside, Role(Use.IGNORED, "beside the table")),
        )

    def _notes(self, table: Table) -> Iterator[str]:
        if skipped := sorted(self._skipped):
            lines = f"line {skipped[0].line}" if len(skipped) == 1 else f"lines {listed([r.line for r in skipped])}"
            yield f"Skipped {lines}, as no part of the table: {shortened(' '.join(skipped[0].filled))!r}."
        for name, cells in zip(table.names, table.columns, strict=True):
            if cells.unit:
                yield f"Column {name!r} is read as numbers in {cells.unit}."

    def _rows(self, records: list[Record], last: bool) -> list[Record]:
        """Those that are data. A ragged one is refused."""
        end = find_end(records, self.width) if last else len(records)
        self._skipped += records[end:]
        rows = []
        for record in records[:end]:
            if record.cells != self._heading and record.fits(self.width):
                rows.append(record)
            elif record.cells == self._heading or record.texts[0].startswith(COMMENT_SIGNS):
                self._skipped.append(record)
            else:
                cause = f"this row has {counted(len(record.cells), 'cell')}, but the others have {self.width:,}"
                remedy = "Add or remove cells, put quotes round a cell that holds the separator, or set the separator"
                raise InputError(cause, self.source.place(record.line), remedy)
        return rows

    def _cells(self, values: list[Any], as_typed: bool) -> Cells:
        if as_typed:
            return Cells.of(values, self.decimal)
        if self.decimal == ".":
            with suppress(ValueError, TypeError):
                return Cells(np.array([float(value) for value in values]))
        return Cells.of(values, self.decimal).without_numerals()


def assemble(
    source: Source, records: Iterable[Record], settings: TableSettings, layout: Layout | None = None
) -> Assembly:
    batches = _batches(records)
    assembly = Assembly(source, *next(batches), settings, layout)
    for batch, last in batches:
        assembly.add_records(batch, last)
    return assembly


def _batches(records: Iterable[Record]) -> Iterator[tuple[list[Record], bool]]:
    """Each with whether it is the last, which is never so short that a footer could reach beyond it."""
    batch: list[Record] = []
    for record in records:
        batch.append(record)
        if len(batch) > 100 + max(100, _BATCH_CELLS // len(record.cells)):
            yield batch[:-100], False
            batch = batch[-100:]
    yield batch, True


def _lines(rows: list[Record]) -> np.ndarray:
    return np.array([row.line for row in rows], np.int32)


def _spelling_matters(cells: Cells) -> bool:
    """Words do, as may a column that is empty so far, and so do numbers such as 1,234.5 and classes such as 01.

    Other numbers take far less room without it.
    """
    grouped = (word for word in cells.words if plain_number(word, cells.decimal) not in (None, word.replace(",", ".")))
    if len(cells.worded) or not cells.filled or any(grouped):
        return True
    known = ~np.isnan(cells.numbers)
    if len(cells.words) > 100 or np.any(cells.numbers[known] != np.trunc(cells.numbers[known])):
        return False
    return any(cells.text(row) != to_text(cells.numbers[row]) for row in np.flatnonzero(known)[:200].tolist())


def _has_few_words(cells: Cells) -> bool:
    """Only words, often repeated, and none that pandas would respell as a truth value."""
    few = len(cells.words) <= len(cells) / 10 and not len(cells.known_numbers())
    return few and len(cells.worded) > 0 and {"true", "false"}.isdisjoint(map(str.lower, cells.words))


def _own_columns(kept: list[int], columns: list[Cells]) -> int:
    """How many of the kept columns are the table's. Past a margin, mostly empty ones are a legend or notes."""
    for count in range(2, len(kept)):
        beyond = (columns[index] for index in kept[count:])
        if kept[count] > kept[count - 1] + 1 and all(2 * cells.filled < len(cells) for cells in beyond):
            return count
    return len(kept)


def _is_blank(cells: Cells) -> bool:
    return not any(cells.words) and not len(cells.known_numbers())
