"""Plots of a run by generation. Each marks the generation on show."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from gaapp.api.network import NetworkRun
from gaapp.gui.network_tab.answers import LiveAnswers
from gaapp.gui.network_tab.state import NetworkTabState, class_names, goes_by_error
from gaapp.gui.network_tab.view import View
from gaapp.gui.theme import Hue
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.plot import GENERATION, Plot
from gaapp.gui.widgets.series import Series
from gaapp.network.model import EVEN_THRESHOLD
from gaapp.network.snapshot import NetworkSnapshot

Snapshots = Sequence[NetworkSnapshot]

MOST_CLASSES_PLOTTED = 10
_POINTS_WHILE_RUNNING = 128
_LEAST_FITNESS = 0.001
_VALIDATION_TITLES = {"accuracy": "accuracy, %", "r2": "R²"}
_AXIS_ENDS = (1, 1.5, 2, 3, 4, 6, 8, 10, 15)


def _rounded_up(value: float) -> float:
    decade = 10 ** math.floor(math.log10(value))
    return next(step * decade for step in _AXIS_ENDS if step * decade >= value)


class HistoryPlot(Plot):
    def __init__(self, title: str, floor: float | None = None) -> None:
        super().__init__(title, GENERATION, floor=floor)
        self.cursor_line = self.mark("text")
        self.y_axis.setWidth(38)
        self._fitted: object = None
        self._traces: dict[str, Series] = {}
        self._first_values = self.dots("", "muted", 6)

    def trace(self, figure: str, name: str, colour: Hue = "accent", **style: Any) -> Series:
        """A line that follows that attribute of the snapshots."""
        self._traces[figure] = self.line(name, colour, **style)
        return self._traces[figure]

    def show_run(self, run: NetworkRun | None) -> None:
        self._fitted = None
        for series in self.series:
            series.clear()

    def show_history(self, snapshots: Snapshots) -> None:
        self.draw(np.array([snapshot.generation for snapshot in snapshots], float), snapshots)
        self._first_values.item.setVisible(len(snapshots) == 1)
        if len(snapshots) == 1:  # a line through one point cannot be seen
            values = [series.y[0] for series in self.series if not series.key.dots and len(series.y)]
            self._first_values.set([snapshots[0].generation] * len(values), values)

    def draw(self, generations: np.ndarray, snapshots: Snapshots) -> None:
        for figure, series in self._traces.items():
            series.set(generations, [getattr(snapshot, figure) for snapshot in snapshots])

    def y_limits(self) -> tuple[float, float]:
        """Round ones: an axis that crept with the data would be restless, and slow to draw."""
        return 0, _rounded_up(max(self.extremes((0, 1))[1], 1))

    def extremes(self, when_empty: tuple[float, float]) -> tuple[float, float]:
        everything = (*self.series, *(series for run in self.earlier_runs for series in run))
        values = np.concatenate([series.y for series in everything])
        values = values[np.isfinite(values)]
        return (values.min(), values.max()) if len(values) else when_empty

    def fit(self, last_generation: int) -> None:
        if (limits := ((0 if last_generation > 20 else 1, last_generation), self.y_limits())) != self._fitted:
            self._fitted = limits
            self.set_limits(*limits)


class FitnessPlot(HistoryPlot):
    """The fitness by generation. It is one over an error, so it grows by factors and its axis is logarithmic."""

    def __init__(self, title: str = "Mean fitness") -> None:
        super().__init__(title, floor=_LEAST_FITNESS)
        self.y_axis.setWidth(48)
        self.mean = self.trace("mean_fitness", "mean", remembered=True)
        self.best = self.trace("fittest_fitness", "best", "muted", width=1)
        self.best.item.setZValue(-1)  # where they meet, the mean keeps its colour

    def show_run(self, run: NetworkRun | None) -> None:
        super().show_run(run)
        self.heading.set_title(self.title + " (1 ÷ error)" * bool(run and goes_by_error(run.settings)))

    def y_limits(self) -> tuple[float, float]:
        low, high = (math.log10(max(value, _LEAST_FITNESS)) for value in self.extremes((1, 90)))
        return math.floor(2 * low) / 2 - 0.03, math.floor(2 * high + 1) / 2


class OutputsPlot(HistoryPlot):
    """For each class, a strong line for the fittest organism and a pale one for the population."""

    def __init__(self) -> None:
        super().__init__("Best organism's outputs")
        self.fittest: list[Series] = []
        self.population: list[Series] = []
        self.targets = [self.mark("success", vertical=False) for _ in range(2)]
        self.threshold = self.mark("muted", vertical=False)
        self._legend: list[Series] = []
        self._run: NetworkRun | None = None

    def show_run(self, run: NetworkRun | None) -> None:
        super().show_run(run)
        self.remove(*self.fittest, *self.population, *self._legend)
        names = class_names(run.dataset.classes)[:MOST_CLASSES_PLOTTED] if run else ()
        binary = len(names) == 2
        self.population = [self.line("", code, width=1, opacity=0.5) for code in range(len(names))]
        self.fittest = [self.line(name, code, remembered=len(names) <= 3) for code, name in enumerate(names)]
        border = "threshold" if run and run.settings.method == "classic" else "decision"  # the setting is on chances
        keys = [("population", "disabled", False), ("target", "success", True), (border, "muted", True)]
        self._legend = [self.line(name, colour, dashed=dashed) for name, colour, dashed in keys[: 2 + binary] if run]
        for mark, shown in zip((*self.targets, self.threshold), (binary, bool(run), binary), strict=True):
            mark.setVisible(shown)
        self._run = run
        if run:
            heights = (*run.settings.targets, run.settings.threshold or EVEN_THRESHOLD)
            for mark, height in zip((*self.targets, self.threshold), heights, strict=True):
                mark.setValue(height)

    def draw(self, generations: np.ndarray, snapshots: Snapshots) -> None:
        fittest = np.array([snapshot.fittest_outputs for snapshot in snapshots])
        means = np.array([snapshot.mean_outputs for snapshot in snapshots])
        for code, (strong, pale) in enumerate(zip(self.fittest, self.population, strict=True)):
            strong.set(generations, fittest[:, code])
            pale.set(generations, means[:, code])
        positive = self._run.dataset.positive if self._run else None
        if positive is not None and (calibration := snapshots[-1].fittest.calibration):
            self.threshold.setValue(calibration.output_threshold(positive))

    def y_limits(self) -> tuple[float, float]:
        """Among many classes every output aims high, so the bottom of the range would be empty."""
        return (0 if len(self.fittest) <= 2 else min(math.floor(5 * self.extremes((0, 1))[0]) / 5, 0.8)), 1

    def reading(self, point: QPointF) -> str:
        if not self.fittest or not len(generations := self.fittest[0].x):
            return ""
        at = np.abs(generations - point.x()).argmin()
        lines = [
            f"{strong.key.name}: {strong.y[at]:.3f} (population {pale.y[at]:.3f})"
            for strong, pale in zip(self.fittest, self.population, strict=True)
        ]
        return "\n".join([f"generation: {generations[at]:,.0f}", *lines])


class ValidationPlot(HistoryPlot):
    """The accuracy in percent, or R²."""

    def __init__(self) -> None:
        super().__init__("Validation accuracy, %")
        self._figure, self._best = "accuracy", 100
        self.score = self.line("score", "accent", remembered=True)
        self.kept = self.dots("kept", "success", 10)

    def update_legend(self) -> None:
        """The title names the line already."""
        self.heading.set_keys([series.key for series in self.series if series.key.dots and series.key.name])

    def follow(self, figure: str, in_folds: bool) -> None:
        """Choose the figure to plot.

        A score `in_folds` is on all rows but the test rows, so it is not the report's figure for validation.
        """
        if (title := f"{'Cross-validated' if in_folds else 'Validation'} {_VALIDATION_TITLES[figure]}") != self.title:
            self.title = title
            self.heading.set_title(title)
        if figure != self._figure:
            self._figure, self._best = figure, 100 if figure == "accuracy" else 1
            self.forget_earlier_runs()

    def draw(self, generations: np.ndarray, snapshots: Snapshots) -> None:
        self.score.set(generations, self._best * np.array([one.validation_score for one in snapshots], float))
        self.heading.set_title("Not validated yet" if np.isnan(self.score.y).all() else self.title)

    def show_run(self, run: NetworkRun | None) -> None:
        super().show_run(run)
        self.heading.set_title(self.title)

    def y_limits(self) -> tuple[float, float]:
        tenth = self._best / 10
        return tenth * min(max(self.extremes((0, self._best))[0] // tenth, -2), 9), self._best

    def show_kept(self, snapshot: NetworkSnapshot) -> None:
        generation, score = snapshot.kept.generation, snapshot.kept.figures.get(self._figure)
        if score is None:
            self.kept.clear()
        elif (generation, self._best * score) != (*self.kept.x, *self.kept.y):
            self.kept.set([generation], [self._best * score])


class HistoryView(View):
    """Plots side by side that share their axis of generations."""

    def __init__(self, state: NetworkTabState, plots: dict[HistoryPlot, int], hint: str = "") -> None:
        super().__init__(state, hint)
        self.plots = list(plots)
        self._drawn: object = None
        self.line = row(*plots, stretch=tuple(plots.values()))
        column(self.line, on=self.contents)
        for plot in self.plots[1:]:
            plot.view.setXLink(self.plots[0].view)

    def refresh(self) -> None:
        """Draw if in sight, or else once the run rests, so that its lines can stay when the next begins."""
        super().refresh()
        if not (self.isVisible() or self.state.running):
            self.draw()

    def clear(self) -> None:
        super().clear()
        self._drawn = None
        for plot in self.plots:
            plot.show_run(self.state.run)

    def draw(self) -> None:
        state = self.state
        if state.snapshots and self._drawn != (state.snapshots[-1], state.running):
            self._drawn = (state.snapshots[-1], state.running)
            self.show_contents()
            stride = -(-len(state.snapshots) // _POINTS_WHILE_RUNNING) if state.running else 1
            for plot in self.plots:
                plot.show_history((*state.snapshots[:-1:stride], state.snapshots[-1]))
        end = self._axis_end()
        for plot in self.plots:
            plot.fit(end)
            plot.cursor_line.setVisible(state.browsing)
            if state.snapshot and state.browsing:
                plot.cursor_line.setValue(state.snapshot.generation)

    def _axis_end(self) -> int:
        progress = self.state.progress
        end = progress.generation if progress else 0
        if not (progress and progress.stop):
            end = int(min(_rounded_up(max(end, 10)), (progress and progress.generation_limit) or math.inf))
        earlier = (series.x[-1] for run in self.plots[0].earlier_runs for series in run)
        return int(max(end, 5, *earlier))


class PopulationPlots(HistoryView):
    def __init__(self, state: NetworkTabState) -> None:
        size, age = HistoryPlot("Population size"), HistoryPlot("Age")
        size.trace("population", "organisms")
        age.trace("mean_age", "mean")
        age.trace("fittest_age", "of the best", "muted", width=1)
        super().__init__(state, {size: 1, age: 1}, "The population's size and age will appear here.")


class LivePlots(HistoryView):
    def __init__(self, state: NetworkTabState) -> None:
        self.fitness, self.outputs, self.validation = FitnessPlot(), OutputsPlot(), ValidationPlot()
        super().__init__(state, {self.fitness: 3, self.outputs: 4, self.validation: 3})
        self.answers = LiveAnswers(state)  # in place of the outputs, for a number
        self.line.insertWidget(2, self.answers, 4)
        self.answers.hide()

    def draw(self) -> None:
        has_classes = self.state.run_has_classes
        self.outputs.setVisible(has_classes)
        self.answers.setVisible(not has_classes)
        settings = self.state.run.settings if self.state.run else None
        in_folds = bool(settings and settings.is_cross_validated)
        self.validation.follow("accuracy" if has_classes else "r2", in_folds)
        super().draw()
        if self.state.snapshot:
            self.validation.show_kept(self.state.snapshot)
