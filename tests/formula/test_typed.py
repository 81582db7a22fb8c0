import pytest

from gaapp.errors import InputError
from gaapp.formula.given import given_pairs
from gaapp.formula.typed import pasted_table, typed_pairs, typed_sequence

CELLS = [["1", "3"], ["-2", "-5"], ["3", "7.5"]]


def pasted_cells(text):
    table = pasted_table(text)
    columns = [
        [cells.text(row) if number is None else str(number) for row, number in enumerate(cells.exact())]
        for cells in table.columns
    ]
    return table.names if table.named else None, [list(row) for row in zip(*columns, strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        "1=3 -2=-5 3=7.5",
        "1 -> 3\n-2 -> -5\n\n3 -> 7.5\n",
        "1->3;-2->-5;3->7.5",
        "1→3, −2→−5, 3→7.5",
        "f(1) = 3, f(-2) = -5, f(3) = 7.5",
        "{1: 3, -2: -5, 3: 7.5}",
        "(1, 3), (-2, -5), (3, 7.5)",
        "1, 3\n-2, -5\n3, 7.5",
        "1,3\n-2,-5\n3,7.5",
        "1\t3\r\n-2\t-5\r\n3\t7,5\r\n",
        "1 3\n-2 -5\n3 7.5",
        "1,3 -2,-5 3,7.5",
        "a(1)=3\na(-2)=-5\na(3)=7,5",
    ],
)
def test_pairs_as_people_write_them(text):
    assert pasted_cells(text) == (None, CELLS)


@pytest.mark.parametrize(
    "text", ["1, 1, 2, 3, 5", "1 1 2 3 5 ...", "1,1,2,3,5,?", "[1, 1, 2,\n 3, 5]", "1\n1\n2\n3\n5"]
)
def test_a_list_is_a_sequence(text):
    assert pasted_cells(text) == (None, [["1"], ["1"], ["2"], ["3"], ["5"]])


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("", None, []),
        ("999 1,000 2,000", None, [["999"], ["1,000"], ["2,000"]]),
        ("999 1,250 1,5", None, [["999"], ["1.250"], ["1.5"]]),
        ("1, 3", None, [["1", "3"]]),
        ("1\t2\t3", None, [["1", "2", "3"]]),
        ("1, 2 -> 3\n4, 5 -> 9", None, [["1", "2", "3"], ["4", "5", "9"]]),
        ("n -> area\n1 -> 3", ("n", "area"), [["1", "3"]]),
        ("mass (kg)\tE\n1\t3\n2\tfive", ("mass (kg)", "E"), [["1", "3"], ["2", "five"]]),
        ("14:00:00,82\n14:01:00,78", None, [["14:00:00", "82"], ["14:01:00", "78"]]),
        ("9:00;82\n9:30;78", None, [["9:00", "82"], ["9:30", "78"]]),
        ("1:10, 2:20", None, [["1", "10"], ["2", "20"]]),
        ("1=3 2= ", None, [["1", "3"], ["2", ""]]),
        ("1\t717897987691852588770249\n2\t2.50", None, [["1", "717897987691852588770249"], ["2", "2.50"]]),
    ],
)
def test_nothing_pasted_is_lost(text, names, rows):
    assert pasted_cells(text) == (names, rows)


@pytest.mark.parametrize("words", [["1=3", "-2=5"], ["1", "->", "3", "−2", "->", "5"], ["1,3", "-2, 5"]])
def test_pairs_on_a_command_line(words):
    assert typed_pairs(words) == given_pairs([1, -2], [3, 5])


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("1=1,5 2=3 3=4,5 4=6", [1, 2, 3, 4], [1.5, 3, 4.5, 6]),
        ("1,5=2,25 3=9", [1.5, 3], [2.25, 9]),
        ("1=1,414 2=2,5", [1, 2], [1.414, 2.5]),
        ("1=1,000.50 2=2,001.00", [1, 2], [1000.5, 2001]),
        ("1=1,000 2=1,000,000", [1, 2], [1000, 1_000_000]),
        ("1=1 500 2=3 000 100=150 000", [1, 2, 100], [1500, 3000, 150_000]),
        ("1 000=1 2 000=2", [1000, 2000], [1, 2]),
        ("1=3,100=201", [1, 100], [3, 201]),
        ("1=$4.99 2=$9.98", [1, 2], [4.99, 9.98]),
        ("1km=1000m 2km=2000m", [1, 2], [1000, 2000]),
        ("1=1/2 2=-1/3", [1, 2], [1 / 2, -1 / 3]),
        ("1=2×10^3 2=4.5x10^-3", [1, 2], [2000, 0.0045]),
        ("1 4 9", [1, 2, 3], [1, 4, 9]),
        ("1,4,9,16", [1, 2, 3, 4], [1, 4, 9, 16]),
        ("500, 1 000, 1 500", [1, 2, 3], [500, 1000, 1500]),
    ],
)
def test_numbers_as_people_write_them(text, x, y):
    pairs = typed_pairs(text.split())
    assert (pairs.inputs.tolist(), pairs.outputs.tolist()) == ([[each] for each in x], y)


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("8/2=16, 9/3=27, 7/5=35, 6/2=?", [[8, 2], [9, 3], [7, 5]]),
        ("1/2=2 3/4=3", [[0.5], [0.75]]),
        ("2/4=2 3/4=3 4/4=4", [[0.5], [0.75], [1]]),
        ("2/4=2 6/8=3 1=4", [[0.5], [0.75], [1]]),
    ],
)
def test_a_slash_parts_two_inputs_unless_it_makes_fractions(text, inputs):
    assert typed_pairs(text.split()).inputs.tolist() == inputs


def test_a_question_mark_asks():
    pairs = typed_pairs(["1,2=3", "8,11=?", "2,2=4"])
    assert (pairs.outputs.tolist(), pairs.questions) == ([3, 4], ("8, 11",))
    assert typed_sequence(["1, 4, ?, 16"]).questions == ("3",)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["1", "2"], "not pairs"),
        (["1=3", "2=x"], "row 2, y: 'x'"),
        (["1=1,000", "2=2,000"], "1,000 is ambiguous.* Write 1.000 or 1000"),
        (["1,000=1", "2,000=2"], "row 1, x: 1,000 is ambiguous"),
        (["1=5km", "2=500m"], "is not a number"),
        (["1", "2=3", "4=5"], "pair 2: it is read as 4, 5, but pair 1 has 3 numbers"),
    ],
)
def test_bad_pairs_on_a_command_line(words, message):
    with pytest.raises(InputError, match=message):
        typed_pairs(words)


def test_a_typed_sequence():
    assert typed_sequence(["1,", "−1,", "2", "…"], first=0) == given_pairs([0, 1, 2], [1, -1, 2])
