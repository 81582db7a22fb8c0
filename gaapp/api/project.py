"""Projects: both tabs' data, settings, histories and populations, so that a run can go on."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import cast

import numpy as np

from gaapp.api.compare import Comparison
from gaapp.api.draft import Draft
from gaapp.api.experiment import Experiment
from gaapp.api.formula import FormulaProgress, FormulaRun, FoundFormula, judge_guess
from gaapp.api.network import NetworkProgress, NetworkRun, TrainedNetwork
from gaapp.api.sheet import Sheet, read_sheet
from gaapp.data.cells import Cells
from gaapp.data.dataset import Dataset
from gaapp.data.preparation import Preparation
from gaapp.data.splits import Split
from gaapp.errors import InputError
from gaapp.formula.pairs import Pairs
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.network import NetworkSettings
from gaapp.storage.archive import read_archive, write_archive
from gaapp.storage.documents import Format
from gaapp.storage.networks import SavedNetwork

SUFFIX = ".gaapp"


@dataclass(frozen=True, eq=False)
class SavedNetworkRun:
    """A run with the split and the preparation that it used, which a later release might choose otherwise."""

    dataset: Dataset
    settings: NetworkSettings
    progress: NetworkProgress
    split: Split | None = None
    preparation: Preparation | None = None

    @classmethod
    def of(cls, run: NetworkRun) -> "SavedNetworkRun":
        progress = run.progress
        used = (run.split, run.search.preparation()) if progress.generation else ()
        return cls(run.dataset, run.settings, progress, *used)

    def reopened(self) -> NetworkRun:
        return NetworkRun(self.dataset, self.settings, self.progress, self.split, self.preparation)


@dataclass(frozen=True, eq=False)
class SavedFormulaRun:
    pairs: Pairs
    settings: FormulaSettings
    progress: FormulaProgress

    @classmethod
    def of(cls, run: FormulaRun) -> "SavedFormulaRun":
        return cls(run.pairs, run.settings, run.progress)

    def reopened(self) -> FormulaRun:
        return FormulaRun(self.pairs, self.settings, self.progress)


@dataclass(frozen=True, eq=False)
class NetworkWork:
    """The Network tab. Its run has its own data and settings, since the tab's may have been edited after it began."""

    settings: NetworkSettings
    dataset: Dataset | None = None
    draft: Draft | None = None  # the table as it was read or edited, with its left-out columns and faulty cells
    run: SavedNetworkRun | None = None
    networks: dict[str, SavedNetwork] = field(default_factory=dict)  # retrained, or opened from files
    comparison: Comparison | None = None
    comparison_is_current: bool = False  # whether it was made from these data and settings
    experiment: Experiment | None = None

    def run_to_show(self) -> SavedNetworkRun | None:
        """The run, which shares this dataset again if it was up to date when it was saved."""
        if self.run is None:
            return None
        dataset = self.dataset if self.dataset and _were_one(self.dataset, self.run.dataset) else self.run.dataset
        return replace(self.run, dataset=dataset, settings=self.run.settings.changed(positive=None))


@dataclass(frozen=True, eq=False)
class FormulaWork:
    """The Formula tab: its grid's `columns`, faults included, their `names`, and which is the `output`.

    A project that was not made in the window has no cells: its pairs are those of its run.
    """

    settings: FormulaSettings
    names: tuple[str, ...] = ()
    columns: tuple[Cells, ...] = ()
    run: SavedFormulaRun | None = None
    output: int = 1
    experiment: Experiment | None = None


@dataclass(frozen=True, eq=False)
class Project:
    network: NetworkWork | None = None
    formula: FormulaWork | None = None
    front_tab: str = "network"

    @classmethod
    def of(cls, *runs: NetworkRun | FormulaRun) -> "Project":
        """A project that holds a network run, a formula run, or one of each."""
        if len({type(run) for run in runs} & {NetworkRun, FormulaRun}) != len(runs):
            raise InputError("a project holds one run of evolve_network and one of evolve_formula at most")
        project = reduce(cls.with_run, runs, cls())
        return replace(project, front_tab="network" if project.network else "formula")

    def with_run(self, run: NetworkRun | FormulaRun) -> "Project":
        """The same project with this run in its tab, and that tab in front."""
        if isinstance(run, NetworkRun):
            network = replace(self.network or NetworkWork(run.settings, run.dataset), run=SavedNetworkRun.of(run))
            return replace(self, network=network, front_tab="network")
        formula = replace(self.formula or FormulaWork(run.settings), run=SavedFormulaRun.of(run))
        return replace(self, formula=formula, front_tab="formula")

    def network_run(self) -> NetworkRun:
        """The run where it stopped. Call its `resume`, and iterate, to go on."""
        return cast(NetworkRun, self.run("network"))

    def formula_run(self) -> FormulaRun:
        return cast(FormulaRun, self.run("formula"))

    def run(self, tab: str | None = None) -> NetworkRun | FormulaRun:
        """The run of that tab. By default the only one, or of two, the one that was in front."""
        held = self._runs()
        tab = tab or (min(held) if len(held) == 1 else self.front_tab)
        if tab not in held:
            raise InputError(f"this project holds no {tab} run")
        run = held[tab].reopened()
        run.project = self
        return run

    def has_run(self, tab: str | None = None) -> bool:
        return tab in self._runs() if tab else bool(self._runs())

    def result(self, tab: str | None = None) -> TrainedNetwork | FoundFormula:
        """The result of `run`. With no run, it is what the tab shows: the user's formula, fitted, or a lone network."""
        if self.has_run(tab):
            return self.run(tab).result()
        held: dict[str, Callable[[], TrainedNetwork | FoundFormula]] = {}
        if self.network and len(self.network.networks) == 1:
            held["network"] = partial(TrainedNetwork.of, *self.network.networks.values())
        if (work := self.formula) and (guess := work.settings.guess) and work.columns:
            sheet = Sheet(work.names, work.columns, work.output)
            held["formula"] = lambda: judge_guess(guess, read_sheet(sheet).sound_pairs(), work.settings)
        if (tab := tab or (min(held) if len(held) == 1 else self.front_tab)) not in held:
            raise InputError(f"this project holds no {tab} run", remedy="Open it, press Start, and save it again")
        return held[tab]()

    def _runs(self) -> dict[str, SavedNetworkRun | SavedFormulaRun]:
        return {name: work.run for name in ("network", "formula") if (work := getattr(self, name)) and work.run}

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        write_archive(path, _FORMAT, self, overwrite)


_FORMAT = Format("project", Project)


def load_project(path: str | Path) -> Project:
    return read_archive(path, _FORMAT)


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def _were_one(first: object, second: object) -> bool:
    """Whether two are the same data. A project holds each array once, so cells need no comparing."""
    if is_dataclass(first) and type(first) is type(second):
        return all(_were_one(getattr(first, part.name), getattr(second, part.name)) for part in fields(first))
    return first is second if np.ndarray in (type(first), type(second)) else first == second
