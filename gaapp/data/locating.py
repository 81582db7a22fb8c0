"""Where a table has the columns that a network was trained on."""

import re

from gaapp.data.dataset import Schema
from gaapp.data.roles import find_roles, label_index
from gaapp.data.table import Table, Use
from gaapp.errors import InputError
from gaapp.phrases import counted, listed
from gaapp.settings.reading import ReadSettings


def locate_columns(table: Table, schema: Schema) -> tuple[list[int | None], int | None]:
    """Where the table has each column (None for one that a sparse file leaves out), and the label."""
    if table.sources[0].format == "LIBSVM" and all(re.fullmatch(r"x\d+", name) for name in schema.names):
        return [table.find(name) for name in schema.names], table.declared_label
    if table.named:
        places = [table.find(name) for name in schema.names]
        absent = [repr(name) for name, place in zip(schema.names, places, strict=True) if place is None]
        if not absent:
            label = table.find(schema.label) if table.declared_label is None else table.declared_label
            return places, label
        if schema.named:
            cause = (
                f"the column {absent[0]} is missing"
                if len(absent) == 1
                else f"the columns {listed(absent)} are missing"
            )
            raise InputError(cause, table.name, f"The network needs {listed(schema.names, 20)}")
    return _by_position(table, schema)


def _by_position(table: Table, schema: Schema) -> tuple[list[int | None], int | None]:
    """The columns that are used, or those of the table that was trained on, each with or without the label."""
    given = [index for index in range(len(table.names)) if index != table.declared_label]
    layouts = [schema.names, schema.header, tuple(name for name in schema.header if name != schema.label)]
    for layout in layouts:
        if len(layout) == len(given) and set(schema.names) <= set(layout):
            places = dict(zip(layout, given, strict=True))
            label = places.get(schema.label) if table.declared_label is None else table.declared_label
            return [places[name] for name in schema.names], label
    if table.sources[0].format != "cells" and len(given) > len(schema.columns):
        roles = find_roles(table, ReadSettings())
        used: list[int | None] = [index for index in given if roles[index].use in (Use.NUMBER, Use.CATEGORY)]
        if len(used) == len(schema.columns):
            return used, label_index(roles)
    cause = f"its rows have {counted(len(given), 'column')}, but the network takes {len(schema.columns):,}"
    raise InputError(cause, table.name, f"Give {listed(schema.names, 20)}, in that order")
