"""A network as a Python module that needs numpy alone."""

from itertools import islice
from string import Template

from gaapp.data.categories import option_pattern
from gaapp.data.dataset import Clock
from gaapp.data.numerals import MISSING, MISSING_AMONG_NUMBERS
from gaapp.data.times import has_dates, in_spreadsheet
from gaapp.network.forward import Activation
from gaapp.network.graph import Graph
from gaapp.network.model import Model
from gaapp.network.wiring import live_matrices
from gaapp.storage.network_recipe import (
    FUNCTIONS,
    column_units,
    gap_numbers,
    ignored_names,
    known_categories,
    shared_fields,
    wrap_items,
)

_LAST_SCALING = {
    "softmax": FUNCTIONS[Activation.SIGMOID]["python"],
    "energy": "x / np.where(x.any(axis=1), np.linalg.norm(x, axis=1), 1)[:, None]",
}

_TWO_CLASSES = Template("""\
    chance = np.clip($output, 0, 1)
    chances = np.hstack([chance, 1 - chance])[:, [$positive, $other]]
    return np.where(chance[:, 0] > $threshold, $positive, $other), chances""")

_MANY_CLASSES = Template("""\
    x = np.exp(x - x.max(axis=1, keepdims=True))
    return (x * [$class_weights]).argmax(axis=1), x / x.sum(axis=1, keepdims=True)""")

_CLASS_USAGE = """\
    predict(rows)         each row's class
    predict_proba(rows)   each row's chance of each of CLASSES"""

_CLASSES = Template('''\
CLASSES = $classes


def predict(rows):
    return np.array(CLASSES, dtype=$label_type)[_answers(_logits(rows))[0]]


def predict_proba(rows):
    return _answers(_logits(rows))[1]


def _answers(x):
    """Each row's index into CLASSES, and its chances."""
$answers''')

_NUMBER_USAGE = "    predict(rows)   each row's TARGET, which is held within the range that the network learned"

_NUMBER = Template("""\
TARGET = $target


def predict(rows):
    return np.clip($mean + $deviation * _logits(rows)[:, 0], $lowest, $highest)""")

_LAYERED_STEP = Template(""" in _LAYERS[:-1]:
        x = x @ layer[:, 1:].T + layer[:, 0]
        x = $hidden""")

_GROWN_STEP = Template(""", names in zip(_LAYERS, $names):
        functions = {$functions}
        sums = x @ layer[:, 1:].T + layer[:, 0]
        x = np.column_stack([x, *(functions[name](own) for name, own in zip(names, sums.T))])""")

_MODULE = Template('''\
"""A $layers network, trained with gaapp. It needs numpy and nothing else.

$usage

A row has one cell for each of COLUMNS: a list in that order, or a dictionary. An array or a data frame will do too.
A cell is a number in its UNITS, an ISO date or time, or the text of a category. A missing cell is None, NaN or empty.
The IGNORED columns have no effect, and a dictionary or a data frame may lack them.
"""

import re
from datetime import datetime, timedelta

import numpy as np

COLUMNS = $columns
IGNORED = $ignored
UNITS = $units
$predictions


def _logits(rows):
    x = _inputs(_cells(rows))
    for layer$hidden_step
    return x @ _LAYERS[-1][:, 1:].T + _LAYERS[-1][:, 0]


def _inputs(cells):
    cells = cells[:, _SOURCES]
    x = np.where(_INPUT_CATEGORIES < 0, cells, cells == _INPUT_CATEGORIES)
    missing = np.isnan(cells) | (np.isin(cells, _GAP_NUMBERS) & (_INPUT_CATEGORIES < 0))
    for i in np.flatnonzero(_WIDTHS):  # inputs with wild cells or a long tail
        x[:, i] = np.arcsinh(np.clip((x[:, i] - _CENTRES[i]) / _WIDTHS[i], -$limit, $limit))
    x = (np.where(missing, _FILLS, x) + _ADD) * _MULTIPLY
    return $last_scaling


def _cells(rows):
    """Rows by columns of numbers, with a category as its index and NaN for what is missing."""
    if hasattr(rows, "columns"):
        $by_name
    if not isinstance(rows, np.ndarray):
        rows = [rows] if isinstance(rows, dict) else rows
        rows = [[_cell(row, name) for name in COLUMNS] if isinstance(row, dict) else row for row in rows]
    table = np.atleast_2d(rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object))
    if table.shape[1:] != (len(COLUMNS),):
        raise ValueError(f"a row needs {len(COLUMNS)} cells, but the table has the shape {table.shape}")
    if table.dtype.kind in "biuf" and not _CATEGORIES:
        return table.astype(float)
    cells = [[_number(cell, column) for column, cell in enumerate(row)] for row in table]
    return np.array(cells).reshape(table.shape)


def _cell(row, name):
    """A named cell, or 1 or 0 as a list such as Bus;Bike has the option or not."""
    if name in IGNORED:
        return np.nan
    if name in row or name not in _OPTIONS:
        return row[name]
    heading, pattern = _OPTIONS[name]
    text = row[heading].strip() if isinstance(row[heading], str) else ""
    return np.nan if text.lower() in $no_answer else float(bool(re.search(pattern, text)))


def _number(cell, column):
    text = str(cell).strip()
    if column in _CATEGORIES:
        return _CATEGORIES[column].get(text, _ALIKE[column].get(_likeness(text), np.nan))
    if text.lower() in _GAP_WORDS or column not in _SOURCES:
        return np.nan
    try:
        if column in _CLOCKS and re.match(r"\\d{4}-|\\d+:", text):
            return _elapsed(text, *_CLOCKS[column])
        return _plain(text, column) if isinstance(cell, str) else float(cell)
    except (TypeError, ValueError):
        name = COLUMNS[column]
        wanted = f"a number in {UNITS[name]}" if name in UNITS else "a number"
        wanted += ", written like 1234.5 with no commas"
        if column in _CLOCKS:
            wanted += ", or a date like 2021-04-03 14:30" if _CLOCKS[column][0] else ", or a time like 14:30:00"
        raise ValueError(f"column {name!r} has {text!r}, but needs {wanted}") from None


def _elapsed(text, dated, start, unit, wraps):
    """The time since `start`, which counts days as spreadsheets do, in units of so many seconds."""
    text = text if dated else "1899-12-30 " + re.sub(r"^(?=\\d:)", "0", text)
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    since = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - datetime(1899, 12, 30)
    seconds = round(since.total_seconds() - 86400 * start, 4)
    return (seconds % 86400 if wraps else seconds) / unit


def _plain(text, column):
    number = float(text.lstrip("<\\u2264").replace(UNITS.get(COLUMNS[column], ""), ""))
    return number / 2 if text[0] in "<\\u2264" else number  # below a limit


def _likeness(text):
    """The same for Red and red, and for 1 and 1.0."""
    try:
        return repr(float(text))
    except ValueError:
        return text.casefold().removesuffix(".")


def _alike(categories):
    alike = {}
    for text, index in categories.items():
        alike[_likeness(text)] = np.nan if _likeness(text) in alike else index
    return alike


_GAP_WORDS = $gap_words
_GAP_NUMBERS = $gap_numbers
_CATEGORIES = $known
_OPTIONS = $options
_CLOCKS = $clocks
_ALIKE = {column: _alike(categories) for column, categories in _CATEGORIES.items()}
_SOURCES = np.array([$sources])
_INPUT_CATEGORIES = np.array([$categories])
_CENTRES = [$centres]
_WIDTHS = [$widths]
_FILLS = np.array([$fills])
_ADD = np.array([$add])
_MULTIPLY = np.array([$multiply])

# One row a neuron: its bias, then a weight for each $senders.
_LAYERS = [
$matrices
]
''')


