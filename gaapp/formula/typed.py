"""Pairs as people type and paste them: in a grid, as 1=3 or 1 → 3, in columns, or as a sequence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gaapp.data.files import read_pasted
from gaapp.errors import InputError
from gaapp.formula.given import cell_number, checked_names, default_names, given_pairs
from gaapp.formula.numbers import MINUS_SIGNS, typed_number
from gaapp.formula.pairs import Pairs
from gaapp.formula.tables import table_cells
from gaapp.settings.reading import TableSettings

Rows = list[list[str]]

_ARROW = re.compile(r"\|?-+>|=+>?|[→↦⇒⟶➔:]")
_BETWEEN = re.compile(r"(?:\b[fF]\(|[\s,;()\[\]{}])+")
_INNER_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_AND_SO_ON = re.compile(r"(?:\.{3,}|…|\?|[\s,;])+$")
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
    lines = [line for line in text.translate(MINUS_SIGNS).splitlines() if line.strip()]
    if lines and _ARROW.search(lines[-1]):
        return _with_header([row for line in lines for row in _arrowed(line)])
    if len(bracketed := _INNER_BRACKETS.findall(text)) > 1 and not re.search(r"[^\W\deE]", text):
        return None, _evened([_words(pair) for pair in bracketed])
    if len(lines) > 1:
        names, rows = _table_cells(text)
        if len(rows[0] if rows else ()) != 1:
            return names, rows
        return names and ("x" if names[0] != "x" else "n", *names), _numbered([row[0] for row in rows])
    if "\t" in text:
        return None, [[cell.strip() for cell in line.split("\t")] for line in lines]
    words = _words(_AND_SO_ON.sub("", "".join(lines)))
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
    words = _words(_AND_SO_ON.sub("", " ".join(terms)))
    return given_pairs(range(first, first + len(words)), words)


def typed_inputs(text: str) -> list[str]:
    """The numbers in `7`, `1, 2` or `F(1, 2)`."""
    return _words(text)


def _cell_faults(texts: Sequence[str], names: Sequence[str], row: int) -> Iterator[InputError]:
    for column, name in enumerate(names):
        try:
            cell_number(texts[column] if column < len(texts) else "", name, row, column)
        except InputError as fault:
            yield fault


def _words(text: str) -> list[str]:
    return [word for word in _BETWEEN.split(re.sub(r"-\s+", "-", text.translate(MINUS_SIGNS))) if word]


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
