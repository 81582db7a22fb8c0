"""A formula's predictions for many rows, forwards and backwards, as a header and rows."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.api.formula import FoundFormula, load_inputs
from gaapp.data.arrays import as_table
from gaapp.data.files import read_table
from gaapp.data.table import Table, unique_names
from gaapp.data.units import split_heading
from gaapp.errors import InputError
from gaapp.formula.expression.numbers import plain
from gaapp.formula.given import with_typed_numbers
from gaapp.formula.typed import typed_row

HeaderAndRows = tuple[list[str], list[list[Any]]]

_ENDS = ["low (95%)", "high (95%)"]


def typed_sheet(found: FoundFormula, text: str, backwards: bool = False) -> HeaderAndRows:
    """For typed lines: inputs, or else outputs. With several inputs, such a line is like `?, 5 = 12`."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(found.names) == 1 and found.schema.columns[0].is_plain and not any("=" in line for line in lines):
        lines = re.sub(r"[,;](?=\s)|;", " ", text).split()
    if not backwards:
        return predictions_sheet(found, [typed_row(line, found.schema) for line in lines])
    questions = [found.backwards_question(line.rpartition("=")[2], line.rpartition("=")[0]) for line in lines]
    if len({tuple(given) for _, given in questions}) != 1:
        raise InputError("each line needs its ? in the same place")
    columns = {name: [given[name] for _, given in questions] for name in questions[0][1]}
    return solutions_sheet(found, as_table({found.output_name: [output for output, _ in questions], **columns}, ""))


def file_sheet(found: FoundFormula, path: Path, backwards: bool = False) -> HeaderAndRows:
    if backwards:
        return solutions_sheet(found, read_table(path))
    return predictions_sheet(found, load_inputs(path, found))


def predictions_sheet(found: FoundFormula, rows: Any) -> HeaderAndRows:
    """Each row's inputs and prediction and, for measurements, the ends of its interval. No value is None."""
    columns = [found.predict(rows), *(found.interval(rows) if found.is_measured else ())]
    lines = [
        [
            *(None if each != each else plain(each) for each in inputs.tolist()),
            *(None if each != each else each for each in answers),
        ]
        for inputs, *answers in zip(found.inputs_in(rows).values, *columns, strict=True)
    ]
    return [*found.names, "prediction", *_ENDS * found.is_measured], lines


def solutions_sheet(found: FoundFormula, table: Table) -> HeaderAndRows:
    """A line for each input that gives each of a table's outputs. Its other columns may give the other inputs."""
    table, fit = with_typed_numbers(table), found.statistics()
    stems = replace(table, names=unique_names(split_heading(name)[0] for name in table.names))
    places = {
        index: place
        for index, name in enumerate((*found.names, found.output_name))
        if (place := table.find(name)) is not None or (place := stems.find(name)) is not None
    }
    output = len(found.names)
    if len(table.names) == 1 and not (places and table.named):
        places = {output: 0}
    if output not in places:
        raise InputError(f"there is no column {found.output_name!r}", table.name, "Give the outputs that name")
    known = [index for index in fit.used if index in places and len(fit.used) > 1]
    for index in (output, *known):
        table.check_unit(places[index], split_heading(fit.headings[index])[1], "the formula")
        table.check_numbers(places[index])
    column, given = places[output], {found.names[index]: places[index] for index in known}
    outputs, others = table.columns[column].numbers, [table.columns[place].numbers for place in given.values()]
    found.solve([], dict.fromkeys(given, 0.0))  # raises unless one input is left
    lines: list[list[Any]] = []
    if given:
        rows = np.column_stack([outputs, *others]).tolist()
        answers = [found.solve(wanted, dict(zip(given, rest, strict=True))) for wanted, *rest in rows]
    else:
        rows, answers = outputs[:, None].tolist(), found.solve(outputs)
    for row, solutions in zip(rows, answers, strict=True):
        asked = [None if math.isnan(each) else plain(each) for each in row]
        lines += [[*asked, *each[:3], "extrapolated" * each.beyond] for each in solutions]
        lines += [[*asked, None, None, None, "no solution"]] * (not solutions)
    sought = next(found.names[index] for index in fit.used if index not in known)
    return [found.output_name, *given, sought, *_ENDS, "note"], lines
