"""The Formula tab: it connects the pairs and the settings to a run, and the run to its results."""

from dataclasses import replace
from functools import partial
from operator import methodcaller
from pathlib import Path

from gaapp.api.figure import FIGURE_SUFFIXES
from gaapp.api.formula import EXPORTS, FormulaProgress, FormulaRun, FoundFormula, load_formula
from gaapp.api.project import FormulaWork, SavedFormulaRun
from gaapp.api.sheet import (
    NoPairs,
    Reading,
    Sheet,
    example_sheet,
    read_sheet,
    sheet_of_file,
    sheet_of_pairs,
)
from gaapp.assets.examples import FORMULA_EXAMPLES
from gaapp.data.sketch import Sketch
from gaapp.errors import InputError
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import FormulaSnapshot
from gaapp.gui.drawing import DrawingPanel
from gaapp.gui.export import Export, history_export, result_export
from gaapp.gui.formula_tab.pairs_card import PairsCard
from gaapp.gui.formula_tab.results import FormulaResults
from gaapp.gui.formula_tab.search_card import SearchCard
from gaapp.gui.formula_tab.state import Answer, FormulaTabState, Misses
from gaapp.gui.formula_tab.typeset import typeset
from gaapp.gui.menus import add_export
from gaapp.gui.runner import Build
from gaapp.gui.tab import Tab
from gaapp.gui.threads import Task
from gaapp.phrases import counted
from gaapp.settings.formula import FormulaSettings

_MOST_CELLS_READ_AT_ONCE = 1000  # more are read on a thread


