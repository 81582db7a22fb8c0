"""The `evolve` method: real-valued genes, selection, crossover and mutation, and no gradients."""

from dataclasses import dataclass, replace

import numpy as np

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.network.keeping import Judge, Standing, challenged, ranking, snapshot_of
from gaapp.network.metrics import Tally
from gaapp.network.model import Network
from gaapp.network.problem import Problem, Sample
from gaapp.network.real_genes import birth_of, blended, crossed_genes, gene_scales, pairs, random_genes
from gaapp.network.sampling import Deck, picked
from gaapp.network.sizing import first_shape
from gaapp.network.snapshot import Birth, NetworkSnapshot
from gaapp.settings.network import NetworkSettings

PARENT_SHARE = 0.25
SURVIVOR_SHARE = 0.04
FIRST_SPREAD = 0.6  # of a mutation, in gene scales
SMALLEST_SPREAD = FIRST_SPREAD / 16
IDLE_BEFORE_NARROWING = 60
PATIENCE = 150
ROWS_FOR_ERRORS = 128
ROWS_FOR_COUNTS = 512  # counts of hits tell organisms apart less finely than errors do


@dataclass(frozen=True, eq=False)
class EvolveState:
    """The organisms are in order, fittest first."""

    genes: np.ndarray
    ages: np.ndarray
    fitness: np.ndarray
    spread: float
    standing: Standing
    snapshot: NetworkSnapshot


class EvolveSearch:
    def __init__(self, problem: Problem, settings: NetworkSettings) -> None:
        self.problem, self.settings = problem, settings
        self.shape = first_shape(settings, problem.inputs, problem.class_count)
        self.scales = gene_scales(self.shape)
        self.judge = Judge(problem)
        self.trials = _Trials(problem)

    def step(self, state: EvolveState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> EvolveState:
        genes, ages, birth = self._bred(state, rng) if state else self._founded(rng)
        problem, sample = self.trials.next(rng)
        tally = Tally.of_population(problem, self.shape, genes, sample, checkpoint)
        fitness, order = np.maximum(tally.score(self.settings.metric), 0), ranking(tally)

        generation = state.snapshot.generation + 1 if state else 1
        candidate, verdict = self.judge.verdict(Network(self.shape, genes[order[0]].copy()), generation, checkpoint)
        standing = challenged(state.standing if state else None, candidate, verdict)
        snapshot = snapshot_of(tally, fitness, ages, order[0], candidate, standing, birth)
        spread = _narrowed(state.spread, standing.idle(generation)) if state else FIRST_SPREAD
        return EvolveState(genes[order], ages[order], fitness[order], spread, standing, snapshot)

    def snapshot(self, state: EvolveState) -> NetworkSnapshot:
        return state.snapshot

    def finished(self, state: EvolveState, since: int) -> Stop | None:
        return state.standing.stop(state.snapshot.generation, since, self.settings.patience or PATIENCE)

    def _founded(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, None]:
        """Variations on one ancestor, so that their neurons line up and can be crossed."""
        count = self.settings.population
        genes = 0.7 * random_genes(self.shape, 1, rng) + 0.4 * random_genes(self.shape, count, rng)
        return genes, np.zeros(count, np.int64), None

    def _bred(self, state: EvolveState, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, Birth]:
        """The survivors and then the children, their ages, and the last child's birth."""
        size = len(state.genes)
        survivors = max(int(size * SURVIVOR_SHARE), 1)
        parents = pairs(max(int(size * PARENT_SHARE), 2), size - survivors, rng)
        crossed = crossed_genes(self.shape, size - survivors, self.settings.crossover, rng)
        children = blended(state.genes[parents[0]], state.genes[parents[1]], crossed)
        mutated = self._mutate(children, state.spread, rng)

        family = np.concatenate([state.genes[parents[:, -1]], children[-1:]])
        birth = birth_of(self.shape, family, state.fitness[parents[:, -1]], crossed[-1], mutated[-1])
        ages = np.zeros(size, np.int64)
        ages[:survivors] = state.ages[:survivors] + 1
        return np.concatenate([state.genes[:survivors], children]), ages, birth

    def _mutate(self, children: np.ndarray, spread: float, rng: np.random.Generator) -> np.ndarray:
        """Change genes in place, and say which."""
        mutated = rng.random(children.shape, np.float32) < 1 / self.settings.mutation
        places = np.flatnonzero(mutated)
        changes = rng.standard_normal(len(places), np.float32) * spread
        children.reshape(-1)[places] += changes * self.scales[places % len(self.scales)]
        return mutated


class _Trials:
    """The rows that a generation is ranked on: a fresh draw, the same for all organisms, or all the rows if few."""

    def __init__(self, problem: Problem) -> None:
        settings, labels = problem.settings, problem.train.labels
        by_error = settings.metric == "1/mse"
        self.problem = problem
        self.rows = settings.batch or (ROWS_FOR_ERRORS if by_error else ROWS_FOR_COUNTS)
        # Errors are balanced by the draw, and must not be weighted again. Counts need the classes' true shares.
        self.unweighted = replace(problem, settings=settings.changed(balance=False))
        self.deck = Deck.of(np.arange(len(labels)), labels, (problem if by_error else self.unweighted).class_weights)

    def next(self, rng: np.random.Generator) -> tuple[Problem, Sample]:
        if self.rows >= len(self.problem.train):
            return self.problem, self.problem.train
        return self.unweighted, picked(self.problem.train, self.deck.deal(self.rows, rng))


def _narrowed(spread: float, idle: int) -> float:
    return max(spread / 2, SMALLEST_SPREAD) if idle and idle % IDLE_BEFORE_NARROWING == 0 else spread
