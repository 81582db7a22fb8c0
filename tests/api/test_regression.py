"""Numbers as targets, from the choice of the task to the exports."""

import ctypes
import io
import runpy
import shutil
import subprocess

import numpy as np
import onnxruntime
import openpyxl
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

import gaapp
from gaapp.api.draft import Draft
from gaapp.network.number_figures import NumberFigures
from gaapp.network.search import NetworkSearch
from gaapp.network.summary import summarise_test
from gaapp.settings.network import NetworkSettings


def curved(rows=300, seed=0):
    """A bowl on a slope, which a line cannot follow, with a noise of 0.1."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 3))
    return X, 50 + X[:, 0] + 3 * X[:, 1] ** 2 + 0.1 * rng.normal(size=rows)


X, Y = curved()
NEW_X, NEW_Y = curved(seed=1)


def saved(path, **columns):
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("method", ["grow", "hybrid", "evolve", "backprop"])
def test_every_method_but_classic_learns_a_curve_that_a_line_cannot(method):
    net = gaapp.train_network(X, Y, method=method, test_share=0.3, generations=150)
    assert r2_score(NEW_Y, net.predict(NEW_X)) > 0.93
    assert net.report.beats_chance and net.report.linear.r2 < 0.5
    assert f"A linear model gets R² {net.report.linear.r2:.3f}." in summarise_test(net.report)


def test_the_figures_are_the_usual_ones_on_the_test_rows():
    run = gaapp.evolve_network(X, Y, method="hybrid", test_share=0.3).finish()
    test, given, predicted = run.result().report.test, Y[run.split.test], run.result().predict(X[run.split.test])
    wanted = [metric(given, predicted) for metric in (r2_score, root_mean_squared_error, mean_absolute_error)]
    assert [test.r2, test.rmse, test.mae] == pytest.approx(wanted)


@pytest.mark.parametrize("copies", [1, 5])
def test_the_interval_of_r2_holds_the_truth_95_times_in_100_also_of_rows_in_groups(copies):
    rng, groups, held = np.random.default_rng(0), np.arange(30).repeat(copies), []
    for _ in range(400):
        signal, noise = rng.normal(size=(2, 30))[:, groups]
        low, high = NumberFigures.of(signal, signal + noise / 2, groups).interval()
        held.append(low <= 0.8 <= high)
    assert 0.9 < np.mean(held) < 0.98


def test_noise_is_not_called_a_success():
    report = gaapp.train_network(X, np.random.default_rng(0).normal(size=300), test_share=0.3).report
    assert not report.beats_chance and "not clearly better than guessing" in summarise_test(report)


@pytest.mark.parametrize(("factor", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e9)])
def test_the_unit_of_the_target_does_not_matter(factor, offset):
    net = gaapp.train_network(X, Y * factor + offset, method="hybrid")
    assert r2_score(NEW_Y, (net.predict(NEW_X) - offset) / factor) > 0.97


def test_predictions_far_from_the_rows_are_held_and_keep_the_sign_of_the_target():
    y = Y - Y.min()
    found = gaapp.train_network(X, y, method="hybrid").classify([[-1e6, 0, 0], [0, 1e6, 0], [0, 0, 0]])
    assert found.labels.min() >= 0 and found.labels[1] == pytest.approx(1.1 * y.max())
    assert "Held at an end of the range" in found.notes[-1]


def test_a_slip_in_the_target_is_named_and_does_little_harm():
    net = gaapp.train_network(X, np.where(np.arange(300) == 5, 5012, Y), method="hybrid")
    assert r2_score(NEW_Y, net.predict(NEW_X)) > 0.95
    assert any("5012 in row 6" in note for note in net.notes)


@pytest.mark.parametrize(
    ("y", "settings", "words"),
    [
        (np.full(300, 2.5), {}, "2.5 in every row"),
        (np.full(300, 2), {"task": "regression"}, "2 in every row"),
        ([*Y[:7], "high", *Y[8:]], {}, "row 8: 'high' in column 'y' is not a number"),
        (Y, {"method": "classic"}, "classic is for classes"),
        (Y, {"threshold": 0.3}, "this setting is for classes"),
        (Y, {"task": "classification"}, "Set the task to regression"),
        (Y, {"task": "numbers"}, "'classification' or 'regression'"),
    ],
)
def test_bad_input_gets_its_reason(y, settings, words):
    with pytest.raises(gaapp.InputError, match=words):
        gaapp.train_network(X, y, **settings)


RINGS = np.random.default_rng(0).binomial(90, 0.3, 300)


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("class", Y, "regression"),
        ("rings", RINGS, "regression"),
        ("class", RINGS, "classification"),
        ("letter", np.arange(300) % 26, "classification"),
        ("quality", RINGS // 5, "classification"),
        ("price", (Y * 1000).astype(int), "regression"),
    ],
)
def test_the_task_of_a_file_follows_its_last_column(tmp_path, name, values, task):
    dataset = gaapp.load_dataset(saved(tmp_path / "t.csv", a=X[:, 0], b=X[:, 1], **{name: values}))
    assert (dataset.label, dataset.task) == (name, task)
    assert Draft.of_dataset(dataset).dataset().labels.tolist() == dataset.labels.tolist()


def test_whole_numbers_in_python_are_classes_until_the_task_says_otherwise():
    dataset = gaapp.evolve_network(X, RINGS).dataset
    assert dataset.task == "classification"
    assert gaapp.evolve_network(dataset, task="regression").dataset.targets.tolist() == RINGS.tolist()


def test_a_word_in_a_file_is_placed_and_a_gap_is_left_out(tmp_path):
    with pytest.raises(gaapp.InputError, match=r"line 4: 'broken' in column 'cost' is not a number"):
        gaapp.load_dataset(saved(tmp_path / "t.csv", a=X[:, 0], cost=[*Y[:2], "broken", *Y[3:]]))
    assert gaapp.load_dataset(tmp_path / "t.csv", missing="broken").unlabelled == 1


def test_brought_test_rows_and_labelled_new_rows_get_the_same_score(tmp_path):
    main = saved(tmp_path / "a.csv", a=X[:, 0], b=X[:, 1], cost=Y)
    test = saved(tmp_path / "b.csv", cost=[None, *NEW_Y[1:]], b=NEW_X[:, 1], a=NEW_X[:, 0])
    net = gaapp.train_network(gaapp.load_dataset(main, test=test), method="hybrid")
    assert net.report.test.rows == 299
    assert net.classify(test).figures.r2 == pytest.approx(net.report.test.r2)


def test_a_renamed_column_is_found_under_either_name(tmp_path):
    path = saved(tmp_path / "t.csv", a=X[:, 0], b=X[:, 1], cost=Y)
    net = gaapp.train_network(gaapp.load_dataset(path, rename={"a": "slope", "cost": "price"}), method="hybrid")
    assert net.columns == ("slope", "b")
    assert net.predict(path).tolist() == net.predict({"b": X[:, 1], "slope": X[:, 0]}).tolist()
    assert net.classify(path).figures.rows == 300
    with pytest.raises(gaapp.InputError, match="there is a column 'b' already"):
        gaapp.load_dataset(path, rename="a=b")


def test_a_saved_run_goes_on_as_if_it_had_not_stopped(tmp_path):
    def run(generations):
        return gaapp.evolve_network(X, Y, method="evolve", test_share=0.3, generations=generations).finish()

    gaapp.save_run(run(3), tmp_path / "run.gaapp")
    again = gaapp.load_project(tmp_path / "run.gaapp").network_run()
    again.resume(generations=3)
    again.finish().result().save(tmp_path / "net.json")
    net, whole = gaapp.load_network(tmp_path / "net.json"), run(6).result()
    assert net.predict(X).tolist() == whole.predict(X).tolist() and repr(net.report) == repr(whole.report)


@pytest.mark.parametrize("method", ["grow", "hybrid"])
def test_the_exports_give_the_same_numbers_and_hold_them_too(method, tmp_path):
    net, rows = gaapp.train_network(X, Y, method=method), np.vstack([NEW_X[:20], [[1e4, 0, 0], [np.nan, 0, 1]]])
    wanted = pytest.approx(net.predict(rows), rel=1e-5)
    for suffix in ("py", "onnx", "c"):
        net.save(tmp_path / f"net.{suffix}")
    assert runpy.run_path(str(tmp_path / "net.py"))["predict"](rows) == wanted
    assert onnxruntime.InferenceSession(tmp_path / "net.onnx").run(["prediction"], {"numbers": rows})[0] == wanted
    with pytest.raises(gaapp.InputError, match="nn file"):
        net.export("nn")
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    subprocess.run(
        ["cc", "-Wall", "-Werror", "-shared", "-fPIC", "net.c", "-o", "net.so", "-lm"], cwd=tmp_path, check=True
    )
    predict = ctypes.CDLL(str(tmp_path / "net.so")).network_predict
    is_single = "float network_predict" in net.export("c")
    predict.restype = ctypes.c_float if is_single else ctypes.c_double
    assert [predict(row.ctypes) for row in rows.astype(np.float32 if is_single else float)] == wanted


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_linear_baseline_is_ridge_or_logistic_regression(classes):
    y = np.digitize(Y + X[:, 2], [50.5, 51.5][: classes - 1]) if classes else Y
    search = NetworkSearch(gaapp.evolve_network(X, y).dataset, NetworkSettings.of(validation_share=0, test_share=0))
    model, inputs = search.linear, search.preparation().apply(X)
    answers = model.answers(model.logits(X))
    if classes:
        assert np.mean(answers == LogisticRegression(class_weight="balanced").fit(inputs, y).predict(inputs)) > 0.95
    else:
        assert answers == pytest.approx(Ridge().fit(inputs, y).predict(inputs), abs=0.01)


@pytest.mark.parametrize(("y", "figure"), [(Y, "r2"), (abs(X[:, 1]) > 0.5, "balanced_accuracy")])
def test_compare_has_a_line_a_forest_and_boosting(y, figure):
    methods = ("grow", "hybrid", "linear", "forest", "boosting")
    comparison = gaapp.compare_methods(X, y, methods=methods, repeats=2, workers=1, max_size=12)
    assert comparison.values("grow", "size").max() <= 12 < comparison.values("hybrid", "size").min()
    scores = {method: comparison.values(method, figure).mean() for method in methods}
    assert scores.pop("linear") < 0.65 < 0.8 < min(scores.values())
    assert figure in comparison.records()[0] and "linear has" not in comparison.conclusion


def test_a_moved_threshold_changes_the_answers_and_the_report():
    y = Y + np.random.default_rng(0).normal(size=300) > 51
    run = gaapp.evolve_network(X, y, method="hybrid", test_share=0.3).finish()
    eager, test = run.with_threshold(run.result(), 0.05), run.split.test
    called = run.result().predict_proba(X[test])[:, 1] > 0.05
    assert eager.predict(X[test]).tolist() == called.tolist()
    assert eager.report.test.sensitivity == called[y[test]].mean() > run.result().report.test.sensitivity


def test_the_answer_has_its_unit_and_names_idle_columns_filled_cells_and_idle_settings(tmp_path):
    path = saved(tmp_path / "bowl.csv", a=X[:, 0], b=X[:, 1], idle=X[:, 2], **{"depth (mm)": Y})
    net = gaapp.train_network(path, method="grow", hidden=(8,), test_share=0.3, max_size=6, generations=8)
    assert f"off by {net.report.test.spelled('mae')} mm on average" in summarise_test(net.report, net.model.unit)
    assert "It does not use 'idle' (not needed)." in net.notes and "had no effect" in net.notes[-1]
    found = net.classify({"a": [0, None, 0.1], "b": [0.1, 0.1, 0.1], "idle": [0, 0, None]})
    assert found.notes == ("What is missing in row 2 was filled from the training rows.",)


def test_an_extrapolation_is_named_also_after_saving_and_in_a_spreadsheet(tmp_path):
    path = saved(tmp_path / "ramp.csv", load=np.arange(101) * 37 % 101 + 0.5, y=np.arange(101) * 37 % 101 / 7)
    gaapp.train_network(path, method="backprop", generations=2).save(tmp_path / "ramp.json")
    net = gaapp.load_network(tmp_path / "ramp.json")
    notes = net.classify({"load": [110, 111, -9, -10]}).notes
    assert notes[0] == "It extrapolates in rows 2, 4, beyond the range that it learned for 'load'."
    (check,) = openpyxl.load_workbook(io.BytesIO(net.export("excel"))).active.data_validations.dataValidation
    assert (check.formula1, check.formula2) == ("-9.5", "110.5")
