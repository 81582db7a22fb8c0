"""A user who does things at random. The fixtures fail on any exception, Qt warning or thread left running.

What is on show decides the next action, so one late thread would change all that follow. Time therefore passes only
when the test says so, and a seed gives the same actions on a slow computer and a fast one.
"""

import random
import threading
from collections import Counter
from itertools import cycle

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QThread, QTimer, QTimerEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
)

from gaapp.assets.examples import FORMULA_EXAMPLES
from gaapp.evolution import clock
from gaapp.gui import dialogs
from gaapp.gui.drawing import Canvas
from gaapp.gui.pace import Gate
from gaapp.gui.runner import Phase
from gaapp.gui.threads import Cancelled, threads
from gaapp.gui.watching.scene import SceneView
from gaapp.gui.widgets.grid import Grid
from gaapp.gui.widgets.painting import Painting

ACTIONS, SEED = 2000, 0
EVOLVING = {"peak": {}, "rings": {}, "fibonacci": {"method": "classic", "population": 200}, "selection": {}}
WATCHING = ["Overview", "Ancestry", "Breeding", "Progress", "Diversity"]
WORDS = ["", "1", "2", "7", "20", "-3", "0", "0.3", "1e300", "1,5", "x", "2x+1", "f(x-1)", "<b>&", "(", "3 2", "1=4"]
CLIPS = [
    "1=3 2=5 3=7",
    "1, 1, 2, 3, 5, 8",
    "a\tb\tc\n1\t2\t3\n4\t5\t6.5\n",
    "5\n6\n",
    "0=0\n1e-19=1e24\n",
    "5=5",
    "\t\n",
    '"',
    "word",
    f"{10**40}=1 2={10**60}",
]
GRID_KEYS = [
    "Del",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "Ctrl+A",
    "Ctrl+C",
    "Ctrl+X",
    "Ctrl+-",
    "Ctrl+Shift+-",
    "Shift+Down",
    "F2",
]
FILES = {
    "table.csv": "a,b,kind\n" + "".join(f"{row},{row * 7 % 11},{'up' if row % 3 else 'down'}\n" for row in range(40)),
    "pairs.txt": "1 2\n2 4\n3 8\n4 16\n",
    "ragged.csv": "a,b\n1,2\n3\n4,5,6\n",
    "empty.csv": "",
    "cut.json": '{"format": ',
    "cut.gaapp": "PK",
}


class Time(QObject):
    """Holds the window's threads and timers. In each `elapse`, every task ends and every run breeds one generation."""

    def __init__(self, window, monkeypatch):
        super().__init__()
        self.turns = {}  # for each thread, what it waits on; None until it has begun
        self._start, self._waits = threads.start, threading.Semaphore(0)
        self._is_over = self._is_firing = False
        monkeypatch.setattr(threads, "start", self.turns.setdefault)
        monkeypatch.setattr(Gate, "wait_turn", lambda gate, _: self._wait_turn(gate))
        monkeypatch.setattr(clock, "now", lambda: 0.0)
        for name in ("network", "formula"):
            window.show_tab(name)
        self._timers = [each for each in window.findChildren(QTimer) if type(each.parent()).__module__[:5] == "gaapp"]
        for timer in self._timers:
            timer.installEventFilter(self)

    def eventFilter(self, watched, event):
        return event.type() == QEvent.Type.Timer and not self._is_firing

    def elapse(self, long=False):
        """Only in a `long` while does an autosave fall due, or a view's rest end."""
        self.run_threads()
        for timer in self._timers:
            if timer.isActive() and (long or not timer.isSingleShot()):
                self._is_firing = True
                QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))
                self._is_firing = False
        QApplication.processEvents()

    def settle(self, tab):
        while tab.busy:
            self.elapse()

    def end(self):
        self._is_over = True
        self.run_threads()

    def run_threads(self):
        for thread, turn in list(self.turns.items()):
            if turn:
                turn.release()
            else:
                self.turns[thread] = threading.Semaphore(0)
                self._start(thread)
            while not self._waits.acquire(blocking=False):
                if thread.wait(1):
                    del self.turns[thread]
                    break

    def _wait_turn(self, gate):
        while not self._is_over:
            gate.holding = not gate._steps
            self._waits.release()
            self.turns[QThread.currentThread()].acquire()
            if gate._steps:
                gate._steps -= 1
                return
        raise Cancelled


@pytest.fixture
def time(window, monkeypatch):
    yield (time := Time(window, monkeypatch))
    time.end()


