"""How well one network does on the training, validation and test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaapp.data.dataset import Dataset, Label
from gaapp.data.giveaways import giveaway_notes
from gaapp.data.grouping import intraclass_correlation
from gaapp.data.labels import MANY_CLASSES
from gaapp.data.splits import Split, describe_split, leaked_rows
from gaapp.data.target_scale import TargetScale
from gaapp.data.wild_cells import row_name, wild_cell_notes, wild_values
from gaapp.network.class_figures import Figures
from gaapp.network.graph import Graph
from gaapp.network.model import EVEN_THRESHOLD, Model
from gaapp.network.number_figures import NumberFigures
from gaapp.network.wiring import ignored_columns
from gaapp.phrases import aligned, counted, listed, rounded, shortened

PART_TITLES = {"train": "Training", "validation": "Validation", "test": "Test"}

_MOST_CLASSES_NAMED = 5
_MOST_LEAKED = 0.1  # of the test rows


AnyFigures = Figures | NumberFigures


def figures_of(
    model: Model, logits: np.ndarray, targets: np.ndarray, groups: np.ndarray | None = None, correlation: float = 1
) -> AnyFigures:
    """The figures that suit the model's kind of target."""
    if model.scale:
        return NumberFigures.of(model.answers(logits), targets, groups)
    return Figures.of(model, logits, targets, groups, correlation)


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The figures of each part of the split, or None for one that has no rows, and notes on them."""

    classes: tuple[Label, ...]
    train: AnyFigures | None
    validation: AnyFigures | None
    test: AnyFigures | None
    notes: tuple[str, ...] = ()
    split: str = ""  # how the rows were split, in words
    leaks: bool = False  # whether many test rows are related to rows that the network learned from
    linear: AnyFigures | None = None  # on the test rows, of a linear model that learned from the same rows

    def __post_init__(self) -> None:
        for figures in filter(None, (*self.parts.values(), self.linear)):
            figures.check(self.classes)

    @classmethod
    def of(
        cls, model: Model, dataset: Dataset, split: Split, validated: Model | None, linear: Model | None = None
    ) -> "Report":
        """`validated` is scored on the validation rows: `model`, or a part of it that did not learn from them."""

        groups = dataset.grouping.clusters if dataset.grouping.joins_rows else None
        correlation = 0 if groups is None else intraclass_correlation(dataset.strata, groups)

        def figures(scored: Model, rows: np.ndarray) -> AnyFigures | None:
            if not len(rows):
                return None
            own = None if groups is None else groups[rows]
            return figures_of(scored, scored.logits(dataset.values, rows), dataset.targets[rows], own, correlation)

        notes = _notes_on_split(dataset, split) + giveaway_notes(dataset) + wild_cell_notes(dataset)
        if leaked := leaked_rows(dataset, split):
            notes.append(f"Related to rows that it learned from, which flatters it: {counted(leaked, 'test row')}.")
        notes += _notes_on_limits(model.scale, dataset) if model.scale else _notes_on_decision(model)
        if (count := sum(not isinstance(name, str) for name in model.classes)) > MANY_CLASSES:
            notes.append(f"Each of {count} numbers is a class. To predict a number, set the task to regression.")
        left_out = dataset.ignored | {dataset.columns[one].name: "not needed" for one in ignored_columns(model)}
        if unused := [f"{name!r} ({why})" for name, why in left_out.items()]:
            notes.append(f"It does not use {listed(unused)}.")
        if len(split.validation) and validated is None:
            notes.append("This network may also have learned from the validation rows, so their figures flatter it.")
        elif len(split.validation) and validated is not model:
            which = "a twin" if isinstance(model.network, Graph) else "the part"
            notes.append(f"The validation figures are those of {which} of this network that never learned from them.")
        parts = figures(model, split.train), figures(validated or model, split.validation), figures(model, split.test)
        leaks, baseline = leaked > _MOST_LEAKED * len(split.test), figures(linear, split.test) if linear else None
        return cls(model.classes, *parts, tuple(notes), describe_split(dataset, split), leaks, baseline)

    @property
    def beats_chance(self) -> bool:
        """Whether a fair test shows that it does better than guessing. The window's headline is then green."""
        test = self.test
        return bool(test and not self.leaks and test.is_well_above_chance and test.is_surely_above_chance)

    @property
    def parts(self) -> dict[str, AnyFigures]:
        """Those that have rows, by title."""
        return {title: figures for name, title in PART_TITLES.items() if (figures := getattr(self, name))}

    def as_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in (*PART_TITLES, "linear")}
        figures = {name: part and part.as_dict(self.classes) for name, part in parts.items()}
        return figures | {"split": self.split, "beats_chance": self.beats_chance, "notes": list(self.notes)}

    def table(self) -> list[list[str]]:
        return figures_table(self.parts, self.classes, self.linear)

    def __repr__(self) -> str:
        return "\n".join([*aligned(self.table()), *filter(None, (self.split, *self.notes))])


