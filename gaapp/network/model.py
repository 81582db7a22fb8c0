"""A network's weights, and the model that takes them from a user's cells to a user's classes or numbers."""

from dataclasses import dataclass, replace

import numpy as np

from gaapp.caching import cached_property
from gaapp.data.dataset import Dataset, Label
from gaapp.data.preparation import Preparation
from gaapp.data.target_scale import TargetScale
from gaapp.evolution.run import Checkpoint
from gaapp.evolution.threads import one_blas_thread
from gaapp.network.calibration import Calibration
from gaapp.network.forward import Activation, Shape, activate, logits_of, slices
from gaapp.network.graph import Graph

EVEN_THRESHOLD = 0.5

_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Network:
    """A layered network's shape, weights and calibration."""

    shape: Shape
    weights: np.ndarray  # laid out as one organism's genes; a copy, so that it does not keep a population alive
    calibration: Calibration | None = None  # of an organism; a model's network has it in its weights

    @cached_property
    def calibrated(self) -> "Network":
        """The network whose last layer gives the logits of the true probabilities."""
        if self.calibration is None:
            return self
        weights = self.weights.astype(float)
        last = self.shape.matrices(weights)[-1]
        last *= self.calibration.scale
        last[:, 0] += self.calibration.offsets
        shape = self.shape if len(last) == 1 else replace(self.shape, output=Activation.SOFTMAX)
        return Network(shape, weights)

    @property
    def matrices(self) -> list[np.ndarray]:
        """For each layer, (neurons, 1 + inputs) in float64, with the biases in column 0."""
        return self.shape.matrices(self.weights.astype(float))

    @property
    def size(self) -> int:
        """How many of its weights and biases are not zero."""
        return int(np.count_nonzero(self.weights))

    @property
    def used_inputs(self) -> np.ndarray:
        return np.arange(self.shape.layers[0])

    def check(self) -> None:
        """Raise ValueError unless the weights suit the shape."""
        layers = self.shape.layers
        if len(layers) < 2 or min(layers) < 1 or self.weights.shape != (self.shape.gene_count,):
            raise ValueError(f"{self.weights.size} weights do not make a network with the layers {layers}")

    def logits(self, inputs: np.ndarray, checkpoint: Checkpoint = lambda: None) -> np.ndarray:
        """(outputs, rows), in the precision of the prepared `inputs`."""
        with one_blas_thread():
            return logits_of(self.shape, self.weights[None].astype(inputs.dtype), inputs, checkpoint)[0]


def output_names(classes: tuple[Label, ...], positive: int | None, label: str) -> tuple[str, ...]:
    """What each output stands for: a class, or the number."""
    return tuple(map(str, classes if positive is None else [classes[positive]])) or (label,)


@dataclass(frozen=True, eq=False)
class Model:
    """All that predicting needs. A model of a number has a `scale`, and no `classes`."""

    preparation: Preparation
    network: Network | Graph
    classes: tuple[Label, ...]
    positive: int | None  # of two classes with a single output, the one that it stands for
    threshold: float
    class_weights: np.ndarray | None = None  # of many classes, what each one's probability counts for in the decision
    scale: TargetScale | None = None

    @classmethod
    def of(
        cls,
        preparation: Preparation,
        network: Network | Graph,
        dataset: Dataset,
        threshold: float | None,
        scale: TargetScale | None = None,
    ) -> "Model":
        """The model of an organism, which decides as its calibration says unless a `threshold` is given."""
        if scale:
            return cls(preparation, network.calibrated, (), None, EVEN_THRESHOLD, scale=scale)
        weights, positive = network.calibration.class_weights if network.calibration else None, dataset.positive
        if weights is not None and positive is not None:
            threshold, weights = threshold or float(weights[1 - positive] / weights.sum()), None
        return cls(preparation, network.calibrated, dataset.classes, positive, threshold or EVEN_THRESHOLD, weights)

    def __post_init__(self) -> None:
        layers, weights = self.network.shape.layers, self.network.weights
        self.network.check()
        if weights.dtype.kind != "f" or not np.isfinite(weights).all():
            raise ValueError("a weight is not a finite number")
        if self.network.shape.hidden is Activation.SOFTMAX or (
            layers[-1] == 1 and self.network.shape.output is Activation.SOFTMAX
        ):
            raise ValueError("softmax is a function for the last layer of many classes")
        if layers[0] != self.preparation.inputs:
            raise ValueError(f"the network has {layers[0]} inputs, but its columns give {self.preparation.inputs}")
        single = layers[-1] == 1
        if self.scale:
            if not single or self.classes or self.positive is not None:
                raise ValueError("a network for a number has one output, and no classes")
        elif len(self.classes) != (2 if single else layers[-1]) or self.positive not in ((0, 1) if single else (None,)):
            raise ValueError("the outputs of the network do not match its classes")
        if not 0 < self.threshold < 1:
            raise ValueError("the threshold is not between 0 and 1")
        if self.decision_weights.shape != (len(self.classes),) or not (self.decision_weights > 0).all():
            raise ValueError("the class weights do not match the classes")

    @property
    def decision_weights(self) -> np.ndarray:
        return np.ones(len(self.classes)) if self.class_weights is None else self.class_weights

    @property
    def output_names(self) -> tuple[str, ...]:
        return output_names(self.classes, self.positive, self.preparation.schema.label)

    @property
    def unit(self) -> str:
        """That of the number that it predicts, if any."""
        return self.scale.unit if self.scale else ""

    def logits(
        self, values: np.ndarray, rows: np.ndarray | None = None, checkpoint: Checkpoint = lambda: None
    ) -> np.ndarray:
        """The logits, (outputs, rows), for cells laid out as `Dataset.values`: all of them, or `rows`."""
        result = np.empty((self.network.shape.layers[-1], len(values if rows is None else rows)))
        for block in slices(result.shape[1], max(_CELLS_AT_ONCE // self.preparation.inputs, 1)):
            cells = values[block] if rows is None else values[rows[block]]
            result[:, block] = self.network.logits(self.preparation.apply(cells, checkpoint=checkpoint), checkpoint)
        return result

    def outputs(self, logits: np.ndarray) -> np.ndarray:
        """What the output neurons give: (rows, outputs)."""
        return activate(self.network.shape.output, logits.copy()).T

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        """(rows, classes), each row adding up to 1. Several sigmoid outputs share it in proportion to their odds."""
        if self.positive is None:
            return activate(Activation.SOFTMAX, logits.copy()).T
        probability = self.outputs(logits).clip(0, 1)
        return np.hstack([1 - probability, probability] if self.positive else [probability, 1 - probability])

    def decisions(self, logits: np.ndarray) -> np.ndarray:
        """Each row's index into `classes`."""
        if self.positive is None:
            return (logits + np.log(self.decision_weights)[:, None]).argmax(axis=0)
        return np.where(self.outputs(logits)[:, 0] > self.threshold, self.positive, 1 - self.positive)

    def answers(self, logits: np.ndarray) -> np.ndarray:
        """Each row's answer, as `Dataset.targets` has it: its number, or its index into `classes`."""
        return self.scale.numbers(logits[0]) if self.scale else self.decisions(logits)

    def rankings(self, logits: np.ndarray) -> list[tuple[int, np.ndarray]]:
        """Each class that has an output, with scores that rank rows from least to most like it."""
        return list(enumerate(self.probabilities(logits).T)) if self.positive is None else [(self.positive, logits[0])]
