"""Faults that users have met in other tools that search for formulas."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

import gaapp
from gaapp.api.formula import EXPORTS, judge_guess
from gaapp.api.formula_judging import judge_formula
from gaapp.evolution import clock
from gaapp.formula.given import given_pairs


def find(x, y, generations=12, **settings):
    return gaapp.find_formula(x, y, **{"seconds": None, "generations": generations, "workers": 1} | settings)


def exported(found):
    scope = {}
    exec(found.export("python"), scope)
    return scope["f"]


def test_awkward_column_names():
    names = ["E", "gamma", "lambda", "mass (kg)", "x1", "x10"]
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (60, 6)), columns=names)
    found = find(frame, frame.prod(axis=1))
    assert found.verdict == "match" and all(name.removesuffix(" (kg)") in found.text for name in names)
    assert exported(found)(1, 2, 3, 4, 5, 6) == pytest.approx(720)
    assert all(map(found.export, EXPORTS))


def test_the_shown_error_is_that_of_the_shown_and_exported_formula():
    x = np.linspace(0.5, 4, 40)
    y = np.exp(x / 3) * np.random.default_rng(0).normal(2.7, 0.05, 40)
    found = find(x, y, generations=5)
    recomputed = judge_guess(found.text, given_pairs(x, y)).typical_error  # the text rounds the fitted constants
    assert recomputed > 0 and f"the typical error {recomputed:.3g}." in found.explanation
    assert np.mean(abs([*map(exported(found), x)] - y)) == pytest.approx(found.error, rel=1e-9)


def test_a_tiny_constant_survives_every_export():
    x = np.linspace(1, 9, 30)
    found = find(x, 6.674e-11 / x**2)
    assert exported(found)(1) == pytest.approx(6.674e-11, rel=1e-9, abs=0)
    assert all("6.674" in found.export(target) and "-11" in found.export(target) for target in EXPORTS)


@pytest.mark.parametrize(("rule", "missed"), [(lambda x: 1 / x, (2,)), (np.sqrt, (0, 1))])
def test_a_pair_with_no_value_is_no_hit(rule, missed):
    x = np.arange(-2, 20) * 0.7
    with np.errstate(all="ignore"):
        y = np.nan_to_num(rule(x), posinf=0)
    found = judge_guess("sqrt(x)" if rule is np.sqrt else "1 / x", given_pairs(x, y))
    assert (found.verdict, found.missed) == ("approximate", missed)
    winner = find(x, y, generations=4)
    assert set(np.flatnonzero(np.isnan(winner.predict(x)))) <= set(winner.missed)


def test_powers_of_three_are_exact_far_beyond_the_pairs():
    found = find(range(1, 13), [3**n for n in range(1, 13)])
    assert found.predict(50) == exported(found)(50) == 717897987691852588770249


@pytest.mark.parametrize(("input_scale", "output_scale"), [(1e24, 1), (1, 1e24), (1e-19, 1e-19), (1e24, 1e-19)])
def test_very_large_and_very_small_numbers(input_scale, output_scale):
    x = np.random.default_rng(0).uniform(1, 5, 30)
    found = find(x * input_scale, (3 * x**2 + 2) * output_scale)
    assert found.verdict == "match"
    assert found.predict(10 * input_scale) == pytest.approx(302 * output_scale, rel=1e-6, abs=0)


@pytest.mark.parametrize("first", [0, 1, 5])
def test_fibonacci_numbers_from_any_index(first):
    terms = [round(((1 + math.sqrt(5)) / 2) ** n / math.sqrt(5)) for n in range(first, first + 15)]
    found = find(range(first, first + 12), terms[:12])
    assert found.predict(range(first + 12, first + 15)) == terms[12:]


def test_division_and_remainder_of_negative_numbers():
    found = judge_guess("10 * (x / 3) + x % 3", given_pairs([7], [21]))
    assert found.predict([-7, -1]) == [*map(exported(found), [-7, -1])] == [-21, -1]


@pytest.mark.parametrize(("count", "highest"), [(4, 1000), (6, 100), (12, 10), (30, 2), (8, None)])
def test_random_outputs_are_never_a_match(count, highest):
    rng = np.random.default_rng(count)
    outputs = rng.integers(0, highest, count) if highest else rng.random(count).round(2)
    assert find(range(1, count + 1), outputs, generations=6).verdict != "match"


def test_the_best_error_never_gets_worse():
    outputs = np.arange(14) ** 3 // 5 + np.random.default_rng(1).integers(0, 30, 14)
    run = gaapp.evolve_formula(range(14), outputs, generations=20, seconds=None, population=200, workers=1)
    errors = [snapshot.best_error for snapshot in run]
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0]


@pytest.mark.parametrize("method", ["guided", "classic"])
def test_workers_do_not_change_the_formula(method):
    outputs = np.random.default_rng(2).integers(0, 1000, 14)
    one, four = (find(range(14), outputs, method=method, population=200, workers=count) for count in (1, 4))
    assert one.candidates == four.candidates


@pytest.mark.parametrize("method", ["guided", "classic"])
def test_the_time_limit_holds_on_200_000_rows(method, monkeypatch):
    """On a clock that ticks at each checkpoint, so that the test does not depend on the machine."""
    ticks = itertools.count()
    monkeypatch.setattr(clock, "now", lambda: next(ticks) / 20)
    x = np.arange(200_000)
    found = find(x, np.random.default_rng(0).integers(0, 1000, len(x)), method=method, seconds=2, generations=None)
    assert (found.stop, found.pair_count) == ("seconds", 200_000)
    assert found.hits + len(found.missed) == 200_000


def test_a_match_is_withdrawn_when_a_pair_is_edited():
    found = find([1, 2, 3, 10], [3, 5, 7, 21])
    edited = judge_formula(found.formula, given_pairs([1, 2, 3, 10], [3, 5, 8, 21]), found.settings)
    assert (found.verdict, edited.verdict, edited.missed) == ("match", "approximate", (2,))


def test_one_input_with_two_outputs_is_named_but_never_refused():
    pairs = [1, 2, 3, 4, 5, 6, 2], [3, 5, 7, 9, 11, 13, 6]
    found = find(*pairs)
    assert (found.text, found.missed) == ("2*x + 1", (6,))
    assert "rows 2 and 7" in found.notes[0]
    assert find(*pairs, repeats=True).notes == ()
