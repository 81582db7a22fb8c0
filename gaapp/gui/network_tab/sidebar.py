"""What goes into a run: the Dataset, Network and Evolution cards."""

from PySide6.QtCore import QObject

from gaapp.data.splits import Split
from gaapp.gui.network_tab.dataset import DatasetEditor
from gaapp.gui.network_tab.hidden_layers import HiddenLayers
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.threads import Task
from gaapp.gui.widgets.layout import Card, Fold, column
from gaapp.gui.widgets.message import Message
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.network.regression import FOR_CLASSES
from gaapp.network.search import NetworkSearch

_FIRST = ("method", "generations", "population", "crossover", "mutation", "crossover_kinds", "metric", "seed")
_IN_THE_DATASET_EDITOR = "positive"


class Sidebar(QObject):
    def __init__(self, state: NetworkTabState, editor: DatasetEditor, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._counting = Task(self)
        self._counted: object = None
        self.form = form = SettingsForm(state.settings, self)
        self.hidden = HiddenLayers()
        self.misfit = Message(closable=True)
        self.split = Fold("Split", column(form.section(["validation_share", "test_share"]), editor.summary.held_out))
        layers = form.section(["max_size", "hidden", "activation", "scaling"], {"hidden": self.hidden})
        network = Card("Network")
        network.header.addWidget(self.hidden.automatic)  # first, so that Tab comes to it before the layers
        network.body.addWidget(column(self.misfit, layers))
        rest = [name for name in form.remaining() if name not in (*_FIRST, _IN_THE_DATASET_EDITOR)]
        self.cards = [
            Card("Dataset", editor.summary, self.split),
            network,
            Card("Evolution", form.section([*_FIRST, *rest])),
        ]

    def follow_task(self) -> None:
        """For a number, the settings that are for classes go back to their defaults, and out of sight."""
        if (dataset := self._state.dataset) is not None:
            self.form.leave_out(() if dataset.classes else (*FOR_CLASSES, "balance", "tolerance"))

    def refresh(self) -> None:
        dataset, settings, shape = self._state.dataset, self._state.settings, self._state.planned_shape
        self.hidden.automatic.setVisible(settings.described()["hidden"].used_by(settings.method))
        if shape and settings.hidden is None and "hidden" not in self.form.problems:
            self.hidden.show_sizes(shape.layers[1:-1])
        if (subject := (dataset, settings.validation_share, settings.test_share, settings.seed)) != self._counted:
            self._counted = subject
            self._counting.cancel()
            self.split.toggle.setText("Split")
            if dataset is not None:
                search = NetworkSearch(dataset, settings)
                self._counting.start_if_large(dataset.values.size, lambda: search.split, self._show_split)

    def _show_split(self, split: Split) -> None:
        sizes = f"{len(split.train):,} train · {len(split.validation):,} validate · {len(split.test):,} test"
        self.split.toggle.setText(sizes)
