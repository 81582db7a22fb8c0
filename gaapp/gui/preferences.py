"""Where the window keeps what it remembers between launches."""

import os
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QSettings


def state_folder() -> Path:
    return Path(os.environ.get("GAAPP_STATE") or user_state_path("gaapp", appauthor=False))


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "window.ini"), QSettings.Format.IniFormat)
