import numpy as np
import pytest

from gaapp.api.formula import judge_guess
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse_guess
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.judging.verdicts import verdict_of

DOUBLED_EVENS = [1, 2, 3, 4, 11, 12], [1, 4, 3, 8, 11, 24]


@pytest.mark.parametrize(
    ("guess", "x", "y", "verdict"),
    [
        ("x + 10", [1, 2, 3], [11, 12, 13], "match"),
        ("2x + 1", [1, 2, 3, 10], [3, 5, 7, 21], "match"),
        ("2x + 1", [1, 2, 3, 4], [3, 5, 7, 9], "match"),
        ("2x + 1", [0, 1, 2, 3], [1, 3, 5, 7], "match"),
        ("2x + 1", [1, 2, 3], [3, 5, 7], "unconfirmed"),
        ("sqrt(x1^2 + x2^2)", [[3, 4], [5, 12], [8, 15], [7, 24], [20, 21], [9, 40]], [5, 13, 17, 25, 29, 41], "match"),
        (
            "x2 * (x1 / (x2 / 3))",
            [[4, 6], [3, 5], [2, 8], [6, 9], [5, 10], [7, 3]],
            [12, 15, 8, 18, 10, 21],
            "unconfirmed",
        ),
        ("x * (2 - x % 2)", *DOUBLED_EVENS, "match"),
        ("f(x-1) + f(x-2)", range(8), [0, 1, 1, 2, 3, 5, 8, 13], "match"),
        ("sqrt(x)", [2, 3, 5, 7], ["1.41", "1.73", "2.24", "2.65"], "match"),
        ("2x + 1", [1, 2], [3, 5], "unconfirmed"),
        ("2x + 1", [1, 2] * 20, [3, 5] * 20, "unconfirmed"),
        ("x + x % (10 - x)^(9 % x)", *DOUBLED_EVENS, "unconfirmed"),
        ("(209 - 69x) * x / 2 - 53", [1, 2, 3], [17, 18, -50], "unconfirmed"),
        ("f(x-4)", range(5), [931, 77, 402, 18, 931], "unconfirmed"),
        ("2x + 1", [1, 2, 3, 10], [3, 5, 7, 22], "approximate"),
        ("sqrt(x)", [2, 3, 5, 7], ["1.41", "1.73", "2.23", "2.65"], "approximate"),
    ],
)
def test_verdicts(guess, x, y, verdict):
    assert judge_guess(guess, given_pairs(x, y)).verdict == verdict


def verdict(pairs, *texts, tried=0):
    best, *others = (score_formula(parse_guess(text, pairs, Arithmetic.WHOLE), pairs) for text in texts)
    return verdict_of(best, pairs, others, tried)


def test_a_rival_spoils_a_match_if_it_differs_among_the_inputs():
    assert verdict(given_pairs([3, 4, 5, 6, 7], [27, 64, 125, 216, 343]), "x^3", "x^3 % 500") == "match"
    inputs = [[2, 2], [7, 7], [30, 30], [51, 51], [96, 96]]
    twins = given_pairs(inputs, [a * a for a, _ in inputs])
    assert (verdict(twins, "x1^2"), verdict(twins, "x1^2", "x1*x2")) == ("match", "unconfirmed")


def test_a_longer_search_needs_more_evidence_except_for_the_plainest_formulas():
    pairs = given_pairs(range(1, 8), [2**n + 3 * n * n - 7 for n in range(1, 8)])
    assert [verdict(pairs, "2^x + 3x^2 - 7", tried=tried) for tried in (1000, 10**7)] == ["match", "unconfirmed"]
    assert verdict(given_pairs([1, 2, 3, 10], [3, 5, 7, 21]), "2x + 1", tried=10**9) == "match"


def test_a_curve_that_only_comes_close_to_smooth_outputs_is_no_match():
    x = np.arange(1, 10)
    curve = "9.1 tanh(x/4.2) + x/6"
    y = 9.1 * np.tanh(x / 4.2) + x / 6
    assert judge_guess(curve, given_pairs(x, y.round(1))).verdict == "unconfirmed"
    assert judge_guess(curve, given_pairs(x, y.round(4))).verdict == "match"


@pytest.mark.parametrize(("digits", "miss", "verdict"), [(17, 0, "match"), (7, 0, "match"), (17, 5e-10, "unconfirmed")])
def test_many_long_numbers_must_hit_as_closely_as_the_outputs_are_given(digits, miss, verdict):
    x = np.linspace(0.5, 2.5, 200)
    law = 1.81277540003 * np.exp(-x / 1.37794) + 0.48411751502 * np.exp(-x / 0.27513)
    y = [float(f"{each:.{digits}g}") for each in law * (1 + miss * np.sin(20 * x))]
    found = judge_guess("1.8127754*exp(-x/1.37794) + 0.484117515*exp(-x/0.27513)", given_pairs(x, y))
    assert (found.verdict, found.hits) == (verdict, 200)
    assert ("approximation" in found.explanation) == (verdict == "unconfirmed")
