"""The classic method: integer genes, survival of the fittest, roulette pairs."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from gaapp.evolution.census import Census, outcomes_of
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.classic_breeding import Crossing, mutations, roulette_pairs
from gaapp.network.forward import slices
from gaapp.network.genes import genes_of, random_genes, weights_of
from gaapp.network.lineage import CROSSED, KINDS, MUTATED, Registry
from gaapp.network.model import EVEN_THRESHOLD, Network
from gaapp.network.objective import NamedFigures
from gaapp.network.problem import Problem
from gaapp.network.scoring import Scorer
from gaapp.network.snapshot import Birth, NetworkSnapshot, ScoredNetwork

LARGEST_SIZE_CHANGE = 30  # percent
GENERATIONS_ON_TARGET = 10

_GENES_AT_ONCE = 1 << 19
_TRAINING, _VALIDATION = 0, 1
_CHANGES = (
    "copied its parent",
    "mixed its parents' genes",
    "had bits flipped",
    "mixed its parents' genes, and had bits flipped",
)


@dataclass(frozen=True, eq=False)
class ClassicPopulation:
    genes: np.ndarray
    ages: np.ndarray
    fitness: np.ndarray
    totals: np.ndarray  # the `Scorer`'s sums, for the training rows and the validation rows

    def __len__(self) -> int:
        return len(self.genes)

    def fittest(self, count: int, rng: Generator) -> np.ndarray:
        """Their places, in that order. Chance breaks ties."""
        return np.lexsort((rng.random(len(self)), -self.fitness))[:count]

    def survivors(self, kept: np.ndarray) -> "ClassicPopulation":
        """Those at these places, one older."""
        return ClassicPopulation(
            self.genes.take(kept, axis=0), self.ages[kept] + 1, self.fitness[kept], self.totals.take(kept, axis=0)
        )

    def joined_by(self, *others: "ClassicPopulation") -> "ClassicPopulation":
        parts = [(group.genes, group.ages, group.fitness, group.totals) for group in (self, *others)]
        return ClassicPopulation(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class ClassicState:
    population: ClassicPopulation
    generations_on_target: int
    snapshot: NetworkSnapshot


class ClassicSearch:
    """A genetic algorithm with truncation survival, roulette pairing, and crossover neuron by neuron."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.settings, self.shape = problem, problem.settings, problem.shape
        self._crossing = Crossing(self.shape, self.settings)
        self._scorer = Scorer(problem, problem.train, problem.validation)
        self._unscored: NamedFigures = dict.fromkeys(problem.objective.figure_names)
        self._organisms_at_once = max(_GENES_AT_ONCE // self.shape.gene_count, 1)
        self._registry = Registry(6 * self.settings.population, _CHANGES)

    def step(self, state: ClassicState | None, rng: Generator, checkpoint: Checkpoint) -> ClassicState:
        population = state.population if state else self._first_population(rng, checkpoint)
        kept = population.fittest(self._a_size(rng), rng)
        survivors = population.survivors(kept)
        firsts, seconds = roulette_pairs(survivors.fitness, self._a_size(rng), rng)
        litters = [
            self._litter(survivors, firsts[block], seconds[block], rng, checkpoint)
            for block in slices(len(firsts), self._organisms_at_once)
        ]
        checkpoint()
        former, before = population, state.snapshot if state else None
        population = survivors.joined_by(*(children for children, _, _ in litters))
        snapshot, shown = self._describe(population, survivors, litters[0][1], before)
        kinds = np.concatenate([kinds for _, _, kinds in litters])
        census = self._count(before, former, kept, population, np.array([firsts, seconds]), kinds, shown)
        snapshot = replace(snapshot, census=census)
        on_target = self.problem.is_on_target(snapshot.mean_outputs)
        return ClassicState(population, (1 + (state.generations_on_target if state else 0)) * on_target, snapshot)

    def restore(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> ClassicState:
        """The snapshot's two networks, among random newcomers."""
        saved = np.array([genes_of(network.weights) for network in (snapshot.fittest, snapshot.kept.network)])
        newcomers = self._first_population(stream(self.settings.seed, Purpose.SETUP), checkpoint)
        return ClassicState(self._score(saved, checkpoint).joined_by(newcomers), 0, replace(snapshot, census=None))

    def finished(self, state: ClassicState, since: int) -> Stop | None:
        running = min(state.generations_on_target, state.snapshot.generation - since)
        return Stop.CONVERGED if running >= GENERATIONS_ON_TARGET else None

    def _a_size(self, rng: Generator) -> int:
        percent = 100 + int(rng.random() * (2 * LARGEST_SIZE_CHANGE + 1)) - LARGEST_SIZE_CHANGE
        return max(round(self.settings.population * percent / 100), 2)

    def _first_population(self, rng: Generator, checkpoint: Checkpoint) -> ClassicPopulation:
        blocks = slices(self._a_size(rng) + self._a_size(rng), self._organisms_at_once)
        sizes = ((block.stop - block.start, self.shape.gene_count) for block in blocks)
        return ClassicPopulation.joined_by(*(self._score(random_genes(size, rng), checkpoint) for size in sizes))

    def _score(self, genes: np.ndarray, checkpoint: Checkpoint) -> ClassicPopulation:
        sums = self._scorer.sums(weights_of(genes), checkpoint)
        fitness = self._scorer.totals(sums, _TRAINING).fitness
        return ClassicPopulation(genes, np.zeros(len(genes), np.int64), fitness, sums)

    def _litter(
        self,
        parents: ClassicPopulation,
        firsts: np.ndarray,
        seconds: np.ndarray,
        rng: Generator,
        checkpoint: Checkpoint,
    ) -> tuple[ClassicPopulation, Birth, np.ndarray]:
        """The children, the birth with most to show (a mutant's, or else a crossed child's), and each one's kind."""
        checkpoint()
        pair_genes = parents.genes.take(np.array([firsts, seconds]), axis=0)
        crossed = self._crossing.children(pair_genes[0], pair_genes[1], rng)
        flips = mutations(crossed.genes, self.shape, self.settings.mutation, rng)
        genes = crossed.genes ^ flips

        # Most children have the very genes of a parent, and so its scores.
        differs = (genes != pair_genes).any(axis=2)
        twins = np.where(differs[0], seconds, firsts)
        totals, fitness = parents.totals.take(twins, axis=0), parents.fitness[twins]
        if len(novel := (differs[0] & differs[1]).nonzero()[0]):
            totals[novel] = self._scorer.sums(weights_of(genes.take(novel, axis=0)), checkpoint)
            fitness = self._scorer.totals(totals, _TRAINING).fitness
        children = ClassicPopulation(genes, np.zeros(len(genes), np.int64), fitness, totals)

        shown = int((flips if np.count_nonzero(flips) else crossed.sources).argmax()) // self.shape.gene_count
        first, second, sources = firsts[shown], seconds[shown], crossed.sources[shown]
        birth = Birth(
            self.shape,
            np.array([parents.genes[first], parents.genes[second], children.genes[shown]]),
            np.array([parents.fitness[first], parents.fitness[second], children.fitness[shown]]),
            self._crossing.kinds[crossed.kinds[shown]] if np.count_nonzero(sources) else "",
            sources.copy(),
            flips[shown].copy(),
        )
        return children, birth, np.asarray(CROSSED * crossed.sources.any(axis=1) + MUTATED * flips.any(axis=1))

    def _count(
        self,
        before: NetworkSnapshot | None,
        former: ClassicPopulation,
        kept: np.ndarray,
        population: ClassicPopulation,
        parents: np.ndarray,
        kinds: np.ndarray,
        newly_kept: int | None,
    ) -> Census:
        """The census. `population` has those at the places `kept` in `former`, and then their children."""
        done, census = (before.generation, before.census) if before else (0, None)
        if census:
            ids, broods = np.empty_like(census.living), []
            ids[(-former.fitness).argsort(kind="stable")] = census.living
        else:
            ids, founders = self._registry.brood(done, self._network, former.genes, former.fitness)
            census, broods = Census(done), [founders]
        ids, genes, fitness = ids[kept], population.genes[len(kept) :], population.fitness[len(kept) :]
        born, children = self._registry.brood(done + 1, self._network, genes, fitness, ids[parents], kinds)
        ids = np.concatenate([ids, born])
        return census.after(
            ids[(-population.fitness).argsort(kind="stable")],
            [*broods, children],
            census.winner if newly_kept is None else int(ids[newly_kept]),
            outcomes_of(KINDS, kinds, fitness > population.fitness[parents[0]]),
        )

    def _describe(
        self, population: ClassicPopulation, survivors: ClassicPopulation, birth: Birth, before: NetworkSnapshot | None
    ) -> tuple[NetworkSnapshot, int | None]:
        """The snapshot, and the place of the organism that is kept from now on, if there is a new one."""
        generation = before.generation + 1 if before else 1
        fittest = int(population.fitness.argmax())
        network = self._network(population.genes[fittest])
        count = len(survivors)  # they stand first in the population
        outputs = self._scorer.totals(population.totals, _TRAINING).mean_outputs
        mean_outputs = outputs[:count].sum(axis=0) / count

        kept = before.kept if before else ScoredNetwork(network, generation, self._unscored)
        validation, shown = self._scorer.totals(population.totals, _VALIDATION), fittest
        validates = len(self.problem.validation) > 0
        if validates and (kept.score is not None or self._tells_classes_apart(mean_outputs)):
            scores = validation.score[:count]
            shown = int(scores.argmax())
            if kept.score is None or scores[shown] > kept.score:
                best = self._network(population.genes[shown])
                kept = ScoredNetwork(best, generation, validation.figures(shown), float(scores[shown]))
        elif before and population.fitness[fittest] > before.fittest_fitness:  # until validation begins
            kept = ScoredNetwork(network, generation, self._unscored)

        snapshot = NetworkSnapshot(
            generation=generation,
            population=len(population),
            mean_age=sum(survivors.ages.tolist()) / count,
            mean_fitness=float(survivors.fitness.sum()) / count,
            mean_outputs=mean_outputs,
            fittest=network,
            fittest_outputs=outputs[fittest].copy(),
            fittest_fitness=float(population.fitness[fittest]),
            fittest_age=int(population.ages[fittest]),
            validation=validation.headline(shown) if validates else {"accuracy": None},
            kept=kept,
            birth=birth,
        )
        return snapshot, None if kept.generation < generation else fittest if kept.score is None else shown

    def _tells_classes_apart(self, mean_outputs: np.ndarray) -> bool:
        """Whether each class's mean output lies on its own side of the threshold."""
        is_above = mean_outputs > (self.settings.threshold or EVEN_THRESHOLD)
        return self.problem.holds_for_all(is_above == (self.problem.objective.ideal_outputs > EVEN_THRESHOLD))

    def _network(self, genes: np.ndarray) -> Network:
        return Network(self.shape, weights_of(genes, float))
