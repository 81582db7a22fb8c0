"""The narrow half of the editor: the files, the classes and how they were read."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gaapp.api.draft import HELD_OUT
from gaapp.api.loading import Loaded
from gaapp.assets.examples import NETWORK_EXAMPLES
from gaapp.data.dataset import Part
from gaapp.data.roles import label_index
from gaapp.gui.network_tab.dataset.classes import ClassList
from gaapp.gui.network_tab.dataset.reading_form import ReadingForm
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import button, label, tooltip
from gaapp.gui.widgets.layout import Fold, column, refill, row
from gaapp.gui.widgets.message import Message, TaskBar
from gaapp.phrases import counted, rounded
from gaapp.settings.reading import TableSettings
from gaapp.settings.reading import TaskKind as TaskName

_MOST_FILES_SHOWN = 8
_INVITATION = "Drop a table or class files anywhere on the window."


class Summary(QWidget):
    file_removed = Signal(int)
    bring_asked = Signal(int)  # a `Part`
    held_out_removed = Signal(int)

    def __init__(self, loading: Task) -> None:
        super().__init__()
        self.files = column(spacing=0)
        self.held_out = column(spacing=0)  # the tab shows it beside the shares of the split
        self.about, self.notes = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.size_line, self.remark = label(wrap=True), Message(narrow=True)
        self.classes = ClassList()
        self.target = ReadingForm(("label", "task", "positive"))
        self.reading = ReadingForm((*TableSettings.described(), "missing"))
        self.reading_fold = Fold("How it is read", self.reading)
        self.progress = TaskBar(loading)

        self.open = button("Open…", purpose=f"Choose other data. Or: {_INVITATION.lower()}", role="quiet")
        self.add = button("Add…", purpose="Add a file: another class, or more rows of the table.", role="quiet")
        self.paste = button("Paste", purpose="Use the cells copied from a spreadsheet as a new table.", role="quiet")
        self.edit_class = button("Edit class…", purpose="Rename, merge or remove the selected class.", role="quiet")
        self.edit_class.clicked.connect(self._show_class_menu)
        commands = row(self.open, self.add, self.paste, None, self.edit_class, spacing=2)
        self._controls = column(self.target, self.reading_fold, spacing=5)
        what = self.files, self.about, self.size_line, self.classes, commands, self.notes
        column(self.progress, self.remark, *what, self._controls, spacing=5, on=self)
        self.show_loaded(None)

    def show_loaded(self, loaded: Loaded | None) -> None:
        dataset = loaded and (loaded.dataset or loaded.main)
        _show(self.about, _about(loaded))
        size = f"{counted(len(dataset), 'row')}, {counted(len(dataset.columns), 'column')} used" if dataset else ""
        if dataset and not dataset.classes:
            lowest, highest = (rounded(float(end), 4) for end in (dataset.targets.min(), dataset.targets.max()))
            size += f", to predict a number from {lowest} to {highest}"
        _show(self.size_line, size)
        _show(self.notes, "\n".join(loaded.notes) if loaded else "")
        self.classes.show_classes(dataset or None)
        self.edit_class.setVisible(bool(dataset and dataset.classes))
        self.add.setEnabled(bool(loaded and loaded.origin.paths))
        refill(self.files.layout(), self._file_rows(loaded) if loaded else [])
        refill(self.held_out.layout(), [self._held_out_row(loaded, part) for part in HELD_OUT] if loaded else [])
        self.show_controls(loaded)

    def show_controls(self, loaded: Loaded | None, refused: bool = False) -> None:
        """Show the controls for what is loaded or, under the reason, for a file that was refused."""
        layout = self.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.removeWidget(self._controls)
        layout.insertWidget(layout.indexOf(self.remark if refused else self.notes) + 1, self._controls)
        self._controls.setVisible(loaded is not None)
        if loaded is None:
            return
        table = loaded.draft.table if loaded.draft else None
        names = table.names if table is not None and not table.of_class_files else ()
        found = label_index(loaded.roles)
        self.target.offer("label", names, names[found] if names and found is not None else None)
        task = loaded.main.task if loaded.main else loaded.origin.reading.task
        self.target.offer("task", get_args(TaskName) if names else (), task)
        dataset = loaded.dataset
        classes = [str(name) for name in dataset.classes] if dataset and dataset.positive is not None else []
        self.target.offer("positive", classes, classes[dataset.positive or 0] if dataset and classes else None)
        self.reading.show_reading(loaded)
        for form in (self.target, self.reading):
            form.mark_faulty(loaded.problem.field if loaded.problem else None)
        if loaded.problem and (loaded.problem.field in self.reading.fields or not loaded.draft):
            self.reading_fold.toggle.setChecked(True)

    def _file_rows(self, loaded: Loaded) -> list[QWidget]:
        sources = loaded.draft.table.sources if loaded.draft else ()
        rows = [
            _named_row(source.short_name, f"{source.name}\n{source}", "Remove", partial(self.file_removed.emit, index))
            if len(sources) > 1
            else _named_row(source.short_name, source.name)
            for index, source in enumerate(sources[:_MOST_FILES_SHOWN])
        ]
        more = len(sources) - _MOST_FILES_SHOWN
        return [*rows, label(f"and {counted(more, 'more file')}", "muted")] if more > 0 else rows

    def _held_out_row(self, loaded: Loaded, part: Part) -> QWidget:
        title, table = part.name.capitalize(), loaded.draft.held_out.get(part) if loaded.draft else None
        if table is None:
            return _named_row(f"{title}: drawn from these rows", "", "Choose…", partial(self.bring_asked.emit, part))
        text = f"{title}: {table.sources[0].short_name}"
        return _named_row(
            text, f"{table.name}\n{counted(len(table), 'row')}", "Remove", partial(self.held_out_removed.emit, part)
        )

    def _show_class_menu(self) -> None:
        self.classes.menu.popup(self.edit_class.mapToGlobal(self.edit_class.rect().bottomLeft()))


def _about(loaded: Loaded | None) -> str:
    if loaded is None or loaded.draft is None:
        return _INVITATION
    if loaded.origin.example in NETWORK_EXAMPLES:
        return NETWORK_EXAMPLES[loaded.origin.example].description
    how = str(loaded.draft.table.sources[0])
    return f"{how[0].upper()}{how[1:]}{', edited' if loaded.origin.edited and loaded.origin.paths else ''}"


def _show(line: QWidget, text: str) -> None:
    line.setProperty("text", text)
    line.setVisible(bool(text))


def _named_row(text: str, details: str, command: str = "", run: Callable[[], object] | None = None) -> QWidget:
    name = label(text, clip=True)
    name.setToolTip(tooltip(details))
    if not command:
        return name
    action = button(command, run, role="quiet")
    action.setAccessibleName(f"{command} {text}")
    return column(row(name, action, stretch=(1,), spacing=2))
