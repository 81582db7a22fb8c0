"""What a formula costs, by minimum description length: the bits to write it down, and those to correct its values.

An exact formula pays for every digit. Its `description_length` is its `model_bits` and those of its misses.

A form for measurements pays for each constant, whatever its digits or units. Its cost is the sum of `form_bits`,
`behaviour_bits`, `fit_bits`, `relative_noise_bits` where noise is relative, and `outlier_bits` for each row set aside.

Searches rank by these, verdicts weigh them against the outputs, and rivals are those that cost little more.
The prices stand in `prices`, with their reasons.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from gaapp.formula import prices
from gaapp.formula.expression import forms
from gaapp.formula.expression.constants import number_bits
from gaapp.formula.expression.forms import (
    SHAPES,
    Block,
    Form,
    Product,
    blocks_in,
    family_of,
    is_hill_curve,
    is_input,
    is_saturation,
    is_shift,
    key_of,
    power,
)
from gaapp.formula.expression.operators import ADD, CHOICES, CONSTANT, DIVIDE, ISQRT, MULTIPLY, POWER, REMAINDER, SQRT
from gaapp.formula.expression.terms import BRACKET, Expression, Factor, Term, expression_of
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.expression.words import WORDS
from gaapp.formula.judging.choices import KNEES, changes_at_an_input, is_a_step, is_common_test
from gaapp.formula.judging.holes import first_hole
from gaapp.formula.judging.runs import change_of_rule
from gaapp.formula.judging.sample import JUDGING_ROWS, Misfit, Sample
from gaapp.formula.judging.scores import Outcome, counts_in_ones, drops_a_remainder, is_overdetermined_polynomial
from gaapp.formula.pairs import Pairs

Flaw = Literal["pole", "wild", "turn"] | None  # a pole between the rows; or, just beyond them, a pole or a turn


# Exact formulas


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
    switches = prices.SWITCH_BITS * (rounds and any(map(is_a_switch, formula.tree.postfix())))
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


def is_a_switch(node: Node) -> bool:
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


# Forms for measurements


def form_bits(form: Form, inputs: int) -> float:
    """The bits of a form's structure. Each family of shapes is paid for once, at the price of its rarest."""
    families: dict[str, float] = {}
    for shape in {block.shape for block in blocks_in(form)} - {forms.INPUT, forms.BRACKET}:
        family = family_of(shape)
        families[family] = max(families.get(family, 0.0), prices.SHAPE_BITS[shape])
    return _sum_bits(form, inputs, 0) + sum(families.values()) + prices.MIXTURE_BITS * max(0, len(families) - 1)


def behaviour_bits(form: Form, distances: Sequence[float], unseen: int, cycles: Sequence[float], flaw: Flaw) -> float:
    """The bits for what a fitted form does: its `unseen` shapes, the `cycles` of its waves, and its worst flaw.

    The more cycles a wave makes, the more frequencies there were to choose from.
    """
    waves = sum(math.log2(max(1.0, each)) for each in cycles) + prices.PART_CYCLE_BITS * any(
        each < 1 for each in cycles
    )
    flaws = {"pole": prices.POLE_BITS, "wild": prices.WILD_BITS, "turn": prices.TURN_BITS, None: 0.0}
    return prices.UNSEEN_BITS * unseen + waves + _origin_bits(form, distances) + flaws[flaw]


def _origin_bits(form: Form, distances: Sequence[float], can_shift: bool = False) -> float:
    """The bits for leaning on the zero of inputs whose rows lie these many times their range from it."""
    bits, can_shift = 0.0, can_shift or not all(term.blocks for term in form)
    for term in form:
        for block in term.blocks:
            if block.argument:
                has_origin = SHAPES[block.shape].has_centre or block.shape == "exponential"
                bits += _origin_bits(block.argument, distances, has_origin)
            elif not (can_shift and len(term.blocks) == 1 and not block.fits_exponent and block.exponent == 1):
                bits += prices.ORIGIN_BITS * math.log2(max(1.0, distances[block.column] / prices.FAR))
    return bits


def plain_bits(formula: Formula, form: Form, saved: int, pairs: Pairs) -> float:
    """The bits of a formula that does without so many of its form's constants."""
    bits = form_bits(form, len(pairs.names)) + max(prices.OWN_UNITS_BITS, prices.PLAIN_NUMBER_BITS * saved)
    return bits + prices.POLE_BITS * bool(first_hole(formula, pairs))


def fit_bits(spread: float, unexplained: float, constants: int, rows: float) -> float:
    """The bits of the residuals and the fitted constants, where `rows` count as independent.

    `spread` is log2 of the typical residual, and `unexplained` its share of the outputs' variance. Each constant is
    given to the precision that the rows give it, as under Zellner's g-prior.
    """
    return rows * spread + constants * math.log2(1 + rows / unexplained) / 2


def relative_noise_bits(outputs: np.ndarray) -> float:
    """The bits for noise that grows with these outputs, which is likelier the more decades they span."""
    low, high = sorted(abs(np.array([outputs.min(), outputs.max()])))
    decades = math.log10(high) - math.log10(low) if outputs.min() > 0 or outputs.max() < 0 else 0.0
    return prices.RELATIVE_NOISE_BITS / max(1.0, decades) ** 2


def outlier_bits(rows: int, unexplained: float) -> float:
    """The bits to set one row aside: for doing so, for its place and for its output."""
    return prices.FORM_OUTLIER_BITS + math.log2(rows) - math.log2(unexplained) / 2