class Monkey:
    def __init__(self, window, user, time, folder, seed):
        self.window, self.user, self.time, self.folder = window, user, time, folder
        self.strokes = 0
        self.views_seen, self.pages = Counter(), cycle(WATCHING)
        self.random = random.Random(seed)
        self.generations_seen = dict.fromkeys(("network", "formula"), 0)

    def act(self, only_watching=False):
        weights = {self.run: 8, self.click: 4, self.fill: 3, self.grid: 4, self.choose: 3, self.point: 2, self.look: 3}
        weights |= {self.menu: 2, self.drop: 1, self.browse: 3, self.example: 1, self.draw: 1, self.panel: 1}
        weights = {self.watch: 4, self.look: 2, self.point: 1} if only_watching else weights
        self.random.choices(list(weights), list(weights.values()))[0]()
        if popup := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            popup.close()
        if self.random.random() < 0.3:
            self.wait()
        self.window.activateWindow()
        QApplication.processEvents()
        self.generations_seen[self.window.front_name] += self.window.front.snapshot is not None
        for view in self.window.front.findChildren(SceneView):
            self.views_seen[self.window.front_name, type(view).__name__] += view.contents.isVisible()

    def wait(self):
        """But not for what takes many whole runs."""
        network, formula = self.window.tab("network"), self.window.tab("formula")
        for task in network.experiment.task, formula.experiment.task, network.results.compare.task, network.retraining:
            task.cancel()
        self.time.elapse(long=self.random.random() < 0.2)

    def any(self, kind):
        found = [
            each for each in self.window.centralWidget().findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        return self.random.choice(found) if found else None

    def spot(self, widget):
        return QPoint(self.random.randrange(max(widget.width(), 1)), self.random.randrange(max(widget.height(), 1)))

    def run(self):
        self.user.press(self.random.choice(["F5", "F5", "F6", "F7", "F7", "F8", "F9"]))

    def click(self):
        button = self.any(QAbstractButton)
        if menu := getattr(button, "menu", lambda: None)():
            self.trigger(menu)
        else:
            button.click()

    def fill(self):
        if field := self.any(QLineEdit):
            self.user.fill(field, self.random.choice(WORDS) + self.random.choice(["", "\n"]))

    def grid(self):
        if not (grid := self.any(Grid)) or not grid.model().rowCount():
            return
        grid.go_to(self.random.randrange(grid.model().rowCount()), self.random.randrange(grid.model().columnCount()))
        doings = [
            (self.user.type, [f"{word}\n" for word in WORDS]),
            (self.user.paste, CLIPS),
            (self.user.press, GRID_KEYS),
        ]
        do, choices = self.random.choice(doings)
        do(self.random.choice(choices))

    def choose(self):
        if (box := self.any(QComboBox)) and box.count():
            index = self.random.randrange(box.count())
            box.setCurrentIndex(index)
            box.activated.emit(index)

    def point(self):
        if view := self.any(self.random.choice([QGraphicsView, QAbstractItemView])):
            spot = self.spot(view.viewport())
            QTest.mouseMove(view.viewport(), spot)
            QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)

    def look(self):
        if painting := self.any(Painting):
            spot = self.spot(painting)
            painting.reading(QPointF(spot))
            QTest.mouseClick(painting, Qt.MouseButton.LeftButton, pos=spot)
            QTest.keyClick(painting, self.random.choice([Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Down]))

    def watch(self):
        """Poke at the next page of the views, once it has something to show."""
        tab = self.window.front
        tab.show_results()
        tab.results.bring_forward(next(title for title in self.pages if title in tab.results.pages))
        QApplication.processEvents()
        self.wait()
        self.look()
        self.point()

    def draw(self):
        if canvas := self.any(Canvas):
            paper = canvas.viewport()
            QTest.mousePress(paper, Qt.MouseButton.LeftButton, pos=self.spot(paper))
            for _ in range(self.random.randrange(3)):
                QTest.mouseMove(paper, self.spot(paper))
            QTest.mouseRelease(paper, Qt.MouseButton.LeftButton, pos=self.spot(paper))
            self.strokes += 1

    def panel(self):
        self.user.press(self.random.choice(["Ctrl+D"] * 8 + ["Ctrl+E"] * 3 + ["Esc"] * 4 + ["F11"]))
        for _ in range(3):
            self.draw()

    def browse(self):
        bar = self.any(QTabBar)
        bar.setCurrentIndex(self.random.randrange(bar.count()))
        if slider := self.any(QSlider):
            slider.setValue(self.random.choice([slider.maximum(), self.random.randint(0, slider.maximum())]))

    def menu(self, titles=("&File", "&Export", "&Export", "&Run")):
        title = self.random.choice(titles)
        self.trigger(next(menu for menu in self.window.menuBar().findChildren(QMenu) if menu.title() == title))

    def example(self):
        self.menu(["E&xamples"] * 12 + ["&View"])

    def trigger(self, menu):
        menu.aboutToShow.emit()
        action = self.random.choice([action for action in menu.actions() if action.text() != "&Quit"])
        if inner := [child for child in menu.findChildren(QMenu) if child.menuAction() is action]:
            self.trigger(inner[0])
        else:
            action.trigger()

    def some_file(self):
        return self.random.choice(sorted(path for path in self.folder.iterdir() if not path.name.startswith(".")))

    def drop(self):
        self.user.drop(self.window, self.some_file())


def test_nothing_happens_until_time_elapses(window, time, qtbot):
    tab = window.show_tab("network")
    tab.open_example("selection")
    time.settle(tab)
    tab.start()
    for _ in range(3):  # the first builds the run
        time.elapse()
    qtbot.wait(250)
    assert tab.runner.run.progress.generation == tab.snapshot.generation == 2
    tab.runner.pause()
    time.settle(tab)
    assert (tab.runner.phase, tab.snapshot.generation) == (Phase.PAUSED, 2)


def test_random_actions_break_nothing(window, user, time, tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkey = Monkey(window, user, time, tmp_path, SEED)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda _, title, name: tmp_path / name)
    monkeypatch.setattr(dialogs, "ask_open_paths", lambda *_: [monkey.some_file()])
    for example, settings in EVOLVING.items():  # random edits soon spoil a run, so each round begins with a sound one
        monkey.wait()
        tab = window.show_tab("formula" if example in FORMULA_EXAMPLES else "network")
        tab.open_example(example)
        time.settle(tab)
        tab.form.change(**settings)
        for _ in range(2):
            tab.step()
            time.settle(tab)
        for number in range(ACTIONS // len(EVOLVING)):
            monkey.act(only_watching=number < 40)
    assert min(monkey.generations_seen.values()) > 20 and monkey.strokes > 20
    assert len(monkey.views_seen) == 11 and min(monkey.views_seen.values()) > 0, monkey.views_seen
    time.run_threads()  # a run that has yet to begin spends its first turn being built
    assert window.close()
    time.elapse()
    assert not time.turns
