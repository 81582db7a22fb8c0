"""What is connected to what in a model, whether its network was grown or has layers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gaapp.network.forward import Activation
from gaapp.network.graph import Function, Graph
from gaapp.network.model import Model


class Neuron(NamedTuple):
    function: Function | Activation  # an output's is linear: it gives its logit
    bias: float
    weights: dict[int, float]  # by sender, counting through the `live_inputs` and then the neurons


def live_inputs(model: Model) -> np.ndarray:
    """The indices of the inputs that the answer depends on. Where there are none, the first stands in."""
    if model.preparation.scaling == "energy":  # each is divided by the length of all
        return np.arange(model.preparation.inputs)
    return used if len(used := model.network.used_inputs) else np.zeros(1, np.intp)


def used_columns(model: Model) -> np.ndarray:
    """The indices of the columns that can change an answer."""
    used = model.network.used_inputs
    return np.unique(model.preparation.sources[live_inputs(model) if len(used) else used])


def ignored_columns(model: Model) -> list[int]:
    return np.setdiff1d(np.arange(len(model.preparation.schema.columns)), used_columns(model)).tolist()


def live_matrices(model: Model) -> list[np.ndarray]:
    """The network's `matrices`, without the columns of the inputs that are not live."""
    matrices, inputs = model.network.matrices, np.arange(model.preparation.inputs)
    dead = 1 + np.setdiff1d(inputs, live_inputs(model))
    return [np.delete(matrix, dead, axis=1) for matrix in matrices]


def neurons(model: Model) -> Iterator[Neuron]:
    """The hidden neurons in their order, and then the outputs."""
    network, first_sender = model.network, 0
    is_grown = isinstance(network, Graph)
    functions: Iterator[Function | Activation] = iter(
        network.functions if isinstance(network, Graph) else [network.shape.hidden] * sum(network.shape.layers[1:-1])
    )
    for matrix in live_matrices(model):
        for bias, *weights in matrix.tolist():
            present = {sender: weight for sender, weight in enumerate(weights, first_sender) if weight}
            yield Neuron(next(functions, Activation.LINEAR), bias, present)
        first_sender += 0 if is_grown else matrix.shape[1] - 1
