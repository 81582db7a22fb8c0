"""The hall of fame: of all formulas that were proposed, the cheapest few and the best of each size."""

import math
from collections.abc import Hashable, Iterable
from functools import lru_cache

import numpy as np

from gaapp.caching import cached_property
from gaapp.evolution.run import Checkpoint
from gaapp.evolution.workers import Workers
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.kernels import new_stack, score
from gaapp.formula.expression.operators import CONSTANT, OPERATORS
from gaapp.formula.expression.simplifier import simplify
from gaapp.formula.expression.terms import expression_of
from gaapp.formula.expression.trees import Formula
from gaapp.formula.expression.writer import tree_of
from gaapp.formula.judging.cost import description_length
from gaapp.formula.judging.probes import probes
from gaapp.formula.judging.readability import reading_bits
from gaapp.formula.judging.scores import candidate_from_counts, candidate_of, outcome, score_formula
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import UNSAMPLED_MISS_BITS
from gaapp.formula.search.arithmetics import misses_most
from gaapp.formula.search.integer.sample import sample_pairs
from gaapp.formula.search.real.rewriting import clear_fractions
from gaapp.formula.search.state import Entry
from gaapp.formula.snapshot import LEADERS, Candidate, best_of_each_size
from gaapp.settings.formula import FormulaSettings

_SAMPLE_ROWS = 500
_FAR = 5  # times the farthest probes
_BLOCK_ROWS = 100_000


