"""Pairing, crossover and mutation of classic genes, for many children at once."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from gaapp.network.forward import Shape
from gaapp.network.genes import BITS, has_zero_half
from gaapp.network.snapshot import Source
from gaapp.settings.network import NetworkSettings

MOST_CHILDREN_OF_A_PAIR = 5

_CUTS = {"one-point": 1, "two-point": 2}
_SMALLEST_CHANCE = 1e-3  # far below any real fitness, but there is always a second parent to draw


@dataclass(frozen=True, eq=False)
class Children:
    genes: np.ndarray
    kinds: np.ndarray  # each child's index into `Crossing.kinds`
    sources: np.ndarray  # each gene's `Source`


def roulette_pairs(fitness: np.ndarray, children: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each child's two parents, which differ. Brothers and sisters stand side by side."""
    first_spins, second_spins, litters = rng.random((3, children))
    widths = np.maximum(fitness, _SMALLEST_CHANCE)
    ends = widths.cumsum()
    borders, wheel = ends[:-1], float(ends[-1])
    firsts = borders.searchsorted(first_spins * wheel, "right")

    # The second spin starts where the first parent's slot ends, and stops before it comes round to that slot again.
    second_spins = (ends[firsts] + second_spins * (wheel - widths[firsts])) % wheel
    seconds = borders.searchsorted(second_spins, "right")

    pairs = np.arange(children).repeat((litters * MOST_CHILDREN_OF_A_PAIR + 1).astype(np.intp))[:children]
    return firsts[pairs], seconds[pairs]


class Crossing:
    """The enabled kinds of crossover. Each chromosome meets only the same neuron of the other parent."""

    def __init__(self, shape: Shape, settings: NetworkSettings) -> None:
        self.kinds = sorted(set(settings.crossover_kinds)) or [""]
        self._chance = 1 / settings.crossover
        self._sizes = sizes = shape.neuron_sizes.astype(np.int32)
        self._neuron_of_gene = np.arange(len(sizes)).repeat(sizes)
        self._places = (np.arange(shape.gene_count) - (sizes.cumsum() - sizes).repeat(sizes)).astype(np.int32)
        self._cut_choices = np.array([[sizes - 1.0], [sizes - 2.0]])
        cuts = np.array([[_CUTS.get(kind, 0)] for kind in self.kinds])
        self._cut_counts = np.where(cuts < sizes, cuts, 0)  # by kind and neuron; two cuts need three genes

    def children(self, firsts: np.ndarray, seconds: np.ndarray, rng: Generator) -> Children:
        draws = rng.random((4, len(firsts), len(self._sizes)))
        kinds = (draws[0, :, 0] * len(self.kinds)).astype(np.intp)
        crosses = draws[1] < self._chance
        from_second = self._beyond_cuts(self._cut_counts.take(kinds, axis=0) * crosses, draws[2:])
        genes, sources = np.where(from_second, seconds, firsts), from_second.view(np.int8)
        for kind, mix in (("uniform", _either_bit), ("arithmetic", _common_bits)):
            if kind in self.kinds:
                chosen = (crosses & (kinds[:, None] == self.kinds.index(kind))).take(self._neuron_of_gene, axis=1)
                mixed = mix(firsts[chosen], seconds[chosen], rng)
                spoiled = has_zero_half(mixed)
                genes[chosen] = np.where(spoiled, seconds[chosen], mixed)
                sources[chosen] = np.where(spoiled, Source.SECOND, Source.BOTH)
        return Children(genes, kinds, sources)

    def _beyond_cuts(self, cut_counts: np.ndarray, draws: np.ndarray) -> np.ndarray:
        """Which genes lie outside two cuts. A missing first cut is at the start, and a missing second at the end."""
        cuts = (draws * self._cut_choices + 1).astype(np.int32)
        first, second = cuts
        second += second >= first
        np.copyto(second, self._sizes, where=cut_counts < 2)
        np.putmask(first, cut_counts == 0, 0)
        before = self._places < cuts.take(self._neuron_of_gene, axis=2)
        return before[0] == before[1]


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


def _either_bit(firsts: np.ndarray, seconds: np.ndarray, rng: Generator) -> np.ndarray:
    from_second = rng.integers(1 << BITS, size=firsts.shape, dtype=np.uint32)
    return firsts & ~from_second | seconds & from_second


def _common_bits(firsts: np.ndarray, seconds: np.ndarray, rng: Generator) -> np.ndarray:
    return firsts & seconds
