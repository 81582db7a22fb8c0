"""A table that takes typing, paste, copy, delete and undo, at any number of rows."""

import csv
import io
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, Qt
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QStyleOptionHeader, QTableView, QWidget

from gaapp.errors import InputError
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import command
from gaapp.gui.widgets.table_model import TableModel

MOST_CELLS_COPIED = 2_000_000
_ROWS_MEASURED, _COLUMNS_MEASURED = 25, 100
_HEADING_PADDING = 12


class _Headings(QHeaderView):
    """Cuts each line of a heading short by itself. Qt's own way takes all its lines for one."""

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        room, cut = self.sectionSize(section) - _HEADING_PADDING, self.fontMetrics().elidedText
        option.text = "\n".join(cut(line, Qt.TextElideMode.ElideRight, room) for line in option.text.split("\n"))


class Grid(QTableView):
    def __init__(self, model: TableModel, name: str) -> None:
        super().__init__(wordWrap=False)
        self._line_height = self.fontMetrics().height()
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.cells = model
        self.setModel(model)
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.AnyKeyPressed)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalHeader(_Headings(Qt.Orientation.Horizontal, self, sectionsClickable=True))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self._line_height + 9)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To paint itself, a header that knows the selection asks about every selected cell.
            header.setSelectionModel(QItemSelectionModel(model, header))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        keys = QKeySequence.StandardKey
        command(self, "Undo", model.undo, keys.Undo)
        command(self, "Redo", model.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        command(self, "Cut", self.cut, keys.Cut)
        command(self, "Copy", self.copy, keys.Copy)
        command(self, "Paste", self.paste, keys.Paste)
        command(self, "Clear cells", self.clear_cells, "Del", "Backspace")
        command(self, "Remove rows", self.remove_rows, "Ctrl+-")
        theme.changed.connect(model.refresh)

    def blocks(self) -> list[tuple[range, range]]:
        """The rows and columns of each selected block."""
        selection = self.selectionModel().selection()
        return [
            (range(block.top(), block.bottom() + 1), range(block.left(), block.right() + 1))
            for block in map(selection.at, range(selection.count()))
        ]

    def fit_columns(self, rows: int = _ROWS_MEASURED, least: Sequence[int] = ()) -> None:
        """To the heading and the first rows. Qt's own way asks for so many cells that the window would stall."""
        cells, metrics = self.cells, self.fontMetrics()
        for column in range(min(cells.columnCount(), _COLUMNS_MEASURED)):
            texts = (cells.text(row, column) for row in range(min(rows, cells.rowCount())))
            widest = max(*cells.title(column).split("\n"), *texts, "00000", key=len)[:40]
            self.setColumnWidth(column, max([min(metrics.horizontalAdvance(widest) + 24, 260), *least[column:][:1]]))

    def changeEvent(self, event: QEvent) -> None:
        """Rows and columns grow with the text."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and (height := self.fontMetrics().height()) != self._line_height:
            self.verticalHeader().setDefaultSectionSize(height + 9)
            for column in range(min(self.cells.columnCount(), _COLUMNS_MEASURED)):
                if (width := self.columnWidth(column)) != self.horizontalHeader().defaultSectionSize():
                    self.setColumnWidth(column, round(width * height / self._line_height))
            self._line_height = height

    def go_to(self, row: int, column: int) -> None:
        self.selectionModel().setCurrentIndex(
            self.cells.index(row, column), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self.setFocus()

    def open_cell(self) -> None:
        if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable and self.state() != QTableView.State.EditingState:
            self.edit(self.currentIndex())

    def copy(self) -> bool:
        blocks = self.blocks()
        rows, columns = (sorted(set().union(*(block[axis] for block in blocks))) for axis in (0, 1))
        if len(rows) * len(columns) > MOST_CELLS_COPIED:
            self.cells.refused.emit(InputError(f"at most {MOST_CELLS_COPIED:,} cells can be copied at once"))
            return False
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        writer.writerows([self.cells.text(row, column) for column in columns] for row in rows)
        QGuiApplication.clipboard().setText(text.getvalue())
        return True

    def cut(self) -> None:
        if self.copy():
            self.clear_cells()

    def corner(self) -> tuple[int, int]:
        """The row and column at which pasted cells begin."""
        corners = [(rows[0], columns[0]) for rows, columns in self.blocks()]
        return min(corners, default=(max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)))

    def paste(self) -> None:
        top, left = self.corner()
        if self.cells.contents is not None and (text := QGuiApplication.clipboard().text()):
            self.cells.edit(lambda: self.cells.with_pasted(top, left, text))

    def clear_cells(self) -> None:
        if blocks := self.blocks():
            self.cells.edit(lambda: self.cells.with_cleared(blocks))

    def remove_rows(self) -> None:
        if blocks := self.blocks():
            self.clearSelection()
            self.cells.edit(lambda: self.cells.without_rows([rows for rows, _ in blocks]))

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Select the cell that typing would fill, as a spreadsheet does."""
        super().focusInEvent(event)
        if not self.selectionModel().hasSelection():
            self.selectionModel().select(self.currentIndex(), QItemSelectionModel.SelectionFlag.Select)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Tab leaves the grid, except while typing. Enter opens a cell."""
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and self.state() != QTableView.State.EditingState:
            self.open_cell()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # Enter
            row, column = self.cell_after_enter(self.currentIndex().row(), self.currentIndex().column())
            self.go_to(min(row, self.cells.rowCount() - 1), column)

    def cell_after_enter(self, row: int, column: int) -> tuple[int, int]:
        return row + 1, column
