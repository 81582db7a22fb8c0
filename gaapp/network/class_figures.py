"""How often a network's answers are the given classes."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from gaapp.data.dataset import Label
from gaapp.data.grouping import intraclass_correlation
from gaapp.network.intervals import design_effect, wilson_interval
from gaapp.network.metrics import Rates, defined, overall
from gaapp.network.model import Model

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

_CLEARLY_BETTER = 0.1  # than the balanced accuracy of a guess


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
