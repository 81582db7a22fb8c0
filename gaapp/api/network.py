"""Train a network, watch one evolve, or open a saved one."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.api.data import load_dataset
from gaapp.api.network_result import TrainedNetwork
from gaapp.data.arrays import as_dataset
from gaapp.data.dataset import Dataset
from gaapp.data.preparation import Preparation
from gaapp.data.splits import Split
from gaapp.errors import InputError
from gaapp.evolution.census import Individual
from gaapp.evolution.run import Progress, Run, Stop
from gaapp.network.graph import Graph
from gaapp.network.limits import check_fits_in_memory, check_max_size, history_capacity
from gaapp.network.model import Model, Network
from gaapp.network.regression import check_suits_numbers
from gaapp.network.report import PART_TITLES, Report
from gaapp.network.search import NetworkSearch, NetworkState, planned_shape
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.phrases import spelled_layers
from gaapp.settings.network import NetworkSettings
from gaapp.settings.reading import TaskKind
from gaapp.storage.networks import SavedNetwork, read_network
from gaapp.storage.nn_file import read_nn

NetworkProgress = Progress[NetworkState, NetworkSnapshot]

_MOVED_THRESHOLD = "The threshold was moved after training. If the test rows chose it, they flatter it a little."


class NetworkRun(Run[NetworkState, NetworkSnapshot]):
    """A search for a network: an iterator of one snapshot a generation. `result()` is the best network so far."""

    search: NetworkSearch

    def __init__(
        self,
        dataset: Dataset,
        settings: NetworkSettings,
        progress: NetworkProgress | None = None,
        split: Split | None = None,
        preparation: Preparation | None = None,
    ) -> None:
        dataset.check_trainable()
        self.dataset = dataset if settings.positive is None else dataset.with_positive(settings.positive)
        self.settings = settings
        if not dataset.classes:
            check_suits_numbers(settings, dataset.label)
        shape = planned_shape(dataset, settings)
        check_fits_in_memory(shape, settings, len(dataset))
        check_max_size(shape, settings)
        search = NetworkSearch(self.dataset, settings, split, preparation)
        super().__init__(search, settings, progress, history_capacity(shape, settings))

    @property
    def split(self) -> Split:
        return self.search.split

    @property
    def judging_rows(self) -> tuple[str, np.ndarray]:
        """The fairest rows that there are to judge a network on, and the name of their part."""
        parts = ((title, getattr(self.split, name)) for name, title in reversed(PART_TITLES.items()))
        return next(part for part in parts if len(part[1]))

    def result(self, last: bool = False) -> TrainedNetwork:
        """The best network on the validation rows, or the fittest of the last generation."""
        progress = self.progress
        if not progress.generation:
            raise InputError("there is no network before the first generation", remedy="Let the run go on")
        return self._trained(progress.history.snapshots[-1], not last, progress.stop)

    def network_at(self, snapshot: NetworkSnapshot, kept: bool = False) -> TrainedNetwork:
        """That generation's fittest network, or the one that was being kept then."""
        return self._trained(snapshot, kept, None)

    def front_at(self, snapshot: NetworkSnapshot) -> tuple[TrainedNetwork, ...]:
        """The network of each member of `snapshot.front`."""
        return tuple(self.network_of(individual, snapshot) for individual in snapshot.front)

    def network_of(self, individual: Individual, snapshot: NetworkSnapshot) -> TrainedNetwork:
        """One of a generation's networks. Only the one that was kept has validation figures."""
        calibration = snapshot.kept.network.calibration if snapshot.front else None  # grown ones share a teacher's
        model = self._model(replace(individual.genome, calibration=calibration))
        report = partial(_report, self.search, model, None)
        return TrainedNetwork(model, self.settings, report, individual.generation, snapshot.generation)

    def with_threshold(self, network: TrainedNetwork, threshold: float) -> TrainedNetwork:
        """One of this run's networks for two classes, with another threshold and the report that goes with it."""
        if network.model.positive is None:
            raise InputError("only a network for two classes has a threshold", "threshold", field="threshold")
        settings = (network.settings or self.settings).changed(threshold=threshold)
        model = replace(network.model, threshold=threshold)

        def report() -> Report:
            validated = None if settings.learns_from_validation_rows else model
            linear = replace(self.search.linear, threshold=threshold) if len(self.split.test) else None
            found = Report.of(model, self.dataset, self.split, validated, linear)
            return replace(found, notes=(*found.notes, _MOVED_THRESHOLD))

        return TrainedNetwork(model, settings, report, network.generation, network.generations, network.stop)

    def on_all_rows(self, **changes: Any) -> "NetworkRun":
        """A new run, with any `changes` to its settings, that learns from every row and so has none to be tested on."""
        settings = self.settings.changed(**changes | {"test_share": 0})
        if not settings.learns_from_validation_rows:  # with no validation rows, this run says how long to go on
            generations = changes.get("generations", self.progress.generation or settings.generations)
            settings = settings.changed(validation_share=0, generations=generations)
        return NetworkRun(replace(self.dataset, parts=None), settings)

    def history_table(self) -> tuple[list[str], list[list[Any]]]:
        """A header and a row for each generation that the history holds."""
        rows = [snapshot.figures(self.dataset.classes) for snapshot in self.progress.history.snapshots]
        return list(rows[0]) if rows else [], [list(row.values()) for row in rows]

    def _model(self, network: Network | Graph) -> Model:
        if not np.isfinite(network.weights).all():
            raise InputError("the weights of this network have overflowed", remedy="Scale the inputs, and train again")
        return self.search.model(network)

    def _trained(self, snapshot: NetworkSnapshot, kept: bool, stop: Stop | None) -> TrainedNetwork:
        model = self._model(snapshot.kept.network if kept else snapshot.fittest)
        validated = None if self.settings.learns_from_validation_rows else model
        if kept and snapshot.kept.unseen:
            validated = self.search.model(snapshot.kept.unseen)
        report = partial(_report, self.search, model, validated)
        generation = snapshot.kept.generation if kept else snapshot.generation
        return TrainedNetwork(
            model, self.settings, report, generation, snapshot.generation, stop, partial(self.front_at, snapshot)
        )