class HallOfFame:
    """The keeper of the best formulas. They are ranked on a sample of the pairs, and those kept are scored on all."""

    def __init__(self, pairs: Pairs, settings: FormulaSettings, guesses: Iterable[Formula], workers: Workers) -> None:
        self._pairs, self._settings, self._workers = pairs, settings, workers
        self._allowed = {code for code, each in OPERATORS.items() if each.symbol in settings.operators}
        self._allowed.update(code for guess in guesses for code in guess.codes)
        self._on_sample = lru_cache(2000)(self._ranked_on_sample)
        self._reading_bits = lru_cache(2000)(lambda formula: reading_bits(formula, self.sample))
        self._behaviour = lru_cache(2000)(self._behaviour_of)

    @cached_property
    def sample(self) -> Pairs:
        return sample_pairs(self._pairs, _SAMPLE_ROWS, self._settings.seed)

    def updated(
        self, elite: tuple[Entry, ...], proposed: Iterable[Formula], checkpoint: Checkpoint
    ) -> tuple[Entry, ...]:
        """The elite with those of the proposed formulas that deserve a place."""
        known = {each.candidate.formula: each for each in elite}
        fresh = []
        for formula in dict.fromkeys(proposed):
            checkpoint()
            if formula not in known and self._is_allowed(formula):
                fresh.append(self._on_sample(formula))
        if not fresh:
            return elite
        for each in self._kept([*map(self._on_sample, known), *fresh]):
            checkpoint()
            formula = each.candidate.formula
            formula = formula if formula in known else self._as_written(each.candidate)
            candidate = known[formula].candidate if formula in known else self._on_all(formula, checkpoint)
            bits = min(each.bits, self._on_sample(formula).bits) + self._unsampled_bits(each.candidate, candidate)
            if formula not in known or bits < known[formula].bits:
                known[formula] = Entry(candidate, bits)
        return self._kept(known.values())

    def bits(self, formula: Formula) -> float:
        """Its description length on the sample."""
        return self._on_sample(formula).bits

    def _is_allowed(self, formula: Formula) -> bool:
        return all(code in self._allowed or code >= CONSTANT for code in formula.codes)

    def _as_written(self, candidate: Candidate) -> Formula:
        """Its formula as a person would write it. A real one that misses many pairs is a draft, and stays as it is."""
        formula = candidate.formula
        if formula.is_whole:
            return simplify(formula, self._settings.operators)
        if formula.labels or misses_most(candidate, self.sample):
            return formula
        expression = expression_of(formula.tree)
        if (cleared := clear_fractions(expression)) == expression:
            return formula
        written = formula.with_tree(tree_of(cleared, self._allowed))
        is_sound = self._is_allowed(written) and self._on_sample(written).candidate.hits >= candidate.hits
        return written if is_sound else formula

    def _kept(self, everything: Iterable[Entry]) -> tuple[Entry, ...]:
        distinct: dict[Hashable, Entry] = {}
        for each in sorted(everything, key=lambda each: each.bits):
            if each.bits < math.inf or not distinct:
                shortest = distinct.setdefault(behaviour := self._behaviour(each.candidate), each)
                formula = each.candidate.formula
                if formula.is_whole and self._is_a_plainer_twin(formula, shortest.candidate.formula):
                    distinct[behaviour] = Entry(each.candidate, shortest.bits)
        by_size = {id(candidate) for candidate in best_of_each_size(each.candidate for each in distinct.values())}
        ranked = enumerate(distinct.values())
        return tuple(each for rank, each in ranked if rank < LEADERS or id(each.candidate) in by_size)

    def _is_a_plainer_twin(self, formula: Formula, shortest: Formula) -> bool:
        """Whether it reads better and agrees far out too, where 24*x / 17 parts from isqrt(2*x^2)."""
        if self._reading_bits(formula) >= self._reading_bits(shortest):
            return False
        both = (answers(each, _FAR * self._probes[-6:], strict=False) for each in (formula, shortest))
        return all(one == other or None in (one, other) for one, other in zip(*both, strict=True))

    def _behaviour_of(self, candidate: Candidate) -> Hashable:
        """A key that all forms of one formula share. Rivals fit alike, so only new inputs tell them apart."""
        if candidate.hits not in (len(self.sample), len(self._pairs)):
            return candidate.hits, candidate.undefined, f"{candidate.error:.10g}"
        values = answers(candidate.formula, self._probes, strict=False)
        return candidate.hits, *(f"{value:.9g}" if isinstance(value, float) else value for value in values)

    @cached_property
    def _probes(self) -> np.ndarray:
        return probes(self._pairs[:_SAMPLE_ROWS], count=6)

    def _ranked_on_sample(self, formula: Formula) -> Entry:
        pairs = self._pairs[:_SAMPLE_ROWS] if formula.order else self.sample
        each_pair = outcome(formula, pairs)
        candidate = candidate_of(formula, each_pair)
        if formula.order and not each_pair.hit.all() and len(pairs) < len(self._pairs):
            return Entry(candidate, math.inf)  # following it further takes too long
        return Entry(candidate, description_length(formula, each_pair, pairs))

    def _unsampled_bits(self, on_sample: Candidate, on_all: Candidate) -> float:
        is_exact = on_sample.hits == len(self.sample)
        return is_exact * UNSAMPLED_MISS_BITS * math.log2(1 + len(self._pairs) - on_all.hits)

    def _on_all(self, formula: Formula, checkpoint: Checkpoint) -> Candidate:
        count = len(self._pairs)
        if count == len(self.sample):
            return self._on_sample(formula).candidate
        is_huge = formula.is_whole and object in (self._pairs.exact_inputs.dtype, self._pairs.exact_outputs.dtype)
        if is_huge or formula.words or not formula.fits(len(formula.codes)):
            return score_formula(formula, self._pairs)

        def score_block(start: int) -> tuple[int, int, float]:
            checkpoint()
            return compiled_score(formula, self._pairs[start - formula.order : start + _BLOCK_ROWS])

        blocks = self._workers.map(score_block, range(formula.order, count, _BLOCK_ROWS))
        hits, undefined, difference = map(sum, zip(*blocks, strict=True))
        return candidate_from_counts(formula, hits + formula.order, undefined, difference, count)


def compiled_score(formula: Formula, pairs: Pairs) -> tuple[int, int, float]:
    """Hits, pairs with no value and the sum of differences. A recurrence only reads its first pairs."""
    data = pairs.table(formula.arithmetic, formula.order)
    tree = np.array(formula.codes, np.int16), np.array(formula.constants, data.outputs.dtype), len(formula.codes)
    hits, undefined, difference = score(*tree, data, new_stack(len(formula.codes), data.outputs.dtype))
    return hits - formula.order, undefined, difference
