"""Knowing when there is nothing left to find: the errors of the best formula are plain noise."""

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.cost import noise_misfit
from gaapp.formula.judging.sample import Sample
from gaapp.formula.search.real.surface import standardise

LEAST_ROWS = 12  # fewer cannot show a pattern in the errors
_MOST_UNEXPLAINED = 0.2  # of the outputs' spread: wild swings that no formula follows yet look like noise too
_MOST_UNEXPLAINED_OF_A_CURVE = 0.7  # along one input, the periodogram has already shown any swings
_CHANCE = 3.3  # standard errors
_NEIGHBOURS = 3  # of each row, whose errors are compared with its own


@np.errstate(all="ignore")
def leaves_only_noise(formula: Formula, sample: Sample) -> bool:
    """Whether its errors are small, follow no input, and tell nothing of the errors at neighbouring rows."""
    predicted = real_values(formula, sample.columns.T, strict=False)
    misfit = noise_misfit(sample, predicted)
    errors = (sample.targets - predicted)[misfit.trusted]
    is_curve = len(sample.columns) == 1 and len(errors) >= LEAST_ROWS
    most = _MOST_UNEXPLAINED_OF_A_CURVE if is_curve else _MOST_UNEXPLAINED
    is_close = bool(errors.std() < most * sample.targets[misfit.trusted].std())
    if len(errors) < LEAST_ROWS or not is_close:
        return is_close
    errors = standardise(errors * sample.weights(misfit, predicted)[misfit.trusted])
    axes = np.vstack([sample.columns, predicted])[:, misfit.trusted]
    ranks = np.array([standardise((axis < axis[:, None]).sum(axis=1)) for axis in axes])
    curves = np.linalg.qr(np.stack([ranks**power for power in range(4)], axis=-1)).Q[..., 1:]
    distances = sum((rank - rank[:, None]) ** 2 for rank in ranks) + np.diag(np.full(len(errors), np.inf))
    nearby = errors[np.argsort(distances, axis=1, kind="stable")[:, :_NEIGHBOURS]].sum(axis=1)
    correlation = errors @ nearby / np.sqrt(2 * _NEIGHBOURS * len(errors))
    return bool(max(correlation, abs(errors @ curves).max()) < _CHANCE)
