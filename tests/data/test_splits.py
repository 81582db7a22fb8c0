import numpy as np
import pytest

from gaapp import InputError, load_dataset
from gaapp.data.arrays import as_dataset
from gaapp.data.splits import leaked_rows, split_rows


def of_sizes(*sizes):
    return as_dataset(np.arange(sum(sizes)), np.repeat(np.arange(len(sizes)), sizes))


def split(dataset, shares=(0.25, 0.35), seed=0):
    return split_rows(dataset, *shares, np.random.default_rng(seed))


def counts(dataset, parts):
    return [
        np.bincount(dataset.codes[rows], minlength=2).tolist() for rows in (parts.train, parts.validation, parts.test)
    ]


@pytest.mark.parametrize(
    ("sizes", "expected"), [((100, 50), [[49, 25], [25, 12], [26, 13]]), ((240, 1), [[117, 1], [60, 0], [63, 0]])]
)
def test_shares_of_each_class_are_rounded_down(sizes, expected):
    dataset = of_sizes(*sizes)
    parts = split(dataset)
    assert counts(dataset, parts) == expected
    assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(len(dataset)))


def test_the_seed_decides():
    dataset = of_sizes(20, 20)
    assert split(dataset).test.tolist() == split(dataset).test.tolist() != split(dataset, seed=1).test.tolist()


@pytest.fixture
def files(write):
    main = write("a,b,class\n" + "".join(f"{n}.5,{n % 3},{'pq'[n % 2]}\n" for n in range(18)), "main.csv")
    return main, write("class,b,a\nq.,1,70\nq.,2,80\n,3,90\n", "other.csv")


def test_with_one_part_brought_the_other_takes_half(files):
    main, other = files
    dataset = load_dataset(main, test=other)
    parts = split(dataset)
    assert counts(dataset, parts) == [[5, 5], [4, 4], [0, 2]]
    assert (dataset.values[parts.test].tolist(), dataset.unlabelled) == ([[70, 1], [80, 2]], 1)
    dataset = load_dataset(main, validation=other)
    assert counts(dataset, split(dataset)) == [[5, 5], [0, 2], [4, 4]]
    assert counts(dataset, split(dataset, (0.25, 0))) == [[9, 9], [0, 2], [0, 0]]


def test_with_both_brought_all_other_rows_train_and_an_overlap_is_noted(files):
    main, other = files
    dataset = load_dataset(main, validation=other, test=main)
    assert counts(dataset, split(dataset)) == [[9, 9], [0, 2], [9, 9]]
    assert leaked_rows(dataset, split(dataset)) == 18


def test_class_numbers_in_a_held_out_file_mean_the_first_and_the_second_file(write):
    paths = write("1 2\n3 4\n", "z.txt"), write("5 6\n7 8\n", "a.txt")
    dataset = load_dataset(*paths, test=write("one 1\n0 1\ntwo 2\n0 2\n", "test.txt"))
    assert dataset.labels[-2:].tolist() == ["z", "a"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [("a,b\n1,2\n", "need labels"), ("a,b,class\n1,2,p\n1,2,r\n", "line 3: no training row has")],
)
def test_held_out_rows_need_known_labels(files, write, contents, message):
    with pytest.raises(InputError, match=message):
        load_dataset(files[0], test=write(contents))
