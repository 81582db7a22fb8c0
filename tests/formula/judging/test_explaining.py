import pytest

from gaapp.api.formula import example_pairs, judge_guess
from gaapp.formula.given import given_pairs


def test_misses_are_listed_and_put_in_words():
    found = judge_guess("12 / x", given_pairs([0, 1, 2, 3], [0, 12, 9, 4]))
    assert (found.hits, found.missed, found.error) == (2, (0, 2), 1)
    assert found.explanation == "It reproduces 2 of 4 pairs. It has no value for 1 pair. Its mean error is 1."


def test_an_outlier_is_pointed_at():
    found = judge_guess("2x + 1", given_pairs(range(1, 7), [3, 5, 7, 10, 11, 13]))
    assert "At x = 4 it gives 9, not 10. Check that pair." in found.explanation


def test_a_formula_that_stores_its_hits_blames_no_pair():
    found = judge_guess("(209 - 69x) * x / 2 - 53", given_pairs([1, 2, 3, 4], [17, 18, -50, 9]))
    assert found.hits == 3 and "Check" not in found.explanation


def test_a_law_on_rounded_inputs_says_how_closely_it_holds():
    found = judge_guess("distance^1.5", example_pairs("kepler"))
    worst = max(abs(x**1.5 / y - 1) for (x,), y in map(example_pairs("kepler").pair, range(8)))
    assert found.verdict == "approximate" and 0.0035 < worst < 0.0036
    assert found.explanation.startswith("It is within 0.36% of every output, too close to be luck.")
    assert "rounding in the inputs can explain the rest" in found.explanation


def test_noise_is_not_put_down_to_rounding():
    words = judge_guess("2 sqrt(length)", example_pairs("pendulum")).explanation
    assert words.startswith("R² is 0.999") and "rounding" not in words and "Check" not in words


@pytest.mark.parametrize(
    ("guess", "y", "words"),
    [
        ("40", [17, 3, 94, 41], "poor fit"),
        ("-3.4x^2 + 25.83x - 21.57", [1.1, 16.2, 25.7, 27.1], "many formulas of its size"),
    ],
)
def test_a_weak_fit_is_called_so(guess, y, words):
    assert words in judge_guess(guess, given_pairs([1, 2, 3, 4], y)).explanation


def test_a_formula_that_rounds_does_not_blame_a_pair_for_being_one_off():
    pairs = given_pairs([1, 5, 10, 26, 50, 100], [2, 8, 16, 42, 80, 161])
    assert "Check" not in judge_guess("2 * (x - x / 5)", pairs).explanation


def test_outputs_that_were_rounded_to_whole_numbers():
    found = judge_guess("1.61x", given_pairs([1, 5, 10, 26, 100], [2, 8, 16, 42, 161]))
    assert found.verdict == "approximate" and "Rounded to whole numbers, it reproduces every pair." in found.explanation


@pytest.mark.parametrize(
    ("guess", "y", "words"),
    [
        ("0", [0] * 9 + [3, 9, 27], "From x = 10 to 12 it is too low at 3 pairs in a row"),
        (
            "10",
            [10 + (16 + n % 2) * (n % 7 == 0) for n in range(1, 25)],
            "From x = 7 to 21 it is too low at 3 pairs at even",
        ),
        ("100x", [100 * n - 40 * max(0, n - 8) for n in range(1, 11)], "From x = 9 to 10 it is too high at 2 pairs"),
        ("2x", [2 * n + (-1) ** n / 10 + 9 * max(0, n - 37) for n in range(1, 41)], "From x = 38 to 40 it is too low"),
    ],
)
def test_misses_that_lie_together_and_lean_one_way_are_a_change_of_rule(guess, y, words):
    found = judge_guess(guess, given_pairs(range(1, len(y) + 1), y))
    assert words in found.explanation and "Check" not in found.explanation and "luck" not in found.explanation
    assert found.outliers == ()


@pytest.mark.parametrize("errors", [{3: 9, 4: -9, 5: 9}, {7: 9, 8: 9}, {0: 9, 4: 9, 9: 9, 13: 9, 19: 9}])
def test_other_misses_are_outliers_and_each_is_named(errors):
    found = judge_guess("7x", given_pairs(range(20), [7 * n + errors.get(n, 0) for n in range(20)]))
    assert found.outliers == tuple(errors) and f"Check those {len(errors)} pairs" in found.explanation
    assert all(f"x = {n}" in found.explanation for n in errors)


def test_a_formula_that_stores_the_other_pairs_sets_none_aside():
    guess = "1.25x^4 - 14.71x^3 + 58.23x^2 - 88.04x + 45.31"
    x = range(1, 7)
    y = [round(1.25 * n**4 - 14.71 * n**3 + 58.23 * n**2 - 88.04 * n + 45.31 + 0.02 * (-1) ** n, 2) for n in x]
    y[2] += 5
    assert judge_guess(guess, given_pairs(x, y)).outliers == ()