def python_source(model: Model) -> str:
    """The module, in which names from the data appear only as literals written by `repr`."""
    preparation, network = model.preparation, model.network
    fields = shared_fields(model, "python")
    columns = preparation.schema.columns
    options = {one.name: (one.heading, option_pattern(one.option)) for one in columns if one.option}
    frame = "rows.rename(columns=lambda name: str(name).strip())"
    blank = ".assign(**dict.fromkeys(IGNORED, np.nan))" if ignored_names(model) else ""
    by_name = f'rows = {frame}.to_dict("records")' if options else f"rows = np.asarray({frame}{blank}[COLUMNS])"
    return _MODULE.substitute(
        fields,
        columns=_list(preparation.schema.names),
        ignored=_list(ignored_names(model)),
        hidden_step=_grown_step(network) if isinstance(network, Graph) else _LAYERED_STEP.substitute(fields),
        senders="live input and each earlier neuron" if isinstance(network, Graph) else "neuron of the layer before",
        usage=_CLASS_USAGE if model.classes else _NUMBER_USAGE,
        predictions=_predictions(model, fields),
        last_scaling=_LAST_SCALING.get(preparation.scaling, "x"),
        by_name=by_name if preparation.schema.named else "rows = np.asarray(rows)",
        gap_words=_list(sorted(MISSING_AMONG_NUMBERS.union(word.lower() for word in preparation.schema.missing))),
        gap_numbers=_list(gap_numbers(preparation)),
        known=repr(known_categories(model)),
        options=repr(options),
        clocks=repr({index: _clock(one.clock) for index, one in enumerate(columns) if one.clock}),
        no_answer=_list(sorted(MISSING - {""}), "    "),
        units=repr(column_units(model)),
        matrices="\n".join(
            f"    np.array({_list(matrix.ravel().tolist(), '    ')}).reshape{matrix.shape},"
            for matrix in live_matrices(model)
        ),
    )


def _clock(clock: Clock) -> tuple[bool, float, int, bool]:
    """Whether it has dates, its start, the seconds in its unit, and whether it passes midnight."""
    start, unit = in_spreadsheet(clock)
    return has_dates(clock), start, unit, clock.wraps


def _grown_step(graph: Graph) -> str:
    names = iter(map(str, graph.functions))
    functions = (f"{str(one)!r}: lambda x: {FUNCTIONS[one]['python']}" for one in dict.fromkeys(graph.functions))
    layers = (_list(list(islice(names, width)), "        ") for width in graph.layers[1:-1])
    return _GROWN_STEP.substitute(names=f"[{', '.join(layers)}]", functions=wrap_items(functions, "        "))


def _predictions(model: Model, fields: dict[str, str]) -> str:
    if model.scale:
        return _NUMBER.substitute(fields, target=repr(model.preparation.schema.label))
    return _CLASSES.substitute(
        classes=_list(model.classes),
        label_type="None" if len(set(map(type, model.classes))) == 1 else "object",
        answers=(_MANY_CLASSES if model.positive is None else _TWO_CLASSES).substitute(fields),
    )


def _list(values: list | tuple, indent: str = "") -> str:
    return f"[{wrap_items(map(repr, values), indent)}]"
