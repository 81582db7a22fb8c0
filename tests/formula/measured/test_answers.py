"""What is said of a fitted formula: its law, units, rounding, inverse, rivals, test and figure."""

import math
from dataclasses import replace

import numpy as np
import pytest

import gaapp
from gaapp.api.formula_judging import judge_formula
from gaapp.errors import InputError
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse, parse_model
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.measured.constants import Constant
from gaapp.formula.measured.held_out import held_out_rows
from gaapp.settings.formula import FormulaSettings

X = np.linspace(1, 80, 40)
NOISE = np.random.default_rng(0).normal(0, 1, 40)
GROWTH = {"age (days)": X, "mass (g)": 72 / (1 + np.exp(-0.12 * (X - 39))) + NOISE}


def as_found(text, values, pairs, others=()):
    formula = parse_model(text, pairs.names)[0].with_values(values)
    return judge_formula(
        formula, pairs, FormulaSettings.of(), [score_formula(each, pairs) for each in others], tried=100
    )


def test_a_found_shape_is_named_and_put_in_its_usual_form():
    found = as_found("a*(1 + tanh(b*age - c))", {"a": 36, "b": 0.06, "c": 2.3}, given_pairs(GROWTH))
    assert found.law.name == "Logistic growth" and found.form == "limit / (1 + exp(-rate * (age - midpoint)))"
    assert [each.unit for each in found.constants.values()] == ["g", "1/days", "days"]
    assert [each.value for each in found.constants.values()] == pytest.approx([72, 0.12, 39], rel=0.03)
    assert "midpoint 39." in str(found.law) and "days" not in found.text


def test_a_users_model_is_named_but_keeps_its_form():
    found = gaapp.fit_formula("K/(1 + A*exp(-r*age))", GROWTH)
    assert list(found.constants) == ["K", "A", "r"] and found.law.name == "Logistic growth"
    assert gaapp.fit_formula("K*age^2/(A + age^2 + r*age)", GROWTH).law is None


def test_years_count_from_their_start_and_a_doubling_time_follows():
    found = gaapp.fit_formula("growth", {"year (a)": 1960 + X / 4}, np.exp(0.04 * X) + 0.1 * NOISE)
    rate, doubling = found.law.terms[1:]
    assert "year - 1960" in found.text and (doubling.name, doubling.unit) == ("doubling_time", "a")
    assert doubling.value == pytest.approx(math.log(2) / rate.value)
    assert doubling.error / doubling.value == pytest.approx(rate.error / rate.value)


@pytest.mark.parametrize("name", gaapp.MODELS)
def test_each_named_model_finds_its_own_constants_again(name):
    shape, x = gaapp.MODELS[name].shape, np.linspace(0.1, 9, 60)
    truth = dict(zip(shape.fitted, (2.5, 1.3, 0.7, 0.4, 0.2), strict=False))
    y = real_values(shape.with_values(truth), x[:, None])
    found = gaapp.fit_formula(name, {"width": x}, y)
    assert sorted(each.value for each in found.constants.values()) == pytest.approx(sorted(truth.values()), rel=1e-5)
    assert found.law.name == gaapp.MODELS[name].title


@pytest.mark.parametrize(
    ("model", "units"),
    [
        ("a*t^2 + b*t + c", ["(m/s)/s²", "(m/s)/s", "m/s"]),
        ("a*t^b", ["", ""]),
        ("a*exp(-(t/b)^c)", ["m/s", "s", ""]),
        ("a*b*t", ["", ""]),
        ("a*K^n/(K^n + t^n)", ["m/s", "s", ""]),
    ],
)
def test_units(model, units):
    found = gaapp.fit_formula(model, {"t (s)": X, "v (m/s)": 90 - X + NOISE})
    assert [each.unit for each in found.constants.values()] == units


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (72.4567, 1.68, "72.5 ± 1.7"),
        (1987.2345, 0.0996, "1987.23 ± 0.10"),
        (91470.3, 1234, "91500 ± 1200"),
        (6.6743e-11, 1.5e-14, "6.6743e-11 ± 0.0015e-11"),
        (-0.0004, 0.52, "0.00 ± 0.52"),
        (2.0, math.inf, "2 ± ?"),
    ],
)
def test_a_constant_is_rounded_by_its_error(value, error, text):
    assert str(Constant("a", value, error, 2 * error)) == text


