import csv
import io
import json
import multiprocessing
from dataclasses import replace
from itertools import count

import pytest
from distributed import LocalCluster

import gaapp
from gaapp.__main__ import main
from gaapp.api.compare import Comparison, Trial

PLAN = {"methods": ("hybrid", "classic"), "repeats": 2, "generations": 5, "seed": 3}


@pytest.fixture(scope="module")
def wine():
    return gaapp.load_dataset(example="wine")


@pytest.fixture(scope="module")
def comparison(wine):
    return gaapp.compare_methods(wine, **PLAN)


def untimed(comparison):
    return [replace(trial, seconds=0) for trial in comparison.trials]


def made_up(**scores):
    trials = [Trial(name, at, 0, score, 0, 0, 0) for name in scores for at, score in enumerate(scores[name])]
    return Comparison(tuple(scores), tuple(trials), test_rows=25, other_rows=100)


def test_each_trial_is_a_plain_run_on_its_split(wine, comparison):
    for method in PLAN["methods"]:
        reports = [
            gaapp.train_network(wine, method=method, generations=5, seed=seed, test_share=0.35).report
            for seed in (3, 4)
        ]
        assert comparison.values(method, "auc").tolist() == [report.test.auc for report in reports]


def test_a_cluster_gives_the_same_result(wine, comparison):
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        clustered = gaapp.compare_methods(wine, cluster=cluster.scheduler_address, **PLAN)
    assert untimed(clustered) == untimed(comparison)


def test_the_command_gives_the_same_result(comparison, capsys, tmp_path):
    flags = "--example wine --methods hybrid classic --repeats 2 --generations 5 --seed 3 --json"
    assert main(["compare", *flags.split(), "--out", str(tmp_path / "a.csv"), "--out", str(tmp_path / "a.png")]) == 0
    expected = [trial.accuracy for trial in comparison.trials]
    assert [trial["accuracy"] for trial in json.loads(capsys.readouterr().out)["trials"]] == expected
    assert [float(row["accuracy"]) for row in csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text()))] == expected
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_lead_is_called_chance_until_it_is_not():
    # Leads of mean m and deviation 0.01 over 5 splits: t = m / (0.01 * sqrt(1/5 + 1/4)), against 2.776.
    def leading_by(mean):
        return made_up(a=[0.5 + mean + step for step in (-0.01, -0.01, 0, 0.01, 0.01)], b=[0.5] * 5)

    assert "lead over b could be chance" in leading_by(0.018).conclusion
    assert "more than chance" in leading_by(0.020).conclusion
    assert leading_by(0.020).table()[1][:2] == ["a", "52.0% ± 1.0%"]


def test_cancelling_ends_trials_that_would_never_end(wine):
    reports = count()

    def cancel(share):
        if next(reports) == 20:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        gaapp.compare_methods(wine, methods=["classic"], generations=10**9, tolerance=0, progress=cancel)
    assert not multiprocessing.active_children()


def test_without_test_rows_there_is_nothing_to_compare(wine):
    with pytest.raises(gaapp.InputError, match="compared on test rows"):
        gaapp.compare_methods(wine, test_share=0)


def test_the_same_lead_on_two_splits_is_no_proof():
    assert "could be chance" in made_up(a=[0.95, 0.9], b=[0.925, 0.875]).conclusion
    assert "more than chance" in made_up(a=[0.95, 0.9], b=[0.55, 0.51]).conclusion


def test_a_yardstick_takes_no_gradient_steps_to_limit_the_batch(wine):
    plan = {"repeats": 2, "generations": 2, "batch": 5000, "workers": 1}
    assert len(gaapp.compare_methods(wine, methods=("evolve", "linear"), **plan).trials) == 4
    with pytest.raises(gaapp.InputError, match="a gradient step takes at most"):
        gaapp.compare_methods(wine, methods=("hybrid", "linear"), **plan)
