"""The objective for classes: sigmoid or softmax outputs, the cross-entropy, and a stratum for each class."""

from collections.abc import Callable

import numpy as np

from gaapp.caching import cached_property
from gaapp.network.calibration import Calibration, fit_scaling
from gaapp.network.forward import Activation, activate
from gaapp.network.metrics import ClassTotals
from gaapp.settings.network import NetworkSettings

_LARGEST_LOG_WEIGHT = 15  # so that a threshold never rounds to 0 or 1


class ClassObjective:
    """The `Objective` for classes. Two share one output, which stands for the `positive` one; more have one each.

    Networks learn as if all classes were equally common, except in `classic`. Calibration then makes up for that.
    """

    figure_names: tuple[str, ...] = ClassTotals.NAMES

    def __init__(self, labels: np.ndarray, classes: int, positive: int | None, settings: NetworkSettings) -> None:
        self._labels, self._classes, self._positive, self._settings = labels, classes, positive, settings
        self._is_classic = settings.method == "classic"
        self._threshold = None if positive is None else settings.threshold
        self.outputs = classes if positive is None else 1
        low, high = settings.targets
        self.activation = Activation.SOFTMAX if positive is None and low == 0 else Activation.SIGMOID
        self.error_unit, self.guessing_error = 2 / classes, (1 - 1 / classes) / 2
        own = np.eye(classes, dtype=bool) if positive is None else np.arange(2)[None] == positive
        self._wanted = np.where(own, high, low).astype(np.float32)  # (outputs, classes)
        self.ideal_outputs = self._wanted.diagonal() if positive is None else self._wanted[0]

    def wanted_outputs(self, smoothing: np.ndarray | float = 0) -> Callable[[np.ndarray], np.ndarray]:
        smoothed = self._wanted.T + smoothing * (1 / self._classes - self._wanted.T)
        return lambda targets: smoothed.take(targets, axis=-2).mT

    def strata(self, targets: np.ndarray) -> np.ndarray:
        return targets

    def logit_adjustment(self, evenness: float) -> np.ndarray:
        logarithms = (evenness - 1) * np.log(self._shares)
        return self._by_output(logarithms - logarithms.mean()).astype(np.float32)

    def errors(self, answers: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return answers != targets

    def summing(
        self, targets: np.ndarray, sets: np.ndarray | int, set_count: int, shifts: np.ndarray | None = None
    ) -> Callable[[np.ndarray], np.ndarray]:
        """What turns outputs into the sums of `ClassTotals`: (organisms, sets, 4, classes)."""
        classes, rows, wanted = self._classes, np.arange(len(targets)), self._wanted.take(targets, axis=1)
        shifts = (self._shifts if shifts is None else shifts).astype(np.float32)[:, None]
        columns, is_positive = set_count * classes, targets == self._positive
        membership = np.zeros((len(targets), columns), np.float32)
        membership[rows, sets * classes + targets] = 1

        @np.errstate(all="ignore")
        def sums_of(logits: np.ndarray) -> np.ndarray:
            organisms = len(logits)
            errors, own_outputs, hits = by_row = np.empty((3, organisms, len(targets)), logits.dtype)
            sums = np.zeros((4, organisms * columns), logits.dtype)
            if self._positive is None:
                called = (logits + shifts).argmax(axis=1)  # before the function, which rounds large logits alike
                hits[:] = called == targets
                called += sets * classes + columns * np.arange(organisms)[:, None]
                sums[3] = np.bincount(called.ravel(), minlength=organisms * columns)
            else:
                hits[:] = (logits[:, 0] > -shifts) == is_positive
            outputs = activate(self.activation, logits)
            own_outputs[:] = outputs[:, targets, rows] if self._positive is None else outputs[:, 0]
            outputs -= wanted
            errors[:] = np.einsum("ocr,ocr->or", outputs, outputs) / self.outputs
            np.matmul(by_row.reshape(3 * organisms, -1), membership, out=sums[:3].reshape(3 * organisms, -1))
            return sums.reshape(4, organisms, set_count, classes).transpose(1, 2, 0, 3)

        return sums_of

    def totals(self, sums: np.ndarray, sizes: np.ndarray) -> ClassTotals:
        balanced = self._settings.balance or not self._is_classic
        return ClassTotals(sums, sizes, self._positive, self._settings.metric, balanced)

    def totals_of(self, logits: np.ndarray, targets: np.ndarray, calibration: Calibration | None = None) -> ClassTotals:
        """The totals for these logits.

        The errors are the network's own, and the decisions those of its `calibration`.
        """
        shifts = None
        if calibration:
            shifts = (calibration.offsets + self._by_output(np.log(calibration.class_weights))) / calibration.scale
        sums = self.summing(targets, 0, 1, shifts)(logits.copy())[:, 0]
        return self.totals(sums.astype(float), np.bincount(targets, minlength=self._classes))

    def calibrate(self, logits: np.ndarray, targets: np.ndarray) -> Calibration:
        scale, offsets = fit_scaling(self._by_class(logits), targets, self._shares)
        weights = self._class_weights
        if self._settings.metric != "1/mse" and not self._threshold:  # keep the decisions that it was ranked by
            logarithms = scale * self._by_class(self._shifts) - offsets
            weights = np.exp(np.maximum(logarithms - logarithms.max(), -_LARGEST_LOG_WEIGHT))
        return Calibration(scale, self._by_output(offsets), weights)

    @cached_property
    def _shares(self) -> np.ndarray:
        sizes = np.maximum(np.bincount(self._labels, minlength=self._classes), 1)
        return sizes / sizes.sum()

    @cached_property
    def _class_weights(self) -> np.ndarray:
        """What the probability of each class counts for in the decision."""
        if threshold := self._threshold:
            return np.where(np.arange(2) == self._positive, 1 - threshold, threshold)
        is_balanced = self._settings.balance and not self._is_classic
        return self._shares.min() / self._shares if is_balanced else np.ones(self._classes)

    @cached_property
    def _shifts(self) -> np.ndarray:
        """What is added to uncalibrated logits before the decision."""
        logarithms = np.log(self._class_weights * (1 if self._is_classic else self._shares))
        return self._by_output(logarithms - logarithms.max())

    def _by_class(self, logits: np.ndarray) -> np.ndarray:
        """From an entry for each output to one for each class. The negative class's logit is 0."""
        if self._positive is None:
            return logits
        return np.concatenate([np.zeros_like(logits), logits][:: 1 if self._positive else -1])

    def _by_output(self, logits: np.ndarray) -> np.ndarray:
        return logits if self._positive is None else logits[[self._positive]] - logits[1 - self._positive]
