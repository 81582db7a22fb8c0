"""Starting and crossing real-valued genes."""

import numpy as np

from gaapp.network.forward import Shape
from gaapp.network.snapshot import Birth, Source


def gene_scales(shape: Shape) -> np.ndarray:
    """For each gene, the size at which inputs of size 1 give its neuron a sum of size 1."""
    sizes = shape.neuron_sizes
    return np.repeat(sizes**-0.5, sizes).astype(np.float32)


def random_genes(shape: Shape, count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal((count, shape.gene_count), np.float32) * gene_scales(shape)


def pairs(candidates: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """(2, count) parents, two different ones for each child where there are two to be had."""
    first = rng.integers(candidates, size=count)
    return np.stack([first, (first + rng.integers(1, max(candidates, 2), size=count)) % candidates])


def crossed_genes(shape: Shape, count: int, one_in: int, rng: np.random.Generator) -> np.ndarray:
    """For each child and gene, whether it takes after both parents. A neuron's genes go together."""
    sizes = shape.neuron_sizes
    return np.repeat(rng.random((count, len(sizes))) < 1 / one_in, sizes, axis=1)


def blended(first: np.ndarray, second: np.ndarray, crossed: np.ndarray) -> np.ndarray:
    """The mean of both parents where `crossed`, else the first's genes.

    It suits only relatives, in whom the same neuron does the same job.
    """
    children = second - first
    children *= crossed
    children *= 0.5
    children += first
    return children


def birth_of(shape: Shape, family: np.ndarray, fitness: np.ndarray, crossed: np.ndarray, mutated: np.ndarray) -> Birth:
    """`family` is the first parent, the second and the child. `fitness` is the parents' alone, for now."""
    sources = np.where(crossed, np.int8(Source.BOTH), np.int8(Source.FIRST))
    return Birth(shape, family, fitness, "blend" if crossed.any() else "", sources, mutated.copy())
