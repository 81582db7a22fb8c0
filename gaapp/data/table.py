"""Cells as they were read, before any column has a role."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.dataset import Places, column_name
from gaapp.data.numerals import is_number, likeness, tidy
from gaapp.data.units import split_heading, units_clash
from gaapp.errors import InputError
from gaapp.phrases import listed, shortened

ProgressCallback = Callable[[float], object]  # is told the share that is done, and may raise to cancel

CLASS_FILES = ("named rows", "list of files")


def unwatched(share: float) -> None:
    pass


class Use(StrEnum):
    """What a column is used as."""

    LABEL = "label"
    NUMBER = "number"
    CATEGORY = "category"
    GROUP = "group"
    IGNORED = "left out"

    @property
    def is_left_out(self) -> bool:
        return self in (Use.GROUP, Use.IGNORED)


@dataclass(frozen=True)
class Role:
    """A column's use, and the reason for it."""

    use: Use
    reason: str = ""  # why a column is left out, or is the label


UNCERTAINTY = Role(Use.IGNORED, "the output's uncertainty")
REPEATS = Role(Use.IGNORED, "count of repeats")


def columns_used_as(roles: Sequence[Role], *uses: Use) -> list[int]:
    return [index for index, role in enumerate(roles) if role.use in uses]


@dataclass(frozen=True)
class Source:
    """Where rows came from, and how they were read. What does not apply to the format is None."""

    name: str
    format: str = "cells"
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()  # all that the workbook has
    notes: tuple[str, ...] = ()  # what was skipped or assumed

    @property
    def short_name(self) -> str:
        return Path(self.name).name

    @property
    def line_word(self) -> str:
        return f"sheet {self.sheet}, row" if self.sheet else "row" if self.format == "cells" else "line"

    def place(self, line: int) -> str:
        return f"{self.name}, {self.line_word} {line}"

    def noting(self, *notes: str) -> "Source":
        return replace(self, notes=self.notes + notes)

    def __str__(self) -> str:
        header = {None: "", 0: "no header"}.get(self.header_row, f"header in row {self.header_row}")
        parts = (
            self.format,
            self.sheet and f"sheet {self.sheet}",
            self.encoding,
            self.separator and f"separator {self.separator}",
            self.decimal == "," and "decimal comma",
            header,
        )
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of cells, with where they came from."""

    names: tuple[str, ...]  # all different
    columns: tuple[Cells, ...]
    sources: tuple[Source, ...]
    lines: np.ndarray  # each row's line in its source; 0 for a row that was typed in
    named: bool = False  # whether the names are the user's own
    origins: np.ndarray | None = None  # each row's index into `sources`, where there are several
    declared: dict[str, str] = field(default_factory=dict)  # what the format says that a column is
    fixed_roles: dict[str, Role] = field(default_factory=dict)  # roles that are not to be guessed from the cells
    row_names: Cells | None = None
    former_names: dict[str, str] = field(default_factory=dict)  # of renamed columns, what their file calls them

    def __post_init__(self) -> None:
        if len(self.names) != len(self.columns) or any(len(cells) != len(self) for cells in self.columns):
            raise ValueError("the names, columns and rows of a table differ in number")

    @classmethod
    def of_columns(cls, columns: Sequence[Cells], header: Sequence[Any] | None, name: str) -> "Table":
        names = unique_names([""] * len(columns) if header is None else map(str, header))
        lines = np.arange(1, len(columns[0]) + 1 if columns else 1)
        return cls(names, tuple(columns), (Source(name),), lines, named=header is not None)

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]], header: Sequence[Any] | None, name: str) -> "Table":
        return cls.of_columns([Cells.of(cells) for cells in zip(*rows, strict=True)], header, name)

    @classmethod
    def of_class_rows(
        cls, matrix: np.ndarray, labels: Iterable[str], source: Source, lines: Sequence[int], first: int = 0
    ) -> "Table":
        """From a format whose rows are all numbers, in columns numbered from `first`, and a class."""
        names = [column_name(first + index) for index in range(matrix.shape[1])]
        columns = (*map(Cells, np.ascontiguousarray(matrix.T)), Cells.of(labels))
        roles = dict.fromkeys(names, Role(Use.NUMBER))
        return cls(
            (*names, "class"), columns, (source,), np.array(lines), declared={"class": "label"}, fixed_roles=roles
        )

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def name(self) -> str:
        return " and ".join(source.name for source in self.sources)

    @property
    def notes(self) -> tuple[str, ...]:
        several = len(self.sources) > 1
        return tuple(f"{one.short_name}: {note}" if several else note for one in self.sources for note in one.notes)

    @property
    def row_sources(self) -> np.ndarray:
        """Each row's index into `sources`."""
        return np.zeros(len(self), np.int32) if self.origins is None else self.origins

    @property
    def declared_label(self) -> int | None:
        return next((self.names.index(name) for name, kind in self.declared.items() if kind == "label"), None)

    @property
    def of_class_files(self) -> bool:
        return self.declared_label is not None and self.sources[0].format not in ("LIBSVM", "cells")

    @property
    def empty_rows(self) -> np.ndarray:
        """For each row, whether nothing was typed in any of its cells."""
        empty = np.ones(len(self), bool)
        for cells in self.columns:
            if not (empty := empty & cells.empty).any():
                break
        return empty

    def unit(self, column: int) -> str:
        """The unit that a column's cells or heading name, or "" for none."""
        return self.columns[column].unit or split_heading(self.names[column])[1]

    def check_unit(self, column: int, wanted: str | None, owner: str) -> None:
        """Refuse a column whose unit is not the one that `owner` has for it."""
        if units_clash(given := self.unit(column), wanted):
            known = f"in {wanted}" if wanted else "with no unit"
            cause = f"column {self.names[column]!r} is in {given}, but {owner} has it {known}"
            raise InputError(cause, self.name, f"Give its numbers {known}", column=column)

    def place(self, row: int) -> str:
        if not self.lines[row]:
            return f"row {row + 1}"
        return self.sources[self.row_sources[row]].place(int(self.lines[row]))

    def places(self, rows: np.ndarray) -> Places:
        files = ("row" if one.format == "cells" else f"{one.short_name} {one.line_word}" for one in self.sources)
        return Places(tuple(files), self.row_sources[rows], self.lines[rows])

    def find(self, name: str) -> int | None:
        """The column of that name, or else the only one spelt nearly so."""
        if name in self.names:
            return self.names.index(name)
        wanted = likeness(name)
        alike = [index for index, own in enumerate(self.names) if likeness(own) == wanted]
        return alike[0] if len(alike) == 1 else None

    def index(self, name: str, field: str | None = None) -> int:
        """A column that the user asks for, by name or by number: 1 is the first and -1 the last."""
        if (found := self.find(name)) is not None:
            return found
        if name.removeprefix("-").isdecimal() and 0 < abs(number := int(name[:9])) <= len(self.names):
            return number - 1 if number > 0 else len(self.names) + number
        close = get_close_matches(name, self.names, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else f"Give a number from 1, or one of {listed(self.names)}"
        raise InputError(f"there is no column {name!r}", self.name, remedy, field=field)

    def check_numbers(self, column: int, remedy: str = "Correct the cell") -> None:
        """Refuse the first word or infinite value in a column. Missing values pass."""
        cells, name = self.columns[column], self.names[column]
        if len(cells.worded):
            row, others = int(cells.worded[0]), len(cells.worded) - 1
            cause = f"{shortened(cells.text(row))!r} in column {name!r} is not a number"
            if is_number(cells.text(row)):
                cause += f" in {cells.unit}" if cells.unit else f" with the decimal mark {cells.decimal!r} and no unit"
            cause += f", nor {'is 1 more cell' if others == 1 else f'are {others:,} more cells'}" if others else ""
            raise InputError(cause, self.place(row), self.header_advice(row) or remedy, row=row, column=column)
        if not cells.all_finite and (infinite := np.isinf(cells.numbers)).any():
            row = int(infinite.argmax())
            remedy = "Give a finite number, or leave the cell empty"
            raise InputError(f"column {name!r} is infinite", self.place(row), remedy, row=row, column=column)

    def header_advice(self, row: int) -> str:
        """What to do about a word among numbers, if its row may be a header that was read as data."""
        if row or self.sources[0].header_row != 0 or not self.lines[0]:
            return ""
        return f"If this row is the header, set the header row to {self.lines[0]}; otherwise correct the cell"

    def with_column(self, index: int, cells: Cells) -> "Table":
        return replace(self, columns=(*self.columns[:index], cells, *self.columns[index + 1 :]))

    def blanked(self, missing: Sequence[str]) -> "Table":
        return replace(self, columns=tuple(cells.blanked(missing) for cells in self.columns)) if missing else self

    def taken(self, rows: np.ndarray) -> "Table":
        return replace(
            self,
            columns=tuple(cells.taken(rows) for cells in self.columns),
            lines=self.lines[rows],
            origins=None if self.origins is None else self.origins[rows],
            row_names=None if self.row_names is None else self.row_names.taken(rows),
        )


def unique_names(header: Iterable[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for index, text in enumerate(header):
        name = first = tidy(text) or column_name(index)
        copy = 1
        while name in names:
            copy += 1
            name = f"{first} ({copy})"
        names[name] = None
    return tuple(names)
