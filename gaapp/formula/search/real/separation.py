"""Multiplicative separability: where factors share no input, each can be sought as a smaller problem."""

from collections.abc import Iterator
from functools import partial

from gaapp.formula.expression.terms import Expression, inputs_of, single, variable
from gaapp.formula.search.real.library import SMALL
from gaapp.formula.search.real.polish import ExpressionFit
from gaapp.formula.search.real.scales import scaled_terms
from gaapp.formula.search.real.sums import EXPONENTIAL, PLAIN, RECIPROCAL, goal_of, sparse_sums
from gaapp.formula.search.real.workspace import Job, Workspace, promise

_MOST_INPUTS = 2  # in a group; a small library reaches too little with more
_MOST_STEPS = 4  # two rounds over two groups


def separable_groups(parent: Expression) -> list[set[int]]:
    """The small sets of inputs that share factors with no others, leaving out plain powers of one input."""
    groups: list[set[int]] = []
    factors = parent.as_term().factors
    for inputs in map(inputs_of, factors):
        joined = inputs.union(*(group for group in groups if group & inputs))
        groups = [*(group for group in groups if not group & inputs), joined]
    shaped = set().union(*(inputs_of(factor) for factor in factors if factor.arguments or factor.exponent % 0.5))
    return [group for group in groups if len(groups) > 1 and len(group) <= _MOST_INPUTS and group & shaped]


def refactor(space: Workspace, parent: ExpressionFit) -> list[ExpressionFit]:
    """Fits in which each group of factors in turn is sought anew, beside the best that is known of the others."""
    found: list[ExpressionFit] = []
    for group in (separable_groups(parent.expression) * 2)[:_MOST_STEPS]:
        found += space.fit(_replacements(space, parent.expression, group))
        separable = [each for each in [parent, *found] if separable_groups(each.expression)]
        parent = min(separable, key=partial(promise, rows=len(space.sample), rows_counted=60))
    return found


def _replacements(space: Workspace, parent: Expression, group: set[int]) -> Iterator[Job]:
    others = single(*(factor for factor in parent.as_term().factors if not inputs_of(factor) & group))
    atoms = tuple(map(variable, sorted(group)))
    terms = space.library(atoms, SMALL).terms
    yield partial(sparse_sums, space, goal_of(space, PLAIN, others), scaled_terms(space, atoms, terms), 1, 2, ())
    for outer in (PLAIN, RECIPROCAL, EXPONENTIAL):
        yield partial(sparse_sums, space, goal_of(space, outer, others), terms, 2, 24)
