"""What is shown of a generation, whichever method made it."""

from dataclasses import dataclass
from functools import cached_property

from gaapp.formula.printer import formula_text
from gaapp.formula.trees import Formula

LEADERS = 10


@dataclass(frozen=True)
class Candidate:
    """A formula and how it does. `error` is its mean absolute difference on the pairs where it has a value."""

    formula: Formula
    hits: int
    undefined: int
    error: float

    @property
    def size(self) -> int:
        return self.formula.size

    @cached_property
    def text(self) -> str:
        return formula_text(self.formula)


@dataclass(frozen=True)
class FormulaSnapshot:
    """`leaders` are distinct and best first, so the first is the answer so far. `by_size` is smallest first."""

    generation: int
    stage: str
    leaders: tuple[Candidate, ...]
    by_size: tuple[Candidate, ...]
    best_error: float
    formulas_tried: int

    @property
    def best(self) -> Candidate:
        return self.leaders[0]
