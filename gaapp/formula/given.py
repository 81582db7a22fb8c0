"""Pairs from a table, or from lists, arrays, dicts and data frames, and new inputs from the same."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gaapp.data.arrays import as_table
from gaapp.data.building import build_measurements, uncertainties
from gaapp.data.cells import MOST_ROWS_AS_TYPED, Cells
from gaapp.data.dataset import Dataset, Schema
from gaapp.data.locating import locate_columns
from gaapp.data.matching import as_rows, match_rows
from gaapp.data.measurements import input_role, measurement_roles, with_uncertainties_apart
from gaapp.data.numerals import plain_number
from gaapp.data.preparation import Preparation
from gaapp.data.table import UNCERTAINTY, Role, Table, Use, columns_used_as, unique_names
from gaapp.data.times import holds_times
from gaapp.errors import InputError
from gaapp.formula.expression.numbers import typed_number
from gaapp.formula.pairs import Pairs, default_names, input_names, whole_inputs
from gaapp.phrases import counted, shortened
from gaapp.settings.reading import ReadSettings

_TRUTH = {"true": "1", "false": "0"}


class NewInputs(NamedTuple):
    values: np.ndarray  # rows by inputs, whole if they all are; NaN in a row that has no input at all
    single: bool = False  # whether one row was given, and not a list of rows
    notes: tuple[str, ...] = ()


def given_pairs(
    x: Any, y: Any = None, names: Sequence[str] | str | None = None, output_name: str = "", errors: Any = None
) -> Pairs:
    """Pairs from data in memory.

    `x` is a list, rows by columns, a dict of columns or a data frame, and `y` the outputs or their column's name.
    With no `y`, `x` holds the outputs too: as {input: output}, as a column of a table, or alone as a sequence.
    `errors` are the outputs' uncertainties: one for each, one for all, or their column's name.
    """
    if isinstance(x, Dataset):
        return with_errors(Pairs.of(x), errors)
    if errors is not None and not isinstance(errors, str):
        return with_errors(given_pairs(x, y, names, output_name), errors)
    if y is None and isinstance(x, Mapping) and not any(isinstance(key, str) for key in x):
        x, y = list(x), list(x.values())
    table = as_table(list(x) if isinstance(x, set) else x, "x")
    table = replace(table, named=table.named and not all(map(str.isdigit, table.names)))
    if y is None or isinstance(y, str):
        return table_pairs(*assign_roles(table, ReadSettings.of(label=y), errors=errors), names)
    outputs = as_table(y, "y")
    if len(outputs.columns) != 1:
        raise InputError(f"there are {len(outputs.columns)} columns of outputs", "y", "Search for one at a time")
    if len(outputs) != len(table):
        cause = f"there are {counted(len(table), 'input')} but {counted(len(outputs), 'output')}"
        raise InputError(cause, remedy="Give each its output")
    spread = None if errors is None else table.index(errors, "errors")
    own = list(table.names if table.named and names is None else checked_names(names, len(table.names) - bool(errors)))
    if spread is not None and len(own) < len(table.names):
        own.insert(spread, table.names[spread])
    header = (*own, output_name or (outputs.names[0] if outputs.named else "y"))
    both = with_typed_numbers(Table.of_columns((*table.columns, *outputs.columns), header, "the pairs"))
    roles = [UNCERTAINTY if index == spread else input_role(both, index) for index in range(len(table.columns))]
    return table_pairs(both, [*roles, Role(Use.LABEL)])


def with_errors(pairs: Pairs, errors: Any) -> Pairs:
    """With these uncertainties, given for each row of their table or as one for all."""
    if errors is None:
        return pairs
    if isinstance(errors, str):
        raise InputError("these pairs have no columns to name", "errors", "Give the uncertainties as numbers")
    is_one = np.ndim(errors) == 0
    table = as_table([errors] if is_one else errors, "errors")
    rows = np.zeros(len(pairs), int) if is_one else pairs.rows
    is_spare = len(table) > rows.max() + 1 and not pairs.notes  # rows at the end may have been left out, with a note
    if len(table.columns) != 1 or len(table) <= rows.max() or is_spare:
        cause = f"there are {counted(len(table) * len(table.columns), 'error')} for {counted(len(pairs), 'output')}"
        raise InputError(cause, "errors", "Give one for each output")
    return replace(pairs, errors=uncertainties(replace(table, names=("errors",)), 0, rows))


def assign_roles(
    table: Table, settings: ReadSettings, first: int | None = 1, errors: str | None = None
) -> tuple[Table, list[Role]]:
    """The table and its columns' roles. With no inputs it is a sequence from `first`, and gets a column of them."""
    table = table.blanked(settings.missing)
    table = with_typed_numbers(table if first is None else with_uncertainties_apart(table))  # a grid keeps its columns
    if errors is None:
        roles = measurement_roles(table, settings)
    else:
        spread = table.index(errors, "errors")
        roles = measurement_roles(table, settings.changed(ignore=(*settings.ignore, table.names[spread])))
        roles = [Role(Use.IGNORED, "another uncertainty") if role == UNCERTAINTY else role for role in roles]
        roles[spread] = UNCERTAINTY
    if first is None or columns_used_as(roles, Use.NUMBER, Use.CATEGORY):
        return table, roles
    return number_terms(table, first), [Role(Use.NUMBER), *roles]


