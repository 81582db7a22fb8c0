"""How soon the window is ready, and how alive the Formula tab stays."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QTimer
from window import browsing, open_window, print_table, run_to_end, stop, wait

import gaapp
from gaapp.gui.threads import Task
from gaapp.gui.warm_up import warm_up

ROWS = 200_000
COMPILING_SECONDS = 4

# The real launch. It tells when the window is first painted and when its tab is, and what a probe then finds.
LAUNCH = """
import json, sys, time
from PySide6.QtCore import QCoreApplication, QTimer
from gaapp.__main__ import main
from gaapp.gui.main_window import MainWindow

times, probed = [], []

def filled(window):
    times.append(time.time())
    import formula_window
    print(json.dumps([*times, *getattr(formula_window, sys.argv[1])(window.front)]), flush=True)
    QCoreApplication.exit()

def painted(window, event):
    if not times:
        times.append(time.time())
    if window.tabs and not probed:
        probed.append(window)
        QTimer.singleShot(0, lambda: filled(window))

MainWindow.paintEvent = painted
main(sys.argv[2:])
"""


def launched(probe, *words, **environment):
    start = time.time()
    command = [sys.executable, "-c", LAUNCH, probe.__name__, *words]
    ended = subprocess.run(
        command, capture_output=True, check=True, cwd=Path(__file__).parent, env=os.environ | environment
    )
    shown, filled, *found = json.loads(ended.stdout)
    return shown - start, filled - start, *found


def nothing(tab):
    return []


def first_candidates(tab):
    start = time.perf_counter()
    tab.start()
    wait(until=lambda: tab.results.leaders.candidates)
    return [time.perf_counter() - start]


def while_compiling(tab):
    QTimer.singleShot(0, tab.start)
    stall = wait(COMPILING_SECONDS)
    return [stall]


def launching(folder):
    shown, filled = np.median([launched(nothing) for _ in range(3)], axis=0)
    yield "From launch until the window shows", f"{shown:.2f} s"
    yield "From launch until the Network tab is drawn", f"{filled:.2f} s"
    _, filled, candidates = np.median([launched(first_candidates, "--example", "odd-numbers") for _ in range(3)], 0)
    yield "From launch until the Formula tab is drawn", f"{filled:.2f} s"
    yield "From Start, pressed at that moment, until the first candidates", f"{candidates:.2f} s"
    if sys.platform == "linux":  # elsewhere the cache cannot be moved
        fresh = {"XDG_CACHE_HOME": str(folder / "cache"), "GAAPP_STATE": str(folder / "state")}
        *_, stall = launched(while_compiling, "--example", "odd-numbers", **fresh)
        yield (
            f"Longest stall in a first launch's first {COMPILING_SECONDS} s of compiling",
            f"{1000 * stall:.0f} ms",
        )


def noisy_law(rows):
    rng = np.random.default_rng(0)
    a, b = rng.uniform(1, 5, (2, rows))
    return {"a": a, "b": b, "y": a * np.sqrt(b) * rng.normal(1, 0.01, rows)}


def whole_noise(rows):
    return {"x": np.arange(rows), "y": np.random.default_rng(0).integers(0, 1000, rows)}


def load(tab, path, columns, **settings):
    np.savetxt(path, np.column_stack([*columns.values()]), "%.9g", ",", header=",".join(columns), comments="")
    tab.open_files([path])
    wait(until=lambda: not tab.busy)
    tab.form.change(**settings)


def responsiveness(tab, path):
    for method, table in (("classic", whole_noise), ("guided", noisy_law)):
        load(tab, path, table(ROWS), method=method)
        QTimer.singleShot(0, tab.start)
        stall = wait(until=lambda: tab.snapshot)
        tab.window().projects.autosave.schedule(0)
        stall = max(stall, wait(1.5))
        yield f"Longest stall, `{method}` on {ROWS:,} pairs", f"{1000 * stall:.0f} ms"
        if not tab.runner.active:
            tab.runner.carry_on()
            wait(0.3)
        yield f"Stop, `{method}` on {ROWS:,} pairs", f"{1000 * stop(tab):.0f} ms"
        wait(until=lambda: not tab.busy)
    yield from browsing(tab, tab.pairs.grid, f"{ROWS:,} pairs")


def cost_of_watching(tab, path):
    for method, table, generations in (("classic", whole_noise, 200), ("guided", noisy_law, 30)):
        load(tab, path, table(50), method=method, generations=generations, seconds=None)
        ratios = []
        for _ in range(5):
            start = time.perf_counter()
            gaapp.find_formula(tab.state.pairs, **tab.form.settings.differences())
            in_api = time.perf_counter() - start
            ratios.append(run_to_end(tab) / in_api)
        yield f"Time in the window ÷ time in the API, `{method}` on 50 pairs", f"{median(ratios):.2f}"


def measurements(window, folder):
    warming = Task(window)
    warm_up(warming)  # as an earlier launch would have
    wait(until=lambda: not warming.busy)
    yield from launching(folder)
    tab = window.show_tab("formula")
    gc.freeze()  # as a launch does
    tab.controls.pace.setCurrentText("Full speed")
    yield from cost_of_watching(tab, folder / "pairs.csv")
    yield from responsiveness(tab, folder / "pairs.csv")


def main():
    with tempfile.TemporaryDirectory() as folder, open_window() as window:
        print_table(measurements(window, Path(folder)))


if __name__ == "__main__":
    main()
