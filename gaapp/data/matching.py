"""New rows, laid out as the columns that a network was trained on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gaapp.data.dataset import Dataset, Label, Schema


@dataclass(frozen=True, eq=False)
class Rows:
    values: np.ndarray  # as `Dataset.values`
    codes: np.ndarray | None = None  # indices into the classes; -1 for a row with no label or an unknown one
    names: tuple[str, ...] = ()  # empty where rows have none
    notes: tuple[str, ...] = ()  # what the user should know, such as categories never seen before


def match_rows(X: Any, schema: Schema, classes: tuple[Label, ...] = ()) -> Rows:
    if isinstance(X, Dataset):
        return Rows(X.values, X.codes, X.row_names)
    return Rows(np.atleast_2d(np.asarray(X, float)))
