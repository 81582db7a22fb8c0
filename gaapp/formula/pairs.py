"""The inputs and outputs that a formula has to reproduce: a view of a dataset, as searches take it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaapp.caching import cached_property
from gaapp.data.dataset import Column, Dataset, Numbers, Schema
from gaapp.data.grouping import first_alike
from gaapp.data.preparation import Preparation
from gaapp.data.table import UNCERTAINTY
from gaapp.data.units import split_heading, with_unit
from gaapp.errors import InputError
from gaapp.formula.expression.numbers import number_text, tolerances, whole_array
from gaapp.formula.expression.operators import LARGEST_WHOLE, NO_VALUE, Arithmetic
from gaapp.formula.expression.trees import Formula, Number
from gaapp.phrases import counted, listed

MOST_INPUTS = 100
_FEW_PAIRS = 30


class KernelArrays(NamedTuple):
    """Pairs as kernels take them. `columns` has a row for each input and, in a sequence, row k is f(x-k)."""

    columns: np.ndarray
    outputs: np.ndarray
    tolerance: np.ndarray


@dataclass(frozen=True, eq=False)
class Pairs:
    """A dataset whose target is a number, with an input for each category and no missing values.

    Where the inputs or the outputs are all whole they are also held exactly: as int64, or as Python's own ints.
    """

    names: tuple[str, ...]
    output_name: str
    inputs: np.ndarray  # float64, pairs by inputs
    outputs: np.ndarray  # float64
    tolerance: np.ndarray  # how far a real value may be from each output and still hit it
    whole_inputs: np.ndarray | None = None
    whole_outputs: np.ndarray | None = None
    notes: tuple[str, ...] = ()  # what was left out or assumed in reading them
    questions: tuple[str, ...] = ()  # inputs that were typed with ? for their output
    errors: np.ndarray | None = None  # each output's uncertainty
    output_unit: str = ""
    cells: np.ndarray | None = None  # the row and the column of each output in its table
    preparation: Preparation | None = None  # from the table's columns to the inputs
    gaps: np.ndarray | None = None  # pairs by inputs: whether the cell is missing, and a mean holds its place

    @classmethod
    def of(cls, dataset: Dataset) -> "Pairs":
        target, schema = dataset.target, dataset.schema
        if not isinstance(target, Numbers):
            raise InputError(
                f"column {schema.label!r} holds classes", remedy="A formula needs outputs that are numbers"
            )
        if not len(dataset):
            raise InputError("there are no pairs", remedy="Give a few inputs and their outputs, such as 1=3 2=5 3=7")
        with np.errstate(all="ignore"):
            preparation = Preparation.fit(dataset, np.arange(len(dataset)), "none")
        if preparation.inputs > MOST_INPUTS:
            raise InputError(
                f"there are {preparation.inputs} inputs", remedy=f"A formula can have {MOST_INPUTS} at most"
            )
        columns = tuple(replace(one, name=name) for one, name in zip(schema.columns, input_names(schema), strict=True))
        inputs = preparation.apply(dataset.values)
        whole = whole_array(dataset.long_integers.get(schema.label, target.values))
        is_exact = whole is not None and (target.places is None or target.places.min() >= 0)
        spread = next((name for name, reason in dataset.ignored.items() if reason == UNCERTAINTY.reason), None)
        left_out = (
            f"Column {name!r} gives the error bars, which weight the fit."
            if name == spread
            else f"Column {name!r} is left out of the inputs: {reason}."
            for name, reason in dataset.ignored.items()
        )
        return cls(
            replace(preparation, schema=replace(schema, columns=columns)).input_names,
            split_heading(schema.label)[0],
            inputs,
            target.values.copy(),
            tolerances(target.values, target.places, is_exact),
            whole_inputs(inputs, preparation, [dataset.long_integers.get(name) for name in schema.names]),
            whole,
            (*left_out, *dataset.notes),
            errors=target.errors,
            output_unit=target.unit,
            cells=target.cells,
            preparation=preparation,
            gaps=gaps[:, preparation.sources] if (gaps := np.isnan(dataset.values)).any() else None,
        )

    def __len__(self) -> int:
        return len(self.outputs)

    def __getitem__(self, rows: slice | np.ndarray) -> "Pairs":
        arrays = {name: getattr(self, name) for name in (*_ARRAYS, "cells", "gaps")}
        return replace(self, **{name: array[rows] for name, array in arrays.items() if array is not None})

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, Pairs)
            and self.headings == other.headings
            and all(_are_equal(getattr(self, name), getattr(other, name)) for name in _ARRAYS)
        )

    def __hash__(self) -> int:
        return hash((self.names, len(self)))

    @property
    def headings(self) -> tuple[str, ...]:
        """The names of the inputs and then of the output, each with its unit."""
        made = self.preparation or plain_preparation(self.names)
        units = (made.schema.columns[source].unit or "" for source in made.sources)
        return tuple(map(with_unit, (*self.names, self.output_name), (*units, self.output_unit)))

    @property
    def rows(self) -> np.ndarray:
        """Each pair's row in its table."""
        return np.arange(len(self)) if self.cells is None else self.cells[:, 0]

    @property
    def is_whole(self) -> bool:
        return self.whole_inputs is not None and self.whole_outputs is not None

    @property
    def exact_inputs(self) -> np.ndarray:
        return self.inputs if self.whole_inputs is None else self.whole_inputs

    @property
    def exact_outputs(self) -> np.ndarray:
        return self.outputs if self.whole_outputs is None else self.whole_outputs

    @cached_property
    def is_sequence(self) -> bool:
        """Whether the one input counts up in ones, so that a formula may use earlier outputs."""
        return self._may_be_sequence and bool(np.all(np.diff(self.exact_inputs[:, 0]) == 1))

    @cached_property
    def distinct(self) -> "Pairs":
        """The first pair for each input. A pair that is given twice proves no more than once."""
        rows = np.flatnonzero(self.first_with_same_input == np.arange(len(self)))
        return self if len(rows) == len(self) else self[rows]

    @cached_property
    def complete(self) -> "Pairs":
        """Those with no missing cell, once `check_gaps` has passed. What stands in for a cell would bend a law."""
        if self.gaps is None or not 0 < self.filled.mean() < 1:
            return self
        kept = self[~self.filled]
        whole = whole_array(kept.inputs) if kept.whole_inputs is None else kept.whole_inputs
        note = f"The formula is judged without the {counted(len(self) - len(kept), 'row')} with a missing cell."
        return replace(kept, whole_inputs=whole, notes=(*self.notes, note), gaps=None)

    @property
    def filled(self) -> np.ndarray:
        """Whether each pair lacks an input."""
        return np.zeros(len(self), bool) if self.gaps is None else np.asarray(self.gaps.any(axis=1))

    def with_gaps_for(self, formula: Formula) -> "Pairs":
        """The same pairs, of which only those count as `filled` that the formula cannot be judged on."""
        if self.gaps is None or (formula.is_whole and not self.is_whole):
            return self  # whole arithmetic cannot hold a row with a mean in it
        return replace(self, gaps=self.gaps & np.isin(np.arange(len(self.names)), formula.used))

    def check_gaps(self) -> None:
        """Refuse pairs of which so many lack an input that the rest can show no law."""
        if self.gaps is None or 2 * (left := int((~self.filled).sum())) > len(self) or left > len(self.names):
            return
        lacking = self.gaps.sum(axis=0)
        worst = f"{self.names[lacking.argmax()]!r} is missing in {lacking.max():,}"
        cause = f"too few rows have every input: {left:,} of {len(self):,}, and {worst}"
        raise InputError(cause, remedy="Fill in the cells, or leave that column out")

    def in_order(self) -> "Pairs":
        """Sorted, if that makes a sequence of them."""
        if self.is_sequence or not self._may_be_sequence:
            return self
        ordered = self[np.argsort(self.exact_inputs[:, 0])]
        return ordered if ordered.is_sequence else self

    def started(self, formula: Formula) -> Formula:
        """A recurrence with the first outputs as its start values. Any other formula needs none."""
        if not formula.order:
            return replace(formula, first_input=0, starts=()) if formula.starts else formula
        outputs = self.exact_outputs if formula.is_whole else self.outputs
        return replace(
            formula, first_input=int(self.exact_inputs[0, 0]), starts=tuple(outputs[: formula.order].tolist())
        )

    def within_int64(self) -> "Pairs":
        """The whole pairs that kernels can hold. Formulas found on these are still judged on all."""
        if object not in (self.exact_inputs.dtype, self.exact_outputs.dtype):
            return self
        both = np.column_stack([self.exact_inputs.astype(object), self.exact_outputs.astype(object)])
        kept = self[np.all(abs(both) <= LARGEST_WHOLE, axis=1)]
        inputs, outputs = kept.exact_inputs.astype(np.int64), kept.exact_outputs.astype(np.int64)
        return replace(kept, whole_inputs=inputs, whole_outputs=outputs)

    def table(self, arithmetic: Arithmetic, lags: int = 0) -> KernelArrays:
        """The pairs as kernels take them, with `lags` earlier outputs if they are a sequence."""
        whole = arithmetic is Arithmetic.WHOLE
        pairs = self.within_int64() if whole else self
        inputs, outputs = (pairs.exact_inputs, pairs.exact_outputs) if whole else (pairs.inputs, pairs.outputs)
        columns = np.full((len(self.names) + lags, len(pairs)), NO_VALUE if whole else np.nan, outputs.dtype)
        columns[: len(self.names)] = inputs.T
        for lag in range(1, lags + 1):
            columns[lag, lag:] = outputs[:-lag]
        return KernelArrays(columns, np.array(outputs, order="C"), np.array(pairs.tolerance, order="C"))

    def pair(self, row: int) -> tuple[tuple[Number, ...], Number]:
        return tuple(self.exact_inputs[row].tolist()), self.exact_outputs[row : row + 1].tolist()[0]

    def place(self, inputs: tuple[Number, ...]) -> str:
        return ", ".join(f"{name} = {number_text(value)}" for name, value in zip(self.names, inputs, strict=True))

    def remarks(self, repeats: bool) -> tuple[str, ...]:
        """The notes and, unless `repeats` are expected, one on a few whole pairs that give an input two outputs."""
        if repeats or not self.is_whole or len(self) > _FEW_PAIRS:
            return self.notes
        rows, first = self.rows, self.first_with_same_input
        clashes = [
            f"rows {rows[first[pair]] + 1} and {rows[pair] + 1}"
            for pair in np.flatnonzero((self.exact_outputs != self.exact_outputs[first]) & (rows != rows[first]))
        ]
        note = f"One input has two outputs in {listed(clashes, 4)}. Unless it was measured twice, one is wrong."
        return (*self.notes, note) if clashes else self.notes

    @property
    def _may_be_sequence(self) -> bool:
        return self.whole_inputs is not None and len(self.names) == 1 and len(self) > 1

    @cached_property
    def first_with_same_input(self) -> np.ndarray:
        first = np.zeros(len(self), np.intp)
        for column in self.exact_inputs.T:
            first = first_alike(first * len(self) + first_alike(column))
            if (first == np.arange(len(self))).all():
                break
        return first


