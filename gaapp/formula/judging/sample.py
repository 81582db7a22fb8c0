"""The rows that real formulas are fitted to and judged on, and their weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import RESOLUTION

SEARCH_ROWS = 200
JUDGING_ROWS = 2000

_FEW_ROWS = 10


class Misfit(NamedTuple):
    """The bits that it takes to correct a formula's values, under the kind of noise that needs the fewest."""

    bits: float
    offset: float
    trusted: np.ndarray  # False at the few pairs that are cheaper to call wrong


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of the pairs, as arrays for fitting."""

    columns: np.ndarray  # inputs by rows
    targets: np.ndarray
    tolerance: np.ndarray

    @classmethod
    def of(cls, pairs: Pairs, most: int = SEARCH_ROWS) -> "Sample":
        """The same rows every time."""
        if len(pairs) > most:
            pairs = pairs[np.random.default_rng(0).choice(len(pairs), most, replace=False)]
        return cls(*(np.array(array, float, order="C") for array in (pairs.inputs.T, pairs.outputs, pairs.tolerance)))

    def __len__(self) -> int:
        return len(self.targets)

    @cached_property
    def typical(self) -> float:
        sizes = abs(self.targets[self.targets != 0])
        return float(np.median(sizes)) if len(sizes) else 1.0

    @cached_property
    def resolution(self) -> np.ndarray:
        """For each row, the error below which no formula is preferred to another."""
        return RESOLUTION * self.tolerance + 1e-15 * self.typical

    @property
    def emphasis(self) -> float:
        """On a handful of pairs errors count for more, or no formula would ever be worth its digits."""
        return max(1.0, _FEW_ROWS / len(self))

    def is_hit_by(self, predicted: np.ndarray) -> bool:
        return bool((abs(predicted - self.targets) <= self.tolerance).all())

    def weights(self, misfit: Misfit, predicted: np.ndarray | None = None) -> np.ndarray:
        """One over the size of the noise at each row, up to a common factor."""
        sizes = abs(self.targets) if predicted is None else (abs(self.targets) + abs(predicted)) / 2
        return misfit.trusted / (sizes + misfit.offset * self.typical + 100 * self.resolution)
