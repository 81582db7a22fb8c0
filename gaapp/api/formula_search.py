"""The search behind a formula's run, with its candidates as they are shown."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from gaapp.caching import cached_property
from gaapp.evolution import clock
from gaapp.evolution.run import Checkpoint, Search, Stop
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.measured.fit import r_squared, with_digits
from gaapp.formula.measured.guess import fit_guess, model_in
from gaapp.formula.measured.noise import Measurements
from gaapp.formula.measured.report import SAMPLE_ROWS
from gaapp.formula.pairs import Pairs
from gaapp.formula.remainders import with_remainders_kept
from gaapp.formula.search.classic.state import ClassicFormulaState
from gaapp.formula.search.model import ModelSearch, ModelState
from gaapp.formula.search.state import GuidedState
from gaapp.formula.snapshot import LEADERS, Candidate, FormulaSnapshot
from gaapp.settings.formula import FormulaSettings

FormulaState = ClassicFormulaState | GuidedState | ModelState


class FormulaSearch:
    """The method that the settings name. It is made at its first step, so that opening a run imports no numba."""

    def __init__(self, pairs: Pairs, settings: FormulaSettings, is_test: np.ndarray) -> None:
        self._all, self._settings = pairs.complete, settings
        self._pairs = (pairs[~is_test] if is_test.any() else pairs).complete.in_order()
        self._shown = lru_cache(256)(self._as_shown)

    def step(self, state: FormulaState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> FormulaState:
        return self._method.step(state, rng, checkpoint)

    def snapshot(self, state: FormulaState) -> FormulaSnapshot:
        snapshot = self._method.snapshot(state)
        leaders, by_size = (tuple(map(self._shown, each)) for each in (snapshot.leaders, snapshot.by_size))
        if (own := self._users_model) and all(each.formula.labels != own.formula.labels for each in leaders):
            leaders = (*leaders[: LEADERS - 1], self._shown(own))
        return replace(snapshot, leaders=leaders, by_size=by_size)

    def restore(self, snapshot: FormulaSnapshot, checkpoint: Checkpoint) -> FormulaState:
        return self._method.restore(snapshot, checkpoint)

    def finished(self, state: FormulaState, since: int) -> Stop | None:
        return self._method.finished(state, since)

    def _as_shown(self, candidate: Candidate) -> Candidate:
        """With its R², and its constants rounded. One that fits every row that was searched is scored on all."""
        formula = with_remainders_kept(candidate.formula, self._pairs)
        if candidate.hits == len(self._pairs) < len(self._all):
            candidate = replace(score_formula(formula, self._all), relative=candidate.relative)
        if formula.is_whole or formula.starts:
            return replace(candidate, formula=formula)
        has_logarithms = self._sample.errors is None and np.ptp(np.sign(self._sample.outputs)) == 0
        rows = replace(self._sample, relative=candidate.relative and bool(has_logarithms))
        r2 = r_squared(rows.outputs, real_values(formula, rows.inputs))
        return replace(candidate, formula=with_digits(formula, rows) if formula.labels else formula, r2=r2)

    @cached_property
    def _sample(self) -> Measurements:
        return Measurements.of(self._pairs).sample(SAMPLE_ROWS)

    @cached_property
    def _users_model(self) -> Candidate | None:
        """The user's own model, fitted. It stands among a search's candidates however poorly it fits."""
        settings = self._settings
        if settings.method != "guided" or settings.arithmetic == "whole" or not model_in(settings, self._pairs):
            return None
        formula = fit_guess(settings, self._pairs, Arithmetic.REAL)
        return replace(score_formula(formula, self._pairs), relative=settings.noise == "relative")

    @cached_property
    def _method(self) -> Search[Any, FormulaSnapshot]:
        if self._settings.method == "fit" and (model := model_in(self._settings, self._pairs)):
            return ModelSearch(model, self._all, self._settings.noise == "relative")
        if self._settings.method == "classic":
            with clock.loading:
                from gaapp.formula.search.classic.search import ClassicFormulaSearch
            return ClassicFormulaSearch(self._pairs, self._settings)
        with clock.loading:
            from gaapp.formula.search.guided import GuidedSearch
        return GuidedSearch(self._pairs, self._settings)
