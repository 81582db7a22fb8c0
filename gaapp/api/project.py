"""Projects: both tabs' data, settings, histories and populations, so that a run can go on."""

from dataclasses import dataclass
from pathlib import Path

from gaapp.api.formula import FormulaProgress, FormulaRun
from gaapp.api.network import NetworkProgress, NetworkRun
from gaapp.api.origin import Origin
from gaapp.data.dataset import Dataset
from gaapp.errors import InputError
from gaapp.formula.pairs import Pairs
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.network import NetworkSettings
from gaapp.storage.archive import read_archive, write_archive
from gaapp.storage.documents import Format

SUFFIX = ".gaapp"


@dataclass(frozen=True, eq=False)
class SavedNetworkRun:
    dataset: Dataset
    settings: NetworkSettings
    progress: NetworkProgress

    @classmethod
    def of(cls, run: NetworkRun) -> "SavedNetworkRun":
        return cls(run.dataset, run.settings, run.progress)

    def reopened(self) -> NetworkRun:
        return NetworkRun(self.dataset, self.settings, self.progress)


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
    """The run has its own data and settings, since these may have been edited after it began."""

    settings: NetworkSettings
    dataset: Dataset | None = None
    origin: Origin | None = None
    run: SavedNetworkRun | None = None


@dataclass(frozen=True, eq=False)
class FormulaWork:
    """`names` are the inputs' and then the output's. `columns` hold the cells as typed, faults included.

    A project that was not made in the window has no cells: its pairs are those of its run.
    """

    settings: FormulaSettings
    names: tuple[str, ...] = ()
    columns: tuple[tuple[str, ...], ...] = ()
    run: SavedFormulaRun | None = None


@dataclass(frozen=True, eq=False)
class Project:
    network: NetworkWork | None = None
    formula: FormulaWork | None = None
    front_tab: str = "network"

    @classmethod
    def of(cls, *runs: NetworkRun | FormulaRun) -> "Project":
        """A project that holds a network run, a formula run, or one of each."""
        network = formula = None
        for run in runs:
            if isinstance(run, NetworkRun) and network is None:
                network = NetworkWork(run.settings, run.dataset, run=SavedNetworkRun.of(run))
            elif isinstance(run, FormulaRun) and formula is None:
                formula = FormulaWork(run.settings, run=SavedFormulaRun.of(run))
            else:
                raise InputError("a project holds one run of evolve_network and one of evolve_formula at most")
        return cls(network, formula, "network" if network else "formula")

    def network_run(self) -> NetworkRun:
        """The run where it stopped. Call its `resume`, and iterate, to go on."""
        if not (self.network and self.network.run):
            raise InputError("this project holds no network run")
        return self.network.run.reopened()

    def formula_run(self) -> FormulaRun:
        if not (self.formula and self.formula.run):
            raise InputError("this project holds no formula run")
        return self.formula.run.reopened()

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        write_archive(path, _FORMAT, self, overwrite)


_FORMAT = Format("project", 1, Project)


def load_project(path: str | Path) -> Project:
    return read_archive(path, _FORMAT)


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX
