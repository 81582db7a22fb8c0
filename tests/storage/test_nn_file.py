import math

import numpy as np
import pytest

import gaapp
from gaapp.api.network import hidden_layers_of
from gaapp.data.arrays import as_dataset
from tests.network.handmade import blobs, random_model

TEXT = "3\n2 1 1\n\n0\n1\n\n-1 0.5\n2 3\n\n0.25 1 -1\n\n-0.5 2\n"


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


@pytest.fixture
def nn(tmp_path):
    def written(text, encoding="utf-8"):
        (tmp_path / "net.nn").write_bytes(text.encode(encoding))
        return tmp_path / "net.nn"

    return written


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "utf-8"),
        (" ".join(TEXT.split()), "utf-8-sig"),
        (TEXT.replace("\n", "\t\r\n"), "utf-16"),
        (TEXT.replace(".", ",").replace("\n", "\r"), "cp1252"),
    ],
)
def test_a_file_gives_the_chance_of_class_one(nn, text, encoding):
    network = gaapp.load_network(nn(text, encoding))
    chance = sigmoid(-0.5 + 2 * sigmoid(0.25 + (9 - 1) * 0.5 - (-1 + 2) * 3))
    assert network.predict_proba([[9, -1]])[0] == pytest.approx([chance, 1 - chance])
    assert (network.classes.tolist(), network.predict([[9, -1]]).tolist(), network.report) == ([1, 2], [1], None)
    assert gaapp.load_network(nn(text, encoding), threshold=0.99).predict([[9, -1]]).tolist() == [2]


def test_the_input_layer_may_be_sigmoid_and_the_others_linear(nn):
    network = gaapp.load_network(nn(TEXT.replace("0\n1\n", "1\n0\n")))
    assert network.outputs([[9, -1]])[0, 0] == pytest.approx(-0.5 + 2 * (0.25 + sigmoid(4) - sigmoid(3)))
    assert network.export("nn").split()[4:6] == ["1", "0"]


def test_the_equations_of_a_linear_output_take_its_score_for_the_chance(nn):
    linear = gaapp.load_network(nn(TEXT.replace("0\n1\n", "0\n0\n"))).equations
    assert "score is above 0.5," in linear and "exp(-score)" not in linear
    assert "score is above 0," in gaapp.load_network(nn(TEXT)).equations


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("3\n2 1", "line 2: the file ends before the size of layer 3"),
        ("1\n2", "line 1: the number of layers should be a whole number, 2 or more, but is 1"),
        ("3\n2 0 1", "line 2: the size of layer 2 should be"),
        ("3\n2 1.5 1", "line 2: the size of layer 2 should be"),
        ("3\n2 1 1", "has layers but no weights"),
        ("2\n99999999999 99999999999 0 1 5", "line 2: the file ends after 1 of its 199,999,999,998 numbers"),
        (TEXT.replace("0\n1\n", "0\n2\n"), r"line 5: the other layers' function should be 0 \(linear\) or 1"),
        (TEXT[:-3], "line 12: the file ends after 4 of its 5 weights"),
        (TEXT + "7", "line 13: the file goes on after the last of its 5 weights"),
        (TEXT.replace("0.25", "oops"), "line 10: 'oops' is not a number"),
        (TEXT.replace("0.25", "nan"), "line 10: 'nan' is not a number"),
        (TEXT.replace("0.25", "1e999"), "line 10: '1e999' is not a number"),
    ],
)
def test_a_damaged_file_is_named_with_its_line(nn, text, message):
    with pytest.raises(gaapp.InputError, match=f"net.nn.*{message}"):
        gaapp.load_network(nn(text))


def test_an_untrained_file_gives_hidden_layers_if_its_ends_fit(nn):
    two, three = as_dataset(*blobs()), as_dataset(*blobs((9, 9, 9)))
    assert hidden_layers_of(nn("4\n4 3 2 1\n"), two) == (3, 2)
    with pytest.raises(gaapp.InputError, match=r"net\.nn: the network takes 5 inputs, but the data has 4.*4-3-1"):
        hidden_layers_of(nn("3\n5 3 1\n"), two)
    with pytest.raises(gaapp.InputError, match=r"net\.nn: .* size 1, but 3 classes need 3"):
        hidden_layers_of(nn("3\n4 3 1\n"), three)


@pytest.mark.parametrize("scaling", ["none", "minmax", "zscore", "softmax", "energy"])
@pytest.mark.parametrize(("activation", "tolerance"), [("sigmoid", 0), ("tanh", 1e-12)])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_saved_network_reads_back_the_same(nn, scaling, activation, tolerance, classes):
    rows, labels = blobs((20,) * classes)
    network = gaapp.TrainedNetwork(random_model(as_dataset(rows, labels + 1), (5, 3), activation, scaling))
    loaded = gaapp.load_network(nn(network.export("nn")), energy=scaling == "energy")
    assert np.abs(loaded.predict_proba(rows) - network.predict_proba(rows)).max() <= tolerance


def test_classes_one_and_two_keep_their_names_whichever_is_positive(nn):
    rows, labels = blobs()
    network = gaapp.TrainedNetwork(random_model(as_dataset(rows, labels + 1).with_positive(2), threshold=0.3))
    assert network.export_notes("nn") == ["A .nn file holds no threshold: give 0.7 when you use it."]
    loaded = gaapp.load_network(nn(network.export("nn")), threshold=0.7)
    assert loaded.predict_proba(rows) == pytest.approx(network.predict_proba(rows))


def test_the_user_is_told_which_class_became_which_number():
    network = gaapp.TrainedNetwork(random_model(as_dataset(blobs()[0], ["no", "yes"] * 60)))
    assert network.export_notes("nn") == ["A .nn file numbers its classes: 1 is 'yes', 2 is 'no'."]


def test_what_the_format_cannot_hold_is_refused_with_the_way_out(tmp_path):
    dataset = as_dataset({"colour": ["red", "blue"] * 10, "size": np.arange(20.0) % 7}, [0, 1] * 10)
    network = gaapp.TrainedNetwork(random_model(dataset, activation="relu"))
    with pytest.raises(
        gaapp.InputError, match=r"ReLU .* text columns, such as 'colour'.*\.onnx.*activation set to tanh"
    ):
        network.save(tmp_path / "net.nn")
    assert not list(tmp_path.iterdir())
