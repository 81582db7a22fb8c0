"""The rows that forms are fitted to, in units that make every column about 1, and what a fit to them is worth."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.judging.cost import fit_bits, relative_noise_bits
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import MOST_NOISY_OUTLIERS, NOISE_FLOOR, RESOLUTION

_OUTLYING = 6.0  # robust standard deviations
_MOST_CYCLES, _STEPS_A_CYCLE = 256, 4  # of a periodogram


@dataclass(frozen=True)
class Score:
    """How a fitted form does. See `fit_bits`."""

    spread: float
    unexplained: float
    constants: int
    other_bits: float  # of its structure and its behaviour
    is_relative: bool
    noise_bits: float = 0.0  # of its kind of noise

    def bits(self, independent: float) -> float:
        """Its description length, where that many rows count as independent."""
        return self.other_bits + self.noise_bits + fit_bits(self.spread, self.unexplained, self.constants, independent)


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows to fit forms to, with their weights."""

    columns: np.ndarray  # inputs by rows
    targets: np.ndarray
    resolution: np.ndarray  # residuals smaller than this are no reason to prefer one form to another
    certainty: np.ndarray  # one over each row's error bar, up to a common factor; 0 where a row is set aside
    is_relative: bool = False  # whether noise is a share of the output
    _waves: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, pairs: Pairs, units: np.ndarray) -> Self:
        """The pairs in these units. `units` has one for each input, and then the output's."""
        certainty = np.ones(len(pairs)) if pairs.errors is None else np.median(pairs.errors) / pairs.errors
        columns = np.array(pairs.inputs.T / units[:-1, None], order="C")
        return cls(columns, pairs.outputs / units[-1], RESOLUTION * pairs.tolerance / units[-1] + 1e-14, certainty)

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, chosen: np.ndarray) -> "Rows":
        columns = np.ascontiguousarray(self.columns[:, chosen])
        return Rows(columns, self.targets[chosen], self.resolution[chosen], self.certainty[chosen], self.is_relative)

    def without(self, outliers: np.ndarray) -> "Rows":
        return replace(self, certainty=self.certainty * ~outliers)

    @cached_property
    def weights(self) -> np.ndarray:
        """One over the size of the noise, as far as the outputs themselves tell."""
        return self.certainty / np.hypot(self.targets, self._floor) if self.is_relative else self.certainty

    def misses(self, values: np.ndarray) -> np.ndarray:
        """Weighted residuals. Under relative noise they are those of logarithms, which bend to pass through zero."""
        if not self.is_relative:
            return self.certainty * (self.targets - values)
        return self.certainty * (np.arcsinh(self.targets / self._floor) - np.arcsinh(values / self._floor))

    def linearised(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Targets and weights whose least squares are, near these values, those of the relative `misses`."""
        sizes = np.hypot(values, self._floor)
        return values + sizes * self.misses(values) / np.where(
            self.certainty, self.certainty, 1
        ), self.certainty / sizes

    def score(self, squares: float, constants: int, other_bits: float) -> Score:
        """For this sum of squared weighted residuals."""
        count, blur, variance, log_weight = self._totals
        noise = squares / count + blur
        spread = math.log2(noise) / 2 - log_weight if constants < max(count, 2) else math.inf
        return Score(spread, min(1.0, noise / variance), constants, other_bits, self.is_relative, self._noise_bits)

    def outliers(self, values: np.ndarray) -> np.ndarray:
        """Which rows lie far outside the scatter of the others, if they are few."""
        sizes = abs(self.misses(values))
        is_outlier = sizes > _OUTLYING * np.maximum(np.median(sizes) / 0.6745, self.weights * self.resolution)
        return is_outlier & (is_outlier.sum() <= math.ceil(MOST_NOISY_OUTLIERS * len(self)) * (len(self) >= 6))

    def correlation(self, misses: np.ndarray) -> float:
        """The correlation of each residual with the next along the one input. With several, none is next."""
        if len(self.columns) > 1 or not misses.any():
            return 0.0
        ordered = misses[self.columns[0].argsort(kind="stable")]
        return float(ordered[1:] @ ordered[:-1] / (ordered @ ordered))

    @cached_property
    def levels(self) -> list[int]:
        """How many different values each input has."""
        return [len(np.unique(column)) for column in self.columns]

    @cached_property
    def lowest(self) -> list[float]:
        return self.columns.min(axis=1).tolist()

    def relevance(self, residuals: np.ndarray) -> np.ndarray:
        """For each input, the share of the residuals that a parabola in its ranks explains."""
        return ((self._parabolas @ residuals) ** 2).sum(axis=1) / (residuals @ residuals + 1e-300)

    def periodogram(self, column: int, signal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Angular frequencies along an input, and the signal's complex amplitude at each."""
        if column not in self._waves:
            values, most = self.columns[column], min(self.levels[column] / 2, _MOST_CYCLES)
            rates = np.arange(2, 3 + most * _STEPS_A_CYCLE) / _STEPS_A_CYCLE * 2 * np.pi / np.ptp(values)
            angles = np.outer(rates, values - values.mean()).astype(np.float32)
            self._waves[column] = rates, np.cos(angles) - 1j * np.sin(angles)
        rates, waves = self._waves[column]
        return rates, waves @ (signal - signal.mean()).astype(np.complex64)

    @cached_property
    def _parabolas(self) -> np.ndarray:
        ranks = np.array([np.sort(each).searchsorted(each) / len(self) for each in self.columns])
        basis, scales = np.linalg.qr(np.stack([ranks**0, ranks, ranks**2], axis=-1), "reduced")
        is_real = abs(np.diagonal(scales, axis1=1, axis2=2)) > 1e-9
        return (basis * is_real[:, None])[..., 1:].transpose(0, 2, 1).copy()

    @cached_property
    def _noise_bits(self) -> float:
        return relative_noise_bits(self.targets) if self.is_relative else 0.0

    @cached_property
    def _floor(self) -> np.ndarray:
        return NOISE_FLOOR / RESOLUTION * self.resolution

    @cached_property
    def _totals(self) -> tuple[int, float, float, float]:
        kept = self.certainty > 0
        weights = self.weights[kept]
        blur = float(np.mean((weights * self.resolution[kept]) ** 2))
        level = np.average(self.targets, weights=self.certainty**2)
        variance = 1.0 if self.is_relative else float(np.mean(self.misses(level)[kept] ** 2))
        return len(weights), blur, variance + blur, float(np.log2(weights).mean())


def units_of(pairs: Pairs) -> np.ndarray:
    """The typical size of each input, and then of the output."""
    columns = abs(np.column_stack([pairs.inputs, pairs.outputs])[:: 1 + len(pairs) // 10_000].T)
    return np.array([np.median(each[each > 0]) if each.any() else 1.0 for each in columns])
