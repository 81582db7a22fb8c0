from contextlib import suppress

import pytest
from hypothesis import given, settings

from gaapp.formula.expression.operators import OPERATORS, Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.simplifier import simplify
from gaapp.formula.expression.terms import expression_of
from gaapp.formula.expression.trees import Formula
from gaapp.formula.expression.writer import tree_of
from tests.formula.random_formulas import (
    NAMES,
    WHOLE_ROWS,
    TooLarge,
    plain_whole,
    whole_formulas,
)

WHOLE, REAL = Arithmetic


@settings(max_examples=200)
@given(whole_formulas)
def test_whole_values_stay(formula):
    simpler = simplify(formula)
    for row in WHOLE_ROWS:
        with suppress(TooLarge):
            assert plain_whole(simpler.tree, row) == plain_whole(formula.tree, row)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("(9 + x) + 1", "x + 10"),
        ("1 + x + x", "2*x + 1"),
        ("2x - x % 2 * x", "x * (2 - x % 2)"),
        ("(x*x + x) / 2", "x * (x + 1) / 2"),
        ("(x + 1)(x + 1) - x*x", "2*x + 1"),
        ("7 + x*x*2 + x + x*x*x*3", "3*x^3 + 2*x^2 + x + 7"),
        ("36(x % 10) + 5x - 36(x / 10)", "5*x + 36 * (x % 10 - trunc(x / 10))"),
        ("x * -3 + 10", "10 - 3*x"),
        ("(4x + 2) / 6", "trunc((2*x + 1) / 3)"),
        ("x / -2 / 3", "-trunc(x / 6)"),
        ("x % 6 % -3", "x % 3"),
        ("x / 2 * 2", "2 * trunc(x / 2)"),
        ("x / x", "trunc(x / x)"),
        ("0 * (1 / x)", "0 * trunc(1 / x)"),
        ("f(x-2) + x + f(x-1) + f(x-1)", "2*f(x-1) + f(x-2) + x"),
    ],
)
def test_whole_formulas_read_as_people_write_them(given, shown):
    assert formula_text(simplify(parse(given, WHOLE))) == shown


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("0.1x + 0.2x", "0.3*x"),
        ("x / 2 * 2", "x"),
        ("x + (1 - 1.23456789)", "x - 0.23456789"),
        ("32 + x * 1.8", "1.8*x + 32"),
        ("x * 6.283185307179586", "2*π*x"),
        ("y * x * 0.5 * y", "x*y^2 / 2"),
        ("x * sqrt(x)", "x^1.5"),
        ("x^0.3333333333333333", "x^(1 / 3)"),
        ("1 / y * x / y * 6.674e-11", "6.674e-11*x / y^2"),
        ("exp(-1 * x * x / 2) / sqrt(2 pi)", "exp(-x^2 / 2) / sqrt(2*π)"),
    ],
)
def test_real_formulas_read_as_people_write_them(given, shown):
    tree = tree_of(expression_of(parse(given, REAL, NAMES).tree), OPERATORS)
    assert formula_text(Formula.of(tree, REAL, NAMES)) == shown


def test_no_operator_comes_in_that_the_user_left_out():
    assert formula_text(simplify(parse("x * 2 * x + 0", WHOLE), ("+", "*"))) == "2*x*x"
    assert formula_text(simplify(parse("x + x + 0", WHOLE), ("+",))) == "x + x"
