"""Which of the spellings of one whole formula to show: the one that people would write, unless that is much longer."""

from functools import lru_cache

from gaapp.formula.guided.bits import formula_bits
from gaapp.formula.operators import ADD, CONSTANT, DIVIDE, MULTIPLY, POWER, REMAINDER, SUBTRACT
from gaapp.formula.trees import Formula, Node

_RECURRENCE_BITS = 36


@lru_cache(2000)
def awkwardness(formula: Formula) -> float:
    return formula_bits(formula) + _RECURRENCE_BITS * bool(formula.order) + sum(map(_oddness, formula.tree.postfix()))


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
