"""How a formula does on the pairs: by the very function that is shown and exported, on every pair."""

import math
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.evaluation import real_values, whole_values
from gaapp.formula.expression.numbers import float_array
from gaapp.formula.expression.operators import (
    ADD,
    CONSTANT,
    DIGIT_COUNT,
    DIVIDE,
    INPUT,
    ISQRT,
    MULTIPLY,
    POWER,
    REMAINDER,
    SUBTRACT,
)
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.judging.choices import worked_codes
from gaapp.formula.pairs import Pairs
from gaapp.formula.remainders import FIRST_PAIRS, PAIRS_AT_ONCE, with_remainders_kept
from gaapp.formula.snapshot import Candidate


class Outcome(NamedTuple):
    """For each pair: whether it is hit, and its output less the value, which is NaN where there is none."""

    hit: np.ndarray
    residual: np.ndarray

    @property
    def difference(self) -> np.ndarray:
        return abs(self.residual)


def outcome(formula: Formula, pairs: Pairs) -> Outcome:
    if not formula.is_whole:
        with np.errstate(over="ignore"):
            residual = pairs.outputs - real_values(formula, pairs.inputs, strict=False)
        return Outcome(abs(residual) <= pairs.tolerance, residual)
    residual = np.concatenate([_whole_residual(formula, block) for block in _blocks(formula, pairs)])
    return Outcome(residual == 0, residual)


def _blocks(formula: Formula, pairs: Pairs) -> list[Pairs]:
    """The pairs in small blocks, since numpy holds the GIL while it works on Python's own ints."""
    if formula.starts or len(pairs) <= PAIRS_AT_ONCE:
        return [pairs]
    return [pairs[start : start + PAIRS_AT_ONCE] for start in range(0, len(pairs), PAIRS_AT_ONCE)]


def _whole_residual(formula: Formula, pairs: Pairs) -> np.ndarray:
    values = whole_values(formula, pairs.exact_inputs, strict=False)
    defined = values != None  # noqa: E711
    residual = np.full(len(pairs), math.nan)
    residual[defined] = float_array(pairs.exact_outputs[defined] - values[defined])
    return residual


def fits_all(formula: Formula, pairs: Pairs) -> bool:
    return all(outcome(formula, some).hit.all() for some in (pairs[:FIRST_PAIRS], pairs))


def counts_in_ones(pairs: Pairs) -> bool:
    """Whether most inputs lie a step of 1 apart, as those of puzzles do and those of measurements seldom."""
    steps = np.diff(np.unique(pairs.inputs[:, 0]))
    return 2 * int(np.sum(steps == 1)) > len(steps)


def rounds_to_outputs(formula: Formula, pairs: Pairs) -> bool:
    """Whether the outputs are whole, and are its values rounded, as measurements may be."""
    return pairs.whole_outputs is not None and bool(np.all(outcome(formula, pairs).difference < 0.5))


def drops_a_remainder(formula: Formula, pairs: Pairs) -> bool:
    """Whether it needs whole arithmetic on these pairs, as x / 2 does and x * (x + 1) / 2 does not."""
    always = not {REMAINDER, ISQRT, DIGIT_COUNT}.isdisjoint(worked_codes(formula))
    return always or (DIVIDE in formula.codes and with_remainders_kept(formula, pairs).truncates)


def score_formula(formula: Formula, pairs: Pairs) -> Candidate:
    """The formula with its hits and error. A recurrence runs from its start values, so a wrong term spoils the rest."""
    return candidate_of(formula, outcome(formula, pairs))


def candidate_of(formula: Formula, each_pair: Outcome) -> Candidate:
    hit, difference = each_pair.hit, each_pair.difference
    known = difference[~np.isnan(difference)]
    with np.errstate(over="ignore"):
        return candidate_from_counts(formula, int(hit.sum()), len(hit) - len(known), float(known.sum()), len(hit))


def candidate_from_counts(formula: Formula, hits: int, undefined: int, difference: float, pair_count: int) -> Candidate:
    """A candidate from the three numbers that a scoring kernel gives."""
    defined = pair_count - undefined
    return Candidate(formula, int(hits), int(undefined), float(difference / defined) if defined else math.inf)


def is_overdetermined_polynomial(formula: Formula, pairs: Pairs, spare_pairs: int) -> bool:
    """Whether it fits without rounding, and that many more pairs than a polynomial of its degree always can."""
    is_low = formula.fits() and degree_of(formula.tree) + 1 + spare_pairs <= len(pairs.distinct)
    return is_low and fits_all(formula.in_real(), pairs)


def degree_of(node: Node) -> float:
    """The degree of a polynomial, and infinity for any other tree."""
    degrees = [degree_of(operand) for operand in node.operands]
    if not degrees:
        return 0 if node.code == CONSTANT else 1 if node.code == INPUT else math.inf
    if node.code in (ADD, SUBTRACT, MULTIPLY):
        return sum(degrees) if node.code == MULTIPLY else max(degrees)
    if node.code not in (DIVIDE, POWER) or node.operands[-1].value <= 0:
        return math.inf
    return degrees[0] * (node.operands[1].value if node.code == POWER else 1)
