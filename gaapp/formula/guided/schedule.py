"""Which arithmetic takes the next step, whether that is a stage or a generation, and when the search is over.

All of it follows from counts of steps, never from the clock.
"""

from gaapp.formula.guided.bits import FEW_MISSES
from gaapp.formula.guided.real import plan as real_plan
from gaapp.formula.guided.stages import Stage
from gaapp.formula.guided.state import Lane
from gaapp.formula.guided.whole import plan as whole_plan
from gaapp.formula.guided.whole.sample import TABLE_ROWS
from gaapp.formula.operators import Arithmetic
from gaapp.formula.pairs import Pairs
from gaapp.formula.verdicts import Verdict, formula_bits, spare_bits, verdict_of

WHOLE, REAL = Arithmetic.WHOLE, Arithmetic.REAL

_OPENING_STAGES = {WHOLE: len(whole_plan.PLAN), REAL: 12}  # run back to back, before evolution starts
_GENERATIONS_PER_STAGE = {WHOLE: 24, REAL: 6}
_GENERATIONS_WORTH_A_STAGE = {WHOLE: 12, REAL: 4}
_QUICK_STAGES = 5  # of whole arithmetic, before real arithmetic has its first turn
_POLISHING_GENERATIONS = {WHOLE: 3, REAL: 1}
_NEEDS_NO_POLISH = 30  # bits
_BEYOND_DOUBT = 120  # spare bits


class Schedule:
    """`sample` is what the judges rank on."""

    def __init__(self, pairs: Pairs, sample: Pairs, evolution: bool) -> None:
        self._pairs, self._sample, self._evolution = pairs, sample, evolution

    def leading(self, lanes: tuple[Lane, ...]) -> Lane:
        """The lane with the answer. Whole arithmetic has it if it reproduces most pairs and real does no better."""

        def standing(lane: Lane) -> tuple[int, float]:
            best = lane.archive[0].candidate
            if self._is_exact(lane):
                return 0, formula_bits(best.formula)
            return (1 if self._explains_most(lane) else 3) if lane.arithmetic is WHOLE else 2, -best.hits

        return min((lane for lane in lanes if lane.archive), key=standing)

    def next_lane(self, lanes: tuple[Lane, ...]) -> int:
        if len(lanes) == 1 or not lanes[0].archive:
            return 0
        if self._is_polishing(leader := self.leading(lanes)):
            return lanes.index(leader)
        whole, real = lanes
        if whole.stages_run < _QUICK_STAGES or (self._is_exact(whole) and self._is_match(whole)):
            return 0
        # Many pairs that no whole formula explains are most likely measurements.
        are_measured = len(self._pairs) > TABLE_ROWS and not self._explains_most(whole)
        return int(_work(real) < 1 + _work(whole) * (2 if are_measured or self._is_exact(real) else 1 / 10))

    def next_stage(self, lane: Lane) -> Stage | None:
        """None stands for a generation of evolution."""
        is_due = lane.stages_run < _OPENING_STAGES[lane.arithmetic]
        is_due |= lane.bred_since_stage >= _GENERATIONS_PER_STAGE[lane.arithmetic]
        if self._evolution and (not is_due or self._is_polishing(lane)):
            return None
        if lane.arithmetic is WHOLE:
            return whole_plan.planned_at(lane.stages_run).stage
        return real_plan.stage_at(lane.stages_run)

    def is_settled(self, lanes: tuple[Lane, ...]) -> bool:
        """Whether a formula reproduces every pair, and the search for a simpler one has gone on for long enough."""
        leader = self.leading(lanes)
        return self._is_past_stages(leader) and not self._is_polishing(leader)

    def _is_polishing(self, lane: Lane) -> bool:
        if not self._evolution or not self._is_past_stages(lane):
            return False
        best = lane.archive[0].candidate
        if formula_bits(best.formula) <= _NEEDS_NO_POLISH:
            return False
        generations = _POLISHING_GENERATIONS[lane.arithmetic] * (1 if self._is_match(lane) else 20)
        return lane.bred_since_better < generations

    def _is_past_stages(self, lane: Lane) -> bool:
        """Whether its best is exact, and the stages to come have little chance of shortening it."""
        if not lane.archive or not self._is_exact(lane):
            return False
        best = lane.archive[0]
        if lane.arithmetic is REAL:
            is_short = formula_bits(best.candidate.formula) <= _NEEDS_NO_POLISH
            return self._is_match(lane) or lane.stages_run >= (3 if is_short else _OPENING_STAGES[REAL])
        is_certain = lane.stages_run >= _QUICK_STAGES and self._spare_bits(lane) > _BEYOND_DOUBT
        return is_certain or best.bits <= whole_plan.planned_at(lane.stages_run).pointless_below

    def _is_exact(self, lane: Lane) -> bool:
        return bool(lane.archive) and lane.archive[0].candidate.hits == len(self._pairs)

    def _is_match(self, lane: Lane) -> bool:
        return verdict_of(lane.archive[0].candidate, self._sample) is Verdict.MATCH

    def _spare_bits(self, lane: Lane) -> float:
        return spare_bits(lane.archive[0].candidate.formula, self._sample)

    def _explains_most(self, lane: Lane) -> bool:
        best = lane.archive[0].candidate
        return len(self._pairs) - best.hits <= FEW_MISSES * len(self._pairs)


def _work(lane: Lane) -> float:
    return lane.stages_run + lane.generations_bred / _GENERATIONS_WORTH_A_STAGE[lane.arithmetic]
