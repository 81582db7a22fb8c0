"""Saving and opening projects, knowing what is unsaved, and getting it back after a crash."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

import gaapp
from gaapp.errors import InputError
from gaapp.gui import dialogs
from gaapp.gui.preferences import remember_recent
from gaapp.gui.recovery import AFTER_EDIT_SECONDS, DURING_RUN_SECONDS, Autosave, Copy, claim_abandoned
from gaapp.gui.runner import Phase
from gaapp.gui.threads import Task

if TYPE_CHECKING:
    from gaapp.api.project import Project
    from gaapp.gui.main_window import MainWindow


class Projects(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.path: Path | None = None
        self.opening = Task(self)
        self.saving = Task(self, essential=True)
        self.autosave = Autosave(self.project, self)
        self._window = window
        self._changes: dict[str, int] = {}  # of each tab, since the project was saved or opened
        self._offered: Copy | None = None
        self.opening.failed.connect(window.show_problem)
        self.saving.failed.connect(window.show_problem)
        self.autosave.task.failed.connect(self._autosave_failed)

    @property
    def unsaved(self) -> bool:
        """An example that has not been run is no work, unless it replaced a part of a project."""
        tabs = [self._window.tabs[name] for name in self._changes]
        return any(self.path or tab.runner.run or not tab.shows_example for tab in tabs)

    def project(self) -> "Project":
        parts = {name: tab.project_part() for name, tab in self._window.tabs.items()}
        return gaapp.Project(**parts, front_tab=self._window.front_name)

    def note_change(self, name: str) -> None:
        self._changes[name] = self._changes.get(name, 0) + 1
        self._show_title()
        if self.unsaved:
            running = self._window.tabs[name].runner.phase is Phase.RUNNING
            self.autosave.schedule(DURING_RUN_SECONDS if running else AFTER_EDIT_SECONDS)

    def before_replacing(self, name: str, then: Callable[[], object]) -> None:
        """Go on, once the user has had the chance to save their own data in that tab."""
        if name in self._changes and not self._window.tabs[name].shows_example:
            self.after_asking(then)
        else:
            then()

    def after_asking(self, then: Callable[[], object]) -> None:
        answer = dialogs.ask_about_unsaved(self._window) if self.unsaved else QMessageBox.StandardButton.Discard
        if answer == QMessageBox.StandardButton.Save:
            self.save(then)
        elif answer == QMessageBox.StandardButton.Discard:
            then()

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        from gaapp.api.project import SUFFIX  # too slow to load before the window shows

        name = self.path.name if self.path else f"project{SUFFIX}"
        if path := dialogs.ask_save_path(self._window, "Save project", name):
            self._write(path, then)

    def open(self, path: Path) -> None:
        def opened(project: "Project") -> None:
            self._show(project, path)
            remember_recent(path)

        self._read(path, opened)

    def offer_recovery(self) -> None:
        self._offered = copy = claim_abandoned()
        if copy:
            when = datetime.fromtimestamp(copy.path.stat().st_mtime)
            self._window.recovery_offer.show_note(
                f"gaapp closed with unsaved work from {when.day} {when:%B} at {when:%H:%M}.",
                {"Restore it": lambda: self._read(copy.path, self._restored), "Discard it": self._discard_offered},
            )

    def shut_down(self) -> None:
        """Work that was offered and left alone is offered again next time."""
        self.opening.cancel()
        self.autosave.discard()
        if self._offered:
            self._offered.release()

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        def saved(_: object) -> None:
            self.path = path
            self._changes = {name: count for name, count in self._changes.items() if count != written.get(name)}
            if not self._changes:
                self.autosave.discard()
            self._show_title()
            remember_recent(path)
            self._window.status.notify(f"Saved {path}")
            if then:
                then()

        if self.saving.busy:  # two writes at once could end in either order
            self._window.status.notify("Still saving. Try again in a moment.")
            return
        self._window.front.finish_typing()
        project, written = self.project(), dict(self._changes)
        self._window.status.notify(f"Saving {path}…")
        self.saving.start(lambda _: project.save(path, overwrite=True), saved)

    def _read(self, path: Path, show: Callable[["Project"], None]) -> None:
        """Open a project. The user is asked only once the file has proved whole."""
        self.opening.start(
            lambda _: gaapp.load_project(path),
            lambda project: self.after_asking(lambda: show(project)),
            f"Opening {path.name}…",
        )

    def _show(self, project: "Project", path: Path | None) -> None:
        self._window.show_project(project)
        self.path, self._changes = path, {}
        self.autosave.discard()
        self._show_title()

    def _restored(self, project: "Project") -> None:
        self._show(project, None)
        self.autosave.copy, self._offered = self._offered, None
        self._window.recovery_offer.clear()
        for name in self._window.tabs:
            self.note_change(name)

    def _discard_offered(self) -> None:
        if self._offered:
            self._offered.discard()
        self._window.recovery_offer.clear()
        self.offer_recovery()

    def _autosave_failed(self, error: InputError) -> None:
        self._window.status.notify(f"Unsaved work would not survive a crash. {error}")

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self.path.stem}[*] – gaapp" if self.path else "gaapp[*]")
        self._window.setWindowModified(self.unsaved)
