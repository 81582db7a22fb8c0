"""Datasets from arrays, lists and data frames."""

from typing import Any

import numpy as np

from gaapp.data.dataset import Dataset, Schema, default_positive


def as_dataset(X: Any, y: Any = None) -> Dataset:
    if isinstance(X, Dataset):
        return X
    values = np.asarray(X, float)
    found, codes = np.unique(np.asarray(y), return_inverse=True)
    classes = tuple(found.tolist())
    dataset = Dataset(Schema.of_numbers(values.shape[1]), values, codes, classes, default_positive(classes, codes))
    dataset.check_trainable()
    return dataset
