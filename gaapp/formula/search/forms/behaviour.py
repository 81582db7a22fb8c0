"""How a fitted form behaves between the rows and some way beyond them, in bits."""

import math
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.forms import BRACKET, PEAKS, SHAPES, WAVES
from gaapp.formula.judging.cost import Flaw, behaviour_bits
from gaapp.formula.search.forms.flat import Flat
from gaapp.formula.search.forms.rows import Rows

_KNOTS = 256
_SPIKE = 0.25  # of the outputs' range: how far a curve may leave its values at the rows on either side
_BEYOND = 0.5  # how far past the rows a form is followed, as a share of an input's range
_FEWEST_SHOWING = 2  # rows on each side of a peak, a step or a knee


class Behaviour(NamedTuple):
    bits: float
    has_spike: bool  # or a pole between the rows, or a peak that hardly any of them show


class Probes:
    """Some of the rows, twice `count` points between them, and points beyond."""

    def __init__(self, rows: Rows, count: int) -> None:
        columns, self._is_curve = rows.columns, len(rows.columns) == 1
        low, high = columns.min(axis=1), columns.max(axis=1)
        self._distances = np.nan_to_num(np.maximum(low, -high) / (high - low), posinf=0).tolist()
        knots = np.unique(columns, axis=1)
        self._levels = knots.shape[1]
        knots = knots[:, np.linspace(0, self._levels - 1, min(self._levels, _KNOTS)).astype(int)]
        if self._is_curve:
            steps = np.linspace(0, knots.shape[1] - 1, count)
            between = np.r_[np.linspace(low[0], high[0], count), np.interp(steps, range(knots.shape[1]), knots[0])]
            after = knots[0].searchsorted(between).clip(max=knots.shape[1] - 1)
            self._neighbours = np.array([(after - 1).clip(min=0), after])
            between, beyond = between[None], np.linspace(high, high + _BEYOND * (high - low), count).T
        else:
            is_switch = np.array(rows.levels) <= 2
            between = knots[:, :1]
            beyond = np.hstack([_pushed_out(columns, np.flatnonzero(~is_switch)), _recombined(knots, is_switch)])
        self._columns = np.ascontiguousarray(np.hstack([knots, between, beyond]))
        self._knots, self._within = knots.shape[1], knots.shape[1] + between.shape[1]
        self._middle, self._range = (rows.targets.max() + rows.targets.min()) / 2, np.ptp(rows.targets) + 1e-9

    def behaviour(self, flat: Flat) -> Behaviour:
        traced = flat.trace(self._columns)
        values, within = traced[-1], self._within
        signs = np.sign(traced[flat.divisors])
        crosses = (signs * signs[:, within - 1 : within] < 0).any(axis=0)
        reach = abs(values - self._middle) / self._range
        shapes = [(shape, traced[place, : self._knots]) for shape, place in flat.arguments if shape != BRACKET]
        unseen = [shape for shape, z in shapes if _is_unseen(shape, z)]
        cycles = [float(z.max() - z.min()) / (2 * math.pi) for shape, z in shapes if shape in WAVES]
        if any(_has_two_values(z) for _, z in shapes) or not all(each < self._levels / 2 for each in cycles):
            return Behaviour(math.inf, False)
        is_smooth = self._is_curve and not cycles
        flaw: Flaw = None
        if crosses[:within].any() or not reach[:within].max() < 1 or (is_smooth and self._overshoots(values)):
            flaw = "pole"
        elif crosses.any() or not reach.max() < (math.inf if self._is_curve else 2):
            flaw = "wild"
        elif is_smooth:
            steps = np.diff(values[within:])
            flaw = "turn" if (abs(steps).sum() - abs(steps.sum())) / 2 > 0.01 * self._range else None
        bits = behaviour_bits(flat.form, self._distances, len(unseen), cycles, flaw)
        return Behaviour(bits, flaw == "pole" or any(shape in PEAKS for shape in unseen))

    def _overshoots(self, values: np.ndarray) -> bool:
        between, (before, after) = values[self._knots : self._within], values[self._neighbours]
        outside = (abs(between - before) + abs(between - after) - abs(after - before)) / 2
        return bool(outside.max() > _SPIKE * self._range)


def _has_two_values(z: np.ndarray) -> bool:
    """Whether it has no more, and so shows no shape."""
    return bool(((z == z.min()) | (z == z.max())).all())


def _is_unseen(shape: str, z: np.ndarray) -> bool:
    """Whether it is a peak, a step or a knee that hardly any rows show, or whose flanks none do."""
    if shape in WAVES or not SHAPES[shape].has_centre:
        return False
    if min(np.count_nonzero(z < 0), np.count_nonzero(z > 0)) < _FEWEST_SHOWING:
        return True
    reach = 2 * min(z.max(), -z.min()) if shape in PEAKS else abs(z).max()  # a peak has to fall on both sides
    return SHAPES[shape].has_rate and bool(np.count_nonzero(abs(z) < 2.5) <= _FEWEST_SHOWING or reach < 1)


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


def _recombined(knots: np.ndarray, is_switch: np.ndarray) -> np.ndarray:
    """Rows with the categories of other rows. Those move together, so that no row gets two of one column."""
    probes = knots[:, np.arange(_KNOTS * is_switch.any()) % knots.shape[1]]
    probes[is_switch] = np.random.default_rng(0).permutation(probes[is_switch], axis=1)
    return probes
