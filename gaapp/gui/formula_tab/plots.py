"""The two live plots."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gaapp.formula.expression.numbers import as_float
from gaapp.formula.judging.rivals import Rival
from gaapp.formula.measured.effects import replicate_means
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import FormulaSnapshot
from gaapp.gui.formula_tab.curves import Curve
from gaapp.gui.formula_tab.fit_plots import FitPlot, LivePlot, show_error_bars
from gaapp.gui.formula_tab.state import RUNNERS_UP, Answer
from gaapp.gui.widgets.series import MOST_DOTS, Series

_FEW_MISSES = 10
_NO_CURVE = Curve(np.empty(0), np.empty(0))


class PairsPlot(FitPlot):
    """The pairs under the candidates' curves or, for several inputs, predicted against given."""

    def __init__(self) -> None:
        super().__init__("Pairs and curves")
        self._pairs: Pairs | None = None
        self.several: bool | None = None
        self._rivals: tuple[Rival, ...] = ()
        self._make_series(several=False)

    def show_pairs(self, pairs: Pairs | None) -> None:
        self._pairs = pairs
        self._make_series(several=pairs is not None and len(pairs.names) > 1)
        for series in self.series:
            series.clear()
        self.show_band(None)
        if pairs is None:
            self.set_labels("", "")
            return
        output = pairs.headings[-1]
        self.x_axis.whole = not self.several and pairs.whole_inputs is not None
        if self.several:
            heights = np.sort(
                pairs.outputs[[pairs.outputs.argmin(), abs(pairs.outputs).argmin(), pairs.outputs.argmax()]]
            )
            self.set_labels(f"given {output}", f"predicted {output}")
            self.given.set(heights, heights)
            self.frame(heights, heights)
        else:
            self.set_labels(pairs.headings[0], output)
            rows = pairs.inputs[:, 0], pairs.outputs
            means = replicate_means(*rows) if pairs.errors is None else None
            across, up, errors = means or (*rows, pairs.errors)
            self.given.key = replace(self.given.key, name="mean ± SD" if means else "pairs")
            self.given.set(across, up)
            self.replicates.set(*(rows if means else _NO_CURVE))
            show_error_bars(self.bars, across, up, errors)
            self._reach(pairs, ())

    def show_answer(self, answer: Answer | None) -> None:
        curves = answer.curves if answer else ()
        for place, series in enumerate([self.chosen, *self.others]):
            series.set(*(curves[place] if place < len(curves) else _NO_CURVE))
        if self._pairs is not None and not self.several:
            missed = answer.found.missed if answer else ()
            is_measured = answer is not None and answer.found.is_measured
            if answer and (is_measured or len(missed) > max(len(self._pairs) / 2, _FEW_MISSES)):
                missed = answer.found.outliers  # marking most would single out none
            self.missed.key = replace(self.missed.key, name="outliers" if is_measured else "missed")
            effect = answer.effects.get(0) if answer and answer.found.constants else None
            self.chosen.key = replace(self.chosen.key, name="answer and 95% band" if effect else "answer")
            self.show_band(effect)
            rows = np.asarray(missed[:: 1 + len(missed) // MOST_DOTS], int)
            self.missed.set(self._pairs.inputs[rows, 0], self._pairs.outputs[rows])
            if (rivals := answer.found.rivals if answer and not is_measured else ()) != self._rivals:
                self._reach(self._pairs, rivals)
        self.update_legend()

    def show_guess(self, curve: Curve | None) -> None:
        self.guess.set(*(curve or _NO_CURVE))
        self.update_legend()

    def _reach(self, pairs: Pairs, rivals: tuple[Rival, ...]) -> None:
        """Show the pairs, and the places where rivals part from the answer."""
        self._rivals = rivals
        across = np.r_[pairs.inputs[:, 0], [as_float(rival.inputs[0]) for rival in rivals]]
        up = np.r_[pairs.outputs, [as_float(rival.other_value) for rival in rivals]]
        if pairs.errors is not None:
            up = np.r_[up, pairs.outputs - pairs.errors, pairs.outputs + pairs.errors]
        self.frame(across, up)

    def _make_series(self, several: bool) -> None:
        if several == self.several:
            return
        self.several = several
        self.remove(*self.series)
        self.title = "Predicted against given" if several else "Pairs and curves"
        self.heading.set_title(self.title)
        self.others: list[Series] = []
        if several:
            self.given = self.line("exact", "muted", width=1, dashed=True)
            self.guess = self.dots("your guess", 1, size=6, opacity=0.7)
            self.chosen = self.dots("answer", 0, opacity=0.85)
            return
        self.others = [self.line("", "muted", width=1, opacity=0.45) for _ in range(RUNNERS_UP)]
        self.others[0].key = replace(self.others[0].key, name="runners-up")
        self.guess = self.line("your guess", 1, width=1.5, dashed=True)
        self.chosen = self.line("answer", 0, width=2.2)
        self.replicates = self.dots("pairs", "muted", size=5, opacity=0.7)
        self.bars = self.line("", "text", width=1.2, opacity=0.7)
        self.given = self.dots("pairs", "text", size=8)
        self.missed = self.dots("missed", 5, size=9)


class ErrorPlot(LivePlot):
    def __init__(self) -> None:
        super().__init__("Error by generation", "generation", floor=1e-300)
        self.best = self.line("answer", 0, remembered=True)
        self.latest = self.dots("", 0, size=6)
        self.leaps = self.rings("found by a shortcut", 1, size=11)
        self.exact = self.dots("no error", "success", size=9)
        self.shown = self.mark()
        self.pairs: Pairs | None = None  # that the errors are measured on
        self.clear()

    def clear(self) -> None:
        self.shown.hide()
        self.show_history(())
        self.view.setXRange(0, 1)  # or an empty plot keeps the last run's generations
        self.show_everything()

    def show_history(self, snapshots: Sequence[FormulaSnapshot]) -> None:
        generations = np.array([snapshot.generations_bred for snapshot in snapshots], float)
        errors = np.array([snapshot.best.error for snapshot in snapshots], float)
        self.choose_scale(True, errors if len(errors) else np.zeros(1))
        self.best.set(generations, errors)
        self.latest.set(generations[-1:], errors[-1:])
        shortcuts = [snapshot.shortcuts for snapshot in snapshots]
        is_leap = (np.diff(generations, prepend=0) == 0) & (np.diff(shortcuts, prepend=0) > 0)
        is_leap &= errors < np.r_[np.inf, errors[:-1]]
        self.leaps.set(generations[is_leap], errors[is_leap])
        self.exact.set(generations[errors == 0][:1], errors[errors == 0][:1])
        self.update_legend()
