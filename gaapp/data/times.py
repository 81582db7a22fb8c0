"""Dates and times as numbers: the time elapsed since a column's earliest cell."""

import math
import re
from datetime import date
from functools import lru_cache

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.dataset import Clock
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.phrases import shortened

_DAY = 86_400
_DATED = 1000 * _DAY  # more seconds than a time without a date can have
SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": _DAY}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(
    r"(?:^|[ T])(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([ap]m)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d))?$", re.IGNORECASE
)
_BLOCK = 4096


def holds_times(cells: Cells) -> bool:
    words = _first_words(cells)
    times = sum(any(not math.isnan(_seconds(word, order)) for order in (False, True)) for word in words)
    return 2 * times > len(words) and len(cells.worded) >= len(cells.known_numbers())


def clock_of(table: Table, index: int) -> Clock:
    """A column's clock, whose unit is the largest that the usual step between the cells fills."""
    cells, day_first = table.columns[index], _has_days_first(table, index)
    seconds = _column_seconds(cells, day_first)
    rows = np.flatnonzero(~np.isnan(seconds))
    onward = (seconds[rows] - seconds[rows[0]]) % _DAY
    # Times of day that fall back once, as the rows go on, have passed midnight.
    wraps = bool(seconds[rows].max() < _DAY and seconds[rows[-1]] < seconds[rows[0]] and (np.diff(onward) >= 0).all())
    steps = np.diff(np.unique(seconds[rows]))
    step = np.median(steps) if len(steps) else _DAY
    unit = next((name for name, length in reversed(SECONDS_IN.items()) if length <= step), "seconds")
    return Clock(cells.text(int(rows[0] if wraps else np.nanargmin(seconds))), unit, day_first, wraps)


def elapsed_times(table: Table, index: int, clock: Clock) -> np.ndarray:
    """Each cell's time since the clock's start. In a column of plain numbers, they are such times already."""
    cells = table.columns[index]
    if not len(cells.worded):
        return cells.numbers
    seconds, start = _column_seconds(cells, clock.day_first), _seconds(clock.start, clock.day_first)
    is_readable = ~np.isnan(seconds) & ((seconds > _DATED) == (start > _DATED))
    if len(odd := np.union1d(cells.worded[~is_readable[cells.worded]], np.flatnonzero(~np.isnan(cells.numbers)))):
        row = int(odd[0])
        cause = f"{shortened(cells.text(row))!r} in column {table.names[index]!r} is not a time like {clock.start}"
        raise InputError(cause, table.place(row), "Correct the cell", row=row, column=index)
    passed = np.round(seconds - start, 4)  # further digits are lost beside a date's
    return (passed % _DAY if clock.wraps else passed) / SECONDS_IN[clock.unit]


