"""Predictions backwards: the inputs at which a curve has a given output."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gaapp.evolution.threads import one_blas_thread
from gaapp.formula.expression.domain import conditions
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.measured.constants import interval_text
from gaapp.formula.measured.fit import Fit

_POINTS = 1500  # at which crossings are sought among the rows, and half as many on each side
_FARTHEST = 1e4  # spans of the rows
_MOST_STEPS = 100  # towards a root, of which a smooth curve takes about five
_EPSILON = 1e-15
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


@one_blas_thread()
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
    """For each output, the inputs at which a line of the band passes through it."""
    heights = line(grid)
    least, most = np.minimum(heights[:-1], heights[1:]), np.maximum(heights[:-1], heights[1:])
    cells = [np.flatnonzero((least <= output) & (output <= most) & (least < most)) for output in outputs]
    owners, cell = np.repeat(np.arange(len(outputs)), [*map(len, cells)]), np.concatenate([np.empty(0, int), *cells])
    ends = np.array([cell, cell + 1])
    inputs, misses = _false_position(line, outputs[owners], grid[ends], heights[ends] - outputs[owners])
    is_root = abs(misses) <= 1e-6 * (most - least)[cell] + 1e-14 * abs(outputs[owners])  # and no pole
    roots = np.where(is_root, [float(f"{each:.12g}") for each in inputs.tolist()], np.nan)
    parts = np.split(roots, np.cumsum([*map(len, cells)])[:-1]) if cells else []
    return [np.unique(each[~np.isnan(each)]) for each in parts]


def _false_position(
    line: Callable[[np.ndarray], np.ndarray], outputs: np.ndarray, brackets: np.ndarray, misses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The input within each bracket that gives each output, and its miss, by the Illinois method.

    `brackets` and their `misses` are (2, outputs), and are narrowed in place. The second end is the latest.
    """
    is_first_root = misses[0] == 0
    brackets[1, is_first_root], misses[1, is_first_root] = brackets[0, is_first_root], 0
    for _ in range(_MOST_STEPS):
        is_open = abs(brackets[1] - brackets[0]) > _EPSILON * abs(brackets[1])
        if not len(going := np.flatnonzero(is_open & (abs(misses[1]) > _EPSILON * abs(outputs)))):
            break
        (old, last), (old_miss, last_miss) = brackets[:, going], misses[:, going]
        share = last_miss / (last_miss - old_miss)
        is_steep = ~((share > 0) & (share < 1))  # an end is infinite, or as good as
        new = last + np.where(is_steep, 0.5, share) * (old - last)
        miss = line(new) - outputs[going]
        has_passed = (miss < 0) != (last_miss < 0)
        brackets[:, going] = np.where(has_passed, last, old), new
        misses[:, going] = np.where(has_passed, last_miss, old_miss / 2), miss
    return brackets[1], misses[1]
