"""One line or one set of dots on a plot."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from gaapp.gui.theme import theme
from gaapp.gui.widgets.plot_heading import Key

MOST_LINE_POINTS = 1200
MOST_DOTS = 2000
LARGEST_DRAWN = 1e150  # Qt squares lengths


class Series:
    def __init__(self, key: Key, size: float, opacity: float, remembered: bool, floor: float | None) -> None:
        self.key = key
        self.remembered = remembered
        self.x = self.y = np.empty(0)
        self.logs = (False, False)  # whether each axis is logarithmic, with no place for zero or less
        self.x_zero: float | None = None  # but for a zero on the x axis, which stands at this value
        self._size, self._opacity, self.floor = size, opacity, floor
        if key.dots:
            self.item: pg.GraphicsObject = pg.ScatterPlotItem(size=size, antialias=True)
        else:
            self.item = pg.PlotCurveItem(antialias=True, connect="finite")
            self.item.setSegmentedLineMode("off" if key.dashed else "on")  # Qt is slow to stroke one wide path

    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        """A value that is not finite leaves a gap."""
        self.x, self.y = np.asarray(x, float), np.asarray(y, float)
        kept = _spread(len(self.x)) if self.key.dots else _peaks(self.y)
        across, up = self.across(self.x[kept]), self.height(self.y[kept])
        drawable = (np.abs(across) < LARGEST_DRAWN) & (np.abs(up) < LARGEST_DRAWN)
        if self.key.dots or not drawable.any():
            self.item.setData(across[drawable], up[drawable])
        else:
            self.item.setData(*np.where(drawable, [across, up], np.nan))

    def clear(self) -> None:
        self.set([], [])

    def across(self, x: np.ndarray) -> np.ndarray:
        return logarithms(x, self.x_zero) if self.logs[0] else x

    def height(self, y: np.ndarray) -> np.ndarray:
        if self.floor is not None:
            return np.log10(np.maximum(y, self.floor))
        return logarithms(y) if self.logs[1] else y

    def restyle(self, density: float) -> None:
        """Qt measures the pens of plots in the device's own pixels, of which `density` make one of ours."""
        colour = theme.colour(self.key.colour, self._opacity)
        if self.key.hollow:
            self.item.setBrush(None)
            self.item.setPen(pg.mkPen(colour, width=1.5))
        elif self.key.dots:
            self.item.setBrush(colour)
            self.item.setPen(pg.mkPen(theme.colour("surface", self._opacity), width=0.7))
        else:
            style = Qt.PenStyle.DashLine if self.key.dashed else Qt.PenStyle.SolidLine
            pen = pg.mkPen(colour, width=self._size * density, style=style)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)  # or the ends of segments overlap, and show as beads
            self.item.setPen(pen)


def logarithms(values: np.ndarray, zero: float | None = None) -> np.ndarray:
    """NaN where there is none. Values from 0 up to `zero` count as that."""
    values = np.where((values >= 0) & (values < zero), zero, values) if zero else values
    return np.log10(np.where(values > 0, values, np.nan))


def _spread(count: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, MOST_DOTS)).round().astype(int)


def _peaks(y: np.ndarray) -> np.ndarray:
    """The ends, and the lowest and highest point of each stretch, so that thinning hides no spike."""
    if len(y) <= MOST_LINE_POINTS:
        return np.arange(len(y))
    length = -(-2 * len(y) // MOST_LINE_POINTS)
    stretches = np.pad(y, (0, -len(y) % length), "edge").reshape(-1, length)
    starts = np.arange(len(stretches)) * length
    return np.unique(np.r_[0, starts + stretches.argmin(1), starts + stretches.argmax(1), len(y) - 1])
