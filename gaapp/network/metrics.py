"""The metrics of classifiers, for whole populations at once."""

import math
from dataclasses import dataclass
from typing import NamedTuple, SupportsFloat

import numpy as np

from gaapp.caching import cached_property
from gaapp.network.objective import NamedFigures
from gaapp.settings.network import Metric

SMALLEST_ERROR = 1e-12  # keeps the fitness of a perfect organism finite


class Rates(NamedTuple):
    """(..., classes) arrays, each class against the rest. NaN is a ratio with nothing under it."""

    sensitivity: np.ndarray
    specificity: np.ndarray
    positive_predictive_value: np.ndarray
    negative_predictive_value: np.ndarray

    @classmethod
    def of(cls, hits: np.ndarray, calls: np.ndarray, sizes: np.ndarray) -> "Rates":
        """From each class's rows that were recognised, rows that were given its name, and rows in all."""
        rows = sizes.sum()
        rightly_rejected = rows - sizes - calls + hits
        with np.errstate(invalid="ignore"):
            return cls(hits / sizes, rightly_rejected / (rows - sizes), hits / calls, rightly_rejected / (rows - calls))


def overall(by_class: np.ndarray, sizes: np.ndarray, positive: int | None) -> np.ndarray:
    """The positive class's figure, or else the mean over the classes that have rows."""
    return by_class[..., sizes > 0].mean(axis=-1) if positive is None else by_class[..., positive]


def defined(figure: SupportsFloat) -> float | None:
    return None if math.isnan(figure) else float(figure)


@dataclass(frozen=True, eq=False)
class ClassTotals:
    """The `Totals` of classes.

    `sums` are (organisms, 4, classes): over each class's rows the squared errors, its own outputs and the hits; and,
    where there are more than two classes, how often each was called.
    """

    NAMES = ("sensitivity", "specificity", "accuracy")

    sums: np.ndarray
    sizes: np.ndarray  # rows of each class
    positive: int | None
    metric: Metric
    balanced: bool  # whether every class counts the same in the error

    @property
    def mean_outputs(self) -> np.ndarray:
        return self.sums[:, 1] / np.where(self.sizes, self.sizes, np.nan)

    @cached_property
    def fitness(self) -> np.ndarray:
        weights = 1 / np.maximum(self.sizes, 1) if self.balanced else np.ones(len(self.sizes))
        return np.fmax(weights.dot(self.sizes) / np.maximum(self.sums[:, 0].dot(weights), SMALLEST_ERROR), 0)

    @cached_property
    def score(self) -> np.ndarray:
        """The chosen metric. An undefined ratio counts as 0."""
        return np.where(self.fitness > 0, self.fitness if self.metric == "1/mse" else self._counted_score(), -1.0)

    def headline(self, organism: int = 0) -> NamedFigures:
        return {"accuracy": float(self._accuracy[organism])}

    def figures(self, organism: int = 0) -> NamedFigures:
        rates = overall(np.array(self._rates[:2])[:, organism], self.sizes, self.positive)
        return dict(zip(self.NAMES, map(defined, (*rates, self._accuracy[organism])), strict=True))

    @property
    def _accuracy(self) -> np.ndarray:
        return self.sums[:, 2].sum(axis=-1) / self.sizes.sum()

    @property
    def _calls(self) -> np.ndarray:
        hits = self.sums[:, 2]  # of two classes, each is also called for the other's misses
        return self.sums[:, 3] if self.positive is None else hits + (self.sizes - hits)[:, ::-1]

    @property
    def _rates(self) -> Rates:
        return Rates.of(self.sums[:, 2], self._calls, self.sizes)

    def _counted_score(self) -> np.ndarray:
        if self.metric == "accuracy":
            return self._accuracy
        if self.metric.startswith("f"):
            beta_squared = float(self.metric[1:]) ** 2
            by_class = (1 + beta_squared) * self.sums[:, 2] / np.maximum(beta_squared * self.sizes + self._calls, 1)
            return overall(by_class, self.sizes, self.positive)
        rates = overall(np.fmax(self._rates, 0), self.sizes, self.positive)
        named = dict(zip(("se", "sp", "pp", "np"), rates, strict=True), ac=self._accuracy)
        factors = [named[name] for name in self.metric.split("-")]
        return np.prod(factors, axis=0) ** (1 / len(factors))
