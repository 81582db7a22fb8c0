"""Unsaved work, kept on disk in case the program dies."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from gaapp.gui.preferences import state_folder
from gaapp.gui.threads import Task

if TYPE_CHECKING:
    from gaapp.api.project import Project

AFTER_EDIT_SECONDS = 1.0
DURING_RUN_SECONDS = 20.0
_REST_FOR_EACH_SECOND = 10  # large projects are written less often


class Copy:
    """A folder with one project in it. Its lock says that a living window owns it."""

    def __init__(self, name: str) -> None:
        self.folder = _folder() / name
        self.path = self.folder / "unsaved.gaapp"
        self._lock = QLockFile(f"{self.folder}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process is gone

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        """A write that is under way fails with its folder gone."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def claim_abandoned() -> Copy | None:
    """The newest work that a window left behind."""
    claimed = [copy for folder in _folder().glob("*/") if folder.is_dir() and (copy := Copy(folder.name)).claim()]
    newest = max((copy for copy in claimed if copy.path.exists()), key=_written, default=None)
    for copy in claimed:
        if not copy.path.exists():
            copy.discard()
        elif copy is not newest:
            copy.release()
    return newest


class Autosave(QObject):
    def __init__(self, project: Callable[[], "Project"], parent: QObject) -> None:
        super().__init__(parent)
        self.copy: Copy | None = None
        self.task = Task(self)
        self._project = project
        self._rest = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def schedule(self, seconds: float) -> None:
        milliseconds = round(1000 * max(seconds, self._rest))
        if not self._timer.isActive() or milliseconds < self._timer.remainingTime():
            self._timer.start(milliseconds)

    def discard(self) -> None:
        self._timer.stop()
        self.task.cancel()
        if self.copy:
            self.copy.discard()
            self.copy = None

    def _write(self) -> None:
        if self.task.busy:
            self.schedule(AFTER_EDIT_SECONDS)
            return
        if self.copy is None:
            self.copy = Copy(token_hex(8))
            with suppress(OSError):  # the write below then says what is wrong
                _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                self.copy.claim()
                self.copy.folder.mkdir()
        project, path, began = self._project(), self.copy.path, time.monotonic()
        self.task.start(lambda _: project.save(path, overwrite=True), lambda _: self._rest_after(began))

    def _rest_after(self, began: float) -> None:
        self._rest = _REST_FOR_EACH_SECOND * (time.monotonic() - began)


def _folder() -> Path:
    return state_folder() / "recovery"


def _written(copy: Copy) -> float:
    return copy.path.stat().st_mtime
