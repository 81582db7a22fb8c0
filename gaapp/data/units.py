"""Units of measurement, as cells and headings spell them."""

import re
import unicodedata

import numpy as np

from gaapp.data.naming import words_in

_IN_BRACKETS = re.compile(r"(.+?)(?:\s+\((?:in )?([^()]+)\)|\s*\[([^][]+)\]|(?<=\w\w)\(([^()]+)\))")
_WIDE_BRACKETS = str.maketrans({"（": " (", "）": ")", "［": "[", "］": "]"})  # as East Asian keyboards type them
_UNIT = re.compile(r"1/\S{1,8}|[^\d\s\"{<?-]\S{0,11}(?: \S{1,4})?")
_FUNCTION = re.compile(r"(?:.*\W)?(?:ln|lg|log\d*|exp|sqrt|abs|min|max|(?:a|arc)?(?:sin|cos|tan)h?)", re.IGNORECASE)
_SPELT = re.compile(
    r"(kilo|centi|milli|micro|nano|[kmµu])?(second|sec|minute|min|hour|day|week|month|year|met(er|re)|inch|feet|mile|gram"
    r"|pound|ton(ne)?|lit(er|re)|mol(e|ar)?|deg(ree)?|celsius|fahrenheit|kelvin|radian|volt|amp(ere)?|ohm|watt|joule"
    r"|newton|pascal|bar|torr|hg|cal|hertz|percent|count|pixel|dollar|euro|unit(less)?|arbitrary|none)(e?s)?"
    r"|\w+[^ius]s"  # any other plural, such as fathoms
)
_SCALES = ("%", "‰")  # a number without one of these may be a fraction


def is_unit(text: str) -> bool:
    """Whether the text is short and plain enough to be a unit."""
    return bool(_UNIT.fullmatch(text))


def spells_unit(text: str) -> bool:
    """Whether the text has a unit in words, such as `seconds` or `degrees C`."""
    return any(map(_SPELT.fullmatch, words_in(text)))


def split_heading(heading: str) -> tuple[str, str]:
    """`time (s)` or `time [s]` as its name and its unit. Any other heading comes back whole, with no unit."""
    parts = _IN_BRACKETS.fullmatch(heading.translate(_WIDE_BRACKETS))
    unit = (parts[2] or parts[3] or parts[4]).strip() if parts else ""
    return (parts[1], unit) if parts and is_unit(unit) and not _FUNCTION.fullmatch(parts[1]) else (heading, "")


def with_unit(name: str, unit: str) -> str:
    """A heading such as `time (s)`."""
    return f"{name} ({unit})" if unit and not split_heading(name)[1] else name


def units_clash(given: str, wanted: str | None) -> bool:
    """Whether numbers in one unit cannot stand for those in another. "" is no unit, and None one that is not known."""
    if not given or wanted is None:
        return False
    return _spelling(given) != _spelling(wanted) if wanted else given in _SCALES


def are_fractions(numbers: np.ndarray) -> np.ndarray:
    """For each number, whether it could be a percentage given as a fraction, as 0.8 for 80%."""
    return (numbers != 0) & (abs(numbers) < 1)


def _spelling(unit: str) -> str:
    """The same for `kg` and `Kg`, but not for `mW` and `MW`."""
    unit = unicodedata.normalize("NFKC", unit).replace(" ", "").replace("^", "")
    return unit[:1] + unit[1:].casefold() if unit[:1] in "mM" else unit.casefold()
