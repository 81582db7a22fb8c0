"""What is wrong with the data, with the ways out beneath it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gaapp.api.draft import Draft
from gaapp.api.origin import Origin
from gaapp.errors import InputError
from gaapp.gui.network_tab.dataset.state import Outcome
from gaapp.gui.widgets.basics import button
from gaapp.gui.widgets.message import Message, sentence


class Remark(QWidget):
    dismissed = Signal()
    opened_anyway = Signal()
    cell_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.message = Message()
        self.open_anyway = button("Open to correct", self.opened_anyway.emit, "Show its rows in place of those loaded.")
        self.show_cell = button("Show the cell", self.cell_wanted.emit)
        self.dismiss = button("Dismiss", self.dismissed.emit)
        buttons = QHBoxLayout()
        buttons.addStretch()
        for one in (self.open_anyway, self.show_cell, self.dismiss):
            buttons.addWidget(one)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.message)
        layout.addLayout(buttons)
        self.hide()

    def show_state(self, loaded: Outcome | None) -> None:
        if loaded is None or loaded.problem is None:
            self.message.clear()
            self.hide()
        elif loaded.lacks_a_class:
            self.message.show_note("That is one class. Now drop the file of a second class.")
            self._offer()
        else:
            self.message.show_problem(_without_folders(loaded.problem, loaded.origin))
            self._offer(*[self.show_cell] * (loaded.problem.row is not None and loaded.main is None))

    def show_refusal(self, refused: Outcome, kept: Draft | None) -> None:
        assert refused.problem
        stays = " What was loaded stays loaded." if kept else ""
        self.message.show_problem(_without_folders(refused.problem, refused.origin) + stays)
        self._offer(self.dismiss, *[self.open_anyway] * (refused.draft is not None))

    def show_failure(self, problem: InputError) -> None:
        self.message.show_problem(problem)
        self._offer(self.dismiss)

    def _offer(self, *offered: QPushButton) -> None:
        for one in (self.open_anyway, self.show_cell, self.dismiss):
            one.setVisible(one in offered)
        self.show()


def _without_folders(problem: InputError, origin: Origin) -> str:
    """The sidebar is narrow, and the user has just chosen these files."""
    text = sentence(problem)
    for path in filter(None, (*origin.paths, origin.validation, origin.test)):
        text = text.replace(path, Path(path).name)
    return text
