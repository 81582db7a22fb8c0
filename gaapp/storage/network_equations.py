"""A network as equations in the columns' own names and units."""

import math

import numpy as np

from gaapp.data.preparation import NUMBER
from gaapp.errors import InputError
from gaapp.network.forward import Activation
from gaapp.network.model import Model
from gaapp.network.wiring import live_inputs, neurons
from gaapp.storage.network_recipe import FUNCTIONS, column_units, ignoring_note, input_arrays, spelled_sum

_DIGITS = 5
_FAR = 10  # in deviations: a column whose mean is further from 0 keeps it apart, or rounding would swamp the column


def equations_text(model: Model) -> str:
    """A line for each neuron, and then a few that say how to read them."""
    check_fits_equations(model)
    lines, names, scales, shifts = _inputs(model)
    hidden = sum(model.network.shape.layers[1:-1])
    names += [f"h{number + 1}" for number in range(hidden)]
    names += [f"[{name}]" if model.scale else f"score[{name}]" for name in model.output_names]
    scales, shifts = scales + [1.0] * hidden, shifts + [0.0] * hidden
    for index, (function, bias, weights) in enumerate(neurons(model)):
        factor, offset = (model.scale.deviation, model.scale.mean) if model.scale and index >= hidden else (1, 0)
        bias = offset + factor * (bias + sum(weight * shifts[sender] for sender, weight in weights.items()))
        terms = [(_number(factor * weight * scales[sender]), names[sender]) for sender, weight in weights.items()]
        total = spelled_sum(terms, _number(bias, abs(offset / factor)))
        lines.append(f"{names[len(scales) - hidden + index]} = {FUNCTIONS[function]['text'].format(total)}")
    return "\n".join([*lines, "", *_explanation(model), ""])


def check_fits_equations(model: Model, form: str = "equations") -> None:
    if (scaling := model.preparation.scaling) in ("softmax", "energy"):
        remedy = "Save it as ONNX, Python or C, or train again with scaling set to robust"
        raise InputError(f"{form} cannot hold {scaling} scaling", remedy=remedy, field="scaling")


def _inputs(model: Model) -> tuple[list[str], list[str], list[float], list[float]]:
    """The lines that tame columns; and each live input as a name, which is multiplied and then shifted."""
    arrays, input_names = input_arrays(model), model.preparation.input_names
    lines: list[str] = []
    names, scales, shifts = [], arrays["multiply"].tolist(), (arrays["add"] * arrays["multiply"]).tolist()
    for place, index in enumerate(live_inputs(model)):
        name, centre, width = f"[{input_names[index]}]", arrays["centres"][place], arrays["widths"][place]
        if width:
            lines.append(f"t{len(lines) + 1} = asinh({_shifted(name, -centre, width)} / {_number(width)})")
            name = f"t{len(lines)}"
        if abs(shifts[place]) > _FAR:
            name, shifts[place] = _shifted(name, arrays["add"][place], 1 / scales[place]), 0
        names.append(name)
    return lines, names, scales, shifts


def _explanation(model: Model) -> list[str]:
    if model.scale:
        ends = (_number(end, abs(end / model.scale.deviation)) for end in (model.scale.lowest, model.scale.highest))
        lines = ["The prediction is held between {} and {}.".format(*ends)]
    elif model.positive is not None:
        name, other = model.classes[model.positive], model.classes[1 - model.positive]
        is_linear = model.network.shape.output is Activation.LINEAR  # as a .nn file may have it
        bar = _number(model.threshold if is_linear else math.log(model.threshold / (1 - model.threshold)))
        lines = [f"The answer is {name} where its score is above {bar}, and otherwise {other}."]
        lines.append(f"The chance of {name} is {'min(max(score, 0), 1)' if is_linear else '1 / (1 + exp(-score))'}.")
    else:
        lines = ["The answer is the class with the highest score.", "The chances are in proportion to exp(score)."]
        if np.ptp(bonuses := np.log(model.decision_weights / model.decision_weights.min())):
            added = (
                f"{_number(bonus)} for {name}" for name, bonus in zip(model.classes, bonuses, strict=True) if bonus
            )
            lines[0] = f"The answer is the class with the highest score, after adding {', '.join(added)}."
    return lines + _notes_on_columns(model)


def _notes_on_columns(model: Model) -> list[str]:
    preparation, used = model.preparation, model.network.used_inputs
    columns = [preparation.schema.columns[source] for source in preparation.sources[used]]
    units = column_units(model) | {preparation.schema.label: model.unit}
    lines = [f"[{name}] is in {unit}." for name, unit in units.items() if unit and f"({unit})" not in name]
    if (preparation.categories[used] != NUMBER).any() or any(one.option for one in columns):
        lines.append("[column = value] is 1 where that is so, and otherwise 0.")
    return lines + _note_on_missing_cells(model) + ignoring_note(model)


def _note_on_missing_cells(model: Model) -> list[str]:
    """What stands in for each input. That of a tamed column is given as the cell that it equals."""
    if not len(model.network.used_inputs):
        return []
    arrays, input_names, fills = input_arrays(model), model.preparation.input_names, []
    parts = (arrays[name] for name in ("fills", "centres", "widths", "multiply"))
    for index, fill, centre, width, multiply in zip(live_inputs(model), *parts, strict=True):
        cell = centre + width * math.sinh(fill) if width else fill
        fills.append(f"[{input_names[index]}] as {_number(cell, abs(cell / width if width else cell * multiply))}")
    return [f"Where a cell is missing, take {', '.join(fills)}."]


def _shifted(name: str, shift: float, spread: float) -> str:
    return f"({name} {'-' if shift < 0 else '+'} {_number(abs(shift), abs(shift / spread))})" if shift else name


def _number(number: float, spreads: float = 0) -> str:
    """With more digits for one that is so many spreads from 0."""
    return f"{number:.{min(_DIGITS + int(math.log10(max(spreads, 1))), 17)}g}"
