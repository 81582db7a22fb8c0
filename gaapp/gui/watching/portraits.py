"""Small pictures of what an individual answers: a map of a plane, or a curve over the data."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QTransform

from gaapp.gui.theme import Colours, Hue, theme
from gaapp.gui.widgets.basics import CENTRE
from gaapp.gui.widgets.painting import write

_MOST_DOTS = 150
_MARGIN = 0.1  # of the data's span, on each side


class Portraits(Protocol):
    """The painter of individuals.

    A look is an array of one individual's answers, which is worked out on a thread and then painted.
    """

    def paint(self, painter: QPainter, area: QRectF, look: np.ndarray) -> None: ...

    def difference(self, one: np.ndarray, other: np.ndarray) -> float:
        """How unlike two looks are, from 0 to 1."""


class _OverDots:
    def __init__(self, points: np.ndarray, colours: Sequence[Hue], codes: np.ndarray) -> None:
        """`points` lie in a unit square, and `codes` are their places in `colours`."""
        by_colour = codes.argsort(kind="stable")  # or even steps through alternating rows would skip a class
        some = by_colour[np.linspace(0, len(points) - 1, min(len(points), _MOST_DOTS)).astype(int)]
        self._points, self._colours, self._codes = points[some], colours, codes[some]
        self._dots = lru_cache(4)(self._dots_image)

    def paint_dots(self, painter: QPainter, area: QRectF) -> None:
        density = painter.device().devicePixelRatioF()
        painter.drawImage(
            area, self._dots(round(area.width() * density), round(area.height() * density), theme.colours)
        )

    def _dots_image(self, width: int, height: int, _: Colours) -> QImage:
        image = QImage(max(width, 1), max(height, 1), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        size = max(min(width, height) ** 0.5 / (4.2 if len(self._points) > 40 else 2.6), 1.5)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for code, colour in enumerate(self._colours):
                painter.setPen(QPen(theme.colour(colour), size, c=Qt.PenCapStyle.RoundCap))
                across, up = np.nan_to_num(self._points[self._codes == code]).clip(-1, 2).T
                painter.drawPointsNp(across * width, (1 - up) * height)
        return image


class Maps(_OverDots):
    """Portraits as decision maps.

    A look is (y, x) cells, each a place in `colours` with its clearness, from 0 to 1, as the fraction.
    """

    def paint(self, painter: QPainter, area: QRectF, look: np.ndarray) -> None:
        codes, clearness = np.divmod(look[::-1], 1)
        cells = _palette(tuple(self._colours), theme.colours).take(codes.astype(int), axis=0)
        cells[..., 3] = 44 + 56 * np.sqrt(clearness)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(
            area, QImage(cells.tobytes(), look.shape[1], look.shape[0], QImage.Format.Format_RGBA8888).copy()
        )
        self.paint_dots(painter, area)

    def difference(self, one: np.ndarray, other: np.ndarray) -> float:
        return float(np.mean(one // 1 != other // 1))


class Curves(_OverDots):
    """Portraits as curves.

    A look is the answers at `across`. They are joined unless they are `scattered`, as against given outputs.
    """

    def __init__(self, x: np.ndarray, y: np.ndarray, across: np.ndarray, scattered: bool = False) -> None:
        self._heights, self._scattered = y, scattered
        self._across = _in_unit(across, x)
        points = np.column_stack([_in_unit(x, x), _in_unit(y, y)])
        super().__init__(points, ["muted"], np.zeros(len(x), int))

    def paint(self, painter: QPainter, area: QRectF, look: np.ndarray) -> None:
        self.paint_dots(painter, area)
        up = _in_unit(look, self._heights)
        is_known, width = np.isfinite(up), max(area.height() ** 0.5 / 5, 1.4)
        if not ((up <= 1).any() and (up >= 0).any()):
            words = "no value" if not is_known.any() else "↑ above" if (up > 1).any() else "↓ below"
            write(painter, area, words, 0, CENTRE)
            return
        painter.setPen(QPen(theme.colour(0), width * (1.6 if self._scattered else 1), c=Qt.PenCapStyle.RoundCap))
        if self._scattered:
            across, up = self._across[is_known], up[is_known]
            painter.drawPointsNp(area.left() + across * area.width(), area.bottom() - up * area.height())
        else:
            into = QTransform(area.width(), 0, 0, -area.height(), area.left(), area.bottom())
            painter.strokePath(into.map(pg.arrayToQPath(self._across, up, connect="finite")), painter.pen())

    def difference(self, one: np.ndarray, other: np.ndarray) -> float:
        first, second = (np.nan_to_num(_in_unit(look, self._heights)).clip(0, 1) for look in (one, other))
        return float(abs(first - second).mean())


@lru_cache(4)
def _palette(colours: tuple[Hue, ...], _: Colours) -> np.ndarray:
    return np.array([theme.colour(each).toTuple() for each in colours], np.uint8)


@np.errstate(all="ignore")
def _in_unit(values: np.ndarray, data: np.ndarray) -> np.ndarray:
    """On a scale on which the data fill most of 0 to 1. What lies far outside is brought nearer."""
    low, high = data.min() / 2, data.max() / 2  # halved, so that the span cannot overflow
    shares = (values / 2 - low) / (high - low) if high > low else values / 2 - low + 0.5
    return ((shares + _MARGIN) / (1 + 2 * _MARGIN)).clip(-20, 20)
