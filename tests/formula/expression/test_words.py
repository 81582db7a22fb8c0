"""The words of whole arithmetic, against SymPy and plain strings."""

import math

import numpy as np
import pytest
import sympy
from hypothesis import given

from gaapp.errors import InputError
from gaapp.formula.expression import kernels, operator_kernels
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.latex import formula_latex
from gaapp.formula.expression.operators import BY_SYMBOL, NO_VALUE, Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.simplifier import simplify
from gaapp.formula.expression.words import OutOfReach
from tests.formula.expression.test_kernels import evaluated
from tests.formula.random_formulas import BINARY_WORDS, LARGEST, NAMES, UNARY_WORDS, word_formulas

PLAIN = {
    "min": min,
    "max": max,
    "abs": abs,
    "gcd": sympy.igcd,
    "lcm": sympy.ilcm,
    "binomial": lambda n, k: None if n < 0 else sympy.binomial(n, k),
    "join": lambda a, b: None if b < 0 else f"{a}{b}",
    "factorial": lambda n: None if n < 0 else sympy.factorial(n),
    "isqrt": lambda n: None if n < 0 else sympy.integer_nthroot(n, 2)[0],
    "digit_sum": lambda n: sum(map(int, str(abs(n)))),
    "digit_count": lambda n: len(str(abs(n))),
    "reverse": lambda n: "-" * (n < 0) + str(abs(n))[::-1],
    "prime": lambda n: None if n < 1 else sympy.sieve[n],
    "divisor_count": lambda n: None if n < 1 else sympy.divisor_count(n),
    "divisor_sum": lambda n: None if n < 1 else sympy.divisor_sigma(n),
}
SMALL = [-120, -7, -1, 0, 1, 2, 9, 10, 20, 21, 33, 36, 66, 67, 997, 1000]
HUGE = [LARGEST, -LARGEST, 10**18, 3037000499**2 - 1, 1085774586302733229]
ROWS = [(x, y) for x in (-7, -1, 0, 1, 2, 12) for y in (-2, 0, 1, 4)]


def whole(text):
    return parse(text, Arithmetic.WHOLE, NAMES)


def values(formula, rows, strict=False):
    return answers(formula, np.array(rows, object), strict)


@pytest.mark.parametrize("word", BINARY_WORDS + UNARY_WORDS)
def test_evaluator_and_kernel_give_each_words_values(word):
    arity = BY_SYMBOL[word].arity
    numbers = SMALL + HUGE * (word not in ("binomial", "factorial", "prime", "divisor_count", "divisor_sum"))
    rows = [(x, y) for x in numbers for y in (numbers if arity == 2 else [0])]
    expected = [None if (value := PLAIN[word](*row[:arity])) is None else int(value) for row in rows]
    formula = whole(f"{word}({', '.join(NAMES[:arity])})")
    assert values(formula, rows) == expected
    compiled = [operator_kernels.apply_whole_or_word(formula.codes[-1], row[0], row[arity - 1]) for row in rows]
    assert compiled == [NO_VALUE if value is None or abs(value) > LARGEST else value for value in expected]


@given(word_formulas)
def test_kernel_text_and_simplifier_agree_with_the_evaluator(formula):
    expected = values(formula, ROWS)
    parts = [values(formula.with_tree(node), ROWS) for node in formula.tree.postfix()]
    is_small = [all(abs(part[row] or 0) <= 10_000 for part in parts) for row in range(len(ROWS))]
    compiled = evaluated(kernels.evaluate, formula, ROWS) if formula.fits() else expected
    for own in compiled, values(whole(formula_text(formula)), ROWS), values(simplify(formula), ROWS):
        own = [None if value == NO_VALUE else value for value in own]
        assert [pair for pair in zip(own, expected, is_small, strict=True) if pair[2] and pair[0] != pair[1]] == []


@pytest.mark.parametrize(
    ("typed", "text", "at_6"),
    [
        ("if x mod 2 = 0 then x/2 else 3x+1", "if x % 2 == 0 then trunc(x / 2) else 3*x + 1", 3),
        ("y = if x <= 6 then 1 else 2", "if x > 6 then 2 else 1", 1),
        ("if x ≠ 6 then 1 / (x - 6) else 9", "if x == 6 then 9 else trunc(1 / (x - 6))", 9),
        ("1 + if x >= 7 then x!! else 2", "1 + (if x < 7 then 2 else (x!)!)", 3),
        ("2^(x - 3)! - factorial(x)", "2^(x - 3)! - x!", 64 - 720),
        ("running_sum(prime(x))", "running_sum(prime(x))", 41),
        ("running_product(2x - 1)", "running_product(2*x - 1)", 10395),
    ],
)
def test_as_people_type_them(typed, text, at_6):
    assert formula_text(whole(typed)) == text
    assert values(whole(typed), [(6, 0)]) == [at_6]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("if x then 1 else 2", "a comparison should be here"),
        ("if x < 1 then 2", "'else' is missing"),
        ("gcd(x)", "gcd takes 2 values"),
        ("running_sum(running_sum(x))", "cannot hold another"),
    ],
)
def test_faults_are_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        whole(typed)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x!", "10,000 digits"),
        ("binomial(2x, x)", "10,000 digits"),
        ("prime(x)", "1,000,000th"),
        ("divisor_sum(x)", "10,000,000,000"),
        ("running_sum(x)", "100,000 terms"),
        ("running_sum(binomial(2x, x))", "2,000 terms"),
    ],
)
def test_a_huge_input_meets_a_named_limit(text, limit):
    for x in (10**15, 10**400):
        with pytest.raises(OutOfReach, match=limit):
            values(whole(text), [(x, 0)], strict=True)


def test_answers_are_exact_up_to_the_limits():
    assert values(whole("x! + digit_count(x!)"), [(3248, 0)]) == [math.factorial(3248) + 9998]
    assert values(whole("prime(x)"), [(1_000_000, 0)]) == [15_485_863]


def test_a_choice_is_typeset_as_cases():
    cases = r"1 & \text{if}\ x < 3 \\ x! & \text{if}\ x = y \\ 0 & \text{otherwise}"
    assert (
        formula_latex(whole("if x < 3 then 1 else if x == y then x! else 0"))
        == rf"\begin{{cases}} {cases} \end{{cases}}"
    )