def number_terms(table: Table, first: int = 1) -> Table:
    """The terms of a sequence, behind a new column of inputs that count up."""
    counts = as_table(range(first, first + len(table)), "first").columns[0]
    names = unique_names((*table.names, "n" if "x" in table.names else "x"))
    source = table.sources[0].noting(f"Read as a sequence, whose inputs count from {first}.")
    return replace(table, names=(names[-1], *table.names), columns=(counts, *table.columns), sources=(source,))


def table_pairs(
    table: Table, roles: Sequence[Role], names: Sequence[str] | str | None = None, missing: tuple[str, ...] = ()
) -> Pairs:
    """The pairs in a table whose columns have roles. Where no column is fit to be an input, the first is at fault."""
    roles = list(roles)
    if not columns_used_as(roles, Use.NUMBER, Use.CATEGORY):
        roles[columns_used_as(roles, Use.IGNORED)[0]] = Role(Use.NUMBER)
    table = with_names(table, roles, names)
    for column in columns_used_as(roles, Use.NUMBER, Use.LABEL):
        cells = table.columns[column]
        if len(cells.worded) and not (roles[column].use == Use.NUMBER and holds_times(cells)):
            row = int(cells.worded[0])
            fault = number_fault(cells.text(row), f"{table.place(row)}, {table.names[column]}")
            raise InputError(fault.cause, fault.place, table.header_advice(row) or fault.remedy, row=row, column=column)
    return Pairs.of(build_measurements(table, roles, missing))


def with_names(table: Table, roles: Sequence[Role], names: Sequence[str] | str | None = None) -> Table:
    """The table with these names for its inputs. With none, inputs are x, or x1, x2, …, and the output is y."""
    inputs = columns_used_as(roles, Use.NUMBER, Use.CATEGORY)
    own = dict(enumerate(table.names)) if table.named else {columns_used_as(roles, Use.LABEL)[0]: "y"}
    if names is not None or not table.named:
        own |= zip(inputs, checked_names(names, len(inputs)), strict=True)
    header = unique_names(own.get(index, f"column {index + 1}") for index in range(len(roles)))
    named = tuple(header[index] for index in inputs) != default_names(len(inputs))
    return replace(table, names=header, named=named, declared={}, fixed_roles={})


def with_typed_numbers(table: Table) -> Table:
    """The table with what only formulas take for numbers, such as 2/3, 6.7×10^-11 or true, written plainly."""

    def plainly(cells: Cells) -> Cells:
        rows = [] if holds_times(cells) else cells.worded[:MOST_ROWS_AS_TYPED].tolist()
        texts = {row: cells.text(row) for row in rows}
        read = {row: typed_number(_TRUTH.get(text.lower(), text)) for row, text in texts.items()}
        plain = {row: str(number).replace(".", cells.decimal) for row, number in read.items() if number is not None}
        return cells.with_texts(np.array(list(plain)), list(plain.values())) if plain else cells

    return replace(table, columns=tuple(map(plainly, table.columns)))


