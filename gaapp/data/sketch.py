"""A table as points in a plane, and the edits that drawing on it makes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaapp.caching import cached_property
from gaapp.data.cells import Cells
from gaapp.data.editing import with_cells, without_rows
from gaapp.data.labels import NO_LABEL
from gaapp.data.table import Role, Table, Use, columns_used_as

DRAWING = "Your drawing"
MOST_CLASSES = 8
_MOST_ROWS = 20_000  # more could not be shown as they are drawn on
_CURVE_POINTS = 60  # across the whole plane
_STEPS = 300  # at least so many values can be told apart along an axis


@dataclass(frozen=True, eq=False)
class Sketch:
    """A table that can be drawn on.

    Two columns of numbers. With a `label` column its rows are points of classes, and with none a curve.
    """

    table: Table
    across: int = 0
    up: int = 1
    label: int | None = None

    @classmethod
    def blank(cls, with_classes: bool, heights: bool = False) -> "Sketch":
        label = "height" if heights else "class"
        names = ("across", "up", label) if with_classes else ("x", "y")
        table = Table.of_columns([Cells(np.empty(0))] * len(names), names, DRAWING)
        roles = dict.fromkeys(names[:2], Role(Use.NUMBER))
        labelled = replace(table, fixed_roles=roles, declared={label: "label"})
        return cls(labelled, label=2) if with_classes else cls(table)

    @classmethod
    def of(cls, table: Table, roles: Sequence[Role]) -> "Sketch | None":
        """The sketch of a table that has two numbers and a class."""
        if not len(table) and table.name == DRAWING:
            return cls(table, label=2)
        numbers, labels = columns_used_as(roles, Use.NUMBER), columns_used_as(roles, Use.LABEL)
        is_flat = len(numbers) == 2 and not columns_used_as(roles, Use.CATEGORY)
        return cls(table, numbers[0], numbers[1], labels[0]) if is_flat and labels else None

    @property
    def can_be_drawn_on(self) -> bool:
        numeric = not any(len(self.table.columns[axis].worded) for axis in (self.across, self.up))
        plain = len(self.table) <= _MOST_ROWS and numeric and not (np.abs(self.points) > 1e12).any()
        return plain and len(self.classes) <= MOST_CLASSES

    @cached_property
    def points(self) -> np.ndarray:
        return np.column_stack([self.table.columns[axis].numbers for axis in (self.across, self.up)])

    @cached_property
    def classes(self) -> dict[str, np.ndarray]:
        """Whether each row is of a class, for each class in order."""
        if self.label is None:
            return {}
        words, codes = self.table.columns[self.label].distinct
        return {word: codes == words.index(word) for word in sorted(words) if word not in NO_LABEL}

    def with_points(self, points: np.ndarray, spans: np.ndarray, name: str = "") -> "Sketch":
        """With rows of that class added. They get as many digits as a hand can mean in a plane of those `spans`."""
        table, top = self.table, len(self.table)
        for axis, numbers, span in zip((self.across, self.up), points.T, spans, strict=True):
            places, mark = max(math.ceil(math.log10(_STEPS / span)), 1), table.columns[axis].decimal
            table = with_cells(table, top, axis, [[f"{number:z.{places}f}".replace(".", mark)] for number in numbers])
        if self.label is not None:
            table = with_cells(table, top, self.label, [[name]] * len(points))
        return replace(self, table=table)

    def with_curve(self, stroke: np.ndarray, spans: np.ndarray) -> "Sketch":
        """With evenly spaced points of the stroke in place of those that it passes over or under."""
        step = spans[0] / _CURVE_POINTS
        across, up = stroke[np.argsort(stroke[:, 0])].T
        inputs = step * np.arange(math.ceil(across[0] / step), math.floor(across[-1] / step) + 1)
        points = np.column_stack([inputs, np.interp(inputs, across, up)]) if len(inputs) > 1 else stroke[-1:]
        covered = (self.points[:, 0] > points[0, 0] - step / 2) & (self.points[:, 0] < points[-1, 0] + step / 2)
        drawn = self._without(covered).with_points(points, spans)
        return replace(drawn, table=drawn.table.taken(np.argsort(drawn.points[:, 0], kind="stable")))

    def erased(self, centre: np.ndarray, radii: np.ndarray) -> "Sketch":
        return self._without((((self.points - centre) / radii) ** 2).sum(axis=1) <= 1)

    def _without(self, is_gone: np.ndarray) -> "Sketch":
        return replace(self, table=without_rows(self.table, np.flatnonzero(is_gone))) if is_gone.any() else self
