"""The search in whole arithmetic."""

from dataclasses import replace

from gaapp.formula.expression.operators import CHOICES, Arithmetic
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.scores import drops_a_remainder
from gaapp.formula.search.integer.evaluator import evaluators
from gaapp.formula.search.integer.islands import evolve
from gaapp.formula.search.integer.plan import PLAN, planned_at
from gaapp.formula.search.stages import Context, Stage
from gaapp.formula.search.state import SubSearchState
from gaapp.formula.search.subsearch import SubSearch

QUICK_STAGES = 8  # they find all that people commonly write without a remainder
STAGES_BEFORE_EVOLUTION = 13
_THOROUGH_STAGES = 15
_BEYOND_DOUBT = 16  # saved bits
OUTLIER_PATIENCE = 30  # generations in which to find a rule that the odd pairs obey too


class IntegerSearch(SubSearch):
    arithmetic = Arithmetic.WHOLE
    polishing_generations = 3
    generations_worth_a_stage = 12

    def stage_at(self, turn: int) -> Stage:
        return planned_at(turn).stage

    def generations_between(self, state: SubSearchState) -> int:
        turn = state.stages_run
        return 0 if turn < STAGES_BEFORE_EVOLUTION else 4 if turn < len(PLAN) else 24

    def breed(self, state: SubSearchState, context: Context) -> tuple[SubSearchState, list[Formula]]:
        state = replace(state, formulas_tried=state.formulas_tried + self.settings.population)
        scorers = context.cached("evaluators", lambda: evaluators(context))
        seeds = [*context.found, *self._guesses]
        return evolve(state, scorers, seeds, context, self.hall_of_fame.bits) if scorers else (state, [])

    def needs_no_more_stages(self, state: SubSearchState) -> bool:
        if state.elite[0].bits <= planned_at(state.stages_run).pointless_below:
            return True
        # Remainders give one set of outputs many spellings, of which the first to be found is seldom the shortest.
        formula = state.best.formula
        is_closed = not formula.order and formula.tree.code not in CHOICES
        rounds = is_closed and drops_a_remainder(formula, self.hall_of_fame.sample)
        enough = STAGES_BEFORE_EVOLUTION if formula.words else QUICK_STAGES
        stages, bits = (_THOROUGH_STAGES, _BEYOND_DOUBT) if rounds else (enough, 0)
        return state.stages_run >= stages and self.saved_bits(state) >= bits

    def has_only_noise_left(self, state: SubSearchState) -> bool:
        return self.is_spent(state, OUTLIER_PATIENCE) and 5 * (len(self.pairs) - state.best.hits) <= len(self.pairs)

    def is_spent(self, state: SubSearchState, patience: int) -> bool:
        """Whether every stage has run, and that many generations have brought nothing better."""
        return self.has_run(state, len(PLAN)) and (state.bred_since_better >= patience or not self.settings.evolution)
