"""Next terms, names, puzzle notation and "no rule found"."""

from dataclasses import replace

import pytest

import gaapp
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.sequences import next_terms
from gaapp.formula.typed import typed_pairs


def find(x, y=None, **settings):
    return gaapp.find_formula(
        x, y, **({"seconds": None, "generations": 12, "workers": 1, "population": 160} | settings)
    )


@pytest.mark.parametrize(
    ("terms", "headline"),
    [
        ("2 3 5 7 11 13 ...", "Next terms: 17, 19, 23 (the primes)"),
        ("2, 3, 5, 8, 13, 21, 34, ?", "Next terms: 55, 89, 144 (the Fibonacci numbers)"),
        ("2 4 8 16 ...", "Next terms: 32, 64, 128 (the powers of two)"),
        ("1 1 2 5 14 42 132 429 1430", "Next terms: 4862, 16796, 58786 (the Catalan numbers)"),
        ("2 5 7 12 19 31 50", "Next terms: 81, 131, 212"),
        ("1/2, 2/3, 3/4, 4/5, 5/6, ?", "Next terms: 6/7, 7/8, 8/9"),
        ("32 16 8 4 2 1", "Next terms: 0.5, 0.25, 0.125"),
        ("1=3 2=5 10=21", ""),
    ],
)
def test_next_terms_and_names(terms, headline):
    assert find(terms).headline == headline


@pytest.mark.parametrize(
    ("texts", "inputs", "outputs", "questions"),
    [
        (["1+4=5, 2+5=12, 8+11=?"], [[1, 4], [2, 5]], [5, 12], ("8, 11",)),
        (["1", "+", "4", "=", "5", "2", "+", "5", "=", "12"], [[1, 4], [2, 5]], [5, 12], ()),
        (["If 1+4=5 and 2+5=12, then 8+11=??"], [[1, 4], [2, 5]], [5, 12], ("8, 11",)),
        (["1X4=5\n2X5=12\n8X11= ___"], [[1, 4], [2, 5]], [5, 12], ("8, 11",)),
        (["1+4=5, 8+11=, 2+5=.5, 3+3="], [[1, 4], [2, 5]], [5, 0.5], ("8, 11", "3, 3")),
        (["What's the next number?", "2,", "4,", "8,", "__"], [[1], [2], [3]], [2, 4, 8], ()),
        (["Find the gap: 2, 4, ___, 16"], [[1], [2], [4]], [2, 4, 16], ("3",)),
        (["2, 4, 8... what comes next?"], [[1], [2], [3]], [2, 4, 8], ()),
        (["Can you solve this? 9=72; 8=56; 3=???"], [[9], [8]], [72, 56], ("3",)),
        (["If 9=72 and 8=56, then what is 3?"], [[9], [8]], [72, 56], ("3",)),
        (["1+4=5, 2+5=12, what's 8 + 11?"], [[1, 4], [2, 5]], [5, 12], ("8, 11",)),
        (["Find the missing number in the series 4, 9, ?, 25"], [[1], [2], [4]], [4, 9, 25], ("3",)),
        (["2, 4, 8, etc."], [[1], [2], [3]], [2, 4, 8], ()),
        (["2, 4, 8 and so on"], [[1], [2], [3]], [2, 4, 8], ()),
        (["2 - 4 - 8 - ?"], [[1], [2], [3]], [2, 4, 8], ()),
        (["2-4-?-16"], [[1], [2], [4]], [2, 4, 16], ("3",)),
        (["2 -4 -8 -16"], [[1], [2], [3], [4]], [2, -4, -8, -16], ()),
        (["2", "->", "-4", "->", "8", "->", "__"], [[1], [2], [3]], [2, -4, 8], ()),
        (["2 → 4 3 → 9"], [[2], [3]], [4, 9], ()),
        (["2 : 8 :: 3 : 27 :: 4 : ?"], [[2], [3]], [8, 27], ("4",)),
        (["2 4 8 .."], [[1], [2], [3]], [2, 4, 8], ()),
        (["2, 4, 8, __"], [[1], [2], [3]], [2, 4, 8], ()),
        (["9-1=810\n5 - 3 = 28"], [[9, 1], [5, 3]], [810, 28], ()),
        (["2x3x4=10", "1x2x100=4"], [[2, 3, 4], [1, 2, 100]], [10, 4], ()),
        (["1, 3", "2, 5", "4=?"], [[1], [2]], [3, 5], ("4",)),
        (["1,", "2=3", "4,", "5=9"], [[1, 2], [4, 5]], [3, 9], ()),
        (["1=3 -2=5 1e+2=7"], [[1], [-2], [100]], [3, 5, 7], ()),
        (["1/2=3 1/4=5"], [[0.5], [0.25]], [3, 5], ()),
    ],
)
def test_puzzle_notation(texts, inputs, outputs, questions):
    pairs = typed_pairs(texts)
    assert (pairs.inputs.tolist(), pairs.outputs.tolist(), pairs.questions) == (inputs, outputs, questions)


