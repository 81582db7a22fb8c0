import csv
import io
import signal
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import gaapp
from gaapp.api.network import NetworkRun

CLASSIC = ("200", "50", "2", "100", "void", "void", "0.5", "0", "2")


def weights(path):
    return gaapp.load_network(path).model.network.weights


@pytest.mark.parametrize("method", ["classic", "evolve", "hybrid", "backprop"])
def test_train_gives_the_network_of_the_api(command, class_files, method):
    flags = ("--method", method, "--hidden", 3, 2, "--seed", 7, "--generations", 12)
    report = command("train", *class_files, *flags, "--out", "net.json", "--json").json
    settings = {"method": method, "hidden": (3, 2), "seed": 7, "generations": 12, "test_share": 0.35}
    expected = gaapp.train_network(gaapp.load_dataset(*class_files), **settings)
    np.testing.assert_array_equal(weights("net.json"), expected.model.network.weights)
    assert [report[part]["rows"] for part in ("train", "validation", "test")] == [74, 37, 39]
    assert report["test"]["accuracy"] == expected.report.test.accuracy


def test_predict_prints_a_prediction_for_each_row(command, class_files):
    command("train", *class_files, "--out", "net.json")
    rows = list(csv.DictReader(io.StringIO(command("predict", "net.json", "high.txt").out)))
    assert [(row["name"], row["prediction"]) for row in rows] == [(f"high{at}", "2") for at in range(1, 51)]


def test_t_splits_as_published_and_r_runs_its_result(command, class_files):
    trained = command("t", "net.nn", *class_files, *CLASSIC)
    lines = [line.split() for line in trained.out.splitlines()]
    assert ["Rows", "of", "1", "49", "25", "26"] in lines
    assert ["Rows", "of", "2", "25", "12", "13"] in lines
    assert [line[0] for line in lines if len(line) == 16 and line[0].isdigit()][:3] == ["1", "2", "3"]
    ran = [line.split() for line in command("r", "maxacur.nn", "high.txt").out.splitlines()]
    assert sum(line[0].startswith("high") and line[2] == "2" for line in ran if line) >= 48
    assert gaapp.load_network("net.nn").layers == (4, 3, 2, 1)


def test_t_moves_trained_files_aside_and_takes_an_empty_file_as_void(command, class_files):
    command("t", "net.nn", *class_files, 5)
    assert sorted(path.name for path in Path().glob("*.nn")) == ["maxacur.nn", "net.nn"]
    before = {name: Path(f"{name}.nn").read_text() for name in ("net", "maxacur")}
    Path("empty").touch()
    again = command("t", "net.nn", *class_files, 5, 50, 2, 100, "empty", "empty", "--seed", 1)
    assert "Moved the earlier maxacur.nn to maxacur.1.nn." in again.out
    assert {name: Path(f"{name}.1.nn").read_text() for name in before} == before


def test_a_saved_run_goes_on_as_if_it_had_never_stopped(command):
    start = ("train", "--example", "iris-classic", "--generations")
    command(*start, 50, "--out", "half.gaapp")
    command("train", "half.gaapp", "--resume", "--generations", 50, "--out", "resumed.json")
    command(*start, 100, "--out", "whole.json")
    np.testing.assert_array_equal(weights("resumed.json"), weights("whole.json"))


def test_ctrl_c_keeps_and_reports_the_best_so_far(command, monkeypatch):
    iterate = NetworkRun.__iter__

    def interrupted(run):
        for snapshot in iterate(run):
            if snapshot.generation == 5:
                signal.raise_signal(signal.SIGINT)
            yield snapshot

    monkeypatch.setattr(NetworkRun, "__iter__", interrupted)
    report = command("train", "--example", "iris-classic", "--out", "best.json", "--json").json
    assert (report["generations"], report["stop"]) == (5, "user")
    assert gaapp.load_network("best.json").generations == 5


def test_export_writes_a_project_in_every_form(command):
    Path("odd.csv").write_text(
        "size,class\n" + "".join(f"{at},{'$<b>' if at < 20 else '_b$'}\n" for at in range(0, 40, 2))
    )
    command("train", "odd.csv", "--numbers", "size", "--method", "classic", "--generations", 9, "--out", "run.gaapp")
    assert command("export", "run.gaapp", "a.onnx", "a.nn", "a.csv", "a.png", "a.svg").status == 0
    assert [row["generation"] for row in csv.DictReader(io.StringIO(Path("a.csv").read_text()))] == list("123456789")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert "#include <math.h>" in command("export", "a.nn", "--print", "c").out


def test_inspect_says_how_a_file_is_read(command):
    Path("t.csv").write_text(
        "id;Größe;Art\n" + "".join(f"{at};{at * 7 % 5},5;{'ab'[at % 3 == 0]}\n" for at in range(1, 31))
    )
    found = command("inspect", "t.csv", "--json").json
    assert (found["rows"], found["classes"], found["label"]) == (30, {"a": 20, "b": 10}, "Art")
    assert (found["features"], list(found["ignored"])) == (["Größe"], ["id"])
    assert "'id' is left out" in command("inspect", "t.csv").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("train", "nowhere.csv"), "nowhere.csv"),
        (("train",), "--example iris"),
        (("train", "low.txt", "high.txt", "--population", 1), "population: should be greater"),
        (("train", "low.txt", "high.txt", "--seed", "x"), "--seed: 'x' is not a whole number"),
        (("train", "low.txt", "high.txt", "--out", "net.nn"), "net.nn: this file exists already"),
        (("train", "low.txt", "high.txt", "--out", "net.docx"), "net.docx: its suffix names no format"),
        (("train", "low.txt", "high.txt", "--activation", "relu", "--out", "new.nn"), "tanh"),
        (("train", "low.txt", "--resume"), "needs one .gaapp project"),
        (("t", "net.nn", "low.txt", "high.txt", 5, 50, 2, 100, "void", "void", 0.5, 9), "not a code from 0 to 8"),
        (("r", "net.nn", "low.txt"), "no weights yet"),
        (("trian",), "Did you mean train?"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(command, class_files, words, message):
    outcome = command(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert Path("net.nn").read_text() == "4\n4 3 2 1\n"
