"""A network as an ONNX model.

Double precision keeps the digits of columns far from zero. OpenCV and ONNX Runtime before 1.18 need single precision.
"""

import json
import math
from itertools import islice
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from gaapp.data.asinh import LIMIT
from gaapp.data.dataset import label_array
from gaapp.data.preparation import NUMBER
from gaapp.network.forward import Activation
from gaapp.network.graph import Function, Graph
from gaapp.network.model import Model
from gaapp.network.wiring import live_matrices, neurons
from gaapp.storage.network_recipe import (
    check_fits_single,
    column_units,
    gap_numbers,
    ignored_names,
    input_arrays,
    known_spellings,
)

_OPERATORS: dict[Function | Activation, str] = {
    Activation.LINEAR: "Identity",
    Activation.SIGMOID: "Sigmoid",
    Activation.TANH: "Tanh",
    Activation.RELU: "Relu",
    Function.RAMP: "Relu",
    Function.S_CURVE: "Tanh",
    Function.BUMP: "Mul Neg Exp",
    Function.SQUARE: "Mul",
    Function.WAVE: "Sin",
}
_TEXT_DOMAIN = "ai.onnx.ml"
_VERSIONS = {"": 15, _TEXT_DOMAIN: 2}
_DESCRIPTION = (
    "A network trained with gaapp. Each input has a row for each row to answer; the metadata entry of the same "
    "name lists its columns. A missing number is NaN, and a missing category is any unknown text. "
    "The entry classes lists the columns of the probabilities, or the entry target names the prediction. "
    "The entry ignored lists the columns that have no effect, and units gives those of the numbers."
)


class _OnnxGraph:
    """An ONNX graph in the making.

    Values are passed around by name. An array given in place of a name becomes a constant.
    """

    def __init__(self, single: bool) -> None:
        self.single, self.real = single, TensorProto.FLOAT if single else TensorProto.DOUBLE
        self.inputs: list[ValueInfoProto] = []
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.metadata: dict[str, str] = {}

    def input(self, name: str, kind: int, columns: list[str]) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, ["rows", len(columns)]))
        self.metadata[name] = json.dumps(columns)
        return name

    def node(self, operator: str, *operands: Any, output: str = "", **attributes: Any) -> str:
        names = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def choose(self, mask: np.ndarray, chosen: str, others: str) -> str:
        """The columns in the mask from `chosen`, and the rest from `others`. OpenCV takes no mask for Where."""
        places = np.arange(len(mask)) + len(mask) * ~mask
        return self.node("Gather", self.node("Concat", chosen, others, axis=1), places, axis=1)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if self.single and array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def onnx_bytes(model: Model, single: bool = False) -> bytes:
    if single:
        check_fits_single(model)
    graph = _OnnxGraph(single)
    signals = _logits(graph, model, _prepared(graph, model))
    graph.metadata |= {"ignored": json.dumps(ignored_names(model)), "units": json.dumps(column_units(model))}
    outputs = _class_outputs(graph, model, signals) if model.classes else _number_outputs(graph, model, signals)
    domains = sorted({node.domain for node in graph.nodes})
    result = helper.make_model_gen_version(
        helper.make_graph(graph.nodes, "network", graph.inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid(domain, _VERSIONS[domain]) for domain in domains],
        producer_name="gaapp",
        doc_string=_DESCRIPTION,
    )
    helper.set_model_props(result, graph.metadata)
    return result.SerializeToString()


def _logits(graph: _OnnxGraph, model: Model, signals: str) -> str:
    *hidden, last = live_matrices(model)
    functions = (neuron.function for neuron in neurons(model))
    for matrix in hidden:
        sent = sums = graph.node("Gemm", signals, matrix[:, 1:], matrix[:, 0], transB=1)
        own = list(islice(functions, len(matrix)))
        for function in dict.fromkeys(own):
            values = _applied(graph, function, sums)
            sent = values if sent == sums else graph.choose(np.array([one is function for one in own]), values, sent)
        signals = graph.node("Concat", signals, sent, axis=1) if isinstance(model.network, Graph) else sent
    return graph.node("Gemm", signals, last[:, 1:], last[:, 0], transB=1)


def _applied(graph: _OnnxGraph, function: Function | Activation, values: str) -> str:
    for operator in _OPERATORS[function].split():
        values = graph.node(operator, *[values] * (2 if operator == "Mul" else 1))
    return values


def _class_outputs(graph: _OnnxGraph, model: Model, logits: str) -> list[ValueInfoProto]:
    """In single precision the label is the class's index, since OpenCV has no text."""
    classes = np.arange(len(model.classes)) if graph.single else label_array(model.classes)
    if classes.dtype.kind not in "bif":
        classes = np.array([str(name) for name in model.classes], object)
    graph.node("Gather", classes, _decided(graph, model, logits), output="label")
    graph.metadata["classes"] = json.dumps(model.classes)
    return [
        helper.make_tensor_value_info("label", helper.np_dtype_to_tensor_dtype(classes.dtype), ["rows"]),
        helper.make_tensor_value_info("probabilities", graph.real, ["rows", len(classes)]),
    ]


