"""All small formulas of some atoms, cheapest first, with one for each vector of values.

An atom is an input, or a formula that stands in for one. Costs are in half bits.
Products of powers of the atoms are made first and cheaply, since laws are full of them.
"""

import math
from collections.abc import Collection, Iterator

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.formula.compiling import kernel
from gaapp.formula.expression.kernels import operate
from gaapp.formula.expression.operators import (
    ABS,
    ADD,
    ARITIES,
    CONSTANT,
    COS,
    DIVIDE,
    EXP,
    INPUT,
    LOG,
    MULTIPLY,
    POWER,
    SIN,
    SUBTRACT,
    TANH,
)
from gaapp.formula.expression.terms import Expression, apply_operator, number
from gaapp.formula.prices import EXPONENT_HALF_BITS, NESTING_HALF_BITS, PAIR_HALF_BITS, POLE_HALF_BITS, PRODUCTIONS
from gaapp.formula.search.real.template import values_of

_CURVES = (SIN, COS, EXP, LOG, TANH, ABS)
_CANCELLING = (SUBTRACT, SIN, COS)
_NUMBERS = (*map(float, EXPONENT_HALF_BITS), math.pi)
_PROBE_ROWS = 16  # enough to tell formulas apart; all rows are evaluated only for those kept
_LARGEST_ANGLE = 300.0  # radians; a faster wave looks like noise
_BLOCK = 4000  # formulas evaluated between checkpoints
_HIGHEST_COST = 60  # ends the enumeration where few operators are allowed


@kernel(_nrt=False)
def _evaluate(nodes: np.ndarray, known: np.ndarray, results: np.ndarray) -> None:
    for index in range(len(nodes)):
        operate(nodes[index, 0], known[nodes[index, 1]], known[nodes[index, 2]], results[index])


def fingerprints(numbers: np.ndarray) -> np.ndarray:
    """Equal for numbers that agree to about nine digits."""
    return (np.ascontiguousarray(numbers).view(np.int64) + (1 << 21)) >> 22


