"""Closer looks at a trained network: its ROC curves, what a threshold catches, and which columns matter to it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaapp.data.dataset import Dataset
from gaapp.evolution.run import Checkpoint
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.class_figures import area_under_curve
from gaapp.network.forward import activate
from gaapp.network.graph import Graph
from gaapp.network.model import Model, Network
from gaapp.network.sampling import fair_sample
from gaapp.network.wiring import used_columns

MOST_CURVE_POINTS = 1000

_SHUFFLING_WORK = 50_000_000  # signals worked out over all columns
_FEWEST_SHUFFLED_ROWS, _MOST_SHUFFLED_ROWS = 100, 5000
_MOST_SHUFFLES = 10


@dataclass(frozen=True, eq=False)
class RocCurve:
    """One class against the rest, from (0, 0) to (1, 1)."""

    code: int  # the index of the class
    false_positive_rates: np.ndarray
    true_positive_rates: np.ndarray
    auc: float


class ConfusionCounts(NamedTuple):
    """The rows of the positive class that a threshold catches and misses, and what it does with the others."""

    caught: int
    missed: int
    false_alarms: int
    cleared: int


@dataclass(frozen=True, eq=False)
class ClassProbabilities:
    """The probabilities of the positive class that a model gives to the rows in it and to the others, each sorted."""

    members: np.ndarray
    others: np.ndarray

    @classmethod
    def of(cls, model: Model, dataset: Dataset, rows: np.ndarray) -> "ClassProbabilities":
        probabilities, is_member = (
            model.outputs(model.logits(dataset.values, rows))[:, 0],
            dataset.codes[rows] == model.positive,
        )
        return cls(np.sort(probabilities[is_member]), np.sort(probabilities[~is_member]))

    def catch(self, threshold: float) -> ConfusionCounts:
        missed, cleared = (int(part.searchsorted(threshold, "right")) for part in (self.members, self.others))
        return ConfusionCounts(len(self.members) - missed, missed, len(self.others) - cleared, cleared)


def roc_curves(model: Model, dataset: Dataset, rows: np.ndarray) -> list[RocCurve]:
    """The positive class's curve, or one for each of many classes. A curve needs rows both in and out of its class."""
    codes, curves = dataset.codes[rows], []
    for code, scores in model.rankings(model.logits(dataset.values, rows)):
        is_member = codes == code
        if 0 < np.count_nonzero(is_member) < len(rows):
            levels = np.unique(scores)[::-1]
            levels = levels[np.linspace(0, len(levels) - 1, min(len(levels), MOST_CURVE_POINTS)).round().astype(int)]
            false_rates, true_rates = (_shares_reaching(levels, scores[part]) for part in (~is_member, is_member))
            curves.append(RocCurve(code, false_rates, true_rates, area_under_curve(scores, is_member)))
    return curves


def column_importance(
    model: Model, dataset: Dataset, rows: np.ndarray, checkpoint: Checkpoint = lambda: None
) -> np.ndarray:
    """Permutation importance: the balanced accuracy or R² that is lost when each column is shuffled among `rows`.

    The work is bounded: of many rows, a sample stands for them.
    """
    shape = model.network.shape
    columns = used_columns(model)
    signals = sum(shape.layers[1:]) + len(model.network.used_inputs) * isinstance(model.network, Graph)
    affordable = _SHUFFLING_WORK // (max(len(columns), 1) * signals)
    rng = stream(0, Purpose.REPORT)
    rows = fair_sample(dataset.strata, rows, min(max(affordable, _FEWEST_SHUFFLED_ROWS), _MOST_SHUFFLED_ROWS), rng)
    shuffles = [rng.permutation(len(rows)) for _ in range(min(max(affordable // len(rows), 1), _MOST_SHUFFLES))]
    shuffler = _Shuffler(model, dataset, rows)
    whole = shuffler.score(0, np.arange(len(rows)))
    losses = np.zeros(len(dataset.columns))
    for column in columns.tolist():
        for order in shuffles:
            checkpoint()
            losses[column] += whole - shuffler.score(column, order)
    return losses / len(shuffles)


class _Shuffler:
    """The score with one column shuffled. Of a dense first layer, only that column's share is worked out again."""

    def __init__(self, model: Model, dataset: Dataset, rows: np.ndarray) -> None:
        self.model, self.targets = model, dataset.targets[rows]
        self.by_length = model.preparation.scaling == "energy"
        preparation = replace(model.preparation, scaling="none") if self.by_length else model.preparation
        self.inputs = np.ascontiguousarray(preparation.apply(dataset.values, rows).T)
        self.squared_lengths = np.square(self.inputs).sum(axis=0)
        if isinstance(network := model.network, Network):
            first = network.matrices[0]
            self.biases, self.weights = first[:, :1], first[:, 1:]
            self.products = self.weights @ self.inputs
            self.later = Network(replace(network.shape, layers=network.shape.layers[1:]), network.weights[first.size :])

    def score(self, column: int, order: np.ndarray) -> float:
        """The balanced accuracy, or R²."""
        answers = self.model.answers(self._logits(self.model.preparation.sources == column, order))
        if self.model.scale:
            unit = self.model.scale.deviation
            return float(1 - np.mean(((answers - self.targets) / unit) ** 2) / (np.var(self.targets / unit) or 1))
        hits, sizes = np.bincount(self.targets, answers == self.targets), np.bincount(self.targets)
        return float(np.mean(hits[sizes > 0] / sizes[sizes > 0]))

    def _logits(self, own: np.ndarray, order: np.ndarray) -> np.ndarray:
        before = self.inputs[own]
        after = before[:, order]
        squared = self.squared_lengths + (after**2 - before**2).sum(axis=0) if self.by_length else np.ones(1)
        lengths = np.sqrt(np.where(squared > 0, squared, 1))
        if isinstance(graph := self.model.network, Graph):
            self.inputs[own] = after
            logits = graph.logits((self.inputs / lengths if self.by_length else self.inputs).T)
            self.inputs[own] = before
            return logits
        sums = (self.products + self.weights[:, own] @ (after - before)) / lengths + self.biases
        return self.later.logits(activate(self.later.shape.hidden, sums).T) if len(self.later.weights) else sums


def _shares_reaching(levels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.append(0.0, 1 - np.sort(scores).searchsorted(levels) / len(scores))
