"""The classic `.nn` file: layer sizes, two function codes, each input's scaling, then the weights."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gaapp.data.numerals import to_number
from gaapp.data.preparation import Preparation
from gaapp.data.readers.text import Text
from gaapp.errors import InputError
from gaapp.network.forward import Activation, Shape
from gaapp.network.graph import Graph
from gaapp.network.model import Model, Network
from gaapp.storage.documents import reporting_damage

_FUNCTIONS = (Activation.LINEAR, Activation.SIGMOID)  # in the order of their codes
_OTHER_FORMATS = "Save it as .json, .onnx, .py or .c"


@dataclass(frozen=True)
class NnFile:
    layers: tuple[int, ...]
    model: Model | None  # None in an untrained file


def read_nn(path: str | Path) -> NnFile:
    numbers = _Tokens(path)
    count = numbers.whole("the number of layers", 2)
    layers = tuple(numbers.whole(f"the size of layer {layer + 1}", 1) for layer in range(count))
    if not numbers.left:
        return NnFile(layers, None)
    squashes_inputs = numbers.whole("the input layer's function", 0, 1)
    function = _FUNCTIONS[numbers.whole("the other layers' function", 0, 1)]
    shape = Shape(layers, function, function)
    add, multiply = numbers.reals("numbers that scale the inputs", 2 * layers[0]).reshape(-1, 2).T
    weights = numbers.reals("weights", shape.gene_count)
    if numbers.left:
        raise numbers.fault(f"the file goes on after the last of its {shape.gene_count:,} weights", "Check its layers")
    preparation = Preparation.of_numbers(add, multiply, "softmax" if squashes_inputs else "zscore")
    classes = tuple(range(1, max(layers[-1], 2) + 1))
    return NnFile(layers, Model(preparation, Network(shape, weights), classes, 0 if layers[-1] == 1 else None, 0.5))


def nn_text(model: Model) -> str:
    check_fits_nn(model)
    preparation, network = model.preparation, _classic_network(model)
    layers = network.shape.layers
    paragraphs: list[list] = [
        [[len(layers)], layers],
        [[int(preparation.scaling == "softmax")], [_FUNCTIONS.index(network.shape.hidden)]],
        np.column_stack([preparation.add, preparation.multiply]).tolist(),
        *(matrix.tolist() for matrix in network.matrices),
    ]
    return "\n\n".join("\n".join(" ".join(map(repr, line)) for line in lines) for lines in paragraphs) + "\n"


def check_fits_nn(model: Model) -> None:
    if model.scale:
        raise InputError("a .nn file holds classes, and this network predicts a number", remedy=_OTHER_FORMATS)
    shape = model.network.shape
    reasons, changes, field = [], [], None
    if isinstance(model.network, Graph):
        reasons.append("a grown network")
        changes.append("with the method hybrid and activation set to tanh")
    if shape.hidden is Activation.RELU and len(shape.layers) > 2:
        reasons.append("ReLU neurons")
        changes.append("with activation set to tanh or sigmoid")
        field = "activation"
    if taming := model.preparation.taming:
        reasons.append(f"tamed columns, such as '{model.preparation.schema.names[taming.columns[0]]}'")
        changes.append("with scaling set to zscore")
        field = None if reasons[1:] else "scaling"  # one of two would mislead
    if texts := [column.name for column in model.preparation.schema.columns if column.categories is not None]:
        reasons.append(f"text columns, such as '{texts[0]}'")
        changes.append("with the text columns left out")
    if reasons:
        remedy = f"{_OTHER_FORMATS}, or train again {' and '.join(changes)}"
        raise InputError(f"a .nn file cannot hold {' or '.join(reasons)}", remedy=remedy, field=field)


def lost_in_nn(model: Model) -> list[str]:
    """What whoever opens the file has to be told."""
    notes = []
    if not _has_numbered_classes(model):
        order = range(len(model.classes)) if model.positive is None else (model.positive, 1 - model.positive)
        numbered = ", ".join(f"{number} is '{model.classes[code]}'" for number, code in enumerate(order, 1))
        notes.append(f"A .nn file numbers its classes: {numbered}.")
    if model.preparation.schema.named:
        notes.append("A .nn file holds no column names: give it the same columns in the same order.")
    if model.positive is not None and model.threshold != 0.5:
        threshold = 1 - model.threshold if _is_upside_down(model) else model.threshold
        notes.append(f"A .nn file holds no threshold: give {threshold:g} when you use it.")
    if np.ptp(model.decision_weights):
        notes.append("A .nn file does not balance the classes: it gives the same chances, and answers the likeliest.")
    if model.preparation.scaling == "energy":
        notes.append("A .nn file does not hold energy scaling: ask for it (code 4) when you use it.")
    if model.preparation.schema.missing or (model.preparation.fills != -model.preparation.add).any():
        notes.append("A .nn file does not say how to fill missing cells: give it whole rows.")
    return notes


def _has_numbered_classes(model: Model) -> bool:
    return [str(name) for name in model.classes] == [str(number + 1) for number in range(len(model.classes))]


def _is_upside_down(model: Model) -> bool:
    return _has_numbered_classes(model) and model.positive == 1


def _classic_network(model: Model) -> Network:
    """The network with the same chances that has only the format's functions, since tanh(x) = 2 sigmoid(2x) − 1."""
    shape, weights = model.network.shape, model.network.weights.astype(float)
    matrices = shape.matrices(weights)
    if _is_upside_down(model):  # classes named 1 and 2 keep their names, whichever was positive
        matrices[-1] *= -1
    if shape.hidden is Activation.TANH:
        for after_tanh in matrices[1:]:
            after_tanh[:, 0] -= after_tanh[:, 1:].sum(axis=1)
            after_tanh[:, 1:] *= 2
        for before_tanh in matrices[:-1]:
            before_tanh *= 2
    return Network(shape if shape.output is Activation.LINEAR else Shape(shape.layers), weights)


