"""The pages that show the answer on the pairs: its curve, residuals, effects and predictions."""

from PySide6.QtWidgets import QWidget

from gaapp.formula.measured.effects import spans_decades
from gaapp.formula.pairs import Pairs
from gaapp.gui.formula_tab.fit_plots import Effects, ResidualPlot
from gaapp.gui.formula_tab.plots import PairsPlot
from gaapp.gui.formula_tab.predictions import Predictions
from gaapp.gui.formula_tab.state import Answer
from gaapp.gui.widgets.basics import button
from gaapp.gui.widgets.layout import Views, column, row


class FitViews(Views):
    """The pages of a fit. Pages that have nothing to show are left out."""

    def __init__(self) -> None:
        curves, residuals, effects, predictions = PairsPlot(), ResidualPlot(), Effects(), Predictions()
        super().__init__({"Curve": curves, "Residuals": residuals, "Effects": effects, "Predict": predictions})
        self.curves, self.residuals, self.effects, self.predictions = curves, residuals, effects, predictions
        purpose = "A logarithmic axis, here and in the figure for a paper. An input of zero keeps a place on it."
        self.logs = [button(f"log {axis}", purpose=purpose, role="chip") for axis in "xy"]
        for chip in self.logs:
            chip.setCheckable(True)
            chip.toggled.connect(self._set_logs)
            chip.clicked.connect(self._keep_axes)
        self.tabs.setCornerWidget(column(row(*self.logs, spacing=3), margins=(0, 0, 2, 3)))
        self._pairs: Pairs | None = None
        self._are_axes_settled = False
        self.show_answer(None, holds=False)

    @property
    def log_axes(self) -> str:
        return "".join(axis for axis, chip in zip("xy", self.logs, strict=True) if chip.isChecked()) or "none"

    def show_pairs(self, pairs: Pairs | None) -> None:
        """Show new pairs.

        Other columns than before get the axes that suit them. Whole pairs wait until they prove measurements.
        """
        self.curves.show_pairs(pairs)
        before, self._pairs = self._pairs, pairs
        if pairs is None or before is None or pairs.headings != before.headings:
            self._are_axes_settled = False
            for chip in self.logs:
                chip.setChecked(False)
            if pairs and not pairs.is_whole:
                self._suit_axes()
        self._set_logs()

    def show_answer(self, answer: Answer | None, holds: bool) -> None:
        """Show an answer. It `holds` while the pairs are those that it was judged on."""
        if answer and holds and answer.found.is_measured:
            self._suit_axes()
        self.curves.show_answer(answer if holds else None)
        self.predictions.show_formula(answer.found if answer else None)
        fit = answer.found.fit if answer and answer.effects and holds else None
        self._offer(self.residuals, fit is not None)
        self._offer(self.effects, fit is not None and len(fit.formula.names) > 1)
        if answer and fit:
            self.residuals.show_fit(fit)
            self.effects.show_effects(fit, answer.effects)

    def _suit_axes(self) -> None:
        if (pairs := self._pairs) and len(pairs.names) == 1 and not self._are_axes_settled:
            self.logs[0].setChecked(spans_decades(pairs.inputs[:, 0], is_input=True))
            self.logs[1].setChecked(spans_decades(pairs.outputs))
            self._keep_axes()

    def _keep_axes(self) -> None:
        self._are_axes_settled = True

    def _offer(self, page: QWidget, is_offered: bool) -> None:
        if not is_offered and self.tabs.currentWidget() is page:
            self.tabs.setCurrentIndex(0)
        if self.tabs.isTabVisible(place := self.tabs.indexOf(page)) != is_offered:
            self.tabs.setTabVisible(place, is_offered)

    def _set_logs(self) -> None:
        x, y = (chip.isChecked() for chip in self.logs)
        self.curves.set_logs(*((y, y) if self.curves.several else (x, y)))  # there, both axes are the output's
        self.residuals.set_logs(y if self.curves.several else x, False)
        self.effects.plot.set_logs(x, y)
