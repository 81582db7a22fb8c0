"""The objective for numbers: one linear output in standard units, and the squared error."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gaapp.caching import cached_property
from gaapp.errors import InputError
from gaapp.network.calibration import Calibration
from gaapp.network.forward import Activation
from gaapp.network.metrics import SMALLEST_ERROR, defined
from gaapp.network.objective import NamedFigures
from gaapp.settings.network import NetworkSettings

FOR_CLASSES = ("metric", "threshold", "positive")  # the settings that cannot be honoured for numbers


@dataclass(frozen=True, eq=False)
class NumberTotals:
    """The `Totals` of numbers. `sums` are (organisms, 4): of squared errors, outputs, targets and squared targets."""

    sums: np.ndarray
    rows: int

    @cached_property
    def fitness(self) -> np.ndarray:
        return np.fmax(1 / np.maximum(self.sums[:, 0] / self.rows, SMALLEST_ERROR), 0)

    @property
    def score(self) -> np.ndarray:
        return np.where(self.fitness > 0, self.fitness, -1.0)

    @property
    def mean_outputs(self) -> np.ndarray:
        return self.sums[:, 1:2] / self.rows

    def headline(self, organism: int = 0) -> NamedFigures:
        errors, _, total, squares = self.sums[organism]
        spread = squares - total**2 / self.rows
        return {"r2": defined(1 - errors / spread) if spread > 1e-6 * squares and np.isfinite(errors) else None}

    figures = headline


class NumberObjective:
    """The `Objective` for targets that have been standardised. All rows are one stratum, so each counts the same."""

    outputs = 1
    activation = Activation.LINEAR
    figure_names: tuple[str, ...] = ("r2",)
    error_unit = guessing_error = 1.0
    ideal_outputs = np.full(1, np.nan)  # a mean says nothing of the fit, so no run ends by reaching one

    def wanted_outputs(self, smoothing: np.ndarray | float = 0) -> Callable[[np.ndarray], np.ndarray]:
        return lambda targets: targets[..., None, :]

    def strata(self, targets: np.ndarray) -> np.ndarray:
        return np.zeros(len(targets), np.intp)

    def logit_adjustment(self, evenness: float) -> np.ndarray:
        return np.zeros(1, np.float32)

    def errors(self, answers: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.square(answers - targets)

    def summing(
        self, targets: np.ndarray, sets: np.ndarray | int, set_count: int
    ) -> Callable[[np.ndarray], np.ndarray]:
        """What turns outputs into the sums of `NumberTotals`: (organisms, sets, 4)."""
        membership = np.eye(set_count, dtype=np.float32)[np.broadcast_to(sets, targets.shape)]
        of_targets = np.stack([targets, targets**2]) @ membership

        @np.errstate(all="ignore")
        def sums_of(logits: np.ndarray) -> np.ndarray:
            sums = np.empty((len(logits), set_count, 4))
            sums[..., 0], sums[..., 1] = np.square(logits[:, 0] - targets) @ membership, logits[:, 0] @ membership
            sums[..., 2:] = of_targets.T
            return sums

        return sums_of

    def totals(self, sums: np.ndarray, sizes: np.ndarray) -> NumberTotals:
        return NumberTotals(sums, int(sizes.sum()))

    def totals_of(
        self, logits: np.ndarray, targets: np.ndarray, calibration: Calibration | None = None
    ) -> NumberTotals:
        return NumberTotals(self.summing(targets, 0, 1)(logits)[:, 0], len(targets))

    def calibrate(self, logits: np.ndarray, targets: np.ndarray) -> Calibration:
        """No correction: least squares leaves none to make."""
        return Calibration(1.0, np.zeros(1), np.ones(1))


def check_suits_numbers(settings: NetworkSettings, label: str) -> None:
    """Refuse a method or a setting that is for classes."""
    numbers = f"{label!r} is predicted as a number"
    if settings.method == "classic":
        remedy = "Choose another method, or set the task to classification"
        raise InputError(f"classic is for classes, and {numbers}", "method", remedy, field="method")
    for name in FOR_CLASSES:
        if name in settings.differences():
            raise InputError(f"this setting is for classes, and {numbers}", name, "Leave it unset", field=name)
