"""A hybrid generation: breed, train, and score on the rows that were held out."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.hybrid.folds import Folds, merge, unmerge
from gaapp.network.hybrid.learning import train
from gaapp.network.hybrid.neighbours import nearest_neighbour_error
from gaapp.network.hybrid.organisms import FIRST_HYPERPARAMETERS, HybridPopulation, breed, copies, founders
from gaapp.network.lineage import Matings, Registry
from gaapp.network.model import Network
from gaapp.network.problem import Problem
from gaapp.network.real_search import RealValuedSearch, RealValuedState, rank
from gaapp.network.snapshot import Birth, NetworkSnapshot

PATIENCE = 3
PATIENCE_WHEN_SLOW = 10  # for deep networks, the user's own, which may be narrow, and any that has yet to get going
PATIENCE_WHEN_BEHIND = 30
MOST_ADDED_LAYERS = 2
ADDED_WIDTH = 32
FEWEST_STEPS, MOST_STEPS = 16, 1000
FEWEST_ROWS, MOST_ROWS = 32, 128  # in a batch

# The nearest neighbour's error has to be under this share of the network's, and by this much.
BEHIND_SHARE = 0.7
BEHIND_MARGIN = 0.005
GUESSING_SHARE = 0.95  # of the error of guessing: above it, nothing has been learned yet

_CHANGES = (
    "went on learning",
    "blended its parents, and learned",
    "renewed its idlest neurons, and learned at other rates",
    "blended its parents, renewed its idlest neurons, and learned at other rates",
)


@dataclass(frozen=True, eq=False)
class HybridState(RealValuedState):
    population: HybridPopulation  # fittest first
    fitness: np.ndarray
    is_behind: bool  # it has stalled, though there is plainly more to learn


class HybridSearch(RealValuedSearch):
    """Population-based training, which starts again with one more layer if it stalls far behind."""

    calibration_interval = 1

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.folds = Folds(problem, stream(self.settings.seed, Purpose.SETUP))
        self.validates = self.folds.holds_rows_out
        inputs, *hidden, outputs = problem.shape.layers
        self.shape = replace(problem.shape, layers=(inputs, *(size // self.folds.members for size in hidden), outputs))
        root = math.isqrt(len(self.folds.targets))
        self.steps = max(root, FEWEST_STEPS)
        self.batch = self.settings.batch or min(max(root // 3, FEWEST_ROWS), MOST_ROWS)
        self._neighbour_error: float | None = None
        self._registry = Registry(self.settings.population, _CHANGES)

    def step(self, state: HybridState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> HybridState:
        population, state, birth, matings = self._renew(state, rng)
        steps = min(self.steps * (1 + self._added_layers(population)) ** 2, MOST_STEPS)
        population = train(population, self.folds, steps, self.batch, rng, checkpoint)
        shape, targets = population.shape, self.folds.scored_targets
        logits = self.folds.logits(shape, population.averaged, checkpoint)
        totals = self.objective.totals_of(logits, targets)
        order, fitness = rank(totals)

        members = population.averaged[order[0]]
        fittest, validated = merge(shape, members), (logits[order[0]], targets)
        unseen = Network(shape, members[0].copy()) if len(members) > 1 else None
        stopping, snapshot = self.conclude(state, fittest, validated, totals, population.ages, birth, unseen)
        before = state.snapshot if state else None
        snapshot = self._registry.counted(snapshot, before, partial(merge, shape), population.averaged, totals, matings)
        state = HybridState(stopping, snapshot, population[order], fitness[order], False)
        return replace(state, is_behind=state.idle >= PATIENCE and self._is_behind(state, checkpoint))

    def restore(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> HybridState:
        assert isinstance(snapshot.fittest, Network)
        size, (shape, members) = self.settings.population, unmerge(snapshot.fittest, self.folds.members)
        population = copies(shape, members, size, FIRST_HYPERPARAMETERS, stream(self.settings.seed, Purpose.SETUP, 2))
        stopping = self.restore_stopping(snapshot, checkpoint)
        snapshot = replace(snapshot, census=None)
        return HybridState(stopping, snapshot, population, np.full(size, snapshot.fittest_fitness), False)

    def finished(self, state: HybridState, since: int) -> Stop | None:
        return self.out_of_patience(state, since, PATIENCE_WHEN_BEHIND if state.is_behind else self._patience(state))

    def _renew(
        self, state: HybridState | None, rng: np.random.Generator
    ) -> tuple[HybridPopulation, HybridState | None, Birth | None, Matings | None]:
        """The organisms that are trained in this generation, and the state that they are judged against."""
        size = self.settings.population
        if state is None:
            return founders(self.shape, size, self.folds, rng), None, None, None
        if self._has_to_grow(state):
            *front, outputs = state.population.shape.layers
            deeper = replace(self.shape, layers=(*front, max(ADDED_WIDTH, front[1] // 2), outputs))
            stopping = replace(state.stopping, error_to_beat=math.inf)  # founders need only improve on themselves
            population = founders(deeper, size, self.folds, rng, intricate=True)
            return population, replace(state, stopping=stopping), None, None
        if not self.settings.selection:
            themselves = Matings(np.tile(np.arange(size), (2, 1)), np.zeros(size, int), state.fitness)
            return replace(state.population, ages=state.population.ages + 1), state, None, themselves
        population, birth, matings = breed(state.population, state.fitness, self.folds, self.settings, rng)
        return population, state, birth, matings

    def _has_to_grow(self, state: HybridState) -> bool:
        may_grow = self.settings.hidden is None and self._added_layers(state.population) < MOST_ADDED_LAYERS
        return may_grow and state.is_behind and state.idle >= self._patience(state)

    def _patience(self, state: HybridState) -> int:
        is_guessing = state.stopping.error / self.objective.error_unit > GUESSING_SHARE * self.objective.guessing_error
        is_slow = is_guessing or self._added_layers(state.population) or self.folds.members == 1
        return PATIENCE_WHEN_SLOW if is_slow else PATIENCE

    def _added_layers(self, population: HybridPopulation) -> int:
        return len(population.shape.layers) - len(self.shape.layers)

    def _is_behind(self, state: HybridState, checkpoint: Checkpoint) -> bool:
        error = state.stopping.error / self.objective.error_unit
        if error <= BEHIND_MARGIN or not self.validates:
            return error > BEHIND_MARGIN
        if self._neighbour_error is None:
            rng = stream(self.settings.seed, Purpose.SETUP, 1)
            self._neighbour_error = nearest_neighbour_error(self.folds, rng, checkpoint)
        return self._neighbour_error < BEHIND_SHARE * (error - BEHIND_MARGIN)
