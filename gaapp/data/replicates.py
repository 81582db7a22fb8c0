"""Replicates: columns side by side that hold repeated measurements of one quantity."""

import re
from collections.abc import Sequence

import numpy as np

from gaapp.data.naming import TRIALS, words_in
from gaapp.data.table import Role, Table, Use, unique_names
from gaapp.data.units import split_heading, units_clash

OTHER_OUTPUT = Role(Use.IGNORED, "belongs to another output")

_NUMBERING = rf"((^|[\s_.-]+)({'|'.join(sorted(TRIALS))}))?([\s_.#-]*\d+|[ _][A-Z])?$"


def replicates_of(table: Table, column: int, others: Sequence[int]) -> list[int]:
    """That column, and those others that differ from it only by a number in their name and by scatter."""
    series, unit = _series(table, column), table.unit(column) or None
    in_unit = (index for index in others if not units_clash(table.unit(index), unit))
    alike = sorted({column, *(index for index in in_unit if _series(table, index) == series)})
    if not table.named or len(alike) == 1 or not TRIALS.isdisjoint(series):
        return alike if table.named else [column]
    cells = _full_rows(table, alike)
    if all(_shares_a_title(table, index) for index in alike[1:]):
        return alike if agree(cells) else [column]
    scatter = cells - cells[:, :1]
    is_scatter = (scatter > 0).any() and (scatter < 0).any() and abs(scatter).mean() < 0.2 * cells[:, 0].std()
    return alike if is_scatter else [column]


def agree(cells: np.ndarray) -> bool:
    """Whether the numbers of each row are near enough to each other to be repeats."""
    return bool(cells.size and abs(cells - cells.mean(axis=1, keepdims=True)).mean() < 0.2 * abs(cells).mean())


def unlike_namesakes(table: Table, output: int, inputs: Sequence[int]) -> list[int]:
    """The inputs that stand under the output's title, but differ too much from it to be its repeats."""
    alike = [index for index in inputs if table.named and _series(table, index) == _series(table, output)]
    return [index for index in alike if _shares_a_title(table, max(index, output))]


def replicate_sets(table: Table, columns: Sequence[int]) -> list[list[int]]:
    """Each set of two or more replicates among these columns."""
    one_of_each = {_series(table, index): index for index in columns}.values()
    return [each for index in one_of_each if len(each := replicates_of(table, index, columns)) > 1]


def summarises(table: Table, mean: int, replicates: Sequence[int]) -> bool:
    """Whether a column holds the mean of these replicates, but for rounding."""
    cells = _full_rows(table, [mean, *replicates])
    return len(cells) > 1 and bool(np.all(abs(cells[:, 0] - cells[:, 1:].mean(axis=1)) <= 0.02 * np.ptp(cells)))


def replicates_name(table: Table, columns: Sequence[int]) -> str:
    """What these columns measure: `Rate` for `Rate rep 1` and `Rate rep 2`, and `y` where they do not say."""
    name = re.sub(_NUMBERING, "", split_heading(table.names[columns[0]])[0], flags=re.IGNORECASE)
    others = [each for index, each in enumerate(table.names) if index not in columns]
    return unique_names((*others, name or "y"))[-1]


def _series(table: Table, index: int) -> tuple[str, ...]:
    """The words of a column's name, without its number. One with no name has the title that spans it from the left."""
    while _is_spanned(table, index):
        index -= 1
    name = re.sub(r"(?<=[ _])[A-Z]$", "", split_heading(table.names[index])[0])
    return tuple(word if len(word) > 1 or word in name else word.upper() for word in words_in(name))  # t is not T


def _is_spanned(table: Table, index: int) -> bool:
    return index > 1 and bool(re.fullmatch(r"x\d+", table.names[index])) and "x1" not in table.names


def _shares_a_title(table: Table, index: int) -> bool:
    """Whether a column had no name of its own in its file: none at all, or that of an earlier column."""
    return _is_spanned(table, index) or re.sub(r" \(\d+\)$", "", table.names[index]) in table.names[:index]


def _full_rows(table: Table, columns: Sequence[int]) -> np.ndarray:
    cells = np.column_stack([table.columns[index].numbers for index in columns])
    return cells[np.isfinite(cells).all(axis=1)]
