"""From a dataset's cells to a network's inputs: missing values filled, one input a category, scaled."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from gaapp.caching import cached_property
from gaapp.data.asinh import AsinhTransform
from gaapp.data.dataset import Dataset, Schema
from gaapp.data.target_scale import MARGIN
from gaapp.errors import InputError
from gaapp.settings.network import Scaling

NUMBER = -1  # in `Preparation.categories`, an input that is a number
_BLOCK_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Preparation:
    """How columns become a model's inputs. Each array has an entry for each input, and input i is made like this:

    1. x is the cell of column `sources[i]`, after any `taming`. For a category, x is 1 if the cell is `categories[i]`,
       and 0 if not.
    2. x is `fills[i]` where the cell is missing, or is a category that has no input.
    3. x becomes (x + `add[i]`) × `multiply[i]`.
    4. `softmax` takes the sigmoid of x, and `energy` divides the row by its length, unless that is 0.
    """

    schema: Schema
    scaling: Scaling
    sources: np.ndarray
    categories: np.ndarray
    fills: np.ndarray
    add: np.ndarray
    multiply: np.ndarray
    taming: AsinhTransform | None = None
    ranges: np.ndarray | None = None  # for a network: each column's lowest and highest cell in the rows learned from

    def __post_init__(self) -> None:
        shapes = {part.shape for part in (self.sources, self.categories, self.fills, self.add, self.multiply)}
        if shapes != {(self.inputs,)} or not 0 <= self.sources.min() <= self.sources.max() < len(self.schema.columns):
            raise ValueError("the preparation does not fit its columns")
        if self.taming and not self.taming.centres.shape == self.taming.widths.shape == (len(self.schema.columns),):
            raise ValueError("the taming does not fit its columns")
        if self.ranges is not None and self.ranges.shape != (len(self.schema.columns), 2):
            raise ValueError("the ranges do not fit their columns")

    @classmethod
    def of_numbers(cls, add: np.ndarray, multiply: np.ndarray, scaling: Scaling = "zscore") -> "Preparation":
        """For unnamed numbers whose scaling is known already. A missing value becomes the value that scales to 0."""
        count = len(add)
        return cls(Schema.of_numbers(count), scaling, np.arange(count), np.full(count, NUMBER), -add, add, multiply)

    @classmethod
    def fit(
        cls,
        dataset: Dataset,
        rows: np.ndarray,
        scaling: Scaling,
        checkpoint: Callable[[], object] = lambda: None,
        validation: np.ndarray | None = None,
    ) -> "Preparation":
        """Learn from `rows` alone. A category that they lack gets no input.

        Only the taming also sees the `validation` rows, because a wild cell does its harm there too.
        """
        seen = rows if validation is None else np.append(rows, validation)
        taming = AsinhTransform.fit(dataset, seen) if scaling == "robust" else None
        inputs = []
        for source, column in enumerate(dataset.columns):
            checkpoint()
            cells = dataset.values[rows, source]
            cells = cells[~np.isnan(cells)]
            if column.categories is None:
                cells = taming.apply_to(cells, source) if taming and taming.widths[source] else cells
                inputs.append((source, NUMBER, *_statistics(cells, len(rows))))
            else:  # a category is not stretched: a rare one would become an input far larger than the rest
                shares = np.bincount(cells.astype(np.intp)) / max(len(cells), 1)
                inputs += [(source, index, share, 1.0, 0.0, 1.0) for index, share in enumerate(shares) if share]
        if not inputs:
            raise InputError("every cell of the training rows is missing", remedy="Add rows that have values")
        sources, categories, fills, deviations, lowest, spans = map(np.array, zip(*inputs, strict=True))
        add, spread = (-lowest, spans) if scaling == "minmax" else (-fills, deviations)
        if scaling in ("none", "energy"):
            add, spread = np.zeros(len(sources)), np.ones(len(sources))
        multiply = np.divide(1, spread, out=np.zeros(len(sources)), where=spread >= np.finfo(float).tiny)
        return cls(dataset.schema, scaling, sources, categories, fills, add, multiply, taming)

    def with_ranges(self, values: np.ndarray, rows: np.ndarray) -> "Preparation":
        """With the ranges of these rows of cells. A column that has none there gets NaN."""
        blocks = (values[part] for part in np.array_split(rows, 1 + len(rows) * values.shape[1] // _BLOCK_CELLS))
        ends = np.array([(np.fmin.reduce(block), np.fmax.reduce(block)) for block in blocks if len(block)])
        return replace(self, ranges=np.column_stack([np.fmin.reduce(ends[:, 0]), np.fmax.reduce(ends[:, 1])]))

    @cached_property
    def limits(self) -> np.ndarray:
        """For each column, the two numbers past which an answer is an extrapolation. NaN where there are none."""
        if self.ranges is None:
            return np.full((len(self.schema.columns), 2), np.nan)
        are_numbers = np.array([[column.categories is None] for column in self.schema.columns])
        with np.errstate(over="ignore"):
            return np.where(are_numbers, self.ranges + np.diff(self.ranges) * [-MARGIN, MARGIN], np.nan)

    @property
    def inputs(self) -> int:
        return len(self.sources)

    @property
    def input_names(self) -> tuple[str, ...]:
        columns = [self.schema.columns[source] for source in self.sources]
        return tuple(
            f"{column.name} = {column.categories[category]}" if column.categories else column.name
            for column, category in zip(columns, self.categories, strict=True)
        )

    @cached_property
    def has_categories(self) -> bool:
        return any(column.categories is not None for column in self.schema.columns)

    def apply(
        self,
        values: np.ndarray,
        rows: np.ndarray | None = None,
        dtype: DTypeLike = np.float64,
        checkpoint: Callable[[], object] = lambda: None,
    ) -> np.ndarray:
        """The inputs for cells laid out as `Dataset.values`: for all of them, or for `rows` in that order."""
        inputs = np.empty((len(values if rows is None else rows), self.inputs), dtype)
        height = max(1, _BLOCK_CELLS // self.inputs)
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(inputs), height):
                checkpoint()
                block = slice(start, start + height)
                inputs[block] = self._prepared(values[block] if rows is None else values[rows[block]])
        return inputs

    def _prepared(self, cells: np.ndarray) -> np.ndarray:
        if self.taming:
            cells = self.taming.apply(cells)
        if self.has_categories:
            cells = self._expanded(cells)
        inputs = cells + self.add
        if (missing := np.isnan(inputs)).any():
            np.copyto(inputs, self.fills + self.add, where=missing)
        inputs *= self.multiply
        if self.scaling == "softmax":
            return 0.5 + 0.5 * np.tanh(0.5 * inputs)
        if self.scaling == "energy":
            lengths = np.sqrt(np.einsum("ij,ij->i", inputs, inputs))[:, None]
            np.divide(inputs, lengths, out=inputs, where=lengths > 0)
        return inputs

    def _expanded(self, cells: np.ndarray) -> np.ndarray:
        """One value an input, with NaN still standing for what is missing."""
        cells = cells[:, self.sources]
        hits = cells == self.categories
        _, first_inputs, column_of_input = np.unique(self.sources, return_index=True, return_inverse=True)
        known = np.logical_or.reduceat(hits, first_inputs, axis=1)[:, column_of_input]
        return np.where(self.categories == NUMBER, cells, np.where(known, hits, np.nan))


def _statistics(cells: np.ndarray, rows: int) -> tuple[float, float, float, float]:
    """The mean, deviation, lowest value and span of a column of so many rows, whose other cells hold that mean."""
    if not len(cells):
        return 0.0, 0.0, 0.0, 0.0
    lowest, span = cells.min(), np.ptp(cells)
    shares = (cells - lowest) / (span or 1)  # these keep the digits of columns that are huge, tiny or far from zero
    return lowest + shares.mean() * span, shares.std() * np.sqrt(len(cells) / rows) * span, lowest, span
