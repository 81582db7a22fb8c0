"""The editor of the hidden layers: a size for each, or none at all for an automatic choice."""

from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QSpinBox, QWidget

from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import button, describe
from gaapp.gui.widgets.icons import icon
from gaapp.gui.widgets.layout import column, row
from gaapp.settings.network import MOST_HIDDEN_LAYERS, MOST_NEURONS

_SIZES_IN_A_ROW = 2
_FIRST_SIZE = 4


class _Size(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class HiddenLayers(QWidget):
    """The editor of the layers' sizes. `automatic` is a widget apart, for the heading of the card."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.automatic = QCheckBox("automatic layers")
        describe(self.automatic, "Automatic hidden layers", "Choose the hidden layers from the data and the method.")
        self.add = button("", self._add_layer, role="quiet")
        self.remove = button("", self._remove_layer, role="quiet")
        describe(self.add, "Add a layer", "Add a hidden layer")
        describe(self.remove, "Remove a layer", "Remove the last hidden layer")
        self.sizes: list[_Size] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        column(row(self._grid, self.remove, self.add, stretch=(1,), spacing=0), on=self)
        for command in (self.remove, self.add):
            command.setFixedWidth(22)
        self.automatic.toggled.connect(self.edited)
        theme.changed.connect(self._draw_icons)
        self._draw_icons()

    def value(self) -> tuple[int, ...] | None:
        return None if self.automatic.isChecked() else tuple(size.value() for size in self.sizes)

    def set_value(self, value: tuple[int, ...] | None) -> None:
        with QSignalBlocker(self.automatic):
            self.automatic.setChecked(value is None)
        if value is not None:
            self.show_sizes(value)

    def show_sizes(self, sizes: tuple[int, ...]) -> None:
        """Show the sizes, even automatic ones. Changing one of those takes over from the automatic choice."""
        while len(self.sizes) > len(sizes):
            box = self.sizes.pop()
            box.hide()
            box.deleteLater()
        while len(self.sizes) < len(sizes):
            self._append_box()
        for box, size in zip(self.sizes, sizes, strict=True):
            if box.value() != size:
                with QSignalBlocker(box):
                    box.setValue(size)
        self.add.setEnabled(len(sizes) < MOST_HIDDEN_LAYERS)
        self.remove.setEnabled(bool(sizes))

    def _append_box(self) -> None:
        box = _Size(minimum=1, maximum=MOST_NEURONS)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(box, f"Hidden layer {len(self.sizes) + 1}", f"Neurons in hidden layer {len(self.sizes) + 1}")
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.valueChanged.connect(self._take_over)
        self._grid.addWidget(box, *divmod(len(self.sizes), _SIZES_IN_A_ROW))
        self.sizes.append(box)
        if box.window() is self.automatic.window():  # not before both have their places
            for first, second in pairwise([self.automatic, *self.sizes, self.remove, self.add]):
                self.setTabOrder(first, second)

    def _add_layer(self) -> None:
        sizes = [size.value() for size in self.sizes]
        self.show_sizes((*sizes, sizes[-1] if sizes else _FIRST_SIZE))
        self._take_over()

    def _remove_layer(self) -> None:
        self.show_sizes(tuple(size.value() for size in self.sizes[:-1]))
        self._take_over()

    def _take_over(self) -> None:
        with QSignalBlocker(self.automatic):
            self.automatic.setChecked(False)
        self.edited.emit()

    def _draw_icons(self) -> None:
        self.add.setIcon(icon("add", theme.colours.accent))
        self.remove.setIcon(icon("remove", theme.colours.accent))