def test_a_puzzle_from_its_own_notation():
    found = find("5+3=28, 9+1=810, 8+6=214, 5+4=19, 7+2=59, 7+3=?")
    assert (found.answer("7, 3"), found.verdict, found.rivals) == ("410", "match", ())


@pytest.mark.parametrize(("text", "terms"), [("2^(5 - x)", (1, 0.5, 0.25)), ("2^(5 - x) % 25", (1,))])
def test_a_rule_about_whole_numbers_has_no_fractions_among_its_next_terms(text, terms):
    formula = replace(parse(text, Arithmetic.WHOLE), keeps_fractions=True)
    assert next_terms(formula, typed_pairs(["16 8 4 2"])) == terms


def test_no_rule_is_said_plainly_and_saved(tmp_path):
    find([71, 8, 93, 15, 40, 88, 2, 57, 64, 19, 99, 33]).save(tmp_path / "none.json")
    found = gaapp.load_formula(tmp_path / "none.json")
    assert (found.no_rule, found.headline, found.next_terms) == (True, "No rule found.", ())


@pytest.mark.parametrize("terms", [[1, 4, 9, 16, 25, 37, 49, 64], [102, 205, 297, 404, 498, 601, 707, 795], [3, 5, 7]])
def test_a_slip_a_trend_or_too_few_pairs_still_have_an_answer(terms):
    assert not find(terms).no_rule


def test_a_formula_that_only_stores_its_terms_is_no_rule():
    found = find([77, 49, 36, 18], guess="(x + 10 / x) * (x / (x - 5) + 7)", arithmetic="whole", generations=1)
    assert found.no_rule


@pytest.mark.parametrize(("repeated", "no_rule"), [(3, True), (8, False)])
def test_a_period_that_barely_comes_round_is_no_rule(repeated, no_rule):
    period = [71, 8, 93, 15, 40, 88, 2, 57, 64]
    found = find(period + period[:repeated], arithmetic="whole", generations=3)
    assert (found.hits, found.no_rule) == (9 + repeated, no_rule)


@pytest.mark.parametrize(
    ("terms", "text"),
    [
        ("1/2, 2/3, 3/4, 4/5, 5/6", "x / (x + 1)"),
        ("1/3, 2/5, 3/7, 4/9, 5/11", "x / (2*x + 1)"),
        ("1/2, 4/5, 9/10, 16/17, 25/26", "x^2 / (x^2 + 1)"),
        ("2/3, 3/5, 4/7, 5/9, 6/11", "(x + 1) / (2*x + 1)"),
        ("-1/2, -2/3, -3/4, -4/5, -5/6", "-x / (x + 1)"),
        ("1=1/2 2=2/3 5=5/6 10=10/11 20=20/21", "x / (x + 1)"),
        ("2, 3/2, 4/3, 5/4, 6/5", "1 / x + 1"),
        ("1/2, 1/4, 1/8, 1/16, 1/32", "0.5^x"),
        ("1, -1/2, 1/3, -1/4, 1/5", "-cos(π*x) / x"),  # and no multiple of the rounding error in sin(π*x)
        ("1/5, -2/7, 3/9, -4/11, 5/13", "-x*cos(π*x) / (2*x + 3)"),
    ],
)
def test_fractions_get_the_formula_that_a_person_writes_and_no_law_of_science(terms, text):
    found = find(typed_pairs([terms]))
    assert (found.text, found.verdict, found.law) == (text, "match", None)


def test_fractions_with_a_slip_get_that_formula_too():
    found = find(typed_pairs(["1/2 2/3 3/4 4/5 5/7 6/7 7/8 8/9"]), generations=4)
    assert (found.text, found.outliers) == ("x / (x + 1)", (4,))


def test_the_same_numbers_of_a_named_quantity_have_their_law():
    found = find({"substrate": [1, 2, 3, 4, 5]}, [1 / 2, 2 / 3, 3 / 4, 4 / 5, 5 / 6])
    assert str(found.law) == "Saturation (Michaelis–Menten): Vmax 1, Km 1"


def test_a_best_try_that_is_no_rule_is_given_no_law():
    found = find([1, 11, 21, 1211, 111221, 312211], arithmetic="real", generations=6)
    assert found.no_rule and found.fit.law is not None and found.law is None
