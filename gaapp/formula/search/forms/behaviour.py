"""How a fitted form behaves between the rows and some way beyond them, in bits."""

import math

import numpy as np

from gaapp.formula.expression.forms import BRACKET, SHAPES, WAVES
from gaapp.formula.judging.cost import origin_bits
from gaapp.formula.prices import PART_CYCLE_BITS, POLE_BITS, TURN_BITS, UNSEEN_BITS, WILD_BITS
from gaapp.formula.search.forms.flat import Flat
from gaapp.formula.search.forms.rows import Rows

_KNOTS, _PROBES = 256, 48
_BEYOND = 0.5  # how far past the rows a form is followed, as a share of an input's range
_FEWEST_SHOWING = 2  # rows on each side of a peak, a step or a knee


class Probes:
    """Some of the rows, points between them, and points beyond."""

    def __init__(self, rows: Rows) -> None:
        columns, self._is_curve = rows.columns, len(rows.columns) == 1
        low, high = columns.min(axis=1), columns.max(axis=1)
        self._distances = np.nan_to_num(np.maximum(low, -high) / (high - low), posinf=0).tolist()
        knots = np.unique(columns, axis=1)
        self._levels = knots.shape[1]
        knots = knots[:, np.linspace(0, self._levels - 1, min(self._levels, _KNOTS)).astype(int)]
        if self._is_curve:
            steps = np.linspace(0, knots.shape[1] - 1, _PROBES)
            between = np.r_[np.linspace(low[0], high[0], _PROBES), np.interp(steps, range(knots.shape[1]), knots[0])]
            between, beyond = between[None], np.linspace(high, high + _BEYOND * (high - low), _PROBES).T
        else:
            between, beyond = knots[:, :1], _pushed_out(columns, np.flatnonzero(np.array(rows.levels) > 2))
        self._columns = np.ascontiguousarray(np.hstack([knots, between, beyond]))
        self._knots, self._within = knots.shape[1], knots.shape[1] + between.shape[1]
        self._middle, self._range = (rows.targets.max() + rows.targets.min()) / 2, np.ptp(rows.targets) + 1e-9

    def bits(self, flat: Flat) -> float:
        traced = flat.trace(self._columns)
        values, within = traced[-1], self._within
        signs = np.sign(traced[flat.divisors])
        crosses = (signs * signs[:, within - 1 : within] < 0).any(axis=0)
        reach = abs(values - self._middle) / self._range
        bits = sum(self._shape_bits(shape, traced[place, : self._knots]) for shape, place in flat.arguments)
        bits += origin_bits(flat.form, self._distances)
        if crosses[:within].any() or not reach[:within].max() < 1:
            return bits + POLE_BITS
        if crosses.any() or not reach.max() < (math.inf if self._is_curve else 2):
            return bits + WILD_BITS
        if not self._is_curve or any(shape in WAVES for shape, _ in flat.arguments):
            return bits
        steps = np.diff(values[within:])
        return bits + TURN_BITS * bool(min(steps.clip(min=0).sum(), -steps.clip(max=0).sum()) > 0.01 * self._range)

    def _shape_bits(self, shape: str, z: np.ndarray) -> float:
        if shape != BRACKET and ((z == z.min()) | (z == z.max())).all():  # two values show no shape
            return math.inf
        if shape in WAVES:  # the more cycles, the more frequencies there were to choose from
            cycles = (z.max() - z.min()) / (2 * math.pi)
            return math.inf if not cycles < self._levels / 2 else math.log2(cycles) if cycles >= 1 else PART_CYCLE_BITS
        if not SHAPES[shape].has_centre:
            return 0.0
        near = z[abs(z) < 2.5] if SHAPES[shape].has_rate else z
        sides = min((z < 0).sum(), (z > 0).sum())
        return UNSEEN_BITS * bool(sides < _FEWEST_SHOWING or len(near) <= _FEWEST_SHOWING)


def _pushed_out(columns: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """The rows with the extremes of each input, with that input further out. A positive one stays positive."""
    probes = [columns[:, :1]]
    for column in inputs:
        order = columns[column].argsort()
        lowest, highest = columns[:, order[:2]], columns[:, order[-2:]]
        low, room = lowest[column, 0], _BEYOND / 2 * np.ptp(columns[column])
        lowest[column] = max(low - room, low * (1 - _BEYOND)) if low >= 0 else low - room
        highest[column] += room
        probes += [lowest, highest]
    return np.hstack(probes)