def test_backwards():
    found = gaapp.fit_formula("V*x/(K + x)", X, 50 * X / (9 + X) + 0.3 * NOISE)
    top, half = (each.value for each in found.constants.values())
    (within,), (beyond,), never = found.solve([30, 48, 60])
    assert within.value == pytest.approx(half * 30 / (top - 30)) and (within.beyond, beyond.beyond) == (False, True)
    assert (found.interval(within.low)[1], found.interval(within.high)[0]) == pytest.approx((30, 30))
    assert never == []  # the other branch of the hyperbola is no answer
    peak = gaapp.fit_formula("gaussian", X, 10 * np.exp(-(((X - 30) / 10) ** 2)))
    assert [each.value for each in peak.solve(10 / math.e)] == pytest.approx([20, 40])


def test_backwards_with_several_inputs():
    found = gaapp.fit_formula("k*m*v^2", {"m": X, "v": X[::-1]}, X * X[::-1] ** 2 / 2)
    assert found.solve(100, {"m": 2})[0].value == pytest.approx(10)
    with pytest.raises(InputError, match="all but one of m, v"):
        found.solve(100)


def test_a_form_that_fits_as_well_is_named_with_an_input_that_would_tell():
    def rivals(x):
        pairs = given_pairs(x, 50 * x / (9 + x) + 0.3 * NOISE[:10])
        other = gaapp.fit_formula("rise", pairs).formula
        return as_found("a*x/(b + x)", {"a": 50, "b": 9}, pairs, [other]).rivals

    (rival,) = rivals(np.linspace(0.5, 5, 10))
    assert rival.law == "Exponential rise" and rival.inputs[0] > 5 and abs(rival.value - rival.other_value) > 0.5
    assert rivals(np.linspace(1, 80, 10)) == ()


@pytest.mark.parametrize(("slope", "laws"), [(1.3, ["Hill curve"]), (1, [])])
def test_a_named_law_with_more_constants_is_a_rival_only_if_it_fits_plainly_better(slope, laws):
    x = np.geomspace(0.1, 100, 10).repeat(3)
    pairs = given_pairs(x, 90 / (1 + (4 / x) ** slope) + 2 * NOISE[:30])
    others = [gaapp.fit_formula(each, pairs).formula for each in ("hill", "a*x/(b + x) + c*sin(x/9)*x^d")]
    assert [each.law for each in as_found("a*x/(b + x)", {"a": 90, "b": 4}, pairs, others).rivals] == laws


def test_an_answer_is_not_its_own_rival():
    pairs = given_pairs([1, 2, 3, 4, 5], [6, 28, 496, 8128, 133_500])
    found = gaapp.fit_formula("a*exp(b*x)", pairs)
    a, b = found.formula.fitted.values()
    refitted = gaapp.fit_formula("a*exp(b*x)", pairs, bounds={"b": (b + 0.0005, None)}).formula
    assert as_found("a*exp(b*x)", {"a": a, "b": b}, pairs, [refitted]).rivals == ()


def test_a_peak_that_follows_two_stray_rows_is_no_rival_to_a_line():
    pairs = given_pairs(X, 0.5 * X + 3 + NOISE + 3.5 * (abs(X - 40.5) < 3))
    peak = gaapp.fit_formula("gaussian-on-slope, 35 < centre < 45", pairs)
    line = as_found("a*x + b", {"a": 0.5, "b": 3}, pairs, [peak.formula])
    assert peak.typical_error < 0.8 * line.typical_error and line.rivals == ()


def test_a_table_is_tested_on_rows_that_the_search_never_saw():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (150, 3))
    y = 5 * x[:, 0] * x[:, 1] + rng.normal(0, 0.2, 150)
    quick = {"generations": 10, "workers": 1, "seconds": None}
    run = gaapp.evolve_formula(x, y, test_share=None, **quick).finish()
    test = run.result().test
    assert test.rows == 30 and test.r2 > 0.9 > 0.2 > test.linear_r2 and "never saw" in run.result().explanation
    spoilt = np.where(held_out_rows(run.pairs, run.settings), rng.normal(size=150), y)
    again = gaapp.evolve_formula(x, spoilt, test_share=None, **quick).finish()
    assert again.progress.history.snapshots[-1].best == run.progress.history.snapshots[-1].best
    assert again.result().test.r2 < 0
    assert gaapp.find_formula(x, y, generations=1).test is None


