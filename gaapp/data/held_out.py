"""Rows that the user brings for validation or testing."""

from dataclasses import replace

import numpy as np

from gaapp.data.dataset import Dataset, Label, Part
from gaapp.data.labels import find_among, typed_labels
from gaapp.data.locating import locate_columns
from gaapp.data.matching import match_rows
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.phrases import counted, listed


def with_held_out(dataset: Dataset, table: Table, part: Part) -> Dataset:
    field = part.name.lower()
    label = locate_columns(table, dataset.schema)[1]
    names, own_codes = (
        ((), np.zeros(0, np.int32))
        if label is None
        else typed_labels(table.columns[label].blanked(dataset.schema.missing))
    )
    if not names:
        raise InputError(
            f"{field} rows need labels, and these have none", table.name, "Give each row its class", field=field
        )
    found = find_among(names, dataset.classes)
    if (found < 0).all() and table.of_class_files and dataset.positive is not None:
        found = find_among(names, _numbered(dataset.positive))
    if (found < 0).any():
        unknown = int(np.argmax(found < 0))
        remedy = f"The classes are {listed(dataset.classes)}. Correct the label, or add such rows to the main files"
        place = table.place(int(np.argmax(own_codes == unknown)))
        raise InputError(f"no training row has the class {names[unknown]!r}", place, remedy, field=field)

    rows, kept = match_rows(table, dataset.schema), np.flatnonzero(own_codes >= 0)
    notes = [*rows.notes, *_overlap(dataset, rows.values[kept])]
    row_names = (*(dataset.row_names or [""] * len(dataset)), *(rows.names[row] if rows.names else "" for row in kept))
    parts = np.zeros(len(dataset), np.int8) if dataset.parts is None else dataset.parts
    return replace(
        dataset,
        values=np.concatenate([dataset.values, rows.values[kept]]),
        codes=np.concatenate([dataset.codes, found[own_codes[kept]]]),
        row_names=row_names if any(row_names) else (),
        unlabelled=dataset.unlabelled + len(table) - len(kept),
        parts=np.concatenate([parts, np.full(len(kept), part, np.int8)]),
        notes=(*dataset.notes, *(f"{table.sources[0].short_name}: {note}" for note in notes)),
    )


def _numbered(positive: int) -> tuple[Label, ...]:
    """Class files call the positive class 1 and the other 2, whatever the main files named them."""
    return (2, 1) if positive else (1, 2)


def _overlap(dataset: Dataset, values: np.ndarray) -> list[str]:
    sample = values[:: 1 + len(values) // 1000]
    near = dataset.values[np.isin(dataset.values[:, 0], sample[:, 0])][:200_000]
    known = {row.tobytes() for row in near}
    if 2 * (shared := sum(row.tobytes() in known for row in sample)) <= len(sample):
        return []
    count = shared * len(values) // len(sample)
    return [f"It shares {counted(count, 'row')} with the other files, so its scores may be too good."]
