"""Pairing, crossover and mutation of classic genes, for many children at once."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from gaapp.network.forward import Shape
from gaapp.network.genes import BITS, has_zero_half
from gaapp.network.snapshot import Source
from gaapp.settings.network import NetworkSettings

MOST_CHILDREN_OF_A_PAIR = 5

_SMALLEST_CHANCE = 1e-9  # so that there is always a second parent to draw


@dataclass(frozen=True, eq=False)
class Children:
    genes: np.ndarray
    kinds: np.ndarray  # each child's index into the enabled kinds of crossover
    sources: np.ndarray  # each gene's `Source`


def roulette_pairs(fitness: np.ndarray, children: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each child's two parents, which differ. Brothers and sisters stand side by side."""
    first_spins, second_spins, litters = rng.random((3, children))
    widths = np.maximum(fitness, _SMALLEST_CHANCE)
    ends = widths.cumsum()
    firsts = ends[:-1].searchsorted(first_spins * ends[-1], "right")

    # The second spin is on a wheel with the first parent's slot cut out.
    second_spins *= ends[-1] - widths[firsts]
    before_first = ends[:-1].searchsorted(second_spins, "right")
    after_first = ends[:-1].searchsorted(second_spins + widths[firsts], "right")
    seconds = np.where(before_first < firsts, before_first, np.maximum(after_first, firsts + 1) % len(widths))

    pairs = np.arange(children).repeat(1 + (litters * MOST_CHILDREN_OF_A_PAIR).astype(np.intp))[:children]
    return firsts[pairs], seconds[pairs]


def cross(firsts: np.ndarray, seconds: np.ndarray, shape: Shape, settings: NetworkSettings, rng: Generator) -> Children:
    """Each chromosome meets only the same neuron of the other parent."""
    enabled = enabled_kinds(settings)
    sizes, neuron_of_gene, _ = _layout(shape)
    kinds = (rng.random(len(firsts)) * len(enabled)).astype(np.intp)
    crosses = rng.random((len(firsts), len(sizes))) < 1 / settings.crossover

    def crossing_by(kind: str) -> np.ndarray:
        return crosses & (kinds[:, None] == (enabled.index(kind) if kind in enabled else -1))

    from_second = _beyond_cuts(crossing_by("one-point"), crossing_by("two-point"), shape, rng)
    genes, sources = np.where(from_second, seconds, firsts), from_second.view(np.int8)
    for kind, mix in (("uniform", _either_bit), ("arithmetic", _common_bits)):
        if kind in enabled:
            chosen = crossing_by(kind)[:, neuron_of_gene]
            mixed = mix(firsts[chosen], seconds[chosen], rng)
            spoiled = has_zero_half(mixed)
            genes[chosen] = np.where(spoiled, seconds[chosen], mixed)
            sources[chosen] = np.where(spoiled, Source.SECOND, Source.BOTH)
    return Children(genes, kinds, sources)


def enabled_kinds(settings: NetworkSettings) -> list[str]:
    return sorted(set(settings.crossover_kinds))


def mutations(genes: np.ndarray, shape: Shape, one_in: int, rng: Generator) -> np.ndarray:
    """The bit to flip in each gene; 0 in most."""
    flips = np.zeros(genes.shape, np.uint32)
    (mutants,) = (rng.random(len(genes)) < 1 / one_in).nonzero()
    if len(mutants):
        counts = rng.integers(1, sum(shape.layers[1:]) + 1, (len(mutants), 1))
        picked = rng.permuted(np.arange(genes.shape[1]) < counts, axis=1)
        bits = picked << rng.integers(BITS, size=picked.shape, dtype=np.uint32)
        flips[mutants] = bits * ~has_zero_half(genes[mutants] ^ bits)
    return flips


def _beyond_cuts(one_point: np.ndarray, two_point: np.ndarray, shape: Shape, rng: Generator) -> np.ndarray:
    """Which genes come from the second parent, given which chromosomes cross at one point and which at two."""
    sizes, neuron_of_gene, places = _layout(shape)
    two_point = two_point & (sizes >= 3)
    draws = rng.random((2, *one_point.shape))
    cut = 1 + (draws[0] * (sizes - 1)).astype(np.int32)
    other_cut = 1 + (draws[1] * (sizes - 2)).astype(np.int32)
    other_cut += other_cut >= cut
    own_start = np.where(two_point, np.minimum(cut, other_cut), cut * one_point)
    own_end = np.where(two_point, np.maximum(cut, other_cut), sizes)
    return (places < own_start.take(neuron_of_gene, axis=1)) | (places >= own_end.take(neuron_of_gene, axis=1))


def _either_bit(firsts: np.ndarray, seconds: np.ndarray, rng: Generator) -> np.ndarray:
    from_second = rng.integers(1 << BITS, size=firsts.shape, dtype=np.uint32)
    return firsts & ~from_second | seconds & from_second


def _common_bits(firsts: np.ndarray, seconds: np.ndarray, rng: Generator) -> np.ndarray:
    return firsts & seconds


@lru_cache(maxsize=4)
def _layout(shape: Shape) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each neuron's size; each gene's neuron, and its place in that neuron."""
    sizes = shape.neuron_sizes.astype(np.int32)
    neuron_of_gene = np.arange(len(sizes)).repeat(sizes)
    places = np.arange(shape.gene_count) - (sizes.cumsum() - sizes)[neuron_of_gene]
    return sizes, neuron_of_gene, places.astype(np.int32)
