"""Experiments: one setting at a few values, each over the same seeds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gaapp.api.charts import save_bands
from gaapp.api.compare import check_comparison_suffix
from gaapp.api.formula import FormulaRun
from gaapp.api.network import NetworkRun
from gaapp.data.dataset import Dataset
from gaapp.data.table import ProgressCallback, unwatched
from gaapp.errors import InputError
from gaapp.evolution.history import History
from gaapp.evolution.run import Stop
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import FormulaSnapshot
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.phrases import listed, rounded
from gaapp.settings.compare import ExperimentSettings
from gaapp.settings.search import SEEDS, SearchSettings
from gaapp.settings.variants import variants
from gaapp.settings.words import setting_words
from gaapp.storage.sheets import write_csv
from gaapp.student import FEWEST_PAIRS, is_clear_lead

LOGARITHMIC = ("Error", "Best fitness", "Mean fitness")
_LOWER_IS_BETTER = ("Error", "Size")
_MOST_GENERATIONS_KEPT = 256


class Band(NamedTuple):
    """The median of several runs by generation, and their quartiles."""

    generations: np.ndarray
    median: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class LearningCurves:
    """One run's figures by generation, of which a long run keeps evenly spaced ones and the last."""

    value: str
    seed: int
    generations: np.ndarray
    figures: dict[str, np.ndarray]
    seconds: float
    stop: Stop | None


@dataclass(frozen=True, eq=False)
class Experiment:
    """The runs of each value of one setting, and what they show."""

    setting: str
    label: str  # of the setting
    runs: tuple[LearningCurves, ...]
    conditions: str = ""  # the other settings that are not at their defaults, in words
    on_earlier_data: bool = False  # whether its tab's data has been edited since

    @property
    def values(self) -> list[str]:
        return list(dict.fromkeys(run.value for run in self.runs))

    @property
    def figures(self) -> list[str]:
        """The names of the figures, with the one that ranks the values first."""
        return list(self.runs[0].figures)

    @property
    def description(self) -> str:
        seeds = len(self.runs) // len(self.values)
        return f"Medians over {seeds:,} seeds" + (f", with {self.conditions}." if self.conditions else ".")

    def name(self, value: str) -> str:
        """The setting with that value, in words."""
        return f"{self.label.lower().replace(',', '')} {value}"

    def bands(self, figure: str = "") -> dict[str, Band]:
        """Each value's median and quartiles by generation. A run that has ended keeps its last figure."""
        bands = {}
        for value in self.values:
            runs = self._runs_of(value)
            generations = np.unique(np.concatenate([run.generations for run in runs]))
            curves = [
                run.figures[figure or self.figures[0]][np.searchsorted(run.generations, generations, "right") - 1]
                for run in runs
            ]
            bands[value] = Band(generations, *np.quantile(curves, (0.5, 0.25, 0.75), axis=0))
        return bands

    def table(self) -> list[list[str]]:
        """A header, and for each value the medians at the end of its runs."""
        rows = []
        for value in self.values:
            runs = self._runs_of(value)
            ends = [[*(curve[-1] for curve in run.figures.values()), run.generations[-1], run.seconds] for run in runs]
            rows.append([value, *("" if np.isnan(end) else rounded(end) for end in np.median(ends, axis=0))])
            if self._seeks_a_match:
                rows[-1].append(f"{sum(run.stop is Stop.MATCH for run in runs):,} of {len(runs):,}")
        return [[self.label, *self.figures, "Generations", "Seconds", *["Matches"] * self._seeks_a_match], *rows]

    @property
    def conclusion(self) -> str:
        """Which value does best, and whether its lead could be chance: a paired t-test at 5% on the runs' ranks."""
        if any(np.isnan(run.figures[self.figures[0]][-1]) for run in self.runs):
            return "Only validation rows can judge between these values, and some runs had no score on them."
        ranks, bands, sign = self._ranks(), self.bands(), -1 if self.figures[0] in _LOWER_IS_BETTER else 1
        best, *others = sorted(ranks, key=lambda value: (-sign * bands[value].median[-1], -ranks[value].mean()))
        has_enough = len(ranks[best]) >= FEWEST_PAIRS
        clear = [other for other in others if has_enough and is_clear_lead(ranks[best] - ranks[other])]
        by = f"By {self.figures[0][0].lower()}{self.figures[0][1:]} and how soon it was reached"
        if not any((ranks[best] != ranks[other]).any() for other in others):
            said = f"{by}, this setting made no difference."
        elif close := [other for other in others if other not in clear]:
            beats = f" and clearly beats {listed(clear)}" if clear else ""
            said = f"{by}, {self.name(best)} does best{beats}. Its lead over {listed(close)} could be chance."
        else:
            said = f"{by}, {self.name(best)} does best, by more than chance would explain."
        for figure in (name for name in self.figures[1:] if name.startswith("Validation")):
            ends = {value: np.nan_to_num(band.median[-1], nan=-np.inf) for value, band in self.bands(figure).items()}
            if ends[leader := max(ends, key=ends.__getitem__)] > ends[best]:
                said += f" On the validation rows, {self.name(leader)} is ahead."
        if cut := sum(run.stop is Stop.SECONDS for run in self.runs):
            said += f" The time limit ended {cut:,} of the {len(self.runs):,} runs."
        return said

    def records(self) -> list[dict[str, Any]]:
        """Each run's value, seed and ending, with its figures by generation."""
        return [
            {"value": run.value, "seed": run.seed, "seconds": run.seconds, "stop": run.stop}
            | {"generations": run.generations.tolist(), "figures": {k: v.tolist() for k, v in run.figures.items()}}
            for run in self.runs
        ]

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Every run's figures by generation as .csv, or the plot of the medians and quartiles as .png or .svg."""
        check_comparison_suffix(path)
        if Path(path).suffix.lower() != ".csv":
            save_bands(path, self.label, {name: self.bands(name) for name in self.figures}, LOGARITHMIC, overwrite)
            return
        rows = [
            [run.value, run.seed, int(generation), *(None if math.isnan(cell) else cell for cell in cells)]
            for run in self.runs
            for generation, *cells in np.column_stack([run.generations, *run.figures.values()]).tolist()
        ]
        write_csv(path, [self.setting, "seed", "generation", *self.figures], rows, overwrite)

    @property
    def _seeks_a_match(self) -> bool:
        return "Error" in self.figures

    def _runs_of(self, value: str) -> list[LearningCurves]:
        return [run for run in self.runs if run.value == value]

    def _ranks(self) -> dict[str, np.ndarray]:
        """For each value and seed, the run's rank from the worst. Of two that end alike, the sooner is better."""
        figure, merits = self.figures[0], []
        for run in self.runs:
            curve = np.nan_to_num(run.figures[figure] * (-1 if figure in _LOWER_IS_BETTER else 1), nan=-np.inf)
            merits.append((curve[-1], -run.generations[np.argmax(curve >= curve[-1])]))
        _, places, counts = np.unique(merits, axis=0, return_inverse=True, return_counts=True)
        ranks = (counts.cumsum() - counts / 2)[places.ravel()]
        return {value: ranks[[run.value == value for run in self.runs]] for value in self.values}


