"""Whether rows form a drifting series, in which a row gives its neighbours away, and where to cut one into blocks."""

import numpy as np

_FEWEST_BLOCKS = 20
_MOST_CELLS, _ENOUGH_ROWS, _STRETCHES = 400_000, 2000, 10  # of a large table, some stretches are enough
_FEW_VALUES = 10  # a column with no more, such as a year or a switch, stands in runs in any tidy table
_ONE_WAY = 0.85  # with this share of its steps in one direction, a column is one that the rows were sorted by
_ALIKE = 0.5  # the autocorrelation at which neighbours differ half as much as other rows
_LONG_RUN = 0.4
_SIGMAS = 3.5
_DRAWN_COLUMNS = 3  # a shape such as a spiral is drawn point after point, and class after class


def drifting_columns(values: np.ndarray, strata: np.ndarray, rows: np.ndarray, timed: bool = False) -> np.ndarray:
    """The measurements that wander along `rows`, beyond what sorting explains, if the target comes in runs too."""
    changes, kinds = int(np.count_nonzero(np.diff(strata[rows]))), np.count_nonzero(np.bincount(strata[rows]))
    if len(rows) <= _FEW_VALUES or kinds < 2 or not _come_in_runs(strata[rows], changes):
        return rows[:0]
    length = max(_MOST_CELLS // values.shape[1], _ENOUGH_ROWS) // _STRETCHES
    sample = np.concatenate([stretch[:length] for stretch in np.array_split(rows, _STRETCHES)])
    least = max(_ALIKE, _SIGMAS / np.sqrt(len(sample)))
    alike = np.flatnonzero(_autocorrelations(values[sample], strata[sample]) > least)
    may_be_drawn = not timed and changes < kinds and 0 < len(alike) <= _DRAWN_COLUMNS
    return alike[:0] if may_be_drawn and _is_curve(values[np.ix_(rows, alike)], strata[rows]) else alike


def outlasts_blocks(values: np.ndarray, strata: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> bool:
    """Whether the drift is so slow that rows half a block apart are still alike."""
    rows = rows[:: 1 + len(rows) // (2 * _block_count(len(rows)))]
    return bool(_autocorrelations(values[np.ix_(rows, columns)], strata[rows]).mean() > _ALIKE / 2)


def block_numbers(strata: np.ndarray, whole_runs: bool = False) -> np.ndarray:
    """Each row's block. Blocks are few, since their edges leak, and end where a run of one stratum does."""
    count = _block_count(len(strata))
    cuts = np.arange(count) * len(strata) // count
    starts = np.flatnonzero(np.diff(strata, prepend=-1))
    runs = starts.searchsorted(cuts, "right") - 1
    # A run that holds so much of its stratum has to be cut, or some part would have next to none of it.
    is_long = np.diff(starts, append=len(strata))[runs] > _LONG_RUN * np.bincount(strata)[strata[cuts]]
    cuts = np.union1d(starts[runs], cuts[is_long & (not whole_runs)])
    return cuts.searchsorted(np.arange(len(strata)), "right") - 1


def _block_count(rows: int) -> int:
    return max(_FEWEST_BLOCKS, round(rows ** (1 / 3)))


def _come_in_runs(strata: np.ndarray, changes: int) -> bool:
    """The Wald-Wolfowitz runs test, for any number of kinds."""
    shares = np.bincount(strata) / len(strata)
    same = shares @ shares
    variance = len(strata) * (same + same**2 - 2 * np.sum(shares**3))
    return bool(len(strata) * (1 - same) - changes > _SIGMAS * np.sqrt(variance))


def _is_curve(values: np.ndarray, strata: np.ndarray) -> bool:
    """Whether points lie along a smooth curve, give or take noise, by how their second differences grow with the lag.

    At twice the lag, those of noise are the same, a random walk's 1.4 times as large, and a curve's 4 times.
    """
    values = values / np.nanmax(abs(values), axis=0)  # or the square of a huge cell overflows
    values, bends = values / np.nanstd(values, axis=0), []
    for lag in 2 ** np.arange(int(np.log2(np.bincount(strata).max() / 2))):
        second = abs(values[2 * lag :] - 2 * values[lag:-lag] + values[: -2 * lag])
        second = second[strata[2 * lag :] == strata[: -2 * lag]]
        # Winsorised, since a class whose own kinds stand one after another has a few large steps, and is no walk.
        bends.append(np.nanmean(np.minimum(second, np.nanquantile(second, 0.8, axis=0))))
    beyond_noise = (
        far > 1.8 * mid for near, mid, far in zip(bends, bends[1:], bends[2:], strict=False) if mid > 1.2 * near
    )
    return bool(next(beyond_noise, True))


def _autocorrelations(values: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Of each measurement's ranks with the next row's, less what the strata and the sorted columns explain."""
    sizes = np.maximum(np.bincount(strata), 1)
    keys, measurements = [], np.zeros(values.shape)
    for index, column in enumerate(values.T):
        kinds, places, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks = (counts.cumsum() - counts / 2)[places]
        ranks[np.isnan(column)] = len(column) / 2
        steps = np.sign(np.diff(ranks))
        moves = np.count_nonzero(steps)
        ranks -= (np.bincount(strata, ranks) / sizes)[strata]
        if moves < len(kinds) <= _FEW_VALUES or abs(steps.sum()) >= (2 * _ONE_WAY - 1) * moves:
            keys.append(ranks)
        elif len(kinds) > _FEW_VALUES:
            measurements[:, index] = ranks
    if keys:
        measurements -= np.transpose(keys) @ np.linalg.lstsq(np.transpose(keys), measurements)[0]
    return (measurements[1:] * measurements[:-1]).sum(axis=0) / np.maximum((measurements**2).sum(axis=0), 1)
