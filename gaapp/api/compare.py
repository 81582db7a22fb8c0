"""Compare network methods over repeated random splits."""

import math
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.api.charts import PICTURE_SUFFIXES, save_spread
from gaapp.api.network import NetworkRun
from gaapp.api.peers import check_has_sklearn, peer_figures
from gaapp.data.arrays import as_dataset
from gaapp.data.dataset import Dataset
from gaapp.data.splits import describe_split
from gaapp.data.table import ProgressCallback, unwatched
from gaapp.errors import InputError
from gaapp.network.regression import check_suits_numbers
from gaapp.network.report import figures_of
from gaapp.network.search import NetworkSearch
from gaapp.phrases import rounded
from gaapp.settings.compare import CompareSettings
from gaapp.settings.network import METHODS, NetworkSettings
from gaapp.settings.reading import TaskKind
from gaapp.settings.search import SEEDS
from gaapp.storage.sheets import write_csv
from gaapp.student import is_clear_lead

# For each task, the figures with their titles. The first is the one that methods are ranked by.
FIGURES = {
    "classification": {"balanced_accuracy": "Balanced accuracy", "accuracy": "Accuracy", "auc": "AUC"},
    "regression": {"r2": "R²", "rmse": "RMSE", "mae": "MAE"},
}
_STYLES = {"auc": ".3f", "r2": "z.3f", "seconds": ".2f", "size": ",.0f", "balanced_accuracy": ".1%", "accuracy": ".1%"}


@dataclass(frozen=True)
class Trial:
    """One method on one split's test rows. A figure that is undefined there is NaN; the other task's are None."""

    method: str
    repeat: int
    accuracy: float | None = None
    balanced_accuracy: float | None = None
    auc: float | None = None
    seconds: float = 0.0
    generations: int = 0
    r2: float | None = None
    rmse: float | None = None
    mae: float | None = None
    size: int | None = None  # in weights and biases; a forest has none


@dataclass(frozen=True)
class Comparison:
    """Every method's trials over the same splits, and what they show."""

    methods: tuple[str, ...]
    trials: tuple[Trial, ...]
    test_rows: int
    other_rows: int
    split: str = ""  # how the rows were split, in words
    task: TaskKind = "classification"

    @property
    def figures(self) -> dict[str, str]:
        """The title of each figure, with the one that ranks the methods first."""
        return FIGURES[self.task] | {"seconds": "Seconds", "size": "Weights"}

    def values(self, method: str, figure: str = "") -> np.ndarray:
        """One for each split, in the same order for every method. By default, the balanced accuracy or R²."""
        figure = figure or next(iter(self.figures))
        return np.array([getattr(trial, figure) for trial in self.trials if trial.method == method], float)

    def table(self) -> list[list[str]]:
        """A header, and each method's means, with the standard deviations of its scores."""
        rows = [[method, *(self._spelled(method, figure) for figure in self.figures)] for method in self.methods]
        return [["Method", *self.figures.values()], *rows]

    @property
    def conclusion(self) -> str:
        """Which method leads in balanced accuracy or R², and whether its lead could be chance."""
        best, *others = sorted(self.methods, key=lambda method: -self.values(method).mean())
        score = "R²" if self.task == "regression" else "balanced accuracy"
        if not others:
            return f"The spread shows how much the result of {best} depends on the split."
        overlap = self.test_rows / self.other_rows
        if close := [other for other in others if not is_clear_lead(self.values(best) - self.values(other), overlap)]:
            return f"{best} has the best mean {score}, but its lead over {', '.join(close)} could be chance."
        return f"{best} has the best {score}, by more than chance would explain."

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Every trial as .csv, or the plot of their spread as .png or .svg."""
        check_comparison_suffix(path)
        if Path(path).suffix.lower() == ".csv":
            records = self.records()
            write_csv(path, list(records[0]), (list(record.values()) for record in records), overwrite)
        elif self.task == "regression":
            save_spread(path, "R² on test rows", {method: self.values(method) for method in self.methods}, overwrite)
        else:
            spreads = {method: 100 * self.values(method) for method in self.methods}
            save_spread(path, "Balanced accuracy on test rows, %", spreads, overwrite)

    def records(self) -> list[dict[str, Any]]:
        """Each trial's fields, without those that none has."""
        records = [vars(trial) for trial in self.trials]
        names = [name for name in records[0] if any(record[name] is not None for record in records)]
        return [{name: record[name] for name in names} for record in records]

    def _spelled(self, method: str, figure: str) -> str:
        values = self.values(method, figure)
        if np.isnan(values).any():
            return "" if figure == "size" else "undefined"
        mean, deviation = values.mean(), values.std(ddof=1)
        if (style := _STYLES.get(figure)) is None:
            return f"{rounded(mean)} ± {rounded(deviation, 2)}"
        return f"{mean:{style}}" if figure in ("seconds", "size") else f"{mean:{style}} ± {deviation:{style}}"


