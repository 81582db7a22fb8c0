"""A trained network, and what it says of new rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.caching import cached_property
from gaapp.data.dataset import Label, label_array
from gaapp.data.matching import NewRows, match_rows
from gaapp.data.table import ProgressCallback, unwatched
from gaapp.errors import InputError
from gaapp.evolution.run import Stop
from gaapp.network.forward import slices
from gaapp.network.model import Model
from gaapp.network.report import AnyFigures, Report, figures_of
from gaapp.network.wiring import ignored_columns
from gaapp.phrases import counted, rounded, spelled_layers
from gaapp.settings.network import NetworkSettings
from gaapp.settings.reading import TableSettings, TaskKind
from gaapp.storage.documents import document_text
from gaapp.storage.network_equations import equations_text
from gaapp.storage.network_recipe import ignored_names
from gaapp.storage.networks import NETWORK_DOCUMENT, SavedNetwork, find_format, suffix_of
from gaapp.storage.sheets import write_csv
from gaapp.storage.writing import write_file

_ROWS_AT_ONCE = 1000
_UNCALIBRATED = "These are not true chances: the outputs of a classic network aim at 0.1 and 0.9."


@dataclass(eq=False, repr=False)
class TrainedNetwork:
    """A network with its preparation. `X` is an array, a list, a frame, a dataset, one row, or the path of a file.

    A network from a `.nn` file has no `settings`, `report`, `generation`, `generations` or `stop`.
    """

    model: Model
    settings: NetworkSettings | None = None
    _report: Report | Callable[[], Report] | None = None
    generation: int | None = None  # the one that it comes from
    generations: int | None = None  # how many the run had
    stop: Stop | None = None
    _front: tuple["TrainedNetwork", ...] | Callable[[], tuple["TrainedNetwork", ...]] = ()

    @classmethod
    def of(cls, saved: SavedNetwork) -> "TrainedNetwork":
        return cls(saved.model, saved.settings, saved.report, saved.generation, saved.generations, saved.stop)

    def saved(self) -> SavedNetwork:
        return SavedNetwork(self.model, self.settings, self.report, self.generation, self.generations, self.stop)

    def __repr__(self) -> str:
        target = (
            f"predicts {self.model.output_names[0]!r}" if self.model.scale else f"classes {list(self.model.classes)}"
        )
        return f"<TrainedNetwork {spelled_layers(self.layers)}, {target}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {
            "_report": self.report,
            "_front": self._others(),
        }  # the figures, and never the rows behind them

    @property
    def task(self) -> TaskKind:
        return "regression" if self.model.scale else "classification"

    @property
    def classes(self) -> np.ndarray:
        return label_array(self.model.classes)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.model.preparation.schema.names

    @property
    def layers(self) -> tuple[int, ...]:
        return self.model.network.shape.layers

    @property
    def size(self) -> int:
        """How many of its weights and biases are not zero."""
        return self.model.network.size

    @property
    def front(self) -> tuple["TrainedNetwork", ...]:
        """The best network of each size that `grow` kept, smallest first. Any other network is alone on its front."""
        return tuple(
            sorted([self, *(one for one in self._others() if one.size != self.size)], key=lambda one: one.size)
        )

    @property
    def equations(self) -> str:
        """The network as text, in the columns' own names and units."""
        return equations_text(self.model)

    @property
    def ignored(self) -> tuple[str, ...]:
        """The `columns` that have no effect. Rows that name their columns may lack them."""
        return tuple(ignored_names(self.model))

    def _others(self) -> tuple["TrainedNetwork", ...]:
        if callable(self._front):
            self._front = self._front()
        return self._front

    @property
    def report(self) -> Report | None:
        """Worked out when first asked for."""
        report = self._report
        if callable(report):
            report = self._report = report()
        return report

    @property
    def notes(self) -> tuple[str, ...]:
        return self.report.notes if self.report else ()

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class, or its number."""
        return self.classify(X).labels

    def predict_proba(self, X: Any) -> np.ndarray:
        """One column for each of `classes`."""
        if self.model.scale:
            raise InputError("this network predicts a number, so it gives no chances", remedy="Use predict")
        return self.classify(X).probabilities

    def outputs(self, X: Any) -> np.ndarray:
        """One column for each output neuron."""
        return self.classify(X).outputs

    def classify(
        self, X: Any, reading: TableSettings | None = None, progress: ProgressCallback = unwatched
    ) -> "Classification":
        """The rows' classes. `reading` says how to read a file; `progress` is told the share done, and may raise."""
        scale, schema, ignored = self.model.scale, self.model.preparation.schema, ignored_columns(self.model)
        rows = match_rows(X, schema, self.model.classes, reading, progress, scale.unit if scale else None, ignored)
        rows = replace(rows, notes=(*rows.notes, *rows.cautions(self.model.preparation, ignored)))

        def checkpoint() -> None:
            progress(1.0)

        logits = self.model.logits(rows.values, checkpoint=checkpoint)
        if (overflowed := np.flatnonzero(~np.isfinite(logits).all(axis=0))).size:
            row = int(overflowed[0])
            raise InputError("its numbers are too large for this network", f"row {row + 1}", "Check them", row=row)
        if self.settings and self.settings.method == "classic":
            rows = replace(rows, notes=(*rows.notes, _UNCALIBRATED))
        if scale and (held := np.count_nonzero(np.isin(scale.numbers(logits[0]), (scale.lowest, scale.highest)))):
            limits = f"{rounded(scale.lowest, 4)} to {rounded(scale.highest, 4)}"
            note = f"Held at an end of the range that it learned, {limits}: {counted(int(held), 'prediction')}."
            rows = replace(rows, notes=(*rows.notes, note))
        return Classification(self.model, rows, logits)

    def export(self, format: str) -> str | bytes:
        """The contents of a file: bytes for ONNX and "excel", and text for the other `NETWORK_FORMATS`."""
        form = find_format(format)
        return form.export(self.model) if form.export else document_text(NETWORK_DOCUMENT, self.saved())

    def check_export(self, format: str) -> None:
        """Raise at once, with the reason, if the format cannot hold this network."""
        find_format(format).check(self.model)

    def export_notes(self, format: str) -> list[str]:
        """What a file of this format leaves out, and its user has to know."""
        return find_format(format).losses(self.model)

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """The suffix chooses the format: .json, .nn, .onnx, .f32.onnx, .py, .c, .h, .xlsx or .txt."""
        write_file(path, self.export(find_format(suffix_of(path), str(path)).name), overwrite)


