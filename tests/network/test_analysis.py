from dataclasses import replace

import numpy as np
import pytest

import gaapp
from gaapp.data.arrays import as_dataset
from gaapp.network.analysis import MOST_CURVE_POINTS, ClassProbabilities, column_importance, fair_sample, roc_curves
from gaapp.network.decision_map import DecisionMap
from gaapp.network.effects import column_effect
from gaapp.network.forward import Activation
from gaapp.network.graph import Function, Graph
from tests.network.handmade import blobs, random_model, unscaled_model


def every_row(dataset):
    return np.arange(len(dataset))


def test_a_roc_curve_steps_through_the_scores_with_ties_as_slopes():
    dataset = as_dataset([[4], [3], [3], [2], [1]], [1, 1, 0, 1, 0])
    (curve,) = roc_curves(unscaled_model((1, 1), [0, 1]), dataset, every_row(dataset))
    assert curve.false_positive_rates == pytest.approx([0, 0, 0.5, 0.5, 1])
    assert curve.true_positive_rates == pytest.approx([0, 1 / 3, 2 / 3, 1, 1])
    assert curve.auc == pytest.approx(4.5 / 6)


def test_each_of_many_classes_has_a_curve_of_bounded_length():
    dataset = as_dataset(*blobs((2000, 2000, 2000)))
    curves = roc_curves(random_model(dataset), dataset, np.arange(4000))
    assert [(curve.code, len(curve.true_positive_rates)) for curve in curves] == [
        (code, MOST_CURVE_POINTS + 1) for code in (0, 1)
    ]
    assert np.trapezoid(curves[0].true_positive_rates, curves[0].false_positive_rates) == pytest.approx(
        curves[0].auc, abs=1e-3
    )


@pytest.mark.parametrize("scaling", ["zscore", "energy"])
@pytest.mark.parametrize(("layers", "weights"), [((3, 1), [0, 0, 9, 0]), ((3, 1, 1), [0, 0, 9, 0, -1, 2])])
def test_only_the_column_that_decides_matters(scaling, layers, weights):
    rows = np.random.default_rng(0).normal(size=(1000, 3))
    dataset, model = as_dataset(rows, rows[:, 1] > 0), unscaled_model(layers, weights)
    model = replace(model, preparation=replace(model.preparation, scaling=scaling))
    assert column_importance(model, dataset, every_row(dataset)) == pytest.approx([0, 0.5, 0], abs=0.03)


def test_a_text_column_is_shuffled_as_one():
    colours = ["red", "green", "blue", "green"] * 100
    dataset = as_dataset({"size": [1.5, 2.5, 3.5, 4.5, 5.5] * 80, "colour": colours}, [c == "green" for c in colours])
    model = random_model(dataset, hidden=())
    weights = [0.0] + [{"colour = green": 9.0}.get(name, 0.0) for name in model.preparation.input_names]
    model = replace(model, network=replace(model.network, weights=np.array(weights)), positive=1)
    assert column_importance(model, dataset, every_row(dataset)) == pytest.approx([0, 0.5], abs=0.04)


def test_a_sample_keeps_a_rare_class():
    codes = np.repeat([0, 1], [99_995, 5])
    sample = fair_sample(codes, np.arange(100_000), 200, np.random.default_rng(0))
    assert np.bincount(codes[sample]).tolist() == [199, 5]


@pytest.mark.parametrize(("width", "columns", "axes"), [(2, (), (0, 1)), (2, (1, 0), (1, 0)), (1, (), (0,))])
def test_a_map_over_columns_paints_what_the_model_predicts(width, columns, axes):
    dataset = as_dataset(100 + 10 * blobs()[0][:, :width], blobs()[1])
    model = random_model(dataset)
    plane = DecisionMap.of(model, dataset, every_row(dataset), columns)
    codes, chances, _ = plane.painted(model)
    cell = model.preparation.fills.copy()
    cell[list(axes)] = [plane.x[100], plane.y[20]][: len(axes)]
    assert chances[20, 100] == pytest.approx(model.probabilities(model.logits(cell[None]))[0, codes[20, 100]], abs=1e-5)
    assert (plane.points[:, : len(axes)] == dataset.values[:, axes]).all()
    left, bottom, wide, high = plane.bounds
    assert ((plane.points > (left, bottom)) & (plane.points < (left + wide, bottom + high))).all()


@pytest.mark.parametrize("scaling", ["robust", "zscore"])
def test_a_wild_cell_stands_at_the_edge_of_a_map_and_does_not_stretch_it(scaling):
    rows, labels = blobs(columns=2)
    rows[7, 0] = -999
    dataset = as_dataset(rows, labels)
    plane = DecisionMap.of(random_model(dataset, scaling=scaling), dataset, every_row(dataset))
    others = np.delete(rows, 7, axis=0)
    assert np.ptp(plane.x) < 1.2 * np.ptp(others[:, 0])
    assert plane.points[7].tolist() == [others[:, 0].min(), rows[7, 1]]
    assert np.array_equal(np.delete(plane.points, 7, axis=0), others)


