import math

import numpy as np
import pytest
from hypothesis import given

from gaapp.formula.expression import kernels, operator_kernels
from gaapp.formula.expression.operators import DIVIDE, MULTIPLY, NO_VALUE, POWER, REMAINDER, SUBTRACT, Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.trees import WIDTH
from gaapp.formula.given import given_pairs
from tests.formula.random_formulas import (
    LARGEST,
    REAL_ROWS,
    WHOLE_ROWS,
    is_steady,
    plain_real,
    plain_whole,
    real_formulas,
    whole_formulas,
)


def as_arguments(formula):
    return np.array(formula.codes, np.int16), np.array(formula.constants), len(formula.codes)


def evaluated(evaluate, formula, rows):
    columns = np.array(rows).T.copy()
    stack = kernels.new_stack(WIDTH, columns.dtype)
    evaluate(*as_arguments(formula), columns, 0, len(rows), stack)
    return stack[0, : len(rows)].tolist()


@given(whole_formulas)
def test_whole_kernel_agrees_with_plain_python(formula):
    values = [None if value == NO_VALUE else value for value in evaluated(kernels.evaluate, formula, WHOLE_ROWS)]
    assert values == [plain_whole(formula.tree, row, LARGEST) for row in WHOLE_ROWS]


@given(real_formulas)
def test_real_kernel_agrees_with_plain_python(formula):
    for row, value in zip(REAL_ROWS, evaluated(kernels.evaluate, formula, REAL_ROWS), strict=True):
        if is_steady(formula.tree, row):
            assert value == pytest.approx(plain_real(formula.tree, row), rel=1e-9, nan_ok=True)


@pytest.mark.parametrize(
    ("code", "left", "right", "expected"),
    [
        (DIVIDE, -7, 2, -3),
        (REMAINDER, -7, 2, -1),
        (REMAINDER, 7, -2, 1),
        (POWER, 0, 0, 1),
        (POWER, -1, LARGEST, -1),
        (POWER, 1, -1, NO_VALUE),
        (POWER, 2, 62, 2**62),
        (POWER, 2, LARGEST, NO_VALUE),
        (MULTIPLY, 3037000500, 3037000500, NO_VALUE),
        (SUBTRACT, -LARGEST, 1, NO_VALUE),
        (DIVIDE, -(2**63), -1, NO_VALUE),
        (REMAINDER, -(2**63), -1, NO_VALUE),
    ],
)
def test_edges_of_whole_arithmetic(code, left, right, expected):
    assert operator_kernels.apply_whole(code, left, right) == expected


def test_whole_scores_span_blocks_of_rows():
    inputs = list(range(300))
    table = given_pairs(inputs, [600 // x + (x > 289) if x else 0 for x in inputs]).table(Arithmetic.WHOLE)
    tree, stack = as_arguments(parse("600 / x", Arithmetic.WHOLE)), kernels.new_stack(WIDTH, np.int64)
    assert kernels.score(*tree, table, stack) == (289, 1, 10)


def test_real_scores_allow_for_the_digits_given():
    table = given_pairs([-1, 2, 3, 5], ["1.00", "1.41", "1.73", "2.50"]).table(Arithmetic.REAL)
    tree, stack = as_arguments(parse("sqrt(x)", Arithmetic.REAL)), kernels.new_stack(WIDTH, float)
    difference = math.sqrt(2) - 1.41 + math.sqrt(3) - 1.73 + 2.5 - math.sqrt(5)
    assert kernels.score(*tree, table, stack) == pytest.approx((2, 1, difference))


def test_a_recurrence_is_scored_from_the_given_earlier_outputs():
    table = given_pairs(range(6), [1, 1, 2, 3, 6, 9]).table(Arithmetic.WHOLE, lags=2)
    tree = as_arguments(parse("f(x-1) + f(x-2)", Arithmetic.WHOLE))
    assert kernels.score(*tree, table, kernels.new_stack(WIDTH, np.int64)) == (5, 0, 1)


@given(real_formulas)
def test_subtrees(formula):
    codes, _, _ = as_arguments(formula)
    for place, node in enumerate(formula.tree.postfix()):
        assert place - kernels.subtree_start(codes, place) + 1 == len(node.postfix())
