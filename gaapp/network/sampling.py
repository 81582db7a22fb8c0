"""Which rows a method looks at, when it does not look at them all."""

from dataclasses import dataclass

import numpy as np

from gaapp.network.problem import Sample

ENOUGH_TO_JUDGE = 10_000
ENOUGH_OF_A_CLASS = 50


@dataclass(frozen=True, eq=False)
class Deck:
    """Deals row numbers so that each class comes up as often as its share says."""

    rows: np.ndarray  # class by class
    class_ends: np.ndarray
    share_ends: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, labels: np.ndarray, class_weights: np.ndarray) -> "Deck":
        """`labels` has one entry for each of `rows`; `class_weights` says what one row of each class counts for."""
        sizes = np.bincount(labels, minlength=len(class_weights))
        share_ends = np.append(0.0, sizes * class_weights).cumsum()
        return cls(rows[by_class(labels)], np.append(0.0, sizes).cumsum(), share_ends / share_ends[-1])

    def deal(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """One row from each of `count` equal stretches of the deck, shuffled: fairer than independent draws."""
        places = np.interp((np.arange(count) + rng.random(count)) / count, self.share_ends, self.class_ends)
        dealt = self.rows.take(places.astype(np.intp), mode="clip")
        rng.shuffle(dealt)
        return dealt


def by_class(labels: np.ndarray) -> np.ndarray:
    return np.argsort(labels.astype(np.int16), kind="stable")  # short integers sort in linear time


def picked(sample: Sample, rows: np.ndarray) -> Sample:
    return Sample(sample.inputs.take(rows, axis=0), sample.labels[rows])


def rows_to_judge(labels: np.ndarray) -> np.ndarray:
    """Every row, or of very many every n-th of each class, as long as that leaves enough of the smallest."""
    sizes = np.bincount(labels)
    stride = min(len(labels) // ENOUGH_TO_JUDGE, sizes[sizes > 0].min() // ENOUGH_OF_A_CLASS)
    return by_class(labels)[:: max(stride, 1)]
