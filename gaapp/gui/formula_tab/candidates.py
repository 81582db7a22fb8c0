"""A live table of formulas, with their hits, error and size."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gaapp.formula.snapshot import Candidate
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import LEFT, RIGHT, tooltip
from gaapp.gui.widgets.grid import ROOT, Index

_COLUMNS = {
    "Formula": "Select one to see it in the answer, the plot and the grid.",
    "Hits": "How many of the pairs it reproduces.",
    "Error": "The mean distance between its values and your outputs.",
    "Size": "Its complexity. Division costs more than addition, and a power more still.",
}
_Role = Qt.ItemDataRole


def error_text(error: float) -> str:
    return f"{error:.3g}" if math.isfinite(error) else "none"


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.candidates: tuple[Candidate, ...] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.candidates)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            candidate = self.candidates[index.row()]
            cells = (candidate.text, f"{candidate.hits:,}", error_text(candidate.error), str(candidate.size))
            return cells[index.column()]
        if role == _Role.ToolTipRole:
            return tooltip(self.candidates[index.row()].text)
        return _alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        title, purpose = list(_COLUMNS.items())[section]
        answers: dict[int, Any] = {
            _Role.DisplayRole: title,
            _Role.ToolTipRole: tooltip(purpose),
            _Role.TextAlignmentRole: _alignment(section),
        }
        return answers.get(role)


def _alignment(column: int) -> Qt.AlignmentFlag:
    return RIGHT if column else LEFT


class CandidateTable(QTableView):
    chosen = Signal(object)  # a Candidate, by the user

    def __init__(self, name: str, when_empty: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setProperty("role", "list")
        self._when_empty = when_empty
        self._model = _Model(self)
        self._following = False
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, widest in enumerate(("00,000", "0.00e-000", "Size "), 1):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(widest) + 12)
        self.selectionModel().selectionChanged.connect(self._selected)

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self._model.candidates

    def show_candidates(self, candidates: tuple[Candidate, ...], selected: Candidate | None) -> None:
        self._following = True
        if candidates != self.candidates:
            scrolled = self.verticalScrollBar().value()
            self._model.beginResetModel()
            self._model.candidates = candidates
            self._model.endResetModel()
            self.verticalScrollBar().setValue(scrolled)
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

    def _selected(self) -> None:
        if not self._following and (rows := self.selectionModel().selectedRows()):
            self.chosen.emit(self.candidates[rows[0].row()])
