"""Predictions backwards: the inputs at which a curve has a given output."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.domain import conditions
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.measured.constants import interval_text
from gaapp.formula.measured.fit import Fit

_POINTS = 1500  # at which crossings are sought among the rows, and half as many on each side
_FARTHEST = 1e4  # spans of the rows
_HALVINGS = 50
_MOST_SPELLED = 4


class InversePrediction(NamedTuple):
    """An input, and its 95% interval: where the curve's band holds the output. An end may be infinite."""

    value: float
    low: float
    high: float
    beyond: bool  # whether it is outside the rows' range

    def __str__(self) -> str:
        return interval_text(*self[:3]) + ", beyond the rows" * self.beyond


def solutions_text(found: list[InversePrediction]) -> str:
    more = f" or {len(found) - _MOST_SPELLED:,} more" * (len(found) > _MOST_SPELLED)
    return " or ".join(map(str, found[:_MOST_SPELLED])) + more or "no input"


def solutions(fit: Fit, outputs: np.ndarray, column: int, others: np.ndarray) -> list[list[InversePrediction]]:
    """For each output, all that lie within the range of that input, or else the nearest beyond it.

    `others` is a row with the values of the other inputs.
    """
    low, high = fit.ranges[column]
    outside = (high - low or abs(high) or 1) * np.geomspace(1e-3, _FARTHEST, _POINTS // 2)
    within = np.linspace(low, high, _POINTS), low + (high - low) * np.geomspace(1e-12, 1, _POINTS)
    to_zero = low * np.geomspace(1e-12, 1, 100)  # where a curve often begins
    grid = np.unique(np.r_[low - outside, to_zero, 0, *within, high + outside])

    def rows(along: np.ndarray) -> np.ndarray:
        return np.where(np.arange(len(others)) == column, along[:, None], others)

    def height(line: int, along: np.ndarray) -> np.ndarray:
        return fit.band(rows(along))[line] if line else real_values(fit.formula, rows(along))

    for divisor in (node for kind, node in conditions(fit.formula.tree, False) if kind == "is not zero"):
        signs = np.sign(real_values(fit.formula.with_tree(divisor), rows(grid)))
        branch = np.cumsum(np.r_[0, signs[1:] != signs[:-1]])  # past a pole, the curve says nothing of the rows
        grid = grid[np.isin(branch, branch[(low <= grid) & (grid <= high)])]

    found = []
    on_curve, *on_edges = (_crossings(partial(height, line), grid, outputs) for line in range(3))
    limits = height(0, grid[[0, -1]])
    for output, roots, *edges in zip(outputs, on_curve, *on_edges, strict=True):
        if output in limits:  # only rounding makes a curve reach its asymptote
            roots = roots[(low <= roots) & (roots <= high)]
        ends = np.r_[-np.inf, *edges, np.inf]
        distances = np.maximum(np.maximum(low - roots, roots - high) - 1e-9 * (high - low), 0)
        nearest = np.flatnonzero(distances == distances.min(initial=np.inf))
        found.append(
            [
                InversePrediction(
                    root, float(ends[ends <= root].max()), float(ends[ends >= root].min()), bool(distances[place])
                )
                for place, root in zip(nearest, roots[nearest].tolist(), strict=True)
            ]
        )
    return found


@np.errstate(all="ignore")
def _crossings(line: Callable[[np.ndarray], np.ndarray], grid: np.ndarray, outputs: np.ndarray) -> list[np.ndarray]:
    """For each output, the inputs at which a line of the band passes through it, by bisection."""
    heights = line(grid)
    least, most = np.minimum(heights[:-1], heights[1:]), np.maximum(heights[:-1], heights[1:])
    cells = [np.flatnonzero((least <= output) & (output <= most) & (least < most)) for output in outputs]
    owners, cell = np.repeat(np.arange(len(outputs)), [*map(len, cells)]), np.concatenate([np.empty(0, int), *cells])
    left, right, rises = grid[cell], grid[cell + 1], heights[cell + 1] > heights[cell]
    for _ in range(_HALVINGS):
        middle = (left + right) / 2
        is_before = (line(middle) < outputs[owners]) == rises
        left, right = np.where(is_before, middle, left), np.where(is_before, right, middle)
    tolerance = 1e-6 * (most - least)[cell] + 1e-14 * abs(outputs[owners])
    is_root = abs(line(right) - outputs[owners]) <= tolerance  # and no pole
    roots = np.where(is_root, [float(f"{each:.12g}") for each in right], np.nan)
    parts = np.split(roots, np.cumsum([*map(len, cells)])[:-1]) if cells else []
    return [np.unique(each[~np.isnan(each)]) for each in parts]
