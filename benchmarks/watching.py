"""How smoothly the wall of each example moves, at its own pace. `--minutes 10` follows the window's memory instead."""

import argparse
import gc
import resource
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from formula_window import load as load_pairs
from formula_window import whole_noise
from PySide6.QtCore import QEvent, QObject, QTimeLine, QTimer
from window import ENDLESS, load, open_window, print_table, stop, tour, wait

import gaapp
from gaapp.assets.examples import FORMULA_EXAMPLES, NETWORK_EXAMPLES
from gaapp.gui.watching.wall import Wall

SECONDS_WATCHED = 2.5


class FrameTimes(QObject):
    """The times between a wall's frames while it moves. At rest it has nothing to draw."""

    def __init__(self, wall):
        super().__init__()
        self._motion, self._frames = wall.findChild(QTimeLine), []
        wall.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self._frames.append((time.perf_counter(), self._motion.state() is QTimeLine.State.Running))
        return False

    @property
    def gaps(self):
        return [after - before for (before, moved), (after, _) in pairwise(self._frames) if moved]


def frames(window):
    window.projects.before_replacing = lambda _, then: then()
    for name in NETWORK_EXAMPLES | FORMULA_EXAMPLES:
        window.open_example(name)
        tab = window.front
        wait(until=lambda tab=tab: not tab.busy)
        gc.freeze()  # as a launch does
        times = FrameTimes(tab.findChild(Wall))
        QTimer.singleShot(0, tab.start)
        stall = wait(until=lambda tab=tab: tab.snapshot)
        stall = max(stall, wait(SECONDS_WATCHED, until=lambda tab=tab: not tab.runner.active), wait(0.3))
        rate = f"{len(times.gaps) / sum(times.gaps):.1f} frames a second" if times.gaps else "nothing evolves"
        yield f"`{name}`", f"{rate}, longest stall {1000 * stall:.0f} ms"
        stop(tab)


def memory(window, minutes):
    """Both tabs run at full speed throughout, and each of their pages has its turn in view."""
    formulas, networks = window.show_tab("formula"), window.show_tab("network")
    load(networks, gaapp.load_dataset(example="breast-cancer"), **ENDLESS)
    with tempfile.TemporaryDirectory() as folder:
        load_pairs(formulas, Path(folder) / "pairs.csv", whole_noise(20), shortcuts=False, seconds=None, patience=None)
    for tab in (formulas, networks):
        tab.controls.pace.setCurrentText("Full speed")
        tab.start()
    for tenth in range(1, 11):
        for name, tab in window.tabs.items():
            window.show_tab(name)
            tour(tab, 3 * minutes / len(tab.results.pages))
        if not all(tab.runner.active for tab in (formulas, networks)):
            sys.exit("A run has ended, so its memory is no longer being measured.")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
        generations = " and ".join(f"{tab.runner.progress.generation:,}" for tab in (networks, formulas))
        yield f"Peak memory after {tenth * minutes / 10:g} min, {generations} generations", f"{peak:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float)
    minutes = parser.parse_args().minutes
    with open_window() as window:
        print_table(memory(window, minutes) if minutes else frames(window))


if __name__ == "__main__":
    main()
