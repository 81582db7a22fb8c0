"""All that the evolution of forms needs to go on."""

from dataclasses import dataclass

from gaapp.evolution.census import Census
from gaapp.formula.expression.forms import Form
from gaapp.formula.expression.trees import Formula
from gaapp.formula.search.forms.rows import Score
from gaapp.formula.snapshot import Candidate


@dataclass(frozen=True)
class Member:
    """A fitted form, in the search's units, and how it was born. Its mother is the first of its parents."""

    id: int
    parents: tuple[int, ...]
    birth: str
    form: Form
    score: Score  # on its island's rows


@dataclass(frozen=True)
class FormIsland:
    members: tuple[Member, ...] = ()  # best first
    idle: int = 0  # generations since its best improved


@dataclass(frozen=True)
class Finalist:
    """A form as it is shown, judged on the same rows as every other."""

    member: Member
    candidate: Candidate
    score: Score
    correlation: float  # of each residual and the next
    has_outliers: bool
    has_spike: bool = False  # see `Behaviour`
    is_as_given: bool = False  # whether its formula is a stage's or the user's, and not written from its form


@dataclass(frozen=True, eq=False)
class FormState:
    front: tuple[Finalist, ...]  # the answer first
    independent: float  # how many rows count
    islands: tuple[FormIsland, ...] = ()
    census: Census[Formula] | None = None
    generation: int = 0
    improved_at: int = 0
    formulas_tried: int = 0