def figures_table(
    parts: Mapping[str, AnyFigures], classes: tuple[Label, ...], linear: AnyFigures | None = None
) -> list[list[str]]:
    """Cells for people to read: a line a count or a figure, and a column a part, the test's intervals and `linear`."""
    first, test = next(iter(parts.values())), parts.get(PART_TITLES["test"])
    counts, titles = first.counts(classes), first.TITLES
    columns = [["", *counts, *titles.values()]]
    for title, figures in parts.items():
        columns.append([title, *(f"{n:,}" for n in figures.counts(classes).values()), *map(figures.spelled, titles)])
    if test and test.has_intervals:
        columns.append(["95% interval", *[""] * len(counts), *map(test.spelled_interval, titles)])
    if linear:
        columns.append(["Linear model", *[""] * len(counts), *map(linear.spelled, titles)])
    return [list(line) for line in zip(*columns, strict=True)]


def _notes_on_split(dataset: Dataset, split: Split) -> list[str]:
    notes = []
    if not len(split.test):
        notes.append("There are no test rows, so these figures may be better than what new rows will give.")

    if not dataset.classes:
        return notes

    def absent(rows: np.ndarray) -> list[Label]:
        return [dataset.classes[code] for code in np.setdiff1d(range(len(dataset.classes)), dataset.codes[rows])]

    lone = [name for name, size in dataset.class_sizes.items() if size == 1]
    if untested := absent(split.test) if len(split.test) else lone:
        rows = "rows" if split.groups is None else "unrelated rows"
        notes.append(f"{_the_classes(untested)} cannot be tested, for want of {rows} to set aside.")
    if unlearned := absent(split.train):
        notes.append(f"{_the_classes(unlearned)} had no training rows.")
    return notes


def _notes_on_limits(scale: TargetScale, dataset: Dataset) -> list[str]:
    notes = [f"Its predictions stay between {rounded(scale.lowest, 4)} and {rounded(scale.highest, 4)}."]
    wild = wild_values(values := dataset.targets)
    if len(wild := wild[(values[wild] < scale.lowest) | (values[wild] > scale.highest)]):
        cells = listed([f"{values[row]:g} in {row_name(dataset, row)}" for row in wild.tolist()], 3)
        notes.append(f"{dataset.label!r} has {counted(len(wild), 'wild value')}, far beyond that: {cells}.")
    return notes


def _notes_on_decision(model: Model) -> list[str]:
    """Why an answer may not be the likeliest class."""
    if model.positive is not None and model.threshold != EVEN_THRESHOLD:
        positive = shortened(str(model.classes[model.positive]))
        return [f"It answers '{positive}' where the chance of that is above {100 * model.threshold:.3g}%."]
    if np.ptp(model.decision_weights):
        return ["Its answer allows for how rare each class is, and so may not be the likeliest one."]
    return []


def _the_classes(classes: Sequence[Label]) -> str:
    names = listed([f"'{name}'" for name in classes], _MOST_CLASSES_NAMED)
    return f"The class {names}" if len(classes) == 1 else f"The classes {names}"
