"""Power laws times a few other factors: a product is a sum of logarithms."""

from collections.abc import Iterator

import numpy as np

from gaapp.formula.guided.real.expression import ONE, Expression, call, product, variable
from gaapp.formula.guided.real.library import Terms, input_logs, log_sizes
from gaapp.formula.guided.real.subsets import Regression, best_subsets, least_squares
from gaapp.formula.guided.real.task import Task
from gaapp.formula.guided.real.template import values_of
from gaapp.formula.operators import ABS


def log_regression(task: Task) -> tuple[list[Expression], Regression]:
    """The inputs that can be factors, and the regression on their logarithms and a constant."""
    sample = task.sample
    inputs, logs = input_logs(sample)
    if len(inputs) + 2 > len(sample):
        inputs, logs = [], logs[:0]
    weights = task.weights * abs(sample.targets)
    regression = Regression(log_sizes(sample.targets, sample), weights, np.vstack([logs, np.ones(len(sample))]))
    return list(map(variable, inputs)), regression


def power_law(task: Task) -> Iterator[Expression]:
    inputs, (target, weights, logs) = log_regression(task)
    yield from _scaled_products(task, inputs, least_squares(logs, target, weights)[:-1])


def sparse_products(task: Task, factors: Terms, depth: int, width: int) -> Iterator[Expression]:
    inputs, regression = log_regression(task)
    for subset in best_subsets(factors, regression, depth, width, 2 * depth, task.checkpoint):
        bases = [*map(factors.expression, subset.members), *inputs]
        yield from _scaled_products(task, bases, np.r_[subset.coefficients, subset.fixed_coefficients[:-1]])


def raised(task: Task, base: Expression, exponent: float) -> list[Expression]:
    """Logarithms hide signs. A base that changes its sign has a whole exponent, or else only its size matters."""
    values = values_of(base, task.sample.columns)
    if values.min() >= 0 or values.max() <= 0:
        return [(base if values.min() >= 0 else base.scaled(-1.0)) ** exponent]
    whole = float(np.rint(exponent))
    return [base**whole, call(ABS, base) ** exponent if abs(exponent) > 0.1 else ONE]


def _scaled_products(task: Task, bases: list[Expression], exponents: np.ndarray) -> Iterator[Expression]:
    choices = [raised(task, base, exponent) for base, exponent in zip(bases, exponents.tolist(), strict=True)]
    for shape in dict.fromkeys(product(each[side] for each in choices) for side in (0, -1)):
        values = values_of(shape, task.sample.columns)
        yield shape.scaled(float(least_squares(values[None], task.sample.targets, task.weights)[0]))
