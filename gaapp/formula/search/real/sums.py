"""Sums of a few terms, fitted to the output or to a function of it, and quotients of such sums."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.operators import EXP, LOG, SIN, TANH
from gaapp.formula.expression.terms import ONE, Expression, call, number, product, total
from gaapp.formula.search.real.library import Terms
from gaapp.formula.search.real.subsets import Regression, Subset, best_subsets, least_squares
from gaapp.formula.search.real.template import values_of
from gaapp.formula.search.real.workspace import Workspace


class Outer(NamedTuple):
    """An inverse link function: the output is `apply(sum)`, and `slope` is the derivative of that, by the output."""

    undo: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]
    apply: Callable[[Expression], Expression]
    is_positive: bool = False


def _power(exponent: float) -> Outer:
    return Outer(
        lambda y: y ** (1 / exponent), lambda y: abs(y) ** (1 - 1 / exponent), lambda s: s**exponent, abs(exponent) != 1
    )


PLAIN, RECIPROCAL, ROOT = _power(1.0), _power(-1.0), _power(0.5)
EXPONENTIAL = Outer(np.log, abs, lambda s: call(EXP, s), is_positive=True)
OUTERS = (
    PLAIN,
    RECIPROCAL,
    ROOT,
    EXPONENTIAL,
    Outer(np.exp, lambda y: np.exp(-y), lambda s: call(LOG, s)),
    _power(-0.5),
    _power(2.0),
    Outer(np.arcsin, lambda y: np.sqrt(1 - y * y), lambda s: call(SIN, s)),
    Outer(np.arctanh, lambda y: 1 - y * y, lambda s: call(TANH, s)),
)
_LEAST_SHARE = 0.85  # of the rows, on which an outer function must be undone


class Goal(NamedTuple):
    """What a sum has to equal for the output to be `factor * outer(sum)`."""

    target: np.ndarray
    weights: np.ndarray
    formula: Callable[[Expression], Expression]


def goal_of(space: Workspace, outer: Outer, factor: Expression = ONE) -> Goal | None:
    scale = values_of(factor, space.sample.columns)
    rest = space.sample.targets / scale
    sign = -1.0 if outer.is_positive and np.count_nonzero(rest < 0) > len(rest) / 2 else 1.0
    target, weights = outer.undo(sign * rest), space.weights * abs(scale) * outer.slope(sign * rest)
    usable = np.isfinite(target * weights) & (weights > 0) & (sign * rest > 0 if outer.is_positive else True)
    if usable.sum() < _LEAST_SHARE * np.count_nonzero(space.weights) or not usable.any():
        return None
    weights = np.where(usable, weights, 0)
    weights = np.minimum(weights, 30 * np.quantile(weights[usable], 0.9))  # a slope can be all but infinite
    return Goal(np.where(usable, target, 0), weights, lambda inner: factor.scaled(sign) * outer.apply(inner))


def weighted_sum(parts: list[Expression], coefficients: np.ndarray) -> Expression:
    return total(part.scaled(coefficient) for part, coefficient in zip(parts, coefficients.tolist(), strict=True))


def sum_of(terms: Terms, subset: Subset) -> Expression:
    return weighted_sum([terms.expression(member) for member in subset.members], subset.coefficients)


def sparse_sums(
    space: Workspace, goal: Goal | None, terms: Terms, depth: int, width: int, always: tuple[Expression, ...] = (ONE,)
) -> Iterator[Expression]:
    if goal:
        regression = Regression(goal.target, goal.weights, _values(space, always))
        for subset in best_subsets(terms, regression, depth, width, space.checkpoint)[:3]:
            yield goal.formula(sum_of(terms, subset) + weighted_sum(list(always), subset.fixed_coefficients))


def full_sum(space: Workspace, goal: Goal | None, parts: tuple[Expression, ...]) -> Iterator[Expression]:
    """The least-squares sum of all the parts. Rounding takes out those that are not needed."""
    if goal:
        yield goal.formula(weighted_sum(list(parts), least_squares(_values(space, parts), goal.target, goal.weights)))


def polynomials(atoms: tuple[Expression, ...], most_terms: int, highest: int) -> list[tuple[Expression, ...]]:
    """The terms of the full polynomial of each degree from 1 up."""
    degrees = [degree for degree in range(1, highest + 1) if comb(len(atoms) + degree, degree) <= most_terms]
    bases = [ONE, *atoms]
    return [tuple(map(product, combinations_with_replacement(bases, degree))) for degree in degrees]


def quotients(space: Workspace, goal: Goal | None, monomials: Terms, depth: int, width: int) -> Iterator[Expression]:
    """Quotients of sums that fit the goal.

    y = P / (1 - Q) is y = P + y*Q, which is linear in the coefficients of both.
    """
    if not goal:
        return
    size = abs(goal.target).max()
    times_output = replace(monomials, values=monomials.values * (goal.target / size), scales=monomials.scales * size)
    terms = Terms.joined([monomials, times_output])
    regression = Regression(goal.target, goal.weights, _values(space, (ONE,)))
    for subset in best_subsets(terms, regression, depth, width, space.checkpoint)[:6]:
        above, below = number(subset.fixed_coefficients[0]), ONE
        for member, coefficient in zip(subset.members, subset.coefficients.tolist(), strict=True):
            if member < len(monomials):
                above += terms.expression(member).scaled(coefficient)
            else:
                below -= terms.expression(member).scaled(coefficient)
        yield goal.formula(above / below)


def _values(space: Workspace, parts: tuple[Expression, ...]) -> np.ndarray:
    return np.array([values_of(part, space.sample.columns) for part in parts]).reshape(len(parts), len(space.sample))
