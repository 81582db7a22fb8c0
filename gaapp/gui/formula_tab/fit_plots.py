"""Plots of a fit to measurements: error bars, the 95% band, residuals and each input's effect."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGraphicsPathItem, QWidget

from gaapp.formula.measured.effects import Effect, place_of_zero, residuals_of
from gaapp.formula.measured.fit import Fit
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import Choice
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.plot import Plot
from gaapp.gui.widgets.series import LARGEST_DRAWN, MOST_LINE_POINTS, Series, logarithms


class LivePlot(Plot):
    def update_legend(self) -> None:
        """List only what is on show, with what is drawn on top first."""
        self.heading.set_keys([series.key for series in reversed(self.series) if series.key.name and len(series.x)])


class FitPlot(LivePlot):
    """A plot whose axes may be logarithmic, and that may have a band under its series."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.logs = (False, False)
        self.setAntialiasing(True)
        self.y_axis.setWidth(None)  # outputs may have any number of digits
        self.band = QGraphicsPathItem()
        self.band.setPen(Qt.PenStyle.NoPen)
        self.band.setZValue(-5)
        self.view.addItem(self.band, ignoreBounds=True)
        self._effect: Effect | None = None
        self._zero: float | None = None
        self._extent = np.empty(0), np.empty(0)

    def set_logs(self, x: bool, y: bool) -> None:
        self.logs = self.x_axis.logarithmic, self.y_axis.logarithmic = x, y
        for series in self.series:
            series.logs = self.logs
            series.set(series.x, series.y)
        self.frame(*self._extent)

    def frame(self, across: np.ndarray, up: np.ndarray) -> None:
        """Make these values the whole of the plot."""
        self._extent = across, up
        self._zero = zero = place_of_zero(across) if self.logs[0] else None
        self.x_axis.zero_at = zero and math.log10(zero)
        for series in (series for series in self.series if series.x_zero != zero):
            series.x_zero = zero
            series.set(series.x, series.y)
        self.set_limits(_padded(across, 0.03, self.logs[0], zero), _padded(up, 0.12, self.logs[1]))
        self.show_band(self._effect)

    def show_band(self, effect: Effect | None) -> None:
        self._effect, outline = effect, np.empty((2, 0))
        if effect and (limits := _padded(self._extent[1], 10, self.logs[1])):  # Qt cannot draw an endless band
            along = logarithms(effect.along, self._zero) if self.logs[0] else effect.along
            with np.errstate(divide="ignore"):
                ends = np.log10(np.maximum([effect.low, effect.high], 0)) if self.logs[1] else [effect.low, effect.high]
            low, high = np.clip(ends, *limits)
            outline = np.array([np.r_[along, along[::-1]], np.r_[low, high[::-1]]])
        self.band.setPath(pg.arrayToQPath(*outline[:, np.isfinite(outline).all(axis=0)]))
        self.band.setBrush(theme.colour(0, 0.22))

    def recolour(self) -> None:
        super().recolour()
        self.show_band(self._effect)


def show_error_bars(bars: Series, x: np.ndarray, y: np.ndarray, errors: np.ndarray | None) -> None:
    """Draw error bars as one broken line, unless they are too many to tell apart."""
    if errors is None or 3 * len(x) > MOST_LINE_POINTS:
        bars.clear()
    else:
        bars.set(x.repeat(3), (y[:, None] + errors[:, None] * [-1, 1, np.nan]).ravel())


def _padded(
    values: np.ndarray, share: float, logarithmic: bool, zero: float | None = None
) -> tuple[float, float] | None:
    values = logarithms(values, zero) if logarithmic else values
    if not len(values := values[~np.isnan(values)]):
        return None
    low, high = np.clip([values.min(), values.max()], -LARGEST_DRAWN, LARGEST_DRAWN).tolist()
    margin = share * (high - low) or share * abs(high) or 1
    return low - margin, high + margin


class ResidualPlot(FitPlot):
    def __init__(self) -> None:
        super().__init__("Residuals")
        self.mark(0, vertical=False).show()
        self.rows, self.outliers = self.dots("pairs", "text"), self.dots("outliers", 5, size=9)

    def show_fit(self, fit: Fit) -> None:
        across, residuals, *labels = residuals_of(fit)
        self.set_labels(*labels)
        self.rows.set(across, residuals)
        self.outliers.set(across[list(fit.outliers)], residuals[list(fit.outliers)])
        self.frame(across, np.r_[residuals, -residuals])
        self.update_legend()


class Effects(QWidget):
    """The curve along the input that is chosen, with the others at their medians."""

    def __init__(self) -> None:
        super().__init__()
        self._fit: Fit | None = None
        self._effects: dict[int, Effect] = {}
        purpose = "The other inputs stay at their medians, and each pair is moved by what they add to it."
        self.input = Choice("Input", purpose)
        self.input.currentIndexChanged.connect(self._draw)
        self.plot = FitPlot("Effect")
        self.rows = self.plot.dots("pairs, adjusted", "text", size=5, opacity=0.5)
        self.curve = self.plot.line("answer and 95% band", 0, width=2.2)
        column(self.input, self.plot, margins=(4, 6, 4, 0), on=self)

    def show_effects(self, fit: Fit, effects: dict[int, Effect]) -> None:
        self._fit, self._effects = fit, effects
        names, chosen = [fit.headings[place] for place in effects], self.input.currentText()
        self.input.offer(names, names.index(chosen) if chosen in names else 0)
        self._draw()

    def _draw(self) -> None:
        if self._fit:
            place, effect = list(self._effects.items())[self.input.currentIndex()]
            self.plot.set_labels(self._fit.headings[place], self._fit.headings[-1])
            self.rows.set(effect.inputs, effect.outputs)
            self.curve.set(effect.along, effect.values)
            self.plot.frame(effect.inputs, np.r_[effect.outputs, effect.values])
            self.plot.show_band(effect)
            self.plot.update_legend()
