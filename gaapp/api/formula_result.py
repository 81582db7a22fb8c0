"""A formula with its verdict: what a search returns, and what a .json file holds."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.api.figure import save_figure
from gaapp.data.dataset import Schema
from gaapp.data.preparation import Preparation
from gaapp.errors import InputError
from gaapp.evolution.run import Stop
from gaapp.formula.expression.evaluation import predictions, real_values, whole_rows
from gaapp.formula.expression.latex import formula_latex
from gaapp.formula.expression.numbers import brief_text, float_array, number_text, typed_number
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula, Number
from gaapp.formula.given import NewInputs, new_inputs, number_fault
from gaapp.formula.judging.rivals import Rival
from gaapp.formula.judging.verdicts import Verdict
from gaapp.formula.measured.constants import TABLE_HEADER, Constant, interval_text
from gaapp.formula.measured.fit import Fit, Law
from gaapp.formula.measured.held_out import HeldOut
from gaapp.formula.measured.inverse import solutions
from gaapp.formula.pairs import plain_preparation
from gaapp.formula.sequences import as_fractions
from gaapp.formula.snapshot import Candidate
from gaapp.formula.typed import typed_row
from gaapp.phrases import listed, shortened
from gaapp.settings.formula import FormulaSettings
from gaapp.storage.documents import Format, read_document, write_document
from gaapp.storage.formula_exports import EXPORTS
from gaapp.storage.sheets import write_csv
from gaapp.storage.writing import write_file

_SHOWN_DIGITS = 12

NO_RULE = "No rule found."


@dataclass(frozen=True, repr=False)
class FoundFormula:
    """A formula with its verdict, its rivals and how it does on the pairs.

    `error` is the mean absolute difference where it has a value, and `missed` counts rows from zero.
    `outliers` are those of the missed rows that are probably wrong.
    `holds_in_real` is true of a whole formula that also takes inputs that are not whole.
    `stop`, `generations` and `seconds` tell of the run that it came from, if any.
    """

    formula: Formula
    verdict: Verdict
    explanation: str
    hits: int
    pair_count: int
    error: float
    output_name: str
    rivals: tuple[Rival, ...]
    candidates: tuple[Candidate, ...]
    settings: FormulaSettings
    missed: tuple[int, ...] = field(repr=False)
    stop: Stop | None = None
    generations: int = 0
    seconds: float = field(default=0.0, compare=False)
    holds_in_real: bool = False
    outliers: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()  # what was left out or assumed in reading the pairs
    preparation: Preparation | None = field(default=None, compare=False)
    is_measured: bool = False  # whether it is judged by how close it comes, and not by its hits
    r2: float | None = None
    typical_error: float | None = None  # the root mean square of its misses
    fit: Fit | None = None  # a recurrence has none, nor has a formula that drops remainders
    test: HeldOut | None = None
    no_rule: bool = False  # whether a search found nothing for a puzzle that luck would not have found too
    next_terms: tuple[Number, ...] = ()  # of a sequence
    name: str = ""  # of a famous sequence

    def __post_init__(self) -> None:
        others = [each.formula for each in self.candidates] + [each.formula for each in self.rivals]
        for formula in (self.formula, *others):
            formula.check()
        if self.preparation and self.preparation.inputs != len(self.names):
            raise ValueError("the preparation does not fit the formula's inputs")

    @property
    def headline(self) -> str:
        """What is said before the formula: that there is no rule, or a sequence's next terms and its name."""
        if self.no_rule:
            return NO_RULE
        if not self.next_terms or self.is_measured or len(self.missed) > len(self.outliers):
            return ""
        terms = ", ".join(
            as_fractions(self.next_terms) or (shortened(_value_text(term), 40) for term in self.next_terms)
        )
        return f"Next terms: {terms}" + f" ({self.name})" * bool(self.name)

    def __repr__(self) -> str:
        if self.no_rule:
            return f"<FoundFormula: no rule found, and the best try is {self.text}>"
        return f"<FoundFormula {self.text} ({self.verdict}, {self.arithmetic} arithmetic)>"

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return formula_text(self.formula)

    @property
    def latex(self) -> str:
        return formula_latex(self.formula)

    @property
    def arithmetic(self) -> Arithmetic:
        return self.formula.arithmetic

    @property
    def names(self) -> tuple[str, ...]:
        return self.formula.names

    @property
    def schema(self) -> Schema:
        """The columns that `predict` takes."""
        return (self.preparation or plain_preparation(self.names)).schema

    @property
    def size(self) -> int:
        return self.formula.size

    @property
    def form(self) -> str:
        """Its text with the names of its constants in place of their values."""
        return formula_text(self.fit.formula if self.fit else self.formula, symbolic=True)

    @property
    def constants(self) -> dict[str, Constant]:
        """By their names in `form`, each with its `value`, standard `error`, 95% `interval` and `unit`."""
        return {each.name: each for each in self.fit.constants} if self.fit else {}

    @property
    def law(self) -> Law | None:
        """Its name and its constants in the usual terms, if it is a known shape."""
        return self.fit.law if self.fit and not self.no_rule else None

    def constants_table(self) -> list[list[str]]:
        """A header, and a line for each constant and each further term of its law, rounded by its standard error."""
        return [list(TABLE_HEADER), *(each.line for each in (self.fit.terms if self.fit else ()))]

    def predict(self, x: Any) -> Any:
        """One answer for one row. For many: a list in whole arithmetic, and an array in real.

        Whole answers to whole inputs are exact ints. No value is None in the list and NaN in the array.
        """
        inputs, single, _ = self.inputs_in(x)
        known = ~np.isnan(float_array(inputs)).any(axis=1)
        if not self.formula.is_whole:
            values = np.where(known, real_values(self.formula, float_array(inputs)), np.nan)
            return float(values[0]) if single else values
        if not self.holds_in_real and not (whole := whole_rows(inputs) | ~known).all():
            raise InputError(
                "this formula is in whole arithmetic, and takes whole inputs only",
                "" if len(inputs) == 1 else f"row {whole.argmin() + 1}",
                "Give whole numbers, or search again in real arithmetic",
            )
        exact = np.full(len(inputs), None)
        exact[known] = predictions(self.formula, inputs[known])
        return exact[0] if single else exact.tolist()

    def interval(self, x: Any) -> tuple[Any, Any]:
        """The low and high ends of the curve's 95% interval, for what `predict` takes. New rows scatter more."""
        inputs, single, _ = self.inputs_in(x)
        values, low, high = self.statistics().band(float_array(inputs))
        ends = np.where(np.isnan(values) | np.isnan(float_array(inputs)).any(axis=1), np.nan, [low, high])
        return (float(ends[0, 0]), float(ends[1, 0])) if single else (ends[0], ends[1])

    def solve(self, y: Any, given: Mapping[str, float] | None = None) -> Any:
        """The inputs that give this output, each with its `value` and the `low` and `high` ends of its 95% interval.

        They are those within the range of the rows, or else the nearest. A list of outputs gives a list of such lists.
        Where the formula has several inputs, all but one are `given` by name.
        """
        fit, given = self.statistics(), dict(given or {})
        if odd := given.keys() - set(self.names):
            raise InputError(f"there is no input {min(odd)!r}", remedy=f"The inputs are {listed(self.names)}")
        if len(unknown := [column for column in fit.used if self.names[column] not in given]) != 1:
            inputs = listed([self.names[column] for column in fit.used])
            raise InputError("it can be solved for one input at a time", remedy=f"Give all but one of {inputs}")
        try:
            outputs, others = np.asarray(y, float), np.array([given.get(name, 0) for name in self.names], float)
        except (TypeError, ValueError):
            raise InputError("outputs and inputs must be numbers here") from None
        found = solutions(fit, outputs.ravel(), unknown[0], others)
        return found if outputs.ndim else found[0]

    def inputs_in(self, x: Any) -> NewInputs:
        """The formula's inputs for these rows: text, times and blanks are read as they were for the pairs."""
        return new_inputs(x, self.preparation or plain_preparation(self.names))

    def answer(self, typed: str) -> str:
        """F(typed), as text: for `7`, or `1.5, 2` where there are two columns."""
        row = [typed_row(typed, self.schema)]
        value = self.predict(row)[0]
        if self.is_measured and self.fit and self.fit.spread and not math.isnan(value):
            return interval_text(value, *(float(end[0]) for end in self.interval(row)))
        return _value_text(value)

    def backwards_question(self, output: str, typed: str = "") -> tuple[float, dict[str, float]]:
        """What `solve` takes, from text. Where there are several inputs, `typed` has them with ? for the one sought."""
        wanted, given = _number(output), {}
        if len(self.statistics().used) > 1:
            words = [word.strip() for word in re.split("[,;]", typed)]
            if len(words) != len(self.names) or words.count("?") != 1:
                raise InputError(f"give {listed(self.names)}, with ? for the one to find")
            given = {name: _number(word) for name, word in zip(self.names, words, strict=True) if word != "?"}
        return wanted, given

    def export(self, target: str) -> str:
        """The formula as "python", "c", "latex", "excel", "sympy" or "text"."""
        if target.lower() not in EXPORTS:
            raise InputError(f"there is no export named {target!r}", remedy=f"Choose {', '.join(EXPORTS)}")
        return EXPORTS[target.lower()].write(replace(self.formula, digits=()))

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """The suffix chooses the format. Only .json can be opened again."""
        suffix = Path(path).suffix.lower()
        targets = {export.suffix: target for target, export in EXPORTS.items()}
        if suffix == ".json":
            write_document(path, _FORMAT, self, overwrite)
        elif suffix in targets:
            write_file(path, self.export(targets[suffix]).rstrip("\n") + "\n", overwrite)
        else:
            raise InputError("a formula cannot be saved as this", str(path), f"End it in {', '.join(FORMULA_SUFFIXES)}")

    def save_figure(self, path: str | Path, log: str | None = None, overwrite: bool = False) -> None:
        """A figure for a paper, as .pdf, .svg or .png. `log` is "x", "y", "xy" or "none", or else the rows decide."""
        save_figure(path, self.statistics(), self.output_name, self.r2, log, overwrite)

    def save_constants(self, path: str | Path, overwrite: bool = False) -> None:
        """Save `constants_table` as CSV."""
        header, *lines = self.constants_table()
        if not lines:
            raise InputError("this formula has no fitted constants", str(path), "Fit a model that has some")
        write_csv(path, header, lines, overwrite)

    def statistics(self) -> Fit:
        """Its `fit`, for what cannot do without one."""
        if self.fit is None:
            cause = "this needs a smooth formula with its statistics, and this one has none"
            raise InputError(cause, remedy="Search again, in real arithmetic")
        return self.fit


def _number(text: str) -> float:
    if (number := typed_number(text.strip())) is None:
        raise number_fault(text)
    return float(number)


def _value_text(value: Number | None) -> str:
    if isinstance(value, int):
        return number_text(value)
    return "no value" if value is None or math.isnan(value) else brief_text(float(value), _SHOWN_DIGITS)


_FORMAT = Format("formula", FoundFormula)

FORMULA_SUFFIXES = (".json", *(export.suffix for export in EXPORTS.values()))


def load_formula(path: str | Path) -> FoundFormula:
    """Open a formula that was saved as .json."""
    return read_document(path, _FORMAT)
