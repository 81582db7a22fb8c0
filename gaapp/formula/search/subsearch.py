"""What the searches in whole and in real arithmetic share: each step is a stage, or a generation of evolution."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from gaapp.errors import InputError
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.workers import Workers
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.trees import Formula, constant
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.judging.evidence import saved_bits
from gaapp.formula.judging.outliers import set_aside
from gaapp.formula.judging.scores import outcome
from gaapp.formula.measured.guess import fit_guess
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.hall_of_fame import HallOfFame
from gaapp.formula.search.stages import Context, Stage
from gaapp.formula.search.state import SubSearchState
from gaapp.formula.snapshot import FormulaSnapshot
from gaapp.settings.formula import FormulaSettings

EVOLUTION = "Evolution"
SHORT_BITS = 50  # the stages have seen to it that an exact formula of up to this length has no shorter twin


class SubSearch(ABC):
    """The search in one arithmetic."""

    arithmetic: Arithmetic
    polishing_generations: int  # spent on shortening an exact formula; ten times as many if it may be luck
    generations_worth_a_stage: int

    def __init__(self, pairs: Pairs, settings: FormulaSettings, workers: Workers) -> None:
        self.pairs, self.settings, self._workers = pairs, settings, workers
        self._guesses = []
        with suppress(InputError):  # the guess may belong to the other arithmetic, as sqrt(x) or x % 2 does
            self._guesses = [fit_guess(settings, pairs, self.arithmetic)] if settings.guess else []
        self.hall_of_fame = HallOfFame(pairs, settings, self._guesses, workers)
        self._saved_bits = lru_cache(8)(lambda formula: saved_bits(formula, self.hall_of_fame.sample))
        self._cache: dict[Hashable, Any] = {}

    @abstractmethod
    def stage_at(self, turn: int) -> Stage: ...

    @abstractmethod
    def generations_between(self, state: SubSearchState) -> int:
        """How many generations come between the last stage and the next."""

    @abstractmethod
    def breed(self, state: SubSearchState, context: Context) -> tuple[SubSearchState, list[Formula]]:
        """The state a generation on, and the formulas that it proposes."""

    @abstractmethod
    def needs_no_more_stages(self, state: SubSearchState) -> bool:
        """Whether the stages to come have little chance of shortening its exact formula."""

    @abstractmethod
    def has_only_noise_left(self, state: SubSearchState) -> bool:
        """Whether all that its best formula misses looks like faults of the data."""

    def first_formulas(self) -> list[Formula]:
        """The guess, and a constant so that there is always an answer."""
        outputs = self.pairs.exact_outputs if self.arithmetic is Arithmetic.WHOLE else self.pairs.outputs
        some = sorted(outputs[:: 1 + len(outputs) // 1000].tolist())
        return [Formula.of(constant(some[len(some) // 2]), self.arithmetic, self.pairs.names), *self._guesses]

    def start(self, checkpoint: Checkpoint, known: Sequence[Formula] = ()) -> SubSearchState:
        """The state before the first step."""
        entries = self.hall_of_fame.updated((), [*self.first_formulas(), *known], checkpoint)
        return SubSearchState(entries)

    def restore(self, snapshot: FormulaSnapshot, checkpoint: Checkpoint) -> SubSearchState:
        """A state that starts over, with those of a saved generation's formulas that are in its arithmetic."""
        saved = (replace(each.formula, keeps_fractions=False) for each in snapshot.leaders + snapshot.by_size)
        return self.start(checkpoint, [each for each in saved if each.arithmetic is self.arithmetic])

    def step(
        self, before: SubSearchState, rng: np.random.Generator, checkpoint: Checkpoint, bred: int = 0
    ) -> SubSearchState:
        """`bred` is the whole run's count of generations, where another search has had some."""
        context = self.context(
            rng, checkpoint, sorted((each.candidate.formula for each in before.elite), key=lambda each: each.size)
        )
        is_due = before.bred_since_stage < self.generations_between(before) or self.is_polishing(before)
        if (self.settings.evolution and is_due) or not self.settings.shortcuts:
            state, proposed = self.breed(before.dated(bred), context)
            counts = ("generations_bred", "bred_since_stage", "bred_since_better")
            state, name, tried = replace(state, **{each: getattr(state, each) + 1 for each in counts}), EVOLUTION, 0
        else:
            stage = self.stage_at(before.stages_run)
            state = replace(before, stages_run=before.stages_run + 1, bred_since_stage=0)
            proposed = list(stage.run(context))
            name, tried = stage.name, len(proposed) + sum(context.tried)
        elite = self.hall_of_fame.updated(state.elite, proposed, checkpoint)
        state = replace(state, elite=elite, stage=name, formulas_tried=state.formulas_tried + tried)
        if state.census and (elite[0] == before.elite[0] or name != EVOLUTION):
            stands = elite[0] == before.elite[0] and before.census
            state = replace(state, census=state.census.won_by(stands.winner if stands else None))
        is_better = elite[0].bits < before.elite[0].bits - 1
        return replace(state, improved_at=state.generation, bred_since_better=0) if is_better else state

    def finished(self, state: SubSearchState) -> Stop | None:
        if not self.is_exact(state):
            gives_up = self.settings.patience and self.has_only_noise_left(state)
            return Stop.NO_PROGRESS if gives_up and not self._meets_a_change_of_rule(state) else None
        return Stop.MATCH if self._is_past_stages(state) and not self.is_polishing(state) else None

    def context(self, rng: np.random.Generator, checkpoint: Checkpoint, found: Sequence[Formula] = ()) -> Context:
        return Context(self.pairs, self.settings, tuple(found), rng, checkpoint, self._cache, self._workers)

    def has_run(self, state: SubSearchState, stages: int) -> bool:
        """Whether that many stages have run. Without shortcuts, as much work of evolution stands in for them."""
        return (state.stages_run if self.settings.shortcuts else self.work(state)) >= stages

    def _is_past_stages(self, state: SubSearchState) -> bool:
        return not self.settings.shortcuts or self.needs_no_more_stages(state)

    def _meets_a_change_of_rule(self, state: SubSearchState) -> bool:
        formula, sample = state.best.formula, self.hall_of_fame.sample
        return bool(set_aside(formula, outcome(formula, sample), sample).change)

    def work(self, state: SubSearchState) -> float:
        """The work done so far, in stages."""
        return state.stages_run + state.generations_bred / self.generations_worth_a_stage

    def is_exact(self, state: SubSearchState) -> bool:
        return state.best.hits == len(self.pairs)

    def saved_bits(self, state: SubSearchState) -> float:
        return self._saved_bits(state.best.formula)

    def is_polishing(self, state: SubSearchState) -> bool:
        """Whether evolution is still trying to shorten a long exact formula."""
        if not self.settings.evolution or not self.is_exact(state) or formula_bits(state.best.formula) <= SHORT_BITS:
            return False
        generations = self.polishing_generations * (1 if self.saved_bits(state) >= 0 else 10)
        return state.bred_since_better < generations and self._is_past_stages(state)
