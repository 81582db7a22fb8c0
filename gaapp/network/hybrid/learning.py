"""What organisms learn in one generation: a spell of Adam steps, each by its own traits."""

from dataclasses import replace

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.network.forward import Shape, slices
from gaapp.network.gradients import Backpropagation
from gaapp.network.hybrid.folds import Folds
from gaapp.network.hybrid.organisms import HybridPopulation

GRADIENT_MEMORY = 0.8
SQUARE_MEMORY = 0.99
SETTLED_MEMORY = 0.5

_NUMBERS_AT_ONCE = 1 << 17


def taught(
    population: HybridPopulation,
    folds: Folds,
    steps: int,
    batch: int,
    rng: np.random.Generator,
    checkpoint: Checkpoint,
) -> HybridPopulation:
    shape, start = population.shape, population.weights
    weights, average = start.copy(), np.zeros_like(start)
    numbers = folds.members * (shape.gene_count + batch * max(shape.layers))
    shape.matrices(weights)[-1][..., 0] -= folds.output_shifts
    batches = np.stack([deck.deal(steps * batch, rng).reshape(steps, batch) for deck in folds.decks], axis=1)
    traits = population.traits.astype(np.float32)
    with np.errstate(all="ignore"):
        for group in slices(len(start), max(_NUMBERS_AT_ONCE // numbers, 1)):
            average[group] = _descend(shape, weights[group], traits[group], batches, folds, checkpoint)
    for learned in (weights, average):
        shape.matrices(learned)[-1][..., 0] += folds.output_shifts
    overflowed = ~np.isfinite(average).all(axis=-1)
    weights[overflowed] = average[overflowed] = start[overflowed]
    if population.settled is not start:  # founders have no past worth remembering
        average += SETTLED_MEMORY * (population.settled - average)
    return replace(population, weights=weights, settled=average)


def _descend(
    shape: Shape, weights: np.ndarray, traits: np.ndarray, batches: np.ndarray, folds: Folds, checkpoint: Checkpoint
) -> np.ndarray:
    """Move `weights` in place, and return their mean on the way. `batches` is (steps, members, rows)."""
    step_size, decay, doubt, damping = traits.T[..., None, None]
    classes = folds.problem.class_count
    certain = folds.problem.class_targets.T
    targets = certain + doubt * (1 / classes - certain)  # for each organism and class
    shrinkage = 1 - step_size * decay

    backpropagation = Backpropagation(shape, weights)
    gradients, squares, move, total = np.zeros((4, *weights.shape), np.float32)
    for done, (rows, labels) in enumerate(zip(batches, folds.labels[batches], strict=True), start=1):
        checkpoint()
        gradient = backpropagation.gradient(folds.inputs.take(rows, axis=0), targets.take(labels, axis=1).mT)
        gradients *= GRADIENT_MEMORY
        gradients += gradient
        gradient *= gradient
        squares *= SQUARE_MEMORY
        squares += gradient
        np.sqrt(squares, out=move)
        move += damping
        np.divide(gradients, move, out=move)
        move *= step_size * (_terms(SQUARE_MEMORY, done) ** 0.5 / _terms(GRADIENT_MEMORY, done))
        weights *= shrinkage
        weights -= move
        total += weights
    return total / len(batches)


def _terms(memory: float, steps: int) -> float:
    """What a fading sum of that many terms has to be divided by to give their mean."""
    return (1 - memory**steps) / (1 - memory)
