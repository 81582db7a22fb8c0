"""How well each organism of a population does. Every figure has the organisms on its first axis."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.network.forward import Activation, Shape, activate, output_sums
from gaapp.network.problem import Problem, Sample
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
    totals: np.ndarray  # (organisms, 4, classes): squared errors, outputs, hits, calls

    @classmethod
    def of_population(
        cls, problem: Problem, shape: Shape, genes: np.ndarray, sample: Sample, checkpoint: Checkpoint = lambda: None
    ) -> "Tally":
        totals = np.zeros((len(genes), 4, problem.class_count))
        for organisms, block, sums in output_sums(shape, genes, sample.inputs, checkpoint):
            totals[organisms] += _totals(problem, shape.output, sums, sample.labels[block])
        return cls(problem, np.bincount(sample.labels, minlength=problem.class_count), totals)

    @classmethod
    def of_sums(cls, problem: Problem, output: Activation, sums: np.ndarray, labels: np.ndarray) -> "Tally":
        """From the last layer's sums, (organisms, outputs, rows), which are used up."""
        totals = _totals(problem, output, sums, labels).astype(float)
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
        weights = self.problem.class_weights
        errors = self.totals[:, 0] @ (weights / (weights @ self.sizes))
        return np.fmax(1 / np.maximum(errors, _SMALLEST_ERROR), 0)

    @property
    def accuracy(self) -> np.ndarray:
        return self.totals[:, 2].sum(axis=-1) / self.sizes.sum()

    @property
    def rates(self) -> Rates:
        return Rates.of(self.totals[:, 2], self.totals[:, 3], self.sizes)

    def overall(self, by_class: np.ndarray) -> np.ndarray:
        return overall(by_class, self.sizes, self.problem.positive)

    def score(self, metric: Metric) -> np.ndarray:
        """Higher is better. An undefined ratio counts as 0, and an organism that overflowed scores less still."""
        scores = self.fitness if metric == "1/mse" else self._counted_score(metric)
        return np.where(np.isnan(self.totals[:, 0].sum(axis=-1)), -1.0, scores)

    def _counted_score(self, metric: Metric) -> np.ndarray:
        if metric == "accuracy":
            return self.accuracy
        if metric.startswith("f"):
            recall_weight = float(metric[1:]) ** 2
            hits, calls = self.totals[:, 2], self.totals[:, 3]
            return self.overall((1 + recall_weight) * hits / np.maximum(recall_weight * self.sizes + calls, 1))
        rates = self.overall(np.fmax(self.rates, 0))
        named = dict(zip(("se", "sp", "pp", "np"), rates, strict=True), ac=self.accuracy)
        factors = [named[name] for name in metric.split("-")]
        return np.prod(factors, axis=0) ** (1 / len(factors))


def _totals(problem: Problem, output: Activation, sums: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = np.equal.outer(labels, np.arange(problem.class_count)).astype(sums.dtype)
    by_row = np.empty((len(sums), 3, len(labels)), sums.dtype)  # squared error, output, hit
    totals = np.empty((len(sums), 4, problem.class_count), sums.dtype)
    with np.errstate(all="ignore"):
        if problem.positive is None:
            totals[:, 3] = _fill_for_many_classes(by_row, problem, output, sums, labels)
        else:
            _fill_for_two_classes(by_row, problem, output, sums, labels)
        totals[:, :3] = (by_row.reshape(-1, len(labels)) @ members).reshape(len(sums), 3, -1)
    if problem.positive is not None:  # a class is called for its own hits and for the other's misses
        totals[:, 3] = totals[:, 2] + (members.sum(axis=0) - totals[:, 2])[:, ::-1]
    return totals


def _fill_for_two_classes(
    by_row: np.ndarray, problem: Problem, output: Activation, sums: np.ndarray, labels: np.ndarray
) -> None:
    outputs = by_row[:, 1] = activate(output, sums)[:, 0]
    by_row[:, 2] = (outputs > problem.settings.threshold) == (labels == problem.positive)
    outputs -= problem.class_targets[0, labels]
    np.square(outputs, out=by_row[:, 0])


def _fill_for_many_classes(
    by_row: np.ndarray, problem: Problem, output: Activation, sums: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Also returns how often each organism called each class."""
    organisms, classes, rows = sums.shape
    called = sums.argmax(axis=1)  # before the function, which rounds large sums to the same output
    outputs = activate(output, sums)
    by_row[:, 1] = outputs[:, labels, np.arange(rows)]
    by_row[:, 2] = called == labels
    outputs -= problem.class_targets[:, labels]
    by_row[:, 0] = np.einsum("ocr,ocr->or", outputs, outputs) / classes
    called += classes * np.arange(organisms)[:, None]
    return np.bincount(called.ravel(), minlength=organisms * classes).reshape(organisms, classes)
