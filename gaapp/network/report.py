"""How well one network does on the training, validation and test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from gaapp.data.asinh import row_name, wild_cell_notes
from gaapp.data.dataset import Dataset, Label
from gaapp.data.giveaways import giveaway_notes
from gaapp.data.grouping import intraclass_correlation
from gaapp.data.labels import MANY_CLASSES
from gaapp.data.splits import Split, describe_split, leaked_rows
from gaapp.data.target_scale import TargetScale, wild_values
from gaapp.network.graph import Graph
from gaapp.network.intervals import design_effect, wilson_interval
from gaapp.network.metrics import Rates, defined, overall
from gaapp.network.model import EVEN_THRESHOLD, Model
from gaapp.network.number_figures import NumberFigures
from gaapp.network.wiring import ignored_columns
from gaapp.phrases import aligned, counted, listed, rounded, shortened

FIGURE_TITLES = {
    "accuracy": "Accuracy",
    "largest_class_accuracy": "Guessing the largest class",
    "balanced_accuracy": "Balanced accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "positive_predictive_value": "Positive predictive value",
    "negative_predictive_value": "Negative predictive value",
    "auc": "AUC",
}
PART_TITLES = {"train": "Training", "validation": "Validation", "test": "Test"}

_MOST_CLASSES_NAMED = 5
_CLEARLY_BETTER = 0.1  # than the balanced accuracy of a guess
_MOST_LEAKED = 0.1  # of the test rows


@dataclass(frozen=True, eq=False)
class Figures:
    """The metrics on some rows, from 0 to 1 or None. Of many classes, rates are means over those that have rows."""

    TITLES: ClassVar = FIGURE_TITLES
    SCORE: ClassVar = "balanced_accuracy"

    accuracy: float
    largest_class_accuracy: float
    balanced_accuracy: float | None
    sensitivity: float | None
    specificity: float | None
    positive_predictive_value: float | None
    negative_predictive_value: float | None
    auc: float | None
    confusion: np.ndarray  # rows are true classes, columns predicted ones
    effective_rows: dict[str, float] = field(default_factory=dict)  # how many independent rows each figure rests on

    @classmethod
    def of(
        cls,
        model: Model,
        logits: np.ndarray,
        codes: np.ndarray,
        groups: np.ndarray | None = None,
        correlation: float = 1,
    ) -> "Figures":
        """From `Model.logits` and the true classes of at least one row, whose `groups` have that `correlation`."""
        count, decisions = len(model.classes), model.decisions(logits)
        confusion = np.bincount(codes.astype(np.intp) * count + decisions, minlength=count**2)
        confusion = confusion.reshape(count, count)
        sizes, rates = confusion.sum(axis=1), _rates(confusion)
        balanced = overall(rates.sensitivity, sizes, None) if np.count_nonzero(sizes) > 1 else np.nan
        areas = [area_under_curve(scores, codes == code) for code, scores in model.rankings(logits) if sizes[code]]
        weights, effects = _cell_weights(confusion, model.positive), {}
        if groups is not None:
            correlation = max(correlation, intraclass_correlation(codes == decisions, groups))
            effects = {name: design_effect(own[codes, decisions], groups, correlation) for name, own in weights.items()}
        return cls(
            float(confusion.trace() / len(codes)),
            float(sizes.max() / len(codes)),
            defined(balanced),
            **{name: defined(overall(rate, sizes, model.positive)) for name, rate in rates._asdict().items()},
            auc=defined(np.mean(areas)) if areas else None,
            confusion=confusion,
            effective_rows=_effective_rows(weights, confusion, effects),
        )

    def check(self, classes: tuple[Label, ...]) -> None:
        """Raise ValueError unless the figures are possible for these classes."""
        if self.confusion.shape != (len(classes),) * 2:
            raise ValueError("a confusion matrix does not match the classes")
        if not all(0 <= (getattr(self, name) or 0) <= 1 for name in FIGURE_TITLES):
            raise ValueError("a figure is not between 0 and 1")

    @property
    def class_sizes(self) -> np.ndarray:
        return self.confusion.sum(axis=1)

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def by_class(self) -> Rates:
        return _rates(self.confusion)

    @property
    def chance(self) -> float:
        """The balanced accuracy of any guess."""
        return 1 / int(np.count_nonzero(self.class_sizes))

    @property
    def is_well_above_chance(self) -> bool:
        return (self.balanced_accuracy or 0) >= self.chance + _CLEARLY_BETTER

    @property
    def is_surely_above_chance(self) -> bool:
        return (self.interval("balanced_accuracy") or (0, 1))[0] > self.chance

    @property
    def has_intervals(self) -> bool:
        return bool(self.effective_rows)

    def interval(self, name: str = "accuracy") -> tuple[float, float] | None:
        """The 95% interval of one of `FIGURE_TITLES`."""
        figure, rows = getattr(self, name), self.effective_rows.get(name)
        return None if figure is None or not rows else wilson_interval(figure, rows)

    def spelled(self, name: str) -> str:
        """One of `FIGURE_TITLES`, for people to read."""
        figure = getattr(self, name)
        return "undefined" if figure is None else f"{figure:.4f}" if name == "auc" else f"{figure:.2%}"

    def spelled_interval(self, name: str = "accuracy") -> str:
        interval = self.interval(name)
        return ("{:.3f} to {:.3f}" if name == "auc" else "{:.1%} to {:.1%}").format(*interval) if interval else ""

    def counts(self, classes: tuple[Label, ...]) -> dict[str, int]:
        return {f"Rows of {name}": size for name, size in zip(classes, self.class_sizes.tolist(), strict=True)}

    def as_dict(self, classes: tuple[Label, ...]) -> dict[str, Any]:
        names = [str(name) for name in classes]
        return {
            "rows": self.rows,
            "classes": dict(zip(names, self.class_sizes.tolist(), strict=True)),
            **{name: getattr(self, name) for name in FIGURE_TITLES},
            "intervals": {name: list(interval) for name in FIGURE_TITLES if (interval := self.interval(name))},
            "sensitivity_by_class": dict(zip(names, map(defined, self.by_class.sensitivity), strict=True)),
            "confusion": self.confusion.tolist(),
        }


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


def area_under_curve(scores: np.ndarray, is_member: np.ndarray) -> float:
    """The chance that a member outscores another row, with ties as halves. NaN unless there are both."""
    members, others = np.sort(scores[is_member]), np.sort(scores[~is_member])
    if not len(members) or not len(others):
        return np.nan
    beaten_twice = others.searchsorted(members, "left").sum() + others.searchsorted(members, "right").sum()
    return float(beaten_twice / (2 * len(members) * len(others)))


def _rates(confusion: np.ndarray) -> Rates:
    return Rates.of(confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1))


def _effective_rows(
    weights: dict[str, np.ndarray], confusion: np.ndarray, effects: dict[str, float]
) -> dict[str, float]:
    variances = {name: float(np.sum(own**2 * confusion)) * effects.get(name, 1) for name, own in weights.items()}
    return {name: 1 / variance for name, variance in variances.items() if variance}


def _cell_weights(confusion: np.ndarray, positive: int | None) -> dict[str, np.ndarray]:
    """For each figure, what one row in each cell of the confusion matrix counts for in it."""
    sizes, calls, rows = confusion.sum(axis=1), confusion.sum(axis=0), confusion.sum()
    present = (sizes > 0) / np.count_nonzero(sizes)
    shares = present if positive is None else np.arange(len(sizes)) == positive

    def of_own(shares: np.ndarray, counts: np.ndarray) -> np.ndarray:
        return np.broadcast_to(shares / np.maximum(counts, 1), confusion.shape)

    def of_others(counts: np.ndarray) -> np.ndarray:
        each = of_own(shares, rows - counts)
        return each[0].sum() - each

    balanced = of_own(present, sizes).T
    return {
        "accuracy": np.full(confusion.shape, 1 / rows),
        "balanced_accuracy": balanced,
        "sensitivity": of_own(shares, sizes).T,
        "specificity": of_others(sizes).T,
        "positive_predictive_value": of_own(shares, calls),
        "negative_predictive_value": of_others(calls),
        # Scaled to give the variance of the Mann-Whitney statistic where the network only guesses.
        "auc": balanced / (np.sqrt(3) * max(1 - present.max(), 0.5)),
    }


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