def compare_methods(
    X: Any,
    y: Any = None,
    *,
    task: TaskKind | None = None,
    progress: ProgressCallback = unwatched,
    **settings: Any,
) -> Comparison:
    """Train each of `methods` on `repeats` splits, on all cores or on a Dask `cluster`.

    Other keywords are network settings for every method. `progress` gets the share done, and may raise to cancel.
    """
    from gaapp.api.parallel import run_jobs  # joblib is slow to load

    is_default = "methods" not in settings
    plan = CompareSettings.of(**{name: settings.pop(name) for name in CompareSettings.described() if name in settings})
    dataset, shared = as_dataset(X, y, task), NetworkSettings.of(**settings)
    methods = tuple(method for method in plan.methods if dataset.classes or not is_default or method != "classic")
    for method in methods:
        if not dataset.classes:
            check_suits_numbers(_settings_for(method, settings), dataset.label)
        if method not in (*METHODS, "linear"):
            check_has_sklearn(method)
    seeds, test_rows = [(shared.seed + repeat) % SEEDS for repeat in range(plan.repeats)], 0
    for seed in seeds:
        split = NetworkSearch(dataset, shared.changed(seed=seed)).split
        test_rows += len(split.test)
        if len(np.unique(dataset.targets[split.test])) < 2:
            cause = "methods are compared on test rows, and " + (
                "fewer than two classes have any" if dataset.classes else "those have fewer than two values"
            )
            raise InputError(cause, "test_share", "Raise it, or add rows that are not related", field="test_share")
    jobs = [
        (method, _settings_for(method, settings | {"seed": seed}), repeat)
        for repeat, seed in enumerate(seeds)
        for method in methods
    ]
    trials = run_jobs(partial(_trial, dataset), jobs, shared.workers, plan.cluster, progress)
    test_rows //= len(seeds)
    how = describe_split(dataset, split)
    return Comparison(methods, tuple(trials), test_rows, len(dataset) - test_rows, how, dataset.task)


def check_comparison_suffix(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".csv", *PICTURE_SUFFIXES):
        raise InputError("the result cannot be saved in this format", str(path), "Use .csv, .png or .svg")


def _settings_for(method: str, settings: dict[str, Any]) -> NetworkSettings:
    """A budget of weights binds `grow` alone. A yardstick takes its split and scaling from `hybrid`'s settings."""
    own: dict[str, Any] = {"method": method} if method in METHODS else {"method": "hybrid", "batch": None}
    return NetworkSettings.of(**settings | own | ({} if method == "grow" else {"max_size": None}))


def _trial(dataset: Dataset, method: str, settings: NetworkSettings, repeat: int) -> Trial:
    run, start = NetworkRun(dataset, settings.changed(workers=1)), time.perf_counter()
    if method in (*METHODS, "linear"):
        model = run.search.linear if method == "linear" else run.finish().result().model
        size, rows = model.network.size, run.split.test
        figures = vars(figures_of(model, model.logits(dataset.values, rows), dataset.targets[rows]))
    else:
        size, figures = None, peer_figures(method, run.search)
    scores = {name: math.nan if figures[name] is None else float(figures[name]) for name in FIGURES[dataset.task]}
    seconds, generations = run.progress.seconds or time.perf_counter() - start, run.progress.generation
    return Trial(method, repeat + 1, seconds=seconds, generations=generations, size=size, **scores)
