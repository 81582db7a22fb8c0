"""What every real stage starts from, and how its drafts become formulas."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TypeVar

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.expression.operators import CONSTANT, Arithmetic
from gaapp.formula.expression.terms import Expression, expression_of
from gaapp.formula.expression.trees import Formula
from gaapp.formula.expression.writer import tree_of
from gaapp.formula.judging.cost import noise_misfit
from gaapp.formula.judging.sample import JUDGING_ROWS, Sample
from gaapp.formula.search.real.library import Library, library_of
from gaapp.formula.search.real.polish import ExpressionFit, Polisher
from gaapp.formula.search.stages import Context

Result = TypeVar("Result")
Job = Callable[[], Iterable[Expression]]

_LIBRARIES_KEPT = 7  # all that one round of stages reads; the largest takes about 100 MB
_RESULTS_KEPT = 500  # so that a stage that comes round again skips what it has done
_GUESSED = 30  # the best drafts, which are also fitted from simple exponents
_POLISHED = 8  # the best drafts, which are rounded: that takes many fits each
_HOPELESS_BITS = 150.0  # behind the best draft, which is more than rounding can make up


class Workspace:
    """The sample, libraries and best fits that a real stage works with."""

    def __init__(self, context: Context) -> None:
        self.context, self.checkpoint = context, context.checkpoint
        self.sample = context.cached("real sample", partial(Sample.of, context.pairs))
        self.allowed = context.allowed(Arithmetic.REAL)
        self.polisher = Polisher(self.sample, context.checkpoint)
        self.library_sizes: dict[Hashable, int] = {}  # of those that this stage has read

    @cached_property
    def found(self) -> list[ExpressionFit]:
        """The formulas so far, best first."""
        expressions = dict.fromkeys(expression_of(each.tree) for each in self.context.found if not each.order)
        judged = [self.polisher.judge(expression) for expression in expressions]
        return sorted((each for each in judged if np.isfinite(each.bits)), key=lambda each: each.bits)

    @cached_property
    def weights(self) -> np.ndarray:
        """The rows' weights, for the noise and the wrong pairs that the best formula so far points to."""
        misfit = self.found[0].misfit if self.found else noise_misfit(self.sample, np.zeros(len(self.sample)))
        weights = self.sample.weights(misfit._replace(offset=max(misfit.offset, 0.02)))
        return weights / weights.max()

    def library(self, atoms: tuple[Expression, ...], size: int) -> Library:
        build = partial(library_of, self.sample, atoms, self.allowed, size, self.checkpoint)
        library = self._recent("real libraries", _LIBRARIES_KEPT, (atoms, size), build)
        self.library_sizes[atoms, size] = len(library.terms)
        return library

    def cached(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """The result of some work. The key must hold all that it depends on, beside the pairs and the settings."""
        return self._recent("real results", _RESULTS_KEPT, key, work)

    def propose(self, key: Hashable, jobs: Callable[[], Iterable[Job]]) -> list[Formula]:
        """What comes of jobs that depend on the formulas so far only through the key and the weights."""
        return self.cached((key, self.weights.tobytes()), lambda: self.finish(self.fit(jobs())))

    def fit(self, jobs: Iterable[Job]) -> list[ExpressionFit]:
        """The drafts of all the jobs, which run side by side."""
        drafts = self.context.map(np.errstate(all="ignore")(lambda job: list(job())), jobs)
        distinct = dict.fromkeys(draft for some in drafts for draft in some)
        return [self.polisher.fit(draft) for draft in distinct if self.is_allowed(draft)]

    def finish(self, fits: list[ExpressionFit]) -> list[Formula]:
        """The most promising, with their numbers rounded."""
        by_error = {round(fit.misfit.bits, 2): fit for fit in sorted(fits, key=_rough_bits, reverse=True)}
        distinct = sorted((fit for fit in by_error.values() if np.isfinite(fit.bits)), key=_rough_bits)
        if not distinct:
            return []
        distinct = sorted(
            [*map(self.polisher.with_guessed_exponents, distinct[:_GUESSED]), *distinct[_GUESSED:]], key=_rough_bits
        )
        hopeful = [fit for fit in distinct[:_POLISHED] if fit.rough_bits < distinct[0].rough_bits + _HOPELESS_BITS]
        compact = min(distinct, key=lambda fit: promise(fit, len(self.sample)))
        polished = [self.polisher.polish(fit) for fit in {id(fit): fit for fit in [*hopeful, compact]}.values()]
        best, *others = sorted(polished, key=lambda each: each.bits)
        others = [each for each in others if each.expression != best.expression]
        return [self.formula(each.expression) for each in [self._on_more_rows(self.polisher.perfect(best)), *others]]

    def formula(self, expression: Expression) -> Formula:
        return Formula.of(tree_of(expression, self.allowed), Arithmetic.REAL, self.context.pairs.names)

    def _on_more_rows(self, best: ExpressionFit) -> ExpressionFit:
        if len(self.context.pairs) == len(self.sample):
            return best
        polisher = Polisher(Sample.of(self.context.pairs, JUDGING_ROWS), self.checkpoint)
        return polisher.polish(polisher.fit(best.expression))

    def is_allowed(self, draft: Expression) -> bool:
        nodes = tree_of(draft, self.allowed).postfix()
        return all(node.code >= CONSTANT or node.code in self.allowed for node in nodes)

    def _recent(self, name: str, most: int, key: Hashable, build: Callable[[], Result]) -> Result:
        kept: dict[Hashable, Result] = self.context.cached(name, dict)
        kept[key] = kept.pop(key) if key in kept else build()
        if len(kept) > most:
            del kept[next(iter(kept))]
        return kept[key]


def _rough_bits(fit: ExpressionFit) -> float:
    return fit.rough_bits


def promise(fit: ExpressionFit, rows: int, rows_counted: float = 15) -> float:
    """Its bits if there were only a few rows. A small formula that is nearly right is the best one to build on."""
    return fit.rough_bits - fit.misfit.bits * (1 - min(1, rows_counted / rows))
