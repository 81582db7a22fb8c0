"""Single precision, spreadsheets and equations, each really worked out, and columns that a network ignores."""

import ctypes
import io
import math
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import openpyxl
import pandas as pd
import pytest

import gaapp
from gaapp.data.arrays import as_dataset
from gaapp.errors import InputError
from tests.network.handmade import as_grown, blobs, random_model
from tests.storage.test_network_exports import CASES


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    columns = {
        "id no": rng.normal(size=200),
        "year": rng.integers(1970, 1983, 200),
        "sin(mass)": rng.lognormal(0, 2, 200),
    }
    return pd.DataFrame(columns | {"place": rng.choice(["Dream", 'the "Reef"', "7"], 200), "hue": ["a", "b"] * 100})


@pytest.fixture(scope="module", params=["two classes", "three classes", "number", "layers"])
def network(request, frame):
    """It ignores the first and the last column, unless it has layers."""
    if request.param == "number":
        model = gaapp.train_network(frame, 5000 + frame["id no"] * 3, method="hybrid", generations=1).model
    else:
        classes = ["no", "yes"] if request.param == "two classes" else ["=1+1", 'a "b"', "c"]
        model = random_model(as_dataset(frame, np.resize(classes, 200)), scaling="robust", threshold=0.4)
        model = replace(model, class_weights=None if len(classes) == 2 else np.array([1, 0.4, 2]))
    return gaapp.TrainedNetwork(model if request.param == "layers" else as_grown(model, [0, 4]))


def numbers_of(network, rows):
    return network.predict(rows)[:, None] if network.task == "regression" else network.predict_proba(rows)


def test_onnx_in_single_precision_has_no_doubles_and_gives_nearly_the_same(network, frame, tmp_path):
    for name in ("network.F32.onnx", "f32.onnx"):
        network.save(tmp_path / name)
    single, double = (
        {each.data_type for each in onnx.load(tmp_path / name).graph.initializer}
        for name in ("network.F32.onnx", "f32.onnx")
    )
    assert single == {onnx.TensorProto.FLOAT, onnx.TensorProto.INT64} and onnx.TensorProto.DOUBLE in double
    onnx.checker.check_model(tmp_path / "network.F32.onnx", full_check=True)
    feeds = {"numbers": frame.iloc[:, :3].to_numpy(np.float32), "categories": frame.iloc[:, 3:].to_numpy()}
    *labels, numbers = onnxruntime.InferenceSession(tmp_path / "network.F32.onnx").run(None, feeds)
    assert numbers.reshape(len(frame), -1) == pytest.approx(numbers_of(network, frame), abs=2e-3)
    if network.task != "regression":
        assert network.classes[labels[0]].tolist() == network.predict(frame).tolist()


def test_single_precision_has_no_doubles_and_gives_nearly_the_same(network, frame, tmp_path):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    network.save(tmp_path / "network.h")
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wdouble-promotion", "-Wfloat-conversion", "-Werror"]
    (tmp_path / "idle.c").write_text('#include "network.h"\n#include "network.h"\n')
    kind, call = ("float", "cells") if network.task == "regression" else ("int", "cells, chances")
    (tmp_path / "user.c").write_text(f"""#include "network.h"
        const char *name(int column) {{ return network_columns[column]; }}
        float category(int column, const char *text) {{ return network_category(column, text); }}
        {kind} predict(float *cells, float *chances) {{ (void)chances; return network_predict({call}); }}
    """)
    command = ["cc", *strict, "-shared", "-fPIC", "idle.c", "user.c", "-o", "network.so", "-lm"]
    subprocess.run(command, cwd=tmp_path, check=True)
    library = ctypes.CDLL(str(tmp_path / "network.so"))
    library.category.restype = library.predict.restype = ctypes.c_float
    library.name.restype = ctypes.c_char_p
    assert [library.name(column).decode() for column in range(5)] == list(frame)
    for row, expected in zip(frame.to_numpy()[:40], numbers_of(network, frame), strict=False):
        texts = [library.category(column, row[column].encode()) for column in (3, 4)]
        chances = np.zeros(len(expected), np.float32)
        number = library.predict(np.array([*row[:3], *texts], np.float32).ctypes, chances.ctypes)
        assert ([number] if network.task == "regression" else chances) == pytest.approx(expected, abs=2e-3)


