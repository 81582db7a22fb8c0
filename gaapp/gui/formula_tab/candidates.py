"""A live table of formulas, with their hits or R², error and size."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent

from gaapp.formula.measured.wording import r2_text
from gaapp.formula.snapshot import Candidate
from gaapp.gui.theme import theme
from gaapp.gui.widgets.text_table import TextTable

_COLUMNS = {
    "Formula": "Select one to see it in the answer, the plot and the grid.",
    "Hits": "How many of the pairs it reproduces.",
    "R²": "The share of the outputs' variance that it accounts for.",
    "Error": "The mean distance between its values and your outputs.",
    "Size": "Its complexity. Division costs more than addition, and a power more still.",
}


def error_text(error: float) -> str:
    return f"{error:.3g}" if math.isfinite(error) else "none"


class CandidateTable(TextTable):
    chosen = Signal(object)  # a Candidate, by the user

    def __init__(self, name: str, when_empty: str) -> None:
        super().__init__(name, about=_COLUMNS)
        self.candidates: tuple[Candidate, ...] = ()
        self._when_empty = when_empty
        self._following = self._is_measured = False
        self.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self._show_lines()
        self.selectionModel().selectionChanged.connect(self._selected)

    def show_candidates(
        self, candidates: tuple[Candidate, ...], selected: Candidate | None, is_measured: bool = False
    ) -> None:
        self._following = True
        if (candidates, is_measured) != (self.candidates, self._is_measured):
            self.candidates, self._is_measured = candidates, is_measured
            self._show_lines()
        self.setAutoScroll(False)
        if selected in candidates:
            self.selectRow(candidates.index(selected))
        else:
            self.clearSelection()
        self.setAutoScroll(True)
        self._following = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.candidates:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colour("muted"))
                area = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._when_empty)

    def _show_lines(self) -> None:
        lines = [["Formula", "R²" if self._is_measured else "Hits", "Error", "Size"]]
        for each in self.candidates:
            score = r2_text(each.r2) if self._is_measured else f"{each.hits:,}"
            lines.append([each.text, score, error_text(each.error), str(each.size)])
        self.show_lines(lines)

    def _selected(self) -> None:
        if not self._following and (rows := self.selectionModel().selectedRows()):
            self.chosen.emit(self.candidates[rows[0].row()])
