import json
from pathlib import Path

import pytest

import gaapp
from tests.network.handmade import blobs

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "network_version_1.json"


def test_a_json_file_holds_the_whole_network(tmp_path):
    rows, _ = blobs()
    columns = {"Größe": rows[:, 0], "colour": ["red", "blue", None] * 40}
    network = gaapp.train_network(columns, ["01", "NA"] * 60, generations=3, test_share=0.3, threshold=0.4, seed=5)
    network.save(tmp_path / "net.json")
    loaded = gaapp.load_network(tmp_path / "net.json")
    assert (loaded.predict_proba(columns) == network.predict_proba(columns)).all()
    assert (loaded.predict(columns) == network.predict(columns)).all()
    assert (loaded.settings, loaded.report.as_dict()) == (network.settings, network.report.as_dict())
    assert loaded.export("json") == network.export("json")
    assert gaapp.load_network(tmp_path / "net.json", threshold=0.9).report is None


def test_a_file_of_version_1_opens():
    network = gaapp.load_network(VERSION_1)
    assert network.predict([{"colour": "red", "size": 1}, {"size": 9, "colour": "blue"}]).tolist() == ["small", "big"]
    assert (network.settings.method, network.report.test.rows) == ("classic", 9)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("model/network/shape/layers", [3, 9, 1], "weights do not make a network with the layers"),
        ("model/network/shape/hidden", "softmax", "function"),
        ("model/network/weights/values/0", None, "a weight is not a finite number"),
        ("model/preparation/add/values/0", None, "preparation"),
        ("model/preparation/categories/values/1", 7, "preparation"),
        ("model/classes", ["a", "b", "c"], "outputs of the network do not match its classes"),
        ("model/positive", 2, "outputs of the network do not match its classes"),
        ("model/threshold", 7, "threshold is not between 0 and 1"),
        ("report/test/accuracy", 1.5, "a figure is not between 0 and 1"),
        ("report/test/confusion/shape", [1, 4], "edited"),
    ],
)
def test_an_edited_file_is_refused_with_the_reason(tmp_path, path, value, message):
    document = part = json.loads(VERSION_1.read_text())
    *keys, last = (int(key) if key.isdigit() else key for key in ["network", *path.split("/")])
    for key in keys:
        part = part[key]
    part[last] = value
    (tmp_path / "net.json").write_text(json.dumps(document))
    with pytest.raises(gaapp.InputError, match=f"net.json.*{message}"):
        gaapp.load_network(tmp_path / "net.json")


def test_files_are_neither_guessed_at_nor_replaced_unasked(tmp_path):
    network = gaapp.load_network(VERSION_1)
    with pytest.raises(gaapp.InputError, match=r"'\.doc' is not a format.*\.onnx"):
        network.save(tmp_path / "net.doc")
    with pytest.raises(gaapp.InputError, match=r"gone\.nn: cannot be read"):
        gaapp.load_network(tmp_path / "gone.nn")
    network.save(tmp_path / "net.PY")
    with pytest.raises(gaapp.InputError, match="exists already"):
        network.save(tmp_path / "net.PY")
    with pytest.raises(gaapp.InputError, match="cannot open a network from this kind of file"):
        gaapp.load_network(tmp_path / "net.PY")


def test_many_classes_have_no_threshold(tmp_path):
    gaapp.train_network(*blobs((20, 20, 20)), method="classic", generations=2).save(tmp_path / "net.json")
    with pytest.raises(gaapp.InputError, match="has 3 classes, so it has no threshold"):
        gaapp.load_network(tmp_path / "net.json", threshold=0.9)
    assert gaapp.load_network(tmp_path / "net.json").report is not None
