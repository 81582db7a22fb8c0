"""New rows, laid out as the columns that a network was trained on."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gaapp.data.arrays import is_frame, rows_of
from gaapp.data.building import row_names, side_by_side
from gaapp.data.categories import ticks
from gaapp.data.cells import Cells
from gaapp.data.dataset import Column, Dataset, Label, Schema
from gaapp.data.editing import table_of
from gaapp.data.labels import NO_LABEL, find_among
from gaapp.data.locating import locate_columns
from gaapp.data.new_rows import read_new_rows
from gaapp.data.numerals import BELOW, MISSING, split_unit
from gaapp.data.preparation import Preparation
from gaapp.data.table import ProgressCallback, Table, unwatched
from gaapp.data.times import elapsed_times
from gaapp.data.units import are_fractions
from gaapp.errors import InputError
from gaapp.phrases import listed
from gaapp.settings.reading import TableSettings


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows to predict, in the columns that a network takes."""

    values: np.ndarray  # as `Dataset.values`
    codes: np.ndarray | None = None  # indices into the classes; -1 for a row with no label or an unknown one
    names: tuple[str, ...] = ()  # empty where rows have none
    notes: tuple[str, ...] = ()  # what the user should know, such as categories never seen before
    empty: tuple[int, ...] = ()  # the rows that only keep their place, and get no answer
    numbers: np.ndarray | None = None  # in place of `codes`, for a target of numbers; NaN for a row that has none

    def cautions(self, preparation: Preparation, ignored: Collection[int]) -> Iterator[str]:
        """Sentences on the answers that rest on a stand-in for a missing cell, or on an extrapolation."""
        is_missing = np.isnan(self.values)
        is_missing[:, list(ignored)] = is_missing[list(self.empty)] = False
        if is_missing.any():
            yield f"What is missing in {_rows_named(is_missing.any(axis=1))} was filled from the training rows."
        lows, highs = preparation.limits.T
        is_far = (self.values < lows) | (self.values > highs)
        is_far[:, list(ignored)] = False
        if is_far.any():
            names = [repr(preparation.schema.names[column]) for column in np.flatnonzero(is_far.any(axis=0))]
            where = _rows_named(is_far.any(axis=1))
            yield f"It extrapolates in {where}, beyond the range that it learned for {listed(names, 3)}."


def _rows_named(is_meant: np.ndarray) -> str:
    rows = (np.flatnonzero(is_meant) + 1).tolist()
    return f"row{'s' * (len(rows) > 1)} {listed(rows, 5)}"


def match_rows(
    X: Any,
    schema: Schema,
    classes: tuple[Label, ...] = (),
    reading: TableSettings | None = None,
    progress: ProgressCallback = unwatched,
    unit: str | None = None,
    ignored: Collection[int] = (),
) -> NewRows:
    """New rows in a schema's columns, from a path, table, dataset, data frame, array, list of rows or one row.

    Their labels are read too, where there are `classes`, or a `unit` for a target of numbers, which may be "".
    Where columns are matched by name, the `ignored` ones are not looked for, and their values are missing.
    """
    read = np.setdiff1d(np.arange(len(schema.columns)), list(ignored)).tolist()
    needed = replace(schema, columns=tuple(schema.columns[index] for index in read)) if schema.named else schema
    may_have_empty_rows = isinstance(X, str | os.PathLike | Table)
    if isinstance(X, Dataset):
        units = ((own.unit, wanted.unit) for own, wanted in zip(X.columns, schema.columns, strict=True))
        if X.schema.columns == schema.columns and all(own == wanted for own, wanted in units):
            codes = find_among(X.classes, classes)[X.codes] if classes and X.classes else None
            return NewRows(X.values, codes, X.row_names, numbers=None if X.classes else X.targets)
        X = table_of(X)
    elif isinstance(X, str | os.PathLike):
        X = read_new_rows(X, schema, reading or TableSettings(), progress, keep_empty=True)
    elif not isinstance(X, Table):
        X = rows_of(X.to_dict() if _is_named_row(X, needed) else as_rows(X, schema))
    if isinstance(X, np.ndarray):
        are_numbers = not any(one.categories or one.refuses_fractions for one in schema.columns)
        if are_numbers and X.shape[1] == len(schema.columns) and not schema.missing:
            return NewRows(X)
        X = Table.of_columns([Cells(column) for column in X.T], None, "X")

    table = X.blanked(schema.missing)
    if not (table.named and schema.named):
        read, needed = list(range(len(schema.columns))), schema
    places, label = locate_columns(table, needed)
    notes, everything = list(table.notes), np.arange(len(table))
    columns = [np.full(len(table), np.nan)] * len(schema.columns)
    for index, place in zip(read, places, strict=True):
        columns[index] = _values(table, place, schema.columns[index], notes)
    values = side_by_side(columns, everything)
    codes = None if label is None or not classes else _codes(table.columns[label], classes, notes)
    numbers = None
    if label is not None and unit is not None:
        try:
            numbers = in_own_unit(table, label, Column(schema.label, unit=unit)).numbers
        except InputError as fault:
            notes.append(f"The rows are not scored: {fault.cause}.")
    empty = tuple(np.flatnonzero(X.empty_rows).tolist()) if may_have_empty_rows else ()
    if empty:
        rows = "Row {} is" if len(empty) == 1 else "Rows {} are"
        notes.append(f"{rows.format(listed([row + 1 for row in empty]))} empty, and left without an answer.")
    return NewRows(values, codes, row_names(table, everything), tuple(notes), empty, numbers)


