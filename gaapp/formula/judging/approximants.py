"""Telling a law from an approximant: enough fitted numbers bring any smooth formula within the tolerance of a hit."""

from dataclasses import replace

import numpy as np

from gaapp.formula.expression.constants import number_bits
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.numbers import RELATIVE_TOLERANCE
from gaapp.formula.expression.trees import Formula
from gaapp.formula.pairs import Pairs

_LONG_BITS = 20.0  # five digits
_MOST_LONG = 3  # numbers. So few cannot follow another curve for nine digits.
_MOST_PAIRS = 1000
_PRECISION = 5e-12  # of the outputs' size: what arithmetic and twelve digits leave of a law
_NUDGE = 1e-7  # the relative step of a finite difference


@np.errstate(all="ignore")
def is_approximant(formula: Formula, pairs: Pairs) -> bool:
    """Whether it has many long numbers, and even their best fit misses the outputs by more than they were rounded."""
    constants = np.array([] if formula.is_whole or formula.starts else formula.constants, float)
    if len({abs(each) for each in constants if each and number_bits(abs(each)) > _LONG_BITS}) <= _MOST_LONG:
        return False
    pairs = pairs[:: 1 + len(pairs) // _MOST_PAIRS]
    sizes = abs(pairs.outputs)
    rounding = (pairs.tolerance - RELATIVE_TOLERANCE * sizes).clip(0) + _PRECISION * (sizes + sizes.mean())

    def misses(numbers: np.ndarray) -> np.ndarray:
        values = real_values(replace(formula, constants=tuple(numbers.tolist())), pairs.inputs)
        return np.nan_to_num((pairs.outputs - values) / rounding, posinf=0, neginf=0)

    nudges = np.diag(_NUDGE * constants)[constants % 1 != 0]
    slopes = np.array([misses(constants + each) - misses(constants - each) for each in nudges], ndmin=2).T
    left = misses(constants)
    if slopes.size:  # one step of Gauss–Newton undoes the rounding of its numbers
        left -= slopes @ np.linalg.lstsq(slopes, left, rcond=None)[0]
    return bool(np.mean(left**2) > 1)
