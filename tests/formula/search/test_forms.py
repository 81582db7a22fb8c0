"""The evolution of forms: its cost, how it writes, and what it finds in measurements."""

import re

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import gaapp
from gaapp.evolution.workers import Workers
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.forms import in_units, key_of, tidy
from gaapp.formula.expression.operators import OPERATORS, Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.cost import form_bits, independent_rows
from gaapp.formula.prices import WILD_BITS
from gaapp.formula.search.forms.behaviour import Probes
from gaapp.formula.search.forms.blocks import Builder
from gaapp.formula.search.forms.flat import Flat
from gaapp.formula.search.forms.reading import form_of
from gaapp.formula.search.forms.rows import Rows
from gaapp.formula.search.forms.search import FormSearch
from gaapp.formula.search.forms.variation import MUTATIONS, random_form
from gaapp.formula.search.forms.writing import written
from gaapp.settings.formula import FormulaSettings

X = np.linspace(1, 20, 40)
NOISE = np.random.default_rng(0).standard_normal(400)


def find(x, y, **more):
    return gaapp.find_formula(x, y, **{"seconds": None, "generations": 14, "workers": 1} | more)


def outline(text):
    """With `#` for each number that is not a small whole one."""
    return re.sub(r"\d+\.\d+(e-?\d+)?|\d{2,}", "#", text).replace(" ", "")


def form(text):
    return form_of(parse(text, Arithmetic.REAL, ("x",)))


def evolved(x, y, generations=1):
    search = FormSearch(given_pairs(x, y), FormulaSettings.of(population=400), Workers(1))
    state = search.start()
    for generation in range(generations):
        state = search.step(state, np.random.default_rng(generation), lambda: None)
    return state


@pytest.mark.parametrize(
    ("law", "text"),
    [
        (lambda x: 47.3 * x / (2.86 + x), "#*x/(#+x)"),
        (lambda x: 22 + 60 * np.exp(-x / 4.4), "#+#*exp(-x/#)"),
        (lambda x: 72 / (1 + np.exp(-(x - 9) / 1.7)), "#/(1+exp(-(x-#)/#))"),
        (lambda x: 5.3 + 31 * np.exp(-(((x - 12) / 2.2) ** 2)), "#+#*exp(-((x-#)/#)^2)"),
        (lambda x: 9 + 3.3 * np.maximum(x - 8.2, 0), "#+#*max(x-#,0)"),
    ],
)
def test_a_curve_gets_its_law_written_the_usual_way(law, text):
    best = evolved(X, law(X) + 0.3 * NOISE[:40], generations=5).front[0].candidate
    assert outline(best.text) == text
    assert real_values(best.formula, np.array([[30.0]])) == pytest.approx(law(30), rel=0.03)


def test_a_spectrum_gets_all_its_peaks():
    x = np.linspace(0, 100, 200)
    law = 5 + sum(
        height * np.exp(-(((x - at) / width) ** 2)) for height, at, width in [(30, 20, 5), (20, 38, 4), (25, 80, 6)]
    )
    found = find(x, law + 0.4 * NOISE[:200], generations=60)
    assert outline(found.text) == "#" + "+#*exp(-((x-#)/#)^2)" * 3
    assert found.predict(x) == pytest.approx(law, abs=0.5)


@settings(max_examples=6, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.floats(-9, 9), st.floats(-9, 9), st.sampled_from([0, 1900, -5e5]))
def test_units_and_origins_change_only_the_constants(input_digits, output_digits, origin):
    y = 72 / (1 + np.exp(-(X - 9) / 1.7)) + 0.5 * NOISE[:40]
    unit, output_unit = 10**input_digits, 10**output_digits
    usual, other = (evolved(*each, 3).front[0] for each in ((X, y), ((X + origin) * unit, y * output_unit)))
    assert key_of(other.member.form) == key_of(usual.member.form)
    assert other.score.bits(40) == pytest.approx(usual.score.bits(40), abs=0.01)
    values = real_values(other.candidate.formula, (X[:, None] + origin) * unit) / output_unit
    assert values == pytest.approx(real_values(usual.candidate.formula, X[:, None]), abs=0.01)


