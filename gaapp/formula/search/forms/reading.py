"""The form of a formula, so that evolution can go on from what a stage found or the user typed."""

import math
from dataclasses import replace

from gaapp.formula.expression import operators as op
from gaapp.formula.expression import terms
from gaapp.formula.expression.forms import BRACKET, SHAPES, SIMPLE_EXPONENTS, Block, Form, Product, power, tidy
from gaapp.formula.expression.trees import Formula

_SHAPES = {op.LOG: "logarithm", op.TANH: "tanh", op.ATAN: "arctangent", op.ASIN: "arcsine", op.ABS: "corner"}
_SHAPES |= {op.SIN: "sine", op.COS: "cosine", op.COSH: "valley", op.EXP: "exponential"}


class _NoForm(Exception):
    pass


def form_of(formula: Formula) -> Form | None:
    """In the formula's own units. None where it has a part that no shape stands for."""
    try:
        return (None if formula.order else tidy(_sum(terms.expression_of(formula.tree)))) or None
    except (_NoForm, OverflowError):
        return None


def _sum(expression: terms.Expression) -> Form:
    products = []
    for factors, coefficient in expression.terms:
        blocks = tuple(map(_block, factors))
        products.append(Product(blocks, float(coefficient)))
    return tuple(products)


def _block(factor: terms.Factor) -> Block:
    exponent, arguments = float(factor.exponent), factor.arguments
    is_fitted = exponent not in SIMPLE_EXPONENTS
    if not arguments:
        return power(factor.code - op.INPUT, exponent, is_fitted)
    if factor.code == op.POWER and (base := arguments[0].value or 0) > 0:
        return _block(terms.Factor(op.EXP, (arguments[1].scaled(exponent * math.log(base)),)))
    if factor.code != terms.BRACKET and factor.code not in _SHAPES:
        raise _NoForm
    block = Block(_SHAPES.get(factor.code, BRACKET), _sum(arguments[0]), exponent=exponent, fits_exponent=is_fitted)
    offset = sum(term.coefficient for term in block.argument if not term.blocks)
    if offset and factor.code in (op.SIN, op.COS):
        return replace(block, shape="wave", centre=-offset - math.pi / 2 * (factor.code == op.COS))
    return replace(block, centre=-offset) if SHAPES[block.shape].has_centre or factor.code == op.EXP else block
