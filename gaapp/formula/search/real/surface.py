"""A surrogate model, which says how well some atoms (inputs, or small formulas of them) can predict the output."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np

from gaapp.formula.expression.terms import Expression, brackets_of, single, variable
from gaapp.formula.search.real.library import input_logs, log_sizes
from gaapp.formula.search.real.subsets import least_squares
from gaapp.formula.search.real.template import values_of
from gaapp.formula.search.real.workspace import Workspace

Atoms = tuple[Expression, ...]

_ROWS_PER_TERM = 2.8  # with fewer, the polynomial follows the noise
_HIGHEST_DEGREE = 7  # a higher one is ill-conditioned


class Surface:
    """The logarithm of the output, as that of a power law of the inputs plus a polynomial of the atoms."""

    def __init__(self, space: Workspace, inputs: Atoms) -> None:
        self._space, sample = space, space.sample
        logs = {variable(column): log for column, log in zip(*input_logs(sample), strict=True)}
        self._logs = {each: log for each, log in logs.items() if each in inputs}
        self._axes: dict[Expression, tuple[np.ndarray, bool]] = {}
        self._target = log_sizes(sample.targets, sample)
        sizes = abs(sample.targets)
        # Near a zero of the output its logarithm plunges, and no polynomial can follow.
        weights = np.minimum(sizes / sample.typical, 1) if np.ptp(np.sign(sample.targets)) else np.sign(sizes)
        self._weights = weights * (space.weights > 0)

    def degrees(self, atom_count: int) -> list[int]:
        """There are none with too few rows to tell a curve from a line."""
        most_terms = np.count_nonzero(self._weights) / _ROWS_PER_TERM
        return [degree for degree in range(2, _HIGHEST_DEGREE + 1) if comb(atom_count + degree, degree) <= most_terms]

    def best_fit(self, atoms: Atoms) -> tuple[float, int]:
        """The least error, and the degree that has it."""
        return min((self.error(atoms, degree), degree) for degree in self.degrees(len(atoms)) or [1])

    def error(self, atoms: Atoms, degree: int) -> float:
        """The mean over the rows, each as if it had been left out of the fit."""
        self._space.checkpoint()
        vectors, target = self._vectors(atoms, degree) * self._weights, self._target * self._weights
        overlaps = vectors @ vectors.T
        influence = np.linalg.inv(overlaps + np.diag(1e-11 * overlaps.diagonal() + 1e-30)) @ vectors
        residuals = (target - (influence @ target) @ vectors) / (1 + 1e-9 - (influence * vectors).sum(axis=0))
        return float(np.nan_to_num(abs(residuals).mean(), nan=np.inf)) + 1e-6

    def exponents(self, atoms: Atoms) -> dict[Expression, float]:
        vectors = self._vectors(atoms, self.best_fit(atoms)[1])
        return dict(
            zip(self._powers(atoms), least_squares(vectors, self._target, self._weights).tolist(), strict=False)
        )

    def evident_powers(self) -> set[Expression]:
        """The inputs whose exponent in a plain power law stands well clear of chance."""
        chance = 5 * self.error((), 1) / np.linalg.norm(self._weights)
        return {
            each for each, exponent in self.exponents(()).items() if abs(exponent) * self._logs[each].std() > chance
        }

    def _powers(self, atoms: Atoms) -> dict[Expression, np.ndarray]:
        """An input that is part of a sum has no power of its own, or else any two would pass for a sum."""
        terms = [term for bracket in brackets_of(atoms) for term in bracket.terms]
        summed = {single(factor._replace(exponent=1.0)) for term in terms for factor in term.factors}
        return {each: log for each, log in self._logs.items() if each not in summed}

    def _vectors(self, atoms: Atoms, degree: int) -> np.ndarray:
        axes = [(np.ones(len(self._target)), False), *map(self._axis, atoms)]
        table, is_power = map(np.array, zip(*axes, strict=True))
        choices = np.array(list(combinations_with_replacement(range(len(table)), degree)))
        choices = choices[choices[:, :-1].any(axis=1) | ~is_power[choices[:, -1]]]  # the power law has those
        return np.vstack([*self._powers(atoms).values(), table[choices].prod(axis=1)])

    def _axis(self, atom: Expression) -> tuple[np.ndarray, bool]:
        """Its values, or their logarithms where it is a positive power law; and which of the two."""
        if atom not in self._axes:
            values = values_of(atom, self._space.sample.columns)
            is_power = values.min() > 0 and not any(factor.arguments for factor in atom.as_term().factors)
            self._axes[atom] = standardise(np.log(values) if is_power else values), bool(is_power)
        return self._axes[atom]


def standardise(values: np.ndarray) -> np.ndarray:
    values = values / (abs(values).max() or 1)
    return (values - values.mean()) / (values.std() or 1)
