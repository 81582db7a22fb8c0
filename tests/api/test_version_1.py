"""Files that release 0.1.0 saved open whole, give what they gave then, and go on."""

import json
from pathlib import Path

import numpy as np
import pytest

import gaapp

FOLDER = Path(__file__).parents[1] / "fixtures" / "version_1"
GAVE = json.loads((FOLDER / "expected.json").read_text())


def each(*patterns):
    return pytest.mark.parametrize("name", [name for name in GAVE if any(map(Path(name).match, patterns))])


def assert_holds(got, gave):
    """`got` may have more entries: figures that were added since."""
    if isinstance(gave, dict):
        for name in gave:
            assert_holds(got[name], gave[name])
    elif isinstance(gave, list):
        for one, other in zip(got, gave, strict=True):
            assert_holds(one, other)
    else:
        assert got == (pytest.approx(gave, rel=1e-9, abs=1e-12) if isinstance(gave, float) else gave)


def assert_same_network(network, gave):
    rows = gave["rows"]
    assert network.predict(rows).tolist() == gave["labels"]
    assert_holds(network.predict_proba(rows).tolist(), gave["probabilities"])
    assert_holds(network.outputs(rows).tolist(), gave["outputs"])
    assert_holds(network.report.as_dict(), {part: gave["report"][part] for part in ("train", "validation", "test")})
    assert network.generation == gave["generation"]


def assert_same_formula(found, gave):
    assert_holds(list(found.predict(gave["inputs"])), gave["predictions"])
    assert_holds([found.hits, found.error], [gave["hits"], gave["error"]])


def assert_same_history(run, gave, left_out=()):
    def by_heading(header, rows):
        return [{name: cell for name, cell in zip(header, row, strict=True) if name not in left_out} for row in rows]

    assert_holds(by_heading(*run.history_table()), by_heading(*gave))


def assert_same_network_run(run, gave):
    assert list(run.dataset.schema.names) == gave["columns"]
    np.testing.assert_array_equal(run.dataset.values, np.array(gave["values"], float))
    assert run.dataset.labels.tolist() == gave["labels"]
    assert {part: getattr(run.split, part).tolist() for part in gave["split"]} == gave["split"]
    assert_same_history(run, gave["history"])
    assert_same_network(run.result(), gave["best"])
    assert_same_network(run.result(last=True), gave["last"])


def assert_same_formula_run(run, gave):
    assert (run.pairs.exact_inputs.tolist(), run.pairs.exact_outputs.tolist()) == (gave["inputs"], gave["outputs"])
    assert_same_history(run, gave["history"], left_out=["formula"])  # the way to write one may change
    assert_same_formula(run.result(), gave["best"])


@pytest.fixture(params=["as it is", "saved again"])
def opened(request, tmp_path):
    def opened(load, name):
        if request.param == "as it is":
            return load(FOLDER / name)
        load(FOLDER / name).save(tmp_path / name)
        return load(tmp_path / name)

    return opened


@each("network_*.json")
def test_a_network_gives_what_it_gave(opened, name):
    network = opened(gaapp.load_network, name)
    assert_same_network(network, GAVE[name])
    assert list(network.report.notes) == GAVE[name]["report"]["notes"]


@each("formula_*.json")
def test_a_formula_gives_what_it_gave(opened, name):
    found = opened(gaapp.load_formula, name)
    assert_same_formula(found, GAVE[name])
    assert found.verdict == GAVE[name]["verdict"]


@each("network_*.gaapp", "window_*")
def test_a_network_run_has_its_rows_split_history_and_results(opened, name):
    assert_same_network_run(opened(gaapp.load_project, name).network_run(), GAVE[name]["network"])


@each("formula_*.gaapp", "window_*")
def test_a_formula_run_has_its_pairs_history_and_result(opened, name):
    assert_same_formula_run(opened(gaapp.load_project, name).formula_run(), GAVE[name]["formula"])


@each("window_*")
def test_the_rest_of_the_window_is_there(opened, name, tmp_path):
    project, gave = opened(gaapp.load_project, name), GAVE[name]
    table = project.network.draft.table
    assert [[cells.text(row) for row in range(len(table))] for cells in table.columns] == gave["table"]
    np.testing.assert_array_equal(project.network.draft.dataset().values, project.network.dataset.values)
    project.network.comparison.save(tmp_path / "trials.csv")
    assert (tmp_path / "trials.csv").read_text() == gave["comparison"]
    assert project.network.networks.keys() == gave["networks"].keys() == {"Retrained on all rows"}
    for title, saved in project.network.networks.items():
        assert_same_network(gaapp.TrainedNetwork.of(saved), gave["networks"][title])
    assert [[cells.text(row) for row in range(len(cells))] for cells in project.formula.columns] == gave["typed"]
    assert project.front_tab == "formula"


@each("network_*.gaapp")
def test_a_network_run_goes_on_from_where_it_was(name):
    run, gave = gaapp.load_project(FOLDER / name).run(), GAVE[name]["network"]
    reached, score = run.progress.generation, run.progress.history.snapshots[-1].kept.score
    run.resume(generations=2)
    snapshots = list(run)
    assert [snapshot.generation for snapshot in snapshots] == [reached + 1, reached + 2]
    assert score is None or snapshots[-1].kept.score >= score
    assert run.split.test.tolist() == gave["split"]["test"]


@each("formula_*.gaapp")
def test_a_formula_run_goes_on_from_where_it_was(name):
    run, gave = gaapp.load_project(FOLDER / name).run(), GAVE[name]["formula"]["best"]
    reached = run.progress.generation
    run.resume(generations=1)
    assert [snapshot.generation for snapshot in run] == [reached + 1]
    assert gave["verdict"] == "approximate" or run.result().hits == gave["hits"]


def test_the_classic_populations_are_there():
    project = gaapp.load_project(FOLDER / "window_classic.gaapp")
    network, formula = project.network_run().progress, project.formula_run().progress
    assert len(network.state.population.genes) == network.history.snapshots[-1].population > 50
    assert len(formula.state.trees) == 32


def test_a_tables_columns_keep_the_use_that_they_had(opened):
    work = opened(gaapp.load_project, "as_read.gaapp").network
    assert work.draft.dataset().schema.names == work.dataset.schema.names == ("record", "size")
