"""A formula for a spreadsheet cell."""

import re
from string import ascii_uppercase

import numpy as np

from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.numbers import number_text
from gaapp.formula.expression.operators import OPERATORS, RUNNING
from gaapp.formula.expression.trees import Formula, Number
from gaapp.storage.formula_exports.expressions import COUNTER, Language, cannot_express, largest_constant

_LONGEST_FORMULA = 8192
_MOST_DIGITS = 15
_BRACKETED_LEAF = re.compile(r"(?<!\w)\(([A-Z]*\d+)\)")
_COLUMNS = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]


def excel_text(formula: Formula) -> str:
    """A cell's formula for row 2, with inputs from A2 on.

    One that builds on the rows above, as a recurrence or a running total does, is a block to paste at A1 and fill down.
    """
    if formula.is_whole and largest_constant(formula) >= 10**_MOST_DIGITS:
        raise cannot_express("excel", f"it has a whole number of more than a spreadsheet's {_MOST_DIGITS} digits")
    totals = [node for node in formula.tree.postfix() if node.code in RUNNING]
    if not formula.starts and not totals:
        return _cells(formula, 2)[0]
    others = [1] * (len(formula.names) - 1)  # for the user to overwrite
    starts = enumerate(formula.starts or [None], formula.first_input)  # totals alone start at 0
    given: list[list[Number | None]] = [[x, *others, value] for x, value in starts]
    last = np.array([given[-1][:-1]], object)
    given[-1] += [answers(Formula.of(each, formula.arithmetic, formula.names), last)[0] for each in totals]
    row = 2 + len(given)
    above = [f"={column}{row - 1}" for column in _COLUMNS[: len(formula.names)]]
    names = ["x", *(f"x{number}" for number in range(2, len(formula.names) + 1))]
    lines = [
        [*names, "f(x)", *(OPERATORS[each.code].symbol for each in totals)],
        *(["" if value is None else _number(value) for value in values] for values in given),
        [f"{above[0]}+1", *above[1:], *_cells(formula, row)],
    ]
    return "\n".join(map("\t".join, lines))


def _cells(formula: Formula, row: int) -> list[str]:
    """The formula for that row, and then one for each of its running totals."""
    inputs = [f"{column}{row}" for column in _COLUMNS[: len(formula.names)]]
    totals: list[str] = []

    def running(code: int, term: str) -> str:
        column = _COLUMNS[len(inputs) + 1 + len(totals)]
        totals.append(f"{column}{row - 1}{OPERATORS[RUNNING[code]].symbol}({term.replace(COUNTER, inputs[0])})")
        return f"{column}{row}"

    value = Language("excel", inputs, lambda lag: f"B{row - lag}", "PI()", "{}^{}", _number, running).expression(
        formula
    )
    cells = ["=" + _BRACKETED_LEAF.sub(r"\1", each) for each in (value, *totals)]
    if max(map(len, cells)) > _LONGEST_FORMULA:
        raise cannot_express("excel", f"a cell takes {_LONGEST_FORMULA:,} characters at most")
    return cells


def _number(value: Number) -> str:
    return number_text(value).upper()
