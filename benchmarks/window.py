"""How alive the real window stays while it trains, and what watching costs."""

import gc
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from statistics import median

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

import gaapp
from gaapp.api.project import Project
from gaapp.data.arrays import as_dataset
from gaapp.gui.application import new_application
from gaapp.gui.main_window import MainWindow
from gaapp.gui.recovery import AFTER_EDIT_SECONDS
from gaapp.gui.runner import Phase
from gaapp.gui.threads import threads
from gaapp.gui.watching.wall import Wall
from gaapp.settings.network import METHODS, NetworkSettings

ROWS, COLUMNS = 100_000, 20
MANY_GENERATIONS = 10_000  # enough to fill the history many times over
ENDLESS = {"generations": None, "tolerance": 0, "patience": 10**9}


def wait(seconds=None, until=lambda: False):
    """Run the event loop. Returns the longest time for which it did not turn."""
    loop, turns = QEventLoop(), [time.perf_counter()]

    def turn():
        turns.append(time.perf_counter())
        if until() or (seconds and turns[-1] - turns[0] >= seconds):
            loop.quit()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    timer.stop()
    return max(after - before for before, after in pairwise(turns))


def load(tab, dataset, **settings):
    tab.editor.set_dataset(dataset)
    wait(until=lambda: not tab.busy)
    tab.form.set_settings(NetworkSettings.of(**settings))
    wait(until=lambda: not tab.busy)


def stop(tab):
    """Seconds until the window says that the run has ended."""
    start = time.perf_counter()
    tab.runner.stop()
    wait(until=lambda: not tab.runner.active)
    return time.perf_counter() - start


def run_to_end(tab):
    """Seconds from Start until the window says that the run has ended."""
    start, changed = time.perf_counter(), QEventLoop()
    tab.runner.phase_changed.connect(changed.quit)
    tab.start()
    while tab.runner.phase is not Phase.ENDED:
        changed.exec()
    seconds = time.perf_counter() - start
    wait(until=lambda: not tab.busy)
    return seconds


def browsing(tab, grid, name):
    bar, cells, stalls = grid.verticalScrollBar(), grid.cells, []
    for share in np.linspace(0, 1, 20):
        QTimer.singleShot(0, partial(bar.setValue, round(share * bar.maximum())))
        stalls.append(wait(0.03))
    yield f"Longest stall, scrolling through {name}", f"{1000 * max(stalls):.0f} ms"
    QTimer.singleShot(0, lambda: cells.setData(cells.index(cells.rowCount() - 3, 0), "1.5"))
    stall = max(wait(AFTER_EDIT_SECONDS + 0.5), wait(until=lambda: not tab.busy))
    yield f"Longest stall, editing a cell of {name}", f"{1000 * stall:.0f} ms"


def large_dataset(rows=ROWS):
    rng = np.random.default_rng(0)
    values = rng.standard_normal((rows, COLUMNS))
    return as_dataset(values, (values[:, 0] * values[:, 1] + np.sin(2 * values[:, 2]) > 0).astype(int))


def responsiveness(tab, dataset):
    """Every page is visited during a run of each method, as it is saved for recovery, and again after it."""
    for method in METHODS:
        load(tab, dataset, method=method, **ENDLESS)
        QTimer.singleShot(0, tab.start)
        stalls = [wait(until=lambda: tab.snapshot is not None)]
        tab.window().projects.autosave.schedule(0)
        stalls += tour(tab, 0.15)
        seconds = stop(tab)
        stalls += tour(tab, 0.05)
        yield f"Longest stall, `{method}` on {ROWS:,} rows", f"{1000 * max(stalls):.0f} ms"
        yield f"Stop, `{method}` on {ROWS:,} rows", f"{1000 * seconds:.0f} ms"


def tour(tab, seconds):
    stalls = []
    for page in [*list(tab.results.pages)[1:], "Overview"]:
        QTimer.singleShot(0, lambda page=page: tab.results.bring_forward(page))
        stalls.append(wait(seconds))
    return stalls


class FrameCounter(QObject):
    frames = 0

    def eventFilter(self, watched, event):
        self.frames += event.type() == QEvent.Type.Paint
        return False


def frame_rate(tab, iris):
    run = gaapp.evolve_network(
        iris, method="classic", hidden=(3, 2), **ENDLESS | {"generations": MANY_GENERATIONS}
    ).finish()
    tab.open_part(Project.of(run).network)
    wait(until=lambda: not tab.busy)
    pictures = {"Overview": tab.findChild(Wall), "Progress": tab.results.live.fitness.viewport()}
    tab.runner.run.resume(generations=10**7)  # carrying on alone would end before the last picture is counted
    tab.runner.carry_on()
    for page, picture in pictures.items():
        tab.results.bring_forward(page)
        picture.installEventFilter(counter := FrameCounter())
        wait(0.3)
        counter.frames, start = 0, time.perf_counter()
        wait(2)
        rate = counter.frames / (time.perf_counter() - start)
        yield f"Frames a second at full speed after {MANY_GENERATIONS:,} generations, {page}", f"{rate:.1f}"
    stop(tab)
    tab.results.bring_forward("Overview")


def cost_of_watching(tab, name, dataset, **settings):
    load(tab, dataset, **ENDLESS | settings)
    ratios, times = [], []
    for _ in range(5):
        start = time.perf_counter()
        gaapp.train_network(dataset, **tab.form.settings.model_dump())
        times.append(time.perf_counter() - start)
        ratios.append(run_to_end(tab) / times[-1])
    yield f"Time in the window ÷ time in the API, {name}", f"{median(ratios):.2f} of {median(times):.2f} s"


def speed(tab):
    iris, large = gaapp.load_dataset(example="iris-classic"), large_dataset()
    yield from responsiveness(tab, large)
    yield from cost_of_watching(tab, "`classic` on Iris", iris, method="classic", hidden=(3, 2), generations=3000)
    for generations in (20, 200):
        name = f"{generations} generations of `grow` on Iris"
        yield from cost_of_watching(tab, name, iris, generations=generations)
    for generations in (4, 24):
        name = f"{generations} generations of `hybrid` on {ROWS:,} rows"
        yield from cost_of_watching(tab, name, large, method="hybrid", generations=generations)
    yield from frame_rate(tab, iris)
    load(tab, large_dataset(1_000_000))
    tab.results.bring_forward("Data")
    wait(0.1)
    yield from browsing(tab, tab.editor.table.grid, "a million rows")


@contextmanager
def open_window():
    """The real window at 1280×720, with none of the user's preferences. With no display, it is drawn off screen."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAAPP_STATE"] = folder
        new_application()
        window = MainWindow()
        window.resize(1280, 720)
        window.show()
        try:
            yield window
        finally:
            for tab in window.tabs.values():
                tab.shut_down()
            window.projects.shut_down()
            threads.wait(10_000)


def print_table(lines):
    print(f"A 1280×720 window on Qt's {QApplication.platformName()} platform\n")
    print("| | measured |\n|---|---|")
    for line in lines:
        print(f"| {' | '.join(line)} |", flush=True)


def main():
    with open_window() as window:
        tab = window.show_tab("network")
        tab.controls.pace.setCurrentText("Full speed")
        gc.freeze()  # as a launch does
        print_table(speed(tab))


if __name__ == "__main__":
    main()