def test_a_map_is_palest_where_the_answer_changes_whatever_the_threshold():
    dataset = as_dataset(np.linspace(-8, 2, 40)[:, None], [0, 1] * 20)
    model = replace(unscaled_model((1, 1), [0, 1]), threshold=0.02)
    plane = DecisionMap.of(model, dataset, every_row(dataset))
    clearness = plane.painted(model)[2][0]
    assert plane.x[clearness.argmin()] == pytest.approx(np.log(0.02 / 0.98), abs=0.1)
    assert min(clearness[[0, -1]]) > 0.95


def answers_under_rows(plane, model):
    cells = abs(plane.y - plane.points[:, 1:]).argmin(axis=1), abs(plane.x - plane.points[:, :1]).argmin(axis=1)
    return plane.painted(model)[0][cells]


def test_a_map_finds_the_two_columns_of_an_exclusive_or_among_noise():
    rows = np.random.default_rng(0).normal(size=(600, 20))
    dataset = as_dataset(rows, rows[:, 4] * rows[:, 11] > 0)
    assert DecisionMap.of(random_model(dataset), dataset, every_row(dataset)).columns == (4, 11)


@pytest.mark.parametrize("columns", [(), (0, 1)])
def test_a_map_agrees_with_the_answers_though_the_classes_differ_along_a_thin_direction(columns):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(150, 12)) + 4 * rng.normal(size=(150, 2)) @ rng.normal(size=(2, 12))
    direction = np.linalg.svd(rows).Vh[-1]
    dataset, model = as_dataset(rows, rows @ direction > 0), unscaled_model((12, 1), [0, *direction])
    plane = DecisionMap.of(model, dataset, every_row(dataset), columns)
    assert plane.columns == columns
    assert np.mean(answers_under_rows(plane, model) == dataset.codes) > (0.75 if columns else 0.97)


def test_a_map_of_wide_noise_does_not_show_the_test_rows_apart():
    dataset = as_dataset(np.random.default_rng(0).normal(size=(120, 400)), [0, 1] * 60)
    plane = DecisionMap.of(random_model(dataset), dataset, every_row(dataset), test=np.arange(60))
    assert abs(np.corrcoef(plane.points[:60, 0], dataset.codes[:60])[0, 1]) < 0.35


def test_the_columns_of_a_graph_matter_only_if_it_uses_them():
    rows = np.random.default_rng(0).normal(size=(1000, 3))
    dataset, model = as_dataset(rows, abs(rows[:, 1]) > 0.674), unscaled_model((3, 1), [0] * 4)
    matrix = np.array([[0, 0, 1, 0, 0], [-(0.674**2), 0, 0, 0, 1]])
    model = replace(model, network=Graph.of((3, 1, 1), (Function.SQUARE,), Activation.SIGMOID, matrix))
    assert column_importance(model, dataset, every_row(dataset)) == pytest.approx([0, 0.5, 0], abs=0.03)
    assert column_effect(model, dataset, every_row(dataset), 1).words == "either end: yes"


def test_a_threshold_catches_what_is_above_it():
    dataset = as_dataset([[4], [3], [-1], [1], [-2]], [1, 1, 1, 0, 0])
    chances = ClassProbabilities.of(unscaled_model((1, 1), [0, 1]), dataset, every_row(dataset))
    assert [chances.catch(threshold) for threshold in (0.2, 0.5, 0.9)] == [(3, 0, 1, 1), (2, 1, 1, 1), (2, 1, 0, 2)]


def test_each_column_of_a_number_has_its_direction_and_its_share():
    rng = np.random.default_rng(0)
    columns = dict(zip("abcde", rng.uniform(-1, 1, (5, 1500)), strict=True)) | {"kind": rng.choice(["p", "q"], 1500)}
    a, b, c, d, e, kind = columns.values()
    y = 2 * a - b - 2 * c**2 + 2 * d * e + (kind == "q")
    run = gaapp.evolve_network(columns, y, method="hybrid").finish()
    model, rows = run.result().model, every_row(run.dataset)
    words = [column_effect(model, run.dataset, rows, column).words for column in range(6)]
    assert words == [
        "raises it",
        "lowers it",
        "peaks in the middle",
        *["depends on other columns"] * 2,
        "highest for q",
    ]
    assert column_importance(model, run.dataset, rows)[0] == pytest.approx(2 * np.var(2 * a) / y.var(), rel=0.1)
