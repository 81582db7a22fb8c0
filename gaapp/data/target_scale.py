"""How a target of numbers is standardised for learning, and the limits that its predictions keep to."""

import math
from dataclasses import dataclass

import numpy as np

from gaapp.data.dataset import Numbers
from gaapp.data.wild_cells import wild_values

MARGIN = 0.1  # of a span: new rows often lie a little beyond those that were seen


@dataclass(frozen=True)
class TargetScale:
    """A target's standardisation.

    A prediction is `mean` + `deviation` × the network's output, held between `lowest` and `highest`.
    """

    mean: float
    deviation: float
    lowest: float
    highest: float
    unit: str = ""

    def __post_init__(self) -> None:
        numbers = self.mean, self.deviation, self.lowest, self.highest
        if not (all(map(math.isfinite, numbers)) and self.deviation > 0 and self.lowest <= self.highest):
            raise ValueError("the scale of the target is not sound")

    @classmethod
    def fit(cls, target: Numbers, rows: np.ndarray, robust: bool) -> "TargetScale":
        """Learn from `rows` alone, and if `robust`, not from their wild values. The limits keep a target's sign."""
        values = target.values[rows]
        values = np.delete(values, wild_values(values)) if robust else values
        low, high = float(values.min()), float(values.max())
        span = high - low
        shares = (values - low) / (span or 1)  # these keep the digits of targets that are huge, tiny or far from zero
        lowest = max(low - MARGIN * span, 0.0 if low >= 0 else -math.inf)
        highest = min(high + MARGIN * span, 0.0 if high <= 0 else math.inf)
        return cls(low + float(shares.mean()) * span, float(shares.std()) * span or 1.0, lowest, highest, target.unit)

    def standardise(self, values: np.ndarray) -> np.ndarray:
        return ((values.clip(self.lowest, self.highest) - self.mean) / self.deviation).astype(np.float32)

    def numbers(self, outputs: np.ndarray) -> np.ndarray:
        """The predictions, in the target's own unit."""
        with np.errstate(over="ignore"):
            return (self.mean + self.deviation * outputs.astype(float)).clip(self.lowest, self.highest)
