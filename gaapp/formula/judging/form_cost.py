"""What a form for measurements costs: the bits of its structure, and those of its constants and residuals."""

import math
from collections.abc import Sequence

import numpy as np

from gaapp.formula import prices
from gaapp.formula.expression.forms import (
    BRACKET,
    INPUT,
    SHAPES,
    Block,
    Form,
    Product,
    blocks_in,
    family_of,
    is_input,
    is_saturation,
    is_shift,
    key_of,
    power,
)
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.holes import first_hole
from gaapp.formula.pairs import Pairs


def form_bits(form: Form, inputs: int) -> float:
    """The bits of a form's structure. Each family of shapes is paid for once, at the price of its rarest."""
    families: dict[str, float] = {}
    for shape in {block.shape for block in blocks_in(form)} - {INPUT, BRACKET}:
        family = family_of(shape)
        families[family] = max(families.get(family, 0.0), prices.SHAPE_BITS[shape])
    return _sum_bits(form, inputs, 0) + sum(families.values()) + prices.MIXTURE_BITS * max(0, len(families) - 1)


def origin_bits(form: Form, distances: Sequence[float], can_shift: bool = False) -> float:
    """The bits for leaning on the zero of inputs whose rows lie these many times their range from it."""
    bits, can_shift = 0.0, can_shift or not all(term.blocks for term in form)
    for term in form:
        for block in term.blocks:
            if block.argument:
                has_origin = SHAPES[block.shape].has_centre or block.shape == "exponential"
                bits += origin_bits(block.argument, distances, has_origin)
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


def independent_rows(rows: int, correlation: float) -> float:
    """The effective sample size, where each residual has this correlation with the next."""
    correlation = max(0.0, correlation - 1 / math.sqrt(rows))  # less what chance gives
    effective = rows * (1 - correlation) / (1 + correlation)
    return min(rows, prices.MOST_INDEPENDENT, max(prices.FEWEST_INDEPENDENT, effective))


def _sum_bits(form: Form, inputs: int, depth: int) -> float:
    terms, bits = _novel_terms(form)
    bits += (prices.INNER_TERM_BITS if depth else prices.TERM_BITS) * (len(terms) - 1)
    if not depth and len(form) > 1 and not all(term.blocks for term in form):
        is_linear = all(is_input(term) for term in terms if term.blocks)
        bits += (prices.INTERCEPT_BITS if is_linear else prices.OFFSET_BITS) - prices.TERM_BITS
    for term in terms:
        bits += sum(_block_bits(block, inputs, depth) for block in term.blocks)
        steepest = max((abs(block.exponent) for block in term.blocks if block.fits_exponent), default=0)
        bits += prices.STEEP_POWER_BITS * math.log2(max(1, steepest / prices.STEEP))
        columns = [column for block in term.blocks for column in block.columns]
        if overlaps := len(columns) - len(set(columns)):
            bits += prices.OVERLAP_BITS * (overlaps - is_saturation(term))
    return bits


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
    bits = prices.SHAPE_BITS[BRACKET] + nesting + _sum_bits(block.argument, inputs, depth + 1)
    if block.fits_exponent or block.exponent != (-1 if block.shape == BRACKET else shape.exponent):
        bits += prices.BENT_BITS + _power_bits(block, is_bare=False)
    inner = [each for term in _novel_terms(block.argument)[0] for each in term.blocks]
    bits += prices.OVERLAP_BITS * (len(inner) - len(block.columns))
    bits += prices.FURTHER_POWER_BITS * max(0, sum(each.fits_exponent for each in (block, *inner)) - 1)
    if block.shape == BRACKET:
        return bits + prices.BENT_BITS * sum(abs(each.exponent) != 1 and not each.fits_exponent for each in inner) / 2
    bits += prices.BENT_BITS * (len(block.columns) > 1)
    if shape.has_centre and len(block.columns) == 1 and key_of(block.argument) != power(min(block.columns)).key:
        return bits + prices.WARPED_BITS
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