_ARRAYS = ("inputs", "outputs", "tolerance", "whole_inputs", "whole_outputs", "errors")


def input_names(schema: Schema) -> tuple[str, ...]:
    """What each column is called in a formula: its name without the unit or, for times, the unit that they count."""
    names = [column.clock.unit if column.clock else split_heading(column.name)[0] for column in schema.columns]
    return tuple(name if names.count(name) == 1 else own for name, own in zip(names, schema.names, strict=True))


def default_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))


def plain_preparation(names: tuple[str, ...]) -> Preparation:
    """A preparation that changes nothing, for inputs of which only the names are known."""
    schema = Schema(tuple(map(Column, names)), "y", names != default_names(len(names)), (*names, "y"))
    plain = Preparation.of_numbers(np.zeros(len(names)), np.ones(len(names)), "none")
    return replace(plain, schema=schema, fills=np.full(len(names), np.nan))


def whole_inputs(inputs: np.ndarray, preparation: Preparation, long: list[np.ndarray | None]) -> np.ndarray | None:
    """The inputs exactly, if all are whole. `long` has any long integers of the columns that they came from."""
    sources = zip(inputs.T, preparation.sources, strict=True)
    exact = [whole_array(floats if (numbers := long[source]) is None else numbers) for floats, source in sources]
    return None if any(column is None for column in exact) else np.column_stack(exact)  # type: ignore[arg-type]


def _are_equal(one: np.ndarray | None, other: np.ndarray | None) -> bool:
    if one is None or other is None:
        return one is other
    return np.array_equal(one, other, equal_nan=one.dtype == other.dtype == float)
