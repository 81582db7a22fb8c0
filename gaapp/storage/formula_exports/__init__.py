"""A formula for use elsewhere, with its constants in full."""

from collections.abc import Callable
from typing import NamedTuple

from gaapp.formula.expression.latex import formula_latex
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula
from gaapp.storage.formula_exports.c import c_source
from gaapp.storage.formula_exports.excel import excel_text
from gaapp.storage.formula_exports.python import python_source
from gaapp.storage.formula_exports.sympy import sympy_text


class FormulaFormat(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Formula], str]


EXPORTS = {
    "text": FormulaFormat("Plain text", ".txt", formula_text),
    "python": FormulaFormat("Python", ".py", python_source),
    "c": FormulaFormat("C", ".c", c_source),
    "latex": FormulaFormat("LaTeX", ".tex", formula_latex),
    "excel": FormulaFormat("Excel", ".excel", excel_text),
    "sympy": FormulaFormat("SymPy", ".sympy", sympy_text),
}