class _Tokens:
    """A file's words, taken in order, with the line of each for messages."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        with reporting_damage(path), Path(path).open("rb") as file:
            text = Text(str(path), file, None)
            lines = list(text.lines())
        self.words = [(word, number) for number, line in lines for word in line.split()]
        self.decimal = "." if any("." in line for _, line in lines) else ","
        self.taken = 0

    @property
    def left(self) -> int:
        return len(self.words) - self.taken

    def whole(self, what: str, lowest: int, highest: float = math.inf) -> int:
        if not self.left:
            raise self.fault(f"the file ends before {what}", "It may have been cut short")
        number = self._next()
        if not number.is_integer() or not lowest <= number <= highest:
            expected = f"a whole number, {lowest} or more" if highest == math.inf else "0 (linear) or 1 (sigmoid)"
            raise self.fault(f"{what} should be {expected}, but is {self.words[self.taken][0]}")
        self.taken += 1
        return int(number)

    def reals(self, what: str, count: int) -> np.ndarray:
        numbers = np.empty(min(count, self.left))
        for index in range(len(numbers)):
            numbers[index] = self._next()
            self.taken += 1
        if len(numbers) < count:
            raise self.fault(
                f"the file ends after {len(numbers):,} of its {count:,} {what}", "It may have been cut short"
            )
        return numbers

    def fault(self, cause: str, remedy: str = "") -> InputError:
        line = self.words[min(self.taken, len(self.words) - 1)][1] if self.words else 1
        return InputError(cause, f"{self.path}, line {line}", remedy)

    def _next(self) -> float:
        word = self.words[self.taken][0]
        number = to_number(word, self.decimal)
        if not math.isfinite(number):
            remedy = "A .nn file holds only numbers, with white space between them"
            raise self.fault(f"{word[:40]!r} is not a number", remedy)
        return number
