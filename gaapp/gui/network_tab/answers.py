"""A network's numbers beside the given ones."""

import numpy as np

from gaapp.api.network import NetworkRun
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.plot import Plot
from gaapp.network.model import Model
from gaapp.phrases import shortened

Answers = tuple[np.ndarray, np.ndarray]  # given, and predicted

_MOST_DOTS, _MOST_LIVE_DOTS = 2000, 300


def answers_for(model: Model, run: NetworkRun, rows: np.ndarray, most: int = _MOST_DOTS) -> Answers:
    """For those rows, or for `most` of them."""
    rows = rows[:: -(-len(rows) // most)]
    return run.dataset.targets[rows], model.answers(model.logits(run.dataset.values, rows))


class AnswersPlot(Plot):
    """A dot for each row, and the line on which a perfect network's would lie."""

    def __init__(self, title: str = "Predicted against given", of_errors: bool = False) -> None:
        super().__init__(title)
        self._of_errors = of_errors
        self.perfect = self.line("", "success", 1, dashed=True)
        self.rows = self.dots("row", "accent", 6, 0.65)

    def update_legend(self) -> None:
        """Show no legend, since the title says it all."""

    def show_answers(self, answers: Answers, name: str) -> None:
        given, predicted = answers
        if self._of_errors:
            self.rows.set(predicted, given - predicted)
            self.perfect.set([predicted.min(), predicted.max()], [0, 0])
            self.set_labels(f"predicted {shortened(name, 24)}", "given − predicted")
            return
        ends = float(given.min()), float(given.max())
        self.rows.set(given, predicted)
        self.perfect.set(ends, ends)
        self.set_labels(f"given {shortened(name, 24)}", "predicted")


class LiveAnswers(CalculatingView):
    """The fittest organism of the generation on show, on training rows."""

    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state)
        self.plot = AnswersPlot()
        column(self.plot, on=self.contents)

    def clear(self) -> None:
        super().clear()
        self.plot.rows.clear()
        self.plot.perfect.clear()
        self.plot.set_labels("given", "predicted")

    def draw(self) -> None:
        run, snapshot = self.state.run, self.state.snapshot
        if run and snapshot and run.search.scale and np.isfinite(snapshot.fittest.weights).all():
            model = run.search.model(snapshot.fittest)
            self.calculate(snapshot.fittest, lambda _: answers_for(model, run, run.split.train, _MOST_LIVE_DOTS))

    def show_result(self, answers: Answers) -> None:
        assert self.state.run
        self.plot.show_answers(answers, self.state.run.dataset.label)
