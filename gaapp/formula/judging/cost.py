"""What a formula costs, by minimum description length: the bits to write it down, and those to correct its values.

Searches rank by this, verdicts weigh it against the outputs, and rivals are those that cost little more.
Every constant stands in `prices`.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from gaapp.formula import prices
from gaapp.formula.expression.constants import number_bits
from gaapp.formula.expression.operators import (
    ADD,
    CHOICES,
    CONSTANT,
    DIVIDE,
    GCD,
    IF_EQUAL,
    ISQRT,
    MULTIPLY,
    POWER,
    REMAINDER,
    SQRT,
    SUBTRACT,
)
from gaapp.formula.expression.terms import BRACKET, Expression, Factor, Term, expression_of
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.expression.words import WORDS
from gaapp.formula.judging.choices import KNEES, changes_at_an_input, is_a_step, is_common_test, knee_in_pieces
from gaapp.formula.judging.holes import first_hole
from gaapp.formula.judging.runs import change_of_rule
from gaapp.formula.judging.sample import JUDGING_ROWS, Misfit, Sample
from gaapp.formula.judging.scores import (
    Outcome,
    counts_in_ones,
    degree_of,
    drops_a_remainder,
    is_overdetermined_polynomial,
)
from gaapp.formula.pairs import Pairs
from gaapp.formula.remainders import with_remainders_kept


def description_length(formula: Formula, each_pair: Outcome, pairs: Pairs) -> float:
    """The bits of a formula and its misses. Only differences between formulas of one arithmetic have a meaning."""
    if formula.is_whole:
        bits = whole_description_length(formula, each_pair, pairs)
        is_borne_out = each_pair.hit.all() and is_overdetermined_polynomial(formula, pairs, spare_pairs=2)
        return min(bits, prices.POLYNOMIAL_BITS + bits / 100) if is_borne_out else bits
    misfit = noise_misfit(Sample.of(pairs, JUDGING_ROWS), pairs.outputs - each_pair.residual)
    rounds_to_outputs = pairs.whole_outputs is not None and bool(np.all(each_pair.difference < 0.5))
    wordiness = formula.size / 20  # between two spellings of one expression
    return model_bits(formula, pairs) + wordiness + misfit.bits - prices.EXACT_BITS * rounds_to_outputs


def whole_description_length(formula: Formula, each_pair: Outcome, pairs: Pairs) -> float:
    """The bits of whole outputs, by a formula of either arithmetic. A real one's values are rounded."""
    residuals = np.where(each_pair.hit, 0, np.rint(each_pair.residual))
    rows = np.flatnonzero(residuals != 0)
    are_slight = abs(residuals).max() == 1 and drops_a_remainder(formula, pairs)  # a wrong staircase
    bends = formula.is_whole and not KNEES.isdisjoint(formula.codes)  # two pieces, joined in the wrong place
    may_be_outliers = len(rows) <= prices.MOST_OUTLIERS * len(pairs) and not (are_slight or bends)
    are_outliers = may_be_outliers and not change_of_rule(pairs.inputs, rows, residuals)
    bits = model_bits(formula, pairs) + prices.miss_bits(residuals, are_outliers)
    is_rounded = not formula.is_whole and not each_pair.hit.all()
    return bits + prices.ROUNDING_BITS + prices.PUZZLE_BITS * counts_in_ones(pairs) if is_rounded else bits


def model_bits(formula: Formula, pairs: Pairs) -> float:
    """The bits of a formula as an account of these pairs, where it may drop a remainder or have a hole."""
    rounds, has_hole = drops_a_remainder(formula, pairs), bool(first_hole(formula, pairs))
    switches = prices.SWITCH_BITS * (rounds and any(map(_is_a_switch, formula.tree.postfix())))
    return formula_bits(formula) + switches + (prices.ROUNDING_BITS * rounds + prices.HOLE_BITS * has_hole)


def formula_bits(formula: Formula) -> float:
    """The bits to write a formula down. A real one is priced in its canonical form, since a fit knows no other."""
    starts = prices.RECURRENCE_BITS * bool(formula.starts) + sum(map(prices.start_bits, formula.starts))
    if not formula.is_whole:
        return starts + expression_bits(expression_of(formula.tree), len(formula.names))
    nodes = zip(formula.codes, formula.constants, strict=True)
    bits = sum(prices.node_bits(code, value, len(formula.names)) for code, value in nodes)
    return starts + float(bits) + (_word_bits(formula) if formula.words else 0.0)


