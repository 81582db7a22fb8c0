"""Pairs as people type and paste them, read into a table: as 1=3 or 1 → 3, in columns, or as a sequence."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.dataset import Schema
from gaapp.data.files import read_pasted
from gaapp.data.numerals import is_word, plain_number, split_unit
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.formula.expression.numbers import MINUS_SIGNS, typed_number
from gaapp.formula.given import assign_roles, number_fault, number_terms, table_pairs
from gaapp.formula.pairs import Pairs, input_names
from gaapp.phrases import listed
from gaapp.settings.reading import ReadSettings, TableSettings

TextRows = list[list[str]]

_ARROW = re.compile(r"\|?-+>|=+>?|[→↦⇒⟶➔:]")
_TIME = re.compile(r"\d:\d\d:\d\d|[-/.]\d+[ T]\d\d?:\d\d|^\d\d?:[0-5]\d[,; ][^:]*\d$")
_BETWEEN = re.compile(r"(?:\b[a-zA-Z]\(|[\s,;()\[\]{}])+")
_INNER_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_AND_SO_ON = re.compile(r"(?:[.…?_\s,;]|\betc\b|\band so on\b)+$")
_GOES_ON = re.compile(r"(?:\.{2,}|…)\s*$")
_BETWEEN_SPARING_COMMAS = re.compile(r"(?:\b[a-zA-Z]\(|[\s;()\[\]{}]|(?<!\d),|,(?!\d))+")
_LEADING_ZERO = re.compile(r"\d(?:,0\d|\s0\d\d)")
_GROUPING_SPACE = re.compile(rf"(?<=\d)[^\S\t](?=0\d\d\b|\d{{3}}\b(?!\s*(?:{_ARROW.pattern})))")
_PUZZLE_SIGN = r"(?:\s*[+*xX×·÷#@&$~^°∘⊕⊗★☆△□○]\s*(?!10\^)|\s+[-/]\s+|(?<!\d{4})-)"
_PUZZLE = re.compile(rf"(?<![^\s,;])-?\d+(?:{_PUZZLE_SIGN}\d+)+\s*(?==|→|->)")
_SLASHED = re.compile(r"(?<![^\s,;])(\d{1,15})/(\d{1,15})(?=\s*(?:=|→|->))")
_PUZZLE_WORDS = re.compile(r"\b(?:if|and|then|so)\b", re.IGNORECASE)
_BLANK = re.compile(r"(?<=[=→>])[ ?_.…]*(?=[,;]|$)", re.MULTILINE)
_GAP = re.compile(r"(?<![^\s,;=→>])(?:\?{2,}|_+)(?![^\s,;])")
_SENTENCE = r"[^\W\d]+(?:['’, ]+[^\W\d]+)+\s*"
_OPENING_WORDS = rf"{_SENTENCE}[?:]\s*|(?:[^\W\d]{{2,}} +){{3,}}"
_ASKING = re.compile(rf"^\s*(?:{_OPENING_WORDS})(?=-?\d)|(?<=[\s,.…]){_SENTENCE}\?\s*$")
_LINK = r"\s*(?:→|->)\s*|\s+[-–—]\s+|(?<=[\d?])[-–—]"
_CHAIN = re.compile(rf"\s*-?\d+(?:\.\d+)?(?:(?:{_LINK})(?:-?\d+(?:\.\d+)?|\?|\.{{2,}}|…)){{3,}}\s*")
_WHAT_IS = re.compile(r"\bwhat(?: is|['’]s)\s+([^=?]*\d)\s*\?\s*$", re.IGNORECASE)
_THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+")


def pasted_table(text: str) -> Table:
    """The cells in any such text. The terms of a sequence make one column."""
    text = _without_puzzle_signs(_without_asking(text.translate(MINUS_SIGNS)))
    lines = [line for line in text.splitlines() if line.strip()]
    if any(map(_has_arrow, lines[1:100] or lines)):  # a sign in a title is none
        return _table(_arrowed_rows(lines))
    if len(bracketed := _INNER_BRACKETS.findall(text)) > 1 and not re.search(r"[^\W\deE]", text):
        return _table([_words(pair) for pair in bracketed])
    is_wrapped_list = all(line.rstrip().endswith(",") for line in lines[:-1]) and not text.rstrip().endswith(",")
    if len(lines) > 1 and not is_wrapped_list:
        # Among pairs, 1,3 is an input and its output rather than a decimal.
        only_commas = "," in text and "\t" not in text and ";" not in text
        return read_pasted(text, TableSettings.of(separator="comma" if only_commas else None))
    if "\t" in text:
        return _table([line.split("\t") for line in lines])
    words = _terms(" ".join(lines))
    if len(words) > 1 and all(word.count(",") == 1 and not _THOUSANDS.fullmatch(word) for word in words):
        return _table([word.split(",") for word in words])
    return _table([[word] for word in words] if len(words) > 2 else [words])


def typed_cells(texts: Sequence[str]) -> Cells:
    """Cells typed one by one, where nothing says whether a comma is the decimal mark. 1,000 is then no number."""
    cells = Cells.of(texts)
    has_comma = cells.holding({word for word in cells.words if "," in word})
    return replace(cells, numbers=np.where(has_comma, np.nan, cells.numbers))


def names_a_file(word: str) -> bool:
    return Path(word).suffix[1:].isalpha() or os.path.exists(word)  # noqa: PTH110 (Path.exists raises on a long word)


def typed_pairs(texts: Sequence[str], first: int = 1) -> Pairs:
    """Such as ["1=3", "2=5"], however a shell has cut them up. A plain list of numbers is a sequence from `first`."""
    if (bare := _without_asking(" ".join(texts))) != " ".join(texts):
        texts = [bare]
    if _ARROW.search(joined := " ".join(texts)):
        each = [_words(_ARROW.sub(" ", text)) for text in texts]  # as in "1, 3" "2, 5" 4=?
        are_rows = len(set(map(len, each))) == 1 < len(each[0]) and not all(map(_ARROW.search, texts))
        return _pairs_of(_table(each) if are_rows and _ARROW.search(texts[-1]) else pasted_table(joined))
    if _GOES_ON.search(joined):
        return typed_sequence(texts, first)
    table = _table([_words(line) for text in texts for line in text.splitlines()])
    rows, columns = len(table), len(table.columns)
    return typed_sequence(texts, first) if rows > 2 > columns or rows == 1 < 2 < columns else _pairs_of(table)


def typed_sequence(terms: Sequence[str], first: int = 1) -> Pairs:
    return _pairs_of(number_terms(_table([[term] for term in _terms(_without_asking(" ".join(terms)))]), first))


def file_pairs(
    table: Table, settings: ReadSettings, names: Sequence[str] | None = None, errors: str | None = None, first: int = 1
) -> Pairs:
    written = as_written(table)
    if written is not table and len(written.columns) > 1:
        return _pairs_of(written, names)
    return table_pairs(*assign_roles(written, settings, first, errors), names, settings.missing)


def as_written(table: Table) -> Table:
    """The table, read again if its file holds lines such as 1=3, or a sequence on one line."""
    if len(table) == 1 and len(table.columns) > 2 and not table.named:
        return _table([[cells.text(0)] for cells in table.columns])
    if not len(table) or not all(_has_arrow(cells.text(0)) for cells in table.columns):
        return table
    rows = [table.names] * table.named + [[cells.text(row) for cells in table.columns] for row in range(len(table))]
    return pasted_table("\n".join(map(" ".join, rows)))


def typed_row(text: str, schema: Schema) -> list[str]:
    """A cell for each column, from `7`, `x = 7`, `1, 2`, `F(1, 2)` or `14:30, red`."""
    text, names = re.sub(r"[^\W\d]\w*\s*=", " ", text), input_names(schema)
    for words in _words(text, _BETWEEN_SPARING_COMMAS), _words(text), re.split(r"\s*[,;]\s*", text.strip()):
        if len(words) == len(names):
            for word, column in zip(words, schema.columns, strict=True):
                if column.is_plain and typed_number(word) is None:
                    raise number_fault(word)
            return [
                str(typed_number(word)) if "," in word and typed_number(word) is not None else word for word in words
            ]
    raise InputError(f"the formula takes {'one number' if len(names) == 1 else f'a value for each of {listed(names)}'}")


def _pairs_of(table: Table, names: Sequence[str] | None = None) -> Pairs:
    """An output that is typed as ? is a question, not a pair."""
    if not len(table) or len(table.columns) < 2:
        raise InputError("these are not pairs", remedy="Write them like 1=3 2=5 3=7")
    rows = [[text for cells in table.columns if (text := cells.text(row))] for row in range(len(table))]
    if odd := next((row for row, texts in enumerate(rows) if 1 < len(texts) != len(rows[0]) > 1), None):
        cause = f"it is read as {', '.join(rows[odd])}, but pair 1 has {len(rows[0])} numbers"
        raise InputError(cause, f"pair {odd + 1}", "Write each like 1=3, or 1,2=3 for two inputs", row=odd)
    known = table.taken(np.flatnonzero(~table.columns[-1].holding({"?"})))
    pairs = table_pairs(*assign_roles(known, ReadSettings.of(label=table.names[-1]), first=None), names)
    return replace(pairs, questions=tuple(", ".join(texts[:-1]) for texts in rows if texts[-1:] == ["?"]))


def _without_asking(text: str) -> str:
    """A puzzle less its words, as in "What comes next? 2, 4, 8", and with one ? for each blank such as ___.

    Commas take the place of the links in a chain such as 2 → 4 → 8 → ?, and of the :: in 2 : 8 :: 3 : ?.
    """
    if "\t" in text:  # a spreadsheet's cells stay as they are
        return text
    text = _GAP.sub("?", text)
    if "\n" in text.strip():
        return text
    text = _ASKING.sub("", _PUZZLE_WORDS.sub("", _WHAT_IS.sub(r"\1=?", text)) if "=" in text else text)
    return re.sub(_LINK, ", ", text) if _CHAIN.fullmatch(text) else text.replace("::", ", ")


def _without_puzzle_signs(text: str) -> str:
    """In 1+4=5, 2+5=12 the sign is not what it seems, and only parts two inputs. It must stand in every pair."""
    if _slashes_are_signs(text):
        text = _SLASHED.sub(r"\1 / \2", text)
    if not 0 < len(_PUZZLE.findall(text)) == len(_ARROW.findall(text)) or re.search(r"\d{4}-\d\d?-\d", text):
        return text
    text = _BLANK.sub("?", _PUZZLE_WORDS.sub("", text))
    return _PUZZLE.sub(lambda inputs: re.sub(rf"(?<=\d){_PUZZLE_SIGN}", "; ", inputs[0]), text)


def _slashes_are_signs(text: str) -> bool:
    """Whether all inputs are like 8/2. Fractions would be in their lowest terms, or share a denominator."""
    slashed = [(int(above), int(below)) for above, below in _SLASHED.findall(text)]
    are_fractions = all(math.gcd(*each) == 1 for each in slashed) or len({below for _, below in slashed}) == 1
    return len(slashed) == len(_ARROW.findall(text)) and not are_fractions


def _words(text: str, between: re.Pattern[str] = _BETWEEN) -> list[str]:
    return [word for word in between.split(re.sub(r"-\s+", "-", text.translate(MINUS_SIGNS))) if word]


def _terms(text: str) -> list[str]:
    """Where spaces part the terms, 1,5 or 1,000 is one term and not two."""
    text = _AND_SO_ON.sub("", re.sub(r"[-−]\s+", "-", text)).strip(" ()[]{}")
    parts = re.split(r"\s*(?:,\s|;)\s*", text)
    if len(parts) == 1 or None in map(typed_number, parts):
        parts = re.split(r"(?:,?[\s;])+", text)
    is_one_term = [len(parts) > 1 and (part.count(",") == 1 or typed_number(part) is not None) for part in parts]
    return [word for part, kept in zip(parts, is_one_term, strict=True) for word in ([part] if kept else _words(part))]


def _has_arrow(line: str) -> bool:
    """Whether a line has a sign between input and output. A colon is none in a time, or among a spreadsheet's cells."""
    return bool(_ARROW.search(line.replace(":", "") if "\t" in line or _TIME.search(line) else line))


