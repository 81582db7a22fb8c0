"""Methods side by side, over repeated random splits."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Signal

from gaapp.api.compare import FIGURES, Comparison, compare_methods
from gaapp.data.dataset import Dataset
from gaapp.errors import InputError
from gaapp.gui.export import Export
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import View
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import Choice, button
from gaapp.gui.widgets.layout import column, row, scrolling_column
from gaapp.gui.widgets.message import Message, TaskBar
from gaapp.gui.widgets.plot import Plot
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.gui.widgets.text_table import TextTable
from gaapp.settings.compare import CompareSettings

_SHARED = {"validation_share", "test_share", "scaling", "metric", "threshold", "seed", "seconds", "workers"}
_INVITATION = "Each method trains with its own defaults, and with your shares, scaling, metric and time limit."


class SpreadPlot(Plot):
    """A dot for each split and a bar at the mean, one line of them a method."""

    def __init__(self) -> None:
        super().__init__("Spread over the splits")
        self.y_axis.setWidth(70)
        self.view.setMouseEnabled(y=False)
        self.view.invertY()
        self._readings: list[str] = []

    def show_spread(self, comparison: Comparison | None, methods: tuple[str, ...], figure: str, title: str) -> None:
        self.remove(*self.series)
        self._readings = []
        scale = 100 if "accuracy" in figure else 1
        spreads = {method: scale * comparison.values(method, figure) for method in methods} if comparison else {}
        for place, (method, values) in enumerate(spreads.items()):
            self.dots("", place, 8, 0.7).set(values, place + np.linspace(-0.2, 0.2, len(values)))
            self.line("", "text", 2).set([values.mean()] * 2, [place - 0.32, place + 0.32])
            self._readings.append(f"{method}\nmean: {values.mean():.4g}\nfrom {values.min():.4g} to {values.max():.4g}")
        self.y_axis.setTicks([list(enumerate(methods))])
        self.set_labels(title + (", %" if scale == 100 else ""), "")
        self.set_limits(None if comparison else (0, scale), (-0.5, len(methods) - 0.5))

    def reading(self, point: QPointF) -> str:
        return self._readings[round(point.y())] if 0 <= round(point.y()) < len(self._readings) else ""


class Compare(View):
    compared = Signal()

    def __init__(self, state: NetworkTabState, check_inputs: Callable[[], Dataset]) -> None:
        super().__init__(state)
        self._check_inputs = check_inputs
        self._made_from: object = None
        self._task = "classification"
        self.comparison: Comparison | None = None
        self.task = Task(self)
        self.form = SettingsForm(CompareSettings.of(), self)
        section = self.form.section(self.form.remaining())
        self.begin = button("Compare", self._compare, "Train every chosen method on the same random splits")
        self.save = self.save_button("Save as CSV", self.export, "Save every split's figures as CSV")
        self.figure = Choice("Figure to plot", "The figure whose spread is plotted.")
        self.message, self.table, self.plot = Message(), TextTable("Comparison"), SpreadPlot()
        self.progress = TaskBar(self.task)

        commands = column(row(self.begin, self.save, None))
        left = scrolling_column([section, commands, self.progress, self.table])
        both = row(left, column(self.message, self.plot, self.figure, stretch=(0, 1)), stretch=(8, 5), spacing=14)
        column(both, margins=(8, 6, 4, 4), on=self.contents)
        self.figure.currentIndexChanged.connect(self._plot)
        self.task.failed.connect(self._show_problem)
        self.task.changed.connect(lambda: self.begin.setEnabled(not self.task.busy))
        self._show(None)

    def export(self) -> Export:
        write = partial(self.comparison.save, overwrite=True) if self.comparison else None
        return Export("Comparison as CSV", "comparison.csv", write, "Compare methods first.")

    @property
    def is_current(self) -> bool:
        return self._made_from == self._inputs()

    def restore(self, comparison: Comparison | None, is_current: bool = False) -> None:
        self.task.cancel()
        self._made_from = self._inputs() if is_current else None
        self._show(comparison)

    def draw(self) -> None:
        if (dataset := self.state.dataset) is not None and dataset.task != self._task:
            self._task, offered = dataset.task, CompareSettings.of().methods
            self.form.change(methods=tuple(method for method in offered if dataset.classes or method != "classic"))
            self._plot()
        if self.comparison is None:
            self.message.show_note(_INVITATION)
        elif self.is_current:
            self.message.show_note(f"{self.comparison.conclusion} {self.comparison.split}".strip())
        else:
            self.message.show_warning("Out of date: the data or settings have changed since this comparison.")

    def _inputs(self) -> tuple[Dataset | None, dict[str, Any]]:
        chosen = self.state.settings.differences()  # what is left at a default follows each method's own
        return self.state.dataset, {name: chosen[name] for name in _SHARED & chosen.keys()}

    def _compare(self) -> None:
        try:
            dataset, plan = self._check_inputs(), self.form.checked().model_dump()
        except InputError as error:
            self._show_problem(error)
            return
        inputs = self._inputs()

        def done(comparison: Comparison) -> None:
            self._made_from = inputs
            self._show(comparison)
            self.compared.emit()

        self.task.start(
            lambda report: compare_methods(dataset, progress=report, **plan, **inputs[1]), done, "Comparing…"
        )

    def _show_problem(self, error: InputError) -> None:
        if not self.form.show_problem(error):
            self.message.show_problem(error)

    def _show(self, comparison: Comparison | None) -> None:
        self.comparison = comparison
        for widget in (self.table, self.save):
            widget.setVisible(comparison is not None)
        self.figure.setEnabled(comparison is not None)
        if comparison:
            self.table.show_lines(comparison.table())
            self.table.hug_rows()
        self._plot()
        self.refresh()

    def _plot(self) -> None:
        comparison = self.comparison
        figures = comparison.figures if comparison else FIGURES[self._task]
        self.figure.offer(list(figures.values()))
        methods = comparison.methods if comparison else self.form.settings.methods
        self.plot.show_spread(comparison, methods, *list(figures.items())[self.figure.currentIndex()])