class Enumeration:
    """Bottom-up enumeration of small real formulas.

    Each row of `nodes` is a code, two earlier rows as operands, and a cost. Numbers and atoms come first.
    """

    def __init__(
        self,
        columns: np.ndarray,
        atoms: tuple[Expression, ...],
        allowed: Collection[int],
        size: int,
        checkpoint: Checkpoint,
    ) -> None:
        self._leaf_expressions = (*map(number, _NUMBERS), *atoms)
        self._allowed, self._checkpoint = allowed, checkpoint
        self._leaves = np.array([values_of(leaf, columns) for leaf in self._leaf_expressions])
        codes = [CONSTANT] * len(_NUMBERS) + [INPUT] * len(atoms)
        self.nodes = np.array([(code, 0, 0, 2 * _HIGHEST_COST) for code in codes])
        self._probes = self._leaves[:, :_PROBE_ROWS].copy()
        self._has_curve = np.zeros(len(codes), bool)
        self._mixture = np.random.default_rng(0).uniform(1, 2, self._probes.shape[1])
        self._add_monomials(len(atoms), size // 4)
        self.monomial_count = len(self.nodes)
        self._seen = fingerprints(self._probes @ self._mixture)
        for cost in range(_HIGHEST_COST):
            if len(self.nodes) >= size:
                break
            self._add_level(cost, size - len(self.nodes))
        self._add_binomials(size // 8)

    def values(self) -> np.ndarray:
        """Of every node, on all rows."""
        values = np.empty((len(self.nodes), self._leaves.shape[1]))
        values[: len(self._leaves)] = self._leaves
        for start in range(len(self._leaves), len(values), _BLOCK):
            self._checkpoint()
            _evaluate(self.nodes[start : start + _BLOCK], values, values[start : start + _BLOCK])
        return values

    def expression(self, index: int) -> Expression:
        code, left, right, _ = self.nodes[index].tolist()
        if code >= CONSTANT:
            return self._leaf_expressions[index]
        return apply_operator(code, *map(self.expression, (left, right)[: ARITIES[code]]))

    def _add_monomials(self, input_count: int, most: int) -> None:
        can_raise = POWER in self._allowed
        exponents = [e for e in EXPONENT_HALF_BITS if can_raise or (MULTIPLY if e > 0 else DIVIDE) in self._allowed]
        factor_cost = 1 if input_count <= 2 else 2
        entry_cost = max(0, round(2 * math.log2(input_count)) - factor_cost)
        monomials = np.empty(0, int)
        for leaf in range(len(_NUMBERS), len(self._leaves)):
            self.nodes[leaf, 3] = entry_cost + factor_cost + EXPONENT_HALF_BITS[1]
            sizes = abs(self._leaves[leaf])
            pole_cost = POLE_HALF_BITS * (sizes.min() < sizes.max() / 30)
            own_costs = [factor_cost + EXPONENT_HALF_BITS[each] + pole_cost * (each < 0) for each in exponents]
            raised = [
                (POWER, leaf, _NUMBERS.index(e), entry_cost + c) for e, c in zip(exponents, own_costs, strict=True)
            ]
            powers = np.r_[leaf, self._append(np.array(raised[1:], int).reshape(-1, 4))]
            left, right = (grid.ravel() for grid in np.meshgrid(monomials, powers))
            costs = self.nodes[left, 3] + self.nodes[right, 3] - entry_cost
            kept = np.argsort(costs, kind="stable")[: most * (MULTIPLY in self._allowed) // max(1, input_count // 2)]
            products = self._append(_nodes(MULTIPLY, left[kept], right[kept], costs[kept]))
            monomials = np.r_[monomials, powers, products]

    def _add_binomials(self, most: int) -> None:
        """1 + m and 1 - m reach further than the rest: as factors they stand for every sum of two monomials."""
        monomials = len(_NUMBERS) + np.argsort(self.nodes[len(_NUMBERS) : self.monomial_count, 3], kind="stable")[:most]
        for code in {ADD, SUBTRACT}.intersection(self._allowed):
            self._append(_nodes(code, _NUMBERS.index(1), monomials, self.nodes[monomials, 3] + PRODUCTIONS[0].cost))

    def _append(self, nodes: np.ndarray, probes: np.ndarray | None = None) -> np.ndarray:
        self._probes = np.vstack([self._probes, self._probed(nodes) if probes is None else probes])
        self.nodes = np.vstack([self.nodes, nodes])
        has_curve = (nodes[:, :1] == _CURVES).any(axis=1) | self._has_curve[nodes[:, 1:3]].any(axis=1)
        self._has_curve = np.r_[self._has_curve, has_curve]
        return np.arange(len(self.nodes) - len(nodes), len(self.nodes))

    def _probed(self, nodes: np.ndarray) -> np.ndarray:
        self._checkpoint()
        probes = np.empty((len(nodes), self._probes.shape[1]))
        _evaluate(nodes, self._probes, probes)
        return probes

    def _add_level(self, cost: int, most: int) -> None:
        nodes = np.vstack([np.empty((0, 4), int), *self._by_productions(cost), *self._by_pairs(cost)])
        if not len(nodes):
            return
        # A divisor that changes its sign makes poles. Outputs that have them are found as products of factors.
        crosses_zero = (self._probes.min(axis=1) < 0) & (self._probes.max(axis=1) > 0)
        nodes = nodes[(nodes[:, 0] != DIVIDE) | ~crosses_zero[nodes[:, 2]]]
        probes = self._probed(nodes)
        # What cancels leaves rounding errors, as sin(π*x) does at whole inputs, and a fit would scale them up.
        cancelled = abs(self._probes).max(axis=1)[nodes[:, 1]] * np.isin(nodes[:, 0], _CANCELLING)
        varies = np.ptp(probes, axis=1) > 1e-9 * np.maximum(abs(probes[:, 0]), cancelled)
        prints, first = np.unique(fingerprints(probes @ self._mixture), return_index=True)
        kept = np.sort(first[~np.isin(prints, self._seen, kind="sort") & varies[first]])[:most]
        self._seen = np.r_[self._seen, prints]
        self._append(nodes[kept], probes[kept])

    def _by_productions(self, cost: int) -> Iterator[np.ndarray]:
        own_costs = self.nodes[:, 3].copy()
        nested_costs = own_costs + NESTING_HALF_BITS * self._has_curve
        for rule in PRODUCTIONS:
            if rule.code not in self._allowed and not (rule.code == POWER and MULTIPLY in self._allowed):
                continue
            costs = nested_costs if rule.code in _CURVES else own_costs
            operands = np.flatnonzero(costs == cost - rule.cost)
            if rule.only_after and len(operands):
                operands = operands[(self.nodes[operands, :1] == rule.only_after).any(axis=1)]
            if rule.code in (SIN, COS) and len(operands):
                operands = operands[abs(self._probes[operands]).max(axis=1) < _LARGEST_ANGLE]
            if len(operands):
                left, right = (operands if side is None else _NUMBERS.index(side) for side in (rule.left, rule.right))
                yield _nodes(rule.code, left, right, cost)

    def _by_pairs(self, cost: int) -> Iterator[np.ndarray]:
        cheap = np.flatnonzero(self.nodes[:, 3] < cost - min(PAIR_HALF_BITS.values()))
        cheap = cheap[np.argsort(self.nodes[cheap, 3], kind="stable")]
        costs = self.nodes[cheap, 3]
        for code, own_cost in PAIR_HALF_BITS.items():
            if code not in self._allowed or not len(cheap):
                continue
            first, last = (np.searchsorted(costs, cost - own_cost - costs, side) for side in ("left", "right"))
            counts = last - first
            left = np.repeat(cheap, counts)
            right = cheap[np.arange(len(left)) + np.repeat(last - np.cumsum(counts), counts)]
            wanted = left < right if code in (ADD, MULTIPLY) else np.ones(len(left), bool)
            if code in (MULTIPLY, DIVIDE):  # monomials hold their own products and reciprocals
                wanted &= right >= self.monomial_count
            yield _nodes(code, left[wanted], right[wanted], cost)


def _nodes(code: int, left: np.ndarray | int, right: np.ndarray | int, cost: np.ndarray | int) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(code, left, right, cost))
