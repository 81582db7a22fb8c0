import csv
import json
import re

import numpy as np
import pytest

import gaapp
from gaapp.__main__ import main
from gaapp.api.experiment import Experiment, LearningCurves
from gaapp.evolution.run import Stop
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.network import NetworkSettings
from gaapp.settings.variants import contrast, suggested_values, variable, variants

COMMON = {"method": "classic", "generations": 6, "seed": 3, "test_share": 0.35}


@pytest.fixture(scope="module")
def iris():
    return gaapp.load_dataset(example="iris")


@pytest.fixture(scope="module")
def experiment(iris):
    return gaapp.run_experiment(gaapp.evolve_network(iris, **COMMON), "population", [4, 30], seeds=3)


def made_up(**errors):
    """For each value, each seed's errors by generation."""
    runs = [
        LearningCurves(
            value,
            seed,
            np.arange(1, len(curve) + 1),
            {"Error": np.array(curve, float)},
            1.0,
            None if curve[-1] else Stop.MATCH,
        )
        for value, curves in errors.items()
        for seed, curve in enumerate(curves)
    ]
    return Experiment("method", "Method", tuple(runs))


def test_a_curve_is_the_median_of_the_runs_that_one_would_get_alone(iris, experiment):
    alone = [
        [each.fittest_fitness for each in gaapp.evolve_network(iris, **COMMON | {"population": 30, "seed": seed})]
        for seed in (3, 4, 5)
    ]
    assert experiment.values == ["4", "30"]
    assert experiment.bands()["30"].median.tolist() == np.sort(alone, axis=0)[1].tolist()


def test_a_run_that_has_ended_keeps_its_last_figure():
    experiment = made_up(a=[[8, 0], [6, 5, 4], [9, 9, 8, 2]], b=[[7]] * 3)
    band = experiment.bands()["a"]
    assert (band.median.tolist(), band.low.tolist()) == ([8, 5, 4, 2], [7, 2.5, 2, 1])
    assert experiment.table()[1] == ["a", "2", "3", "1", "1 of 3"]


def test_a_lead_is_called_chance_until_it_is_not():
    steady, rest = [[1], [2], [3], [4], [5]], [[6], [7], [8], [9], [10]]
    assert "a does best, by more than chance" in made_up(b=rest, a=steady).conclusion
    assert "Its lead over b could be chance" in made_up(a=[*steady[:4], [11]], b=[[0.5], *rest[1:]]).conclusion
    assert "no difference" in made_up(a=steady, b=steady).conclusion
    assert "b does best, by more than chance" in made_up(a=[[3, 2, 0]] * 5, b=[[3, 0]] * 5).conclusion
    assert "could be chance" in made_up(a=[[3, 2, 0]] * 4, b=[[3, 0]] * 4).conclusion


@pytest.mark.parametrize(("accuracy", "is_said"), [(90, True), (99, False)])
def test_the_fittest_value_is_not_passed_off_as_the_most_accurate(accuracy, is_said):
    runs = [
        LearningCurves(
            value, seed, np.ones(1), {"Best fitness": np.array([fit]), "Validation": np.array([right])}, 1, None
        )
        for value, fit, right in (("a", 1e9, accuracy), ("b", 50, 99))
        for seed in range(5)
    ]
    said = Experiment("method", "Method", tuple(runs)).conclusion
    assert "method a does best" in said and ("validation rows, method b is ahead" in said) == is_said


def test_values_that_pose_different_problems_are_judged_on_the_validation_rows(iris, experiment):
    def varied(**more):
        run = gaapp.evolve_network(iris, **COMMON | {"workers": 1} | more)
        return gaapp.run_experiment(run, "scaling", ["none", "zscore"], seeds=2)

    assert (varied().figures[0], experiment.figures[0]) == ("Validation accuracy, %", "Best fitness")
    assert varied(validation_share=0).conclusion.startswith("Only validation rows can judge")


def test_the_command_gives_the_same_runs(experiment, capsys, tmp_path):
    flags = "--example iris --method classic --generations 6 --seed 3 --vary population 4 30 --seeds 3 --json"
    assert main(["train", *flags.split(), "--out", str(tmp_path / "a.csv"), "--out", str(tmp_path / "a.png")]) == 0
    expected = [run.figures["Best fitness"].tolist() for run in experiment.runs]
    assert [run["figures"]["Best fitness"] for run in json.loads(capsys.readouterr().out)["runs"]] == expected
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["Best fitness"]) for row in rows] == np.concatenate(expected).tolist()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_logarithmic_axis_is_labelled_with_plain_numbers(experiment, tmp_path):
    experiment.save(tmp_path / "curves.svg")
    texts = re.findall("<!-- (.*) -->", (tmp_path / "curves.svg").read_text())
    assert "Best fitness" in texts and not [text for text in texts if "$" in text]


def test_formulas_match_only_with_the_operator_that_they_need(capsys):
    words = "formula 1=1 2=4 3=9 4=16 5=25 7=49 --method classic --population 300 --generations 8 --workers 1 --seeds 2"
    assert main([*words.split(), "--vary", "operators", "+,-", "+ *"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [(line[:3], line[-6:]) for line in lines[3:5]] == [("+ -", "0 of 2"), ("+ *", "2 of 2")]


@pytest.mark.parametrize(
    ("setting", "values", "cause"),
    [
        ("mutatoin", [1, 2], "Did you mean mutation"),
        ("seed", [1, 2], "several seeds already"),
        ("rate", [1, 2], "only backprop"),
        ("mutation", [5, "5"], "different values, not 1"),
        ("mutation", [5, "often"], "'often'"),
    ],
)
def test_a_senseless_experiment_is_refused(iris, setting, values, cause):
    with pytest.raises(gaapp.InputError, match=cause):
        gaapp.run_experiment(gaapp.evolve_network(iris, **COMMON), setting, values)


@pytest.mark.parametrize("kind", [NetworkSettings, FormulaSettings])
def test_the_suggested_values_can_be_used(kind):
    for method in kind.described()["method"].choices:
        settings = kind.of(method=method)
        for setting in variable(settings):
            if len(values := suggested_values(setting, getattr(settings, setting.name))) > 1:
                assert list(variants(settings, setting.name, values)) == values


def test_runs_are_told_apart_by_what_was_chosen():
    classic = NetworkSettings.of(method="classic")
    assert contrast(classic.changed(mutation=10, workers=1), classic) == "mutation 1 in 10"
    assert contrast(classic, NetworkSettings.of(method="evolve", seed=2)) == "method classic, seed 0"