class Sheet(dict):
    """Works out one row of a workbook, as a spreadsheet program would."""

    def __init__(self, workbook, cells, in_percent=()):
        headings, formulas = openpyxl.load_workbook(io.BytesIO(workbook)).active["1:2"]
        self.places = {heading.value: heading.column_letter for heading in headings}
        self.formulas = {cell.column_letter: cell.value for cell in formulas}
        self.formats = {self.places[name]: "P0" for name in in_percent}
        self.update({self.places[name]: cell for name, cell in cells.items()})

    def __missing__(self, letter):
        def translated(found):
            if found[1]:
                return f"Text({found[1][1:-1].replace(chr(34) * 2, chr(34))!r})"
            if found[4]:
                return f"sheet.formats.get({found[4]!r}, Text('G'))"
            if found[2]:
                return f"sheet.span({found[2]!r}, {found[3]!r})" if found[3] else f"sheet[{found[2]!r}]"
            return {"=": "==", "<>": "!=", "^": "**", "&": "+"}.get(found[0], found[0])

        pattern = r'("(?:[^"]|"")*")|\b([A-Z]+)2\b(?::([A-Z]+)2)?|CELL\("format",([A-Z]+)2\)|<>|[=^&]'
        self[letter] = eval(re.sub(pattern, translated, self.formulas[letter][1:]), FUNCTIONS | {"sheet": self})
        return self[letter]

    def span(self, first, last):
        letters = list(self.places.values())
        cells = [self[letter] for letter in letters[letters.index(first) : letters.index(last) + 1]]
        return cells if first == "A" else np.array(cells)


class Text(str):
    def __eq__(self, other):
        return self.lower() == str(other).lower()


FUNCTIONS = {
    "Text": Text,
    "IF": lambda test, then, otherwise: then if test else otherwise,
    "IFERROR": lambda value, otherwise: value,
    "ISLOGICAL": lambda cell: isinstance(cell, bool),
    "SUBSTITUTE": lambda cell, old, new: (cell or "").replace(old, new),
    "LEFT": lambda text: text[0],
    "NA": lambda: math.nan,
    "COUNTA": lambda cells: sum(cell is not None for cell in cells),
    "ISNUMBER": lambda cell: isinstance(cell, int | float),
    "FIND": lambda part, whole: whole.find(part) if part in whole else None,
    "TRIM": lambda cell: Text("" if cell is None else str(int(cell) if isinstance(cell, bool) else cell).strip()),
    "LOWER": str.lower,
    "MAX": lambda *values: np.max(values),
    "MIN": min,
    "MEDIAN": lambda *values: np.median(values),
    "SUM": np.sum,
    "MATCH": lambda value, values, exactly: 1 + list(values).index(value),
    "CHOOSE": lambda place, *options: str(options[place - 1]),
    **{"EXP": np.exp, "SIN": np.sin, "TANH": np.tanh, "ASINH": np.arcsinh},
    **{"ABS": abs, "ROUND": round, "MOD": np.mod, "TRUE": True, "FALSE": False},
}


def test_a_spreadsheet_gives_what_gaapp_gives(network, frame, monkeypatch):
    monkeypatch.setattr("gaapp.storage.network_excel._MOST_ROWS", 1)
    workbook, rows = network.export("excel"), frame[:6].to_dict("records")
    rows += [
        rows[0] | {"year": "NA", "place": "Mars"},
        rows[1] | {"year": None, "place": " DREAM"},
        rows[2] | {"place": 7},
    ]
    for row in rows:
        sheet = Sheet(workbook, row)
        names = [f"chance of {name}" for name in network.classes] or ["prediction"]
        assert [sheet[sheet.places[name]] for name in names] == pytest.approx(numbers_of(network, row)[0], abs=1e-9)
        assert network.task == "regression" or sheet[sheet.places["prediction"]] == network.predict(row)[0]
    sheet = Sheet(workbook, rows[0] | {"year": "soon"})
    assert math.isnan(sheet[sheet.places["scaled year"]])


def test_a_spreadsheet_holds_the_network_that_hybrid_gives_by_default():
    network = gaapp.train_network(*blobs(), method="hybrid", generations=1)
    network.check_export("excel")
    assert network.layers[1] == 288


def test_a_spreadsheet_marks_its_columns_and_offers_the_categories_that_a_list_can_hold():
    rows = {"steel": ["S235", "A&B"] * 10, "site": ["Rome, Italy", "Oslo"] * 10, "span": np.linspace(1, 2, 20)}
    model = random_model(as_dataset(pd.DataFrame(rows), ["a", "a", "b", "b"] * 5))
    sheet = openpyxl.load_workbook(io.BytesIO(gaapp.TrainedNetwork(model).export("excel"))).active
    (offer,) = sheet.data_validations.dataValidation
    assert (str(offer.sqref), offer.formula1) == ("A2:A1048576", '"A&B,S235"')
    assert [cell.value for cell in sheet[1] if cell.fill.patternType] == ["prediction", "chance of a", "chance of b"]
    assert [cell.value for cell in sheet[1] if cell.font.bold][:4] == ["steel", "site", "span", "prediction"]


