"""From a table whose columns have roles to a dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from gaapp.data.categories import options_in, ticks, with_usual_spellings
from gaapp.data.cells import MOST_ROWS_AS_TYPED, Cells
from gaapp.data.dataset import Classes, Column, Dataset, Label, Numbers, Schema, default_positive
from gaapp.data.labels import NO_LABEL, Labels, check_classes, sorted_labels, typed_labels
from gaapp.data.limits import check_limit
from gaapp.data.measurements import doubts_about, holds_deviations
from gaapp.data.numerals import MISSING, likeness
from gaapp.data.replicates import replicates_name
from gaapp.data.roles import check_are_classes, checked_label, group_column, label_index, other_labels, task_of
from gaapp.data.table import REPEATS, UNCERTAINTY, Role, Table, Use, columns_used_as
from gaapp.data.times import clock_of, elapsed_times, holds_times, time_order
from gaapp.data.units import are_fractions
from gaapp.errors import InputError
from gaapp.phrases import counted, listed
from gaapp.settings.reading import TaskKind

_BLOCK_CELLS = 1 << 17
_STRAY_WORD = "Correct the cell, list the word among the missing cells, or use the column as categories"
_WORD_IN_TARGET = "A number is to be predicted, so correct the cell, or list the word among the missing cells"


def build_dataset(
    table: Table,
    roles: Sequence[Role],
    missing: tuple[str, ...] = (),
    labels: Labels | np.ndarray | None = None,
    task: TaskKind | None = None,
) -> Dataset:
    """`labels`, which are classes or numbers, stand in for a label column. The dataset may be too poor to train on."""
    label = checked_label(table, roles) if labels is None else label_index(roles)
    table = with_usual_spellings(table, columns_used_as(roles, Use.CATEGORY, Use.LABEL))
    target, labelled = target_of(_labels_in(table, label or 0, task) if labels is None else labels, table.name)
    if isinstance(target, Classes):
        target = replace(target, positive=_positive(table, target.names, target.codes))
    elif label is not None:
        target = replace(target, unit=table.unit(label))
    classes = target.names if isinstance(target, Classes) else ()
    columns = list(_columns(table, roles))
    values = side_by_side([cells for _, cells in columns], labelled)
    missing_cells = sum(int(np.isnan(cells)[labelled].sum()) for _, cells in columns)

    name = unnamed_label(target) if label is None else table.names[label]
    header = tuple(own for index, own in enumerate(table.names) if index != table.declared_label)
    schema = Schema(tuple(column for column, _ in columns), name, table.named, header, missing, table.former_names)
    group = next((index for index, role in enumerate(roles) if role.use == Use.GROUP), None)
    times = next((cells for cells, role in zip(table.columns, roles, strict=True) if role.reason == "timestamp"), None)
    return Dataset(
        schema,
        values,
        target,
        row_names(table, labelled),
        _left_out(table, roles),
        len(table) - len(labelled),
        notes=(
            *table.notes,
            *_clock_notes(schema),
            *_label_doubts(table, roles),
            *_doubts(schema, classes, missing_cells),
        ),
        group=None if group is None else group_column(table.names[group], table.columns[group], labelled),
        time_order=None if times is None else time_order(times.taken(labelled)),
        places=table.places(labelled),
    )


def target_of(labels: Labels | np.ndarray, place: str) -> tuple[Classes | Numbers, np.ndarray]:
    """The target of the rows that have a class or a number, and which rows those are."""
    if isinstance(labels, np.ndarray):
        labelled = np.flatnonzero(~np.isnan(labels))
        return Numbers(labels[labelled]), labelled
    classes, codes = labels
    check_classes(classes, place)
    labelled = np.flatnonzero(codes >= 0)
    return Classes(codes[labelled], classes, default_positive(classes, codes[labelled])), labelled


def unnamed_label(target: Classes | Numbers) -> str:
    return "class" if isinstance(target, Classes) else "y"


def target_numbers(table: Table, label: int) -> np.ndarray:
    """The label's column as numbers, with NaN for a row that has none."""
    table.check_numbers(label, _WORD_IN_TARGET)
    return table.columns[label].numbers


