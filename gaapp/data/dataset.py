"""Rows of features with a target of classes or numbers, ready to learn from."""

import re
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from gaapp.caching import cached_property
from gaapp.data.grouping import Grouping
from gaapp.data.numerals import likeness
from gaapp.errors import InputError
from gaapp.settings.reading import TaskKind

Label = bool | int | float | str

_MOST_STRATA, _FEWEST_IN_STRATUM = 5, 20  # of a target of numbers
_POSITIVE_NAMES = ("1", "+1", "1.0", "yes", "true", "positive")


@dataclass(frozen=True)
class Clock:
    """How a column of dates or times is counted: in `unit`, since the cell `start`."""

    start: str
    unit: str  # seconds, minutes, hours or days
    day_first: bool = True  # whether 03/04/2021 is in April
    wraps: bool = False  # whether times of day before `start` belong to the next day


@dataclass(frozen=True)
class Column:
    """A column that is used: numbers, or else one of its `categories`, held as an index into them."""

    name: str
    categories: tuple[str, ...] | None = None
    unit: str | None = field(default=None, compare=False)  # "" for none, and None where it is not known
    clock: Clock | None = None  # where its numbers stand for dates or times
    option: str | None = None  # where it is 1 or 0 as a list in the column `heading` has this option or not
    refuses_fractions: bool = field(default=False, compare=False)  # in % and seldom below 1, so a bare 0.8 may be 80%

    @property
    def heading(self) -> str:
        """The name of the table's column that it is read from."""
        return self.name if self.option is None else self.name.removesuffix(f" = {self.option}")

    @property
    def is_plain(self) -> bool:
        """Whether its cells are numbers as they stand."""
        return self.categories is None and self.clock is None

    @property
    def kind(self) -> str:
        return "number" if self.categories is None else "category"


@dataclass(frozen=True)
class Schema:
    """The columns of a dataset, and what it takes to find them again in new rows."""

    columns: tuple[Column, ...]
    label: str = "class"
    named: bool = False  # whether the names are the user's own
    header: tuple[str, ...] = ()  # every column of the table that they came from, in its order
    missing: tuple[str, ...] = ()  # the user's own words for a missing cell
    former_names: dict[str, str] = field(default_factory=dict, compare=False)  # of renamed columns, in their file

    @classmethod
    def of_numbers(cls, count: int) -> "Schema":
        return cls(tuple(Column(column_name(index)) for index in range(count)))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


class Part(IntEnum):
    """Where a row came from: the main files, or a file brought for validation or testing."""

    MAIN = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True, eq=False)
class GroupColumn:
    """A column that says which rows belong together, such as a patient's."""

    name: str
    values: tuple[str, ...]
    codes: np.ndarray  # each row's index into `values`; -1 for a row that has none


@dataclass(frozen=True, eq=False)
class Places:
    """Where each row stands in its file."""

    files: tuple[str, ...]  # the words before a line's number, such as "iris.csv line"
    codes: np.ndarray  # each row's index into `files`
    lines: np.ndarray  # 0 for a row that was typed in

    def followed_by(self, other: "Places") -> "Places":
        codes = np.append(self.codes, other.codes + len(self.files))
        return Places(self.files + other.files, codes, np.append(self.lines, other.lines))


