import math

import pytest

import gaapp
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse_guess
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.rivals import rivals_of
from gaapp.formula.judging.scores import score_formula


def rivals(pairs, *texts, arithmetic=Arithmetic.WHOLE):
    candidates = [score_formula(parse_guess(text, pairs, arithmetic), pairs) for text in texts]
    return rivals_of(candidates[0], candidates, pairs)


def test_a_rival_comes_with_the_nearest_input_that_settles_it():
    found = rivals(given_pairs([0, 1, 2], [1, 2, 4]), "2^x", "2 f(x-1)", "x(x+1)/2 + 1", "(x*x + x)/2 + 1", "x + 1")
    assert [(rival.inputs, rival.value, rival.other_value) for rival in found] == [((3,), 7, 8)]


def test_real_rivals_differ_by_more_than_the_digits_given():
    pairs = given_pairs([0.01, 0.05, 0.1], ["0.010", "0.050", "0.100"])
    (rival,) = rivals(pairs, "x", "1.001 x", "tanh(x)", arithmetic=Arithmetic.REAL)
    (x,) = rival.inputs
    assert (rival.value, rival.other_value) == pytest.approx((math.tanh(x), x))
    assert x - rival.value > 0.002


def test_a_formula_that_misses_has_no_rivals():
    assert rivals(given_pairs([0, 1, 2], [1, 2, 4]), "x + 1", "2^x") == ()


def test_a_formula_with_an_idle_part_is_no_rival():
    found = rivals(given_pairs([2, 3], [4, 9]), "x^2", "x^2 % 10", "x^2 + x/4", "5x - 6")
    assert [rival.text for rival in found] == ["5*x - 6"]


def test_a_trick_with_remainders_is_no_rival_to_a_match():
    assert rivals(given_pairs(range(1, 6), [1, 3, 7, 15, 31]), "2^x - 1", "31 % 2^x") == ()


def test_a_table_of_start_values_is_no_rival():
    assert rivals(given_pairs(range(1, 9), [1, 1, 2, 2, 3, 3, 4, 4]), "(x + 1) / 2", "4 f(x-6)") == ()


def test_probes_may_lie_beyond_the_largest_float():
    numbers = [1, 2, 3, 10**308]
    found = gaapp.find_formula(numbers, numbers, generations=4, workers=1)
    assert (found.text, found.hits) == ("x", 4)