@dataclass(frozen=True, eq=False, repr=False)
class Classification:
    """A network's answers, one for each row. An empty row keeps its place, with None or NaN for an answer."""

    model: Model
    rows: NewRows
    logits: np.ndarray

    def __len__(self) -> int:
        return len(self.rows.values)

    @property
    def names(self) -> tuple[str, ...]:
        """Empty where the rows have none."""
        return self.rows.names

    @property
    def notes(self) -> tuple[str, ...]:
        return self.rows.notes

    @cached_property
    def labels(self) -> np.ndarray:
        """Each row's class, or its number."""
        if self.model.scale:
            return self._without_empty(self.model.answers(self.logits), np.nan)
        labels = label_array(self.model.classes)[self.model.decisions(self.logits)]
        return self._without_empty(labels.astype(object), None) if self.rows.empty else labels

    @cached_property
    def probabilities(self) -> np.ndarray:
        """A column for each class, and so none for a number."""
        return self._without_empty(self.model.probabilities(self.logits)[:, : len(self.model.classes)], np.nan)

    @cached_property
    def outputs(self) -> np.ndarray:
        return self._without_empty(self.model.outputs(self.logits), np.nan)

    @cached_property
    def figures(self) -> AnyFigures | None:
        """How well it did on the rows that have labels, if any do."""
        targets = self.rows.numbers if self.model.scale else self.rows.codes
        if targets is None or not (labelled := ~np.isnan(targets) if self.model.scale else targets >= 0).any():
            return None
        return figures_of(self.model, self.logits[:, labelled], targets[labelled])

    def table(self) -> tuple[list[str], Iterator[list[Label]]]:
        """A header, and for each row its name if it has one, its prediction and the chance of each class."""
        header = ["name"] * bool(self.names) + ["prediction", *(f"chance of {name}" for name in self.model.classes)]
        return header, self._lines()

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        write_csv(path, *self.table(), overwrite)

    def _without_empty(self, answers: np.ndarray, nothing: float | None) -> np.ndarray:
        if self.rows.empty:
            answers = answers.copy()
            answers[list(self.rows.empty)] = nothing
        return answers

    def _lines(self) -> Iterator[list[Label]]:
        for block in slices(len(self), _ROWS_AT_ONCE):
            names = [self.names[block]] if self.names else []
            for line in zip(*names, self.labels[block].tolist(), *self.probabilities[block].T.tolist(), strict=True):
                yield [""] * len(line) if None in line or line[-1] != line[-1] else list(line)
