"""How hard a whole formula is to read, which chooses among those that are one function and changes no ranking."""

import math
from functools import lru_cache

from gaapp.formula import prices
from gaapp.formula.expression.operators import (
    ADD,
    CHOICES,
    CONSTANT,
    DIVIDE,
    DIVISOR_SUM,
    GCD,
    IF_EQUAL,
    MULTIPLY,
    POWER,
    REMAINDER,
    SUBTRACT,
)
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.judging.choices import knee_in_pieces
from gaapp.formula.judging.cost import formula_bits, is_a_switch
from gaapp.formula.judging.scores import degree_of
from gaapp.formula.pairs import Pairs
from gaapp.formula.remainders import with_remainders_kept


def reading_bits(formula: Formula, pairs: Pairs) -> float:
    """The bits of a whole formula to a reader. Of several that are one function, the lowest is shown."""
    hides = formula.tree.code in CHOICES and with_remainders_kept(formula, pairs).truncates
    return (
        awkwardness(formula)
        + prices.READ_HIDDEN_ROUNDING_BITS * hides
        + prices.SWITCH_BITS * any(map(is_a_switch, formula.tree.postfix()))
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
    if node.code == DIVISOR_SUM and node.operands[0].code == POWER:
        return prices.READ_DIVISORS_BITS * (node.operands[0].operands[0].code == CONSTANT)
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
