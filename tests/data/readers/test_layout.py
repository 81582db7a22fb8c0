import pytest

from gaapp import InputError
from gaapp.api.formula import load_pairs
from gaapp.data.files import read_pasted
from gaapp.data.units import split_heading

ROWS = [f"{'ab'[n % 2]},{n % 7}.5,{n * 37 % 101},{n % 5}.25" for n in range(12)]
NAMES = ("length", "mass", "depth")


def sheet(above=("kind,length,mass,depth",), below=(), margin=""):
    return "\n".join(margin + line for line in (*above, *ROWS, *below))


@pytest.mark.parametrize(
    "contents",
    [
        sheet(below=["Mean,3,50,2", "Std. dev.,1,9,1", "Max,6.5,99,4.25"]),
        sheet(below=[",42,600,Total"]),
        sheet(below=["Source: our lab,,,"], margin=",,"),
        sheet(above=["kind,size,,", ",length,mass,depth"]),
    ],
)
def test_summaries_sources_and_groups_are_no_rows(load, contents):
    dataset = load(contents)
    assert (dataset.schema.names, dataset.class_sizes, dataset.unlabelled) == (NAMES, {"a": 6, "b": 6}, 0)
    assert dataset.notes[0].startswith(("Skipped", "The header has 2 rows"))


def test_numbers_in_step_are_a_header(load):
    dataset = load(sheet(above=["wood,400,410,420"]))
    assert (dataset.schema.names, dataset.classes) == (("400", "410", "420"), ("a", "b"))


def test_but_not_beside_a_class_that_comes_again(load):
    assert len(load(sheet(above=["a,400,410,420"]))) == 13


def test_a_short_line_of_counts_and_class_names_is_skipped(load):
    dataset = load("\n".join(["12,9,ill,well", *(f"{'1.5,' * 9}{n % 2}" for n in range(12))]))
    assert (len(dataset), len(dataset.columns)) == (12, 9)


def test_a_legend_beside_the_table_is_left_out(load):
    beside = [",,code,meaning", ",,1,small", ",,2,big", *[",,,"] * 10]
    dataset = load("\n".join(map("".join, zip(sheet().split("\n"), beside, strict=True))))
    assert (dataset.schema.names, len(dataset)) == (NAMES, 12)
    assert dataset.ignored == {"code": "beside the table", "meaning": "beside the table"}


def test_two_columns_with_a_stray_word_are_no_named_rows(refusal):
    assert "line 3: 'five' in column 'size'" in refusal("class,size\n1,3\n2,five\n1,7\n")


def test_a_short_first_row_of_a_known_class_is_no_title(refusal):
    assert "line 1: this row has 2 cells" in refusal("x,2\ny,4,5\nx,6,7\ny,8,9\n")


@pytest.mark.parametrize(
    ("above", "names"),
    [
        (["kind,Q1,Q2,Depth", "Kind,How long?,How heavy?,Depth"], ("How long?", "How heavy?", "Depth")),
        (["kind,Q1,Q2,Q3", "Kind,Long?,Heavy?,Deep?", "{id:k},{id:1},{id:2},{id:3}"], ("Long?", "Heavy?", "Deep?")),
        (["kind,Leaf,,Stem", ",length,mass,length"], ("Leaf length", "mass", "Stem length")),
        (["Plant,Leaf,,Stem", "kind,length,mass,length"], ("Leaf length", "mass", "Stem length")),
        (["kind,length,mass,depth", "sort of tree,length of the leaf,mass when dry,depth of roots"], NAMES),
        (["run,low,high,step", "1,0.5,9,2", "2,0.5,9,4", "", "kind,length,mass,depth"], NAMES),
    ],
)
def test_a_header_may_have_several_rows_and_a_small_table_above_it(load, above, names):
    dataset = load(sheet(above), label=1)
    assert (dataset.schema.names, len(dataset)) == (names, 12)


