"""Rounding fitted numbers one after another, each to the shortest number that the data allows."""

import math
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.constants import short_numbers_near
from gaapp.formula.expression.terms import Factor
from gaapp.formula.judging.cost import coefficient_bits, exponent_bits, part_bits
from gaapp.formula.judging.sample import Sample
from gaapp.formula.search.real.template import Template

_RIDGE = 1e-13  # keeps the covariance finite where two numbers do one job


class Rounded(NamedTuple):
    """A series of roundings: the free numbers after each of its `steps`, and the estimated `bits` of the last."""

    steps: list[np.ndarray]
    bits: float


class Rounding:
    """The rounding of a fit's numbers.

    Near a fit the errors are linear in the numbers, so the others can make up for a rounding without a new fit.
    """

    def __init__(self, template: Template, sample: Sample, weights: np.ndarray) -> None:
        jacobian = template.jacobian(sample.columns, weights)
        errors = weights * np.hypot(template.values(sample.columns) - sample.targets, sample.resolution)
        self._fitted, self._error, self._rows = (
            template.free_values,
            float(errors @ errors),
            int(np.count_nonzero(weights)),
        )
        self._bits_per_doubling = sample.emphasis * self._rows / 2  # of the squared error
        self._lengths = np.sqrt((jacobian**2).sum(axis=1))
        self._movable = np.flatnonzero((self._lengths > 0) & (self._lengths < math.inf)).tolist()
        directions = jacobian / self._lengths[:, None]
        self._overlaps = directions @ directions.T + _RIDGE * np.eye(len(jacobian))
        self._is_exponent = [isinstance(free.owner, Factor) for free in template.free]
        self._saved_by_zero = [part_bits(free.owner, len(sample.columns), 0.0) for free in template.free]

    def in_turn(self, prune_first: bool) -> Rounded:
        """The most certain number first, since it makes the others more certain; or first those that can be zero."""
        values, error, left, steps, bits = self._fitted, self._error, list(self._movable), [], 0.0
        while left:
            covariance = np.linalg.inv(self._overlaps[np.ix_(left, left)])
            variances = abs(covariance.diagonal()) / self._lengths[left] ** 2
            error_if_zero = values[left] ** 2 / variances
            weakest = int(error_if_zero.argmin())
            options = self._options(left[weakest], values, error, variances[weakest]) if prune_first else []
            prune_first = prune_first and min(options)[2] == 0
            chosen = weakest if prune_first else int(error_if_zero.argmax())
            index = left[chosen]
            _, own_bits, value = min(options if prune_first else self._options(index, values, error, variances[chosen]))
            shift, values = value - values[index], values.copy()
            response = covariance[chosen] / self._lengths[left]
            values[left] += shift * response / response[chosen]
            values[index] = value
            error += shift**2 / variances[chosen]
            bits += own_bits
            left.remove(index)
            steps.append(values)
        return Rounded(steps, bits + self._bits_per_doubling * math.log2(error / self._error))

    def separately(self) -> np.ndarray:
        """Each number rounded so little that no other has to make up for it."""
        values = self._fitted.copy()
        for index in self._movable:
            values[index] = min(self._options(index, values, self._error, 0.25 / self._lengths[index] ** 2))[2]
        return values

    def _options(self, index: int, values: np.ndarray, error: float, variance: float) -> list[tuple[float, ...]]:
        """For each value that a number could take: its bits with those of the added error, its bits alone, and it."""
        value, is_exponent = float(values[index]), self._is_exponent[index]
        spread = math.sqrt(variance * error / max(self._rows - len(values), 1))
        near = short_numbers_near(value, spread, is_exponent) if 0 < spread < math.inf and math.isfinite(value) else []
        bits_of = exponent_bits if is_exponent else coefficient_bits
        priced = [(-self._saved_by_zero[index], 0.0), *((bits_of(each), each) for each in near)]
        return [
            (
                bits + self._bits_per_doubling * math.log2(1 + (each - value) * (each - value) / variance / error),
                bits,
                each,
            )
            for bits, each in priced
        ]
