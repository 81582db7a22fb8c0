"""The slider that moves the threshold between two classes, and says what is then caught and missed."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from gaapp.gui.widgets.basics import describe, label
from gaapp.gui.widgets.layout import column, row
from gaapp.network.analysis import ClassProbabilities, ConfusionCounts
from gaapp.phrases import counted, shortened

_TAIL = (0.001, 0.002, 0.003, 0.005, 0.007)  # a rare class needs finer steps
THRESHOLDS = (*_TAIL, *(percent / 100 for percent in range(1, 100)), *(1 - share for share in _TAIL[::-1]))


class ThresholdSlider(QWidget):
    moved = Signal(ConfusionCounts)  # also while it is dragged
    chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._probabilities: ClassProbabilities | None = None
        self._name = ""
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(THRESHOLDS) - 1)
        self.slider.setTracking(False)
        purpose = "A row gets the positive class where its chance is above this. The report and the exports follow."
        describe(self.slider, "Threshold", purpose)
        self.value, self.words = label(), label(role="muted", wrap=True)
        self.value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0000%"))
        line = row(label("Threshold"), self.slider, self.value, stretch=(0, 1))
        column(line, self.words, spacing=2, margins=(8, 0, 8, 2), on=self)
        self.slider.sliderMoved.connect(lambda place: self._show(THRESHOLDS[place]))
        self.slider.valueChanged.connect(lambda place: self.chosen.emit(THRESHOLDS[place]))

    def show_probabilities(self, probabilities: ClassProbabilities, threshold: float, name: str) -> None:
        """Show what a threshold catches. `name` is that of the positive class."""
        self._probabilities, self._name = probabilities, shortened(name, 24)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(min(range(len(THRESHOLDS)), key=lambda place: abs(THRESHOLDS[place] - threshold)))
            self._show(threshold)

    def _show(self, threshold: float) -> None:
        assert self._probabilities
        catch = self._probabilities.catch(threshold)
        self.value.setText(f"{100 * threshold:.3g}%")
        self.words.setText(
            f"Catches {catch.caught:,} of '{self._name}' and misses {catch.missed:,}, "
            f"at {counted(catch.false_alarms, 'false alarm')} among the other {catch.false_alarms + catch.cleared:,}."
        )
        self.moved.emit(catch)
