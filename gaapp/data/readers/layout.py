"""Where a table starts and ends among titles, headers, units and footnotes."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median
from typing import Any, NamedTuple

from gaapp.data.cells import cell_text
from gaapp.data.naming import is_label_name
from gaapp.data.numerals import GAPS, is_number, is_word, to_number
from gaapp.data.table import Source
from gaapp.errors import InputError
from gaapp.phrases import counted

_MOST_ABOVE = 100  # rows that may stand above the data
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum(me)?|gesamt(summe)?|count|mean|average|avg|mittelwert|median|m(in|ax)(imum)?|variance"
    r"|sd|sem|std|st(d|andard)?\.? ?dev(iation)?)\W*",
    re.IGNORECASE,
)
COMMENT_SIGNS = ("#", "%", "//", "```")


class Record(NamedTuple):
    line: int
    cells: Sequence[Any]  # texts, and in workbooks also numbers and dates

    @property
    def texts(self) -> list[str]:
        return [cell_text(cell) for cell in self.cells]

    @property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    def fits(self, width: int) -> bool:
        return len(self.cells) == width or (len(self.cells) > width and not any(self.texts[width:]))


@dataclass(frozen=True)
class Layout:
    width: int
    header: list[str] | None = None
    header_row: int = 0
    start: int = 0  # the first record that is data


def find_layout(records: Sequence[Record], header_row: int | None, source: Source) -> Layout:
    body = _Body([record for record in records[:400] if record.line > (header_row or 0)] or records[-1:])
    top = [_uncommented(record, body.width) for record in records[: _MOST_ABOVE + (header_row or 0)]]
    if header_row:
        header = next((index for index, record in enumerate(top) if record.line == header_row), None)
        if header is None:
            cause = f"row {header_row} is empty, so it cannot be the header"
            raise InputError(cause, source.name, "Set another header row, or 0 for none", field="header_row")
    else:
        header = None if header_row == 0 else _find_header(top, body)
    if header is None:
        start = next((index for index, record in enumerate(top) if not body.is_title(record)), 0)
        if start and header_row is None and source.separator not in ("spaces", "aligned"):
            _check_no_broken_header(top[start - 1], body.width, source)
        return Layout(body.width, start=start)

    names = body.names_in(top[header])
    if names is None:
        raise _broken_header(top[header], body.width, source)
    start = header + 1
    while start < min(header + 3, len(top) - 1) and body.is_units(top[start]):
        below = top[start].texts
        if any(text and not name for name, text in zip(names, below, strict=False)) and len(top[start].filled) > 1:
            names = [text or name for name, text in zip_longest(names, below[: len(names)])]  # names under groups
        start += 1
    return Layout(len(names), names, top[header].line, start)


def find_end(records: Sequence[Record], width: int) -> int:
    """How many records are left without the totals and notes at the foot."""
    end = len(records)
    while end > max(1, len(records) - 20) and _is_footer(records[end - 1], records[max(0, end - 200) : end - 1], width):
        end -= 1
    return end


class _Body:
    """What the rows of data are like, learned from the later ones."""

    def __init__(self, records: Sequence[Record]) -> None:
        records = [record for record in records if not cell_text(record.cells[0]).startswith(COMMENT_SIGNS)] or records
        numeric = [record for record in records if any(is_number(cell_text(cell)) for cell in record.cells[:20])]
        if numeric and numeric[0] is not records[0]:  # files that were joined repeat their header
            records = [records[0], *(record for record in records if record.cells != records[0].cells)]
        lengths = Counter(len(record.cells) for record in (numeric if len(numeric) > 2 else records))
        usual = max(lengths, key=lambda length: (lengths[length], length == len(records[0].cells), length))
        rows = [record.texts for record in records if len(record.cells) == usual]
        self.width = max((index + 1 for row in rows for index, text in enumerate(row) if text), default=1)
        later = rows[len(rows) // 2 :][:40]
        self.filled = median(sum(map(bool, row)) for row in later)
        self.ordered = _runs_one_way(_steps(rows[-1]))
        self.counts = [Counter(column) for column in zip(*rows, strict=True)][: self.width]
        columns = list(zip(*later, strict=True))[: self.width]
        self.numeric = [sum(map(is_number, column)) > sum(map(is_word, column)) for column in columns]

    def names_in(self, record: Record) -> list[str] | None:
        """The record as a header, if it has the right length."""
        if record.fits(self.width):
            return record.texts[: self.width]
        first = self.counts[0]
        counts_rows = max(first.values()) == 1 and all(text.isdecimal() or is_word(text) for text in first)
        if len(record.cells) == self.width - 1 and (counts_rows or (not self.numeric[0] and all(self.numeric[1:]))):
            return ["", *record.texts]  # R gives its row names no heading, and some files their classes
        return None

    def votes(self, texts: Sequence[str]) -> list[int]:
        """For each cell that tells: 1 if it is unlike the column under it, and -1 if it is like it."""
        votes = []
        for text, numeric, counts in zip(texts, self.numeric, self.counts, strict=False):
            if text.lower() in GAPS:
                continue
            if is_label_name(text) and counts[text] <= 1 and len(text) > 1:
                votes.append(self.width)
            elif numeric:
                votes.append(1 if is_word(text) else -1)
            elif len(counts) <= (counts.total() + 2) / 2:
                votes.append(1 if counts[text] <= 1 else -1)
        return votes

    def is_heading(self, record: Record) -> bool:
        names = self.names_in(record)
        if names is None or sum(map(bool, names)) < max(self.filled / 2, min(2, self.width - 1)):
            return False
        votes = self.votes(names)
        numbered = self._counts_columns(names) or self._is_scale(names)
        return sum(votes) > 0 or numbered or not (votes or any(self.numeric))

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
        return record.fits(self.width) and len(record.filled) >= self.filled and not self.is_heading(record)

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

    def is_units(self, record: Record) -> bool:
        texts = record.texts
        under_numbers = [text for text, numeric in zip(texts, self.numeric, strict=False) if numeric and text]
        like_data = sum(vote < 0 for vote in self.votes([text if is_word(text) else "" for text in texts]))
        if like_data or any(map(is_number, under_numbers)):
            return False
        return any(map(is_word, under_numbers)) or sum(self.votes(texts)) >= self.width


def _steps(texts: Sequence[str]) -> list[float]:
    """From each number in a row to the next."""
    numbers = [to_number(text.replace(",", "."), ".") for text in texts]
    return [round(after - before, 9) for before, after in pairwise(filter(math.isfinite, numbers))]


def _runs_one_way(steps: Sequence[float]) -> bool:
    return len(steps) >= 8 and (min(steps) > 0 or max(steps) < 0)


def _find_header(top: Sequence[Record], body: _Body) -> int | None:
    """The fullest heading above the data: group names above it and units below it have fewer different cells."""
    best, most = None, 0
    for index, record in enumerate(top):
        if body.is_data(record) or (best is not None and not any(body.numeric) and most >= body.filled):
            break
        if body.is_heading(record) and (count := len(set(record.filled))) >= most:
            beneath = best is not None and record.line == top[best].line + 1 and not top[best].filled[0].endswith(":")
            if count > most or not beneath:
                best, most = index, count
    return best


def _uncommented(record: Record, width: int) -> Record:
    """numpy writes its header as a comment."""
    first, *rest = record.texts
    if first == "#" and len(rest) == width:
        return Record(record.line, rest)
    if first.startswith("# ") and 1 < len(record.cells) == width:
        return Record(record.line, [first[2:], *rest])
    return record


def _check_no_broken_header(record: Record, width: int, source: Source) -> None:
    filled = record.filled
    if len(filled) >= max(3, width - 2) and all(map(is_word, filled)) and not filled[0].startswith(COMMENT_SIGNS):
        raise _broken_header(record, width, source)


def _broken_header(record: Record, width: int, source: Source) -> InputError:
    cause = f"the header has {counted(len(record.cells), 'name')}, but the rows have {counted(width, 'cell')}"
    remedy = "Give each column one name, or set the separator or the header row"
    return InputError(cause, source.place(record.line), remedy, field="header_row")


def _is_footer(record: Record, above: Sequence[Record], width: int) -> bool:
    filled = record.filled
    words = list(filter(is_word, filled))
    if not words:
        return False
    column = record.texts.index(words[0])
    if any(other.cells[column : column + 1] == record.cells[column : column + 1] for other in above):
        return False
    if _TOTAL.fullmatch(words[0]):
        return len(words) == 1
    if record.fits(width):
        margin = min((other.texts.index(other.filled[0]) for other in above[:5] if other.filled), default=0)
        return len(filled) == 1 and width > margin + 1 and column == margin
    return words[0] == filled[0] and (len(filled) == 1 or filled[0].endswith(":"))
