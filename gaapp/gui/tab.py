"""What both tabs share: running, the history, out-of-date results, status and exports."""

import math
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QApplication, QStackedWidget, QWidget

from gaapp.assets.examples import Example
from gaapp.errors import InputError
from gaapp.evolution.run import Progress
from gaapp.gui import dialogs
from gaapp.gui.drawing import DrawingPanel
from gaapp.gui.earlier_runs import EarlierRuns
from gaapp.gui.experiment import ExperimentPanel
from gaapp.gui.export import Export, picture_export
from gaapp.gui.lesson import Lesson
from gaapp.gui.preferences import state_folder
from gaapp.gui.run_controls import RunControls, generation_words
from gaapp.gui.runner import Build, Phase, Runner
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import button
from gaapp.gui.widgets.layout import GAP, Card, column, scrolling_column, split
from gaapp.gui.widgets.message import Message, TaskBar
from gaapp.gui.widgets.painting import Painting
from gaapp.gui.widgets.plot import Plot
from gaapp.gui.widgets.settings_form import SettingsForm

SIDEBAR_WIDTH = 330


class Tab(QWidget):
    """The base of both tabs. Each makes its widgets, calls `arrange`, and fills in the first two groups of methods."""

    form: SettingsForm  # of the run's settings
    drawing: DrawingPanel
    forms_wanted = Signal()  # to show a problem in them
    status_changed = Signal()
    work_changed = Signal()  # there is something new to save
    notified = Signal(str)  # for the status bar, briefly

    def __init__(self) -> None:
        super().__init__()
        self.runner = Runner(self)
        self.controls = RunControls(self.runner, self.start, self.step)
        self.message = Message(closable=True)
        self.task = Task(self)  # its progress shows above the results, and its problems in `message`
        self.snapshot: Any = None  # the generation on show
        self.out_of_date = False
        self._out_of_date_note = Message()
        self._stage = QStackedWidget()
        self._earlier_runs = EarlierRuns()
        self._saving = Task(self, essential=True)
        self._reopening = False

        self.controls.browsed.connect(self._show_chosen_generation)
        self.runner.began.connect(self._run_began)
        self.runner.advanced.connect(self._run_advanced)
        self.runner.phase_changed.connect(self._phase_changed)
        for source in (self.runner, self.task, self._saving):
            source.failed.connect(self.show_problem)

    # Running

    def prepare(self) -> Build:
        """What makes a run of the present data and settings. Raises `InputError` if they cannot be run."""
        raise NotImplementedError

    def checked_data(self) -> Any:
        """The present dataset or pairs. Raises `InputError` if there are none that can be run."""
        raise NotImplementedError

    def is_current(self, run: Any) -> bool:
        """Whether `run` was made from the present data and settings."""
        raise NotImplementedError

    def show_run(self, run: Any) -> None:
        """Clear the results for a new run, or for none."""
        raise NotImplementedError

    def show_progress(self, progress: Progress[Any, Any]) -> None:
        """Draw the history. Called at most 30 times a second."""
        raise NotImplementedError

    def show_generation(self, snapshot: Any) -> None:
        """Draw one generation: the latest, or the one under the history slider."""
        raise NotImplementedError

    def status_detail(self) -> str:
        """What the status bar says after the generation and the time."""
        return ""

    # Files

    @property
    def shows_example(self) -> bool:
        """Whether the data is an example as it came, so that replacing it loses nothing of the user's."""
        return False

    def open_files(self, paths: list[Path]) -> None:
        raise NotImplementedError

    def take_drop(self, paths: list[Path], target: QWidget | None) -> bool:
        """Whether the widget that the files were dropped on has a use of its own for them, and has taken them."""
        return False

    def open_example(self, name: str) -> None:
        raise NotImplementedError

    def exports(self) -> list[Export]:
        """The window adds the plots to these."""
        raise NotImplementedError

    def data_words(self) -> list[str] | None:
        """What names the run's data on a command line, if anything does."""
        raise NotImplementedError

    def project_part(self) -> Any:
        """This tab's share of a project. It is written on a thread, so nothing in it may change later."""
        raise NotImplementedError

    def open_part(self, part: Any) -> None:
        """Show what `project_part` gave, and `reopen` its run."""
        raise NotImplementedError

    # For subclasses and the window

    def arrange(self, sidebar: Sequence[Card], results: QWidget) -> None:
        """Cards for what goes in on the left, from the data to the search, and what comes out on the right."""
        self.lesson = Lesson(self.form, self.controls, self.start)
        self.experiment = ExperimentPanel(self.form, self.checked_data)
        self.experiment.finished.connect(self.work_changed)
        self.experiment.save_asked.connect(self.export)
        self._stage.addWidget(results)
        for card, panel, title, purpose in (
            (sidebar[0], self.drawing, "Draw", "Draw data with the mouse (Ctrl+D)."),
            (sidebar[-1], self.experiment, "Experiment", "See what one setting does, over several seeds (Ctrl+E)."),
        ):
            card.header.insertWidget(2, button(title, partial(self.toggle, panel), purpose, "quiet"))
            panel.closed.connect(self.show_results)
            self._stage.addWidget(panel)
        notices = self.message, self.lesson, TaskBar(self.task)
        right = column(*notices, self._stage, stretch=(0, 0, 0, 1), spacing=GAP)
        # Under the forms, the note moves nothing when an edit makes it appear.
        self._sidebar = column(scrolling_column(sidebar), self._out_of_date_note, stretch=(1, 0), spacing=GAP)
        body = split("sidebar", Qt.Orientation.Horizontal, {self._sidebar: 1, right: 3})
        body.setStretchFactor(1, 1)
        body.setSizes([SIDEBAR_WIDTH, 1280 - SIDEBAR_WIDTH - 3 * GAP])
        column(self.controls, body, stretch=(0, 1), on=self)  # the window moves the controls up beside its tabs

    def toggle(self, panel: QWidget) -> None:
        """Show the panel for drawing or for experiments in place of the results, or put it away again."""
        if self._stage.currentWidget() is panel:
            self.show_results()
        else:
            self._stage.setCurrentWidget(panel)
            panel.setFocus()
            self.check_currency()

    def show_results(self) -> None:
        if self._stage.currentIndex():
            self._stage.setCurrentIndex(0)
            self.check_currency()

    def present(self, on: bool) -> None:
        """Hide the forms for a presentation, or show them again."""
        self.finish_typing()
        self._sidebar.setHidden(on)
        self.experiment.options.setHidden(on)
        self.controls.shorten(on)

    def teach(self, example: Example | None) -> None:
        """Call when other data has been opened: say what to watch for in an example, and offer its experiment."""
        self.lesson.end()
        self.experiment.restore(None)
        if example:
            self.show_results()
            self.lesson.begin(example, self._try_it)
            if example.experiment:
                self.experiment.propose(*example.experiment)

    def start(self) -> None:
        self._begin(math.inf)

    def step(self) -> None:
        self.show_results()
        if self.runner.active or (self.runner.run and not self.out_of_date):
            self.runner.step()
        else:
            self._begin(1)

    def reopen(self, build: Build) -> None:
        """Show a saved run where it stopped."""
        self.clear_run()
        self._reopening = True
        self.runner.start(build, steps=0)

    def clear_run(self) -> None:
        """Drop the run and the faint earlier ones, as when other data is opened."""
        self.runner.clear()
        self._earlier_runs.forget_data()
        self._forget_generation()
        self.forget_earlier_runs()
        self.show_run(None)
        self.check_currency()

    def forget_earlier_runs(self) -> None:
        for plot in self.plots():
            plot.forget_earlier_runs()

    def edited(self) -> None:
        """Call after each change to the data or the settings."""
        self.check_currency()
        self.drawing.refresh()
        self.experiment.refresh()
        if not (self.shows_example or self.lesson.is_about_a_setting):
            self.lesson.end()
        self.work_changed.emit()

    def show_problem(self, error: InputError) -> None:
        """Beside the field that causes it, or else above the results."""
        if error.field in self.form.fields:
            self.forms_wanted.emit()
        if not self.form.show_problem(error):
            self.message.show_problem(error)

    def plots(self) -> list[Plot]:
        return self.findChildren(Plot)

    def plot_exports(self, suffix: str) -> list[Export]:
        pictures: list[Plot | Painting] = [*self.plots(), *self.findChildren(Painting)]
        return [picture_export(each, suffix) for each in pictures]

    def export(self, export: Export) -> None:
        write = export.write
        if write is None or not (path := dialogs.ask_save_path(self, f"Export {export.title}", export.file_name)):
            return
        if not export.draws:
            self._saving.start(lambda _: write(path), lambda _: self.notified.emit(f"Saved {path}"))
            return
        try:
            write(path)
        except InputError as error:
            self.show_problem(error)
        else:
            self.notified.emit(f"Saved {path}")

    def copy_command_line(self) -> None:
        def copy(command: str) -> None:
            QApplication.clipboard().setText(command)
            self.notified.emit(f"Copied: {command}")

        if not (run := self.runner.run):
            self.show_problem(InputError("there is no run to repeat yet", remedy="Press Start first"))
            return
        words, folder = self.data_words(), state_folder() / "runs"
        self.task.start(lambda _: import_module("gaapp.api.command_line").command_line(run, words, folder), copy)

    def finish_typing(self) -> None:
        """Take in a cell that is still being typed."""
        focus = QApplication.focusWidget()
        for grid in self.findChildren(QAbstractItemView):
            if focus and grid.isAncestorOf(focus):
                grid.setFocus()

    @property
    def busy(self) -> bool:
        """Whether a run or any background work of this tab is under way."""
        return self.runner.is_working or any(task.busy for task in self.findChildren(Task))

    def shut_down(self) -> None:
        self.runner.clear()
        for task in self.findChildren(Task):
            task.cancel()

    def closeEvent(self, event: Any) -> None:
        self.shut_down()

    def _try_it(self) -> None:
        if self._stage.currentWidget() is not self.experiment:
            self.toggle(self.experiment)
        self.experiment.begin.click()

    def _begin(self, steps: float) -> None:
        self.finish_typing()
        self.message.clear()
        try:
            build = self.prepare()
        except InputError as error:
            self.show_problem(error)
        else:
            self._reopening = False
            self.show_results()
            self.runner.start(build, steps)

    def _forget_generation(self) -> None:
        self.snapshot = None
        self.controls.set_history(0, 0)
        self.controls.shown.clear()

    def _run_began(self) -> None:
        self._earlier_runs.make_way_for(self.runner.run, self.plots())
        self._forget_generation()
        self.show_run(self.runner.run)
        self.check_currency()

    def _run_advanced(self) -> None:
        progress = self.runner.progress
        assert progress
        snapshots = progress.history.snapshots
        self.show_progress(progress)
        if self.controls.following:
            self.controls.set_history(len(snapshots), len(snapshots) - 1)
            self._show_chosen_generation()
        else:  # thinning moves the generation on show
            position = sum(snapshot.generation < self.snapshot.generation for snapshot in snapshots)
            self.controls.set_history(len(snapshots), position)
        self.status_changed.emit()
        if not self._reopening:
            self.work_changed.emit()

    def _show_chosen_generation(self) -> None:
        if self.runner.progress and (snapshots := self.runner.progress.history.snapshots):
            self.snapshot = snapshots[self.controls.history.value()]
            self.controls.shown.setText(generation_words(self.snapshot))
            self.show_generation(self.snapshot)

    def _phase_changed(self) -> None:
        self.check_currency()
        if self.runner.phase in (Phase.PAUSED, Phase.ENDED):
            if not self._reopening:
                self.work_changed.emit()
            self._reopening = False

    def check_currency(self) -> None:
        """Mark the result as out of date, or no longer so."""
        self.out_of_date = self.runner.run is not None and not self.is_current(self.runner.run)
        if self.out_of_date and self.runner.phase is not Phase.PREPARING and not self._stage.currentIndex():
            self._out_of_date_note.show_warning("Out of date: the data or settings have changed since this run began.")
        else:
            self._out_of_date_note.clear()
        self.controls.enable(can_carry_on=not self.out_of_date)
        self.status_changed.emit()
