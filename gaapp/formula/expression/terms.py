"""The canonical form of a formula: a sum of terms, each a coefficient times powers of factors.

In this form like terms merge by themselves, and every number is a coefficient or an exponent that a fit can adjust.
Ints stay exact. Fractional powers are multiplied out as if all values were positive, so a real result counts only once
it has been evaluated.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gaapp.formula.expression.constants import snap
from gaapp.formula.expression.evaluation import exact_operation, real_operation
from gaapp.formula.expression.operators import (
    ADD,
    ASIN,
    ATAN,
    CONSTANT,
    COS,
    COSH,
    DIVIDE,
    ERF,
    EXP,
    INPUT,
    LOG,
    MAX,
    MIN,
    MULTIPLY,
    POWER,
    SIN,
    SINH,
    SQRT,
    SUBTRACT,
    TAN,
    TANH,
)
from gaapp.formula.expression.trees import Node

BRACKET = ADD

_PARITY = dict.fromkeys((SIN, TANH, ATAN, ASIN, TAN, SINH, ERF), -1.0) | dict.fromkeys((COS, COSH), 1.0)  # f(-x) / f(x)
_MOST_TERMS_MULTIPLIED_OUT = 32  # more are never shorter than their product, and their count grows exponentially


class Factor(NamedTuple):
    """An input, an earlier output, a BRACKET around a sum, or any operator that does not multiply out, as in 2^x."""

    code: int
    arguments: tuple["Expression", ...] = ()
    exponent: float = 1


class Term(NamedTuple):
    """A coefficient times powers of factors."""

    factors: tuple[Factor, ...]
    coefficient: float = 1


@dataclass(frozen=True, order=True, slots=True)
class Expression:
    """A sum of terms."""

    terms: tuple[Term, ...]

    def __add__(self, other: "Expression") -> "Expression":
        return total((self, other))

    def __sub__(self, other: "Expression") -> "Expression":
        return total((self, other.scaled(-1)))

    def __mul__(self, other: "Expression") -> "Expression":
        return product((self, other))

    def __truediv__(self, other: "Expression") -> "Expression":
        return product((self, other**-1.0))

    def __pow__(self, exponent: float) -> "Expression":
        exponent = snap(exponent)
        if exponent == 1:
            return self
        factors, coefficient = self.as_term()
        if coefficient < 0 and exponent % 1:
            return single(Factor(BRACKET, (self,), exponent))
        if isinstance(coefficient, int) and isinstance(exponent, int) and exponent >= 0:
            coefficient = exact_operation(POWER, coefficient, exponent)
        elif coefficient != 1:
            coefficient = float(real_operation(POWER, float(coefficient), exponent))
        return _product_of([each._replace(exponent=each.exponent * exponent) for each in factors], coefficient)

    def scaled(self, scale: float) -> "Expression":
        return total([Expression(tuple(Term(factors, coefficient * scale) for factors, coefficient in self.terms))])

    def as_term(self) -> Term:
        if len(self.terms) > 1:
            return Term((Factor(BRACKET, (self,)),))
        return self.terms[0] if self.terms else Term((), 0)

    @property
    def value(self) -> float | None:
        """The number that it is, if it is one."""
        factors, coefficient = self.as_term()
        return None if factors else coefficient


def number(value: float) -> Expression:
    return Expression((Term((), value if isinstance(value, int) else float(value)),) if value else ())


ONE = number(1)


def single(*factors: Factor, coefficient: float = 1) -> Expression:
    return _product_of(factors, coefficient)


def variable(column: int) -> Expression:
    return single(Factor(INPUT + int(column)))


def total(parts: Iterable[Expression]) -> Expression:
    coefficients: dict[tuple[Factor, ...], float] = {}
    for part in parts:
        for factors, coefficient in part.terms:
            coefficients[factors] = coefficients.get(factors, 0) + coefficient
    terms = [Term(factors, snap(coefficient)) for factors, coefficient in sorted(coefficients.items()) if coefficient]
    return Expression(tuple(terms))


def product(parts: Iterable[Expression]) -> Expression:
    factors: list[Factor] = []
    coefficient: float = 1
    for term in map(Expression.as_term, parts):
        factors += term.factors
        coefficient *= term.coefficient
    return _product_of(factors, coefficient)


def _product_of(factors: Iterable[Factor], coefficient: float) -> Expression:
    if not coefficient:
        return number(0)
    exponents: dict[tuple[int, tuple[Expression, ...]], float] = {}
    growth = []
    for code, arguments, exponent in factors:
        if code == EXP:
            growth.append(arguments[0].scaled(exponent))
        else:
            exponents[code, arguments] = exponents.get((code, arguments), 0) + exponent
    if growth and (argument := total(growth)).terms:
        exponents[EXP, (argument,)] = 1.0
    merged = tuple(Factor(*base, snap(exponent)) for base, exponent in sorted(exponents.items()) if exponent)
    coefficient = snap(coefficient)
    if len(merged) == 1 and merged[0].code == BRACKET and merged[0].exponent == 1 and abs(coefficient) == 1:
        return merged[0].arguments[0].scaled(coefficient)
    return Expression((Term(merged, coefficient),))


def call(code: int, *arguments: Expression) -> Expression:
    """A function, a BRACKET or a POWER of these arguments."""
    first = arguments[0]
    if code == BRACKET:
        return first
    if code == POWER and (exponent := arguments[1].value) is not None:
        return first**exponent
    if None not in (values := [each.value for each in arguments]):
        return number(real_operation(code, *values))
    if code in (MIN, MAX):  # a number comes last: max(x - 3, 0)
        return first if first == arguments[1] else single(Factor(code, tuple(sorted(arguments, reverse=True))))
    if code in _PARITY and all(term.coefficient < 0 for term in first.terms if term.factors):
        return call(code, first.scaled(-1.0)).scaled(_PARITY[code])
    if code == EXP:
        for term in first.terms:
            if [(factor.code, factor.exponent) for factor in term.factors] == [(LOG, 1)]:
                return term.factors[0].arguments[0] ** term.coefficient * call(EXP, first - Expression((term,)))
    return single(Factor(code, arguments))


_ARITHMETIC: dict[int, Callable[..., Expression]] = {
    ADD: Expression.__add__,
    SUBTRACT: Expression.__sub__,
    MULTIPLY: Expression.__mul__,
    DIVIDE: Expression.__truediv__,
    SQRT: lambda argument: argument**0.5,
}


def apply_operator(code: int, *operands: Expression) -> Expression:
    """Any operator of real arithmetic on these operands."""
    return _ARITHMETIC[code](*operands) if code in _ARITHMETIC else call(code, *operands)


def expression_of(tree: Node) -> Expression:
    """The canonical form of a real tree."""
    if tree.operands:
        return apply_operator(tree.code, *map(expression_of, tree.operands))
    return number(tree.value) if tree.code == CONSTANT else single(Factor(tree.code))


def multiplied_out(one: Expression, other: Expression) -> Expression:
    return total(Expression((left,)) * Expression((right,)) for left in one.terms for right in other.terms)


def expand(expression: Expression) -> Expression:
    """The same with brackets multiplied out, where their exponents are whole and positive and few terms result."""

    def spread(term: Term) -> Expression:
        result = Expression((Term(tuple(each for each in term.factors if each.code != BRACKET), term.coefficient),))
        for bracket in (each for each in term.factors if each.code == BRACKET):
            inner = expand(*bracket.arguments)
            for _ in range(int(bracket.exponent)):
                if max(len(result.terms) * len(inner.terms), bracket.exponent) > _MOST_TERMS_MULTIPLIED_OUT:
                    return Expression((term,))
                result = multiplied_out(result, inner)
        return result

    return total(map(spread, expression.terms))


def common_factors(expression: Expression) -> tuple[Factor, ...]:
    """The lowest power of each base: without them the sum has neither a common factor nor a denominator."""
    powers = [{factor[:2]: factor.exponent for factor in term.factors} for term in expression.terms]
    bases = sorted({base for each in powers for base in each})
    lowest = [Factor(*base, min(each.get(base, 0) for each in powers)) for base in bases]
    return tuple(factor for factor in lowest if factor.exponent)


def brackets_of(expressions: Iterable[Expression]) -> tuple[Expression, ...]:
    """The sums that are factors of these expressions, or are one of them."""
    factors = (factor for expression in expressions for factor in expression.as_term().factors)
    return tuple(factor.arguments[0] for factor in factors if factor.code == BRACKET)


def inputs_of(factor: Factor) -> set[int]:
    inner = (each for argument in factor.arguments for term in argument.terms for each in term.factors)
    return set().union(*map(inputs_of, inner)) if factor.arguments else {factor.code - INPUT}


def with_numbers(expression: Expression, numbers: Iterator[float]) -> Expression:
    """The same with other numbers: for each term its coefficient, then each factor's arguments and exponent."""
    terms = []
    for term in expression.terms:
        parts = [number(next(numbers))]
        for factor in term.factors:
            arguments = [with_numbers(argument, numbers) for argument in factor.arguments]
            base = call(factor.code, *arguments) if arguments else single(Factor(factor.code))
            parts.append(base ** next(numbers))
        terms.append(product(parts))
    return total(terms)


