"""Curves and dots that are cheap to draw. Whatever a frame spends in Python is taken from the run."""

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.PlotCurveItem import arrayToLineSegments
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter


class _FillsView(pg.GraphicsItem):
    """Claims the whole view as its area, which saves measuring the data at every frame."""

    _area = QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        view = self.getViewBox()
        self._area = view.viewRect() if isinstance(view, pg.ViewBox) else QRectF()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area


class Dots(_FillsView, pg.ScatterPlotItem):
    pass


class Curve(_FillsView, pg.PlotCurveItem):
    _segments = None

    def set_points(self, x: np.ndarray, y: np.ndarray) -> None:
        """NaN leaves a gap."""
        self.xData, self.yData = x, y
        self._segments = arrayToLineSegments(x, y, "finite", True, self._segments)
        self.invalidateBounds()
        self.informViewBoundsChanged()
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self._segments:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen := self.opts["pen"])
        if pen.style() == Qt.PenStyle.SolidLine:
            painter.drawLines(*self._segments.drawargs())  # Qt is slow to stroke one wide path
        else:
            painter.drawPath(pg.arrayToQPath(self.xData, self.yData, "finite"))
