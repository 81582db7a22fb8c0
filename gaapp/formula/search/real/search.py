"""The search in real arithmetic: stages that look for an exact law, and the evolution of forms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from gaapp.caching import cached_property
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.formula.expression.constants import number_bits
from gaapp.formula.expression.forms import SIMPLE_EXPONENTS
from gaapp.formula.expression.operators import Arithmetic, operator_codes
from gaapp.formula.expression.terms import Term, expression_of
from gaapp.formula.expression.trees import Formula
from gaapp.formula.expression.writer import tree_of
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.judging.evidence import saved_bits
from gaapp.formula.judging.outliers import set_aside
from gaapp.formula.judging.rounded import rough_line, rounded_lines
from gaapp.formula.judging.scores import outcome, score_formula
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import SIMPLE_BITS, UNROUNDED_BITS
from gaapp.formula.search.arithmetics import fits, misses_most
from gaapp.formula.search.forms.front import SCATTER
from gaapp.formula.search.forms.noise import LEAST_ROWS
from gaapp.formula.search.forms.search import FormSearch
from gaapp.formula.search.real.plan import OPENING_TURNS, stage_at
from gaapp.formula.search.real.template import EVERY_NUMBER, Template
from gaapp.formula.search.real.workspace import Workspace
from gaapp.formula.search.stages import Context, Stage
from gaapp.formula.search.state import SubSearchState
from gaapp.formula.search.subsearch import EVOLUTION, SHORT_BITS, SubSearch
from gaapp.formula.snapshot import Candidate

QUICK_STAGES = 3  # lines, power laws, small formulas and polynomials
_SKETCH = "A first line"
_STAGES_FOR_TABLES = 5  # a law of several inputs that these leave scattered is unlikely to be one
_ROUGH_CORRELATION = 0.7  # neighbouring residuals are more alike than this where they are no noise
_HANDED_ON = 3  # a stage's best formulas, whose forms join the evolution


class RealSearch(SubSearch):
    arithmetic = Arithmetic.REAL
    polishing_generations = 3
    generations_worth_a_stage = 3

    @cached_property
    def _forms(self) -> FormSearch:
        return FormSearch(self.pairs, self.settings, self._workers)

    def first_formulas(self) -> list[Formula]:
        return [*super().first_formulas(), *(rounded_lines(self.hall_of_fame.sample) * self.settings.shortcuts)]

    def start(self, checkpoint: Checkpoint, known: Sequence[Formula] = ()) -> SubSearchState:
        """Forms wait for the first step unless there are formulas to fit, since their kernels are slow to compile."""
        state = super().start(checkpoint, known)
        return self._with_forms(state, checkpoint, known) if known or self._guesses else state

    def sketched(self, state: SubSearchState) -> SubSearchState:
        """With a rough line to show until the first step. It takes no kernel, and no part in the search."""
        line = rough_line(self.hall_of_fame.sample)
        if not line or not {"+", "-", "*"} <= set(self.settings.operators):
            return replace(state, stage=_SKETCH)
        candidates = sorted([*state.candidates, score_formula(line, self.pairs)], key=lambda each: each.error)
        return replace(state, measured=tuple(candidates), stage=_SKETCH, formulas_tried=1)

    def finished(self, state: SubSearchState) -> Stop | None:
        return super().finished(state) if state.forms else None

    def _with_forms(
        self, state: SubSearchState, checkpoint: Checkpoint, known: Sequence[Formula] = ()
    ) -> SubSearchState:
        forms = self._forms.joined_by(self._forms.start(), known, "a saved formula", checkpoint)
        forms = self._forms.joined_by(forms, self._guesses, "your guess", checkpoint, is_trusted=True)
        return self._with_measured(replace(state, forms=forms))

    def step(
        self, before: SubSearchState, rng: np.random.Generator, checkpoint: Checkpoint, bred: int = 0
    ) -> SubSearchState:
        before = before if before.forms else self._with_forms(before, checkpoint)
        state = super().step(before, rng, checkpoint, bred)
        assert state.forms
        if state.stage != EVOLUTION and not self._has_exact_law(state):
            new = [each.candidate.formula for each in state.elite[:_HANDED_ON] if each not in before.elite]
            forms = self._forms.joined_by(
                state.forms, map(self._with_fitted_numbers, new), f"a shortcut's formula ({state.stage})", checkpoint
            )
            if state.stages_run == QUICK_STAGES and not self.settings.evolution:
                forms = self._forms.step(forms, rng, checkpoint)  # the first generation is the building blocks
            state = replace(state, forms=forms)
        state = self._with_measured(state)
        return replace(state, improved_at=state.generation) if state.best != before.best else state

    def breed(self, state: SubSearchState, context: Context) -> tuple[SubSearchState, list[Formula]]:
        """A form that comes within the outputs' last digits is also proposed as an exact law, in round numbers."""
        assert state.forms
        forms = self._forms.step(state.forms, context.rng, context.checkpoint)
        best, sample = forms.front[0].candidate.formula, self.hall_of_fame.sample
        tolerance = sample.tolerance if sample.whole_outputs is None else 0.5
        is_close = (
            np.median(outcome(best, sample).difference / tolerance) < 1 or forms.front[0].score.unexplained < 1e-12
        )
        proposed = context.cached(("rounded", best), partial(_rounded, best, context)) if is_close else []
        tried = state.formulas_tried + forms.formulas_tried - state.forms.formulas_tried
        return replace(state, forms=forms, census=forms.census, formulas_tried=tried), proposed

    def stage_at(self, turn: int) -> Stage:
        return stage_at(turn)

    def generations_between(self, state: SubSearchState) -> int:
        """The more the rows look like measurements, the more of the work goes to evolution."""
        if state.stages_run < (QUICK_STAGES if state.measured else OPENING_TURNS):
            return 0
        assert state.forms
        if state.stages_run < OPENING_TURNS and self._forms.finished(state.forms):
            return 0
        best, is_curve = state.forms.front[0], len(self.pairs.names) == 1
        if is_curve:
            is_rough = (
                len(self.pairs) >= LEAST_ROWS and best.correlation < _ROUGH_CORRELATION and state.generations_bred
            )
        else:
            is_rough = state.stages_run >= _STAGES_FOR_TABLES and best.score.unexplained > SCATTER
        is_settled = state.stages_run > QUICK_STAGES and self.has_a_plain_law(state)
        return 16 if is_rough or is_settled or state.stages_run >= OPENING_TURNS else 2 if is_curve else 1

    def needs_no_more_stages(self, state: SubSearchState) -> bool:
        enough = QUICK_STAGES if formula_bits(state.best.formula) <= SHORT_BITS else OPENING_TURNS
        return state.stages_run >= enough or self.saved_bits(state) >= 0

    def has_only_noise_left(self, state: SubSearchState) -> bool:
        if not state.forms:
            return False
        if not self.settings.evolution:
            return self.has_run(state, OPENING_TURNS)
        is_plain = self.has_a_plain_law(state) if state.measured else self._forms.is_clear(state.forms)
        return bool(self._forms.finished(state.forms)) and self.has_run(state, 0 if is_plain else OPENING_TURNS)

    def has_a_plain_law(self, state: SubSearchState) -> bool:
        """Whether its answer is a short form that leaves only noise."""
        return bool(state.forms and state.measured and self._forms.is_plain(state.forms))

    def _with_measured(self, state: SubSearchState) -> SubSearchState:
        if not state.forms or self._has_exact_law(state):
            return replace(state, measured=())
        measured, answer = (*self._forms.candidates(state.forms), *self._guessed), state.forms.front[0].member.id
        census = state.forms.census and state.forms.census.won_by(answer if answer > 0 else None)
        return replace(state, measured=tuple(dict.fromkeys(measured)), census=census)

    @cached_property
    def _guessed(self) -> list[Candidate]:
        return [score_formula(guess, self.pairs) for guess in self._guesses]

    def _has_exact_law(self, state: SubSearchState) -> bool:
        return any(self._is_law(each.candidate) for each in state.elite[:_HANDED_ON])

    @cached_property
    def _is_law(self) -> Callable[[Candidate], bool]:
        return lru_cache(32)(partial(_is_exact_law, pairs=self.pairs, sample=self.hall_of_fame.sample))

    def _with_fitted_numbers(self, formula: Formula) -> Formula:
        """With a name on each number but simple exponents, and the small whole ones within functions."""
        expression = expression_of(formula.tree)
        template = Template(expression, EVERY_NUMBER)

        def is_plain(owner: object, value: float) -> bool:
            if not isinstance(owner, Term):
                return value in SIMPLE_EXPONENTS
            is_outermost = any(owner is term for term in expression.terms)
            return abs(value) == 1 if is_outermost else number_bits(abs(value)) <= SIMPLE_BITS and value % 0.5 == 0

        nudges = [
            not is_plain(free.owner, value) for free, value in zip(template.free, template.free_values, strict=True)
        ]
        nudged = template.expression(template.free_values * (1 + np.pi * 1e-9 * np.array(nudges)))
        formula = formula.with_tree(tree_of(nudged, operator_codes(self.settings.operators, self.arithmetic).tolist()))
        is_long = [number_bits(abs(each)) >= UNROUNDED_BITS for each in formula.constants]
        return replace(formula, labels=tuple(f"c{place}" if each else "" for place, each in enumerate(is_long)))


def _is_exact_law(candidate: Candidate, pairs: Pairs, sample: Pairs) -> bool:
    """Whether it hits every pair, or all but a few outliers, and is not a long formula that may do so by luck."""
    formula = candidate.formula
    if fits(candidate, pairs, sample):
        return formula_bits(formula) <= SHORT_BITS or saved_bits(formula, sample) >= 0
    return not misses_most(candidate, pairs) and set_aside(formula, outcome(formula, sample), sample).fits_the_rest


@np.errstate(all="ignore")
def _rounded(formula: Formula, context: Context) -> list[Formula]:
    space = Workspace(context)
    return space.finish([space.polisher.fit(expression_of(formula.tree))])