READINGS = "".join(f"{n / 2}\t{n * n}\n" for n in range(8))
PROSE = """Calibration of the gauge
Model:  y = a*x^2
Values:     1 input
            8 readings

      guess   fitted
a =     1       4.0

"""


@pytest.mark.parametrize(
    ("contents", "names", "units"),
    [
        (f"Logger 2\nRun 1\nTime\tForce\nt\tF\ns\tN\n\n{READINGS}", ("Time", "Force"), ["s", "N"]),
        (f"Details\tValues\nTime\tTemperature\n{READINGS}", ("Time", "Temperature"), ["", ""]),
        (f"Details\tValues\nTime\tAir speed\ns\tm/s\n{READINGS}", ("Time", "Air speed"), ["s", "m/s"]),
        (f"Time\tTemperature\nSeconds\tCelsius\n{READINGS}", ("Time", "Temperature"), ["Seconds", "Celsius"]),
        (f"Depth\tSpeed\nfathoms\tknots\n{READINGS}", ("Depth", "Speed"), ["fathoms", "knots"]),
        (f"Reach\tHeight\nd\ts\nm\tm\n{READINGS}", ("Reach", "Height"), ["m", "m"]),
        (f"Time\tForce\n(s)\t[N]\n{READINGS}", ("Time", "Force"), ["s", "N"]),
        (f"Rate\t2\nBy\tAnn\nend\n\nGain\t1\t\nt\tF\tComment\n{READINGS}", ("t", "F", "Comment"), ["", "", ""]),
        (f"Model\tZ3\nRows\t8\nStep\t0.5\n\n{READINGS}", ("x1", "x2"), ["", ""]),
        (f"t\tF\n{READINGS}\nFit\nslope\tstart\tr2\n14\t-7\t0.92\n", ("t", "F"), ["", ""]),
        (f"t\tF\n{READINGS}\nslope\t14\nstart\t-7\n", ("t", "F"), ["", ""]),
        (f"t\tF\n{READINGS}".replace("2.5\t", "\nt\tF\n2.5\t"), ("t", "F"), ["", ""]),
        (f"{PROSE}Data:   t   F\n{READINGS}".replace("\t", "    "), ("t", "F"), ["", ""]),
    ],
)
def test_the_data_of_an_instrument_is_its_longest_regular_block(contents, names, units):
    table = read_pasted(contents)
    assert (table.names, [table.unit(place) for place in range(len(names))]) == (names, units)
    assert table.columns[1].numbers.tolist() == [0, 1, 4, 9, 16, 25, 36, 49]


def test_a_row_of_words_within_the_data_begins_no_new_table():
    table = read_pasted(f"t\tF\n9\t81\nlost\tit\n{READINGS}")
    with pytest.raises(InputError, match="line 3: 'lost'"):
        table.check_numbers(0)


def test_a_first_row_with_a_stray_word_is_no_row_of_units():
    rows = "".join(f"14:0{n}:00,{80 - n}\n" for n in range(1, 8))
    assert len(read_pasted(f"time,heat\n14:00:00,hot\n{rows}")) == 8
    assert len(read_pasted(f"time,heat\n,-\n{rows}")) == 7


def test_lone_words_are_no_footer_where_all_rows_are_like_them():
    assert len(read_pasted("time,heat\n" + "".join(f"14:0{n}:00,\n" for n in range(8)))) == 8


@pytest.mark.parametrize("time", ["08:30:00", "8:30", "08:30:00.250", "08:30:00 +0100", "8:30 AM"])
def test_the_blank_in_a_timestamp_parts_no_tabbed_cells(time):
    table = read_pasted("when\tlevel\n" + "".join(f"2024-03-{day} {time}\t{day}.5\n" for day in range(10, 30)))
    assert table.names == ("when", "level")
    assert (table.columns[0].text(0), table.columns[1].numbers[0]) == (f"2024-03-10 {time}", 10.5)


