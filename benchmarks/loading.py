"""Load a CSV of a million rows by 20 columns, beside a bare pandas.read_csv. Each runs in a fresh process."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROWS, COLUMNS, REPEATS = 1_000_000, 20, 7
READERS = {"pandas.read_csv": "pandas.read_csv(path)", "gaapp.load_dataset": "gaapp.load_dataset(path)"}
PROGRAM = """
import json, resource, sys, time
import pandas, gaapp, gaapp.api.data
path = sys.argv[1]
wall, processor = time.perf_counter(), time.process_time()
rows = len({call})
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([time.perf_counter() - wall, time.process_time() - processor, peak, rows]))
"""


def write_table(path: Path) -> None:
    """One stretch of random rows, repeated: parsing them costs the same, and writing far less."""
    numbers = np.random.default_rng(0).normal(0, 10, (ROWS // 50, COLUMNS))
    stretch = "".join(
        ",".join(f"{cell:.6f}" for cell in row) + f",{'yes' if row[0] > 0 else 'no'}\n" for row in numbers
    )
    with path.open("w") as file:
        file.write(",".join(f"input {number}" for number in range(COLUMNS)) + ",class\n")
        file.writelines([stretch] * 50)


def measure(call: str, path: Path) -> list[float]:
    done = subprocess.run([sys.executable, "-c", PROGRAM.format(call=call), path], capture_output=True, check=True)
    *figures, rows = json.loads(done.stdout)
    assert rows == ROWS
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder, "table.csv"))
        runs = [[measure(call, path) for call in READERS.values()] for _ in range(REPEATS)]
    medians = np.median(runs, axis=0)
    print("| reader | seconds | of pandas' time | processor seconds | peak memory | of the float64 matrix |")
    print("|---|---|---|---|---|---|")
    for name, (wall, processor, peak) in zip(READERS, medians, strict=True):
        times = f"{wall:.2f} | {wall / medians[0, 0]:.2f} | {processor:.2f}"
        print(f"| `{name}` | {times} | {peak / 1e6:.0f} MB | {peak / (8 * ROWS * COLUMNS):.2f} |")


if __name__ == "__main__":
    main()
