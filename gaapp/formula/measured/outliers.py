"""The rows that lie too far from a fitted curve to be noise."""

from statistics import NormalDist

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.trees import Formula
from gaapp.formula.measured.noise import Measurements, noise_kinds
from gaapp.student import t_quantile

_FALSE_ALARMS = 0.005  # the share of clean tables in which some row is marked as an outlier
_MOST_OUTLIERS = 0.1  # a share of the rows
_SUSPECT = 4  # times the median miss, which noise exceeds in one row of 150
_FEW_ROWS = 200
_PLAUSIBLE = 3.0  # of the log-likelihood: odds of 20 to 1


@np.errstate(all="ignore")
def outliers_of(formula: Formula, data: Measurements, constants: int) -> np.ndarray:
    """The rows that are too far off under the fit's own noise, and under each other kind that the rows allow."""
    outliers = _too_far(formula, data, constants)
    if not len(outliers) or data.errors is not None:
        return outliers
    others = np.delete(np.arange(len(data)), outliers)
    for kind, misfit in noise_kinds(data[others].best_fit(formula), data, others):
        if misfit < _PLAUSIBLE:
            outliers = np.intersect1d(outliers, _too_far(kind.best_fit(formula), kind, constants))
    return outliers


def beyond_counting(formula: Formula, data: Measurements, outliers: np.ndarray) -> np.ndarray:
    """Those of the outliers that are too far off for Poisson noise too, whose small counts have a long tail."""
    means = np.maximum(real_values(formula, data.inputs[outliers]), 0)
    deviations = 2 * abs(np.sqrt(data.outputs[outliers] + 1) - np.sqrt(means + 1))  # roots of counts scatter by 1/2
    return outliers[deviations > NormalDist().inv_cdf(1 - _FALSE_ALARMS / len(data) / 2)]


def _too_far(formula: Formula, data: Measurements, constants: int) -> np.ndarray:
    """The rows that are too far off for the scatter of the others, by Bonferroni's test."""
    sizes = abs(data.residuals(formula))
    worst = np.argsort(sizes)[::-1][: max(1, int(_MOST_OUTLIERS * len(sizes)))]
    worst = worst[sizes[worst] > _SUSPECT * np.median(sizes)]
    freedom = len(sizes) - len(worst) - constants
    if freedom < 3 or not len(worst):
        return worst[:0]
    others = data[np.delete(np.arange(len(data)), worst)]
    left = np.linalg.norm(others.residuals(others.best_fit(formula)))
    limit = t_quantile(1 - _FALSE_ALARMS / len(sizes), freedom) * left / np.sqrt(freedom)
    if len(data) > _FEW_ROWS:
        return np.sort(worst[sizes[worst] > limit])
    # Among few rows an outlier bends the fit toward itself, so each counts by what it adds to the others' error.
    with_each = (data[np.setdiff1d(np.arange(len(data)), worst[worst != row])] for row in worst)
    added = np.array([np.sum(each.residuals(each.best_fit(formula)) ** 2) - left**2 for each in with_each])
    return np.sort(worst[added > limit**2])
