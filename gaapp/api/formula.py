"""Find a formula that reproduces pairs of inputs and outputs."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gaapp.api.formula_judging import judge_formula, judge_guess
from gaapp.api.formula_result import FORMULA_SUFFIXES, FoundFormula, load_formula
from gaapp.api.formula_search import FormulaSearch, FormulaState
from gaapp.assets.examples import FORMULA_EXAMPLES, find_example
from gaapp.data.editing import with_names
from gaapp.data.files import read_table
from gaapp.data.new_rows import read_new_rows
from gaapp.data.table import Table, unwatched
from gaapp.errors import InputError
from gaapp.evolution.run import Progress, Run
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.given import checked_names, given_pairs, with_errors
from gaapp.formula.measured.guess import model_in
from gaapp.formula.measured.held_out import held_out_rows, held_out_scores
from gaapp.formula.measured.laws import MODELS
from gaapp.formula.measured.model import with_clauses
from gaapp.formula.measured.noise import check_noise
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.arithmetics import arithmetics_for
from gaapp.formula.snapshot import Candidate, FormulaSnapshot
from gaapp.formula.typed import file_pairs, names_a_file, typed_pairs
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.reading import ReadSettings, TableSettings
from gaapp.storage.formula_exports import EXPORTS

__all__ = [
    "EXPORTS",
    "FORMULA_SUFFIXES",
    "MODELS",
    "FormulaProgress",
    "FormulaRun",
    "FoundFormula",
    "compile_kernels",
    "evolve_formula",
    "example_pairs",
    "find_formula",
    "fit_formula",
    "judge_guess",
    "load_formula",
    "load_inputs",
    "load_pairs",
]

FormulaProgress = Progress[FormulaState, FormulaSnapshot]


class FormulaRun(Run[FormulaState, FormulaSnapshot]):
    """A search for a formula. Each kernel is loaded or compiled when it is first needed, off the clock."""

    def __init__(self, pairs: Pairs, settings: FormulaSettings, progress: FormulaProgress | None = None) -> None:
        self.pairs, self.settings = pairs, settings
        model = model_in(settings, pairs)
        searched = pairs.with_gaps_for(model.formula) if model and settings.method == "fit" else pairs
        searched.check_gaps()
        self.complete_pairs = searched.complete  # those that have the inputs which the method needs
        arithmetics_for(self.complete_pairs, settings)  # refuses what cannot be searched, as the next lines do
        check_noise(pairs, settings.noise)
        if not model and settings.guess:
            judge_guess(settings.guess, pairs, settings)
        self._is_test = held_out_rows(pairs, settings)
        super().__init__(FormulaSearch(searched, settings, self._is_test), settings, progress)

    def result(self) -> FoundFormula:
        """The best formula so far. It can be asked for at any time, from any thread."""
        now = self.progress
        if not now.history.snapshots:
            raise InputError("there is no formula yet", remedy="Let the search finish its first generation")
        last = now.history.snapshots[-1]
        return replace(self.judged(last.best, last), stop=now.stop, generations=now.generation, seconds=now.seconds)

    def judged(self, candidate: Candidate, snapshot: FormulaSnapshot) -> FoundFormula:
        """Any candidate of a generation, as a result. It is tested as it was found, and then fitted to all rows."""
        test = held_out_scores(candidate.formula, self.pairs, self._is_test) if self._is_test.any() else None
        others, tried = snapshot.leaders + snapshot.by_size, snapshot.formulas_tried
        return judge_formula(candidate.formula, self.pairs, self.settings, others, tried, candidate.relative, test)

    def history_table(self) -> tuple[list[str], list[list[Any]]]:
        """A header and a row for each generation that the history holds."""
        header = ["generation", "stage", "formulas tried", "best error", "formula", "hits", "error", "size"]
        rows = []
        for each in self.progress.history.snapshots:
            best = [each.best.text, each.best.hits, each.best.error, each.best.size]
            rows.append([each.generation, each.stage, each.formulas_tried, each.best_error, *best])
        return header, rows


def find_formula(
    x: Any, y: Any = None, names: Sequence[str] | None = None, errors: Any = None, **settings: Any
) -> FoundFormula:
    """Search until a formula matches or a limit is reached.

    `x` is a list, rows by columns, a dict of columns or a data frame, and `y` the outputs or the name of their column.
    With no `y`, `x` is a dict of input to output, a list of pairs, the terms of a sequence, text such as "1=3 2=5",
    or a file of pairs. `errors` are the outputs' uncertainties, or the name of their column.
    """
    return evolve_formula(x, y, names, errors, **settings).finish().result()


def fit_formula(
    model: str,
    x: Any,
    y: Any = None,
    names: Sequence[str] | None = None,
    errors: Any = None,
    *,
    fixed: Mapping[str, float] | None = None,
    bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    start: Mapping[str, float] | None = None,
    **settings: Any,
) -> FoundFormula:
    """Fit a model such as "a*exp(-t/tau) + c", or one named in `MODELS`, to what `find_formula` takes.

    Any name that is not a column is a constant. Each may be `fixed`, or have `bounds` or a `start`.
    """
    if not isinstance(model, str):
        raise InputError("it is not text", "model", 'Give the model first, as in fit_formula("a*x + b", x, y)')
    pairs = _as_pairs(x, y, names, errors)
    with naming_the_model("model"):
        text = with_clauses(model, fixed, bounds, start)
        return FormulaRun(pairs, FormulaSettings.of(**settings | {"method": "fit", "guess": text})).finish().result()


@contextmanager
def naming_the_model(name: str) -> Iterator[None]:
    """Report faults of the guess under this name, since that is how the user gave it."""
    try:
        yield
    except InputError as fault:
        if fault.field != "guess":
            raise
        place = fault.place.replace("guess", name)
        raise InputError(fault.cause, place, fault.remedy, field="model", column=fault.column) from None


def evolve_formula(
    x: Any, y: Any = None, names: Sequence[str] | None = None, errors: Any = None, **settings: Any
) -> FormulaRun:
    """As `find_formula`, but a generation at a time: iterate over the run, then ask for its `result()`."""
    chosen, pairs = FormulaSettings.of(**settings), _as_pairs(x, y, names, errors)
    if "test_share" not in settings and held_out_rows(pairs, chosen).any():  # a program has its own test rows
        chosen = chosen.changed(test_share=0)
    return FormulaRun(pairs, chosen)


def load_pairs(
    path: str | os.PathLike[str],
    target: str | None = None,
    ignore: Sequence[str] = (),
    names: Sequence[str] | None = None,
    errors: str | None = None,
    first: int = 1,
    **reading: Any,
) -> Pairs:
    """Pairs from a table. `target` and `errors` name columns, and `reading` takes the settings of `ReadSettings`.

    A lone column is a sequence, whose inputs count from `first`.
    """
    settings = ReadSettings.of(label=target, ignore=ignore, **reading)
    return file_pairs(with_names(read_table(path, settings), settings.rename), settings, names, errors, first)


def load_inputs(path: str | os.PathLike[str], found: FoundFormula, **reading: Any) -> Table:
    """Rows for `predict` from a file. An empty row keeps its place."""
    return read_new_rows(path, found.schema, TableSettings.of(**reading), unwatched, keep_empty=True)


def example_pairs(name: str) -> Pairs:
    example = find_example(name, FORMULA_EXAMPLES)
    return file_pairs(Table.of_rows(example.rows(), example.header, example.title), ReadSettings())


def compile_kernels() -> None:
    """Get every search ready to start at once, with those first that a new user waits for longest."""
    fit_formula("a*x^b", [1, 2, 3], [1.1, 4.2, 8.9], generations=1)

    from gaapp.formula.search import guided
    from gaapp.formula.search.classic import search as classic

    guided.compile_kernels(Arithmetic.REAL)
    guided.compile_kernels(Arithmetic.WHOLE)
    classic.compile_kernels()


def _as_pairs(x: Any, y: Any, names: Sequence[str] | None, errors: Any) -> Pairs:
    if isinstance(x, str) and y is None and not names_a_file(x):
        x = typed_pairs([x])
    elif isinstance(x, str | os.PathLike):
        is_column = isinstance(errors, str)
        return with_errors(
            load_pairs(x, y, names=names, errors=errors if is_column else None), None if is_column else errors
        )
    if isinstance(x, Pairs):
        x = x if names is None else replace(x, names=checked_names(names, len(x.names)), preparation=None)
        return with_errors(x, errors)
    return given_pairs(x, y, names, errors=errors)
