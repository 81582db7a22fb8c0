from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gaapp import InputError, load_dataset
from gaapp.data import limits
from gaapp.data.files import read_pasted, read_table
from gaapp.data.readers import assembly, delimited, text
from gaapp.data.readers.assembly import Assembly

CLEAN = """Größe,weight,colour,class
1.5,1234.25,red,ja
-2.25,15,dark blue,nö
0.5,,red,ja
30,7.5,dark blue,nö
4.75,8,red,nö
"""
VALUES = [[1.5, 1234.25, 1], [-2.25, 15, 0], [0.5, np.nan, 1], [30, 7.5, 0], [4.75, 8, 1]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, *ROWS = CLEAN.splitlines()


def each_line(change, clean=CLEAN):
    return "".join(f"{change(line)}\n" for line in clean.splitlines())


def quoted(line, quote='"'):
    return ",".join(f"{quote}{cell}{quote}" for cell in line.split(","))


def with_gap(line, width=0):
    return [(cell or "NA").ljust(width) for cell in line.split(",")]


SAVED = {
    "clean": CLEAN,
    "Excel in German": GERMAN.replace("\n", "\r\n"),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.25", '"1,234.25"'),
    "thousands spaces": GERMAN.replace("1234", "1\xa0234"),
    "separator hint": f"sep=;\n{GERMAN}",
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title and empty rows": f"Trial 7, second day\n\n{HEADER}\n\n" + "\n \n".join(ROWS) + "\n,,,\n\n",
    "title padded by Excel": f"Trial 7;;;\n;;;\n{GERMAN};;;\n",
    "export details": f"Exported by:,Ann\nRows:,5\n\n{CLEAN}",
    "group names": f"Body,,Looks,\n{CLEAN}",
    "units": "\n".join([HEADER, "cm,kg,,", *ROWS]),
    "units beside numbers": "\n".join([HEADER, *(row.replace(",", " cm,", 1) for row in ROWS)]),
    "totals and a source": f"{CLEAN}Total,1264.75,,\n\nSource: our own scales\n",
    "comments": f"# made on Monday\n{HEADER}\n{ROWS[0]}\n# checked\n" + "\n".join(ROWS[1:]),
    "numpy's header": f"# {CLEAN}",
    "header repeated": "\n".join([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "trailing separator": each_line(lambda line: f"{line},"),
    "trailing separator on rows only": "\n".join([HEADER, *(f"{row}," for row in ROWS)]),
    "margin": each_line(lambda line: f",{line}"),
    "stray spaces": CLEAN.replace(",", " , "),
    "all quoted": each_line(quoted),
    "single quotes": each_line(lambda line: quoted(line, "'")),
    "pandas": f",{HEADER}\n" + "".join(f"{index},{row}\n" for index, row in enumerate(ROWS)),
    "R's write.csv": f'"",{quoted(HEADER)}\n'
    + "".join(f'"{i + 1}",{",".join(with_gap(row))}\n' for i, row in enumerate(ROWS)),
    "R's write.table": quoted(HEADER).replace(",", " ")
    + "".join(f'\n"{i + 1}" {" ".join(with_gap(row))}' for i, row in enumerate(ROWS)).replace(
        "dark blue", '"dark blue"'
    ),
    "lined up with spaces": each_line(lambda line: "".join(with_gap(line, 12))),
    "lined up with tabs": each_line(
        lambda line: "".join(cell + "\t" * (1 + (len(cell) < 4)) for cell in with_gap(line))
    ),
}


def check(dataset):
    assert dataset.schema.names == ("Größe", "weight", "colour")
    assert dataset.columns[2].categories == ("dark blue", "red")
    assert_array_equal(dataset.values, VALUES)
    assert dataset.labels.tolist() == ["ja", "nö", "ja", "nö", "nö"]


@pytest.mark.parametrize("how", SAVED)
def test_a_table_is_the_same_however_it_was_saved(load, how):
    check(load(SAVED[how]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("how", ["clean", "Excel in German", "tabs"])
def test_and_in_each_usual_encoding(write, how, encoding):
    check(load_dataset(write(SAVED[how], encoding=encoding)))


@pytest.mark.parametrize("word", ["−1", "é", "漓币", "👩‍💻", "21 ℃"])
def test_a_lone_sign_in_utf8_is_not_taken_for_a_windows_code_page(load, word):
    assert load(f"a,b\n1,!\n2,{word}\n").classes == ("!", word)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["°C", "€", "$", "#", "% fat", "Äpfel"])
def test_the_first_character_does_not_decide_the_encoding(write, encoding, name):
    assert read_table(write(f"{name},Größe\n1,2\n2,4\n3,7\n", encoding=encoding)).names == (name, "Größe")


def test_the_whole_file_decides_its_encoding(write, load):
    rows = f"1,{'a' * 100_000}\n" * 90
    assert read_table(write(f"x,word\n{rows}2,né\n", encoding="cp1252")).columns[1].text(90) == "né"
    assert load("# encoding: cp1252\na,b\n1,!\n2,né\n").classes == ("!", "né")


def test_other_encodings_can_be_named(write):
    path = write("a,b\n1,да\n2,нет\n", encoding="cp1251")
    assert load_dataset(path, encoding="cp1251").classes == ("да", "нет")


def test_what_is_skipped_is_said(load):
    assert "Skipped lines 7, 9" in load(SAVED["totals and a source"]).notes[0]


@pytest.mark.parametrize(
    ("contents", "rows", "names"),
    [
        ("\n".join(ROWS), 5, ("x1", "x2", "x3")),
        ("Trial 7\n" + "\n".join(ROWS), 5, ("x1", "x2", "x3")),
        ("1,5 2,5 a\n3,5 4,25 b\n", 2, ("x1", "x2")),
        ("low,red,yes\nlow,blue,no\nhigh,red,no\nhigh,blue,yes\n", 4, ("x1", "x2")),
        ("size,colour,bought\nlow,red,yes\nlow,blue,no\nhigh,red,no\nhigh,blue,yes\n", 4, ("size", "colour")),
        ("0,1,2\n0.5,2.5,1\n0.25,3.5,0\n0.5,1.5,0\n", 3, ("0", "1")),
        ("400,410,class\n0.5,2.5,a\n0.25,3.5,b\n", 2, ("400", "410")),
        ("a,a,,class\n1,2,3,p\n4,5,6,q\n", 2, ("a", "a (2)", "x3")),
        ('"two\nlines","say ""b""",class\n1,2,p\n4,5,q\n', 2, ("two\nlines", 'say "b"')),
        ("?,red,yes\n2.5,blue,no\n3.5,red,no\n1.5,blue,yes\n", 4, ("x1", "x2")),
    ],
)
def test_the_header_is_told_from_the_rows(load, contents, rows, names):
    dataset = load(contents)
    assert (len(dataset), dataset.schema.names) == (rows, names)


def test_a_heading_of_two_words_may_stand_over_a_lone_cell():
    assert read_pasted("mass (kg)\n5\n").names == ("mass (kg)",)


def test_the_user_can_overrule_the_header_and_the_separator(load):
    assert load("7:8:9\n1.5:2:0\n3.5:4:1\n", separator=":", header_row=1).schema.names == ("7", "8")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not a table"),
        (b"\x1f\x8b\x08\0", "compressed"),
        ('{"format": "x"}', "not a table"),
        (CLEAN.replace("15,", ""), "line 3: this row has 3 cells, but the others have 4"),
        (CLEAN.replace("1234.25,", ""), "line 2: this row has 3 cells"),
        (CLEAN.replace("15,", "15,16,"), "line 3: this row has 5 cells"),
        (CLEAN[:-8], "line 6: this row has 2 cells"),
        (CLEAN.replace("class", "class,extra"), "line 1: the header has 5 names"),
        (CLEAN.replace("15", "fifteen"), "line 3: 'fifteen' in column 'weight' is not a number"),
        (CLEAN.replace("1234.25", "heavy"), "line 2: 'heavy' in column 'weight'"),
        (CLEAN.replace("15", "inf"), "line 3: column 'weight' is infinite"),
        (CLEAN.replace("15,dark", '15,"dark'), "line 3: a cell opens with the quote"),
        (CLEAN.replace("nö", "ja"), "only one class, 'ja'"),
        ("a;class\n1,234;p\n5,678;q\n", "line 2: 1,234 is ambiguous"),
        ("a;class\n1.234;p\n5.678;q\n", "Set the decimal mark"),
        (GERMAN.replace("7,5", "7.5"), "line 5: 7.5 has another decimal mark"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_place(refusal, contents, message):
    assert message in refusal(contents)


@pytest.mark.parametrize(("decimal", "number"), [(",", 1.234), (".", 1234)])
def test_the_decimal_mark_settles_an_ambiguous_number(load, decimal, number):
    assert load("a;class\n1,234;p\n5,678;q\n", decimal=decimal).values[0, 0] == number


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path, message in ((tmp_path / "gone.csv", "gone.csv: there is no such file"), (tmp_path, "this is a folder")):
        with pytest.raises(InputError, match=message):
            load_dataset(path)


@pytest.mark.parametrize("what", ["rows", "columns", "classes", "cells", "bytes"])
def test_past_a_limit_it_refuses(refusal, monkeypatch, what):
    monkeypatch.setitem(limits.LIMITS, what, 1)
    assert f"more {what} than the limit of 1" in refusal(CLEAN)


def test_small_tables_keep_their_digits():
    table = read_pasted("n\tpower\n50\t717897987691852588770249\n−3\t2,50\n")
    assert table.columns[0].exact() == [50, -3]
    assert [str(number) for number in table.columns[1].exact()] == ["717897987691852588770249", str(Decimal("2.50"))]


class TestLargeFiles:
    """Batches are made tiny, so that a small file takes the way of a large one."""

    @pytest.fixture(autouse=True)
    def tiny_batches(self, monkeypatch):
        for module, name in ((text, "SMALL_BYTES"), (text, "_HEAD_CHARACTERS"), (delimited, "CHUNK_CELLS")):
            monkeypatch.setattr(module, name, 275)
        monkeypatch.setattr(assembly, "BATCH_CELLS", 1)

    @pytest.fixture
    def batches(self, monkeypatch):
        """The batches that were gone through row by row."""
        seen, rows = [], Assembly._rows
        monkeypatch.setattr(Assembly, "_rows", lambda *given, **named: seen.append(1) or rows(*given, **named))
        return seen

    numbers = np.random.default_rng(0).integers(-999, 999, (400, 2)) / 8
    labels = np.tile(["01", "02"], 200)

    def lines(self):
        return ["a,b,class", *(f"{a},{b},{name}" for (a, b), name in zip(self.numbers, self.labels, strict=True))]

    @pytest.mark.parametrize("marks", [",.", ";,", " .", "\t,"])
    def test_give_the_same_cells_through_pandas(self, load, marks, batches):
        dataset = load("\n".join(self.lines()).translate(str.maketrans(",.", marks)))
        assert_array_equal(dataset.values, self.numbers)
        assert_array_equal(dataset.labels, self.labels)
        assert len(batches) == 1, "only the head is read row by row"

    @pytest.mark.parametrize(
        ("cells", "last"), [(["1.5", "#N/A"], np.nan), (["1.5", '"1,234.5"'], 1234.5), (["2", "3", "4", "5more"], 3)]
    )
    def test_stay_quick_with_what_pandas_takes_for_no_number(self, load, batches, cells, last):
        dataset = load(
            "\n".join(f"{cell},{line}" for cell, line in zip(["c", *cells * 200], self.lines(), strict=False))
        )
        assert_array_equal(dataset.values[[199, 399], 0], [last, last])
        assert len(batches) == 1

    def test_read_every_number_exactly(self, write):
        rng = np.random.default_rng(0)
        typed = ["0.000000000000002482347066", *map(str, rng.normal(size=399) * 10.0 ** rng.integers(-30, 30, 399))]
        table = read_table(write("".join(f"{cell},{n % 2}\n" for n, cell in enumerate(typed))))
        assert table.columns[0].numbers.tolist() == [float(cell) for cell in typed]

    @pytest.mark.parametrize("separator", [",", " "])
    @pytest.mark.parametrize(
        ("line", "extra"),
        [(402, "Total,1,2"), (402, "Source: a, b, c, d, e"), (300, "# checked"), (300, "a,b,class"), (300, "  ")],
    )
    def test_skip_what_is_no_row(self, load, line, extra, separator):
        lines = ["Trial", *self.lines()]
        lines.insert(line, extra)
        dataset = load("\n".join(f" {line}" for line in lines).replace(",", separator))
        assert_array_equal(dataset.values, self.numbers)

    def test_count_the_lines_of_a_cell_that_has_several(self, refusal):
        lines = self.lines()
        lines[250], lines[300] = '1,2,"two\nlines"', "1,oops,01"
        assert "line 302: 'oops'" in refusal("\n".join(lines))

    def test_keep_the_spelling_of_numbered_classes_after_named_ones(self, load):
        lines = [line if number > 200 else f"{line}x" for number, line in enumerate(self.lines()[1:], 1)]
        assert load("\n".join(lines)).class_sizes == {"01": 100, "01x": 100, "02": 100, "02x": 100}

    def test_take_a_late_blank_before_a_quote(self, load):
        lines = self.lines()
        lines[200] = '1,2, "02"'
        assert load("\n".join(lines)).classes == ("01", "02")

    def test_take_gaps_empty_rows_and_late_accents(self, write):
        lines = self.lines()
        lines[150], lines[200], lines[300], lines[350] = "?,1.5,01", ",,", "1,2,", "1,2,né"
        dataset = load_dataset(write("\n".join(lines), encoding="cp1252"))
        assert dataset.class_sizes == {"01": 201, "02": 196, "né": 1}
        assert dataset.unlabelled == 1
        assert_array_equal(dataset.values[149], [np.nan, 1.5])

    @pytest.mark.parametrize("fault", ["1.5,01", "1.5,2,3,01", "1,2,3,4,5", "1.5,oops,01", "1.5,True,01", '1.5,2,"01'])
    @pytest.mark.parametrize("line", [208, 209, 210, 211])
    def test_name_the_line_of_a_fault(self, refusal, fault, line):
        lines = self.lines()
        lines[100], lines[line - 1] = "", fault
        assert f"line {line}:" in refusal("\n".join(lines))

    def test_report_progress_and_can_be_cancelled(self, write):
        shares = []

        def cancel_half_way(share):
            shares.append(share)
            if len(shares) == 3:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            read_table(write("\n".join(self.lines())), None, cancel_half_way)
        assert 0 < min(shares) <= max(shares) <= 1
