"""What is drawn of a fit, in the window and in a figure."""

from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.measured.fit import Fit

_POINTS = 400
_MOST_REPEATED_ROWS = 2000


class Effect(NamedTuple):
    """The curve along one input with its band, while the others stay at their medians.

    `outputs` are the rows' as they would be at those medians: the curve plus each row's residual.
    """

    inputs: np.ndarray
    outputs: np.ndarray
    along: np.ndarray
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray


@np.errstate(all="ignore")
def effect_of(fit: Fit, column: int) -> Effect:
    rows = fit.rows
    given, medians = rows.inputs[:, column], np.quantile(rows.inputs, 0.5, axis=0, method="nearest")

    def at(along: np.ndarray) -> np.ndarray:
        return np.where(np.arange(len(medians)) == column, along[:, None], medians)

    along = np.union1d(np.linspace(given.min(), given.max(), _POINTS), logarithmic_steps(given, _POINTS // 2))
    own, moved = (real_values(fit.formula, inputs) for inputs in (rows.inputs, at(given)))
    outputs = (
        rows.outputs
        if fit.used == [column]
        else rows.outputs * moved / own
        if rows.relative
        else rows.outputs + moved - own
    )
    return Effect(given, outputs, along, *fit.band(at(along)))


def residuals_of(fit: Fit) -> tuple[np.ndarray, np.ndarray, str, str]:
    """The residuals by the one input or else by the predictions, and the two axes' labels."""
    rows, (first, *others) = fit.rows, fit.used
    across = real_values(fit.formula, rows.inputs) if others else rows.inputs[:, first]
    kind = "residual, %" if rows.relative else "residual" if rows.errors is None else "residual / error"
    label = f"predicted {fit.headings[-1]}" if others else fit.headings[first]
    return across, rows.residuals(fit.formula) * (100 if rows.relative else 1), label, kind


def replicate_means(inputs: np.ndarray, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Each input with the mean and standard deviation of its outputs, if most inputs were measured more than once."""
    if len(inputs) > _MOST_REPEATED_ROWS:
        return None
    places, groups, counts = np.unique(inputs, return_inverse=True, return_counts=True)
    if np.mean(counts > 1) <= 0.5:
        return None
    means = np.bincount(groups, outputs) / counts
    with np.errstate(all="ignore"):
        return places, means, np.sqrt(np.bincount(groups, (outputs - means[groups]) ** 2) / (counts - 1))


def spans_decades(values: np.ndarray, is_input: bool = False) -> bool:
    """Whether a logarithmic axis suits these: they are positive, and on a plain one most would crowd near zero.

    An input may also be zero, as the control among doses is.
    """
    values = values[values != 0] if is_input and values.any() else values
    return bool(values.min() > 0 and np.median(values) < 0.08 * values.max() and values.max() > 100 * values.min())


def place_of_zero(values: np.ndarray) -> float | None:
    """Where a zero among these stands on a logarithmic axis: a decade below the least of the others."""
    return float(values[values > 0].min()) / 10 if (values == 0).any() and (values > 0).any() else None


def logarithmic_steps(values: np.ndarray, count: int) -> np.ndarray:
    """Points at which a curve is smooth on a logarithmic axis of these values."""
    positive = values[values > 0]
    return np.geomspace(place_of_zero(values) or positive.min(), positive.max(), count) if len(positive) else positive
