"""Exact linear regression on whole numbers of any size: the sum of multiples of some terms that equals a target."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

from gaapp.formula.expression.factoring import shortest
from gaapp.formula.expression.operators import ADD, DIVIDE, INPUT, MULTIPLY
from gaapp.formula.expression.simplifier import Allowed, whole_expression
from gaapp.formula.expression.terms import number, total
from gaapp.formula.expression.trees import Node, constant, operation
from gaapp.formula.expression.writer import tree_of

Vector = Sequence[int]


class Regressor(NamedTuple):
    """A formula that a sum may hold a multiple of, and its value at each pair."""

    tree: Node
    values: list[int]

    def times(self, other: "Regressor") -> "Regressor":
        return Regressor(operation(MULTIPLY, self.tree, other.tree), list(map(int.__mul__, self.values, other.values)))

    def at(self, rows: Sequence[int]) -> "Regressor":
        return Regressor(self.tree, [self.values[row] for row in rows])


def monomials(columns: Sequence[list[int]], degree: int, most: int) -> list[Regressor]:
    """All products of inputs, lowest degree first, up to the highest degree that gives no more than `most`."""
    inputs = [Regressor(Node(INPUT + index), column) for index, column in enumerate(columns)]
    terms = [Regressor(constant(1), [1] * len(columns[0]))]
    for each in range(1, degree + 1):
        if math.comb(len(inputs) + each, each) > most:
            break
        terms += [reduce(Regressor.times, chosen) for chosen in combinations_with_replacement(inputs, each)]
    return terms


def fitted_sum(terms: Sequence[Regressor], target: Vector, allowed: Allowed) -> Node | None:
    """The sum of multiples of the terms that equals the target, if there is one."""
    factors = solve([term.values for term in terms], target)
    if factors is None:
        return None
    divisor, multiples = over_one_divisor(factors)
    as_one = weighted_sum(terms, multiples, allowed)
    if divisor == 1:
        return as_one
    ways = [operation(DIVIDE, as_one, constant(divisor))]
    if terms[0].tree == constant(1) and factors[0] and factors[0].denominator == 1:  # as in 9*x / 5 + 32
        fraction = operation(DIVIDE, weighted_sum(terms[1:], multiples[1:], allowed), constant(divisor))
        ways.insert(0, tree_of(whole_expression(operation(ADD, fraction, constant(int(factors[0]))), allowed), allowed))
    return min(ways, key=lambda tree: tree.size)


def weighted_sum(terms: Sequence[Regressor], multiples: Sequence[int], allowed: Allowed) -> Node:
    return _written(tuple((term.tree, each) for term, each in zip(terms, multiples, strict=True) if each), allowed)


@lru_cache(512)  # many sets of terms lead to one sum, which takes longer to write than to find
def _written(parts: tuple[tuple[Node, int], ...], allowed: Allowed) -> Node:
    terms = (whole_expression(tree, allowed) * number(multiple) for tree, multiple in parts)
    return tree_of(shortest(total(terms), allowed), allowed)


def over_one_divisor(factors: Sequence[Fraction]) -> tuple[int, list[int]]:
    divisor = math.lcm(*(factor.denominator for factor in factors))
    return divisor, [int(factor * divisor) for factor in factors]


def solve(columns: Sequence[Vector], target: Vector) -> list[Fraction] | None:
    """Factors with which the columns add up to the target. A column that earlier ones can stand in for gets 0."""
    waiting = [list(row) for row in zip(*columns, target, strict=True)]
    pivots: list[tuple[int, list[int]]] = []
    previous = 1
    for column in range(len(columns)):  # Bareiss's elimination, in which every division is exact
        index = next((index for index, row in enumerate(waiting) if row[0]), None)
        if index is None:
            waiting = [row[1:] for row in waiting]
            continue
        lead, *rest = pivot = waiting.pop(index)
        pivots.append((column, pivot))
        waiting = [
            [(lead * own - row[0] * other) // previous for own, other in zip(row[1:], rest, strict=True)]
            for row in waiting
        ]
        previous = lead
    if any(row[0] for row in waiting):
        return None
    numerators = [0] * len(columns)
    for column, (lead, *rest, wanted) in reversed(pivots):
        known = sum(map(int.__mul__, rest, numerators[column + 1 :]))
        numerators[column] = (wanted * previous - known) // lead
    return [Fraction(numerator, previous) for numerator in numerators]
