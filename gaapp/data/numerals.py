"""What a cell's text means: a number, a missing value or a word."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

_ERRORS = ("#n/a", "#nv", "#div/0!", "#value!", "#wert!", "#num!", "#ref!", "#name?", "#null!")
MISSING = frozenset(("", "?", "na", "n/a", "nan", "null", "<na>", "nat", "\\n", *_ERRORS))
MISSING_AMONG_NUMBERS = MISSING | {"-", "--", "–", "—", ".", "none", "n.a."}  # among words, these are categories

BELOW = "<≤ "  # what stands before a limit of detection, as in <0.5

_SIGNS = str.maketrans("−–＋－．，", "--+-.,")
_PLAIN = {
    mark: re.compile(rf"[+-]?(?:(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d{{1,4}})?|inf|infinity)", re.IGNORECASE)
    for mark in ".,"
}
_ONLY_DIGITS = {mark: re.compile(f"[-+0-9{mark}]*") for mark in ".,"}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other} '’])\d{{3}}(?:\1\d{{3}})*(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_PERHAPS_NUMBER = re.compile(r"\W?(?:[\d.,．，][\d.,．， '’]*+(?:[eE].*)?|[iI][nN][fF].*)")
_WITH_UNIT = re.compile(
    r"([$€£¥] ?)?([-+−]?[\d.,][\d.,' ]*?)( ?[%‰$€£¥]| ?°[CF]?| ?[kmcµ]?[mgsl]| [^\W\d][^\s\d]{0,9}[23]?)?"
)


def tidy(text: str) -> str:
    """The text without the differences that nobody can see."""
    if text.isascii():
        return text.strip().strip("\0")
    return (
        unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").strip().strip("\ufeff\u200b\0")
    )


def plain_number(text: str, decimal: str) -> str | None:
    """The number as Python writes it, with the digits that were typed."""
    if not text.isascii():
        text = text.translate(_SIGNS)
    if _PLAIN[decimal].fullmatch(text):
        return text.replace(",", ".")
    if grouped := _GROUPED[decimal].fullmatch(text):
        return text.replace(grouped[1], "").replace(",", ".")
    return None


def to_number(text: str, decimal: str) -> float:
    plain = plain_number(text, decimal)
    return math.nan if plain is None else float(plain)


def to_numbers(texts: Sequence[str], decimal: str) -> np.ndarray:
    """The number of each text, or NaN.

    Most words are passed over at a glance, since a column of identifiers may have millions.
    """
    if _ONLY_DIGITS[decimal].fullmatch("".join(texts)):
        with suppress(ValueError):  # as for a date, or a lone `-`
            return np.array([float(text.replace(",", ".") or "nan") for text in texts])
    numbers = np.full(len(texts), math.nan)
    places = list(compress(range(len(texts)), map(_PERHAPS_NUMBER.fullmatch, texts)))
    numbers[places] = [to_number(texts[place], decimal) for place in places]
    return numbers


def to_text(number: float, decimal: str = ".") -> str:
    return "" if math.isnan(number) else repr(float(number)).removesuffix(".0").replace(".", decimal)


def split_unit(text: str) -> tuple[str, str]:
    """`12.5 kg` as its number and its unit. Other text comes back whole, with no unit."""
    parts = _WITH_UNIT.fullmatch(text)
    return (parts[2], f"{parts[1] or ''}{parts[3] or ''}".strip()) if parts else (text, "")


def is_number(text: str) -> bool:
    """Whether it is a number, with either decimal mark, and with or without a unit."""
    digits = split_unit(text)[0]
    return plain_number(digits, ".") is not None or plain_number(digits, ",") is not None


def is_word(text: str) -> bool:
    return text.lower() not in MISSING_AMONG_NUMBERS and not is_number(text.lstrip(BELOW))


def likeness(text: str) -> str:
    """The same for spellings that surely mean one thing, such as `Red` and `red.`, or `1` and `1.0`."""
    text = unicodedata.normalize("NFKC", text).casefold().strip()
    return to_text(to_number(text, ".")) or text.removesuffix(".")