def build_measurements(table: Table, roles: Sequence[Role], missing: tuple[str, ...] = ()) -> Dataset:
    """A dataset whose target is a number. It has a row for each given output that has an input."""
    used, outputs = columns_used_as(roles, Use.NUMBER, Use.CATEGORY), columns_used_as(roles, Use.LABEL)
    table = with_usual_spellings(table, columns_used_as(roles, Use.CATEGORY))
    columns = list(_columns(table, roles))
    for index in outputs:
        table.check_numbers(index)
    has_input = ~np.all([np.isnan(cells) for _, cells in columns], axis=0)
    given = np.column_stack([~np.isnan(table.columns[index].numbers) for index in outputs])
    rows, replicates = np.nonzero(given & has_input[:, None])
    values = side_by_side([cells for _, cells in columns], np.arange(len(table)))[rows]
    cells = Cells.joined([table.columns[index] for index in outputs]).taken(replicates * len(table) + rows)
    errors, weighting = _error_bars(table, roles, rows)
    target = Numbers(
        cells.numbers,
        np.column_stack([rows, np.take(outputs, replicates)]).astype(np.int32),
        table.unit(outputs[0]),
        _last_places(cells),
        errors,
    )
    label = table.names[outputs[0]] if len(outputs) == 1 else replicates_name(table, outputs)
    schema = Schema(tuple(column for column, _ in columns), label, table.named, table.names, missing)
    long = {table.names[index]: table.columns[index].taken(rows).long_integers for index in used}
    left_out = np.flatnonzero(~(given.any(axis=1) & has_input) & ~table.empty_rows)
    notes = [*table.notes, *_clock_notes(schema), *weighting, *doubts_about(table, roles)]
    if len(outputs) > 1:
        notes.append(f"Columns {listed([repr(table.names[i]) for i in outputs])} are read as repeats of one output.")
    if (gaps := np.isnan(values)).any():
        names = listed([repr(column.name) for (column, _), own in zip(columns, gaps.T, strict=True) if own.any()])
        lacking = counted(len(np.unique(rows[gaps.any(axis=1)])), "row")
        notes.append(f"Left out of a search, and of a formula that needs the cell: {lacking} with a gap in {names}.")
    if numbers := (left_out + 1).tolist():
        notes.append(f"Left out for want of an input or output: {counted(len(numbers), 'row')} ({listed(numbers)}).")
    return Dataset(
        schema,
        values,
        target,
        ignored=_left_out(table, roles),
        unlabelled=len(left_out),
        notes=tuple(notes),
        long_integers={name: one for name, one in (long | {label: cells.long_integers}).items() if one is not None},
    )


def _error_bars(table: Table, roles: Sequence[Role], rows: np.ndarray) -> tuple[np.ndarray | None, list[str]]:
    """The outputs' uncertainties, and any note on them. That of a mean of N repeats is their deviation over √N."""
    if UNCERTAINTY not in roles:
        return None, []
    errors = uncertainties(table, spread := roles.index(UNCERTAINTY), rows)
    are_means = len(columns_used_as(roles, Use.LABEL)) == 1  # and not the repeats themselves
    if not (are_means and REPEATS in roles and holds_deviations(table.names[spread])):
        return errors, []
    counts = uncertainties(table, count := roles.index(REPEATS), rows, "a count of repeats")
    note = f"The error bars are standard errors of the mean: {table.names[spread]} / √{table.names[count]}."
    return errors / np.sqrt(counts), [note]


def uncertainties(table: Table, column: int, rows: np.ndarray, what: str = "an uncertainty") -> np.ndarray:
    """Those of these rows, which must all be above zero: a row with none would outweigh all others."""
    table.check_numbers(column)
    errors = table.columns[column].numbers[rows]
    if not (errors > 0).all():
        row = int(rows[np.argmin(errors > 0)])
        cause = f"{what} must be above zero, but this is {table.columns[column].text(row) or 'missing'}"
        remedy = "Correct it, or leave the column out to weight all rows alike"
        raise InputError(cause, f"{table.place(row)}, {table.names[column]}", remedy, row=row, column=column)
    return errors


