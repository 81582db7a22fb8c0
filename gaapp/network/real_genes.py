"""Starting and crossing real-valued genes."""

import numpy as np

from gaapp.network.forward import Shape
from gaapp.network.snapshot import Birth, Inheritance

_SOURCES = np.array([Inheritance.FIRST, Inheritance.BOTH], np.int8)


def gene_scales(shape: Shape) -> np.ndarray:
    """For each gene, the size at which inputs of size 1 give its neuron a sum of size 1."""
    sizes = shape.neuron_sizes
    return np.repeat(sizes**-0.5, sizes).astype(np.float32)


def random_genes(shape: Shape, count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal((count, shape.gene_count), np.float32) * gene_scales(shape)


def pairs(candidates: int, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two different parents for each child."""
    first, distance = np.divmod(rng.integers(candidates * (candidates - 1), size=count), candidates - 1)
    return first, (first + 1 + distance) % candidates


def crossover(shape: Shape, first: np.ndarray, second: np.ndarray, neurons: np.ndarray) -> np.ndarray:
    """The mean of both parents for the `neurons` marked in (children, ..., neurons), else the first's genes.

    It suits only relatives, in whom the same neuron does the same job.
    """
    blend = first + second
    blend *= 0.5
    return blend if neurons.all() else np.where(neurons.repeat(shape.neuron_sizes, axis=-1), blend, first)


def neurons_to_cross(shape: Shape, children: int, one_in: int, rng: np.random.Generator) -> np.ndarray:
    return rng.random((children, len(shape.neuron_sizes))) < 1 / one_in


def birth_of(shape: Shape, family: np.ndarray, fitness: np.ndarray, neurons: np.ndarray, mutated: np.ndarray) -> Birth:
    """The record of a birth. `family` is both parents and then the child, and `fitness` the parents' alone."""
    sources = _SOURCES.take(neurons).repeat(shape.neuron_sizes)
    return Birth(shape, family, fitness, "blend" if neurons.any() else "", sources, mutated)
