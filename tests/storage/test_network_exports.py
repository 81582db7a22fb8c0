"""Each export is really run, away from gaapp, on rows with gaps, unseen categories and awkward names."""

import ctypes
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

import gaapp
from gaapp.data.arrays import as_dataset
from tests.network.handmade import as_grown, blobs, random_model, unscaled_model

AWKWARD = ['say "hi"', "two\nlines", "*/ x /*", "<b>bold", "=1+1", "what??/", "back\\slash\\", "'''\"\"\"", "Größe $a"]
ROWS = 40


def table(huge):
    """Columns by name. The last category comes only after the rows that the preparation is fitted on."""
    rng = np.random.default_rng(0)
    columns = {
        AWKWARD[0]: rng.normal(size=ROWS).tolist(),
        AWKWARD[1]: [AWKWARD[row % 8] for row in range(ROWS - 2)] + [AWKWARD[8], None],
        AWKWARD[2]: (1e12 * huge + rng.normal(size=ROWS)).tolist(),
        AWKWARD[5]: ["on", "off", None, "on"] * (ROWS // 4),
        AWKWARD[6]: (1e-12 * rng.normal(size=ROWS)).tolist(),
        AWKWARD[7]: [None, *rng.normal(size=ROWS - 2).tolist(), -999.0],
    }
    return columns, [list(row) for row in zip(*columns.values(), strict=True)]


def awkward_case(classes, scaling, activation, **more):
    columns, rows = table(huge=scaling not in ("none", "energy"))
    dataset = as_dataset(columns, [classes[row % len(classes)] for row in range(ROWS)])
    assert dataset.schema.names == tuple(columns)
    dataset = replace(dataset, schema=replace(dataset.schema, missing=("-999",)))
    return random_model(dataset, activation=activation, scaling=scaling, **more), rows


def numbers_case(scaling):
    rows, labels = blobs((10, 10))
    rows[-1] = 0
    return random_model(as_dataset(rows, labels == 0), hidden=(), scaling=scaling), rows.tolist()


def tamed_case(classes):
    """Log-normal columns that lean either way, a wild cell, and lopsided classes."""
    normal = np.random.default_rng(2).normal(size=(3, ROWS))
    columns = table(huge=True)[0] | {"up": np.exp(3 * normal[0]), "down": -np.exp(3 * normal[1]), "wild": normal[2]}
    columns["wild"][:3] = -1e200, np.nan, 5000
    model = random_model(as_dataset(columns, np.resize(classes, ROWS)), scaling="robust")
    assert {6, 7, 8} <= set(model.preparation.taming.columns)
    weights = np.array([1, 0.05, 6]) if len(classes) > 2 else None
    return replace(model, class_weights=weights), [list(row) for row in zip(*columns.values(), strict=True)]


def categories_case():
    colours = ["red", "green", "blue"] * 8
    return random_model(as_dataset({"colour": colours}, [-1, 1] * 12)), [
        [colour] for colour in (*colours, "RED", "Blue")
    ]


CASES = {
    "zscore": lambda: awkward_case(AWKWARD, "zscore", "relu"),
    "minmax": lambda: awkward_case(AWKWARD[3:5], "minmax", "tanh", threshold=0.3),
    "softmax": lambda: awkward_case([3, 5, 8], "softmax", "sigmoid"),
    "energy": lambda: awkward_case(["no", "yes"], "energy", "tanh"),
    "none": lambda: awkward_case([0.5, 1.5], "none", "relu"),
    "tamed": lambda: tamed_case(["no", "yes"]),
    "tamed, many": lambda: tamed_case([3, 5, 8]),
    "numbers": lambda: numbers_case("energy"),
    "categories": categories_case,
    "one neuron": lambda: (unscaled_model((1, 1), [-1, 2]), [[-900.0], [0.4], [0.6], [900.0]]),
}


def grown(case, unused):
    model, rows = CASES[case]()
    return as_grown(model, unused), rows


CASES |= {
    "grown": lambda: grown("zscore", [0, 3]),
    "grown, two classes": lambda: grown("minmax", [1]),
    "grown, energy": lambda: grown("energy", [0]),
    "grown, tamed": lambda: grown("tamed, many", [2, 7]),
}

_RUN_PYTHON = """
import json, sys
sys.modules["gaapp"] = sys.modules["pandas"] = None
import network
rows = json.load(sys.stdin)
print(json.dumps([network.predict(rows).tolist(), network.predict_proba(rows).tolist(), network.COLUMNS]))
"""


def run_python(network, rows, folder):
    network.save(folder / "network.py")
    command = [sys.executable, "-W", "error", "-c", _RUN_PYTHON]
    labels, chances, columns = json.loads(subprocess.check_output(command, input=json.dumps(rows).encode(), cwd=folder))
    assert columns == list(network.columns)
    return labels, chances


def run_c(network, rows, folder):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    network.save(folder / "network.c")
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["cc", *strict, "-shared", "-fPIC", "network.c", "-o", "network.so", "-lm"], cwd=folder, check=True)
    library = ctypes.CDLL(str(folder / "network.so"))
    library.network_category.restype = ctypes.c_double
    for name, texts in (("network_columns", network.columns), ("network_classes", network.model.classes)):
        assert [text.decode() for text in (ctypes.c_char_p * len(texts)).in_dll(library, name)] == list(map(str, texts))

    def number(column, cell):
        return library.network_category(column, cell.encode()) if isinstance(cell, str) else cell

    labels, chances = [], np.empty((len(rows), len(network.classes)))
    for row, answer in zip(rows, chances, strict=True):
        cells = np.array([number(*cell) for cell in enumerate(row)], float)
        labels.append(network.model.classes[library.network_predict(cells.ctypes, answer.ctypes)])
    return labels, chances


