import csv
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gaapp
from gaapp.api.network import NetworkProgress, NetworkRun
from gaapp.evolution.run import Stop
from gaapp.settings.network import METHODS
from gaapp.storage.records import Packer, unpack
from tests.network.handmade import blobs

each_method = pytest.mark.parametrize("method", METHODS)


def weights(network):
    return network.model.network.weights.tolist()


def test_labels_come_back_as_given_with_a_chance_for_each_sorted_class():
    rows, codes = blobs((40, 40, 40), gap=8)
    labels = np.array(["NA", "01", "Größe"])[codes].tolist()
    network = gaapp.train_network(rows.tolist(), labels)
    assert network.classes.tolist() == ["01", "Größe", "NA"]
    assert network.predict(rows).tolist() == labels
    chances = network.predict_proba(rows)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert network.classes[chances.argmax(axis=1)].tolist() == labels
    assert network.report.test is None and "no test rows" in network.notes[0]


def test_the_positive_class_can_be_chosen():
    rows, labels = blobs(gap=8)
    network = gaapp.train_network(rows, labels, positive=0)
    assert ((network.outputs(rows)[:, 0] > 0.5) == (labels == 0)).all()
    with pytest.raises(gaapp.InputError, match="there is no class '7'"):
        gaapp.train_network(rows, labels, positive=7)


@each_method
def test_saving_and_going_on_gives_the_same_network_as_one_run(method):
    settings = {"method": method, "tolerance": 0, "patience": 1000, "hidden": 4}
    whole = gaapp.evolve_network(*blobs(gap=1), generations=20, **settings).finish()
    half = gaapp.evolve_network(*blobs(gap=1), generations=10, **settings).finish()
    reopened = NetworkRun(half.dataset, half.settings, unpack(NetworkProgress, Packer().pack(half.progress)))
    assert weights(reopened.result()) == weights(half.result())
    reopened.resume()
    assert reopened.finish().history_table() == whole.history_table()
    for last in (False, True):
        assert weights(reopened.result(last)) == weights(whole.result(last))


@each_method
def test_test_rows_influence_nothing(method):
    run = gaapp.evolve_network(*blobs(), method=method, generations=5, test_share=0.35).finish()
    values = run.dataset.values.copy()
    values[run.split.test] += 1e6
    other = NetworkRun(replace(run.dataset, values=values), run.settings).finish()
    assert other.result().export("c") == run.result().export("c")


def test_a_setting_of_one_method_does_not_keep_the_linear_baseline_from_the_report():
    report = gaapp.train_network(*blobs(gap=6), method="evolve", batch=5000, generations=2, test_share=0.35).report
    assert report.linear.accuracy > 0.9


@pytest.mark.parametrize(("method", "weights"), [("classic", [1, 1, 1]), ("evolve", [0.25, 0.5, 1])])
def test_the_linear_baseline_balances_the_classes_only_if_the_network_does(method, weights):
    run = gaapp.evolve_network(*blobs((80, 40, 20)), method=method, validation_share=0)
    assert run.search.linear.decision_weights.tolist() == weights


def test_retraining_lasts_as_long_as_the_run_did_unless_told_otherwise():
    run = gaapp.evolve_network(*blobs(), method="classic", generations=3).finish()
    assert [run.on_all_rows(**more).settings.generations for more in ({}, {"generations": 9})] == [3, 9]


@each_method
def test_retraining_uses_every_row_and_claims_no_test(method):
    run = gaapp.evolve_network(*blobs(gap=6), method=method, generations=40, test_share=0.35).finish()
    report = run.on_all_rows().finish().result().report
    learned_from = report.train.rows + (report.validation.rows if method in ("grow", "hybrid") else 0)
    assert (learned_from, report.test) == (120, None)
    assert report.train.accuracy > 0.9 and "no test rows" in report.notes[0]


@each_method
@pytest.mark.parametrize("scaling", ["none", "energy"])
def test_inputs_that_overflow_raise_no_warning_and_leave_a_usable_network(method, scaling):
    rows, labels = blobs()
    network = gaapp.train_network(rows * 1e37, labels, method=method, scaling=scaling, generations=5)
    assert np.isfinite(network.predict_proba(rows)).all()


@pytest.mark.parametrize("change", [lambda x: x * 1e-12, lambda x: x + 1e12])
def test_odd_columns_train_as_well_as_tidy_ones(change):
    rows, labels = blobs((150, 150), gap=4)
    odd = np.column_stack([change(rows), np.full(300, 7.0)])
    assert gaapp.train_network(odd, labels, test_share=0.35).report.test.accuracy >= 0.97


def test_a_small_class_is_learned_and_reported():
    network = gaapp.train_network(*blobs((990, 10), gap=3.5), test_share=0.35)
    rows, labels = blobs((500, 500), gap=3.5, seed=1)
    assert np.mean(network.predict(rows)[labels == 1]) > 0.85
    figures = network.report.test
    assert (figures.class_sizes.tolist(), figures.largest_class_accuracy) == ([260, 2], 260 / 262)
    assert figures.sensitivity > 0


