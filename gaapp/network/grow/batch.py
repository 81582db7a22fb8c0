"""Graphs padded to one shape, so that a few array operations run them all, forward and back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from gaapp.network.forward import Activation, activate
from gaapp.network.graph import BIAS, Function, Graph
from gaapp.network.grow.transfer_set import TransferSet

FUNCTIONS = tuple(Function)
EMPTY = -1  # in place of a function, where there is no neuron


@dataclass(frozen=True, eq=False)
class Batch:
    """Graphs of up to two hidden layers. The first `front` places for neurons are those of the first layer."""

    weights: np.ndarray  # (organisms, hidden + outputs, 1 + inputs + hidden), each like `Graph.matrix`
    functions: np.ndarray  # (organisms, hidden): indices into `FUNCTIONS`
    front: int
    output: Activation

    @classmethod
    def of(cls, graphs: Sequence[Graph], room: int = 0) -> "Batch":
        """With `room` for so many more neurons in each layer."""
        inputs, *_, outputs = graphs[0].layers
        widths = [(*graph.layers[1:-1], 0, 0)[:2] for graph in graphs]
        front, back = (max(layer) + room for layer in zip(*widths, strict=True))
        first, hidden = 1 + inputs, front + back
        weights = np.zeros((len(graphs), hidden + outputs, first + hidden), np.float32)
        functions = np.full((len(graphs), hidden), EMPTY)
        for organism, (graph, (own_front, own_back)) in enumerate(zip(graphs, widths, strict=True)):
            places = np.arange(first + own_front + own_back + outputs)
            places[first + own_front :] += front - own_front
            places[-outputs:] += back - own_back
            weights[organism, places[graph.receivers] - first, places[graph.senders]] = graph.weights
            functions[organism, places[first:-outputs] - first] = [FUNCTIONS.index(one) for one in graph.functions]
        return cls(weights, functions, front, graphs[0].output)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, organisms: np.ndarray) -> "Batch":
        return replace(self, weights=self.weights[organisms], functions=self.functions[organisms])

    @property
    def hidden(self) -> int:
        return self.functions.shape[1]

    @property
    def first(self) -> int:
        """The first hidden neuron's place among the senders."""
        return self.weights.shape[2] - self.hidden

    @property
    def sizes(self) -> np.ndarray:
        return np.count_nonzero(self.weights, axis=(1, 2))

    @property
    def neurons(self) -> np.ndarray:
        """How many hidden ones each has."""
        return np.count_nonzero(self.functions != EMPTY, axis=1)

    def tidy(self) -> "Batch":
        """Without the neurons that hear nothing or that nothing hears, and without the places that none uses."""
        weights, first, hidden = self.weights.copy(), self.first, self.hidden
        for _ in range(2):  # a neuron's end may be that of one in the other layer
            is_live = np.asarray(weights[:, :hidden, BIAS + 1 :].any(axis=2)) & weights[:, :, first:].any(axis=1)
            weights[:, :hidden] *= is_live[:, :, None]
            weights[:, :, first:] *= is_live[:, None]
        used = np.asarray(is_live.any(axis=0))
        weights = weights.compress(np.append(used, [True] * (weights.shape[1] - hidden)), axis=1)
        weights = weights.compress(np.append([True] * first, used), axis=2)
        functions = np.where(is_live, self.functions, EMPTY)[:, used]
        return Batch(weights, functions, int(used[: self.front].sum()), self.output)

    def graph(self, organism: int) -> Graph:
        """One of a tidy batch. A neuron that hears only inputs goes into the first layer."""
        matrix, functions, first, hidden = self.weights[organism], self.functions[organism], self.first, self.hidden
        is_deep, live = np.asarray(matrix[:hidden, first:].any(axis=1)), np.flatnonzero(functions != EMPTY)
        live = live[is_deep[live].argsort(kind="stable")]
        widths = len(live) - int(is_deep.sum()), int(is_deep.sum())
        matrix = np.concatenate([matrix[live], matrix[hidden:]])
        matrix = np.concatenate([matrix[:, :first], matrix[:, first + live]], axis=1)
        layers = (first - 1, *compress(widths, widths), len(matrix) - len(live))
        return Graph.of(layers, tuple(FUNCTIONS[index] for index in functions[live]), self.output, matrix)


class Propagation:
    """A batch's passes over a transfer set. The caller may change the batch's weights in place between passes."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._groups = [
            [
                (function, (members[0], members[1] + start))
                for index, function in enumerate(FUNCTIONS)
                if len((members := (batch.functions[:, start:stop] == index).nonzero())[0])
            ]
            for start, stop in ((0, batch.front), (batch.front, batch.hidden))
        ]

    def forward(self, transfer: TransferSet) -> np.ndarray:
        """The outputs: (organisms, outputs, rows)."""
        batch, rows = self.batch, len(transfer)
        weights, first, front, hidden = batch.weights, batch.first, batch.front, batch.hidden
        self.transfer = transfer
        self.sums = sums = (weights[:, :, :first].reshape(-1, first) @ transfer.inputs).reshape(len(batch), -1, rows)
        self.signals, self._derivatives = signals, derivatives = np.zeros((2, len(batch), hidden, rows), np.float32)
        for groups, start, stop in zip(self._groups, (0, front), (front, hidden), strict=True):
            for function, members in groups:
                signals[members] = values = function(own := sums[members])
                derivatives[members] = function.derivative(own, values)
            if groups:
                sums[:, stop:] += _product(weights[:, stop:, first + start : first + stop], signals[:, start:stop])
        return activate(batch.output, sums[:, hidden:].copy())

    def backward(self, deltas: np.ndarray) -> np.ndarray:
        """From the outputs' deltas to those of all neurons: (organisms, hidden + outputs, rows)."""
        batch, first = self.batch, self.batch.first
        all_deltas = np.empty_like(self.sums)
        all_deltas[:, batch.hidden :] = deltas
        for start, stop in ((batch.front, batch.hidden), (0, batch.front)):
            if start < stop:
                sent = _product(batch.weights[:, stop:, first + start : first + stop].mT, all_deltas[:, stop:])
                np.multiply(sent, self._derivatives[:, start:stop], out=all_deltas[:, start:stop])
        return all_deltas

    def correlate(self, deltas: np.ndarray, power: int = 1) -> np.ndarray:
        """For every connection, present or not, the sum of its receiver's deltas times a power of its signal."""
        inputs, signals = (part if power == 1 else part**power for part in (self.transfer.inputs, self.signals))
        direct = (deltas.reshape(-1, deltas.shape[2]) @ inputs.T).reshape(*deltas.shape[:2], -1)
        return np.concatenate([direct, deltas @ signals.mT], axis=2)

    def hessian(self, organism: int, roots: np.ndarray, neurons: np.ndarray, senders: np.ndarray) -> np.ndarray:
        """The Gauss-Newton matrix of those connections, from the organism's backpropagated curvature roots."""
        jacobian = np.concatenate([self.transfer.inputs, self.signals[organism]])[senders]
        jacobian *= roots[neurons]
        return jacobian @ jacobian.T


def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left * right if left.shape[-1] == 1 else left @ right  # BLAS is slow at outer products
