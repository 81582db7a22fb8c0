"""The plot that all others are made from: themed, with a legend, values under the pointer and earlier runs."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsItem, QGraphicsWidget

from gaapp.gui.theme import Hue, theme
from gaapp.gui.widgets.axis import Axis
from gaapp.gui.widgets.basics import label
from gaapp.gui.widgets.picture import picture_density, save_picture
from gaapp.gui.widgets.plot_heading import Heading, Key
from gaapp.gui.widgets.series import Series

GENERATION = "generation"  # the label of an axis that has only whole ticks
EARLIER_RUNS = 3
_NEAR_PIXELS = 12
_MOST_READINGS = 8


class Plot(pg.GraphicsView):
    """A themed plot.

    Drag to pan, scroll to zoom, double-click to see everything. With `floor`, the y axis is logarithmic.
    """

    def __init__(self, title: str, x_label: str = "", y_label: str = "", floor: float | None = None) -> None:
        super().__init__()
        self.title = title
        self.series: list[Series] = []
        self.earlier_runs: deque[list[Series]] = deque()
        self._made_with: deque[Any] = deque()  # for each of the earlier runs
        self._runs_kept = 0
        self._floor = floor
        self._marks: dict[pg.InfiniteLine, Hue] = {}
        self._limits: dict[str, tuple[float, float] | None] = {}
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(160, 110)

        self.view = pg.ViewBox(enableMenu=False)
        self.heading = Heading(title)
        self.x_axis = Axis("bottom", self.view, whole=x_label.lower() == GENERATION)
        self.y_axis = Axis("left", self.view, logarithmic=floor is not None)
        self.y_axis.setWidth(58 if y_label else 44)  # fixed, so that stacked plots line up
        self.y_axis.setGrid(255)
        self.y_axis.setZValue(-1000)  # the grid goes under the data
        self._lay_out()
        self._cache_still_parts(True)

        self.readout = label(role="readout")
        self.readout.setParent(self)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.x_label, self.y_label = x_label, y_label
        theme.changed.connect(self.recolour)
        Plot.recolour(self)

    def line(
        self,
        name: str,
        colour: Hue,
        width: float = 1.8,
        dashed: bool = False,
        opacity: float = 1.0,
        remembered: bool = False,
    ) -> Series:
        """A new line.

        With no name it stays out of the legend. A remembered line stays, faintly, when the next run begins.
        """
        return self._add(Series(Key(name, colour, False, dashed), width, opacity, remembered, self._floor))

    def dots(self, name: str, colour: Hue, size: float = 7, opacity: float = 1.0) -> Series:
        return self._add(Series(Key(name, colour, True, False), size, opacity, False, self._floor))

    def rings(self, name: str, colour: Hue, size: float) -> Series:
        """Hollow dots, to draw round others."""
        return self._add(Series(Key(name, colour, True, False, hollow=True), size, 1.0, False, self._floor))

    def mark(self, colour: Hue = "muted", vertical: bool = True) -> pg.InfiniteLine:
        """A dashed line across the plot, hidden until `setValue` and `show`."""
        line = pg.InfiniteLine(angle=90 if vertical else 0)
        line.hide()
        self._marks[line] = colour
        self.view.addItem(line, ignoreBounds=True)
        Plot.recolour(self)
        return line

    def remove(self, *series: Series) -> None:
        for one in series:
            self.series.remove(one)
            self.view.removeItem(one.item)
        self.update_legend()

    def update_legend(self) -> None:
        self.heading.set_keys([series.key for series in self.series if series.key.name])

    def set_labels(self, x_label: str, y_label: str) -> None:
        self.x_label, self.y_label = x_label, y_label
        for axis, text in ((self.x_axis, x_label), (self.y_axis, y_label)):
            axis.setLabel(escape(text), color=theme.colours.muted)

    def set_limits(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        """What the whole plot shows. An axis without limits follows the data."""
        self._limits = {"xRange": x, "yRange": y}
        self.show_everything()

    def show_everything(self) -> None:
        if any(self._limits.values()):
            self.view.setRange(**self._limits)
        self.view.enableAutoRange(x=not self._limits.get("xRange"), y=not self._limits.get("yRange"))

    def choose_scale(self, logarithmic: bool, heights: np.ndarray) -> None:
        """Set the y axis for these heights. A logarithmic one has no zero, so that goes below the least of them."""
        least = heights[(heights > 0) & np.isfinite(heights)].min(initial=np.inf)
        power = math.floor(math.log10(max(least, 1e-290))) - 1 if least < np.inf else 0
        self._floor = 10.0**power if logarithmic else None
        self.y_axis.logarithmic = logarithmic
        self.y_axis.zero_at = power if logarithmic and (heights == 0).any() else None
        for series in self.series:
            series.floor = self._floor

    def keep_faintly(self, made_with: object = None) -> None:
        """Keep the remembered lines as an earlier run. A lone line gets a colour of its own, for the legend."""
        kept, faint = [series for series in self.series if series.remembered and len(series.x)], []
        for series in kept:
            own = replace(series.key, colour=1 + self._runs_kept % EARLIER_RUNS)
            key, width, opacity = (own, 1.3, 0.6) if len(kept) == 1 else (series.key, 1, 0.35)
            faint.append(Series(key, width, opacity, False, series.floor))
            faint[-1].restyle(self.devicePixelRatioF())
            faint[-1].set(series.x, series.y)
            faint[-1].item.setZValue(-10)
            self.view.addItem(faint[-1].item)
            series.clear()
        if faint:
            self.earlier_runs.append(faint)
            self._made_with.append(made_with)
            self._runs_kept += 1
        self._forget_all_but(EARLIER_RUNS)

    def name_earlier_runs(self, name: Callable[[Any], str]) -> None:
        """Put those with a colour of their own in the legend, each by the `name` of what it was made with."""
        runs = zip(self.earlier_runs, self._made_with, strict=True)
        self.heading.set_earlier(
            [replace(run[0].key, name=f"before: {name(how)}") for run, how in runs if len(run) == 1]
        )

    def forget_earlier_runs(self) -> None:
        self._forget_all_but(0)
        self.heading.set_earlier([])

    def save(self, path: Path) -> None:
        whole = QRectF(0, 0, self.width(), self.height())
        self.scene().prepareForPaint()
        dots = [item for item in self.scene().items() if isinstance(item, pg.ScatterPlotItem)]
        for item in dots:
            item.setExportMode(True, {"antialias": True})  # as shapes, and not as stamps made for the screen
        self._restyle_series(picture_density(path))
        self._cache_still_parts(False)
        try:
            save_picture(path, self, lambda painter: self.scene().render(painter, whole, whole))
        finally:
            self._cache_still_parts(True)
            self._restyle_series(self.devicePixelRatioF())
            for item in dots:
                item.setExportMode(False)

    def reading(self, point: QPointF) -> str:
        """The values at a point of the view: of a dot that is close, or else of each line."""
        across, up = self.view.viewPixelSize()
        shown = [series for series in self.series if series.key.name and len(series.x) and series.item.isVisible()]
        lines: list[str] = []
        with np.errstate(all="ignore"):
            for series in sorted(shown, key=lambda series: not series.key.dots):
                distances = (series.across(series.x) - point.x()) / across
                if series.key.dots:
                    distances = np.hypot(distances, (series.height(series.y) - point.y()) / up)
                nearest = np.nan_to_num(np.abs(distances), nan=np.inf).argmin()
                where = f"{self.x_label or 'x'}: {series.x[nearest]:,.8g}"
                if series.key.dots and distances[nearest] < _NEAR_PIXELS:
                    return f"{series.key.name}\n{where}\n{self.y_label or 'y'}: {series.y[nearest]:,.8g}"
                if not series.key.dots and np.isfinite(series.y[nearest]):
                    lines += [where] * (not lines) + [f"{series.key.name}: {series.y[nearest]:,.5g}"]
        return "\n".join(lines[: 1 + _MOST_READINGS])

    def recolour(self) -> None:
        self.setBackground(theme.colour("surface"))
        for axis in (self.x_axis, self.y_axis):
            axis.setPen(theme.colour("outline" if axis is self.x_axis else "surface"))
            axis.setTickPen(theme.colour("border"))
            axis.setTextPen(theme.colour("muted"))
        self.set_labels(self.x_label, self.y_label)
        self._restyle_series(self.devicePixelRatioF())
        for line, colour in self._marks.items():
            line.setPen(pg.mkPen(theme.colour(colour), width=1, style=Qt.PenStyle.DashLine))
        self.heading.update()

    def sizeHint(self) -> QSize:
        return QSize(320, 200)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        pointer = event.position().toPoint()
        scene_point = self.mapToScene(pointer)
        inside = self.view.sceneBoundingRect().contains(scene_point) and not event.buttons()
        self.readout.setText(self.reading(self.view.mapSceneToView(scene_point)) if inside else "")
        self.readout.adjustSize()
        width, height = self.readout.width(), self.readout.height()
        left = pointer.x() + 14 if pointer.x() + 14 + width < self.width() else max(pointer.x() - 14 - width, 0)
        self.readout.move(left, max(min(pointer.y() + 10, self.height() - height), 0))
        self.readout.setVisible(bool(self.readout.text()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_everything()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "readout"):  # Qt also sends it during construction
            for part in (self.heading, self.x_axis, self.y_axis):
                part.take_font(self.font())

    def leaveEvent(self, event: QEvent) -> None:
        self.readout.hide()

    def _lay_out(self) -> None:
        """Place the view and the axes.

        pyqtgraph's PlotItem would do this too, but builds dozens of widgets for a menu that is never shown.
        """
        whole = QGraphicsWidget()
        grid = QGraphicsGridLayout(whole)
        grid.setContentsMargins(6, 6, 12, 2)
        grid.setSpacing(0)
        grid.addItem(self.heading, 0, 0, 1, 2)
        grid.addItem(self.y_axis, 1, 0)
        grid.addItem(self.view, 1, 1)
        grid.addItem(self.x_axis, 2, 1)
        grid.setRowStretchFactor(1, 1)
        grid.setColumnStretchFactor(1, 1)
        self.setCentralItem(whole)

    def _add(self, series: Series) -> Series:
        series.restyle(self.devicePixelRatioF())
        self.series.append(series)
        self.view.addItem(series.item)
        self._cache_still_parts(True)
        self.update_legend()
        return series

    def _cache_still_parts(self, cached: bool) -> None:
        """What rarely changes is kept as pixels between frames, but never in a saved picture."""
        mode = QGraphicsItem.CacheMode.DeviceCoordinateCache if cached else QGraphicsItem.CacheMode.NoCache
        dots = [series.item for series in self.series if series.key.dots]
        for item in [*dots, self.heading, self.x_axis, self.y_axis]:
            item.setCacheMode(mode)

    def _restyle_series(self, density: float) -> None:
        for series in (*self.series, *(series for run in self.earlier_runs for series in run)):
            series.restyle(density)

    def _forget_all_but(self, count: int) -> None:
        while len(self.earlier_runs) > count:
            self._made_with.popleft()
            for series in self.earlier_runs.popleft():
                self.view.removeItem(series.item)
