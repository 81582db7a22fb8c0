"""Whole sums in their shortest form: multiplied out, factored, or in powers of x + c."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator

from gaapp.formula.expression.operators import INPUT
from gaapp.formula.expression.terms import (
    ONE,
    Expression,
    Factor,
    Term,
    common_factors,
    expand,
    number,
    product,
    single,
    total,
    variable,
)
from gaapp.formula.expression.trees import Node
from gaapp.formula.expression.writer import tree_of

Polynomial = list[int]  # its coefficients, from the constant up

_HIGHEST_DEGREE = 12  # past this, factors are rare and slow to find
_SLOPES, _OFFSETS = range(1, 13), range(1, 25)  # of linear factors: longer numbers are no easier to read


def shortest(expression: Expression, allowed: Collection[int]) -> Expression:
    """The way to write it that has the least to read. Multiplied out wins a tie."""
    if len(expression.terms) < 2 and not any(each.arguments for each in expression.as_term().factors):
        return expression
    flat = expand(expression)
    ways = [each for way in (flat, *_factorings(flat), expression) for each in (way, _with_common_factor(way))]
    trees = {way: tree_of(way, allowed) for way in dict.fromkeys(ways)}
    return min(trees, key=lambda way: (length(trees[way]), trees[way].size))


def length(node: Node) -> int:
    """How many symbols there are to read."""
    return 1 + sum(map(length, (node.negated,) if node.negated else node.operands))


def content(expression: Expression) -> int:
    """The greatest common divisor of its coefficients, negative if they all are."""
    coefficients = [int(term.coefficient) for term in expression.terms]
    return math.gcd(*coefficients) * (-1 if all(each < 0 for each in coefficients) else 1)


def divide(expression: Expression, divisor: int) -> Expression:
    """Each coefficient over a divisor that they all have."""
    return Expression(tuple(Term(factors, coefficient // divisor) for factors, coefficient in expression.terms))


def _with_common_factor(expression: Expression) -> Expression:
    if len(expression.terms) < 2:
        return expression
    common, scale = common_factors(expression), content(expression)
    inverse = single(*common) ** -1
    rest = total(Expression((term,)) * inverse for term in divide(expression, scale).terms)
    return single(*common, coefficient=scale) * rest


def _factorings(flat: Expression) -> Iterator[Expression]:
    """The ways to factor a sum. Terms are grouped as polynomials in the first input, each times some other factors."""
    groups: dict[tuple[Factor, ...], dict[int, int]] = defaultdict(dict)
    for factors, coefficient in flat.terms:
        power = int(sum(each.exponent for each in factors if each.code == INPUT))
        if power > _HIGHEST_DEGREE:
            return
        groups[tuple(each for each in factors if each.code != INPUT)][power] = int(coefficient)
    polynomials = {key: [each.get(power, 0) for power in range(max(each) + 1)] for key, each in groups.items()}
    plain = polynomials.pop((), [0])
    others = total(_factored(each) * single(*factors) for factors, each in polynomials.items())
    for part in (_in_powers(plain, variable(0)), _factored(plain)):
        yield from (others + part, _with_common_factor(others) + part)
    degree = len(plain) - 1
    if degree > 1 and plain[-2] and not plain[-2] % (degree * plain[-1]):
        shift = plain[-2] // (degree * plain[-1])  # removes the second highest power, as in completing the square
        powers = range(degree + 1)
        shifted = [sum(plain[n] * math.comb(n, k) * (-shift) ** (n - k) for n in powers[k:]) for k in powers]
        yield others + _in_powers(shifted, variable(0) + number(shift))


def _in_powers(coefficients: Polynomial, base: Expression) -> Expression:
    return total((base**power if power else ONE) * number(each) for power, each in enumerate(coefficients))


def _factored(coefficients: Polynomial) -> Expression:
    """With its linear factors taken out, by the rational root theorem."""
    if len(coefficients) == 1:
        return number(coefficients[0])
    scale = math.gcd(*coefficients) * (1 if coefficients[-1] > 0 else -1)
    rest, factors = [each // scale for each in coefficients], [number(scale)]
    slopes, lowest = [slope for slope in _SLOPES if rest[-1] % slope == 0], next(filter(None, rest))
    offsets = [0, *(sign * size for size in _OFFSETS if lowest % size == 0 for sign in (-1, 1))]
    for line in ([offset, slope] for slope in slopes for offset in offsets if math.gcd(offset, slope) == 1):
        while len(rest) > 1 and (quotient := _quotient(rest, *line)):
            rest = quotient
            factors.append(_in_powers(line, variable(0)))
    return product([*factors, _in_powers(rest, variable(0))])


def _quotient(coefficients: Polynomial, offset: int, slope: int) -> Polynomial | None:
    """Synthetic division by slope*x + offset. None if it leaves a remainder."""
    result, carried = [], coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        if carried % slope:
            return None
        result.append(carried // slope)
        carried = coefficient - offset * result[-1]
    return None if carried else result[::-1]