def time_order(cells: Cells) -> np.ndarray:
    """The rows from the earliest to the latest."""
    if not len(cells.worded):
        return np.argsort(cells.numbers, kind="stable")
    if re.match(r"\d{4}-\d\d-\d\d(.\d\d|$)", cells.text(int(cells.worded[0]))):  # it sorts as text, far quicker
        words, codes = cells.distinct
        return np.argsort(np.argsort(sorted(range(len(words)), key=words.__getitem__))[codes], kind="stable")
    sample = cells.taken(cells.worded[:: 1 + len(cells) // 1000])
    day_first = min((1, 0), key=lambda order: np.isnan(_column_seconds(sample, order)).sum())
    if len(sample) < len(cells) / 2 and (np.diff(_column_seconds(sample, day_first)) >= 0).all():
        return np.arange(len(cells))  # a long log is in order, and slow to parse
    return np.argsort(_column_seconds(cells, day_first), kind="stable")


def time_cells(passed: np.ndarray, clock: Clock) -> Cells:
    """Elapsed times as dates or times again."""
    start = _seconds(clock.start, clock.day_first)
    seconds = start + passed * SECONDS_IN[clock.unit]
    moments = np.datetime64("0000-12-31") + np.round(1000 * seconds).astype("timedelta64[ms]")
    texts = [text.removesuffix(".000") for text in np.datetime_as_string(moments).tolist()]
    return Cells.of(texts if start > _DATED else [text[11:] for text in texts])


def has_dates(clock: Clock) -> bool:
    return _seconds(clock.start, clock.day_first) > _DATED


def in_spreadsheet(clock: Clock) -> tuple[float, int]:
    """The clock's start as spreadsheets count it, in days since 1899-12-30 or midnight, and the seconds in its unit."""
    start = _seconds(clock.start, clock.day_first)
    return (start - _DAY * date(1899, 12, 30).toordinal() * (start > _DATED)) / _DAY, SECONDS_IN[clock.unit]


def _first_words(cells: Cells) -> list[str]:
    return [cells.text(row) for row in cells.worded[:20].tolist()]


def _has_days_first(table: Table, index: int) -> bool:
    """Whether 03/04/2021 is in April: by the order that reads more cells, or else the one that gives even steps."""
    cells = table.columns[index]
    if re.match(r"\d\d?\.", first := cells.text(int(cells.worded[0]))) or not re.match(r"\d\d?[-/]\d", first):
        return any(not math.isnan(_seconds(word, True)) for word in _first_words(cells))
    readings = [np.unique(found[~np.isnan(found)]) for found in (_column_seconds(cells, order) for order in (0, 1))]
    if len(readings[0]) != len(readings[1]) or len(readings[0]) < 2 or np.ptp(readings[0]) < _DAY:
        return len(readings[1]) > len(readings[0])
    steps = [np.diff(np.unique(each // _DAY)) for each in readings]
    even = [bool(each.max() < 1.2 * each.min()) for each in steps]
    if even[0] == even[1] and not np.array_equal(readings[0], readings[1]):
        cause = f"dates such as {first} in column {table.names[index]!r} may have the day or the month first"
        raise InputError(cause, table.name, "Write them like 2021-04-03, or leave the column out", column=index)
    return even[1]


def _column_seconds(cells: Cells, day_first: int) -> np.ndarray:
    blocks = [_block_seconds(cells.words[at : at + _BLOCK], day_first) for at in range(0, len(cells.words), _BLOCK)]
    return np.concatenate([*blocks, [math.nan]])[cells.codes]


@lru_cache(128)
def _block_seconds(words: tuple[str, ...], day_first: int) -> np.ndarray:
    """Cached, since an edit in the window keeps a column's words and at most adds some."""
    return np.array([_seconds(word, day_first) for word in words])


def _seconds(text: str, day_first: int) -> float:
    """The seconds since the year 1 or, with no date, since midnight. NaN for any other text."""
    if not (time := _TIME.search(text)):
        return _DAY * _day(text, day_first)
    hours, minutes, seconds, fraction, half, sign, zone_hours, zone_minutes = time.groups("")
    if fraction and not seconds:  # a stopwatch's 1:23.4
        hours, minutes, seconds = "0", hours, minutes
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    zone = int(f"{sign}1") * (60 * int(zone_hours) + int(zone_minutes)) if sign else 0
    day = _day(text[: time.start()], day_first) if time.start() else 0
    return _DAY * day + 60 * (60 * hour + int(minutes) - zone) + float(f"0{seconds}{fraction}".replace(",", "."))


@lru_cache(1024)
def _day(text: str, day_first: int) -> float:
    """The day's number in the calendar, from 2021-04-03, 3.4.21, 3 April 2021, Apr 3, 2021 or 2021-04."""
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d]+", text.lower())
    if words:
        month = str(_MONTHS.index(words[0][:3]) + 1) if len(words) == 1 and words[0][:3] in _MONTHS else ""
        year, *day = (numbers if re.match(r"\d{4}", text) else numbers[::-1]) or [""]
        parts = [year, month, *(day or ["1"] * (len(year) == 4))]
    elif re.match(r"\d{4}\D", text):
        parts = numbers + ["1"] * bool(re.fullmatch(r"\d{4}-\d\d", text))
    else:
        parts = numbers[::-1] if day_first else numbers[2:] + numbers[:2]
    try:
        century = {4: 0, 2: 2000 if int(parts[0]) < 69 else 1900}[len(parts[0])]
        return date(century + int(parts[0]), *map(int, parts[1:])).toordinal()
    except (ValueError, LookupError, TypeError, OverflowError):
        return math.nan
