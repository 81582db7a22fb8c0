"""A table to read and copy from. Its cells are spelled only as they come into view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView

from gaapp.gui.widgets.basics import LEFT
from gaapp.gui.widgets.grid import Grid, GridModel, Index

_ROWS_MEASURED = 30
_WIDEST_COLUMN = 260


@dataclass(frozen=True)
class _Cells:
    header: Sequence[str] = ()
    rows: int = 0
    line: Callable[[int], Sequence[str]] = lambda row: ()
    word_columns: int = 0  # the first so many are aligned to the left


class _Model(GridModel):
    def size(self) -> tuple[int, int]:
        return self.contents.rows, len(self.contents.header)

    def text(self, row: int, column: int) -> str:
        return self.contents.line(row)[column]

    def title(self, column: int) -> str:
        return self.contents.header[column]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return LEFT if self._is_left(index.column(), role) else super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and self._is_left(section, role):
            return LEFT
        return super().headerData(section, orientation, role)

    def _is_left(self, column: int, role: int) -> bool:
        return role == Qt.ItemDataRole.TextAlignmentRole and column < self.contents.word_columns


class Table(Grid):
    def __init__(self, name: str, numbered: bool = False) -> None:
        super().__init__(_Model(_Cells()), name)
        self.cells.setParent(self)
        self.setProperty("role", "list")
        self.setShowGrid(False)
        self.verticalHeader().setVisible(numbered)
        self.horizontalHeader().setSectionsClickable(False)
        for action in self.actions():
            if action.text() != "Copy":
                self.removeAction(action)

    @property
    def lines(self) -> list[list[str]]:
        cells = self.cells.contents
        return [list(cells.header), *(list(cells.line(row)) for row in range(cells.rows))]

    def show_lines(self, lines: Sequence[Sequence[str]]) -> None:
        """A header and a few rows, with titles in the first column, which takes the spare room."""
        self.show_cells(lines[0], len(lines) - 1, lambda row: lines[row + 1], 1)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def show_cells(
        self, header: Sequence[str], rows: int, line: Callable[[int], Sequence[str]], word_columns: int = 0
    ) -> None:
        same_columns = list(header) == list(self.cells.contents.header)
        bars = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
        widths = [self.columnWidth(column) for column in range(len(header))] if same_columns else [0] * len(header)
        self.cells.load(_Cells(header, rows, line, word_columns))
        metrics = self.fontMetrics()
        sample = [line(row) for row in range(min(rows, 1 if same_columns else _ROWS_MEASURED))]
        for column, (title, *cells) in enumerate(zip(header, *sample, strict=True)):
            needed = max(map(metrics.horizontalAdvance, (*title.splitlines(), *cells, "0000"))) + 20
            self.setColumnWidth(column, max(widths[column], min(needed, _WIDEST_COLUMN)))
        for bar, position in bars.items():
            bar.setValue(position)
