"""What the exporters of networks share."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from gaapp.data.asinh import LIMIT
from gaapp.data.categories import cases_of
from gaapp.data.labels import find_among
from gaapp.data.numerals import to_number
from gaapp.data.preparation import Preparation
from gaapp.errors import InputError
from gaapp.network.forward import Activation
from gaapp.network.graph import Function
from gaapp.network.model import Model
from gaapp.network.wiring import ignored_columns, live_inputs, used_columns
from gaapp.phrases import listed, spelled_layers

_RAMP = ("np.maximum(x, 0)", "x > 0 ? x : 0", "MAX(0,{})", "max(0, {})")
_TANH = ("np.tanh(x)", "tanh(x)", "TANH({})", "tanh({})")
_SPELLINGS: dict[Function | Activation, tuple[str, ...]] = {
    Activation.LINEAR: ("x", "x", "{}", "{}"),
    Activation.SIGMOID: (
        "0.5 + 0.5 * np.tanh(0.5 * x)",
        "1 / (1 + exp(-x))",
        "(1+TANH(({})/2))/2",
        "1 / (1 + exp(-({})))",
    ),
    Activation.TANH: _TANH,
    Activation.RELU: _RAMP,
    Function.RAMP: _RAMP,
    Function.S_CURVE: _TANH,
    Function.BUMP: ("np.exp(-x * x)", "exp(-x * x)", "EXP(-MIN(({})^2,700))", "exp(-({})^2)"),
    Function.SQUARE: ("x * x", "x * x", "({})^2", "({})^2"),
    Function.WAVE: ("np.sin(x)", "sin(x)", "SIN({})", "sin({})"),
}

# Each function of a neuron, as an expression in x or with a place for its sum.
FUNCTIONS = {
    function: dict(zip(("python", "c", "excel", "text"), spellings, strict=True))
    for function, spellings in _SPELLINGS.items()
}

_LINE_WIDTH = 100


def known_categories(model: Model) -> dict[int, dict[str, int]]:
    """For each text column, the index of every category that has an input. Any other text counts as missing."""
    preparation, columns = model.preparation, model.preparation.schema.columns
    known: dict[int, dict[str, int]] = {
        index: {} for index, column in enumerate(columns) if column.categories is not None
    }
    for source, category in zip(preparation.sources.tolist(), preparation.categories.tolist(), strict=True):
        if categories := columns[source].categories:
            known[source][categories[category]] = category
    return known


def known_spellings(model: Model) -> dict[int, dict[str, int]]:
    """`known_categories` with the other cases of each, such as `ROME`, for formats that compare texts exactly."""
    spellings, preparation, ignored = {}, model.preparation, set(ignored_columns(model))
    for source, known in known_categories(model).items():
        texts = sorted({case for text in known for case in cases_of(text) if source not in ignored})
        found, wanted = find_among(texts, preparation.schema.columns[source].categories or ()), set(known.values())
        spellings[source] = {text: code for text, code in zip(texts, found.tolist(), strict=True) if code in wanted}
    return spellings


def gap_numbers(preparation: Preparation) -> list[float]:
    """The numbers, such as -999, that the user said stand for a missing cell."""
    numbers = (to_number(word, "," if "," in word else ".") for word in preparation.schema.missing)
    return [number for number in numbers if math.isfinite(number)]


def input_arrays(model: Model) -> dict[str, np.ndarray]:
    """The numbers that make the inputs, by name, with an entry for each live input. A width of 0 is no taming."""
    preparation, live = model.preparation, live_inputs(model)
    taming, sources = preparation.taming, preparation.sources[live]
    centres, widths = (taming.centres[sources], taming.widths[sources]) if taming else np.zeros((2, len(sources)))
    arrays = {name: getattr(preparation, name)[live] for name in ("sources", "categories", "fills", "add", "multiply")}
    return arrays | {"centres": centres, "widths": widths}


def check_fits_single(model: Model) -> None:
    """Refuse numbers that seven digits, or their range, would spoil."""
    arrays, spoilt = input_arrays(model), []
    with np.errstate(all="ignore"):
        spreads = np.where(arrays["widths"] > 0, arrays["widths"], 1 / arrays["multiply"])
        means = np.where(arrays["widths"] > 0, arrays["centres"], arrays["fills"])
    for source, mean, spread in zip(arrays["sources"], means, spreads, strict=True):
        spoilt += [model.preparation.schema.names[source]] * _is_spoilt(mean, spread)
    if model.scale and _is_spoilt(model.scale.mean, model.scale.deviation):
        spoilt.append(model.preparation.schema.label)
    if spoilt:
        cause = f"single precision cannot tell the values of {spoilt[0]!r} apart"
        raise InputError(
            cause, remedy="Save it as .c or .onnx, in double precision, or subtract a constant or change the unit"
        )


def _is_spoilt(mean: float, spread: float) -> bool:
    return bool(np.isfinite(spread) and (abs(mean) > 1e4 * spread or not 1e-30 < spread < 1e30))


def ignored_names(model: Model) -> list[str]:
    return [model.preparation.schema.columns[index].name for index in ignored_columns(model)]


def ignoring_note(model: Model) -> list[str]:
    return [f"It ignores {listed(names)}."] if (names := ignored_names(model)) else []


def column_units(model: Model) -> dict[str, str]:
    """The unit of each used column that has one. That of dates or times says since when they are counted."""
    columns = (model.preparation.schema.columns[index] for index in used_columns(model))
    units = {one.name: f"{one.clock.unit} since {one.clock.start}" if one.clock else one.unit for one in columns}
    return {name: unit for name, unit in units.items() if unit}


def code_notes(model: Model) -> list[str]:
    """What the caller of a network in Python, C or ONNX has to know."""
    units, columns = column_units(model), model.preparation.schema.columns
    times = [f"Give {one.name!r} in {units[one.name]}." for one in columns if one.clock and one.name in units]
    return times + ignoring_note(model)


def shared_fields(model: Model, language: str, literal: Callable[[Any], str] = repr) -> dict[str, str]:
    """What the templates for Python and C fill in alike."""
    arrays = input_arrays(model) | {"class_weights": model.decision_weights}
    fields = {name: wrap_items(map(literal, array.tolist())) for name, array in arrays.items()}
    shape = model.network.shape
    if model.positive is not None:
        output = FUNCTIONS[shape.output][language]
        fields |= {"output": output, "positive": str(model.positive), "other": str(1 - model.positive)}
    if model.scale:
        fields |= {name: literal(getattr(model.scale, name)) for name in ("mean", "deviation", "lowest", "highest")}
    fields |= {"layers": spelled_layers(shape.layers), "hidden": FUNCTIONS[shape.hidden][language]}
    return fields | {"threshold": literal(model.threshold), "limit": literal(LIMIT)}


def spelled_sum(terms: Iterable[tuple[str, str]], constant: str) -> str:
    """Each factor times its name, and then the constant unless it is 0."""
    parts = [f"{factor} * {name}" for factor, name in terms]
    first, *others = [*parts, constant] if float(constant) or not parts else parts
    return " ".join([first, *(f"- {part[1:]}" if part[0] == "-" else f"+ {part}" for part in others)])


def wrap_items(literals: Iterable[str], indent: str = "") -> str:
    """What goes between the brackets of a list: one line if it is short, else an indented block."""
    lines = [""]
    for literal in literals:
        if lines[-1] and len(lines[-1]) + len(literal) > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f"{literal}, "
    if len(lines) == 1:
        return lines[0].removesuffix(", ")
    return "".join(f"\n{indent}    {line[:-1]}" for line in lines) + f"\n{indent}"
