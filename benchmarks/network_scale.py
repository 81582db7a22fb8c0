"""Train with the default settings on up to a million rows by 20 columns, each size in a fresh process.

Peak memory is the whole process's, the table itself included.
"""

import multiprocessing
import resource
import sys
import time

import numpy as np

import gaapp

SIZES = (10_000, 100_000, 1_000_000)
COLUMNS = 20


def table(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A curved boundary in five of the columns, with noise."""
    rng = np.random.default_rng(seed)
    rows = rng.standard_normal((count, COLUMNS))
    signal = rows[:, 0] * rows[:, 1] + np.sin(2 * rows[:, 2]) + rows[:, 3] - np.abs(rows[:, 4])
    return rows, (signal + rng.normal(0, 0.5, count) > -0.8).astype(int)


def measured(count: int) -> tuple[float, float, int, float]:
    gaapp.train_network(*table(100, 0))  # imports are not what is timed
    rows, labels = table(count, 0)
    start = time.perf_counter()
    run = gaapp.evolve_network(rows, labels).finish()
    network = run.result()
    seconds = time.perf_counter() - start
    new_rows, new_labels = table(20_000, 1)
    accuracy = np.mean(network.predict(new_rows) == new_labels)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / 1e9, run.progress.generation, accuracy


def main() -> None:
    print("| rows | seconds | times the row above | peak memory, GB | generations | accuracy on new rows |")
    print("|---|---|---|---|---|---|")
    before = None
    for count in SIZES:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, peak, generations, accuracy = pool.apply(measured, (count,))
        growth = f"{seconds / before:.1f}" if before else ""
        print(f"| {count:,} | {seconds:.2f} | {growth} | {peak:.2f} | {generations} | {accuracy:.3f} |")
        before = seconds


if __name__ == "__main__":
    main()
