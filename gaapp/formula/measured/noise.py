"""Residuals and derivatives in units of the noise, and the least squares that they define."""

from dataclasses import dataclass, replace

import numpy as np

from gaapp.errors import InputError
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import DIVIDE, LOG
from gaapp.formula.expression.trees import Formula, constant, operation
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import NOISE_FLOOR

_NOISE_POWERS = (0, 0.5, 1)  # of the output, with which scatter may grow: constant, as that of counts, or relative
_REWEIGHTINGS = 5


@dataclass(frozen=True, eq=False)
class Measurements:
    """Rows to fit. Under `relative` noise it is the logarithms that are fitted. Error bars overrule that."""

    inputs: np.ndarray
    outputs: np.ndarray
    errors: np.ndarray | None = None
    relative: bool = False
    are_counts: bool = False  # whether the errors are those of `count_errors`

    @classmethod
    def of(cls, pairs: Pairs, relative: bool = False) -> "Measurements":
        relative = relative and pairs.errors is None
        if relative and (odd := np.sign(pairs.outputs) != (np.sign(np.median(pairs.outputs)) or 1)).any():
            row = int(odd.argmax())
            cause = (
                f"relative noise needs outputs of one sign, but row {pairs.rows[row] + 1} has {pairs.outputs[row]:g}"
            )
            raise InputError(cause, "noise", "Choose constant noise", field="noise")
        return cls(pairs.inputs, pairs.outputs, pairs.errors, relative)

    @classmethod
    def as_searched(cls, pairs: Pairs, relative: bool) -> "Measurements":
        """The rows as a search weighed them. Outputs that reach zero have no logarithms: their sizes are the errors."""
        if relative and pairs.errors is None and pairs.outputs.min() <= 0 <= pairs.outputs.max():
            return cls(pairs.inputs, pairs.outputs, np.hypot(pairs.outputs, NOISE_FLOOR * pairs.tolerance))
        return cls.of(pairs, relative)

    def __len__(self) -> int:
        return len(self.outputs)

    def __getitem__(self, rows: np.ndarray | slice) -> "Measurements":
        errors = None if self.errors is None else self.errors[rows]
        return replace(self, inputs=self.inputs[rows], outputs=self.outputs[rows], errors=errors)

    def sample_rows(self, most: int) -> np.ndarray:
        """The same ones every time, in their order."""
        return np.sort(np.random.default_rng(0).choice(len(self), min(most, len(self)), replace=False))

    def sample(self, most: int) -> "Measurements":
        return self[self.sample_rows(most)]

    def effective_rows(self, formula: Formula) -> int:
        """How many rows tell of the scatter. An expected count below 1 does so only in part, as its error is 1."""
        return round(np.clip(real_values(formula, self.inputs), 0, 1).sum()) if self.are_counts else len(self)

    def weights(self, values: np.ndarray) -> np.ndarray:
        """One over the size of the noise on these values, up to a common factor."""
        return 1 / values if self.relative else np.ones(len(self)) if self.errors is None else 1 / self.errors

    def fitting_weights(self) -> np.ndarray:
        """For the outputs as they are, scaled so that no square overflows or vanishes."""
        weights = abs(self.weights(self.outputs))
        return weights / (abs(self.outputs * weights).max() or 1)

    @np.errstate(all="ignore")
    def residuals(self, formula: Formula) -> np.ndarray:
        values = real_values(formula, self.inputs)
        return np.log(self.outputs / values) if self.relative else (self.outputs - values) * self.weights(values)

    @np.errstate(all="ignore")
    def jacobian(self, formula: Formula) -> np.ndarray:
        """Fitted constants by rows."""
        values, derivatives = with_derivatives(formula, self.inputs)
        return derivatives * self.weights(values)

    def best_fit(self, formula: Formula, limits: np.ndarray | None = None, iterations: int = 300) -> Formula:
        """The formula at the least squares next to its constants, or as it is where it has no value."""
        if not formula.labels:
            return formula
        from gaapp.formula.least_squares import fit  # numba is slow to load

        tree, targets, weights = formula, self.outputs, self.fitting_weights()
        if self.relative:
            signed = operation(DIVIDE, formula.tree, constant(self.outputs[0]))
            tree, targets = formula.with_tree(operation(LOG, signed)), np.log(targets / targets[0])
            weights = np.ones(len(self))
        starts, targets = np.array([[*formula.fitted.values()]]), np.array(targets, float)
        columns = np.array(self.inputs.T, order="C")
        found = fit(*flat(tree), starts, columns, targets, weights, limits, iterations, 1e-14)
        return (
            formula.with_values(dict(zip(formula.fitted, found.values, strict=True)))
            if found.error < np.inf
            else formula
        )


