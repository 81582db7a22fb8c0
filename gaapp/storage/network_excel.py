"""A network as a spreadsheet: rows are pasted on the left, and plain formulas answer them on the right."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from gaapp.data.asinh import LIMIT
from gaapp.data.categories import BETWEEN_OPTIONS
from gaapp.data.dataset import Column, Label
from gaapp.data.labels import likeness
from gaapp.data.numerals import MISSING, MISSING_AMONG_NUMBERS, to_number
from gaapp.data.times import in_spreadsheet
from gaapp.errors import InputError
from gaapp.network.model import Model
from gaapp.network.wiring import live_inputs, neurons
from gaapp.storage.network_equations import check_fits_equations
from gaapp.storage.network_recipe import (
    FUNCTIONS,
    gap_numbers,
    ignoring_note,
    input_arrays,
    known_categories,
    spelled_sum,
)
from gaapp.storage.workbook import (
    LONGEST_FORMULA,
    LONGEST_TEXT_IN_FORMULA,
    MOST_COLUMNS,
    UNWRITABLE,
    SheetColumn,
    column_letters,
    workbook_bytes,
)

_MOST_ROWS, _MOST_CHARACTERS = 500, 2_000_000  # of formulas that are written out: the user fills down for more
_WEIGHT_DIGITS = 12  # with which the widest neuron of hybrid's usual network fits in a formula
_ROW = "\0"  # stands for the row's number, since no text in a workbook can hold it
_OTHER_FORMATS = "Save it as ONNX, Python or C"


def excel_bytes(model: Model) -> bytes:
    columns, formulas = _sheet(model)
    count = min(max(_MOST_CHARACTERS // sum(map(len, formulas)), 1), _MOST_ROWS)
    return workbook_bytes(columns, ([one.replace(_ROW, str(row + 2)) for one in formulas] for row in range(count)))


def check_fits_excel(model: Model) -> None:
    _sheet(model)


def excel_notes(model: Model) -> list[str]:
    usage = "Type or paste rows under its headings, and the green columns answer. Fill down for more rows."
    return [usage, *ignoring_note(model)]


def _sheet(model: Model) -> tuple[list[SheetColumn], list[str]]:
    """Each column and its formula: the table's own, the answers, and the working from inputs to outputs."""
    check_fits_equations(model, "a spreadsheet")
    schema, inputs, layers = model.preparation.schema, live_inputs(model), model.network.shape.layers
    own = [column.heading for column in schema.columns]
    table = list(dict.fromkeys([*(schema.header if schema.named else ()), *own]))
    answers = ["prediction", *(f"chance of {name}" for name in model.classes)]
    input_names = model.preparation.input_names
    working = [f"scaled {input_names[index]}" for index in inputs] + [f"h{n + 1}" for n in range(sum(layers[1:-1]))]
    working += [f"score of {name}" for name in model.output_names]
    many = model.classes if layers[-1] > 1 else ()
    ratios = [f"{kind} of {name}" for kind in ("odds", "weighted odds") for name in many]
    read = {column.heading: column for column in _typed_columns(model)}
    columns = [
        *(read.get(name, SheetColumn(name, "aside")) for name in table),
        *(SheetColumn(name, "answer") for name in answers),
        *(SheetColumn(name, "aside") for name in (*working, *ratios)),
    ]
    too_large = InputError(
        f"a spreadsheet cannot hold this network: it takes {MOST_COLUMNS:,} columns, and {LONGEST_FORMULA:,} "
        "characters in a formula",
        remedy=f"{_OTHER_FORMATS}, or train again with the method grow and a smaller max_size",
    )
    if len(columns) > MOST_COLUMNS or model.network.size > MOST_COLUMNS:
        raise too_large

    cells = [column_letters(index) + _ROW for index in range(len(columns))]
    nodes, cell_of = cells[len(table) + len(answers) :], dict(zip(table, cells, strict=False))
    scores, odds = nodes[len(working) - layers[-1] : len(working)], nodes[len(working) :]
    formulas = [
        *_answers(model, scores, odds[: len(many)], odds[len(many) :]),
        *_inputs(model, [cell_of[name] for name in own]),
    ]
    for function, bias, weights in neurons(model):
        terms = [(f"{weight:.{_WEIGHT_DIGITS}G}", nodes[sender]) for sender, weight in weights.items()]
        total = spelled_sum(terms, _number(bias))
        formulas.append(FUNCTIONS[function]["excel"].format(total.replace(" ", "")))
    formulas += [f"EXP({score}-MAX({scores[0]}:{scores[-1]}))" for score in scores if many]
    formulas += [f"{own}*{_number(weight)}" for own, weight in zip(odds, model.decision_weights, strict=False)]
    formulas = [f'IF(COUNTA({cells[0]}:{cells[len(table) - 1]})=0,"",{formula})' for formula in formulas]
    if max(len(formula.replace(_ROW, "1000000")) for formula in formulas) >= LONGEST_FORMULA:
        raise too_large
    return columns, [""] * len(table) + formulas


def _typed_columns(model: Model) -> Iterator[SheetColumn]:
    """The columns that the network reads. Only a plain number is the same in a spreadsheet as in its limits."""
    preparation, known = model.preparation, known_categories(model)
    for source in set(preparation.sources[live_inputs(model)].tolist()):
        column, limits = preparation.schema.columns[source], preparation.limits[source].tolist()
        has_limits = column.is_plain and column.unit != "%" and all(map(math.isfinite, limits))
        yield SheetColumn(column.heading, "typed", tuple(known.get(source, ())), limits * has_limits)