def _arrowed_rows(lines: list[str]) -> TextRows:
    """A comma or a space between digits parts two numbers, unless only 1,5 or 1 000 as one number makes pairs."""
    parted = [row for line in lines for row in _arrowed(line, _BETWEEN)]
    spared = [row for line in lines for row in _arrowed(_GROUPING_SPACE.sub("", line), _BETWEEN_SPARING_COMMAS)]
    cuts_a_number = any(map(_LEADING_ZERO.search, lines)) or any("," in row[-1] for row in spared)
    return spared if _are_complete(spared) and (cuts_a_number or not _are_complete(parted)) else parted


def _are_complete(rows: TextRows) -> bool:
    return all(len(row) == len(rows[0]) > 1 and row[-1] for row in rows)


def _arrowed(line: str, between: re.Pattern[str]) -> Iterator[list[str]]:
    """What stands before an arrow are inputs, and the one word after it is their output."""
    inputs, *others = (_words(part, between) for part in _ARROW.split(line))
    for words in others:
        yield [*inputs, *(words[:1] or [""])]
        inputs = words[1:]
    if inputs:
        yield [*inputs, ""]


def _table(rows: TextRows) -> Table:
    """The rows as a table.

    A first row of words is the header. The decimal mark is the one that the cells leave no doubt of.
    """
    rows = [row for row in rows if row]
    columns = list(zip_longest(*rows, fillvalue=""))
    named = len(rows) > 1 and all(typed_number(cell) is None and is_word(cell) for cell, *_ in columns)
    numerals = [split_unit(cell)[0] for column in columns for cell in column]
    readings = [[mark for mark in ".," if plain_number(numeral, mark)] for numeral in numerals]
    sure = {marks[0] for marks in readings if len(marks) == 1}
    cells = [
        typed_cells(column[named:])
        if len(sure) != 1 and any("," in numeral for numeral in numerals)
        else Cells.of(column[named:], max(sure, default=".")).with_unit_read()
        for column in columns
    ]
    return Table.of_columns(cells, [column[0] for column in columns] if named else None, "the pairs")
