"""The file that the pairs came from, and the settings that it is read with."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gaapp.gui.widgets.layout import Fold
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.settings.reading import TableSettings


class TableSource(QWidget):
    """It takes no room while there is no file."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self.form = SettingsForm(TableSettings.of(), self)
        self.form.changed.connect(self.changed)
        self.fold = Fold("How the file is read", self.form.section(self.form.remaining()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.fold)
        self.hide()

    def set_path(self, path: Path | None) -> None:
        self.path = path
        with QSignalBlocker(self):
            self.form.set_settings(TableSettings.of())
        self.fold.toggle.setChecked(False)
        self.setVisible(path is not None)
