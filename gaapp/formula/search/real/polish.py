"""From a draft to a finished formula: fit its numbers, round them, and write it the shortest way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.formula.expression.terms import Expression, Factor
from gaapp.formula.judging.cost import expression_bits, noise_misfit
from gaapp.formula.judging.sample import Misfit, Sample
from gaapp.formula.prices import COEFFICIENT_BITS, DRAFT_NUMBER_BITS, SIMPLE_BITS, UNROUNDED_BITS
from gaapp.formula.search.real.rewriting import normalise, rewritings
from gaapp.formula.search.real.rounding import Rounding
from gaapp.formula.search.real.template import Template, values_of

_FEW_ROWS = 30  # so few were probably typed, and every digit should be hit
_MOST_ROUNDS = 6  # of rounding; each fixes at least one number
_MOST_REWRITINGS = 8  # the shortest, which are each fitted and rounded anew


class ExpressionFit(NamedTuple):
    """An expression and its cost on the sample. `rough_bits` does not count the digits of unrounded numbers in full."""

    expression: Expression
    bits: float
    rough_bits: float
    misfit: Misfit
    weights: np.ndarray


def best_of(candidates: Iterable[ExpressionFit]) -> ExpressionFit:
    return min(candidates, key=lambda each: each.bits)


@dataclass(frozen=True)
class Polisher:
    """Fits, rounds and rewrites drafts on one sample."""

    sample: Sample
    checkpoint: Checkpoint

    def judge(self, expression: Expression) -> ExpressionFit:
        self.checkpoint()
        predicted = values_of(expression, self.sample.columns)
        misfit = noise_misfit(self.sample, predicted)
        bits, rough_bits = misfit.bits + self._bits(expression), misfit.bits + self._rough_bits(expression)
        return ExpressionFit(expression, bits, rough_bits, misfit, self.sample.weights(misfit, predicted))

    def fit(self, draft: Expression, free_above: float = SIMPLE_BITS) -> ExpressionFit:
        """Fit its numbers by iteratively reweighted least squares, since a better fit tells more about the noise."""
        sample, template = self.sample, Template(normalise(draft), free_above)
        before = None
        for _ in range(3):
            predicted = template.values(sample.columns)
            misfit = noise_misfit(sample, predicted)
            if before and before.offset == misfit.offset and np.array_equal(before.trusted, misfit.trusted):
                break
            self.checkpoint()
            template.fit(sample.columns, sample.targets, sample.weights(misfit, predicted))
            before = misfit
        return self.judge(template.expression())

    def with_guessed_exponents(self, fit: ExpressionFit) -> ExpressionFit:
        """The fit, or a better one from simple exponents: free ones make long flat valleys, where a fit may stop."""
        template = Template(fit.expression, SIMPLE_BITS)
        values = template.free_values
        simple = np.rint(2 * values) / 2
        is_exponent = np.array([isinstance(free.owner, Factor) for free in template.free], bool)
        guessed = np.where(is_exponent & (abs(simple - values) < 0.15), simple, values)
        if np.array_equal(guessed, values):
            return fit
        return min(fit, self.fit(template.expression(guessed)), key=lambda each: each.rough_bits)

    def polish(self, fit: ExpressionFit) -> ExpressionFit:
        return self._shortened(self._rounded(fit))

    def perfect(self, finished: ExpressionFit) -> ExpressionFit:
        """The best of its rewritings, each fitted and rounded anew: a long number may be short in another form."""
        for _ in range(2):
            others = dict.fromkeys(rewritings(finished.expression))
            others.pop(finished.expression, None)
            drafts = sorted(others, key=lambda each: self._bits(each, 2.0))[:_MOST_REWRITINGS]
            best = best_of([finished, *(self._rounded(self.fit(draft)) for draft in drafts)])
            if best.bits > finished.bits - 0.5:
                break
            finished = self._shortened(best)
        return finished

    def _rounded(self, fit: ExpressionFit) -> ExpressionFit:
        rounded = fit
        for _ in range(_MOST_ROUNDS):
            template = Template(rounded.expression, UNROUNDED_BITS)
            if not template.free or not np.isfinite(rounded.misfit.bits):
                break
            rounded = self._rounded_further(rounded, template)
        if len(self.sample) > _FEW_ROWS or self._hits_all(rounded.expression):
            return rounded
        starts = fit, self.fit(rounded.expression, DRAFT_NUMBER_BITS)
        hitting = [each for start in starts for each in islice(filter(self._hits_all, self._by_digits(start)), 1)]
        return best_of([rounded, *map(self.judge, hitting)])

    def _by_digits(self, fit: ExpressionFit) -> Iterator[Expression]:
        """A rounding that is well within the errors can still spoil a hit on the last digit that was typed."""
        template = Template(fit.expression, UNROUNDED_BITS)
        for digits in range(1, 9):
            yield template.expression(np.array([float(f"{value:.{digits}g}") for value in template.free_values]))

    def _hits_all(self, expression: Expression) -> bool:
        return self.sample.is_hit_by(values_of(expression, self.sample.columns))

    def _rounded_further(self, fit: ExpressionFit, template: Template) -> ExpressionFit:
        """The fit after as many roundings as really keep it. The estimate can be wrong where a number moves far."""
        rounding = Rounding(template, self.sample, fit.weights)
        orders = (True, False) if len(template.free) > 2 else (True,)
        steps = min(map(rounding.in_turn, orders), key=lambda rounded: rounded.bits).steps
        count = len(steps)
        while count:
            result = self.fit(template.expression(steps[count - 1]), UNROUNDED_BITS)
            if result.rough_bits < fit.rough_bits + 3 + 2 * count and result.bits < fit.bits:
                return result
            count //= 2
        return self.judge(template.expression(rounding.separately()))

    def _shortened(self, finished: ExpressionFit) -> ExpressionFit:
        while True:
            present = self._bits(finished.expression)
            others = sorted((self._bits(each), each) for each in set(rewritings(finished.expression)))
            shorter = (self.judge(each) for bits, each in others if bits < present - 0.01)
            better = next((each for each in shorter if each.bits < finished.bits), None)
            if better is None:
                return finished
            finished = better

    def _bits(self, expression: Expression, most_for_number: float = np.inf) -> float:
        return expression_bits(expression, len(self.sample.columns), most_for_number)

    def _rough_bits(self, expression: Expression) -> float:
        return self._bits(expression, COEFFICIENT_BITS + DRAFT_NUMBER_BITS)
