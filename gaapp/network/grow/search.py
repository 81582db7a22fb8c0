"""The loop of `grow`: breed, train and select, and describe each generation."""

import math
from dataclasses import dataclass, replace

from numpy.random import Generator

from gaapp.caching import cached_property
from gaapp.errors import InputError
from gaapp.evolution.census import Brood, Census, Individual, front_of
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.network.graph import Graph
from gaapp.network.grow.breeding import Offspring, breed, dense, immigrant, linear, prune
from gaapp.network.grow.selection import Tradeoff
from gaapp.network.grow.trainer import Trainer
from gaapp.network.problem import Problem
from gaapp.network.snapshot import NetworkSnapshot, ScoredNetwork

PATIENCE = 5  # and twice that, while the answer is still far from its teacher
FAR = 10  # times the noise
SMALLEST_GAIN = 0.04  # in doublings of size, and as a share of the error
BIRTHS = 2 / 3  # in a generation, as a share of the population


@dataclass(frozen=True, eq=False)
class GrowState:
    snapshot: NetworkSnapshot
    population: tuple[Individual[Graph], ...]
    cost_to_beat: float
    last_progress: int  # a generation

    @property
    def idle(self) -> int:
        return self.snapshot.generation - self.last_progress


class GrowSearch:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.settings, self.objective = problem, problem.settings, problem.objective
        self._trainer: Trainer | None = None

    def trainer(self, checkpoint: Checkpoint = lambda: None) -> Trainer:
        """Made in the first step, where the work can be given up. It follows from the seed, and so is never saved."""
        self._trainer = self._trainer or Trainer(self.problem, checkpoint)
        return self._trainer

    @cached_property
    def tradeoff(self) -> Tradeoff:
        return Tradeoff(self.trainer().noise, self.settings.max_size or math.inf)

    def step(self, state: GrowState | None, rng: Generator, checkpoint: Checkpoint) -> GrowState:
        trainer, before = self.trainer(checkpoint), state.snapshot if state else None
        generation = before.generation + 1 if before else 1
        advance = self._evolve if self.settings.selection else self._prune
        population, front, born = advance(state, generation, rng, checkpoint)
        answer = min(front, key=self.tradeoff.cost)
        kept = (
            before.kept if before and answer.id == self._answer(before).id else trainer.score(answer, rng, checkpoint)
        )
        snapshot = self._describe(generation, population, front, kept)
        snapshot = replace(snapshot, census=self._count(state, snapshot, population, born))
        if state and self.tradeoff.cost(answer) >= state.cost_to_beat:
            return replace(state, snapshot=snapshot, population=tuple(population))
        better = replace(answer, error=answer.error * (1 - SMALLEST_GAIN))
        to_beat = min(self.tradeoff.cost(answer) - SMALLEST_GAIN * self.tradeoff.noise, self.tradeoff.cost(better))
        return GrowState(snapshot, tuple(population), to_beat, generation)

    def restore(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> GrowState:
        known: tuple[Individual, ...] = (*snapshot.individuals, *snapshot.front)
        saved = {one.id: one for one in known}
        return GrowState(snapshot, tuple(saved.values()), math.inf, snapshot.generation)

    def finished(self, state: GrowState, since: int) -> Stop | None:
        snapshot, answer = state.snapshot, self._answer(state.snapshot)
        if not self.settings.selection and max(one.size for one in state.population) > answer.size:
            return None  # pruning has yet to bring them all down to its size
        patience = self.settings.patience or PATIENCE * (2 if self._is_far(state) else 1)
        return Stop.NO_PROGRESS if min(state.idle, snapshot.generation - since) >= patience else None

    def _evolve(
        self, before: GrowState | None, generation: int, rng: Generator, checkpoint: Checkpoint
    ) -> tuple[list[Individual], ...]:
        """The next population, its front, and all who were born. The first is the linear ancestor and its mutants."""
        size, tradeoff = self.settings.population, self.tradeoff
        parents = list(before.population) if before else self._ancestor(rng, checkpoint)
        offspring = self._breed(parents, math.ceil(size * BIRTHS) if before else size - 1, rng)
        children = self._train(offspring, generation, rng, checkpoint)
        if before and before.idle == PATIENCE - 1 and self._is_far(before):  # no small step helps, as with a parity
            teacher = self.trainer().teacher
            offspring = immigrant(teacher.unseen or teacher.network, teacher.inputs, self.trainer().transfer)
            children += self._train(offspring, -generation, rng, checkpoint, rounds=5)
        population = tradeoff.survivors(parents + children, size) if before else tradeoff.ranked(parents + children)
        return population, front_of(filter(tradeoff.fits, population)), children if before else parents + children

    def _prune(
        self, before: GrowState | None, generation: int, rng: Generator, checkpoint: Checkpoint
    ) -> tuple[list[Individual], ...]:
        """The same networks after more pruning and training, and the front of all that they have been."""
        size, transfer = self.settings.population, self.trainer().transfer
        if before:
            offspring, earlier = prune(before.population, generation, transfer, rng), list(before.snapshot.front)
        else:  # a linear network, pruned to any budget, gives it an answer from the start
            offspring, earlier = dense(size, transfer, rng), self._ancestor(rng, checkpoint)
            earlier += self._train(self._breed(earlier, 1, rng), -1, rng, checkpoint)
        population = self._train(offspring, generation, rng, checkpoint)
        best = front_of(filter(self.tradeoff.fits, earlier + population))
        return population, front_of(self.tradeoff.survivors(best, size)), earlier + population

    def _ancestor(self, rng: Generator, checkpoint: Checkpoint) -> list[Individual]:
        if ancestor := self._train(linear(self.trainer().transfer), 0, rng, checkpoint, rounds=3):
            return ancestor
        raise InputError(
            "the inputs are so large that every network overflows", "scaling", "Scale them", field="scaling"
        )

    def _breed(self, parents: list[Individual], count: int, rng: Generator) -> Offspring:
        return breed(parents, count, self.trainer().transfer, self.tradeoff, self.settings, rng)

    def _train(
        self, offspring: Offspring, generation: int, rng: Generator, checkpoint: Checkpoint, rounds: int = 1
    ) -> list[Individual]:
        """Train offspring, losing any that overflows. Founders get ids of their own from a `generation` below 1."""
        batch, first_id = offspring.batch.tidy(), generation * self.settings.population
        for _ in range(rounds):
            errors = self.trainer().train_and_score(batch, rng, checkpoint)
        born, cut_off = max(abs(generation), 1), (offspring.batch.neurons - batch.neurons).tolist()
        return [
            pedigree.of(first_id + index, born, batch.graph(index), max(float(error), 0), cut_off[index])
            for index, (pedigree, error) in enumerate(zip(offspring.pedigrees, errors, strict=True))
            if error < math.inf
        ]

    def _count(
        self, before: GrowState | None, snapshot: NetworkSnapshot, population: list[Individual], born: list[Individual]
    ) -> Census:
        census, cost = (before and before.snapshot.census) or Census(), self.tradeoff.cost
        costs = {one.id: cost(one) for one in (before.population if before else born)}
        children = (one for one in born if one.parents and one.generation == snapshot.generation)
        outcomes = [
            (one.mutation, 1, int(cost(one) < costs[one.parents[0]])) for one in children if one.parents[0] in costs
        ]
        ranked = sorted(population, key=lambda one: (not self.tradeoff.fits(one), cost(one)))
        living, front = [one.id for one in ranked], [one.id for one in snapshot.front]
        return census.after(living, Brood.of(born), self._answer(snapshot).id, outcomes, front)

    def _is_far(self, state: GrowState) -> bool:
        return self._answer(state.snapshot).error > FAR * self.tradeoff.noise

    def _answer(self, snapshot: NetworkSnapshot) -> Individual:
        return min(snapshot.front, key=self.tradeoff.cost)

    def _describe(
        self, generation: int, population: list[Individual], front: list[Individual], kept: ScoredNetwork
    ) -> NetworkSnapshot:
        answer = min(front, key=self.tradeoff.cost)
        outputs = self.trainer().mean_outputs([one.genome for one in (answer, *population)])
        headline = self.objective.figure_names[-1]
        return NetworkSnapshot(
            generation=generation,
            population=len(population),
            mean_age=generation - sum(one.generation for one in population) / len(population),
            mean_fitness=sum(1 / self.tradeoff.cost(one) for one in population) / len(population),
            mean_outputs=outputs[1:].mean(axis=0),
            fittest=kept.network,
            fittest_outputs=outputs[0].copy(),
            fittest_fitness=1 / self.tradeoff.cost(answer),
            fittest_age=generation - answer.generation,
            validation={headline: kept.figures[headline]},
            kept=kept,
            front=tuple(front),
        )
