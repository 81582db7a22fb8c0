"""Pairs and new inputs from what a program has: lists, arrays, dicts and data frames."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from gaapp.errors import InputError
from gaapp.formula.numbers import float_array, last_places, plain, tolerances, typed_number, whole_array
from gaapp.formula.pairs import Pairs
from gaapp.formula.trees import Number

MOST_INPUTS = 100
MOST_PAIRS = 5_000_000


def given_pairs(x: Any, y: Any, names: Sequence[str] | str | None = None, output_name: str | None = None) -> Pairs:
    """`x` is a list, rows by columns, a dict of columns or a data frame."""
    own_names, columns = input_columns(x)
    names = _checked_names(own_names if names is None else names, len(columns))
    own_output_name, outputs = input_columns(y)
    if len(outputs) != 1:
        raise InputError(f"there are {len(outputs)} columns of outputs", "y", "Search for one formula at a time")
    _check_counts([len(column) for column in columns], len(outputs[0]))
    output_name = output_name or (own_output_name[0] if own_output_name else "y")

    read = [number_column(column, names[index], index) for index, column in enumerate(columns)]
    exact = [whole_array(column) for column in read]
    values = number_column(outputs[0], output_name, len(columns))
    whole_outputs = whole_array(values)
    return Pairs(
        names,
        output_name,
        inputs=np.column_stack([float_array(column) for column in read]),
        outputs=float_array(values),
        tolerance=_tolerance(outputs[0], float_array(values), whole_outputs is not None),
        whole_inputs=None if any(column is None for column in exact) else np.column_stack(exact),  # type: ignore[arg-type]
        whole_outputs=whole_outputs,
    )


def input_columns(x: Any) -> tuple[tuple[str, ...] | None, list[np.ndarray]]:
    """The names that `x` brings, if any, and its columns as they were given."""
    if hasattr(x, "columns") or isinstance(x, Mapping):
        named = list(x.items()) if hasattr(x, "items") else [(name, x[name]) for name in x.columns]
        has_names = all(isinstance(name, str) for name, _ in named)
        columns = [np.atleast_1d(_array(column)) for _, column in named]
        return tuple(name for name, _ in named) if has_names else None, columns
    array = np.atleast_1d(_array(x))
    if array.ndim > 2:
        raise InputError(f"this array has {array.ndim} dimensions", remedy="Give a list, or rows by columns")
    name = getattr(x, "name", None)
    return (name,) if isinstance(name, str) else None, [array] if array.ndim == 1 else list(array.T)


def number_column(column: np.ndarray, name: str, index: int) -> np.ndarray:
    """Finite numbers: in an array of numbers, or of Python's ints and floats."""
    if column.dtype.kind in "biu" or (column.dtype.kind == "f" and np.isfinite(column).all()):
        return column
    if column.dtype == object and set(map(type, column)) == {float} and np.isfinite(column.astype(float)).all():
        return column.astype(float)
    cells = column.astype(str) if column.dtype.kind in "mM" else column
    return np.array([cell_number(cell, name, row, index) for row, cell in enumerate(cells.tolist())], object)


def cell_number(cell: Any, name: str, row: int, column: int) -> Number:
    def fault(cause: str, remedy: str) -> InputError:
        return InputError(cause, f"row {row + 1}, {name}", remedy, row=row, column=column)

    number = typed_number(cell) if isinstance(cell, str) else cell
    if isinstance(number, numbers.Integral | np.bool_):
        number = int(number)
    elif str(cell).strip() in ("", "None", "nan", "NaN", "<NA>"):
        raise fault("this number is missing", "Fill it in, or remove the row")
    elif not isinstance(number, numbers.Real | Decimal):
        raise fault(f"{str(cell)[:40]!r} is not a number", "Write it like 12, -0.5 or 6.7e-11")
    if not abs(number) < 1e308:
        raise fault("this number is infinite or too large", "Numbers can have up to 308 digits")
    return plain(number)  # type: ignore[arg-type]


def default_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))


def _array(values: Any) -> np.ndarray:
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if isinstance(values, Iterable) and not isinstance(values, str):
        values = list(values)
        widths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in values]
        if (row := next((row for row, width in enumerate(widths) if width != widths[0]), None)) is not None:
            raise InputError(f"it has {widths[row]} numbers, but row 1 has {widths[0]}", f"row {row + 1}", row=row)
    return np.array(values, object)  # numpy's own choice would round large whole numbers


def _checked_names(given: Sequence[str] | str | None, count: int) -> tuple[str, ...]:
    if not 1 <= count <= MOST_INPUTS:
        raise InputError(f"there are {count} inputs", remedy=f"A formula can have from 1 to {MOST_INPUTS}")
    given = [""] * count if given is None else [given] if isinstance(given, str) else list(given)
    if len(given) != count:
        raise InputError(f"there are {len(given)} names for {count} inputs", "names", "Give one name for each input")
    names = tuple(str(name).strip() or default for name, default in zip(given, default_names(count), strict=True))
    for column, name in enumerate(names):
        if name in names[:column]:
            raise InputError(f"two inputs are named {name!r}", remedy="Rename one of them", column=column)
    return names


def _check_counts(input_counts: list[int], output_count: int) -> None:
    for count in input_counts:
        if count != output_count:
            raise InputError(f"there are {count} inputs but {output_count} outputs", remedy="Give each its output")
    if not output_count:
        raise InputError("there are no pairs", remedy="Give a few inputs and their outputs, such as 1=3 2=5 3=7")
    if output_count > MOST_PAIRS:
        raise InputError(f"there are {output_count:,} pairs", remedy=f"Give {MOST_PAIRS:,} at most")


def _tolerance(given: np.ndarray, values: np.ndarray, whole: bool) -> np.ndarray:
    typed = [typed_number(cell) for cell in given] if all(isinstance(cell, str) for cell in given) else None
    places = None if typed is None else last_places(number for number in typed if number is not None)
    if given.dtype.kind == "f" and given.itemsize < 8 and not whole:
        return tolerances(given.astype(str).astype(float)) + 4 * np.spacing(abs(given))
    return tolerances(values, places, exact=whole and (places is None or places.min() >= 0))
