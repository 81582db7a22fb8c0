"""Ties the sidebar and the results to the state, and the state to the run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from gaapp.api.command_line import origin_words
from gaapp.api.network import NetworkProgress, NetworkRun, TrainedNetwork
from gaapp.api.origin import Origin
from gaapp.api.project import NetworkWork, SavedNetworkRun
from gaapp.assets.examples import NETWORK_EXAMPLES
from gaapp.data.dataset import Dataset
from gaapp.data.sketch import DRAWING, Sketch
from gaapp.errors import InputError
from gaapp.gui.drawing import DrawingPanel
from gaapp.gui.export import Export, history_export
from gaapp.gui.network_tab.dataset import DatasetEditor
from gaapp.gui.network_tab.exports import network_export
from gaapp.gui.network_tab.results import NetworkResults
from gaapp.gui.network_tab.sidebar import Sidebar
from gaapp.gui.network_tab.state import KEPT, NETWORK_SUFFIXES, RETRAINED, NetworkFile, NetworkTabState
from gaapp.gui.runner import Build, Phase
from gaapp.gui.tab import Tab
from gaapp.gui.threads import Task
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.settings.network import NetworkSettings
from gaapp.storage.networks import NETWORK_FORMATS

_REPLACED = "This data has replaced your earlier work. To try a network on a file, drop it on Classify or Predict."


class NetworkTab(Tab):
    def __init__(self) -> None:
        super().__init__()
        self.state = NetworkTabState()
        self.editor = DatasetEditor(self)
        self.sidebar = Sidebar(self.state, self.editor, self)
        self.form = self.sidebar.form
        self.results = NetworkResults(self.state, self.editor.table, self._checked_dataset, self)
        self.retraining, self._opening = self.results.exports.retraining, Task(self)
        self._settings_are_an_examples = False
        self._run_origin: Origin | None = None
        self._put_aside: NetworkWork | None = None
        self.drawing = DrawingPanel(self.editor.model, True, self._sketch, self._begin_drawing, self._draws_heights)
        self.arrange(self.sidebar.cards, self.results.widget)

        self.editor.replacing.connect(self._put_work_aside)
        self.editor.opened.connect(self._data_opened)
        self.editor.changed.connect(self._data_changed)
        self.editor.table_wanted.connect(partial(self.results.bring_forward, "Data"))
        self.form.changed.connect(self._settings_changed)
        self.sidebar.hidden.edited.connect(self._forget_layers_file)
        self.runner.phase_changed.connect(self._refresh_results)
        self.results.log.generation_chosen.connect(self.controls.history.setValue)
        self.results.exports.retrained.connect(partial(self._change_network, partial(self.state.use, RETRAINED)))
        self.results.roc.threshold.chosen.connect(partial(self._change_network, self.state.move_threshold))
        self.results.evolution.picked.connect(partial(self._change_network, self.state.pick))
        self.results.compare.compared.connect(self.work_changed)
        for view in self.results.views:
            view.save_asked.connect(self.export)
        for task in (self.retraining, self._opening):
            task.failed.connect(self.show_problem)

    # Running

    def prepare(self) -> Build:
        run = NetworkRun(self._checked_dataset(), self.state.settings)
        self._run_origin, self.state.data_name = self.editor.origin, self._data_name
        return lambda: run

    def checked_data(self) -> Dataset:
        return self.editor.checked()

    def is_current(self, run: NetworkRun) -> bool:
        return run.dataset is self.state.dataset and run.settings == self.state.settings

    def show_run(self, run: NetworkRun | None) -> None:
        self.retraining.cancel()
        self.state.begin(run)
        self.results.clear()
        self._refresh_results()

    def show_progress(self, progress: NetworkProgress) -> None:
        self.state.progress = progress
        if not self.controls.following:  # or else `show_generation` follows
            self._refresh_results()

    def show_generation(self, snapshot: NetworkSnapshot) -> None:
        self.state.snapshot = snapshot
        self._refresh_results()

    def status_detail(self) -> str:
        snapshot = self.state.snapshots[-1] if self.state.snapshots else None
        return f"Best network from generation {snapshot.kept.generation:,}" if snapshot else ""

    def show_problem(self, error: InputError) -> None:
        if error.field in ("validation_share", "test_share"):
            self.sidebar.split.toggle.setChecked(True)
        super().show_problem(error)

    # Files

    @property
    def shows_example(self) -> bool:
        origin = self.editor.origin
        return origin is not None and origin == Origin(example=origin.example)

    def open_example(self, name: str) -> None:
        self._opening.cancel()
        self.editor.open_example(name)

    def open_files(self, paths: list[Path]) -> None:
        self.message.clear()
        networks = [path for path in paths if path.suffix.lower() in NETWORK_SUFFIXES]
        self.editor.open_files([path for path in paths if path not in networks])
        if networks:
            done = partial(self._networks_read, len(networks) == len(paths))
            self._opening.start(lambda _: [NetworkFile.read(path) for path in networks], done)

    def take_drop(self, paths: list[Path], target: QWidget | None) -> bool:
        classify = self.results.classify
        return target is not None and classify.isAncestorOf(target) and classify.take_drop(paths)

    def exports(self) -> list[Export]:
        networks = [network_export(self.state, form) for form in NETWORK_FORMATS]
        tables = history_export(self.state.run), self.results.classify.export(), self.results.compare.export()
        return [*networks, *tables]

    def data_words(self) -> list[str] | None:
        return origin_words(self._run_origin)

    def project_part(self) -> NetworkWork:
        state, compare = self.state, self.results.compare
        run = SavedNetworkRun.of(state.run) if state.run and state.snapshots else None
        networks = {name: network.saved() for name, network in state.other_networks.items()}
        trials = compare.comparison, compare.is_current, self.experiment.experiment
        return NetworkWork(state.settings, state.dataset, self.editor.draft, run, networks, *trials)

    def open_part(self, part: NetworkWork) -> None:
        self._opening.cancel()
        self._forget_layers_file()
        self._forget_results()
        self._settings_are_an_examples = bool(part.draft and part.draft.origin.example)
        self.editor.restore(part.draft, part.dataset)
        self.state.dataset, self.state.choice = part.dataset, KEPT
        self.state.other_networks = {name: TrainedNetwork.of(network) for name, network in part.networks.items()}
        self.form.set_settings(part.settings.changed(positive=None))  # the dataset holds it
        self.sidebar.follow_task()
        self.results.compare.restore(part.comparison, part.comparison_is_current)
        self.experiment.restore(part.experiment)
        if saved := part.run_to_show():
            self._run_origin = self.editor.origin if saved.dataset is part.dataset else None
            self.state.data_name = self._data_name if saved.dataset is part.dataset else "Earlier data"
            self.reopen(saved.reopened)

    # Following the sidebar

    @property
    def _data_name(self) -> str:
        """Nothing for an example, whose title names a lesson."""
        return "" if self.shows_example else self.editor.name

    def _checked_dataset(self) -> Dataset:
        dataset = self.editor.checked()
        self.form.checked()
        return dataset

    def _sketch(self) -> Sketch | None:
        draft, dataset = self.editor.draft, self.editor.dataset
        is_open = draft and (draft.table.name == DRAWING or not dataset or dataset.classes)
        return Sketch.of(draft.table, self.editor.model.roles) if draft and is_open else None

    def _draws_heights(self) -> bool:
        """A lesson on a number goes on with a number: among classes, even huge mutations do little harm."""
        draft, dataset = self.editor.draft, self.editor.dataset
        if draft and draft.table.name == DRAWING:
            return draft.reading.task == "regression"
        return self.lesson.is_about_a_setting and dataset is not None and not dataset.classes

    def _begin_drawing(self) -> None:
        self.editor.begin_drawing(self._draws_heights())

    def _put_work_aside(self, new: Origin) -> None:
        """Keep the present work before other data opens.

        A file dropped in the wrong place must not cost a run or edits. Before an example, the window has asked.
        """
        origin = self.editor.origin
        if origin and not (new.example or self.shows_example) and (self.state.snapshots or origin.edited):
            self._put_aside = self.project_part()

    def _data_opened(self) -> None:
        """Follow newly opened data.

        An example brings its settings and takes them away again. The user's own stay for their next file.
        """
        self.state.dataset, origin, draft = self.editor.dataset, self.editor.origin, self.editor.draft
        if self.lesson.is_about_a_setting and draft and draft.table.name == DRAWING:  # the lesson goes on with it
            self.results.compare.restore(None)
            self.clear_run()
            return
        example = NETWORK_EXAMPLES[origin.example] if origin and origin.example else None
        if example:
            self._forget_layers_file()
            self.state.choice = KEPT
        if example or self._settings_are_an_examples:
            self.form.set_settings(NetworkSettings.of(**(example.settings if example else {})))
        self._settings_are_an_examples = example is not None
        self._forget_results()
        self.teach(example)
        before, self._put_aside = self._put_aside, None
        if before:
            self.message.show_note(_REPLACED, {"Bring it back": partial(self.open_part, before)})

    def _data_changed(self) -> None:
        self.state.dataset = self.editor.dataset
        if self.editor.draft and self.editor.draft.held_out:
            self.sidebar.split.toggle.setChecked(True)
        self._take_layers_from_file()
        self.sidebar.follow_task()
        self._settings_changed()

    def _settings_changed(self) -> None:
        self.state.take_settings(self.form.settings)
        self.sidebar.refresh()
        self._refresh_results()
        self.edited()

    def _refresh_results(self) -> None:
        self.state.running = self.runner.phase in (Phase.PREPARING, Phase.RUNNING)
        if self.state.run is self.runner.run:
            self.state.progress = self.runner.progress
        self.results.refresh()

    def _forget_results(self) -> None:
        self.message.clear()
        self.results.compare.restore(None)
        self.teach(None)
        self.clear_run()

    # Networks that do not come from the run

    def _networks_read(self, came_alone: bool, files: list[NetworkFile]) -> None:
        for file in files:
            if file.layers:
                self.state.layers_file = file
            if file.network:
                self.state.use(file.name, file.network)
                if came_alone:
                    self.results.bring_forward("Classify")
            self.notified.emit(f"Opened {file.name}")
        self._data_changed()

    def _take_layers_from_file(self) -> None:
        try:
            hidden = self.state.hidden_from_file()
        except InputError as error:
            self.sidebar.misfit.show_warning(str(error))
            return
        self.sidebar.misfit.clear()
        if hidden not in (None, self.form.settings.hidden):
            self.form.change(hidden=hidden, activation="sigmoid")

    def _forget_layers_file(self) -> None:
        self.state.layers_file = None
        self.sidebar.misfit.clear()

    def _change_network(self, change: Callable[[Any], None], value: object) -> None:
        change(value)
        self._refresh_results()
        self.work_changed.emit()
