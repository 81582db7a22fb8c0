import numpy as np
import pytest

from gaapp.api.formula import load_pairs
from gaapp.api.sheet import Sheet, read_sheet, sheet_of_file
from gaapp.data.cells import Cells
from gaapp.data.editing import with_cleared, without_rows
from gaapp.errors import InputError
from gaapp.formula.given import given_pairs
from gaapp.formula.typed import typed_cells
from gaapp.gui.formula_tab.state import Misses
from gaapp.settings.reading import TableSettings


def typed(*rows, sheet=None, top=0):
    return (sheet or Sheet()).with_cells(top, 0, [typed_cells(column) for column in zip(*rows, strict=True)])


def marks(sheet):
    reading = read_sheet(sheet)
    cells = [(row, column) for row in range(len(sheet)) for column in range(sheet.width)]
    return {cell: reading.mark(*cell)[0] for cell in cells if reading.mark(*cell)}


FILLED = typed(("1", "3"), ("2", "5"), ("3", "7"))
TWO_PAIRS = [("4", "9"), ("-5", "11")]


@pytest.mark.parametrize("text", ["4=9, -5=11", "4 -> 9\n−5 → 11", "4, 9\n-5, 11\n", "4\t9\r\n-5\t11\r\n"])
def test_pairs_pasted_at_the_top_replace_the_old_ones_and_lower_down_join_them(text):
    assert FILLED.with_pasted(0, 0, text).rows() == TWO_PAIRS
    assert FILLED.with_pasted(3, 1, text).rows() == FILLED.rows() + TWO_PAIRS


def test_a_pasted_list_is_a_sequence():
    assert Sheet().with_pasted(0, 0, "1, 1, 2, 3").rows() == [("1", "1"), ("2", "1"), ("3", "2"), ("4", "3")]
    assert Sheet().with_pasted(0, 0, "5\n8\n13").rows() == [("1", "5"), ("2", "8"), ("3", "13")]


def test_one_column_pasted_beside_others_fills_only_that_column():
    assert FILLED.with_pasted(0, 1, "10\n20\n30\n").rows() == [("1", "10"), ("2", "20"), ("3", "30")]


def test_a_pasted_table_brings_its_names_and_its_decimal_commas():
    sheet = FILLED.with_pasted(0, 0, "mass (kg)\tE\tforce\n1,5\t2\t3\n2,25\t4\t9\n")
    assert sheet.names == ("mass (kg)", "E", "force")
    assert sheet.rows() == [("1.5", "2", "3"), ("2.25", "4", "9")]


def test_a_pasted_column_that_is_no_input_stays_in_the_grid():
    sheet = FILLED.with_pasted(0, 0, "planet\ta\tT\nEarth\t1\t1\nMars\t1.52\t1.88\nJupiter\t5.2\t11.9")
    assert (sheet.names, read_sheet(sheet).pairs.names) == (("planet", "a", "T"), ("a",))


def test_a_block_narrower_than_the_grid_goes_where_it_is_put():
    wide = FILLED.with_new_input().with_pasted(0, 1, "7\t8\n9\t10\n")
    assert wide.rows() == [("1", "7", "8"), ("2", "9", "10"), ("3", "", "7")]


def test_the_sheet_ends_at_its_last_filled_row():
    assert len(FILLED.edited_by(lambda table: with_cleared(table, range(1, 9), range(2)))) == 1
    assert FILLED.edited_by(lambda table: without_rows(table, np.array([0, 2, 3]))).rows() == [("2", "5")]


def test_a_table_loses_its_text_columns_aloud_and_keeps_its_faulty_cells(tmp_path):
    path = tmp_path / "planets.csv"
    path.write_text("planet,target,distance\nEarth,1.00,1\nMars,1.88,oops\nJupiter,11.9,5.2\nSaturn,29.5,9.5\n")
    sheet, words = sheet_of_file(path, TableSettings.of(), lambda share: None)
    assert sheet.names == ("distance", "target")
    assert sheet.rows()[:2] == [("1", "1.00"), ("oops", "1.88")]
    assert "'planet'" in words