@each_method
@pytest.mark.parametrize("test_share", [0, 0.35])
def test_a_class_with_one_row_trains_but_cannot_be_tested(method, test_share):
    network = gaapp.train_network(*blobs((30, 30, 1)), method=method, generations=3, test_share=test_share)
    assert any("The class '2' cannot be tested" in note for note in network.notes)


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([[1], [2]], ["a", "a"], "only one class, 'a'"),
        ([], [], "no rows"),
        ([[1, 2], [3, np.inf]], [0, 1], "row 2.*x2"),
    ],
)
def test_data_that_cannot_be_learned_is_refused(rows, labels, message):
    with pytest.raises(gaapp.InputError, match=message):
        gaapp.train_network(rows, labels)


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"hidden": (5000, 5000)}, "hidden"),
        ({"population": 10**6, "hidden": 100}, "population"),
        ({"seed": -1}, "seed"),
    ],
)
def test_what_is_past_a_limit_is_refused_before_any_work(settings, field):
    with pytest.raises(gaapp.InputError) as refusal:
        gaapp.evolve_network(*blobs(), **settings)
    assert refusal.value.field == field


def test_too_many_rows_by_classes_are_refused():
    with pytest.raises(gaapp.InputError, match="600,000 rows by 1,000 classes are past the limit"):
        gaapp.evolve_network(np.arange(600_000.0), np.arange(600_000) % 1000)


def test_the_history_of_a_wide_network_is_shorter():
    capacities = [gaapp.evolve_network(*blobs(), hidden=each).progress.history.capacity for each in (4, (500, 500))]
    assert capacities == [1000, 8]


def test_a_stop_leaves_the_best_and_the_last_network_and_any_earlier_one():
    run = gaapp.evolve_network(*blobs(), method="classic")
    with pytest.raises(gaapp.InputError, match="before the first generation"):
        run.result()
    snapshots = []
    for snapshot in run:
        snapshots.append(snapshot)
        if snapshot.generation == 7:
            run.stop()
    assert (run.result().stop, run.result(last=True).generation, run.result().generations) == (Stop.USER, 7, 7)
    assert weights(run.network_at(snapshots[2])) == snapshots[2].fittest.weights.tolist()
    header, rows = run.history_table()
    assert [row[header.index("best fitness")] for row in rows] == [each.fittest_fitness for each in snapshots]


def test_the_report_is_of_the_rows_as_they_were_and_a_pickle_holds_none_of_them():
    rows, labels = blobs((5000, 5000), gap=8)
    for given in (rows, pd.DataFrame(rows), rows.copy()[:]):
        network = gaapp.train_network(given, labels, generations=3, hidden=4, method="backprop")
        original = rows.copy()
        given *= 0
        assert network.report.train.accuracy > 0.9
        rows[:] = original
    assert len(pickle.dumps(gaapp.train_network(rows, labels, generations=1, hidden=4))) < rows.nbytes / 10


@pytest.fixture
def frame():
    rows, labels = blobs(gap=8)
    return pd.DataFrame(rows, columns=list("abcd")).assign(kind=np.array(["=low", "high"])[labels])


def test_a_file_is_classified_whatever_the_order_of_its_columns(frame, tmp_path):
    network = gaapp.train_network(frame, "kind")
    frame[["d", "kind", "b", "a", "c"]].to_csv(tmp_path / "labelled.csv", index=False)
    frame[["d", "c", "b", "a"]].to_csv(tmp_path / "bare.csv", index=False)
    labelled, bare = network.classify(tmp_path / "labelled.csv"), network.classify(tmp_path / "bare.csv")
    assert labelled.labels.tolist() == bare.labels.tolist() == frame.kind.tolist()
    assert (labelled.figures.accuracy, bare.figures) == (1, None)

    bare.save(tmp_path / "out.csv")
    first, *_, last = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (first["prediction"], last["prediction"]) == ("'=low", "high")
    assert float(first["chance of =low"]) == bare.probabilities[0, 0]


def test_held_out_rows_keep_their_part(frame, tmp_path):
    for name, part in (("main", frame[::2]), ("validation", frame[1::4]), ("test", frame[3::8])):
        part.to_csv(tmp_path / f"{name}.csv", index=False)
    dataset = gaapp.load_dataset(
        tmp_path / "main.csv", validation=tmp_path / "validation.csv", test=tmp_path / "test.csv"
    )
    assert [part.rows for part in gaapp.train_network(dataset).report.parts.values()] == [60, 30, 15]


def test_a_row_too_large_to_classify_is_named():
    network = gaapp.train_network(blobs()[0] * 1e-3, blobs()[1], generations=2)
    with pytest.raises(gaapp.InputError, match="row 2: its numbers are too large"):
        network.predict([[0, 0, 0, 0], [1e308, -1e308, 0, 0]])


def test_a_file_trains_and_the_network_says_what_it_left_out(tmp_path):
    (path := tmp_path / "rows.csv").write_text("id,kind,size\n1,a,1.5\n2,b,7.5\n3,a,2.5\n")
    network = gaapp.train_network(path, "kind", generations=1)
    assert network.columns == ("size",)
    assert "It does not use 'id' (row number)." in network.notes
    assert network.predict(7.5).tolist() == network.predict([[7.5]]).tolist()
