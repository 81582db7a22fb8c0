"""Answers stay beside their rows."""

import numpy as np
import openpyxl
import pytest

import gaapp
from gaapp.storage.sheets import csv_pieces


@pytest.fixture(scope="module")
def network():
    weights = np.arange(100.0)
    rows = {"weight": weights + 0.5, "h": weights % 3}
    return gaapp.train_network(rows, np.where(weights < 50, "light", "heavy"), generations=10, seed=0)


@pytest.mark.parametrize(
    ("contents", "answers"),
    [
        ("weight,h\n5,0\n,\n90,0\n6,0\n", ["light", None, "heavy", "light"]),
        ("weight,h\n,\n5,0\n\n# checked\n90,0\n\n,\n", [None, "light", None, None, "heavy"]),
        ("5,0\n\n90,0\n", ["light", None, "heavy"]),
        ('Trial 7\n\nweight,h,note\n5,0,"two\nlines"\n\n90,0,\n', ["light", None, "heavy"]),
        ("weight,h\r\r\n5,0\r\r\n90,0\r\r\n6,0\r\r\n", ["light", "heavy", "light"]),
        ("weight,h\n5,\n90,0\n", ["light", "heavy"]),
    ],
)
def test_an_empty_row_keeps_its_place_and_has_no_answer(network, write, contents, answers):
    found = network.classify(write(contents))
    assert found.labels.tolist() == answers
    assert np.isnan(found.probabilities[:, 0]).tolist() == [answer is None for answer in answers]
    assert [line == ",," for line in "".join(csv_pieces(*found.table())).splitlines()[1:]] == [
        answer is None for answer in answers
    ]


def test_in_a_workbook_too(network, tmp_path):
    book = openpyxl.Workbook()
    for row in (["weight", "h"], [5, 0], [], [90, 0]):
        book.active.append(row)
    book.save(tmp_path / "new.xlsx")
    assert network.predict(tmp_path / "new.xlsx").tolist() == ["light", None, "heavy"]


def test_a_row_of_missing_values_from_python_is_still_answered(network):
    assert network.predict({"weight": [np.nan], "h": [np.nan]})[0] in ("light", "heavy")


def test_training_has_no_use_for_them(load):
    dataset = load("a,class\n1.5,p\n,\n2.5,q\n")
    assert (len(dataset), dataset.unlabelled) == (2, 0)
