"""Whole searches for the rules that people think of."""

import math

import numpy as np
import pytest
import sympy

import gaapp

TWO = [(12, 18), (7, 3), (8, 20), (9, 6), (15, 25), (14, 21), (5, 5), (4, 10), (16, 2), (3, 11), (20, 19), (1, 7)]


def find(x, y=None, **settings):
    return gaapp.find_formula(
        x, y, **({"seconds": None, "generations": 16, "workers": 1, "population": 160} | settings)
    )


def digit_sum(n):
    return sum(map(int, str(n)))


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (lambda x: sympy.sieve[x], "prime(x)"),
        (lambda x: math.factorial(x - 1), "(x - 1)!"),
        (lambda x: digit_sum(x * x), "digit_sum(x^2)"),
        (lambda x: 3 * math.gcd(x + 5, 12) + x, "x + 3 * gcd(x + 5, 12)"),
        (lambda x: sum(sympy.sieve[1 : x + 1]), "running_sum(prime(x))"),
        (lambda x: math.prod(range(1, 2 * x, 2)), "running_product(2*x - 1)"),
        (lambda x: x // 2 if x % 2 == 0 else 3 * x + 1, "if x % 2 == 0 then x / 2 else 3*x + 1"),
        (lambda x: x * x if x % 2 == 0 else x + 1, "if x % 2 == 0 then x^2 else x + 1"),
        (lambda x: x * x if x < 7 else 3 * x + 40, "if x < 7 then x^2 else 3*x + 40"),
        (lambda x: x * x if sympy.isprime(x) else x, "if divisor_count(x) == 2 then x^2 else x"),
    ],
)
def test_rules_come_out_as_people_say_them(rule, text):
    found = find(range(1, 17), [int(rule(x)) for x in range(1, 17)])
    assert (found.text, found.verdict) == (text, "match")


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (math.gcd, "gcd(x1, x2)"),
        (max, "max(x1, x2)"),
        (lambda a, b: int(f"{a + b}{a * b}"), "join(x1 + x2, x1*x2)"),
        (lambda a, b: a + b if a < b else a * b, "if x1 < x2 then x1 + x2 else x1*x2"),
    ],
)
def test_rules_of_two_inputs(rule, text):
    assert find(TWO, [rule(*row) for row in TWO]).text == text


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: sympy.sieve[(x + 1) // 2] if x % 2 else 3 ** (x // 2),
        lambda x: (x, 2 * x, x * x)[x % 3],
        lambda x: 0 if x < 6 else 2 * x - 5 if x < 12 else x * x,
        lambda x: sympy.catalan(x) + x,
        lambda x: (math.isqrt(20 * x + 9) + 5) // 2,
    ],
)
def test_turns_changes_and_counts_go_on_rightly(rule):
    terms = [int(rule(x)) for x in range(1, 31)]
    assert find(terms[:22]).predict(range(23, 31)) == terms[22:]


@pytest.mark.parametrize(
    ("terms", "next_terms"),
    [
        ([27, 82, 41, 124, 62, 31, 94, 47, 142, 71], (214, 107, 322)),
        ([20, 10, 5, 16, 8, 4, 2, 1, 4], (2, 1, 4)),
        ([3, 9, 7, 21, 19, 57, 55], (165, 163, 489)),
        ([5, 7, 21, 17, 19, 57, 53, 55, 165, 161], (163, 489, 485)),
        ([90, 12, 70, 15, 50, 18], (30, 21, 10)),
    ],
)
def test_steps_may_depend_on_the_last_term_or_take_turns(terms, next_terms):
    assert find(terms, generations=6).next_terms == next_terms


