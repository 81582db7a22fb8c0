import csv
import io

import pytest

from gaapp.storage.sheets import csv_pieces, write_csv


def csv_text(header, rows):
    return "".join(csv_pieces(header, rows))


def read_back(cell):
    (header, _), (value, _) = csv.reader(io.StringIO(csv_text([cell, "n"], [[cell, 1]]), newline=""))
    assert header == value
    return value


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "-ve", "-1\n=2"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    assert read_back(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["-1", "+1", "-", "+", "-1.5e3", "01", "NA", "<=50K", 'a "b", c', "a\nb", "a\rb", "Größe"]
)
def test_other_text_comes_back_as_typed(text):
    assert read_back(text) == text


def test_numbers_are_written_in_full_and_none_is_empty():
    assert csv_text(["a", "b", "c"], [[-1 / 3, None, -(3**50)]]).split() == ["a,b,c", f"-0.3333333333333333,,-{3**50}"]


def test_a_long_file_with_accents_is_marked_for_excel(tmp_path):
    write_csv(tmp_path / "long.csv", ["Größe"], ([row] for row in range(2500)))
    assert (tmp_path / "long.csv").read_text("utf-8").split() == ["\ufeffGröße", *map(str, range(2500))]


@pytest.mark.parametrize(
    ("text", "line"),
    [("a;=1+1", '"a;\'=1+1"'), ("a\t=1+1", '"a\t=1+1"'), ("Bus;-2;Bike", '"Bus;-2;Bike"'), ("a=1", "a=1")],
)
def test_no_formula_appears_where_a_spreadsheet_splits_at_another_sign(text, line):
    assert csv_text(["name"], [[text]]) == f"name\n{line}\n"
