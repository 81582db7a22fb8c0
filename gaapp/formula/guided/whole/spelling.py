"""Which of the spellings of one whole formula to show: the one that people would write, unless that is much longer."""

import math
from functools import lru_cache

from gaapp.formula.guided.bits import formula_bits
from gaapp.formula.operators import ADD, CONSTANT, DIVIDE, MULTIPLY, POWER, REMAINDER, SUBTRACT
from gaapp.formula.trees import Formula, Node
from gaapp.formula.verdicts import degree_of

_RECURRENCE_BITS = 6
_ROUNDING_BITS = 6
_POLYNOMIAL_BITS = -36
_NESTING_BITS = 40
_SUMS = (ADD, SUBTRACT)


@lru_cache(2000)
def awkwardness(formula: Formula) -> float:
    if degree_of(formula.tree) < math.inf and DIVIDE not in formula.codes[:-1]:
        kind = _POLYNOMIAL_BITS
    else:
        kind = _RECURRENCE_BITS * bool(formula.order) + _ROUNDING_BITS * bool({DIVIDE, REMAINDER} & set(formula.codes))
    return formula_bits(formula) + kind + sum(map(_oddness, formula.tree.postfix()))


def _oddness(node: Node) -> int:
    """In bits. x^2 reads as easily as x*x, while a rounded factor takes some working out."""
    if node.code == POWER:
        return -5 * (node.operands[1].code == CONSTANT)
    if node.code == MULTIPLY:
        return 6 * sum(operand.code == DIVIDE for operand in node.operands)
    is_polynomial = node.code in _SUMS and degree_of(node) < math.inf
    return _NESTING_BITS * (is_polynomial and any(map(_hides_a_sum, node.operands)))


def _hides_a_sum(term: Node) -> bool:
    """As the terms of Horner's form do. A power of something as plain as x + 2 hides nothing."""
    if term.code == POWER:
        return degree_of(term.operands[0]) > 1
    return term.code == MULTIPLY and any(factor.code in _SUMS or _hides_a_sum(factor) for factor in term.operands)