def test_misses_are_found_by_cell_past_empty_rows():
    misses = Misses(np.array([[0, 1], [2, 1], [2, 2], [7, 1]]), missed=(2, 3))
    assert [(row, column) for row in range(9) for column in range(3) if (row, column) in misses] == [(2, 2), (7, 1)]


def test_a_grid_skips_empty_rows_and_takes_numbers_as_people_type_them():
    sheet = typed(("1", "1,5"), ("", " "), ("− 2", "1/4"), ("3", "2×10^3"))
    pairs = read_sheet(sheet).pairs
    assert (pairs.inputs[:, 0].tolist(), pairs.outputs.tolist(), pairs.notes) == ([1, -2, 3], [1.5, 0.25, 2000], ())
    assert sheet.text(2, 1) == "1/4"
    assert not marks(sheet)


def test_every_fault_in_a_grid_is_marked():
    sheet = typed(("1", "3"), ("", ""), ("2", "NA"), ("one", "1e999"), ("1", "1,000"))
    assert read_sheet(sheet).pairs is None
    assert marks(sheet) == {(2, 1): "warning", (3, 0): "danger", (3, 1): "danger", (4, 1): "danger"}
    assert "1,000 is ambiguous" in read_sheet(sheet).mark(4, 1)[1]


def test_a_name_cannot_be_used_twice():
    with pytest.raises(InputError, match="'y' already"):
        FILLED.with_name(0, "y")


@pytest.mark.parametrize(
    ("cells", "output"),
    [(["7000", "2.5"], 2.5), (["7000", "−2"], -2), (["7000", str(10**20 + 1)], 10**20 + 1), (["", ""], 7001)],
)
def test_a_long_sheet_is_read_as_carefully_as_a_short_one(cells, output):
    numbers = Cells(np.arange(10_001.0))
    sheet = typed(cells, sheet=Sheet(columns=(numbers, numbers)), top=7000)
    assert read_sheet(sheet).pairs.pair(7000)[1] == output
    assert sum(len(column.words) for column in sheet.columns) == 2  # the other numbers never became text


def test_a_file_of_typed_pairs_opens_as_it_does_on_the_command_line(tmp_path):
    (tmp_path / "pairs.txt").write_text("1=3\n2=5\n3=7\n")
    sheet, _ = sheet_of_file(tmp_path / "pairs.txt", TableSettings(), lambda _: None)
    assert read_sheet(sheet).pairs == given_pairs([1, 2, 3], [3, 5, 7])


@pytest.mark.parametrize(
    "text",
    [
        "No;t (s);v;sd\n1;1;1,50;0,1\n2;2;3,00;0,2\n3;4;;0,1\n4;5;7,50;0,3\n",
        "Trial 1,Trial 2,S,output\n1,2,3,4\n2,3,5,9\n",
        "S,Trial 1,Trial 2\n1,2.1,1.9\n2,4.2,\n3,5.9,6.1\n",
        "heat,at,lid\n80.0,14:00,on\n70.5,14:05,on\n75.0,14:00,off\n60.2,14:10,off\n",
        "length,price\n2 m,$3.50\n4 m,$7.00\n5 m,$8.75\n",
        "1\n4\n9\n",
    ],
)
def test_a_file_gives_the_same_pairs_in_the_grid_as_elsewhere(text, tmp_path):
    (path := tmp_path / "table.csv").write_text(text)
    sheet, _ = sheet_of_file(path, TableSettings(), lambda _: None)
    assert read_sheet(sheet).pairs == load_pairs(path)


@pytest.mark.parametrize(("output", "marked"), [("?", {}), ("NA", {(3, 1): "warning"})])
def test_a_question_is_no_missing_output(output, marked):
    sheet = typed(("7", output), sheet=FILLED, top=3)
    pairs = read_sheet(sheet).pairs
    assert (len(pairs), bool(pairs.notes), marks(sheet)) == (3, bool(marked), marked)
