"""What a column holds, and whether a network can learn from it."""

import re

import numpy as np

from gaapp.data.categories import options_in
from gaapp.data.cells import Cells
from gaapp.data.limits import LIMITS
from gaapp.data.naming import names_counter, names_identifier, names_remarks, names_subject, names_time
from gaapp.data.numerals import MISSING, is_number
from gaapp.data.table import Role, Table, Use

_SAMPLE = 20_000
MANY_VALUES = 10  # a column with fewer is a scale, a count or a category
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIMESTAMP = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?!\d)|\d{{4}}-\d\d$|(?:.*[ T])?\d\d?:\d\d(?!\d)"
    rf"|\d\d?\.?[- ]{_MONTH}[- ]\d\d|{_MONTH} (?:\d\d?,? )?\d{{4}}",
    re.IGNORECASE,
)


def natural_role(table: Table, index: int) -> Role:
    """What a column is for, unless it is the label."""
    cells, name = table.columns[index], table.names[index]
    declared = table.declared.get(name)
    if name in table.fixed_roles:
        return table.fixed_roles[name]
    numbers = cells.known_numbers()
    if not cells.filled:
        return Role(Use.IGNORED, "empty")
    if declared == "aside":
        return Role(Use.IGNORED, "set aside by the file")
    if declared == "time":
        return Role(Use.IGNORED, "timestamp")
    if declared == "category" or (declared != "number" and _holds_words(cells, numbers)):
        use, reason = Use.CATEGORY, _why_no_categories(cells, name, declared)
    else:
        use, reason = Use.NUMBER, _why_no_numbers(numbers, table, index)
    return Role(Use.IGNORED, reason) if reason else Role(use)


def is_whole(numbers: np.ndarray) -> bool:
    return all(np.array_equal(part, np.trunc(part)) for part in (numbers[:100], numbers))


def _holds_words(cells: Cells, numbers: np.ndarray) -> bool:
    """Whether a column is of words: `2, 3, 4, more` is, but a few words among numbers are strays."""
    words = len(cells.worded)
    if not words:
        return False
    if sum(is_number(cells.text(row)) for row in cells.worded[:20].tolist()) > min(words, 20) / 2 and len(numbers):
        return False  # numbers with another unit or decimal mark
    if words > len(numbers):
        return True
    if words < max(3, 0.05 * len(cells)) or not is_whole(numbers):
        return False
    return len(np.unique(numbers)) <= 6 or len(cells.taken(cells.worded).distinct[0]) > 20


def _why_no_categories(cells: Cells, name: str, declared: str | None) -> str:
    """Why a column of words is left out, or nothing."""
    if len(cells) > 2 * _SAMPLE:  # a part is enough to show that there are too many, and far quicker
        part = cells.taken(np.arange(_SAMPLE) * (len(cells) // _SAMPLE))
        cells = part if len(part.distinct[0]) > 2 * LIMITS["categories"] else cells
    words, codes = cells.distinct
    present = np.array([word.lower() not in MISSING for word in words])
    kinds, filled = int(present.sum()), int(present[codes].sum())
    sample = [word for word in words[:50] if word.lower() not in MISSING]
    if declared != "category" and sum(bool(_TIMESTAMP.match(word)) for word in sample) > 0.8 * len(sample):
        return "timestamp"
    if declared == "index" and kinds == len(cells):
        return "row name"
    if declared != "category" and options_in(cells):
        return ""
    spaces = sum(word.count(" ") for word in sample) / max(1, len(sample))
    seldom_filled = 2 * filled < len(cells)
    is_prose = spaces >= 3 and kinds > filled / (4 if seldom_filled else 2)  # the answers of a scale repeat more
    if declared != "category" and (is_prose or (names_remarks(name) and (seldom_filled or spaces or kinds == 1))):
        return "free text"
    numbered = all(any(map(str.isdigit, word)) for word in sample)  # `Maths` is a subject too
    if names_subject(name) and kinds >= (MANY_VALUES / 2 if numbered else 2 * MANY_VALUES):
        return "identifier"
    seldom_repeated = kinds > max(20, filled / 2) or (kinds == filled >= 6)
    if seldom_repeated or (names_identifier(name) and kinds > min(20, filled / 2)):
        return "identifier"
    return f"more than {LIMITS['categories']:,} categories" if kinds > LIMITS["categories"] else ""


def _why_no_numbers(numbers: np.ndarray, table: Table, index: int) -> str:
    """Why a column of numbers is left out, or nothing."""
    name, count = table.names[index], len(numbers)
    if count < 2:
        return ""
    if names_time(name) and (numbers.min() > 1e9 or ("date" in name.lower() and numbers.min() > 20_000)):
        return "timestamp"
    if not is_whole(numbers):
        return ""
    is_index = table.declared.get(name) == "index"
    by_name = is_index or names_identifier(name) or names_counter(name)
    # Many a small table has a real input that runs 1, 2, 3, so it takes more to leave out one without such a name.
    telling = by_name or (count >= 10 and len(table.columns) > 2)
    lowest, span = numbers.min(), np.ptp(numbers) + 1
    steps = np.diff(numbers)
    if telling and np.all(steps == 1) and (by_name or lowest in (0, 1)):
        return "row number"
    if telling and count >= 30 and (np.all(steps > 0) or np.all(steps < 0)):
        # Sorted measurements would have had ties, if so many lay within this span: the birthday problem.
        never_ties = count**2 > 8 * span or (index == 0 and lowest > span)
        is_swept = np.mean((steps[1:] == steps[:-1]) & (abs(steps[1:]) > 1)) > 0.5  # a counter's gaps are uneven
        if by_name or (never_ties and not is_swept):
            return "row number"
    if names_subject(name) and len(np.unique(numbers)) >= MANY_VALUES:
        return "identifier"
    shuffled_count = telling and count >= 30 and span == count
    long_code = index == 0 and not table.named and count >= 20 and lowest >= 0 and np.median(numbers) >= 100_000
    if not (by_name or shuffled_count or long_code):
        return ""
    kinds = len(np.unique(numbers))
    if names_identifier(name):
        return "identifier" if kinds > min(20, count / 2) else ""
    return "identifier" if kinds >= (0.85 if by_name or long_code else 1) * count else ""
