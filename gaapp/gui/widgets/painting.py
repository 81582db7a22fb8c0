"""The base of the pictures that are painted by hand: they follow the theme and save as PNG or SVG."""

from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from gaapp.gui.theme import Hue, theme
from gaapp.gui.widgets.basics import LEFT, tooltip
from gaapp.gui.widgets.picture import save_picture


class Painting(QWidget):
    def __init__(self, title: str, least: tuple[int, int] = (0, 0)) -> None:
        super().__init__(accessibleName=title)
        self.title = title
        self.setMinimumSize(*least)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        theme.changed.connect(self.update)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 4

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        raise NotImplementedError

    def reading(self, point: QPointF) -> str:
        """The values under the pointer."""
        return ""

    def save(self, path: Path) -> None:
        save_picture(path, self, lambda painter: self.paint(painter, QRectF(self.rect())))

    def text_width(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + 2

    def paint_title(self, painter: QPainter, remark: str = "") -> None:
        """Placed like the title of a plot, so that neighbours line up."""
        line = QRectF(8, 4, self.width() - 16, self.line_height)
        bold = self.font()
        bold.setWeight(bold.Weight.DemiBold)
        painter.setFont(bold)
        write(painter, line, self.title, "text")
        line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(self.title) + 12)
        painter.setFont(self.font())
        write(painter, line, remark)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, QRectF(event.rect()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.reading(QPointF(event.pos()))), self)
            return True
        return super().event(event)


def write(painter: QPainter, area: QRectF, text: str, colour: Hue = "muted", align: Qt.AlignmentFlag = LEFT) -> None:
    """One line of text, shortened to fit."""
    line = " ".join(text.splitlines())
    painter.setPen(theme.colour(colour))
    painter.drawText(
        area, align, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(area.width()))
    )
