import pytest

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
    assert "Skipped" in dataset.notes[0]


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
