"""Where a table ends, above totals, notes and small tables."""

import re
from collections.abc import Sequence
from typing import Any

from gaapp.data.numerals import is_number, is_word
from gaapp.data.readers.layout import SMALL_TABLE, Record

FOOTER_ROWS = 200  # that a footer is told from
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum(me)?|gesamt(summe)?|count|mean|average|avg|mittelwert|median|m(in|ax)(imum)?|variance"
    r"|sd|sem|std|st(d|andard)?\.? ?dev(iation)?)\W*",
    re.IGNORECASE,
)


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
    while end > max(1, len(records) - 20) and _is_footer(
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
        return len(words) == 1
    if record.fits(width):
        margin = min((other.texts.index(other.filled[0]) for other in above[:5] if other.filled), default=0)
        return len(filled) == 1 and column == margin and any(len(other.filled) > 1 for other in above[:5])
    return words[0] == filled[0] and (len(filled) == 1 or ": " in f"{filled[0]} ")