Rebuild = Callable[[Expression], Expression]


def sums_in(expression: Expression, rebuild: Rebuild = lambda whole: whole) -> Iterator[tuple[Expression, Rebuild]]:
    """The expression and every argument within it, each with the function that puts another in its place."""
    yield expression, rebuild
    for factor, put in factors_of(expression, rebuild):
        for index, argument in enumerate(factor.arguments):
            yield from sums_in(argument, _argument_setter(factor, index, put))


def terms_of(expression: Expression, rebuild: Rebuild) -> Iterator[tuple[Expression, Rebuild]]:
    for index, term in enumerate(expression.terms):
        others = Expression(expression.terms[:index] + expression.terms[index + 1 :])
        yield Expression((term,)), lambda new, others=others: rebuild(others + new)  # type: ignore[misc]


def factors_of(expression: Expression, rebuild: Rebuild) -> Iterator[tuple[Factor, Rebuild]]:
    for term, put in terms_of(expression, rebuild):
        factors, coefficient = term.as_term()
        for index, factor in enumerate(factors):
            others = Expression((Term(factors[:index] + factors[index + 1 :], coefficient),))
            yield factor, lambda new, others=others, put=put: put(others * new)  # type: ignore[misc]


def _argument_setter(factor: Factor, index: int, put: Rebuild) -> Rebuild:
    before, after = factor.arguments[:index], factor.arguments[index + 1 :]
    return lambda new: put(call(factor.code, *before, new, *after) ** factor.exponent)
