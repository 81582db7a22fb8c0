"""The real stages, cheapest first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gaapp.formula.expression.terms import ONE, Expression, brackets_of, single, variable
from gaapp.formula.expression.trees import Formula
from gaapp.formula.given import given_pairs
from gaapp.formula.search.real.growth import grow
from gaapp.formula.search.real.inputs import Subproblem, full_view, reduced_view
from gaapp.formula.search.real.library import LARGE, MEDIUM, SMALL
from gaapp.formula.search.real.polish import ExpressionFit
from gaapp.formula.search.real.products import exponentials, power_law, sparse_products
from gaapp.formula.search.real.scales import scaled_factors
from gaapp.formula.search.real.separation import refactor, separable_groups
from gaapp.formula.search.real.sums import (
    OUTERS,
    PLAIN,
    RECIPROCAL,
    ROOT,
    full_sum,
    goal_of,
    polynomials,
    quotients,
    sparse_sums,
)
from gaapp.formula.search.real.workspace import Job, Workspace, promise
from gaapp.formula.search.stages import Context, Stage
from gaapp.settings.formula import FormulaSettings

_LARGEST_PARENT = 250  # bits
_BEAM_WORK = 400_000  # a beam's width times the length of its library


def stage_at(turn: int) -> Stage:
    if turn < len(_OPENING):
        return _OPENING[turn]
    again = _CYCLE[(turn - len(_OPENING)) % len(_CYCLE)]
    # A library counts as tried once. Whether it is read again depends on the cache, which a reopened run lacks.
    return Stage(again.name, lambda context: again.run(replace(context, tried=[])))


def _stage(name: str, work: Callable[[Workspace], list[Formula]]) -> Stage:
    return Stage(name, np.errstate(all="ignore")(lambda context: work(Workspace(context))))


def _scan(name: str, jobs: Callable[[Workspace], Iterator[Job]]) -> Stage:
    def work(space: Workspace) -> list[Formula]:
        formulas = space.propose(name, partial(jobs, space))
        space.context.tried.extend(space.library_sizes.values())
        return formulas

    return _stage(name, work)


def _width(terms: int, most: int = 64) -> int:
    return min(most, _BEAM_WORK // max(terms, 1))


def _laws(space: Workspace) -> Iterator[Job]:
    goal = goal_of(space, PLAIN)
    yield partial(full_sum, space, goal, (ONE,))
    yield partial(power_law, space)
    for parts in polynomials(full_view(space).atoms, len(space.sample), 1):
        yield partial(full_sum, space, goal, parts)


def _search(size: int, view_of: Callable[[Workspace], Subproblem], space: Workspace) -> Iterator[Job]:
    """Products, and sums inside each outer function, from a library of this size."""
    factor, atoms = view_of(space)
    terms, factors, _ = space.library(atoms, size)
    yield partial(sparse_products, space, factors, 3, 2 * _width(len(factors)), brackets_of(atoms))
    yield partial(sparse_products, space, exponentials(terms), 1, 2, brackets_of(atoms))
    for outer in OUTERS:
        width = _width(len(terms), 64 if outer is PLAIN else 24)
        yield partial(sparse_sums, space, goal_of(space, outer, factor), terms, 3 + (outer is PLAIN), width)


def _polynomials(space: Workspace) -> Iterator[Job]:
    """Full polynomials, alone or beside a term or two of the library, and quotients of sparse ones."""
    for factor, atoms in dict.fromkeys([full_view(space), reduced_view(space)]):
        terms, _, monomials = space.library(atoms, SMALL)
        full = polynomials(atoms, min(36, len(space.sample) - 1), 10)
        goal = goal_of(space, PLAIN, factor)
        yield from (partial(full_sum, space, goal, parts) for parts in full[1:])
        yield from (partial(sparse_sums, space, goal, terms, 2, 48, parts) for parts in full[:4] if len(parts) <= 15)
        for outer in (RECIPROCAL, ROOT):
            yield from (partial(full_sum, space, goal_of(space, outer, factor), parts) for parts in full[1:2])
        for outer in (PLAIN, ROOT):
            yield partial(quotients, space, goal_of(space, outer, factor), monomials, 6, 96)


def _scales(space: Workspace, given: tuple[Expression, ...] = ()) -> Iterator[Job]:
    atoms = reduced_view(space).atoms
    candidates = space.library(atoms, MEDIUM).terms.first(1500 if given else 4000)
    return scaled_factors(space, reduced_view(space), space.library(atoms, SMALL), candidates, given)


def _parents(space: Workspace) -> list[ExpressionFit]:
    """The best formula that is not too large, and the most promising small ones."""
    small = [each for each in space.found if each.rough_bits - each.misfit.bits < _LARGEST_PARENT]
    counts = (len(space.sample), *np.exp(space.context.rng.uniform(np.log((3, 12)), np.log((12, 60)))))
    chosen = [min(small, key=partial(promise, rows=len(space.sample), rows_counted=count)) for count in counts if small]
    return list({parent.expression: parent for parent in chosen}.values())


def _growth(space: Workspace) -> list[Formula]:
    def children(parent: ExpressionFit) -> list[Formula]:
        return space.finish(grow(space, parent, space.library(full_view(space).atoms, MEDIUM)))

    return [child for parent in _parents(space) for child in space.cached(parent.expression, partial(children, parent))]


def _rescaling(space: Workspace) -> list[Formula]:
    """Products that keep one factor of the best, which may be right, and seek the others anew."""
    factors = [
        factor for parent in _parents(space) for factor in parent.expression.as_term().factors if factor.arguments
    ]
    bases = dict.fromkeys(single(factor._replace(exponent=1.0)) for factor in factors if factor.exponent % 0.5 == 0)
    return [formula for base in list(bases)[:2] for formula in space.propose(base, partial(_scales, space, (base,)))]


def _separation(space: Workspace) -> list[Formula]:
    separable = [each for each in space.found if separable_groups(each.expression)]
    if not separable:
        return []
    parent = min(separable, key=partial(promise, rows=len(space.sample), rows_counted=30))
    return space.cached(("separation", parent.expression), lambda: space.finish(refactor(space, parent)))


def compile_kernels() -> None:
    """Run every kernel of these stages once."""
    pairs = given_pairs([1, 2, 3, 4, 5], [2.5, 4.5, 6.5, 8.5, 10.5])
    space = Workspace(Context(pairs, FormulaSettings(), (), np.random.default_rng(0), lambda: None))
    with np.errstate(all="ignore"):
        terms = space.library((variable(0),), 40).terms
        space.finish(space.fit([partial(sparse_sums, space, goal_of(space, PLAIN), terms, 2, 4)]))


_GROWTH = _stage("Improving the best formulas", _growth)
_OPENING = (
    _scan("Lines and power laws", _laws),
    _scan("Small formulas", partial(_search, SMALL, full_view)),
    _scan("Polynomials and quotients", _polynomials),
    _scan("Without plain factors", partial(_search, MEDIUM, reduced_view)),
    _scan("Constants inside functions", _scales),
    _stage("One factor at a time", _separation),
    _GROWTH,
    _stage("Constants inside factors", _rescaling),
    _scan("Larger formulas", partial(_search, LARGE, reduced_view)),
    _GROWTH,
    _GROWTH,
)
OPENING_TURNS = len(_OPENING)
_CYCLE = (_GROWTH, *_OPENING[1:])
