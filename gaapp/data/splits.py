"""Which rows train, which validate and which test."""

from dataclasses import dataclass

import numpy as np

from gaapp.data.dataset import Dataset, Label, Part


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers of a dataset, each part in rising order."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def split_rows(dataset: Dataset, validation_share: float, test_share: float, rng: np.random.Generator) -> Split:
    """Of each class, a share validates and a share of the rest tests. Brought rows keep their part."""
    parts = np.zeros(len(dataset), np.int8) if dataset.parts is None else dataset.parts.copy()
    rows = rng.permutation(np.flatnonzero(parts == Part.MAIN))
    by_class = rows[np.argsort(dataset.codes[rows].astype(np.int16), kind="stable")]
    sizes = _drawn_sizes(dataset, validation_share, test_share)
    parts[by_class] = np.repeat(np.tile(np.arange(len(Part), dtype=np.int8), sizes.shape[1]), sizes.T.ravel())
    return Split(*(np.flatnonzero(parts == part) for part in Part))


def split_sizes(dataset: Dataset, validation_share: float, test_share: float) -> np.ndarray:
    """How many rows of each class (columns) will train, validate and test (rows)."""
    sizes = _drawn_sizes(dataset, validation_share, test_share)
    for part in (Part.VALIDATION, Part.TEST):
        sizes[part] += _class_sizes(dataset, part)
    return sizes


def untested_classes(dataset: Dataset, split: Split) -> tuple[Label, ...]:
    """The classes that have no test row, where others do."""
    if not len(split.test):
        return ()
    sizes = np.bincount(dataset.codes[split.test], minlength=len(dataset.classes))
    return tuple(name for name, size in zip(dataset.classes, sizes, strict=True) if not size)


def _drawn_sizes(dataset: Dataset, validation_share: float, test_share: float) -> np.ndarray:
    # Where one part is brought, the other takes half of the rows, unless a share of 0 asks for none.
    validation_brought, test_brought = dataset.brings(Part.VALIDATION), dataset.brings(Part.TEST)
    if validation_brought or test_brought:
        validation_share = 0.5 if validation_share and not validation_brought else 0
        test_share = 0.5 if test_share and not test_brought else 0
    sizes = _class_sizes(dataset, Part.MAIN)
    validation = _rounded_down(sizes * validation_share)
    test = _rounded_down((sizes - validation) * test_share)
    return np.stack([sizes - validation - test, validation, test])


def _class_sizes(dataset: Dataset, part: Part) -> np.ndarray:
    parts = np.zeros(len(dataset), np.int8) if dataset.parts is None else dataset.parts
    return np.bincount(dataset.codes[parts == part], minlength=len(dataset.classes))


def _rounded_down(sizes: np.ndarray) -> np.ndarray:
    return (sizes + 1e-7).astype(np.int64)  # 35% of 180 is 63, though floats make it 62.99…