def flat(formula: Formula) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its codes, constants and slots, as kernels take them."""
    return np.array(formula.codes, np.int16), np.array(formula.constants, float), formula.slots


def with_derivatives(formula: Formula, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its values, and their derivatives as fitted constants by rows."""
    if not formula.labels:
        return real_values(formula, inputs), np.empty((0, len(inputs)))
    from gaapp.formula.least_squares import jacobian

    blocks = np.array_split(inputs, 1 + len(inputs) // 4096)  # which fit the processor's cache
    parts = [jacobian(*flat(formula), np.array(block.T, float, order="C")) for block in blocks]
    return np.concatenate([values for values, _ in parts]), np.hstack([derivatives for _, derivatives in parts])


@np.errstate(all="ignore")
def noise_kinds(formula: Formula, data: Measurements, trusted: np.ndarray) -> list[tuple[Measurements, float]]:
    """The rows under each kind of noise, constant first, with the log-likelihood that it lacks on the trusted ones."""
    heights = abs(real_values(formula, data.inputs))
    are_counts = np.array_equal(data.outputs, data.outputs.round())
    heights = np.maximum(heights, 1 if are_counts else 1e-3 * heights.max())  # no scatter vanishes with its curve
    kinds = [Measurements(data.inputs, data.outputs, heights**power) for power in _NOISE_POWERS]
    misfits = np.array([_misfit(formula, kind[trusted]) for kind in kinds])
    return list(zip(kinds, (misfits - misfits.min()).tolist(), strict=True))


def _misfit(formula: Formula, data: Measurements) -> float:
    """The negative log-likelihood of the best fit, where the errors are known up to a common factor."""
    left = np.linalg.norm(data.residuals(data.best_fit(formula)))
    return float(len(data) * np.log(left) - np.log(data.weights(data.outputs)).sum())


def check_noise(pairs: Pairs, noise: str | None) -> None:
    """Raise where the outputs cannot have that kind of noise."""
    Measurements.of(pairs, noise == "relative")
    if noise == "counts" and pairs.errors is None and pairs.outputs[row := pairs.outputs.argmin()] < 0:
        cause = f"counts cannot be negative, but row {pairs.rows[row] + 1} has {pairs.outputs[row]:g}"
        raise InputError(cause, "noise", "Fit the counts with their background, or give error bars", field="noise")


def count_errors(means: np.ndarray) -> np.ndarray:
    """The standard deviations of counts, but at least 1, so that no row outweighs all others."""
    return np.sqrt(np.fmax(means, 1))


def fit_to_counts(
    formula: Formula, data: Measurements, trusted: np.ndarray, limits: np.ndarray | None
) -> tuple[Formula, Measurements]:
    """Poisson regression on the trusted rows, by reweighting, and all rows with the errors that it gives."""
    for _ in range(_REWEIGHTINGS):
        data = Measurements(data.inputs, data.outputs, count_errors(real_values(formula, data.inputs)), are_counts=True)
        formula = data[trusted].best_fit(formula, limits)
    return formula, data
