import numpy as np
import pytest
from numpy.testing import assert_allclose

from gaapp.data.arrays import as_dataset
from gaapp.data.preparation import Preparation


def prepared(rows, scaling, training=None):
    dataset = as_dataset(rows, np.arange(len(rows)) % 2)
    preparation = Preparation.fit(dataset, np.arange(training or len(rows)), scaling)
    return preparation, preparation.apply(dataset.values)


@pytest.mark.parametrize(
    ("scaling", "expected"),
    [
        ("none", [[0, 4], [6, 4], [3, 4]]),
        ("minmax", [[0, 0], [1, 0], [0.5, 0]]),
        ("zscore", [[-1, 0], [1, 0], [0, 0]]),
        ("softmax", [[1 / (1 + np.e), 0.5], [np.e / (1 + np.e), 0.5], [0.5, 0.5]]),
        ("energy", [[0, 1], [6 / 52**0.5, 4 / 52**0.5], [0.6, 0.8]]),
    ],
)
def test_scalings_and_gaps_learn_from_the_training_rows(scaling, expected):
    assert_allclose(prepared([[0, 4], [6, 4], [np.nan, 4]], scaling, training=2)[1], expected)


def test_a_row_of_zeros_has_no_energy():
    assert prepared([[0, 0], [3, 4]], "energy")[1].tolist() == [[0, 0], [0.6, 0.8]]


def test_awkward_columns_scale_like_tidy_ones_in_float32():
    tidy = np.random.default_rng(0).integers(0, 9, 50_000) / 8
    columns = np.column_stack([tidy * 1e-12, tidy + 1e12, tidy * 1e200, tidy * 1e-200, np.full(len(tidy), 0.1)])
    inputs = prepared(columns, "zscore")[0].apply(columns, dtype=np.float32)
    assert_allclose(inputs[:, :4].T, [(tidy - tidy.mean()) / tidy.std()] * 4, atol=1e-3)
    assert not inputs[:, 4].any()


def test_a_category_that_training_lacks_gets_no_input_and_counts_as_missing():
    rows = [["red", 1], ["red", 2], ["red", 3], ["blue", 4], ["green", 5], [None, 6]]
    preparation, inputs = prepared(rows, "none", training=4)
    assert preparation.input_names == ("x1 = blue", "x1 = red", "x2")
    assert inputs[2:].tolist() == [[0, 1, 3], [1, 0, 4], [0.25, 0.75, 5], [0.25, 0.75, 6]]
