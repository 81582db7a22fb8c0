"""How a file is read, and what its columns are for."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from gaapp.errors import InputError
from gaapp.settings.base import AS_TEXT, About, Settings

SEPARATORS = ("comma", "semicolon", "tab", "bar", "spaces", "aligned")
NO_GROUP = "none"

TaskKind = Literal["classification", "regression"]


class TableSettings(Settings):
    """From a file to its cells. Whatever is unset is worked out from the file."""

    separator: Annotated[
        str | None,
        About(
            "Separator",
            "What stands between the cells of a text file: comma, semicolon, tab, bar, spaces, "
            "aligned (tabs, or two spaces or more), or any one character.",
        ),
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None,
        About("Decimal mark", "Whether one and a half is written 1.5 or 1,5. The other mark may group thousands."),
    ] = None
    header_row: Annotated[
        Annotated[int, Field(ge=0, le=1000)] | None,
        About("Header row", "The line that names the columns, counted from 1. Use 0 where there is none."),
    ] = None
    sheet: Annotated[
        str | None, AS_TEXT, About("Sheet", "The sheet of a workbook, by its name or its number from 1.")
    ] = None
    encoding: Annotated[
        str | None,
        About("Encoding", "For text other than UTF-8, UTF-16 and Windows-1252, such as cp1251 or gbk.", rare=True),
    ] = None

    @field_validator("separator")
    @classmethod
    def _known_separator(cls, separator: str | None) -> str | None:
        named = {
            ",": "comma",
            ";": "semicolon",
            "\t": "tab",
            "\\t": "tab",
            "|": "bar",
            " ": "spaces",
            "space": "spaces",
        }
        if separator is None or separator in SEPARATORS or separator in named:
            return separator and named.get(separator, separator)
        if len(separator) != 1 or separator in "\"'\r\n":
            remedy = f"Give one character, or {', '.join(SEPARATORS)}"
            raise InputError(f"{separator!r} cannot separate cells", "separator", remedy, field="separator")
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            remedy = "Give a name such as utf-8, cp1251 or shift_jis"
            raise InputError(f"there is none named {encoding!r}", "encoding", remedy, field="encoding") from None
        return encoding or None


class ReadSettings(TableSettings):
    """From a file to a dataset. A column is given by its name, or by its number from 1."""

    label: Annotated[str | None, AS_TEXT, About("Label", "The column to predict: a class or a number.")] = None
    task: Annotated[
        TaskKind | None,
        About(
            "Task",
            "Whether the label is one of several classes (classification) or a number (regression).",
            unset="from the data",
        ),
    ] = None
    positive: Annotated[
        str | None,
        AS_TEXT,
        About("Positive class", "Of two classes, the one that a high output means, and that sensitivity is about."),
    ] = None
    group: Annotated[
        str | None,
        About(
            "Group",
            "The column, such as a patient's number, whose rows stay together when rows are split. Unless given, it is "
            "an identifier whose values repeat. Use none where only copies are related, whatever the rows' order.",
        ),
    ] = None
    numbers: Annotated[tuple[str, ...], About("Numbers", "Columns to use as numbers.")] = ()
    categories: Annotated[
        tuple[str, ...], About("Categories", "Columns to use as categories, with one input for each value.")
    ] = ()
    ignore: Annotated[tuple[str, ...], About("Left out", "Columns to leave out.")] = ()
    rename: Annotated[
        tuple[str, ...],
        About("New names", "Columns to rename, each as old=new. Other settings then take the new name.", rare=True),
    ] = ()
    missing: Annotated[
        tuple[str, ...],
        About("Missing cells", "More words or numbers that mean a missing cell, such as unknown or -999.", rare=True),
    ] = ()

    @field_validator("group", mode="before")
    @classmethod
    def _group_as_text(cls, value: Any) -> str | None:
        return NO_GROUP if value is False or value == "" else None if value is None else str(value)

    @field_validator("numbers", "categories", "ignore", "rename", "missing", mode="before")
    @classmethod
    def _as_texts(cls, values: Any) -> tuple[str, ...]:
        if isinstance(values, dict):
            return tuple(f"{old}={new}" for old, new in values.items())
        return tuple(map(str, [values] if isinstance(values, str | int | float) else values or ()))