@np.errstate(all="ignore")
def test_any_form_keeps_its_cost_and_its_values_in_other_units_and_in_writing():
    rng, units = np.random.default_rng(0), np.array([1e3, 0.02, 7.0])
    inputs = rng.uniform(0.5, 2, (30, 2))
    rows = Rows.of(given_pairs(inputs, np.sin(inputs).sum(axis=1)), np.ones(3))
    build, compared = Builder(rows, rows.targets, OPERATORS, rng), 0
    for mutate, _ in [*MUTATIONS.values()] * 25:
        mother = Flat(tidy(random_form(build)))
        child = Flat(tidy(mutate(mother.fitted(), build)))
        values, own = child.trace(rows.columns)[-1], child.fitted()
        if 1e-6 < abs(values).max() < 1e6:
            formula = Formula.of(written(own, units, OPERATORS), Arithmetic.REAL, ("a", "b"))
            assert real_values(formula, inputs * units[:2]) / 7 == pytest.approx(values, rel=1e-6, abs=1e-8), own
            assert len(formula.fitted) >= child.slots.max() + 1
            assert form_bits(in_units(own, units), 2) == form_bits(own, 2)
            compared += 1
    assert compared > 150


def test_digits_cost_nothing_and_nesting_is_dear():
    costs = [
        form_bits(form(text), 1) for text in ("2*exp(-x)", "8.913*exp(-2.2871*x)", "x*cos(sqrt(x))", "sin(exp(x))")
    ]
    assert costs[0] == costs[1] < min(costs[2:]) - 8


def test_a_formula_is_read_as_the_form_that_has_its_values():
    formula = parse("3*cos(2*x + 1)/x - 1.5^x + exp(2 - x/3)/(4 + x^0.7)", Arithmetic.REAL, ("x",))
    assert Flat(form_of(formula)).trace(X[None])[-1] == pytest.approx(real_values(formula, X[:, None]))
    assert form("erf(x)") is None


def test_years_keep_an_origin_of_their_own():
    years = np.arange(1960, 1990, 0.5)
    best = evolved(years, 3 * np.exp((years - 1960) / 2.5) * (1 + 0.02 * NOISE[:60]), 3).front[0].candidate
    assert re.fullmatch(r"[\d.]+ \* exp\(\(x - 1960\) / 2\.[45]\d*\)", formula_text(best.formula))
    assert best.relative


@pytest.mark.parametrize(("exponent", "is_simple"), [(1.5, True), (1.56, False)])
def test_an_exponent_is_simple_only_where_the_data_agree(exponent, is_simple):
    found = find(X, 3.7 * X**exponent * (1 + 0.01 * NOISE[:40]), generations=8)
    assert len(found.constants) == (1 if is_simple else 2)


def test_error_bars_weigh_the_rows():
    errors = np.where(np.arange(40) % 2, 0.1, 3.0)
    y = 2.3 * X + 14 + errors * NOISE[:40]
    assert find(X, y, errors=errors).predict(X) == pytest.approx(np.polyval(np.polyfit(X, y, 1, w=1 / errors), X))


def test_residuals_that_follow_each_other_count_as_fewer_rows():
    assert independent_rows(400, 0.0) == 400
    assert independent_rows(400, 0.65) == pytest.approx(100)
    x = np.linspace(1, 20, 400)
    wandering = np.convolve(np.random.default_rng(2).standard_normal(411), np.ones(12) / 12, "valid")
    state = evolved(x, 2.3 * x + 14 + wandering, generations=6)
    assert state.independent < 60 and outline(state.front[0].candidate.text) == "#*x+#"


def test_a_few_rows_that_level_off_are_no_line():
    found = find([4, 11, 19, 26, 34, 45, 55, 66, 78], [2.9, 6.2, 11.5, 19.8, 27.1, 37.9, 41.2, 43.6, 43.4])
    assert found.predict(150) == pytest.approx(44, abs=2)


def test_a_clear_curve_ends_the_search_soon():
    found = find(X, 22 + 60 * np.exp(-X / 4.4) + 0.3 * NOISE[:40], generations=100)
    assert found.stop == "no_progress" and found.generations < 20


def test_a_plain_law_of_several_inputs_needs_no_later_shortcuts():
    x = np.random.default_rng(0).uniform(1, 5, (200, 3))
    run = gaapp.evolve_formula(x, 0.37 * x[:, 0] * x[:, 1] / x[:, 2] ** 2 * (1 + 0.01 * NOISE[:200]), seconds=None)
    assert len(list(run)) < 10 and outline(run.result().text) == "#*x1*x2/x3^2"


