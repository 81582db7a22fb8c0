"""What formulas look like beside the pairs. No Qt, since it is worked out on a thread."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.numbers import as_float
from gaapp.formula.expression.trees import Formula
from gaapp.formula.measured.effects import logarithmic_steps
from gaapp.formula.pairs import Pairs

_POINTS = 240
_MOST_ROWS = 2000
_MARGIN = 0.04  # of the inputs' span, on each side


class Curve(NamedTuple):
    """For one input, values by input. For several, predicted by given."""

    x: np.ndarray
    y: np.ndarray


def curve_of(formula: Formula, pairs: Pairs, beyond: Sequence[float] = ()) -> Curve:
    """A formula's curve, as far as the pairs and the inputs `beyond` reach."""
    pairs = pairs.with_gaps_for(formula).complete
    if len(pairs.names) > 1:
        shown = pairs[_some_rows(pairs)]
        return Curve(shown.outputs, values_of(formula, shown.exact_inputs))
    inputs = _along(pairs, beyond, whole_steps=formula.is_whole or bool(formula.starts))
    return Curve(inputs.astype(float), values_of(formula, inputs[:, None]))


def _along(pairs: Pairs, beyond: Sequence[float], whole_steps: bool) -> np.ndarray:
    """The given inputs, so that a curve is seen to pass through its hits, and others between and just beyond them."""
    low, high = min([pairs.inputs.min(), *beyond]), max([pairs.inputs.max(), *beyond])
    margin = _MARGIN * (high - low) or 1
    between = np.linspace(low - margin, high + margin, _POINTS)
    given = pairs[_some_rows(pairs)]
    if whole_steps:
        return np.array(sorted({*map(round, between.tolist()), *given.exact_inputs[:, 0].tolist()}), object)
    between = np.r_[between, logarithmic_steps(given.inputs[:, 0], _POINTS // 2)]
    return np.union1d(between[(between >= 0) | (low < 0)], given.inputs[:, 0])  # no negative times or doses


def _some_rows(pairs: Pairs) -> np.ndarray:
    return np.linspace(0, len(pairs) - 1, min(len(pairs), _MOST_ROWS)).astype(int)


def values_of(formula: Formula, inputs: np.ndarray) -> np.ndarray:
    """Its value for each row, or NaN where it has none."""
    return np.array([np.nan if value is None else as_float(value) for value in answers(formula, inputs, strict=False)])
