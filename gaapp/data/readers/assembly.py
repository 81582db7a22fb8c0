"""From rows of cells to a table, a batch at a time, so that a large file is never held as text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.limits import check_limit, check_size
from gaapp.data.numerals import plain_number, to_text
from gaapp.data.readers.decimals import find_decimal
from gaapp.data.readers.footer import FOOTER_ROWS, find_end
from gaapp.data.readers.layout import COMMENT_SIGNS, Layout, Record, find_layout
from gaapp.data.table import Role, Source, Table, Use, unique_names
from gaapp.errors import InputError
from gaapp.phrases import counted, listed, shortened
from gaapp.settings.reading import TableSettings

BATCH_CELLS = 20_000


class Assembly:
    """A table in the making. Its first batch of records, which is all of a small one, settles how it is read."""

    def __init__(
        self,
        source: Source,
        records: Callable[[], Iterator[Record]],
        settings: TableSettings,
        small: bool,
        layout: Layout | None = None,
    ) -> None:
        head = list(records()) if small else next(_batches(records()))[0]
        if not head:
            raise InputError("there are no rows", source.name, "Give a file that has rows in it")
        check_limit("columns", len(head[-1].cells) - 1, source.name)
        self.layout = layout or find_layout(head, settings.header_row, source)
        self._source = source if layout else replace(source, header_row=self.layout.header_row)
        self._batches = (lambda: iter([(head, True)])) if small else (lambda: _batches(records()))
        above = head[: self.layout.start]
        self.first_line = above[-1].line + above[-1].height if above else 1
        self._headings = [record.cells for record in above if record.line >= self.layout.header_row > 0]
        self._skipped = {record.line: record for record in above if record.cells not in self._headings}
        self._continued: list[int] = []  # the lines on which a row goes on

        rows = self._rows(head, last=small)
        self.widest = max((len(row.cells) for row in rows), default=0)
        self.decimal = settings.decimal or find_decimal(rows, self.layout.width, source)
        self.as_typed = [
            small or _spelling_matters(Cells.of([row.cells[place] for row in rows], self.decimal))
            for place in range(self.layout.width)
        ]

    def table(self, keep_empty: bool = False, chunks: Iterable[list[Cells]] | None = None) -> Table:
        """The whole table: from the records, or from `chunks` of columns that have a row for each line of the body."""
        lines: list[int] = []
        columns = self._joined(self._chunks(lines) if chunks is None else chunks)
        body = Table(unique_names([""] * len(columns)), columns, (), np.arange(len(columns[0])) + self.first_line)
        body = replace(body, lines=np.array(lines)) if chunks is None else self._checked(body)
        if not len(body):
            cause, remedy = "there is a header, but there are no rows", "Add rows, or set the header row to 0"
            raise InputError(cause, self._source.name, remedy, field="header_row")
        table = self._headed(body)
        return self._with_empty_rows(table) if keep_empty else table

    def _chunks(self, lines: list[int]) -> Iterator[list[Cells]]:
        for batch, last in self._batches():
            rows = self._rows(batch, last)
            lines += [row.line for row in rows]
            yield [self._cells([row.cells[place] for row in rows], typed) for place, typed in enumerate(self.as_typed)]

    def _cells(self, values: list[Any], as_typed: bool) -> Cells:
        if not as_typed and self.decimal == ".":
            with suppress(ValueError, TypeError):
                return Cells(np.array([float(value) for value in values]))
        cells = Cells.of(values, self.decimal)
        return cells if as_typed or len(cells.worded) else Cells(cells.numbers, decimal=self.decimal)

    def _joined(self, chunks: Iterable[list[Cells]]) -> tuple[Cells, ...]:
        parts, rows = [], 0
        for chunk in chunks:
            parts.append(chunk)
            check_size(rows := rows + len(chunk[0]), len(chunk) - 1, self._source.name)
        return tuple(Cells.joined([chunk.pop(0) for chunk in parts]) for _ in range(self.layout.width))

    def _rows(self, records: list[Record], last: bool) -> list[Record]:
        """The records that are data, at their full width. A ragged one is refused."""
        width, rows = self.layout.width, []
        records = [record for record in records if record.line >= self.first_line]
        end = find_end(records, width, self._headings) if last else len(records)
        self._skipped |= {record.line: record for record in records[end:]}
        for record in records[:end]:
            if record.height > 1:
                self._continued += range(record.line + 1, record.line + record.height)
            if self.layout.open_ended and len(record.cells) == width - 1:
                rows.append(record._replace(cells=[*record.cells, ""]))
            elif record.cells not in self._headings and record.fits(width):
                rows.append(record)
            elif record.cells in self._headings or record.texts[0].startswith(COMMENT_SIGNS):
                self._skipped[record.line] = record
            else:
                cause = f"this row has {counted(len(record.cells), 'cell')}, but the others have {width:,}"
                remedy = "Add or remove cells, put quotes round a cell that holds the separator, or set the separator"
                raise InputError(cause, self._source.place(record.line), remedy)
        return rows

    def _checked(self, body: Table) -> Table:
        """The lines that are data. Only where one may be short, a header or a footer are the records gone through."""
        kept = ~body.empty_rows
        foot = [Record(row, [cells.text(row) for cells in body.columns]) for row in np.flatnonzero(kept)[-FOOTER_ROWS:]]
        if (
            (body.columns[-1].empty & kept).any()
            or any(body.columns[0].holding({heading[0].strip()}).any() for heading in self._headings)
            or find_end(foot, self.layout.width, ()) < len(foot)
        ):
            rows = chain.from_iterable(self._rows(*batch) for batch in self._batches())
            kept = np.isin(body.lines, [row.line for row in rows])
        return body if kept.all() else body.taken(np.flatnonzero(kept))

    def _headed(self, body: Table) -> Table:
        layout, header = self.layout, self.layout.header or [""] * self.layout.width
        columns = [cells.with_unit_read(layout.units.get(place, "")) for place, cells in enumerate(body.columns)]
        # Under a header, a column with neither name nor cells is only a margin.
        kept = [
            place for place, name in enumerate(header) if name or not (layout.header and columns[place].empty.all())
        ]
        names = dict(zip(kept, unique_names(header[place] for place in kept), strict=True))
        kinds = {kept[0]: "index"} if layout.header and not header[kept[0]] else {}
        table = Table(
            tuple(names.values()),
            tuple(columns[place] for place in kept),
            (self._source,),
            body.lines.astype(np.int32),
            named=layout.header is not None,
            declared={names[place]: kind for place, kind in (kinds | layout.kinds).items() if place in names},
            fixed_roles={names[place]: Role(Use.IGNORED, "beside the table") for place in _aside(kept, columns)},
        )
        return replace(table, sources=(replace(self._source, decimal=self.decimal).noting(*self._notes(table)),))

    def _notes(self, table: Table) -> Iterator[str]:
        if len(self._headings) > 1:
            yield f"The header has {len(self._headings)} rows, from line {self.layout.header_row}."
        if lines := sorted(self._skipped):
            first = shortened(" ".join(self._skipped[lines[0]].filled))
            yield f"Skipped line{'s' * (len(lines) > 1)} {listed(lines)}, as no part of the table: {first!r}."
        for name, cells in zip(table.names, table.columns, strict=True):
            yield from cells.notes(name)
            if cells.worded.size == 1 < len(cells.known_numbers()) and (advice := table.header_advice(cells.worded[0])):
                yield f"The first row has a word among numbers, {shortened(cells.text(0))!r}. {advice}."

    def _with_empty_rows(self, table: Table) -> Table:
        """The table with an empty row wherever the file has one, or a comment, unless it is merely double-spaced."""
        lines = np.setdiff1d(np.arange(self.first_line, table.lines[-1] + 1, dtype=np.int32), self._continued, True)
        places = np.searchsorted(lines, table.lines)
        double_spaced = len(table) > 2 and np.array_equal(places, 2 * np.arange(len(table)) + table.named)
        if double_spaced or len(lines) == len(table):
            return table
        check_size(len(lines), len(table.columns) - 1, table.name)
        order = np.full(len(lines), len(table))
        order[places] = np.arange(len(table))
        columns = (Cells.joined([cells, Cells.of([""])]).taken(order) for cells in table.columns)
        return replace(table, columns=tuple(columns), lines=lines)


def _batches(records: Iterable[Record]) -> Iterator[tuple[list[Record], bool]]:
    """Records in batches, each with whether it is the last, which is long enough to hold the footer."""
    batch: list[Record] = []
    for record in records:
        batch.append(record)
        if len(batch) > FOOTER_ROWS + max(40, BATCH_CELLS // len(record.cells)):
            yield batch[:-FOOTER_ROWS], False
            batch = batch[-FOOTER_ROWS:]
    yield batch, True


def _spelling_matters(cells: Cells) -> bool:
    """Whether a large table keeps a column's texts: for words, numbers such as 1,234.5 and classes such as 01."""
    grouped = (word for word in cells.words if plain_number(word, cells.decimal) not in (None, word.replace(",", ".")))
    if len(cells.worded) or not cells.filled or any(grouped):
        return True
    known = ~np.isnan(cells.numbers)
    if len(cells.words) > 100 or np.any(cells.numbers[known] != np.trunc(cells.numbers[known])):
        return False
    return any(cells.text(row) != to_text(cells.numbers[row]) for row in np.flatnonzero(known)[:200].tolist())


def _aside(kept: list[int], columns: list[Cells]) -> list[int]:
    """The columns past a margin that are mostly empty, which are a legend or notes."""
    for count in range(2, len(kept)):
        beyond = (columns[index] for index in kept[count:])
        if kept[count] > kept[count - 1] + 1 and all(2 * cells.filled < len(cells) for cells in beyond):
            return kept[count:]
    return []
