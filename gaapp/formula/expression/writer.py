"""From the canonical form to a tree, as a person would write it."""

import math
from collections.abc import Collection
from functools import reduce

from gaapp.formula.expression.constants import Named, shortest_name
from gaapp.formula.expression.operators import (
    ADD,
    CONSTANT,
    DIVIDE,
    EARLIER,
    EXP,
    INPUT,
    LOG,
    MULTIPLY,
    POWER,
    SQRT,
    SUBTRACT,
)
from gaapp.formula.expression.terms import BRACKET, Expression, Factor, Term
from gaapp.formula.expression.trees import Node, constant, operation

_MOST_REPEATS = 9  # without ^, x^3 is written x*x*x, and without *, 3*x is x + x + x


def tree_of(expression: Expression, allowed: Collection[int]) -> Node:
    """Its tree, which keeps to the allowed operators where there is another way to write the same."""
    return _Writer(allowed).sum(expression)


class _Writer:
    def __init__(self, allowed: Collection[int]) -> None:
        self.allowed = allowed

    def sum(self, expression: Expression) -> Node:
        terms = sorted(expression.terms, key=_reading_order) or [Term((), 0)]
        if MULTIPLY not in self.allowed:
            terms = [each for term in terms for each in _repeated(term)]
        terms.insert(0, terms.pop(next((index for index, term in enumerate(terms) if term.coefficient > 0), 0)))
        tree = self.term(terms[0])
        for factors, coefficient in terms[1:]:
            if coefficient < 0 and SUBTRACT in self.allowed:
                tree = operation(SUBTRACT, tree, self.term(Term(factors, -coefficient)))
            else:
                tree = operation(ADD, tree, self.term(Term(factors, coefficient)))
        return tree

    def term(self, term: Term) -> Node:
        factors = term.factors
        roots = [factor for factor in factors if abs(factor.exponent) == 0.5 and SQRT in self.allowed]
        under_root = [factor._replace(exponent=2 * factor.exponent) for factor in roots]
        name = self.name(abs(term.coefficient), is_alone=not factors)
        outside, inside = (Named(1), name) if name.root else (name, Named(1))
        above, below = self.parts(outside, [factor for factor in factors if factor not in roots])
        if roots or name.root:
            root_above, root_below = self.parts(inside, under_root)
            if root_above and (not root_below or not any(factor.arguments for factor in roots)):
                above.append(operation(SQRT, _quotient(root_above, root_below)))
            else:
                above += [operation(SQRT, _quotient(root_above, []))] if root_above else []
                below.append(operation(SQRT, _quotient(root_below, [])))
        return _quotient(self.negated(above) if term.coefficient < 0 else above, below)

    def negated(self, parts: list[Node]) -> list[Node]:
        if parts and parts[0].code == CONSTANT:
            return [constant(-parts[0].value), *parts[1:]]
        if parts and SUBTRACT in self.allowed:
            return [operation(SUBTRACT, constant(0), parts[0]), *parts[1:]]
        return [constant(-1), *parts]

    def name(self, size: float, is_alone: bool) -> Named:
        """How a coefficient is written: x / 2 and 2*x / 3, but 1.8*x and x + 0.5."""
        name = Named(size) if isinstance(size, int) else shortest_name(size)
        needed = {DIVIDE, MULTIPLY, *[SQRT] * name.root, *[LOG] * bool(name.log_base)}
        if not needed <= set(self.allowed):
            return Named(size)
        reads_as_decimal = (
            name.below != 1 and (is_alone or name.above != 1) and not name.pi_power and 100 % name.below == 0
        )
        return name._replace(above=name.above / name.below, below=1) if reads_as_decimal else name

    def parts(self, name: Named, factors: list[Factor]) -> tuple[list[Node], list[Node]]:
        """What stands above the line, and what below."""
        above, below = ([constant(value)] if value != 1 else [] for value in (name.above, name.below))
        powers = [(constant(math.pi), float(name.pi_power))] if name.pi_power else []
        powers += sorted(
            ((self.base(each), each.exponent) for each in factors), key=lambda each: _factor_order(each[0])
        )
        for base, exponent in powers:
            if exponent < 0 and DIVIDE in self.allowed:
                below += self.power(base, -exponent)
            else:
                above += self.power(base, exponent)
        return above, below + [operation(LOG, constant(name.log_base))] * bool(name.log_base)

    def base(self, factor: Factor) -> Node:
        arguments = [self.sum(argument) for argument in factor.arguments]
        if factor.code == BRACKET and factor.exponent % 2 == 0:
            inner = factor.arguments[0]
            return self.sum(inner.scaled(1 if min(inner.terms, key=_reading_order).coefficient > 0 else -1))
        if factor.code == EXP and EXP not in self.allowed:
            return operation(POWER, constant(math.e), *arguments)
        return arguments[0] if factor.code == BRACKET else operation(factor.code, *arguments)

    def power(self, base: Node, exponent: float) -> list[Node]:
        if exponent == 1:
            return [base]
        if POWER not in self.allowed and 0 < exponent <= _MOST_REPEATS and exponent % 0.5 == 0:
            return [base] * int(exponent) + [operation(SQRT, base)] * (exponent % 1 > 0)
        return [operation(POWER, base, self.term(Term((), exponent)))]


def _quotient(above: list[Node], below: list[Node]) -> Node:
    top = reduce(lambda left, right: operation(MULTIPLY, left, right), above or [constant(1)])
    return operation(DIVIDE, top, _quotient(below, [])) if below else top


def _repeated(term: Term) -> list[Term]:
    count = abs(term.coefficient)
    if not term.factors or count not in range(2, _MOST_REPEATS + 1):
        return [term]
    return [Term(term.factors, term.coefficient // count)] * int(count)


def _factor_order(base: Node) -> tuple[object, ...]:
    """Inputs, earlier outputs, and then the rest from small to large."""
    return bool(base.operands), base.code < INPUT, base.size, base


def _reading_order(term: Term) -> tuple[object, ...]:
    """Earlier outputs, powers of the inputs from the highest down, the other terms, and then the constant."""
    lag = min((each.code for each in term.factors if EARLIER < each.code < INPUT), default=INPUT)
    is_other = any(each.arguments and each.code != BRACKET for each in term.factors)
    powers = [(each.code, -each.exponent) for each in term.factors if not each.arguments]
    return lag, not term.factors, is_other, -_degree(term), powers


def _degree(term: Term) -> float:
    def of(factor: Factor) -> float:
        return (
            max(map(_degree, factor.arguments[0].terms), default=0) if factor.code == BRACKET else not factor.arguments
        )

    return sum(factor.exponent * of(factor) for factor in term.factors)
