"""Rules with a choice in them: by a remainder, a threshold or a comparison. Each branch is solved on its own pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.kernels import trace_values
from gaapp.formula.expression.trees import Formula, Node, constant, operation
from gaapp.formula.judging.choices import pieces_meet, square_test
from gaapp.formula.judging.evidence import bears_out_a_branch
from gaapp.formula.judging.readability import awkwardness
from gaapp.formula.judging.scores import fits_all
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.integer import algebra
from gaapp.formula.search.integer.algebra import X
from gaapp.formula.search.integer.floors import over_constants
from gaapp.formula.search.integer.linear import Regressor, fitted_sum, monomials
from gaapp.formula.search.integer.lookups import MEDIUM, SMALL, Found, Lookup
from gaapp.formula.search.integer.sample import kernel_sample, may_recur, opening
from gaapp.formula.search.integer.words import growing_quotients, substitute
from gaapp.formula.search.stages import Context

_MODULI = (2, 3, 4, 5)
_TESTED_INPUTS = 4  # puzzles have few
_MOST_FOUND = 4  # the plainest, and a few rivals
_WIDEST_GAP = 100  # between two inputs, in which every number is tried as a threshold
_FEWEST_TERMS = 3  # of each sequence that takes turns


class Test(NamedTuple):
    code: int
    left: Node
    right: Node


def two_branches(context: Context) -> Found:
    if len(sample := kernel_sample(context)):
        yield from _Chooser(context, sample, SMALL).found(branches=2)


def three_branches(context: Context) -> Found:
    """With longer formulas in them, too."""
    if len(sample := kernel_sample(context)):
        chooser = _Chooser(context, sample, MEDIUM)
        yield from chooser.found(branches=2) or chooser.found(branches=3)


def by_the_last_output(context: Context) -> Found:
    """Recurrences that choose, such as "halve it if it is even", or "double it" and "add one" in turn."""
    if may_recur(context) and len(start := opening(context)) > 5:
        last, last_but_one = (_Chooser(context, start, SMALL, lags) for lags in (1, 2))
        yield from [*last.found(branches=2), *last_but_one.found(branches=2)] or last.found(branches=3)


def after_zero(context: Context) -> Found:
    """A rule from 1 on, with a value of its own at 0, as many sequences have by convention."""
    start = opening(context)
    if len(start) > 2 * _FEWEST_TERMS and start.exact_inputs[0, 0] == 0:
        rest = replace(context, pairs=start[1:], found=(), cache={})
        lookup = Lookup.of(rest, MEDIUM, rest.pairs, words=True)
        for tree in filter(None, [*lookup.sums(0).found(2), *two_branches(rest), *growing_quotients(rest)]):
            yield operation(op.IF_EQUAL, X, constant(0), constant(int(start.exact_outputs[0])), tree)


def turns(context: Context, count: int) -> Found:
    """That many sequences that take turns, each solved as one that counts from 1."""
    start = opening(context)
    if len(start) < _FEWEST_TERMS * count or start.exact_inputs[0, 0] < 0:
        return
    branches = {}
    for turn in range(count):
        first, own = int(start.exact_inputs[turn, 0]), start[turn::count]
        if tree := _plainest([_polynomial(own, context)], own):
            branches[first % count] = tree
            continue
        counts = np.arange(1, len(own) + 1)[:, None]
        alone = replace(own, inputs=counts.astype(float), whole_inputs=counts)
        if not (tree := _sequence_rule(replace(context, pairs=alone, found=(), cache={}))):
            return
        leaves = {op.INPUT: operation(op.DIVIDE, operation(op.ADD, X, constant(count - first)), constant(count))}
        leaves |= {op.EARLIER + lag: Node(op.EARLIER + lag * count) for lag in range(1, op.LONGEST_LAG // count + 1)}
        branches[first % count] = substitute(tree, leaves)
    tree = branches[count - 1]
    for remainder in reversed(range(count - 1)):
        tree = operation(op.IF_EQUAL, _remainder(X, count), constant(remainder), branches[remainder], tree)
    yield tree


def _sequence_rule(context: Context) -> Node | None:
    pairs, lookup = context.pairs, Lookup.of(context, SMALL, context.pairs, words=True)
    exact = np.flatnonzero((lookup.bank.values == lookup.target).all(axis=1))[:1]
    trees = [*map(lookup.bank.tree, exact), *lookup.sums(0).found(2)]
    return _plainest(trees, pairs) or _plainest(list(algebra.recurrences(context)), pairs)


def _polynomial(pairs: Pairs, context: Context) -> Node | None:
    """A low one that fits with a pair to spare."""
    terms = monomials(pairs.exact_inputs.T.tolist(), 3, len(pairs) - 1)
    return fitted_sum(terms, pairs.exact_outputs.tolist(), context.allowed(op.Arithmetic.WHOLE))


def _plainest(trees: Sequence[Node | None], pairs: Pairs, are_exact: bool = False) -> Node | None:
    """Of those that the pairs bear out as a branch."""
    formulas = [Formula.of(tree, op.Arithmetic.WHOLE, pairs.names) for tree in trees if tree]
    for formula in sorted(formulas if are_exact else map(pairs.started, formulas), key=awkwardness):
        if bears_out_a_branch(formula, pairs) and (are_exact or fits_all(formula, pairs)):
            return formula.tree
    return None


def _remainder(tree: Node, modulus: int) -> Node:
    return operation(op.REMAINDER, tree, constant(modulus))


class _Chooser:
    """Finds choices for some pairs. A set of them is an int, with a bit for each pair."""

    def __init__(self, context: Context, pairs: Pairs, capacity: int, lags: int = 0) -> None:
        self._context, self._pairs, self._is_thorough = context, pairs[lags:], capacity > SMALL
        self._lookups = [Lookup.of(context, capacity, pairs, lags, words) for words in (False, True)[: 1 + (not lags)]]
        self._bits = 1 << np.arange(len(self._pairs))
        self._hits = [(each.bank.values == each.target) @ self._bits for each in self._lookups]
        self._columns = pairs.table(op.Arithmetic.WHOLE, lags).columns
        self._lags = lags
        self._tests: dict[int, Test] = {}
        for test in tests_for(pairs, lags):
            left, right = self._values(test.left), self._values(test.right)
            if op.NO_VALUE not in left:
                self._tests.setdefault(
                    int((left == right if test.code == op.IF_EQUAL else left < right) @ self._bits), test
                )
        self._branch = cache(self._solved)

    def found(self, branches: int, rows: int | None = None) -> list[Node]:
        """The plainest choices with that many branches."""
        rows, trees = int(self._bits.sum()) if rows is None else rows, []
        for holds, test in self._tests.items():
            self._context.checkpoint()
            taken, rest = rows & holds, rows & ~holds
            if not taken or not rest:
                continue
            if branches > 2:
                # Only a branch that cannot be widened leaves a rest that is worth the time.
                is_widest = not any(
                    taken != other and taken & other == taken and self._branch(other) for other in self._tests
                )
                otherwise = self.found(branches - 1, rest)[:1] if self._branch(taken) and is_widest else []
            else:
                is_solved = all(map(self._branch, sorted((taken, rest), key=int.bit_count)))
                otherwise = [self._branch(rest)] if is_solved else []  # type: ignore[list-item]
            trees += [self._choice(test, self._branch(taken), each) for each in otherwise]  # type: ignore[arg-type]
        names = self._pairs.names
        return sorted(trees, key=lambda tree: awkwardness(Formula.of(tree, op.Arithmetic.WHOLE, names)))[:_MOST_FOUND]

    def _choice(self, test: Test, then: Node, otherwise: Node) -> Node:
        """The choice, with its threshold moved to where the two branches meet if the pairs allow that."""
        tree = operation(*test, then, otherwise)
        if test.code == op.IF_LESS and test.right.code == op.CONSTANT:
            column = self._pairs.exact_inputs[:, test.left.code - op.INPUT]
            below, above = int(column[column < test.right.value].max()), int(column[column >= test.right.value].min())
            for limit in range(below, above + 1) if above - below <= _WIDEST_GAP else (below, above):
                moved = operation(op.IF_LESS, test.left, constant(limit), then, otherwise)
                if pieces_meet(Formula.of(moved, op.Arithmetic.WHOLE, self._pairs.names)):
                    return moved
        return tree

    def _solved(self, rows: int) -> Node | None:
        """The plainest formula for these pairs alone."""
        chosen, plain = np.flatnonzero(rows & self._bits), self._lookups[0]
        pairs, target = self._pairs[chosen], plain.target[chosen]
        if len(chosen) < 2:
            return None
        trees: list[Node | None] = [constant(int(target[0]))] if np.ptp(target) == 0 else []
        for lookup, hits in zip(self._lookups, self._hits, strict=True):
            trees += map(lookup.bank.tree, np.flatnonzero(hits & rows == rows)[:1])
        trees.append(_polynomial(pairs, self._context))
        if self._lags and (step := self._step(chosen)):
            return step
        if self._is_thorough and not any(trees) and 4 * len(chosen) > 3 * len(self._bits):
            trees += over_constants(
                monomials(pairs.exact_inputs.T.tolist(), 2, len(chosen) - 3), target, plain.allowed, 1
            )
        return _plainest(trees, pairs, are_exact=True) if any(trees) else None

    def _step(self, chosen: np.ndarray) -> Node | None:
        """A line in the earlier output, as most steps of a puzzle are. With no pair to spare, its numbers are whole."""
        plain, lag = self._lookups[0], Node(op.EARLIER + self._lags)
        one, earlier = Regressor(constant(1), [1] * len(chosen)), Regressor(lag, self._values(lag)[chosen].tolist())
        for terms in [earlier], [one, earlier]:
            if tree := fitted_sum(terms, plain.target[chosen].tolist(), plain.allowed):
                divides = any(node.code == op.DIVIDE for node in tree.postfix())
                return None if divides and len(chosen) == len(terms) else tree
        return None

    def _values(self, tree: Node) -> np.ndarray:
        formula = Formula.of(tree, op.Arithmetic.WHOLE)
        values = np.empty((len(formula.codes), len(self._pairs)), np.int64)
        trace_values(np.array(formula.codes, np.int16), np.array(formula.constants), self._columns, values)
        return values[-1]


def tests_for(pairs: Pairs, lags: int) -> Iterator[Test]:
    """The commonest first, since only the first is kept of those that part the pairs alike."""
    if lags:
        yield from _tests_in_recurrences(lags)
        return
    inputs, zero = [Node(op.INPUT + index) for index in range(len(pairs.names))][:_TESTED_INPUTS], constant(0)
    for one, other in combinations(inputs, 2):
        yield from (Test(op.IF_LESS, one, other), Test(op.IF_LESS, other, one), Test(op.IF_EQUAL, one, other))
    for each, column in zip(inputs, pairs.exact_inputs.T, strict=False):
        for below, above in pairwise(np.unique(column).tolist()):
            yield Test(op.IF_LESS, each, constant(_threshold(below, above)))
        for modulus in _MODULI:
            remainders = range(modulus if modulus > 2 else 1)
            yield from (Test(op.IF_EQUAL, _remainder(each, modulus), constant(value)) for value in remainders)
        yield Test(op.IF_EQUAL, operation(op.DIVISOR_COUNT, each), constant(2))
        yield Test(op.IF_EQUAL, *square_test(each))
    for one, other in combinations(inputs, 2):
        yield Test(op.IF_EQUAL, _remainder(operation(op.ADD, one, other), 2), zero)
        yield from (Test(op.IF_EQUAL, operation(op.REMAINDER, *two), zero) for two in ((one, other), (other, one)))


def _tests_in_recurrences(lags: int) -> Iterator[Test]:
    yield Test(op.IF_EQUAL, _remainder(X, 2), constant(0))
    if lags == 1:
        yield from (Test(op.IF_EQUAL, _remainder(Node(op.EARLIER + 1), modulus), constant(0)) for modulus in _MODULI)
        yield from (Test(op.IF_EQUAL, _remainder(X, 3), constant(value)) for value in range(3))


def _threshold(below: int, above: int) -> int:
    """The roundest number that is more than `below`, and `above` at most."""
    steps = (step * 10**power for power in range(18, -1, -1) for step in (5, 1))
    return next(above // step * step for step in steps if above // step * step > below)
