"""What is said of a sequence beside its formula: its next terms, and its name if the formula is a famous one."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import takewhile

import numpy as np

from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.trees import Formula, Number
from gaapp.formula.pairs import Pairs

NEXT_TERMS = 3

_LARGEST_DENOMINATOR = 1000
_COMPARED = 40  # values; formulas this short that agree on so many are the same
_LATEST_START = 12  # people often leave out the first few terms
_FAMOUS = {
    "the counting numbers": "x",
    "the even numbers": "2x",
    "the odd numbers": "2x + 1",
    "the squares": "x^2",
    "the cubes": "x^3",
    "the fourth powers": "x^4",
    "the triangular numbers": "x (x + 1) / 2",
    "the oblong numbers": "x (x + 1)",
    "the pentagonal numbers": "x (3x - 1) / 2",
    "the hexagonal numbers": "x (2x - 1)",
    "the centred hexagonal numbers": "3x (x + 1) + 1",
    "the tetrahedral numbers": "binomial(x + 2, 3)",
    "the square pyramidal numbers": "x (x + 1) (2x + 1) / 6",
    "the lazy caterer's numbers": "x (x + 1) / 2 + 1",
    "the powers of two": "2^x",
    "the powers of three": "3^x",
    "the powers of ten": "10^x",
    "the Mersenne numbers": "2^x - 1",
    "the repunits": "(10^x - 1) / 9",
    "the factorials": "x!",
    "the odd double factorials": "running_product(2x - 1)",
    "the derangement numbers": "x f(x-1) + (-1)^x, f(0) = 1",
    "the central binomial coefficients": "binomial(2x, x)",
    "the Catalan numbers": "binomial(2x, x) / (x + 1)",
    "the Motzkin numbers": "((2x + 1) f(x-1) + (3x - 3) f(x-2)) / (x + 2), f(0) = 1, f(1) = 1",
    "the primes": "prime(x)",
    "the primorials": "running_product(prime(x))",
    "the Fibonacci numbers": "f(x-1) + f(x-2), f(0) = 0, f(1) = 1",
    "the Lucas numbers": "f(x-1) + f(x-2), f(0) = 2, f(1) = 1",
    "the Pell numbers": "2 f(x-1) + f(x-2), f(0) = 0, f(1) = 1",
    "the Jacobsthal numbers": "f(x-1) + 2 f(x-2), f(0) = 0, f(1) = 1",
    "the tribonacci numbers": "f(x-1) + f(x-2) + f(x-3), f(0) = 0, f(1) = 0, f(2) = 1",
    "the Padovan numbers": "f(x-2) + f(x-3), f(0) = 1, f(1) = 0, f(2) = 0",
    "the Perrin numbers": "f(x-2) + f(x-3), f(0) = 3, f(1) = 0, f(2) = 2",
}


def next_terms(formula: Formula, pairs: Pairs) -> tuple[Number, ...]:
    """The values after a sequence's last pair, as far as the formula has any. Other pairs have none.

    A rule with a remainder or a word in it is about whole numbers, so it ends at its first fraction.
    """
    if not (pairs := pairs.in_order()).is_sequence:
        return ()
    (last,), _ = pairs.pair(len(pairs) - 1)
    terms = _values(formula, int(last) + 1, NEXT_TERMS)
    valid = takewhile(lambda term: term is not None and not (formula.only_whole and term % 1), terms)
    return tuple(valid)  # type: ignore[arg-type]


def as_fractions(terms: Sequence[Number]) -> list[str]:
    """Such as 6/7 and 7/8, if all are simple fractions and some would have no end as decimals. Otherwise nothing."""
    fractions = [Fraction(term).limit_denominator(_LARGEST_DENOMINATOR) for term in terms]
    pairs = zip(fractions, terms, strict=True)
    if all(10**20 % each.denominator == 0 for each in fractions) or any(
        abs(term) > _LARGEST_DENOMINATOR for term in terms
    ):
        return []
    return list(map(str, fractions)) if all(math.isclose(*both, rel_tol=1e-14) for both in pairs) else []


def sequence_name(formula: Formula, pairs: Pairs) -> str:
    """The name of the famous formula that this one is, in any spelling and counted from anywhere, or nothing."""
    if not formula.is_whole or not (pairs := pairs.in_order()).is_sequence:
        return ""
    own = _values(formula, int(pairs.pair(0)[0][0]), _COMPARED)
    shifts = range(_LATEST_START + 1)
    return next(
        (name for name, known in _famous_values().items() if any(known[at:][:_COMPARED] == own for at in shifts)), ""
    )


@cache
def _famous_values() -> dict[str, list[Number | None]]:
    formulas = {name: parse(text, Arithmetic.WHOLE) for name, text in _FAMOUS.items()}
    return {name: _values(formula, 0, _COMPARED + _LATEST_START) for name, formula in formulas.items()}


def _values(formula: Formula, first: int, count: int) -> list[Number | None]:
    return answers(formula, np.arange(count, dtype=object)[:, None] + first, strict=False)
