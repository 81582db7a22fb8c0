"""A stage, which the manual calls a shortcut: a step that proposes formulas by algebra or enumeration."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.evolution.workers import Part, Result, Workers
from gaapp.formula.expression.operators import Arithmetic, operator_codes
from gaapp.formula.expression.trees import Formula
from gaapp.formula.pairs import Pairs
from gaapp.settings.formula import FormulaSettings


@dataclass(frozen=True)
class Context:
    """What a stage is given.

    `found` has the best formulas so far in the stage's arithmetic, smallest first.
    `cache` lasts as long as the search but is not saved, so it may hold only what follows from pairs and settings.
    """

    pairs: Pairs
    settings: FormulaSettings
    found: tuple[Formula, ...]
    rng: np.random.Generator
    checkpoint: Checkpoint
    cache: dict[Hashable, Any] = field(default_factory=dict)
    workers: Workers = field(default_factory=Workers)
    tried: list[int] = field(default_factory=list)  # a stage adds the number of formulas in each table that it reads

    def map(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
        """The results in order, worked out on all workers. The parts must not depend on how many those are."""

        def checked(part: Part) -> Result:
            self.checkpoint()
            return function(part)

        return self.workers.map(checked, parts)

    def allowed(self, arithmetic: Arithmetic) -> frozenset[int]:
        """The codes of the operators that formulas may use."""
        return frozenset(operator_codes(self.settings.operators, arithmetic).tolist())

    def cached(self, key: Hashable, build: Callable[[], Result]) -> Result:
        if key not in self.cache:
            self.cache[key] = build()
        return self.cache[key]


@dataclass(frozen=True)
class Stage:
    """One step of the search. It is budgeted in work, never in time, and proposes formulas for the search to judge."""

    name: str
    run: Callable[[Context], Iterable[Formula]]
