"""Shorter whole formulas with the same values, and with no value in the same places.

Real formulas need none of this, since their search works on the canonical form and writes them from it.
"""

import math
from functools import lru_cache

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.domain import conditions, is_never_negative
from gaapp.formula.expression.evaluation import exact_operation, may_leave_a_remainder
from gaapp.formula.expression.factoring import content, divide, length, shortest
from gaapp.formula.expression.terms import ONE, Expression, Factor, apply_operator, expression_of, number, single
from gaapp.formula.expression.trees import Formula, Node, constant, operation
from gaapp.formula.expression.words import WORDS, OutOfReach
from gaapp.formula.expression.writer import tree_of

Allowed = frozenset[int]  # the codes of operators

_MOST_NODES = 150  # nobody reads a longer formula, and each node takes time
_HIGHEST_POWER = 64  # a higher one of any number but 0 and ±1 is past 64 bits


@lru_cache(maxsize=4096)
def simplify(formula: Formula, symbols: tuple[str, ...] = tuple(op.BY_SYMBOL)) -> Formula:
    """The formula as it reads best, with no new operator outside `symbols`. So x*x becomes x^2, at a higher size."""
    if not formula.is_whole or len(formula.codes) > _MOST_NODES:
        return formula
    allowed = frozenset(op.operator_codes(symbols, formula.arithmetic).tolist()) | set(formula.codes)
    return formula.with_tree(_simplest(formula.tree, allowed))


@lru_cache(maxsize=8192)
def whole_expression(tree: Node, allowed: Allowed) -> Expression:
    """The canonical form of a whole tree. A division, a remainder, a varying power or a word stays one factor."""
    if not tree.operands:
        return expression_of(tree)
    if tree.code in op.WORD_CODES:
        return _word(tree.code, [shortest(whole_expression(each, allowed), allowed) for each in tree.operands])
    left, right = (whole_expression(operand, allowed) for operand in tree.operands)
    if tree.code in (op.DIVIDE, op.REMAINDER):
        return _division(tree.code, left, right, allowed)
    if tree.code != op.POWER:
        return apply_operator(tree.code, left, right)
    exponent = shortest(right, allowed)
    if exponent.value in range(_HIGHEST_POWER + 1):
        return left ** int(exponent.value or 0)
    if left == ONE and is_never_negative(tree.operands[1]):
        return ONE
    return single(Factor(op.POWER, (shortest(left, allowed), exponent)))


@lru_cache(maxsize=8192)
def _simplest(given: Node, allowed: Allowed) -> Node:
    if not given.operands:
        return given
    try:
        tree = tree_of(shortest(whole_expression(given, allowed), allowed), allowed)
    except OutOfReach:
        return given
    if _can_replace(tree, given, allowed):
        return tree
    piecewise = operation(given.code, *(_simplest(operand, allowed) for operand in given.operands))
    return tree if _can_replace(tree, piecewise, allowed) else piecewise


def _can_replace(tree: Node, other: Node, allowed: Allowed) -> bool:
    """Whether it is no longer, has a value in the same places, and keeps to what kernels and the user allow."""
    is_within = all(
        node.code in allowed if node.operands else abs(node.value) <= op.LARGEST_WHOLE for node in tree.postfix()
    )
    return is_within and length(tree) <= length(other) and conditions(tree, True) == conditions(other, True)


def _word(code: int, arguments: list[Expression]) -> Expression:
    values = [each.value for each in arguments]
    if code in WORDS and None not in values and (value := exact_operation(code, *values)) is not None:
        return number(value)
    if code in op.CHOICES and arguments[2] == arguments[3]:
        return arguments[2]
    if code in (op.MIN, op.MAX, op.GCD, op.LCM, op.IF_EQUAL):  # a number comes last: max(x - 3, 0)
        arguments[:2] = sorted(arguments[:2], key=lambda each: (each.value is not None, each))
    return single(Factor(code, tuple(arguments)))


def _division(code: int, left: Expression, right: Expression, allowed: Allowed) -> Expression:
    """Division truncates, so x / 2 * 2 is not x. Signs and common divisors can still be taken out."""
    left, right = shortest(left, allowed), shortest(right, allowed)
    if left.value is not None and right.value:
        return number(exact_operation(code, left.value, right.value))
    if content(right) < 0 and code == op.DIVIDE and any(term.coefficient < 0 for term in left.terms):
        return _division(code, left.scaled(-1), right.scaled(-1), allowed)
    if content(left) < 0:
        return _division(code, left.scaled(-1), right, allowed).scaled(-1)
    if content(right) < 0:
        return _division(code, left, right.scaled(-1), allowed).scaled(-1 if code == op.DIVIDE else 1)
    if not (divisor := int(right.value or 0)):
        return single(Factor(code, (left, right)))
    common = math.gcd(divisor, content(left))
    if common == divisor:
        return divide(left, divisor) if code == op.DIVIDE else number(0)
    offset = Expression(tuple(term for term in left.terms if not term.factors and term.coefficient % divisor == 0))
    quotient = operation(op.DIVIDE, tree_of(left, allowed), constant(divisor))
    if code == op.DIVIDE and offset.terms and not may_leave_a_remainder(quotient):
        return _division(code, left - offset, right, allowed) + divide(offset, divisor)  # as in x*(x - 1) / 2 + 1
    factors, coefficient = left.as_term()
    if coefficient == 1 and [(each.code, each.exponent) for each in factors] == [(code, 1)]:  # as in x / 2 / 3
        inner, inner_divisor = factors[0].arguments[0], int(factors[0].arguments[1].value or 0)
        if code == op.DIVIDE and 0 < inner_divisor * divisor <= op.LARGEST_WHOLE:
            return _division(code, inner, number(inner_divisor * divisor), allowed)
        if code == op.REMAINDER and inner_divisor and inner_divisor % divisor == 0:
            return _division(code, inner, right, allowed)
    return single(Factor(code, (divide(left, common), divide(right, common)) if code == op.DIVIDE else (left, right)))
