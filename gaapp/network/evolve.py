"""The `evolve` method: real-valued genes, selection, crossover and mutation, and no gradients."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.network.lineage import CROSSED, MUTATED, Matings, Registry
from gaapp.network.model import Network
from gaapp.network.problem import Problem
from gaapp.network.real_genes import birth_of, crossover, gene_scales, neurons_to_cross, pairs, random_genes
from gaapp.network.real_search import RealValuedSearch, RealValuedState, rank
from gaapp.network.sampling import StratifiedSampler
from gaapp.network.scoring import Scorer
from gaapp.network.snapshot import Birth, NetworkSnapshot

PARENT_SHARE = 0.25
SURVIVOR_SHARE = 0.04
FIRST_SPREAD = 0.6  # of a mutation, in gene scales
ANCESTOR_SIZE, FOUNDER_SPREAD = 0.7, 0.4  # in gene scales too
SMALLEST_SPREAD = FIRST_SPREAD / 16
IDLE_BEFORE_NARROWING = 60
PATIENCE = 150
ROWS_FOR_ERRORS = 128
ROWS_FOR_COUNTS = 512  # counts of hits tell organisms apart less finely than errors do

_CHANGES = (
    "copied its parent",
    "blended its parents",
    "had weights nudged",
    "blended its parents, and had weights nudged",
)


@dataclass(frozen=True, eq=False)
class EvolveState(RealValuedState):
    """A population, fittest first."""

    genes: np.ndarray
    ages: np.ndarray
    fitness: np.ndarray
    spread: float


def parent_count(population: int) -> int:
    """How many of the fittest breed."""
    return max(int(population * PARENT_SHARE), 2)


class EvolveSearch(RealValuedSearch):
    """An evolution strategy with truncation selection and elitism, ranked on a fresh minibatch each generation."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        settings, train, by_error = self.settings, problem.train, self.settings.metric == "1/mse"
        self.scales = np.tile(gene_scales(self.shape), settings.population)
        self.batch = settings.batch or (ROWS_FOR_ERRORS if by_error else ROWS_FOR_COUNTS)
        self.sampler = StratifiedSampler(np.arange(len(train)), problem.strata, by_error)  # counts need true shares
        self.whole = Scorer(problem, train, organisms=settings.population) if self.batch >= len(train) else None
        self._registry = Registry(settings.population, _CHANGES)

    def step(self, state: EvolveState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> EvolveState:
        genes, ages, birth, matings = self._breed(state, rng) if state else self._found(rng)
        problem = self.problem
        scorer = self.whole or Scorer(problem, problem.train[self.sampler.draw(self.batch, rng)], organisms=len(genes))
        totals = scorer(genes, checkpoint)
        order, fitness = rank(totals)
        fittest = Network(self.shape, genes[order[0]].copy())
        stopping, snapshot = self.conclude(state, fittest, self.validate(fittest, checkpoint), totals, ages, birth)
        before, decode = state.snapshot if state else None, partial(Network, self.shape)
        snapshot = self._registry.counted(snapshot, before, decode, genes, totals, matings)
        spread = state.spread if state else FIRST_SPREAD
        state = EvolveState(stopping, snapshot, genes.take(order, axis=0), ages[order], fitness[order], spread)
        is_stuck = state.idle and state.idle % IDLE_BEFORE_NARROWING == 0
        return replace(state, spread=max(spread / 2, SMALLEST_SPREAD)) if is_stuck else state

    def restore(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> EvolveState:
        size, stopping = self.settings.population, self.restore_stopping(snapshot, checkpoint)
        genes, fitness = np.tile(snapshot.fittest.weights, (size, 1)), np.full(size, snapshot.fittest_fitness)
        return EvolveState(
            stopping, replace(snapshot, census=None), genes, np.zeros(size, np.int64), fitness, FIRST_SPREAD
        )

    def finished(self, state: EvolveState, since: int) -> Stop | None:
        return self.out_of_patience(state, since, PATIENCE)

    def _found(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, None, None]:
        """Variations on one ancestor, so that their neurons line up and can be crossed."""
        count = self.settings.population
        ancestor = ANCESTOR_SIZE * random_genes(self.shape, 1, rng)
        genes = ancestor + FOUNDER_SPREAD * random_genes(self.shape, count, rng)
        return genes, np.zeros(count, np.int64), None, None

    def _breed(self, state: EvolveState, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, Birth, Matings]:
        """The survivors and then the children, their ages, the last child's birth, and how all were born."""
        size = len(state.genes)
        survivors, parents = max(int(size * SURVIVOR_SHARE), 1), parent_count(size)
        if not self.settings.selection:  # genetic drift
            survivors, parents = 0, size
        first, second = pairs(parents, size - survivors, rng)
        neurons = neurons_to_cross(self.shape, size - survivors, self.settings.crossover, rng)
        children = crossover(self.shape, state.genes.take(first, axis=0), state.genes.take(second, axis=0), neurons)
        unmutated = children[-1].copy()
        kinds = np.where(neurons.any(axis=1), CROSSED, 0)
        spread = state.spread * self.settings.mutation_size
        kinds[self._mutate(children, spread, rng) // children.shape[1]] |= MUTATED

        couple = np.array([first[-1], second[-1]])
        family = np.concatenate([state.genes[couple], children[-1:]])
        birth = birth_of(self.shape, family, state.fitness[couple], neurons[-1], children[-1] != unmutated)
        ages = np.zeros(size, np.int64)
        ages[:survivors] = state.ages[:survivors] + 1
        matings = Matings(np.array([first, second]), kinds, state.fitness[first])
        return np.concatenate([state.genes[:survivors], children]), ages, birth, matings

    def _mutate(self, children: np.ndarray, spread: float, rng: np.random.Generator) -> np.ndarray:
        """Gaussian mutation, in place. Gives the places. Drawing the gaps is far less work than a draw a gene."""
        genes, one_in = children.reshape(-1), self.settings.mutation
        expected = len(genes) / one_in
        gaps = rng.standard_exponential(int(expected + 6 * expected**0.5) + 6)  # rng.geometric, at a third of the cost
        gaps *= 1 / math.log(one_in / (one_in - 1)) if one_in > 1 else 0
        places = (gaps.astype(np.int64) + 1).cumsum() - 1
        places = places[: places.searchsorted(len(genes))]
        changes = rng.standard_normal(len(places), np.float32)
        changes *= self.scales.take(places)
        genes[places] += spread * changes
        return places
