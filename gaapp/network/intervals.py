"""95% intervals of scores: Wilson's for shares, and the delta method's for errors. Both allow for groups of rows."""

import math

import numpy as np

from gaapp.student import t_quantile

_Z = 1.959964


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    pull = _Z**2 / rows
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max((share + pull / 2 - half) / (1 + pull), 0.0), min((share + pull / 2 + half) / (1 + pull), 1.0)


def log_interval(influences: np.ndarray, groups: np.ndarray | None, normal_variance: float) -> float:
    """The factor by which a positive figure may be off, from each row's influence on its logarithm. 0 if unknown.

    Few rows understate the influences' variance, so it is at least the one that normal errors would give.
    """
    influences = influences - influences.mean()
    sums = influences if groups is None else np.bincount(np.unique(groups, return_inverse=True)[1], influences)
    if (count := len(sums)) < 3:
        return 0.0
    variance = max(sums @ sums * count / (count - 1) / len(influences), min(normal_variance, 4)) / len(influences)
    return math.exp(t_quantile(0.95, count - 1) * math.sqrt(variance))


def design_effect(weights: np.ndarray, groups: np.ndarray, correlation: float) -> float:
    """How many times its groups, with that correlation among their rows, multiply the variance of a weighted mean."""
    alone = weights @ weights
    return float(1 + correlation * (np.sum(np.bincount(groups, weights) ** 2) / alone - 1)) if alone else 1.0
