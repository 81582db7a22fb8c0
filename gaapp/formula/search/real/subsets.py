"""The few terms of a library whose weighted sum comes closest to a target, by beam search.

This is orthogonal least squares: each term that is chosen is projected out of the target and of all other terms.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.formula.compiling import kernel
from gaapp.formula.prices import DRAFT_TERM_BITS
from gaapp.formula.search.real.library import Terms

_EXACT = 1e-19  # a share of the target's squared length
_LOST = 1e-12  # of a term's squared length, less than this share is rounding error


class Regression(NamedTuple):
    """A weighted linear regression. The rows of `fixed` are part of every sum."""

    target: np.ndarray
    weights: np.ndarray
    fixed: np.ndarray


class Subset(NamedTuple):
    bits: float
    members: tuple[int, ...]
    coefficients: np.ndarray
    fixed_coefficients: np.ndarray


@dataclass(frozen=True)
class _Beam:
    """For each subset: orthonormal vectors that span it, and what they leave of the target and of every term."""

    members: list[tuple[int, ...]]
    bits: np.ndarray
    bases: np.ndarray
    residuals: np.ndarray
    lengths: np.ndarray  # squared, subsets by terms
    overlaps: np.ndarray  # of each term with the residual


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _weighted_lengths(values: np.ndarray, weights: np.ndarray, lengths: np.ndarray) -> None:
    for term in range(len(values)):
        length = 0.0
        for row in range(len(weights)):
            length += (values[term, row] * weights[row]) ** 2
        lengths[term] = length


@kernel(_nrt=False)
def _take_out(
    lengths: np.ndarray,
    overlaps: np.ndarray,
    parents: np.ndarray,
    steps: np.ndarray,
    along: np.ndarray,
    new: np.ndarray,
) -> None:
    """Project the new directions out of every term.

    `along` has each term's part along each new direction. It becomes the new lengths, and `new` the overlaps.
    """
    for child in range(len(parents)):
        parent, step = parents[child], steps[child]
        for term in range(along.shape[1]):
            part = along[child, term]
            new[child, term] = overlaps[parent, term] - step * part
            along[child, term] = lengths[parent, term] - part * part


@kernel(_nrt=False)
def _best_additions(
    lengths: np.ndarray,
    overlaps: np.ndarray,
    errors: np.ndarray,
    floors: np.ndarray,
    penalties: np.ndarray,
    scores: np.ndarray,
    terms: np.ndarray,
) -> None:
    """For each subset, the terms that leave the least error times penalty, best first. `scores` starts infinite."""
    last = scores.shape[1] - 1
    for subset in range(len(errors)):
        error, worst = errors[subset], math.inf
        for term in range(len(penalties)):
            length = lengths[subset, term]
            score = max(error * length - overlaps[subset, term] ** 2, _LOST * error * length) * penalties[term]
            if score < worst * length and length > floors[term]:
                score, place = score / length, last
                while place and scores[subset, place - 1] > score:
                    scores[subset, place], terms[subset, place] = scores[subset, place - 1], terms[subset, place - 1]
                    place -= 1
                scores[subset, place], terms[subset, place] = score, term
                worst = scores[subset, last]


def least_squares(vectors: np.ndarray, target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The coefficients of the vectors, whatever their sizes. All are zero if a vector has no value somewhere."""
    weighted = vectors * weights
    sizes = abs(weighted).max(axis=1) + 1e-300
    if not (np.isfinite(sizes).all() and np.isfinite(target * weights).all()):
        return np.zeros(len(vectors))
    return np.linalg.lstsq((weighted / sizes[:, None]).T, target * weights, rcond=1e-13)[0] / sizes


