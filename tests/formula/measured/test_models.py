"""Fitting the user's own model, against scipy started at the truth."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import gaapp
from gaapp.api.sheet import read_sheet, sheet_of_pairs
from gaapp.errors import InputError
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse, parse_model
from gaapp.formula.measured.fit import Fit
from gaapp.formula.measured.noise import Measurements
from gaapp.formula.measured.outliers import outliers_of
from gaapp.student import t_quantile

T = np.linspace(0, 20, 30)
COOLING = 60 * np.exp(-T / 4) + 21 + np.random.default_rng(1).normal(0, 0.5, 30)
DECAY = "a*exp(-t/tau) + c"

FUNCTIONS = {name: getattr(np, name) for name in ("exp", "sin", "tan", "sinh", "cosh", "log10")}
FUNCTIONS |= {"atan": np.arctan, "asin": np.arcsin, "acos": np.arccos, "erf": special.erf}
FUNCTIONS |= {"max": np.maximum, "min": np.minimum}
CURVES = [
    ("a/(1 + exp(-k*(x - m)))", {"a": 3e8, "k": 0.09, "m": 1987}, (1930, 2030)),
    ("h*exp(-((x - m)/w)**2) + c", {"h": 4e-6, "m": 6.56e-7, "w": 3e-9, "c": 1e-6}, (6e-7, 7e-7)),
    ("a*exp(-k*x)*sin(w*x + p)", {"a": 2, "k": 40, "w": 900, "p": -1}, (0, 0.05)),
    ("a*cosh((x - m)/a) + c", {"a": 12, "m": 20, "c": -5}, (0, 45)),
    ("a*erf((x - m)/w) + b*log10(x)", {"a": 5, "m": 30, "w": 7, "b": 2}, (1, 60)),
    ("min(a*x, b) + c*max(x - m, 0)", {"a": 2, "b": 41, "c": 3, "m": 70.3}, (0, 100)),
    ("a*atan(x/w) + sinh(k*x)", {"a": 40, "w": 3, "k": 0.15}, (-20, 20)),
    ("asin(k*x) + a*acos(x/w)**2", {"k": 0.09, "a": 1, "w": 11}, (-10, 10)),
    ("a*tan(k*x)", {"a": 3, "k": 0.13}, (0, 10)),
]


@pytest.mark.parametrize(("model", "truth", "ends"), CURVES, ids=[model for model, *_ in CURVES])
def test_constants_and_errors_are_scipys_with_no_starting_values(model, truth, ends):
    def curve(x, *values):
        return eval(model, FUNCTIONS | dict(zip(truth, values, strict=True)) | {"x": x})

    x = np.linspace(*ends, 90)
    y = curve(x, *truth.values())
    y += np.random.default_rng(0).normal(0, 0.01 * y.std(), len(x))
    scales = np.array([*truth.values()], float)
    best, covariance = optimize.curve_fit(
        lambda x, *shares: curve(x, *shares * scales) / y.std(),
        x,
        y / y.std(),
        np.ones(len(truth)),
        method="trf",
        jac="3-point",
        xtol=1e-14,
        ftol=1e-14,
    )
    found = gaapp.fit_formula(model, x, y).constants
    assert [found[name].value for name in truth] == pytest.approx(best * scales, rel=1e-5, abs=0)
    assert [found[name].error for name in truth] == pytest.approx(
        np.diag(covariance) ** 0.5 * abs(scales), rel=1e-4, abs=0
    )


def test_error_bars_weight_the_fit_however_they_are_given(tmp_path):
    sd = np.linspace(2, 0.1, 30)
    best, covariance = optimize.curve_fit(lambda t, a, tau, c: a * np.exp(-t / tau) + c, T, COOLING, [60, 4, 21], sd)
    np.savetxt(tmp_path / "c.csv", np.c_[T, sd, COOLING], delimiter=",", header="t,blur,T", comments="")
    for found in (
        gaapp.fit_formula(DECAY, {"t": T}, COOLING, errors=sd),
        gaapp.fit_formula(DECAY, {"blur": sd, "t": T}, COOLING, errors="blur"),
        gaapp.fit_formula(DECAY, {"t": T, "T": COOLING, "blur": sd}, "T", errors="blur"),
        gaapp.fit_formula(DECAY, tmp_path / "c.csv", errors="blur"),
    ):
        assert found.names == ("t",)
        assert [each.value for each in found.constants.values()] == pytest.approx(best, rel=1e-6)
        assert [each.error for each in found.constants.values()] == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-4)


def test_relative_noise_is_a_fit_of_logarithms():
    x = np.geomspace(1, 1e4, 25)
    y = 3 * x**0.7 * np.random.default_rng(0).lognormal(0, 0.1, 25)
    line, found = stats.linregress(np.log(x), np.log(y)), gaapp.fit_formula("a*x^b", x, y, noise="relative")
    assert (found.constants["b"].value, found.constants["b"].error) == pytest.approx((line.slope, line.stderr))
    with pytest.raises(InputError, match="one sign, but row 2 has 0"):
        gaapp.fit_formula("a*x", [1, 2, 3], [1.5, 0, 2.5], noise="relative")


def test_the_band_is_that_of_the_textbook_for_a_line():
    found, at = gaapp.fit_formula("a*x + b", T, COOLING), np.array([0.0, 7.0, 30.0])
    scatter = np.sqrt(np.sum((COOLING - np.polyval(np.polyfit(T, COOLING, 1), T)) ** 2) / 28)
    reach = stats.t.ppf(0.975, 28) * scatter * np.sqrt(1 / 30 + (at - T.mean()) ** 2 / np.sum((T - T.mean()) ** 2))
    np.testing.assert_allclose(found.interval(at), [found.predict(at) - reach, found.predict(at) + reach])
    assert found.interval(7) == pytest.approx([end[1] for end in found.interval(at)])
    assert found.r2 == pytest.approx(np.corrcoef(T, COOLING)[0, 1] ** 2)
    assert "residuals follow a pattern" in found.explanation
    assert "pattern" not in gaapp.fit_formula(DECAY, {"t": T}, COOLING).explanation


@pytest.mark.parametrize("freedom", [1, 2, 3, 8, 51, 199, 200, 10**6])
def test_students_t(freedom):
    assert t_quantile(0.95, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-6)


@pytest.mark.parametrize(("scale", "origin", "height"), [(1e-9, 0, 1e12), (3600, 1.7e9, 1e-8), (1, -500, -1)])
def test_units_and_origins_change_only_the_constants(scale, origin, height):
    model, y = "h*exp(-((x - m)/w)^2)", 5 * np.exp(-(((T - 8) / 3) ** 2)) + np.random.default_rng(0).normal(0, 0.1, 30)
    plain, moved = gaapp.fit_formula(model, T, y), gaapp.fit_formula(model, scale * T + origin, height * y)
    for name, factor, shift in (("h", height, 0), ("m", scale, origin), ("w", scale, 0)):
        assert (moved.constants[name].value - shift) / factor == pytest.approx(plain.constants[name].value, rel=1e-6)
        assert moved.constants[name].error / abs(factor) == pytest.approx(plain.constants[name].error, rel=1e-5)
    as_text = real_values(parse(moved.text, Arithmetic.REAL), (scale * T + origin)[:, None])
    assert np.sqrt(np.mean((as_text - height * y) ** 2)) == pytest.approx(moved.typical_error, rel=1e-3, abs=0)


def test_constants_can_be_fixed_bounded_and_started():
    fixed = gaapp.fit_formula(DECAY, {"t": T}, COOLING, fixed={"c": 20})
    best, _ = optimize.curve_fit(lambda t, a, tau: a * np.exp(-t / tau) + 20, T, COOLING, [60, 4])
    assert [each.value for each in fixed.constants.values()] == pytest.approx([*best, 20], rel=1e-5)
    assert fixed.constants_table()[3][:3] == ["c", "20", "fixed"]
    for bounded in (
        gaapp.fit_formula(DECAY, {"t": T}, COOLING, bounds={"c": (None, 20)}),
        gaapp.fit_formula(f"T = {DECAY}; 0 <= c ≤ 4*5, tau ~ 3", {"t": T}, COOLING),
    ):
        assert [each.value for each in bounded.constants.values()] == pytest.approx([*best, 20], rel=1e-5)
        assert "c is at its bound" in bounded.explanation
    assert gaapp.fit_formula("a*exp(-t/w^2) + c", {"t": T}, COOLING, start={"w": -1}).constants["w"].value < 0
    assert gaapp.fit_formula("a*exp(-t/w^2) + c", {"t": T}, COOLING).constants["w"].value > 0


def test_names_that_mean_something_else_in_a_guess_are_constants():
    found = gaapp.fit_formula("min + (max - min)*e^(-x/n) + e*x", {"time": T}, COOLING)
    assert list(found.constants) == ["min", "max", "n", "e"]
    assert found.constants["n"].value == pytest.approx(4, rel=0.05)


def test_constants_that_do_one_job_are_pointed_at():
    found, plain = (gaapp.fit_formula(model, {"t": T}, COOLING) for model in ("a*exp(b - t/tau) + c", DECAY))
    assert "cannot tell a and b apart" in found.explanation and found.constants["a"].error == np.inf
    assert found.constants["tau"].error == pytest.approx(plain.constants["tau"].error, rel=1e-4)
    assert found.interval(3) == pytest.approx(plain.interval(3))


@pytest.mark.parametrize(
    ("model", "words", "column"),
    [
        ("a*exp(-time/tau", "never closed", 5),
        ("a*exp(-tiem/tau)", "'tiem' is not a column. Did you mean 'time'", 7),
        ("a*exp(-t/tau)", "'t' is not a column. Did you mean 'time'", 7),
        ("atime + b", r"Did you mean a\*time", 0),
        ("a*sigmoid(time)", "'sigmoid' is not a function", 2),
        ("a*time, b = 1", "no constant 'b'", 8),
        ("a*time, a > 3, a < 1", "no room", 15),
        ("a*time, a > 3, a ~ 1", "outside its bounds of 3 to inf", 15),
        ("a*time, a", "compared with a number", 8),
        ("a*log(time) + b", r"log\(time\) has no value in row 1 \(time = 0\)", None),
        ("a + b*time + c*time^2 + d*time^3 + g*time^4", "5 constants .* only 4 rows", None),
    ],
)
def test_a_faulty_model_is_named_where_it_is(model, words, column):
    with pytest.raises(InputError, match=words) as raised:
        gaapp.fit_formula(model, {"time": [0, 1, 2, 3]}, [1.5, 2.1, 2.9, 4.2])
    assert raised.value.column == column and raised.value.place.startswith("model")


@pytest.mark.parametrize(("bad", "shown"), [(0, "0"), (-0.1, "-0.1"), (None, "missing")])
def test_an_error_must_be_above_zero(bad, shown):
    x, y, sd = [1, 2, 3, 4], [1.5, 2.1, 2.9, 4.2], [0.1, 0.1, bad, 0.1]
    with pytest.raises(InputError, match=f"row 3, errors: .*above zero, but this is {shown}"):
        gaapp.fit_formula("a*x", x, y, errors=sd)
    with pytest.raises(InputError, match=r"row 3, sd: .*above zero"):
        gaapp.fit_formula("a*x", {"x": x, "y": y, "sd": sd})
    with pytest.raises(InputError, match="3 errors for 4 outputs"):
        gaapp.fit_formula("a*x", x, y, errors=[1, 1, 1])


def test_a_users_model_keeps_an_outlier_and_marks_it():
    y = COOLING + 15 * (np.arange(30) == 12)
    found = gaapp.fit_formula(DECAY, {"t": T}, y)
    best, _ = optimize.curve_fit(lambda t, a, tau, c: a * np.exp(-t / tau) + c, T, y, [60, 4, 21])
    assert found.outliers == (12,) and found.constants["tau"].value == pytest.approx(best[1], rel=1e-4)
    assert gaapp.fit_formula(DECAY, {"t": T}, COOLING).outliers == ()


def test_a_model_stands_among_a_searchs_candidates():
    found = gaapp.find_formula({"t": T}, COOLING, guess="p*t + q", generations=12, workers=1)
    (own,) = {each.formula for each in found.candidates if list(each.formula.fitted) == ["p", "q"]}
    assert list(own.fitted.values()) == pytest.approx(np.polyfit(T, COOLING, 1), rel=1e-4)
    assert found.r2 > 0.99


def test_a_fit_is_saved_with_its_statistics_and_its_run_goes_on(tmp_path):
    run = gaapp.evolve_formula({"t": T}, COOLING, method="fit", guess=DECAY, generations=2).finish()
    run.result().save(tmp_path / "fit.json")
    again = gaapp.load_formula(tmp_path / "fit.json")
    assert again == run.result() and again.interval(3.3) == run.result().interval(3.3)
    gaapp.save_run(run, tmp_path / "fit.gaapp")
    opened = gaapp.load_project(tmp_path / "fit.gaapp").formula_run()
    opened.resume(generations=2)
    assert opened.finish().result().generations == 4
    assert repr(again.constants["tau"].value) in again.export("python") and again.text.startswith(
        "60.32 * exp(-t / 4.027)"
    )


@pytest.mark.parametrize("noise", ["constant", "relative"])
def test_a_formulas_file_holds_no_rows_and_still_predicts_both_ways(tmp_path, noise):
    t = T + np.random.default_rng(0).random(len(T)) / 100
    heat = (60 * np.exp(-t / 4) + 21) * np.random.default_rng(0).uniform(0.99, 1.01, len(t))
    run = gaapp.evolve_formula({"t": t}, heat, method="fit", guess=DECAY, noise=noise, generations=2).finish()
    found = run.result()
    found.save(tmp_path / "fit.json")
    text = (tmp_path / "fit.json").read_text()
    assert [each for each in (*np.sort(t)[1:-1].tolist(), *heat.tolist()) if repr(each) in text] == []
    again = gaapp.load_formula(tmp_path / "fit.json")
    assert again.interval(3.3) == found.interval(3.3)
    assert again.solve([50, 200]) == found.solve([50, 200])
    assert [each.beyond for (each,) in again.solve([50, 200])] == [False, True]
    with pytest.raises(gaapp.InputError, match="file holds none"):
        again.save_figure(tmp_path / "fit.svg")
    gaapp.save_run(run, tmp_path / "fit.gaapp")
    assert len(gaapp.load_project(tmp_path / "fit.gaapp").formula_run().result().fit.rows) == len(t)


def test_a_fit_that_floats_cannot_hold_says_so():
    years = np.arange(2001, 2009)
    growth = np.exp(0.5 * (years - 2000)) + np.random.default_rng(0).normal(0, 0.1, 8)
    assert "edge of what can be computed" in gaapp.fit_formula("a*exp(k*x)", years, growth).explanation
    assert gaapp.fit_formula("a*exp(k*(x - 2000))", years, growth).constants["k"].value == pytest.approx(0.5, rel=0.02)


@pytest.mark.parametrize(
    ("model", "values"),
    [(DECAY, {"a": 60, "tau": 4, "c": 20}), ("h*exp(-((t - m)/w)^2)", {"h": 15, "m": 10, "w": 2.5})],
)
def test_the_band_covers_the_truth_in_95_of_100_fits(model, values):
    truth = parse_model(model, ("t",))[0].with_values(values)
    inputs, rng, covered = T[:, None], np.random.default_rng(0), []
    values = real_values(truth, inputs)
    for _ in range(300):
        rows = Measurements(inputs, values + rng.normal(0, 1, len(values)))
        _, low, high = Fit.of(rows.best_fit(truth), rows, ("t", "y"), np.empty(0, int), False).band(inputs)
        covered.append((low <= values) & (values <= high))
    assert 0.93 < np.mean(covered) < 0.97


def test_the_band_does_not_depend_on_how_the_constants_are_written():
    years, y = 2000 + T, np.exp(-T / 8) + np.random.default_rng(0).normal(0, 0.05, 30)
    one, other = (gaapp.fit_formula(model, years, y) for model in ("exp(a - k*x)", "a*2^((2000 - x)/h)"))
    np.testing.assert_allclose(one.interval([2001, 2050]), other.interval([2001, 2050]), rtol=1e-3)


def test_scatter_that_grows_with_the_output_makes_no_outliers_and_hides_none():
    t, rng = np.arange(60.0), np.random.default_rng(0)
    curve = parse_model(DECAY, ("t",))[0].with_values({"a": 3000, "tau": 8, "c": 5})
    means = real_values(curve, t[:, None])

    def marked(y):
        rows = Measurements(t[:, None], y.astype(float))
        return outliers_of(rows.best_fit(curve), rows, 3).tolist()

    assert [marked(rng.poisson(means)) for _ in range(10)] == [[]] * 10
    assert marked(means * rng.lognormal(0, 0.05, 60)) == []
    assert marked(rng.poisson(means) + 600 * (t == 12)) == [12]


def test_a_search_that_finds_the_users_curve_gives_it_in_their_terms():
    found = gaapp.find_formula({"t": T}, COOLING, guess="room + gap*2^(-t/half)", generations=12, workers=1)
    assert found.constants["half"].value == pytest.approx(4 * np.log(2), rel=0.02)


def test_the_population_of_constants_can_be_watched():
    *_, last = gaapp.evolve_formula(T, np.sin(2 * T) + 0.01 * COOLING, method="fit", guess="a*sin(w*x + p) + c")
    assert len({each.id for each in last.individuals}) > 5 and any(each.parents for each in last.individuals)
    assert last.ancestry[-1].error == pytest.approx(last.best.error, rel=1e-2) and not last.ancestry[0].parents


def test_error_bars_reach_the_grid_of_a_project():
    pairs = gaapp.evolve_formula({"t": T}, COOLING, errors=np.linspace(2, 0.1, 30)).pairs
    assert read_sheet(sheet_of_pairs(pairs)).pairs == pairs


def test_scatter_that_grows_under_a_fit_with_constant_noise_is_pointed_at():
    t = np.linspace(0, 20, 60)
    y = 600 * np.exp(-t / 4) * np.random.default_rng(0).lognormal(0, 0.03, 60)
    assert "scatter grows" in gaapp.fit_formula("decay", t, y).explanation
    assert "scatter" not in gaapp.fit_formula("decay", t, y, noise="relative").explanation
    assert "scatter" not in gaapp.fit_formula(DECAY, {"t": T}, COOLING).explanation


def test_a_constant_that_is_fixed_to_do_nothing_leaves_the_formula():
    found = gaapp.fit_formula("c + (a - c)*exp(-(t/tau)^n) - b*t^n", {"t": T}, COOLING, fixed={"c": 0, "n": 1})
    assert found.form == "a * exp(-(t / tau)) - b*t" and found.constants["c"].fixed


def test_a_row_that_lacks_an_input_of_the_model_is_left_out():
    u, v, spare = np.random.default_rng(0).uniform(1, 10, (3, 30))
    y = 3 * u / v + np.random.default_rng(1).normal(0, 0.02, 30)
    u[[3, 7]] = spare[[7, 8, 9]] = np.nan
    found, known = gaapp.fit_formula("a*u/v", {"u": u, "v": v, "spare": spare}, y), ~np.isnan(u)
    ratios = (u / v)[known]
    assert found.constants["a"].value == pytest.approx(ratios @ y[known] / (ratios @ ratios))
    assert found.pair_count == 28 and not found.outliers


def test_the_empty_tails_of_counts_neither_shrink_the_errors_nor_make_outliers():
    x = np.linspace(0, 40, 200)
    means = 50 * np.exp(-((x - 20) ** 2))
    counts = np.random.default_rng(2).poisson(means)
    found = gaapp.fit_formula("a*exp(-(x - 20)^2)", x, counts, noise="counts")
    assert found.constants["a"].error == pytest.approx(50 / np.sqrt(means.sum()), rel=0.3) and not found.outliers
    counts[10] = 60
    assert gaapp.fit_formula("a*exp(-(x - 20)^2)", x, counts, noise="counts").outliers == (10,)
    with pytest.raises(InputError, match="counts cannot be negative, but row 1 has -1"):
        gaapp.fit_formula("a*x", x, counts - 1, noise="counts")
