"""Rewriting: other forms of an expression. Some hold only for certain values, so each has to be evaluated."""

import math
from collections.abc import Iterator
from itertools import combinations

from gaapp.formula.expression.operators import ABS, COS, EXP, INPUT, LOG, POWER, SIN
from gaapp.formula.expression.terms import (
    BRACKET,
    ONE,
    Expression,
    Factor,
    Term,
    call,
    common_factors,
    expand,
    factors_of,
    inputs_of,
    multiplied_out,
    number,
    single,
    sums_in,
    terms_of,
    total,
)

_MOST_TERMS_TRIED = 4  # as the common factor of a sum


def rewritings(expression: Expression) -> Iterator[Expression]:
    for inner, rebuild in sums_in(expression):
        if len(inner.terms) > 1:
            yield from map(rebuild, _factorings(inner))
        for term, put in terms_of(inner, rebuild):
            yield from map(put, _term_rewritings(term.as_term()))
        for factor, put in factors_of(inner, rebuild):
            yield from (put(base**factor.exponent) for base in _call_rewritings(factor))


def normalise(expression: Expression) -> Expression:
    """The expression with a coefficient of 1 in every bracket, so that a fit has no scale to pass to and fro."""
    for inner, rebuild in sums_in(expression):
        for factor, put in factors_of(inner, rebuild):
            terms = factor.arguments[0].terms if factor.code == BRACKET else ()
            if len(terms) > 1 and all(abs(term.coefficient) != 1 for term in terms):
                scale = abs(terms[0].coefficient)
                if 0 < scale < math.inf:
                    return normalise(put(_with_outside(factor.arguments[0], Term((), scale)) ** factor.exponent))
    return expression


def clear_fractions(expression: Expression) -> Expression:
    """The expression with a plain polynomial for each denominator that is a rational function of one input.

    The form 1 / (1/x + 1) has fewer bits than x / (x + 1), since it names x once, but nobody writes it.
    """
    for factor, put in factors_of(expression, lambda whole: whole):
        if factor.code == BRACKET and factor.exponent < 0 and _is_rational(factor) and len(inputs_of(factor)) == 1:
            inner = clear_fractions(*factor.arguments)
            sign = -1.0 if all(term.coefficient < 0 for term in inner.terms) else 1.0
            outside = single(*(each for each in common_factors(inner) if each.exponent < 0), coefficient=sign)
            if outside != ONE:
                polynomial = expand(total(Expression((term,)) / outside for term in inner.terms))
                return clear_fractions(put(outside**factor.exponent * polynomial**factor.exponent))
    return expression


def _is_rational(factor: Factor) -> bool:
    inner = (each for argument in factor.arguments for term in argument.terms for each in term.factors)
    return (
        (factor.code == BRACKET or factor.code >= INPUT) and not factor.exponent % 1 and all(map(_is_rational, inner))
    )


def _with_outside(inner: Expression, outside: Term) -> Expression:
    """The same sum, as `outside` times a bracket."""
    divisor = Expression((Term(outside.factors),)) ** -1.0
    rest = total(
        Expression((Term(factors, coefficient / outside.coefficient),)) * divisor
        for factors, coefficient in inner.terms
    )
    return Expression((outside,)) * rest


def _factorings(inner: Expression) -> Iterator[Expression]:
    common = common_factors(inner)
    for term in inner.terms[:_MOST_TERMS_TRIED]:
        if math.isfinite(term.coefficient):
            outsides = [Term(common, term.coefficient), Term(common, abs(term.coefficient)), term]
            yield from (_with_outside(inner, outside) for outside in dict.fromkeys(outsides))
    if common:
        yield _with_outside(inner, Term(common))


def _term_rewritings(term: Term) -> Iterator[Expression]:
    """Two brackets multiplied out, or what stands outside a bracket taken into it."""
    for one, other in combinations((factor for factor in term.factors if factor.code == BRACKET), 2):
        if one.exponent == other.exponent:
            rest = Term(tuple(factor for factor in term.factors if factor not in (one, other)), term.coefficient)
            yield Expression((rest,)) * multiplied_out(*one.arguments, *other.arguments) ** one.exponent
    for index, factor in enumerate(term.factors):
        if factor.code != BRACKET or abs(factor.exponent) not in (0.5, 1, 2):
            continue
        others = term.factors[:index] + term.factors[index + 1 :]
        if abs(factor.exponent) == 1:
            yield Expression((Term(others, -term.coefficient),)) * factor.arguments[0].scaled(-1.0) ** factor.exponent
        if factor.exponent == 2:
            square = multiplied_out(*factor.arguments, *factor.arguments)
            yield multiplied_out(Expression((Term(others, term.coefficient),)), square)
        size, sign = abs(term.coefficient), math.copysign(1.0, term.coefficient)
        for moved, kept in dict.fromkeys([(Term((), size), Term(others, sign)), (Term(others, size), Term((), sign))]):
            scale = Expression((moved,)) ** (1 / factor.exponent)
            yield Expression((kept,)) * multiplied_out(factor.arguments[0], scale) ** factor.exponent


def _call_rewritings(factor: Factor) -> Iterator[Expression]:
    if not factor.arguments:
        return
    argument = factor.arguments[0]
    offset = sum(term.coefficient for term in argument.terms if not term.factors)
    if factor.code in (SIN, COS) and 0 < abs(offset) < math.inf:
        nearest = round(offset / (math.pi / 2))
        for quarters in {nearest - 1, nearest, nearest + 1} - {0}:
            turn = (quarters + (factor.code == COS)) % 4
            shifted = argument - number(quarters * math.pi / 2)
            yield call(COS if turn % 2 else SIN, shifted).scaled(1.0 if turn < 2 else -1.0)
    elif factor.code == COS and factor.exponent < 0:  # cos(π*x) is its own reciprocal at whole inputs
        yield call(COS, argument) ** -1.0
    elif factor.code == EXP and offset:
        yield call(EXP, number(offset)) * call(EXP, argument - number(offset))
    elif factor.code == EXP and len(argument.terms) == 1:
        factors, rate = argument.terms[0]
        if abs(rate) < 5:
            yield call(POWER, number(math.exp(rate)), single(*factors))
    elif factor.code == POWER and (base := argument.value) and base > 0:
        yield call(EXP, factor.arguments[1].scaled(math.log(base)))
    elif factor.code == LOG:
        yield call(LOG, argument**-1.0).scaled(-1.0)
        factors, coefficient = argument.as_term()
        logs = (call(LOG, single(each._replace(exponent=1.0))).scaled(each.exponent) for each in factors)
        yield total([call(LOG, number(coefficient)), *logs])
    elif factor.code == ABS:
        yield argument
