"""Changes to a table. Each gives a new one that shares what is unchanged, so undoing costs little."""

from dataclasses import replace

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.dataset import Column, Dataset, Part
from gaapp.data.table import Table


def table_of(dataset: Dataset, part: Part | None = None) -> Table:
    """A dataset's rows as cells again, with the label last."""
    columns = [_cells(column, values) for column, values in zip(dataset.columns, dataset.values.T, strict=True)]
    labels = Cells.of_distinct(map(str, dataset.classes), dataset.codes)
    table = Table.of_columns([*columns, labels], (*dataset.schema.names, dataset.label), "the dataset")
    kinds = ["measurement" if column.categories is None else "chosen category" for column in dataset.columns]
    table = replace(
        table,
        named=dataset.schema.named,
        declared=dict(zip(table.names, [*kinds, "label"], strict=True)),
        row_names=Cells.of(dataset.row_names) if dataset.row_names else None,
    )
    return table if part is None or dataset.parts is None else table.taken(np.flatnonzero(dataset.parts == part))


def _cells(column: Column, values: np.ndarray) -> Cells:
    if column.categories is None:
        return Cells(values)
    return Cells.of_distinct((*column.categories, ""), np.nan_to_num(values, nan=-1).astype(np.int32))
