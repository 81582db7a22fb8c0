"""A grown network: a sparse feed-forward graph, in which each hidden neuron has a function of its own."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate, pairwise

import numpy as np

from gaapp.caching import cached_property
from gaapp.evolution.run import Checkpoint
from gaapp.evolution.threads import one_blas_thread
from gaapp.network.calibration import Calibration
from gaapp.network.forward import SIGNALS_IN_BLOCK, Activation, Shape, slices

BIAS = 0  # the node that always sends 1


class Function(StrEnum):
    """What a hidden neuron does with its sum."""

    RAMP = "ramp"
    S_CURVE = "S-curve"
    BUMP = "bump"
    SQUARE = "square"
    WAVE = "wave"

    def __call__(self, sums: np.ndarray) -> np.ndarray:
        match self:
            case Function.RAMP:
                return sums * (sums > 0)
            case Function.S_CURVE:
                return np.tanh(sums)
            case Function.BUMP:
                return np.exp(-np.minimum(sums * sums, 60))  # numbers that underflow are very slow
            case Function.SQUARE:
                return sums * sums
            case Function.WAVE:
                return np.sin(sums)

    def derivative(self, sums: np.ndarray, values: np.ndarray) -> np.ndarray:
        match self:
            case Function.RAMP:
                return sums > 0
            case Function.S_CURVE:
                return 1 - values * values
            case Function.BUMP:
                return -2 * sums * values
            case Function.SQUARE:
                return 2 * sums
            case Function.WAVE:
                return np.cos(sums)


@dataclass(frozen=True, eq=False)
class Graph:
    """A sparse network. The nodes are numbered from `BIAS` through the inputs and each hidden layer to the outputs.

    Connection i carries `weights[i]` from node `senders[i]` to node `receivers[i]`, in any later layer.
    """

    layers: tuple[int, ...]  # how many nodes each has, inputs first
    functions: tuple[Function, ...]  # of the hidden neurons
    output: Activation
    senders: np.ndarray
    receivers: np.ndarray
    weights: np.ndarray
    calibration: Calibration | None = None  # of an organism; a model's network has it in its weights

    @classmethod
    def of(
        cls, layers: tuple[int, ...], functions: tuple[Function, ...], output: Activation, matrix: np.ndarray
    ) -> "Graph":
        """The graph with that `matrix`."""
        neurons, senders = matrix.nonzero()
        return cls(layers, functions, output, senders, neurons + 1 + layers[0], matrix[neurons, senders])

    @property
    def size(self) -> int:
        """How many weights and biases it has."""
        return len(self.weights)

    @property
    def shape(self) -> Shape:
        """Its layers and its outputs' function, as a layered network has them."""
        return Shape(self.layers, output=self.output)

    @property
    def matrix(self) -> np.ndarray:
        """(hidden and output neurons, nodes before the outputs) in float64, with 0 where there is no connection."""
        matrix = np.zeros((sum(self.layers[1:]), 1 + sum(self.layers[:-1])))
        matrix[self.receivers - 1 - self.layers[0], self.senders] = self.weights
        return matrix

    @property
    def matrices(self) -> list[np.ndarray]:
        """For each layer, its neurons' part of `matrix`, over the nodes before that layer."""
        starts = np.cumsum(self.layers[:-1])
        parts = np.split(self.matrix, starts[1:] - self.layers[0])
        return [part[:, : 1 + start] for part, start in zip(parts, starts, strict=True)]

    @property
    def used_inputs(self) -> np.ndarray:
        """The indices of the inputs that have a connection."""
        return np.unique(self.senders[(self.senders != BIAS) & (self.senders <= self.layers[0])]) - 1

    @cached_property
    def calibrated(self) -> "Graph":
        """The graph whose outputs are the logits of the true probabilities."""
        if self.calibration is None:
            return self
        matrix = self.matrix
        last = matrix[-self.layers[-1] :]
        last *= self.calibration.scale
        last[:, BIAS] += self.calibration.offsets
        if self.output is Activation.SOFTMAX:  # only differences count, so the first class needs no bias
            last[:, BIAS] -= last[0, BIAS]
        return Graph.of(self.layers, self.functions, self.output, matrix)

    def check(self) -> None:
        """Raise ValueError unless the parts make a feed-forward graph."""
        if len(self.layers) < 2 or min(self.layers) < 1 or len(self.functions) != sum(self.layers[1:-1]):
            raise ValueError(f"{len(self.functions)} functions do not suit the layers {self.layers}")
        ends = np.stack([self.senders, self.receivers])
        if ends.shape != (2, *self.weights.shape) or ends.ndim != 2 or ends.dtype.kind != "i":
            raise ValueError("the connections do not match their weights")
        sending, receiving = np.cumsum(self.layers).searchsorted(ends)
        if ((self.senders < 0) | (sending >= receiving) | (receiving >= len(self.layers))).any():
            raise ValueError("a connection does not lead to a later layer")
        if len(set(zip(*ends.tolist(), strict=True))) < len(self.weights):
            raise ValueError("a connection is there twice")

    def logits(self, inputs: np.ndarray, checkpoint: Checkpoint = lambda: None) -> np.ndarray:
        """(outputs, rows), in the precision of the prepared `inputs`. It never reads those that it does not use."""
        used, hidden = self.used_inputs, len(self.functions)
        first = 1 + len(used)
        matrix = self.matrix[:, np.r_[BIAS, 1 + used, 1 + self.layers[0] + np.arange(hidden)]].astype(inputs.dtype)
        logits = np.empty((self.layers[-1], len(inputs)), inputs.dtype)
        with one_blas_thread(), np.errstate(all="ignore"):
            for block in slices(len(inputs), max(SIGNALS_IN_BLOCK // (first + hidden), 1)):
                checkpoint()
                signals = np.ones((first + hidden, block.stop - block.start), inputs.dtype)
                signals[1:first] = inputs[block, used].T
                for start, stop in pairwise(accumulate(self.layers[1:-1], initial=0)):
                    for neuron, sums in enumerate(
                        matrix[start:stop, : first + start] @ signals[: first + start], start
                    ):
                        signals[first + neuron] = self.functions[neuron](sums)
                logits[:, block] = matrix[hidden:] @ signals
        return logits
