"""A result that follows a run, worked out on a thread without slowing the run."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from gaapp.gui.threads import Reporter, Task

Work = Callable[[Reporter], Any]

_REST = 15  # seconds for each second of work


class Calculation(QObject):
    """Gives `show` the result of the newest request. Older ones that were still waiting are dropped."""

    def __init__(
        self, parent: QObject, show: Callable[[Any], object], running: Callable[[], bool], rest: float | None = None
    ) -> None:
        """During a run it rests between results: for `rest` seconds, or else the longer the harder it worked."""
        super().__init__(parent)
        self.task = Task(self)
        self._show, self._running, self._rest_seconds = show, running, rest
        self._subject: object = None
        self._waiting: Work | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._begin)
        self.task.failed.connect(self._begin)

    def request(self, subject: object, work: Work) -> None:
        """Ask for a result. Work is not repeated for an equal `subject`."""
        if subject != self._subject:
            self._subject, self._waiting = subject, work
        if not self._running():
            self._rest.stop()
        self._begin()

    def forget(self) -> None:
        self._subject = self._waiting = None
        self._rest.stop()
        self.task.cancel()

    def abandon(self) -> bool:
        """Give up a result that has yet to come, and say whether there was one."""
        if is_awaited := self.task.busy or self._waiting is not None:
            self.forget()
        return is_awaited

    def _begin(self) -> None:
        if (work := self._waiting) and not self.task.busy and not self._rest.isActive():
            self._waiting = None
            self.task.start(lambda report: _timed(work, report), self._done)

    def _done(self, outcome: tuple[Any, float]) -> None:
        result, seconds = outcome
        if self._running():
            self._rest.start(round(1000 * (self._rest_seconds or _REST * seconds)))
        self._show(result)
        self._begin()


def _timed(work: Work, report: Reporter) -> tuple[Any, float]:
    start = time.thread_time()
    return work(report), time.thread_time() - start
