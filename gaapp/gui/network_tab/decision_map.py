"""What the network would answer at every point of a plane through the data."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from gaapp.api.network import NetworkRun
from gaapp.gui.network_tab.state import TabState, class_names
from gaapp.gui.network_tab.view import Calculation, View, row
from gaapp.gui.theme import theme
from gaapp.gui.threads import Report
from gaapp.gui.widgets.basics import Choice, describe, label
from gaapp.gui.widgets.plot import Plot
from gaapp.network.decision_map import DecisionMap
from gaapp.network.model import Model

_MOST_CLASSES_NAMED = 24
_PRINCIPAL = "principal plane"

_Painted = tuple[Model, tuple[int, ...], DecisionMap, np.ndarray, np.ndarray]


class MapPlot(Plot):
    """The surer the network, the stronger the colour. The dots are training rows."""

    def __init__(self) -> None:
        self.plane: DecisionMap | None = None
        super().__init__("Decision map")
        self.image = pg.ImageItem(axisOrder="row-major")
        self.image.setZValue(-20)
        self.view.addItem(self.image)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.item.getAxis("left").setGrid(False)
        self.item.getAxis("left").setWidth(52)

    def show_map(self, plane: DecisionMap, codes: np.ndarray, chances: np.ndarray, classes: tuple[str, ...]) -> None:
        self.codes, self._chances, self._classes = codes, chances, classes
        if plane is not self.plane:
            self.plane = plane
            self._show_rows(plane)
        self._colour_in()

    def recolour(self) -> None:
        super().recolour()
        self._colour_in()

    def reading(self, point: QPointF) -> str:
        if self.plane is None:
            return ""
        cell = np.abs(self.plane.y - point.y()).argmin(), np.abs(self.plane.x - point.x()).argmin()
        answer = f"answer here: {self._classes[self.codes[cell]]} ({self._chances[cell]:.0%})"
        return "\n".join(filter(None, [super().reading(point), answer]))

    def _show_rows(self, plane: DecisionMap) -> None:
        self.remove(*self.series)
        size = 6.5 if len(plane.points) < 400 else 4.5
        for code, name in enumerate(self._classes[:_MOST_CLASSES_NAMED]):
            self.dots(name, code, size).set(*plane.points[plane.codes == code].T)
        if len(self._classes) > _MOST_CLASSES_NAMED:
            self.dots("other classes", "muted", size).set(*plane.points[plane.codes >= _MOST_CLASSES_NAMED].T)
        left, bottom, width, height = plane.bounds
        self.set_labels(*(plane.titles if plane.columns else ("component 1", "component 2")))
        self.view.setDefaultPadding(0)
        self.set_limits((left, left + width), (bottom, bottom + height))

    def _colour_in(self) -> None:
        if self.plane is None:
            return
        count = len(self._classes)
        colours = np.array([theme.colour(code).toTuple() for code in range(count)], np.uint8)
        picture = colours[self.codes]
        sureness = ((self._chances - 1 / count) / (1 - 1 / count)).clip(0, 1)
        picture[..., 3] = 14 + 62 * np.sqrt(sureness)
        self.image.setImage(picture, levels=None, autoLevels=False, rect=QRectF(*self.plane.bounds))


def _painted(
    model: Model, run: NetworkRun, columns: tuple[int, ...], plane: DecisionMap | None, report: Report
) -> _Painted:
    plane = plane or DecisionMap.of(model, run.dataset, run.split.train, columns)
    return model, columns, plane, *plane.painted(model)


class MapView(View):
    def __init__(self, state: TabState) -> None:
        super().__init__(state, "The decision map will appear here, and move as the network evolves.")
        self.plot = MapPlot()
        self.across, self.up = Choice(), Choice()
        purpose = "Choose two columns to see along the axes. The others are held at their means."
        describe(self.across, "Column across the map", purpose)
        describe(self.up, "Column up the map", purpose)
        self._chooser = QWidget()
        self._chooser.setLayout(
            row(label("Across", "muted"), self.across, label("Up", "muted"), self.up, stretch=(0, 1, 0, 1))
        )
        self._chooser.layout().setContentsMargins(8, 0, 12, 2)
        self._names: tuple[str, ...] = ()
        self._plane_of: object = None
        self._calculation = Calculation(self, self._show_painted)
        self.body.setSpacing(0)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self._chooser)
        self.across.currentIndexChanged.connect(self._column_chosen)
        self.up.currentIndexChanged.connect(self._column_chosen)

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(choice.currentIndex() - 1 for choice in (self.across, self.up) if choice.currentIndex() > 0)

    def draw(self) -> None:
        if not (found := self.network_and_run()):
            return
        network, run = found
        self._offer(run.dataset.schema.names)
        model, columns = network.model, self.columns
        plane = self.plot.plane if self._plane_of == (model.preparation, columns) else None
        self._calculation.request((model.network, columns), partial(_painted, model, run, columns, plane))

    def _offer(self, names: tuple[str, ...]) -> None:
        if names != self._names:
            self._names = names
            self._chooser.setVisible(len(names) > 2)
            for choice in (self.across, self.up):
                with QSignalBlocker(choice):
                    choice.clear()
                    choice.addItems([_PRINCIPAL, *names])

    def _column_chosen(self, index: int) -> None:
        """The other axis follows: both are columns, and different ones, or neither is."""
        other = self.up if self.sender() is self.across else self.across
        if not index or other.currentIndex() in (0, index):
            with QSignalBlocker(other):
                other.setCurrentIndex(index and index % len(self._names) + 1)
        self.refresh()

    def _show_painted(self, outcome: _Painted) -> None:
        model, columns, plane, codes, chances = outcome
        self._plane_of = (model.preparation, columns)
        self.plot.show_map(plane, codes, chances, class_names(model.classes))
