"""The guided method: an integer and a real search that take turns, where the pairs suit both."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.workers import Workers
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.terms import expand, expression_of
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.front import unbeaten_first
from gaapp.formula.judging.scores import drops_a_remainder
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.arithmetics import arithmetics_for, fits, misses_most
from gaapp.formula.search.hall_of_fame import compiled_score
from gaapp.formula.search.integer import plan as integer_plan
from gaapp.formula.search.integer import search as integer
from gaapp.formula.search.real import plan as real_plan
from gaapp.formula.search.real import search as real
from gaapp.formula.search.schedule import Alone, Both, States
from gaapp.formula.search.state import GuidedState
from gaapp.formula.snapshot import Candidate, FormulaSnapshot
from gaapp.settings.formula import FormulaSettings


class GuidedSearch:
    """A `Search` whose every step is one of a sub-search's, and whose answer is the leading one's."""

    def __init__(self, pairs: Pairs, settings: FormulaSettings) -> None:
        self.pairs, self.settings = pairs, settings
        workers, arithmetics = Workers(settings.workers), arithmetics_for(pairs, settings)
        kinds = (integer.IntegerSearch, real.RealSearch)
        self._searches: list[Any] = [kind(pairs, settings, workers) for kind in kinds if kind.arithmetic in arithmetics]
        self._schedule = Both(*self._searches) if len(self._searches) > 1 else Alone(*self._searches)
        self._sample = self._searches[0].hall_of_fame.sample
        self._ordered = lru_cache(2)(lambda candidates: unbeaten_first(candidates, self._sample))

    def step(self, state: GuidedState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> GuidedState:
        state = state or GuidedState(0, "", tuple(each.start(checkpoint) for each in self._searches))
        turn = self._schedule.turn(state.parts)
        before = state.parts[turn]
        search = self._searches[turn]
        if isinstance(search, real.RealSearch) and self.settings.shortcuts and not (state.generation or before.forms):
            after = search.sketched(before)
        else:
            after = search.step(before, rng, checkpoint, state.generation - state.shortcuts)
        states = (*state.parts[:turn], after, *state.parts[turn + 1 :])
        has_new_answer = self._schedule.leader(states) == turn and after.best != before.best
        is_better = after.improved_at == after.generation or has_new_answer or not state.generation
        answer = self._candidates(states)[0]
        return GuidedState(
            state.generation + 1,
            after.stage,
            states,
            state.generation + 1 if is_better else state.improved_at,
            min(state.best_error, math.inf if answer.undefined else answer.error),
            state.formulas_tried + after.formulas_tried - before.formulas_tried,
            state.shortcuts + (after.generations_bred == before.generations_bred),
        )

    def restore(self, snapshot: FormulaSnapshot, checkpoint: Checkpoint) -> GuidedState:
        """A state that goes on from the formulas of a saved generation."""
        states, generation = tuple(each.restore(snapshot, checkpoint) for each in self._searches), snapshot.generation
        counts = snapshot.formulas_tried, snapshot.shortcuts
        return GuidedState(generation, snapshot.stage, states, generation, snapshot.best_error, *counts)

    def snapshot(self, state: GuidedState) -> FormulaSnapshot:
        candidates = self._candidates(state.parts)
        snapshot = FormulaSnapshot.of(state.generation, state.stage, candidates, state.best_error, state.formulas_tried)
        others = (each.census.won_by(None) for each in state.parts if each.census)
        census = state.parts[self._schedule.leader(state.parts)].census or next(others, None)
        return replace(snapshot, census=census, shortcuts=state.shortcuts)

    def finished(self, state: GuidedState, since: int) -> Stop | None:
        if state.improved_at > since and (stop := self._schedule.ending(state.parts)):
            return stop if self._candidates(state.parts)[0].hits == len(self.pairs) else Stop.NO_PROGRESS
        waited = state.generation - max(state.improved_at, since)
        return Stop.NO_PROGRESS if self.settings.patience and waited >= self.settings.patience else None

    def _candidates(self, states: States) -> list[Candidate]:
        """Those of the leading search, and the other's best if it fits most pairs."""
        leader = states[self._schedule.leader(states)]
        first, *others = leader.candidates
        bests = (each.best for each in states if each is not leader and not self._are_twins(each.best, first))
        rivals = [each for each in bests if fits(each, self.pairs, self._sample) or not misses_most(each, self.pairs)]
        return self._ordered((first, *rivals, *others))

    def _are_twins(self, one: Candidate, other: Candidate) -> bool:
        """Whether they are one formula in the two arithmetics, as 9*x / 5 and 1.8*x are."""
        formulas = (one.formula, other.formula)
        if one.hits != other.hits or any(
            drops_a_remainder(each, self._sample) or each.only_whole or not each.fits() for each in formulas
        ):
            return False
        return len({expand(expression_of(each.in_real().tree)) for each in formulas}) == 1


def compile_kernels(arithmetic: Arithmetic) -> None:
    """Run every kernel once, on pairs that no small formula fits."""
    pairs = given_pairs(range(1, 14), [3, 41, 5, 9, 26, 53, 58, 97, 93, 23, 84, 62, 64])
    settings = FormulaSettings.of(population=16, workers=1)
    kind = integer.IntegerSearch if arithmetic is Arithmetic.WHOLE else real.RealSearch
    search, rng = kind(pairs, settings, Workers(1)), np.random.Generator(np.random.SFC64(0))
    state, context = search.start(lambda: None), search.context(rng, lambda: None)
    if arithmetic is Arithmetic.WHOLE:
        integer_plan.compile_kernels(context)
    else:
        real_plan.compile_kernels()
    compiled_score(state.best.formula, pairs)
    search.breed(search.step(state, rng, lambda: None), context)
