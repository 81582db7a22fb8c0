"""One column of a table."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, compress
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gaapp.caching import cached_property
from gaapp.data.numerals import (
    BELOW,
    MISSING_AMONG_NUMBERS,
    plain_number,
    split_unit,
    tidy,
    to_number,
    to_numbers,
    to_text,
)

MOST_ROWS_AS_TYPED = 10_000  # in a longer column, the floats alone show how many digits were given
_UNTYPED = -1


class Percentage(NamedTuple):
    """A workbook's cell that is shown as so many percent."""

    shown: float


@dataclass(frozen=True, eq=False)
class Cells:
    """Every cell's number, and the text of those that have no number or whose spelling is worth keeping."""

    numbers: np.ndarray  # float64; NaN for a missing value or a word
    words: tuple[str, ...] = ()  # one may stand here twice
    codes: np.ndarray | None = None  # each cell's index into `words`, or -1 where the number says it all
    decimal: str = "."
    unit: str = ""  # typed beside the numbers, or under the column's name

    @classmethod
    def of(cls, values: Iterable[Any], decimal: str = ".") -> "Cells":
        """From texts, or from a mix of texts and Python values."""
        seen: dict[Any, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in values], np.int32)
        return cls.of_distinct(seen, codes, decimal)

    @classmethod
    def of_distinct(cls, distinct: Iterable[Any], codes: np.ndarray, decimal: str = ".") -> "Cells":
        words = tuple([tidy(value) if type(value) is str else cell_text(value, decimal) for value in distinct])
        return cls(to_numbers(words, decimal)[codes], words, codes.astype(np.int32, copy=False), decimal)

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """The parts one after another, read as the first is."""
        starts = np.cumsum([0, *(len(part.words) for part in parts)], dtype=np.int32)
        codes = (
            part._for_each_cell(np.arange(len(part.words), dtype=np.int32) + start, _UNTYPED)
            for part, start in zip(parts, starts, strict=False)
        )
        return replace(
            parts[0],
            numbers=np.concatenate([part.numbers for part in parts]),
            words=tuple(chain.from_iterable(part.words for part in parts)),
            codes=np.concatenate(list(codes)) if starts[-1] else None,
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def text(self, row: int) -> str:
        if self.codes is None or self.codes[row] == _UNTYPED:
            return to_text(self.numbers[row], self.decimal)
        return self.words[self.codes[row]]

    @cached_property
    def all_finite(self) -> bool:
        return bool(np.isfinite(self.numbers).all())

    def known_numbers(self) -> np.ndarray:
        return self.numbers if self.all_finite else self.numbers[~np.isnan(self.numbers)]

    @property
    def filled(self) -> int:
        """How many cells are not missing."""
        return len(self.known_numbers()) + len(self.worded)

    @property
    def empty(self) -> np.ndarray:
        """For each cell, whether nothing was typed in it."""
        return np.isnan(self.numbers) & self._for_each_cell(np.array([not word for word in self.words], bool), True)

    def holding(self, words: Collection[str]) -> np.ndarray:
        """For each cell, whether it was typed as one of these."""
        return self._for_each_cell(np.fromiter(map(words.__contains__, self.words), bool, len(self.words)), False)

    def exact(self) -> list[int | Decimal | float | None]:
        """Whole numbers unrounded, others with the digits that were typed, and None for a missing value or a word."""
        return [self._exact(row) for row in range(len(self))]

    def _exact(self, row: int) -> int | Decimal | float | None:
        number = float(self.numbers[row])
        if math.isnan(number):
            return None
        plain = plain_number(split_unit(self.text(row))[0], self.decimal)
        if plain is None or (self.codes is None or self.codes[row] == _UNTYPED):
            return int(number) if number.is_integer() and abs(number) <= 2**53 else number
        return int(Decimal(plain)) if plain.lstrip("+-").isdigit() else Decimal(plain)

    @property
    def long_integers(self) -> np.ndarray | None:
        """The cells as Python's numbers, where floats would round a whole number among them."""
        if self.codes is None or not (abs(self.numbers) >= 2**53).any():
            return None
        exact = [float(number) if isinstance(number, Decimal) else number for number in self.exact()]
        return np.array(
            [int(one) if one is not None and abs(one) < 2**53 and one % 1 == 0 else one for one in exact], object
        )

    @cached_property
    def worded(self) -> np.ndarray:
        """The rows whose cell is neither a number nor missing."""
        if self.codes is None:
            return np.zeros(0, np.intp)
        rows = np.flatnonzero(np.isnan(self.numbers) & (self.codes != _UNTYPED))
        filled = np.bincount(self.codes[rows], minlength=len(self.words)) > 0
        filled[filled] = [word.lower() not in MISSING_AMONG_NUMBERS for word in compress(self.words, filled.tolist())]
        return rows[filled[self.codes[rows]]]

    @cached_property
    def distinct(self) -> tuple[tuple[str, ...], np.ndarray]:
        """The texts that occur, and each cell's index among them."""
        codes = np.full(len(self), _UNTYPED, np.int32) if self.codes is None else self.codes.copy()
        untyped = codes == _UNTYPED
        numbers, places = np.unique(self.numbers[untyped], return_inverse=True)
        codes[untyped] = len(self.words) + places
        texts = [*self.words, *(to_text(number, self.decimal) for number in numbers.tolist())]
        used = np.flatnonzero(np.bincount(codes))
        seen: dict[str, int] = {}
        renumbered = np.zeros(len(texts), np.int32)
        renumbered[used] = [seen.setdefault(texts[code], len(seen)) for code in used.tolist()]
        return tuple(seen), renumbered[codes]

    def taken(self, rows: np.ndarray) -> "Cells":
        return replace(self, numbers=self.numbers[rows], codes=None if self.codes is None else self.codes[rows])

    def with_texts(self, rows: np.ndarray, texts: Sequence[str]) -> "Cells":
        """A copy with one text for each of `rows`, or the same text for all of them."""
        return self.with_cells(rows, Cells.of(texts, self.decimal).in_unit(self.unit))

    def with_cells(self, rows: np.ndarray, cells: "Cells") -> "Cells":
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(cells))
        return Cells.joined([self, cells]).taken(order)

    def blanked(self, missing: Collection[str]) -> "Cells":
        """With the cells emptied that hold one of these words or numbers."""
        if not missing:
            return self
        hits = self.holding(missing) | np.isin(self.numbers, [to_number(word, self.decimal) for word in missing])
        return self.with_texts(np.flatnonzero(hits), [""]) if hits.any() else self

    def with_unit_read(self, unit: str = "") -> "Cells":
        """The cells as numbers, where most are like `12 kg` with one unit, or `<0.5` stands among numbers.

        `unit` is the one to assume where the cells name none.
        """
        if not len(self.worded):
            return replace(self, unit=unit) if unit else self
        texts = [self.text(row) for row in self.worded[:200].tolist()]
        units = Counter(split_unit(text.lstrip(BELOW))[1] for text in texts)
        own, count = units.most_common(1)[0]
        if own and count > 0.8 * len(texts) and 2 * len(self.worded) > len(self.known_numbers()):
            return self.in_unit(own).with_limits_read(among_numbers=True)
        cells = self.with_limits_read(among_numbers=True)
        return replace(cells, unit=unit) if len(cells.known_numbers()) else cells

    def in_unit(self, unit: str) -> "Cells":
        """With the cells read as numbers that end in this unit."""
        return replace(self._with_words_read(self.words, unit, 1), unit=unit) if unit else self

    def with_limits_read(self, among_numbers: bool = False) -> "Cells":
        """With `<0.5` read as half that limit. If `among_numbers`, only where that leaves no word and joins others."""
        if not self._limits or (among_numbers and not len(self.known_numbers())):
            return self
        cells = self._with_words_read([word.lstrip(BELOW) for word in self.words], self.unit, 0.5)
        return self if among_numbers and len(cells.worded) > len(cells) / 20 else cells

    def notes(self, name: str) -> Iterator[str]:
        """What was assumed in reading the cells as numbers."""
        if self.unit:
            yield f"Column {name!r} is read as numbers in {self.unit}."
        if self._limits and (rows := np.flatnonzero(self.holding(self._limits) & ~np.isnan(self.numbers))).size:
            first = self.text(rows[0])
            yield f"In column {name!r}, a cell such as {first} is read as half that limit ({len(rows):,} in all)."

    @cached_property
    def _limits(self) -> set[str]:
        return {word for word in self.words if word.startswith(("<", "≤"))}

    def _with_words_read(self, texts: Sequence[str], unit: str, factor: float) -> "Cells":
        """With a number for each cell that has none, where the text that stands for its word is one, in `unit`."""
        parts = map(split_unit, texts)
        numbers = np.array(
            [to_number(digits, self.decimal) if own in (unit, "") else math.nan for digits, own in parts]
        )
        read = self._for_each_cell(factor * numbers, math.nan)
        return replace(self, numbers=np.where(np.isnan(self.numbers), read, self.numbers))

    def _for_each_cell(self, for_each_word: np.ndarray, otherwise: float) -> np.ndarray:
        table = np.append(for_each_word, np.array(otherwise, for_each_word.dtype))
        return table.repeat(len(self)) if self.codes is None else table[self.codes]


def cell_text(value: Any, decimal: str = ".") -> str:
    """A cell as text, whether it was typed or is a value from a workbook or a data frame."""
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, Percentage):
        return f"{to_text(value.shown, decimal)}%"
    if isinstance(value, Real | Decimal) and not isinstance(value, bool | int | np.integer):
        return to_text(float(value), decimal)
    return "" if value is None else str(value)
