"""Pairs as people type and paste them: in a grid, as 1=3 or 1 → 3, in columns, or as a sequence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gaapp.data.files import read_pasted
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.formula.given import cell_number, checked_names, default_names, given_pairs
from gaapp.formula.numbers import MINUS_SIGNS, typed_number
from gaapp.formula.pairs import Pairs
from gaapp.formula.tables import table_cells
from gaapp.settings.reading import TableSettings

Rows = list[list[str]]

_ARROW = re.compile(r"\|?-+>|=+>?|[→↦⇒⟶➔:]")
_BETWEEN = re.compile(r"(?:\b[a-zA-Z]\(|[\s,;()\[\]{}])+")
_INNER_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_AND_SO_ON = re.compile(r"(?:\.{3,}|…|\?|[\s,;])+$")
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_ENDS_IN_DECIMAL_COMMA = re.compile(rf"(?:{_ARROW.pattern})\s*-?\d+,(?!\d{{3}}\b)\d+\s*(?:;|$)")
_THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+")
_MOST_FAULTS = 200


class Grid(NamedTuple):
    """`pairs` is None while there are faults, or no pairs. `rows` has the grid row of each pair."""

    pairs: Pairs | None
    rows: list[int]
    faults: list[InputError]


def read_grid(cells: Sequence[Sequence[str]], names: Sequence[str], repeats: bool = False) -> Grid:
    """`names` are the inputs' and then the output's. Empty rows are skipped, and each fault has its row and column."""
    rows = [row for row, texts in enumerate(cells) if any(text.strip() for text in texts)]
    faults: list[InputError] = []
    try:
        names = (*checked_names(names[:-1], len(names) - 1), names[-1].strip() or "y")
    except InputError as fault:
        faults.append(fault)
    sound = []
    for row in rows:
        if not (own_faults := list(_cell_faults(cells[row], names, row))):
            sound.append(row)
        elif len(faults) < _MOST_FAULTS:
            faults += own_faults
    if not sound:
        return Grid(None, rows, faults)
    inputs, outputs = [cells[row][: len(names) - 1] for row in sound], [cells[row][len(names) - 1] for row in sound]
    pairs = given_pairs(inputs, outputs, None if faults and faults[0].row is None else names[:-1], names[-1])
    for first, second in [] if repeats else pairs.conflicts():
        later = pairs.conflict_error(first, second, (sound[first], sound[second]))
        faults += [later, InputError(later.cause, later.place, later.remedy, row=sound[first], column=later.column)]
    return Grid(None if faults else pairs, rows, faults)


def pasted_cells(text: str) -> tuple[tuple[str, ...] | None, Rows]:
    """The names in the text, if it has any, and its cells. A list of terms becomes a sequence from 1."""
    text = text.translate(MINUS_SIGNS)
    lines = [line for line in text.splitlines() if line.strip()]
    if _are_arrowed(lines):
        if any(map(_ENDS_IN_DECIMAL_COMMA.search, lines)):
            lines = [_TIGHT_COMMA.sub(".", line) for line in lines]
        return _with_header([row for line in lines for row in _arrowed(line)])
    if len(bracketed := _INNER_BRACKETS.findall(text)) > 1 and not re.search(r"[^\W\deE]", text):
        return None, _evened([_words(pair) for pair in bracketed])
    is_wrapped_list = all(line.rstrip().endswith(",") for line in lines[:-1]) and not text.rstrip().endswith(",")
    if len(lines) > 1 and not is_wrapped_list:
        names, rows = _table_cells(text)
        if len(rows[0] if rows else ()) != 1:
            return names, rows
        return names and ("x" if names[0] != "x" else "n", *names), _numbered([row[0] for row in rows])
    if "\t" in text:
        return None, [[cell.strip() for cell in line.split("\t")] for line in lines]
    words = _terms(" ".join(lines))
    if len(words) > 1 and all(word.count(",") == 1 and not _THOUSANDS.fullmatch(word) for word in words):
        return None, [word.split(",") for word in words]
    return None, _numbered(words) if len(words) > 2 else [words] * bool(words)


def typed_pairs(texts: Sequence[str], names: Sequence[str] | None = None) -> Pairs:
    """Such as ["1=3", "2=5"], however a shell has cut them up."""
    joined = " ".join(texts)
    if _ARROW.search(joined):
        own_names, rows = pasted_cells(joined)
    else:
        own_names, rows = _with_header([_words(line) for text in texts for line in text.splitlines()])
    if not rows or len(rows[0]) < 2:
        remedy = "Write them like 1=3 2=5 3=7. The terms of a sequence are given as a sequence"
        raise InputError("these are not pairs", remedy=remedy)
    own_names = own_names or (*default_names(len(rows[0]) - 1), "y")
    return given_pairs([row[:-1] for row in rows], [row[-1] for row in rows], names or own_names[:-1], own_names[-1])


def typed_sequence(terms: Sequence[str], first: int = 1) -> Pairs:
    words = _terms(" ".join(terms))
    return given_pairs(range(first, first + len(words)), words)


def written_pairs(table: Table) -> Pairs | None:
    """From a file that is no table at all, but lines such as 1=3, or a sequence on one line."""
    if len(table) == 1 and len(table.columns) > 2 and not table.named:
        return typed_sequence(table_cells(table)[0])
    if len(table) and all(_ARROW.search(cells.text(0)) for cells in table.columns):
        lines = [table.names] * table.named + [tuple(row) for row in table_cells(table)]
        return typed_pairs(["\n".join(map(" ".join, lines))])
    return None


def typed_inputs(text: str) -> list[str]:
    """The numbers in `7`, `x = 7`, `1, 2` or `F(1, 2)`."""
    return _words(re.sub(r"[^\W\d]\w*\s*=", " ", text) if text.count("=") == 1 else text)


def _cell_faults(texts: Sequence[str], names: Sequence[str], row: int) -> Iterator[InputError]:
    for column, name in enumerate(names):
        try:
            cell_number(texts[column] if column < len(texts) else "", name, row, column)
        except InputError as fault:
            yield fault


def _words(text: str) -> list[str]:
    return [word for word in _BETWEEN.split(re.sub(r"-\s+", "-", text.translate(MINUS_SIGNS))) if word]


def _terms(text: str) -> list[str]:
    """Where spaces part the terms, 1,5 or 1,000 is left whole, to be pointed out rather than taken for two."""
    parts = re.split(r"(?:,?[\s;])+", _AND_SO_ON.sub("", re.sub(r"[-−]\s+", "-", text)).strip(" ()[]{}"))
    unclear = [len(parts) > 1 and (part.count(",") == 1 or _THOUSANDS.fullmatch(part)) for part in parts]
    return [word for part, kept in zip(parts, unclear, strict=True) for word in ([part] if kept else _words(part))]


def _are_arrowed(lines: list[str]) -> bool:
    """A sign in a title is no arrow, nor is a colon among a spreadsheet's cells."""
    arrowed = [bool(_ARROW.search(line.replace(":", "") if "\t" in line else line)) for line in lines]
    return any(arrowed[1:] or arrowed)


def _arrowed(line: str) -> Iterator[list[str]]:
    """What stands before an arrow are inputs, and the one word after it is their output."""
    first, *others = map(_words, _ARROW.split(line))
    inputs = first
    for words in others:
        yield [*inputs, *(words[:1] or [""])]
        inputs = words[1:]
    if inputs:
        yield [*inputs, ""]


def _with_header(rows: Rows) -> tuple[tuple[str, ...] | None, Rows]:
    rows = _evened([row for row in rows if row])
    is_header = len(rows) > 1 and all(typed_number(cell) is None for cell in rows[0])
    return (tuple(rows[0]), rows[1:]) if is_header else (None, rows)


def _evened(rows: Rows) -> Rows:
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _numbered(terms: list[str]) -> Rows:
    return [[str(number), term] for number, term in enumerate(terms, 1)]


def _table_cells(text: str) -> tuple[tuple[str, ...] | None, Rows]:
    # Among pairs, 1,3 is an input and its output rather than a decimal.
    only_commas = "," in text and "\t" not in text and ";" not in text
    table = read_pasted(text, TableSettings.of(separator="comma" if only_commas else None))
    return table.names if table.named else None, table_cells(table)
