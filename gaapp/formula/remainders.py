"""Which whole formulas keep their remainders: those that drop none on the pairs.

A search truncates every division, since that is quick. What it shows is 9*x / 5 + 32, and not trunc(9*x / 5) + 32.
"""

from dataclasses import replace

import numpy as np

from gaapp.formula.expression.evaluation import whole_values
from gaapp.formula.expression.operators import DIVIDE, POWER
from gaapp.formula.expression.trees import Formula
from gaapp.formula.pairs import Pairs

FIRST_PAIRS = 32  # enough to turn down nearly every formula quickly
PAIRS_AT_ONCE = 8192


def with_remainders_kept(formula: Formula, pairs: Pairs) -> Formula:
    """The formula with ordinary division, if that changes none of its values on the pairs."""
    if not formula.truncates:
        return formula
    kept = replace(formula, keeps_fractions=True)
    if not {DIVIDE, POWER} & set(formula.codes):
        return kept
    later = [] if formula.starts else range(PAIRS_AT_ONCE, len(pairs), PAIRS_AT_ONCE)
    for rows in np.split(pairs.exact_inputs, [FIRST_PAIRS, *later]):
        if not np.array_equal(whole_values(formula, rows, strict=False), whole_values(kept, rows, strict=False)):
            return formula
    return kept


def holds_in_real(formula: Formula) -> bool:
    """Whether a whole formula also takes inputs that are not whole."""
    is_smooth = formula.keeps_fractions and not formula.starts and not formula.only_whole
    return is_smooth and formula.fits(len(formula.codes))
