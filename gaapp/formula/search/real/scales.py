"""Constants inside functions, as in exp(-0.37*t) or sin(4.2*a/b).

No library can hold every scale of every argument. So first the arguments are found, without knowing the function,
and then only those get a fine grid of scales. At each scale the linear coefficients are solved for, as in variable
projection.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import COS, EXP, LOG, SIN, TANH
from gaapp.formula.expression.terms import ONE, Expression, brackets_of, call, number, variable
from gaapp.formula.prices import DRAFT_SCALED_BITS
from gaapp.formula.search.real.inputs import Subproblem
from gaapp.formula.search.real.library import Library, Pool, Terms
from gaapp.formula.search.real.products import log_regression, sparse_products
from gaapp.formula.search.real.sums import PLAIN, goal_of, sparse_sums
from gaapp.formula.search.real.template import values_of
from gaapp.formula.search.real.workspace import Job, Workspace

_ARGUMENTS = 3  # each gets every shape at every scale, so only the likeliest few
_POWERS = (1.0, 2.0, -1.0, -2.0)  # of an argument, as in decay, a peak and Arrhenius' law
_BLOCK = 500  # arguments tested between checkpoints
_STRETCHES = np.geomspace(0.03, 30, 48)  # of an argument of typical size
_SWEEPS = np.r_[np.geomspace(0.3, 6, 36), np.arange(6.5, 70, 0.5)]  # radians, over the range of an argument


class _ScaledFunction(NamedTuple):
    of: Callable[[Expression], Expression]
    is_periodic: bool = False


def _exp(argument: Expression, sign: float = 1.0) -> Expression:
    return call(EXP, argument.scaled(sign))


_SHAPES = (
    _ScaledFunction(lambda u: call(SIN, u), is_periodic=True),
    _ScaledFunction(lambda u: call(COS, u), is_periodic=True),
    _ScaledFunction(lambda u: call(SIN, u + number(0.8)), is_periodic=True),
    _ScaledFunction(lambda u: call(SIN, u - number(0.8)), is_periodic=True),
    _ScaledFunction(_exp),
    _ScaledFunction(lambda u: _exp(u, -1)),
    _ScaledFunction(lambda u: _exp(u) - ONE),
    _ScaledFunction(lambda u: ONE - _exp(u, -1)),
    _ScaledFunction(lambda u: ONE / (ONE + _exp(u))),
    _ScaledFunction(lambda u: ONE / (ONE + _exp(u, -1))),
    _ScaledFunction(lambda u: ONE / (_exp(u) + _exp(u, -1))),
    _ScaledFunction(lambda u: _exp(u) - _exp(u, -1)),
    _ScaledFunction(lambda u: ONE / (ONE + u)),
    _ScaledFunction(lambda u: ONE / (ONE - u)),
    _ScaledFunction(lambda u: call(LOG, ONE + u)),
    _ScaledFunction(lambda u: call(TANH, u)),
)


def scaled_factors(
    space: Workspace, subproblem: Subproblem, base: Library, candidates: Terms, given: tuple[Expression, ...] = ()
) -> Iterator[Job]:
    """Products with the given factors and a function at a fitted scale; with none given, also sums of such."""
    always = tuple(dict.fromkeys([*given, *brackets_of(subproblem.atoms)]))
    telling = _telling_arguments(space, candidates, always)
    arguments = [argument**power for argument in telling[:1] for power in _POWERS] + telling[1:]
    arguments += [atom**power for atom in subproblem.atoms for power in _POWERS[: 4 // len(subproblem.atoms)]]
    arguments = list(dict.fromkeys(arguments))
    pools = [pool for shape in _SHAPES if (pool := _at_many_scales(space, shape, arguments))]
    factors = [pool.as_factors() for pool in pools]
    # On a grid the right function may fit worse than a wrong one, so each gets a fit of its own.
    yield from (partial(sparse_products, space, each, 1, 2, always) for each in factors)
    if not given:
        terms = Terms.joined([base.terms, *(pool.as_terms() for pool in pools)])
        yield partial(sparse_products, space, Terms.joined([base.factors, *factors]), 2, 64, always)
        yield partial(sparse_sums, space, goal_of(space, PLAIN, subproblem.factor), terms, 3, 32)


def scaled_terms(space: Workspace, atoms: tuple[Expression, ...], base: Terms) -> Terms:
    """The terms of `base`, and functions of the atoms and their squares at many scales."""
    arguments = [atom**power for atom in atoms for power in _POWERS[:2]]
    pools = [pool for shape in _SHAPES if (pool := _at_many_scales(space, shape, arguments))]
    return Terms.joined([base, *(pool.as_terms() for pool in pools)])


def _telling_arguments(space: Workspace, candidates: Terms, given: tuple[Expression, ...]) -> list[Expression]:
    """Those u for which the output is closest to a power law times some smooth function of u.

    Sorted by the right u, each row is nearly midway between its neighbours, but for what the power law explains.
    """
    _, (target, weights, logs) = log_regression(space, given)
    table = np.vstack([logs[:-1], target])[:, weights > 0].T
    if len(table) < 3 * table.shape[1] + 10 or not np.isfinite(table).all() or not len(candidates):
        return []
    table = (table - table.mean(axis=0)).astype(np.float32)
    values = candidates.values[:, weights > 0]
    roughness = []
    for start in range(0, len(values), _BLOCK):
        space.checkpoint()
        roughness.append(_roughness(table[np.argsort(values[start : start + _BLOCK], axis=1)]))
    scores = len(table) * np.log2(np.concatenate(roughness) + 1e-30) + 2 * candidates.bits
    chosen: dict[bytes, int] = {}
    for index in np.argsort(scores, kind="stable")[: 10 * _ARGUMENTS].tolist():
        order = np.argsort(values[index], kind="stable")
        chosen.setdefault(min(order.tobytes(), order[::-1].tobytes()), index)
    return [candidates.expression(index) for index in list(chosen.values())[:_ARGUMENTS]]


def _roughness(tables: np.ndarray) -> np.ndarray:
    steps = np.diff(tables, axis=1)
    overlaps = (steps.mT @ steps).astype(float)
    ridge = np.eye(steps.shape[2] - 1) * (1e-6 * overlaps[:, :-1, :-1] + 1e-12)
    exponents = np.linalg.solve(overlaps[:, :-1, :-1] + ridge, overlaps[:, :-1, -1:]).astype(np.float32)
    return abs(steps[..., -1] - (steps[..., :-1] @ exponents)[..., 0]).mean(axis=1)


def _at_many_scales(space: Workspace, shape: _ScaledFunction, arguments: list[Expression]) -> Pool | None:
    space.checkpoint()
    formula = shape.of(variable(0))
    choices, scaled, bits = [], [], []
    for argument in arguments if space.is_allowed(formula) else ():
        values = values_of(argument, space.sample.columns)
        ordered = np.sort(values)
        extent, typical = ordered[-1 - len(values) // 20] - ordered[len(values) // 20], np.median(abs(values))
        if 0 < extent < math.inf and typical > 0:
            scales = _SWEEPS / extent if shape.is_periodic else _STRETCHES / typical
            choices += [(argument, scale) for scale in scales.tolist()]
            # On evenly spaced inputs a fast wave can pass through the same points as a slow one.
            bits.append(DRAFT_SCALED_BITS + (np.log2(1 + _SWEEPS) - 2 if shape.is_periodic else 0 * scales))
            scaled.append(np.outer(scales, values))
    if not choices:
        return None

    def expression(index: int) -> Expression:
        argument, scale = choices[index]
        return shape.of(argument.scaled(scale))

    values = real_values(space.formula(formula), np.vstack(scaled).reshape(-1, 1)).reshape(len(choices), -1)
    return Pool(space.sample, values, np.concatenate(bits), expression, space.checkpoint)
