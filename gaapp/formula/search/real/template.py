"""An expression as a flat tree for the kernels, with some of its numbers left free."""

import math
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.constants import number_bits
from gaapp.formula.expression.kernels import trace_values
from gaapp.formula.expression.operators import ADD, CONSTANT, DIVIDE, EXP, MULTIPLY, POWER, SQRT
from gaapp.formula.expression.terms import BRACKET, Expression, Factor, Term, with_numbers
from gaapp.formula.least_squares import fit, jacobian

EVERY_NUMBER = -1.0  # as `free_above`, since no number takes fewer bits


class Free(NamedTuple):
    place: int  # in the flat tree
    position: int  # among all the numbers of the expression
    owner: Term | Factor  # whose coefficient or exponent it is


class Template:
    """An expression as a postfix tree.

    Numbers that take more than `free_above` bits are free; the others stay as they are.
    """

    def __init__(self, expression: Expression, free_above: float = math.inf) -> None:
        self._expression, self._free_above = expression, free_above
        self._nodes: list[tuple[int, float]] = []
        self._numbers: list[float] = []
        self.free: list[Free] = []
        self._add_sum(expression)
        codes, constants = zip(*self._nodes, strict=True)
        self._codes, self._constants = np.array(codes, np.int16), np.array(constants, float)
        self._places = np.array([free.place for free in self.free], np.int64)
        self._slots = np.full(len(codes), -1)
        self._slots[self._places] = range(len(self.free))

    @property
    def free_values(self) -> np.ndarray:
        return self._constants[self._places]

    def expression(self, free_values: np.ndarray | None = None) -> Expression:
        numbers = self._numbers.copy()
        values = self.free_values if free_values is None else free_values
        for free, value in zip(self.free, values.tolist(), strict=True):
            numbers[free.position] = value
        return with_numbers(self._expression, iter(numbers))

    def values(self, columns: np.ndarray) -> np.ndarray:
        values = np.empty((len(self._codes), columns.shape[1]))
        trace_values(self._codes, self._constants, columns, values)
        return values[-1]

    def jacobian(self, columns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """How fast the weighted values change with each free number."""
        return jacobian(self._codes, self._constants, self._slots, columns)[1] * weights

    def fit(self, columns: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> None:
        tree = self._codes, self._constants, self._slots
        solution = fit(*tree, self.free_values[None], columns, targets, weights, None, 60, 1e-4)
        self._constants[self._places] = solution.values

    def _add_sum(self, expression: Expression, in_bracket: bool = False) -> None:
        # A bracket can trade its scale with the coefficient outside, so one of its own has to hold still.
        anchor = min(expression.terms, key=lambda term: number_bits(abs(term.coefficient))) if in_bracket else None
        for index, term in enumerate(expression.terms):
            is_anchor = term is anchor and abs(term.coefficient) == 1
            self._add_number(term.coefficient, term, not is_anchor and self._is_free(term.coefficient))
            for factor in term.factors:
                self._add_factor(factor)
            self._nodes += [(ADD, 0.0)] if index else []
        self._nodes += [] if expression.terms else [(CONSTANT, 0.0)]

    def _add_factor(self, factor: Factor) -> None:
        for argument in factor.arguments:
            self._add_sum(argument, factor.code == BRACKET)
        self._nodes += [] if factor.code == BRACKET else [(factor.code, 0.0)]
        if factor.code not in (EXP, POWER) and self._is_free(factor.exponent):
            self._add_number(factor.exponent, factor, True)
            self._nodes += [(POWER, 0.0), (MULTIPLY, 0.0)]
            return
        self._numbers.append(factor.exponent)
        size = abs(factor.exponent)
        self._nodes += [] if size == 1 else [(SQRT, 0.0)] if size == 0.5 else [(CONSTANT, size), (POWER, 0.0)]
        self._nodes.append((MULTIPLY if factor.exponent > 0 else DIVIDE, 0.0))

    def _add_number(self, value: float, owner: Term | Factor, is_free: bool) -> None:
        if is_free:
            self.free.append(Free(len(self._nodes), len(self._numbers), owner))
        self._nodes.append((CONSTANT, value))
        self._numbers.append(value)

    def _is_free(self, value: float) -> bool:
        return self._free_above < math.inf and number_bits(abs(value)) > self._free_above


def values_of(expression: Expression, columns: np.ndarray) -> np.ndarray:
    return Template(expression).values(columns)
