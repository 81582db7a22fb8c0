import numpy as np
import pytest

from benchmarks.random_labels import KINDS, report_on
from gaapp.data.grouping import intraclass_correlation
from gaapp.network.class_figures import Figures
from gaapp.network.intervals import wilson_interval
from gaapp.network.report import Report
from gaapp.network.summary import summarise_test
from tests.network.test_report import MODEL


def report_of(confusion, copies=1):
    """Of test rows with that confusion matrix, each there `copies` times."""
    truths, calls = np.divmod(np.repeat(range(4), np.ravel(confusion)).repeat(copies), 2)
    groups = np.arange(len(truths)) // copies
    return Report(MODEL.classes, None, None, Figures.of(MODEL, np.array([20.0 * calls - 10]), truths, groups))


def test_wilsons_interval_is_the_one_in_newcombes_paper():
    assert wilson_interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize("copies", [1, 5])
def test_each_figure_rests_on_its_own_independent_rows(copies):
    test = report_of([[24, 6], [2, 8]], copies).test
    rows = {"accuracy": 40, "balanced_accuracy": 30, "sensitivity": 10, "specificity": 30, "auc": 22.5}
    assert test.effective_rows == pytest.approx(
        rows | {"positive_predictive_value": 14, "negative_predictive_value": 26}
    )
    assert test.interval("sensitivity") == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_groups_that_have_nothing_to_do_with_the_class_are_not_correlated():
    groups = np.arange(1000) // 50
    assert intraclass_correlation(groups % 3, groups) == 1
    assert intraclass_correlation(np.random.default_rng(0).integers(0, 3, 1000), groups) < 0.02


def test_the_same_score_is_luck_on_few_rows_and_not_on_many():
    assert not report_of([[4, 1], [1, 4]], copies=10).beats_chance
    assert "could be luck" in summarise_test(report_of([[4, 1], [1, 4]]))
    assert report_of([[40, 10], [10, 40]]).beats_chance


def test_praise_that_rests_on_balanced_accuracy_says_so():
    report = report_of([[15, 11], [0, 13]])
    assert report.beats_chance
    assert "With every class counting the same, it gets 78.8%" in summarise_test(report)
    assert "every class" not in summarise_test(report_of([[25, 1], [0, 13]]))


def test_high_accuracy_from_ignoring_a_rare_class_is_not_praised():
    report = report_of([[987, 3], [9, 1]])
    assert not report.beats_chance
    assert summarise_test(report).startswith(
        f"It found 1 of 10 test rows of '{MODEL.classes[1]}', at 3 false alarms among the other 990."
    )


def test_random_labels_seldom_get_a_green_headline():
    reports = [report_on(kind, seed) for kind in KINDS for seed in range(10)]
    assert sum(report.beats_chance for report in reports) <= 0.05 * len(reports)
