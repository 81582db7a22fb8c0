import numpy as np
import pytest
from sklearn import metrics

from gaapp.network.forward import Activation, Shape, outputs
from gaapp.network.metrics import Tally
from gaapp.network.scoring import Scorer
from gaapp.settings.network import METRICS
from tests.network.handmade import blobs, problem_of

# Three hits, one miss, two false alarms and four rightly rejected rows.
LABELS = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
OUTPUTS = [0.9, 0.9, 0.9, 0.4, 0.6, 0.6, 0.1, 0.1, 0.1, 0.1]
SE, SP, PP, NP, AC = 3 / 4, 4 / 6, 3 / 5, 4 / 5, 7 / 10
SCORES = [
    10 / (3 * 0.5**2),
    AC,
    (SE * SP) ** (1 / 2),
    (SE * PP) ** (1 / 2),
    (SE * SP * AC) ** (1 / 3),
    (SE * SP * PP * NP * AC) ** (1 / 5),
    *((1 + beta**2) * PP * SE / (beta**2 * PP + SE) for beta in (1, 1.5, 3)),
]


def tally(*organisms, **settings):
    problem = problem_of(np.zeros((10, 1)), LABELS, method="classic", **settings)
    return Tally.of_sums(problem, Activation.LINEAR, np.array(organisms, np.float32)[:, None], np.array(LABELS))


@pytest.mark.parametrize(("metric", "expected"), list(zip(METRICS, SCORES, strict=True)))
def test_the_nine_metrics(metric, expected):
    assert tally(OUTPUTS).score(metric) == pytest.approx([expected])


def test_the_threshold_decides():
    assert tally(OUTPUTS, threshold=0.7).accuracy == [0.9]


def test_balance_lets_each_class_count_the_same():
    assert tally(OUTPUTS, balance=True).fitness == pytest.approx([2 / (0.25 / 4 + 0.5 / 6)])


@pytest.mark.parametrize("metric", METRICS)
def test_an_organism_that_overflowed_ranks_below_one_that_is_always_wrong(metric):
    wrong, overflowed = tally([1 - label for label in LABELS], [np.nan, *OUTPUTS[1:]]).score(metric)
    assert overflowed < 0 <= wrong


def test_many_classes_in_many_blocks_agree_with_scikit_learn():
    rows, labels = blobs((3000, 1500, 500))
    problem, shape = problem_of(rows, labels, method="classic"), Shape((4, 30, 3))
    genes = np.random.default_rng(0).normal(size=(6, shape.gene_count)).astype(np.float32)
    found = Tally(problem, np.bincount(labels), Scorer(problem, shape, problem.train).totals(genes, lambda: None)[:, 0])
    for index, given in enumerate(outputs(shape, genes.astype(float), rows)):
        called, targets = given.argmax(axis=0), 0.1 + 0.8 * np.eye(3)[labels]
        assert found.accuracy[index] == pytest.approx(metrics.accuracy_score(labels, called), abs=1e-3)
        assert found.score("f3")[index] == pytest.approx(
            metrics.fbeta_score(labels, called, beta=3, average="macro"), abs=1e-3
        )
        assert found.fitness[index] == pytest.approx(1 / metrics.mean_squared_error(targets, given.T), rel=1e-4)
        assert found.mean_outputs[index] == pytest.approx([given[k, labels == k].mean() for k in range(3)], abs=1e-4)
