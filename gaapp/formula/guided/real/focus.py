"""Constants inside functions, as in exp(-0.37*t) or sin(4.2*a/b).

No library can hold every scale of every argument. So first the arguments are found, without knowing the function,
and then only those get a fine grid of scales.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gaapp.formula.guided.real.expression import ONE, Expression, call, number, variable
from gaapp.formula.guided.real.library import Library, Source, Terms
from gaapp.formula.guided.real.products import log_regression
from gaapp.formula.guided.real.task import Task
from gaapp.formula.guided.real.template import values_of
from gaapp.formula.operators import COS, EXP, LOG, SIN, TANH

_BLOCK = 500
_SCALED_BITS = 14.0
_STRETCHES = np.geomspace(0.03, 30, 19)  # of an argument of typical size
_SWEEPS = np.arange(0.71, 70, 0.6)  # radians, over the range of an argument


class _Shape(NamedTuple):
    of: Callable[[Expression], Expression]
    is_periodic: bool = False


_SHAPES = (
    _Shape(lambda u: call(SIN, u), is_periodic=True),
    _Shape(lambda u: call(COS, u), is_periodic=True),
    _Shape(lambda u: call(SIN, u + number(0.8)), is_periodic=True),
    _Shape(lambda u: call(SIN, u - number(0.8)), is_periodic=True),
    _Shape(lambda u: call(EXP, u)),
    _Shape(lambda u: call(EXP, u) - ONE),
    _Shape(lambda u: (call(EXP, u) + ONE) ** -1.0),
    _Shape(lambda u: (call(EXP, u) + call(EXP, u.scaled(-1.0))) ** -1.0),
    _Shape(lambda u: (ONE + u) ** -1.0),
    _Shape(lambda u: (ONE + u) ** 0.5),
    _Shape(lambda u: call(LOG, ONE + u)),
    _Shape(lambda u: call(TANH, u)),
)


def telling_arguments(task: Task, candidates: Terms, count: int) -> list[Expression]:
    """Those u for which the output is closest to a power law times some smooth function of u.

    Sorted by the right u, each row is nearly midway between its neighbours, but for what the power law explains.
    """
    _, (target, weights, logs) = log_regression(task)
    table = np.vstack([logs[:-1], target])[:, weights > 0].T
    if len(table) < 3 * table.shape[1] + 10:
        return []
    table = (table - table.mean(axis=0)).astype(np.float32)
    values = candidates.values[:, weights > 0]
    roughness = []
    for start in range(0, len(values), _BLOCK):
        task.checkpoint()
        roughness.append(_roughness(table[np.argsort(values[start : start + _BLOCK], axis=1)]))
    scores = len(table) * np.log2(np.concatenate(roughness) + 1e-30) + 2 * candidates.bits
    chosen: dict[bytes, int] = {}
    for index in np.argsort(scores, kind="stable")[: 10 * count].tolist():
        order = np.argsort(values[index], kind="stable")
        chosen.setdefault(min(order.tobytes(), order[::-1].tobytes()), index)
    return [candidates.expression(index) for index in list(chosen.values())[:count]]


def _roughness(tables: np.ndarray) -> np.ndarray:
    steps = np.diff(tables, axis=1)
    overlaps = (steps.mT @ steps).astype(float)
    ridge = 1e-6 * np.eye(steps.shape[2] - 1)
    exponents = np.linalg.solve(overlaps[:, :-1, :-1] + ridge, overlaps[:, :-1, -1:]).astype(np.float32)
    return abs(steps[..., -1] - (steps[..., :-1] @ exponents)[..., 0]).mean(axis=1)


def focused(task: Task, arguments: list[Expression], base: Library) -> Library:
    """The library `base`, and functions of these arguments at many scales."""
    grids = [grid for argument in arguments for grid in _grids(task, argument)]
    if not grids:
        return base
    choices = [(shape, argument, scale) for shape, argument, scales, _ in grids for scale in scales.tolist()]

    def expression(index: int) -> Expression:
        shape, argument, scale = choices[index]
        return shape.of(argument.scaled(scale))

    values, everything = np.vstack([grid[-1] for grid in grids]), np.ones(len(choices), bool)
    source = Source(task.sample, values, np.full(len(choices), _SCALED_BITS), expression, task.checkpoint)
    return Library(
        base.terms + source.as_terms(everything), base.factors + source.as_factors(everything), base.monomials
    )


def _grids(task: Task, argument: Expression) -> Iterator[tuple[_Shape, Expression, np.ndarray, np.ndarray]]:
    values = values_of(argument, task.sample.columns)
    low, high = np.quantile(values, (0.05, 0.95))
    typical = np.median(abs(values))
    if not (0 < high - low < math.inf and typical > 0):
        return
    for shape in _SHAPES:
        task.checkpoint()
        formula = shape.of(variable(0))
        if task.is_allowed(formula):
            scales = _SWEEPS / (high - low) if shape.is_periodic else np.r_[_STRETCHES, -_STRETCHES] / typical
            grid = values_of(formula, np.outer(scales, values).reshape(1, -1))
            yield shape, argument, scales, grid.reshape(len(scales), -1).copy()
