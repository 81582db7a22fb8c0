"""The catalogue of numbers that are short to write, each under its cheapest name."""

import math
from bisect import bisect_left
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from gaapp.formula import prices

_SAME = 4e-15


class Named(NamedTuple):
    """A number by its name.

    It is above / below * π^pi_power, or the square root of that; over the logarithm of `log_base`, if there is one.
    """

    above: float
    below: float = 1.0
    pi_power: int = 0
    root: bool = False
    log_base: int = 0


class _Catalogue(NamedTuple):
    values: np.ndarray  # ascending
    bits: np.ndarray
    names: np.ndarray  # a row for each value, with the fields of Named
    is_fraction: np.ndarray


@lru_cache(maxsize=1 << 14)
def number_bits(value: float) -> float:
    """The price of a real number: that of its name in the catalogue, or else of its digits."""
    if not math.isfinite(value):
        return math.inf
    row = _row_of(abs(value))
    return (value < 0) + (prices.decimal_bits(abs(value)) if row is None else float(_catalogue().bits[row]))


@lru_cache(maxsize=1 << 14, typed=True)
def snap(value: float) -> float:
    """The value without the rounding error that arithmetic adds to a short number: 0.9999999999999999 is 1."""
    if isinstance(value, int) or not math.isfinite(value):
        return value
    row, short = _row_of(abs(value)), float(f"{value:.11e}")
    if row is not None:
        return math.copysign(_catalogue().values[row], value)
    return short if abs(short - value) <= _SAME * abs(value) else value


def shortest_name(size: float) -> Named:
    """The shortest way to write a positive number."""
    row = _row_of(size)
    if row is None:
        return Named(size)
    above, below, pi_power, root, log_base = _catalogue().names[row].tolist()
    return Named(above, below, int(pi_power), bool(root), int(log_base))


def short_numbers_near(value: float, spread: float, fractions_only: bool) -> list[float]:
    """Roundings of an estimate with this standard error, and the simplest named numbers that it could be."""
    size, catalogue = abs(value), _catalogue()
    digits = min(17, max(1, math.ceil(math.log10(size / spread)) + 1)) if 0 < spread < size else 1
    near = [float(f"{size:.{count - 1}e}") for count in range(max(1, digits - 3), digits + 2)]
    rows = np.arange(*np.searchsorted(catalogue.values, (size - 4 * spread, size + 4 * spread)))
    if fractions_only or spread > 0.01 * size:  # something like π is always near a rough estimate
        rows = rows[catalogue.is_fraction[rows]]
    if len(rows):
        surprise = 0.72 * ((catalogue.values[rows] - size) / spread) ** 2
        near += catalogue.values[rows[np.argsort(catalogue.bits[rows] + surprise, kind="stable")[:2]]].tolist()
    return [math.copysign(each, value) for each in near]


def _row_of(size: float) -> int | None:
    values = _catalogue().values
    row = bisect_left(values, size * (1 - _SAME))
    return row if row < len(values) and values[row] <= size * (1 + _SAME) else None


@cache
def _catalogue() -> _Catalogue:
    above, below = np.mgrid[1:65, 1:65].reshape(2, -1)
    above, below = np.array([above, below])[:, np.gcd(above, below) == 1]
    fraction_bits = prices.fraction_bits(above, below)
    decimals = np.unique([np.arange(1, 1000) / 10**places for places in range(4)])
    decimal_bits = np.array([prices.decimal_bits(each) for each in decimals.tolist()])
    families: list[tuple[Any, ...]] = [
        (above, below, power, root, 0, fraction_bits + pi_bits + root * prices.ROOT_BITS)
        for power, pi_bits in prices.PI_BITS.items()
        for root in ((0, 1) if abs(power) < 2 else (0,))
    ]
    families += [
        (1, 1, 0, 0, 0, np.zeros(1)),
        (decimals, 1, 0, 0, 0, decimal_bits),
        (1, decimals, 0, 0, 0, decimal_bits + prices.DECIMAL_RECIPROCAL_BITS),
        (decimals, 1, 1, 0, 0, decimal_bits + prices.DECIMAL_PI_BITS),
        (decimals, 1, 0, 1, 0, decimal_bits + prices.DECIMAL_ROOT_BITS),
        (np.array([1, 180]), np.array([180, 1]), np.array([1, -1]), 0, 0, prices.UNIT_BITS),
        (1, 1, 0, 0, np.array([2, 10]), prices.UNIT_BITS),
    ]
    rows = np.concatenate([np.column_stack(np.broadcast_arrays(*family)) for family in families])
    above, below, pi_power, root, log_base, bits = rows.T
    values = above / below * math.pi**pi_power / np.log(np.where(log_base, log_base, math.e))
    values = np.where(root, np.sqrt(values), values)
    cheapest_first = np.argsort(bits, kind="stable")
    kept = cheapest_first[np.unique(np.log(values[cheapest_first]).round(11), return_index=True)[1]]
    names = rows[kept, :-1]
    return _Catalogue(values[kept], bits[kept], names, ~names[:, 2:].any(axis=1) & (names[:, 1] % 1 == 0))