def run_onnx(network, rows, folder):
    network.save(folder / "network.onnx")
    onnx.checker.check_model(folder / "network.onnx", full_check=True)
    session = onnxruntime.InferenceSession(folder / "network.onnx")
    metadata = {key: json.loads(text) for key, text in session.get_modelmeta().custom_metadata_map.items()}
    assert metadata["classes"] == network.classes.tolist()
    frame = pd.DataFrame(rows, columns=network.columns)
    feeds = {
        name: frame[metadata[name]].to_numpy(float)
        if name == "numbers"
        else frame[metadata[name]].fillna("").to_numpy()
        for name in (each.name for each in session.get_inputs())
    }
    labels, chances = session.run(["label", "probabilities"], feeds)
    return labels.tolist(), chances


@pytest.mark.parametrize("run", [run_python, run_c, run_onnx])
@pytest.mark.parametrize("case", CASES)
def test_an_export_gives_what_gaapp_gives(run, case, tmp_path):
    model, rows = CASES[case]()
    network = gaapp.TrainedNetwork(model)
    labels, chances = run(network, rows, tmp_path)
    assert np.ptp(chances, axis=0).max() > 1e-3
    np.testing.assert_allclose(chances, network.predict_proba(rows), atol=1e-9)
    assert labels == network.predict(rows).tolist()


def test_the_python_export_finds_columns_by_name_and_categories_however_spelt():
    model, rows = CASES["zscore"]()
    network, module = gaapp.TrainedNetwork(model), {}
    exec(network.export("python"), module)
    frame = pd.DataFrame(rows, columns=network.columns).iloc[:, ::-1].replace("on", " ON")
    expected = network.predict_proba(rows)
    assert module["predict_proba"](frame) == pytest.approx(expected)
    assert module["predict_proba"](frame.to_dict("records")) == pytest.approx(expected)
    assert module["predict_proba"](rows[0]) == pytest.approx(expected[:1])
    with pytest.raises(ValueError, match="a row needs 6 cells"):
        module["predict"]([[1, 2]])


@pytest.mark.parametrize(
    ("times", "cells", "numbers", "wrong"),
    [
        (
            [f"{day}.3.2021" for day in range(4, 24)],
            ["2021-03-06", "2021-03-06T13:00+01:00", pd.Timestamp("2021-03-03"), np.datetime64("2021-03-09", "ns"), 7],
            [2, 2.5, -1, 5, 7],
            "6.3.2021",
        ),
        ([f"{(20 + hour) % 24}:00" for hour in range(20)], ["21:30", "2:00:00"], [1.5, 6], "2021-03-06"),
    ],
)
def test_the_python_export_takes_iso_times_and_names_a_cell_that_it_cannot_read(times, cells, numbers, wrong, tmp_path):
    lines = [f"{time},{row % 7},{'ab'[row % 2]}" for row, time in enumerate(times)]
    (tmp_path / "log.csv").write_text("\n".join(["when,pay,class", *lines]))
    network, module = gaapp.TrainedNetwork(random_model(gaapp.load_dataset(tmp_path / "log.csv", numbers=["when"]))), {}
    exec(network.export("python"), module)
    expected = network.predict_proba([[number, 3] for number in numbers])
    assert module["predict_proba"]([[cell, 3] for cell in cells]) == pytest.approx(expected)
    with pytest.raises(ValueError, match=f"column 'when' has '{wrong}', but needs .* or a (date|time) like"):
        module["predict"]([wrong, 3])
    with pytest.raises(ValueError, match="column 'pay' has '38,328', but needs a number, written like"):
        module["predict"]([1, "38,328"])


def test_each_export_says_from_when_its_dates_count(tmp_path):
    lines = [f"2021-03-{day:02},{day % 7} kg,{'ab'[day % 2]}" for day in range(4, 30)]
    (tmp_path / "log.csv").write_text("\n".join(["when,mass,class", *lines]))
    network = gaapp.TrainedNetwork(random_model(gaapp.load_dataset(tmp_path / "log.csv", numbers=["when"])))
    units, module = {"when": "days since 2021-03-04", "mass": "kg"}, {}
    exec(network.export("python"), module)
    metadata = onnxruntime.InferenceSession(network.export("onnx")).get_modelmeta().custom_metadata_map
    assert module["UNITS"] == json.loads(metadata["units"]) == units
    assert '"when" is in "days since 2021-03-04".' in network.export("c")
    assert network.export_notes("c") == ["Give 'when' in days since 2021-03-04."]
    assert module["predict_proba"]([1, "5 kg"])[0] == pytest.approx(network.predict_proba(tmp_path / "log.csv")[1])
