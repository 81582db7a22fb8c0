"""Improving a formula that is nearly right, by one change at one place.

For a small change the output moves in proportion, so the best of a whole library for a place takes one regression.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gaapp.formula.expression.operators import INPUT
from gaapp.formula.expression.terms import (
    ONE,
    Expression,
    Rebuild,
    factors_of,
    number,
    product,
    single,
    sums_in,
    terms_of,
    variable,
)
from gaapp.formula.search.real.library import Library, Terms, input_logs
from gaapp.formula.search.real.polish import ExpressionFit
from gaapp.formula.search.real.products import raise_to
from gaapp.formula.search.real.subsets import Regression, Subset, best_subsets
from gaapp.formula.search.real.sums import sum_of
from gaapp.formula.search.real.template import EVERY_NUMBER, Template, values_of
from gaapp.formula.search.real.workspace import Job, Workspace

_MOST_PLACES = 24  # in one formula, outermost first: each takes a pass over the library
_NUDGE = 1e-6  # the relative step of a finite difference


def grow(space: Workspace, parent: ExpressionFit, library: Library) -> list[ExpressionFit]:
    """The formulas that are one change away from `parent`, fitted."""
    growth = _Growth(space, parent, library)
    loosened = [space.polisher.fit(each, EVERY_NUMBER) for each in _loosenings(parent.expression)]
    return loosened + space.fit(list(growth.jobs())[:_MOST_PLACES])


def _loosenings(expression: Expression) -> Iterator[Expression]:
    """Starts for a fit of every number, the exponents too: itself, and with a small constant added to each sum."""
    yield expression
    for inner, rebuild in sums_in(expression):
        if all(term.factors for term in inner.terms):
            yield rebuild(inner + number(1e-9))


class _Growth:
    def __init__(self, space: Workspace, parent: ExpressionFit, library: Library) -> None:
        self.space, self.parent, self.library, self.columns = space, parent.expression, library, space.sample.columns
        self.weights = parent.weights
        self.residual = space.sample.targets - values_of(self.parent, self.columns)
        self.jacobian = Template(self.parent, EVERY_NUMBER).jacobian(self.columns, np.ones(len(space.sample)))

    def jobs(self) -> Iterator[Job]:
        sums = list(sums_in(self.parent))
        for inner, rebuild in sums:
            yield partial(self.additions, inner, rebuild)
        if len(self.parent.terms) > 1:
            yield partial(self.multipliers, self.parent, sums[0][1])
        for inner, rebuild in sums:
            for term, put in terms_of(inner, rebuild):
                yield partial(self.multipliers, term, put)
                yield partial(self.replacements, term, put)
            for factor, put in factors_of(inner, rebuild):
                if factor.arguments:
                    yield partial(self.replacements, single(factor), put)

    def additions(self, part: Expression, put: Rebuild) -> Iterator[Expression]:
        """part + c*t"""
        effect, _ = self._place(part, put)
        fixed = np.vstack([effect, self.jacobian])
        for subset in self._best(self.library.terms, effect, self.residual, fixed, depth=2):
            yield put(part + sum_of(self.library.terms, subset) + number(subset.fixed_coefficients[0]))

    def multipliers(self, part: Expression, put: Rebuild) -> Iterator[Expression]:
        """part * (1 + c*t), part / (1 - c*t) and part * g^c"""
        effect = self._place(part, put)[0] * values_of(part, self.columns)
        fixed = np.vstack([effect, self.jacobian])
        for subset in self._best(self.library.terms, effect, self.residual, fixed):
            change = sum_of(self.library.terms, subset)
            yield from (put(part * (ONE + change)), put(part / (ONE - change)))
        inputs, logs = input_logs(self.space.sample)
        for subset in self._best(self.library.factors, effect, self.residual, np.vstack([effect * logs, fixed])):
            bases = [self.library.factors.expression(subset.members[0]), *map(variable, inputs)]
            exponents = np.r_[subset.coefficients, subset.fixed_coefficients].tolist()
            yield put(part * product(raise_to(self.space, *each)[0] for each in zip(bases, exponents, strict=False)))

    def replacements(self, part: Expression, put: Rebuild) -> Iterator[Expression]:
        """c*t in place of the part"""
        effect, jacobian = self._place(part, put)
        share = effect * values_of(part, self.columns)
        # Whatever merely scales the part has to go with it.
        others = jacobian[~(abs(_cosines(jacobian * self.weights, share * self.weights)) > 1 - 1e-6)]
        for subset in self._best(self.library.terms, effect, self.residual + share, others):
            yield put(sum_of(self.library.terms, subset))

    def _place(self, part: Expression, put: Rebuild) -> tuple[np.ndarray, np.ndarray]:
        """How fast the output changes with the part, and with the numbers outside it."""
        values = values_of(part, self.columns)
        around = Template(put(variable(len(self.columns))), EVERY_NUMBER)
        nudge = _NUDGE * (abs(values) + 1e-3 * abs(values).mean())
        here, nudged = (np.vstack([self.columns, each]) for each in (values, values + nudge))
        effect = (around.values(nudged) - around.values(here)) / nudge
        jacobian = around.jacobian(here, np.ones(len(values)))
        is_its_power = [free.owner[0] == INPUT + len(self.columns) for free in around.free]
        return effect, jacobian[~np.array(is_its_power, bool)]

    def _best(
        self, terms: Terms, effect: np.ndarray, wanted: np.ndarray, fixed: np.ndarray, depth: int = 1
    ) -> list[Subset]:
        """The terms t for which c * effect * t comes closest to what is wanted."""
        usable = np.isfinite(wanted / effect)
        divisor = np.where(usable, effect, np.inf)
        regression = Regression(wanted / divisor, np.where(usable, self.weights * abs(effect), 0), fixed / divisor)
        return best_subsets(terms, regression, depth, 12, self.space.checkpoint)[: depth + 1]


def _cosines(vectors: np.ndarray, other: np.ndarray) -> np.ndarray:
    return vectors @ other / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(other))