def test_nor_do_blanks_in_names_under_a_tabbed_header():
    table = read_pasted("lot\tmass\n" + "".join(f"Lot {n % 3} {n % 2}\t{n}.5\n" for n in range(30)))
    assert (table.names, table.columns[0].text(1)) == (("lot", "mass"), "Lot 1 1")


def test_but_blanks_between_numbers_do():
    assert len(read_pasted("".join(f"{n} {n}.5\t{n % 2}\n" for n in range(20))).columns) == 3


@pytest.mark.parametrize(
    ("top", "names"),
    [("Pendulum,\n,\n", ("x1", "x2")), ("length,\n", ("length", "x2")), ("length,period\n,\n", ("length", "period"))],
)
def test_a_title_set_off_from_two_columns_names_neither(top, names):
    table = read_pasted(top + "1,3\n2,5\n3,7\n10,21\n")
    assert (table.names, len(table)) == (names, 4)


@pytest.mark.parametrize(("top", "name"), [("```csv\ntime", "time"), ("# Rig 4\ntime", "time"), ("% yield", "% yield")])
def test_a_code_fence_or_a_comment_is_no_part_of_a_single_column(top, name):
    table = read_pasted(f"{top}\n0.5\n2\n7\n```\n")
    assert (table.names, table.columns[0].numbers.tolist()) == ((name,), [0.5, 2, 7])


@pytest.mark.parametrize("heading", ["時間（s）", "時間 ［s］", "時間 (s)"])
def test_a_unit_may_stand_in_full_width_brackets(heading):
    assert split_heading(heading) == ("時間", "s")


@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        ("Max,12,50", 4),
        ("Max,14,70", 4),
        ("SD,11,48", 4),
        ("Max,12,50\nTotal,48,200", 4),
        ("Min,13,41\nMax,11,45", 5),
        ("Max,14,60", 3),
        ("SD,2,10", 3),
        ("SD,1.63,8.16", 3),
        ("Min,10,40\nMax,14,60\nSEM,1.2,5.8", 3),
        ("\nSD,11,48", 3),
        ("Mean,12,50\nMin,10.2,39.96\nMax,13.8,60.04", 3),
    ],
)
def test_a_row_named_like_a_statistic_is_one_only_if_its_numbers_are(foot, rows):
    assert len(read_pasted(f"name,age,mass\nAnn,10,40\nBo,12,60\nCy,14,50\n{foot}")) == rows


def test_a_statistic_under_a_column_of_numbers_or_a_long_table_is_no_row():
    assert len(read_pasted("age,mass\n10,40\n12,60\n14,50\nSD,48")) == 3
    long = "name,mass\n" + "".join(f"p{n},{500 - n}\n" for n in range(400))
    assert [len(read_pasted(long + foot)) for foot in ("Max,500", "Max,150", "SD,115.6")] == [400, 401, 400]


def test_conditions_may_head_columns_and_a_doubtful_row_is_explained(tmp_path):
    assert read_pasted("conc,25,37,42\n1,0.2,0.5,0.4\n2,0.4,0.9,0.7\n4,0.7,1.6,1.1").names == ("conc", "25", "37", "42")
    (path := tmp_path / "counts.csv").write_text("blank,25,37,42\n1,20,50,40\n2,40,90,70\n4,70,160,110")
    with pytest.raises(InputError, match="If this row is the header, set the header row to 1"):
        load_pairs(path)
    assert "set the header row to 1" in read_pasted(path.read_text()).notes[0]
    assert len(load_pairs(path, header_row=1)) == 3


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("a" * 140_000, "longer than the limit"), (f'"{"a " * 70_000}"', "longer than the limit"), ('"a', "not closed")],
    ids=["bare", "quoted", "unclosed"],
)
def test_a_huge_cell_is_no_unclosed_quote(refusal, cell, cause):
    assert cause in refusal(f"size,note,class\n1,{cell},a\n" + "2,fine,b\n" * 20_000)
