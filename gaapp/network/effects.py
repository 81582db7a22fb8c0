"""Which way each column moves a network's answers: partial dependence (Friedman, 2001)."""

from dataclasses import dataclass

import numpy as np

from gaapp.data.dataset import Dataset
from gaapp.evolution.run import Checkpoint
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.model import Model
from gaapp.phrases import shortened

_QUANTILES = np.linspace(0.05, 0.95, 9)
_MOST_CATEGORIES = 12
_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 200, 20, 50_000  # in the sample that a curve is the mean of
_ONE_WAY = 0.7  # of a curve's ups and downs, which must go one way for it to count as rising or falling
_CANCELLED = 0.25  # a mean curve with less than this share of the rows' own ranges says nothing of them


@dataclass(frozen=True, eq=False)
class PartialDependence:
    """The mean answer when one column is set to each of `levels`, and the others stay as they are."""

    levels: np.ndarray  # rising values of the column, or indices of its commonest categories
    curves: np.ndarray  # (levels, outputs): the number, or the chance of each class that has an output
    words: str  # such as "lowers it" or "high: virginica"


def column_effect(
    model: Model, dataset: Dataset, rows: np.ndarray, column: int, checkpoint: Checkpoint = lambda: None
) -> PartialDependence:
    """Over the column's usual values among `rows`."""
    cells, categories = dataset.values[rows, column], dataset.columns[column].categories
    cells = cells[~np.isnan(cells)]
    if categories:
        kinds, counts = np.unique(cells, return_counts=True)
        levels = np.sort(kinds[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]])
    else:
        levels = np.unique(np.quantile(cells, _QUANTILES, method="nearest")) if len(cells) else cells
        levels = levels if len(levels) > 1 else np.unique(cells)[:: max(len(np.unique(cells)) - 1, 1)]
    if len(levels) < 2:
        return PartialDependence(levels, np.zeros((len(levels), len(model.output_names))), "")
    count = min(len(rows), _MOST_ROWS, max(_MOST_CELLS // model.preparation.inputs, _FEWEST_ROWS))
    varied = np.tile(dataset.values[stream(0, Purpose.REPORT).choice(rows, count, replace=False)], (len(levels), 1))
    varied[:, column] = levels.repeat(count)
    logits = model.logits(varied, checkpoint=checkpoint)
    answers = (model.answers(logits)[:, None] if model.scale else model.probabilities(logits)).reshape(
        len(levels), count, -1
    )
    names = [shortened(categories[int(level)], 20) for level in levels] if categories else []
    curves = answers.mean(axis=1)
    return PartialDependence(
        levels, curves if model.positive is None else curves[:, [model.positive]], _words(model, answers, names)
    )


def _words(model: Model, answers: np.ndarray, categories: list[str]) -> str:
    """From the (levels, rows, classes) chances, or the numbers."""
    curves = answers.mean(axis=1)
    ranges, own_ranges = np.ptp(curves, axis=0), np.ptp(answers, axis=0).mean(axis=0)
    if not own_ranges.any():
        return ""
    if ranges.max() < _CANCELLED * own_ranges.max():
        return "depends on other columns"
    moved = int(ranges.argmax()) if model.positive is None else model.positive
    curve, name = curves[:, moved], shortened(str((model.classes or model.output_names)[moved]), 24)
    if categories:
        best = categories[curve.argmax()]
        return f"{best}: {name}" if model.classes else f"highest for {best}"
    rise, travel = curve[-1] - curve[0], abs(np.diff(curve)).sum()
    if abs(rise) >= _ONE_WAY * travel:
        if model.classes:
            return f"{'high' if rise > 0 else 'low'}: {name}"
        return "raises it" if rise > 0 else "lowers it"
    peak, dip = 2 * curve.max() - curve[0] - curve[-1], curve[0] + curve[-1] - 2 * curve.min()
    if max(peak, dip) < _ONE_WAY * travel:
        return "up and down"
    if model.classes:
        return f"{'middle' if peak > dip else 'either end'}: {name}"
    return f"{'peaks' if peak > dip else 'dips'} in the middle"
