"""Which inputs deserve a search. The fewer they are, the deeper a library of the same size reaches."""

from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from gaapp.formula.guided.real.expression import ONE, Expression, product, variable
from gaapp.formula.guided.real.library import input_logs, log_sizes
from gaapp.formula.guided.real.subsets import least_squares
from gaapp.formula.guided.real.task import Task

MOST_INPUTS = 10
_BENDS = 1.03  # an input is more than a plain factor if treating it as one raises the error this many times


class View(NamedTuple):
    """The output is taken to be `factor` times a formula of `inputs`."""

    factor: Expression
    inputs: tuple[int, ...]


def whole_view(task: Task) -> View:
    varying = np.flatnonzero(np.ptp(task.sample.columns, axis=1) > 0)
    if len(varying) > MOST_INPUTS:
        varying = varying[_most_telling(task.sample.columns[varying], task.sample.targets)]
    return View(ONE, tuple(sorted(varying.tolist())) or (0,))


def reduced_view(task: Task) -> View:
    """With the plain factors divided out: inputs along whose logarithm that of the output is a straight line.

    An input that does not matter at all is a plain factor too, with the exponent 0.
    """
    sample, whole = task.sample, whole_view(task)
    logs = {column: log for column, log in zip(*input_logs(sample), strict=True) if column in whole.inputs}
    bent = list(whole.inputs)
    while len(bent) > 1 and (surface := _Surface.of(task, logs, bent)):
        bends, flattest = min((surface.bends(column), column) for column in bent)
        if not bends < _BENDS:
            break
        bent.remove(flattest)
    if len(bent) == len(whole.inputs) or not (surface := _Surface.of(task, logs, bent)):
        return whole
    exponents = dict(zip(logs, surface.coefficients().tolist(), strict=False))
    plain = [variable(column) ** _tidied(exponents[column]) for column in logs if column not in bent]
    return View(product(plain), tuple(bent))


class _Surface(NamedTuple):
    """The logarithm of the output, as linear in all the logarithms and a polynomial in the inputs that may bend it."""

    target: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray
    involved: list[tuple[int, ...]]

    @classmethod
    def of(cls, task: Task, logs: dict[int, np.ndarray], bent: list[int]) -> "_Surface | None":
        sample = task.sample
        degree = max((each for each in range(2, 7) if comb(len(bent) + each, each) <= len(sample) / 3), default=0)
        if not degree:
            return None
        is_logged = {column: column in logs and sample.columns[column].min() > 0 for column in bent}
        axes = {column: _standard(logs[column] if is_logged[column] else sample.columns[column]) for column in bent}
        involved = [
            columns
            for count in range(1, degree + 1)
            for columns in combinations_with_replacement(bent, count)
            if count > 1 or not is_logged[columns[0]]
        ]
        bends = [np.prod([axes[column] for column in columns], axis=0) for columns in involved]
        vectors = np.array([*logs.values(), np.ones(len(sample)), *bends])
        sizes = abs(sample.targets)
        # Near a zero of the output its logarithm plunges, and no polynomial can follow.
        weights = np.minimum(sizes / sample.typical, 1) if np.ptp(np.sign(sample.targets)) else np.sign(sizes)
        weights = weights * (task.weights > 0)
        return cls(log_sizes(sample.targets, sample), weights, vectors, [()] * (len(logs) + 1) + involved)

    def coefficients(self) -> np.ndarray:
        return least_squares(self.vectors, self.target, self.weights)

    def bends(self, column: int) -> float:
        others = [column not in columns for columns in self.involved]
        return self._error(self.vectors[others]) / self._error(self.vectors)

    def _error(self, vectors: np.ndarray) -> float:
        """At each row as if it had been left out of the fit."""
        basis, target = np.linalg.qr((vectors * self.weights).T).Q, self.target * self.weights
        residuals = (target - basis @ (target @ basis)) / (1 + 1e-9 - (basis**2).sum(axis=1))
        return float(abs(residuals).mean()) + 1e-9


def _standard(values: np.ndarray) -> np.ndarray:
    values = values / abs(values).max()
    return (values - values.mean()) / values.std()


def _tidied(exponent: float) -> float:
    return float(np.rint(exponent) if abs(exponent - np.rint(exponent)) < 0.3 else np.rint(2 * exponent) / 2)


def _most_telling(columns: np.ndarray, targets: np.ndarray) -> list[int]:
    """One at a time, the columns whose ranks explain most of what is left of the output's ranks and of their spread."""
    ranks = np.argsort(np.argsort(np.vstack([columns, targets]))) / len(targets) - 0.5
    curves = np.linalg.qr(np.stack([ranks[:-1] ** power for power in range(4)], axis=-1)).Q[..., 1:]
    left = np.array([_standard(ranks[-1]), _standard(abs(ranks[-1]))])
    chosen: list[int] = []
    for _ in range(MOST_INPUTS):
        parts = left @ curves
        shares = ((parts**2).sum(axis=2) / (left**2).sum(axis=1)).sum(axis=1)
        shares[chosen] = -1
        chosen.append(int(shares.argmax()))
        left -= parts[chosen[-1]] @ curves[chosen[-1]].T
    return chosen