def test_a_spreadsheet_reads_cells_as_pasting_leaves_them(tmp_path, monkeypatch):
    monkeypatch.setattr("gaapp.storage.network_excel._MOST_ROWS", 1)
    rng = np.random.default_rng(0)
    columns = {
        "member": rng.choice(["True", "False"], 60),
        "zone": rng.choice(["007", "010", "A12"], 60),
        "ride": rng.choice(["Bus; E Bike", "Bus", "Car;E Bike", "Car", "Car;Bus"], 60),
        "share": [f"{number}%" for number in rng.integers(2, 99, 60)],
        "sold": [f"2021-03-{day:02}" for day in rng.integers(1, 30, 60)],
        "at": [f"{minute // 60 % 24:02}:{minute % 60:02}" for minute in range(1380, 1500, 2)],
        "label": ["a", "b"] * 30,
    }
    pd.DataFrame(columns).to_csv(tmp_path / "rides.csv", index=False)
    dataset = gaapp.load_dataset(tmp_path / "rides.csv", numbers=["sold", "at"])
    network = gaapp.TrainedNetwork(random_model(dataset))
    assert len(network.columns) == 8

    typed = {
        "member": "True",
        "zone": "007",
        "ride": "Car; E Bike",
        "share": "40%",
        "sold": "2021-03-09",
        "at": "00:30",
    }
    pasted = typed | {"member": True, "zone": 7, "share": 0.4, "sold": 44264, "at": 0.5 / 24, "label": None}
    others = {"member": "False", "zone": "A12", "ride": "Bus", "share": 40}
    for row, cells, in_percent in [
        (typed, pasted, ["share"]),
        (typed | others, pasted | others | {"member": False}, []),
    ]:
        sheet = Sheet(network.export("excel"), cells, in_percent)
        assert sheet[sheet.places["chance of a"]] == pytest.approx(network.predict_proba(row)[0, 0], abs=1e-9)


def test_the_equations_say_what_stands_in_for_a_missing_cell(network, frame):
    fills = dict(re.findall(r"\[([^]]*)\] as (\S+)[,.]", network.equations))
    row = frame.iloc[0].to_dict()
    for name in ("year", "sin(mass)"):
        expected = numbers_of(network, row | {name: None})
        assert numbers_of(network, row | {name: float(fills[name])}) == pytest.approx(expected, abs=1e-4)


def test_the_equations_give_what_gaapp_gives(network, frame):
    equations = network.equations.partition("\n\n")[0].splitlines()
    assert ("[id no]" in network.equations) == (not network.ignored)
    for row, expected in zip(frame[:20].to_dict("records"), numbers_of(network, frame), strict=False):
        cells = row | {f"{name} = {value}": row[name] == value for name in ("place", "hue") for value in frame[name]}
        known = {"cells": cells, "exp": math.exp, "sin": math.sin, "tanh": math.tanh, "asinh": math.asinh}
        outputs = []
        for name, right in (equation.split(" = ", 1) for equation in equations):
            known[name] = eval(
                re.sub(r"\[(.*?)\]", lambda found: f"cells[{found[1]!r}]", right).replace("^", "**"), known
            )
            outputs += [known[name]] * name.endswith("]")
        if network.task == "regression":
            outputs = np.clip(outputs, *map(float, re.search(r"between (\S+) and (\S+)\.", network.equations).groups()))
        logits = np.array(outputs if len(outputs) > 1 else [0, *outputs])
        odds = np.exp(logits - logits.max())
        assert (outputs if network.task == "regression" else odds / odds.sum()) == pytest.approx(expected, abs=3e-3)


def test_ignored_columns_may_be_absent_by_name(frame, tmp_path):
    network = gaapp.TrainedNetwork(as_grown(random_model(as_dataset(frame, [0, 1] * 100)), [0, 4]))
    narrow, expected, module = frame[["place", "sin(mass)", "year"]], network.predict_proba(frame), {}
    assert network.ignored == ("id no", "hue")
    narrow.to_csv(tmp_path / "rows.csv", index=False)
    exec(network.export("python"), module)
    for rows in (narrow, narrow.to_dict("records")):
        assert network.predict_proba(rows) == pytest.approx(expected)
        assert module["predict_proba"](rows) == pytest.approx(expected)
    assert network.predict_proba(tmp_path / "rows.csv") == pytest.approx(expected)
    assert network.predict_proba(narrow.iloc[0]) == pytest.approx(expected[:1])
    assert "indices: 0, 4" in network.export("c")
    with pytest.raises(InputError, match="the column 'year' is missing"):
        network.predict(frame.drop(columns="year"))


@pytest.mark.parametrize(
    ("form", "model", "reason"),
    [
        ("nn", lambda: as_grown(random_model(as_dataset(*blobs()))), "cannot hold a grown network.*method hybrid"),
        ("c32", lambda: CASES["zscore"]()[0], r"single precision cannot tell the values of '\*/ x /\*' apart.*\.c"),
        ("onnx32", lambda: CASES["zscore"]()[0], r"single precision cannot tell.*\.onnx, in double"),
        ("excel", lambda: random_model(as_dataset(*blobs()), hidden=(500,)), "8,192 characters.*max_size"),
        ("equations", lambda: CASES["energy"]()[0], "cannot hold energy scaling.*robust"),
    ],
)
def test_a_format_that_cannot_hold_a_network_gives_the_reason_and_the_remedy(form, model, reason):
    network = gaapp.TrainedNetwork(model())
    for attempt in (network.check_export, network.export):
        with pytest.raises(InputError, match=reason):
            attempt(form)
