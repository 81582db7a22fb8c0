"""The model of a grid: a table's cells, their marks, and edits that can be undone."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from gaapp.data import editing
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import RIGHT, tooltip

Index = QModelIndex | QPersistentModelIndex
Mark = tuple[str, str]
"""A cell's colour (danger, warning, success or accent) and the reason for it."""

ROOT = QModelIndex()
UNDO_DEPTH = 100

_Role = Qt.ItemDataRole
_HEADER_ROLES = frozenset((_Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole))  # Qt asks for many more
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class TableModel(QAbstractTableModel):
    """Shows `contents`, a value that is never changed, only replaced: so undo just puts the old one back.

    A subclass says where its contents have the table, and how they take an edit, which `InputError` refuses.
    """

    edited = Signal()  # by the user, undo included
    refused = Signal(InputError)

    def __init__(self, contents: Any) -> None:
        super().__init__()
        self.contents = contents
        self._size = self.size()
        self._past: deque[Any] = deque(maxlen=UNDO_DEPTH)
        self._future: list[Any] = []

    @property
    def table(self) -> Table:
        raise NotImplementedError

    def edited_by(self, change: Callable[[Table], Table]) -> Any:
        raise NotImplementedError

    def size(self) -> tuple[int, int]:
        """Rows and columns, with an empty row at the end to type in."""
        return (0, 0) if self.contents is None else (len(self.table) + 1, len(self.table.columns))

    def text(self, row: int, column: int) -> str:
        return self.table.columns[column].text(row) if row < len(self.table) else ""

    def title(self, column: int) -> str:
        return self.table.names[column]

    def row_title(self, row: int) -> str:
        return str(row + 1)

    def mark(self, row: int, column: int) -> Mark | None:
        return None

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT

    def about(self, column: int) -> str:
        """The tooltip of a column's heading."""
        return ""

    def with_cells(self, top: int, left: int, cells: list[list[str]]) -> Any:
        return self.edited_by(lambda table: editing.with_cells(table, top, left, cells))

    def with_pasted(self, top: int, left: int, text: str) -> Any:
        return self.with_cells(top, left, list(csv.reader(io.StringIO(text, newline=""), "excel-tab")))

    def with_cleared(self, blocks: list[tuple[range, range]]) -> Any:
        """The contents with these blocks emptied. Each block is its rows and its columns."""
        return self.edited_by(partial(reduce, lambda table, block: editing.with_cleared(table, *block), blocks))

    def without_rows(self, blocks: list[range]) -> Any:
        rows = np.concatenate([np.arange(block.start, block.stop) for block in blocks])
        return self.edited_by(lambda table: editing.without_rows(table, rows))

    def load(self, contents: Any) -> None:
        """Show other contents, with nothing to undo."""
        self._past.clear()
        self._future.clear()
        self.beginResetModel()
        self.contents = contents
        self._size = self.size()
        self.endResetModel()

    def edit(self, change: Callable[[], Any]) -> None:
        """Replace the contents with what `change` returns, as one step to undo."""
        try:
            contents = change()
        except InputError as error:
            self.refused.emit(error)
        else:
            self._past.append(self.contents)
            self._future.clear()
            self._replace(contents)

    def replace_all(self, contents: Any) -> None:
        """Show other contents from their top. Undo brings the old ones back, if there were any."""
        past = [*self._past, self.contents] if self._size[0] > 1 else []
        self.load(contents)
        self._past.extend(past)
        self.edited.emit()

    def undo(self) -> None:
        if self._past:
            self._future.append(self.contents)
            self._replace(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.contents)
            self._replace(self._future.pop())

    def refresh(self) -> None:
        """Redraw, as when the marks have changed."""
        rows, columns = self._size
        if rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1), [_Role.BackgroundRole])
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._size[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._size[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.text(index.row(), index.column())
        if role == _Role.TextAlignmentRole:
            return self.alignment(index.column())
        if role in (_Role.BackgroundRole, _Role.ToolTipRole, _Role.AccessibleDescriptionRole) and (
            mark := self.mark(index.row(), index.column())
        ):
            colour, reason = mark
            if role == _Role.BackgroundRole:
                return theme.colour(f"{colour}_wash")
            return tooltip(reason) if role == _Role.ToolTipRole else reason
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        if role not in _HEADER_ROLES or section >= self.size()[is_column]:
            return None
        if role == _Role.DisplayRole:
            return self.title(section) if is_column else self.row_title(section)
        if role == _Role.TextAlignmentRole:
            return self.alignment(section) if is_column else RIGHT
        return tooltip(self.about(section)) if is_column else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        row, column = index.row(), index.column()
        if value != self.text(row, column):
            self.edit(lambda: self.with_cells(row, column, [[value]]))
        return True

    def _replace(self, contents: Any) -> None:
        """Show other contents. Rows and columns come and go at the end, so that the view keeps its place."""
        before, self.contents = self.contents, contents
        rows, columns = self.size()
        self.contents = before
        self._resize(min(rows, self._size[0]), min(columns, self._size[1]))
        self.contents = contents
        self._resize(rows, columns)
        self.edited.emit()
        self.refresh()

    def _resize(self, rows: int, columns: int) -> None:
        with self._announced("Rows", self._size[0], rows):
            self._size = (rows, self._size[1])
        with self._announced("Columns", self._size[1], columns):
            self._size = (rows, columns)

    @contextmanager
    def _announced(self, what: str, before: int, after: int) -> Iterator[None]:
        change = "Insert" if after > before else "Remove"
        if before != after:
            getattr(self, f"begin{change}{what}")(ROOT, min(before, after), max(before, after) - 1)
        yield
        if before != after:
            getattr(self, f"end{change}{what}")()
