"""The rows in a grid, under a bar that says how each column is used."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from gaapp.api.draft import Draft
from gaapp.api.edits import editable
from gaapp.data.labels import NO_LABEL
from gaapp.data.numerals import MISSING, MISSING_AMONG_NUMBERS
from gaapp.data.pasting import pasted_lines
from gaapp.data.table import Role, Table, Use
from gaapp.data.times import holds_times
from gaapp.errors import InputError
from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import RIGHT, Choice, button, command, describe, label
from gaapp.gui.widgets.grid import Grid
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.message import Message
from gaapp.gui.widgets.table_model import Index, Mark, TableModel
from gaapp.phrases import shortened

_Role = Qt.ItemDataRole
_CELLS_KEPT_FOR_UNDO = 100_000_000
_USES = "The label is what is learned. A category gets one input a value. A group's rows stay in one part."


class RowsModel(TableModel):
    """The grid's model.

    Its contents are a `Draft`, so that undo also takes back a role, a renaming or another way of reading.
    """

    contents: Draft | None

    def __init__(self) -> None:
        super().__init__(None)
        self.roles: tuple[Role, ...] = ()  # arrive later than the contents, where the table is large
        self.edited.connect(self._bound_history)

    @property
    def table(self) -> Table:
        assert self.contents
        return self.contents.table

    def title(self, column: int) -> str:
        return f"{shortened(' '.join(self.table.names[column].split()), 28)}\n{self.use(column) or ''}"

    def use(self, column: int) -> Use | None:
        return self.roles[column].use if column < len(self.roles) else None

    def mark(self, row: int, column: int) -> Mark | None:
        use = self.use(column)
        if self.contents is None or row >= len(self.table) or use is None or use.is_left_out:
            return None
        text = self.text(row, column)
        if use == Use.LABEL:
            return ("warning", "This row has no label, so it is left out.") if text in NO_LABEL else None
        if (
            text.lower() in (MISSING_AMONG_NUMBERS if use == Use.NUMBER else MISSING)
            or text in self.contents.reading.missing
        ):
            return "warning", "Missing. It is filled from the training rows."
        cells = self.table.columns[column]
        if use == Use.NUMBER and not np.isfinite(cells.numbers[row]) and not holds_times(cells):
            return "danger", "This is not a finite number."
        return None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ForegroundRole and self.use(index.column()) == Use.IGNORED:
            return theme.colour("disabled")
        return super().data(index, role)

    def row_title(self, row: int) -> str:
        if row == len(self.table):
            return "+"
        names = self.table.row_names
        return (names is not None and shortened(names.text(row), 24)) or super().row_title(row)

    def about(self, column: int) -> str:
        return self.table.names[column]

    def with_pasted(self, top: int, left: int, text: str) -> Draft:
        """The draft with text pasted in. Whole rows may also be lines of a text file."""
        if left == 0 and "\t" not in text:
            with suppress(InputError):
                return self.with_cells(top, 0, pasted_lines(text, len(self.table.columns)))
        return super().with_pasted(top, left, text)

    def edited_by(self, change: Callable[[Table], Table]) -> Draft:
        assert self.contents
        draft = editable(self.contents)
        return replace(draft, table=change(draft.table))

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        use = self.use(column)
        is_number = use == Use.NUMBER or (use == Use.LABEL and not len(self.table.columns[column].worded))
        return RIGHT if is_number else Qt.AlignmentFlag.AlignCenter

    def _bound_history(self) -> None:
        rows, columns = self.size()
        while len(self._past) > max(3, _CELLS_KEPT_FOR_UNDO // max(1, rows * columns)):
            self._past.popleft()


class RowsView(QWidget):
    use_chosen = Signal(int, str)  # a column, and its `Use`
    renamed = Signal(int, str)  # a column, and its new name

    def __init__(self, model: RowsModel) -> None:
        super().__init__()
        self._model = model
        self.grid = Grid(model, "Rows of the dataset")
        self.message = Message(closable=True)
        self.column = Choice("Column", "The column whose use is shown beside it. Clicking a cell also chooses it.", 16)
        self.use, self._reason = Choice("Use of the column", _USES, 9), label(role="muted", wrap=True)
        self.use.offer(list(Use))
        undo = button("Undo", model.undo, "Take back the last change to the data.", "quiet")
        redo = button("Redo", model.redo, "Make that change again.", "quiet")
        self.name = QLineEdit()
        self.name.hide()
        describe(self.name, "Name of the column", "Enter takes the new name. Files with the old name still work.")
        self.rename = button("Rename", self._edit_name, "Rename this column. Or double-click its heading.", "quiet")
        bar = row(label("Column"), self.column, self.name, label("is"), self.use, self._reason, self.rename, undo, redo)
        bar.setStretchFactor(self._reason, 1)
        column(bar, self.message, self.grid, stretch=(0, 0, 1), margins=(6, 6, 6, 4), on=self)

        self.column.activated.connect(self._go_to_column)
        self.use.activated.connect(self._choose_use)
        self.grid.selectionModel().currentColumnChanged.connect(self._show_use)
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self._heading_chosen)
        self.name.editingFinished.connect(self._take_name)
        command(self.grid, "Rename the column", self._edit_name)
        self.name.addAction(leave := QAction(self.name, shortcut=QKeySequence("Esc")))
        leave.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        leave.triggered.connect(self._leave_name)
        model.refused.connect(self.message.show_problem)
        model.edited.connect(self.message.clear)

    def show_roles(self, roles: tuple[Role, ...]) -> None:
        self._model.roles = roles
        self._model.refresh()
        self.column.offer(self._model.table.names if self._model.contents else ())
        self._show_use()

    def _go_to_column(self, column: int) -> None:
        self.grid.setCurrentIndex(self._model.index(max(self.grid.currentIndex().row(), 0), column))

    def _heading_chosen(self, column: int) -> None:
        self._go_to_column(column)
        self._edit_name()

    def _edit_name(self) -> None:
        if self.column.isEnabled():
            self.name.setFixedWidth(self.column.width())
            self.name.setText(self.column.currentText())
            self.name.show()
            self.name.setFocus()
            self.name.selectAll()
            self.column.hide()

    def _take_name(self) -> None:
        name, is_new = self.name.text(), self.name.isModified()
        self._leave_name()
        if is_new:
            self.renamed.emit(self.column.currentIndex(), name)

    def _leave_name(self) -> None:
        self.name.setModified(False)
        self.column.show()
        if self.name.hasFocus():
            self.grid.setFocus()
        self.name.hide()

    def _choose_use(self) -> None:
        if self.use.currentText() != self._model.use(self.column.currentIndex()):
            self.use_chosen.emit(self.column.currentIndex(), self.use.currentText())

    def _show_use(self) -> None:
        column, roles = max(self.grid.currentIndex().column(), 0), self._model.roles
        known = column < len(roles)
        self.column.setCurrentIndex(column)
        self.column.setEnabled(known)
        self.use.setEnabled(known)
        self.use.setCurrentText(roles[column].use if known else "")
        self._reason.setText(f"({roles[column].reason})" if known and roles[column].reason else "")
