"""What the network would answer at every point of a plane through the data."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker
from PySide6.QtGui import QPainter

from gaapp.api.network import NetworkRun
from gaapp.data.dataset import Dataset
from gaapp.data.preparation import Preparation
from gaapp.gui.network_tab.state import RETRAINED, NetworkTabState, class_names
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.theme import Hue, theme
from gaapp.gui.threads import Reporter
from gaapp.gui.widgets.basics import Choice, label
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.plot import Plot
from gaapp.gui.widgets.series import Series
from gaapp.network.decision_map import DecisionMap
from gaapp.network.forward import Shape
from gaapp.network.model import Model, Network
from gaapp.network.search import NetworkSearch, objective_of
from gaapp.phrases import rounded, shortened

_MOST_CLASSES_NAMED = 24
_MOST_INPUTS_PREVIEWED = 500
_CLEAREST = "clearest"
_SHADES = ("#7650b8", "#3b74ae", "#1fa187", "#8fc63d", "#f2b701")  # from the lowest fifth of a number to the highest


@dataclass(frozen=True)
class _Picture:
    dataset: Dataset
    made_for: tuple[Preparation, tuple[int, ...]]  # the plane serves any network with these, and the same columns
    plane: DecisionMap
    answers: tuple[np.ndarray, ...] | None = None  # as `DecisionMap.painted` gives them
    wrong: tuple[np.ndarray, ...] = ()  # the points of the test rows, and of the others, that get a wrong class

    @property
    def is_curve(self) -> bool:
        """Whether a number is drawn against the only column."""
        return not self.dataset.classes and len(self.plane.columns) == 1

    def has_rows_of(self, other: "_Picture") -> bool:
        same_axes = self.dataset is other.dataset and self.plane.columns == other.plane.columns
        return same_axes and np.array_equal(self.plane.points, other.plane.points)


class MapPlot(Plot):
    """The decision map.

    The surer the network, the stronger the colour. The dots are rows, and a ring marks one that it gets wrong.
    """

    def __init__(self) -> None:
        super().__init__("Decision map")
        self.picture: _Picture | None = None
        self.marks: list[Series] = []  # the rings, or the curve
        self.image = pg.ImageItem(axisOrder="row-major")
        self.image.setZValue(-20)
        self.view.addItem(self.image)
        self.view.setDefaultPadding(0)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.y_axis.setGrid(False)
        self.y_axis.setWidth(None)  # a column's values may have any number of digits

    def show_picture(self, picture: _Picture) -> None:
        if not (self.picture and self.picture.has_rows_of(picture)):
            self._show_rows(picture)
        self.picture = picture
        for mark, points in zip(self.marks, picture.wrong or repeat(np.empty((0, 2))), strict=False):
            mark.set(*points.T)
        if picture.is_curve and picture.answers:
            self.marks[0].set(picture.plane.x, picture.answers[0][0])
        self._colour_in()

    def recolour(self) -> None:
        super().recolour()
        self._colour_in()

    def reading(self, point: QPointF) -> str:
        lines = [super().reading(point)]
        if (picture := self.picture) and picture.answers and not picture.is_curve:
            cell = np.abs(picture.plane.y - point.y()).argmin(), np.abs(picture.plane.x - point.x()).argmin()
            answer, *sureness = (values[cell] for values in picture.answers)
            words = f"{picture.dataset.classes[answer]} ({sureness[0]:.0%})" if sureness else rounded(answer, 4)
            lines.append(f"answer here: {words}")
        return "\n".join(filter(None, lines))

    def _show_rows(self, picture: _Picture) -> None:
        dataset, plane = picture.dataset, picture.plane
        targets, size = dataset.targets[plane.rows], 6.5 if len(plane.points) < 400 else 4.5
        left, bottom, width, height = plane.bounds
        self.remove(*self.series)
        self.heading.set_title(self.title if dataset.classes else shortened(dataset.label, 24))
        if picture.is_curve:
            self.dots("given", "muted", size, 0.7).set(plane.points[:, 0], targets)
            self.marks = [self.line("predicted", "accent")]
            self.set_labels(plane.titles[0], dataset.label)
            self.set_limits((left, left + width))
            return
        if dataset.classes:
            codes, names = targets.clip(0, _MOST_CLASSES_NAMED), class_names(dataset.classes)
            keys: list[tuple[str, Hue]] = [(name, code) for code, name in enumerate(names[:_MOST_CLASSES_NAMED])]
            keys += [("other classes", "muted")] * (len(names) > _MOST_CLASSES_NAMED)
        else:
            middles = middles_of(targets)
            codes = nearest_of(middles, targets)
            keys = [(rounded(middle), shade) for middle, shade in zip(middles, shades_of(middles), strict=True)]
        for code, (name, colour) in enumerate(keys):
            self.dots(name, colour, size).set(*plane.points[codes == code].T)
        rings = (("wrong in the test", "danger"), ("wrong in training", "muted")) if dataset.classes else ()
        self.marks = [self.rings(name, colour, size + 5.5) for name, colour in rings]
        self.set_labels(*plane.titles)
        self.set_limits((left, left + width), (bottom, bottom + height))

    def _colour_in(self) -> None:
        picture = self.picture
        self.image.setVisible(bool(picture and picture.answers and not picture.is_curve))
        if not (picture and picture.answers):
            return
        if classes := picture.dataset.classes:
            codes, _, clearness = picture.answers
            cells = np.array([theme.colour(code).toTuple() for code in range(len(classes))], np.uint8)[codes]
            cells[..., 3] = 14 + 62 * np.sqrt(clearness)
        else:
            middles = middles_of(picture.dataset.targets[picture.plane.rows])
            channels = np.array([theme.colour(shade, 0.36).toTuple() for shade in shades_of(middles)]).T
            cells = np.dstack([np.interp(picture.answers[0], middles, own) for own in channels]).astype(np.uint8)
        self.image.setImage(cells, levels=None, autoLevels=False, rect=QRectF(*picture.plane.bounds))


def middles_of(numbers: np.ndarray) -> np.ndarray:
    """The middle of each fifth, or fewer where many numbers are the same."""
    return np.unique(np.quantile(numbers if len(numbers) else 0, [0.1, 0.3, 0.5, 0.7, 0.9]))


def nearest_of(middles: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    return abs(numbers[..., None] - middles).argmin(axis=-1)


def shades_of(middles: np.ndarray) -> list[str]:
    return [_SHADES[round(place)] for place in np.linspace(0, len(_SHADES) - 1, len(middles))]


def _painted(
    model: Model, run: NetworkRun, is_tested: bool, columns: tuple[int, ...], before: _Picture | None, _: Reporter
) -> _Picture:
    dataset, made_for = run.dataset, (model.preparation, columns)
    if before and before.made_for == made_for:
        plane = before.plane
    else:
        plane = DecisionMap.of(model, dataset, np.arange(len(dataset)), columns, run.split.test)
    picture = _Picture(dataset, made_for, plane, plane.painted(model))
    if model.scale:
        return picture
    is_wrong = model.decisions(model.logits(dataset.values, plane.rows)) != dataset.codes[plane.rows]
    is_test = np.isin(plane.rows, run.split.test) & is_tested
    return replace(picture, wrong=(plane.points[is_wrong & is_test], plane.points[is_wrong & ~is_test]))


def _rows_alone(search: NetworkSearch, columns: tuple[int, ...], report: Reporter) -> _Picture:
    preparation = search.preparation(report)
    shape = Shape((preparation.inputs, objective_of(search.dataset, search.settings).outputs))
    blank = search.model(Network(shape, np.zeros(shape.gene_count)))
    plane = DecisionMap.of(blank, search.dataset, np.arange(len(search.dataset)), columns, search.split.test)
    return _Picture(search.dataset, (preparation, columns), plane)


class MapView(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "The decision map will appear here, and move as the network evolves.")
        self.plot = MapPlot()
        purpose = "Choose two columns to see along the axes. The others are taken from the nearest rows."
        self.across, self.up = Choice("Column across the map", purpose), Choice("Column up the map", purpose)
        line = row(label("Across", "muted"), self.across, label("Up", "muted"), self.up, stretch=(0, 1, 0, 1))
        self._chooser = column(line, margins=(8, 0, 12, 2))
        column(self.plot, self._chooser, stretch=(1,), spacing=0, on=self.contents)
        self.across.currentIndexChanged.connect(self._column_chosen)
        self.up.currentIndexChanged.connect(self._column_chosen)

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(choice.currentIndex() - 1 for choice in (self.across, self.up) if choice.currentIndex() > 0)

    def clear(self) -> None:
        """Clear the map. The rows stay while the data is the same, so that the map does not blink as a run begins."""
        super().clear()
        if (picture := self.plot.picture) and picture.dataset is self.state.dataset:
            self.plot.show_picture(replace(picture, answers=None, wrong=()))
            self.show_contents()

    def draw(self) -> None:
        state = self.state
        dataset, shape = state.dataset, state.planned_shape
        if state.snapshot or not state.follows_run or dataset is None:
            if found := self.network_and_run():
                model, run = found[0].model, found[1]
                self._offer(run.dataset.schema.names)
                work = partial(_painted, model, run, state.choice != RETRAINED, self.columns, self.plot.picture)
                self.calculate((model.network, model.threshold, self.columns), work)
        elif state.running:  # the run's own map will follow
            self.forget()
        elif shape and shape.layers[0] <= _MOST_INPUTS_PREVIEWED:
            self._offer(dataset.schema.names)
            work = partial(_rows_alone, NetworkSearch(dataset, state.settings), self.columns)
            self.calculate((dataset, state.settings, self.columns), work)

    def show_result(self, picture: _Picture) -> None:
        self.plot.show_picture(picture)

    def _offer(self, names: tuple[str, ...]) -> None:
        self._chooser.setVisible(len(names) > 2)
        for choice in (self.across, self.up):
            choice.offer([_CLEAREST, *names])

    def _column_chosen(self, index: int) -> None:
        """The other axis follows: both are columns, and different ones, or neither is."""
        other = self.up if self.sender() is self.across else self.across
        if not index or other.currentIndex() in (0, index):
            with QSignalBlocker(other):
                other.setCurrentIndex(index and index % (other.count() - 1) + 1)
        self.refresh()
