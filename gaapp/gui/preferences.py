"""Where the window keeps what it remembers between launches."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_state_path
from PySide6.QtCore import QSettings

_MOST_RECENT = 10


def state_folder() -> Path:
    return Path(os.environ.get("GAAPP_STATE") or user_state_path("gaapp", appauthor=False))


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names: Any = preferences().value("recent", [], list)
    return [Path(name) for name in names]


def remember_recent(path: Path) -> None:
    latest_first = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(path) for path in latest_first][:_MOST_RECENT])
