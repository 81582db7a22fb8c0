"""The target as a polynomial divided by a constant, with the remainder dropped.

Each pair confines the polynomial to an interval. Least squares aims at the middles, and the coefficients are then
rounded one at a time from the highest down, each time with the others fitted again.
"""

from collections.abc import Iterator

import numpy as np

from gaapp.formula.expression.operators import DIVIDE
from gaapp.formula.expression.simplifier import Allowed
from gaapp.formula.expression.trees import Node, constant, operation
from gaapp.formula.prices import DRAFT_MULTIPLE_BITS
from gaapp.formula.search.integer.linear import Regressor, weighted_sum

# Up to 12², and the denominators of common sums and units.
_DIVISORS = np.array([*range(2, 145), 180, 240, 288, 360, 720, 1000])
_TYPICAL_COEFFICIENT = 300  # a weak prior, which settles coefficients that the pairs leave open
_EXACT_IN_FLOATS = 2.0**50  # leaves room for sums below 2^53
_UNCERTAIN_TERMS = 2  # the higher coefficients are fixed well enough by rounding


def over_constants(terms: list[Regressor], target: np.ndarray, allowed: Allowed, most: int) -> Iterator[Node]:
    """The `most` shortest sums of the terms that give the target when divided by a constant. The first term is 1."""
    basis = np.array([term.values for term in terms], float).T
    divisors = _DIVISORS[_DIVISORS * (abs(target).max() + 1.0) < _EXACT_IN_FLOATS]
    if not len(divisors) or abs(basis).max() > _EXACT_IN_FLOATS:
        return
    column = divisors[:, None].astype(float)
    low, high = target * column - (column - 1) * (target <= 0), target * column + (column - 1) * (target >= 0)
    multiples = _roundings(basis, (low + high) / 2, (high - low) / 3.5 + 0.1)
    without_constant = multiples[..., 1:] @ basis[:, 1:].T
    least, greatest = (low[:, None] - without_constant).max(axis=2), (high[:, None] - without_constant).min(axis=2)
    multiples[..., 0] = np.minimum(np.maximum(least, 0), greatest)
    works = np.nonzero(least <= greatest)
    divisors, multiples = divisors[works[0]], multiples[works]
    bits = np.log2(divisors) + (np.log2(1 + abs(multiples)) + DRAFT_MULTIPLE_BITS * (multiples != 0)).sum(axis=1)
    for each in np.argsort(bits, kind="stable")[:most]:
        numerator = weighted_sum(terms, list(map(int, multiples[each])), allowed)
        yield operation(DIVIDE, numerator, constant(int(divisors[each])))


def _roundings(basis: np.ndarray, middles: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """For each row of `middles`, whole coefficients that come near them. The constants are left at zero."""
    count, size = len(middles), basis.shape[1]
    equations = np.concatenate([np.broadcast_to(basis, (count, *basis.shape)), middles[..., None]], axis=2)
    preference = np.broadcast_to(np.eye(size, size + 1) / _TYPICAL_COEFFICIENT, (count, size, size + 1))
    triangle: np.ndarray = np.linalg.qr(np.concatenate([equations / spreads[..., None], preference], axis=1), mode="r")  # type: ignore[assignment]
    multiples = np.zeros((count, 1, size))
    for column in range(size - 1, 0, -1):
        row = triangle[:, None, column]
        best = np.rint((row[..., size] - (row[..., :size] * multiples).sum(axis=2)) / row[..., column])
        choices = [best, best - 1, best + 1, 0 * best] if column <= _UNCERTAIN_TERMS else [best]
        multiples = np.tile(multiples, (1, len(choices), 1))
        multiples[..., column] = np.concatenate(choices, axis=1)
    return multiples
