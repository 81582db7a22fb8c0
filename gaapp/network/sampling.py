"""Which rows are looked at, where not all of them are."""

import numpy as np

ENOUGH_TO_SCORE = 10_000
ENOUGH_OF_A_STRATUM = 50


class StratifiedSampler:
    """A sampler by strata.

    Draws `rows`, whose `strata` come up in proportion at an `evenness` of 0, and equally often at 1.
    """

    def __init__(self, rows: np.ndarray, strata: np.ndarray, evenness: float = 1) -> None:
        sizes = np.bincount(strata)
        shares = np.append(0.0, sizes * np.maximum(sizes, 1.0) ** -evenness).cumsum()
        self.rows = rows[by_stratum(strata)]
        self._share_ends, self._stratum_ends = shares / shares[-1], np.append(0.0, sizes).cumsum()

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """One row from each of `count` equal stretches, shuffled: less variance than independent draws."""
        places = np.interp((np.arange(count) + rng.random(count)) / count, self._share_ends, self._stratum_ends)
        drawn = self.rows.take(places.astype(np.intp), mode="clip")
        rng.shuffle(drawn)
        return drawn


def by_stratum(strata: np.ndarray) -> np.ndarray:
    return np.argsort(strata.astype(np.int16), kind="stable")  # short integers sort in linear time


def fair_sample(strata: np.ndarray, rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """All of `rows`, or else about `count` of them in which no stratum, however small, is left out."""
    if len(rows) <= count:
        return rows
    rows = rng.permutation(rows)
    rows = rows[by_stratum(strata[rows])]
    sizes = np.bincount(strata[rows])
    quotas = np.maximum(sizes * count // len(rows), max(count // (4 * len(sizes)), 1))
    places = np.arange(len(rows)) - (sizes.cumsum() - sizes).repeat(sizes)
    return np.sort(rows[places < quotas.repeat(sizes)])


def rows_to_score(strata: np.ndarray) -> np.ndarray:
    """Every row, or of very many every n-th of each stratum, as long as that leaves enough of the smallest."""
    sizes = np.bincount(strata)
    stride = min(len(strata) // ENOUGH_TO_SCORE, sizes[sizes > 0].min() // ENOUGH_OF_A_STRATUM)
    return by_stratum(strata)[:: max(stride, 1)]
