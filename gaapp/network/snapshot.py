"""What every method shows of a generation."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import SupportsFloat

import numpy as np

from gaapp.data.dataset import Label
from gaapp.network.forward import Shape
from gaapp.network.genes import weights_of
from gaapp.network.metrics import Tally
from gaapp.network.model import Network


class Source(IntEnum):
    """Whom a child's gene came from."""

    FIRST = 0
    SECOND = 1
    BOTH = 2  # mixed bits, or a blend


@dataclass(frozen=True, eq=False)
class Birth:
    """One real birth. `shape.neuron_sizes` says which genes belong to which neuron."""

    shape: Shape
    genes: np.ndarray  # (3, genes): first parent, second parent, newborn child; uint32 in classic, else weights
    fitness: np.ndarray  # of the same three
    crossover: str  # the kind that the child drew; empty if it is a copy of the first parent
    sources: np.ndarray  # each gene's `Source`
    mutations: np.ndarray  # not zero where a gene was mutated; in classic, the bit that was flipped

    @property
    def bits(self) -> np.ndarray | None:
        return self.genes if self.genes.dtype == np.uint32 else None

    @property
    def weights(self) -> np.ndarray:
        return self.genes if self.bits is None else weights_of(self.genes)

    @property
    def mutated(self) -> np.ndarray:
        return self.mutations != 0

    @property
    def cuts(self) -> np.ndarray:
        """The genes that have a cut just before them, inside their neuron."""
        if not self.crossover.endswith("-point"):
            return np.empty(0, np.intp)
        return np.setdiff1d(np.flatnonzero(np.diff(self.sources)) + 1, self.shape.neuron_sizes.cumsum())


@dataclass(frozen=True, eq=False)
class Kept:
    """The best network so far, and its figures on validation rows. None is a figure that is not known or defined."""

    network: Network
    generation: int
    score: float | None = None
    sensitivity: float | None = None
    specificity: float | None = None
    accuracy: float | None = None
    unseen: Network | None = None  # where `network` learned from the validation rows, its part that did not

    @classmethod
    def scored(cls, network: Network, generation: int, tally: Tally) -> "Kept":
        """`tally` is of this network alone."""
        rates, scores = tally.rates, tally.score(tally.problem.settings.metric)
        figures = (scores, tally.overall(rates.sensitivity), tally.overall(rates.specificity), tally.accuracy)
        score, sensitivity, specificity, accuracy = (defined(figure[0]) for figure in figures)
        return cls(network, generation, score, sensitivity, specificity, accuracy)


@dataclass(frozen=True, eq=False)
class NetworkSnapshot:
    """Outputs have one entry a class, in the dataset's order: see `Tally.mean_outputs`."""

    generation: int
    population: int
    mean_age: float
    mean_fitness: float
    mean_outputs: np.ndarray
    fittest: Network
    fittest_outputs: np.ndarray
    fittest_fitness: float
    fittest_age: int
    validation_accuracy: float | None
    kept: Kept
    birth: Birth | None = None

    def figures(self, classes: tuple[Label, ...]) -> dict[str, float | None]:
        """Its numbers under plain headings, for a log or a spreadsheet."""

        def by_class(heading: str, outputs: np.ndarray) -> dict[str, float | None]:
            return {f"{heading} for {name}": defined(output) for name, output in zip(classes, outputs, strict=True)}

        return {
            "generation": self.generation,
            "population": self.population,
            "mean age": self.mean_age,
            "mean fitness": self.mean_fitness,
            **by_class("mean output", self.mean_outputs),
            "best fitness": self.fittest_fitness,
            "age of best": self.fittest_age,
            **by_class("output of best", self.fittest_outputs),
            "validation accuracy": self.validation_accuracy,
            "kept generation": self.kept.generation,
            "kept score": self.kept.score,
            "kept sensitivity": self.kept.sensitivity,
            "kept specificity": self.kept.specificity,
            "kept accuracy": self.kept.accuracy,
        }


def defined(figure: SupportsFloat) -> float | None:
    return None if math.isnan(figure) else float(figure)