def as_rows(X: Any, schema: Schema) -> Any:
    """The input as rows. A flat list is one row, unless the model has only one column."""
    if _is_named_row(X, schema):
        return X.to_dict()
    flat = getattr(X, "ndim", 0) == 1 or (
        isinstance(X, Sequence) and len(X) and np.ndim(X[0]) == 0 and not is_frame(X[0])
    )
    return [list(X)] if flat and len(schema.columns) > 1 else X


def _is_named_row(X: Any, schema: Schema) -> bool:
    """Whether it is a row of a data frame."""
    return hasattr(X, "to_dict") and getattr(X, "ndim", 0) == 1 and schema.named and set(schema.names) <= set(X.index)


def _values(table: Table, place: int | None, column: Column, notes: list[str]) -> np.ndarray:
    if place is None:
        return np.zeros(len(table))
    if column.clock:
        return elapsed_times(table, place, column.clock)
    if column.option is not None and _holds_lists(table, place, column):
        return ticks(table.columns[place], column.option)
    if column.categories is None:
        return in_own_unit(table, place, column).numbers
    words, codes = table.columns[place].distinct
    found = find_among(words, column.categories)
    if unseen := [
        repr(word) for word, code in zip(words, found, strict=True) if code < 0 and word.lower() not in MISSING
    ]:
        notes.append(f"In column {column.name!r}, what training never saw counts as missing: {listed(unseen)}.")
    return np.where(found < 0, np.nan, found)[codes]


def _holds_lists(table: Table, place: int, column: Column) -> bool:
    """Whether an option comes in lists such as `Bus;Bike`, and not in a column of its own, as 1 or 0."""
    if table.named:
        return table.find(column.name) != place
    return not len(table.columns[place].known_numbers())


def in_own_unit(table: Table, place: int, column: Column) -> Cells:
    """A column of numbers for a model. Bare numbers are taken to be in its unit, and another unit is refused."""
    cells = table.columns[place]
    if len(cells.worded):
        typed = split_unit(cells.text(cells.worded[0]).lstrip(BELOW))[1]
        is_stray = not column.unit and len(cells.known_numbers()) > 0
        cells = cells.in_unit(cells.unit or ("" if is_stray else typed)).with_limits_read()
        table = table.with_column(place, cells)
    table.check_unit(place, column.unit, "the training data")
    table.check_numbers(place, "Give a number, or leave the cell empty")
    # Data frames and Excel's binary formats hold 40% as 0.4.
    is_bare = column.refuses_fractions and not table.unit(place)
    if is_bare and are_fractions(cells.numbers).any() and not (abs(cells.numbers) > 1).any():
        cause = f"column {table.names[place]!r} seems to hold fractions, but the training data has it in %"
        raise InputError(cause, table.name, "Give 80 or 80% for 80%, and 0.8% for 0.8%", column=place)
    return cells


def _codes(cells: Cells, classes: tuple[Label, ...], notes: list[str]) -> np.ndarray | None:
    words, codes = cells.distinct
    found = find_among(words, classes)
    if unknown := [repr(word) for word, code in zip(words, found, strict=True) if code < 0 and word not in NO_LABEL]:
        notes.append(f"Rows whose label is none of the network's classes are not scored: {listed(unknown)}.")
    return found[codes] if (found >= 0).any() else None
