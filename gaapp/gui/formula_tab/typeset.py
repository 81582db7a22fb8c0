"""A formula set as mathematics."""

import threading
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from gaapp.gui.theme import theme

_SIZE = 30
_INK = "#010203"  # stands for the theme's colour
_LONGEST = 1200  # letters of LaTeX; more takes long to set, and would be too small to read
_LAST_LETTER = "\u045f"  # the font has Latin, Greek and Cyrillic
_setting = threading.Lock()  # ziamath shares one font, and reads it as it goes


@lru_cache(maxsize=64)
def typeset(latex: str) -> str:
    """SVG, or nothing for a formula that is too long or in other letters. It is slow: call it on a thread."""
    if len(latex) > _LONGEST or max(latex) > _LAST_LETTER:
        return ""
    import ziamath

    with _setting:
        ziamath.config.svg2 = False  # Qt does not draw symbols that are defined once and used again
        return str(ziamath.Latex(latex, size=_SIZE, color=_INK).svg())


class TypesetView(QWidget):
    """Shrinks the formula to fit. One that cannot be typeset is shown as plain text."""

    def __init__(self) -> None:
        super().__init__(accessibleName="The formula")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(52)
        self.svg = self._words = ""
        self._is_formula = False
        self._renderer = QSvgRenderer(self)
        theme.changed.connect(self._load)

    def show_formula(self, svg: str, words: str) -> None:
        self.svg, self._words, self._is_formula = svg, words, True
        self.setAccessibleDescription(words)
        self._load()

    def show_hint(self, words: str) -> None:
        self.show_formula("", words)
        self._is_formula = False

    def sizeHint(self) -> QSize:
        return QSize(320, 70)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.svg:
                font = self.font()
                font.setPointSizeF(font.pointSizeF() * (1.6 if self._is_formula and len(self._words) < 100 else 1))
                painter.setFont(font)
                painter.setPen(theme.colour("text" if self._is_formula else "muted"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._words)
                return
            size = self._renderer.viewBoxF().size()
            area = QRectF(0, 0, size.width(), size.height())
            area.setSize(size * min(1, (self.width() - 8) / size.width(), (self.height() - 4) / size.height()))
            area.moveCenter(QRectF(self.rect()).center())
            self._renderer.render(painter, area)

    def _load(self) -> None:
        if self.svg:
            self._renderer.load(self.svg.replace(_INK, theme.colours.text).encode())
        self.update()
