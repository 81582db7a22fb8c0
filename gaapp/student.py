"""Student's t distribution, and the paired test."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

FEWEST_PAIRS = 5  # with fewer, chance alone wins every one of them more than 5% of the time

_MANY = 200  # degrees of freedom, from which Fisher's expansion is good to six digits


@lru_cache(maxsize=256)
def t_quantile(share: float, freedom: int) -> float:
    """The t within ± which that share of the distribution lies. Infinite with no degrees of freedom."""
    if freedom >= _MANY:
        z = NormalDist().inv_cdf((1 + share) / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    if freedom < 1:
        return math.inf
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < share else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def is_clear_lead(leads: np.ndarray, overlap: float = 0.0) -> bool:
    """Whether the mean of paired leads is above zero, by a two-sided t-test at 5%.

    `overlap` is Nadeau and Bengio's correction for splits that share rows: the test rows over the others.
    """
    if len(leads) < FEWEST_PAIRS and np.allclose(leads, leads[0]):  # a few counts often agree, and show no spread
        return False
    error = math.sqrt(leads.var(ddof=1) * (1 / len(leads) + overlap))
    return bool(leads.mean() > t_quantile(0.95, len(leads) - 1) * error)


def _share_within(angle: float, freedom: int) -> float:
    """The share within ± sqrt(freedom) * tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    total, term = 0.0, math.cos(angle) ** (freedom % 2)
    for power in range(freedom % 2, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / math.pi * (angle + math.sin(angle) * total) if freedom % 2 else math.sin(angle) * total
