"""The test of a formula for a table: on rows that the search never saw, beside a linear fit."""

from dataclasses import dataclass

import numpy as np

from gaapp.evolution.streams import Purpose, stream
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.numbers import as_float
from gaapp.formula.expression.trees import Formula
from gaapp.formula.measured.fit import r_squared
from gaapp.formula.pairs import Pairs
from gaapp.settings.formula import FormulaSettings

_SHARE = 0.2
_FEWEST_ROWS, _FEWEST_INPUTS = 100, 3  # of a table. With fewer inputs, the plot is a better test.


@dataclass(frozen=True)
class HeldOut:
    """R² on the test rows, of the formula and of a linear fit, each fitted to the other rows. None is no value."""

    rows: int
    r2: float | None
    linear_r2: float | None


def held_out_rows(pairs: Pairs, settings: FormulaSettings) -> np.ndarray:
    """Whether each row is for the test. Rows with the same inputs stay together, and none lacks an input."""
    if pairs.complete is not pairs:
        is_test = np.zeros(len(pairs), bool)
        is_test[~pairs.filled] = held_out_rows(pairs.complete, settings)
        return is_test
    is_table = len(pairs) >= _FEWEST_ROWS and len(pairs.names) >= _FEWEST_INPUTS
    share = _SHARE * is_table if settings.test_share is None else settings.test_share
    if not share or settings.method != "guided" or pairs.in_order().is_sequence:
        return np.zeros(len(pairs), bool)
    groups = pairs.first_with_same_input
    firsts = stream(settings.seed, Purpose.SPLIT).permutation(np.unique(groups))
    return np.isin(groups, firsts[: int(share * len(firsts))])


def held_out_scores(formula: Formula, pairs: Pairs, is_test: np.ndarray) -> HeldOut:
    test = pairs[is_test]
    inputs = test.exact_inputs if formula.is_whole else test.inputs
    values = np.array([np.nan if each is None else as_float(each) for each in answers(formula, inputs, strict=False)])
    linear = linear_values(pairs[~is_test].complete, test.inputs)
    return HeldOut(len(test), r_squared(test.outputs, values), r_squared(test.outputs, linear))


@np.errstate(all="ignore")
def linear_values(pairs: Pairs, inputs: np.ndarray) -> np.ndarray:
    """The predictions for these inputs of a linear fit to the pairs."""
    centre, scale, mean = pairs.inputs.mean(axis=0), np.ptp(pairs.inputs, axis=0), pairs.outputs.mean()
    scale[scale == 0] = 1
    scaled = np.nan_to_num((pairs.inputs - centre) / scale)
    slopes = np.linalg.lstsq(scaled.T @ scaled, np.nan_to_num(scaled.T @ (pairs.outputs - mean)), 1e-12)[0]
    return mean + (inputs - centre) / scale @ slopes
