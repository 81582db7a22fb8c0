"""One individual, large: its parts, what it answers, and its figures."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gaapp.gui.watching.scene import Pictured
from gaapp.gui.watching.species import Species
from gaapp.gui.widgets.painting import Painting, write


class Portrait(Painting):
    """What it answers, under a title, with its error and size."""

    def __init__(self, title: str) -> None:
        super().__init__(title, least=(100, 90))
        self._shown: tuple[Species, Pictured] | None = None
        self._remark = self._figures = ""

    def show_individual(self, species: Species, pictured: Pictured, remark: str = "", figures: str = "") -> None:
        """Show it, with any `figures` in place of its error and size."""
        self._shown, self._remark = (species, pictured), remark
        self._figures = figures or species.figures(pictured[0])
        self.setAccessibleDescription(f"{species.name(pictured[0])}, {self._figures}")
        self.update()

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        if not self._shown:
            return
        species, (one, look) = self._shown
        self.paint_title(painter, self._remark)
        lines = [line for line in (species.caption(one), self._figures) if line]
        area = QRectF(self.rect()).adjusted(8, self.line_height + 8, -8, -len(lines) * self.line_height - 2)
        area.setWidth(min(area.width(), 1.25 * species.tile_shape[1] * area.height()))
        species.paint(painter, area, one, look)
        for place, line in enumerate(lines):
            top = area.bottom() + 2 + place * self.line_height
            write(painter, QRectF(8, top, self.width() - 16, self.line_height), line, "text")
