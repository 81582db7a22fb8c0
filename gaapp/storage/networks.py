"""The formats in which a network is saved, and the two from which it is opened again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gaapp.data.preparation import NUMBER
from gaapp.errors import InputError
from gaapp.evolution.run import Stop
from gaapp.network.model import Model
from gaapp.network.report import Report
from gaapp.settings.network import NetworkSettings
from gaapp.storage.documents import Format, read_document
from gaapp.storage.network_c import c_header, c_source
from gaapp.storage.network_equations import check_fits_equations, equations_text
from gaapp.storage.network_excel import check_fits_excel, excel_bytes, excel_notes
from gaapp.storage.network_python import python_source
from gaapp.storage.network_recipe import check_fits_single, code_notes
from gaapp.storage.nn_file import check_fits_nn, lost_in_nn, nn_text, read_nn


@dataclass(frozen=True, eq=False)
class SavedNetwork:
    model: Model
    settings: NetworkSettings | None = None
    report: Report | None = None
    generation: int | None = None
    generations: int | None = None
    stop: Stop | None = None

    def __post_init__(self) -> None:
        preparation = self.model.preparation
        counts = np.array([len(column.categories or ()) for column in preparation.schema.columns])[preparation.sources]
        fits = np.where(
            counts, (preparation.categories >= 0) & (preparation.categories < counts), preparation.categories == NUMBER
        )
        if not fits.all() or preparation.categories.dtype.kind != "i":
            raise ValueError("the preparation names a category that its column lacks")
        if not np.isfinite([preparation.fills, preparation.add, preparation.multiply]).all():
            raise ValueError("a number of the preparation is not finite")


NETWORK_DOCUMENT = Format("network", SavedNetwork)


@dataclass(frozen=True)
class NetworkFormat:
    name: str
    suffix: str
    title: str
    export: Callable[[Model], str | bytes] | None  # None for gaapp's own, which holds more than the model
    check: Callable[[Model], None] = lambda model: None
    losses: Callable[[Model], list[str]] = lambda model: []


def _onnx_bytes(model: Model, single: bool = False) -> bytes:
    from gaapp.storage.network_onnx import onnx_bytes  # onnx is slow to load

    return onnx_bytes(model, single)


NETWORK_FORMATS = (
    NetworkFormat("json", ".json", "gaapp network", None),
    NetworkFormat("nn", ".nn", "Classic network", nn_text, check_fits_nn, lost_in_nn),
    NetworkFormat("onnx", ".onnx", "ONNX", _onnx_bytes, losses=code_notes),
    NetworkFormat(
        "onnx32",
        ".f32.onnx",
        "ONNX, single precision",
        partial(_onnx_bytes, single=True),
        check_fits_single,
        code_notes,
    ),
    NetworkFormat("python", ".py", "Python", python_source, losses=code_notes),
    NetworkFormat("c", ".c", "C", c_source, losses=code_notes),
    NetworkFormat("c32", ".h", "C, single precision", c_header, check_fits_single, code_notes),
    NetworkFormat("excel", ".xlsx", "Spreadsheet", excel_bytes, check_fits_excel, excel_notes),
    NetworkFormat("equations", ".txt", "Equations", equations_text, check_fits_equations),
)


def suffix_of(path: str | Path) -> str:
    """The longest suffix of a format that the name ends in, or else its own."""
    known = [form.suffix for form in NETWORK_FORMATS if Path(path).name.lower().endswith(form.suffix)]
    return max(known, key=len, default=Path(path).suffix.lower())


def find_format(name: str, place: str = "") -> NetworkFormat:
    """By its name or its suffix."""
    for form in NETWORK_FORMATS:
        if name.lower() in (form.name, form.suffix, form.suffix[1:]):
            return form
    cause = f"'{name}' is not a format for networks" if name else "the name has no suffix to choose a format by"
    raise InputError(cause, place, f"Use one of {', '.join(form.suffix for form in NETWORK_FORMATS)}")


def read_network(path: str | Path) -> SavedNetwork:
    match Path(path).suffix.lower():
        case ".json":
            return read_document(path, NETWORK_DOCUMENT)
        case ".nn":
            if model := read_nn(path).model:
                return SavedNetwork(model)
            raise InputError("this network has layers but no weights yet", str(path), "Train it first")
    remedy = "Open its .json or .nn file; the other formats are for other programs"
    raise InputError("gaapp cannot open a network from this kind of file", str(path), remedy)
