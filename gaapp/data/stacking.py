"""Several files as one table: parts of a labelled table, or one file for each class."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.files import read_table
from gaapp.data.kinds import natural_role
from gaapp.data.labels import find_among
from gaapp.data.limits import check_size
from gaapp.data.naming import label_rank, names_a_split
from gaapp.data.roles import LAST_NUMBERS, find_roles, label_index
from gaapp.data.table import CLASS_FILES, ProgressCallback, Table, Use, unique_names, unwatched
from gaapp.errors import InputError
from gaapp.phrases import counted
from gaapp.settings.reading import ReadSettings


def read_files(
    paths: Sequence[str | os.PathLike[str]], settings: ReadSettings, progress: ProgressCallback = unwatched
) -> Table:
    places = [Path(path).resolve() for path in paths]
    if twice := [path for index, path in enumerate(paths) if places[index] in places[:index]]:
        raise InputError("this file is given twice", str(twice[0]), "Give it once")
    tables = [
        read_table(path, settings, lambda share, done=done: progress((done + share) / len(paths)))  # type: ignore[misc]
        for done, path in enumerate(paths)
    ]
    if any(table.of_class_files for table in tables) or not _are_parts(tables, settings):
        return stack_tables(_with_classes(tables))
    return stack_tables([tables[0], *(_spelt_like(tables[0], table) for table in tables[1:])])


def stack_tables(tables: Sequence[Table]) -> Table:
    first = next((table for table in tables if table.named), tables[0])
    if len(tables) == 1:
        return first
    if all(table.sources[0].format == "LIBSVM" for table in tables):
        first = max(tables, key=lambda table: len(table.names))
    check_size(sum(map(len, tables)), len(first.names) - 1, first.name)
    parts = [_columns_like(first, table) for table in tables]
    starts = np.cumsum([0, *(len(table.sources) for table in tables)])
    names = [Cells.of([""] * len(table)) if table.row_names is None else table.row_names for table in tables]
    return replace(
        first,
        columns=tuple(map(Cells.joined, zip(*parts, strict=True))),
        sources=tuple(source for table in tables for source in table.sources),
        lines=np.concatenate([table.lines for table in tables]),
        origins=np.concatenate([table.row_sources + start for table, start in zip(tables, starts, strict=False)]),
        row_names=None if all(table.row_names is None for table in tables) else Cells.joined(names),
    )


def _are_parts(tables: Sequence[Table], settings: ReadSettings) -> bool:
    """Whether the files have a label column of their own. A last column of numbers is seldom proof of that."""
    is_told = settings.label is not None or settings.task == "regression"
    if len(tables) == 1 or is_told or names_a_split([one.sources[0].short_name for one in tables]):
        return True
    found = []
    for table in tables:
        label = label_index(roles := find_roles(table, ReadSettings()))
        if label is None or roles[label].reason == LAST_NUMBERS:
            return False
        if table.declared_label is not None or label_rank(table.names[label]) is not None:
            continue
        if not table.named and natural_role(table, label).use == Use.NUMBER:
            return False
        found.append(set(table.columns[label].distinct[0]))
    return all(len(values) == 1 for values in found) or all(
        len(values ^ found[0]) <= len(values) / 4 for values in found
    )


def _spelt_like(first: Table, table: Table) -> Table:
    """Where a file spells all the words of a column its own way, such as `yes.` for `yes`, they are the same words."""
    for index, (name, cells) in enumerate(zip(table.names, table.columns, strict=True)):
        if len(cells.worded) and (place := first.find(name)) is not None:
            (words, codes), known = cells.distinct, first.columns[place].distinct[0]
            if set(words).isdisjoint(known) and (found := find_among(words, known)).min() >= 0:
                table = table.with_column(index, Cells.of_distinct(known, found[codes], cells.decimal))
    return table


def _with_classes(tables: Sequence[Table]) -> list[Table]:
    """The tables, where each row without a class has that of its file."""
    numbered = [table.columns[-1].distinct[0] if table.of_class_files else () for table in tables]
    taken = {number for numbers in numbered for number in numbers}
    names = _file_names([Path(table.sources[0].name) for table in tables])
    done = []
    for position, (table, numbers, name) in enumerate(zip(tables, numbered, names, strict=True), 1):
        own = [number for number in numbers if number]
        if table.sources[0].format not in CLASS_FILES:
            table = _with_class_column(table, name)
        elif "" in numbers and (len(tables) > 1 or len(own) < 2):
            name = own[0] if len(own) == 1 else str(position) if own or str(position) not in taken else name
            labels = table.columns[-1]
            table = table.with_column(len(table.columns) - 1, labels.with_texts(np.flatnonzero(labels.empty), [name]))
        done.append(table)
    return done


def _file_names(paths: Sequence[Path]) -> tuple[str, ...]:
    stems = [path.stem for path in paths]
    if len(set(stems)) < len(stems):
        stems = [path.resolve().parent.name if len({one.name for one in paths}) == 1 else path.name for path in paths]
    return unique_names(stems)


def _with_class_column(table: Table, name: str) -> Table:
    names = unique_names((*table.names, "class"))
    return replace(
        table,
        names=names,
        columns=(*table.columns, Cells.of_distinct([name], np.zeros(len(table), np.int32))),
        sources=(table.sources[0].noting(f"Its rows are the class {name!r}."),),
        declared=table.declared | {names[-1]: "label"},
    )


def _columns_like(first: Table, table: Table) -> list[Cells]:
    if table.sources[0].format == first.sources[0].format == "LIBSVM":
        return [
            table.columns[table.names.index(name)] if name in table.names else Cells(np.zeros(len(table)))
            for name in first.names
        ]
    if len(table.names) != len(first.names):
        own, wanted = (len(one.names) - one.of_class_files for one in (table, first))
        cause = f"its rows have {counted(own, 'column')}, but those of {first.sources[0].short_name} have {wanted:,}"
        raise InputError(cause, table.place(0), "Give files that have the same columns")
    if absent := [name for name in first.names if table.named and table.find(name) is None]:
        cause = f"there is no column {absent[0]!r}, as there is in {first.sources[0].short_name}"
        raise InputError(cause, table.name, "Give files that have the same columns")
    places = [table.index(name) if table.named else index for index, name in enumerate(first.names)]
    for index, place in enumerate(places):
        table.check_unit(place, first.unit(index), first.sources[0].short_name)
    return [table.columns[place] for place in places]
