"""How soon the window shows, and how alive the Formula tab stays. Run it twice on a new machine: the first compiles."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from window import stop, wait

import gaapp
from gaapp.api.formula import compile_kernels
from gaapp.gui.application import new_application
from gaapp.gui.main_window import MainWindow
from gaapp.gui.threads import threads

ROWS = 200_000

# The real launch, which says when the window is first painted and when its tab is.
LAUNCH = """
import os, sys, time
from PySide6.QtCore import QTimer
from gaapp.__main__ import main
from gaapp.gui.main_window import MainWindow

def painted(window, event):
    print(time.time(), flush=True)
    if window.tabs:
        QTimer.singleShot(0, lambda: (print(time.time(), flush=True), os._exit(0)))

MainWindow.paintEvent = painted
main([])
"""


def launching():
    shown, filled = [], []
    for _ in range(3):
        start = time.time()
        times = subprocess.run([sys.executable, "-c", LAUNCH], capture_output=True, check=True).stdout.split()
        shown.append(float(times[0]) - start)
        filled.append(float(times[-1]) - start)
    yield "From launch until the window shows", f"{median(shown):.2f} s", "under 1.5 s"
    yield "From launch until the Network tab is drawn", f"{median(filled):.2f} s", ""


def first_candidates(tab):
    start = time.perf_counter()
    tab.start()
    wait(until=lambda: tab.results.leaders.candidates)
    yield "From Start until the first candidates", f"{time.perf_counter() - start:.2f} s", "under 1 s"
    wait(until=lambda: not tab.busy)


def large_table(tab, folder):
    rng = np.random.default_rng(0)
    inputs = rng.uniform(1, 5, (ROWS, 2))
    outputs = inputs[:, 0] * np.sqrt(inputs[:, 1]) * rng.normal(1, 0.01, ROWS)
    np.savetxt(folder / "large.csv", np.c_[inputs, outputs], "%.9g", ",", header="a,b,y", comments="")
    start = time.perf_counter()
    tab.open_files([folder / "large.csv"])
    stall = wait(until=lambda: not tab.busy)
    yield f"Opening {ROWS:,} pairs", f"{time.perf_counter() - start:.1f} s", ""
    yield "Longest stall while they open", f"{1000 * stall:.0f} ms", ""
    tab.start()
    stall = max(wait(until=lambda: tab.snapshot), wait(2))
    yield f"Longest stall in a run on {ROWS:,} pairs", f"{1000 * stall:.0f} ms", "under 50 ms"
    yield "Stop in that run", f"{1000 * stop(tab):.0f} ms", "under 200 ms"
    wait(until=lambda: not tab.busy)


def cost_of_watching(tab):
    tab.open_example("pendulum")
    tab.form.change(generations=30, seconds=None)
    ratios = []
    for _ in range(3):
        start = time.perf_counter()
        gaapp.find_formula(tab.state.pairs, **tab.form.settings.differences())
        middle = time.perf_counter()
        tab.start()
        wait(until=lambda: not tab.runner.active)
        ratios.append((time.perf_counter() - middle) / (middle - start))
        wait(until=lambda: not tab.busy)
    yield "Time in the window ÷ time in the API, the noisy pendulum", f"{median(ratios):.2f}", "at most 1.15"


def measurements(folder):
    yield from launching()
    new_application()
    compile_kernels()
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    tab = window.show_tab("formula")
    yield from first_candidates(tab)
    tab.controls.pace.setCurrentText("Full speed")
    yield from cost_of_watching(tab)
    yield from large_table(tab, folder)
    tab.shut_down()
    window.projects.shut_down()
    threads.wait(10_000)


def main():
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAAPP_STATE"] = folder
        print("| | measured | target |\n|---|---|---|")
        for line in measurements(Path(folder)):
            print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
