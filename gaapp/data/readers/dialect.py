"""How the lines of a text table divide into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from gaapp.data.numerals import is_number, tidy
from gaapp.data.readers.layout import Record
from gaapp.data.table import Source
from gaapp.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

_CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_CANDIDATES = (*_CHARACTERS, "spaces", "aligned")  # the first wins a tie
_UNDIVIDED = re.compile(r"""[,;|\t]|\d +[-+.]?\d|^["']|["']$""")
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')


@dataclass(frozen=True)
class Dialect:
    separator: str  # a name, or the character itself
    quote: str = '"'
    padded: bool = False  # whether blanks follow the separator

    @property
    def character(self) -> str | None:
        """None where any run of blanks separates."""
        return None if self.separator in ("spaces", "aligned") else _CHARACTERS.get(self.separator, self.separator)

    def records(self, text: str, first_line: int, source: Source) -> Iterator[Record]:
        """The rows that hold anything."""
        lines = text.split("\n")
        rows = (
            self._split_quoted(lines, first_line, source) if self.character else self._split_blanks(lines, first_line)
        )
        return (record for record in rows if tidy("".join(record.cells)))

    def _split_blanks(self, lines: list[str], first_line: int) -> Iterator[Record]:
        for number, line in enumerate(lines, first_line):
            if self.separator == "spaces" and self.quote not in line:
                yield Record(number, line.split())
            else:
                yield Record(number, [quoted or bare for quoted, bare in self._cell_pattern.findall(line)])

    @cached_property
    def _cell_pattern(self) -> re.Pattern[str]:
        bare = r"\S+" if self.separator == "spaces" else r"\S+(?: \S+)*"
        return re.compile(rf"{self.quote}([^{self.quote}]*){self.quote}(?!\S)|({bare})")

    def _split_quoted(self, lines: list[str], first_line: int, source: Source) -> Iterator[Record]:
        reader, done = self._reader(lines), 0
        try:
            for cells in reader:
                if reader.line_num > done + 1:  # a line break in a cell, or a stray quote that swallows rows?
                    list(self._reader(lines[done : reader.line_num], strict=True))
                yield Record(first_line + done, cells)
                done = reader.line_num
        except csv.Error:
            cause = f"a cell opens with the quote {self.quote} and is not closed"
            raise InputError(cause, source.place(first_line + done), "Close the quote, or remove it") from None

    def _reader(self, lines: list[str], strict: bool = False) -> "Reader":
        whole_lines = (f"{line}\n" for line in lines)
        delimiter = self.character or " "
        return csv.reader(whole_lines, delimiter=delimiter, quotechar=self.quote, skipinitialspace=True, strict=strict)


def find_dialect(head: str, separator: str | None) -> Dialect:
    """The separator that gives the most even rows and the cleanest cells."""
    single, double = (len(re.findall(rf"(?m)(?:^|[,;|\s]){q}[^{q}\n]*{q}(?=$|[,;|\s])", head)) for q in "'\"")
    quote = "'" if single > max(double, head.count("\n") / 4) else '"'
    if not separator and (hint := EXCEL_HINT.match(head)):
        separator = {character: name for name, character in _CHARACTERS.items()}.get(hint[1], hint[1])
    candidates = [Dialect(name, quote) for name in ([separator] if separator else _CANDIDATES)]
    dialect = max(candidates, key=lambda dialect: _merit(dialect, head))
    return replace(dialect, padded=f"{dialect.character} " in head.partition("\n")[2])


def _merit(dialect: Dialect, head: str) -> float:
    rows = []
    try:
        for record in dialect.records(head, 1, Source("")):
            rows.append(record.cells)
    except InputError:
        pass  # judge by the rows so far; reading will point at the fault
    rows = [row for row in rows if not row[0].startswith(("#", "%"))] or rows or [[""]]
    widths = Counter(len(row) for row in rows)
    width = max(widths, key=lambda width: (widths[width] * (1 if width > 1 else 0.3), width))
    cells = [cell.strip() for row in [row for row in rows if len(row) == width][-8:] for cell in row[:50]]
    clean = sum(is_number(cell) or not _UNDIVIDED.search(cell) for cell in cells) / len(cells)
    evenness = widths[width] / len(rows)
    if width == 1:
        return 0.4 * evenness * clean
    # Blanks also stand inside cells, so they must fit better than a real separator to win.
    return evenness * (1 + clean) / 2 * (1 if dialect.character or "\t\t" in head else 0.9)
