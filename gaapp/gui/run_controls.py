"""The bar above each tab: Start, Pause, Step, Stop, Continue, the pace and the history slider."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QSlider, QWidget

from gaapp.evolution.census import Counted
from gaapp.gui.pace import PACES
from gaapp.gui.runner import Phase, Runner
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import Choice, button, command, describe, label, restyle
from gaapp.gui.widgets.icons import icon
from gaapp.gui.widgets.layout import column, row

COMMANDS = {
    "Start": (("F5", "Ctrl+Return"), "Begin a new run"),
    "Pause": (("F6",), "Hold the run after this generation"),
    "Step": (("F7",), "Breed one generation"),
    "Stop": (("F8", "Ctrl+."), "End the run and keep the best so far"),
    "Continue": (("F9",), "Go on from where the run paused or stopped"),
}


def generation_words(snapshot: Counted[Any]) -> str:
    """Its generation or, before there is any, its shortcut."""
    return f"{snapshot.generations_bred:,}" if snapshot.generations_bred else f"shortcut {snapshot.shortcuts:,}"


class RunControls(QWidget):
    browsed = Signal()  # the user moved the history slider

    def __init__(self, runner: Runner, start: Callable[[], None], step: Callable[[], None]) -> None:
        super().__init__()
        self._runner = runner
        self._buttons: dict[QAction, QPushButton] = {}
        runs = start, runner.pause, step, runner.stop, runner.carry_on
        self.start, self.pause, self.step, self.stop, self.carry_on = map(self._command, COMMANDS, runs)
        self._primary = self.start
        self._buttons[self.start].setProperty("role", "primary")

        pace_help = "Generations a second. Automatic plays a short run over a few seconds and does not slow a long one."
        self.pace = Choice("Pace", f"{pace_help} The pace never changes the result.")
        self.pace.addItems(list(PACES))
        self.pace.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.pace.currentTextChanged.connect(lambda name: runner.set_pace(PACES[name]))

        self.history = QSlider(Qt.Orientation.Horizontal)
        self.history.setMinimumWidth(60)
        self.history.valueChanged.connect(self.browsed)
        describe(self.history, "History", "Drag to see an earlier generation. At the right end it follows the run.")
        self.shown = label(role="muted")
        self.shown.setMinimumWidth(self.fontMetrics().horizontalAdvance("00,000"))

        pace = row(label("Pace", "muted"), self.pace, spacing=6)
        history = row(label("History", "muted"), self.history, self.shown, spacing=6)
        bar = row(row(*self._buttons.values(), spacing=6), pace, history, stretch=(0, 0, 1), spacing=18)
        self.switches = row()  # for a tab's own
        bar.addLayout(self.switches)
        column(bar, margins=(10, 6, 12, 6), on=self)
        theme.changed.connect(self._draw_icons)
        self._draw_icons()
        self.enable(can_carry_on=False)
        self.set_history(0, 0)

    @property
    def following(self) -> bool:
        return self.history.value() == self.history.maximum()

    def enable(self, can_carry_on: bool) -> None:
        phase = self._runner.phase
        working = phase in (Phase.PREPARING, Phase.RUNNING)
        allowed = {
            self.start: not working,
            self.pause: working,
            self.step: True,
            self.stop: self._runner.active,
            self.carry_on: phase is Phase.PAUSED or (phase is Phase.ENDED and can_carry_on),
        }
        for action, enabled in allowed.items():
            if not enabled and self._buttons[action].hasFocus():
                self.setFocus()  # else Qt moves the focus on, and a second press of Space hits another button
            action.setEnabled(enabled)
            self._buttons[action].setEnabled(enabled)
        if (primary := self.carry_on if self._runner.active else self.start) is not self._primary:
            restyle(self._buttons[self._primary], "role", "")  # in a pause, Start would throw the run away
            restyle(self._buttons[primary], "role", "primary")
            self._primary = primary
            self._draw_icons()

    def shorten(self, short: bool) -> None:
        """Leave the buttons between Start and Continue with their icons alone, to make room for larger text."""
        for action, widget in self._buttons.items():
            widget.setText("" if short and action not in (self.start, self.carry_on) else action.text())

    def set_history(self, length: int, position: int) -> None:
        with QSignalBlocker(self.history):
            self.history.setMaximum(max(length - 1, 0))
            self.history.setValue(position)
        self.history.setEnabled(length > 1)

    def _command(self, name: str, run: Callable[[], None]) -> QAction:
        keys, purpose = COMMANDS[name]
        action = command(self, name, run, *keys)
        self._buttons[action] = button(name, action.trigger, f"{purpose} ({keys[0]})")
        return action

    def _draw_icons(self) -> None:
        for action, widget in self._buttons.items():
            widget.setIcon(icon(action.text().lower(), "white" if action is self._primary else theme.colours.text))
