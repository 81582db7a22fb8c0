"""Changes to a table. Each gives a new one that shares what is unchanged, so undoing costs little."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.dataset import Column, Dataset, Numbers, Part
from gaapp.data.limits import check_size
from gaapp.data.numerals import tidy
from gaapp.data.table import Role, Table, Use
from gaapp.data.times import time_cells
from gaapp.data.units import split_heading
from gaapp.errors import InputError
from gaapp.phrases import counted


def table_of(dataset: Dataset, part: Part | None = None) -> Table:
    """A dataset's rows as cells again, with the label last. Those of one part have their group too."""
    columns = [_cells(column, values) for column, values in zip(dataset.columns, dataset.values.T, strict=True)]
    if isinstance(target := dataset.target, Numbers):
        labels = Cells(target.values, unit=target.unit)
    else:
        labels = Cells.of_distinct(map(str, target.names), target.codes)
    roles = {column.name: Role(Use(column.kind)) for column in dataset.columns}
    if part is not None and (group := dataset.group):
        columns.append(Cells.of_distinct((*group.values, ""), group.codes))
        roles[group.name] = Role(Use.IGNORED, "group")
    table = Table.of_columns([*columns, labels], (*roles, dataset.label), "the dataset")
    table = replace(
        table,
        named=dataset.schema.named,
        declared={one.name: "category" for one in dataset.columns if one.categories} | {table.names[-1]: "label"},
        fixed_roles=roles,
        former_names=dataset.schema.former_names,
        row_names=Cells.of(dataset.row_names) if dataset.row_names else None,
    )
    return table if part is None or dataset.parts is None else table.taken(np.flatnonzero(dataset.parts == part))


def with_cells(table: Table, top: int, left: int, rows: Sequence[Sequence[str]]) -> Table:
    """The table with these cells put in. Rows are added where these reach past the end."""
    width = max(map(len, rows), default=0)
    if left + width > len(table.columns):
        cause = f"these cells take {counted(width, 'column')}, and there is room for {len(table.columns) - left:,}"
        raise InputError(cause, remedy="Paste further left, or copy fewer columns")
    table = _lengthened(table, top + len(rows))
    for offset in range(width):
        reaching = [index for index, row in enumerate(rows) if offset < len(row)]
        cells = table.columns[left + offset]
        texts = [rows[index][offset] for index in reaching]
        table = table.with_column(left + offset, cells.with_texts(top + np.array(reaching), texts))
    return table


def with_block(table: Table, top: int, left: int, block: Sequence[Cells]) -> Table:
    """As `with_cells`, for columns that have been read already."""
    for index, cells in enumerate(block, left):
        table = _lengthened(table, top + len(cells))
        table = table.with_column(index, table.columns[index].with_cells(top + np.arange(len(cells)), cells))
    return table


def with_cleared(table: Table, rows: range, columns: range) -> Table:
    cleared = np.arange(rows.start, min(rows.stop, len(table)))
    for column in columns:
        table = table.with_column(column, table.columns[column].with_texts(cleared, [""]))
    return table


def with_name(table: Table, column: int, name: str) -> Table:
    """The table with another name for a column, which keeps its unit and remembers what its file calls it."""
    old, new, cells = table.names[column], tidy(name), table.columns[column]
    if not new:
        raise InputError("a column needs a name", field="rename")
    if new != old and new in table.names:
        raise InputError(f"there is a column {new!r} already", remedy="Choose another name", field="rename")

    def moved(by_name: dict[str, Any]) -> dict[str, Any]:
        return {new if own == old else own: value for own, value in by_name.items()}

    return replace(
        table.with_column(column, cells if split_heading(new)[1] else replace(cells, unit=table.unit(column))),
        names=tuple(moved(dict.fromkeys(table.names))),
        named=True,
        declared=moved(table.declared),
        fixed_roles=moved(table.fixed_roles),
        former_names=moved({old: old} | table.former_names),
    )


def with_names(table: Table, changes: Sequence[str]) -> Table:
    """With the columns renamed that `changes` give as old=new."""
    for change in changes:
        old, _, new = change.rpartition("=")
        if not old:
            raise InputError(f"{change!r} is not of the form old=new", "rename", field="rename")
        table = with_name(table, table.index(old, "rename"), new)
    return table


def without_rows(table: Table, rows: np.ndarray) -> Table:
    return table.taken(np.delete(np.arange(len(table)), rows[rows < len(table)]))


def without_empty_end(table: Table) -> Table:
    """The rows up to the last that has a filled cell."""
    if table.taken(np.arange(len(table))[-1:]).empty_rows.any():
        return table.taken(np.arange(np.flatnonzero(~table.empty_rows).max(initial=-1) + 1))
    return table


def _lengthened(table: Table, length: int) -> Table:
    if (added := length - len(table)) <= 0:
        return table
    check_size(length, len(table.columns) - 1)
    blank = Cells(np.full(added, np.nan))
    return replace(
        table,
        columns=tuple(Cells.joined([cells, blank]) for cells in table.columns),
        lines=np.pad(table.lines, (0, added)),
        origins=None if table.origins is None else np.pad(table.origins, (0, added), constant_values=-1),
        row_names=None if table.row_names is None else Cells.joined([table.row_names, blank]),
    )


def _cells(column: Column, values: np.ndarray) -> Cells:
    if column.clock:
        return time_cells(values, column.clock)
    if column.categories is None:
        return Cells(values, unit=column.unit or "")
    return Cells.of_distinct((*column.categories, ""), np.nan_to_num(values, nan=-1).astype(np.int32))