def _word_bits(formula: Formula) -> float:
    """What a formula's words cost beyond their nodes. Choices and running totals go with any word."""
    further = max(0, sum(code in WORDS for code in formula.codes) - 1)
    further += bool(formula.order) and formula.tree.code not in CHOICES
    tests = prices.COMMON_TEST_BITS * sum(map(is_common_test, formula.tree.postfix()))
    if formula.tree.code in CHOICES and formula.with_tree(formula.tree.operands[0]).order:
        tests -= prices.RECURRENCE_BITS  # no formula of x would do for a choice by the last output
    elif changes_at_an_input(formula):
        tests += prices.STEP_BITS if is_a_step(formula) else prices.THRESHOLD_BITS
    return prices.WORDS_BITS + prices.FURTHER_WORD_BITS * further + tests


def _is_a_switch(node: Node) -> bool:
    """Whether it is a power such as x^(x % 2), which makes a choice without saying so."""
    if node.code != POWER or node.operands[0].code == CONSTANT:
        return False
    return any(each.code in (DIVIDE, REMAINDER, ISQRT) for each in node.operands[1].postfix())


def expression_bits(expression: Expression, inputs: int, most_for_number: float = math.inf) -> float:
    """The bits of the nodes that it is written with. A number yet to be rounded counts `most_for_number` at most."""
    bits = -float(prices.OPERATOR_BITS[ADD])  # the first term needs no sign
    for term in expression.terms:
        bits += part_bits(term, inputs, most_for_number)
    return bits if expression.terms else prices.ZERO_BITS


def part_bits(part: Term | Factor, inputs: int, most_for_number: float = math.inf) -> float:
    """The bits of a term or a factor, with the + or * that joins it on."""
    if isinstance(part, Term):
        bits = _hoped_bits(part.coefficient, coefficient_bits, most_for_number)
        for factor in part.factors:
            bits += part_bits(factor, inputs, most_for_number)
        return bits if part.factors or abs(part.coefficient) != 1 else float(prices.COEFFICIENT_BITS)
    own = 0 if part.code == BRACKET else prices.node_bits(part.code, 0, inputs)
    bits = float(prices.OPERATOR_BITS[MULTIPLY] + own) + _hoped_bits(part.exponent, exponent_bits, most_for_number)
    for argument in part.arguments:
        bits += prices.NESTING_BITS + expression_bits(argument, inputs, most_for_number)
    return bits


def coefficient_bits(coefficient: float) -> float:
    return number_bits(coefficient) + float(prices.COEFFICIENT_BITS) * (abs(coefficient) != 1)


def exponent_bits(exponent: float) -> float:
    """The bits of a factor's exponent. Wholes and halves are far more common here than as coefficients."""
    if abs(exponent) in (1, 0.5):
        below_the_line = (prices.OPERATOR_BITS[DIVIDE] - prices.OPERATOR_BITS[MULTIPLY]) * (exponent < 0)
        return float(below_the_line + prices.OPERATOR_BITS[SQRT] * (abs(exponent) < 1))
    return float(prices.OPERATOR_BITS[POWER]) + prices.LEAF_BITS * (exponent % 0.5 != 0) + number_bits(exponent)


def _hoped_bits(value: float, bits_of: Callable[[float], float], most: float) -> float:
    """The bits of a number, given that a long one close to a simple one will probably be rounded to it."""
    bits = bits_of(value)
    if bits <= most or bits == math.inf:
        return bits
    simple = round(2 * value) / 2 if abs(value) < 10 else 0.0
    return min(most, bits_of(simple) + 2 * math.log2(1 + abs(value - simple) / 0.02)) if simple else most


def reading_bits(formula: Formula, pairs: Pairs) -> float:
    """The bits of a whole formula to a reader. Of several that are one function, the lowest is shown."""
    hides = formula.tree.code in CHOICES and with_remainders_kept(formula, pairs).truncates
    return (
        awkwardness(formula)
        + prices.READ_HIDDEN_ROUNDING_BITS * hides
        + prices.SWITCH_BITS * any(map(_is_a_switch, formula.tree.postfix()))
    )