@dataclass(frozen=True, eq=False)
class Classes:
    """A target that is one of several classes."""

    codes: np.ndarray  # each row's index into `names`
    names: tuple[Label, ...]  # sorted
    positive: int | None = None  # an index into `names`, where there are two

    def __post_init__(self) -> None:
        if len(self) and not 0 <= self.codes.min() <= self.codes.max() < len(self.names):
            raise ValueError("a row of a dataset belongs to none of its classes")

    def __len__(self) -> int:
        return len(self.codes)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A target that is a number."""

    values: np.ndarray  # float64, all finite
    cells: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int32))  # a formula's: each row and column
    unit: str = ""
    places: np.ndarray | None = None  # the power of ten of each one's last digit, where they were typed
    errors: np.ndarray | None = None  # each one's uncertainty, where the table has them; NaN for a missing value

    def __post_init__(self) -> None:
        if self.values.ndim != 1:
            raise ValueError("a target has one number for each row")

    def __len__(self) -> int:
        return len(self.values)


@dataclass(frozen=True, eq=False)
class Dataset:
    """The features' `values`, which `schema` describes, and each row's `target`."""

    schema: Schema
    values: np.ndarray  # float64, rows by columns; NaN is a missing cell
    target: Classes | Numbers
    row_names: tuple[str, ...] = ()  # empty where rows have none
    ignored: dict[str, str] = field(default_factory=dict)  # a column that is left out, and why
    unlabelled: int = 0  # rows left out for want of a label
    parts: np.ndarray | None = None  # each row's `Part`, where validation or test rows were brought
    notes: tuple[str, ...] = ()  # what was skipped or assumed in reading
    group: GroupColumn | None = None
    ordered: bool = True  # whether the order of the rows may mean something
    long_integers: dict[str, np.ndarray] = field(default_factory=dict)  # by name, columns that floats would round
    time_order: np.ndarray | None = None  # the main rows from first to last, where they have timestamps
    places: Places | None = None  # where the rows came from a table

    def __post_init__(self) -> None:
        rows = len(self)
        if self.values.shape != (rows, len(self.columns)) or len(self.row_names) not in (0, rows):
            raise ValueError("the rows, columns and labels of a dataset differ in number")
        if self.group and len(self.group.codes) != rows:
            raise ValueError("the rows and groups of a dataset differ in number")

    def __len__(self) -> int:
        return len(self.target)

    def __repr__(self) -> str:
        target = f"classes {self.class_sizes}" if isinstance(self.target, Classes) else f"numbers {self.label!r}"
        return f"<Dataset: {len(self):,} rows, {len(self.columns):,} columns, {target}>"

    @property
    def task(self) -> TaskKind:
        return "regression" if isinstance(self.target, Numbers) else "classification"

    @property
    def class_target(self) -> Classes:
        """The target, for what can only learn classes."""
        if isinstance(self.target, Numbers):
            raise InputError(f"{self.label!r} is predicted as a number, and this needs classes")
        return self.target

    @property
    def codes(self) -> np.ndarray:
        return self.class_target.codes

    @property
    def targets(self) -> np.ndarray:
        """Each row's index into the classes, or its number."""
        return self.target.values if isinstance(self.target, Numbers) else self.target.codes

    @property
    def classes(self) -> tuple[Label, ...]:
        """Empty where the target is a number."""
        return () if isinstance(self.target, Numbers) else self.target.names

    @property
    def positive(self) -> int | None:
        return None if isinstance(self.target, Numbers) else self.target.positive

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.schema.columns

    @property
    def label(self) -> str:
        return self.schema.label

    @property
    def labels(self) -> np.ndarray:
        """Each row's class as it was given, or its number."""
        if isinstance(self.target, Numbers):
            return self.target.values
        return label_array(self.classes)[self.codes]

    @property
    def class_sizes(self) -> dict[Label, int]:
        sizes = np.bincount(self.codes, minlength=len(self.classes)).tolist() if self.classes else []
        return dict(zip(self.classes, sizes, strict=True))

    @cached_property
    def strata(self) -> np.ndarray:
        """For each row, a small number that it shares with rows of a like target. Splits keep their shares."""
        if isinstance(self.target, Numbers):
            count = min(len(self) // _FEWEST_IN_STRATUM, _MOST_STRATA)
            ends = np.quantile(self.target.values, np.arange(1, count) / count) if count > 1 else []
            return np.searchsorted(np.unique(ends), self.target.values)
        return self.codes

    @property
    def row_parts(self) -> np.ndarray:
        return np.zeros(len(self), np.int8) if self.parts is None else self.parts

    @cached_property
    def grouping(self) -> Grouping:
        named = self.group.codes if self.group else None
        return Grouping.find(self.values, self.strata, self.row_parts, named, self.ordered, self.time_order)

    def has_part(self, part: Part) -> bool:
        return self.parts is not None and bool((self.parts == part).any())

    def with_positive(self, name: Label) -> "Dataset":
        """The same rows with another positive class, given as it is or as text."""
        names = [str(known) for known in self.classes]
        if len(names) != 2:
            cause = f"only one of two classes can be positive, and there are {len(names) or 'none'}"
            raise InputError(cause, "positive", "Leave it unset", field="positive")
        found = [index for index, known in enumerate(names) if known == str(name)]
        found += [index for index, known in enumerate(names) if likeness(known) == likeness(str(name))]
        if not found:
            raise InputError(
                f"there is no class {name!r}", "positive", f"Choose {' or '.join(names)}", field="positive"
            )
        return replace(self, target=replace(self.class_target, positive=found[0]))

    def check_trainable(self, place: str = "") -> None:
        if not len(self):
            raise InputError("there are no labelled rows", place, "Give at least one row of each of two classes")
        other = f", or choose another label than {self.label!r}" * (self.label in self.schema.header)
        first = self.classes[0] if self.classes else f"{self.targets[0]:g}"
        if self.targets.min() == self.targets.max() and (not self.classes or re.fullmatch(r"-?\d*\.\d+", str(first))):
            cause = f"{self.label!r} is {first} in every row, so there is nothing to predict"
            raise InputError(cause, place, f"Add rows with other values{other}")
        if len(self.classes) == 1:
            raise InputError(
                f"there is only one class, {self.classes[0]!r}", place, f"Add rows of a second class{other}"
            )
        if not self.columns:
            left_out = [f"{name!r} is left out ({reason})" for name, reason in self.ignored.items()]
            cause = "; ".join(["there is no column to learn from", *left_out[:3]])
            raise InputError(cause, place, "Use at least one column beside the label, as numbers or as categories")


def column_name(index: int) -> str:
    """What a column is called where the user gave it no name."""
    return f"x{index + 1}"


def label_array(classes: tuple[Label, ...]) -> np.ndarray:
    """Classes as an array that keeps the type of each."""
    return np.array(classes, dtype=None if len({type(name) for name in classes}) == 1 else object)


def default_positive(classes: tuple[Label, ...], codes: np.ndarray) -> int | None:
    """Of two classes, the one named like a yes, or else the one with fewer rows."""
    if len(classes) != 2:
        return None
    named = [index for index, name in enumerate(classes) if str(name).lower() in _POSITIVE_NAMES]
    return named[0] if len(named) == 1 else int(2 * np.count_nonzero(codes) <= len(codes))
