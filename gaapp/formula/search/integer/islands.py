"""One generation of genetic programming on islands, in whole arithmetic."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gaapp.evolution.census import NOBODY, BroodTable, Census, Individual, outcomes_of
from gaapp.evolution.run import Checkpoint
from gaapp.formula.compiling import kernel
from gaapp.formula.expression.numbers import LARGEST_EXACT_FLOAT
from gaapp.formula.expression.trees import WIDTH, Formula
from gaapp.formula.judging.scores import candidate_from_counts
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.hall_of_fame import compiled_score
from gaapp.formula.search.integer.evaluator import Evaluator
from gaapp.formula.search.integer.variation import KINDS, LONGEST, MUTATIONS, NOWHERE, breed, graft
from gaapp.formula.search.stages import Context
from gaapp.formula.search.state import Arrays, Island, Population, SubSearchState

ISLANDS = 8  # fixed, so that the number of workers cannot change the result
MIGRATION_INTERVAL = 20  # generations; sooner, and all islands would hold the same formulas
_MIGRANTS = 3  # the neighbour's best
_STAGNANT_GENERATIONS = 25  # without progress, after which an island starts afresh
_BATCH = 500  # children bred between checkpoints
_FIRST_SUCCESS = 0.05  # the rate of success that each mutation is assumed to have at first
_MEMORY = 0.8  # the weight of earlier generations in the rates of success
_MOST_REPORTED = 3  # of an evaluator's trees in a generation: judging one takes far longer than breeding it
_LEAST_GAIN = 0.5  # bits of misfit, by which a tree must beat the record to be reported
_ROWS_FOR_RECORDS = 200  # on which an individual's error is measured for show
_RANDOM, _SEED, _MIGRANT = range(MUTATIONS, MUTATIONS + 3)  # kinds of newcomers, after those of births
_ORIGINS = {
    _RANDOM: "a random formula",
    _SEED: "one of the best formulas so far",
    _MIGRANT: "came from the next island",
}


class _Newcomers(NamedTuple):
    """Those who have joined an island, by birth or otherwise."""

    ids: np.ndarray
    parents: np.ndarray  # (newcomers, 2)
    kinds: np.ndarray
    codes: np.ndarray
    constants: np.ndarray
    lengths: np.ndarray


def evolve(
    state: SubSearchState,
    evaluators: Sequence[Evaluator],
    seeds: Sequence[Formula],
    context: Context,
    bits: Callable[[Formula], float],
) -> tuple[SubSearchState, list[Formula]]:
    """The state a generation on, and the formulas that are the best yet of their length.

    Of those, the one with the fewest `bits` is put forward as the census's winner.
    """
    size, seed = context.settings.population // ISLANDS, int(context.rng.integers(2**63))
    is_migrating = state.generations_bred % MIGRATION_INTERVAL == 0
    before = state.census or Census()

    def next_island(number: int) -> tuple[Island, list[_Newcomers], np.ndarray]:
        evaluator, rng = evaluators[number % len(evaluators)], np.random.Generator(np.random.SFC64([seed, number]))
        island = state.islands[number] if state.islands else None
        joined: list[_Newcomers] = []
        arriving, born = (((2 * before.generation + turn) * ISLANDS + number) * size for turn in range(2))
        if island is None or island.age - island.improved_at > _STAGNANT_GENERATIONS:
            founders, kinds = _founders(number, seeds, size, evaluator, rng)
            founders = _scored(founders, evaluator, rng, context.checkpoint)
            empty = Island(_population([]), np.empty(0, np.int64), np.full(MUTATIONS, _FIRST_SUCCESS))
            island, *joined = _joined_by(empty, founders, np.full((len(kinds), 2), NOBODY), kinds, size, arriving)
        elif is_migrating and island.age >= MIGRATION_INTERVAL:
            neighbour = state.islands[number - 1]
            migrants = Population.joined(neighbour.population[:_MIGRANTS], _population([] if number else seeds))
            migrants, parents = (
                _scored(migrants, evaluator, rng, context.checkpoint),
                np.full((len(migrants), 2), NOBODY),
            )
            parents[: len(neighbour.ids[:_MIGRANTS]), 0] = neighbour.ids[:_MIGRANTS]
            kinds = np.where(parents[:, 0] == NOBODY, _SEED, _MIGRANT)
            island, *joined = _joined_by(island, migrants, parents, kinds, size, arriving)
        island, children, outcomes = _next_generation(island, size, born, evaluator, rng, context.checkpoint)
        return island, [children, *joined], outcomes

    # The largest go first, so that the workers finish together.
    order = np.argsort([-each.population.lengths.sum() for each in state.islands] or np.zeros(ISLANDS)).tolist()
    bred = dict(zip(order, context.map(next_island, order), strict=True))
    islands, newcomers, outcomes = zip(*(bred[number] for number in range(ISLANDS)), strict=True)
    records = np.full((len(evaluators), LONGEST + 1), np.inf) if state.records is None else state.records.copy()
    reported = _record_holders(islands, evaluators, records)

    make = partial(_individual, evaluators, context.cached("shown pairs", lambda: _some(context.pairs)), size)
    groups = [[arrivals for _, *some in newcomers for arrivals in some], [children for children, *_ in newcomers]]
    tables = [
        BroodTable(ids, parents.T, make, *columns) for ids, parents, *columns in map(_together, filter(None, groups))
    ]
    ranking = np.concatenate([each.population.losses for each in islands]).argsort(kind="stable")
    living = np.concatenate([each.ids for each in islands])[ranking]
    census = before.after(living, tables, before.winner, outcomes_of(KINDS, *np.hstack(outcomes)))
    census = census.won_by(min(reported, key=lambda id: bits(reported[id]), default=before.winner))
    return replace(state, islands=islands, records=records, census=census), list(reported.values())


def _some(pairs: Pairs) -> Pairs:
    usable = pairs.within_int64()
    return usable[:: 1 if usable.is_sequence else 1 + len(usable) // _ROWS_FOR_RECORDS][:_ROWS_FOR_RECORDS]


def _together(groups: Sequence[_Newcomers]) -> list[np.ndarray]:
    return [np.concatenate(column) for column in zip(*groups, strict=True)]


def _individual(
    evaluators: Sequence[Evaluator],
    pairs: Pairs,
    size: int,
    id: int,
    parents: tuple[int, ...],
    kind: int,
    codes: np.ndarray,
    constants: np.ndarray,
    length: int,
) -> Individual[Formula]:
    turn, island = divmod(id // size, ISLANDS)
    formula = evaluators[island % len(evaluators)].formula(codes[:length], constants[:length])
    error = candidate_from_counts(formula, *compiled_score(formula, pairs), len(pairs)).error
    birth = ("", _ORIGINS[kind]) if kind in _ORIGINS else (KINDS[kind], "")
    return Individual(id, parents, turn // 2 + 1, formula, formula.size, error, *birth, island)


def _founders(
    number: int, seeds: Sequence[Formula], size: int, evaluator: Evaluator, rng: np.random.Generator
) -> tuple[Population, np.ndarray]:
    """The founders, and the kind of each. The last seed, which is any guess of the user's, has an island to itself.

    Half of the islands start with no seed at all, since the best formulas so far may be a dead end.
    """
    founders = _population(seeds[-1:] if number == 0 else seeds if number < ISLANDS // 2 else [])
    everyone = (
        founders if number == 0 and len(founders) else Population.joined(founders, evaluator.blocks.draw(size, rng))
    )
    return everyone, np.where(np.arange(len(everyone)) < len(founders), _SEED, _RANDOM)


def _next_generation(
    island: Island, size: int, first_id: int, evaluator: Evaluator, rng: np.random.Generator, checkpoint: Checkpoint
) -> tuple[Island, _Newcomers, np.ndarray]:
    """The island, its surviving children, and for every child its mutation and whether it beat its mother."""
    parents, children = island.population, Population.empty(size, WIDTH)
    births = np.empty((size, 4), np.int64)
    cumulative = np.cumsum(island.success + island.success.mean() + 1e-3)
    for start in range(0, size, _BATCH):
        checkpoint()
        batch, born = children[start : start + _BATCH], births[start : start + _BATCH]
        parts = evaluator.blocks.trees, evaluator.tests, evaluator.operators
        breed(parents.trees, batch.trees, *parts, cumulative, rng, born)
        evaluator.evaluate(batch, born[:, 2].copy(), rng)
    mothers, kinds = births[:, 0], births[:, 1]
    is_better = children.losses < parents.losses[mothers]
    better = np.bincount(kinds, is_better, MUTATIONS)
    success = _MEMORY * island.success + (1 - _MEMORY) * better / (np.bincount(kinds, minlength=MUTATIONS) + 1)
    island, survivors = _joined_by(island, children, island.ids[births[:, ::3]], kinds, size, first_id)
    improved_at = island.age + 1 if island.population.losses[0] < parents.losses[0] - 1 else island.improved_at
    return (
        replace(island, success=success, age=island.age + 1, improved_at=improved_at),
        survivors,
        np.array([kinds, is_better]),
    )


def _joined_by(
    island: Island, others: Population, parents: np.ndarray, kinds: np.ndarray, size: int, first_id: int
) -> tuple[Island, _Newcomers]:
    """The island with the fittest of its own and the others, and those of the others who got a place."""
    own, survivors, sources = island.population, Population.empty(size, WIDTH), np.empty(size, np.int64)
    order = np.concatenate([own.losses, others.losses]).argsort(kind="stable")
    count = _select(order, own.arrays, others.arrays, survivors.arrays, sources)
    (places,) = (sources[:count] >= len(own)).nonzero()
    ids = first_id + np.arange(count)
    stayed = sources[:count] < len(own)
    ids[stayed] = island.ids[sources[:count][stayed]]
    new = sources[places] - len(own)
    trees = (array.take(places, axis=0) for array in survivors.trees)
    return replace(island, population=survivors[:count], ids=ids), _Newcomers(
        ids[places], parents[new], kinds[new], *trees
    )


@kernel
def _select(order: np.ndarray, one: Arrays, other: Arrays, survivors: Arrays, sources: np.ndarray) -> int:
    """Trees with the same misfit almost surely compute the same, so only the first of them lives. Gives the count."""
    codes, constants, lengths, misfits, losses = survivors
    seen, count = np.zeros(2 * len(order) + 1, np.int64), 0
    for index in order:
        source, tree = (one, index) if index < len(one[2]) else (other, index - len(one[2]))
        key = 2 * int(min(float(source[3][tree]), 1e12) * 1000) + 1
        slot = key % len(seen)
        while seen[slot] and seen[slot] != key:
            slot = (slot + 1) % len(seen)
        if not seen[slot] and count < len(lengths):
            seen[slot], misfits[count], losses[count] = key, source[3][tree], source[4][tree]
            lengths[count] = graft((codes[count], constants[count]), 0, 0, 0, source[:3], tree, source[2][tree] - 1)
            sources[count] = index
            count += 1
    return count


def _scored(
    population: Population, evaluator: Evaluator, rng: np.random.Generator, checkpoint: Checkpoint
) -> Population:
    for start in range(0, len(population), _BATCH):
        checkpoint()
        batch = population[start : start + _BATCH]
        evaluator.evaluate(batch, np.full(len(batch), NOWHERE), rng)
    return population


def _population(formulas: Sequence[Formula]) -> Population:
    joining = [each for each in formulas if each.fits(LONGEST) and not _has_long_numbers(each)]
    population = Population.empty(len(joining), WIDTH)
    for index, formula in enumerate(joining):
        length = population.lengths[index] = len(formula.codes)
        population.codes[index, :length], population.constants[index, :length] = formula.codes, formula.constants
    return population


def _has_long_numbers(formula: Formula) -> bool:
    return max(map(abs, formula.constants)) > LARGEST_EXACT_FLOAT


def _record_holders(
    islands: Sequence[Island], evaluators: Sequence[Evaluator], records: np.ndarray
) -> dict[int, Formula]:
    """By id, a few trees that fit better than all reported ones of their length or less. `records` takes them in."""
    contenders: dict[int, list[tuple[float, int, int]]] = {}
    for number, island in enumerate(islands):
        population, home = island.population, evaluators.index(evaluators[number % len(evaluators)])
        better = np.flatnonzero(population.misfits < records[home, population.lengths] - _LEAST_GAIN)
        contenders.setdefault(home, []).extend((population.losses[index], number, index) for index in better[:2])
    formulas = {}
    for home, some in contenders.items():
        for _, number, index in sorted(some)[:_MOST_REPORTED]:
            population = islands[number].population
            length, misfit = population.lengths[index], population.misfits[index]
            if misfit < records[home, length] - _LEAST_GAIN:
                records[home, length:] = np.minimum(records[home, length:], misfit)
                tree = (array[index, :length] for array in population.trees[:2])
                formulas[int(islands[number].ids[index])] = evaluators[home].formula(*tree)
    return formulas
