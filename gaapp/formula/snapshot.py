"""What is shown of a generation, whichever method made it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from gaapp.caching import cached_property
from gaapp.evolution.census import Census, Counted
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula

LEADERS = 10


@dataclass(frozen=True)
class Candidate:
    """A formula and how it does. `error` is its mean absolute difference on the pairs where it has a value."""

    formula: Formula
    hits: int
    undefined: int
    error: float
    relative: bool = False  # whether it was fitted under noise that grows with the output
    r2: float | None = None  # of a real formula, once it is shown

    @property
    def size(self) -> int:
        return self.formula.size

    @cached_property
    def text(self) -> str:
        return formula_text(self.formula)


@dataclass(frozen=True)
class FormulaSnapshot(Counted[Formula]):
    """A generation's candidates: `leaders` start with the answer so far, and `by_size` with the smallest.

    `generation` counts every step of the search. Of those, `shortcuts` were algebra and not evolution.
    `best_error` is the lowest that an answer has had or, in the classic method, that of the generation's best tree.
    """

    generation: int
    stage: str
    leaders: tuple[Candidate, ...]
    by_size: tuple[Candidate, ...]
    best_error: float
    formulas_tried: int
    census: Census[Formula] | None = field(default=None, compare=False)  # as evolution last left it
    shortcuts: int = 0

    @classmethod
    def of(cls, generation: int, stage: str, best_first: Sequence[Candidate], best_error: float, tried: int) -> Self:
        return cls(generation, stage, tuple(best_first[:LEADERS]), best_of_each_size(best_first), best_error, tried)

    @property
    def best(self) -> Candidate:
        return self.leaders[0]


def best_of_each_size(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    """Smallest first, leaving out those that do no better than a smaller one."""
    kept: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: (each.size, each.undefined, each.error, -each.hits)):
        improves = not kept or (each.undefined, each.error) < (kept[-1].undefined, kept[-1].error)
        if improves or (each.size > kept[-1].size and each.hits > max(other.hits for other in kept)):
            kept.append(each)
    return tuple(kept)