def _inputs(model: Model, cells: list[str]) -> Iterator[str]:
    """A cell that is neither a number nor missing gives #N/A."""
    preparation, known = model.preparation, known_categories(model)
    own_words = set(map(str.lower, preparation.schema.missing))
    for source, category, fill, add, multiply, centre, width in zip(*input_arrays(model).values(), strict=True):
        cell, column = cells[source], preparation.schema.columns[source]
        if source in known:
            tests = _category_tests(cell, known[source])
            value = f"IF({tests[category]},1,IF({'+'.join(tests.values())},0,{_number(fill)}))"
        elif column.option is not None:
            is_missing = _is_among(cell, (MISSING | own_words) - {""})
            value = f"IF({is_missing},{_number(fill)},IF({_lists(cell, column.option)},1,0))"
        else:
            is_number = "*".join(
                [f"ISNUMBER({cell})", *(f"({cell}<>{_number(gap)})" for gap in gap_numbers(preparation))]
            )
            is_missing = f"ISNUMBER({cell})+{_is_among(cell, MISSING_AMONG_NUMBERS | own_words)}"
            number = _in_own_unit(cell, column)
            if width:
                widths = f"({number}{_number(-centre, '+')})/{_number(width)}"
                number = f"ASINH(MEDIAN({_number(-LIMIT)},{widths},{_number(LIMIT)}))"
            value = f"IF({is_number},{number},IF({is_missing},{_number(fill)},NA()))"
        yield f"({value}{_number(add, '+')})*{_number(multiply)}"


def _category_tests(cell: str, known: dict[str, int]) -> dict[int, str]:
    """For each category, whether the cell holds it. A spreadsheet turns a pasted `007` into 7, and `true` into TRUE."""
    has_twins = len(set(map(str.lower, known))) < len(known)  # = ignores case
    test = "EXACT(TRIM({}),{})" if has_twins else "(TRIM({})={})"
    tests, alike = {}, Counter(map(likeness, known))
    for text, code in known.items():
        tests[code], same = test.format(cell, _text(re.sub(" +", " ", text))), likeness(text)
        if alike[same] == 1 and same in ("true", "false"):
            tests[code] += f"+ISLOGICAL({cell})*({cell}={same.upper()})"
        elif alike[same] == 1 and same != text and math.isfinite(number := to_number(text, ".")):
            tests[code] += f"+ISNUMBER({cell})*({cell}={_number(number)})"
    return tests


def _is_among(cell: str, words: Iterable[str]) -> str:
    """A spreadsheet's own errors, such as `#N/A`, are left to spread."""
    listed = "|".join(["", *sorted(word for word in words if not word.startswith("#")), ""])
    return f'ISNUMBER(FIND("|"&LOWER(TRIM({cell}))&"|",{_text(listed)}))'


def _lists(cell: str, option: str) -> str:
    """Whether a list such as `Bus; Bike` has the option."""
    for sign, plain in {" ": "", **dict.fromkeys(BETWEEN_OPTIONS.replace(";", ""), ";")}.items():
        cell, option = f'SUBSTITUTE({cell},"{sign}","{plain}")', option.replace(sign, plain)
    return f'ISNUMBER(FIND({_text(f";{option};")},";"&{cell}&";"))'


def _in_own_unit(cell: str, column: Column) -> str:
    """The cell's number as the network learned it. A spreadsheet holds a time in days, and 40% as 0.4."""
    if column.clock:
        start, unit = in_spreadsheet(column.clock)
        seconds = f"ROUND(({cell}-{start!r})*86400,4)"
        return f"MOD({seconds},86400)/{unit}" if column.clock.wraps else f"{seconds}/{unit}"
    if column.unit == "%":  # a program that cannot tell a cell's format refuses what may be a fraction
        return f'{cell}*IFERROR(IF(LEFT(CELL("format",{cell}))="P",100,1),IF(ABS({cell})>1,1,NA()))'
    return cell


def _answers(model: Model, scores: list[str], odds: list[str], weighted: list[str]) -> list[str]:
    """The prediction, and the chance of each class."""
    if scale := model.scale:
        number = f"{_number(scale.mean)}+{_number(scale.deviation)}*{scores[0]}"
        return [f"MEDIAN({_number(scale.lowest)},{number},{_number(scale.highest)})"]
    names = [_label(name) for name in model.classes]
    if (positive := model.positive) is not None:
        chance = f"MEDIAN(0,{FUNCTIONS[model.network.shape.output]['excel'].format(scores[0])},1)"
        answer = f"IF({chance}>{_number(model.threshold)},{names[positive]},{names[1 - positive]})"
        return [answer, *(chance if code == positive else f"1-{chance}" for code in range(2))]
    if len(names) > 254:
        raise InputError("a spreadsheet's formula chooses among 254 classes at most", remedy=_OTHER_FORMATS)
    span, chances = f"{weighted[0]}:{weighted[-1]}", (f"{own}/SUM({odds[0]}:{odds[-1]})" for own in odds)
    return [f"CHOOSE(MATCH(MAX({span}),{span},0),{','.join(names)})", *chances]


def _label(name: Label) -> str:
    return _text(name) if isinstance(name, str) else str(name).upper()


def _text(text: str) -> str:
    if len(text) > LONGEST_TEXT_IN_FORMULA or UNWRITABLE.search(text):
        raise InputError(f"a spreadsheet's formula cannot hold the text {text[:40]!r}", remedy=_OTHER_FORMATS)
    return '"{}"'.format(text.replace('"', '""'))


def _number(number: float, sign: str = "") -> str:
    return f"{number:{sign}.15G}"
