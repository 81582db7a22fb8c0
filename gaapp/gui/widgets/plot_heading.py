"""A plot's title and legend, above it so that they cover no data."""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from gaapp.gui.theme import Hue, theme

_SWATCH, _SPACE, _MOST_LINES = 18, 12, 3
_LONGEST_NAME = 15  # times the height of a line


@dataclass(frozen=True)
class Key:
    """One entry of the legend."""

    name: str
    colour: Hue
    dots: bool
    dashed: bool
    hollow: bool = False


class Heading(pg.GraphicsWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self._keys: list[Key] = []
        self._places: list[tuple[Key, str, QPointF]] = []
        self.earlier: list[Key] = []
        self.geometryChanged.connect(self._flow)
        self.take_font(self.font())

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self._flow()

    def set_keys(self, keys: list[Key]) -> None:
        if keys != self._keys:
            self._keys = keys
            self._flow()

    def set_earlier(self, keys: list[Key]) -> None:
        """The keys of earlier runs, which follow the others."""
        self.earlier = keys
        self._flow()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        baseline = QPointF(0, self._metrics.ascent())
        painter.setFont(self._bold)
        painter.setPen(theme.colour("text"))
        painter.drawText(baseline + QPointF(2, 0), self._title)
        painter.setFont(self.font())
        for key, name, corner in self._places:
            middle = corner + QPointF(7, self._metrics.height() / 2)
            if key.dots:
                painter.setPen(QPen(theme.colour(key.colour, key.hollow), 1.4))
                painter.setBrush(theme.colour(key.colour, not key.hollow))
                painter.drawEllipse(middle + QPointF(3, 0), 3.5, 3.5)
            else:
                style = Qt.PenStyle.DotLine if key.dashed else Qt.PenStyle.SolidLine
                painter.setPen(QPen(theme.colour(key.colour), 2, style))
                painter.drawLine(middle - QPointF(6, 0), middle + QPointF(6, 0))
            painter.setPen(theme.colour("muted"))
            painter.drawText(corner + baseline + QPointF(_SWATCH, 0), name)

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self.size())

    def take_font(self, font: QFont) -> None:
        self.setFont(font)
        self._bold = QFont(self.font())
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._metrics = QFontMetricsF(self.font())
        self._line_height = self._metrics.height() + 3
        self._flow()

    def _flow(self) -> None:
        x, line = QFontMetricsF(self._bold).horizontalAdvance(self._title) + 2 + _SPACE, 0
        self._places = []
        longest = _LONGEST_NAME * self._metrics.height()
        for key in (*self._keys, *reversed(self.earlier)):
            name = self._metrics.elidedText(" ".join(key.name.split()), Qt.TextElideMode.ElideRight, longest)
            width = _SWATCH + self._metrics.horizontalAdvance(name)
            if x + width > self.size().width():
                if line + 1 == _MOST_LINES:
                    break
                x, line = 2, line + 1
            self._places.append((key, name, QPointF(x, line * self._line_height)))
            x += width + _SPACE
        self.setFixedHeight((line + 1) * self._line_height + 3)
        self.update()
