"""A view draws the tab's state, but only while it can be seen, and does its heavy work on a thread."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gaapp.api.network import NetworkRun, TrainedNetwork
from gaapp.errors import InputError
from gaapp.gui.network_tab.state import FITTEST, KEPT, RETRAINED, TabState
from gaapp.gui.threads import Report, Task
from gaapp.gui.widgets.basics import label
from gaapp.gui.widgets.message import sentence

_REST = 15  # during a run, a calculation rests this many times as long as it worked


class View(QWidget):
    """Widgets go into `body`. While there is nothing to draw, one line stands in their place."""

    def __init__(self, state: TabState, hint: str = "") -> None:
        super().__init__()
        self.state = state
        self.hint = label(role="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.contents = QWidget()
        self.body = QVBoxLayout(self.contents)
        self.calculations: list[Calculation] = []
        self._usual_hint = hint
        self._stale = True
        whole = QVBoxLayout(self)
        whole.addWidget(self.hint)
        whole.addWidget(self.contents)
        for layout in (whole, self.body):
            layout.setContentsMargins(0, 0, 0, 0)
        self.show_hint(hint)

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.draw()

    def clear(self) -> None:
        """Forget what was worked out, and whatever is still being worked out."""
        for calculation in self.calculations:
            calculation.forget()
        self.show_hint(self._usual_hint)

    def network_and_run(self) -> tuple[TrainedNetwork, NetworkRun] | None:
        """For a view that tries the network on the run's rows. Without both, the view is cleared."""
        network, run = self.state.network, self.state.run
        if network and run and self.state.choice in (KEPT, FITTEST, RETRAINED):
            return network, run
        self.clear()
        if network:
            self.show_hint(f"{self.state.choice} came without its rows. Try it on some under Classify.")
        return None

    def show_hint(self, text: str) -> None:
        self.hint.setText(text)
        self.hint.setVisible(bool(text))
        self.contents.setVisible(not text)

    def show_contents(self) -> None:
        self.show_hint("")

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.draw()


class Calculation(QObject):
    """Keeps one result of a view up to date. Requests that come while it works give way to the newest."""

    def __init__(self, view: View, show: Callable[[Any], object]) -> None:
        super().__init__(view)
        view.calculations.append(self)
        self.task = Task(self)
        self._view, self._show = view, show
        self._subject: object = None
        self._waiting: Callable[[Report], Any] | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._begin)
        self.task.failed.connect(self._failed)

    def request(self, subject: object, work: Callable[[Report], Any]) -> None:
        """Work is not repeated for an equal `subject`."""
        if subject != self._subject:
            self._subject, self._waiting = subject, work
        if not self._view.state.running:
            self._rest.stop()
        self._begin()

    def forget(self) -> None:
        self._subject = self._waiting = None
        self._rest.stop()
        self.task.cancel()

    def _begin(self) -> None:
        if (work := self._waiting) and not self.task.busy and not self._rest.isActive():
            self._waiting = None
            self.task.start(lambda report: _timed(work, report), self._done)

    def _done(self, outcome: tuple[Any, float]) -> None:
        value, seconds = outcome
        if self._view.state.running:
            self._rest.start(round(1000 * _REST * seconds))
        self._view.show_contents()
        self._show(value)
        self._begin()

    def _failed(self, error: InputError) -> None:
        self._view.show_hint(sentence(error))
        self._begin()


def _timed(work: Callable[[Report], Any], report: Report) -> tuple[Any, float]:
    start = time.thread_time()
    return work(report), time.thread_time() - start