def independent_rows(rows: int, correlation: float) -> float:
    """The effective sample size, where each residual has this correlation with the next."""
    correlation = max(0.0, correlation - 1 / math.sqrt(rows))  # less what chance gives
    effective = rows * (1 - correlation) / (1 + correlation)
    return min(rows, prices.MOST_INDEPENDENT, max(prices.FEWEST_INDEPENDENT, effective))


def _sum_bits(form: Form, inputs: int, depth: int) -> float:
    terms, bits = _novel_terms(form)
    bits += (prices.INNER_TERM_BITS if depth else prices.TERM_BITS) * (len(terms) - 1)
    if not depth and len(form) > 1 and not all(term.blocks for term in form):
        bits += _offset_bits([term for term in terms if term.blocks]) - prices.TERM_BITS
    if not depth and (further_lines := sum(map(is_input, terms)) - 1) > 0:
        bits += (prices.INNER_TERM_BITS - prices.TERM_BITS) * further_lines
    for term in terms:
        bits += sum(_block_bits(block, inputs, depth) for block in term.blocks)
        bits -= math.log2(math.factorial(sum(not block.argument for block in term.blocks)))  # their order says nothing
        steepest = max((abs(block.exponent) for block in term.blocks if block.fits_exponent), default=0)
        bits += prices.STEEP_POWER_BITS * math.log2(max(1, steepest / prices.STEEP))
        columns = [column for block in term.blocks for column in block.columns]
        if overlaps := len(columns) - len(set(columns)):
            bits += prices.OVERLAP_BITS * (overlaps - is_saturation(term))
    return bits


def _offset_bits(others: Sequence[Product]) -> float:
    """The bits of a constant term beside these."""
    if all(map(is_input, others)):
        return prices.INTERCEPT_BITS
    return prices.BASELINE_BITS if len(others) == 1 and is_hill_curve(others[0]) else prices.OFFSET_BITS


def _novel_terms(form: Form) -> tuple[Sequence[Product], float]:
    """The terms that neither repeat another's shapes nor are a polynomial's next power, and the bits of the others."""
    if len(form) == 1:
        return form, 0.0
    distinct = {term.key if "(" in term.key else place: term for place, term in enumerate(form)}
    keys = {term.key for term in form}
    novel = [term for term in distinct.values() if _lower_power(term) not in keys]
    return novel, prices.LIKE_TERM_BITS * (len(form) - len(distinct)) + prices.NEXT_POWER_BITS * (
        len(distinct) - len(novel)
    )


def _lower_power(term: Product) -> str | None:
    """The key of x^2, for x^3."""
    block = term.blocks[0] if len(term.blocks) == 1 else None
    if not block or block.argument or block.fits_exponent or block.exponent < 2:
        return None
    return power(block.column, block.exponent - 1).key


def _block_bits(block: Block, inputs: int, depth: int) -> float:
    if not block.argument:
        return prices.INPUT_BITS + math.log2(inputs) + _power_bits(block, is_bare=not depth)
    shape = SHAPES[block.shape]
    nesting = (prices.NESTED_BITS if inputs > 1 else prices.NESTED_CURVE_BITS) * depth**2
    if depth == 1 and is_shift(block):
        nesting = prices.BENT_BITS
    bits = prices.SHAPE_BITS[forms.BRACKET] + nesting + _sum_bits(block.argument, inputs, depth + 1)
    if block.fits_exponent or block.exponent != (-1 if block.shape == forms.BRACKET else shape.exponent):
        bits += prices.BENT_BITS + _power_bits(block, is_bare=False)
    inner = [each for term in _novel_terms(block.argument)[0] for each in term.blocks]
    bits += prices.OVERLAP_BITS * (len(inner) - len(block.columns))
    bits += prices.FURTHER_POWER_BITS * max(0, sum(each.fits_exponent for each in (block, *inner)) - 1)
    if block.shape == forms.BRACKET:
        return bits + prices.BENT_BITS * sum(abs(each.exponent) != 1 and not each.fits_exponent for each in inner) / 2
    bits += prices.BENT_BITS * (len(block.columns) > 1)
    if shape.has_centre and len(block.columns) == 1 and key_of(block.argument) != power(min(block.columns)).key:
        return bits + prices.WARPED_BITS
    if block.shape == "exponential" and len(inner) == 1 and is_shift(inner[0]) and inner[0].is_reciprocal:
        return bits  # Arrhenius's law in other degrees, whose shift has paid for the bend
    plain = (1,) if len(block.columns) == 1 else (1, -1)
    is_bent = any(each.fits_exponent or each.exponent not in plain for each in inner)
    return bits + prices.BENT_BITS * is_bent * (1 if family_of(block.shape) == "exponential" else 2)


def _power_bits(block: Block, is_bare: bool) -> float:
    """Of fixed exponents, people write 2 and -1 most and thirds least."""
    size = abs(block.exponent)
    if block.fits_exponent:
        return prices.FITTED_POWER_BITS
    rarity = 2.5 * abs(math.log2(size)) + 1.5 * (size % 1 > 0) + 1.5 * (size % 0.5 > 0)
    is_odd = not is_bare and size not in (0.5, 1, 2, 3)
    return (block.exponent < 0) + (size != 1) + rarity + prices.ODD_POWER_BITS * is_odd