def test_counts_that_follow_a_law_end_the_search_for_a_puzzles_rule():
    x = np.arange(50)
    found = find(x, np.random.default_rng(0).poisson(20 + 900 * np.exp(-x / 9)), generations=60)
    assert found.stop == "no_progress" and found.predict(4) == pytest.approx(597, rel=0.03)


@pytest.mark.parametrize(
    ("x", "law", "noise", "text"),
    [
        (X[::5], lambda x: 14 + 2.3 * x, 1.2, "#*x+#"),
        (X[::3], lambda x: 15 + 12 * x - 0.55 * x**2, 0.5, "#*x-#*x^2+#"),
        (X[::2], lambda x: 1 - np.exp(-((x / 9.7) ** 2.4)), 0.004, "#*(1-exp(-(x/#)^#))"),
        (X, lambda x: 80 * np.exp(-np.exp(-(x - 6) / 2.5)), 0.5, "#*exp(-exp(-(x-#)/#))"),
    ],
)
def test_a_plain_law_beats_the_shapes_that_can_mimic_it(x, law, noise, text):
    assert outline(evolved(x, law(x) + noise * NOISE[: len(x)], 24).front[0].candidate.text) == text


def test_one_island_of_a_curve_breeds_only_sums_of_plain_shapes():
    y = 9 * X * np.exp(-X / 4) * np.sin(X) + 0.3 * NOISE[:40]
    islands = evolved(X, y, 6).islands
    has_products = [any(len(term.blocks) > 1 for each in one.members for term in each.form) for one in islands]
    assert has_products[0] and not has_products[2]


def test_few_rows_over_several_decades_show_a_second_decay():
    x = np.geomspace(0.2, 24, 13)
    found = find(x, (44 * np.exp(-1.1 * x) + 9 * np.exp(-0.11 * x)) * (1 + 0.04 * NOISE[:13]))
    assert found.text.count("exp") == 2 and found.predict(36) == pytest.approx(0.172, rel=0.2)


@pytest.mark.parametrize(
    ("x", "law", "text"),
    [
        (np.geomspace(0.1, 100, 12), lambda x: 87 / (1 + (3.3 / x) ** 1.4), "#/(1+(#/x)^#)"),
        (np.geomspace(0.1, 24, 12), lambda x: 35 * np.exp(-x / 0.77) + 8 * np.exp(-x / 7), "#*exp(-#*x)+#*exp(-x/#)"),
        (np.linspace(5, 100, 12), lambda x: 1e7 * np.exp(-3800 / (227 + x)), "#*exp(-#/(#+x))"),
    ],
)
def test_everyday_curves_that_few_mutations_lead_to_are_in_the_first_generation(x, law, text):
    x = x.repeat(3)
    best = evolved(x, law(x) * (1 + 0.02 * NOISE[:36])).front[0].candidate
    assert sorted(outline(best.text).split("+")) == sorted(text.split("+"))


@pytest.mark.parametrize(("slope", "baseline", "name"), [(1.4, 10, "4PL"), (1, 0, "Michaelis")])
def test_most_triplicate_doses_get_a_slope_and_a_baseline_only_if_they_have_them(slope, baseline, name):
    x = np.geomspace(0.01, 100, 9).repeat(3)
    laws = [find(x, baseline + 85 / (1 + (1.7 / x) ** slope) + 2.5 * each).law for each in NOISE[:216].reshape(8, 27)]
    assert sum(name in str(law) for law in laws) >= 5


def test_the_order_of_a_products_inputs_costs_nothing():
    one, three = (form_of(parse(text, Arithmetic.REAL, ("a", "b", "c"))) for text in ("2*a", "2*a*b*c"))
    assert form_bits(three, 3) == pytest.approx(3 * form_bits(one, 3) - np.log2(6))


@pytest.mark.parametrize(("factor", "text"), [(1, "x^#"), (1.01, "#*x^#")])
def test_a_factor_is_dropped_only_where_precise_rows_show_it_to_be_one(factor, text):
    assert outline(find(X, factor * X**1.5 * (1 + 0.002 * NOISE[:40])).text) == text


def test_no_form_with_a_spike_between_the_rows_is_on_the_front():
    x, between = X[::3], np.linspace(1, 20, 2000)[:, None]
    y = 2 * x + 0.5 * NOISE[:14] + 2.5 * (np.arange(14) == 6)
    for each in evolved(x, y, 10).front:
        values = real_values(each.candidate.formula, between)
        assert abs(np.diff(values)).max() < 0.5, each.candidate.text


