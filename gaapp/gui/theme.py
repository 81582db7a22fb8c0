"""Light and dark colours. Whatever paints itself asks `theme.colour` and redraws on `theme.changed`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

Hue = int | str
"""The number of a series, the name of a field of `Colours`, or a colour as #rrggbb."""

STYLE_FOLDER = Path(str(files("gaapp.assets") / "window"))
CHOICES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    field: str
    hover: str
    border: str
    outline: str
    text: str
    muted: str
    disabled: str
    accent: str
    primary: str
    primary_hover: str
    selection: str
    success: str
    warning: str
    danger: str
    accent_wash: str
    success_wash: str
    warning_wash: str
    danger_wash: str
    series: tuple[str, ...]  # after Okabe and Ito's set, which stays distinct with every common colour blindness


LIGHT = Colours(
    window="#f2f4f7",
    surface="#ffffff",
    field="#ffffff",
    hover="#eef1f5",
    border="#e1e5eb",
    outline="#c8ced8",
    text="#1b2330",
    muted="#5d6878",
    disabled="#a3abb8",
    accent="#1766c2",
    primary="#1766c2",
    primary_hover="#1257a8",
    selection="#d7e7fa",
    success="#0a7a55",
    warning="#946000",
    danger="#c0341d",
    accent_wash="#e7f0fc",
    success_wash="#e2f4ec",
    warning_wash="#fdf2d7",
    danger_wash="#fce8e4",
    series=("#0072b2", "#e08a00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#9a8f00", "#4b5563"),
)
DARK = Colours(
    window="#14171c",
    surface="#1d2128",
    field="#171a20",
    hover="#282d36",
    border="#2d333d",
    outline="#434b58",
    text="#e5e9ef",
    muted="#9aa4b3",
    disabled="#606978",
    accent="#6cb0f7",
    primary="#2670cc",
    primary_hover="#3480de",
    selection="#27466b",
    success="#4fcb9b",
    warning="#e9b64b",
    danger="#ff8d7a",
    accent_wash="#1f3149",
    success_wash="#18362d",
    warning_wash="#3a3019",
    danger_wash="#432523",
    series=("#56b4e9", "#f0a830", "#2fc496", "#e08fbd", "#5f84f0", "#f07538", "#f0e442", "#c3cad5"),
)

_PALETTE = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.Base: "surface",
    QPalette.ColorRole.AlternateBase: "window",
    QPalette.ColorRole.Button: "surface",
    QPalette.ColorRole.ToolTipBase: "surface",
    QPalette.ColorRole.Mid: "outline",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.ToolTipText: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Highlight: "selection",
    QPalette.ColorRole.HighlightedText: "text",
    QPalette.ColorRole.Link: "accent",
    QPalette.ColorRole.Accent: "accent",
}


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = "system"
        self.colours = LIGHT

    def install(self, choice: str = "system") -> None:
        """Call once, when the application exists."""
        QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self.choose(choice)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in CHOICES else "system"
        self._apply()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Under a style sheet, Qt restyles a widget each time it gets a new ancestor, which triples building a tab."""
        sheet = _application().styleSheet()
        _application().setStyleSheet("")
        try:
            yield
        finally:
            _application().setStyleSheet(sheet)

    def colour(self, role: Hue, opacity: float = 1.0) -> QColor:
        if isinstance(role, str):
            colour = QColor(role if role.startswith("#") else getattr(self.colours, role))
        else:
            lap, place = divmod(role, len(self.colours.series))
            colour = QColor(self.colours.series[place]).darker((100, 145, 75)[lap % 3])
        colour.setAlphaF(opacity)
        return colour

    def wash(self, role: Hue) -> QColor:
        """The surface with a little of that colour in it."""
        surface, colour = (np.array(self.colour(each).toTuple()) for each in ("surface", role))
        return QColor(*(0.8 * surface + 0.2 * colour).round().astype(int).tolist())

    def _apply(self) -> None:
        system_prefers_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.choice == "dark" or (self.choice == "system" and system_prefers_dark) else LIGHT
        palette = QPalette(self.colour("surface"), self.colour("window"))
        for part, role in _PALETTE.items():
            palette.setColor(part, self.colour(role))
            if role == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, part, self.colour("disabled"))
        application = _application()
        application.setPalette(palette)
        style = Template((STYLE_FOLDER / "style.qss").read_text(encoding="utf-8"))
        application.setStyleSheet("")  # replacing one sheet with another takes Qt far longer
        application.setStyleSheet(style.substitute(asdict(self.colours), folder=STYLE_FOLDER.as_posix()))
        self.changed.emit()


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


theme = Theme()
