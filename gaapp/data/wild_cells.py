"""Wild cells: the few that lie far beyond even their column's own tail, such as -999."""

import numpy as np

from gaapp.data.asinh import WILD, AsinhTransform, robust_spread
from gaapp.data.dataset import Dataset, Numbers, Schema
from gaapp.phrases import counted, listed, shortened

_WILD_SHARE = 0.02  # more far cells than this are a group of their own, unless they are all the same
_FEW = 0.01  # more far values of a target than this are no outliers, and are learned as they stand
_MOST_NOTES, _MOST_ROWS_NAMED = 5, 3


def wild_rows(dataset: Dataset) -> dict[int, np.ndarray]:
    """For each column that has cells far beyond even its own tail, their rows."""
    if (taming := AsinhTransform.fit(dataset, np.arange(len(dataset)))) is None:
        return {}
    found = {}
    for column in taming.columns.tolist():
        cells = dataset.values[:, column]
        tamed = taming.apply_to(cells, column)
        distances = np.abs(tamed - np.nanmedian(tamed))
        reach = np.arcsinh(WILD / 2) / np.arcsinh(1 / 2)  # `WILD` spreads, once a symmetric column is tamed
        wild = np.flatnonzero(distances > reach * robust_spread(distances[:, None])[0])
        is_code = len(np.unique(cells[wild])) == 1 and len(np.unique(cells)) > 2
        if is_code or 0 < len(wild) <= max(_WILD_SHARE * len(cells), 1):
            found[column] = wild
    return found


def wild_cell_notes(dataset: Dataset) -> list[str]:
    """A sentence for each column that has wild cells, with their places."""
    notes = []
    for column, rows in wild_rows(dataset).items():
        cells = [f"{dataset.values[row, column]:g} in {row_name(dataset, row)}" for row in rows.tolist()]
        name, count = shortened(dataset.columns[column].name), counted(len(rows), "wild cell")
        notes.append(f"The column {name!r} has {count}, far from the rest: {listed(cells, _MOST_ROWS_NAMED)}.")
    more = len(notes) - _MOST_NOTES
    return notes[:_MOST_NOTES] + [f"There are wild cells in {counted(more, 'more column')}."] * (more > 0)


def wild_values(values: np.ndarray) -> np.ndarray:
    """The places of the few values, if any, that lie far beyond even the tail of the others."""
    wild = wild_rows(Dataset(Schema.of_numbers(1), values[:, None], Numbers(values))).get(0, np.zeros(0, np.intp))
    return wild if len(wild) <= max(_FEW * len(values), 1) else wild[:0]


def row_name(dataset: Dataset, row: int) -> str:
    if dataset.row_names:
        return f"the row {dataset.row_names[row]!r}"
    if (places := dataset.places) and places.lines[row]:
        return f"{places.files[places.codes[row]]} {places.lines[row]}"
    return f"{'labelled ' * bool(dataset.unlabelled)}row {row + 1:,}"
