import numpy as np
import pytest

import gaapp
from gaapp.data.arrays import as_dataset
from gaapp.data.asinh import AsinhTransform
from gaapp.data.wild_cells import wild_cell_notes
from gaapp.errors import InputError


def fever(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    ill = np.arange(rows) % 2
    return {"temperature": rng.normal(36.8 + 2 * ill, 0.35), "noise": rng.normal(size=rows)}, ill


def dataset_of(*columns):
    return as_dataset(np.column_stack(columns), np.arange(len(columns[0])) % 2)


@pytest.mark.parametrize("wild", [-999, 3.4e38])
@pytest.mark.parametrize("part", ["train", "validation"])
def test_one_wild_cell_ruins_nothing_and_is_named(wild, part):
    columns, ill = fever()
    row = getattr(gaapp.evolve_network(columns, ill).split, part)[5]
    columns["temperature"][row] = wild
    network = gaapp.train_network(columns, ill)
    new, truth = fever(seed=1)
    assert np.mean(network.predict(new) == truth) > 0.98
    assert network.predict_proba(new)[np.arange(400), truth].mean() > 0.93
    assert f"The column 'temperature' has 1 wild cell, far from the rest: {wild:g} in row {row + 1}." in network.notes


def test_a_wild_cell_of_a_file_is_named_by_its_line_there_in_a_saved_project_too(tmp_path):
    columns, ill = fever(200)
    lines = [
        "temperature,ill",
        *(f"{cell:.2f},{label}" for cell, label in zip(columns["temperature"], ill, strict=True)),
    ]
    main, test = lines[:151], [lines[0], *lines[151:]]
    main[2], main[9], test[3] = "37.0,", "-999,0", "-999,0"
    for name, text in (("main.csv", main), ("test.csv", test)):
        (tmp_path / name).write_text("\n".join(text))
    dataset = gaapp.load_dataset(tmp_path / "main.csv", test=tmp_path / "test.csv")
    gaapp.Project.of(gaapp.evolve_network(dataset)).save(tmp_path / "run.gaapp")
    for each in (dataset, gaapp.load_project(tmp_path / "run.gaapp").run().dataset):
        assert wild_cell_notes(each)[0].endswith("-999 in main.csv line 10, -999 in test.csv line 4.")


@pytest.mark.parametrize("sign", [1, -1])
def test_log_normal_columns_are_learned_as_well_as_their_logarithms(sign):
    logarithms = np.random.default_rng(0).normal(size=(2000, 3))
    rows, labels = 50 + sign * np.exp(3 * logarithms), logarithms @ [1, 1, -1] > 0
    network = gaapp.train_network(rows[:600], labels[:600])
    assert np.mean(network.predict(rows[600:]) == labels[600:]) > 0.96
    assert not any("wild" in note for note in network.notes)


def test_ordinary_columns_are_left_alone():
    rng = np.random.default_rng(0)
    sparse = rng.uniform(1, 9, 5000) * (rng.random(5000) < 0.1)
    ordinary = rng.normal(size=5000), rng.random(5000), rng.exponential(size=5000), rng.random(5000) < 0.01
    dataset = dataset_of(*ordinary, sparse, np.ones(5000), 1e200 * rng.random(5000), 1e-200 * rng.random(5000))
    assert AsinhTransform.fit(dataset, np.arange(5000)) is None and not wild_cell_notes(dataset)


def test_only_the_wild_column_leaves_the_z_score_and_classic_never_does():
    columns, ill = fever()
    columns["temperature"][::10] = -999
    rows = np.column_stack(list(columns.values()))
    robust, plain, classic = (
        gaapp.train_network(rows, ill, generations=1, **settings).model.preparation.apply(rows)
        for settings in ({}, {"scaling": "zscore"}, {"method": "classic"})
    )
    assert np.array_equal(classic, plain) and robust[:, 1] == pytest.approx(plain[:, 1])
    assert np.array_equal(robust[:, 0].argsort(kind="stable"), rows[:, 0].argsort(kind="stable"))
    assert np.ptp(robust[rows[:, 0] > 0, 0]) > 30 * np.ptp(plain[rows[:, 0] > 0, 0])
    assert "40 wild cells, far from the rest: -999 in row 1," in wild_cell_notes(as_dataset(rows, ill))[0]


def test_a_nn_file_is_refused_with_the_setting_that_fits():
    columns, ill = fever()
    columns["temperature"][:8] = -999
    with pytest.raises(InputError, match=r"tamed columns, such as 'temperature'.*scaling set to zscore") as refusal:
        gaapp.train_network(columns, ill, activation="tanh", generations=1).export("nn")
    assert refusal.value.field == "scaling"
    assert gaapp.train_network(columns, ill, activation="tanh", generations=1, scaling="zscore").export("nn")