def side_by_side(columns: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Rising `rows` of these columns as a matrix, made in blocks that fit the processor's cache."""
    values = np.empty((len(rows), len(columns)))
    height = max(256, _BLOCK_CELLS // max(1, len(columns)))
    for start in range(0, len(rows) if columns else 0, height):
        block = slice(start, start + height)
        taken = block if len(rows) == len(columns[0]) else rows[block]
        values[block] = np.array([column[taken] for column in columns]).T
    return values


def row_names(table: Table, rows: np.ndarray) -> tuple[str, ...]:
    return () if table.row_names is None else tuple(map(table.row_names.text, rows.tolist()))


def _labels_in(table: Table, label: int, task: TaskKind | None) -> Labels | np.ndarray:
    if task_of(table, label, task) == "regression":
        return target_numbers(table, label)
    check_are_classes(table.columns[label], table.names[label], table.name)
    return typed_labels(table.columns[label])


def _columns(table: Table, roles: Sequence[Role]) -> Iterator[tuple[Column, np.ndarray]]:
    """The columns that are used, each with its values. A column of ticked options gives one for each option."""
    for index in columns_used_as(roles, Use.NUMBER, Use.CATEGORY):
        name, cells = table.names[index], table.columns[index]
        declared = table.declared.get(name) == "category"  # then each word is a category as it stands, `NA` too
        if roles[index].use == Use.NUMBER and holds_times(cells):
            clock = clock_of(table, index)
            yield Column(name, clock=clock), elapsed_times(table, index, clock)
        elif roles[index].use == Use.NUMBER:
            table.check_numbers(index, _STRAY_WORD)
            unit = table.unit(index)
            refuses_fractions = unit == "%" and np.count_nonzero(are_fractions(cells.numbers)) < cells.filled / 20
            yield Column(name, unit=unit, refuses_fractions=bool(refuses_fractions)), cells.numbers
        elif not declared and (options := options_in(cells)):
            yield from ((Column(f"{name} = {option}", option=option), ticks(cells, option)) for option in options)
        else:
            (words, codes), missing = cells.distinct, NO_LABEL if declared else MISSING
            categories, codes = sorted_labels([None if word.lower() in missing else word for word in words], codes)
            check_limit("categories", len(categories), f"{table.name}, column {name!r}", "Leave the column out")
            yield Column(name, tuple(map(str, categories))), np.where(codes < 0, np.nan, codes)


def _left_out(table: Table, roles: Sequence[Role]) -> dict[str, str]:
    return {name: role.reason for name, role in zip(table.names, roles, strict=True) if role.use.is_left_out}


def _last_places(cells: Cells) -> np.ndarray | None:
    """The power of ten of each number's last digit, if all were typed."""
    if cells.codes is None or len(cells) > MOST_ROWS_AS_TYPED:
        return None
    typed = [Decimal(number) for number in cells.exact() if isinstance(number, int | Decimal)]
    return np.array([number.as_tuple().exponent for number in typed], float) if len(typed) == len(cells) else None


def _clock_notes(schema: Schema) -> list[str]:
    clocks = ((column.name, column.clock) for column in schema.columns if column.clock)
    return [f"Column {name!r} is read as {clock.unit} since {clock.start}." for name, clock in clocks]


def _positive(table: Table, classes: tuple[Label, ...], codes: np.ndarray) -> int | None:
    if table.of_class_files and len(classes) == 2 and not {1, "1"} & set(classes):
        return int(codes[0])  # class 1 is the first file's
    return default_positive(classes, codes)


def _label_doubts(table: Table, roles: Sequence[Role]) -> Iterator[str]:
    if others := other_labels(table, roles):
        taken = table.names[checked_label(table, roles)]
        yield f"Column {taken!r} is taken as the label. If that is {' or '.join(map(repr, others))}, set the label."


def _doubts(schema: Schema, classes: tuple[Label, ...], missing_cells: int) -> Iterator[str]:
    """What was read as it stands, but may not be what the user meant."""
    if missing_cells:
        yield f"{counted(missing_cells, 'missing cell')} will be filled from the training rows."
    if odd := [name for name in classes if str(name).lower() in MISSING]:
        yield f"{odd[0]!r} is read as a class. If it means no label, list it among the missing cells."
    for name, words in ((schema.label, classes), *((column.name, column.categories) for column in schema.columns)):
        spellings: dict[str, list[str]] = {}
        for word in map(str, words or ()):
            spellings.setdefault(likeness(word), []).append(repr(word))
        if alike := next((group for group in spellings.values() if len(group) > 1), None):
            yield f"In column {name!r}, {listed(alike)} are spelt differently, so they count as different values."
