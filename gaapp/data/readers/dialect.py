"""How the lines of a text table divide into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, tee

from gaapp.caching import cached_property
from gaapp.data.numerals import is_number, tidy
from gaapp.data.readers.layout import Record
from gaapp.data.table import Source
from gaapp.errors import InputError

_CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_CANDIDATES = (*_CHARACTERS, "spaces", "aligned")  # the first wins a tie
_UNDIVIDED = re.compile(r"""[,;|\t]|\d +[-+.]?\d|^["']|["']$""")
_TIME_AFTER_DATE = re.compile(r" \d\d?:\d\d[\d:.]*(?: [-+]\d\d:?\d\d)?")  # its blanks divide nothing
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')


@dataclass(frozen=True)
class Dialect:
    """How a line of text divides into cells."""

    separator: str  # a name, or the character itself
    quote: str = '"'

    @property
    def character(self) -> str | None:
        """None where any run of blanks separates."""
        return None if self.separator in ("spaces", "aligned") else _CHARACTERS.get(self.separator, self.separator)

    def records(self, lines: Iterable[str], source: Source) -> Iterator[Record]:
        """The rows that hold anything."""
        if self.character:
            rows = self._split_quoted(lines, source)
        else:
            rows = (Record(number, self._split_blanks(line)) for number, line in enumerate(lines, 1))
        return (record for record in rows if tidy("".join(record.cells)))

    def _split_blanks(self, line: str) -> list[str]:
        if self.separator == "spaces" and self.quote not in line:
            return line.split()
        return [quoted or bare for quoted, bare in self._cell_pattern.findall(line)]

    @cached_property
    def _cell_pattern(self) -> re.Pattern[str]:
        bare = r"\S+" if self.separator == "spaces" else r"\S+(?: \S+)*"
        return re.compile(rf"{self.quote}([^{self.quote}]*){self.quote}(?!\S)|({bare})")

    def _split_quoted(self, lines: Iterable[str], source: Source) -> Iterator[Record]:
        split = partial(csv.reader, delimiter=self.character or " ", quotechar=self.quote, skipinitialspace=True)
        ahead, behind = tee(lines)
        reader, line = split(ahead), 1
        try:
            for cells in reader:
                own = list(islice(behind, reader.line_num + 1 - line))
                if len(own) > 1:  # a line break in a cell, or a stray quote that swallows rows?
                    list(split(own, strict=True))
                yield Record(line, cells, len(own))
                line += len(own)
        except csv.Error as error:
            cause, remedy = (
                f"a cell opens with the quote {self.quote} and is not closed",
                "Close the quote, or remove it",
            )
            limit = f"the limit of {csv.field_size_limit():,} characters"
            if "limit" in str(error) and reader.line_num == line:
                cause, remedy = f"a cell is longer than {limit}", "Shorten it, remove its column, or set the separator"
            elif "limit" in str(error):
                cause, remedy = f"{cause} within {limit}", "Close the quote, remove it, or shorten the cell"
            raise InputError(cause, source.place(line), remedy) from None


def find_dialect(head: str, separator: str | None) -> Dialect:
    """The separator that gives the most even rows and the cleanest cells."""
    single, double = (len(re.findall(rf"(?m)(?:^|[,;|\s]){q}[^{q}\n]*{q}(?=$|[,;|\s])", head)) for q in "'\"")
    quote = "'" if single > max(double, head.count("\n") / 4) else '"'
    if not separator and (hint := EXCEL_HINT.match(head)):
        separator = {character: name for name, character in _CHARACTERS.items()}.get(hint[1], hint[1])
    candidates = [Dialect(name, quote) for name in ([separator] if separator else _CANDIDATES)]
    return max(candidates, key=lambda dialect: _merit(dialect, head))


def _merit(dialect: Dialect, head: str) -> float:
    rows = []
    with suppress(InputError):  # judge by the rows so far; reading will point at the fault
        for record in dialect.records(head.split("\n"), Source("")):
            rows.append(record.cells)
    rows = [row for row in rows if not row[0].startswith(("#", "%"))] or rows or [[""]]
    widths = Counter(len(row) for row in rows)
    width = max(widths, key=lambda width: (widths[width] * (1 if width > 1 else 0.3), width))
    cells = [cell.strip() for row in [row for row in rows if len(row) == width][-8:] for cell in row[:50]]
    clean = sum(is_number(cell) or not _UNDIVIDED.search(_TIME_AFTER_DATE.sub("", cell)) for cell in cells) / len(cells)
    evenness = widths[width] / len(rows)
    if width == 1:
        return 0.4 * evenness * clean
    if not dialect.character and widths[width] == 1 < len(rows):
        return 0  # a heading such as `mass (kg)` over a lone cell
    if not dialect.character and len(rows[0]) != width and _has_even_tabs(head):
        return 0  # the tabs divide the header as they do the rows, and the blanks do not
    # Blanks also stand inside cells, so they must fit better than a real separator to win.
    return evenness * (1 + clean) / 2 * (1 if dialect.character or "\t\t" in head else 0.9)


def _has_even_tabs(head: str) -> bool:
    counts = {line.count("\t") for line in head.split("\n") if line.strip()}
    return len(counts) == 1 and 0 not in counts
