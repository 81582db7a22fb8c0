"""Where a table's header and data start, among titles, prose and small tables."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from gaapp.data.cells import cell_text
from gaapp.data.naming import is_label_name, names_remarks
from gaapp.data.numerals import MISSING, is_number, is_word, to_number
from gaapp.data.readers.header import names_and_units, orange_kinds
from gaapp.data.replicates import agree
from gaapp.data.table import Source
from gaapp.errors import InputError
from gaapp.phrases import counted

_HEAD_ROWS = 400  # that the header and the kinds of the columns are told from
SMALL_TABLE = 30  # rows of a table that may stand above or below the data, at most
COMMENT_SIGNS = ("#", "%", "//", "```")


class Record(NamedTuple):
    line: int
    cells: Sequence[Any]  # texts, and in workbooks also numbers and dates
    height: int = 1  # in lines

    @property
    def texts(self) -> list[str]:
        return [cell_text(cell) for cell in self.cells]

    @property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    def follows(self, other: "Record") -> bool:
        """Whether no empty line stands between the other record and this."""
        return self.line == other.line + other.height

    def fits(self, width: int) -> bool:
        return len(self.cells) == width or (len(self.cells) > width and not any(self.texts[width:]))


@dataclass(frozen=True)
class Layout:
    """What the head of a table says about its body."""

    width: int
    header: list[str] | None = None
    header_row: int = 0
    start: int = 0  # the first record that is data
    units: dict[int, str] = field(default_factory=dict)
    kinds: dict[int, str] = field(default_factory=dict)  # as `Table.declared`
    open_ended: bool = False  # whether rows may leave off their last cell


def find_layout(records: Sequence[Record], header_row: int | None, source: Source) -> Layout:
    """Where the table lies: its data is the longest regular block, and its header the rows of words right above."""
    top = records[: _HEAD_ROWS + (header_row or 0)]
    body = _Body([record for record in top if record.line > (header_row or 0)] or top[-1:], source.separator == "tab")
    top = [_without_lead(record, body.width) for record in top]
    first = next((index for index, record in enumerate(top) if not body.is_title(record)), 0)
    if header_row:
        header = next((index for index, record in enumerate(top) if record.line == header_row), None)
        if header is None:
            cause = f"row {header_row} is empty, so it cannot be the header"
            raise InputError(cause, source.name, "Set another header row, or 0 for none", field="header_row")
    else:
        header = None if header_row == 0 else _find_header(top, body)
        if header is None and header_row is None and body.names_conditions(top[first]):
            header = first
        if header is not None and _stands_alone(top, header) and body.width > 1:
            return Layout(body.width, start=header + 1)
    details = next((index for index, record in enumerate(top) if not is_word(record.texts[0])), 0)
    set_off = details > (header or 0) + 1 and not top[details].follows(top[details - 1])
    if not header_row and set_off and body.numeric[0] and any(map(is_number, top[details - 1].filled)):
        return Layout(body.width, start=details)  # lines such as `Rate,100` end the top, so there is no header
    if header is None:
        if first and header_row is None and source.separator not in ("spaces", "aligned"):
            _check_no_broken_header(top[first - 1], body.width, source)
        return Layout(body.width, start=first)

    if (names := body.names_in(top[header])) is None:
        raise _broken_header(top[header], body.width, source)
    start = header + 1
    while start < min(header + 5, len(top) - 1) and body.is_subheading(top[start], names):
        start += 1
    below = [(record.texts + [""] * len(names))[: len(names)] for record in top[header + 1 : start]]
    above = top[header - 1].texts if header and top[header].follows(top[header - 1]) else []
    line, open_ended = top[header].line, len(names) > body.width
    if kinds := orange_kinds(below):
        return Layout(len(names), names, line, start, {}, kinds, open_ended)
    names, units = names_and_units(above, names, below, body.numeric, fixed=bool(header_row))
    return Layout(len(names), names, line, start, units, {}, open_ended)


class _Body:
    """What the rows of data are like, learned from the later ones."""

    def __init__(self, records: Sequence[Record], tabbed: bool) -> None:
        records = [record for record in records if not cell_text(record.cells[0]).startswith(COMMENT_SIGNS)] or records
        numeric = [record for record in records if any(is_number(cell_text(cell)) for cell in record.cells[:20])]
        if numeric and numeric[0] is not records[0]:  # files that were joined repeat their header
            records = [records[0], *(record for record in records if record.cells != records[0].cells)]
        lengths = [len(record.cells) for record in (numeric if len(numeric) > 2 else records)]
        blocks = {length: size for size, length in sorted((len(list(run)), one) for one, run in groupby(lengths))}
        counts = Counter(lengths)
        usual = max(counts, key=lambda one: (blocks[one] * counts[one], one == len(records[0].cells), one))
        self.tabbed = tabbed
        rows = [record.texts for record in records if len(record.cells) == usual]
        self.width = max((index + 1 for row in rows for index, text in enumerate(row) if text), default=1)
        self.later = later = rows[len(rows) // 2 :][:40]
        self.filled = median(sum(map(bool, row)) for row in later)
        self.ordered = _runs_one_way(_steps(rows[-1]))
        self.counts = [Counter(column) for column in zip(*rows, strict=True)][: self.width]
        columns = list(zip(*later, strict=True))[: self.width]
        self.shapes = [_shape(column[-1]) for column in columns]
        self.numeric = [sum(map(is_number, column)) > sum(map(is_word, column)) for column in columns]

    def names_in(self, record: Record) -> list[str] | None:
        """The record as a header, if it has the right length."""
        if record.fits(self.width):
            return record.texts[: self.width]
        if record.fits(self.width + 1) and (self.tabbed or names_remarks(record.texts[self.width])):
            return record.texts[: self.width + 1]  # the rows leave off a last column, where it is empty
        first = self.counts[0]
        counts_rows = max(first.values()) == 1 and all(text.isdecimal() or is_word(text) for text in first)
        if len(record.cells) == self.width - 1 and (counts_rows or (not self.numeric[0] and all(self.numeric[1:]))):
            return ["", *record.texts]  # R gives its row names no heading, and some files their classes
        return None

    def votes(self, texts: Sequence[str]) -> list[int]:
        """For each cell that tells: 1 if it is unlike the column under it, and -1 if it is like it."""
        votes = []
        for text, numeric, counts, shape in zip(texts, self.numeric, self.counts, self.shapes, strict=False):
            if text.lower() in MISSING:
                continue
            if is_label_name(text) and counts[text] <= 1 and len(text) > 1:
                votes.append(self.width)
            elif numeric:
                votes.append(1 if is_word(text) else -1)
            elif "0" in shape and _shape(text) == shape:  # such as times, dates and codes
                votes.append(-1)
            elif len(counts) <= (counts.total() + 2) / 2:
                votes.append(1 if counts[text] <= 1 else -1)
        return votes

    def is_heading(self, record: Record) -> bool:
        names = self.names_in(record)
        if names is None:
            return False
        is_sparse = sum(map(bool, names)) < max(self.filled / 2, min(2, self.width - 1))
        if is_sparse and not (all(self.numeric) and self._spans_repeats(names)):
            return False
        votes = self.votes(names)
        numbered = self._counts_columns(names) or self._is_scale(names)
        return sum(votes) > 0 or numbered or not (votes or any(self.numeric))

    def names_conditions(self, record: Record) -> bool:
        """Whether it is like `conc,25,37,42`: a word, and then whole numbers in order over columns of fractions."""
        first, *others = record.texts[: self.width]
        if not (record.fits(self.width) and all(self.numeric) and is_word(first) and self.counts[0][first] <= 1):
            return False
        steps, cells = _steps(others), [text for row in self.later for text in row[1 : self.width] if text]
        is_unlike = all(map(str.isdecimal, others)) and 2 * sum(map(str.isdecimal, cells)) < len(cells)
        return bool(is_unlike and first[0].isalpha() and steps and (min(steps) > 0 or max(steps) < 0))

    def _spans_repeats(self, names: Sequence[str]) -> bool:
        """Whether a first name is followed by titles that each span as many columns, as over replicates.

        A lone title may as well be a detail, as in `Operator,Ann,,,`, so the columns under it must agree.
        """
        starts = [place for place, name in enumerate(names) if name]
        spans = {after - before for before, after in pairwise([*starts[1:], len(names)])}
        if starts[:2] != [0, 1] or len(spans) != 1 or names[0].endswith(":"):
            return False
        cells = np.array([_numbers(row[1 : self.width]) for row in self.later])
        return len(starts) > 2 or agree(cells[np.isfinite(cells).all(axis=1)])

    def _is_scale(self, names: list[str]) -> bool:
        """Years or wavelengths head columns too, in step and beside a name that is found nowhere below it."""
        steps = _steps(names)
        in_step = (len(steps) > 1 and len(set(steps)) == 1 and steps[0]) or (_runs_one_way(steps) and not self.ordered)
        votes = self.votes([text if is_word(text) else "" for text in names])
        known = any(counts[text] > 1 for text, counts in zip(names, self.counts, strict=False))
        return bool(in_step and votes and not known)

    def _counts_columns(self, names: list[str]) -> bool:
        """pandas heads unnamed columns 0, 1, 2, …"""
        numbers = [name for name in names if is_number(name)]
        fractions = any("." in text for counts in self.counts for text in counts)
        return numbers == list(map(str, range(len(numbers)))) and len(numbers) >= (3 if fractions else 5)

    def is_data(self, record: Record) -> bool:
        worded = any(numeric and is_word(text) for text, numeric in zip(record.texts, self.numeric, strict=False))
        return record.fits(self.width) and len(record.filled) >= self.filled and not (worded or self.is_heading(record))

    def is_title(self, record: Record) -> bool:
        filled = record.filled
        if not filled or filled[0].startswith(COMMENT_SIGNS):
            return not record.fits(self.width) or sum(self.votes(record.texts)) >= 0
        if 2 * len(record.cells) < self.width and self._has_new_word(filled):  # such as counts and names of classes
            return True
        odd = not record.fits(self.width) or len(filled) <= min(2, self.filled / 2)
        return odd and is_word(filled[0]) and self.counts[0][filled[0]] <= record.fits(self.width)

    def _has_new_word(self, texts: Sequence[str]) -> bool:
        return any(is_word(text) and not any(text in counts for counts in self.counts) for text in texts)

    def is_subheading(self, record: Record, names: Sequence[str]) -> bool:
        """Whether a row under the names still belongs to the header, as units or descriptions do."""
        texts = ["" if text == name else text for text, name in zip(record.texts, names, strict=False)]
        under_numbers = [text for text, numeric in zip(texts, self.numeric, strict=False) if numeric and text]
        like_data = sum(vote < 0 for vote in self.votes([text if is_word(text) else "" for text in texts]))
        if like_data or any(map(is_number, under_numbers)):
            return False
        return any(map(is_word, under_numbers)) or sum(self.votes(texts)) >= self.width or set(record.filled) == {"-"}


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _numbers(texts: Sequence[str]) -> list[float]:
    return [to_number(text.replace(",", "."), ".") for text in texts]


def _steps(texts: Sequence[str]) -> list[float]:
    """From each number in a row to the next."""
    return [round(after - before, 9) for before, after in pairwise(filter(math.isfinite, _numbers(texts)))]


def _runs_one_way(steps: Sequence[float]) -> bool:
    return len(steps) >= 8 and (min(steps) > 0 or max(steps) < 0)


def _find_header(top: Sequence[Record], body: _Body) -> int | None:
    """The header of the longest block of data: the first of the fullest headings that stand together above it."""
    best: int | None = None
    rows: Counter[int | None] = Counter({None: 0})  # under each header
    most, seen, after = 0.0, set(), ""
    for index, record in enumerate(top):
        if rows[best] > SMALL_TABLE or (not any(body.numeric) and (most >= body.filled or rows[best])):
            break
        kind = "data" if body.is_data(record) else "heading" if body.is_heading(record) else ""
        after = after if index and record.follows(top[index - 1]) else ""
        rows[best] += kind == "data"
        if kind == "heading" and tuple(record.filled) not in seen and after != "data":
            first = record.filled[0]
            is_aside = first.endswith(":") or (body.width == 1 and first.startswith(COMMENT_SIGNS))
            count = len(set(record.filled)) - is_aside / 2  # such as `Date:`, which begins a detail of the export
            if count > most or (count == most and after != "heading"):
                best, most = index, count
        if kind == "heading":
            seen.add(tuple(record.filled))
        after = kind
    return max([best, *rows], key=lambda header: (rows[header], header == best))


def _stands_alone(top: Sequence[Record], index: int) -> bool:
    """Whether a row is a lone first cell with an empty line and then numbers under it, as a title is."""
    row, *below = top[index : index + 2]
    is_lone = row.filled == row.texts[:1]
    return is_lone and any(not one.follows(row) and all(map(is_number, one.filled)) for one in below)


def _without_lead(record: Record, width: int) -> Record:
    """A header without what some programs write before it, such as `#` or `Data:`."""
    first, *rest = record.texts
    if (first == "#" or first.endswith(":")) and len(rest) == width and all(map(is_word, rest)):
        return record._replace(cells=rest)
    if first.startswith("# ") and 1 < len(record.cells) == width:
        return record._replace(cells=[first[2:], *rest])
    return record


def _check_no_broken_header(record: Record, width: int, source: Source) -> None:
    filled = record.filled
    if len(filled) >= max(3, width - 2) and all(map(is_word, filled)) and not filled[0].startswith(COMMENT_SIGNS):
        raise _broken_header(record, width, source)


def _broken_header(record: Record, width: int, source: Source) -> InputError:
    cause = f"the header has {counted(len(record.cells), 'name')}, but the rows have {counted(width, 'cell')}"
    remedy = "Give each column one name, or set the separator or the header row"
    return InputError(cause, source.place(record.line), remedy, field="header_row")
