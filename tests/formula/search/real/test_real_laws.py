"""Whole searches in real arithmetic, with the shortcuts alone."""

import math
import re

import numpy as np
import pytest

import gaapp
from gaapp.api.formula import example_pairs
from gaapp.formula.search.real.plan import OPENING_TURNS


def find(x, y=None, turns=OPENING_TURNS, **settings):
    """The first generation is a rough line, which needs no kernel. The stages' turns follow it."""
    settings = {"arithmetic": "real", "evolution": False, "workers": 1} | settings
    return gaapp.find_formula(x, y, generations=1 + turns, seconds=None, **settings)


def rows(ranges, count=150, seed=0):
    return np.random.default_rng(seed).uniform(*np.array(ranges).T, (count, len(ranges)))


def with_noise(values, share=0.01):
    return values * (1 + share * np.random.default_rng(1).standard_normal(len(values)))


LAWS = {
    "power law": (lambda a, b, c: a * b**2 / (4 * math.pi * c), [(1, 5)] * 3, 1),
    "product of factors": (lambda a, b, c: a * (1 - b / c) * np.sin(c), [(1, 5), (1, 2), (3, 6)], 2),
    "polynomial": (lambda a, b: 1.7 * a**4 - 2 * a * b + b**3 - 4, [(-2, 2)] * 2, 3),
    "quotient": (lambda a: (a**3 + 2) / (a**2 + a + 1), [(-1, 1)], 3),
    "plain factor and difference": (
        lambda a, b, c, d, e: a * np.exp(-((b - c) ** 2) / (4 * d * e)),
        [(1, 5), (1, 4), (1, 4), (1, 2), (1, 2)],
        5,
    ),
    "frequency and phase": (lambda a: 1.7 * np.sin(3.1 * a + 0.6) + 0.4, [(-3, 3)], 6),
    "separate factors": (lambda a, b: 3 * np.cos(1.2 * a) * np.sin(0.7 * b), [(0, 2)] * 2, 8),
    "unrelated terms": (lambda a, b, c: a * b**2 / c - np.log(a) + 2 * np.sin(c), [(1, 3)] * 3, 7),
}


@pytest.mark.parametrize("name", LAWS)
def test_an_exact_law_is_found_and_holds_beyond_its_range(name):
    law, ranges, turns = LAWS[name]
    x, beyond = rows(ranges), 1.5 * rows(ranges, seed=2)
    found = find(x, law(*x.T), turns)
    assert found.verdict == "match"
    assert found.predict(beyond) == pytest.approx(law(*beyond.T), rel=1e-7)


@pytest.mark.parametrize("name", ["power law", "product of factors", "plain factor and difference"])
def test_under_noise_the_law_itself_wins_over_flexible_fits(name):
    law, ranges, turns = LAWS[name]
    x, beyond = rows(ranges), 1.5 * rows(ranges, seed=2)
    found = find(x, with_noise(law(*x.T)), turns + 1)
    assert found.verdict == "approximate"
    assert found.predict(beyond) == pytest.approx(law(*beyond.T), rel=0.01)


@pytest.mark.parametrize(
    ("example", "text"),
    [
        ("fahrenheit", r"1.8\*celsius \+ 32"),
        ("kepler", r"distance\^1.5"),
        ("pendulum", r"2.0\d*\*sqrt\(length\)"),
    ],
)
def test_a_few_typed_rows_give_the_textbook_formula(example, text):
    assert re.fullmatch(text, find(example_pairs(example), turns=4).text)


def test_two_pairs_give_their_line():
    found = find([0.5, 1.5], [2.5, 3.7], turns=2)
    assert (found.text, found.verdict) == ("1.2*x + 1.9", "unconfirmed")


def test_growth_is_written_as_a_power():
    years = np.arange(30.0)
    assert find(years, (100 * 1.05**years).round(2), turns=3).text == "100*1.05^x"


def test_a_tiny_constant_survives_among_huge_inputs():
    x = rows([(1e23, 9e24), (1e20, 9e22), (1e7, 1e9)])
    assert find(x, 6.674e-11 * x[:, 0] * x[:, 1] / x[:, 2] ** 2, turns=1).text == "6.674e-11*x1*x2 / x3^2"


@pytest.mark.parametrize("scale", [1e-19, 1e24])
def test_a_constant_inside_a_function_is_found_at_any_scale(scale):
    x = rows([(0.1, 4)])
    found = find(x * scale, scale * (1 - np.exp(-0.8 * x[:, 0])), turns=6)
    assert found.predict([9 * scale]) == pytest.approx([scale * (1 - math.exp(-7.2))], rel=1e-8, abs=0)


def test_zero_and_negative_inputs_get_a_formula_with_a_value_there():
    x = np.linspace(-3, 3, 25)
    found = find(x, np.sqrt(abs(x)) * 1.5, turns=3)
    assert found.hits == 25
    assert found.predict([0, -16]) == pytest.approx([0, 6])


def test_wrong_pairs_are_pointed_out():
    x = rows([(1, 5)] * 2, 60)
    y = x[:, 0] * np.sin(x[:, 1]) + 2
    y[[3, 17, 40]] += [5, -9, 0.3]
    found = find(x, y, turns=3)
    assert (found.text, list(found.missed)) == ("x1*sin(x2) + 2", [3, 17, 40])


def test_columns_that_do_not_matter_are_left_out():
    x = rows([(1, 5)] * 40, 200)
    assert find(x, x[:, 3] * np.sin(x[:, 17]) / x[:, 30], turns=2).text == "x4*sin(x18) / x31"


def test_many_rows_give_a_closer_constant_than_the_sample_that_is_searched():
    x = rows([(1, 5)], 20_000)
    assert find(x, with_noise(3.2145 * x[:, 0] ** 2, 0.003), turns=1).predict([1]) == pytest.approx([3.2145], rel=2e-4)


@pytest.mark.parametrize(
    ("x", "y", "text"),
    [
        ([1, 2, 3, 4, 5, 6], [0.21, 0.43, 0.64, 0.85, 1.06, 1.28], "0.213*x"),
        ([1, 2, 3, 4], [3.14, 12.57, 28.27, 50.27], "π*x^2"),
        ([0, 30, 45, 60, 90], [0, 0.5, 0.707, 0.866, 1], "sin(π*x / 180)"),
    ],
)
def test_constants_are_named_only_where_every_typed_digit_agrees(x, y, text):
    assert find(x, y, turns=6).text == text


def test_random_outputs_get_no_formula_to_speak_of():
    x, y = np.random.default_rng(3).normal(size=(2, 20))
    found = find(x, y)
    assert found.verdict == "approximate"
    assert "x" not in found.text


def test_only_the_chosen_operators_are_used():
    x = rows([(1, 5)] * 2, 40)
    assert find(x, x[:, 0] ** 3 + x[:, 1] / 2, turns=3, operators=("+", "*")).text == "x1*x1*x1 + 0.5*x2"


def test_the_number_of_workers_changes_nothing():
    x = rows([(1, 3)] * 2, 40)
    y = with_noise(np.sin(x[:, 0] * x[:, 1]) ** 3 + np.sqrt(x[:, 0] + 0.3), 0.05)
    one, four = (find(x, y, turns=8, workers=workers) for workers in (1, 4))
    assert one.candidates == four.candidates
