"""The Draw panel: points of each class, or a curve, drawn with the mouse into the tab's table."""

from collections.abc import Callable
from string import ascii_uppercase, digits

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeySequence, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QPushButton

from gaapp.data.sketch import DRAWING, MOST_CLASSES, Sketch
from gaapp.data.table import Table
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import button, command, label, menu_text
from gaapp.gui.widgets.icons import icon
from gaapp.gui.widgets.layout import Card, column, row
from gaapp.gui.widgets.plot import Plot
from gaapp.gui.widgets.table_model import TableModel
from gaapp.phrases import shortened

_BLANK_PLANE = {True: ((-1, 1), (-1, 1)), False: ((0, 10), (0, 10))}  # with classes, and without
_SPRAY_GAP, _SPRAY_SPREAD, _ERASER_RADIUS = 9, 9, 18  # in pixels
_HOW = {
    True: "Choose a {}, then click or drag to add its points. Start evolves a network for them.",
    False: "Drag to draw a curve, or click to add one pair. Start evolves a formula for it.",
}
_STARTS_AFRESH = " Drawing starts a new table."


class Canvas(Plot):
    """Shows a sketch, and changes it under the left button. The middle one pans."""

    drawn = Signal(Table)  # at the end of a stroke

    def __init__(self, blank: Sketch) -> None:
        super().__init__("Drawing")
        self.sketch = self._before = blank
        self.brush: str | None = ""  # a class, "" for the curve, or None for the eraser
        self._stroke: list[np.ndarray] = []
        self._rng = np.random.default_rng(0)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.view.setLimits(xMin=-1e13, xMax=1e13, yMin=-1e13, yMax=1e13, minXRange=1e-12, minYRange=1e-12)

    def show_sketch(self, sketch: Sketch) -> None:
        self.sketch = sketch
        groups = sketch.classes if sketch.label is not None else {"": np.ones(len(sketch.table), bool)}
        if [series.key.name for series in self.series] != list(groups):
            self.remove(*self.series)
            for colour, name in enumerate(groups):
                self.dots(name, colour, 9)
        for series, rows in zip(self.series, groups.values(), strict=True):
            series.set(*sketch.points[rows].T)

    def frame(self) -> None:
        """Show all the points, with room to draw beside them."""
        sketch = self.sketch
        points = sketch.points[np.isfinite(sketch.points).all(axis=1)]
        limits = np.array(_BLANK_PLANE[sketch.label is not None], float)
        if len(points) and not (sketch.table.name == DRAWING and _holds(limits, points)):
            margins = np.where((spans := np.ptp(points, axis=0)) > 0, spans / 8, 1)
            limits = np.column_stack([points.min(axis=0) - margins, points.max(axis=0) + margins])
        self.set_labels(sketch.table.names[sketch.across], sketch.table.names[sketch.up])
        self.set_limits(*map(tuple, limits))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.view.sceneBoundingRect().contains(self.mapToScene(event.position().toPoint()))
        if event.button() == Qt.MouseButton.LeftButton and inside:
            self._before, self._stroke = self.sketch, []
            self.readout.hide()
            self._draw_to(event.position())
        else:
            super().mousePressEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._draw_to(event.position())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._stroke:
            super().mouseReleaseEvent(event)
            return
        self._stroke = []
        if self.sketch is not self._before:
            self.drawn.emit(self.sketch.table)

    def _draw_to(self, position: QPointF) -> None:
        limits, pixel = np.array(self.view.viewRange()), np.array(self.view.viewPixelSize())
        point = np.clip(self.view.mapSceneToView(self.mapToScene(position.toPoint())).toTuple(), *limits.T)
        spans = limits[:, 1] - limits[:, 0]
        if self.brush == "":
            self._stroke.append(point)
            self.show_sketch(self._before.with_curve(np.array(self._stroke), spans))
            return
        passed = point[None]
        if self._stroke:  # a quick hand leaves gaps between the pointer's positions
            count = int(np.hypot(*(point - self._stroke[-1]) / pixel) / _SPRAY_GAP)
            passed = np.linspace(self._stroke[-1], point, count + 1)[1:]
        sketch = self.sketch
        if self.brush is None:
            for centre in passed:
                sketch = sketch.erased(centre, _ERASER_RADIUS * pixel)
        elif len(passed):
            scatter = self._rng.normal(0, _SPRAY_SPREAD * bool(self._stroke), passed.shape) * pixel
            sketch = sketch.with_points(passed + scatter, spans, self.brush)
        self._stroke += list(passed)
        self.show_sketch(sketch)


