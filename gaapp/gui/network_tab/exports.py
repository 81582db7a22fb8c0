"""Taking the network away: retraining it on all rows, and every format, with what each cannot hold."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from gaapp.api.network import NetworkRun, TrainedNetwork
from gaapp.gui.export import Export, history_export, result_export
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import View
from gaapp.gui.threads import Reporter, Task
from gaapp.gui.widgets.basics import button, label, restyle
from gaapp.gui.widgets.layout import column, scrolling_column
from gaapp.gui.widgets.message import TaskBar
from gaapp.phrases import counted, spelled_layers
from gaapp.storage.networks import NETWORK_FORMATS, NetworkFormat
from gaapp.storage.writing import write_file

_PURPOSES = {
    "json": "The whole network, with its columns, settings and report. gaapp opens it again.",
    "nn": "Layers, scaling and weights as plain numbers.",
    "onnx": "For ONNX Runtime, and so for most languages and devices.",
    "onnx32": "The same in floats, for OpenCV and older runtimes. Its label is the index of the class.",
    "python": "One file that needs only numpy.",
    "c": "One file that needs only the C maths library.",
    "c32": "The same in floats, for a small chip. Its first lines say how much memory it needs.",
    "excel": "Plain formulas, for Excel or LibreOffice.",
    "equations": "In your columns' own names and units.",
}
_HISTORY = "The figures of each generation. The Export menu has the plots."
_RETRAINING = (
    "Train again with the same settings, on the validation and test rows too. Do it last: none are left to test."
)


def network_export(state: NetworkTabState, form: NetworkFormat) -> Export:
    title, name = f"{form.title} ({form.suffix})", f"network{form.suffix}"
    network = state.network
    export = result_export(title, name, network, lambda network: network.check_export(form.name))
    if not (network and export.write):
        return export
    # Both kinds of ONNX may be given a name that ends in .onnx, so the name does not choose.
    return replace(export, write=lambda path: write_file(path, network.export(form.name), overwrite=True))


def _retrained(run: NetworkRun, changes: dict[str, Any], report: Reporter) -> TrainedNetwork:
    again = run.on_all_rows(**changes)
    for snapshot in again:
        report(snapshot.generation / (again.settings.generations or run.progress.generation))
    network = again.result()
    _ = network.report  # worked out here, off the window's thread
    return network


class Exports(View):
    retrained = Signal(TrainedNetwork)

    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "Once there is a network, save it here for gaapp, ONNX, Python, C or a spreadsheet.")
        self.retraining = Task(self)
        self.which = label(role="heading", wrap=True)
        self.retrain = button("Retrain on all rows", self._retrain, _RETRAINING)
        self.history = self.save_button("History as CSV", lambda: history_export(state.run), _HISTORY)
        self.buttons: dict[str, QPushButton] = {}
        self.remarks: dict[str, QLabel] = {}
        lines = [(self.retrain, label(_RETRAINING, "muted", wrap=True))]
        for form in NETWORK_FORMATS:
            export = partial(network_export, state, form)
            self.buttons[form.name] = self.save_button(export().title, export)
            self.remarks[form.name] = label(wrap=True)
            lines.append((self.buttons[form.name], self.remarks[form.name]))
        lines.append((self.history, label(_HISTORY, "muted", wrap=True)))
        inside = QWidget()
        grid = QGridLayout(inside)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.which, 0, 0, 1, 2)
        for place, (command, remark) in enumerate(lines, 1):
            grid.addWidget(command, place, 0, Qt.AlignmentFlag.AlignVCenter)
            grid.addWidget(remark, place, 1)
        column(TaskBar(self.retraining), scrolling_column([inside]), on=self.contents)

    def draw(self) -> None:
        state, network = self.state, self.state.network
        if network is None:
            self.clear()
            return
        self.show_contents()
        born = f", of generation {network.generation:,}" if state.follows_run else ""
        self.which.setText(f"{state.choice}: {spelled_layers(network.layers)}, {counted(network.size, 'weight')}{born}")
        self.retrain.setEnabled(bool(state.snapshots) and not state.running)
        self.history.setEnabled(bool(state.snapshots))
        for form in NETWORK_FORMATS:
            export, remark = network_export(state, form), self.remarks[form.name]
            self.buttons[form.name].setEnabled(export.write is not None)
            notes = [_PURPOSES[form.name], *network.export_notes(form.name)] if export.write else [export.reason]
            remark.setText(" ".join(notes))
            restyle(remark, "role", "muted" if export.write else "")

    def _retrain(self) -> None:
        if run := self.state.run:
            work = partial(_retrained, run, self.state.picked_settings())
            self.retraining.start(work, self.retrained.emit, "Retraining on all rows…")
