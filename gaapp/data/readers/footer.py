"""Where a table ends, above totals, notes and small tables."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile
from typing import Any

import numpy as np

from gaapp.data.numerals import is_number, is_word, plain_number, split_unit, to_numbers
from gaapp.data.readers.layout import SMALL_TABLE, Record

FOOTER_ROWS = 200  # that a footer is told from
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum(me)?|gesamt(summe)?|count|mean|average|avg|mittelwert|median|m(in|ax)(imum)?|variance"
    r"|sd|sem|std|st(d|andard)?\.? ?dev(iation)?)\W*",
    re.IGNORECASE,
)
_ALSO_NAMES = ("min", "max", "sd", "std", "sem")  # of people, states and samples
_MOST_LINES = 20  # of totals and notes


def find_end(records: Sequence[Record], width: int, headings: Sequence[Sequence[Any]]) -> int:
    """How many records are left without the totals, notes and small tables at the foot."""
    end = len(records)
    for start in range(max(end // 2 + 1, end - SMALL_TABLE), end):
        first, before = records[start], records[start - 1]
        if not first.follows(before) and is_number(before.texts[0]):
            is_heading = len(first.filled) > 1 and all(map(is_word, first.filled))
            is_list = all(is_word(record.texts[0]) for record in records[start : start + 2]) and start < end - 1
            if (is_heading or is_list) and not any(one.cells in headings for one in records[start:]):
                end = start
                break
    while end > max(1, len(records) - _MOST_LINES) and _is_footer(
        records[end - 1], records[max(0, end - FOOTER_ROWS) : end - 1], width
    ):
        end -= 1
    return end


def _is_footer(record: Record, above: Sequence[Record], width: int) -> bool:
    filled = record.filled
    words = list(filter(is_word, filled))
    if not words:
        return False
    if filled == ["```"]:  # the end of a table that was copied from Markdown
        return True
    column = record.texts.index(words[0])
    if any(other.cells[column : column + 1] == record.cells[column : column + 1] for other in above):
        return False
    if _TOTAL.fullmatch(words[0]):
        return len(words) == 1 and not (record.fits(width) and _is_a_namesake(record, above, column))
    if record.fits(width):
        margin = min((other.texts.index(other.filled[0]) for other in above[:5] if other.filled), default=0)
        return len(filled) == 1 and column == margin and any(len(other.filled) > 1 for other in above[:5])
    return words[0] == filled[0] and (len(filled) == 1 or ": " in f"{filled[0]} ")


def _is_a_namesake(record: Record, above: Sequence[Record], column: int) -> bool:
    """Whether a row such as `Max` or `SD` is one more among named rows, whose numbers are not what that word says."""
    word, rows = record.texts[column].lower(), [one.texts for one in above if len(one.cells) >= len(record.cells)]
    if word not in _ALSO_NAMES or len(rows) < 2 or (above[-1].follows(above[-2]) and not record.follows(above[-1])):
        return False
    totals = takewhile(_TOTAL.fullmatch, (row[column] for row in reversed(rows)))
    if any(total.lower() not in _ALSO_NAMES for total in totals):
        return False
    rows = [row for row in rows if not _TOTAL.fullmatch(row[column])]
    if 2 * sum(is_word(row[column]) for row in rows) <= len(rows):
        return False
    sees_all = len(above) < FOOTER_ROWS - _MOST_LINES
    cells = [(text, [row[place] for row in rows]) for place, text in enumerate(record.texts) if is_number(text)]
    return not all(any(_may_be(word, text, others, mark, sees_all) for mark in ".,") for text, others in cells)


@np.errstate(all="ignore")
def _may_be(statistic: str, text: str, others: Sequence[str], decimal: str, sees_all: bool) -> bool:
    """Whether a number, but for its rounding, may be that statistic of a column of which these are all or some."""
    typed = plain_number(split_unit(text)[0], decimal)
    numbers = to_numbers([split_unit(other)[0] for other in others], decimal)
    if typed is None or not np.isfinite(value := float(typed)) or len(numbers := numbers[np.isfinite(numbers)]) < 2:
        return False
    slack = float(f"0.51e{Decimal(typed).as_tuple().exponent}") + 1e-9 * abs(value)
    if statistic in ("min", "max"):
        beyond = value - numbers.max() if statistic == "max" else numbers.min() - value
        return bool(-slack <= beyond and (beyond <= slack or not sees_all))
    deviations = np.array([numbers.std(), numbers.std(ddof=1)]) / (np.sqrt(len(numbers)) if statistic == "sem" else 1)
    return bool((abs(deviations - value) <= slack + 0.01 * value).any() or not sees_all)
