"""The Predict page: the answer for a list or a file, forwards and backwards."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gaapp.api.formula import FoundFormula
from gaapp.api.formula_sheets import HeaderAndRows, file_sheet, typed_sheet
from gaapp.errors import InputError
from gaapp.formula.expression.numbers import brief_text
from gaapp.formula.pairs import input_names
from gaapp.gui import dialogs
from gaapp.gui.export import Export
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import Choice, button, describe, label
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.message import sentence
from gaapp.gui.widgets.text_table import TextTable
from gaapp.storage.sheets import write_csv


class Predictions(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._found: FoundFormula | None = None
        self._file: Path | None = None
        self._sheet: HeaderAndRows | None = None
        self._work = Task(self)
        self._work.failed.connect(self._show)
        self.direction = Choice("Direction", "Backwards finds the inputs at which the formula gives your outputs.")
        self.direction.offer(["From inputs to outputs", "Backwards, from outputs to inputs"])
        self.direction.currentIndexChanged.connect(self._ask)
        self.open = button("From a file…", self._choose_file, "Answer for each row of a table.")
        self.typed = QPlainTextEdit(tabChangesFocus=True)
        describe(self.typed, "Values to answer for", "Type or paste them, with a line for each.")
        self.typed.textChanged.connect(self._typed)
        self.table = TextTable("Predictions", about=dict.fromkeys(("low", "high"), "An end of the 95% interval."))
        self.problem = label(role="problem", wrap=True)
        self.problem.hide()
        choices, both = (
            row(self.direction, self.open, stretch=(1,)),
            row(self.typed, self.table, stretch=(1, 4), spacing=2),
        )
        column(choices, both, self.problem, stretch=(0, 1), margins=(4, 6, 4, 4), on=self)

    def show_formula(self, found: FoundFormula | None) -> None:
        before, self._found = self._found, found
        if found is None or before is None or (found.formula, found.fit) != (before.formula, before.fit):
            self._ask()

    def export(self) -> Export:
        write = partial(write_csv, header=self._sheet[0], rows=self._sheet[1], overwrite=True) if self._sheet else None
        return Export("Predictions as CSV", "predictions.csv", write, "Give some values on the Predict page first.")

    def _choose_file(self) -> None:
        if paths := dialogs.ask_open_paths(self, "Rows to answer for"):
            self.typed.clear()
            self._file = paths[0]
            self._ask()

    def _typed(self) -> None:
        self._file = None
        self._ask()

    def _ask(self) -> None:
        found, file, text = self._found, self._file, self.typed.toPlainText()
        backwards = self.direction.currentIndex() == 1
        self._work.cancel()
        self.typed.setPlaceholderText(file.name if file else _wanted(found, backwards) if found else "")
        if found and file:
            self._work.start(lambda _: file_sheet(found, file, backwards), self._show)
        elif found and text.strip():
            self._work.start(lambda _: typed_sheet(found, text, backwards), self._show)
        else:
            self._show(None)

    def _show(self, result: HeaderAndRows | InputError | None) -> None:
        self._sheet = None if isinstance(result, InputError) else result
        self.problem.setText(sentence(result) if isinstance(result, InputError) else "")
        self.problem.setVisible(isinstance(result, InputError))
        header, lines = self._sheet or ([], [])
        self.table.show_cells(
            [title.removesuffix(" (95%)") for title in header], len(lines), lambda line: [*map(_text, lines[line])]
        )


def _wanted(found: FoundFormula, backwards: bool) -> str:
    if backwards and found.fit and len(found.fit.used) > 1:
        return f"{', '.join(('?', *found.names[1:]))} = {found.output_name}"
    return found.output_name if backwards else ", ".join(input_names(found.schema))


def _text(cell: Any) -> str:
    return cell if isinstance(cell, str) else "" if cell is None else brief_text(cell, 5)
