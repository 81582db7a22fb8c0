"""A table to read and copy from. Its cells are spelled only as they come into view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHeaderView

from gaapp.gui.widgets.basics import LEFT, RIGHT, tooltip
from gaapp.gui.widgets.grid import Grid
from gaapp.gui.widgets.table_model import Index, TableModel


@dataclass(frozen=True)
class _TextCells:
    header: Sequence[str] = ()
    rows: int = 0
    line: Callable[[int], Sequence[str]] = lambda row: ()
    word_columns: int = 0  # the first so many are aligned to the left


class _TextModel(TableModel):
    def __init__(self, about: Mapping[str, str]) -> None:
        super().__init__(_TextCells())
        self._about = about

    def about(self, column: int) -> str:
        return self._about.get(self.title(column), "")

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole and index.column() < self.contents.word_columns:  # it may be cut short
            return tooltip(self.text(index.row(), index.column()))
        return super().data(index, role)

    def size(self) -> tuple[int, int]:
        return self.contents.rows, len(self.contents.header)

    def text(self, row: int, column: int) -> str:
        return self.contents.line(row)[column]

    def title(self, column: int) -> str:
        return self.contents.header[column]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return LEFT if column < self.contents.word_columns else RIGHT


class TextTable(Grid):
    def __init__(self, name: str, numbered: bool = False, about: Mapping[str, str] | None = None) -> None:
        """`about` says what the columns with those titles hold."""
        super().__init__(_TextModel(about or {}), name)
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
        self.fit_columns(len(lines))
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def hug_rows(self) -> None:
        """Be just as high as its rows."""
        self.setFixedHeight(self.rowHeight(0) * (self.cells.rowCount() + 1) + 4)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.minimumHeight() == self.maximumHeight():
            self.hug_rows()

    def show_cells(
        self, header: Sequence[str], rows: int, line: Callable[[int], Sequence[str]], word_columns: int = 0
    ) -> None:
        same_columns = list(header) == list(self.cells.contents.header)
        bars = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
        widths = [self.columnWidth(column) for column in range(len(header))]
        self.cells.load(_TextCells(header, rows, line, word_columns))
        if same_columns:  # as at every frame of a run, when the columns should keep still
            self.fit_columns(1, widths)
        else:
            self.fit_columns()
        for bar, position in bars.items():
            bar.setValue(position)
