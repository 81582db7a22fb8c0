"""The pairs grid's cells, faults included, and the pairs that they make."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np

from gaapp.assets.examples import FORMULA_EXAMPLES, find_example
from gaapp.caching import cached_property
from gaapp.data import editing
from gaapp.data.arrays import as_table
from gaapp.data.cells import Cells
from gaapp.data.files import read_table
from gaapp.data.numerals import MISSING_AMONG_NUMBERS, plain_number, split_unit
from gaapp.data.replicates import OTHER_OUTPUT
from gaapp.data.table import REPEATS, UNCERTAINTY, ProgressCallback, Role, Table, Use, columns_used_as
from gaapp.data.times import holds_times
from gaapp.data.units import with_unit
from gaapp.errors import InputError
from gaapp.formula.given import assign_roles, number_fault, number_terms, table_pairs, with_names
from gaapp.formula.pairs import MOST_INPUTS, Pairs
from gaapp.formula.typed import as_written, pasted_table
from gaapp.phrases import counted
from gaapp.settings.reading import ReadSettings, TableSettings

_INPUT = Role(Use.NUMBER)
_KEPT = (UNCERTAINTY, REPEATS, OTHER_OUTPUT)  # in the grid, though they are no inputs
_MOST_TYPED = 100  # rows; in more, a ? marks a missing value
_NO_CELLS = Cells(np.empty(0))


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells of the pairs grid.

    Inputs, then the output, then any replicates and uncertainty. The last row is never empty.
    """

    names: tuple[str, ...] = ("x", "y")
    columns: tuple[Cells, ...] = (_NO_CELLS, _NO_CELLS)
    output: int = 1

    @classmethod
    def of(cls, table: Table, roles: Sequence[Role] = ()) -> "Sheet":
        """The columns that are used. With no roles that is all of them, and the output is the last."""
        roles = roles or [*[_INPUT] * (len(table.columns) - 1), Role(Use.LABEL)]
        table, inputs = with_names(table, roles), columns_used_as(roles, Use.NUMBER, Use.CATEGORY)
        order = inputs + columns_used_as(roles, Use.LABEL) + [i for i, role in enumerate(roles) if role in _KEPT]
        columns = tuple(_with_points(table.columns[index]) for index in order)
        return cls(tuple(with_unit(table.names[index], table.unit(index)) for index in order), columns, len(inputs))

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        return len(self.names)

    @cached_property
    def table(self) -> Table:
        """The cells as a table. Its rows are in no file, so a fault's place is the grid's row."""
        return replace(Table.of_columns(self.columns, self.names, "the pairs"), lines=np.zeros(len(self), np.int32))

    def text(self, row: int, column: int) -> str:
        return self.columns[column].text(row) if row < len(self) else ""

    def rows(self) -> list[tuple[str, ...]]:
        return [tuple(cells.text(row) for cells in self.columns) for row in range(len(self))]

    @property
    def question_rows(self) -> list[int]:
        """The rows of a short sheet whose output is typed as ?."""
        return [row for row in range(len(self) * (len(self) <= _MOST_TYPED)) if self.text(row, self.output) == "?"]

    def shares_a_row_with(self, short: "Sheet") -> bool:
        """Whether any row of a short sheet is among as many first rows of this one."""
        first = {tuple(self.text(row, column) for column in range(self.width)) for row in range(len(short))}
        return not first.isdisjoint(short.rows())

    def with_cells(self, top: int, left: int, block: Sequence[Cells]) -> "Sheet":
        """The sheet with a block of cells put in, grown to hold them."""
        sheet = self
        while sheet.width < left + len(block):
            sheet = sheet.with_new_input()
        return sheet.edited_by(lambda table: editing.with_block(table, top, left, [*map(_with_points, block)]))

    def with_pasted(self, top: int, left: int, text: str) -> "Sheet":
        """Several whole pairs pasted in the top row replace all the old ones. Other cells go where they are put."""
        table = pasted_table(text)
        if len(table.columns) == 1 and len(table) > 1:
            if len(self) and len(table) + table.named == len(re.findall(r"\S.*", text)):  # beside others, no sequence
                sheet = self.with_name(left, table.names[0]) if table.named else self
                return sheet.with_cells(top, left, table.columns)
            table = number_terms(table)
        width = len(table.columns)
        are_pairs = width > self.output or (width > 1 and (not len(self) or "\t" not in text))
        if are_pairs and top == 0 and (len(table) > 1 or not len(self)):
            if table.named:
                table, roles = assign_roles(table, ReadSettings())  # no pasted column is dropped: reading notes them
                after = (UNCERTAINTY, REPEATS)
                return Sheet.of(table, [one if one.use == Use.LABEL or one in after else _INPUT for one in roles])
            return replace(self, columns=Sheet.of(table).columns) if width == self.width else Sheet.of(table)
        return self.with_cells(top, 0 if are_pairs else left, table.columns)

    def with_new_input(self) -> "Sheet":
        if self.output >= MOST_INPUTS:
            raise InputError(f"a formula can have {MOST_INPUTS} inputs at most")
        name = next(name for number in count(self.output + 1) if (name := f"x{number}") not in self.names)
        wider = Sheet((*self.names, name), (*self.columns, Cells(np.full(len(self), np.nan))), self.output)
        return wider._rearranged([*range(self.output), self.width, *range(self.output, self.width)], self.output)

    def with_name(self, column: int, name: str) -> "Sheet":
        if name in self.names and name != self.names[column]:
            raise InputError(f"there is a column {name!r} already", remedy="Choose another name")
        return replace(self, names=(*self.names[:column], name, *self.names[column + 1 :]))

    def without_column(self, column: int) -> "Sheet":
        order = [index for index in range(self.width) if index != column]
        if len(order) < 2:
            raise InputError("pairs need an input and an output", remedy="Press Delete to clear cells")
        return self._rearranged(order, self.output if self.output in order[1:] else order[-1])

    def with_output(self, column: int) -> "Sheet":
        return self._rearranged([*(index for index in range(self.width) if index != column), column], column)

    def edited_by(self, change: Callable[[Table], Table]) -> "Sheet":
        return replace(self, columns=editing.without_empty_end(change(self.table)).columns)

    def _rearranged(self, order: list[int], output: int) -> "Sheet":
        names, columns = zip(*((self.names[index], self.columns[index]) for index in order), strict=True)
        return Sheet(names, columns, order.index(output)).edited_by(lambda table: table)


