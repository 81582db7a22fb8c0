"""Ties the summary and the grid to the data, and keeps slow work off the window's thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from gaapp.api import edits, loading
from gaapp.api.draft import Draft, read_draft
from gaapp.api.loading import Loaded
from gaapp.api.origin import Origin
from gaapp.data.dataset import Dataset, Part
from gaapp.data.files import read_pasted
from gaapp.data.table import Use
from gaapp.errors import InputError
from gaapp.gui import dialogs
from gaapp.gui.network_tab.dataset.rows import RowsModel, RowsView
from gaapp.gui.network_tab.dataset.summary import Summary
from gaapp.gui.threads import Reporter, Task
from gaapp.gui.widgets.basics import command
from gaapp.gui.widgets.message import Actions, sentence
from gaapp.phrases import listed
from gaapp.settings.reading import TableSettings


class DatasetEditor(QObject):
    """The controller of the Dataset area.

    Data that cannot be used does not replace what is loaded, unless the user opens it to correct it.
    """

    replacing = Signal(Origin)  # with other data from there, while the old is still in place
    opened = Signal()  # other data, just before `changed`
    changed = Signal()
    table_wanted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._loaded: Loaded | None = None
        self._refused: Loaded | None = None  # while there is one, the controls for reading are its own
        self._loading, self._assessing = Task(self), Task(self)
        self.model = RowsModel()
        self.model.setParent(self)
        self.summary, self.table = Summary(self._loading), RowsView(self.model)

        self.model.edited.connect(self._assess)
        self.model.refused.connect(self.table_wanted)
        self._loading.failed.connect(self._show_failure)
        self._assessing.failed.connect(self._show_failure)
        self.table.renamed.connect(self.rename_column)
        self.table.use_chosen.connect(self.set_use)
        command(self.table.grid, "Paste as a new table", self.paste_table, "Ctrl+Shift+V")
        self.summary.open.clicked.connect(lambda: self.open_files(self._ask("Open a table or class files")))
        self.summary.add.clicked.connect(lambda: self.add_files(self._ask("Add files")))
        self.summary.paste.clicked.connect(self.paste_table)
        self.summary.file_removed.connect(self.remove_file)
        self.summary.bring_asked.connect(self._ask_to_bring)
        self.summary.held_out_removed.connect(self.bring)
        self.summary.classes.renamed.connect(self.rename_class)
        self.summary.classes.removed.connect(self.rename_class)
        self.summary.target.chosen.connect(self.choose)
        self.summary.reading.chosen.connect(self.choose)

    # What there is

    @property
    def draft(self) -> Draft | None:
        return self.model.contents

    @property
    def origin(self) -> Origin | None:
        return self.draft.origin if self.draft else None

    @property
    def name(self) -> str:
        """What the loaded data is called beside its results."""
        sources = self.draft.table.sources if self.draft else ()
        return listed([source.short_name for source in sources], 2)

    @property
    def dataset(self) -> Dataset | None:
        """None while the data cannot be trained on, or while an edit to a large table is being taken in."""
        return self._current.dataset if self._current else None

    @property
    def busy(self) -> bool:
        return self._loading.busy or self._assessing.busy

    def checked(self) -> Dataset:
        if self.busy and (self._loading.busy or self.dataset is None):
            raise InputError("the data is still being read", remedy="Start again in a moment")
        if self._refused and self.dataset is not None:
            remedy = f"Correct that under Dataset, or press Dismiss there to go on with {self.name}"
            raise InputError("the new data could not be opened", remedy=remedy)
        if self.dataset is not None:
            return self.dataset
        if self._loaded and self._loaded.problem:
            raise self._loaded.problem
        raise InputError("there is no data yet", remedy="Drop a table or class files on the window")

    @property
    def _current(self) -> Loaded | None:
        return self._loaded if self._loaded and self._loaded.draft is self.draft else None

    # Opening

    def open_files(self, paths: Sequence[str | Path]) -> None:
        if paths:
            names, before = _absolute(paths), self._refused or self._current
            self._load(partial(loading.load_dropped, names, before), partial(self._offer, before=before), names)

    def add_files(self, paths: Sequence[str | Path]) -> None:
        if paths and (before := self._current):
            names = _absolute(paths)
            self._load(partial(loading.load_added, names, before), partial(self._offer, before=before), names)

    def open_example(self, name: str) -> None:
        self._open(loading.assess(read_draft(Origin(example=name))))

    def paste_table(self) -> None:
        if not (text := QGuiApplication.clipboard().text()).strip():
            self._show_failure(InputError("there is nothing to paste", remedy="Copy cells in a spreadsheet first"))
            return
        self._load(
            lambda report: loading.assess(Draft(Origin(edited=True), read_pasted(text, None, report))), self._offer
        )

    def begin_drawing(self, heights: bool = False) -> None:
        """Open an empty table for points. Clearing a drawing is a step that can be undone."""
        blank = Draft.to_draw_on(heights)
        if self.draft and self.draft.table.name == blank.table.name:
            self.model.edit(lambda: blank)
        else:
            self._open(loading.assess(blank))

    def set_dataset(self, dataset: Dataset) -> None:
        self.restore(None, dataset)
        self.opened.emit()
        self.changed.emit()

    def restore(self, draft: Draft | None, dataset: Dataset | None) -> None:
        """Show what a project saved, without signals. `dataset` stays the very same, as its run knows it."""
        self._loading.cancel()
        if draft is None and dataset is not None:
            draft = Draft.of_dataset(dataset)
        self.model.load(draft)
        self._refused, self._loaded = None, Loaded(draft.origin, draft, dataset=dataset) if draft else None

        def show(loaded: Loaded) -> None:
            self._show(loaded if dataset is None else replace(loaded, dataset=dataset, problem=None))
            self.table.grid.fit_columns()

        if draft:
            self._when_assessed(draft, show)
        else:
            self._assessing.cancel()
            self._show(None)

    # Changing

    def choose(self, name: str, value: Any) -> None:
        """Change one of the `ReadSettings`."""
        loaded = self._refused or self._current
        if loaded is None:
            return
        if name in TableSettings.described():
            origin = edits.read_otherwise(loaded.origin, **{name: value})
            self._load(partial(loading.load, origin), self._offer if self._refused else self._take_reread, origin.paths)
        elif loaded.draft:
            if name == "label":
                draft = edits.with_use(loaded.draft, loaded.draft.table.index(value), Use.LABEL)
            else:
                draft = edits.with_reading(loaded.draft, **{name: value})
            if self._refused:
                self._load(lambda _: loading.assess(draft), self._offer)
            else:
                self.model.edit(lambda: draft)

    def set_use(self, column: int, use: str) -> None:
        if draft := self.draft:
            self.model.edit(lambda: edits.with_use(draft, column, Use(use)))

    def rename_column(self, column: int, name: str) -> None:
        if draft := self.draft:
            self.model.edit(lambda: edits.with_column_name(draft, column, name))
            self.table.grid.fit_columns()

    def rename_class(self, index: int, name: str | None = None) -> None:
        """Another class's name merges the two. With no name, the class's rows are removed."""
        if (loaded := self._current) and (main := loaded.main):
            self.model.edit(lambda: edits.with_class(loaded, main.classes[index], name))

    def remove_file(self, index: int) -> None:
        if draft := self.draft:
            self.model.edit(lambda: edits.without_file(draft, index))

    def bring(self, part: int, path: str | Path | None = None) -> None:
        """Take validation or test rows from a file, or with no path draw them at random again."""
        if not (draft := self.draft):
            return
        if path is None:
            self.model.edit(lambda: draft.with_held_out(Part(part), None))
            return
        (name,) = _absolute([path])
        self._load(
            lambda report: loading.assess(draft.with_held_out(Part(part), name, report)), self._take_held_out, (name,)
        )

    # The way from files to what is shown

    def _load(
        self, work: Callable[[Reporter], Loaded], done: Callable[[Loaded], None], paths: Sequence[str] = ()
    ) -> None:
        self._loading.start(work, done, f"Reading {Path(paths[-1]).name}" if paths else "Reading")

    def _offer(self, loaded: Loaded, before: Loaded | None = None) -> None:
        if not (loaded.dataset or loaded.lacks_a_class or (loaded.draft and not self.draft)):
            self._refuse(loaded)
        elif before and before is self._loaded and set(loaded.origin.paths) > set(before.origin.paths) > set():
            self._step_to(loaded)
        else:
            self._open(loaded)

    def _take_reread(self, loaded: Loaded) -> None:
        if loaded.draft:
            self._step_to(loaded)
        else:
            self._refuse(loaded)

    def _take_held_out(self, loaded: Loaded) -> None:
        if loaded.problem:
            self._show_failure(loaded.problem)
        else:
            self._step_to(loaded)

    def _open(self, loaded: Loaded) -> None:
        self.replacing.emit(loaded.origin)
        self._loading.cancel()
        self._assessing.cancel()
        self.model.load(loaded.draft)
        self._show(loaded)
        self.table.grid.fit_columns()
        self.opened.emit()
        self.changed.emit()

    def _step_to(self, loaded: Loaded) -> None:
        """Show this data, as a change that can be undone."""
        self._loaded = loaded
        self.model.edit(lambda: loaded.draft)
        self.table.grid.fit_columns()

    def _refuse(self, loaded: Loaded) -> None:
        self._refused = loaded
        self.summary.show_controls(loaded, refused=True)
        actions: Actions = {"Open to correct": self._open_refused} if loaded.draft else {}
        stays = " What was loaded stays loaded." if self.draft else ""
        self.summary.remark.show_problem(_problem_in(loaded) + stays, actions | {"Dismiss": self._forget_refusal})

    def _show_failure(self, problem: InputError) -> None:
        self.summary.remark.show_problem(problem, {"Dismiss": self._forget_refusal})

    def _forget_refusal(self) -> None:
        self._show(self._loaded)

    def _assess(self) -> None:
        self._loading.cancel()  # its result would undo this edit

        def show(loaded: Loaded) -> None:
            self._show(loaded)
            self.changed.emit()

        if current := self._current:
            self._assessing.cancel()
            show(current)
        elif self.draft:
            self._when_assessed(self.draft, show)
            if self._assessing.busy:
                self.changed.emit()

    def _when_assessed(self, draft: Draft, done: Callable[[Loaded], None]) -> None:
        cells = sum(len(table) * len(table.columns) for table in (draft.table, *draft.held_out.values()))
        self._assessing.start_if_large(cells, partial(loading.assess, draft), done)

    def _show(self, loaded: Loaded | None) -> None:
        self._loaded, self._refused = loaded, None
        self.table.show_roles(loaded.roles if loaded else ())
        self.summary.show_loaded(loaded)
        if loaded is None or loaded.problem is None:
            self.summary.remark.clear()
        elif loaded.needs_more_drawn:
            self.summary.remark.show_note("Draw a few points of at least two classes.")
        elif loaded.lacks_a_class:
            self.summary.remark.show_note("That is one class. Now drop the file of a second class.")
        else:
            has_cell = loaded.problem.row is not None and loaded.main is None
            actions: Actions = {"Show the cell": self._go_to_problem} if has_cell else {}
            self.summary.remark.show_problem(_problem_in(loaded), actions)

    def _open_refused(self) -> None:
        if self._refused:
            self._open(self._refused)
            self._go_to_problem()

    def _go_to_problem(self) -> None:
        self.table_wanted.emit()
        if self._loaded and (problem := self._loaded.problem):
            self.table.grid.go_to(problem.row or 0, problem.column or 0)

    def _ask(self, title: str) -> list[Path]:
        return dialogs.ask_open_paths(self.summary, title)

    def _ask_to_bring(self, part: int) -> None:
        for path in self._ask(f"Choose the {Part(part).name.lower()} rows")[:1]:
            self.bring(part, path)


def _problem_in(loaded: Loaded) -> str:
    """With no folders: the sidebar is narrow, and the user has just chosen these files."""
    assert loaded.problem
    text, origin = sentence(loaded.problem), loaded.origin
    for path in filter(None, (*origin.paths, origin.validation, origin.test)):
        text = text.replace(path, Path(path).name)
    return text


def _absolute(paths: Sequence[str | Path]) -> tuple[str, ...]:
    return tuple(str(Path(path).absolute()) for path in paths)
