"""A fitted constant with its standard error, and how both are rounded."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

TABLE_HEADER = ("Constant", "Value", "Standard error", "95% interval", "Unit")


@dataclass(frozen=True)
class Constant:
    """A value and its standard `error`, infinite where the data do not settle it.

    Its 95% interval is ± `reach`, unless it has `ends` of its own, as a half-life takes from those of its rate.
    """

    name: str
    value: float
    error: float
    reach: float
    unit: str = ""
    fixed: bool = False
    ends: tuple[float, ...] = ()

    def __str__(self) -> str:
        value, error = _rounded([self.value, self.error], self.error)
        value = value if self.error or self.fixed else f"{self.value:.6g}"
        spread = f" ± {error}" if 0 < self.error < math.inf else " ± ?" * bool(self.error)
        return f"{value}{spread} {self.unit}".strip()

    def __float__(self) -> float:
        return self.value

    @property
    def interval(self) -> tuple[float, float]:
        low, high = self.ends or (self.value - self.reach, self.value + self.reach)
        return low, high

    @property
    def interval_text(self) -> str:
        _, low, high = _rounded([self.value, *self.interval], self.error)
        return f"{low} to {high}" if 0 < self.error < math.inf else ""

    @property
    def words(self) -> str:
        """Such as `half life 3.41 ± 0.12 s`."""
        return f"{self.name.replace('_', ' ')} {self}"

    @property
    def line(self) -> list[str]:
        """Its cells under TABLE_HEADER."""
        value, error = _rounded([self.value, self.error], self.error)
        error = "fixed" if self.fixed else "unknown" if self.error == math.inf else error
        return [self.name, value, error, self.interval_text, self.unit]


def interval_text(value: float, low: float, high: float) -> str:
    """Such as `12.41 (95%: 12.18 to 12.64)`."""
    reach = min(value - low, high - value)
    texts = _rounded([value, low, high], reach / 2)
    return f"{texts[0]} (95%: {texts[1]} to {texts[2]})" if 0 < reach < math.inf else texts[0]


def _rounded(numbers: Iterable[float], error: float) -> list[str]:
    """To the second digit of the error, with one power of ten where they are very large or small."""
    numbers = list(numbers)
    size = max((abs(each) for each in numbers if math.isfinite(each)), default=0.0)
    if not 1e-12 * size < error < math.inf:
        return [f"{each:.{2 if each == error else 6 if error == math.inf else 10}g}" for each in numbers]
    place, first = (int(f"{each:.1e}".split("e")[1]) for each in (error, max(size, error)))
    power = first if first < -3 or (first > 5 and place > 2) else 0

    def text(number: float) -> str:
        decimals = power - place + 1
        digits = f"{round(number / 10.0**power, decimals) + 0.0:.{max(decimals, 0)}f}"
        return f"{digits}e{power}" if power and math.isfinite(number) else digits.replace("inf", "∞")

    return [*map(text, numbers)]