def best_subsets(
    terms: Terms, regression: Regression, depth: int, width: int, checkpoint: Checkpoint, each_size: int = 2
) -> list[Subset]:
    """The best few of each size up to `depth`, best first."""
    weights = regression.weights / (regression.weights.max() or 1)
    rows = int(np.count_nonzero(weights))
    depth = min(depth, rows - len(regression.fixed) - 1)
    if depth < 1 or not len(terms) or not all(np.isfinite(part * weights).all() for part in regression):
        return []
    search = _BeamSearch(terms, regression._replace(weights=weights), rows)
    beam, found = search.start, []
    for size in range(1, depth + 1):
        checkpoint()
        children = search.children(beam, max(each_size, 0 if size == depth else width // size), each_size)
        found += [(bits, (*beam.members[parent], term)) for bits, parent, term in children[:each_size]]
        if size == depth or not children:
            break
        beam = search.extended(beam, children)
        if (beam.residuals[0] ** 2).sum() < _EXACT:
            break
    return [search.solved(bits, members) for bits, members in sorted(found) if bits < math.inf]


class _BeamSearch:
    def __init__(self, terms: Terms, regression: Regression, rows: int) -> None:
        self.terms, self.regression, self.rows = terms, regression, rows
        target, self.weights, fixed = regression
        self.fixed_basis = _orthonormal(fixed * self.weights)
        residual = _unit(target * self.weights)
        residual -= self.fixed_basis.T @ (self.fixed_basis @ residual)
        lengths = np.empty(len(terms))
        _weighted_lengths(terms.values, self.weights, lengths)
        self.floors = _LOST * lengths
        self.penalties = np.exp2(2 * terms.bits / rows)
        along = (np.vstack([residual, self.fixed_basis]) * self.weights) @ terms.values.T
        lengths -= (along[1:] ** 2).sum(axis=0)
        self.start = _Beam([()], np.zeros(1), np.empty((1, 0, len(target))), residual[None], lengths[None], along[:1])

    def children(self, beam: _Beam, width: int, each_size: int) -> list[tuple[float, int, int]]:
        """The bits, parent and new term of the best subsets that are one term larger."""
        is_start = beam is self.start
        shape = len(beam.members), max(each_size, width // 2 if is_start else 2 * width // 3)
        scores, terms = np.full(shape, math.inf), np.zeros(shape, np.int64)
        errors = (beam.residuals**2).sum(axis=1)
        _best_additions(beam.lengths, beam.overlaps, errors, self.floors, self.penalties, scores, terms)
        scores = np.maximum(scores, _EXACT * self.penalties[terms])
        bits = (self.rows / 2 * np.log2(scores) + beam.bits[:, None] + DRAFT_TERM_BITS).ravel()
        children: dict[frozenset[int], tuple[float, int, int]] = {}
        for place in np.argsort(bits, kind="stable").tolist():
            if len(children) == width or not bits[place] < math.inf:
                break
            parent, term = place // shape[1], int(terms.flat[place])
            children.setdefault(frozenset((*beam.members[parent], term)), (float(bits[place]), parent, term))
        if is_start:  # a true term often looks poor on its own, so the cheapest start a subset whatever they explain
            for term in np.flatnonzero(beam.lengths[0] > self.floors)[: width - len(children)].tolist():
                children.setdefault(frozenset((term,)), (math.inf, 0, term))
        return list(children.values())

    def extended(self, beam: _Beam, children: list[tuple[float, int, int]]) -> _Beam:
        parents, terms = np.array([child[1:] for child in children]).T.copy()
        bases, residuals = beam.bases[parents], beam.residuals[parents]
        directions = self.terms.values[terms] * self.weights
        for _ in range(2):  # once leaves too much rounding error
            directions -= (directions @ self.fixed_basis.T) @ self.fixed_basis
            directions = _unit(directions - np.einsum("sk,skr->sr", np.einsum("skr,sr->sk", bases, directions), bases))
        steps = (directions * residuals).sum(axis=1)
        lengths = (directions * self.weights) @ self.terms.values.T
        overlaps = np.empty_like(lengths)
        _take_out(beam.lengths, beam.overlaps, parents, steps, lengths, overlaps)
        return _Beam(
            [(*beam.members[parent], term) for _, parent, term in children],
            beam.bits[parents] + self.terms.bits[terms] + DRAFT_TERM_BITS,
            np.concatenate([bases, directions[:, None]], axis=1),
            residuals - steps[:, None] * directions,
            lengths,
            overlaps,
        )

    def solved(self, bits: float, members: tuple[int, ...]) -> Subset:
        target, weights, fixed = self.regression
        chosen = list(members)
        coefficients = least_squares(np.vstack([self.terms.values[chosen], fixed]), target, weights)
        own, others = np.split(coefficients, [len(members)])
        return Subset(bits, members, own / self.terms.scales[chosen], others)


def _unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors / (abs(vectors).max(axis=-1, keepdims=True) + 1e-300)
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-300)


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    if not len(vectors):
        return vectors
    directions, sizes, _ = np.linalg.svd(_unit(vectors).T, full_matrices=False)
    return directions.T[sizes > 1e-10]