@pytest.mark.parametrize("names", [("age (days)", "mass (g)"), ("$a_b^ 100%", "größe {x}")])
def test_the_figure_is_written_in_each_format(tmp_path, names):
    found = gaapp.fit_formula("logistic", dict(zip(names, GROWTH.values(), strict=True)), errors=1.0)
    for suffix, start in ((".pdf", b"%PDF"), (".svg", b"<?xml"), (".png", b"\x89PNG")):
        found.save_figure(tmp_path / f"figure{suffix}", log="x")
        assert (tmp_path / f"figure{suffix}").read_bytes().startswith(start)
    drawn = (tmp_path / "figure.svg").read_text()
    assert all(words in drawn for words in (*names, "95% confidence band", f"limit = {found.constants['limit']}"))
    assert "mathdefault" not in drawn and "<!-- 10 -->" in drawn  # the logarithmic axis has plain numbers
    with pytest.raises(InputError, match=r"End it in \.pdf"):
        found.save_figure(tmp_path / "figure.jpg")


def test_scattered_counts_get_a_fit_where_a_rule_with_a_slip_does_not():
    x = np.arange(1, 21)
    line = replace(parse("3*x + 20", Arithmetic.WHOLE), keeps_fractions=True)

    def found(y):
        return judge_formula(line, given_pairs(x, y), FormulaSettings.of(), tried=100)

    counts = 3 * x + 20 + np.rint(3 * NOISE[:20]).astype(int)
    assert [each.value for each in found(counts).constants.values()] == pytest.approx(np.polyfit(x, counts, 1))
    assert found(3 * x + 20 + 7 * (x == 9)).formula == line


@pytest.mark.parametrize(("typed", "meant"), [("logistik", "logistic"), ("Exponential decay", "decay")])
def test_a_mistyped_name_of_a_model_is_not_fitted_as_a_constant(typed, meant):
    with pytest.raises(InputError, match=f"no model is named '{typed}'. Did you mean {meant}"):
        gaapp.fit_formula(typed, GROWTH)
    assert gaapp.fit_formula("c", GROWTH).constants["c"].value == pytest.approx(GROWTH["mass (g)"].mean())
    assert gaapp.fit_formula("slope line", {"line": X}, 3 * X).predict(2) == pytest.approx(6)


def test_a_power_of_e_is_an_exponential_and_elapsed_minutes_are_a_unit():
    found = gaapp.fit_formula("a*e^(-k*minutes)", {"minutes": X}, 50 * np.exp(-X / 20) + 0.01 * NOISE)
    assert "exp(" in found.form
    assert "half life 13.86" in str(found.law) and str(found.law).endswith(" minutes")


def test_a_control_at_zero_leaves_doses_their_logarithmic_axis(tmp_path):
    for doses, is_logarithmic in ((np.r_[0, np.geomspace(0.01, 1000, 39)], True), (np.linspace(0, 1000, 40), False)):
        found = gaapp.fit_formula("inhibition", doses, 90 / (1 + doses / 30) + NOISE)
        found.save_figure(tmp_path / "doses.svg", overwrite=True)
        assert ("<!-- 0.1 -->" in (tmp_path / "doses.svg").read_text()) == is_logarithmic


def test_a_decay_never_reaches_its_asymptote():
    found = gaapp.fit_formula("a*exp(-x/tau)", X, 50 * np.exp(-X / 20))
    assert found.solve(0) == []
    assert found.solve(1e-3)[0].value == pytest.approx(20 * math.log(50_000))
    assert gaapp.fit_formula("a*sqrt(x)", X, 3 * np.sqrt(X)).solve(0)[0].value == pytest.approx(0, abs=1e-20)


def test_many_counts_at_whole_times_get_their_decay():
    t = np.arange(40) * 90
    counts = np.random.default_rng(0).poisson(900 * np.exp(-t / 1100))
    found = gaapp.find_formula({"t": t}, counts, generations=16, seconds=None, workers=1)
    assert found.predict(1100) == pytest.approx(900 / math.e, rel=0.03) and found.is_measured


@pytest.mark.parametrize(
    ("text", "law"),
    [
        ("8*exp(-x/20)", "Exponential decay: amplitude 8, rate 0.05, half life 13.8629, time constant 20"),
        ("1/(1 + (x/30)^2)", "Lorentzian peak: height 1, centre 0, width 30, FWHM 60"),
        ("x^1.5", "Power law: coefficient 1"),
        ("1/x^2 + 3", "None"),
    ],
)
def test_an_exact_answer_has_its_laws_name(text, law):
    formula = parse(text, Arithmetic.REAL)
    found = judge_formula(formula, given_pairs(X, real_values(formula, X[:, None])), FormulaSettings.of(), tried=100)
    assert (str(found.law), found.formula, found.is_measured) == (law, formula, False)


