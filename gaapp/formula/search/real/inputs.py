"""Which inputs deserve a search. The fewer they are, the deeper a library of the same size reaches."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.terms import ONE, Expression, product, single, variable
from gaapp.formula.search.real.surface import Atoms, Surface, standardise
from gaapp.formula.search.real.workspace import Workspace

MOST_INPUTS = 10  # a library of more would hold little but their products
# The exponents of the products that a sum of two atoms has to beat.
_MERGED_POWERS = ((1.0, 1.0), (1.0, -1.0), (1.0, 2.0), (1.0, -2.0), (2.0, 1.0), (2.0, -1.0))
_CLOSE = 0.12  # a mean error in the logarithm of the output
_TOLERATED = 1.03  # a simpler subproblem is taken unless it raises the error this many times


class Subproblem(NamedTuple):
    """A reduced problem, in which the output is `factor` times a formula of the atoms."""

    factor: Expression
    atoms: Atoms


def full_view(space: Workspace) -> Subproblem:
    varying = np.flatnonzero(np.ptp(space.sample.columns, axis=1) > 0)
    if len(varying) > MOST_INPUTS:
        varying = varying[_most_telling(space.sample.columns[varying], space.sample.targets)]
    return Subproblem(ONE, tuple(map(variable, sorted(varying.tolist()) or [0])))


def reduced_view(space: Workspace) -> Subproblem:
    """The problem with plain factors divided out, and one atom for two inputs that count by their sum or difference.

    An input that does not matter at all is a plain factor too, with the exponent 0.
    """
    return space.cached(("reduced subproblem", (space.weights > 0).tobytes()), lambda: _reduced(space))


def _reduced(space: Workspace) -> Subproblem:
    atoms = full_view(space).atoms
    surface = Surface(space, atoms)
    while len(atoms) > 1 and surface.degrees(len(atoms)):
        error, degree = surface.best_fit(atoms)
        fewer = _without_one(surface, atoms, error, degree) or _with_merger(surface, atoms, error, degree)
        if not fewer:
            break
        atoms = fewer
    return Subproblem(_factor(surface, atoms), atoms)


def _without_one(surface: Surface, atoms: Atoms, error: float, degree: int) -> Atoms | None:
    # Where the polynomial follows nothing, every atom seems to be idle. Only a power that shows is evidence then.
    suspects = atoms if error < _CLOSE else surface.evident_powers().intersection(atoms)
    options = [tuple(each for each in atoms if each != suspect) for suspect in suspects]
    least, fewer = min(((surface.error(option, degree), option) for option in options), default=(math.inf, ()))
    return fewer if least < _TOLERATED * error else None


def _with_merger(surface: Surface, atoms: Atoms, error: float, degree: int) -> Atoms | None:
    options = []
    for one, other in combinations(atoms, 2):
        rest = tuple(atom for atom in atoms if atom not in (one, other))
        least, merged = min((surface.error((*rest, each), degree), each) for each in (one - other, one + other))
        products = (one**first * other**second for first, second in _MERGED_POWERS)  # which a sum can pass for
        if least < _TOLERATED * error and all(least <= surface.error((*rest, each), degree) for each in products):
            options.append((least, (*rest, merged)))
    if options and (error < _CLOSE or surface.best_fit(min(options)[1])[0] < 0.85 * error):
        return min(options)[1]
    return None


def _factor(surface: Surface, atoms: Atoms) -> Expression:
    """The power law that is left beside the atoms."""
    exponents = surface.exponents(atoms)
    law = product(each**exponent for each, exponent in exponents.items() if each not in atoms)
    for atom in atoms:  # any power of an atom can be left to the formula of the atoms
        powers = {factor[:2]: factor.exponent for factor in law.as_term().factors}
        shifts = [powers.get(factor[:2], 0.0) / factor.exponent for factor in atom.as_term().factors]
        law = min((law / atom**shift for shift in shifts), key=_degree)
    return product(single(factor._replace(exponent=_tidied(factor.exponent))) for factor in law.as_term().factors)


def _degree(monomial: Expression) -> float:
    return sum(abs(factor.exponent) for factor in monomial.as_term().factors)


def _tidied(exponent: float) -> float:
    return float(np.rint(exponent) if abs(exponent - np.rint(exponent)) < 0.3 else np.rint(2 * exponent) / 2)


def _most_telling(columns: np.ndarray, targets: np.ndarray) -> list[int]:
    """One at a time, the columns whose ranks explain most of what is left of the output's ranks and of their spread."""
    ranks = np.argsort(np.argsort(np.vstack([columns, targets]))) / len(targets) - 0.5
    curves = np.linalg.qr(np.stack([ranks[:-1] ** power for power in range(4)], axis=-1)).Q[..., 1:]
    left = np.array([standardise(ranks[-1]), standardise(abs(ranks[-1]))])
    chosen: list[int] = []
    for _ in range(MOST_INPUTS):
        parts = left @ curves
        shares = ((parts**2).sum(axis=2) / (left**2).sum(axis=1)).sum(axis=1)
        shares[chosen] = -1
        chosen.append(int(shares.argmax()))
        left -= parts[chosen[-1]] @ curves[chosen[-1]].T
    return chosen
