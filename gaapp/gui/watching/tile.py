"""One individual's place on the wall, and the image that stands for it there."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPen

from gaapp.evolution.census import Individual
from gaapp.gui.theme import Hue, theme
from gaapp.gui.watching.species import Species, blank_image, error_words
from gaapp.gui.widgets.basics import CENTRE, RIGHT
from gaapp.gui.widgets.painting import write

WINNER = "success"
_FRAME_WIDTH = 2.5


class Style(NamedTuple):
    """What all tiles of a wall share."""

    size: QSizeF
    font: QFont
    line_height: float
    lines: int  # of text under the picture
    density: float
    shows_islands: bool
    shows_sizes: bool


class Marks(NamedTuple):
    """What sets one tile apart."""

    frame: Hue | None = None
    badge: tuple[str, Hue] | None = None
    is_newborn: bool = False


@dataclass
class Tile:
    """Its image holds its words and marks too, so that a frame of the wall's motion costs one call a tile."""

    one: Individual
    look: np.ndarray
    area: QRectF
    marks: Marks
    came_from: QRectF | None = None  # None if it has just come into sight
    image: QImage | None = None

    def draw(self, species: Species, style: Style) -> QImage:
        one, line, (width, height) = self.one, style.line_height, (style.size.width(), style.size.height())
        image = blank_image(width, height, style.density)
        picture = QRectF(0, 0, width, round(height - style.lines * line))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(style.font)
            painter.fillRect(image.rect(), theme.colour("surface"))  # or the words of passing tiles mingle
            species.paint(painter, picture, one, self.look)
            if style.shows_islands:
                painter.fillRect(QRectF(0, 0, 3, picture.height()), theme.colour(one.island))
            if caption := species.caption(one):
                write(painter, QRectF(1, picture.bottom(), width - 1, line), caption, "text")
            figures, error = QRectF(1, height - line, width - 2, line), error_words(one.error)
            write(painter, figures, error, "muted" if caption else "text")
            if style.shows_sizes and painter.fontMetrics().horizontalAdvance(f"{error} {one.size}") < width:
                write(painter, figures, str(one.size), "muted", RIGHT)
            _paint_marks(painter, picture, self.marks)
        return image


def paint_newborn_dot(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(QPen(theme.colour("surface"), 1.2))
    painter.setBrush(theme.colour("warning"))
    painter.drawEllipse(centre, 3.8, 3.8)


def _paint_marks(painter: QPainter, picture: QRectF, marks: Marks) -> None:
    if marks.frame:
        half = _FRAME_WIDTH / 2
        painter.setPen(QPen(theme.colour(marks.frame), _FRAME_WIDTH))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(picture.adjusted(half, half, -half, -half), 3, 3)
    if marks.badge:
        (text, colour), metrics = marks.badge, painter.fontMetrics()
        area = QRectF(picture.topLeft(), QSizeF(metrics.horizontalAdvance(text) + 9, metrics.height()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(colour))
        painter.drawRoundedRect(area, 3, 3)
        write(painter, area, text, "surface", CENTRE)
    elif marks.is_newborn:
        paint_newborn_dot(painter, picture.topRight() + QPointF(-6, 6))
