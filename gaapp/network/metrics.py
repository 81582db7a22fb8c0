"""How well each organism of a population does. Every figure has the organisms on its first axis."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gaapp.network.forward import Activation
from gaapp.network.problem import Problem
from gaapp.network.scoring import Answers
from gaapp.settings.network import Metric

_SMALLEST_ERROR = 1e-12  # keeps the fitness of a perfect organism finite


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


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over the rows of each class, from which every metric follows."""

    problem: Problem
    sizes: np.ndarray  # rows of each class
    totals: np.ndarray  # (organisms, 4, classes), from a `Scorer`

    @classmethod
    def of_sums(cls, problem: Problem, output: Activation, sums: np.ndarray, labels: np.ndarray) -> "Tally":
        """From the last layer's sums, (organisms, outputs, rows), which are used up."""
        totals = Answers.of(problem, labels).totals(output, sums)[:, 0].astype(float)
        return cls(problem, np.bincount(labels, minlength=problem.class_count), totals)

    def __add__(self, other: "Tally") -> "Tally":
        """The same organisms over the rows of both."""
        return Tally(self.problem, self.sizes + other.sizes, self.totals + other.totals)

    def __getitem__(self, organisms: slice | np.ndarray | list[int]) -> "Tally":
        return Tally(self.problem, self.sizes, self.totals[organisms])

    @property
    def mean_outputs(self) -> np.ndarray:
        """For each class, the mean of the single output, or else of the class's own. NaN where it has no rows."""
        return self.totals[:, 1] / np.where(self.sizes, self.sizes, np.nan)

    @property
    def fitness(self) -> np.ndarray:
        """1 ÷ the mean squared error, with classes weighted as the problem says; 0 where outputs overflowed."""
        return np.fmax(self._inverse_error, 0)

    @property
    def accuracy(self) -> np.ndarray:
        return self.totals[:, 2].sum(axis=-1) / self.sizes.sum()

    @property
    def rates(self) -> Rates:
        return Rates.of(*self._hits_and_calls, self.sizes)

    def overall(self, by_class: np.ndarray) -> np.ndarray:
        return overall(by_class, self.sizes, self.problem.positive)

    def score(self, metric: Metric) -> np.ndarray:
        """Higher is better. An undefined ratio counts as 0, and an organism that overflowed scores less still."""
        if metric == "1/mse":
            return np.fmax(self._inverse_error, -1)
        return np.where(np.isnan(self._inverse_error), -1.0, self._counted_score(metric))

    @cached_property
    def _inverse_error(self) -> np.ndarray:
        weights = self.problem.class_weights
        return float(weights.dot(self.sizes)) / np.maximum(self.totals[:, 0].dot(weights), _SMALLEST_ERROR)

    @property
    def _hits_and_calls(self) -> tuple[np.ndarray, np.ndarray]:
        hits = self.totals[:, 2]
        if self.problem.positive is None:
            return hits, self.totals[:, 3]
        return hits, hits + (self.sizes - hits)[:, ::-1]  # a class is also called for the other's misses

    def _counted_score(self, metric: Metric) -> np.ndarray:
        if metric == "accuracy":
            return self.accuracy
        if metric.startswith("f"):
            recall_weight = float(metric[1:]) ** 2
            hits, calls = self._hits_and_calls
            return self.overall((1 + recall_weight) * hits / np.maximum(recall_weight * self.sizes + calls, 1))
        rates = self.overall(np.fmax(self.rates, 0))
        named = dict(zip(("se", "sp", "pp", "np"), rates, strict=True), ac=self.accuracy)
        factors = [named[name] for name in metric.split("-")]
        return np.prod(factors, axis=0) ** (1 / len(factors))