def _number_outputs(graph: _OnnxGraph, model: Model, outputs: str) -> list[ValueInfoProto]:
    scale = model.scale
    assert scale
    number = graph.node("Add", graph.node("Mul", outputs, scale.deviation), scale.mean)
    graph.node("Squeeze", graph.node("Clip", number, scale.lowest, scale.highest), [1], output="prediction")
    graph.metadata["target"] = json.dumps(model.preparation.schema.label)
    return [helper.make_tensor_value_info("prediction", graph.real, ["rows"])]


def _prepared(graph: _OnnxGraph, model: Model) -> str:
    preparation, (sources, categories, fills, add, multiply, centres, widths) = (
        model.preparation,
        input_arrays(model).values(),
    )
    cells = graph.node("Mul", _cells(graph, model, sources), 1.0)  # or OpenCV miscounts the rows of a later Concat
    inputs = _tamed(graph, cells, centres, widths) if widths.any() else cells
    if preparation.has_categories:
        hits = graph.node("Cast", graph.node("Equal", cells, categories * 1.0), to=graph.real)
        inputs = graph.choose(categories == NUMBER, inputs, hits)
    inputs = graph.node("Where", graph.node("Equal", cells, cells), inputs, fills)  # OpenCV has no IsNaN
    inputs = graph.node("Mul", graph.node("Add", inputs, add), multiply)
    if preparation.scaling == "softmax":
        return graph.node("Sigmoid", inputs)
    if preparation.scaling == "energy":
        lengths = graph.node("Sqrt", graph.node("ReduceSum", graph.node("Mul", inputs, inputs), [1]))
        return graph.node("Div", inputs, graph.node("Where", graph.node("Greater", lengths, 0.0), lengths, 1.0))
    return inputs


def _tamed(graph: _OnnxGraph, cells: str, centres: np.ndarray, widths: np.ndarray) -> str:
    """The nodes for the asinh transform. asinh is spelt out, because ONNX Runtime has it in single precision only."""
    x = graph.node("Div", graph.node("Sub", cells, centres), np.where(widths > 0, widths, 1))
    size = graph.node("Clip", graph.node("Abs", x), 0.0, LIMIT)
    root = graph.node("Sqrt", graph.node("Add", graph.node("Mul", size, size), 1.0))
    asinh = graph.node("Mul", graph.node("Sign", x), graph.node("Log", graph.node("Add", size, root)))
    return graph.choose(widths > 0, asinh, cells)


def _cells(graph: _OnnxGraph, model: Model, sources: np.ndarray) -> str:
    """For each live input its column's cell, with a category as its index and NaN for what is missing."""
    names, known = model.preparation.schema.names, known_spellings(model)
    numbers = [column for column in range(len(names)) if column not in known]
    parts = [graph.input("numbers", graph.real, [names[column] for column in numbers])] if numbers else []
    for gap in gap_numbers(model.preparation) if numbers else ():
        parts = [graph.node("Where", graph.node("Equal", parts[0], gap), math.nan, parts[0])]
    texts = graph.input("categories", TensorProto.STRING, [names[column] for column in known]) if known else ""
    for place, categories in enumerate(known.values()):
        indices = graph.node(
            "LabelEncoder",
            graph.node("Gather", texts, [place], axis=1),
            domain=_TEXT_DOMAIN,
            keys_strings=list(categories) or [""],
            values_floats=list(map(float, categories.values())) or [math.nan],
            default_float=math.nan,
        )
        parts.append(graph.node("Cast", indices, to=graph.real))
    places = np.argsort([*numbers, *known])
    return graph.node("Gather", graph.node("Concat", *parts, axis=1), places[sources], axis=1)


def _decided(graph: _OnnxGraph, model: Model, logits: str) -> str:
    """Adds the probabilities, and returns each row's index into the classes."""
    if model.positive is None:
        probabilities = graph.node("Softmax", logits, axis=1, output="probabilities")
        return graph.node("ArgMax", graph.node("Mul", probabilities, model.decision_weights), axis=1, keepdims=0)
    probability = graph.node("Clip", _applied(graph, model.network.shape.output, logits), 0.0, 1.0)
    other = graph.node("Sub", 1.0, probability)
    graph.node(
        "Concat", *((other, probability) if model.positive else (probability, other)), axis=1, output="probabilities"
    )
    # Greater and Where would do, but give wrong labels in OpenCV.
    margins = graph.node("Sub", model.threshold, probability), graph.node("Sub", probability, model.threshold)
    is_positive = graph.node("ArgMax", graph.node("Concat", *margins, axis=1), axis=1, keepdims=0)
    return graph.node("Gather", [1 - model.positive, model.positive], is_positive)