class DrawingPanel(Card):
    closed = Signal()

    def __init__(
        self,
        model: TableModel,
        with_classes: bool,
        sketch: Callable[[], Sketch | None],
        empty: Callable[[], object],
        has_heights: Callable[[], bool] = lambda: False,
    ) -> None:
        """`sketch` gives the model's table, if it has the columns for one. `empty` puts a blank one in its place.

        Where the table `has_heights`, its classes are numbers to be predicted.
        """
        super().__init__("Draw")
        self._has_heights = has_heights
        self._model, self._sketch, self._empty, self._with_classes = model, sketch, empty, with_classes
        self._own_edit = False
        self._names: list[str] = []
        self.canvas, self.hint = Canvas(Sketch.blank(with_classes)), label(role="muted", wrap=True)
        self.brushes = [self._tool("Curve") for _ in range(MOST_CLASSES if with_classes else 1)]
        self.eraser = self._tool("Eraser")
        self._tools = QButtonGroup(self)
        for number, tool in enumerate([*self.brushes, self.eraser]):
            self._tools.addButton(tool, number)
        self.brushes[0].setChecked(True)
        for brush in self.brushes[1:]:  # until they are offered: a row of them all would widen the window
            brush.hide()
        self.clear = button("Clear", self._clear, "Begin a new, empty drawing.", "quiet")
        self.undo = button("Undo", lambda: self._edit(model.undo), "Take back the last stroke.", "quiet")
        self.redo = button("Redo", lambda: self._edit(model.redo), "Draw that stroke again.", "quiet")
        for widget, keys in ((self.undo, QKeySequence.StandardKey.Undo), (self.redo, QKeySequence.StandardKey.Redo)):
            action = command(self, widget.text(), widget.click, keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.header.addWidget(button("Back to the run", self.closed.emit, role="quiet"))
        tools = row(*self.brushes, self.eraser, None, self.undo, self.redo, self.clear, spacing=4)
        self.body.addWidget(column(tools, self.hint, self.canvas, stretch=(0, 0, 1)))

        self._tools.idClicked.connect(self._take_tool)
        self.canvas.drawn.connect(self._take_stroke)
        theme.changed.connect(self.refresh)

    @property
    def _blank(self) -> Sketch:
        return Sketch.blank(self._with_classes, self._has_heights())

    def refresh(self) -> None:
        """Follow the table. The plane keeps still while it is being drawn on."""
        if not self.isVisible():
            return
        sketch = self._drawable()
        if sketch is None or sketch.table is not self.canvas.sketch.table:
            self.canvas.show_sketch(sketch or self._blank)
            if not self._own_edit:
                self.canvas.frame()
        how = _HOW[self._with_classes].format("height" if self._has_heights() else "class")
        self.hint.setText(how + _STARTS_AFRESH * (sketch is None))
        if self._with_classes:
            self._offer_classes(list(self.canvas.sketch.classes))
        self._take_tool()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _drawable(self) -> Sketch | None:
        sketch = self._sketch()
        return sketch if sketch and sketch.can_be_drawn_on else None

    def _tool(self, title: str) -> QPushButton:
        tool = button(title)
        tool.setCheckable(True)
        return tool

    def _offer_classes(self, names: list[str]) -> None:
        """Those that there are, and a new one or two."""
        heights = self._has_heights()
        new = [name for name in (digits if heights else ascii_uppercase) if name not in names]
        self._names = [*names, *new[: max(2 - len(names), 1)]][:MOST_CLASSES]
        for colour, (tool, name) in enumerate(zip(self.brushes, self._names, strict=False)):
            tool.setText("height " * heights + menu_text(shortened(name, 12)))
            tool.setAccessibleName(f"Draw {'height' if heights else 'class'} {name}")
            tool.setIcon(icon("dot", theme.colour(colour).name()))
        for place, tool in enumerate(self.brushes):
            tool.setVisible(place < len(self._names))
        if not self.eraser.isChecked():
            self.brushes[self._names.index(self.canvas.brush) if self.canvas.brush in self._names else 0].click()

    def _take_tool(self) -> None:
        names = self._names if self._with_classes else [""]
        self.canvas.brush = None if self.eraser.isChecked() else names[self._tools.checkedId()]

    def _take_stroke(self, table: Table) -> None:
        def take() -> None:
            if self._drawable() is None:
                self._empty()
            self._model.edit(lambda: self._model.edited_by(lambda _: table))

        self.setFocus()
        self._edit(take)

    def _edit(self, change: Callable[[], object]) -> None:
        axes, self._own_edit = self.canvas.sketch.table.names, True
        try:
            change()
        finally:
            self._own_edit = False
        if self.canvas.sketch.table.names != axes or not _holds(
            self.canvas.view.viewRange(), self.canvas.sketch.points
        ):
            self.canvas.frame()

    def _clear(self) -> None:
        self._empty()
        self.brushes[0].click()


def _holds(limits: object, points: np.ndarray) -> bool:
    """Whether most of the points lie within those limits."""
    low, high = np.array(limits).T
    return 2 * ((points >= low) & (points <= high)).all(axis=1).sum() >= len(points)
