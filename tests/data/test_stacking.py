import pytest

from gaapp import load_dataset


def rows(*labels):
    return "".join(f"{n}.5,{n % 7}.25,{labels[n % 2]}\n" for n in range(12))


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (("train.csv", "test.csv"), (0, 1)),
        (("digits.tra", "digits.tes"), (0, 1)),
        (("control.txt", "test.txt"), ("control", "test")),
    ],
)
def test_the_halves_of_a_split_are_no_classes(write, names, classes):
    assert load_dataset(*(write(rows(0, 1), name) for name in names)).classes == classes


def test_a_file_s_own_spelling_makes_no_new_classes(write):
    dataset = load_dataset(write(rows("low", "high"), "pay.data"), write(rows("low.", "high."), "pay.test"))
    assert dataset.class_sizes == {"high": 12, "low": 12}