@pytest.mark.parametrize(
    ("inputs", "rule", "text"),
    [
        (range(-4, 6), lambda x: x * x if x < 0 else 3 * x, "if x < 0 then x^2 else 3*x"),
        (range(1, 10), lambda x: 3 * x if x < 4 else x + 4, "if x < 4 then 3*x else x + 4"),
        (range(1, 11), lambda x: x * x if x < 7 else x**3, "if x < 7 then x^2 else x^3"),
        (range(1, 13), lambda x: 3 - x if x < 9 else 3 * x, "if x < 9 then 3 - x else 3*x"),
        (range(2, 32, 3), lambda x: 7 * min(x, 15) + 4 * max(x - 15, 0), "if x < 15 then 7*x else 4*x + 45"),
        (range(1, 12), lambda x: min(3 * x, 20), "min(3*x, 20)"),
    ],
)
def test_a_rule_in_two_pieces_is_said_so_and_blames_no_pair(inputs, rule, text):
    found = find(inputs, [rule(x) for x in inputs], generations=8)
    assert (found.text, found.hits) == (text, len(inputs))


def test_a_step_that_is_seen_once_is_unconfirmed():
    assert find([*range(1, 14), *range(15, 21)], generations=8).verdict == "unconfirmed"


@pytest.mark.parametrize(("count", "verdict"), [(6, "unconfirmed"), (10, "match")])
def test_each_branch_is_proved_by_its_spare_pairs(count, verdict):
    assert find([4, 1, 10, 2, 16, 3, 22, 4, 28, 5][:count], generations=8).verdict == verdict


def test_three_results_side_by_side():
    rows = [(5, 3, 2), (9, 2, 4), (8, 6, 3), (5, 4, 5), (3, 7, 6)]
    found = find(rows, [int(f"{a + b}{b * c}{a * c - b}") for a, b, c in rows], generations=11, arithmetic="whole")
    assert found.predict([(7, 2, 5)]) == [91033]


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: 3 * sympy.divisor_sigma(x) if x else 1,
        lambda x: sum(math.comb(x - k, k) ** 2 for k in range(x + 1)),  # its recurrence is of order 4
        lambda x: math.isqrt(2 * x * x),
    ],
)
def test_sequences_from_zero_go_on_rightly(rule):
    terms = [int(rule(x)) for x in range(60)]
    found = find(range(20), terms[:20], generations=12, arithmetic="whole")
    assert (found.hits, found.predict(range(20, 60))) == (20, terms[20:])


def test_a_word_with_no_value_is_passed_over_where_the_outputs_are_signs():
    x = [-5, -3, -1, 0, 2, 7, 9]
    assert find(x, np.sign(x), generations=8).hits == len(x)


def test_a_plain_formula_beats_two_words():
    assert find([1, 2, 4, 8, 16]).text == "2^(x - 1)"


@pytest.mark.parametrize("terms", [[1, 4, 9, 16, 25, 36, 49, 65], [2, 3, 5, 7, 11, 13, 17, 21, 23, 29]])
def test_a_slip_is_no_change_of_rule(terms):
    assert find(terms).outliers == (7,)


def test_a_branch_that_few_pairs_bear_out_is_unconfirmed():
    terms, guess = [x**3 for x in range(1, 15)], "if x < 15 then x^3 else (7*x + 3) % 11"
    few, many = (terms + [(7 * x + 3) % 11 for x in range(15, last)] for last in (18, 45))
    verdicts = [find(each, guess=guess, generations=1) for each in (few, many)]
    assert [(each.hits, each.verdict) for each in verdicts] == [(17, "unconfirmed"), (44, "match")]


def test_a_word_can_be_switched_off():
    assert "prime" not in find([2, 3, 5, 7, 11, 13], operators="+ - * / % ^ gcd if", generations=8).text


def test_evolution_breeds_with_words():
    x = np.arange(11, 99, 4).tolist()
    found = find(x, [digit_sum(each) * each + 7 for each in x], shortcuts=False, population=800, arithmetic="whole")
    assert found.predict(1234) == 12347


def test_evolution_makes_a_choice():
    x = list(range(1, 25))
    y = [each * each if each % 3 else 50 - each for each in x]
    found = find(x, y, shortcuts=False, population=800, generations=30, arithmetic="whole")
    assert found.text == "if x % 3 == 0 then 50 - x else x^2"
