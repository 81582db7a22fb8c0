"""Related rows stay on one side of a split, and tables without them are split as ever."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import gaapp
from gaapp import InputError
from gaapp.assets.examples import NETWORK_EXAMPLES
from gaapp.data.arrays import as_dataset
from gaapp.data.drift import drifting_columns
from gaapp.data.giveaways import giveaway_columns
from gaapp.data.splits import describe_split, leaked_rows, split_rows


def split(dataset, seed=0):
    return split_rows(dataset, 0.25, 0.35, np.random.default_rng(seed))


def is_whole(owners, parts):
    """Whether no owner has rows in two parts."""
    seen = [set(np.asarray(owners)[rows].tolist()) for rows in (parts.train, parts.validation, parts.test)]
    return sum(map(len, seen)) == len(set.union(*seen))


def visits(name="patient_id", patients=range(40), seed=0):
    rng = np.random.default_rng(seed)
    owners = rng.permutation(np.repeat(patients, 5))
    values = np.random.default_rng(1).normal(size=(100, 4))[owners] + 0.1 * rng.normal(size=(len(owners), 4))
    frame = pd.DataFrame(values, columns=list("abcd"))
    return frame.assign(**{name: [f"P{owner}" for owner in owners], "class": owners % 2})


def walk(rows=600, columns=5):
    return np.random.default_rng(0).normal(size=(rows, columns)).cumsum(axis=0)


def test_a_table_without_related_rows_is_shuffled_and_cut_class_by_class():
    labels = np.repeat([0, 1], [100, 50])
    parts = split(as_dataset(np.random.default_rng(0).normal(size=(150, 4)) + 3 * labels[:, None], labels), seed=3)
    order = np.random.default_rng(3).permutation(150)
    assert parts.test.tolist() == sorted([*order[order < 100][-26:], *order[order >= 100][-13:]])
    assert parts.groups is None


@pytest.mark.parametrize("columns", [1, 2, 6])
def test_copies_stay_together_even_with_gaps_and_other_labels(columns):
    rng = np.random.default_rng(0)
    originals, owners = rng.normal(size=(70, columns)), rng.permutation(280) // 4
    originals[0, 0] = np.nan
    dataset = as_dataset(originals[owners], (owners % 2) ^ (rng.random(280) < 0.1))
    parts = split(dataset)
    assert is_whole(owners, parts)
    assert len(parts.test) == pytest.approx(0.2625 * 280, abs=8)
    assert describe_split(dataset, parts) == "Rows were split at random, with copies (210 rows) kept together."


@pytest.mark.parametrize(("bits", "repeats"), [(2, 25), (3, 20), (8, 1)])
def test_a_truth_table_is_split_row_by_row(bits, repeats):
    rows = np.repeat(list(product([0, 1], repeat=bits)), repeats, axis=0)
    assert split(as_dataset(rows, rows[:, 0] & rows[:, 1])).groups is None


def test_a_repeated_truth_table_is_learned():
    rows = np.tile(list(product([0, 1], repeat=3)), (20, 1))
    report = gaapp.train_network(rows, rows.sum(axis=1) % 2, test_share=0.35, seed=1).report
    assert report.test.accuracy == 1
    assert report.beats_chance


@pytest.mark.parametrize(("name", "patients"), [("patient_id", 40), ("Subject", 12)])
def test_an_identifier_that_repeats_is_a_group(name, patients):
    frame = visits(name, range(patients))
    for dataset in (gaapp.load_dataset(frame), gaapp.load_dataset(frame, ignore=name)):
        parts = split(dataset)
        assert (dataset.group.name, dataset.schema.names) == (name, tuple("abcd"))
        assert is_whole(frame[name], parts)
        assert set(dataset.labels[parts.test]) == {0, 1}


def test_a_category_with_many_values_is_a_feature_until_it_is_named_as_the_group():
    frame = visits("state")
    frame[list("abcd")] = np.random.default_rng(2).normal(size=(200, 4)) + 3 * frame[["class"]].to_numpy()
    assert gaapp.load_dataset(frame).group is None
    assert "state" in gaapp.load_dataset(frame).schema.names
    named = gaapp.load_dataset(frame, group="state")
    assert "state" not in named.schema.names
    assert is_whole(frame["state"], split(named))


def test_a_rare_flag_does_not_decide_whether_a_category_names_individuals():
    for seed in range(15):
        rng = np.random.default_rng(seed)
        keys, effects, flag = rng.integers(25, size=2000), rng.normal(size=25), 1 * (rng.random(2000) < 0.03)
        frame = pd.DataFrame({"kind": [f"k{key}" for key in keys], "flag": flag, "x": rng.normal(size=2000)})
        labels = effects[keys] + 4 * flag > 0.5
        assert "kind" in as_dataset(frame, labels).schema.names
        frame["x"] = 0.1 * frame["x"] + rng.normal(size=25)[keys]
        assert "kind" not in as_dataset(frame, effects[keys] > 0).schema.names


@pytest.mark.parametrize("none", ["none", "", False])
def test_a_group_can_be_cleared(none):
    assert split(gaapp.load_dataset(visits().sort_values("patient_id"), group=none)).groups is None


@pytest.mark.parametrize(
    ("reading", "message"),
    [({"group": "ward"}, "no column 'ward'"), ({"group": "a", "label": "a"}, "also the label")],
)
def test_a_group_must_be_a_column_of_its_own(reading, message):
    with pytest.raises(InputError, match=message):
        gaapp.load_dataset(visits(), **reading)


@pytest.mark.parametrize("patients", [2, 3, 4])
def test_with_very_few_groups_every_class_is_still_trained_on(patients):
    dataset = gaapp.load_dataset(visits(patients=range(patients)), group="patient_id")
    for seed in range(10):
        assert set(dataset.labels[split_rows(dataset, 0.6, 0.9, np.random.default_rng(seed)).train]) == {0, 1}


def test_a_copy_ties_two_groups_together():
    frame = visits()
    first, second = (frame.index[frame.patient_id == name][0] for name in ("P0", "P2"))
    frame.loc[second, list("abcd")] = frame.loc[first, list("abcd")]
    dataset = gaapp.load_dataset(frame)
    assert dataset.grouping.count == 39
    assert all(is_whole(frame.patient_id.replace("P2", "P0"), split(dataset, seed)) for seed in range(5))


def test_rows_related_to_a_held_out_file_are_not_learned_from(write):
    main, test = visits(), visits(patients=range(34, 50), seed=5)
    dataset = gaapp.load_dataset(write(main.to_csv(index=False)), test=write(test.to_csv(index=False), "test.csv"))
    parts = split(dataset)
    assert (len(parts.test), len(parts.train) + len(parts.validation), leaked_rows(dataset, parts)) == (80, 170, 0)
    assert is_whole([*main.patient_id, *test.patient_id], parts)
    assert describe_split(dataset, parts).endswith("related to the given rows: 30 rows.")


def test_a_test_on_the_training_file_is_not_praised(write):
    path = write(visits().assign(**{"class": lambda frame: frame.a > 0}).to_csv(index=False))
    report = gaapp.train_network(gaapp.load_dataset(path, test=path), seed=1).report
    assert report.test.accuracy > 0.9
    assert not report.beats_chance


def test_a_drifting_series_is_split_in_whole_runs():
    runs = np.arange(600) // 50
    dataset = as_dataset(walk(), runs % 2)
    parts = split(dataset)
    assert is_whole(runs, parts)
    assert describe_split(dataset, parts) == "Rows were split in 12 blocks, since neighbouring rows are alike."


@pytest.mark.parametrize("classes", [2, 5])
def test_one_drifting_recording_of_each_class_allows_no_fair_test(classes):
    report = gaapp.train_network(walk(), np.arange(600) * classes // 600, test_share=0.35, seed=1).report
    assert report.test.accuracy > 0.7
    assert report.leaks
    assert not report.beats_chance


def test_sorting_and_shapes_are_no_drift():
    rng = np.random.default_rng(0)
    size = np.sort(rng.normal(size=400))
    by_a_column = size[:, None] + [0, 0.3, 0.3, 0.3, 0.3] * rng.normal(size=(400, 5)), size + rng.random(400) > 0.5
    turns = np.tile(np.linspace(1, 12, 200), 2) + np.repeat([0, np.pi], 200)
    spirals = (
        np.stack([np.sin(turns), np.cos(turns)], 1) * np.tile(np.arange(1, 201), 2)[:, None],
        np.arange(400) // 200,
    )
    grid = np.array(list(product(range(20), repeat=2)))
    for values, labels in (by_a_column, spirals, (grid, (grid // 5).sum(axis=1) % 2)):
        assert split(as_dataset(values, labels)).groups is None


def test_the_folds_of_hybrid_keep_groups_whole():
    frame = visits()
    run = gaapp.evolve_network(frame, method="hybrid", seed=1)
    learned = frame.patient_id.to_numpy()[np.concatenate([run.split.train, run.split.validation])]
    for sampler in run.search.method().folds.samplers:
        assert 0 < len(sampler.rows) == 5 * len(set(learned[sampler.rows])) < 200


def test_compare_keeps_groups_whole():
    comparison = gaapp.compare_methods(visits(), methods=["hybrid"], repeats=4, workers=1, seed=1)
    assert comparison.values("hybrid").mean() < 0.7
    assert comparison.split == "Rows were split at random, with the rows of each 'patient_id' kept together."


def test_a_group_is_saved_with_its_project(tmp_path):
    run = gaapp.evolve_network(visits(), test_share=0.35, generations=1, seed=1).finish()
    gaapp.Project.of(run).save(tmp_path / "visits.gaapp")
    again = gaapp.load_project(tmp_path / "visits.gaapp").run()
    assert again.result().report.as_dict() == run.result().report.as_dict()
    assert "'patient_id'" in again.result().report.split


@pytest.mark.parametrize("place", [0, 2])
def test_a_rising_number_with_gaps_is_a_row_number_but_sorted_measurements_are_not(place):
    rng = np.random.default_rng(0)

    def ignored(numbers):
        frame = pd.DataFrame({"a": rng.random(200), "b": rng.random(200), "class": np.arange(200) // 100})
        frame.insert(place, "amount", numbers)
        return gaapp.load_dataset(frame).ignored

    assert ignored(1000 + rng.integers(1, 9, 200).cumsum()) == {"amount": "row number"}
    assert ignored(np.sort(rng.integers(18, 90, 200))) == {}
    assert ignored(np.sort(rng.choice(900_000, 200, replace=False))) == {}


def test_a_column_that_gives_the_label_away_is_named():
    rng = np.random.default_rng(0)
    ill = rng.random(300) < 0.1
    columns = {
        "fever": ill + rng.normal(0, 0.4, 300),
        "bill": np.where(ill, 500, 0) + rng.uniform(0, 100, 300),
        "ward": np.where(ill, rng.choice(["a", "c"], 300), rng.choice(["b", "d"], 300)),
        "discharged": np.where(ill, rng.random(300), np.nan),
    }
    assert giveaway_columns(as_dataset(columns, ill)) == ["bill", "ward", "discharged"]
    assert "'bill', 'ward', 'discharged' each give" in " ".join(gaapp.train_network(columns, ill, generations=1).notes)
    assert giveaway_columns(as_dataset(rng.random((50, 3)).repeat(4, axis=0), ill[:50].repeat(4))) == []


@pytest.mark.parametrize(
    "doses", [np.arange(20, 220, 2), np.arange(500, 0, -5), np.delete(np.arange(0, 206, 2), [7, 30, 61])]
)
def test_a_swept_input_is_no_row_number(doses):
    frame = pd.DataFrame({"dose": doses, "weight": np.random.default_rng(0).random(100), "class": doses > 100})
    assert gaapp.load_dataset(frame).ignored == {}
    assert gaapp.load_dataset(frame.rename(columns={"dose": "id"})).ignored == {"id": "row number"}


@pytest.mark.parametrize(("levels", "columns"), [(2, 6), (2, 8), (5, 3), (5, 4)])
def test_copies_of_answers_on_a_scale_stay_together(levels, columns):
    rng = np.random.default_rng(0)
    owners = rng.permutation(480) // 6
    assert is_whole(owners, split(as_dataset(rng.integers(levels, size=(80, columns))[owners], owners % 2)))


def test_a_sample_that_fills_its_table_repeats_by_nature():
    rng = np.random.default_rng(0)
    bits, one_hot = rng.random((2000, 6)) < 0.35, np.hstack(np.eye(4)[rng.integers(4, size=(2, 400))])
    for rows in (bits.astype(int), one_hot):
        assert split(as_dataset(rows, rows[:, 0])).groups is None


def test_of_crossed_identifiers_the_group_is_the_one_that_shares_the_label():
    frame = visits().assign(doctor_id=np.random.default_rng(2).integers(25, size=200))
    assert gaapp.load_dataset(frame).group.name == "patient_id"
    assert gaapp.load_dataset(frame.assign(**{"class": frame.doctor_id % 2})).group.name == "doctor_id"
    assert gaapp.load_dataset(frame.rename(columns={"patient_id": "tree"})).group.name == "tree"


def test_of_nested_identifiers_the_group_is_the_outer_one():
    frame = visits(patients=range(60))
    frame["family_id"] = frame.patient_id.str[1:].astype(int) // 2
    assert gaapp.load_dataset(frame).group.name == "family_id"


@pytest.mark.parametrize(("name", "spell"), [("name", str), ("tree", lambda text: 100 + int(text[1:]))])
def test_a_column_whose_rows_are_alike_is_a_group_under_any_name(name, spell):
    frame = visits(name)
    frame[name] = frame[name].map(spell)
    for dataset in (gaapp.load_dataset(frame), as_dataset(frame.drop(columns="class"), frame["class"])):
        assert (dataset.group.name, dataset.ignored) == (name, {name: "identifier"})
    for reading in ({"group": "none"}, {"categories": name}):
        assert name in gaapp.load_dataset(frame, **reading).schema.names


def test_counts_and_measurements_that_decide_the_label_stay_features():
    rng = np.random.default_rng(0)
    size, people = rng.integers(20, 60, 400), rng.integers(1, 8, 400)
    grown = pd.DataFrame({"size": size, "mass": size**3 * rng.normal(1, 0.05, 400), "class": size > 40})
    homes = pd.DataFrame({"household": people, "person": people, "rent": rng.random(400), "class": people > 3})
    assert gaapp.load_dataset(grown).ignored == gaapp.load_dataset(homes).ignored == {}


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("noise", [0, 1])
def test_one_recording_of_each_class_drifts_in_few_columns_too(columns, noise):
    values = walk(900, columns) + noise * np.random.default_rng(1).normal(size=(900, columns))
    assert as_dataset(values, np.arange(900) // 300).grouping.in_blocks


@pytest.mark.parametrize("points", [100, 400])
@pytest.mark.parametrize("noise", [0, 0.02, 0.05, 0.1])
def test_a_noisy_shape_is_no_drift(points, noise):
    radii = np.linspace(0.1, 1, points)
    arm = radii[:, None] * np.column_stack([np.cos(10 * radii), np.sin(10 * radii)])
    values = np.vstack([arm, -arm]) + np.random.default_rng(0).normal(0, noise, (2 * points, 2))
    assert not as_dataset(values, np.arange(2 * points) // points).grouping.in_blocks


@pytest.mark.parametrize("style", ["%Y-%m-%d %H:%M", "%m/%d/%Y %H:%M", "%d.%m.%Y %H:%M"])
def test_a_shuffled_series_is_put_in_order_by_its_timestamps(style, tmp_path):
    times, runs = pd.date_range("2024-01-01", periods=600, freq="5h").strftime(style), np.arange(600) // 50
    frame = (
        pd.DataFrame(walk(), columns=list("abcde")).assign(when=times, label=runs % 2).sample(frac=1, random_state=0)
    )
    run = gaapp.evolve_network(frame, test_share=0.35, generations=1, seed=1).finish()
    assert is_whole(runs[frame.index], run.split)
    gaapp.Project.of(run).save(tmp_path / "series.gaapp")
    assert "12 blocks" in gaapp.load_project(tmp_path / "series.gaapp").run().result().report.split
    assert split(gaapp.load_dataset(frame.assign(when=times))).groups is None


def test_a_series_with_timestamps_can_be_trained_together_with_its_held_out_rows(write):
    frame = pd.DataFrame(walk(), columns=list("abcde"))
    frame = frame.assign(when=pd.date_range("2024-01-01", periods=600, freq="h"), label=np.arange(600) // 50 % 2)
    main, test = write(frame[:500].to_csv(index=False)), write(frame[500:].to_csv(index=False), "test.csv")
    merged = replace(gaapp.load_dataset(main, test=test), parts=None)
    assert is_whole(np.arange(600) // 50, split(merged))


def test_a_class_whose_own_kinds_stand_one_after_another_is_no_drift():
    kinds = np.arange(300) // 100
    values = np.random.default_rng(0).normal(size=(300, 2)) + 10 * kinds[:, None]
    assert not as_dataset(values, kinds == 2).grouping.in_blocks


@pytest.mark.parametrize("name", NETWORK_EXAMPLES)
def test_no_example_is_taken_for_a_series(name):
    header, *rows = NETWORK_EXAMPLES[name].make()
    assert not gaapp.load_dataset(pd.DataFrame(rows, columns=header)).grouping.in_blocks


@pytest.mark.parametrize("scale", [1, 1e300])
def test_a_spiral_is_no_drifting_series_however_large_its_numbers(scale):
    spirals = gaapp.load_dataset(example="spirals")
    assert not len(drifting_columns(spirals.values.astype(float) * scale, spirals.strata, np.arange(len(spirals))))
