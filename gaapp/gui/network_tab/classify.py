"""New rows, typed or from a file, and the class or number that the network gives each."""

import math
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QHideEvent

from gaapp.api.network_result import Classification, TrainedNetwork
from gaapp.api.project import SUFFIX
from gaapp.data.table import Table
from gaapp.data.target_scale import TargetScale
from gaapp.errors import InputError
from gaapp.gui import dialogs
from gaapp.gui.export import Export
from gaapp.gui.network_tab.state import NETWORK_SUFFIXES, NetworkTabState
from gaapp.gui.network_tab.typed_rows import RowGrid, TypedRows
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.threads import Reporter
from gaapp.gui.widgets.basics import button
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.message import Message
from gaapp.gui.widgets.text_table import TextTable
from gaapp.network.summary import summarise
from gaapp.phrases import counted, rounded

_NOT_ROWS = (*NETWORK_SUFFIXES, SUFFIX)
_INVITATION = "Type or paste rows below, or drop a file here. An empty cell counts as missing."


def _classified(network: TrainedNetwork, source: Path | Table, report: Reporter) -> Classification | InputError:
    try:
        found = network.classify(source, progress=report)
    except InputError as error:
        return error
    _ = found.labels, found.probabilities, found.figures  # worked out here, off the window's thread
    return found


def _spelled(answer: Any, scale: TargetScale | None) -> str:
    """An answer as text. A number has the digits that show a thousandth of the target's spread."""
    if scale is None:
        return str(answer)
    return rounded(answer, 4 + int(math.log10(max(abs(answer) / scale.deviation, 1))))


def _given(found: Classification, row: int) -> str:
    """The label that a row came with, if any."""
    codes, numbers = found.rows.codes, found.rows.numbers
    if codes is not None:
        return str(found.model.classes[codes[row]]) if codes[row] >= 0 else ""
    return "" if numbers is None or math.isnan(numbers[row]) else _spelled(float(numbers[row]), found.model.scale)


class Classify(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "Once there is a network, type a row or drop a file here to try it.")
        self.typed = TypedRows(None)
        self.typed.setParent(self)
        self.grid, self.answers = RowGrid(self.typed, "Rows to classify"), TextTable("Predictions", numbered=True)
        self.message = Message()
        self.open = button("Open a file…", self._ask_for_file, "Answer the rows of a table or a class file")
        self.back = button("Type rows", partial(self.use_file, None), "Leave the file, and go back to the typed rows")
        self.save = self.save_button("Save predictions", self.export, "Save each row's answer as CSV")
        self.file: Path | None = None
        self.found: Classification | None = None
        commands = row(self.message, self.back, self.open, self.save, stretch=(1,))
        self._grids = row(self.grid, self.answers, stretch=(1, 1))
        column(commands, self._grids, stretch=(0, 1), margins=(4, 6, 4, 4), on=self.contents)
        self.typed.edited.connect(self.refresh)
        self.typed.refused.connect(self.message.show_problem)
        self.grid.verticalScrollBar().valueChanged.connect(self.answers.verticalScrollBar().setValue)

    def export(self) -> Export:
        found = self.found if self.isVisible() else None
        write = partial(found.save, overwrite=True) if found else None
        return Export("Predictions as CSV", "predictions.csv", write, f"{self.state.use_title} some rows first.")

    def use_file(self, path: Path | None) -> None:
        self.file = path
        self.forget()
        self._show_found(None)
        self.refresh()

    def clear(self) -> None:
        super().clear()
        self._show_found(None)

    def draw(self) -> None:
        network = self.state.network
        if network is None:
            self.clear()
            return
        self.show_contents()
        if self.typed.serve(network.model):
            self.file = None
            self.grid.fit_columns()
            self._grids.setStretch(0, 4 if network.model.scale else 1)  # a number takes one column
        self.grid.setVisible(self.file is None)
        self.back.setVisible(self.file is not None)
        source = self.file or self.typed.contents
        if not (self.file or len(self.typed.table)):
            self.forget()
            self._show_found(None)
            self.message.show_note(_INVITATION)
            return
        if self.file and not self.found and self.message.kind != "problem":
            self.message.show_note(f"Reading {self.file.name}…")
        subject = (network.model.network, network.model.threshold, source)
        self.calculate(subject, partial(_classified, network, source))

    def hideEvent(self, event: QHideEvent) -> None:
        """A file that was asked for is classified to its end."""

    def take_drop(self, paths: list[Path]) -> bool:
        """Whether these are one file of rows, which is then classified. Anything else is left to the window."""
        taken = self.state.network is not None and len(paths) == 1 and paths[0].suffix.lower() not in _NOT_ROWS
        if taken:
            self.use_file(paths[0])
        return taken

    def show_result(self, outcome: Classification | InputError) -> None:
        if isinstance(outcome, InputError):
            self._show_found(None, outcome)
            self.message.show_problem(outcome)
            return
        self._show_found(outcome)
        self.message.show_note(" ".join([self._summary(outcome), *outcome.notes]))

    def _summary(self, found: Classification) -> str:
        model = found.model
        if self.file:
            done = "predicted" if model.scale else "classified"
            score = f" {summarise(found.figures, model.classes, model.unit, 'labelled row')}" if found.figures else ""
            return f"{self.file.name}: {counted(len(found) - len(found.rows.empty), 'row')} {done}.{score}"
        if scale := model.scale:
            answer = f"{model.output_names[0]} is {_spelled(found.labels[-1], scale)}"
            return f"For row {len(found):,}, {answer}."
        return f"Row {len(found):,} is {str(found.labels[-1])!r}."

    def _show_found(self, found: Classification | None, problem: InputError | None = None) -> None:
        self.found, self.typed.problem = found, None if self.file else problem
        self.grid.viewport().update()  # and not the model's `refresh`, which would reset a cell that is being typed
        self.save.setEnabled(found is not None)
        if found is None:
            self.answers.show_cells(["prediction"], 0, lambda _: (), 1)
            return

        def line(index: int) -> list[str]:
            if (answer := found.labels[index]) is None or answer != answer:
                return [""] * (bool(found.names) + 1 + len(found.probabilities[index]))
            chances = (f"{chance:.1%}" for chance in found.probabilities[index])
            return [*found.names[index : index + 1], _spelled(answer, found.model.scale), *chances]

        def with_given(index: int) -> list[str]:
            return [*line(index), _given(found, index)]

        header, text_columns = found.table()[0], bool(found.names) + (not found.model.scale)
        if found.figures:
            self.answers.show_cells([*header, "given"], len(found), with_given, text_columns)
        else:
            self.answers.show_cells(header, len(found), line, text_columns)

    def _ask_for_file(self) -> None:
        for path in dialogs.ask_open_paths(self, f"{self.state.use_title} a file")[:1]:
            self.use_file(path)
