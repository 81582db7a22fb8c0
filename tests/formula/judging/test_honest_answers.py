"""Whole searches whose answer or verdict could mislead, each beside one that must stay as it is."""

import numpy as np
import pytest

import gaapp


def find(x, y=None, generations=9, **settings):
    return gaapp.find_formula(x, y, seconds=None, generations=generations, workers=1, population=160, **settings)


def test_the_greatest_common_divisor_is_not_mistaken_for_a_remainder():
    found = find("12,18=6 8,12=4 7,5=1 9,6=3 10,25=5 14,21=7 16,24=8 20,30=10", operators="+ - * / % ^")
    assert (found.hits, found.verdict) == (8, "unconfirmed")
    a, b = found.rivals[0].inputs
    assert 7 <= a <= 20 and 5 <= b <= 30


@pytest.mark.parametrize(
    ("factor", "x"), [(0.621371, [5, 10, 21, 42, 50, 80, 100, 160]), (2.20462, [10, 25, 37, 52, 68, 75, 91])]
)
def test_rounded_conversions_get_their_factor(factor, x):
    found = find(x, [round(factor * each) for each in x], generations=20)
    assert found.verdict == "approximate" and "Rounded to whole numbers" in found.explanation
    assert found.predict(1000) == pytest.approx(1000 * factor, rel=0.003)


def test_a_lucky_fit_yields_to_a_rule_that_changes():
    found = find([0] * 9 + [3, 9, 27], guess="3 * ((x % 9)^8 % x)")
    assert found.text == "0" and "the rule changes there" in found.explanation
    assert any(each.hits == 12 for each in found.candidates)


def test_a_sequence_that_drops_a_remainder_stays_whole():
    found = find(range(1, 15), [n * n // 4 for n in range(1, 15)])
    assert (found.arithmetic, found.verdict, found.predict(101)) == ("whole", "match", 2550)


def test_few_random_pairs_are_no_match():
    rng = np.random.default_rng(0)
    sets = [(range(1, count + 1), rng.integers(0, 50, count)) for count in rng.integers(3, 7, 30)]
    assert not [found.text for x, y in sets if (found := find(x, y, generations=3)).verdict == "match"]


def test_noise_is_not_followed_by_way_of_holes():
    found = find("2.7=3.72 6.7=4.19 6.9=4.34 7.2=4.29 7.9=4.43 8.8=4.41", generations=30)
    between = found.predict(np.linspace(2.7, 8.8, 2000))
    assert np.all((between > 3.5) & (between < 4.7))


def test_a_pole_that_the_pairs_show_is_found_and_named():
    found = find("-3=-0.34 -2=-0.49 -1=-1.03 1=0.98 2=0.51 3=0.33")
    assert found.text.endswith(" / x") and "It has a hole or pole near x = 0." in found.explanation


def test_outliers_under_noise_are_named():
    x = np.arange(1.0, 41)
    y = np.round(2.5 * x + 3 + np.random.default_rng(1).normal(0, 0.3, 40), 2)
    assert find(x, y).outliers == ()
    y[[5, 22]] += [30, -25]
    found = find(x, y)
    assert found.outliers == (5, 22) and found.predict([0, 40]) == pytest.approx([3, 103], abs=0.3)
    assert "sets aside 2 outliers (x = 6; x = 23)" in found.explanation


@pytest.mark.parametrize("y", [[1, 11, 21, 1211, 111221, 312211], [2, 4, 6, 8, 8.5, 9, 9.5, 10, 10.5]])
def test_no_candidate_beats_the_answer_in_both_size_and_error(y):
    run = gaapp.evolve_formula(range(1, len(y) + 1), y, seconds=None, generations=16, workers=1, population=160)
    lowest = np.inf
    for snapshot in run:
        best, lowest = snapshot.best, min(lowest, snapshot.best.error)
        assert not [
            each for each in snapshot.leaders + snapshot.by_size if each.size < best.size and each.error < best.error
        ]
        assert snapshot.best_error == lowest


def test_one_less_than_a_power_of_two_is_not_said_by_its_divisors():
    assert find([3, 7, 15, 31, 63, 127]).text == "2^(x + 1) - 1"
