"""The ROC curves with the threshold, or a number's errors; and the columns that the network depends on."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from gaapp.api.network import NetworkRun
from gaapp.gui.network_tab.answers import Answers, AnswersPlot, answers_for
from gaapp.gui.network_tab.state import RETRAINED, NetworkTabState, class_names
from gaapp.gui.network_tab.threshold import ThresholdSlider
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.theme import theme
from gaapp.gui.threads import Reporter
from gaapp.gui.widgets.basics import RIGHT
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.painting import Painting, write
from gaapp.gui.widgets.plot import Plot
from gaapp.network.analysis import ClassProbabilities, ConfusionCounts, RocCurve, column_importance, roc_curves
from gaapp.network.effects import PartialDependence, column_effect
from gaapp.network.model import Model
from gaapp.network.wiring import used_columns
from gaapp.phrases import counted, shortened
from gaapp.storage.network_recipe import ignored_names

_MOST_CURVES = 12
_MOST_EFFECTS = 24
_TALLEST_BAR = 30
_CURVE_WIDTH = 34


def _rows_in_words(state: NetworkTabState, run: NetworkRun) -> str:
    return "rows that it learned from" if state.choice == RETRAINED else f"{run.judging_rows[0].lower()} rows"


def _curves(model: Model, run: NetworkRun, _: Reporter) -> tuple[Model, list[RocCurve], ClassProbabilities | None]:
    rows = run.judging_rows[1]
    probabilities = None if model.positive is None else ClassProbabilities.of(model, run.dataset, rows)
    return model, roc_curves(model, run.dataset, rows), probabilities


class RocView(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "The ROC curve will appear here.")
        self.plot, self.threshold = Plot("ROC curve", "1 − specificity", "sensitivity"), ThresholdSlider()
        self.plot.set_limits((0, 1), (0, 1))
        self.point = self.plot.dots("", "text", 9)
        self.point.item.setZValue(1)
        column(self.plot, self.threshold, stretch=(1,), spacing=0, on=self.contents)
        self.threshold.moved.connect(self._show_point)

    def draw(self) -> None:
        if (found := self.network_and_run()) and (model := found[0].model).classes:
            self.calculate((model.network, model.threshold), partial(_curves, model, found[1]))

    def show_result(self, result: tuple[Model, list[RocCurve], ClassProbabilities | None]) -> None:
        assert self.state.run
        model, curves, probabilities = result
        rows, names = _rows_in_words(self.state, self.state.run), class_names(model.classes)
        if not curves:
            self.show_hint(f"A ROC curve needs two classes among the {rows}.")
        weakest = sorted(sorted(curves, key=lambda curve: curve.auc)[:_MOST_CURVES], key=lambda curve: curve.code)
        self.plot.heading.set_title(
            f"ROC and AUC on {rows}" + f", {_MOST_CURVES} weakest classes" * (len(curves) > _MOST_CURVES)
        )
        self.plot.remove(*(series for series in self.plot.series if series is not self.point))
        self.plot.line("", "disabled", 1, dashed=True).set([0, 1], [0, 1])
        for curve in weakest:
            line = self.plot.line(f"{shortened(names[curve.code], 16)}: {curve.auc:.3f}", curve.code)
            line.set(curve.false_positive_rates, curve.true_positive_rates)
        self.point.clear()
        self.threshold.setVisible(probabilities is not None)
        self.threshold.setEnabled(self.state.choice != RETRAINED)  # it has no rows left to choose one by
        if probabilities and curves:
            self.threshold.show_probabilities(probabilities, model.threshold, model.output_names[0])

    def _show_point(self, catch: ConfusionCounts) -> None:
        caught, missed, false_alarms, cleared = catch
        self.point.set([false_alarms / (false_alarms + cleared)], [caught / (caught + missed)])


class ErrorsView(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "The error of each prediction will appear here.")
        self.plot = AnswersPlot("Errors", of_errors=True)
        column(self.plot, on=self.contents)

    def draw(self) -> None:
        if (found := self.network_and_run()) and (model := found[0].model).scale:
            run = found[1]
            self.calculate(model.network, lambda _: answers_for(model, run, run.judging_rows[1]))

    def show_result(self, answers: Answers) -> None:
        assert self.state.run
        self.plot.heading.set_title(f"Errors on {_rows_in_words(self.state, self.state.run)}")
        self.plot.show_answers(answers, self.state.run.dataset.label)


@dataclass(frozen=True)
class Influence:
    """How much one column matters to a network, and which way it moves the answers."""

    name: str
    loss: float  # in points of balanced accuracy or of R²
    effect: PartialDependence | None


def _influences(model: Model, run: NetworkRun, report: Reporter) -> tuple[Model, list[Influence]]:
    """Of the columns that it uses, the one that matters most first."""
    dataset, columns = run.dataset, used_columns(model)
    losses = 100 * column_importance(model, dataset, run.judging_rows[1], report)
    ranked = columns[np.argsort(-losses[columns], kind="stable")].tolist()
    effects = {one: column_effect(model, dataset, run.split.train, one, report) for one in ranked[:_MOST_EFFECTS]}
    return model, [Influence(dataset.columns[one].name, float(losses[one]), effects.get(one)) for one in ranked]


class Bars(Painting):
    """The columns that matter most, as many as fit, each with the curve of its effect."""

    def __init__(self) -> None:
        super().__init__("Which columns matter", least=(200, 120))
        self.ranking: list[Influence] = []
        self._rows = self._score = ""
        self._first_colour: int | None = None

    def show_influences(self, model: Model, ranking: list[Influence], rows: str) -> None:
        unused = [shortened(name, 20) for name in ignored_names(model)]
        without = unused[0] if len(unused) == 1 else counted(len(unused), "column")
        self.ranking, self._rows = ranking, rows + f", {without} not used" * bool(unused)
        self._score, self._first_colour = "R²" if model.scale else "balanced accuracy", model.positive
        self.setAccessibleDescription(", ".join(one.name for one in ranking[:5]))
        self.update()

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        shown, line = self._shown(), self.line_height
        self.paint_title(
            painter, self._rows + f", first {len(shown)} of {len(self.ranking):,}" * (shown != self.ranking)
        )
        caption = f"Points of {self._score} lost when shuffled, and the effect"
        write(painter, QRectF(8, self.height() - line - 2, self.width() - 12, line), caption)
        if not shown:
            return
        left = 16 + min(max(self.text_width(one.name) for one in shown), self.width() * 0.3)
        words = min(max(self.text_width(one.effect.words) if one.effect else 0 for one in shown), self.width() * 0.3)
        right = self.width() - words - _CURVE_WIDTH - 14
        scale = max(right - left - self.text_width("−000.0") - 8, 8) / max(shown[0].loss, 1)
        tallest = max(
            (np.ptp(one.effect.curves, axis=0).max() for one in shown if one.effect and one.effect.words), default=0
        )
        for place, one in enumerate(shown):
            top, height = line + 12 + place * self._pitch(), self._pitch()
            write(painter, QRectF(8, top, left - 16, height), one.name, "text", RIGHT)
            bar = QRectF(left, top + 0.2 * height, max(one.loss * scale, 1), 0.6 * height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent", 0.8))
            painter.drawRoundedRect(bar, 2, 2)
            write(painter, QRectF(bar.right() + 6, top, 60, height), f"{one.loss:z.1f}".replace("-", "−"))
            if one.effect and one.effect.words:
                self._paint_curves(painter, QRectF(right, top + 3, _CURVE_WIDTH, height - 6), one.effect, tallest)
                write(painter, QRectF(right + _CURVE_WIDTH + 8, top, words + 2, height), one.effect.words)

    def reading(self, point: QPointF) -> str:
        shown = self._shown()
        place = int((point.y() - self.line_height - 12) // self._pitch())
        if not 0 <= place < len(shown):
            return ""
        one = shown[place]
        return f"{one.name}: {one.loss:z.2f} points\n{one.effect.words if one.effect else ''}".strip()

    def _paint_curves(self, painter: QPainter, area: QRectF, effect: PartialDependence, tallest: float) -> None:
        """On one scale for all columns, though a small effect is stretched enough to show its direction."""
        curves = effect.curves - (effect.curves.max(axis=0) + effect.curves.min(axis=0)) / 2
        ranges = np.ptp(curves, axis=0)
        heights = area.center().y() - area.height() * curves / (min(tallest, 3 * ranges.max()) or 1)
        across = np.linspace(area.left(), area.right(), len(curves))
        for output in np.argsort(ranges)[-3:].tolist():
            painter.setPen(QPen(theme.colour(output + (self._first_colour or 0)), 1.6))
            painter.drawPolyline([QPointF(*point) for point in zip(across, heights[:, output], strict=True)])

    def _room(self) -> int:
        return self.height() - 2 * self.line_height - 18

    def _shown(self) -> list[Influence]:
        return self.ranking[: self._room() // self.line_height]

    def _pitch(self) -> float:
        return min(self._room() / max(len(self._shown()), 1), _TALLEST_BAR)


class ImportanceView(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "The columns that matter most will appear here.")
        self.bars = Bars()
        column(self.bars, on=self.contents)

    def draw(self) -> None:
        if found := self.network_and_run():
            model = found[0].model
            self.calculate((model.network, model.threshold), partial(_influences, model, found[1]))

    def show_result(self, result: tuple[Model, list[Influence]]) -> None:
        assert self.state.run
        self.bars.show_influences(*result, _rows_in_words(self.state, self.state.run))