def run_experiment(
    run: NetworkRun | FormulaRun,
    setting: str,
    values: Iterable[Any],
    *,
    progress: ProgressCallback = unwatched,
    **plan: Any,
) -> Experiment:
    """Repeat `run` from its start with each of the `values` of one setting, over `seeds` seeds from its own on.

    The runs share all cores, or a Dask `cluster`. `progress` gets the share done, and may raise to cancel.
    """
    from gaapp.api.parallel import run_jobs  # joblib is slow to load

    if not isinstance(run, NetworkRun | FormulaRun):
        raise InputError("an experiment repeats a run", remedy="Give it what evolve_network or evolve_formula returns")
    chosen, settings = ExperimentSettings.of(**plan), run.settings
    data, tried = data_of(run), variants(settings, setting, values)
    for each in tried.values():
        new_run(data, each)  # refuses settings that do not suit the data, before any work is spent
    jobs = [
        (value, each.changed(seed=(settings.seed + offset) % SEEDS, workers=1))
        for offset in range(chosen.seeds)
        for value, each in tried.items()
    ]
    described = settings.described()
    # What all methods share poses the problem, and fitness on one problem says nothing of another.
    by_validation = not described[setting].about.methods and setting not in SearchSettings.described()
    work = partial(_curves, data, by_validation)
    runs = run_jobs(work, jobs, settings.workers, chosen.cluster, progress)
    others = {name: value for name, value in settings.differences().items() if name not in (setting, "workers")}
    conditions = ", ".join(setting_words(described[name], value) for name, value in others.items())
    return Experiment(setting, described[setting].about.label, tuple(runs), conditions)


def data_of(run: NetworkRun | FormulaRun) -> Dataset | Pairs:
    return run.dataset if isinstance(run, NetworkRun) else run.pairs


def new_run(data: Dataset | Pairs, settings: Any) -> NetworkRun | FormulaRun:
    return NetworkRun(data, settings) if isinstance(data, Dataset) else FormulaRun(data, settings)


def _curves(data: Dataset | Pairs, by_validation: bool, value: str, settings: SearchSettings) -> LearningCurves:
    run = new_run(data, settings)
    history: History[tuple[int, dict[str, float | None]]] = History(_MOST_GENERATIONS_KEPT)
    for snapshot in run:
        history = history.with_snapshot((snapshot.generations_bred, _figures(snapshot, data, by_validation)))
    generations, rows = zip(*dict(history.snapshots).items(), strict=True)  # shortcuts take no generation
    figures = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    return LearningCurves(value, settings.seed, np.array(generations), figures, run.progress.seconds, run.progress.stop)


def _figures(snapshot: NetworkSnapshot | FormulaSnapshot, data: Any, by_validation: bool) -> dict[str, float | None]:
    if isinstance(snapshot, FormulaSnapshot):
        best = snapshot.best  # where it hits every pair, what is left of its error is rounding
        return {"Error": 0.0 if best.hits == len(data) else min(best.error, 1e300), "Size": best.size}
    fitness = {"Best fitness": snapshot.fittest_fitness, "Mean fitness": snapshot.mean_fitness}
    score = snapshot.validation_score
    validation = {"Validation accuracy, %": score and 100 * score} if data.classes else {"Validation R²": score}
    figures = validation | fitness if by_validation else fitness | validation
    return figures | {"Size": snapshot.fittest.size}
