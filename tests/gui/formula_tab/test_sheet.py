import pytest

from gaapp.gui.formula_tab.reading import read_sheet
from gaapp.gui.formula_tab.sheet import Sheet, sheet_of_file
from gaapp.gui.formula_tab.state import Misses
from gaapp.settings.reading import TableSettings

FILLED = Sheet.of_rows(("x", "y"), [("1", "3"), ("2", "5"), ("3", "7")])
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


def test_a_block_narrower_than_the_grid_goes_where_it_is_put():
    wide = FILLED.with_new_input().with_pasted(0, 1, "7\t8\n9\t10\n")
    assert wide.rows() == [("1", "7", "8"), ("2", "9", "10"), ("3", "", "7")]


def test_the_sheet_ends_at_its_last_filled_row():
    assert len(FILLED.with_cleared([(range(1, 9), range(2))])) == 1
    assert FILLED.without_rows([range(1), range(2, 4)]).rows() == [("2", "5")]


def test_a_table_loses_its_text_columns_aloud_and_keeps_its_faulty_cells(tmp_path):
    path = tmp_path / "planets.csv"
    path.write_text("planet,target,distance\nEarth,1.00,1\nMars,1.88,oops\nJupiter,11.9,5.2\nSaturn,29.5,9.5\n")
    sheet, words = sheet_of_file(path, TableSettings.of(), lambda share: None)
    assert sheet.names == ("distance", "target")
    assert sheet.rows()[:2] == [("1", "1.00"), ("oops", "1.88")]
    assert "'planet'" in words


def test_misses_are_found_by_grid_row_past_empty_rows():
    misses = Misses(rows=[0, 2, 3, 7], missed=(1, 3))
    assert [row for row in range(9) if row in misses] == [2, 7]


@pytest.mark.parametrize(
    ("cells", "faults", "output"),
    [
        (["7000", "2.5"], [], 2.5),
        (["7000", "−2"], [], -2),
        (["7000", str(10**20 + 1)], [], 10**20 + 1),
        (["", ""], [], 7001),
        (["7000", "inf"], [(7000, 1)], None),
        (["5", "6"], [(7000, 1), (5, 1)], None),
    ],
)
def test_a_long_sheet_is_read_as_carefully_as_a_short_one(cells, faults, output):
    numbers = tuple(map(str, range(10_001)))
    reading = read_sheet(Sheet(("x", "y"), (numbers, numbers)).with_cells(7000, 0, [cells]), repeats=False)
    assert [(fault.row, fault.column) for fault in reading.faults] == faults
    assert (reading.pairs and reading.pairs.pair(7000)[1]) == output


def test_a_file_of_typed_pairs_opens_as_it_does_on_the_command_line(tmp_path):
    (tmp_path / "pairs.txt").write_text("1=3\n2=5\n3=7\n")
    assert sheet_of_file(tmp_path / "pairs.txt", TableSettings(), lambda _: None)[0] == FILLED
