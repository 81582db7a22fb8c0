"""The bar above each tab: Start, Pause, Step, Stop, Continue, the pace and the history slider."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider, QWidget

from gaapp.gui.pace import PACES
from gaapp.gui.runner import Phase, Runner
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import Choice, describe, label
from gaapp.gui.widgets.icons import icon

COMMANDS = {
    "Start": (("F5", "Ctrl+Return"), "Begin a new run"),
    "Pause": (("F6",), "Hold the run after this generation"),
    "Step": (("F7",), "Breed one generation"),
    "Stop": (("F8", "Ctrl+."), "End the run and keep the best so far"),
    "Continue": (("F9",), "Go on from where the run paused or stopped"),
}


class RunControls(QWidget):
    browsed = Signal()  # the user moved the history slider

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self._buttons: dict[QAction, QPushButton] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 12, 6)
        row.setSpacing(6)
        self.start, self.pause, self.step, self.stop, self.carry_on = (self._command(name, row) for name in COMMANDS)
        self._buttons[self.start].setProperty("role", "primary")

        self.pace = Choice()
        self.pace.addItems(list(PACES))
        self.pace.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.pace.currentTextChanged.connect(self._pace_chosen)
        pace_help = "Generations a second. Automatic plays a short run over a few seconds and does not slow a long one."
        describe(self.pace, "Pace", f"{pace_help} The pace never changes the result.")

        self.history = QSlider(Qt.Orientation.Horizontal)
        self.history.setMaximum(0)
        self.history.setMinimumWidth(60)
        self.history.valueChanged.connect(self.browsed)
        describe(self.history, "History", "Drag to see an earlier generation. At the right end it follows the run.")
        self.shown = label(role="muted")
        self.shown.setMinimumWidth(self.fontMetrics().horizontalAdvance("00,000"))

        for title, widget, stretch in (("Pace", self.pace, 0), ("History", self.history, 1)):
            row.addSpacing(12)
            row.addWidget(label(title, "muted"))
            row.addWidget(widget, stretch)
        row.addWidget(self.shown)
        theme.changed.connect(self._draw_icons)
        self._draw_icons()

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

    def set_history(self, length: int, position: int) -> None:
        with QSignalBlocker(self.history):
            self.history.setMaximum(max(length - 1, 0))
            self.history.setValue(position)
        self.history.setEnabled(length > 1)

    def _command(self, name: str, row: QHBoxLayout) -> QAction:
        shortcuts, purpose = COMMANDS[name]
        action = QAction(name, self)
        action.setShortcuts([QKeySequence(keys) for keys in shortcuts])
        self.addAction(action)
        button = self._buttons[action] = QPushButton(name)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(action.trigger)
        describe(button, name, f"{purpose} ({shortcuts[0]})")
        row.addWidget(button)
        return action

    def _pace_chosen(self, name: str) -> None:
        self._runner.set_pace(PACES[name])

    def _draw_icons(self) -> None:
        for action, button in self._buttons.items():
            button.setIcon(icon(action.text().lower(), "white" if action is self.start else theme.colours.text))
