"""Changes to a draft: how it is read, the roles of its columns, its files and its classes."""

from dataclasses import replace
from typing import Any

import numpy as np

from gaapp.api.draft import Draft
from gaapp.api.loading import Loaded
from gaapp.api.origin import Origin
from gaapp.data.dataset import Label
from gaapp.data.editing import with_name, without_rows
from gaapp.data.kinds import natural_role
from gaapp.data.labels import NO_LABEL, find_among
from gaapp.data.locating import locate_columns
from gaapp.data.numerals import tidy
from gaapp.data.roles import KEYWORDS, label_index
from gaapp.data.table import Table, Use
from gaapp.errors import InputError
from gaapp.settings.reading import NO_GROUP, ReadSettings, TableSettings


def read_otherwise(origin: Origin, **values: Any) -> Origin:
    """The origin with other settings for reading.

    The columns may be others afterwards, so what was chosen for them is forgotten.
    """
    kept = {name: getattr(origin.reading, name) for name in (*TableSettings.described(), "missing")}
    return replace(origin, reading=ReadSettings.of(**kept | values), edited=False)


def with_reading(draft: Draft, **values: Any) -> Draft:
    return replace(draft, origin=replace(draft.origin, reading=draft.reading.changed(**values)))


def with_use(draft: Draft, column: int, use: Use) -> Draft:
    name, label = draft.table.names[column], label_index(draft.roles)
    values: dict[str, Any] = {
        field: (*(other for other in getattr(draft.reading, field) if other != name), *[name] * (own == use))
        for own, field in KEYWORDS.items()
    }
    if use == Use.GROUP:
        values["group"] = name
    elif draft.roles[column].use == Use.GROUP:
        values["group"] = NO_GROUP if use == Use.IGNORED else None
    if use == Use.LABEL or column == label:
        values |= {"label": name if use == Use.LABEL else None, "positive": None, "task": None}
    elif label is not None and label_index(with_reading(draft, **values).roles) != label:
        values["label"] = draft.table.names[label]
    return with_reading(draft, **values)


def with_column_name(draft: Draft, column: int, name: str) -> Draft:
    """Rename a column, which keeps its use."""
    draft = editable(draft)
    table = with_name(draft.table, column, name)

    def renamed(given: str) -> str:
        return table.names[draft.table.index(given)]

    reading = draft.reading
    values: dict[str, Any] = {field: tuple(map(renamed, getattr(reading, field))) for field in KEYWORDS.values()}
    values["label"] = reading.label and renamed(reading.label)
    if reading.group and reading.group != NO_GROUP:
        values["group"] = renamed(reading.group)
    return with_reading(replace(draft, table=table), **values)


def editable(draft: Draft) -> Draft:
    """The draft with roles that no edit will turn: a row number stays left out when a row is removed."""
    if draft.origin.edited and draft.table.fixed_roles:
        return draft
    if (label := label_index(draft.roles)) is not None and label != draft.table.declared_label:
        draft = with_reading(draft, label=draft.table.names[label])
    roles = {name: natural_role(draft.table, index) for index, name in enumerate(draft.table.names)}
    table = replace(draft.table, fixed_roles={name: role for name, role in roles.items() if role.reason != "empty"})
    return replace(draft, origin=replace(draft.origin, edited=True), table=table)


def without_file(draft: Draft, index: int) -> Draft:
    draft, paths = editable(draft), draft.origin.paths
    origin = replace(draft.origin, paths=paths[:index] + paths[index + 1 :])
    table = draft.table.taken(np.flatnonzero(draft.table.row_sources != index))
    sources, origins = table.sources[:index] + table.sources[index + 1 :], table.row_sources
    return replace(draft, origin=origin, table=replace(table, sources=sources, origins=origins - (origins > index)))


def with_class(loaded: Loaded, old: Label, new: str | None) -> Draft:
    """Rename a class, merge it into one that has that name already, or with None remove its rows."""
    assert loaded.draft and loaded.main
    if new is not None and (new := tidy(new)) in NO_LABEL:
        raise InputError("a class needs a name", remedy="To leave its rows out, remove it")
    draft, main = editable(loaded.draft), loaded.main

    def changed(table: Table, label: int | None) -> Table:
        if label is None:
            return table
        cells = table.columns[label]
        words, codes = cells.distinct
        rows = np.flatnonzero((find_among(words, main.classes) == main.classes.index(old))[codes])
        return without_rows(table, rows) if new is None else table.with_column(label, cells.with_texts(rows, [new]))

    if loaded.dataset and loaded.dataset.positive is not None:
        positive = loaded.dataset.classes[loaded.dataset.positive]
        draft = with_reading(draft, positive=new if positive == old else positive)
    held_out = {part: changed(table, locate_columns(table, main.schema)[1]) for part, table in draft.held_out.items()}
    return Draft(draft.origin, changed(draft.table, label_index(loaded.roles)), held_out)