def number_fault(text: str, place: str = "") -> InputError:
    """The error that says why this is no number."""
    cause, remedy = f"{shortened(text)!r} is not a number", "Write it like 1200, -0.5, 2/3 or 6.7e-11"
    if "," in text and plain_number(text, ",") and plain_number(text, "."):
        cause = f"{text} is ambiguous: its comma may be the decimal mark, or may group thousands"
        remedy = f"Write {plain_number(text, ',')} or {plain_number(text, '.')}"
    elif typed_number(text) is not None:
        cause, remedy = "this number is infinite or too large", "Numbers can have up to 308 digits"
    return InputError(cause, place, remedy)


def new_inputs(x: Any, preparation: Preparation) -> NewInputs:
    """A formula's inputs from a table, one row, or what `given_pairs` takes as `x`. Named columns go by name."""
    schema = preparation.schema
    if not isinstance(x, Table) or x.sources[0].sheet is None:  # a formula is often asked beyond its pairs
        schema = replace(schema, columns=tuple(replace(one, refuses_fractions=False) for one in schema.columns))
    if not isinstance(x, Table):  # only a file may have the output as a spare column
        schema = replace(schema, header=tuple(name for name in schema.header if name != schema.label))
        x = x.item() if getattr(x, "ndim", None) == 0 else x
    parts = x.values() if isinstance(x, Mapping) else [x]
    single = not isinstance(x, Table) and all(isinstance(part, str) or not isinstance(part, Iterable) for part in parts)
    if not single and hasattr(x, "__len__") and not len(x):
        return NewInputs(np.empty((0, preparation.inputs), np.int64))
    rows = x if isinstance(x, Table | Mapping) else [[x]] if single else as_rows(x, schema)
    table = _with_headings(with_typed_numbers(rows if isinstance(rows, Table) else as_table(rows, "x")), schema)
    matched = match_rows(table, schema)
    values = matched.values
    inputs = preparation.apply(values)
    inputs[np.isnan(values).all(axis=1)] = np.nan
    long = [None if place is None else table.columns[place].long_integers for place in locate_columns(table, schema)[0]]
    if (exact := whole_inputs(inputs, preparation, long)) is None and any(numbers is not None for numbers in long):
        exact = inputs.astype(object)  # floats would round the long ones
        for index, source in enumerate(preparation.sources):
            if (numbers := long[source]) is not None:
                exact[:, index] = np.where(np.isnan(values[:, source]), exact[:, index], numbers)
    return NewInputs(inputs if exact is None else exact, single or rows is not x, matched.notes)


def checked_names(given: Sequence[str] | str | None, count: int) -> tuple[str, ...]:
    given = [""] * count if given is None else [given] if isinstance(given, str) else list(given)
    if len(given) != count:
        raise InputError(f"there are {len(given)} names for {count} inputs", "names", "Give one name for each input")
    names = tuple(str(name).strip() or default for name, default in zip(given, default_names(count), strict=True))
    if twice := [name for column, name in enumerate(names) if name in names[:column]]:
        raise InputError(f"two inputs are named {twice[0]!r}", remedy="Rename one of them")
    return names


def _with_headings(table: Table, schema: Schema) -> Table:
    """The table under the schema's names.

    A column may also go by the name that it has in the formula, and a lone one in memory by any.
    """
    headings = dict(zip(input_names(schema), schema.names, strict=True))
    if len(table.names) == 1 == len(headings) and table.sources[0].format == "cells" and not table.unit(0):
        return replace(table, named=False)
    names = tuple(own if headings.get(own) in table.names else headings.get(own, own) for own in table.names)
    return replace(table, names=names, declared={}, fixed_roles={}) if table.named and names != table.names else table
