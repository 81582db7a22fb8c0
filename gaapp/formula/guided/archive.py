"""Judging what stages and evolution propose, and keeping the leaders and the best of each size."""

import math
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache

import numpy as np

from gaapp.formula.evaluation import answers
from gaapp.formula.guided.bits import formula_bits, misfit_bits
from gaapp.formula.guided.real.choice import description_bits
from gaapp.formula.guided.stages import Context
from gaapp.formula.guided.state import Ranked
from gaapp.formula.guided.whole.sample import sampled
from gaapp.formula.judging import judged, outcome, scored
from gaapp.formula.kernels import new_stack, score_real, score_whole
from gaapp.formula.operators import ADD, CONSTANT, DIVIDE, MULTIPLY, OPERATORS, POWER, REMAINDER, SUBTRACT, Arithmetic
from gaapp.formula.pairs import Pairs, Table
from gaapp.formula.rivals import probes
from gaapp.formula.simplifier import simplified
from gaapp.formula.snapshot import LEADERS, Candidate, best_of_each_size
from gaapp.formula.trees import Formula, Node
from gaapp.settings.formula import FormulaSettings

_SAMPLE_ROWS = 500
_BLOCK_ROWS = 100_000
_UNSAMPLED_MISS_BITS = 24


class Judge:
    """Formulas are ranked on a sample of the pairs. Only those that are kept are scored on all."""

    def __init__(self, pairs: Pairs, settings: FormulaSettings, arithmetic: Arithmetic, guess: Formula | None) -> None:
        self._pairs, self._settings, self._arithmetic = pairs, settings, arithmetic
        self._allowed = {code for code, each in OPERATORS.items() if each.symbol in settings.operators}
        self._allowed.update(guess.codes if guess else ())
        self._on_sample = lru_cache(2000)(self._ranked_on_sample)
        self._behaviour = lru_cache(2000)(self._behaviour_of)

    @cached_property
    def sample(self) -> Pairs:
        return sampled(self._pairs, _SAMPLE_ROWS, self._settings.seed)

    def updated(self, archive: tuple[Ranked, ...], proposed: Iterable[Formula], context: Context) -> tuple[Ranked, ...]:
        """The archive with those of the proposed formulas that deserve a place."""
        known = {each.candidate.formula: each for each in archive}
        fresh = []
        for formula in dict.fromkeys(proposed):
            context.checkpoint()
            if formula not in known and all(code in self._allowed or code >= CONSTANT for code in formula.codes):
                fresh.append(self._on_sample(formula))
        if not fresh:
            return archive
        for each in self._kept([*map(self._on_sample, known), *fresh]):
            context.checkpoint()
            formula = each.candidate.formula
            if formula not in known and (formula := simplified(formula, self._settings.operators)) not in known:
                known[formula] = self._on_all(self._on_sample(formula), context)
        return self._kept(known.values())

    def _kept(self, everything: Iterable[Ranked]) -> tuple[Ranked, ...]:
        distinct: dict[Hashable, Ranked] = {}
        for each in sorted(everything, key=lambda each: each.bits):
            if each.bits < math.inf or not distinct:
                shortest = distinct.setdefault(behaviour := self._behaviour(each.candidate), each)
                if _awkwardness(each.candidate.formula) < _awkwardness(shortest.candidate.formula):
                    distinct[behaviour] = Ranked(each.candidate, shortest.bits)
        by_size = {id(candidate) for candidate in best_of_each_size(each.candidate for each in distinct.values())}
        ranked = enumerate(distinct.values())
        return tuple(each for rank, each in ranked if rank < LEADERS or id(each.candidate) in by_size)

    def _behaviour_of(self, candidate: Candidate) -> Hashable:
        """The same for two spellings of one formula. Rivals fit alike, so only new inputs tell them apart."""
        if candidate.hits not in (len(self.sample), len(self._pairs)):
            return candidate.hits, candidate.undefined, f"{candidate.error:.10g}"
        values = answers(candidate.formula, self._probes, strict=False)
        return candidate.hits, *(f"{value:.9g}" if isinstance(value, float) else value for value in values)

    @cached_property
    def _probes(self) -> np.ndarray:
        return probes(self._pairs[:_SAMPLE_ROWS], reach=6)

    def _ranked_on_sample(self, formula: Formula) -> Ranked:
        pairs = self._pairs[:_SAMPLE_ROWS] if formula.order else self.sample
        if not formula.is_whole:
            return Ranked(judged(formula, pairs), description_bits(formula, pairs))
        hit, difference = outcome(formula, pairs)
        known = difference[~np.isnan(difference)]
        candidate = scored(formula, int(hit.sum()), len(pairs) - len(known), sum(known.tolist()), len(pairs))
        return Ranked(candidate, formula_bits(formula) + misfit_bits(difference))

    def _on_all(self, on_sample: Ranked, context: Context) -> Ranked:
        formula, count = on_sample.candidate.formula, len(self._pairs)
        if count == len(self.sample):
            return on_sample
        candidate = self.on_all_pairs(formula, context)
        if on_sample.candidate.hits == len(self.sample):
            return Ranked(candidate, on_sample.bits + _UNSAMPLED_MISS_BITS * math.log2(1 + count - candidate.hits))
        return Ranked(candidate, math.inf if formula.order else on_sample.bits)

    def on_all_pairs(self, formula: Formula, context: Context) -> Candidate:
        if formula.order or len(self._table.outputs) < len(self._pairs) or not formula.fits(len(formula.codes)):
            return judged(formula, self._pairs)
        columns, outputs, tolerance = self._table
        tree = np.array(formula.codes, np.int16), np.array(formula.constants, outputs.dtype), len(formula.codes)

        def score(start: int) -> tuple[int, int, float]:
            rows, stack = slice(start, start + _BLOCK_ROWS), new_stack(len(formula.codes), outputs.dtype)
            block = np.ascontiguousarray(columns[:, rows]), outputs[rows]
            if formula.is_whole:
                return score_whole(*tree, *block, stack)
            return score_real(*tree, *block, tolerance[rows], stack)

        hits, undefined, difference = map(
            sum, zip(*context.map(score, range(0, len(outputs), _BLOCK_ROWS)), strict=True)
        )
        return scored(formula, hits, undefined, difference, len(outputs))

    @cached_property
    def _table(self) -> Table:
        return self._pairs.table(self._arithmetic)


@lru_cache(2000)
def _awkwardness(formula: Formula) -> float:
    """Which spelling of one whole formula to show: the one that people would write, unless that is much longer."""
    if not formula.is_whole:
        return 0.0
    return formula_bits(formula) + 24 * bool(formula.order) + sum(map(_oddness, formula.tree.postfix()))


def _oddness(node: Node) -> int:
    """In bits. x^2 reads as easily as x*x, while a rounded factor or Horner's nested brackets take some working out."""
    inner = [operand.code for operand in node.operands]
    if node.code == POWER:
        return -5 * (inner[1] == CONSTANT)
    if node.code == MULTIPLY:
        return 6 * inner.count(DIVIDE)
    factors = [factor for operand in node.operands if operand.code == MULTIPLY for factor in operand.operands]
    is_horner = any(factor.code in (ADD, SUBTRACT) for factor in factors) and node.code in (ADD, SUBTRACT)
    return 12 * (is_horner and all(each.code not in (DIVIDE, REMAINDER, POWER) for each in node.postfix()))
