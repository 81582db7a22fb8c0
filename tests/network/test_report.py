import json

import numpy as np
import pytest
from sklearn import metrics

from gaapp.data.arrays import as_dataset
from gaapp.network.class_figures import FIGURE_TITLES, Figures
from gaapp.network.report import Report
from tests.network.handmade import blobs, random_model, unscaled_model

MODEL = unscaled_model((1, 1), [0, 1])


def figures(sums, codes):
    return Figures.of(MODEL, np.array([sums], float), np.array(codes))


def test_figures_of_two_classes():
    found = figures([3, 2, 1, -1, 1, 0.5, -2, -2, -2, -2], [1] * 4 + [0] * 6)
    assert found.confusion.tolist() == [[4, 2], [1, 3]]
    assert [getattr(found, name) for name in FIGURE_TITLES] == pytest.approx(
        [7 / 10, 6 / 10, (3 / 4 + 4 / 6) / 2, 3 / 4, 4 / 6, 3 / 5, 4 / 5, (6 + 6 + 5.5 + 4) / 24]
    )


def test_a_ratio_with_nothing_under_it_is_undefined():
    found = figures([-1, -1], [0, 0])
    assert (found.sensitivity, found.positive_predictive_value, found.auc, found.balanced_accuracy) == (None,) * 4
    assert (found.spelled("sensitivity"), found.spelled("specificity")) == ("undefined", "100.00%")
    report = Report(MODEL.classes, found, None, None)
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False))["train"]["classes"] == {"no": 2, "yes": 0}
    assert ["Sensitivity", "undefined"] in map(str.split, repr(report).splitlines())


def test_figures_of_many_classes_agree_with_scikit_learn():
    dataset = as_dataset(*blobs((50, 30, 20)))
    model = random_model(dataset, hidden=())
    sums, codes = model.logits(dataset.values), dataset.codes
    found, called = Figures.of(model, sums, codes), model.decisions(sums)
    assert (found.confusion == metrics.confusion_matrix(codes, called)).all()
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(codes, called))
    assert found.positive_predictive_value == pytest.approx(metrics.precision_score(codes, called, average="macro"))
    assert found.auc == pytest.approx(metrics.roc_auc_score(codes, model.probabilities(sums), multi_class="ovr"))
