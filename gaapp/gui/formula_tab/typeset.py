"""A formula set as mathematics."""

import re
import threading
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import CENTRE
from gaapp.gui.widgets.painting import Painting

_SIZE = 30
_INK = "#010203"  # stands for the theme's colour
_LONGEST = 1200  # letters of LaTeX; more takes long to set, and would be too small to read
_LAST_LETTER = "\u045f"  # the font has Latin, Greek and Cyrillic
_SIGN = re.compile(r"(?<=\()-")  # which ziamath would space as a subtraction
_setting = threading.Lock()  # ziamath shares one font, and reads it as it goes


@lru_cache(maxsize=64)
def typeset(latex: str) -> str:
    """SVG, or nothing for a formula that is too long or in other letters. It is slow: call it on a thread."""
    if len(latex) > _LONGEST or max(latex) > _LAST_LETTER:
        return ""
    import ziamath

    with _setting:
        ziamath.config.svg2 = False  # Qt does not draw symbols that are defined once and used again
        spaced = _SIGN.sub(r"{-}", latex).replace(r" & \text", r" & \quad \text")  # it leaves no gap between columns
        return str(ziamath.Latex(spaced, size=_SIZE, color=_INK).svg())


class TypesetView(Painting):
    """A typeset formula. Shrinks the formula to fit. One that cannot be typeset is shown as plain text."""

    def __init__(self) -> None:
        super().__init__("Typeset formula", least=(0, 52))
        self.svg = self._words = ""
        self._is_formula = False
        self._renderer = QSvgRenderer(self)
        theme.changed.connect(self._load)

    def show_formula(self, svg: str, words: str, is_hint: bool = False) -> None:
        if (svg, words, not is_hint) == (self.svg, self._words, self._is_formula):
            return
        self.svg, self._words, self._is_formula = svg, words, not is_hint
        self.setAccessibleDescription(words)
        self._load()

    def sizeHint(self) -> QSize:
        return QSize(320, 70)

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        if self.svg:
            size = self._renderer.viewBoxF().size()
            area = QRectF(0, 0, size.width(), size.height())
            area.setSize(size * min(1, (self.width() - 8) / size.width(), (self.height() - 4) / size.height()))
            area.moveCenter(QRectF(self.rect()).center())
            self._renderer.render(painter, area)
        else:
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * (1.6 if self._is_formula and len(self._words) < 100 else 1))
            painter.setFont(font)
            painter.setPen(theme.colour("text" if self._is_formula else "muted"))
            painter.drawText(self.rect(), CENTRE | Qt.TextFlag.TextWordWrap, self._words)

    def _load(self) -> None:
        if self.svg:
            self._renderer.load(self.svg.replace(_INK, theme.colours.text).encode())
        self.update()
