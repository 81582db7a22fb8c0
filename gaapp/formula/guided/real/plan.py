"""The real stages, cheapest first."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gaapp.formula.given import given_pairs
from gaapp.formula.guided.real.expression import ONE, variable
from gaapp.formula.guided.real.focus import focused, telling_arguments
from gaapp.formula.guided.real.growth import grown
from gaapp.formula.guided.real.inputs import View, reduced_view, whole_view
from gaapp.formula.guided.real.polish import Judged
from gaapp.formula.guided.real.products import power_law, sparse_products
from gaapp.formula.guided.real.sums import (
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
from gaapp.formula.guided.real.task import Job, Task, promise
from gaapp.formula.guided.stages import Context, Stage
from gaapp.formula.trees import Formula
from gaapp.settings.formula import FormulaSettings

SMALL, MEDIUM, LARGE = 1500, 12_000, 60_000
_LARGEST_PARENT = 170  # bits
_BEAM_WORK = 400_000  # a beam's width times the length of its library


def stage_at(turn: int) -> Stage:
    return _OPENING[turn] if turn < len(_OPENING) else _CYCLE[(turn - len(_OPENING)) % len(_CYCLE)]


def _stage(name: str, work: Callable[[Task], list[Formula]]) -> Stage:
    @np.errstate(all="ignore")
    def run(context: Context) -> list[Formula]:
        return work(Task(context))

    return Stage(name, run)


def _scan(name: str, jobs: Callable[[Task], Iterator[Job]]) -> Stage:
    """A stage that depends on the formulas so far only through the weights of the rows."""

    def work(task: Task) -> list[Formula]:
        return task.remembered((name, task.weights.tobytes()), lambda: task.finished(task.fitted(jobs(task))))

    return _stage(name, work)


def _width(terms: int, most: int = 64) -> int:
    return min(most, _BEAM_WORK // max(terms, 1))


def _laws(task: Task) -> Iterator[Job]:
    goal = goal_of(task, PLAIN)
    yield partial(full_sum, task, goal, (ONE,))
    yield partial(power_law, task)
    for parts in polynomials(whole_view(task).inputs, len(task.sample), 1):
        yield partial(full_sum, task, goal, parts)


def _search(size: int, depth: int, view_of: Callable[[Task], View], task: Task) -> Iterator[Job]:
    factor, inputs = view_of(task)
    terms, factors, _ = task.library(inputs, size)
    yield partial(sparse_products, task, factors, 3, 2 * _width(len(factors)))
    for outer in OUTERS:
        width = _width(len(terms), 64 if outer is PLAIN else 24)
        yield partial(sparse_sums, task, goal_of(task, outer, factor), terms, depth + (outer is PLAIN), width)


def _polynomials(task: Task) -> Iterator[Job]:
    for factor, inputs in dict.fromkeys([whole_view(task), reduced_view(task)]):
        terms, _, monomials = task.library(inputs, SMALL)
        full = polynomials(inputs, min(36, len(task.sample) - 1), 10)
        goal = goal_of(task, PLAIN, factor)
        yield from (partial(full_sum, task, goal, parts) for parts in full[1:])
        yield from (partial(sparse_sums, task, goal, terms, 2, 48, parts) for parts in full[:4] if len(parts) <= 15)
        for outer in (RECIPROCAL, ROOT):
            yield from (partial(full_sum, task, goal_of(task, outer, factor), parts) for parts in full[1:2])
        for outer in (PLAIN, ROOT):
            yield partial(quotients, task, goal_of(task, outer, factor), monomials, 6, 96)


def _scales(task: Task) -> Iterator[Job]:
    factor, inputs = reduced_view(task)
    small = task.library(inputs, SMALL)
    candidates = task.library(inputs, MEDIUM).terms.first(4000)
    groups = [
        [argument ** float(power) for power in (1, -1, 2, -2)] for argument in telling_arguments(task, candidates, 2)
    ]
    if len(inputs) <= 3:
        groups.append([variable(column) ** power for column in inputs for power in (1.0, 2.0)])
    for arguments in groups:
        terms, factors, _ = focused(task, arguments, small)
        yield partial(sparse_products, task, factors, 2, 64)
        yield partial(sparse_sums, task, goal_of(task, PLAIN, factor), terms, 3, 32)


def _growth(task: Task) -> list[Formula]:
    """The parents are the best formula and the most promising small ones. Each is worked on once."""
    small = [each for each in task.found if each.rough_bits - each.misfit.bits < _LARGEST_PARENT]
    counts = (len(task.sample), *np.exp(task.context.rng.uniform(np.log((3, 12)), np.log((12, 60)))))
    chosen = [min(small, key=partial(promise, rows=len(task.sample), rows_counted=count)) for count in counts if small]

    def children(parent: Judged) -> list[Formula]:
        return task.finished(grown(task, parent, task.library(whole_view(task).inputs, MEDIUM)))

    parents = {parent.expression: parent for parent in chosen}
    return [child for key, parent in parents.items() for child in task.remembered(key, partial(children, parent))]


def compile_kernels() -> None:
    """Run every kernel of these stages once."""
    pairs = given_pairs([1, 2, 3, 4, 5], [2.5, 4.5, 6.5, 8.5, 10.5])
    task = Task(Context(pairs, FormulaSettings(), (), np.random.default_rng(0), lambda: None))
    with np.errstate(all="ignore"):
        task.finished(
            task.fitted([partial(sparse_sums, task, goal_of(task, PLAIN), task.library((0,), 40).terms, 2, 4)])
        )


_GROWTH = _stage("improving the best formulas", _growth)
_OPENING = (
    _scan("lines and power laws", _laws),
    _scan("small formulas", partial(_search, SMALL, 3, whole_view)),
    _scan("polynomials and quotients", _polynomials),
    _scan("without plain factors", partial(_search, MEDIUM, 3, reduced_view)),
    _scan("constants inside functions", _scales),
    _GROWTH,
    _scan("larger formulas", partial(_search, LARGE, 3, reduced_view)),
    _GROWTH,
    _scan("formulas of all inputs", partial(_search, MEDIUM, 4, whole_view)),
    _GROWTH,
)
_CYCLE = (_GROWTH, *_OPENING[1:])
