"""How well one network does on the training, validation and test rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaapp.data.dataset import Dataset, Label
from gaapp.data.splits import Split, untested_classes
from gaapp.network.metrics import Rates, overall
from gaapp.network.model import Model
from gaapp.network.snapshot import defined
from gaapp.phrases import aligned, listed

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


@dataclass(frozen=True, eq=False)
class Figures:
    """From 0 to 1; None is undefined. With more than two classes, rates are means over the classes that have rows."""

    accuracy: float
    largest_class_accuracy: float
    balanced_accuracy: float | None
    sensitivity: float | None
    specificity: float | None
    positive_predictive_value: float | None
    negative_predictive_value: float | None
    auc: float | None
    confusion: np.ndarray  # rows are true classes, columns predicted ones

    @classmethod
    def of(cls, model: Model, sums: np.ndarray, codes: np.ndarray) -> "Figures":
        """From `Model.sums` and the true classes of at least one row."""
        count = len(model.classes)
        confusion = np.bincount(codes.astype(np.intp) * count + model.decisions(sums), minlength=count**2)
        confusion = confusion.reshape(count, count)
        sizes, rates = confusion.sum(axis=1), _rates(confusion)
        balanced = overall(rates.sensitivity, sizes, None) if np.count_nonzero(sizes) > 1 else np.nan
        areas = [area_under_curve(scores, codes == code) for code, scores in model.rankings(sums) if sizes[code]]
        return cls(
            float(confusion.trace() / len(codes)),
            float(sizes.max() / len(codes)),
            defined(balanced),
            **{name: defined(overall(rate, sizes, model.positive)) for name, rate in rates._asdict().items()},
            auc=defined(np.mean(areas)) if areas else None,
            confusion=confusion,
        )

    @property
    def class_sizes(self) -> np.ndarray:
        return self.confusion.sum(axis=1)

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def by_class(self) -> Rates:
        return _rates(self.confusion)

    def spelled(self, name: str) -> str:
        """One of `FIGURE_TITLES`, for people to read."""
        figure = getattr(self, name)
        return "undefined" if figure is None else f"{figure:.4f}" if name == "auc" else f"{figure:.2%}"

    def as_dict(self, classes: tuple[Label, ...]) -> dict[str, Any]:
        names = [str(name) for name in classes]
        return {
            "rows": self.rows,
            "classes": dict(zip(names, self.class_sizes.tolist(), strict=True)),
            **{name: getattr(self, name) for name in FIGURE_TITLES},
            "sensitivity_by_class": dict(zip(names, map(defined, self.by_class.sensitivity), strict=True)),
            "confusion": self.confusion.tolist(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A part that has no rows is None."""

    classes: tuple[Label, ...]
    train: Figures | None
    validation: Figures | None
    test: Figures | None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if any(figures.confusion.shape != (len(self.classes),) * 2 for figures in self.parts.values()):
            raise ValueError("a confusion matrix does not match the classes")

    @classmethod
    def of(cls, model: Model, dataset: Dataset, split: Split, validated: Model | None) -> "Report":
        """`validated` is scored on the validation rows: `model`, or a part of it that did not learn from them."""

        def figures(scored: Model, rows: np.ndarray) -> Figures | None:
            return Figures.of(scored, scored.sums(dataset.values, rows), dataset.codes[rows]) if len(rows) else None

        notes = _notes_on_split(dataset, split)
        if unused := [f"{name!r} ({why})" for name, why in dataset.ignored.items()]:
            notes.append(f"It does not use {listed(unused)}.")
        if len(split.validation) and validated is None:
            notes.append("This network may also have learned from the validation rows, so their figures flatter it.")
        elif len(split.validation) and validated is not model:
            notes.append("The validation figures are those of the part of this network that never learned from them.")
        parts = figures(model, split.train), figures(validated or model, split.validation), figures(model, split.test)
        return cls(model.classes, *parts, tuple(notes))

    @property
    def parts(self) -> dict[str, Figures]:
        """Those that have rows, by title."""
        return {title: figures for name, title in PART_TITLES.items() if (figures := getattr(self, name))}

    def as_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in PART_TITLES}
        return {name: part and part.as_dict(self.classes) for name, part in parts.items()} | {"notes": list(self.notes)}

    def __repr__(self) -> str:
        return "\n".join([*aligned(figures_table(self.parts, self.classes)), *self.notes])


def figures_table(parts: dict[str, Figures], classes: tuple[Label, ...]) -> list[list[str]]:
    """Cells for people to read: a header, then a line a figure, with a column for each part."""
    sizes = [figures.class_sizes for figures in parts.values()]
    return [
        ["", *parts],
        *([f"Rows of {name}", *(f"{size[code]:,}" for size in sizes)] for code, name in enumerate(classes)),
        *([title, *(figures.spelled(name) for figures in parts.values())] for name, title in FIGURE_TITLES.items()),
    ]


def area_under_curve(scores: np.ndarray, is_member: np.ndarray) -> float:
    """The chance that a member outscores another row, with ties as halves. NaN unless there are both."""
    members, others = np.sort(scores[is_member]), np.sort(scores[~is_member])
    if not len(members) or not len(others):
        return np.nan
    beaten_twice = others.searchsorted(members, "left").sum() + others.searchsorted(members, "right").sum()
    return float(beaten_twice / (2 * len(members) * len(others)))


def _rates(confusion: np.ndarray) -> Rates:
    return Rates.of(confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1))


def _notes_on_split(dataset: Dataset, split: Split) -> list[str]:
    notes = []
    if not len(split.test):
        notes.append("There are no test rows, so these figures may be better than what new rows will give.")
    lone = [name for name, size in dataset.class_sizes.items() if size == 1]
    if untested := untested_classes(dataset, split) if len(split.test) else lone:
        notes.append(f"{_the_classes(untested)} cannot be tested, for want of rows to set aside.")
    trained = np.bincount(dataset.codes[split.train], minlength=len(dataset.classes))
    if unlearned := [name for name, size in zip(dataset.classes, trained, strict=True) if not size]:
        notes.append(f"{_the_classes(unlearned)} had no training rows.")
    return notes


def _the_classes(classes: Sequence[Label]) -> str:
    names = listed([f"'{name}'" for name in classes], _MOST_CLASSES_NAMED)
    return f"The class {names}" if len(classes) == 1 else f"The classes {names}"
