"""Datasets from arrays, lists and data frames."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from gaapp.data.building import build_dataset, target_numbers, target_of, unnamed_label
from gaapp.data.cells import Cells
from gaapp.data.dataset import Dataset, Schema
from gaapp.data.editing import with_names
from gaapp.data.labels import Labels, are_measurements, given_labels
from gaapp.data.limits import check_size
from gaapp.data.roles import checked_label, fifths, find_roles, task_of
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.phrases import counted
from gaapp.settings.reading import NO_GROUP, ReadSettings, TaskKind

_ONE_EACH = "Give one class or number for each row"
_ROWS_BY_COLUMNS = "Give rows by columns, such as [[5.1, 3.5], [4.9, 3.0]]"


def as_dataset(X: Any, y: Any = None, task: TaskKind | None = None) -> Dataset:
    """A dataset that can be trained on. For a data frame, `y` may name the label column, or be left to the defaults."""
    task = ReadSettings.of(task=task).task
    if isinstance(X, Dataset):
        if y is not None:
            raise InputError("a dataset has its labels already", "y", "Leave y out")
        dataset = X if task in (None, X.task) else replace(X, target=target_of(_labels(X.labels, len(X), task), "y")[0])
    elif is_frame(X) and (y is None or np.isscalar(y)):
        dataset = frame_dataset(X, ReadSettings.of(label=y, task=task))
    elif y is None:
        raise InputError("there are no labels", "y", f"{_ONE_EACH}, or read files with load_dataset")
    else:
        dataset = _labelled(rows_of(X), y, task)
    dataset.check_trainable()
    return dataset


def frame_dataset(frame: Any, settings: ReadSettings) -> Dataset:
    table = with_names(_frame_table(frame), settings.rename).blanked(settings.missing)
    roles = find_roles(table, settings)
    label = checked_label(table, roles)
    task = task_of(table, label, settings.task)
    labels = None if task == "regression" else _labels(_frame_columns(frame)[label], len(table), task)
    return replace(build_dataset(table, roles, settings.missing, labels, task), ordered=settings.group != NO_GROUP)


def is_frame(X: Any) -> bool:
    return (hasattr(X, "columns") and hasattr(X, "dtypes")) or isinstance(X, Mapping)


def as_table(X: Any, name: str = "X") -> Table:
    """The cells of any rows or columns. Whole numbers of any size stay exact."""
    cells = _rows(X, name)
    if isinstance(cells, Table):
        return cells
    header = [X.name] if isinstance(getattr(X, "name", None), str) else None  # a frame's column
    return Table.of_columns([_cells(column) for column in cells.T], header, name)


def rows_of(X: Any, name: str = "X") -> np.ndarray | Table:
    """Unnamed numbers as a checked float64 matrix, and anything else as a table."""
    cells = _rows(X, name)
    if isinstance(cells, Table):
        return cells
    with suppress(ValueError, TypeError, OverflowError):
        if not np.isinf(values := np.ascontiguousarray(cells, np.float64)).any():
            return values
    return as_table(cells, name)


def _rows(X: Any, name: str) -> np.ndarray | Table:
    """A table where `X` names its columns, and otherwise its cells as they are, rows by columns."""
    if is_frame(X):
        return _frame_table(X)
    if names := getattr(getattr(X, "dtype", None), "names", None):  # numpy's records
        return _frame_table({name: np.atleast_1d(X[name]) for name in names})
    if isinstance(X, Iterator | KeysView | ValuesView | ItemsView):
        X = list(X)
    if isinstance(X, Sequence) and len(X) and all(isinstance(row, Mapping) for row in X):
        return _frame_table({key: [row.get(key) for row in X] for key in dict.fromkeys(k for row in X for k in row)})
    cells = _array(X.toarray() if hasattr(X, "toarray") else X, name)
    if cells.ndim == 0 and cells.dtype.kind not in "biuf":
        raise InputError(f"a {type(X).__name__} holds no rows", name, _ROWS_BY_COLUMNS)
    if cells.ndim < 2 and cells.size:
        cells = cells.reshape(-1, 1)
    if cells.ndim != 2 or not cells.size:
        empty = "there are no columns" if cells.ndim == 2 and len(cells) else "there are no rows"
        raise InputError(
            f"it has {counted(cells.ndim, 'dimension')}, not 2" if cells.size else empty, name, _ROWS_BY_COLUMNS
        )
    check_size(len(cells), cells.shape[1], name)
    if cells.dtype.kind == "c":
        raise InputError("complex numbers cannot be used", name, "Give their real and imaginary parts as columns")
    return cells


def _array(X: Any, name: str) -> np.ndarray:
    if isinstance(X, np.ma.MaskedArray):
        return np.ma.filled(X.astype(float), np.nan)
    with suppress(ValueError):
        cells = np.asarray(X)
        is_rounded = cells.dtype.kind == "f" and not hasattr(X, "dtype") and (abs(cells) >= 2**53).any()
        return np.array(X, object) if cells.dtype.kind == "U" or is_rounded else cells
    widths = [np.size(np.array(row, object)) for row in X]
    row = next((row for row, width in enumerate(widths) if width != widths[0]), 0)
    cause = f"this row has {counted(widths[row], 'cell')}, but the first has {widths[0]:,}"
    raise InputError(
        cause if row else "a cell holds several values", f"{name}, row {row + 1}", _ROWS_BY_COLUMNS, row=row
    )


def _labelled(rows: np.ndarray | Table, y: Any, task: TaskKind | None) -> Dataset:
    labels = _labels(y, len(rows), task)
    if isinstance(rows, Table):
        codes = fifths(labels) if isinstance(labels, np.ndarray) else labels[1]
        dataset = build_dataset(rows, find_roles(rows, ReadSettings(), labelled=False, codes=codes), labels=labels)
    else:
        target, labelled = target_of(labels, "y")
        schema = replace(Schema.of_numbers(rows.shape[1]), label=unnamed_label(target))
        unlabelled = len(rows) - len(labelled)
        dataset = Dataset(schema, rows[labelled] if unlabelled else rows, target, unlabelled=unlabelled)
    name = getattr(y, "name", None)  # of a frame's column
    if dataset.task == "regression" and isinstance(name, str) and name not in dataset.schema.names:
        return replace(dataset, schema=replace(dataset.schema, label=name))
    return dataset


def _labels(y: Any, rows: int, task: TaskKind | None) -> Labels | np.ndarray:
    """Classes, or else numbers. Unless `task` says, they are classes if they can be."""
    if isinstance(y, list | tuple | Iterator):
        labels = np.array(list(y), object)
    else:  # pandas would make floats of whole numbers that have missing values
        labels = np.asarray(y, object if getattr(y, "hasnans", False) else None)
    if labels.shape not in ((rows,), (rows, 1)):
        given = counted(len(labels), "label") if labels.ndim == 1 else f"the shape {labels.shape}"
        raise InputError(f"it has {given}, but X has {counted(rows, 'row')}", "y", _ONE_EACH)
    if task != "regression":
        classes, codes = given_labels(labels.ravel())
        numbers = np.array([np.nan if isinstance(name, str) else name for name in classes], float)[codes[codes >= 0]]
        numbers = numbers[~np.isnan(numbers)]
        if len(classes) <= 2 or 2 * len(numbers) < rows - np.count_nonzero(codes < 0) or not are_measurements(numbers):
            return classes, codes
        if task:
            raise InputError("these are continuous measurements, not classes", "y", "Set the task to regression")
    column = labels.ravel().astype(float) if labels.dtype.kind == "b" else labels.ravel()
    return target_numbers(Table.of_columns([_cells(column)], ["y"], "y"), 0)


def _frame_columns(frame: Any) -> list[Any]:
    return (
        [column for _, column in frame.items()] if hasattr(frame, "items") else [frame[name] for name in frame.columns]
    )


def _frame_table(frame: Any) -> Table:
    names, columns = list(getattr(frame, "columns", frame)), _frame_columns(frame)
    cells = [_cells(np.atleast_1d(_array(one, "the data frame"))) for one in columns]
    if not cells or not len(cells[0]) or len(set(map(len, cells))) > 1:
        cause = "its columns differ in length" if len(set(map(len, cells))) > 1 else "there are no rows"
        raise InputError(cause, "the data frame", "Give columns that have one cell for each row")
    check_size(len(cells[0]), len(cells) - 1, "the data frame")
    table = Table.of_columns(cells, names, "the data frame")
    kinds = zip(table.names, (str(getattr(column, "dtype", "")).lower() for column in columns), strict=True)
    declared = {name: "category" for name, kind in kinds if kind.startswith("categor")}
    numbered = names == list(range(len(names)))  # as pandas numbers the columns of an array
    return replace(table, declared=declared, named=not numbered)


def _cells(column: np.ndarray) -> Cells:
    if column.ndim != 1:
        raise InputError("a cell holds several values", "X", _ROWS_BY_COLUMNS)
    if column.dtype.kind == "m":
        return Cells(column / np.timedelta64(1, "s"))
    if column.dtype.kind == "f" or (column.dtype.kind in "iu" and (abs(column.astype(float)) < 2**53).all()):
        return Cells(column.astype(np.float64, copy=False))
    try:
        values = column.astype(str).tolist() if column.dtype.kind in "MS" else column.tolist()
        return Cells.of(str(one) if isinstance(one, Decimal) else one for one in values).with_unit_read()
    except (TypeError, ValueError):
        raise InputError("a cell is neither a number nor a text", "X", _ROWS_BY_COLUMNS) from None