@pytest.mark.parametrize(("name", "shift"), [("log[drug] (M)", 0), ("logC", 10), ("drug", 0)])
def test_doses_that_are_logarithms_get_their_ec50(name, shift):
    x = np.linspace(-10, -4, 40) + shift
    found = gaapp.fit_formula("dose-response", {name: x}, 100 / (1 + 10 ** (shift - 7 - x)) + NOISE)
    terms = {each.name: each for each in found.law.terms}
    assert (terms["slope"].value, terms["logEC50"].value) == pytest.approx((1, shift - 7), abs=0.05)
    assert terms["EC50"].interval == pytest.approx([10**end for end in terms["logEC50"].interval], abs=0)
    assert terms["slope"].unit == ""


def test_a_concentration_keeps_its_own_brackets():
    found = gaapp.fit_formula("michaelis-menten", {"[S] (mM)": X}, 50 * X / (9 + X) + NOISE)
    assert found.form == "Vmax*[S] / (Km + [S])"
    assert parse_model(found.form, found.names)[0].codes == found.formula.codes


def test_a_named_model_takes_clauses_and_may_share_a_word_with_a_column():
    rows = {"dose": X, "alive": 90 / (1 + X / 30) + NOISE}
    found = gaapp.fit_formula("dose-response, final = 0", rows)
    assert found.constants["final"].fixed and found.constants["EC50"].value == pytest.approx(30, rel=0.05)
    with pytest.raises(InputError, match="no constant 'top'") as raised:
        gaapp.find_formula(rows, guess="dose-response, top = 0")
    assert raised.value.column == 15
    with pytest.raises(InputError, match="character 16"):
        gaapp.fit_formula("dose-response, top = 0", rows)


def test_counts_get_a_poisson_regression_where_they_scatter_as_counts():
    means = 2000 * np.exp(-X / 15)
    counts = np.random.default_rng(1).poisson(means)
    asked = gaapp.fit_formula("a*exp(-x/b)", X, counts, noise="counts")
    found = as_found("a*exp(-x/b)", {"a": 2000, "b": 15}, given_pairs(X, counts))
    for each in (asked, found):  # at the greatest likelihood, the fit keeps the total and its first moment
        assert [(power * each.predict(X)).sum() for power in (1, X)] == pytest.approx([counts.sum(), X @ counts])
        assert "Weighted as counts" in each.explanation and not each.outliers
    assert "Weighted" not in gaapp.fit_formula("a*exp(-x/b)", X, counts).explanation
    assert "Weighted" not in as_found("a*exp(-x/b)", {"a": 2000, "b": 15}, given_pairs(X, 100 * counts)).explanation
    rounded = given_pairs(X, np.rint(means + 20 * NOISE + 100))
    assert "Weighted" not in as_found("a*exp(-x/b) + c", {"a": 2000, "b": 15, "c": 100}, rounded).explanation


def test_an_outlier_that_is_set_aside_costs_the_text_no_digits():
    y = 3.14159 * X + 0.001 * NOISE + 500 * (np.arange(40) == 9)
    found = as_found("a*x", {"a": 3.14159}, given_pairs(X, y))
    assert found.text.startswith("3.1415") and "On the other rows, R² is 1.0" in found.explanation


def test_a_law_never_gives_the_users_names_other_values():
    y = 1 + 2 * X + 0.5 * X**2 + NOISE
    rising = gaapp.fit_formula("a + b*x + c*x^2", X, y)
    assert [float(line[1]) for line in rising.constants_table()[1:]] == pytest.approx(np.polyfit(X, y, 2)[::-1], 0.01)
    assert str(rising.law) == "Parabola"
    assert [each.name for each in gaapp.fit_formula("a*x^2 + b*x + c", X, y).law.terms] == ["a", "b", "c"]
    peak = gaapp.fit_formula("height*exp(-((x - centre)/width)^2)", X, 500 * np.exp(-(((X - 40) / 10) ** 2)) + NOISE)
    assert abs(float(peak.constants_table()[3][1])) == pytest.approx(10, 0.01)
    assert [(each.name, each.value) for each in peak.law.terms] == [("FWHM", pytest.approx(16.65, 0.01))]


def test_a_named_model_with_fixed_constants_keeps_what_follows_from_the_others():
    rows = {"log dose": X / 20 - 8, "alive": 100 / (1 + 10 ** (X / 20 - 2)) + NOISE}
    found = gaapp.fit_formula("dose-response, initial = 100, final = 0", rows)
    terms = {each.name: each for each in found.law.terms}
    assert terms["EC50"].value == pytest.approx(1e-6, rel=0.05) and terms["final"].fixed
    assert found.constants_table()[-1][0] == "EC50"
    assert gaapp.fit_formula("amplitude*exp(-x/rate) + baseline, baseline = 2", X, 90 * 0.9**X + 2 + NOISE).law is None