@dataclass(frozen=True, eq=False)
class Reading:
    """What a sheet comes to: pairs, or else a fault. `table` has the numbers of its cells."""

    table: Table | None = None
    roles: Sequence[Role] = ()
    pairs: Pairs | None = None
    fault: InputError | None = None

    def mark(self, row: int, column: int) -> tuple[str, str] | None:
        """The colour of a cell that is at fault or missing, and the reason."""
        if self.fault and (self.fault.row, self.fault.column) == (row, column):
            return "danger", str(self.fault)
        if self.table is None or row >= len(self.table) or column >= len(self.roles):
            return None
        cells, use = self.table.columns[column], self.roles[column].use
        if use not in (Use.NUMBER, Use.LABEL) or np.isfinite(cells.numbers[row]):
            return None
        if (text := cells.text(row)).lower() not in MISSING_AMONG_NUMBERS:
            return None if use == Use.NUMBER and holds_times(cells) else ("danger", str(number_fault(text)))
        if not any(other.text(row) for other in self.table.columns):
            return None
        is_filled = use == Use.NUMBER and len(columns_used_as(self.roles, Use.NUMBER, Use.CATEGORY)) > 1
        where = " of a search, and of a formula that needs it" * is_filled
        return "warning", f"This number is missing, so the pair is left out{where}."

    def sound_pairs(self) -> Pairs:
        if self.pairs is None:
            raise self.fault or NoPairs("there are no pairs yet", remedy="Type a few inputs and their outputs")
        return self.pairs


class NoPairs(InputError):
    """The grid is empty."""


@lru_cache(1)
def read_sheet(sheet: Sheet) -> Reading:
    reading = Reading()
    if len(sheet):
        try:
            table, roles = assign_roles(sheet.table, ReadSettings.of(label=sheet.table.names[sheet.output]), first=None)
            if len(asked := sheet.question_rows) == 1:  # it is answered, and so is no pair that lacks its output
                table = editing.with_cleared(table, range(asked[0], asked[0] + 1), range(len(table.columns)))
            reading = Reading(table, roles)
            return replace(reading, pairs=table_pairs(table, roles))
        except InputError as fault:
            return replace(reading, fault=fault.with_traceback(None))
    return reading


def example_sheet(name: str) -> Sheet:
    example = find_example(name, FORMULA_EXAMPLES)
    return Sheet.of(Table.of_rows(example.rows(), example.header, example.title))


def sheet_of_pairs(pairs: Pairs) -> Sheet:
    errors = {} if pairs.errors is None else {"uncertainty": pairs.errors}
    inputs = pairs.exact_inputs if pairs.gaps is None else np.where(pairs.gaps, np.nan, pairs.exact_inputs)
    columns = dict(enumerate([*inputs.T, pairs.exact_outputs, *errors.values()]))
    return Sheet((*pairs.headings, *errors), as_table(columns, "").columns, len(pairs.names))


def sheet_of_file(path: Path, settings: TableSettings, progress: ProgressCallback) -> tuple[Sheet, str]:
    """A file as a sheet, and words on how it was read. Faulty cells stay, to be marked."""
    read = read_table(path, settings, progress)
    table, roles = assign_roles(as_written(read), ReadSettings())
    words = [f"Read {counted(len(table), 'row')} from {path.name} ({read.sources[0]}).", *table.notes]
    dropped = [(name, role) for name, role in zip(table.names, roles, strict=True) if role not in _KEPT]
    words += [f"Column {name!r} is left out: {role.reason}." for name, role in dropped if role.use.is_left_out]
    pairs = read_sheet(sheet := Sheet.of(table, roles)).pairs
    return sheet, " ".join([*words, *(pairs.notes[:-1] if pairs else ())])  # the last is shown beside the grid


def _with_points(cells: Cells) -> Cells:
    """The same numbers, spelt as typed ones are: with decimal points and no unit."""
    if cells.decimal == "." and not cells.unit:
        return cells
    words = tuple(plain_number(split_unit(word)[0], cells.decimal) or word for word in cells.words)
    return replace(cells, words=words, decimal=".", unit="")
