"""A front of size against error, from which a click or the arrow keys pick one member."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gaapp.gui.widgets.plot import Plot

_LEAST_ERROR = 1e-12  # the axis is logarithmic
_CLICK_PIXELS = 4  # a longer way between press and release is a drag


class FrontPoint(NamedTuple):
    size: float
    error: float
    words: str = ""  # shown under the pointer


class FrontPlot(Plot):
    """A plot of size against error. The search's own answer is green, and the member on show has a ring."""

    picked = Signal(int)  # a place in the front

    def __init__(self, title: str, size_label: str, earlier: int = 0) -> None:
        super().__init__(title, size_label, "error", floor=_LEAST_ERROR)
        self.setAccessibleDescription("The best of each size. Click one, or use the left and right keys.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.members: Sequence[FrontPoint] = ()
        self.current: int | None = None
        self._pressed = QPointF()
        self._earlier = [self.line("", "muted", 1, opacity=0.25) for _ in range(earlier)]
        self._others = self.dots("", "muted", 6, 0.5)
        self._steps = self.line("", "accent", 1.2, opacity=0.7)
        self._halo = self.rings("", "text", 15)
        self._dots, self._answer = self.dots("best of its size", "accent", 7), self.dots("answer", "success", 10)

    def show_front(self, members: Sequence[FrontPoint], answer: int | None, current: int | None) -> None:
        """Draw the front. `members` are smallest first. `answer` is the place of the search's own choice."""
        self.members, self.current = members, current
        sizes, errors = self._figures(members)
        self._fit_scale(sizes, errors)
        self._dots.set(sizes, errors)
        self._steps.set(*_stairs(sizes, errors))
        for series, place in ((self._answer, answer), (self._halo, current)):
            marked = [] if place is None else [place]
            series.set(sizes[marked], errors[marked])
        shown = sizes[marked].tolist()  # the axis names the size on show, and the ends if they are clear of it
        ends = [
            end for end in sizes[[0, -1][: len(sizes)]] if all(abs(end - size) > np.ptp(sizes) / 5 for size in shown)
        ]
        self.x_axis.setTicks([[(size, f"{size:,.0f}") for size in (*shown, *ends)]])

    def name_errors(self, name: str) -> None:
        if name != self.y_label:
            self.set_labels(self.x_label, name)

    def show_population(
        self, everyone: Sequence[FrontPoint], alive: int, earlier: Sequence[Sequence[FrontPoint]]
    ) -> None:
        """In grey: the living, or as many of them as are given, and the fronts of earlier generations."""
        name = "the others" if len(everyone) == alive else f"{len(everyone):,} of {alive:,}"
        self._others.key = replace(self._others.key, name=name)
        self.update_legend()
        self._others.set(*self._figures(everyone))
        for place, series in enumerate(self._earlier):
            series.set(*_stairs(*self._figures(earlier[place] if place < len(earlier) else ())))

    def reading(self, point: QPointF) -> str:
        if not self.members:
            return ""
        size, error, words = self.members[self._nearest(point)]
        return "\n".join(filter(None, (words, f"{self.x_label}: {size:,.6g}", f"{self.y_label}: {error:.3g}")))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = self.mapToScene(event.position().toPoint())
        is_click = (event.position() - self._pressed).manhattanLength() <= _CLICK_PIXELS
        if is_click and self.members and self.view.sceneBoundingRect().contains(point):
            self.picked.emit(self._nearest(self.view.mapSceneToView(point)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.members:
            self.picked.emit(min(max((self.current or 0) + step, 0), len(self.members) - 1))
        else:
            event.ignore()

    def _fit_scale(self, sizes: np.ndarray, errors: np.ndarray) -> None:
        """Set the axes. No error is drawn just below the least, and the hopeless or huge do not squeeze the front."""
        known = np.r_[errors, self._others.y]
        self.choose_scale(True, known)
        for series in self.series:
            series.set(series.x, series.y)
        if len(heights := self._dots.height(known[np.isfinite(known)])):
            top = min(heights.max(), self._dots.height(errors[np.isfinite(errors)]).max(initial=heights.min()) + 2)
            right = min(self._others.x.max(initial=sizes.max()), 4 * sizes.max())
            self.set_limits((0, right + 0.5), (heights.min() - 0.1, top + 0.1))

    @staticmethod
    def _figures(members: Sequence[FrontPoint]) -> np.ndarray:
        return np.array([member[:2] for member in members], float).reshape(-1, 2).T

    def _nearest(self, point: QPointF) -> int:
        across, up = self.view.viewPixelSize()
        dots = self._dots
        return int(np.hypot((dots.x - point.x()) / across, (dots.height(dots.y) - point.y()) / up).argmin())


def _stairs(sizes: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return sizes.repeat(2)[1:], errors.repeat(2)[:-1]