def test_an_exponential_is_not_counted_from_where_a_shortcut_left_it():
    y = 3.3 * X**2.4 * np.exp(-X / 4.1) + 0.1 * NOISE[:40]
    search = FormSearch(given_pairs(X, y), FormulaSettings(), Workers(1))
    given = parse("x^2.4 * exp(-(x + 90) / 4.1)", Arithmetic.REAL, ("x",))
    state = search.joined_by(search.start(), [given], "a shortcut's formula", lambda: None)
    assert outline(state.front[0].candidate.text) == "#*x^#*exp(-x/#)"


def test_every_row_of_a_long_table_has_a_say():
    x, noise = np.random.default_rng(1).uniform(1, 9, 60_000), np.random.default_rng(2).standard_normal(60_000)
    y = 2.3 * x + 14 + noise
    best = (
        gaapp.evolve_formula(x, y, generations=5, seconds=None, workers=1).finish().progress.history.snapshots[-1].best
    )
    assert real_values(best.formula, X[:, None]) == pytest.approx(np.polyval(np.polyfit(x, y, 1), X), abs=1e-3)


def test_a_table_gets_a_short_formula_that_beats_a_linear_fit_on_new_rows():
    x = np.random.default_rng(3).uniform(1, 5, (800, 8))
    truth = 3 * x[:, 1] / x[:, 4] + x[:, 6]
    found = find(x[:400], truth[:400] + NOISE, generations=16)
    assert found.size < 15 and np.std(found.predict(x[400:]) - truth[400:]) < 0.3


@pytest.mark.parametrize(
    ("x", "y", "text"),
    [(X, 5 * np.exp(-X / 3) * X, "5*x*exp(-x/3)"), (range(1, 13), [n * n + 3 for n in range(1, 13)], "x^2+3")],
)
def test_evolution_alone_finds_an_exact_law(x, y, text):
    run = gaapp.evolve_formula(x, y, shortcuts=False, seconds=None, generations=60, workers=1)
    assert {snapshot.stage for snapshot in run} == {"Evolution"}
    assert (run.result().text.replace(" ", ""), run.result().verdict, run.result().stop) == (text, "match", "match")
    assert run.progress.history.snapshots[-1].ancestry


@pytest.mark.parametrize("scale", [1, 0.37])
def test_rows_with_a_missing_cell_do_not_count_against_an_exact_law(scale):
    x = scale * np.random.default_rng(4).integers(1, 30, (24, 2)).astype(float)
    y = x[:, 0] * x[:, 1] + 2
    x[[3, 8, 9, 15], 1] = np.nan
    found = find(x, y)
    assert (found.text, found.verdict, found.hits) == ("x1*x2 + 2", "match", 20)
    assert "without the 4 rows with a missing cell" in found.notes[-1]


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1.5], [3.5]),
        ([2.5] * 8, NOISE[:8]),
        (X[:8], [0.0] * 7 + [0.5]),
        ([[1e300, -1e-300], [-3e299, 2e-300], [5e298, 0], [7.0, 1e-310]], [1e300, -1e-300, 2.5, 0]),
        (np.column_stack([X * 0, X, -X, X > 9]), NOISE[:40] * 1e-200),
    ],
)
def test_awkward_rows_still_get_an_answer(x, y):
    run = gaapp.evolve_formula(x, y, shortcuts=False, arithmetic="real", population=400, generations=6, seconds=None)
    assert all(len(snapshot.individuals) for snapshot in run)
    assert run.result().text


@pytest.mark.parametrize(("text", "bits"), [("exp(3*x*a) + b", WILD_BITS), ("x + 9*a + 10*b + 11*c", 0)])
def test_a_form_pays_for_running_wild_with_another_rows_category(text, bits):
    categories = np.eye(4)[np.arange(36) % 4, 1:]
    inputs = np.c_[np.linspace(0, 1, 36) * np.where(categories[:, 0], 1, 3), categories]
    formula = parse(text, Arithmetic.REAL, ("x", "a", "b", "c"))
    rows = Rows.of(given_pairs(inputs, real_values(formula, inputs)), np.ones(5))
    assert Probes(rows, 32).behaviour(Flat(form_of(formula))).bits == bits
