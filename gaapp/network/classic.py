"""The classic method: integer genes, survival of the fittest, roulette pairs."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.network.classic_breeding import cross, enabled_kinds, mutations, roulette_pairs
from gaapp.network.forward import slices
from gaapp.network.genes import random_genes, weights_of
from gaapp.network.metrics import Tally
from gaapp.network.model import Network
from gaapp.network.problem import Problem
from gaapp.network.sizing import first_shape
from gaapp.network.snapshot import Birth, Kept, NetworkSnapshot
from gaapp.settings.network import NetworkSettings

LARGEST_SIZE_CHANGE = 30  # percent
GENERATIONS_ON_TARGET = 10

_GENES_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class ClassicPopulation:
    genes: np.ndarray
    ages: np.ndarray
    fitness: np.ndarray
    outputs: np.ndarray  # each organism's mean output for each class

    def __len__(self) -> int:
        return len(self.genes)

    def survivors(self, count: int, rng: Generator) -> "ClassicPopulation":
        """The fittest, in that order and one older. Chance breaks ties."""
        kept = np.lexsort((rng.random(len(self)), -self.fitness))[:count]
        return ClassicPopulation(self.genes[kept], self.ages[kept] + 1, self.fitness[kept], self.outputs[kept])

    def joined_by(self, *others: "ClassicPopulation") -> "ClassicPopulation":
        parts = [(group.genes, group.ages, group.fitness, group.outputs) for group in (self, *others)]
        return ClassicPopulation(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class ClassicState:
    population: ClassicPopulation
    generations_on_target: int
    snapshot: NetworkSnapshot


class ClassicSearch:
    def __init__(self, problem: Problem, settings: NetworkSettings) -> None:
        self.problem = problem
        self.settings = settings
        self.shape = first_shape(settings, problem.inputs, problem.class_count)
        self._organisms_at_once = max(_GENES_AT_ONCE // self.shape.gene_count, 1)

    def step(self, state: ClassicState | None, rng: Generator, checkpoint: Checkpoint) -> ClassicState:
        population = state.population if state else self._first_population(rng, checkpoint)
        survivors = population.survivors(self._a_size(rng), rng)
        firsts, seconds = roulette_pairs(survivors.fitness, self._a_size(rng), rng)
        litters = [
            self._litter(survivors, firsts[block], seconds[block], rng, checkpoint)
            for block in slices(len(firsts), self._organisms_at_once)
        ]
        population = survivors.joined_by(*(children for children, _ in litters))
        snapshot = self._described(population, survivors, litters[0][1], state.snapshot if state else None, checkpoint)
        on_target = self.problem.is_on_target(snapshot.mean_outputs)
        return ClassicState(population, (1 + (state.generations_on_target if state else 0)) * on_target, snapshot)

    def snapshot(self, state: ClassicState) -> NetworkSnapshot:
        return state.snapshot

    def finished(self, state: ClassicState, since: int) -> Stop | None:
        running = min(state.generations_on_target, state.snapshot.generation - since)
        return Stop.CONVERGED if running >= GENERATIONS_ON_TARGET else None

    def _a_size(self, rng: Generator) -> int:
        percent = 100 + int(rng.integers(-LARGEST_SIZE_CHANGE, LARGEST_SIZE_CHANGE + 1))
        return max(round(self.settings.population * percent / 100), 2)

    def _first_population(self, rng: Generator, checkpoint: Checkpoint) -> ClassicPopulation:
        first, *others = (
            self._newborn(random_genes((block.stop - block.start, self.shape.gene_count), rng), checkpoint)
            for block in slices(self._a_size(rng) + self._a_size(rng), self._organisms_at_once)
        )
        return first.joined_by(*others)

    def _newborn(self, genes: np.ndarray, checkpoint: Checkpoint) -> ClassicPopulation:
        tally = Tally.of_population(self.problem, self.shape, weights_of(genes), self.problem.train, checkpoint)
        return ClassicPopulation(genes, np.zeros(len(genes), np.int64), tally.fitness, tally.mean_outputs)

    def _litter(
        self,
        parents: ClassicPopulation,
        firsts: np.ndarray,
        seconds: np.ndarray,
        rng: Generator,
        checkpoint: Checkpoint,
    ) -> tuple[ClassicPopulation, Birth]:
        """The children, and the birth that has most to show: a mutant's, or else a crossed child's."""
        crossed = cross(parents.genes[firsts], parents.genes[seconds], self.shape, self.settings, rng)
        flips = mutations(crossed.genes, self.shape, self.settings.mutation, rng)
        children = self._newborn(crossed.genes ^ flips, checkpoint)

        shown = (flips if flips.any() else crossed.sources).astype(bool).argmax() // self.shape.gene_count
        first, second, sources = firsts[shown], seconds[shown], crossed.sources[shown]
        return children, Birth(
            self.shape,
            np.array([parents.genes[first], parents.genes[second], children.genes[shown]]),
            np.array([parents.fitness[first], parents.fitness[second], children.fitness[shown]]),
            enabled_kinds(self.settings)[crossed.kinds[shown]] if sources.any() else "",
            sources.copy(),
            flips[shown].copy(),
        )

    def _described(
        self,
        population: ClassicPopulation,
        survivors: ClassicPopulation,
        birth: Birth,
        before: NetworkSnapshot | None,
        checkpoint: Checkpoint,
    ) -> NetworkSnapshot:
        """The generation's snapshot. Until validation begins, the fittest is the one that is kept."""
        generation = before.generation + 1 if before else 1
        fittest = population.fitness.argmax()
        network = self._network(population.genes[fittest])
        unbeaten = before and (before.kept.score is not None or population.fitness[fittest] <= before.fittest_fitness)
        snapshot = NetworkSnapshot(
            generation=generation,
            population=len(population),
            mean_age=float(survivors.ages.sum() / len(survivors)),
            mean_fitness=float(survivors.fitness.sum() / len(survivors)),
            mean_outputs=survivors.outputs.sum(axis=0) / len(survivors),
            fittest=network,
            fittest_outputs=population.outputs[fittest].copy(),
            fittest_fitness=float(population.fitness[fittest]),
            fittest_age=int(population.ages[fittest]),
            validation_accuracy=None,
            kept=before.kept if before and unbeaten else Kept(network, generation),
            birth=birth,
        )
        return self._validated(snapshot, survivors, checkpoint) if len(self.problem.validation) else snapshot

    def _validated(
        self, snapshot: NetworkSnapshot, survivors: ClassicPopulation, checkpoint: Checkpoint
    ) -> NetworkSnapshot:
        """Survivors compete on validation rows from the first generation whose mean outputs tell the classes apart."""
        kept, problem = snapshot.kept, self.problem
        has_begun = kept.score is not None or problem.tells_classes_apart(snapshot.mean_outputs)
        weights = weights_of(survivors.genes) if has_begun else kept.network.weights[None].astype(np.float32)
        tally = Tally.of_population(problem, self.shape, weights, problem.validation, checkpoint)
        scores = tally.score(self.settings.metric)
        best = scores.argmax()
        if has_begun and (kept.score is None or scores[best] > kept.score):
            kept = Kept.scored(self._network(survivors.genes[best]), snapshot.generation, tally[[int(best)]])
        return replace(snapshot, validation_accuracy=float(tally.accuracy[best]), kept=kept)

    def _network(self, genes: np.ndarray) -> Network:
        return Network(self.shape, weights_of(genes, float))
