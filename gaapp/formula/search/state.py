"""All that a guided search needs to go on. Tables of small formulas are rebuilt, not saved."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gaapp.evolution.census import Census
from gaapp.formula.expression.trees import Formula
from gaapp.formula.search.forms.state import FormState
from gaapp.formula.snapshot import Candidate

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Population:
    """An island's whole formulas in postfix order, with their scores. Constants are held as floats."""

    codes: np.ndarray
    constants: np.ndarray
    lengths: np.ndarray
    misfits: np.ndarray  # in bits
    losses: np.ndarray  # the misfit, and the bits of the tree itself

    @classmethod
    def empty(cls, count: int, width: int) -> Self:
        trees = np.zeros((count, width), np.int16), np.zeros((count, width)), np.zeros(count, np.int64)
        return cls(*trees, np.zeros(count), np.zeros(count))

    @classmethod
    def joined(cls, *parts: "Population") -> Self:
        return cls(*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Population":
        return Population(*(array[chosen] for array in self.arrays))

    @property
    def arrays(self) -> Arrays:
        return self.codes, self.constants, self.lengths, self.misfits, self.losses

    @property
    def trees(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.codes, self.constants, self.lengths


@dataclass(frozen=True, eq=False)
class Island:
    population: Population  # best first
    ids: np.ndarray
    success: np.ndarray  # for each kind of mutation, how often it has lately made a child better than its mother
    age: int = 0
    improved_at: int = 0


@dataclass(frozen=True)
class Entry:
    """A candidate in a hall of fame, with its description length."""

    candidate: Candidate
    bits: float


@dataclass(frozen=True, eq=False)
class SubSearchState:
    """The state of the search in one arithmetic."""

    elite: tuple[Entry, ...] = ()  # best first
    stages_run: int = 0
    generations_bred: int = 0
    bred_since_stage: int = 0
    bred_since_better: int = 0
    islands: tuple[Island, ...] = ()
    records: np.ndarray | None = None  # the lowest misfit that evolution has reported, by evaluator and length
    forms: FormState | None = None
    measured: tuple[Candidate, ...] = ()  # the fitted forms, while no exact formula is in sight
    stage: str = ""
    improved_at: int = 0
    formulas_tried: int = 0
    census: Census[Formula] | None = None

    @property
    def generation(self) -> int:
        return self.stages_run + self.generations_bred

    def dated(self, generation: int) -> Self:
        """With its census at the run's count of generations, which both arithmetics add to."""
        census = ((self.forms or self).census or Census()).dated(generation)
        return replace(self, census=census, forms=self.forms and replace(self.forms, census=census))

    @property
    def best(self) -> Candidate:
        return self.candidates[0]

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.measured or tuple(each.candidate for each in self.elite)


@dataclass(frozen=True, eq=False)
class GuidedState:
    generation: int
    stage: str
    parts: tuple[SubSearchState, ...]
    improved_at: int = 0
    best_error: float = math.inf
    formulas_tried: int = 0
    shortcuts: int = 0