class FormulaTab(Tab):
    def __init__(self) -> None:
        super().__init__()
        self.state = FormulaTabState()
        self.pairs = PairsCard()
        self.search = SearchCard()
        self.form = self.search.form
        self.results = FormulaResults(self.state, self.runner)
        self._reading = Task(self)
        self._unopened: Path | None = None  # a file that has not made it into the grid
        self._file_is_new = False  # it starts from the default settings, however many tries its reading takes
        self._example_settings: dict[str, object] = {}  # the settings that came with an example
        self.drawing = DrawingPanel(self.pairs.model, False, self._sketch, self._begin_drawing)
        self.arrange([self.pairs, self.search], self.results)
        self.controls.switches.addWidget(self.search.shortcuts)
        self.setFocusProxy(self.pairs.grid)

        self.pairs.model.edited.connect(self._sheet_edited)
        self.pairs.reading.changed.connect(self._read_file)
        self.form.changed.connect(self._settings_edited)
        self.search.guess_scored.connect(self._show_guess)
        self.search.fit_wanted.connect(self._fit_guess)
        self.results.answer_changed.connect(self._mark_cells)
        self.results.answer.settle.connect(lambda inputs: self.pairs.ask_for_output(self.state.cells_at(inputs)))
        self.results.answer.paper_menu.aboutToShow.connect(self._offer_paper_exports)
        self.results.answer.notified.connect(self.notified)
        self._read_sheet()

    # Running

    def prepare(self) -> Build:
        settings, sheet, reading = self.form.checked(), self.state.sheet, self.state.reading
        if reading:
            reading.sound_pairs()
        if self._unopened:
            self.message.show_warning(f"{self._unopened.name} is not open. This search is on the pairs in the grid.")
        return lambda: FormulaRun((reading or read_sheet(sheet)).sound_pairs(), settings)

    def checked_data(self) -> Pairs:
        return (self.state.reading or read_sheet(self.state.sheet)).sound_pairs()

    def is_current(self, run: FormulaRun) -> bool:
        return run.settings == self.form.settings and run.pairs == self.state.pairs

    def show_run(self, run: FormulaRun | None) -> None:
        if self.results.errors.pairs != (pairs := run.pairs if run else None):
            self.forget_earlier_runs()
        self.results.errors.pairs = pairs
        self.results.clear()
        self._show_guess()

    def show_progress(self, progress: FormulaProgress) -> None:
        self.results.errors.show_history(progress.history.snapshots)

    def show_generation(self, snapshot: FormulaSnapshot) -> None:
        self.results.show_generation(snapshot)

    def status_detail(self) -> str:
        if not (progress := self.runner.progress) or not progress.generation:
            return ""
        latest = progress.history.snapshots[-1]
        tried = f"{counted(latest.formulas_tried, 'formula')} tried"
        return f"{latest.stage}  ·  {tried}" if self.runner.active else tried

    def present(self, on: bool) -> None:
        super().present(on)
        self.results.present(on)

    def show_problem(self, error: InputError) -> None:
        """Lead to the cell at fault, or to the setting that would let a file be read."""
        if isinstance(error, NoPairs) or (self.state.reading and error is self.state.reading.fault):
            self.forms_wanted.emit()
            self.pairs.show_remarks(error)
            self.pairs.grid.go_to(error.row or 0, error.column or 0)
        elif error.field in self.pairs.reading.fields:
            self.pairs.reading_fold.toggle.setChecked(True)
            self.message.show_problem(error)
        else:
            super().show_problem(error)

    # Files

    @property
    def shows_example(self) -> bool:
        return self.state.shows_example or not len(self.state.sheet)

    def open_example(self, name: str) -> None:
        self.state.example, self.state.example_sheet = name, (sheet := example_sheet(name))
        self.pairs.set_file(None)
        self._replace(sheet, FormulaSettings.of(**FORMULA_EXAMPLES[name].settings))
        self.teach(FORMULA_EXAMPLES[name])
        self._example_settings = FORMULA_EXAMPLES[name].settings

    def open_files(self, paths: list[Path]) -> None:
        path = paths[0]
        if len(paths) > 1:
            self.message.show_problem("The Formula tab takes one file at a time.")
        elif path.suffix.lower() == ".json":
            self.task.start(lambda _: _saved_answer(path), self._show_saved, f"Opening {path.name}…")
        else:
            self.pairs.set_file(path)
            self._file_is_new = True
            self._read_file()

    def exports(self) -> list[Export]:
        found = self.state.answer.found if self.state.answer else None
        if found and (progress := self.runner.progress):
            found = replace(found, stop=progress.stop, generations=progress.generation, seconds=progress.seconds)
        save = partial(found.save, overwrite=True) if found else None
        others = [
            result_export(f"Formula as {form.title}", f"formula{form.suffix}", found, methodcaller("export", target))
            for target, form in EXPORTS.items()
        ]
        saved = Export("Formula for gaapp (JSON)", "formula.json", save)
        predictions = self.results.views.predictions.export()
        return [saved, *others, *self._paper_exports(found), predictions, history_export(self.runner.run)]

    def _paper_exports(self, found: FoundFormula | None) -> list[Export]:
        reason = "It needs an answer in real arithmetic, and its rows."
        log, figure, table = self.results.views.log_axes, None, None
        if found and found.fit and found.fit.rows:
            figure = partial(found.save_figure, log=log, overwrite=True)
        if found and found.constants:
            table = partial(found.save_constants, overwrite=True)
        return [
            *(
                Export(f"Figure for a paper as {kind[1:].upper()}", f"figure{kind}", figure, reason)
                for kind in FIGURE_SUFFIXES
            ),
            Export("Constants as CSV", "constants.csv", table, "It needs an answer with fitted constants."),
        ]

    def _offer_paper_exports(self) -> None:
        card = self.results.answer
        card.paper_menu.clear()
        for export in self._paper_exports(card.found):
            add_export(card.paper_menu, export, self.export)
        card.paper_menu.addAction("Copy the table of constants", card.copy_table.trigger)

    def data_words(self) -> list[str] | None:
        return self.state.data_words(self.runner.run.pairs)

    def project_part(self) -> FormulaWork:
        run, sheet = self.runner.run, self.state.sheet
        saved = SavedFormulaRun.of(run) if run else None
        return FormulaWork(
            self.form.settings, sheet.names, sheet.columns, saved, sheet.output, self.experiment.experiment
        )

    def open_part(self, part: FormulaWork) -> None:
        if part.columns:
            sheet = Sheet(part.names, part.columns, part.output)
        else:
            sheet = sheet_of_pairs(part.run.pairs) if part.run else Sheet()
        self.state.example = None
        self.pairs.set_file(None)
        self._replace(sheet, part.settings)
        self.experiment.restore(part.experiment)
        if part.run:
            self.reopen(part.run.reopened)

    def _read_file(self) -> None:
        def show(table: tuple[Sheet, str]) -> None:
            sheet, how_it_was_read = table
            self._replace(sheet, FormulaSettings.of() if self._file_is_new else self.form.settings)
            self._file_is_new = False
            self.message.show_note(how_it_was_read)

        if (path := self.pairs.file) and not self.pairs.reading.problems:
            self._unopened = path
            self.task.start(partial(sheet_of_file, path, self.pairs.reading.settings), show, f"Reading {path.name}…")

    def _show_saved(self, answer: Answer) -> None:
        self.clear_run()
        self.results.show_answer(answer)
        self.message.show_note(
            "This verdict is about the pairs that the formula was found on, not those in the grid.",
            {"Try it on these": lambda: self._guess(answer.found.text)},
        )

    def _fit_guess(self) -> None:
        self.form.change(method="fit")
        self.clear_run()
        self.start()

    def _guess(self, text: str) -> None:
        self.clear_run()
        self.message.clear()
        self.form.change(guess=text)

    def _replace(self, sheet: Sheet, settings: FormulaSettings) -> None:
        """What was in the grid is one undo away."""
        self.task.cancel()
        self.message.clear()
        self.clear_run()
        self.teach(None)
        self._example_settings = {}
        self.form.set_settings(settings)
        self.results.views.show_pairs(None)
        self.pairs.model.replace_all(sheet)

    # Editing

    def _sketch(self) -> Sketch | None:
        sheet = self.pairs.model.contents
        return Sketch(sheet.table) if sheet.width == 2 else None

    def _begin_drawing(self) -> None:
        self.pairs.set_file(None)
        self.pairs.model.edit(Sheet)

    def _sheet_edited(self) -> None:
        self.state.sheet, self._unopened = self.pairs.model.contents, None
        if self.runner.active:
            self.runner.stop()
        self._read_sheet()
        self._drop_examples_settings()
        self.edited()

    def _drop_examples_settings(self) -> None:
        """Drop an example's settings with the last of its pairs, so that the user's own start from the defaults."""
        sheet, example = self.state.sheet, self.state.example_sheet
        if self._example_settings and example and not sheet.shares_a_row_with(example):
            brought, self._example_settings, defaults = self._example_settings, {}, FormulaSettings.of()
            kept = [name for name, value in brought.items() if getattr(self.form.settings, name) == value]
            self.teach(None)
            self.form.change(**{name: getattr(defaults, name) for name in kept})

    def _settings_edited(self) -> None:
        self._show_remarks()
        self.search.score_guess(self.state.pairs)
        self.edited()

    def _read_sheet(self) -> None:
        sheet = self.state.sheet
        self._reading.cancel()
        if len(sheet) * sheet.width <= _MOST_CELLS_READ_AT_ONCE:
            self._show_reading(read_sheet(sheet))
        else:
            self._show_reading(None)
            self._reading.start(lambda _: read_sheet(sheet), self._show_reading)

    def _show_reading(self, reading: Reading | None) -> None:
        self.state.reading = reading
        self._show_remarks()
        self.results.show_pairs()
        self.search.score_guess(self.state.pairs)
        self.check_currency()

    def _show_remarks(self) -> None:
        reading = self.state.reading or Reading()
        self.pairs.show_remarks(
            reading.fault, reading.pairs.remarks(self.form.settings.repeats) if reading.pairs else ()
        )

    def _show_guess(self) -> None:
        """Show the guess, as the answer until there is a run or a saved formula."""
        guess, answer = self.search.guess, self.state.answer
        stands_in = self.runner.run is None and (answer is None or answer.pairs is not None)
        is_fitted = (run := self.runner.run) and run.settings.method == "fit" and self.is_current(run)
        self.results.curves.show_guess(guess.curves[0] if guess and not stands_in and not is_fitted else None)
        if stands_in:
            self.results.show_answer(guess)

    def _mark_cells(self) -> None:
        reading, answer = self.state.reading or Reading(), self.state.answer
        cells = reading.pairs.cells if reading.pairs and self.state.answer_holds else None
        missed = () if not answer else answer.found.outliers if answer.found.is_measured else answer.found.missed
        self.pairs.model.set_marks(reading, () if cells is None else Misses(cells, missed))


def _saved_answer(path: Path) -> Answer:
    found = load_formula(path)
    return Answer(found, typeset(found.latex))
