"""Evolve a neural network or a formula from your own data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from gaapp.api.compare import compare_methods as compare_methods
    from gaapp.api.data import Dataset as Dataset
    from gaapp.api.data import load_dataset as load_dataset
    from gaapp.api.experiment import run_experiment as run_experiment
    from gaapp.api.formula import MODELS as MODELS
    from gaapp.api.formula import FoundFormula as FoundFormula
    from gaapp.api.formula import evolve_formula as evolve_formula
    from gaapp.api.formula import find_formula as find_formula
    from gaapp.api.formula import fit_formula as fit_formula
    from gaapp.api.formula import load_formula as load_formula
    from gaapp.api.network import TrainedNetwork as TrainedNetwork
    from gaapp.api.network import evolve_network as evolve_network
    from gaapp.api.network import load_network as load_network
    from gaapp.api.network import train_network as train_network
    from gaapp.api.project import Project as Project
    from gaapp.api.project import load_project as load_project
    from gaapp.api.saving import save_run as save_run
    from gaapp.errors import InputError as InputError

# Each name loads when first used, so that `gaapp --help` and the window start at once.
_HOMES = {
    "Dataset": "gaapp.api.data",
    "load_dataset": "gaapp.api.data",
    "TrainedNetwork": "gaapp.api.network",
    "evolve_network": "gaapp.api.network",
    "load_network": "gaapp.api.network",
    "train_network": "gaapp.api.network",
    "FoundFormula": "gaapp.api.formula",
    "evolve_formula": "gaapp.api.formula",
    "find_formula": "gaapp.api.formula",
    "fit_formula": "gaapp.api.formula",
    "MODELS": "gaapp.api.formula",
    "load_formula": "gaapp.api.formula",
    "compare_methods": "gaapp.api.compare",
    "run_experiment": "gaapp.api.experiment",
    "Project": "gaapp.api.project",
    "load_project": "gaapp.api.project",
    "save_run": "gaapp.api.saving",
    "InputError": "gaapp.errors",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gaapp' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
