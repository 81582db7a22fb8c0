"""Which arithmetic takes the next step, whether that is a stage or a generation, and when the search is over.

All of it follows from counts of steps, never from the clock.
"""

import numpy as np

from gaapp.formula.guided.bits import FEW_MISSES, misfit_bits, rounding_bits
from gaapp.formula.guided.real import plan as real_plan
from gaapp.formula.guided.stages import Stage
from gaapp.formula.guided.state import Lane
from gaapp.formula.guided.whole import plan as whole_plan
from gaapp.formula.guided.whole.sample import TABLE_ROWS
from gaapp.formula.judging import outcome
from gaapp.formula.operators import Arithmetic
from gaapp.formula.pairs import Pairs
from gaapp.formula.verdicts import formula_bits, spare_bits

WHOLE, REAL = Arithmetic.WHOLE, Arithmetic.REAL

# From this many stages on, this many generations come before each further stage.
_PACE = {WHOLE: {0: 0, 7: 4, len(whole_plan.PLAN): 24}, REAL: {0: 0, real_plan.OPENING_TURNS: 6}}
_GENERATIONS_WORTH_A_STAGE = {WHOLE: 12, REAL: 4}
_QUICK_STAGES = 5  # of whole arithmetic, before real arithmetic has its first turn
_POLISHING_GENERATIONS = {WHOLE: 3, REAL: 1}
_NEEDS_NO_POLISH = 30  # bits
_BITS_PER_BIT = 1.6  # the archive counts about this many bits for each that a verdict counts
_HEAD_START = 16  # bits, since rounding lets whole formulas follow noise
_BEYOND_DOUBT = {7: 56, 9: 16}  # after this many stages, a match with this many bits to spare


class Schedule:
    """`sample` is what the judges rank on."""

    def __init__(self, pairs: Pairs, sample: Pairs, evolution: bool) -> None:
        self._pairs, self._sample, self._evolution = pairs, sample, evolution

    def leading(self, lanes: tuple[Lane, ...]) -> Lane:
        """The lane with the answer. Short of an exact one, it is real unless a whole formula explains clearly more."""
        if len(lanes) == 1:
            return lanes[0]
        whole, real = lanes
        best, rival = whole.archive[0], real.archive[0].candidate.formula
        rival_bits = _BITS_PER_BIT * formula_bits(rival)
        if self._is_exact(whole) and self._is_exact(real):
            return min(lanes, key=lambda lane: formula_bits(lane.archive[0].candidate.formula))
        if self._is_exact(real):  # a real formula can mimic a wrong pair or a remainder, but only at length
            return whole if self._explains_most(whole) and best.bits <= rival_bits else real
        if self._explains_most(whole):
            return whole
        rival_bits += misfit_bits(np.rint(outcome(rival, self._sample).difference))
        return whole if best.bits < rival_bits - _HEAD_START else real

    def next_lane(self, lanes: tuple[Lane, ...]) -> int:
        if len(lanes) == 1:
            return 0
        if self._is_polishing(leader := self.leading(lanes)):
            return lanes.index(leader)
        whole, real = lanes
        if whole.stages_run < _QUICK_STAGES or (self._is_exact(whole) and self._is_short(whole)):
            return 0
        # Many pairs that no whole formula explains are most likely measurements.
        are_measured = len(self._pairs) > TABLE_ROWS and not self._explains_most(whole)
        return int(
            _work(real)
            < 1 + _work(whole) * (2 if are_measured or (self._is_exact(leader) and leader is real) else 1 / 10)
        )

    def next_stage(self, lane: Lane) -> Stage | None:
        """None stands for a generation of evolution."""
        generations = max(count for stages, count in _PACE[lane.arithmetic].items() if lane.stages_run >= stages)
        if self._evolution and (lane.bred_since_stage < generations or self._is_polishing(lane)):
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
        generations = _POLISHING_GENERATIONS[lane.arithmetic] * (1 if self._is_short(lane) else 20)
        return lane.bred_since_better < generations

    def _is_past_stages(self, lane: Lane) -> bool:
        """Whether its best is exact, and the stages to come have little chance of shortening it."""
        if not self._is_exact(lane):
            return False
        best = lane.archive[0]
        if lane.arithmetic is REAL:
            is_tiny = formula_bits(best.candidate.formula) <= _NEEDS_NO_POLISH
            return self._is_short(lane) or lane.stages_run >= (3 if is_tiny else real_plan.OPENING_TURNS)
        formula = best.candidate.formula
        spare = spare_bits(formula, self._sample)
        is_certain = any(lane.stages_run >= stages and spare >= bits for stages, bits in _BEYOND_DOUBT.items())
        is_pattern = formula.order > 0 or not rounding_bits(formula, self._sample)
        is_certain |= is_pattern and lane.stages_run >= _QUICK_STAGES and spare >= 0
        return is_certain or best.bits <= whole_plan.planned_at(lane.stages_run).pointless_below

    def _is_exact(self, lane: Lane) -> bool:
        return lane.archive[0].candidate.hits == len(self._pairs)

    def _is_short(self, lane: Lane) -> bool:
        return spare_bits(lane.archive[0].candidate.formula, self._sample) >= 0

    def _explains_most(self, lane: Lane) -> bool:
        best = lane.archive[0].candidate
        return len(self._pairs) - best.hits <= FEW_MISSES * len(self._pairs)


def _work(lane: Lane) -> float:
    return lane.stages_run + lane.generations_bred / _GENERATIONS_WORTH_A_STAGE[lane.arithmetic]
