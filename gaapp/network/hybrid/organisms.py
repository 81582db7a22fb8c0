"""Hybrid organisms: how they start, and how they breed."""

from dataclasses import dataclass

import numpy as np

from gaapp.network.forward import Shape
from gaapp.network.hybrid.folds import Folds
from gaapp.network.lineage import CROSSED, MUTATED, Matings
from gaapp.network.real_genes import birth_of, crossover, neurons_to_cross, pairs, random_genes
from gaapp.network.snapshot import Birth
from gaapp.settings.network import NetworkSettings

# Learning rate, weight decay, label smoothing, and Adam's epsilon.
FIRST_HYPERPARAMETERS = np.array([0.015, 0.05, 0.02, 0.3])
LOWEST = np.array([1e-3, 1e-5, 1e-5, 1e-4])
HIGHEST = np.array([0.05, 1.0, 0.2, 1.0])
PERTURBATIONS = np.array([0.4, 1.0, 1.2, 0.7])  # the deviation of the logarithm of a mutation's factor

FIRST_OUTPUT_SCALE = 0.3
ROWS_IN_BEND = 4  # a first bend lies at the mean of so many rows: near the middle, for a smooth start

# Founders for a pattern that has proved intricate begin with sharp bends all over, and are held back less.
INTRICATE_SHARPNESS = 4
INTRICATE_HYPERPARAMETERS = np.array([0.01, 0.01, 0.01, 0.01])


@dataclass(frozen=True, eq=False)
class HybridPopulation:
    """Ensembles. Weights are (organisms, members, genes), and `shape` is that of one member."""

    shape: Shape
    weights: np.ndarray  # where learning has got to
    averaged: np.ndarray  # their recent average, which is steadier, and is what gets scored
    hyperparameters: np.ndarray
    ages: np.ndarray

    def __getitem__(self, organisms: np.ndarray) -> "HybridPopulation":
        parts = (self.weights, self.averaged, self.hyperparameters, self.ages)
        return HybridPopulation(self.shape, *(part[organisms] for part in parts))


def founders(
    shape: Shape, size: int, folds: Folds, rng: np.random.Generator, intricate: bool = False
) -> HybridPopulation:
    """Copies of one random ancestor, so that their neurons line up and can be crossed."""
    ancestor = random_genes(shape, folds.members, rng)
    first, *_ = matrices = shape.matrices(ancestor)
    matrices[-1] *= FIRST_OUTPUT_SCALE
    for later in matrices[1:]:
        later[..., 0] = 0
    first *= INTRICATE_SHARPNESS if intricate else 1
    _place_bends(first, 1 if intricate else ROWS_IN_BEND, folds, rng)
    matrices[-1][..., 0] += folds.logit_adjustment
    return copies(shape, ancestor, size, INTRICATE_HYPERPARAMETERS if intricate else FIRST_HYPERPARAMETERS, rng)


def copies(
    shape: Shape, ancestor: np.ndarray, size: int, usual: np.ndarray, rng: np.random.Generator
) -> HybridPopulation:
    """Copies of one ensemble, whose hyperparameters vary around the `usual` ones."""
    weights, hyperparameters = np.repeat(ancestor[None], size, axis=0), np.tile(usual, (size, 1))
    hyperparameters[1:] = _perturb(hyperparameters[1:], rng)
    return HybridPopulation(shape, weights, weights, hyperparameters, np.zeros(size, np.int64))


def breed(
    ranked: HybridPopulation, fitness: np.ndarray, folds: Folds, settings: NetworkSettings, rng: np.random.Generator
) -> tuple[HybridPopulation, Birth, Matings]:
    """Exploit and explore: the fitter half and then their children, and the last birth as its first member had it."""
    shape, size = ranked.shape, len(ranked.ages)
    survivors = (size + 1) // 2
    parents = pairs(max(survivors, 2), size - survivors, rng)
    first, second = np.sort(parents, axis=0)  # the fitter parent comes first
    population = ranked[np.concatenate([np.arange(survivors), first])]
    population.ages[:survivors] += 1
    population.ages[survivors:] = 0

    neurons = neurons_to_cross(shape, len(first), settings.crossover, rng)
    for weights, inherited in ((population.weights, ranked.weights), (population.averaged, ranked.averaged)):
        weights[survivors:] = crossover(shape, inherited[first], inherited[second], neurons[:, None])
    unmutated = population.averaged[-1, 0].copy()
    is_mutant = rng.random(len(first)) < 1 / settings.mutation
    for child in survivors + np.flatnonzero(is_mutant):
        population.hyperparameters[child] = _perturb(population.hyperparameters[child], rng)
        _renew_idlest_neurons(population, int(child), folds, rng)

    couple = [first[-1], second[-1]]
    family = np.concatenate([ranked.averaged[couple, 0], population.averaged[-1:, 0]])
    birth = birth_of(shape, family, fitness[couple], neurons[-1], family[-1] != unmutated)
    kinds = np.append(np.zeros(survivors, int), CROSSED * neurons.any(axis=1) + MUTATED * is_mutant)
    places = np.hstack([np.tile(np.arange(survivors), (2, 1)), [first, second]])  # learning changes the survivors too
    return population, birth, Matings(places, kinds, fitness[places[0]])


def _perturb(hyperparameters: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.clip(
        hyperparameters * np.exp(rng.standard_normal(hyperparameters.shape) * PERTURBATIONS), LOWEST, HIGHEST
    )


def _renew_idlest_neurons(population: HybridPopulation, child: int, folds: Folds, rng: np.random.Generator) -> None:
    """In each member, the first-layer neuron that is listened to least starts afresh."""
    shape = population.shape
    if len(shape.layers) == 2:
        return
    members = np.arange(folds.members)
    idlest = np.abs(shape.matrices(population.averaged[child])[1][..., 1:]).sum(axis=1).argmin(axis=1)
    fresh = random_genes(Shape((shape.layers[0], 1)), folds.members, rng)
    _place_bends(fresh, 1, folds, rng)
    for weights in (population.weights, population.averaged):
        incoming, outgoing, *_ = shape.matrices(weights[child])
        incoming[members, idlest] = fresh
        outgoing[members, :, 1 + idlest] = 0


def _place_bends(neurons: np.ndarray, rows_each: int, folds: Folds, rng: np.random.Generator) -> None:
    """Set the biases of (..., 1 + inputs) so that each neuron bends at the mean of some training rows."""
    rows = folds.samplers[0].draw(rows_each * neurons[..., 0].size, rng).reshape(rows_each, *neurons.shape[:-1])
    with np.errstate(all="ignore"):
        biases = -(neurons[..., 1:] * folds.inputs[rows, 1:].mean(axis=0)).sum(axis=-1)
    neurons[..., 0] = np.where(np.isfinite(biases), biases, 0)
