"""All that the tab shows, with no Qt in it. The widgets only mirror this."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gaapp.api.network import NetworkProgress, NetworkRun, TrainedNetwork, fitting_hidden, load_network, planned_shape
from gaapp.data.dataset import Dataset, Label
from gaapp.errors import InputError
from gaapp.evolution.census import Individual
from gaapp.network.forward import Shape
from gaapp.network.graph import BIAS, Graph
from gaapp.network.model import EVEN_THRESHOLD, Network
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.settings.network import NetworkSettings
from gaapp.storage.nn_file import read_nn

KEPT = "Best so far"
FITTEST = "Fittest organism"
PICKED = "Your pick"  # from the population or the front, or with a threshold of its own
RETRAINED = "Retrained on all rows"
NETWORK_SUFFIXES = (".nn", ".json")


@dataclass(frozen=True)
class NetworkFile:
    """A dropped `.nn` or `.json` file. It may arrive before the data that it is meant for."""

    name: str
    network: TrainedNetwork | None  # None in an untrained file
    layers: tuple[int, ...] = ()  # to fill in the editor with

    @classmethod
    def read(cls, path: Path) -> "NetworkFile":
        if path.suffix.lower() != ".nn":
            return cls(path.name, load_network(path))
        file = read_nn(path)
        return cls(path.name, TrainedNetwork(file.model) if file.model else None, file.layers)


@dataclass
class NetworkTabState:
    settings: NetworkSettings = field(default_factory=NetworkSettings.of)
    dataset: Dataset | None = None
    layers_file: NetworkFile | None = None
    run: NetworkRun | None = None
    data_name: str = ""  # of the user's data that the run was made from
    progress: NetworkProgress | None = None
    snapshot: NetworkSnapshot | None = None  # the generation on show
    running: bool = False
    other_networks: dict[str, TrainedNetwork] = field(default_factory=dict)  # picked, retrained or opened from a file
    choice: str = KEPT  # one of `choices`
    picked: tuple[int, Network | Graph] | None = None  # the id of the last individual picked, and its network

    @property
    def planned_shape(self) -> Shape | None:
        return None if self.dataset is None else planned_shape(self.dataset, self.settings)

    @property
    def layers_changed(self) -> bool:
        """Whether the next run's networks will be laid out otherwise than this run's."""
        return self.run is not None and planned_shape(self.run.dataset, self.run.settings) != self.planned_shape

    @property
    def snapshots(self) -> tuple[NetworkSnapshot, ...]:
        return self.progress.history.snapshots if self.progress else ()

    @property
    def browsing(self) -> bool:
        """Whether an earlier generation is on show."""
        return bool(self.snapshot and self.snapshots) and self.snapshot is not self.snapshots[-1]

    @property
    def choices(self) -> list[str]:
        return [KEPT, FITTEST, *self.other_networks]

    @property
    def run_has_classes(self) -> bool:
        """Of the run's data or, before there is a run, of the data that is loaded."""
        dataset = self.run.dataset if self.run else self.dataset
        return dataset is None or bool(dataset.classes)

    @property
    def use_title(self) -> str:
        """Of the page that tries the network on new rows."""
        model = self.other_networks[self.choice].model if not self.follows_run else None
        return "Classify" if (model.classes if model else self.run_has_classes) else "Predict"

    @property
    def comes_from_run(self) -> bool:
        """Whether the network on show goes with the run's rows."""
        return self.follows_run or self.choice in (PICKED, RETRAINED)

    @property
    def follows_run(self) -> bool:
        return self.choice not in self.other_networks

    @property
    def network(self) -> TrainedNetwork | None:
        """The one that is drawn, reported on, used and exported."""
        if not self.follows_run:
            return self.other_networks[self.choice]
        if not (self.run and self.progress and self.snapshot):
            return None
        try:
            if self.progress.stop and self.run.progress is self.progress and not self.browsing:
                return self.run.result(last=self.choice == FITTEST)
            return self.run.network_at(self.snapshot, kept=self.choice == KEPT)
        except InputError:  # its weights have overflowed; the run's result says so
            return None

    def take_settings(self, settings: NetworkSettings) -> None:
        """Take new settings. A `.nn` file holds no threshold, so its network follows the one that is set."""
        self.settings, threshold = settings, settings.threshold or EVEN_THRESHOLD
        for name, network in self.other_networks.items():
            if network.settings is None and network.model.threshold != threshold:
                self.other_networks[name] = TrainedNetwork(replace(network.model, threshold=threshold))

    def begin(self, run: NetworkRun | None) -> None:
        """What was picked or retrained belongs to the run before. A network from a file stays."""
        if self.run:
            self.other_networks.pop(PICKED, None)
            self.other_networks.pop(RETRAINED, None)
        self.run, self.progress, self.snapshot = run, None, None
        if self.choice in (PICKED, RETRAINED) or (run and not self.follows_run):
            self.choice = KEPT

    def use(self, name: str, network: TrainedNetwork) -> None:
        self.other_networks[name] = network
        self.choice = name

    @property
    def grows(self) -> bool:
        """Whether the run, or else the next one, has a front."""
        return (self.run.settings if self.run else self.settings).method == "grow"

    @property
    def answer_on_front(self) -> int | None:
        """The place of the run's own choice in the front on show."""
        return self._place_of(self.snapshot.kept.network) if self.snapshot else None

    @property
    def place_on_front(self) -> int | None:
        """The place of the network on show, if it is on the front."""
        if self.choice == PICKED:
            return self._place_of(self.other_networks[PICKED].model.network)
        return self.answer_on_front if self.follows_run else None

    @property
    def picked_id(self) -> int | None:
        """Of the individual that the user has put on show."""
        if self.choice != PICKED:
            return None
        if self.picked and self.picked[1] is self.other_networks[PICKED].model.network:
            return self.picked[0]
        return self.snapshot.front[place].id if self.snapshot and (place := self.place_on_front) is not None else None

    def pick(self, individual: Individual) -> None:
        if not (self.run and self.snapshot):
            return
        if self.snapshot.census and individual.id == self.snapshot.census.winner:
            self.choice = KEPT
            return
        with suppress(InputError):  # its weights have overflowed
            self.use(PICKED, network := self.run.network_of(individual, self.snapshot))
            self.picked = individual.id, network.model.network

    def move_threshold(self, threshold: float) -> None:
        if self.run and (network := self.network):
            self.use(PICKED, self.run.with_threshold(network, threshold))

    def picked_settings(self) -> dict[str, Any]:
        """The changes to the run's settings that ask for a network like the one that is picked."""
        if self.choice != PICKED or not (settings := (network := self.other_networks[PICKED]).settings):
            return {}
        is_other_size = self.grows and self.place_on_front != self.answer_on_front
        return {"threshold": settings.threshold} | ({"max_size": network.size} if is_other_size else {})

    def _place_of(self, network: Network | Graph) -> int | None:
        """The member of the front that is nearest in size, of those with the same connections."""
        if not (self.snapshot and isinstance(network, Graph)):
            return None
        front, wanted = self.snapshot.front, _connections(network)
        alike = (place for place, one in enumerate(front) if _connections(one.genome) == wanted)
        return min(alike, key=lambda place: abs(front[place].size - network.size), default=None)

    def hidden_from_file(self) -> tuple[int, ...] | None:
        """Raises `InputError` if the file's layers do not fit the data."""
        file = self.layers_file
        return fitting_hidden(file.layers, self.dataset, file.name) if file else None


def _connections(graph: Graph) -> list[tuple[int, int]]:
    """Without the biases, which calibration may add or remove."""
    return [pair for pair in zip(graph.senders.tolist(), graph.receivers.tolist(), strict=True) if pair[0] != BIAS]


def goes_by_error(settings: NetworkSettings) -> bool:
    """Whether fitness is one over the error."""
    return settings.method == "classic" or (settings.method != "grow" and settings.metric == "1/mse")


def class_names(classes: tuple[Label, ...]) -> tuple[str, ...]:
    return tuple(map(str, classes))