@lru_cache(2000)
def awkwardness(formula: Formula) -> float:
    """The part of `reading_bits` that needs no pairs."""
    divides = bool({DIVIDE, REMAINDER} & set(formula.codes))
    kind = prices.READ_RECURRENCE_BITS * bool(formula.order) + prices.READ_ROUNDING_BITS * divides
    kind = prices.READ_POLYNOMIAL_BITS if _is_plain_polynomial(formula.tree) else kind
    return (
        formula_bits(formula)
        + kind
        + prices.READ_KNEE_BITS * bool(knee_in_pieces(formula))
        + sum(map(_oddness, formula.tree.postfix()))
    )


def _is_plain_polynomial(tree: Node) -> bool:
    """Whether it is a polynomial that divides at the end, if at all, or just before a constant is added."""
    varying = [operand for operand in tree.operands if operand.code != CONSTANT]
    inner = varying[0] if tree.code in (ADD, SUBTRACT) and len(varying) == 1 else tree
    return degree_of(tree) < math.inf and all(node.code != DIVIDE for node in inner.postfix()[:-1])


def _oddness(node: Node) -> float:
    """The bits that one node adds to the reading of a formula."""
    if node.code == POWER:
        return prices.READ_POWER_BITS * (node.operands[1].code == CONSTANT)
    if node.code == IF_EQUAL and node.operands[0].code == REMAINDER:
        return prices.READ_DIVISIBILITY_BITS
    if node.code == GCD:
        return prices.READ_GCD_BITS * (node.operands[1].value == 2)
    if node.code == MULTIPLY:
        return prices.READ_ROUNDING_BITS * sum(operand.code == DIVIDE for operand in node.operands)
    is_polynomial = node.code in (ADD, SUBTRACT) and degree_of(node) < math.inf
    is_backward = node.code == SUBTRACT and node.operands[0].code == CONSTANT
    is_nested = is_polynomial and any(map(_hides_a_sum, node.operands))
    return prices.READ_HORNER_BITS * is_nested + prices.READ_BACKWARD_BITS * is_backward


def _hides_a_sum(term: Node) -> bool:
    """Whether it nests a sum, as the terms of Horner's form do. A power of x + 2 hides nothing."""
    if term.code == POWER:
        return degree_of(term.operands[0]) > 1
    return term.code == MULTIPLY and any(each.code in (ADD, SUBTRACT) or _hides_a_sum(each) for each in term.operands)


@np.errstate(all="ignore")
def noise_misfit(sample: Sample, predicted: np.ndarray) -> Misfit:
    """The bits to correct real values, under the kind of noise and the choice of outliers that need the fewest."""
    count = len(sample)
    errors = np.hypot(predicted - sample.targets, sample.resolution) / sample.typical
    if not errors.max() < math.inf:
        return Misfit(math.inf, prices.NOISE_OFFSETS[-1], np.ones(count, bool))
    scales = abs(predicted) / sample.typical + prices.NOISE_OFFSETS[:, None]
    order = np.argsort(errors / scales, axis=1)
    errors, scales = errors[order], np.take_along_axis(scales, order, axis=1)
    kept = np.arange(count - math.ceil(prices.MOST_NOISY_OUTLIERS * count) * (count >= 6), count + 1)
    variances = np.cumsum((errors / scales) ** 2, axis=1)[:, kept - 1] / kept
    as_outlier = np.log2(np.maximum(errors, abs(sample.targets[order]) / sample.typical))
    as_outlier += math.log2(count) + prices.NOISY_OUTLIER_BITS
    saved = np.cumsum(np.log2(scales) - as_outlier, axis=1)[:, kept - 1]
    bits = kept / 2 * np.log2(variances) + saved + as_outlier.sum(axis=1, keepdims=True)  # kinds by counts kept
    bits[np.isnan(bits)] = math.inf
    bits[:-1] += prices.GROWING_NOISE_BITS
    kind, choice = divmod(int(bits.argmin()), len(kept))
    trusted = np.ones(count, bool)
    trusted[order[kind, kept[choice] :]] = False
    total = sample.emphasis * float(bits[kind, choice]) - prices.EXACT_BITS * sample.is_hit_by(predicted)
    return Misfit(total, prices.NOISE_OFFSETS[kind], trusted)
