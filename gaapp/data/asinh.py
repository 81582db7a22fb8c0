"""The inverse hyperbolic sine transform, for columns whose wild cells or long tails would ruin a z-score."""

from dataclasses import dataclass

import numpy as np

from gaapp.data.dataset import Dataset

LIMIT = 1e12  # in widths. Cells further out count as the same, so that nothing overflows.
WILD = 20  # in spreads from the median

_SAMPLED_ROWS = 1000
_SPREAD_PER_MAD = 1.4826  # a normal column's deviation over its median absolute deviation
_LONG_TAIL = 2  # a deviation of so many spreads is mostly the tail's
_LOPSIDED = 1.5  # how much further from the median one quartile lies than the other


@dataclass(frozen=True, eq=False)
class AsinhTransform:
    """A transform of each cell x to asinh((x − centre) / width): linear near the centre, logarithmic far from it.

    Each array has one entry a column. A width of 0 leaves the column as it is.
    """

    centres: np.ndarray
    widths: np.ndarray

    @classmethod
    def fit(cls, dataset: Dataset, rows: np.ndarray) -> "AsinhTransform | None":
        """The taming that `rows` call for, or None if no column needs any."""
        quantiles, spread, deviation = _statistics(dataset, rows)
        median = quantiles[2]
        needed = (deviation > _LONG_TAIL * spread) | (_furthest(dataset, rows, median) > WILD * spread)
        needed &= (spread > 0) & [column.categories is None for column in dataset.columns]
        if not needed.any():
            return None
        bound, margin = _log_normal_bound(quantiles)
        centres, widths = np.where(margin > 0, [bound, margin / 2], [median, 2 * spread])
        return cls(np.where(needed, centres, 0), np.where(needed, widths, 0))

    @property
    def columns(self) -> np.ndarray:
        """The indices of those that are tamed."""
        return np.flatnonzero(self.widths)

    def apply(self, cells: np.ndarray) -> np.ndarray:
        """A tamed copy of (rows, columns)."""
        tamed, columns = cells.astype(float), self.columns
        tamed[:, columns] = self.apply_to(cells[:, columns], columns)
        return tamed

    def apply_to(self, cells: np.ndarray, columns: np.ndarray | int) -> np.ndarray:
        """The tamed cells of those columns alone."""
        with np.errstate(over="ignore"):
            return np.arcsinh(((cells - self.centres[columns]) / self.widths[columns]).clip(-LIMIT, LIMIT))


def _statistics(dataset: Dataset, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's 10th, 25th, 50th, 75th and 90th percentiles, its spread and its deviation, from a sample."""
    if len(rows) > _SAMPLED_ROWS:
        rows = np.random.default_rng(0).choice(rows, _SAMPLED_ROWS, replace=False)
    cells = dataset.values[rows]
    quantiles = _quantiles(cells, [0.1, 0.25, 0.5, 0.75, 0.9])
    spread = robust_spread(np.abs(cells - quantiles[2]))
    counts = np.maximum((~np.isnan(cells)).sum(axis=0), 1)
    with np.errstate(all="ignore"):
        scaled = (cells - quantiles[2]) / spread  # whose squares suit columns that are huge or tiny
        scaled -= np.nansum(scaled, axis=0) / counts
        return quantiles, spread, spread * np.sqrt(np.nansum(scaled**2, axis=0) / counts)


def _quantiles(cells: np.ndarray, shares: list[float]) -> np.ndarray:
    """(shares, columns), without the missing cells. `np.nanquantile` takes the columns one by one, and slowly."""
    last = np.maximum((~np.isnan(cells)).sum(axis=0) - 1, 0)
    return np.take_along_axis(np.sort(cells, axis=0), np.outer(shares, last).astype(np.intp), axis=0)


def robust_spread(distances: np.ndarray) -> np.ndarray:
    """A robust deviation, from the distances to the median. Ties are left out, since a column may be mostly zeros."""
    return _SPREAD_PER_MAD * _quantiles(np.where(distances > 0, distances, np.nan), [0.5])[0]


def _furthest(dataset: Dataset, rows: np.ndarray, median: np.ndarray) -> np.ndarray:
    """Each column's largest distance from its median."""
    furthest = np.zeros(len(median))
    for start in range(0, len(rows), _SAMPLED_ROWS):
        distances = np.abs(dataset.values[rows[start : start + _SAMPLED_ROWS]] - median)
        furthest = np.fmax(furthest, np.fmax.reduce(distances))
    return furthest


def _log_normal_bound(quantiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where a lopsided column's short side ends, if it is log-normal, and how far that is beyond the last decile.

    This is the quantile estimate of a three-parameter log-normal. The distance is 0 where a column is not lopsided.
    """
    low_decile, low_quartile, median, high_quartile, high_decile = np.abs(quantiles - quantiles[2])
    rises = high_decile > low_decile
    long, short = np.where(rises, [high_decile, low_decile], [low_decile, high_decile])
    long_half, short_half = np.where(rises, [high_quartile, low_quartile], [low_quartile, high_quartile])
    lopsided = (long > _LOPSIDED * short) & (long_half > _LOPSIDED * short_half)
    margin = short * np.divide(short, long - short, out=np.zeros_like(median), where=lopsided)
    return quantiles[2] + np.where(rises, -1, 1) * (short + margin), margin