def _report(search: NetworkSearch, model: Model, validated: Model | None) -> Report:
    linear = search.linear if len(search.split.test) else None
    report = Report.of(model, search.dataset, search.split, validated, linear)
    if search.settings.method == "grow" and search.settings.hidden is not None:
        note = "grow chooses its own layers, so the hidden layers that were set had no effect."
        return replace(report, notes=(*report.notes, note))
    return report


def evolve_network(X: Any, y: Any = None, *, task: TaskKind | None = None, **settings: Any) -> NetworkRun:
    """A run that has not begun. `X` and `y` are arrays, lists or frames, or `X` is a dataset.

    `X` may also be a frame or a file that holds the labels; `y` then names their column, unless it can be guessed.
    `task` is "classification" or "regression", and is chosen from the labels unless it is given.
    The other keywords are those of `NetworkSettings`. No rows are set aside for testing unless `test_share` is given.
    """
    checked = NetworkSettings.of(**{"test_share": 0} | settings)
    if isinstance(X, str | os.PathLike):
        return NetworkRun(load_dataset(X, label=y, task=task), checked)
    dataset = as_dataset(X, y, task)
    if dataset is not X and (dataset.values is X or not dataset.values.flags.owndata):
        dataset = replace(dataset, values=dataset.values.copy())  # the report reads them later, when X may have changed
    return NetworkRun(dataset, checked)


def train_network(X: Any, y: Any = None, **settings: Any) -> TrainedNetwork:
    """Run `evolve_network` to its end, and return the best network."""
    return evolve_network(X, y, **settings).finish().result()


def load_network(path: str | Path, threshold: float | None = None, energy: bool = False) -> TrainedNetwork:
    """Open a `.json` or `.nn` file. A `.nn` file holds neither a threshold nor energy scaling, so give those here."""
    saved = read_network(path)
    if energy and (scaling := saved.model.preparation.scaling) != "energy":
        if saved.settings:
            raise InputError(f"this network was trained with {scaling} scaling, not energy", str(path))
        saved = SavedNetwork(replace(saved.model, preparation=replace(saved.model.preparation, scaling="energy")))
    if threshold is not None and threshold != saved.model.threshold:  # the saved report no longer holds
        if saved.model.positive is None:
            job = "predicts a number" if saved.model.scale else f"has {len(saved.model.classes):,} classes"
            raise InputError(f"this network {job}, so it has no threshold", "threshold", "Leave it out")
        settings = (saved.settings or NetworkSettings.of()).changed(threshold=threshold)
        model = replace(saved.model, threshold=settings.threshold or threshold)
        saved = replace(saved, model=model, settings=saved.settings and settings, report=None)
    return TrainedNetwork.of(saved)


def hidden_layers_of(path: str | Path, dataset: Dataset | None = None) -> tuple[int, ...]:
    """The `hidden` setting that a `.nn` file describes, trained or not. Its ends must fit `dataset`."""
    return fitting_hidden(read_nn(path).layers, dataset, str(path))


def fitting_hidden(layers: tuple[int, ...], dataset: Dataset | None, place: str) -> tuple[int, ...]:
    """The hidden ones of `layers`, if the first and the last fit `dataset`."""
    if dataset is not None:
        inputs, *_, outputs = planned_shape(dataset, NetworkSettings.of()).layers
        remedy = f"Make its layers {spelled_layers((inputs, *layers[1:-1], outputs))}, or use other data"
        if layers[0] != inputs:
            raise InputError(f"the network takes {layers[0]} inputs, but the data has {inputs}", place, remedy)
        if layers[-1] != outputs:
            needs = f"{len(dataset.classes)} classes need" if dataset.classes else "a number needs"
            raise InputError(f"the network's output layer has size {layers[-1]}, but {needs} {outputs}", place, remedy)
    try:
        NetworkSettings.of(hidden=layers[1:-1])
    except InputError as error:
        raise InputError(f"its hidden layers are past a limit ({error.cause})", place) from None
    return layers[1:-1]
