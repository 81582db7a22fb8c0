"""The confidence band of a fitted curve: the delta method, corrected for the model's curvature.

The delta method takes the curve to be linear in its constants, which fails in the tail of a peak or a decay. So the
model is refitted to a few curves at the edge of the linear confidence region. The band follows these refits, and
only what they leave out is linear. It does not depend on how the constants are written, and is exact for a line.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.trees import Formula
from gaapp.formula.measured.noise import Measurements, with_derivatives

_DIRECTIONS = 8  # each is refitted both ways
_ITERATIONS = 10  # a refit starts close to its end


@dataclass(frozen=True)
class Refit:
    """A `step` of the constants to the edge of the linear region, and the `values` that really move the curve so."""

    step: tuple[float, ...]
    values: tuple[float, ...]


@np.errstate(all="ignore")
def refits_of(formula: Formula, rows: Measurements, region: np.ndarray) -> tuple[Refit, ...]:
    """`region` maps the unit sphere to the edge of the constants' linear confidence region."""
    if not region.any() or not np.isfinite(region).all():
        return ()
    values, derivatives = with_derivatives(formula, rows.inputs)
    refits = []
    for step in (side * region @ each for each in _spread_out(derivatives.T @ region) for side in (1, -1)):
        shift = step @ derivatives
        moved = replace(rows, outputs=values * np.exp(shift / values) if rows.relative else values + shift)
        refit = moved.best_fit(formula, iterations=_ITERATIONS)
        refits.append(Refit(tuple(step.tolist()), tuple(refit.fitted.values())))
    return tuple(refits)


@np.errstate(all="ignore")
def band_of(
    formula: Formula, inputs: np.ndarray, region: np.ndarray, refits: Sequence[Refit], relative: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The curve's values, and the low and high ends of their intervals. Relative noise works on logarithms."""
    values, derivatives = with_derivatives(formula, inputs)
    derivatives = derivatives / values if relative else derivatives
    below, above, covered = np.zeros((3, len(inputs)))
    for refit in refits:
        linear = refit.step @ derivatives
        curve = real_values(formula.with_values(dict(zip(formula.fitted, refit.values, strict=True))), inputs)
        shift = np.log(curve / values) if relative else curve - values
        shift = np.where(np.isnan(shift), linear, shift)
        below, above, covered = np.fmin(below, shift), np.fmax(above, shift), np.fmax(covered, linear)
    rest = np.nan_to_num(np.linalg.norm(derivatives.T @ region, axis=1) - covered, nan=math.inf, posinf=math.inf)
    shifts = np.array([below - np.maximum(rest, 0), above + np.maximum(rest, 0)])
    ends = np.where(values == 0, 0, values * np.exp(shifts)) if relative else values + shifts
    return values, ends.min(axis=0), ends.max(axis=0)


def _spread_out(vectors: np.ndarray) -> Iterator[np.ndarray]:
    """A few of these rows' directions, each the least parallel to those before it."""
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    directions = directions[np.isfinite(directions).all(axis=1)]
    nearness = np.zeros(len(directions))
    for _ in range(_DIRECTIONS):
        if nearness.min(initial=1) > 1 - 1e-9:
            return
        yield (chosen := directions[nearness.argmin()])
        nearness = np.maximum(nearness, abs(directions @ chosen))
