"""Power laws times a few other factors: a product is a sum of logarithms."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gaapp.formula.expression.operators import ABS, EXP
from gaapp.formula.expression.terms import ONE, Expression, call, product, variable
from gaapp.formula.judging.cost import exponent_bits
from gaapp.formula.search.real.library import Terms, input_logs, log_sizes
from gaapp.formula.search.real.subsets import Regression, Subset, best_subsets, least_squares
from gaapp.formula.search.real.template import values_of
from gaapp.formula.search.real.workspace import Workspace

_RECONSIDERED = 16  # subsets of each size that are also tried with simple exponents


def log_regression(space: Workspace, given: tuple[Expression, ...] = ()) -> tuple[list[Expression], Regression]:
    """The given factors and the inputs that can be factors, and the regression on their logarithms and a constant."""
    sample = space.sample
    inputs, logs = input_logs(sample)
    if len(inputs) + 2 > len(sample):
        inputs, logs = [], logs[:0]
    given_logs = [log_sizes(values_of(base, sample.columns), sample) for base in given]
    fixed = np.vstack([*given_logs, logs, np.ones(len(sample))])
    regression = Regression(
        log_sizes(sample.targets, sample), space.weights * abs(sample.targets) / sample.typical, fixed
    )
    return [*given, *map(variable, inputs)], regression


def power_law(space: Workspace) -> Iterator[Expression]:
    inputs, (target, weights, logs) = log_regression(space)
    yield from _scaled_products(space, inputs, least_squares(logs, target, weights)[:-1])


def sparse_products(
    space: Workspace, factors: Terms, depth: int, width: int, given: tuple[Expression, ...] = ()
) -> Iterator[Expression]:
    always, regression = log_regression(space, given)
    subsets = best_subsets(factors, regression, depth, width, space.checkpoint, _RECONSIDERED)
    # With a free exponent many factors fit noisy data alike. The true one also fits with a simple exponent.
    rounded = sorted(
        (_with_simple_exponents(factors, regression, subset) for subset in subsets), key=lambda each: each.bits
    )
    best_of_size = {len(subset.members): subset for subset in reversed(subsets)}
    for subset in [*best_of_size.values(), *rounded[:depth]]:
        bases = [*map(factors.expression, subset.members), *always]
        yield from _scaled_products(space, bases, np.r_[subset.coefficients, subset.fixed_coefficients[:-1]])


def exponentials(terms: Terms) -> Terms:
    """The exponentials of terms as factors, whose logarithms are the terms' own values."""
    return replace(terms, expression=lambda index: call(EXP, terms.expression(index)))


def _with_simple_exponents(factors: Terms, regression: Regression, subset: Subset) -> Subset:
    target, weights, fixed = regression
    members = list(subset.members)
    own, others = (np.rint(2 * each) / 2 for each in (subset.coefficients, subset.fixed_coefficients))
    errors = target - (own * factors.scales[members]) @ factors.values[members] - others @ fixed
    errors = weights * (errors - np.average(errors, weights=weights**2))
    bits = factors.bits[members].sum() + sum(exponent_bits(each) + 3 for each in [*own, *others[:-1]] if each)
    return Subset(len(target) / 2 * np.log2(errors @ errors + 1e-24) + bits, subset.members, own, others)


def raise_to(space: Workspace, base: Expression, exponent: float) -> list[Expression]:
    """Logarithms hide signs. A base that changes its sign has a whole exponent, or else only its size matters."""
    values = values_of(base, space.sample.columns)
    if values.min() >= 0 or values.max() <= 0:
        return [(base if values.min() >= 0 else base.scaled(-1.0)) ** exponent]
    whole = float(np.rint(exponent))
    return [base**whole, call(ABS, base) ** exponent if abs(exponent) > 0.1 else ONE]


def _scaled_products(space: Workspace, bases: list[Expression], exponents: np.ndarray) -> Iterator[Expression]:
    choices = [raise_to(space, base, exponent) for base, exponent in zip(bases, exponents.tolist(), strict=True)]
    for shape in dict.fromkeys(product(each[side] for each in choices) for side in (0, -1)):
        values = values_of(shape, space.sample.columns)
        yield shape.scaled(float(least_squares(values[None], space.sample.targets, space.weights)[0]))
