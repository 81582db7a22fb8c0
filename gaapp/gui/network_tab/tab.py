"""Ties the sidebar and the results to the state, and the state to the run."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.api.command_line import origin_words
from gaapp.api.network import NetworkProgress, NetworkRun, TrainedNetwork, load_network
from gaapp.api.origin import Origin
from gaapp.api.project import NetworkWork, SavedNetworkRun
from gaapp.assets.examples import NETWORK_EXAMPLES
from gaapp.data.dataset import Dataset
from gaapp.errors import InputError
from gaapp.gui.network_tab.dataset import DatasetEditor
from gaapp.gui.network_tab.exports import history_export, network_export, retrained
from gaapp.gui.network_tab.painting import Painting
from gaapp.gui.network_tab.results import Results
from gaapp.gui.network_tab.sidebar import Sidebar
from gaapp.gui.network_tab.state import KEPT, RETRAINED, LayersFile, TabState
from gaapp.gui.runner import Build, Phase
from gaapp.gui.tab import Export, Tab
from gaapp.gui.threads import Task
from gaapp.gui.widgets.message import TaskBar
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.settings.network import NetworkSettings
from gaapp.storage.networks import NETWORK_FORMATS
from gaapp.storage.nn_file import read_nn

_NETWORK_SUFFIXES = (".nn", ".json")


class NetworkTab(Tab):
    def __init__(self) -> None:
        super().__init__()
        self.state = TabState()
        self.editor = DatasetEditor(self)
        self.sidebar = Sidebar(self.state, self.editor, self)
        self.form = self.sidebar.form
        self.results = Results(self.state, self.editor.table, self._checked_dataset, self)
        self.retraining, self._opening = Task(self), Task(self)
        self._settings_are_an_examples = False
        self._run_origin: Origin | None = None
        self.results.exports.body.insertWidget(0, TaskBar(self.retraining))
        self.arrange(self.sidebar.cards, self.results.widget)

        self.editor.opened.connect(self._data_opened)
        self.editor.changed.connect(self._data_changed)
        self.editor.table_wanted.connect(self._show_rows)
        self.form.changed.connect(self._settings_changed)
        self.sidebar.hidden.edited.connect(self._forget_layers_file)
        self.runner.phase_changed.connect(self._refresh_results)
        self.results.log.generation_chosen.connect(self.controls.history.setValue)
        self.results.exports.retrain_asked.connect(self._retrain)
        for view in (self.results.classify, self.results.exports, self.results.compare):
            view.save_asked.connect(self.export)
        for task in (self.retraining, self._opening):
            task.failed.connect(self.show_problem)

    # Running

    def prepare(self) -> Build:
        run = NetworkRun(self._checked_dataset(), self.state.settings)
        self._run_origin = self.editor.origin
        return lambda: run

    def is_current(self, run: NetworkRun) -> bool:
        return self.state.is_current(run)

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
        return f"The best network is of generation {snapshot.kept.generation:,}" if snapshot else ""

    def show_problem(self, error: InputError) -> None:
        if error.field in ("validation_share", "test_share"):
            self.sidebar.split.toggle.setChecked(True)
        if not self.form.show_problem(error):
            self.message.show_problem(error)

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
        networks = [path for path in paths if path.suffix.lower() in _NETWORK_SUFFIXES]
        self.editor.open_files([path for path in paths if path not in networks])
        if networks:
            show_use = len(networks) == len(paths)
            self._opening.start(lambda _: list(map(_read_network, networks)), partial(self._networks_read, show_use))

    def exports(self) -> list[Export]:
        networks = [network_export(self.state, form) for form in NETWORK_FORMATS]
        return [*networks, history_export(self.state), self.results.classify.predictions, self.results.compare.export]

    def pictures(self) -> list[Any]:
        return [*self.plots(), *self.findChildren(Painting)]

    def data_words(self) -> list[str] | None:
        return origin_words(self._run_origin)

    def project_part(self) -> NetworkWork:
        state = self.state
        run = SavedNetworkRun.of(state.run) if state.run and state.snapshots else None
        networks = {name: network.saved() for name, network in state.other_networks.items()}
        return NetworkWork(state.settings, state.dataset, self.editor.draft, run, networks)

    def open_part(self, part: NetworkWork) -> None:
        state, saved = self.state, part.run
        self._opening.cancel()
        self._forget_layers_file()
        self._forget_results()
        self._settings_are_an_examples = bool(part.draft and part.draft.origin.example)
        self.editor.restore(part.draft, part.dataset)
        state.dataset = part.dataset
        state.other_networks = {name: TrainedNetwork.of(network) for name, network in part.networks.items()}
        self.form.set_settings(part.settings.changed(positive=None))  # the dataset holds it
        if saved:
            is_current = part.dataset is not None and _same_rows(saved.dataset, part.dataset)
            self._run_origin = self.editor.origin if is_current else None
            dataset = part.dataset if is_current and part.dataset else saved.dataset
            self.reopen(
                partial(_reopened, replace(saved, dataset=dataset, settings=saved.settings.changed(positive=None)))
            )

    # Following the sidebar

    def _checked_dataset(self) -> Dataset:
        dataset = self.editor.checked()
        self.form.checked()
        return dataset

    def _data_opened(self) -> None:
        """An example brings its settings and takes them away again. The user's own stay for their next file."""
        self.state.dataset = self.editor.dataset
        example = NETWORK_EXAMPLES.get((self.editor.origin and self.editor.origin.example) or "")
        if example:
            self._forget_layers_file()
            self.state.choice = KEPT
        if example or self._settings_are_an_examples:
            self.form.set_settings(NetworkSettings.of(**(example.settings if example else {})))
        self._settings_are_an_examples = example is not None
        self._forget_results()

    def _data_changed(self) -> None:
        self.state.dataset = self.editor.dataset
        if self.editor.draft and self.editor.draft.brought:
            self.sidebar.split.toggle.setChecked(True)
        self._take_layers_from_file()
        self._settings_changed()

    def _settings_changed(self) -> None:
        self.state.settings = self.form.settings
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
        self.results.compare.forget()
        self.clear_run()

    def _show_rows(self) -> None:
        self.results.bring_forward("Data")

    # Networks that do not come from the run

    def _networks_read(self, show_use: bool, files: list[tuple[str, LayersFile | None, TrainedNetwork | None]]) -> None:
        for name, layers, network in files:
            self.state.layers_file = layers or self.state.layers_file
            if network:
                self.state.use(name, network)
                if show_use:
                    self.results.bring_forward("Classify")
            self.notified.emit(f"Opened {name}")
        self._data_changed()

    def _take_layers_from_file(self) -> None:
        try:
            hidden = self.state.hidden_from_file()
        except InputError as error:
            self.sidebar.misfit.show_warning(str(error))
            return
        self.sidebar.misfit.clear()
        if hidden is not None:
            self.form.change(hidden=hidden)

    def _forget_layers_file(self) -> None:
        self.state.layers_file = None
        self.sidebar.misfit.clear()

    def _retrain(self) -> None:
        def done(network: TrainedNetwork) -> None:
            self.state.use(RETRAINED, network)
            self._refresh_results()
            self.work_changed.emit()

        if self.state.run:
            self.retraining.start(partial(retrained, self.state.run), done, "Retraining on all rows…")


def _read_network(path: Path) -> tuple[str, LayersFile | None, TrainedNetwork | None]:
    if path.suffix.lower() != ".nn":
        return path.name, None, load_network(path)
    file = read_nn(path)
    return path.name, LayersFile(path.name, file.layers), file.model and TrainedNetwork(file.model)


def _same_rows(one: Dataset, other: Dataset) -> bool:
    """A project holds each array once, so two datasets that were one share theirs."""
    return all(
        mine is theirs if isinstance(mine, np.ndarray) else mine == theirs
        for mine, theirs in zip(vars(one).values(), vars(other).values(), strict=True)
    )


def _reopened(saved: SavedNetworkRun) -> NetworkRun:
    run = saved.reopened()
    run.search.preparation()  # here, and not on the window's thread
    return run
